//! Marks each record with the results that concern it.

use crate::report::record_index::{Actor, HandoffLink, IndexedRecord, Mark, RecordIndex, Severity};
use crate::report::{
    Code, ConformanceRemark, ContentStatus, Flag, HandoffRecord, Message, RecordRef, Report, SanningFinding, Side,
};
use crate::sanning::parse::entry::Entry;
use crate::util::hash_table::{HashMap, HashSet};

/// Remarks that are common in valid evidence, and that show where a run has a gap.
const GAP_REMARKS: [Code; 4] = [
    ConformanceRemark::SeqGap.to_code(),
    ConformanceRemark::Unended.to_code(),
    ConformanceRemark::StartUndeclared.to_code(),
    ConformanceRemark::EndedMoreThanOnce.to_code(),
];

/// Adds the marks that depend only on `record` and its `entry`.
pub(super) fn add_own_marks(record: &mut IndexedRecord, entry: &Entry) {
    let validity_mark = if !entry.is_valid() {
        Some(Mark::new(Severity::Failed, "The record does not verify"))
    } else {
        (!entry.has_bytes).then(|| Mark::from_code(Severity::Absent, SanningFinding::RecordBytesWithheld.to_code()))
    };
    let content_mark = match record.row.content_status {
        ContentStatus::Differs => Some(Mark::new(Severity::Failed, "Its content does not have the signed hash")),
        ContentStatus::Withheld => Some(Mark::new(Severity::Absent, "Content withheld")),
        ContentStatus::Absent => Some(Mark::new(Severity::Absent, "Content not here")),
        ContentStatus::Matched | ContentStatus::NotChecked => None,
    };
    let event_type = record.row.event_type.as_deref().unwrap_or_default();
    let outcome_label = match record.title.status.as_deref() {
        _ if !record.row.verified => None,
        Some("rejected") if entry.is_handoff() => Some("The receiver rejected it"),
        Some("failed") if entry.is_handoff() => Some("The receiver could not process it"),
        Some("rejected" | "responded") => Some("Not approved"),
        Some("failed") => Some("Ended in an error"),
        _ if event_type.ends_with("_error") || event_type.ends_with(".error") => Some("An error was recorded"),
        _ => None,
    };
    let conformance = record.row.conformance.iter();
    let violation_marks = conformance.clone().flat_map(|conformance| &conformance.reasons);
    let violation_marks = violation_marks.map(|violation| Mark::from_effect(violation.get_verdict(), violation.reason));
    let gap_codes = conformance.flat_map(|conformance| &conformance.findings).filter(|code| GAP_REMARKS.contains(code));
    let marks: Vec<_> = [validity_mark, content_mark, outcome_label.map(|label| Mark::new(Severity::Flagged, label))]
        .into_iter()
        .flatten()
        .chain(violation_marks)
        .chain(gap_codes.map(|code| Mark::from_code(Severity::Absent, *code)))
        .collect();
    marks.into_iter().for_each(|mark| record.add_mark(mark));
}

/// Adds the marks, hand-off links and order constraints that `report` establishes.
pub(super) fn apply_report(report: &Report, index: &mut RecordIndex) {
    let get_ref =
        |record: &IndexedRecord| RecordRef { pack_index: record.row.pack_index, record_index: record.row.record_index };
    let index_by_ref: HashMap<RecordRef, usize> = index.records.iter().map(get_ref).zip(0..).collect();
    let find_record = |pack_index, record_index| index_by_ref.get(&RecordRef { pack_index, record_index }).copied();
    apply_handoffs(report, &|handoff| find_record(handoff.pack_index, handoff.record_index), index);

    // Pairing findings are left out: `apply_handoffs` marks an unmatched message, and a matched one has no problem.
    for finding in report.findings.iter().filter(|finding| finding.handoff_record_index.is_none()) {
        let record_index = finding.record_index.and_then(|record_index| find_record(finding.pack_index, record_index));
        let record = record_index.and_then(|record_index| index.records.get_mut(record_index));
        if let Some(record) = record.filter(|record| record.get_severity() != Severity::Failed) {
            record.add_mark(Mark::from_effect(finding.effect, finding.code));
        }
    }
    for flag in report.observations.iter().filter(|flag| flag.flag && flag.code != Flag::OutcomeNotAccepted) {
        let mut record_indices: Vec<_> =
            flag.records.iter().filter_map(|record| find_record(record.pack_index, record.record_index)).collect();
        if flag.code == Flag::SequenceGap {
            retain_records_after_gaps(&mut record_indices, index);
        }
        let severity = if flag.code == Flag::DescribedFileAbsent { Severity::Absent } else { Severity::Flagged };
        for record_index in record_indices {
            if let Some(record) = index.records.get_mut(record_index) {
                record.add_mark(Mark::from_code(severity, flag.code));
            }
        }
    }
}

fn apply_handoffs(report: &Report, find_record: &dyn Fn(&HandoffRecord) -> Option<usize>, index: &mut RecordIndex) {
    let signer_count = index.actors.len();
    for handoff in &report.handoff_records {
        let Some((record_index, message)) = find_record(handoff).zip(report.messages.get(handoff.message_index)) else {
            continue;
        };
        let counterparty_index = index.insert_actor(Actor::Key(handoff.counterparty));
        let first_sent = message.sent.first().and_then(|sent| find_record(report.handoff_records.get(*sent)?));
        let sent_index = first_sent.filter(|_| handoff.side == Side::Received);
        index.order_constraints.extend(sent_index.map(|sent_index| (sent_index, record_index)));
        if let Some(record) = index.records.get_mut(record_index) {
            let is_matched = handoff.matched_with.is_some();
            record.handoff =
                Some(HandoffLink { side: handoff.side, sequence: handoff.sequence, counterparty_index, is_matched });
            record.add_mark(build_pairing_mark(handoff, message, counterparty_index < signer_count));
        }
    }
}

/// A missing counterpart is only absent evidence unless `has_counterparty_records`.
fn build_pairing_mark(handoff: &HandoffRecord, message: &Message, has_counterparty_records: bool) -> Mark {
    let severity = if has_counterparty_records { Severity::Flagged } else { Severity::Absent };
    match handoff.side {
        _ if handoff.matched_with.is_some() => Mark::new(Severity::Passed, "Both sides match"),
        _ if !message.sent.is_empty() && !message.received.is_empty() => {
            Mark::new(Severity::Failed, "The two sides differ")
        }
        Side::Sent => Mark::new(severity, "No record here shows it received"),
        Side::Received => Mark::new(severity, "No record here shows it sent"),
    }
}

/// `sequence_gap` lists every message of a sender. Retains those whose preceding number is missing.
fn retain_records_after_gaps(record_indices: &mut Vec<usize>, index: &RecordIndex) {
    let get_sequence = |record_index: &usize| Some(index.records.get(*record_index)?.handoff?.sequence);
    let sequences: HashSet<_> = record_indices.iter().filter_map(get_sequence).collect();
    record_indices.retain(|record_index| {
        get_sequence(record_index).is_some_and(|sequence| sequence > 1 && !sequences.contains(&(sequence - 1)))
    });
}
