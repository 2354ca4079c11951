//! Rebuilds the layers of a pack after a mutation: envelope, stamp, declaration and seal.

use serde_json::{Value, json};

use super::format::parse_side;
use super::json_pointer::{compute_sha256_hex, get_string_at, set_value_at, to_signing_bytes};
use super::{Key, Pack, stamp};
use crate::report::Side;
use crate::util::hex::decode_hex;

const RECORDS_PER_STAMP: usize = 1000;
const ANCHOR_TRACE_BODY_TYPE: &str = "sanning.anchor.trace/v3";

impl Pack {
    /// Re-signs the envelope of the record at `index`, over the record's current bytes.
    pub fn resign(&mut self, index: usize) -> &mut Self {
        self.resign_with(index, &self.owner.key.clone())
    }

    /// Re-signs the envelope of the record at `index` with `key`.
    pub fn resign_with(&mut self, index: usize, key: &Key) -> &mut Self {
        if let Some(bytes) = self.get_record_bytes(index) {
            self.set_in_event(index, "/envelope/payload_hash", compute_sha256_hex(&bytes));
        }
        if let Some(envelope) = self.bundle.pointer_mut(&format!("/body/events/{index}/envelope")) {
            key.sign_document(envelope);
        }
        self
    }

    /// Replaces the stamps, or an anchor trace's checkpoints, with new ones over the current envelopes.
    pub fn restamp(&mut self) -> &mut Self {
        let is_trace = get_string_at(&self.bundle, "/body_type") == ANCHOR_TRACE_BODY_TYPE;
        let Some(Value::Array(events)) = self.bundle.pointer_mut("/body/events") else { return self };
        let build_root_entry = if is_trace { stamp::build_checkpoint } else { stamp::build_stamp };
        let roots: Value =
            events.chunks_mut(RECORDS_PER_STAMP).map(|events| build_root_entry(events, &self.owner)).collect();
        self.set(if is_trace { "/body/checkpoints" } else { "/body/stamps" }, roots)
    }

    /// Replaces or adds a member of the stamp at `index`, and updates `stamp_ref` in the proofs that refer to it.
    pub fn set_in_stamp(&mut self, index: usize, pointer: &str, value: impl Into<Value>) -> &mut Self {
        let [bytes_pointer, reference_pointer] =
            ["stamp_bytes", "stamp_ref"].map(|name| format!("/body/stamps/{index}/{name}"));
        let stamp = decode_hex(get_string_at(&self.bundle, &bytes_pointer))
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let Some(mut stamp) = stamp else { return self };
        set_value_at(&mut stamp, pointer, value);
        let bytes = to_signing_bytes(&stamp);
        let (old_reference, new_reference) =
            (get_string_at(&self.bundle, &reference_pointer).to_owned(), compute_sha256_hex(&bytes));
        for record_index in 0..self.get_events().len() {
            let link_pointer = format!("/body/events/{record_index}/inclusion/stamp_ref");
            if get_string_at(&self.bundle, &link_pointer) == old_reference {
                self.set(&link_pointer, new_reference.as_str());
            }
        }
        self.set(&bytes_pointer, const_hex::encode(bytes)).set(&reference_pointer, new_reference)
    }

    /// Writes a version 2 declaration of the current records. A record without a log is declared withheld.
    pub fn redeclare(&mut self) -> &mut Self {
        let (mut records, mut handoffs) = (Vec::new(), Vec::new());
        for (index, event) in self.get_events().iter().enumerate() {
            let (id, record) = (self.get_event_id(index), self.get_record(index));
            let record_side = parse_side(get_string_at(&record, "/event_type"));
            let is_handoff = record_side.is_some();
            if is_handoff {
                let get_id_for_side = |side| (record_side == Some(side)).then_some(&id);
                handoffs.push(json!({ "sent_event_id": get_id_for_side(Side::Sent), "received_event_id": get_id_for_side(Side::Received) }));
            }
            let is_disclosed = self.logs.contains_key(&id) || event.get("content").is_some();
            records.push(json!({
                "event_id": id,
                "disclosure": if is_disclosed { "disclosed" } else { "content_withheld" },
                "role": if is_handoff { "handoff" } else { "step" },
            }));
        }
        let period = stamp::compute_signing_interval(self.get_events(), self.owner.world.get_time_ms());
        let declaration = json!({
            "declaration_version": "sanning.declaration/v2",
            "case_id": self.owner.case_id,
            "agents": [self.owner.name],
            "period": { "start": period.start, "end": period.end },
        });
        self.set("/body/declaration", declaration)
            .set("/body/declaration/records", records)
            .set("/body/declaration/handoffs", handoffs)
    }

    /// Declares the record at `index` as a step, and removes it from the declared hand-offs.
    pub fn declare_as_step(&mut self, index: usize) -> &mut Self {
        let id = self.get_event_id(index);
        if let Some(Value::Array(claims)) = self.bundle.pointer_mut("/body/declaration/handoffs") {
            claims.retain(|claim| {
                ["/sent_event_id", "/received_event_id"].iter().all(|side| get_string_at(claim, side) != id)
            });
        }
        self.set(&format!("/body/declaration/records/{index}/role"), "step")
    }

    /// Upgrades the declaration to version 3, claiming that the chains in `chain_keys` are complete.
    pub fn declare_chains(&mut self, chain_keys: &[&str]) -> &mut Self {
        let chains: Value = chain_keys.iter().map(|key| json!({ "chain_key": key })).collect();
        self.set("/body/declaration/declaration_version", "sanning.declaration/v3")
            .set("/body/declaration/chains", chains)
    }

    /// Hashes the body and signs the wrapper again.
    pub fn reseal(&mut self) -> &mut Self {
        self.reseal_with(&self.owner.key.clone())
    }

    /// Hashes the body and re-signs the wrapper with `key`.
    pub fn reseal_with(&mut self, key: &Key) -> &mut Self {
        let body_hash = self.bundle.get("body").map(|body| compute_sha256_hex(&to_signing_bytes(body)));
        key.sign_document(&mut self.set("/body_hash", body_hash).bundle);
        self
    }

    /// Replaces the stamps with checkpoints signed by the owner, and reseals.
    pub fn make_anchor_trace(&mut self) -> &mut Self {
        self.set("/body_type", ANCHOR_TRACE_BODY_TYPE).remove("/body/stamps").restamp().reseal()
    }

    /// Removes the records, logs and declaration, keeping the stamps, and reseals.
    pub fn make_stamp_trace(&mut self) -> &mut Self {
        self.remove_logs();
        self.set("/body_type", "sanning.stamp.trace/v1").remove("/body/events").remove("/body/declaration").reseal()
    }
}
