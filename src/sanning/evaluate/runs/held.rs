//! The records that take part in step 7, an index over them, and the results that the sub-steps write.

use crate::crypto::Digest;
use crate::crypto::ed25519::PublicKey;
use crate::report::{Code, Conformance, Violation};
use crate::sanning::parse::conformance::{AgentRecord, Details, Validation};
use crate::sanning::parse::entry::Entry;
use crate::util::hash_table::HashMap;

/// An agent record that has a valid envelope and passed steps 1 to 5.
pub(super) struct HeldRecord<'a> {
    /// The index of its entry, and of its result.
    pub(super) entry_index: usize,
    pub(super) signer: &'a PublicKey,
    /// Empty if the envelope has no `event_id`. No field can reference the empty id.
    pub(super) event_id: &'a str,
    pub(super) payload_hash: &'a Digest,
    pub(super) listed_ids: &'a [String],
    pub(super) fields: &'a AgentRecord,
}

impl<'a> HeldRecord<'a> {
    pub(super) fn from_entry(entry_index: usize, entry: &'a Entry) -> Option<Self> {
        let Validation::Conforming(fields) = entry.get_validation()? else { return None };
        Some(Self {
            entry_index,
            signer: entry.envelope.key.as_ref()?,
            event_id: entry.get_id().unwrap_or_default(),
            payload_hash: entry.envelope.payload_hash.as_ref()?,
            listed_ids: &entry.record.as_ref()?.listed_ids,
            fields,
        })
    }

    /// The index key for `id` among the records of this record's signer.
    pub(super) fn build_key(&self, id: &'a str) -> IndexKey<'a> {
        [self.signer, id.as_bytes(), &[]]
    }

    /// `run.started_event_id`, if this is an end and the field is not `null`.
    pub(super) fn get_started_event_id(&self) -> Option<&'a str> {
        match &self.fields.details {
            Details::End { started_event_id, .. } => started_event_id.as_deref(),
            _ => None,
        }
    }
}

/// Every index has the same key type, so that the hash table is compiled once.
pub(super) type IndexKey<'a> = [&'a [u8]; 3];

/// Held records grouped by a key. The order of the groups is arbitrary, so no result may depend on it.
pub(super) struct RecordIndex<'a>(HashMap<IndexKey<'a>, Vec<&'a HeldRecord<'a>>>);

impl<'a> RecordIndex<'a> {
    /// Indexes those `records` for which `get_key` returns a key.
    pub(super) fn build_index(
        records: &[&'a HeldRecord<'a>],
        get_key: fn(&'a HeldRecord<'a>) -> Option<IndexKey<'a>>,
    ) -> Self {
        let mut groups: HashMap<_, Vec<_>> = HashMap::default();
        for &record in records {
            if let Some(key) = get_key(record) {
                groups.entry(key).or_insert_with(|| Vec::with_capacity(1)).push(record);
            }
        }
        Self(groups)
    }

    pub(super) fn get_group(&self, key: &IndexKey<'a>) -> &[&'a HeldRecord<'a>] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    pub(super) fn iter_groups(&self) -> impl Iterator<Item = (&IndexKey<'a>, &[&'a HeldRecord<'a>])> {
        self.0.iter().map(|(key, records)| (key, records.as_slice()))
    }
}

/// One result per entry.
pub(super) struct Results(pub(super) Vec<Option<Conformance>>);

impl Results {
    /// Adds `finding` to the result of `record` if `is_found`.
    pub(super) fn add_finding_if(&mut self, is_found: bool, record: &HeldRecord<'_>, finding: Code) {
        if is_found && let Some(conformance) = self.get_result(record) {
            conformance.findings.push(finding);
        }
    }

    pub(super) fn add_violation(&mut self, record: &HeldRecord<'_>, violation: Violation) {
        if let Some(conformance) = self.get_result(record) {
            conformance.add_violation(violation);
        }
    }

    pub(super) fn get_result(&mut self, record: &HeldRecord<'_>) -> Option<&mut Conformance> {
        self.0.get_mut(record.entry_index)?.as_mut()
    }
}
