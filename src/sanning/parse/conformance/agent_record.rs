//! The fields of a conforming record that steps 6 and 7 use.

use borsh::{BorshDeserialize, BorshSerialize};

use super::event_type::{EventType, TypeSet};
use super::schema::DATA_MODES;
use crate::crypto::ed25519::PublicKey;
use crate::crypto::{Digest, compute_sha256};
use crate::json::Value;
use crate::report::Hex32;
use crate::sanning::parse::fields::parse_hex32;
use crate::util::static_str;

const TOOL_NAME_PATH: &str = "gen_ai.tool.name";

/// The path of the pair field whose mismatch has its own reason, `pair_call_mismatch`.
pub(crate) const TOOL_CALL_ID_PATH: &str = "gen_ai.tool.call.id";

/// A `sanning.agent/1` record that passed steps 1 to 5.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct AgentRecord {
    pub(crate) event_type: EventType,
    pub(crate) root_run_id: Box<str>,
    pub(crate) seq: u64,
    #[borsh(deserialize_with = "static_str::read_str")]
    pub(crate) data_mode: &'static str,
    pub(crate) is_plumbing: bool,
    pub(crate) is_content_scrubbed: bool,
    /// `capture.not_captured`.
    pub(crate) uncaptured_types: TypeSet,
    pub(crate) details: Details,
}

/// The fields that depend on the event type.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) enum Details {
    Start(Operation),
    End {
        operation: Operation,
        started_event_id: Option<Box<str>>,
        /// Whether it is the end of a tool call that executed: `completed` or `failed`.
        is_executed_tool_call: bool,
        /// Whether it is an approval resolved as `rejected` or `responded`.
        is_refusal: bool,
    },
    /// The ids that it lists are in `Record::listed_ids`.
    Closing {
        is_completed: bool,
    },
    Handoff {
        counterparty: PublicKey,
        message_hash: Digest,
        part_counts: [u64; 2],
    },
    Other,
}

/// The fields on which the start and the end of an operation must agree (agent events spec §9.1). An absent field is
/// the empty string, which is not a valid value of any of them.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct Operation {
    pub(crate) start_type: EventType,
    pub(crate) run_id: Box<str>,
    pub(crate) conversation_id: Box<str>,
    /// The values at the paths of `get_pair_field_paths`.
    pub(crate) pair_fields: [Box<str>; 3],
}

impl AgentRecord {
    /// `record` must have passed step 4 as `event_type`.
    pub(super) fn parse_record(record: Value<'_>, event_type: EventType) -> Self {
        let (context, metadata) = (record.get_member("context"), record.get_member("metadata"));
        let (run, data_mode) = (metadata.get_member("run"), context.get_member("data_mode").as_str());
        let uncaptured_names = metadata.get_path("capture.not_captured").iter_items();
        let uncaptured_types: Vec<_> =
            uncaptured_names.filter_map(|name| EventType::parse_name(name.as_str()?)).collect();
        Self {
            event_type,
            root_run_id: copy_string(run.get_member("root_run_id")),
            seq: run.get_member("seq").as_u64().unwrap_or_default(),
            data_mode: DATA_MODES.iter().find(|name| data_mode == Some(name)).copied().unwrap_or_default(),
            is_plumbing: run.get_member("plumbing").is_present(),
            is_content_scrubbed: context.get_member("content_scrubbed").is_present(),
            uncaptured_types: TypeSet::from_types(&uncaptured_types),
            details: Details::parse_details(record, event_type),
        }
    }
}

impl Details {
    fn parse_details(record: Value<'_>, event_type: EventType) -> Self {
        let metadata = record.get_member("metadata");
        let get_string = |path: &str| metadata.get_path(path).as_str();
        match (event_type, event_type.get_start_type()) {
            (_, Some(start_type)) if start_type == event_type => {
                Self::Start(Operation::parse_fields(record, start_type))
            }
            (_, Some(start_type)) => Self::End {
                operation: Operation::parse_fields(record, start_type),
                started_event_id: get_string("run.started_event_id").map(Box::from),
                is_executed_tool_call: event_type == EventType::ToolCallEnded
                    && matches!(get_string("outcome.status"), Some("completed" | "failed")),
                is_refusal: matches!(get_string("approval.verdict"), Some("rejected" | "responded")),
            },
            (EventType::RunClosed, _) => {
                Self::Closing { is_completed: get_string("closing.outcome.observed.status") == Some("completed") }
            }
            (EventType::HandoffSent | EventType::HandoffReceived, _) => Self::Handoff {
                counterparty: parse_hex32(record.get_path("event.counterparty_public_key")).unwrap_or_default(),
                message_hash: parse_hex32(record.get_path("event.message_hash")).unwrap_or_default(),
                part_counts: ["handoff.parts", "handoff.file_parts"]
                    .map(|path| metadata.get_path(path).as_u64().unwrap_or_default()),
            },
            _ => Self::Other,
        }
    }
}

impl Operation {
    fn parse_fields(record: Value<'_>, start_type: EventType) -> Self {
        let metadata = record.get_member("metadata");
        let parse_pair_field = |path: Option<&str>| match path {
            Some(TOOL_NAME_PATH) => compute_commitment(record, TOOL_NAME_PATH),
            Some(path) => copy_string(metadata.get_path(path)),
            None => Box::default(),
        };
        Self {
            start_type,
            run_id: copy_string(metadata.get_path("run.run_id")),
            conversation_id: copy_string(metadata.get_path("gen_ai.conversation.id")),
            pair_fields: get_pair_field_paths(start_type).map(parse_pair_field),
        }
    }

    /// `approval.subject_event_id`, if this is an approval.
    pub(crate) fn get_approval_subject(&self) -> Option<&str> {
        let [subject_event_id, ..] = &self.pair_fields;
        (self.start_type == EventType::ApprovalRequested).then_some(subject_event_id)
    }
}

/// The paths under `metadata` that identify an operation of `start_type`, in the order in which step 7a compares them.
/// The first two are required by the schema. The last is optional, and is compared only if both records have it.
pub(crate) fn get_pair_field_paths(start_type: EventType) -> [Option<&'static str>; 3] {
    match start_type {
        EventType::ModelCallStarted => [Some("gen_ai.operation.name"), None, Some("gen_ai.provider.name")],
        EventType::ToolCallStarted => [Some(TOOL_CALL_ID_PATH), None, Some(TOOL_NAME_PATH)],
        EventType::ApprovalRequested => {
            [Some("approval.subject_event_id"), Some("approval.actor"), Some("approval.policy_hash")]
        }
        _ => [None; 3],
    }
}

/// The hex SHA-256 of the canonical value of the hidable field at `path`, whether it is present or hidden (§6).
fn compute_commitment(record: Value<'_>, path: &str) -> Box<str> {
    match record.get_member("metadata").get_path(path).to_canonical() {
        Ok(canonical_bytes) => Hex32(compute_sha256(&canonical_bytes)).to_string().into(),
        Err(_) => copy_string(record.get_path("context.hidden").get_member(path)),
    }
}

fn copy_string(value: Value<'_>) -> Box<str> {
    value.as_str().unwrap_or_default().into()
}
