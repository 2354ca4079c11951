//! The excerpts that a documentation page embeds: the badge, the card, or one part of the report.

use maud::{Markup, PreEscaped, html};

use super::findings::{get_finding_wording, list_card_codes, write_finding_card};
use super::graph_diagram::render_graph;
use super::levels::render_ceiling;
use super::messages::MESSAGES;
use super::observations::{write_note_card, write_observation_card};
use super::replay::NODES;
use super::sequence_diagram::render_sequence_diagram;
use super::verdict_bar::render_title_text;
use crate::report::{Code, Flag};
use crate::view::components::card::Card;
use crate::view::components::controls::render_code;
use crate::view::components::inline::{render_sentence, render_value};
use crate::view::components::paginated_list::render_list;
use crate::view::components::section_writer::SectionWriter;
use crate::view::components::status::{Status, get_level_title};
use crate::view::components::verdict_title::VerdictTitle;
use crate::view::context::View;

/// The ids of the panels that `timeline` selects, in order of preference.
const TIMELINE_PANEL_IDS: [&str; 3] = ["timeline", "events", "graph"];

/// Renders the excerpt called `name`.
///
/// # Errors
///
/// A sentence, if `name` is unknown or the report has no such part.
pub(crate) fn render_excerpt(view: &View, name: &str) -> Result<Markup, String> {
    let excerpt = match name {
        "badge" => Some(render_badge(view)),
        "card" => Some(render_card(view)),
        "ceiling" => Some(render_ceiling(view)),
        "diagram" => render_diagram(view),
        "timeline" => render_timeline(view),
        _ => {
            let code = Code::find_by_name(name)
                .ok_or_else(|| format!("The part \"{name}\" is not ceiling, diagram, timeline or a code."))?;
            render_code_cards(view, code)
        }
    };
    excerpt.ok_or_else(|| format!("This report has no {name}."))
}

fn render_badge(view: &View) -> Markup {
    let title = VerdictTitle::from_report(view.report);
    html! { span class={ "hc-verdict " (title.status.get_css_class()) } { (render_title_text(&title)) } }
}

fn render_card(view: &View) -> Markup {
    let report = view.report;
    let main_code = find_main_code(view);
    html! {
        @if let Some(label) = &view.context.label { p class="hc-label" { (render_value(label)) } }
        p { (render_badge(view)) }
        p class="hc-headline" {
            @match main_code.and_then(|(_, title)| title) {
                Some(title) => { (title) "." }
                None => (render_sentence(get_first_sentence(&report.headline))),
            }
        }
        div class="hc-card-footer" {
            p {
                "Ceiling: " strong { (report.ceiling.map_or("neither level", get_level_title)) }
                @if report.attained < report.ceiling { ", not reached" }
            }
            @if let Some((code, _)) = main_code { p { (render_code(view, code)) } }
        }
    }
}

/// Returns the code that best explains the title, and its wording unless the headline explains it better.
fn find_main_code(view: &View) -> Option<(Code, Option<&'static str>)> {
    let report = view.report;
    let finding = view.index.get_worst_finding(report);
    let has_failed_finding = finding.is_some_and(|finding| Status::from_verdict(finding.effect) == Status::Failed);
    let failed_pin_check = report.find_failed_pin_check().filter(|_| !has_failed_finding);
    // Every report with a witness of the lab has `WitnessNotPublic`, so it would hide the flag that a sample shows.
    let flag = report.observations.iter().find(|flag| flag.flag && flag.code != Flag::WitnessNotPublic);
    failed_pin_check
        .map(|check| (check.code, None))
        .or(finding.map(|finding| (finding.get_primary_cause(), Some(get_finding_wording(report, finding).title))))
        .or(report.checks_failed.first().map(|check| (check.code, None)))
        .or(flag.map(|flag| (flag.code, Some(flag.code.get_explanation().title))))
        .or(report.caps.first().map(|cap| (cap.reason, None)))
}

fn get_first_sentence(text: &str) -> &str {
    text.split_inclusive(". ").next().unwrap_or(text).trim_end()
}

/// Renders the drawing and its table. A narrow container shows only the table.
fn render_diagram(view: &View) -> Option<Markup> {
    let (drawing, list) = match &view.report.graph {
        Some(graph) if !graph.nodes.is_empty() => (render_graph(view, graph), &NODES),
        _ if !view.report.messages.is_empty() => (render_sequence_diagram(view), &MESSAGES),
        _ => return None,
    };
    Some(html! { (drawing) (render_list(view, list, 0)) })
}

fn render_timeline(view: &View) -> Option<Markup> {
    TIMELINE_PANEL_IDS.iter().find_map(|id| super::PANELS.iter().find(|panel| panel.id == *id)?.render_panel(view))
}

/// Renders every card that has `code`, or else one card for the checks and caps that have it.
fn render_code_cards(view: &View, code: Code) -> Option<Markup> {
    let report = view.report;
    let mut writer = SectionWriter::new(view, None);
    for card_index in 0..view.index.cards.len() {
        let findings = view.index.get_card_findings(card_index).iter().filter_map(|&index| report.findings.get(index));
        let has_fault = findings.flat_map(|finding| &finding.faults).any(|fault| fault.code == code);
        if has_fault || list_card_codes(view, card_index).contains(&code) {
            write_finding_card(&mut writer, card_index);
        }
    }
    if let Some(first_index) = report.observations.iter().position(|observation| observation.code == code) {
        write_observation_card(&mut writer, first_index);
    }
    if let Some(first_index) = report.notes.iter().position(|note| note.code == code) {
        write_note_card(&mut writer, first_index);
    }
    if writer.is_empty() {
        write_check_card(&mut writer, code)?;
    }
    Some(PreEscaped(writer.into_blocks().concat()))
}

/// Writes a card for the failed check `code`, or for the reason `code`. Returns `None` if the report has neither.
fn write_check_card(writer: &mut SectionWriter, code: Code) -> Option<()> {
    let report = writer.view.report;
    let failed_check = report.checks_failed.iter().find(|check| check.code == code);
    let cap = report.caps.iter().find(|cap| cap.reason == code);
    let unperformed_check = report.checks_not_performed.iter().find(|check| check.reason == Some(code));
    let (status, label, detail) = match failed_check {
        Some(check) => (Status::Failed, "Failed.", &check.detail),
        None => (
            Status::Unchecked,
            "Not checked.",
            cap.map(|cap| &cap.detail).or(unperformed_check.map(|check| &check.detail))?,
        ),
    };
    let card = Card { id: code.as_str(), status: Some(status), wording: code.into(), effect: "", codes: &[code] };
    card.write_with_body(writer, html! { p { strong { (label) } " " (render_sentence(detail)) } });
    Some(())
}
