//! The parsed form of a bundle. The types are recursive: an export contains its source bundle.

use borsh::{BorshDeserialize, BorshSerialize};

use super::anchor::Anchors;
use super::conformance::has_event_schema;
use super::declaration::Declaration;
use super::entry::Entry;
use super::fields::{Timestamp, parse_hex32, read_truncated_string};
use crate::crypto::Digest;
use crate::crypto::ed25519::PublicKey;
use crate::json::{Document, Value};
use crate::report::{Fault, GradeCause};
use crate::util::hex::decode_hex;

pub(super) const ANCHOR_TRACE_TYPE: &str = "sanning.anchor.trace/v3";
pub(super) const STAMP_TRACE_TYPE: &str = "sanning.stamp.trace/v1";
pub(super) const EXPORT_TYPE: &str = "sanning.evidence.export/v2";

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct Bundle {
    /// The wrapper's `public_key`. It is verified as the sealer only if `is_sealed` returns true.
    pub(crate) key: Option<PublicKey>,
    /// Equal for two copies of one sealed bundle, regardless of JSON formatting.
    pub(crate) fingerprint: Option<Digest>,
    /// The wrapper's `generated_at`, which is the sealer's own clock.
    pub(crate) sealed_at: Option<Timestamp>,
    pub(crate) body_type: Option<String>,
    pub(crate) issuer: Option<String>,
    /// `body.declaration.case_id`. Unverified if the seal or the declaration is not valid.
    pub(crate) declared_case_id: Option<String>,
    pub(crate) is_issued_by_agent: bool,
    pub(crate) asserted_status: Option<String>,
    pub(crate) has_co_signatures: bool,
    pub(super) is_proof: bool,
    /// Whether an item of `body.events` has `extras.event_schema`. Unverified if the seal or the body is not valid.
    pub(super) has_agent_events: bool,
    pub(crate) body: Body,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) enum Body {
    /// The wrapper has an unsupported version or structure, so its seal cannot be verified.
    Unsupported(Fault),
    /// The body hash or the signature fails.
    InvalidSeal(Vec<Fault>),
    /// Sealed, and not well formed.
    Malformed(Fault),
    /// Sealed, with an unsupported `body_type`.
    Unknown,
    /// Stamps or a checkpoint, with no records.
    Anchors(Anchors),
    Records(Box<Records>),
    Export(Box<Export>),
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct Records {
    pub(crate) anchors: Anchors,
    pub(crate) entries: Vec<Entry>,
    pub(crate) declaration: Declaration,
    /// Set only if some record is itself a declaration, and so may be a copy of this one.
    pub(crate) declaration_hash: Option<Digest>,
    /// For each checkpoint, the mismatch between its signed `leaf_count` and the number of records, if any.
    pub(crate) count_mismatches: Vec<Option<GradeCause>>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct Export {
    /// `None` if the export only refers to its source.
    pub(crate) source: Option<Bundle>,
    pub(crate) source_fault: Option<Fault>,
    pub(crate) attestations: Vec<Attestation>,
    /// The stored verdict's `content_ok` for each record; `None` if any other stored result is incorrect.
    pub(crate) stored_content_results: Option<Vec<Option<bool>>>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct Attestation {
    pub(crate) operator: String,
    /// Whether its `tx_id` differs from the Arweave witness id of its checkpoint.
    pub(crate) has_other_witness: bool,
    pub(super) checkpoint_ref: String,
    pub(super) is_signed: bool,
    pub(super) is_operator_key: bool,
    pub(super) is_checkpoint_bound: bool,
}

impl Bundle {
    pub(super) fn from_wrapper(wrapper: Value<'_>, body: Body) -> Self {
        let (issuer, co_signatures) = (wrapper.get_member("issuer"), wrapper.get_member("co_signatures"));
        let is_empty_list = co_signatures.is_array() && co_signatures.iter_items().len() == 0;
        Self {
            key: parse_hex32(wrapper.get_member("public_key")),
            fingerprint: None,
            sealed_at: Timestamp::parse_value(wrapper.get_member("generated_at")),
            body_type: read_truncated_string(wrapper.get_member("body_type")),
            issuer: read_truncated_string(issuer.get_member("agent_id")),
            declared_case_id: read_truncated_string(wrapper.get_path("body.declaration.case_id")),
            is_issued_by_agent: issuer.get_member("kind").as_str() == Some("agent"),
            asserted_status: read_truncated_string(wrapper.get_member("verdict").get_member("status")),
            has_co_signatures: !co_signatures.is_null_or_absent() && !is_empty_list,
            is_proof: false,
            has_agent_events: match &body {
                Body::Records(records) => records.entries.iter().any(|entry| entry.has_agent_rules),
                _ => wrapper.get_path("body.events").iter_items().any(is_agent_event),
            },
            body,
        }
    }

    /// Whether it, or its source, is a `sanning.agent/1` pack, whether or not its records could be read.
    pub(crate) fn has_agent_rules(&self) -> bool {
        self.iter_layers().any(|bundle| bundle.has_agent_events)
    }

    pub(crate) fn is_sealed(&self) -> bool {
        self.fingerprint.is_some()
    }

    /// Whether its type is verified standalone, rather than as one side of a case.
    pub(crate) fn is_standalone(&self) -> bool {
        matches!(self.body_type.as_deref(), Some(EXPORT_TYPE | STAMP_TRACE_TYPE)) || self.is_proof
    }

    /// The key whose seal signature was verified.
    pub(crate) fn get_sealer(&self) -> Option<PublicKey> {
        self.key.filter(|_| self.is_sealed())
    }

    /// This bundle, followed recursively by the source of each export.
    pub(crate) fn iter_layers(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |bundle| bundle.get_export()?.source.as_ref())
    }

    pub(crate) fn get_export(&self) -> Option<&Export> {
        match &self.body {
            Body::Export(export) => Some(export),
            _ => None,
        }
    }

    pub(crate) fn get_records(&self) -> Option<&Records> {
        match &self.body {
            Body::Records(records) => Some(records),
            _ => None,
        }
    }

    /// Its records, or those of its source.
    pub(crate) fn find_inner_records(&self) -> Option<&Records> {
        self.iter_layers().find_map(Self::get_records)
    }

    /// Its stamps or checkpoints, or those of its source.
    pub(crate) fn find_inner_anchors(&self) -> Option<&Anchors> {
        self.iter_layers().find_map(Self::get_anchors)
    }

    pub(crate) fn get_anchors(&self) -> Option<&Anchors> {
        match &self.body {
            Body::Anchors(anchors) => Some(anchors),
            _ => Some(&self.get_records()?.anchors),
        }
    }

    pub(super) fn get_attestable_records(&self) -> Option<&Records> {
        self.get_records().filter(|_| self.body_type.as_deref() == Some(ANCHOR_TRACE_TYPE))
    }
}

impl Export {
    /// The source's records, if it is of the one type that an export describes.
    pub(crate) fn get_trace(&self) -> Option<&Records> {
        self.source.as_ref()?.get_attestable_records()
    }
}

fn is_agent_event(event: Value<'_>) -> bool {
    let bytes = event.get_member("event_bytes").as_str().and_then(decode_hex).unwrap_or_default();
    Document::parse_exact(&bytes).is_ok_and(|document| has_event_schema(document.get_root()))
}
