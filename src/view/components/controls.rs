//! Links, buttons and disclosures, which depend on the output target.

use maud::{Markup, html};

use crate::report::Code;
use crate::view::context::{OutputTarget, View};

/// A code, linked to its explanation if the caller has a manual.
pub(crate) fn render_code(view: &View, report_code: Code) -> Markup {
    html! {
        @match &view.context.manual_url {
            Some(manual_url) => a href={ (manual_url) "codes.html#" (report_code.as_str()) } target="_blank" rel="noreferrer" {
                code { (report_code.as_str()) }
            },
            None => code { (report_code.as_str()) },
        }
    }
}

/// Renders `body` collapsed on screen and expanded in print. A terminal omits it; `--json` and `--html` have it.
pub(crate) fn render_disclosure(view: &View, label: &str, body: Markup) -> Markup {
    html! {
        @match view.target {
            OutputTarget::Screen => details { summary { (label) } (body) },
            OutputTarget::Print => (body),
            OutputTarget::Terminal => {}
        }
    }
}

/// Renders a button for `action` if the rendering is interactive.
pub(crate) fn render_button(view: &View, action: &str, label: &str) -> Markup {
    html! { @if view.has_controls() { " " button type="button" data-action=(action) { (label) } } }
}

/// Renders a link to the element `hc-{id}`. A terminal omits it.
pub(crate) fn render_section_link(view: &View, id: &str, label: &str) -> Markup {
    html! { @if view.target != OutputTarget::Terminal { " " a class="hc-pointer" href={ "#hc-" (id) } { (label) } } }
}
