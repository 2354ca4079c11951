//! Merkle trees over envelopes, and the simulated stamps and checkpoints that contain their roots.

use std::ops::Range;

use serde_json::{Value, json};

use super::Agent;
use super::json_pointer::{compute_sha256_hex, get_string_at, get_value_at, set_value_at, to_signing_bytes};
use super::world::{format_timestamp, parse_timestamp_ms};
use crate::crypto::Digest;
use crate::crypto::merkle::{hash_leaf, hash_node};

/// The levels of an RFC 9162 tree, leaves first. A last node without a sibling is promoted unchanged.
struct MerkleTree(Vec<Vec<Digest>>);

impl MerkleTree {
    fn from_events(events: &[Value]) -> Self {
        let leaves =
            events.iter().map(|event| hash_leaf(&to_signing_bytes(get_value_at(event, "/envelope")))).collect();
        let compute_parent_level = |level: &Vec<Digest>| {
            let (pairs, unpaired_nodes) = level.as_chunks();
            let parent_hashes = pairs.iter().map(|[left, right]| hash_node(left, right));
            (level.len() > 1).then(|| parent_hashes.chain(unpaired_nodes.iter().copied()).collect())
        };
        Self(std::iter::successors(Some(leaves), compute_parent_level).collect())
    }

    fn get_root_hex(&self) -> Option<String> {
        self.0.last()?.first().map(const_hex::encode)
    }

    /// Adds an inclusion proof to each event. The proof's `reference_member` identifies the stamp or checkpoint.
    fn add_inclusion_proofs(&self, events: &mut [Value], reference_member: &str, reference: &str) {
        let leaf_count = events.len();
        for ((index, event), leaf) in events.iter_mut().enumerate().zip(self.0.iter().flatten()) {
            let siblings = self.0.iter().enumerate().filter_map(|(height, level)| level.get((index >> height) ^ 1));
            let inclusion = json!({
                "leaf_hash": const_hex::encode(leaf),
                "leaf_index": index,
                "leaf_count": leaf_count,
                "audit_path": siblings.map(const_hex::encode).collect::<Vec<_>>(),
                reference_member: reference,
            });
            set_value_at(event, "/inclusion", inclusion);
        }
    }
}

/// Returns the interval from the earliest `signed_at` to 1 ms after the latest. Uses `now_ms` if no event has one.
pub(super) fn compute_signing_interval(events: &[Value], now_ms: i64) -> Range<String> {
    let timestamps: Vec<_> =
        events.iter().filter_map(|event| parse_timestamp_ms(get_string_at(event, "/envelope/signed_at"))).collect();
    format_timestamp(*timestamps.iter().min().unwrap_or(&now_ms))
        ..format_timestamp(timestamps.iter().max().unwrap_or(&now_ms) + 1)
}

/// Stamps the events, and returns the entry for a bundle's `stamps`.
pub(super) fn build_stamp(events: &mut [Value], agent: &Agent) -> Value {
    let (tree, interval) =
        (MerkleTree::from_events(events), compute_signing_interval(events, agent.world.get_time_ms()));
    let agent_ref = const_hex::encode(agent.world.derive_bytes("agent ref", &agent.name));
    let bytes = to_signing_bytes(&json!({
        "stamp_version": "sanning.stamp/v1",
        "org_ref": agent.organisation,
        "interval_start": interval.start,
        "interval_end": interval.end,
        "merkle_root": tree.get_root_hex(),
        "leaf_count": events.len(),
        "subtrees": { agent_ref: { "first_leaf": 0, "leaf_count": events.len(), "root": tree.get_root_hex() } },
    }));
    let reference = compute_sha256_hex(&bytes);
    tree.add_inclusion_proofs(events, "stamp_ref", &reference);
    json!({ "stamp_ref": reference, "stamp_bytes": const_hex::encode(bytes), "anchor_ref": build_simulated_witness(&reference) })
}

/// Signs a checkpoint over `events` with the key of `agent`, and returns the entry for a bundle's `checkpoints`.
pub(super) fn build_checkpoint(events: &mut [Value], agent: &Agent) -> Value {
    let tree = MerkleTree::from_events(events);
    let record =
        agent.build_record("checkpoint", json!({ "merkle_root": tree.get_root_hex(), "leaf_count": events.len() }));
    let signed_record = agent.sign_record(&record, &tree.get_root_hex().unwrap_or_default());
    tree.add_inclusion_proofs(events, "checkpoint_ref", signed_record.get_payload_hash());
    json!({
        "checkpoint_ref": signed_record.get_payload_hash(),
        "envelope": signed_record.envelope,
        "event_bytes": const_hex::encode(&signed_record.bytes),
        "merkle_root": tree.get_root_hex(),
        "anchor_ref": build_simulated_witness(signed_record.get_payload_hash()),
    })
}

fn build_simulated_witness(reference: &str) -> Value {
    json!({ "kind": "simulated", "id": format!("simulated-{reference:.16}") })
}
