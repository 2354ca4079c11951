//! Steps 7a to 7c: starts against ends, and closing records against the records that they list.

use super::held::{HeldRecord, RecordIndex, Results};
use super::operation_counter::{OperationCounter, PAIR_FIELDS, Row, START_TYPE};
use crate::report::{ConformanceReason, ConformanceRemark, Flag, Violation};
use crate::sanning::parse::conformance::{
    Details, Operation, TOOL_CALL_ID_PATH, format_metadata_pointer, get_pair_field_paths,
};

/// A closing record that lists an event id shared by more records than this is not searched for open operations. No
/// index makes that search linear for many such closing records, and the signer could equally have omitted the id from
/// the list. Honest event ids are unique, and the limit affects no verdict.
const MAX_RECORDS_PER_LISTED_ID: usize = 16;

pub(super) fn check_operations<'a>(records: &[&'a HeldRecord<'a>], results: &mut Results) {
    let records_by_id = RecordIndex::build_index(records, |record| Some(record.build_key(record.event_id)));
    let ends_by_start_id = index_ends(records);
    for (key, ends) in ends_by_start_id.iter_groups() {
        check_ends(ends, records_by_id.get_group(key), results);
    }
    for (key, group) in records_by_id.iter_groups() {
        for (start, end_count) in count_ends_by_start(group, ends_by_start_id.get_group(key)) {
            results.add_finding_if(end_count == 0, start, ConformanceRemark::Unended.to_code());
            results.add_finding_if(end_count > 1, start, ConformanceRemark::EndedMoreThanOnce.to_code());
        }
    }
    for record in records {
        if let Details::Closing { is_completed } = record.fields.details {
            check_closing(record, is_completed, &records_by_id, results);
        }
    }
}

/// Indexes the ends among `records` by signer and `run.started_event_id`.
fn index_ends<'a>(records: &[&'a HeldRecord<'a>]) -> RecordIndex<'a> {
    RecordIndex::build_index(records, |record| Some(record.build_key(record.get_started_event_id()?)))
}

/// Step 7a, for `ends` that all reference the event id of `candidates`.
fn check_ends<'a>(ends: &[&'a HeldRecord<'a>], candidates: &[&'a HeldRecord<'a>], results: &mut Results) {
    let mut starts = OperationCounter::new(candidates.iter().filter_map(|record| build_start_row(record)).collect());
    for end in ends {
        let Details::End { operation, .. } = &end.fields.details else { continue };
        // An end that references its own id is among `candidates`, but is not its own candidate.
        let candidate_count = candidates.len() - usize::from(end.get_started_event_id() == Some(end.event_id));
        results.add_finding_if(candidate_count == 0, end, ConformanceRemark::StartAbsent.to_code());
        results.add_finding_if(candidate_count > 1, end, ConformanceRemark::StartAmbiguous.to_code());
        if let Some(violation) = find_worst_mismatch(operation, &end.fields.root_run_id, &mut starts, candidate_count) {
            results.add_violation(end, violation);
        }
    }
}

/// The first pairing check that any of `candidate_count` candidates fails. `starts` has those that are starts.
fn find_worst_mismatch<'a>(
    operation: &'a Operation,
    root_run_id: &'a str,
    starts: &mut OperationCounter<'a>,
    candidate_count: usize,
) -> Option<Violation> {
    let build_violation = |reason| Some(Violation::new(reason, format_metadata_pointer("run.started_event_id")));
    let end_row = Row::new(operation, root_run_id);
    if starts.count_equal(end_row, START_TYPE) < candidate_count {
        return build_violation(ConformanceReason::PairTypeMismatch);
    }
    if starts.count_in_paired_run(end_row, START_TYPE) < candidate_count {
        return build_violation(ConformanceReason::PairRunMismatch);
    }
    let mut pair_fields = PAIR_FIELDS.into_iter().zip(get_pair_field_paths(operation.start_type));
    let (_, path) = pair_fields.find(|&(column, _)| {
        end_row.has_value(column)
            && starts.count_equal(end_row, column) + starts.count_equal(end_row.select_columns(!column), column)
                < candidate_count
    })?;
    match path? {
        TOOL_CALL_ID_PATH => build_violation(ConformanceReason::PairCallMismatch),
        path => Some(Violation::new(ConformanceReason::PairFieldMismatch, format_metadata_pointer(path))),
    }
}

/// Step 7b: each start in `group`, with the number of `ends` that pass every pairing check against it. All of `ends`
/// reference the event id of `group`.
fn count_ends_by_start<'a>(
    group: &[&'a HeldRecord<'a>],
    ends: &[&'a HeldRecord<'a>],
) -> impl Iterator<Item = (&'a HeldRecord<'a>, usize)> {
    let [first_column, second_column, optional_column] = PAIR_FIELDS;
    let required_columns = START_TYPE | first_column | second_column;
    let mut end_counter = OperationCounter::new(ends.iter().filter_map(|record| build_end_row(record)).collect());
    group.iter().filter_map(move |&start| {
        let start_row = build_start_row(start)?;
        if !start_row.has_value(optional_column) {
            return Some((start, end_counter.count_in_paired_run(start_row, required_columns)));
        }
        // An end agrees if it has the same value of the optional field, or none.
        let [equal_count, absent_count] = [start_row, start_row.select_columns(!optional_column)]
            .map(|probe| end_counter.count_in_paired_run(probe, required_columns | optional_column));
        Some((start, equal_count + absent_count))
    })
}

/// Step 7c.
fn check_closing<'a>(
    closing: &'a HeldRecord<'a>,
    is_completed: bool,
    records_by_id: &RecordIndex<'a>,
    results: &mut Results,
) {
    let (mut listed_groups, mut is_searchable) = (Vec::new(), is_completed);
    for (list_index, listed_id) in closing.listed_ids.iter().enumerate() {
        let group = records_by_id.get_group(&closing.build_key(listed_id));
        // A closing record is not one of its own held records.
        let is_absent = group.len() == usize::from(listed_id == closing.event_id);
        if is_absent {
            let pointer = format!("/metadata/closing/record_ids/{list_index}");
            results.add_violation(closing, Violation::new(Flag::ListedRecordAbsent, pointer));
        }
        is_searchable &= !is_absent && group.len() <= MAX_RECORDS_PER_LISTED_ID;
        listed_groups.push((listed_id, group));
    }
    if is_searchable {
        let listed_records: Vec<_> = listed_groups.iter().flat_map(|(_, group)| *group).copied().collect();
        let listed_ends = index_ends(&listed_records);
        let has_open_operation = listed_groups.iter().any(|(listed_id, group)| {
            let ends = listed_ends.get_group(&closing.build_key(listed_id));
            count_ends_by_start(group, ends).any(|(_, end_count)| end_count == 0)
        });
        results.add_finding_if(has_open_operation, closing, ConformanceRemark::CompletedWithOpenOperation.to_code());
    }
}

fn build_start_row<'a>(record: &HeldRecord<'a>) -> Option<Row<'a>> {
    let Details::Start(operation) = &record.fields.details else { return None };
    Some(Row::new(operation, &record.fields.root_run_id))
}

fn build_end_row<'a>(record: &HeldRecord<'a>) -> Option<Row<'a>> {
    let Details::End { operation, .. } = &record.fields.details else { return None };
    Some(Row::new(operation, &record.fields.root_run_id))
}
