//! The case id that precedes a result in a report of several cases.

use maud::{Markup, html};

use super::inline::render_value;
use crate::view::context::View;

/// Renders the case id of a result, and a separator, if the report has several cases.
pub(crate) fn render_case_prefix(view: &View, case_id: &Option<String>) -> Markup {
    html! {
        @if let Some(case_id) = case_id.as_ref().filter(|_| view.report.cases.len() > 1) {
            strong { (render_value(case_id)) } " · "
        }
    }
}
