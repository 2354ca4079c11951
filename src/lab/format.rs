//! The two record formats, and the members that `sanning.agent/1` adds to every record.

use serde_json::{Value, json};

use super::json_pointer::{get_value_at, set_value_at_path};
use super::{AGENT_RECEIVED_EVENT_TYPE, AGENT_SENT_EVENT_TYPE, Agent, RECEIVED_EVENT_TYPE, SENT_EVENT_TYPE};
use crate::report::Side;

const EVENT_SCHEMA: &str = "sanning.agent/1";
const SALT_BYTES: usize = 16;

/// The format of the records that an agent signs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RecordFormat {
    /// The format of Sanning's SDK up to 0.19: `handoff.sent`, `handoff.received`, and steps of any type.
    #[default]
    Legacy,
    /// `sanning.agent/1`, which the SDK writes from 0.20.
    AgentEvents,
}

impl RecordFormat {
    /// Returns the event type of the hand-off record of `side`.
    pub fn get_handoff_type(self, side: Side) -> &'static str {
        match (self, side) {
            (Self::Legacy, Side::Sent) => SENT_EVENT_TYPE,
            (Self::Legacy, Side::Received) => RECEIVED_EVENT_TYPE,
            (Self::AgentEvents, Side::Sent) => AGENT_SENT_EVENT_TYPE,
            (Self::AgentEvents, Side::Received) => AGENT_RECEIVED_EVENT_TYPE,
        }
    }
}

/// Returns the side that `event_type` names in either format.
pub(super) fn parse_side(event_type: &str) -> Option<Side> {
    match event_type {
        SENT_EVENT_TYPE | AGENT_SENT_EVENT_TYPE => Some(Side::Sent),
        RECEIVED_EVENT_TYPE | AGENT_RECEIVED_EVENT_TYPE => Some(Side::Received),
        _ => None,
    }
}

/// Sets `metadata.handoff` of `record` to the part counts of `message_bytes` (agent events spec §5.7).
pub(super) fn set_part_counts(record: &mut Value, message_bytes: &[u8]) {
    let message: Value = serde_json::from_slice(message_bytes).unwrap_or_default();
    let parts = get_value_at(&message, "/parts").as_array().map_or(&[][..], Vec::as_slice);
    let is_file_part = |part: &&Value| {
        get_value_at(part, "/kind") == "file" || ["/raw", "/url"].iter().any(|name| !get_value_at(part, name).is_null())
    };
    let counts = json!({ "parts": parts.len(), "file_parts": parts.iter().filter(is_file_part).count() });
    set_value_at_path(record, "metadata.handoff", counts);
}

impl Agent {
    /// Adds the members that `sanning.agent/1` requires of every record, except its position in a run.
    pub(super) fn add_agent_members(&self, record: &mut Value) {
        let random_bytes = self.world.derive_bytes("salt", &format!("{} {}", self.name, self.records.len()));
        let scope = json!({
            "name": "handoff-check-lab",
            "version": "1.0.0",
            "schema_url": "https://opentelemetry.io/schemas/1.41.0",
        });
        set_value_at_path(record, "context.data_mode", "private");
        set_value_at_path(record, "context.salt", random_bytes.first_chunk::<SALT_BYTES>().map(const_hex::encode));
        set_value_at_path(record, "metadata.otel.scope", scope);
        set_value_at_path(record, "extras.event_schema", EVENT_SCHEMA);
    }
}
