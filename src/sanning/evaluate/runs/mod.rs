//! Steps 6 and 7 of the `sanning.agent/1` record reading (agent events spec §10): each record is compared with the
//! other held records. The specification scans every held record for each one; this uses indexes instead.

mod handoffs;
mod held;
mod invocations;
mod operation_counter;
mod operations;

use held::{HeldRecord, RecordIndex, Results};

use crate::report::{Conformance, ConformanceRemark, Verdict};
use crate::sanning::parse::conformance::Validation;
use crate::sanning::parse::entry::Entry;

/// Returns the result of steps 1 to 7 for each of `entries`, with all of them held. The order of `entries` affects no
/// result.
///
/// A result is `None` if the record does not reach step 1: it is not under `sanning.agent/1` rules, its envelope is
/// invalid, or its bytes are withheld or are not a JSON object.
pub(crate) fn check_conformance(entries: &[&Entry]) -> Vec<Option<Conformance>> {
    let mut results = Results(entries.iter().map(|entry| entry.get_validation().map(build_initial_result)).collect());
    let all_records: Vec<_> = entries
        .iter()
        .enumerate()
        .filter_map(|(entry_index, entry)| HeldRecord::from_entry(entry_index, entry))
        .collect();

    // The held records are a set. The profile requires canonical record bytes, so `payload_hash` identifies them.
    let (mut records, mut duplicates) = (Vec::new(), Vec::new());
    let copies = RecordIndex::build_index(&all_records.iter().collect::<Vec<_>>(), |record| {
        Some([record.signer, record.event_id.as_bytes(), record.payload_hash])
    });
    for (_, group) in copies.iter_groups() {
        if let Some((&original, other_copies)) = group.split_first() {
            records.push(original);
            duplicates.extend(other_copies.iter().map(|&duplicate| (original, duplicate)));
        }
    }
    drop(copies);

    // Findings are reported in sub-step order, which is the order of these calls.
    operations::check_operations(&records, &mut results);
    handoffs::check_part_counts(&records, &mut results);
    invocations::check_invocations(&records, &mut results);

    for (original, duplicate) in duplicates {
        if let Some(conformance) = results.get_result(original).cloned()
            && let Some(duplicate_result) = results.get_result(duplicate)
        {
            *duplicate_result = conformance;
        }
    }
    results.0
}

/// The result of steps 1 to 6.
fn build_initial_result(validation: &Validation) -> Conformance {
    let mut conformance = Conformance { verdict: None, reasons: Vec::new(), findings: Vec::new() };
    match validation {
        Validation::NonAgent => conformance.findings.push(ConformanceRemark::NotAnAgentRecord.to_code()),
        Validation::Rejected(violation) => conformance.add_violation(violation.as_ref().clone()),
        Validation::Conforming(record) => {
            conformance.verdict = Some(Verdict::Verified);
            conformance.findings.extend(record.is_plumbing.then_some(ConformanceRemark::Plumbing.to_code()));
            conformance
                .findings
                .extend(record.is_content_scrubbed.then_some(ConformanceRemark::ContentScrubbed.to_code()));
        }
    }
    conformance
}
