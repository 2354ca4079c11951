//! Samples of one `sanning.agent/1` record that breaks a rule. It is signed that way, and nothing changes afterwards.

use serde_json::json;

use super::agent_runs::{CLOSED, DECISION, TOOL_ENDED, build_edited_run, set_fields};
use crate::lab::json_pointer::{get_value_at, set_value_at_path};
use crate::lab::{AGENT_RECEIVED_EVENT_TYPE, AGENT_SENT_EVENT_TYPE};
use crate::report::{AgentCheck, AgentFinding, ConformanceReason, Reason};

samples! {
    "unknown-field": "A decision record has a field that the format does not define. Nothing was changed.",
        Failed, [ConformanceReason::UnknownField, AgentCheck::FollowsRules],
        set_fields!(DECISION, "metadata.cost_center" = "retail");
    "unknown-version": "A record names a later version of the format, so its fields are not checked.",
        Incomplete, [ConformanceReason::EventSchemaUnknown, Reason::VersionNotKnown],
        set_fields!(AGENT_RECEIVED_EVENT_TYPE, "extras.event_schema" = "sanning.agent/1.1");
    "type-not-in-set": "A record has a type of the builder's own.",
        Failed, [ConformanceReason::EventTypeNotInSet], set_fields!(DECISION, "event_type" = "claims.decision");
    "version-misplaced": "A plain event record names the agent format.",
        Failed, [ConformanceReason::EventSchemaMisplaced], set_fields!(DECISION, "event_type" = "event");
    "version-missing": "An agent record names no version.",
        Failed, [ConformanceReason::EventSchemaMissing], set_fields!(DECISION, "extras" = {});
    "version-invalid": "A record spells its version sanning.agent/1.0.",
        Failed, [ConformanceReason::EventSchemaInvalid],
        set_fields!(DECISION, "extras.event_schema" = "sanning.agent/1.0");
    "field-missing": "A decision record does not name its decision.",
        Failed, [ConformanceReason::MissingField], set_fields!(DECISION, "metadata.decision" = {});
    "value-invalid": "A record has a data mode that the format does not define.",
        Failed, [ConformanceReason::BadValue], set_fields!(DECISION, "context.data_mode" = "secret");
    "hidden-field-shown": "A tool's name is listed as hidden, and is in the record.",
        Failed, [ConformanceReason::HiddenFieldPresent],
        set_fields!(TOOL_ENDED, "context.hidden" = { "gen_ai.tool.name": "0".repeat(64) });
    "revealed-field-absent": "A decision's value is listed as revealed, and is not in the record.",
        Failed, [ConformanceReason::RevealedFieldAbsent], set_fields!(DECISION, "context.revealed" = ["decision.value"]);
    "revealed-field-unlisted": "A decision's value is in the record, and is not listed as revealed.",
        Failed, [ConformanceReason::RevealedFieldUnlisted], set_fields!(DECISION, "metadata.decision.value" = "approve");
    "capture-declared-late": "What the adapter cannot record is declared partway through a run.",
        Failed, [ConformanceReason::CaptureNotAtHead],
        set_fields!(DECISION, "metadata.capture.not_captured" = ["agent.error"]);
    "file-parts-exceed-parts": "A sent record counts one file in a message with no parts.",
        Failed, [ConformanceReason::FilePartsExceedParts, AgentFinding::NonconformingRecord],
        set_fields!(AGENT_SENT_EVENT_TYPE, "metadata.handoff.file_parts" = 1);
    "unchecked-parts-unlisted": "A received record counts an unchecked part and does not list it.",
        Failed, [ConformanceReason::UncheckedHeldPartsMissing],
        set_fields!(AGENT_RECEIVED_EVENT_TYPE, "context.unchecked_held_part_count" = 1);
    "unchecked-parts-miscounted": "A received record counts two unchecked parts and lists one.",
        Failed, [ConformanceReason::UncheckedHeldPartsMismatch],
        set_fields!(AGENT_RECEIVED_EVENT_TYPE, "context.unchecked_held_part_count" = 2, "metadata.handoff.unchecked_held_parts" = [0]);
    "unchecked-parts-exceed-files": "A received record has an unchecked part in a message with no files.",
        Failed, [ConformanceReason::UncheckedHeldPartsExceedFileParts],
        set_fields!(AGENT_RECEIVED_EVENT_TYPE, "context.unchecked_held_part_count" = 1, "metadata.handoff.unchecked_held_parts" = [0]);
    "unchecked-part-out-of-range": "A received record lists an unchecked part past the end of the message.",
        Failed, [ConformanceReason::PartIndexOutOfRange],
        set_fields!(
            AGENT_RECEIVED_EVENT_TYPE,
            "context.unchecked_held_part_count" = 1,
            "metadata.handoff" = { "parts": 1, "file_parts": 1, "unchecked_held_parts": [5] }
        );
    "closing-miscounted": "A closing record's count is not the length of its list.",
        Failed, [ConformanceReason::ClosingCountMismatch], set_fields!(CLOSED, "metadata.closing.record_count" = 1);
    "file-failure-unexplained": "A file record says that reading failed, and gives no reason.",
        Failed, [ConformanceReason::ArtifactReasonMismatch], set_fields!("agent.file", "metadata.outcome.status" = "failed");
    "end-of-another-type": "An approval's answer names a tool call as its start.",
        Failed, [ConformanceReason::PairTypeMismatch],
        || build_edited_run("agent.approval.resolved", |record| {
            let tool_call_id = get_value_at(record, "/metadata/approval/subject_event_id").clone();
            set_value_at_path(record, "metadata.run.started_event_id", tool_call_id);
        });
    "end-in-another-run": "A tool call ends under another run id than it started with.",
        Failed, [ConformanceReason::PairRunMismatch], set_fields!(TOOL_ENDED, "metadata.run.run_id" = "other-run");
    "end-of-another-call": "A tool call ends under another call id than it started with.",
        Failed, [ConformanceReason::PairCallMismatch], set_fields!(TOOL_ENDED, "metadata.gen_ai.tool.call.id" = "call_other");
    "end-of-another-tool": "A tool call ends under another tool name than it started with.",
        Failed, [ConformanceReason::PairFieldMismatch], set_fields!(TOOL_ENDED, "metadata.gen_ai.tool.name" = "send-email");
}
