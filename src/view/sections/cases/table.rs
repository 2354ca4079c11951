//! The case table, and its controls on a screen.

use maud::{Markup, html};

use super::query::{CaseColumn, CaseQuery, select_cases};
use super::{get_status_title, render_case_name, render_case_status};
use crate::report::{Case, CaseStatus};
use crate::util::text::format_count;
use crate::view::components::inline::{render_sentence, render_timestamp, render_value};
use crate::view::components::party::{KeyName, get_key_name, render_key};
use crate::view::components::section_writer::SectionWriter;
use crate::view::components::status::get_verdict_title;
use crate::view::components::table::render_cells;
use crate::view::context::{OutputTarget, View};
use crate::view::report_index::collect_indices;

/// The number of rows on one page of the screen and in one printed block. A browser lays them out in one task.
const ROWS_PER_PAGE: usize = 60;
const MAX_TERMINAL_ROWS: usize = 100;
const MAX_LISTED_AGENTS: usize = 6;

/// Each heading, with its sort key.
const COLUMNS: [(&str, Option<CaseColumn>); 5] = [
    ("Case", Some(CaseColumn::Case)),
    ("Agents", None),
    ("Period", Some(CaseColumn::Period)),
    ("Verdict", Some(CaseColumn::Verdict)),
    ("Status", Some(CaseColumn::Status)),
];

/// A terminal has no room for the agents and the period.
const TERMINAL_HEADINGS: [&str; 3] = ["Case", "Verdict", "Status"];

pub(super) fn write_case_table(writer: &mut SectionWriter) {
    let view = writer.view;
    let case_indices = collect_indices(view.report.cases.len());
    if view.target != OutputTarget::Terminal
        && view.report.keys.iter().any(|key| key.given_name.is_none() && key.stated_name.is_some())
    {
        writer.write_aside("An agent's name in a dotted box is only what the files state.");
    }
    if view.has_controls() {
        writer.write_block(html! {
            div data-case-table {
                (render_filters(view))
                p class="hc-quiet" role="status" data-case-count { (format_count(case_indices.len(), "case")) }
                div data-case-rows { (render_table_page(view, &CaseQuery::default())) }
            }
        });
    } else if view.target == OutputTarget::Terminal {
        let (listed_indices, omitted_indices) = case_indices.split_at(case_indices.len().min(MAX_TERMINAL_ROWS));
        writer.write_block(render_rows(view, listed_indices, None));
        if !omitted_indices.is_empty() {
            let omitted_label = format_count(omitted_indices.len(), "more case");
            writer.write_aside(&format!("… and {omitted_label}. --json or --html has them all."));
        }
    } else {
        case_indices.chunks(ROWS_PER_PAGE).for_each(|chunk| writer.write_block(render_rows(view, chunk, None)));
    }
}

fn render_filters(view: &View) -> Markup {
    html! {
        div class="hc-case-filters" {
            label { "Search cases" input type="search" data-case-search autocomplete="off" spellcheck="false"; }
            label {
                "Status"
                select data-case-status {
                    option value="" { "All (" (view.report.cases.len()) ")" }
                    @for status in CaseStatus::ALL {
                        option value=(status.as_str()) { (get_status_title(status)) " (" (view.report.count_cases(status)) ")" }
                    }
                }
            }
        }
    }
}

/// Renders the content of the `data-case-rows` element. Its root has the text for `data-case-count` as `data-count`.
pub(crate) fn render_table_page(view: &View, query: &CaseQuery) -> Markup {
    let case_indices = select_cases(view, query);
    let page_count = case_indices.len().div_ceil(ROWS_PER_PAGE);
    let page_index = query.page_index.min(page_count.saturating_sub(1));
    let total_label = format_count(view.report.cases.len(), "case");
    let mut count_label = match case_indices.len() {
        0 => "No case matches".to_owned(),
        count if count == view.report.cases.len() => total_label,
        count => format!("{count} of {total_label}"),
    };
    if page_count > 1 {
        count_label += &format!(", page {} of {page_count}", page_index + 1);
    }
    html! {
        div data-count=(count_label) {
            @if let Some(page) = case_indices.chunks(ROWS_PER_PAGE).nth(page_index) { (render_rows(view, page, Some(query))) }
            @if page_count > 1 {
                p class="hc-case-pages" {
                    button type="button" data-case-page=(page_index.saturating_sub(1)) disabled[page_index == 0] { "Previous" }
                    span { "Page " (page_index + 1) " of " (page_count) }
                    button type="button" data-case-page=(page_index + 1) disabled[page_index + 1 == page_count] { "Next" }
                }
            }
        }
    }
}

/// The headings are sort buttons if `query` is set.
fn render_rows(view: &View, case_indices: &[usize], query: Option<&CaseQuery>) -> Markup {
    let is_shown = |heading: &str| view.target != OutputTarget::Terminal || TERMINAL_HEADINGS.contains(&heading);
    let get_sort_order = |column: Option<CaseColumn>| {
        let query = query.filter(|query| Some(query.sort_column) == column)?;
        Some(if query.is_descending { "descending" } else { "ascending" })
    };
    html! {
        table class="hc-cases" {
            thead { tr {
                @for (heading, column) in COLUMNS.into_iter().filter(|(heading, _)| is_shown(heading)) {
                    th scope="col" aria-sort=[get_sort_order(column)] {
                        @match column.filter(|_| query.is_some()) {
                            Some(column) => button type="button" data-case-sort=(column.as_str()) { (heading) },
                            None => (heading),
                        }
                    }
                }
            } }
            @for (case_index, case) in case_indices.iter().filter_map(|index| Some((*index, view.report.cases.get(*index)?))) {
                tbody { tr { (render_row_cells(view, case_index, case)) } }
            }
        }
    }
}

fn render_row_cells(view: &View, case_index: usize, case: &Case) -> Markup {
    // Within a group that spans cases, only a case id can select a case.
    let can_open = view.has_controls() && (case.case_id.is_some() || case.verdict.is_some());
    let name = html! {
        @if can_open { button type="button" data-case-index=(case_index) { (render_case_name(view, case)) } }
        @else { (render_case_name(view, case)) }
    };
    let verdict = html! { (case.verdict.map_or("Shared", get_verdict_title)) };
    let has_sentence = view.target == OutputTarget::Screen || case.status != CaseStatus::Clean;
    let status = html! {
        (render_case_status(view, case))
        @if has_sentence { @if view.target == OutputTarget::Terminal { "." } " " span class="hc-case-reason" { (render_sentence(&case.headline)) } }
    };
    match view.target {
        OutputTarget::Terminal => render_cells(&TERMINAL_HEADINGS, &[name, verdict, status]),
        _ => render_cells(
            &COLUMNS.map(|(heading, _)| heading),
            &[name, render_agents(view, case), render_period(case), verdict, status],
        ),
    }
}

fn render_agents(view: &View, case: &Case) -> Markup {
    html! {
        @for key in case.signers.iter().take(MAX_LISTED_AGENTS) {
            @match get_key_name(view, *key) {
                KeyName::Stated(name) => span class="hc-stated" { (render_value(&name)) },
                _ => span class="hc-party" { (render_key(view, *key)) },
            }
            " "
        }
        @if case.signers.len() > MAX_LISTED_AGENTS { "and " (case.signers.len() - MAX_LISTED_AGENTS) " more" }
    }
}

fn render_period(case: &Case) -> Markup {
    let Some((start, end)) = case.period_start.as_deref().zip(case.period_end.as_deref()) else { return html! {} };
    // A timestamp is `YYYY-MM-DDTHH:MM:SS`, with an optional fraction, in UTC.
    let (start_date, start_time, end_date, end_time) =
        (start.get(..10), start.get(11..16), end.get(..10), end.get(11..16));
    html! {
        @match (start_date, start_time, end_time) {
            (Some(date), Some(start_time), Some(end_time)) if start_date == end_date => {
                span class="hc-case-time" { (date) } " "
                span class="hc-case-time" { (start_time) @if start_time != end_time { "–" (end_time) } " UTC" }
            }
            _ => { (render_timestamp(start)) " to " (render_timestamp(end)) }
        }
    }
}
