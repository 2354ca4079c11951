//! The one-page note for the file. Every list and quotation in it has a fixed maximum length.

use maud::{Markup, html};

use super::{ExportDetails, STYLESHEET, find_only_case_id};
use crate::report::{CaseStatus, Check, CommonCheck, Level, Report, SanningCheck};
use crate::util::text::{format_count, truncate_to_length};
use crate::view::baseline::format_baseline_summary;
use crate::view::components::inline::{render_definition, render_hash, render_sentence, render_value};
use crate::view::components::status::{Status, get_level_title};
use crate::view::components::verdict_title::VerdictTitle;
use crate::view::context::{OutputTarget, RenderContext, View};
use crate::view::document::{DocumentParts, render_document_shell};
use crate::view::report_index::sort_input_indices;
use crate::view::sections::verdict_bar::render_title_text;

const MAX_LISTED_RESULTS: usize = 5;
const MAX_LISTED_FILES: usize = 6;
const MAX_HEADLINE_CHARACTERS: usize = 330;
const MAX_RESULT_CHARACTERS: usize = 170;
const MAX_NAME_CHARACTERS: usize = 70;

/// A note with more text than this prints in smaller type, to stay on one page.
const MAX_REGULAR_TEXT_BYTES: usize = 1900;

/// Renders a note that prints on one A4 or Letter page, as an HTML file that runs no script.
pub fn render_note(report: &Report, context: &RenderContext, details: &ExportDetails) -> String {
    let view = View::new(report, context, OutputTarget::Print);
    let title = VerdictTitle::from_report(report);
    let render_field =
        |term: &str, text: &str| html! { @if !text.is_empty() { (render_definition(term, render_value(text))) } };
    let body = html! {
        h1 { "Note of a check of signed records" }
        @if let Some(label) = &context.label { p class="hc-label" { (render_value(label)) } }
        dl class="hc-facts" {
            (render_field("Reference", &details.reference))
            (render_field("Examiner", &details.examiner))
            (render_field("Case", &truncate_to_length(find_only_case_id(report).unwrap_or_default(), MAX_NAME_CHARACTERS)))
            (render_field("Time", &context.checked_at.as_ref().map_or_default(|time| format!("{time}, by this device's clock"))))
            (render_field("Verifier", &format!("handoff-check {}", report.build)))
        }
        h2 class={ "hc-verdict " (title.status.get_css_class()) } { (render_title_text(&title)) }
        p { (render_sentence(&truncate_to_length(&report.headline, MAX_HEADLINE_CHARACTERS))) }
        (render_facts(report))
        (render_results(&view))
        @if !details.remark.is_empty() { h2 { "Examiner's remark" } p { (render_value(&details.remark)) } }
        (render_files(report))
        h2 { "Method" }
        p { (format_method(report)) }
        p {
            strong { "This note is not a certificate." }
            " It does not show that what is recorded is true, that the parties are independent, or that nothing was left out."
            @if report.redacted { " Message and log content is left out of it." }
        }
        div class="hc-signatures" { p { "Signature" } p { "Date" } }
    };
    let text_runs = body.0.split('<').filter_map(|segment| Some(segment.split_once('>')?.1));
    let is_long = text_runs.map(str::len).sum::<usize>() > MAX_REGULAR_TEXT_BYTES;
    render_document_shell(DocumentParts {
        title: &format!("{} · handoff-check note", title.format_with_qualifiers()),
        class: if is_long { "hc-paper hc-file-note hc-dense" } else { "hc-paper hc-file-note" },
        stylesheet: STYLESHEET,
        snapshot_source: Some(report),
        body,
    })
}

fn render_facts(report: &Report) -> Markup {
    let format_level = |level: Option<Level>| level.map_or("none", get_level_title).to_ascii_lowercase();
    let matched_count = report.messages.iter().filter(|message| message.matched).count();
    let record_count = report.packs.iter().map(|pack| pack.records).sum();
    let scope = format!(
        "{} with {}. Messages that match exactly: {matched_count} of {}.",
        format_count(report.packs.len(), "pack"),
        format_count(record_count, "record"),
        report.messages.len()
    );
    html! {
        dl class="hc-facts" {
            @if report.kind.is_sanning() { (render_definition("Scope", html! { (scope) })) }
            (render_definition("Level", html! {
                "Attained: " (format_level(report.attained)) ". The most these files could show: " (format_level(report.ceiling)) "."
            }))
            (render_check_result(report, "Keys", &|check| check.code == CommonCheck::SignerTrusted))
            (render_check_result(report, "Witness", &|check| check.code == SanningCheck::Witness))
            @if let Some(baseline) = &report.baseline {
                (render_definition("Baseline", html! { (format_baseline_summary(baseline)) }))
            }
        }
    }
}

fn render_check_result(report: &Report, term: &str, is_subject: &dyn Fn(&Check) -> bool) -> Markup {
    let lists = [
        (Status::Failed, "Failed.", &report.checks_failed),
        (Status::Unchecked, "Not checked.", &report.checks_not_performed),
        (Status::Passed, "Passed.", &report.checks_passed),
    ];
    html! {
        @for (status, label, checks) in lists {
            @if let Some(check) = checks.iter().find(|check| is_subject(check)) {
                @let detail = truncate_to_length(&check.detail, MAX_RESULT_CHARACTERS);
                (render_definition(term, html! { (status.render_label(label)) " " (render_sentence(&detail)) }))
            }
        }
    }
}

/// Lists the cases that are not clean if there are several cases, and otherwise one line per kind of finding or flag.
fn render_results(view: &View) -> Markup {
    let report = view.report;
    let (heading, lines): (_, Vec<String>) = if report.cases.len() > 1 {
        let open_cases = report.cases.iter().filter(|case| case.status != CaseStatus::Clean);
        let lines = open_cases.map(|case| format!("{}: {}", case.case_id.as_deref().unwrap_or("No id"), case.headline));
        ("Cases that are not clean", lines.collect())
    } else {
        let findings = view.index.cards.iter().filter_map(|card| Some(&report.findings.get(*card.first()?)?.detail));
        let flags = report.observations.iter().filter(|observation| observation.flag).map(|flag| &flag.detail);
        ("Main findings and flags", findings.chain(flags).cloned().collect())
    };
    html! {
        @if !lines.is_empty() {
            h2 { (heading) }
            ul class="hc-bullets" {
                @for line in lines.iter().take(MAX_LISTED_RESULTS) {
                    li { (render_sentence(&truncate_to_length(line, MAX_RESULT_CHARACTERS))) }
                }
                @if lines.len() > MAX_LISTED_RESULTS {
                    li { "And " (lines.len() - MAX_LISTED_RESULTS) " more, which the full report lists." }
                }
            }
        }
    }
}

fn render_files(report: &Report) -> Markup {
    let inputs = sort_input_indices(report).into_iter().filter_map(|index| report.inputs.get(index));
    let is_truncated = report.inputs.len() > MAX_LISTED_FILES;
    html! {
        h2 { "Files checked, with SHA-256" }
        ul class="hc-files" {
            @for input in inputs.take(MAX_LISTED_FILES - usize::from(is_truncated)) {
                li { (render_value(&truncate_to_length(&input.name, MAX_NAME_CHARACTERS))) " " (render_hash(input.sha256)) }
            }
            @if is_truncated {
                li {
                    "This list is cut: the full report has all " (report.inputs.len())
                    " files. SHA-256 of their sorted hashes, one per line: " (render_hash(report.compute_input_list_hash()))
                }
            }
        }
    }
}

fn format_method(report: &Report) -> String {
    let rules = match report.kind.is_sanning() {
        true => {
            "Signatures and hashes were recomputed, and the two sides of each hand-off compared, by Sanning's rules."
        }
        false => "The checks that these files allow were run, and graded by H33's two levels.",
    };
    format!(
        "{rules} Checks passed: {}; failed: {}; not performed: {}. To repeat the check, give the same files to the \
         same verifier.",
        report.checks_passed.len(),
        report.checks_failed.len(),
        report.checks_not_performed.len()
    )
}
