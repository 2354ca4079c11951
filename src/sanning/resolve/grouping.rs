//! Groups packs and detached records into connected components, each of which gets its own verdict.
//!
//! The audited party writes the case ids, so ids alone must not separate records that contradict each other. Links are
//! read from unverified fields too: a link can only add records to a comparison.

use super::{RecordContext, ResolvedEvidence};
use crate::crypto::Digest;
use crate::crypto::ed25519::PublicKey;
use crate::report::Side;
use crate::util::disjoint_sets::DisjointSets;
use crate::util::group::group_by_key;
use crate::util::hash_table::HashMap;

/// Up to this many packs are one group regardless of their links: they are the two sides of a hand-off.
const MAX_ALWAYS_LINKED: usize = 2;

/// Packs and detached records that are evaluated together.
#[derive(Clone, Default)]
pub(crate) struct Group {
    /// Ascending indices into `ResolvedEvidence::packs`.
    pub(crate) pack_indices: Vec<usize>,
    /// Ascending indices into `ResolvedEvidence::detached_records`.
    pub(crate) detached_indices: Vec<usize>,
}

/// A value that links every member that has it.
#[derive(PartialEq, Eq, Hash)]
enum LinkKey<'a> {
    CaseId(&'a str),
    EventId(&'a PublicKey, &'a str),
    /// Identifies a record that has no event id.
    PayloadHash(&'a PublicKey, &'a Digest),
    RootRunId(&'a PublicKey, &'a str),
}

/// The fields that the two sides of a message share if they match exactly.
#[derive(Clone, PartialEq, Eq, Hash)]
struct MatchKey<'a> {
    sender: &'a PublicKey,
    receiver: &'a PublicKey,
    sequence: u64,
    message_hash: &'a Digest,
}

impl ResolvedEvidence {
    /// Returns the groups in order of their first member. Each pack and detached record is in exactly one.
    pub(crate) fn find_groups(&self, is_single_case: bool) -> Vec<Group> {
        // The members are the packs, followed by the detached records.
        let (pack_count, member_count) = (self.packs.len(), self.packs.len() + self.detached_records.len());
        let always_linked_count = match () {
            () if is_single_case || member_count <= MAX_ALWAYS_LINKED => member_count,
            () if pack_count <= MAX_ALWAYS_LINKED => pack_count,
            () => 0,
        };
        let mut sets = DisjointSets::new(member_count);
        (1..always_linked_count).for_each(|member_index| sets.merge_sets(0, member_index));
        if always_linked_count < member_count {
            self.link_shared_values(&mut sets);
            self.link_exact_matches(&mut sets);
        }
        let build_group = |(_, member_indices): (usize, Vec<usize>)| Group {
            detached_indices: member_indices.iter().filter_map(|index| index.checked_sub(pack_count)).collect(),
            pack_indices: member_indices.into_iter().filter(|index| *index < pack_count).collect(),
        };
        group_by_key((0..member_count).map(|index| (sets.find_root(index), index)))
            .into_iter()
            .map(build_group)
            .collect()
    }

    /// The records of `group`, in the order of `iter_records`.
    pub(crate) fn iter_group_records<'a>(&'a self, group: &'a Group) -> impl Iterator<Item = RecordContext<'a>> {
        let packs = group.pack_indices.iter().filter_map(|index| Some(self.packs.get(*index)?.iter_records(*index)));
        packs.flatten().chain(group.detached_indices.iter().filter_map(|index| self.get_detached_record(*index)))
    }

    fn get_member_index(&self, record: &RecordContext<'_>) -> usize {
        record.record_ref.pack_index.unwrap_or(self.packs.len() + record.record_ref.record_index)
    }

    fn link_shared_values(&self, sets: &mut DisjointSets) {
        let mut first_member_by_key = HashMap::default();
        let mut add_link = |key, member_index| {
            sets.merge_sets(*first_member_by_key.entry(key).or_insert(member_index), member_index);
        };
        for (pack_index, pack) in self.packs.iter().enumerate() {
            pack.iter_declared_case_ids().for_each(|case_id| add_link(LinkKey::CaseId(case_id), pack_index));
        }
        for record in self.iter_records() {
            let (envelope, fields) = (&record.entry.envelope, record.entry.record.as_ref());
            let signer = envelope.key.as_ref();
            let identity = signer.and_then(|signer| match record.entry.get_id() {
                Some(event_id) => Some(LinkKey::EventId(signer, event_id)),
                None => Some(LinkKey::PayloadHash(signer, envelope.payload_hash.as_ref()?)),
            });
            let case_id = fields.and_then(|fields| fields.case_id.as_deref()).map(LinkKey::CaseId);
            let run = fields.and_then(|fields| Some(LinkKey::RootRunId(signer?, fields.root_run_id.as_deref()?)));
            for key in [identity, case_id, run].into_iter().flatten() {
                add_link(key, self.get_member_index(&record));
            }
        }
    }

    /// Links each hand-off record to the set that holds its exact matches, if they are all in one set. A message that
    /// many cases repeat therefore does not link them.
    fn link_exact_matches(&self, sets: &mut DisjointSets) {
        let handoffs = self.iter_records().filter_map(|record| {
            let handoff = record.entry.get_verified_record()?.record.get_valid_handoff()?;
            let (signer, counterparty) = (record.entry.envelope.key.as_ref()?, &handoff.counterparty);
            let (sender, receiver) =
                if handoff.side == Side::Sent { (signer, counterparty) } else { (counterparty, signer) };
            let key = MatchKey { sender, receiver, sequence: handoff.sequence, message_hash: &handoff.message_hash };
            Some((key, (handoff.side, sets.find_root(self.get_member_index(&record)))))
        });
        // Every root is read before the first merge, so the result does not depend on the order of the messages.
        for (_, records) in group_by_key(handoffs) {
            let iter_roots = |expected_side: Side| {
                records.iter().filter(move |(side, _)| *side == expected_side).map(|(_, root)| *root)
            };
            for side in [Side::Sent, Side::Received] {
                let mut match_roots = iter_roots(side.get_opposite_side());
                let only_root = match_roots.next().filter(|first_root| match_roots.all(|root| root == *first_root));
                if let Some(only_root) = only_root {
                    iter_roots(side).for_each(|root| sets.merge_sets(root, only_root));
                }
            }
        }
    }
}
