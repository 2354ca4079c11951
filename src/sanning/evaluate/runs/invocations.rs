//! Steps 7f to 7j, and step 7a for an end that references no start. An invocation is the records of one signer with
//! one `run.root_run_id`.

use super::held::{HeldRecord, RecordIndex, Results};
use crate::report::{ConformanceFlag, ConformanceRemark};
use crate::sanning::parse::conformance::{Details, EventType};
use crate::util::sort::sort_stable;

pub(super) fn check_invocations<'a>(records: &[&'a HeldRecord<'a>], results: &mut Results) {
    // A refusal applies to the signer's tool calls in every invocation, since an answer can arrive in a later one.
    let refusals_by_subject = RecordIndex::build_index(records, |record| match &record.fields.details {
        Details::End { operation, is_refusal: true, .. } => Some(record.build_key(operation.get_approval_subject()?)),
        _ => None,
    });
    let invocations = RecordIndex::build_index(records, |record| Some(record.build_key(&record.fields.root_run_id)));
    for (_, invocation) in invocations.iter_groups() {
        check_invocation(invocation.to_vec(), &refusals_by_subject, results);
    }
}

fn check_invocation<'a>(
    mut records: Vec<&'a HeldRecord<'a>>,
    refusals_by_subject: &RecordIndex<'a>,
    results: &mut Results,
) {
    sort_stable(&mut records, &|left, right| left.fields.seq.cmp(&right.fields.seq));
    let has_mixed_modes = records.array_windows().any(|[left, right]| left.fields.data_mode != right.fields.data_mode);
    let has_closing = records.iter().any(|record| record.fields.event_type == EventType::RunClosed);
    let iter_positions = || records.chunk_by(|left, right| left.fields.seq == right.fields.seq);
    // With two records at `seq` 0 there is no first record. Step 5 rejects `capture` at any other `seq`.
    let uncaptured_types = match iter_positions().next() {
        Some([first_record]) => Some(first_record.fields.uncaptured_types),
        _ => None,
    };

    let mut previous_seq = None;
    for records_at_position in iter_positions() {
        for record in records_at_position {
            if let Details::End { operation, started_event_id: None, .. } = &record.fields.details {
                let is_declared =
                    uncaptured_types.is_some_and(|event_types| event_types.contains(operation.start_type));
                results.add_finding_if(is_declared, record, ConformanceRemark::StartNotCaptured.to_code());
                results.add_finding_if(!is_declared, record, ConformanceRemark::StartUndeclared.to_code());
            }
            results.add_finding_if(has_mixed_modes, record, ConformanceRemark::DataModeMixed.to_code());
            results.add_finding_if(records_at_position.len() > 1, record, ConformanceRemark::SeqDuplicate.to_code());
            let is_refused = is_refused_execution(record, refusals_by_subject);
            results.add_finding_if(is_refused, record, ConformanceFlag::RanAfterRefusal.to_code());
            let follows_gap = previous_seq.is_some_and(|seq: u64| seq + 1 < record.fields.seq);
            results.add_finding_if(follows_gap, record, ConformanceRemark::SeqGap.to_code());
            let is_unclosed = record.fields.event_type == EventType::RunOpened && !has_closing;
            results.add_finding_if(is_unclosed, record, ConformanceRemark::ClosingNotHeld.to_code());
        }
        previous_seq = records_at_position.first().map(|record| record.fields.seq);
    }
}

/// Step 7h: whether `record` ends a tool call that executed although an approval refused its start.
fn is_refused_execution<'a>(record: &'a HeldRecord<'a>, refusals_by_subject: &RecordIndex<'a>) -> bool {
    match &record.fields.details {
        Details::End { is_executed_tool_call: true, started_event_id: Some(start_id), .. } => {
            !refusals_by_subject.get_group(&record.build_key(start_id)).is_empty()
        }
        _ => false,
    }
}
