//! Paginated lists. A screen shows the first rows and a button, print shows all rows, and a terminal counts the rest.

use maud::{Markup, html};

use super::table::render_table;
use crate::util::text::format_count;
use crate::view::context::{OutputTarget, View};

/// Number of rows that one button click loads, or that one printed block contains.
pub(crate) const ROWS_PER_PAGE: usize = 50;

/// A page includes up to this many extra rows if that ends the list, since the button would use the same space.
const MAX_OVERFLOW_ROWS: usize = 1;

/// A list definition. `parent_index` selects one instance, such as the faults of one finding.
pub(crate) struct PaginatedList {
    /// The first component of a page id.
    pub(crate) name: &'static str,
    /// The singular noun for a row.
    pub(crate) row_noun: &'static str,
    /// Number of rows on the first page.
    pub(crate) initial_row_count: usize,
    /// The class of the element around the rows.
    pub(crate) class: &'static str,
    /// The headings of a table; none for a plain list.
    pub(crate) columns: &'static [&'static str],
    /// Returns the item indices in display order, for `render_row`.
    pub(crate) get_items: fn(&View, parent_index: usize) -> Vec<usize>,
    /// Renders one item as an `li`, or as a `tbody` of a table.
    pub(crate) render_row: fn(&View, parent_index: usize, item_index: usize) -> Option<Markup>,
}

/// Renders the list `definition` for nesting inside another block.
pub(crate) fn render_list(view: &View, definition: &PaginatedList, parent_index: usize) -> Markup {
    html! { @for block in render_list_blocks(view, definition, parent_index) { (block) } }
}

pub(crate) fn render_list_blocks(view: &View, list: &PaginatedList, parent_index: usize) -> Vec<Markup> {
    let item_indices = (list.get_items)(view, parent_index);
    match view.target {
        OutputTarget::Print => {
            item_indices.chunks(ROWS_PER_PAGE).map(|chunk| render_rows(view, list, parent_index, chunk)).collect()
        }
        _ if item_indices.is_empty() => Vec::new(),
        _ => vec![render_page(view, list, parent_index, &item_indices, 0, list.initial_row_count)],
    }
}

/// Renders about `row_count` rows from `start_index`, then a button or a count for the remaining rows.
pub(crate) fn render_page(
    view: &View,
    list: &PaginatedList,
    parent_index: usize,
    item_indices: &[usize],
    start_index: usize,
    row_count: usize,
) -> Markup {
    let end_index = if start_index + row_count + MAX_OVERFLOW_ROWS >= item_indices.len() {
        item_indices.len()
    } else {
        start_index + row_count
    };
    let remaining_count = item_indices.len() - end_index;
    let remaining_label = format_count(remaining_count, &format!("more {}", list.row_noun));
    html! {
        (render_rows(view, list, parent_index, item_indices.get(start_index..end_index).unwrap_or_default()))
        @if remaining_count > 0 && view.target == OutputTarget::Terminal {
            p class="hc-quiet" { "… and " (remaining_label) ". --json or --html has them all." }
        } @else if remaining_count > 0 {
            p class="hc-fold" data-fold-slot {
                button type="button" data-fold={ (list.name) ":" (parent_index) ":" (end_index) } {
                    "Show " @if remaining_count > ROWS_PER_PAGE + MAX_OVERFLOW_ROWS { (ROWS_PER_PAGE) " of " } (remaining_label)
                }
                // Printing hides the button.
                strong class="hc-print-only" {
                    "Left out of this printout: " (remaining_label) ". The downloaded HTML report has them all."
                }
            }
        }
    }
}

fn render_rows(view: &View, list: &PaginatedList, parent_index: usize, item_indices: &[usize]) -> Markup {
    let rows = html! { @for row in item_indices.iter().filter_map(|&item_index| (list.render_row)(view, parent_index, item_index)) { (row) } };
    if list.columns.is_empty() {
        html! { ul class=(list.class) { (rows) } }
    } else {
        render_table(list.class, list.columns, &rows)
    }
}
