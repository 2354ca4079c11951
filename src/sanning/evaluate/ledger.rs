//! The ledger: one row per message, independent of the pairing results.

use super::pairing::{CandidateKey, PairingResult, build_candidate_key, pair_records};
use crate::report::{CandidateSet, HandoffRecord, Hex32, Message, RecordRef, Side, Situation};
use crate::sanning::parse::entry::VerifiedRecord;
use crate::sanning::resolve::ResolvedEvidence;
use crate::util::group::group_by_key;
use crate::util::hash_table::{HashMap, HashSet};
use crate::util::sort::sort_stable;
use crate::util::text::truncate_text;

pub(crate) struct Ledger {
    pub(crate) records: Vec<HandoffRecord>,
    /// One result per element of `records`.
    pub(super) pairings: Vec<PairingResult>,
    pub(crate) messages: Vec<Message>,
    pub(super) candidate_sets: Vec<CandidateSet>,
    index_by_record: HashMap<RecordRef, usize>,
    set_index_by_key: HashMap<CandidateKey, usize>,
}

/// The fields on which the two sides of a message must match. A `None` field is ignored.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct MatchKey<'a> {
    parties: Option<(Hex32, Hex32)>,
    hash: Option<Hex32>,
    sequence: Option<u64>,
    case_id: Option<&'a str>,
    is_agent_format: bool,
}

impl VerifiedRecord<'_> {
    /// Converts a well-formed hand-off record to the input of pairing; `None` for any other record.
    pub(crate) fn as_handoff(&self, record_ref: RecordRef) -> Option<HandoffRecord> {
        let handoff = self.record.get_valid_handoff()?;
        Some(HandoffRecord {
            pack_index: record_ref.pack_index,
            record_index: record_ref.record_index,
            event_id: self.entry.get_id().map(truncate_text),
            side: handoff.side,
            agent_format: self.entry.has_agent_rules,
            signer: Hex32(self.signer),
            counterparty: Hex32(handoff.counterparty),
            sequence: handoff.sequence,
            message_hash: Hex32(handoff.message_hash),
            case_id: self.record.case_id.clone(),
            signed_at: self.entry.envelope.signed_at.as_ref().map(|time| time.text.clone()),
            outcome: handoff.outcome,
            matched_with: None,
            message_index: 0,
        })
    }
}

impl Ledger {
    pub(crate) fn new(evidence: &ResolvedEvidence) -> Self {
        let (mut records, mut index_by_record, mut malformed_counts) =
            (Vec::new(), HashMap::default(), HashMap::default());
        for item in evidence.iter_records().filter(|item| item.is_in_case()) {
            let Some(verified_record) = item.entry.get_verified_record() else { continue };
            if let Some(record) = verified_record.as_handoff(item.record_ref) {
                index_by_record.insert(item.record_ref, records.len());
                records.push(record);
            } else if let Some(side) = verified_record.record.side {
                *malformed_counts
                    .entry((Hex32(verified_record.signer), side, item.entry.has_agent_rules))
                    .or_default() += 1;
            }
        }
        let pairings = pair_records(&mut records, &malformed_counts);
        let messages = build_rows(&records);
        for (message_index, message) in messages.iter().enumerate() {
            for index in message.sent.iter().chain(&message.received) {
                records.get_mut(*index).into_iter().for_each(|record| record.message_index = message_index);
            }
        }
        let (set_keys, candidate_sets): (Vec<_>, _) = build_candidate_sets(&records, &pairings).into_iter().unzip();
        let set_index_by_key = set_keys.into_iter().zip(0..).collect();
        Self { records, pairings, messages, candidate_sets, index_by_record, set_index_by_key }
    }

    /// Finds the well-formed hand-off record at `record_ref`, with its index and pairing result.
    pub(super) fn find_record(&self, record_ref: RecordRef) -> Option<(usize, &HandoffRecord, &PairingResult)> {
        let index = *self.index_by_record.get(&record_ref)?;
        Some((index, self.records.get(index)?, self.pairings.get(index)?))
    }

    pub(super) fn find_candidate_set(&self, record: &HandoffRecord) -> Option<usize> {
        self.set_index_by_key.get(&build_candidate_key(record)).copied()
    }

    pub(super) fn iter_records<'a>(&'a self, indices: &'a [usize]) -> impl Iterator<Item = &'a HandoffRecord> {
        indices.iter().filter_map(|index| self.records.get(*index))
    }
}

type IndexedRecord<'a> = (usize, &'a HandoffRecord);

fn build_match_key(record: &HandoffRecord) -> MatchKey<'_> {
    let (signer, counterparty) = (record.signer, record.counterparty);
    MatchKey {
        parties: Some(if record.side == Side::Sent { (signer, counterparty) } else { (counterparty, signer) }),
        hash: Some(record.message_hash),
        sequence: Some(record.sequence),
        case_id: record.case_id.as_deref(),
        is_agent_format: record.agent_format,
    }
}

/// Groups records with equal keys into rows. Then merges a sent-only row with a received-only row if they differ in
/// exactly one field and neither has another candidate. The merge affects display only, never a verdict.
fn build_rows(records: &[HandoffRecord]) -> Vec<Message> {
    let key_relaxations: [fn(MatchKey<'_>) -> MatchKey<'_>; 3] = [
        |key| MatchKey { hash: None, ..key },
        |key| MatchKey { sequence: None, ..key },
        |key| MatchKey { parties: None, ..key },
    ];
    let keyed_records = records
        .iter()
        .enumerate()
        .map(|(record_index, record)| (MatchKey { case_id: None, ..build_match_key(record) }, (record_index, record)));
    let mut groups: Vec<Vec<IndexedRecord<'_>>> =
        group_by_key(keyed_records).into_iter().map(|(_, group)| group).collect();
    let get_group_side = |group: &[IndexedRecord<'_>]| {
        let (_, first_record) = group.first()?;
        group.iter().all(|(_, record)| record.side == first_record.side).then_some(first_record.side)
    };
    for relax_key in key_relaxations {
        let (one_sided_groups, two_sided_groups): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|group| get_group_side(group).is_some());
        groups = two_sided_groups;
        for (_, matching_groups) in group_by_key(
            one_sided_groups
                .into_iter()
                .filter_map(|group| Some((relax_key(build_match_key(group.first()?.1)), group))),
        ) {
            match matching_groups.as_slice() {
                [first_group, second_group] if get_group_side(first_group) != get_group_side(second_group) => {
                    groups.push(matching_groups.concat())
                }
                _ => groups.extend(matching_groups),
            }
        }
    }
    let mut rows: Vec<_> = groups.iter().filter_map(|group| build_row(group, records)).collect();
    // Sort by `sequence` before `signed_at`: both sides sign the sequence number, but only one side signs each time.
    sort_stable(&mut rows, &|a, b| (a.matched, a.sequence, &a.signed_at).cmp(&(b.matched, b.sequence, &b.signed_at)));
    rows
}

fn build_row(group: &[IndexedRecord<'_>], records: &[HandoffRecord]) -> Option<Message> {
    let collect_indices = |side: Side| {
        group.iter().filter(|(_, record)| record.side == side).map(|(record_index, _)| *record_index).collect()
    };
    let (sent, received): (Vec<usize>, Vec<usize>) = (collect_indices(Side::Sent), collect_indices(Side::Received));
    let get_first_record = |side: &[usize]| records.get(*side.first()?);
    let primary_record = get_first_record(&sent).or(get_first_record(&received))?;
    let (sender, receiver) = build_match_key(primary_record).parties?;
    let mut outcomes = group.iter().filter_map(|(_, record)| record.outcome);
    let failed_checks = get_first_record(&sent)
        .zip(get_first_record(&received))
        .map(|(sent, received)| sent.find_failed_checks(received));
    Some(Message {
        sender,
        receiver: get_first_record(&received).map_or(receiver, |record| record.signer),
        sequence: primary_record.sequence,
        case_id: primary_record.case_id.clone(),
        signed_at: primary_record.signed_at.clone(),
        outcome: outcomes.clone().find(|outcome| *outcome != "accepted").or(outcomes.next()),
        matched: primary_record.matched_with.is_some(),
        failed_checks: failed_checks.into_iter().flatten().map(Into::into).collect(),
        sent,
        received,
        content: None,
        received_content: None,
        differences: Vec::new(),
        more_differences: 0,
        files: Vec::new(),
    })
}

/// Builds the candidate sets that findings reference.
fn build_candidate_sets(records: &[HandoffRecord], pairings: &[PairingResult]) -> Vec<(CandidateKey, CandidateSet)> {
    let is_clean = |pairing: &PairingResult| pairing.is_verified() && pairing.compared_count == 1;
    let has_candidates = |pairing: &PairingResult| pairing.count_remaining() + pairing.excluded_count > 0;
    let unresolved_records =
        records.iter().zip(pairings).filter(|(_, pairing)| has_candidates(pairing) && !is_clean(pairing));
    let subjects =
        group_by_key(unresolved_records.map(|(record, pairing)| (build_candidate_key(record), (record, pairing))));
    let mut members: HashMap<CandidateKey, Vec<IndexedRecord<'_>>> = HashMap::default();
    for (record_index, record) in records.iter().enumerate().filter(|_| !subjects.is_empty()) {
        members.entry((record.signer, record.side, record.agent_format)).or_default().push((record_index, record));
    }
    let build_set = |(key @ (signer, side, _), subjects): (CandidateKey, Vec<(&HandoffRecord, &PairingResult)>)| {
        let members = members.remove(&key).unwrap_or_default();
        let (unmatched_records, matched_records): (Vec<IndexedRecord<'_>>, Vec<_>) =
            members.iter().partition(|(_, record)| record.matched_with.is_none());
        let has_unmatched =
            !unmatched_records.is_empty() || subjects.iter().any(|(subject, _)| subject.matched_with.is_none());
        let set = CandidateSet {
            signer,
            side,
            records: unmatched_records.iter().chain(&matched_records).map(|(record_index, _)| *record_index).collect(),
            malformed: subjects.first().map_or(0, |(_, pairing)| pairing.malformed_count),
            situations: detect_situations(&members, side, has_unmatched),
        };
        (key, set)
    };
    subjects.into_iter().map(build_set).collect()
}

fn detect_situations(members: &[IndexedRecord<'_>], side: Side, has_unmatched: bool) -> Vec<Situation> {
    let count_distinct = |project_key: fn(MatchKey<'_>) -> MatchKey<'_>| {
        members.iter().map(|(_, record)| project_key(build_match_key(record))).collect::<HashSet<_>>().len()
    };
    let party_count = count_distinct(|key| MatchKey { hash: None, sequence: None, case_id: None, ..key });
    let sequence_count = count_distinct(|key| MatchKey { hash: None, case_id: None, ..key });
    let case_sequence_count = count_distinct(|key| MatchKey { hash: None, ..key });
    let message_count = count_distinct(|key| key);
    let get_record_id = |(index, record): &IndexedRecord<'_>| record.event_id.clone().ok_or(*index);
    let record_count = members.iter().map(get_record_id).collect::<HashSet<_>>().len();
    let conditions = [
        (Situation::Unmatched, has_unmatched),
        (if side == Side::Sent { Situation::FanOut } else { Situation::FanIn }, party_count > 1),
        (Situation::Redelivery, record_count > message_count),
        (Situation::RepeatedRecord, members.len() > record_count),
        (Situation::TwoCases, case_sequence_count > sequence_count),
        (Situation::Renumbering, message_count > case_sequence_count),
    ];
    conditions.into_iter().filter_map(|(situation, is_applicable)| is_applicable.then_some(situation)).collect()
}
