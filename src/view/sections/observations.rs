//! Sections that do not affect the verdict: observations and notes.

use maud::html;

use crate::report::{Code, Observation, RecordRef};
use crate::util::text::{format_count, format_list};
use crate::view::components::card::Card;
use crate::view::components::case_prefix::render_case_prefix;
use crate::view::components::controls::render_disclosure;
use crate::view::components::inline::render_sentence;
use crate::view::components::paginated_list::{PaginatedList, render_list};
use crate::view::components::panel::{Panel, PanelSummary};
use crate::view::components::party::render_location;
use crate::view::components::section_writer::SectionWriter;
use crate::view::components::status::Status;
use crate::view::context::View;
use crate::view::report_index::{group_indices, group_observations};

/// The observations with the same code as the one at `parent_index`.
pub(crate) const OBSERVATIONS: PaginatedList = PaginatedList {
    name: "observations",
    row_noun: "observation",
    initial_row_count: 3,
    class: "hc-instances",
    columns: &[],
    get_items: |view, parent_index| {
        let get_code = |index: usize| view.report.observations.get(index).map(|observation| observation.code);
        (0..view.report.observations.len()).filter(|index| get_code(*index) == get_code(parent_index)).collect()
    },
    render_row: |view, _, item_index| {
        let observation = view.report.observations.get(item_index)?;
        Some(html! {
            li {
                p { (render_case_prefix(view, &observation.case_id)) (render_sentence(&observation.detail)) }
                @if !observation.records.is_empty() { (render_disclosure(view, "Records", render_list(view, &OBSERVED_RECORDS, item_index))) }
            }
        })
    },
};

/// The records of one observation, one row per range of consecutive records.
pub(crate) const OBSERVED_RECORDS: PaginatedList = PaginatedList {
    name: "observed",
    row_noun: "row",
    initial_row_count: 6,
    class: "hc-bullets hc-quiet",
    columns: &[],
    get_items: |view, parent_index| {
        let records =
            view.report.observations.get(parent_index).map_or_default(|observation| observation.records.as_slice());
        let is_continuation = |item_index: usize| matches!(records.get(item_index.wrapping_sub(1)..=item_index), Some([previous_record, record]) if is_consecutive(previous_record, record));
        (0..records.len()).filter(|item_index| !is_continuation(*item_index)).collect()
    },
    render_row: |view, parent_index, item_index| {
        let run =
            view.report.observations.get(parent_index)?.records.get(item_index..)?.chunk_by(is_consecutive).next()?;
        let (first_record, last_record) = (run.first()?, run.last()?);
        Some(html! {
            li {
                @if first_record != last_record { "record " (first_record.record_index + 1) " to " }
                (render_location(view, last_record.pack_index, Some(last_record.record_index)))
            }
        })
    },
};

/// The notes with the same code as the one at `parent_index`.
pub(crate) const NOTES: PaginatedList = PaginatedList {
    name: "notes",
    row_noun: "note",
    initial_row_count: 3,
    class: "hc-instances",
    columns: &[],
    get_items: |view, parent_index| {
        let get_code = |index: usize| view.report.notes.get(index).map(|note| note.code);
        (0..view.report.notes.len()).filter(|index| get_code(*index) == get_code(parent_index)).collect()
    },
    render_row: |view, _, item_index| {
        Some(html! { li { p { (render_sentence(&view.report.notes.get(item_index)?.detail)) } } })
    },
};

fn is_consecutive(first_record: &RecordRef, second_record: &RecordRef) -> bool {
    first_record.pack_index == second_record.pack_index && first_record.record_index + 1 == second_record.record_index
}

pub(crate) const PANEL: Panel = Panel {
    id: "remarks",
    title: "Flags and notes",
    summarize: summarize_observations,
    sections: &[write_observations_section],
};

fn summarize_observations(view: &View) -> Option<PanelSummary> {
    let report = view.report;
    let flag_count = report.observations.iter().filter(|observation| observation.flag).count();
    let note_count = report.observations.len() - flag_count + report.notes.len();
    let counts = [(flag_count, "flag"), (note_count, "note")].into_iter().filter(|(count, _)| *count > 0);
    let description = format_list(&counts.map(|(count, noun)| format_count(count, noun)).collect::<Vec<_>>());
    match (flag_count, note_count) {
        (0, 0) => None,
        (0, _) => Some(PanelSummary::new(None, note_count, description)),
        _ => Some(PanelSummary::new(Some(Status::Flagged), flag_count, description)),
    }
}

fn write_observations_section(writer: &mut SectionWriter) {
    let view = writer.view;
    let report = view.report;
    let (flag_groups, remark_groups) = (group_observations(view.report, true), group_observations(view.report, false));
    let get_note_code = |index: usize| report.notes.get(index).map(|note| note.code);
    let note_groups = group_indices(report.notes.len(), &|index| get_note_code(index).map(Code::as_str));
    if !flag_groups.is_empty() {
        writer.write_heading("observations", "Flags");
        writer.write_aside("The records show these things. They do not change the verdict.");
        write_observations(writer, &flag_groups);
    }
    if !remark_groups.is_empty() || !note_groups.is_empty() {
        writer.write_heading("notes", "Notes");
        write_observations(writer, &remark_groups);
    }
    for &first_index in note_groups.iter().filter_map(|group| group.first()) {
        write_note_card(writer, first_index);
    }
}

/// Writes the card of the notes that have the same code as the one at `first_index`.
pub(crate) fn write_note_card(writer: &mut SectionWriter, first_index: usize) {
    let Some(code) = writer.view.report.notes.get(first_index).map(|note| note.code) else { return };
    let card = Card { id: code.as_str(), status: None, wording: code.into(), effect: "", codes: &[code] };
    card.write_with_list(writer, &NOTES, first_index);
}

fn write_observations(writer: &mut SectionWriter, groups: &[Vec<usize>]) {
    for &first_index in groups.iter().filter_map(|group| group.first()) {
        write_observation_card(writer, first_index);
    }
}

/// Writes the card of the observations that have the same code as the one at `first_index`.
pub(crate) fn write_observation_card(writer: &mut SectionWriter, first_index: usize) {
    let Some(&Observation { code, flag, .. }) = writer.view.report.observations.get(first_index) else { return };
    let status = flag.then_some(Status::Flagged);
    let card = Card { id: code.as_str(), status, wording: code.into(), effect: "", codes: &[code] };
    card.write_with_list(writer, &OBSERVATIONS, first_index);
}
