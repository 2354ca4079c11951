//! The summary's line about witnesses.

use maud::{Markup, html};

use crate::report::{Flag, Report, SanningCheck, WitnessStatus};
use crate::util::text::format_count;
use crate::view::components::controls::render_section_link;
use crate::view::components::inline::{render_definition, render_sentence};
use crate::view::components::status::Status;
use crate::view::context::View;

pub(crate) fn render_witness_line(view: &View) -> Markup {
    let report = view.report;
    let term = if report.kind.is_sanning() { "Witness" } else { "Time" };
    let flag = report.observations.iter().find(|flag| flag.code == Flag::WitnessNotPublic);
    let has_witnesses = !report.witnesses.is_empty();
    let line = html! {
        @if let Some(lookup) = &report.witness_lookup {
            (render_lookup_result(report))
            @if let Some(cause) = lookup.unused_files.first() { " " (render_sentence(cause)) }
            @if has_witnesses { (render_section_link(view, "witness", "See each")) }
        } @else {
            (Status::Unchecked.render_label("Not checked."))
            @if flag.is_none() {
                " Nothing was looked up, so all times are claims."
                @if has_witnesses { (render_section_link(view, "witness", "How to check")) }
            }
        }
        @if let Some(flag) = flag {
            " " (Status::Flagged.render_label(&format!("{}.", flag.code.get_explanation().title)))
            (render_section_link(view, flag.code.as_str(), "More"))
        }
    };
    render_definition(term, line)
}

fn render_lookup_result(report: &Report) -> Markup {
    let stamp_count_label = format_count(report.witnesses.len(), "stamp");
    let confirmed_count = report.count_witnesses(WitnessStatus::Confirmed);
    let has_gateways = report.witness_lookup.as_ref().is_some_and(|lookup| !lookup.gateways.is_empty());
    html! {
        @if report.has_differing_witness() {
            (Status::Failed.render_label("Differs.")) " The public record holds other bytes for "
            (report.count_witnesses(WitnessStatus::Differs)) " of " (stamp_count_label) "."
        } @else if report.checks_passed.iter().any(|check| check.code == SanningCheck::Witness) {
            (Status::Passed.render_label("Confirmed.")) " "
            @if has_gateways { "The public record holds " } @else { "The witness files that you supplied hold " }
            "every stamp. Who published a stamp, and when, is not checked."
        } @else if report.witnesses.is_empty() {
            (Status::Unchecked.render_label("Not checked.")) " These files have no stamp to look up."
        } @else {
            (Status::Unchecked.render_label("Not settled.")) " " (confirmed_count) " of " (stamp_count_label) " confirmed."
            @if confirmed_count == report.witnesses.len() { " A pack has no stamp." }
        }
    }
}
