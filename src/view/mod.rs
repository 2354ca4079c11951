//! Renders a [`Report`] for the page, the custom element, print, the saved report and the terminal.
//!
//! Every sentence is written once, as markup. Plain text is derived from that markup, so the two cannot diverge.

mod baseline;
mod case_results;
mod comparison;
mod components;
mod context;
mod csv_export;
mod document;
mod escape;
mod expectation;
mod export;
mod repeat_command;
mod report_index;
mod sections;
mod text;
pub(crate) mod timeline;

use maud::{PreEscaped, html};

pub use comparison::{render_comparison, render_comparison_document, render_comparison_text};
pub use context::RenderContext;
pub use csv_export::write_cases_csv;
pub(crate) use csv_export::write_records_csv;
pub use escape::escape_control_characters;
pub use expectation::list_mismatches;
pub use export::*;
pub use sections::cases::{CaseColumn, CaseQuery};
pub use text::{render_explanation, render_text};
pub use timeline::TimelinePage;

use crate::report::Report;
use components::verdict_title::VerdictTitle;
use context::{OutputTarget, View};
use document::{DocumentParts, render_document_shell};
use sections::{render_blocks, render_overview, render_page_by_id, render_panels};

/// The size in bytes above which [`render_print_chunks`] starts a new chunk.
const MAX_CHUNK_BYTES: usize = 32 * 1024;

/// Renders the verdict bar and the summary. If `context.is_interactive`, the navigation is between them.
pub fn render_summary(report: &Report, context: &RenderContext) -> String {
    render_overview(&View::new(report, context, OutputTarget::Screen))
}

/// Renders the panels after [`render_summary`], one string each. Pagination bounds their size.
pub fn render_details(report: &Report, context: &RenderContext) -> Vec<String> {
    render_panels(&View::new(report, context, OutputTarget::Screen))
}

/// Renders one excerpt for a documentation page: `badge`, `card`, `ceiling`, `diagram`, `timeline` or a code.
///
/// # Errors
///
/// A sentence, if `name` is none of these or `report` has no such part.
pub fn render_excerpt(report: &Report, name: &str, context: &RenderContext) -> Result<String, String> {
    sections::excerpt::render_excerpt(&View::new(report, context, OutputTarget::Screen), name)
        .map(PreEscaped::into_string)
}

/// Renders the replacement for the `data-fold-slot` element around the button whose `data-fold` is `id`: the next
/// rows, and another slot if more remain. Returns `None` if `id` identifies no page of `report`.
pub fn render_list_page(report: &Report, id: &str, context: &RenderContext) -> Option<String> {
    render_page_by_id(&View::new(report, context, OutputTarget::Screen), id).map(PreEscaped::into_string)
}

/// Renders the content of the case table's `data-case-rows` element for `query`.
pub fn render_case_rows(report: &Report, query: &CaseQuery, context: &RenderContext) -> String {
    sections::cases::render_table_page(&View::new(report, context, OutputTarget::Screen), query).into_string()
}

/// Renders the whole report, including the summary, in print order without pagination. Each chunk is well-formed.
pub fn render_print_chunks(report: &Report, context: &RenderContext) -> Vec<String> {
    let view = View::new(report, context, OutputTarget::Print);
    let mut chunks = vec![render_overview(&view)];
    for block in render_blocks(&view) {
        match chunks.last_mut() {
            Some(chunk) if chunk.len() + block.len() <= MAX_CHUNK_BYTES => chunk.push_str(&block),
            _ => chunks.push(block),
        }
    }
    chunks
}

/// Renders the report as one HTML file that runs no script and can make no request.
pub fn render_document(report: &Report, context: &RenderContext) -> String {
    let body = html! {
        h1 { "handoff-check report" }
        @for chunk in render_print_chunks(report, context) { (PreEscaped(chunk)) }
    };
    let title = &format!("{} · handoff-check report", format_title(report));
    render_document_shell(DocumentParts { title, class: "", stylesheet: "", snapshot_source: Some(report), body })
}

/// The title of `report`, with its qualifiers.
pub(crate) fn format_title(report: &Report) -> String {
    VerdictTitle::from_report(report).format_with_qualifiers()
}

/// The title of `report`, without its qualifiers.
pub(crate) fn get_title_label(report: &Report) -> &'static str {
    VerdictTitle::from_report(report).label
}
