//! The summary: the headline, the ceiling, the next step and the scope.

use maud::{Markup, html};

use super::cases::render_case_highlights;
use super::claims::render_claims;
use super::key_status::{render_key_status, render_key_warnings};
use super::levels::render_ceiling;
use super::next_step::render_next_step;
use super::scope::format_scope;
use super::witness_status::render_witness_line;
use crate::report::{Flag, SanningFinding};
use crate::view::baseline::render_baseline_summary;
use crate::view::components::controls::render_section_link;
use crate::view::components::inline::{render_definition, render_sentence};
use crate::view::components::message::{get_match_result, render_message_context, render_mismatch_summary};
use crate::view::components::status::Status;
use crate::view::context::View;
use crate::view::report_index::group_observations;

/// Maximum numbers of flag codes, and of lines about unmatched messages, in the summary.
const MAX_LISTED_FLAGS: usize = 3;
const MAX_UNMATCHED_LINES: usize = 2;

pub(crate) fn render_summary_section(view: &View) -> Markup {
    html! {
        div class="hc-summary" id="hc-summary" tabindex="-1" {
            p class="hc-headline" { (render_sentence(&view.report.headline)) }
            (render_highlights(view))
            (render_ceiling(view))
            @if let Some(step) = render_next_step(view) { dl class="hc-facts hc-next" { (render_definition("Next", step)) } }
            dl class="hc-facts hc-scope" {
                @if let Some(claims) = view.report.sanning_claims { (render_definition("Claims", render_claims(claims, view.target))) }
                (render_definition("Scope", html! { (format_scope(view)) }))
                @if !(view.report.keys.is_empty() && view.report.pinned_keys.is_empty()) {
                    (render_definition("Keys", render_key_status(view)))
                }
                (render_witness_line(view))
                @if let Some(baseline) = &view.report.baseline {
                    (render_definition("Baseline", html! { (render_baseline_summary(baseline)) (render_section_link(view, "compare", "More")) }))
                }
                @if view.report.redacted {
                    (render_definition("Content", html! { "Message and log content is left out of this report, not out of the check." }))
                }
            }
        }
    }
}

/// Renders the list under the headline: the worst failure, unmatched messages, key warnings and flags.
fn render_highlights(view: &View) -> Markup {
    let report = view.report;
    let mut flags = group_observations(view.report, true);
    if report.is_case_overview() {
        let has_no_case = |index: &usize| report.observations.get(*index).is_some_and(|flag| flag.case_id.is_none());
        flags.iter_mut().for_each(|group| group.retain(has_no_case));
    }
    let flags = flags.iter().filter_map(|group| Some((report.observations.get(*group.first()?)?, group.len() - 1)));
    // `render_witness_line` renders the `WitnessNotPublic` flag.
    let flags: Vec<_> = flags.filter(|(flag, _)| flag.code != Flag::WitnessNotPublic).collect();
    // The unmatched messages are the pairing failures, so only other failures are listed here.
    let failure = view
        .index
        .get_worst_finding(view.report)
        .filter(|finding| Status::from_verdict(finding.effect) == Status::Failed);
    let failure = failure.filter(|finding| finding.code != SanningFinding::PairFailed);
    // With many cases, each case's sentence replaces its failures, messages and flags.
    let is_overview = report.is_case_overview();
    let failure = failure.filter(|finding| !is_overview || finding.case_id.is_none());
    let key_warnings = render_key_warnings(view);
    let case_lines = if is_overview { render_case_highlights(view) } else { render_unmatched_messages(view) };
    let has_no_highlights = failure.is_none() && !report.sandbox && case_lines.0.is_empty() && flags.is_empty();
    html! {
        @if !has_no_highlights || !key_warnings.is_empty() {
            ul class="hc-highlights" {
                @if let Some(failure) = failure {
                    li class="hc-mark hc-failed" {
                        (render_sentence(&failure.detail))
                        @if let Some(fault) = failure.faults.first() { " " (render_sentence(&fault.detail)) }
                        (render_section_link(view, "finding-0", "More"))
                    }
                }
                (case_lines)
                @for warning in &key_warnings { li class="hc-mark hc-flagged" { (warning) } }
                @if report.sandbox {
                    li class="hc-mark hc-flagged" {
                        "Some records are signed as sandbox evidence (environment dev), not production evidence."
                    }
                }
                @for (flag, other_count) in flags.iter().take(MAX_LISTED_FLAGS) {
                    li class="hc-mark hc-flagged" {
                        strong { (flag.code.get_explanation().title) "." } " " (render_sentence(&flag.detail))
                        @if *other_count > 0 { " And " (other_count) " more like it." }
                        (render_section_link(view, flag.code.as_str(), "More"))
                    }
                }
                @if flags.len() > MAX_LISTED_FLAGS {
                    li class="hc-mark hc-flagged" {
                        @for (flag, _) in flags.iter().skip(MAX_LISTED_FLAGS) { (flag.code.get_explanation().title) ". " }
                        (render_section_link(view, "observations", "More"))
                    }
                }
            }
        }
    }
}

fn render_unmatched_messages(view: &View) -> Markup {
    let iter_unmatched = || view.report.messages.iter().filter(|message| !message.matched);
    let unmatched_count = iter_unmatched().count();
    let listed_count = if unmatched_count > MAX_UNMATCHED_LINES { MAX_UNMATCHED_LINES - 1 } else { unmatched_count };
    html! {
        @for message in iter_unmatched().take(listed_count) {
            li class={ "hc-mark " (get_match_result(message).0.get_css_class()) } {
                (render_mismatch_summary(view, message))
                @if unmatched_count > listed_count {
                    " And " (unmatched_count - listed_count) " more with no match." (render_section_link(view, "messages", "See all"))
                }
                (render_message_context(message))
            }
        }
    }
}
