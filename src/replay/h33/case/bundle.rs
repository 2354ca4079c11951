//! An H33 case bundle, v0.1 or v0.2. Unknown members are ignored, as H33's verifier ignores them.

use std::fmt;

use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use crate::crypto::{Digest, compute_sha3_256};
use crate::json::Value;
use crate::replay::fields::{
    FieldType, HASH, INTEGER, SchemaResult, TEXT, parse_array, parse_object, parse_optional_array,
};
use crate::util::hex::{decode_hex_array, decode_lower_hex_array};
use crate::util::text::truncate_text;

/// A UUID, compared by its bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Uuid(pub [u8; 16]);

impl Uuid {
    /// Zero-pads the UUID to a `DigestMultimap` key.
    pub fn to_key(self) -> Digest {
        let mut key = [0; 32];
        key[..16].copy_from_slice(&self.0);
        key
    }

    fn from_text(text: &str) -> Option<Self> {
        let has_valid_groups = text.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
        decode_hex_array(&text.replace('-', "")).filter(|_| has_valid_groups).map(Self)
    }
}

impl fmt::Display for Uuid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = const_hex::encode(self.0);
        [20, 16, 12, 8].into_iter().for_each(|index| text.insert(index, '-'));
        formatter.write_str(&text)
    }
}

/// A timestamp's original text and its parsed value.
pub(super) struct Timestamp {
    pub text: String,
    pub nanoseconds: i128,
}

pub(crate) const UUID: FieldType<Uuid> =
    FieldType { description: "a UUID", parser: |value| Uuid::from_text(value.as_str()?) };
const TIME: FieldType<Timestamp> = FieldType {
    description: "an RFC 3339 time",
    parser: |value| {
        let nanoseconds = OffsetDateTime::parse(value.as_str()?, &Rfc3339).ok()?.unix_timestamp_nanos();
        Some(Timestamp { text: value.as_str()?.to_owned(), nanoseconds })
    },
};
const RECEIPT: FieldType<[u8; 74]> =
    FieldType { description: "148 lowercase hex digits", parser: |value| decode_lower_hex_array(value.as_str()?) };
const ATTRIBUTE: FieldType<(String, String)> = FieldType {
    description: "a pair of strings",
    parser: |value| {
        let mut parts = value.iter_items().map(TEXT.parser);
        let pair = (parts.next()??, parts.next()??);
        parts.next().is_none().then_some(pair)
    },
};

pub(crate) struct Bundle {
    pub version: String,
    pub tenant: Uuid,
    pub case: Uuid,
    pub(super) metadata: Metadata,
    pub(super) title: String,
    /// The continuity hashes stated by the case and by the timeline.
    pub(super) continuity_hashes: [Digest; 2],
    pub(super) verifier_refs: Vec<String>,
    pub(super) agents: Vec<(Digest, String)>,
    pub(super) humans: Vec<(Uuid, String)>,
    pub(super) entries: Vec<Entry>,
    pub(super) frames: Vec<Frame>,
    pub(super) evidence_blobs: Vec<Blob>,
    pub(super) bindings: Vec<Binding>,
    pub(super) governance_events: Vec<GovernanceEvent>,
    pub(super) tips: Vec<ChainTip>,
}

pub(super) struct Metadata {
    pub version: String,
    pub tenant: Uuid,
    pub case: Uuid,
    pub schema_hash: String,
    pub verifier_min_version: String,
}

/// One link of a hash chain.
pub(super) struct Link {
    pub prior_hash: Option<Digest>,
    pub receipt: [u8; 74],
    pub hash: Digest,
}

pub(super) struct Entry {
    pub id: Uuid,
    pub kind: String,
    pub session: Option<Uuid>,
    pub sequence: Option<i64>,
    /// Its kind of action or proof.
    pub label: Option<String>,
    pub time: Timestamp,
    pub agent: Option<Digest>,
    pub scope: Option<String>,
    pub link: Link,
}

/// A frame's or evidence bundle's commitment to a file.
pub(crate) struct Blob {
    pub owner_kind: &'static str,
    pub owner: Uuid,
    pub reference: Option<String>,
    pub hash: Digest,
}

pub(super) struct Frame {
    pub blob: Blob,
    pub actions: Vec<Uuid>,
    pub proofs: Vec<Uuid>,
}

pub(super) struct Binding {
    pub id: Uuid,
    pub signing_message: [u8; 74],
    pub tenant: Uuid,
    pub actor_kind: String,
    pub agent: Option<Digest>,
    pub human: Option<Uuid>,
    pub case: Option<Uuid>,
    pub attributes: Vec<(String, String)>,
    pub hash: Digest,
}

/// The agent or human that an authority is delegated to, and the authority's scope.
pub(super) struct AuthoritySubject {
    pub agent: Option<Digest>,
    pub human: Option<Uuid>,
    pub scope: String,
}

pub(super) struct GovernanceEvent {
    pub id: Uuid,
    pub kind: String,
    pub subject: AuthoritySubject,
    pub time: Timestamp,
    pub state_after: Option<String>,
    pub link: Link,
}

pub(super) struct ChainTip {
    pub subject: AuthoritySubject,
    pub hash: Digest,
    pub event_count: i64,
}

impl Entry {
    pub fn is_action(&self) -> bool {
        self.kind == "action"
    }

    /// Formats the entry's name, as in `action "approve_refund" of 2026-06-01T09:01:00Z`.
    pub fn format_name(&self) -> String {
        let noun = if self.is_action() { "action" } else { "event" };
        format_event_name(noun, self.label.as_ref().unwrap_or(&self.kind), &self.time)
    }
}

impl GovernanceEvent {
    pub fn format_name(&self) -> String {
        format_event_name("governance event", &self.kind, &self.time)
    }
}

fn format_event_name(noun: &str, label: &str, time: &Timestamp) -> String {
    format!("{noun} \"{}\" of {}", truncate_text(label), truncate_text(&time.text))
}

impl AuthoritySubject {
    /// Returns the key of the subject's chain, or `None` unless it names exactly one agent or human.
    pub fn compute_chain_key(&self) -> Option<Digest> {
        match (&self.agent, &self.human) {
            (Some(agent), None) => Some(compute_agent_chain_key(agent, &self.scope)),
            (None, Some(human)) => Some(compute_sha3_256(&[b"H", &human.0, self.scope.as_bytes()])),
            _ => None,
        }
    }

    fn from_json(value: Value) -> SchemaResult<Self> {
        Ok(Self {
            agent: HASH.parse_optional_member(value, "subject_actor_id_hex")?,
            human: UUID.parse_optional_member(value, "subject_human_id")?,
            scope: TEXT.parse_member(value, "authority_scope")?,
        })
    }
}

pub(super) fn compute_agent_chain_key(agent: &Digest, scope: &str) -> Digest {
    compute_sha3_256(&[b"A", agent, scope.as_bytes()])
}

impl Bundle {
    pub fn from_json(root: Value) -> SchemaResult<Self> {
        let (title, case_continuity) = parse_object(root, "case", parse_case)?;
        let (entries, timeline_continuity) = parse_object(root, "timeline", |timeline| {
            HASH.validate_optional_members(timeline, &["evidence_bundle_root_hex"])?;
            Ok((parse_array(timeline, "entries", parse_entry)?, HASH.parse_member(timeline, "continuity_hash_hex")?))
        })?;
        Ok(Self {
            version: TEXT.parse_member(root, "version")?,
            tenant: UUID.parse_member(root, "tenant_id")?,
            case: UUID.parse_member(root, "case_id")?,
            metadata: parse_object(root, "export_metadata", parse_metadata)?,
            title,
            continuity_hashes: [case_continuity, timeline_continuity],
            verifier_refs: parse_array(root, "verifier_artifact_refs", |reference| TEXT.parse_item(reference))?,
            agents: parse_array(root, "agents", parse_agent)?,
            humans: parse_optional_array(root, "humans", |human| {
                TEXT.validate_members(human, &["role"])?;
                Ok((UUID.parse_member(human, "human_id")?, TEXT.parse_member(human, "display_name")?))
            })?,
            entries,
            frames: parse_array(root, "frames", parse_frame)?,
            evidence_blobs: parse_array(root, "evidence_bundles", parse_evidence)?,
            bindings: parse_array(root, "substrate_bindings", parse_binding)?,
            governance_events: parse_optional_array(root, "governance_events", parse_governance_event)?,
            tips: parse_optional_array(root, "governance_chain_tips", |tip| {
                let (hash, event_count) =
                    (HASH.parse_member(tip, "terminal_event_hash_hex")?, INTEGER.parse_member(tip, "event_count")?);
                Ok(ChainTip { subject: AuthoritySubject::from_json(tip)?, hash, event_count })
            })?,
        })
    }

    /// Returns each commitment that has a file reference, with that reference.
    pub fn list_blobs(&self) -> Vec<(&Blob, &str)> {
        let blobs = self.frames.iter().map(|frame| &frame.blob).chain(&self.evidence_blobs);
        blobs.filter_map(|blob| Some((blob, blob.reference.as_deref()?))).collect()
    }
}

fn parse_metadata(metadata: Value) -> SchemaResult<Metadata> {
    TIME.validate_members(metadata, &["exported_at"])?;
    TEXT.validate_members(metadata, &["exporter_principal_kind"])?;
    Ok(Metadata {
        version: TEXT.parse_member(metadata, "bundle_version")?,
        tenant: UUID.parse_member(metadata, "exporter_tenant_id")?,
        case: UUID.parse_member(metadata, "case_id")?,
        schema_hash: TEXT.parse_member(metadata, "schema_hash")?,
        verifier_min_version: TEXT.parse_member(metadata, "verifier_min_version")?,
    })
}

fn parse_case(case: Value) -> SchemaResult<(String, Digest)> {
    TEXT.validate_members(case, &["case_type", "status", "priority", "severity"])?;
    UUID.validate_members(case, &["opened_by_human_id"])?;
    UUID.validate_optional_members(case, &["assigned_human_id"])?;
    HASH.validate_optional_members(case, &["predecessor_hash_hex", "evidence_bundle_root_hex"])?;
    TIME.validate_members(case, &["created_at"])?;
    TIME.validate_optional_members(case, &["closed_at"])?;
    let title = format!("{}: {}", TEXT.parse_member(case, "case_number")?, TEXT.parse_member(case, "title")?);
    Ok((title, HASH.parse_member(case, "continuity_hash_hex")?))
}

fn parse_agent(agent: Value) -> SchemaResult<(Digest, String)> {
    TEXT.validate_members(agent, &["canonical_name", "agent_type", "status"])?;
    INTEGER.validate_members(agent, &["tier_depth"])?;
    HASH.validate_optional_members(agent, &["parent_agent_id_hex"])?;
    Ok((HASH.parse_member(agent, "agent_id_hex")?, TEXT.parse_member(agent, "display_name")?))
}

fn parse_link(value: Value, prior_member: &str, hash_member: &str) -> SchemaResult<Link> {
    Ok(Link {
        prior_hash: HASH.parse_optional_member(value, prior_member)?,
        receipt: RECEIPT.parse_member(value, "receipt_hex")?,
        hash: HASH.parse_member(value, hash_member)?,
    })
}

fn parse_entry(entry: Value) -> SchemaResult<Entry> {
    Ok(Entry {
        id: UUID.parse_member(entry, "event_id")?,
        kind: TEXT.parse_member(entry, "event_kind")?,
        session: UUID.parse_optional_member(entry, "session_id")?,
        sequence: INTEGER.parse_optional_member(entry, "sequence_in_session")?,
        label: TEXT.parse_optional_member(entry, "action_kind")?.or(TEXT.parse_optional_member(entry, "proof_kind")?),
        time: TIME.parse_member(entry, "timestamp")?,
        agent: HASH.parse_optional_member(entry, "agent_id_hex")?,
        scope: TEXT.parse_optional_member(entry, "requires_authority_scope")?,
        link: parse_link(entry, "prior_action_hash_hex", "commitment_hex")?,
    })
}

/// Frames and evidence bundles have the same members, with different values of `prefix`.
fn parse_blob(value: Value, prefix: &str, owner_kind: &'static str) -> SchemaResult<Blob> {
    let format_member_name = |name: &str| [prefix, name].concat();
    RECEIPT.validate_members(value, &[&format_member_name("_receipt_hex")])?;
    INTEGER.validate_members(value, &[&format_member_name("_size_bytes")])?;
    TIME.validate_members(value, &["created_at"])?;
    Ok(Blob {
        owner_kind,
        owner: UUID.parse_member(value, &format_member_name("_id"))?,
        reference: TEXT.parse_optional_member(value, &format_member_name("_blob_ref"))?,
        hash: HASH.parse_member(value, &format_member_name("_root_hash_hex"))?,
    })
}

fn parse_frame(frame: Value) -> SchemaResult<Frame> {
    TEXT.validate_members(frame, &["frame_scope", "snapshot_kind"])?;
    let parse_ids = |member| parse_optional_array(frame, member, |id| UUID.parse_item(id));
    Ok(Frame {
        blob: parse_blob(frame, "frame", "frame")?,
        actions: parse_ids("action_ids")?,
        proofs: parse_ids("proof_ids")?,
    })
}

fn parse_evidence(evidence: Value) -> SchemaResult<Blob> {
    TEXT.validate_members(evidence, &["status"])?;
    INTEGER.validate_members(evidence, &["item_count"])?;
    parse_blob(evidence, "bundle", "evidence bundle")
}

fn parse_binding(binding: Value) -> SchemaResult<Binding> {
    TIME.validate_members(binding, &["bound_at"])?;
    Ok(Binding {
        id: UUID.parse_member(binding, "binding_id")?,
        signing_message: RECEIPT.parse_member(binding, "signing_message_hex")?,
        tenant: UUID.parse_member(binding, "tenant_id")?,
        actor_kind: TEXT.parse_member(binding, "actor_kind")?,
        agent: HASH.parse_optional_member(binding, "agent_id_hex")?,
        human: UUID.parse_optional_member(binding, "human_id")?,
        case: UUID.parse_optional_member(binding, "case_id")?,
        attributes: parse_optional_array(binding, "attributes", |pair| ATTRIBUTE.parse_item(pair))?,
        hash: HASH.parse_member(binding, "verification_hash_hex")?,
    })
}

fn parse_governance_event(event: Value) -> SchemaResult<GovernanceEvent> {
    Ok(GovernanceEvent {
        id: UUID.parse_member(event, "event_id")?,
        kind: TEXT.parse_member(event, "event_kind")?,
        subject: AuthoritySubject::from_json(event)?,
        time: TIME.parse_member(event, "effective_at")?,
        state_after: TEXT.parse_optional_member(event, "authority_state_after")?,
        link: parse_link(event, "prior_event_hash_hex", "this_event_hash_hex")?,
    })
}
