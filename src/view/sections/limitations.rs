//! What no verdict proves.

use maud::html;

use super::inputs::write_provenance;
use crate::view::components::panel::{Panel, PanelSummary};
use crate::view::components::section_writer::SectionWriter;
use crate::view::context::View;

pub(crate) const PANEL: Panel = Panel {
    id: "limits",
    title: "Limits",
    summarize: summarize_limitations,
    sections: &[write_limitations_section, write_provenance],
};

fn summarize_limitations(_: &View) -> Option<PanelSummary> {
    let description = "What this does not prove".to_owned();
    Some(PanelSummary { status: None, count: None, description, is_open: true })
}

pub(crate) fn write_limitations_section(writer: &mut SectionWriter) {
    let report = writer.view.report;
    writer.write_heading("limits", "What this does not prove");
    writer.write_block(html! {
        ul class="hc-bullets hc-limits" {
            @if report.kind.is_sanning() {
                li { "That a message is true, or was acted on." }
            } @else {
                li { "That what is recorded is true, or took place." }
            }
            @if report.pinned_keys.is_empty() {
                li { "Who holds the keys." }
            } @else {
                li { "That a pinned key is held only by its owner." }
            }
            li { "That the parties are independent." }
            li { "That a key is enrolled and not revoked." }
            li { "That anyone had permission to act." }
            li { "That nothing was left out." }
        }
    });
}
