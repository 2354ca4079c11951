//! Tables whose cells stack on a narrow screen.

use maud::{Markup, html};

pub(crate) fn render_table(class: &str, columns: &[&str], rows: &Markup) -> Markup {
    html! {
        table class=(class) {
            thead { tr { @for column in columns { th scope="col" { (column) } } } }
            (rows)
        }
    }
}

/// Renders the cells of a row. Each has its column heading as `data-label`, shown when a narrow screen stacks them.
pub(crate) fn render_cells(columns: &[&str], contents: &[Markup]) -> Markup {
    html! { @for (column, content) in columns.iter().zip(contents) { td data-label=(column) { (content) } } }
}
