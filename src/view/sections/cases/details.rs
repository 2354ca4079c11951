//! What was found in each case that is not clean, in a few lines per case.

use maud::{Markup, html};

use super::{render_case_name, render_case_status};
use crate::report::{Case, CaseStatus};
use crate::util::text::format_count;
use crate::view::case_results::{CaseResults, collect_case_results};
use crate::view::components::controls::render_code;
use crate::view::components::inline::render_sentence;
use crate::view::components::message::{
    get_match_result, render_message_context, render_message_name, render_mismatch_summary,
};
use crate::view::components::section_writer::SectionWriter;
use crate::view::components::status::Status;
use crate::view::context::{OutputTarget, View};
use crate::view::sections::needs::render_need;

const MAX_ITEMS_PER_LIST: usize = 8;
const MAX_TERMINAL_CASES: usize = 30;

/// In print and text, this replaces the messages, findings, observations and needs of an overview.
pub(crate) fn write_case_details(writer: &mut SectionWriter) {
    let view = writer.view;
    let (case_results, shared_results) = collect_case_results(view.report);
    let has_details = |case: &Case| matches!(case.status, CaseStatus::NeedsFollowUp | CaseStatus::EvidenceMissing);
    let detailed_cases: Vec<_> =
        view.report.cases.iter().zip(&case_results).filter(|(case, _)| has_details(case)).collect();
    let max_count = if view.target == OutputTarget::Terminal { MAX_TERMINAL_CASES } else { usize::MAX };
    let pairing_count = view.report.count_cases(CaseStatus::PairingRuleOnly);
    if detailed_cases.is_empty() && pairing_count == 0 && shared_results.is_empty() {
        return;
    }
    writer.write_heading("case-details", "What was found");
    if !shared_results.is_empty() {
        writer.write_block(html! {
            article class="hc-case" { h3 { "Not specific to one case" } (render_results(view, &shared_results)) }
        });
    }
    for (case, results) in detailed_cases.iter().take(max_count) {
        writer.write_block(render_case(view, case, results));
    }
    if let Some(omitted_count @ 1..) = detailed_cases.len().checked_sub(max_count) {
        writer.write_aside(&format!("… and {}. --html has them all.", format_count(omitted_count, "more case")));
    }
    if pairing_count > 0 {
        writer.write_block(html! {
            article class="hc-case" {
                h3 { "Pairing rule only: " (format_count(pairing_count, "case")) }
                p {
                    "No message differs between its two sides. Sanning's pairing rule also compares records of different "
                    "messages, so it is not met when one agent writes to several, receives from several, or records a "
                    "message twice. Honest traffic can cause this."
                }
            }
        });
    }
    writer
        .write_aside("For the full report on one case, open its row on the page, or repeat the check with --case ID.");
}

/// Renders the heading, the sentence and the results of `case`.
pub(super) fn render_case(view: &View, case: &Case, results: &CaseResults) -> Markup {
    html! {
        article class="hc-case" {
            h3 { (render_case_name(view, case)) " · " (render_case_status(view, case)) }
            p { (render_sentence(&case.headline)) }
            (render_results(view, results))
        }
    }
}

fn render_results(view: &View, results: &CaseResults) -> Markup {
    let render_item =
        |status: Status, content: Markup| html! { li class={ "hc-mark " (status.get_css_class()) } { (content) } };
    let messages = results.messages.iter().map(|message| {
        let (status, sentence) = match message.outcome {
            Some(outcome) if message.matched => (
                Status::Flagged,
                html! { (render_message_name(view, message)) ": the receiver recorded the outcome " strong { (outcome) } "." },
            ),
            _ => (get_match_result(message).0, render_mismatch_summary(view, message)),
        };
        render_item(status, html! { (sentence) (render_message_context(message)) })
    });
    let findings = results.findings.iter().map(|finding| {
        let content = html! {
            (render_sentence(&finding.detail))
            @if let Some(fault) = finding.faults.first() { " " (render_sentence(&fault.detail)) }
            " " (render_code(view, finding.code))
        };
        render_item(Status::from_verdict(finding.effect), content)
    });
    let flags = (results.flags.iter()).map(|flag| {
        render_item(Status::Flagged, html! { (render_sentence(&flag.detail)) " " (render_code(view, flag.code)) })
    });
    let needs = results.needs.iter().map(|need| html! { li { (render_need(view, need)) } });
    html! {
        (render_items("hc-case-results", messages, "message"))
        (render_items("hc-case-results", findings, "finding"))
        (render_items("hc-case-results", flags, "flag"))
        (render_items("hc-bullets", needs, "request"))
    }
}

fn render_items(class: &str, items: impl ExactSizeIterator<Item = Markup>, noun: &str) -> Markup {
    let (item_count, omitted_count) = (items.len(), items.len().saturating_sub(MAX_ITEMS_PER_LIST));
    html! {
        @if item_count > 0 { ul class=(class) { @for item in items.take(MAX_ITEMS_PER_LIST) { (item) } } }
        @if omitted_count > 0 { p class="hc-quiet" { "Left out here: " (format_count(omitted_count, &format!("more {noun}"))) "." } }
    }
}
