//! The missing evidence to request.

use maud::{Markup, html};

use crate::report::Need;
use crate::util::text::format_count;
use crate::view::components::case_prefix::render_case_prefix;
use crate::view::components::inline::render_sentence;
use crate::view::components::paginated_list::PaginatedList;
use crate::view::components::panel::{Panel, PanelSummary};
use crate::view::components::party::render_party;
use crate::view::components::section_writer::SectionWriter;
use crate::view::context::View;
use crate::view::report_index::collect_indices;

pub(crate) const NEEDS: PaginatedList = PaginatedList {
    name: "needs",
    row_noun: "request",
    initial_row_count: 5,
    class: "hc-bullets",
    columns: &[],
    get_items: |view, _| collect_indices(view.report.needs.len()),
    render_row: |view, _, item_index| {
        let need = view.report.needs.get(item_index)?;
        Some(
            html! { li { (render_case_prefix(view, &need.case_id)) (render_need(view, need)) p class="hc-quiet" { (render_sentence(&need.settles)) } } },
        )
    },
};

pub(crate) const PANEL: Panel =
    Panel { id: "needs", title: "What to ask for", summarize: summarize_needs, sections: &[write_needs_section] };

fn summarize_needs(view: &View) -> Option<PanelSummary> {
    let count = view.report.needs.len();
    (count > 0).then(|| PanelSummary::new(None, count, format_count(count, "request")))
}

fn write_needs_section(writer: &mut SectionWriter) {
    if !writer.view.report.needs.is_empty() {
        writer.write_heading("needs", "What to ask for");
        writer.write_list(&NEEDS, 0);
    }
}

pub(crate) fn render_need(view: &View, need: &Need) -> Markup {
    html! {
        "Ask " @if let Some(key) = need.from_key { "the holder of key " (render_party(view, key)) " " }
        "for " (render_sentence(&need.what)) "."
    }
}
