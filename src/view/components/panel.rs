//! A panel of the workspace: a group of sections that collapses to one line and has a navigation entry.

use maud::{Markup, PreEscaped, html};

use super::glossary::link_terms;
use super::section_writer::{SectionFn, SectionWriter};
use super::status::Status;
use crate::view::context::View;

/// A panel definition. Print and the terminal show its sections without the panel around them.
pub(crate) struct Panel {
    /// The panel's anchor is `#hc-{id}`. On screen, the panel's title replaces a section heading with the same id.
    pub(crate) id: &'static str,
    pub(crate) title: &'static str,
    /// Returns `None` if the report has nothing for this panel.
    pub(crate) summarize: fn(&View) -> Option<PanelSummary>,
    pub(crate) sections: &'static [SectionFn],
}

/// What a collapsed panel and its navigation entry show.
pub(crate) struct PanelSummary {
    /// The worst status of the panel's items.
    pub(crate) status: Option<Status>,
    /// The number of items with that status, or of all items if there is none.
    pub(crate) count: Option<usize>,
    /// States `status` and `count` in words.
    pub(crate) description: String,
    pub(crate) is_open: bool,
}

impl PanelSummary {
    /// Creates the summary of a collapsed panel.
    pub(crate) fn new(status: Option<Status>, count: usize, description: String) -> Self {
        Self { status, count: Some(count), description, is_open: false }
    }
}

impl Panel {
    /// Renders the panel as a `details` element, or `None` if it is absent from this report.
    pub(crate) fn render_panel(&self, view: &View) -> Option<Markup> {
        let summary = (self.summarize)(view)?;
        let blocks =
            self.sections.iter().flat_map(|section| SectionWriter::collect_blocks(view, *section, Some(self.id)));
        Some(html! {
            details class="hc-panel" data-panel=(self.id) open[summary.is_open] {
                summary id={ "hc-" (self.id) } {
                    h2 { (self.title) }
                    " "
                    @match summary.status {
                        Some(status) => (status.render_label(&summary.description)),
                        None => span { (summary.description) },
                    }
                }
                div class="hc-panel-body" { (PreEscaped(link_terms(view, blocks.collect()))) }
            }
        })
    }

    pub(crate) fn render_navigation_entry(&self, view: &View) -> Option<Markup> {
        let summary = (self.summarize)(view)?;
        Some(html! {
            li {
                a href={ "#hc-" (self.id) } {
                    (self.title)
                    span class=[summary.status.map(|status| format!("hc-mark {}", status.get_css_class()))] aria-hidden="true" {
                        @if let Some(count) = summary.count { (count) }
                    }
                    @if !summary.description.is_empty() { span class="hc-visually-hidden" { ": " (summary.description) } }
                }
            }
        })
    }
}
