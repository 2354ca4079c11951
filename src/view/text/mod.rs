//! Plain text for a terminal, laid out from the same markup as the page.

mod layout;
mod markup_parser;

use maud::html;

use super::components::inline::render_definition;
use super::context::{OutputTarget, RenderContext, View};
use super::sections::{render_blocks, render_overview};
use crate::report::{Code, Group, Report};

/// Renders `report` as wrapped text, in the page's section order. Long lists are truncated, with a count.
pub fn render_text(report: &Report, use_colour: bool) -> String {
    let context = RenderContext::default();
    let view = View::new(report, &context, OutputTarget::Terminal);
    convert_markup_to_text(&(render_overview(&view) + &render_blocks(&view).concat()), use_colour)
}

pub(super) fn convert_markup_to_text(markup: &str, use_colour: bool) -> String {
    layout::render_plain_text(&markup_parser::parse_markup(markup), use_colour)
}

/// Renders the catalogue entry of `code` as wrapped text.
pub fn render_explanation(code: Code) -> String {
    let explanation = code.get_explanation();
    let description_label = if explanation.group == Group::Check { "Checks" } else { "Found" };
    let markup = html! {
        h2 { (explanation.code) ": " (explanation.title) }
        dl {
            (render_definition(description_label, html! { (explanation.description) }))
            (render_definition("Means", html! { (explanation.meaning) }))
            (render_definition("Next", html! { (explanation.remediation) }))
        }
    };
    convert_markup_to_text(&markup.into_string(), false)
}
