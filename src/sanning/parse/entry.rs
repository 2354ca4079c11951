//! One item of a body's `events`: an envelope, its record, its proof, and any content sealed with it.

use std::ops::Deref;

use borsh::{BorshDeserialize, BorshSerialize};

use super::anchor::{AnchorKind, Anchors};
use super::chain_link::ChainLink;
use super::conformance::{Validation, has_event_schema};
use super::envelope::{Envelope, prepare_signature};
use super::error::{EntryError, InclusionError};
use super::fields::{parse_hex32, parse_lower_hex32};
use super::record::Record;
use crate::crypto::ed25519::{PublicKey, Verifier};
use crate::crypto::merkle::{AuditPathHasher, hash_leaf};
use crate::crypto::{Digest, compute_sha256};
use crate::json;
use crate::json::{Document, Value};
use crate::report::{BundleFault, ConformanceReason, Fault};
use crate::util::hex::{decode_hex, decode_hex_array};

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct Entry {
    pub(crate) envelope: Envelope,
    /// Whether the entry has record bytes, parseable or not.
    pub(crate) has_bytes: bool,
    /// The parsed record bytes. Unverified unless obtained from `get_verified_record`.
    pub(crate) record: Option<Record>,
    pub(crate) link: Option<Box<ChainLink>>,
    /// The result of its inclusion proof; `None` for a detached record, which has no proof.
    pub(crate) inclusion: Option<Result<LeafPosition, InclusionError>>,
    pub(crate) commitment: Commitment,
    /// Whether the entry has a `content` member, decodable or not.
    pub(crate) has_content_member: bool,
    pub(crate) sealed_content: Option<Box<SealedContent>>,
    /// The bytes of a detached record. Those of a pack's record are read again on request.
    pub(crate) detached_bytes: Option<Box<[u8]>>,
    /// Whether the `sanning.agent/1` rules apply: any record of its pack, or a detached record itself, has
    /// `extras.event_schema`.
    pub(crate) has_agent_rules: bool,
    validation: Option<Validation>,
    violation: Option<Box<EntryError>>,
}

/// The decoded bytes of an entry, which only a record listing uses. `sealed_content` is unverified.
#[derive(Debug)]
pub(crate) struct RawBytes {
    pub(crate) record: Vec<u8>,
    pub(crate) sealed_content: Option<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct LeafPosition {
    pub(crate) anchor_index: usize,
    pub(crate) leaf_index: u64,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct SealedContent {
    pub(crate) hash: Digest,
    /// Retained only for a hand-off, because the ledger displays its message.
    pub(crate) message: Option<Vec<u8>>,
}

/// The hashes that a record's content may have.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) enum Commitment {
    None,
    Single(Digest),
    /// Any of several hashes. Empty if the record declares a value that is not a hash.
    AnyOf(Vec<Digest>),
}

/// A parsed record with a valid envelope. Only `Entry::get_verified_record` constructs one.
#[derive(Clone, Copy)]
pub(crate) struct VerifiedRecord<'a>(VerifiedFields<'a>);

/// The contents of a `VerifiedRecord`, which exposes them read-only.
#[derive(Clone, Copy)]
pub(crate) struct VerifiedFields<'a> {
    pub(crate) entry: &'a Entry,
    pub(crate) record: &'a Record,
    pub(crate) signer: PublicKey,
}

impl<'a> Deref for VerifiedRecord<'a> {
    type Target = VerifiedFields<'a>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Entry {
    /// Parses `events` and verifies their signatures together. `on_progress` receives two work units per entry.
    pub(crate) fn parse_entries(
        events: Value<'_>,
        anchors: &Anchors,
        verifier: &mut Verifier,
        on_progress: &mut dyn FnMut(usize),
    ) -> Vec<Self> {
        let mut path_hasher = AuditPathHasher::default();
        let parse_with_proof = |event: Value<'_>| {
            on_progress(1);
            let entry = Self {
                inclusion: Some(verify_inclusion_proof(event, anchors, &mut path_hasher)),
                ..Self::parse_entry(event, false)
            };
            (entry, prepare_signature(event.get_member("envelope")))
        };
        let (mut entries, signatures): (Vec<_>, Vec<_>) = events.iter_items().map(parse_with_proof).unzip();
        let is_agent_pack = entries.iter().any(|entry| entry.has_agent_rules);
        // One record with `extras.event_schema` puts the whole pack under those rules, so the others are parsed again.
        for (entry, event) in entries.iter_mut().zip(events.iter_items()).filter(|_| is_agent_pack) {
            if !entry.has_agent_rules {
                *entry = Self { inclusion: entry.inclusion, ..Self::parse_entry(event, true) };
            }
        }
        let results = verifier.verify_signatures(&signatures, on_progress);
        for ((entry, signature), is_valid) in entries.iter_mut().zip(signatures).zip(results) {
            entry.envelope.set_verified_signature(signature.filter(|_| is_valid));
        }
        entries
    }

    /// Decodes `event`, the item of `events` that this entry was parsed from. Returns `None` if its record has changed.
    pub(crate) fn read_raw_bytes(&self, event: Value<'_>) -> Option<RawBytes> {
        let [record, sealed_content] =
            ["event_bytes", "content"].map(|name| decode_hex(event.get_member(name).as_str()?));
        // A record without bytes can be inline in its envelope.
        let record = record.or_else(|| event.get_path("envelope.payload").to_canonical().ok());
        let is_unchanged = self.envelope.payload_hash_matches != Some(true)
            || record.as_deref().map(compute_sha256) == self.envelope.payload_hash;
        is_unchanged.then(|| RawBytes { record: record.unwrap_or_default(), sealed_content })
    }

    /// Parses a hand-off attachment or confirmation, whose record is embedded as JSON rather than as hex bytes.
    pub(crate) fn parse_detached(attachment: Value<'_>, verifier: &mut Verifier) -> Self {
        let bytes = attachment.get_member("event_record").to_canonical().ok();
        let envelope = attachment.get_member("envelope");
        let mut entry = Self::new(
            envelope,
            Envelope::parse_and_verify(envelope, bytes.as_deref(), verifier),
            bytes.as_deref(),
            false,
        );
        if bytes.is_none() {
            // A record with no canonical form cannot be the one that was signed.
            entry.envelope.payload_hash_matches = Some(false);
        }
        entry.has_bytes = true;
        entry.detached_bytes = bytes.map(Vec::into_boxed_slice);
        // A receiver accepts `message_hash` in either letter case, whereas a pack binds only a lowercase one.
        if let Some(handoff) = entry.record.as_ref().and_then(Record::get_valid_handoff) {
            entry.commitment = Commitment::Single(handoff.message_hash);
        }
        entry
    }

    fn parse_entry(event: Value<'_>, is_agent_pack: bool) -> Self {
        let (envelope, hex) = (event.get_member("envelope"), event.get_member("event_bytes").as_str());
        let bytes = hex.and_then(decode_hex);
        let mut entry = Self::new(
            envelope,
            Envelope::parse_unverified(envelope, bytes.as_deref()),
            bytes.as_deref(),
            is_agent_pack,
        );
        entry.has_bytes = hex.is_some_and(|hex| !hex.is_empty());
        if !entry.has_bytes {
            entry.link = ChainLink::parse_without_bytes(envelope, hex.is_none());
        }
        if event.get_member("record_bytes").is_present() {
            entry.violation = Some(Box::new(EntryError::RetiredMember));
        } else if hex.is_some() && bytes.is_none() {
            entry.violation = Some(Box::new(EntryError::InvalidHex));
        }
        let is_handoff = entry.is_handoff();
        let build_sealed_content =
            |bytes: Vec<u8>| SealedContent { hash: compute_sha256(&bytes), message: is_handoff.then_some(bytes) };
        entry.has_content_member = !event.get_member("content").is_null_or_absent();
        entry.sealed_content =
            event.get_member("content").as_str().and_then(decode_hex).map(build_sealed_content).map(Box::new);
        entry
    }

    fn new(envelope_value: Value<'_>, envelope: Envelope, bytes: Option<&[u8]>, is_agent_pack: bool) -> Self {
        let parse_result = bytes.map(Document::parse_exact);
        let violation = match &parse_result {
            Some(Err(json::Error::DuplicateKey(key))) => Some(Box::new(EntryError::DuplicateKey(key.clone()))),
            _ => None,
        };
        let document = parse_result.and_then(Result::ok);
        let value = document.as_ref().map(Document::get_root).filter(|value| value.is_object());
        let has_agent_rules = is_agent_pack || value.is_some_and(has_event_schema);
        let record = value.map(|value| Record::parse_record(value, has_agent_rules));
        Self {
            has_bytes: false,
            link: value.zip(bytes).and_then(|(value, bytes)| ChainLink::parse_link(envelope_value, value, bytes)),
            inclusion: None,
            commitment: Commitment::parse_commitment(
                envelope_value,
                envelope.key,
                value.zip(record.as_ref()),
                has_agent_rules,
            ),
            has_content_member: false,
            sealed_content: None,
            detached_bytes: None,
            has_agent_rules,
            validation: value.filter(|_| has_agent_rules).map(Validation::validate_record),
            violation,
            envelope,
            record,
        }
    }

    pub(crate) fn get_id(&self) -> Option<&str> {
        self.envelope.event_id.as_deref()
    }

    /// The result of steps 1 to 5 of the `sanning.agent/1` reading. `None` unless those rules apply, the envelope is
    /// valid and the record is a JSON object.
    pub(crate) fn get_validation(&self) -> Option<&Validation> {
        self.validation.as_ref().filter(|_| self.has_agent_rules && self.envelope.is_valid())
    }

    /// Whether its record names a valid version of `sanning.agent` that is not known, so that no field rule applies.
    pub(crate) fn has_unknown_version(&self) -> bool {
        matches!(self.get_validation(), Some(Validation::Rejected(violation)) if violation.reason == ConformanceReason::EventSchemaUnknown)
    }

    pub(crate) fn get_verified_record(&self) -> Option<VerifiedRecord<'_>> {
        let (record, signer) = (self.record.as_ref()?, self.envelope.key?);
        self.envelope.is_valid().then_some(VerifiedRecord(VerifiedFields { entry: self, record, signer }))
    }

    /// Whether the hand-off rules apply to its record.
    pub(crate) fn is_handoff(&self) -> bool {
        self.record.as_ref().is_some_and(|record| record.handoff.is_some())
    }

    pub(crate) fn is_well_formed(&self) -> bool {
        self.violation.is_none()
    }

    /// Whether the envelope, the structure and the inclusion proof are valid. Content is not checked.
    pub(crate) fn is_valid(&self) -> bool {
        self.envelope.is_valid() && self.is_well_formed() && !matches!(self.inclusion, Some(Err(_)))
    }

    /// The faults in its inclusion proof and its entry structure.
    pub(crate) fn get_placement_faults(&self) -> Vec<Fault> {
        let inclusion = self
            .inclusion
            .and_then(Result::err)
            .map(|error| Fault::new(BundleFault::InclusionInvalid, error.to_string()));
        inclusion
            .into_iter()
            .chain(self.violation.as_ref().map(|error| Fault::new(BundleFault::EntryMalformed, error.to_string())))
            .collect()
    }

    /// Whether the sealed content or `log_hash` matches the commitment. `None` without content or a commitment.
    pub(crate) fn check_content(&self, log_hash: Option<&Digest>) -> Option<bool> {
        match (self.sealed_content.as_ref().map(|sealed_content| &sealed_content.hash), log_hash) {
            (Some(sealed_hash), Some(log_hash)) if sealed_hash != log_hash => Some(false),
            (sealed_hash, log_hash) => self.commitment.check_hash(sealed_hash.or(log_hash)?),
        }
    }
}

impl Commitment {
    /// Bundle spec §5.1: a hand-off record commits to its `message_hash` or to nothing, never to `content_hash`.
    fn parse_commitment(
        envelope: Value<'_>,
        key: Option<PublicKey>,
        record: Option<(Value<'_>, &Record)>,
        has_agent_rules: bool,
    ) -> Self {
        if let Some((value, record)) = record {
            let event = value.get_member("event");
            if let Some(handoff) = &record.handoff {
                let hash = match has_agent_rules {
                    // A defect in another field does not prevent checking the message against the signed hash.
                    true => parse_hex32(event.get_member("message_hash")),
                    false => {
                        parse_lower_hex32(event.get_member("message_hash")).filter(|_| handoff.is_ok() && key.is_some())
                    }
                };
                return hash.map_or(Self::None, Self::Single);
            }
            if let Some(declared_hash) = event.get_member("content_hash").as_non_empty_str() {
                return decode_hex_array(declared_hash).map_or(Self::AnyOf(Vec::new()), Self::Single);
            }
        }
        // The agent profile states its hashes in an inline payload.
        let payload = envelope.get_member("payload");
        let hash_objects = match envelope.get_member("event_type").as_str() {
            Some("asset_registered") => vec![payload],
            Some("asset_missing") => vec![payload.get_member("baseline")],
            Some("tamper_detected") => vec![payload.get_member("observed"), payload.get_member("baseline")],
            _ => return Self::None,
        };
        let declared_hashes: Vec<_> =
            hash_objects.into_iter().filter_map(|object| object.get_member("hash").as_non_empty_str()).collect();
        if declared_hashes.is_empty() {
            Self::None
        } else {
            Self::AnyOf(declared_hashes.into_iter().filter_map(decode_hex_array).collect())
        }
    }

    pub(crate) fn get_hashes(&self) -> &[Digest] {
        match self {
            Self::None => &[],
            Self::Single(hash) => std::slice::from_ref(hash),
            Self::AnyOf(hashes) => hashes,
        }
    }

    fn check_hash(&self, content_hash: &Digest) -> Option<bool> {
        (!matches!(self, Self::None)).then(|| self.get_hashes().contains(content_hash))
    }
}

fn verify_inclusion_proof(
    event: Value<'_>,
    anchors: &Anchors,
    path_hasher: &mut AuditPathHasher,
) -> Result<LeafPosition, InclusionError> {
    let proof = event.get_member("inclusion");
    proof.is_object().ok_or(InclusionError::Missing)?;
    let (reference_name, forbidden_names): (_, &[_]) = match anchors.kind {
        AnchorKind::Stamp => ("stamp_ref", &["checkpoint_ref", "checkpoint_tx_id"]),
        AnchorKind::Checkpoint => ("checkpoint_ref", &["checkpoint_tx_id"]),
    };
    if let Some(name) = forbidden_names.iter().find(|name| proof.get_member(name).is_present()) {
        return Err(InclusionError::ForbiddenMember(name));
    }
    let (index, anchor) =
        anchors.find_anchor(proof.get_member(reference_name)).ok_or(InclusionError::UnknownAnchor(reference_name))?;

    let parse_integer = |name| proof.get_member(name).as_u64().ok_or(InclusionError::InvalidInteger(name));
    let (leaf_index, leaf_count) = (parse_integer("leaf_index")?, parse_integer("leaf_count")?);
    if let Some(expected) = anchor.leaf_count.filter(|expected| u64::try_from(*expected) != Ok(leaf_count)) {
        return Err(InclusionError::LeafCountMismatch { actual: leaf_count, expected });
    }
    let hash = event.get_member("envelope").to_canonical().ok().map(|bytes| hash_leaf(&bytes));
    let hash = hash
        .filter(|hash| parse_hex32(proof.get_member("leaf_hash")) == Some(*hash))
        .ok_or(InclusionError::LeafHashMismatch)?;

    let path = proof.get_member("audit_path");
    let siblings: Option<Vec<_>> = path.iter_items().map(parse_hex32).collect();
    let siblings =
        siblings.filter(|_| path.is_array() || path.is_null_or_absent()).ok_or(InclusionError::InvalidAuditPath)?;
    let root = path_hasher.compute_root(hash, leaf_index, leaf_count, &siblings);
    (root.is_some() && root == anchor.root).ok_or(InclusionError::RootMismatch { leaf_index, leaf_count })?;
    Ok(LeafPosition { anchor_index: index, leaf_index })
}
