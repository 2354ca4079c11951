//! Steps 1 to 5 of the `sanning.agent/1` record reading (agent events spec §10), which need only the record itself.
//! `evaluate::runs` adds steps 6 and 7.

mod agent_record;
mod cross_field;
mod event_type;
mod formats;
mod schema;
mod validator;

pub(crate) use agent_record::{AgentRecord, Details, Operation, TOOL_CALL_ID_PATH, get_pair_field_paths};
pub(crate) use event_type::EventType;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::json::Value;
use crate::report::{ConformanceReason, Violation};

const EVENT_TYPE_POINTER: &str = "/event_type";
const EVENT_SCHEMA_POINTER: &str = "/extras/event_schema";

/// The event types that the envelope profile defines outside the agent vocabulary (§3).
const NON_AGENT_TYPES: [&str; 7] =
    ["event", "checkpoint", "declaration", "runner.run_opened", "runner.run_closed", "runner.egress", "runner.relay"];

/// The result of steps 1 to 5 for one record.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) enum Validation {
    /// An agent record that passed every step.
    Conforming(Box<AgentRecord>),
    /// A record of one of the `NON_AGENT_TYPES` that passed step 1.
    NonAgent,
    /// The first reason found. `event_schema_unknown` means that the record could not be checked.
    Rejected(Box<Violation>),
}

impl Validation {
    /// Runs steps 1 to 5 on `record`, stopping at the first reason.
    pub(crate) fn validate_record(record: Value<'_>) -> Self {
        let type_name = record.get_member("event_type").as_str().unwrap_or_default();
        let result = if NON_AGENT_TYPES.contains(&type_name) {
            check_non_agent_record(record).map(|()| Self::NonAgent)
        } else {
            check_agent_record(record, type_name).map(|agent_record| Self::Conforming(Box::new(agent_record)))
        };
        result.unwrap_or_else(|violation| Self::Rejected(Box::new(violation)))
    }
}

/// Whether `record` has `extras.event_schema`, with any value.
pub(crate) fn has_event_schema(record: Value<'_>) -> bool {
    record.get_path("extras.event_schema").is_present()
}

/// Converts a dotted path under `metadata` to a JSON pointer.
pub(crate) fn format_metadata_pointer(path: &str) -> String {
    format!("/metadata/{}", path.replace('.', "/"))
}

fn check_non_agent_record(record: Value<'_>) -> Result<(), Violation> {
    require_condition(!has_event_schema(record), ConformanceReason::EventSchemaMisplaced, EVENT_SCHEMA_POINTER)?;
    let is_valid_salt = super::fields::is_absent_or_valid(record.get_path("context.salt"), formats::is_salt);
    require_condition(is_valid_salt, ConformanceReason::BadValue, "/context/salt")
}

fn check_agent_record(record: Value<'_>, type_name: &str) -> Result<AgentRecord, Violation> {
    require_condition(type_name.starts_with("agent."), ConformanceReason::EventTypeNotInSet, EVENT_TYPE_POINTER)?;

    // The version precedes the type, so that a type added by a later version is unchecked rather than invalid.
    require_condition(has_event_schema(record), ConformanceReason::EventSchemaMissing, EVENT_SCHEMA_POINTER)?;
    let version = record.get_path("extras.event_schema").as_str().unwrap_or_default();
    require_condition(
        formats::is_schema_version(version),
        ConformanceReason::EventSchemaInvalid,
        EVENT_SCHEMA_POINTER,
    )?;
    require_condition(version == schema::SCHEMA_VERSION, ConformanceReason::EventSchemaUnknown, EVENT_SCHEMA_POINTER)?;

    let event_type = EventType::parse_name(type_name)
        .ok_or_else(|| Violation::new(ConformanceReason::EventTypeNotInSet, EVENT_TYPE_POINTER.to_owned()))?;
    validator::validate_record(record, &schema::RECORD, event_type)?;
    cross_field::check_cross_field_rules(record, event_type)?;
    Ok(AgentRecord::parse_record(record, event_type))
}

/// Returns a violation of `reason` at `pointer` unless `is_satisfied`.
fn require_condition(is_satisfied: bool, reason: ConformanceReason, pointer: &str) -> Result<(), Violation> {
    if is_satisfied { Ok(()) } else { Err(Violation::new(reason, pointer.to_owned())) }
}
