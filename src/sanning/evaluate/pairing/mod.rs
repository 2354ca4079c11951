//! Pairs hand-off records under the accounted-for rule (envelope spec §4.1), in linear time.
//!
//! The rule grades every candidate of every record, and for each that fails searches for a record that accounts
//! for it. But a candidate is accounted for exactly when it is matched, names the subject's key, and has another
//! number. So counting each key's records a few ways answers everything that grading them one by one would.

#[cfg(test)]
mod tests;

use crate::report::{HandoffRecord, Hex32, PairCheck, Side};
use crate::util::hash_table::HashMap;

/// The result of comparing one well-formed record with its candidates.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PairingResult {
    /// The number of well-formed candidates that are not excluded as accounted for.
    pub(crate) compared_count: usize,
    pub(crate) malformed_count: usize,
    pub(crate) excluded_count: usize,
    pub(crate) failed_checks: Vec<PairCheck>,
}

impl PairingResult {
    pub(crate) fn count_remaining(&self) -> usize {
        self.compared_count + self.malformed_count
    }

    /// Whether candidates remain and every one of them agrees.
    pub(crate) fn is_verified(&self) -> bool {
        self.compared_count > 0 && self.malformed_count == 0 && self.failed_checks.is_empty()
    }
}

/// The signer, side and `agent_format` that the records of one set of candidates share.
pub(crate) type CandidateKey = (Hex32, Side, bool);

/// Returns the key of the records that could be the other side of `record`.
pub(crate) fn build_candidate_key(record: &HandoffRecord) -> CandidateKey {
    (record.counterparty, record.side.get_opposite_side(), record.agent_format)
}

/// Selects a subset of the records with one signer and side. Keys and hashes are interned to keep it small.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CountKey {
    signer: u32,
    side: Side,
    is_matched_only: bool,
    counterparty: Option<u32>,
    hash: Option<u32>,
    sequence: Option<u64>,
}

/// The pairing fields of a record, with keys and hashes interned.
#[derive(Clone, Copy)]
struct InternedRecord {
    signer: u32,
    side: Side,
    counterparty: u32,
    hash: u32,
    sequence: u64,
}

impl InternedRecord {
    /// The values that its exact match would have.
    fn to_counterpart(self) -> Self {
        Self { signer: self.counterparty, counterparty: self.signer, side: self.side.get_opposite_side(), ..self }
    }

    /// Four keys over all records and four over matched records. The last key specifies every field.
    fn build_count_keys(self) -> [CountKey; 8] {
        let Self { signer, side, counterparty, hash, sequence } = self;
        let (counterparty_filter, hash, sequence) = (Some(counterparty), Some(hash), Some(sequence));
        let base_key =
            CountKey { signer, side, is_matched_only: false, counterparty: None, hash: None, sequence: None };
        let matched_key = CountKey { is_matched_only: true, counterparty: counterparty_filter, ..base_key };
        [
            base_key,
            CountKey { hash, ..base_key },
            CountKey { sequence, ..base_key },
            CountKey { counterparty: counterparty_filter, ..base_key },
            matched_key,
            CountKey { hash, ..matched_key },
            CountKey { sequence, ..matched_key },
            CountKey { hash, sequence, ..matched_key },
        ]
    }

    fn build_exact_key(self) -> CountKey {
        let [.., exact_key] = self.build_count_keys();
        exact_key
    }
}

/// Sets each record's `matched_with`, and compares each record with its candidates. `malformed_counts` is the number of
/// malformed records per set of candidates.
pub(crate) fn pair_records(
    records: &mut [HandoffRecord],
    malformed_counts: &HashMap<CandidateKey, usize>,
) -> Vec<PairingResult> {
    let interned_records = intern_records(records);
    let mut counts: HashMap<CountKey, usize> = HashMap::default();
    let first_index_by_key: HashMap<CountKey, usize> = interned_records
        .iter()
        .enumerate()
        .rev()
        .map(|(index, interned_record)| (interned_record.build_exact_key(), index))
        .collect();
    for (record, interned_record) in records.iter_mut().zip(&interned_records) {
        record.matched_with = first_index_by_key
            .get(&interned_record.to_counterpart().build_exact_key())
            .copied()
            .filter(|_| interned_record.signer != interned_record.counterparty);
        for count_key in interned_record.build_count_keys() {
            if !count_key.is_matched_only || record.matched_with.is_some() {
                *counts.entry(count_key).or_default() += 1;
            }
        }
    }
    let compute_result = |(record, interned_record): (&HandoffRecord, &InternedRecord)| {
        let [
            total_count,
            hash_count,
            sequence_count,
            counterparty_count,
            matched_count,
            matched_hash_count,
            matched_sequence_count,
            exact_count,
        ] = interned_record
            .to_counterpart()
            .build_count_keys()
            .map(|count_key| counts.get(&count_key).copied().unwrap_or(0));
        let excluded_count = matched_count - matched_sequence_count;
        let compared_count = total_count - excluded_count;
        let failures = [
            (PairCheck::MessageHash, hash_count - (matched_hash_count - exact_count) < compared_count),
            (PairCheck::Sequence, sequence_count < compared_count),
            (PairCheck::SelfHandoff, interned_record.signer == interned_record.counterparty && compared_count > 0),
            (PairCheck::CounterpartyNamed, counterparty_count < total_count),
        ];
        PairingResult {
            compared_count,
            malformed_count: malformed_counts.get(&build_candidate_key(record)).copied().unwrap_or(0),
            excluded_count,
            failed_checks: failures.into_iter().filter_map(|(check, is_failed)| is_failed.then_some(check)).collect(),
        }
    };
    records.iter().zip(&interned_records).map(compute_result).collect()
}

/// Interns each value per format, so that records of different formats are never candidates of each other.
fn intern_records(records: &[HandoffRecord]) -> Vec<InternedRecord> {
    let mut ids: HashMap<(Hex32, bool), usize> = HashMap::default();
    let mut intern_value = |value: Hex32, record: &HandoffRecord| {
        let next_id = ids.len();
        *ids.entry((value, record.agent_format)).or_insert(next_id) as u32
    };
    let intern_record = |record: &HandoffRecord| InternedRecord {
        signer: intern_value(record.signer, record),
        side: record.side,
        counterparty: intern_value(record.counterparty, record),
        hash: intern_value(record.message_hash, record),
        sequence: record.sequence,
    };
    records.iter().map(intern_record).collect()
}
