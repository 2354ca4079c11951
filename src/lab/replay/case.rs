//! Synthetic case bundles in H33's published schema. Their receipts are placeholders, as in H33's own samples.

use serde_json::{Value, json};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use crate::crypto::{Digest, compute_sha3_256};
use crate::replay::graph::serialize::serialize_with_array;
use crate::replay::h33::case::bundle::Uuid;
use crate::replay::h33::case::consistency::compute_schema_hash;
use crate::replay::h33::case::timeline::compute_chain_hash;
use crate::report::Hex32;

const SCOPE: &str = "approve_refund:example-shop";

/// 2026-06-01T09:00:00Z.
const START_TIMESTAMP: i64 = 1_780_304_400;

/// When the agent's authority is revoked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaseScenario {
    /// After its last action. No check fails.
    Honest,
    /// Just before its last action, which fails `authority_temporal_validity`.
    ActsAfterRevocation,
}

/// Builds a v0.2 bundle in which one agent takes `entry_count` actions (at least one), a minute apart.
/// Each action requires an authority.
pub fn build_case_bundle(entry_count: usize, scenario: CaseScenario) -> String {
    let action_count = entry_count.max(1) as i64;
    let (tenant, case, agent) =
        (derive_uuid("tenant", 0), derive_uuid("case", 0), Hex32(compute_sha3_256(&[b"refund agent"])));
    let continuity_hash = Hex32(compute_sha3_256(&[b"continuity"]));
    let revocation_seconds = 60 * action_count + if scenario == CaseScenario::Honest { 30 } else { -30 };
    let mut authority_chain = Chain::new("governance");
    let changes = [("authority_delegation", "delegated", 0), ("authority_revocation", "revoked", revocation_seconds)];
    let governance_events = changes.map(|(kind, state, offset_seconds)| {
        let (prior_hash, receipt, hash) = authority_chain.append_link();
        json!({
            "event_id": derive_uuid("governance", offset_seconds), "event_kind": kind, "subject_actor_id_hex": agent,
            "authority_scope": SCOPE, "effective_at": format_time(offset_seconds), "receipt_hex": receipt,
            "prior_event_hash_hex": prior_hash, "this_event_hash_hex": hash, "authority_state_after": state,
        })
    });
    let header = json!({
        "version": "0.2", "tenant_id": tenant, "case_id": case,
        "export_metadata": {
            "exported_at": format_time(60 * action_count + 60), "exporter_principal_kind": "service", "exporter_tenant_id": tenant,
            "case_id": case, "bundle_version": "0.2", "schema_hash": compute_schema_hash("0.2"), "verifier_min_version": "0.4.0",
        },
        "case": {
            "case_number": "SAMPLE-0001", "title": "Refund approvals", "case_type": "refund", "status": "completed",
            "priority": "normal", "severity": "minor", "opened_by_human_id": derive_uuid("human", 0),
            "continuity_hash_hex": continuity_hash, "created_at": format_time(0),
        },
        "agents": [{
            "agent_id_hex": agent, "canonical_name": "example.refunds", "display_name": "Refund agent",
            "agent_type": "delegated", "tier_depth": 1, "status": "active",
        }],
        "frames": [], "evidence_bundles": [], "substrate_bindings": [],
        "verifier_artifact_refs": ["h33-replay-verify@0.4.0"],
        "governance_events": governance_events,
        "governance_chain_tips": [{
            "subject_actor_id_hex": agent, "authority_scope": SCOPE,
            "terminal_event_hash_hex": authority_chain.last_hash.map(Hex32), "event_count": 2,
        }],
        "timeline": Value::Null,
    });
    let mut session_chain = Chain::new("session");
    let actions = (1..=action_count).map(|number| {
        let (prior_hash, receipt, hash) = session_chain.append_link();
        json!({
            "event_kind": "action", "event_id": derive_uuid("action", number), "session_id": derive_uuid("session", 0),
            "sequence_in_session": number, "action_kind": "approve_refund", "timestamp": format_time(60 * number),
            "agent_id_hex": agent, "requires_authority_scope": SCOPE,
            "receipt_hex": receipt, "prior_action_hash_hex": prior_hash, "commitment_hex": hash,
        })
    });
    let timeline = serialize_with_array(&json!({ "continuity_hash_hex": continuity_hash }), "entries", actions);
    format!("{header:#}\n").replacen("\"timeline\": null", &format!("\"timeline\": {}", timeline.trim_end()), 1)
}

struct Chain {
    name: &'static str,
    last_hash: Option<Digest>,
}

impl Chain {
    fn new(name: &'static str) -> Self {
        Self { name, last_hash: None }
    }

    /// Appends a link, and returns its prior hash, receipt and hash.
    fn append_link(&mut self) -> (Option<Hex32>, String, Hex32) {
        let padding = compute_sha3_256(&[self.name.as_bytes(), &self.last_hash.unwrap_or_default()]);
        let mut receipt = [0; 74];
        receipt.iter_mut().zip(padding.iter().cycle()).for_each(|(byte, padding)| *byte = *padding);
        let hash = compute_chain_hash(self.last_hash, &receipt);
        (self.last_hash.replace(hash).map(Hex32), const_hex::encode(receipt), Hex32(hash))
    }
}

fn derive_uuid(kind: &str, number: i64) -> String {
    Uuid(compute_sha3_256(&[kind.as_bytes(), &number.to_be_bytes()]).first_chunk().copied().unwrap_or_default())
        .to_string()
}

fn format_time(offset_seconds: i64) -> Option<String> {
    OffsetDateTime::from_unix_timestamp(START_TIMESTAMP + offset_seconds).ok()?.format(&Rfc3339).ok()
}
