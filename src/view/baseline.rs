//! The Compare panel: how the report differs from a saved one. The page adds the comparison of deliveries.

use maud::{Markup, html};

use crate::report::{Baseline, Code, InputDifference, Topic, ValueDifference};
use crate::util::text::format_list;
use crate::view::components::inline::{render_hash, render_literal, render_value};
use crate::view::components::paginated_list::PaginatedList;
use crate::view::components::panel::{Panel, PanelSummary};
use crate::view::components::section_writer::SectionWriter;
use crate::view::components::status::Status;
use crate::view::context::View;
use crate::view::report_index::collect_indices;

pub(crate) const BASELINE_INPUTS: PaginatedList = PaginatedList {
    name: "baseline-inputs",
    row_noun: "file",
    initial_row_count: 10,
    class: "hc-rows",
    columns: &[],
    get_items: |view, _| collect_indices(view.report.baseline.as_ref().map_or(0, |item| item.input_differences.len())),
    render_row: |view, _, index| {
        Some(html! { li { (render_input_difference(view.report.baseline.as_ref()?.input_differences.get(index)?)) } })
    },
};

/// Parent 0 is the results, and parent 1 the options.
pub(crate) const BASELINE_VALUES: PaginatedList = PaginatedList {
    name: "baseline-values",
    row_noun: "difference",
    initial_row_count: 15,
    class: "hc-bullets",
    columns: &[],
    get_items: |view, parent_index| {
        collect_indices(view.report.baseline.as_ref().map_or(0, |item| get_differences(item, parent_index).len()))
    },
    render_row: |view, parent_index, index| {
        let difference = get_differences(view.report.baseline.as_ref()?, parent_index).get(index)?;
        Some(html! { li { (render_value_difference(difference)) } })
    },
};

pub(crate) const PANEL: Panel = Panel {
    id: "compare",
    title: "Compare",
    summarize: summarize_comparison,
    sections: &[write_baseline_section, write_page_headings],
};

fn summarize_comparison(view: &View) -> Option<PanelSummary> {
    let Some(baseline) = &view.report.baseline else {
        let description = "with a saved report or another delivery".to_owned();
        return view.has_controls().then_some(PanelSummary { status: None, count: None, description, is_open: false });
    };
    let status = (!baseline.same_inputs || !baseline.same_result).then_some(Status::Flagged);
    let description = if status.is_some() { "differs from the saved report" } else { "same as the saved report" };
    Some(PanelSummary { status, count: None, description: description.to_owned(), is_open: true })
}

/// The page appends its controls to each element that has a `data-slot`.
fn write_page_headings(writer: &mut SectionWriter) {
    if !writer.view.has_controls() {
        return;
    }
    writer.write_block(html! {
        div data-slot="baseline" {
            @if writer.view.report.baseline.is_none() {
                h3 { "A saved report" }
                p class="hc-quiet" { "See whether these files and their result equal those of a JSON or HTML report, or a note." }
            }
        }
        div data-slot="delivery" {
            h3 { "Another delivery" }
            p class="hc-quiet" { "See which records were added or removed, and what is new, settled or still open." }
        }
    });
}

fn get_differences(baseline: &Baseline, parent_index: usize) -> &[ValueDifference] {
    if parent_index == 0 { &baseline.result_differences } else { &baseline.option_differences }
}

pub(crate) fn format_baseline_summary(baseline: &Baseline) -> &'static str {
    match (baseline.same_inputs, baseline.same_result) {
        (true, true) => "Same files and same result as the saved report.",
        (true, false) => "Same files as the saved report, and a different result.",
        (false, true) => "The files differ from those of the saved report. The result is the same.",
        (false, false) => "The files and the result both differ from the saved report.",
    }
}

/// Equality with a saved report is no pass, so it has no status mark.
pub(crate) fn render_baseline_summary(baseline: &Baseline) -> Markup {
    let summary = format_baseline_summary(baseline);
    html! { @if baseline.same_inputs && baseline.same_result { (summary) } @else { (Status::Flagged.render_label(summary)) } }
}

pub(crate) fn write_baseline_section(writer: &mut SectionWriter) {
    let report = writer.view.report;
    let Some(baseline) = &report.baseline else { return };
    let omitted_topics: Vec<_> =
        baseline.not_compared.iter().map(|topic| get_topic_label(*topic).to_ascii_lowercase()).collect();
    writer.write_heading("compare", "Compared with a saved report");
    writer.write_block(html! {
        p { strong { (render_baseline_summary(baseline)) } }
        p class="hc-quiet" {
            (render_value(&baseline.name)) " names handoff-check " (render_value(&baseline.build.to_string())) ". "
            @if baseline.build != report.build { "This is " (report.build.to_string()) ", whose rules may differ. " }
            "Codes and counts were compared, and wording was not."
            @if !omitted_topics.is_empty() { " Not compared, because it does not state them: " (format_list(&omitted_topics)) "." }
        }
    });
    if !baseline.same_inputs {
        writer.write_subheading("Files that differ");
        writer.write_list(&BASELINE_INPUTS, 0);
    }
    for (parent_index, title) in [(1, "Options that differ"), (0, "Results that differ")] {
        if !get_differences(baseline, parent_index).is_empty() {
            writer.write_subheading(title);
            writer.write_list(&BASELINE_VALUES, parent_index);
        }
    }
}

pub(crate) fn render_input_difference(difference: &InputDifference) -> Markup {
    let label = match (difference.old_sha256, difference.new_sha256) {
        (Some(_), Some(_)) => "changed",
        (Some(_), None) => "missing",
        (None, _) => "added",
    };
    html! {
        p { (render_value(&difference.name)) ": " (label) }
        @for (label, hash) in [("Was ", difference.old_sha256), ("Now ", difference.new_sha256)] {
            @if let Some(hash) = hash { p class="hc-quiet" { (label) (render_hash(hash)) } }
        }
    }
}

fn render_value_difference(difference: &ValueDifference) -> Markup {
    let ValueDifference { topic, name, old, new } = difference;
    let has_code = matches!(topic, Topic::Check | Topic::Finding | Topic::Flag);
    html! {
        (get_topic_label(*topic))
        @match Code::find_by_name(name).filter(|_| has_code) {
            Some(code) => { " “" (code.get_explanation().title) "” (" (render_literal(name)) ")" }
            None => { @if !name.is_empty() { " " (render_literal(name)) } }
        }
        ": was " (render_value(old.as_deref().unwrap_or("none"))) ", now " (render_value(new.as_deref().unwrap_or("none"))) "."
    }
}

fn get_topic_label(topic: Topic) -> &'static str {
    match topic {
        Topic::Title => "Title",
        Topic::Verdict => "Verdict code",
        Topic::ExitCode => "Exit code",
        Topic::Ceiling => "Ceiling",
        Topic::Attained => "Level attained",
        Topic::Messages => "Messages that match",
        Topic::Case => "Case status",
        Topic::Check => "Check",
        Topic::Finding => "Number of findings",
        Topic::Record => "Findings by record",
        Topic::Flag => "Flag",
        Topic::Key => "Signing key",
        Topic::PinnedKey => "Pinned key",
        Topic::RequiredLevel => "Required level",
        Topic::CaseSelection => "Selected case",
    }
}
