//! Finding cards: one for each kind of finding, with every instance under it.

use maud::{Markup, html};

use super::candidates::write_candidates_card;
use crate::report::{Code, Finding, Report, SanningFinding, Wording};
use crate::util::text::format_count;
use crate::view::components::card::Card;
use crate::view::components::case_prefix::render_case_prefix;
use crate::view::components::controls::{render_code, render_disclosure};
use crate::view::components::inline::{render_literal, render_sentence};
use crate::view::components::message::{MESSAGE_RECORDS, render_comparison};
use crate::view::components::paginated_list::{PaginatedList, render_list};
use crate::view::components::panel::{Panel, PanelSummary};
use crate::view::components::section_writer::SectionWriter;
use crate::view::components::status::{Status, get_verdict_title};
use crate::view::context::{OutputTarget, View};
use crate::view::report_index::{collect_indices, get_finding_message, is_alteration, is_cross_message_failure};

/// A card's instances. The findings on the two sides of one message are one instance.
pub(crate) const INSTANCES: PaginatedList = PaginatedList {
    name: "findings",
    row_noun: "instance",
    initial_row_count: 3,
    class: "hc-instances",
    columns: &[],
    get_items: |view, card_index| {
        let finding_indices = view.index.get_card_findings(card_index);
        let is_duplicate = |index: usize| {
            index > 0 && is_duplicate_finding(view, finding_indices.get(index - 1), finding_indices.get(index))
        };
        finding_indices
            .iter()
            .enumerate()
            .filter(|(index, _)| !is_duplicate(*index))
            .map(|(_, finding_index)| *finding_index)
            .collect()
    },
    render_row: render_instance,
};

pub(crate) const FAULTS: PaginatedList = PaginatedList {
    name: "faults",
    row_noun: "fault",
    initial_row_count: 4,
    class: "hc-bullets",
    columns: &[],
    get_items: |view, parent_index| {
        collect_indices(view.report.findings.get(parent_index).map_or_default(|finding| finding.faults.len()))
    },
    render_row: |view, parent_index, item_index| {
        let fault = view.report.findings.get(parent_index)?.faults.get(item_index)?;
        Some(html! { li { (render_sentence(&fault.detail)) " " small { (render_code(view, fault.code)) } } })
    },
};

pub(crate) const PANEL: Panel =
    Panel { id: "findings", title: "Findings", summarize: summarize_findings, sections: &[write_findings_section] };

fn summarize_findings(view: &View) -> Option<PanelSummary> {
    let findings = &view.report.findings;
    let status = Status::from_verdict(view.index.get_worst_finding(view.report)?.effect);
    let count = findings.iter().filter(|finding| Status::from_verdict(finding.effect) == status).count();
    let description = match status {
        Status::Failed if count < findings.len() => format!("{count} failed, and {} more", findings.len() - count),
        Status::Failed => format!("{count} failed"),
        _ => format!("{}, none failed", format_count(count, "finding")),
    };
    Some(PanelSummary { is_open: status == Status::Failed, ..PanelSummary::new(Some(status), count, description) })
}

fn write_findings_section(writer: &mut SectionWriter) {
    let view = writer.view;
    if view.report.findings.is_empty() {
        return;
    }
    writer.write_heading("findings", "Findings");
    for card_index in 0..view.index.cards.len() {
        write_finding_card(writer, card_index);
    }
}

/// Returns the distinct codes of a card: that of its findings, then their failed checks and causes.
pub(crate) fn list_card_codes(view: &View, card_index: usize) -> Vec<Code> {
    let mut codes = Vec::new();
    for finding in view.index.get_card_findings(card_index).iter().filter_map(|&index| view.report.findings.get(index))
    {
        for code in [&finding.code].into_iter().chain(&finding.failed_checks).chain(&finding.causes) {
            if !codes.contains(code) {
                codes.push(*code);
            }
        }
    }
    codes
}

pub(crate) fn write_finding_card(writer: &mut SectionWriter, card_index: usize) {
    let view = writer.view;
    let finding_indices = view.index.get_card_findings(card_index);
    let Some(first_finding) = finding_indices.first().and_then(|&index| view.report.findings.get(index)) else {
        return;
    };
    let card = Card {
        id: &format!("finding-{card_index}"),
        status: Some(Status::from_verdict(first_finding.effect)),
        wording: get_finding_wording(view.report, first_finding),
        effect: &format!(
            "{}, counted as {}",
            format_count(finding_indices.len(), "finding"),
            get_verdict_title(first_finding.effect)
        ),
        codes: &list_card_codes(view, card_index),
    };
    if first_finding.code == SanningFinding::CounterpartAmbiguous {
        write_candidates_card(writer, &card, card_index);
    } else {
        card.write_with_list(writer, &INSTANCES, card_index);
    }
}

fn render_instance(view: &View, _: usize, item_index: usize) -> Option<Markup> {
    let finding = view.report.findings.get(item_index)?;
    let compared_message =
        get_finding_message(view.report, finding).filter(|_| finding.code == SanningFinding::PairFailed);
    Some(html! {
        li {
            p {
                (render_case_prefix(view, &finding.case_id)) (render_sentence(&finding.detail))
                @for cause in &finding.causes { " " (cause.get_explanation().description) }
            }
            (render_list(view, &FAULTS, item_index))
            @if let Some(message) = compared_message { (render_comparison(view, message)) }
            @if let Some(message_index) = finding.message_index {
                // In print, the ledger section already lists these records.
                @if view.target == OutputTarget::Screen && !is_cross_message_failure(view.report, finding) {
                    (render_disclosure(view, "Show records", render_list(view, &MESSAGE_RECORDS, message_index)))
                }
            } @else if let Some(id) = &finding.event_id {
                p class="hc-quiet" { "Record id " (render_literal(id)) }
            }
        }
    })
}

/// Whether the findings at `left` and `right` have the same message and detail, as for the two sides of a message.
fn is_duplicate_finding(view: &View, left: Option<&usize>, right: Option<&usize>) -> bool {
    let get_dedup_key = |finding_index: Option<&usize>| {
        let finding = view.report.findings.get(*finding_index?).filter(|finding| finding.faults.is_empty())?;
        Some((finding.message_index?, &finding.detail))
    };
    get_dedup_key(left).is_some() && get_dedup_key(left) == get_dedup_key(right)
}

/// Returns the wording for `finding`. The ledger distinguishes the situations that `pair_failed` covers.
pub(crate) fn get_finding_wording(report: &Report, finding: &Finding) -> Wording {
    let do_all_messages_match = || report.messages.iter().all(|message| message.matched);
    if is_cross_message_failure(report, finding) {
        Wording::CROSS_MESSAGE_FAILURE.with_pairing_remediation(do_all_messages_match())
    } else if is_alteration(report, finding) {
        Wording::ALTERED_MESSAGE
    } else if finding.code == SanningFinding::PairFailed || finding.code == SanningFinding::CounterpartAmbiguous {
        Wording::from(finding.code).with_pairing_remediation(do_all_messages_match())
    } else {
        finding.get_primary_cause().into()
    }
}
