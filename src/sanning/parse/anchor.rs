//! The anchors of inclusion proofs: Sanning's stamps (bundle spec §5.2) and signed checkpoints (§5.1).

use std::ops::Range;

use borsh::{BorshDeserialize, BorshSerialize};

use super::envelope::Envelope;
use super::error::AnchorError;
use super::fields::{Timestamp, has_only_allowed_bytes, parse_hex32, parse_lower_hex32, read_truncated_string};
use crate::crypto::ed25519::Verifier;
use crate::crypto::{Digest, compute_sha256};
use crate::json::{Document, Value};
use crate::report::{BundleFault, Fault, Hex32};
use crate::util::hash_table::HashMap;
use crate::util::hex::{decode_hex, is_lowercase};

const STAMP_VERSION: &str = "sanning.stamp/v1";
const ARWEAVE_ID_LENGTH: usize = 43;

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub(crate) enum AnchorKind {
    Stamp,
    Checkpoint,
}

/// A stamp or a checkpoint.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(crate) struct Anchor {
    /// The hash by which inclusion proofs reference this anchor; `None` if proofs cannot use it.
    pub(crate) reference: Option<Digest>,
    pub(crate) root: Option<Digest>,
    pub(crate) leaf_count: Option<i64>,
    /// The SHA-256 of the bytes that the witness is expected to store.
    pub(crate) witnessed_hash: Option<Digest>,
    pub(crate) witness: Option<WitnessRef>,
    pub(crate) organization: Option<String>,
    pub(crate) interval: Option<(Timestamp, Timestamp)>,
    /// The leaf index range of each agent, in ascending order.
    pub(crate) slices: Vec<Range<u64>>,
    /// A checkpoint's envelope.
    pub(crate) envelope: Option<Envelope>,
    /// Whether a checkpoint entry's `merkle_root` equals the root in its signed record.
    pub(crate) is_root_signed: bool,
    pub(crate) violation: Option<AnchorError>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct WitnessRef {
    pub(crate) kind: String,
    pub(crate) id: String,
}

impl WitnessRef {
    pub(crate) fn is_arweave(&self) -> bool {
        self.kind == "arweave"
    }

    /// Returns `id` if it is safe to paste into a shell command. An Arweave id must be 43 base64url characters.
    pub(crate) fn get_valid_id(&self) -> Option<&str> {
        let is_valid = match self.is_arweave() {
            true => self.id.len() == ARWEAVE_ID_LENGTH && has_only_allowed_bytes(&self.id, b"-_"),
            false => has_only_allowed_bytes(&self.id, b"-_.:/+=@,%"),
        };
        is_valid.then_some(&self.id)
    }
}

/// A body's stamps or checkpoints.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct Anchors {
    pub(crate) kind: AnchorKind,
    pub(crate) items: Vec<Anchor>,
    #[borsh(serialize_with = "crate::util::hash_table::write_unsorted")]
    index_by_reference: HashMap<Digest, usize>,
}

impl Anchors {
    pub(crate) fn parse_list(kind: AnchorKind, entries: Value<'_>, verifier: &mut Verifier) -> Self {
        Self::new(
            kind,
            entries.iter_items().map(|entry| {
                let mut anchor = Anchor::default();
                let parse_result = match kind {
                    AnchorKind::Stamp => anchor.parse_stamp(entry),
                    AnchorKind::Checkpoint => anchor.parse_checkpoint(entry, verifier),
                };
                Anchor { violation: parse_result.err(), ..anchor }
            }),
        )
    }

    pub(crate) fn new(kind: AnchorKind, anchors: impl Iterator<Item = Anchor>) -> Self {
        let (mut items, mut index_by_reference) = (Vec::new(), HashMap::default());
        for (index, mut anchor) in anchors.enumerate() {
            let first_index =
                anchor.reference.map_or(index, |reference| *index_by_reference.entry(reference).or_insert(index));
            if first_index != index {
                anchor.violation = Some(AnchorError::Duplicate { first_index });
            }
            items.push(anchor);
        }
        Self { kind, items, index_by_reference }
    }

    /// Finds the anchor whose hash is `reference`, and its index.
    pub(crate) fn find_anchor(&self, reference: Value<'_>) -> Option<(usize, &Anchor)> {
        let index = *self.index_by_reference.get(&parse_lower_hex32(reference)?)?;
        Some((index, self.items.get(index)?))
    }

    pub(crate) fn are_all_valid(&self) -> bool {
        self.items.iter().all(|anchor| anchor.violation.is_none())
    }

    /// A checkpoint is signed, so only a stamp needs a witness.
    pub(crate) fn is_witness_missing(&self, anchor: &Anchor) -> bool {
        self.kind == AnchorKind::Stamp && anchor.witness.is_none()
    }

    pub(crate) fn iter_faults(&self) -> impl Iterator<Item = Fault> {
        self.items.iter().zip(1..).filter_map(|(anchor, number): (_, usize)| match (&anchor.violation, self.kind) {
            (Some(reason), AnchorKind::Stamp) => {
                Some(Fault::new(BundleFault::StampInvalid, format!("Stamp {number}: {reason}.")))
            }
            (Some(reason), AnchorKind::Checkpoint) => {
                Some(Fault::new(BundleFault::CheckpointInvalid, format!("Checkpoint {number}: {reason}.")))
            }
            (None, _) => self
                .is_witness_missing(anchor)
                .then(|| Fault::new(BundleFault::StampUnwitnessed, format!("Stamp {number} names no witness."))),
        })
    }
}

impl Anchor {
    /// Sets `reference` before parsing the slices and the witness, so an error in those does not invalidate proofs.
    fn parse_stamp(&mut self, entry: Value<'_>) -> Result<(), AnchorError> {
        let bytes = entry.get_member("stamp_bytes").as_str().filter(|text| is_lowercase(text)).and_then(decode_hex);
        let bytes = bytes.ok_or(build_member_error("stamp_bytes", "lowercase hex"))?;
        let hash = compute_sha256(&bytes);
        (parse_hex32(entry.get_member("stamp_ref")) == Some(hash)).ok_or(AnchorError::ReferenceMismatch {
            reference_member: "stamp_ref",
            bytes_member: "stamp_bytes",
            computed_hash: Hex32(hash),
        })?;
        let document = Document::parse_exact(&bytes).map_err(AnchorError::InvalidJson)?;
        let stamp = document.get_root();
        stamp.to_canonical().is_ok_and(|canonical_bytes| canonical_bytes == bytes).ok_or(AnchorError::NotCanonical)?;
        (stamp.get_member("stamp_version").as_str() == Some(STAMP_VERSION))
            .ok_or(build_member_error("stamp_version", STAMP_VERSION))?;

        let organization = stamp
            .get_member("org_ref")
            .as_non_empty_str()
            .ok_or(build_member_error("org_ref", "a non-empty string"))?;
        let parse_time = |member| {
            Timestamp::parse_value(stamp.get_member(member)).ok_or(build_member_error(member, "a valid UTC timestamp"))
        };
        self.interval = Some((parse_time("interval_start")?, parse_time("interval_end")?));
        self.root = Some(
            parse_lower_hex32(stamp.get_member("merkle_root"))
                .ok_or(build_member_error("merkle_root", "64 lowercase hex digits"))?,
        );
        let leaf_count = stamp
            .get_member("leaf_count")
            .as_u64()
            .ok_or(build_member_error("leaf_count", "a non-negative integer"))?;
        self.leaf_count = leaf_count.try_into().ok();
        self.organization = Some(organization.to_owned());
        (self.reference, self.witnessed_hash) = (Some(hash), Some(hash));

        self.witness = parse_witness(entry.get_member("anchor_ref"))?;
        self.slices = parse_slices(stamp.get_member("subtrees"), leaf_count)
            .ok_or(AnchorError::InvalidSubtrees { leaf_count })?;
        Ok(())
    }

    /// Once `checkpoint_ref` is valid, proofs use the declared root; any later error fails only the checkpoint.
    fn parse_checkpoint(&mut self, entry: Value<'_>, verifier: &mut Verifier) -> Result<(), AnchorError> {
        let bytes = entry.get_member("event_bytes").as_str().and_then(decode_hex);
        let envelope = Envelope::parse_and_verify(entry.get_member("envelope"), bytes.as_deref(), verifier);
        let is_signed = envelope.is_valid();
        self.envelope = Some(envelope);
        self.witnessed_hash = entry.get_member("envelope").to_canonical().ok().map(|bytes| compute_sha256(&bytes));
        self.root = parse_hex32(entry.get_member("merkle_root"));

        let bytes = bytes.ok_or(build_member_error("event_bytes", "a hex string"))?;
        if let Ok(record) = Document::parse_exact(&bytes) {
            let (event, declared_root) =
                (record.get_root().get_member("event"), entry.get_member("merkle_root").as_str());
            self.is_root_signed = declared_root.is_some() && event.get_member("merkle_root").as_str() == declared_root;
            self.leaf_count = event.get_member("leaf_count").as_i64();
        }
        if let Some(member) = ["tx_id", "record_bytes"].into_iter().find(|name| entry.get_member(name).is_present()) {
            return Err(AnchorError::RetiredMember(member));
        }
        let hash = compute_sha256(&bytes);
        (parse_hex32(entry.get_member("checkpoint_ref")) == Some(hash)).ok_or(AnchorError::ReferenceMismatch {
            reference_member: "checkpoint_ref",
            bytes_member: "event_bytes",
            computed_hash: Hex32(hash),
        })?;
        self.reference = Some(hash);

        self.witness = parse_witness(entry.get_member("anchor_ref"))?;
        is_signed.ok_or(AnchorError::InvalidEnvelope)?;
        self.is_root_signed.ok_or(AnchorError::RootNotSigned)?;
        self.leaf_count.is_some().ok_or(build_member_error("event.leaf_count", "an integer"))
    }
}

fn build_member_error(member: &'static str, expected: &'static str) -> AnchorError {
    AnchorError::InvalidMember { member, expected }
}

fn parse_witness(reference: Value<'_>) -> Result<Option<WitnessRef>, AnchorError> {
    if reference.is_null_or_absent() {
        return Ok(None);
    }
    let is_valid_kind = |kind: &str| {
        kind.starts_with(|first_char: char| first_char.is_ascii_alphanumeric())
            && is_lowercase(kind)
            && has_only_allowed_bytes(kind, b"._-")
    };
    let (kind, detail) = (reference.get_member("kind"), reference.get_member("ref"));
    let is_well_formed = kind.as_str().is_some_and(is_valid_kind) && (detail.is_object() || !detail.is_present());
    match (read_truncated_string(kind), read_truncated_string(reference.get_member("id"))) {
        (Some(kind), Some(id)) if is_well_formed && !id.is_empty() => Ok(Some(WitnessRef { kind, id })),
        _ => Err(AnchorError::InvalidWitness),
    }
}

fn parse_slices(subtrees: Value<'_>, leaf_count: u64) -> Option<Vec<Range<u64>>> {
    let parse_range = |(_, subtree): (&str, Value<'_>)| {
        parse_lower_hex32(subtree.get_member("root"))?;
        let subtree_size = subtree.get_member("leaf_count").as_u64().filter(|subtree_size| *subtree_size > 0)?;
        subtree.get_member("first_leaf").as_u64().map(|first_leaf| (first_leaf, first_leaf + subtree_size))
    };
    let end_by_start: HashMap<u64, u64> = subtrees.iter_members().map(parse_range).collect::<Option<_>>()?;
    let find_slice = |first_leaf: u64| end_by_start.get(&first_leaf).map(|end| first_leaf..*end);
    let slices: Vec<_> = std::iter::successors(find_slice(0), |slice| find_slice(slice.end)).collect();
    let is_tiled = slices.len() == subtrees.iter_members().len()
        && slices.last().map_or_default(|last_slice| last_slice.end) == leaf_count;
    (subtrees.is_object() && is_tiled).then_some(slices)
}
