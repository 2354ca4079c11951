//! The bar above the summary: the verdict and the number of matched messages. The page adds its controls.

use maud::{Markup, html};

use crate::util::text::format_count;
use crate::view::components::inline::{render_value, select_plural_form};
use crate::view::components::verdict_title::VerdictTitle;
use crate::view::context::View;

pub(crate) fn render_verdict_bar(view: &View) -> Markup {
    let title = VerdictTitle::from_report(view.report);
    let messages = &view.report.messages;
    html! {
        div class="hc-bar" {
            div class="hc-bar-text" {
                @if let Some(label) = &view.context.label { p class="hc-label" { (render_value(label)) } }
                @if let Some(case_id) = &view.report.selected_case { p class="hc-label" { "Case " (render_value(case_id)) } }
                h2 class={ "hc-verdict " (title.status.get_css_class()) } tabindex="-1" { (render_title_text(&title)) }
                @if !messages.is_empty() {
                    p class="hc-match-count" {
                        (messages.iter().filter(|message| message.matched).count()) " of " (format_count(messages.len(), "message"))
                        (select_plural_form(messages.len(), " matches", " match")) " exactly"
                    }
                }
            }
        }
    }
}

pub(crate) fn render_title_text(title: &VerdictTitle) -> Markup {
    html! { (title.label) @for qualifier in &title.qualifiers { small { " · " (qualifier) } } }
}
