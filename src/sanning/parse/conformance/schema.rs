//! The fields of every `sanning.agent/1` event type (agent events spec §4 and §5), as one table.
//!
//! Each field names the event types that allow it and those that require it. The fields of an object are sorted by
//! name, which `validator` relies on.

use super::event_type::{EventType, TypeSet};
use super::formats::{
    is_content_ref, is_dotted_name, is_lower_hex, is_otel_id, is_package_name, is_printable, is_provider_id, is_salt,
    is_semver, is_utc_time,
};
use super::validator::{ArrayRule, Field, Rule};
use crate::json::Value;
use crate::sanning::parse::fields::{is_event_id, is_identifier, parse_hex32};

/// The only vocabulary version that this table describes.
pub(super) const SCHEMA_VERSION: &str = "sanning.agent/1";

pub(super) const DATA_MODES: &[&str] = &["private", "standard", "full"];

const ALL: TypeSet = TypeSet::ALL;
const RUN_OPENED: TypeSet = TypeSet::from_types(&[EventType::RunOpened]);
const RUN_CLOSED: TypeSet = TypeSet::from_types(&[EventType::RunClosed]);
const STEP_STARTED: TypeSet = TypeSet::from_types(&[EventType::StepStarted]);
const STEP_ENDED: TypeSet = TypeSet::from_types(&[EventType::StepEnded]);
const STEP_OCCURRED: TypeSet = TypeSet::from_types(&[EventType::StepOccurred]);
const MODEL_STARTED: TypeSet = TypeSet::from_types(&[EventType::ModelCallStarted]);
const MODEL_ENDED: TypeSet = TypeSet::from_types(&[EventType::ModelCallEnded]);
const TOOL_STARTED: TypeSet = TypeSet::from_types(&[EventType::ToolCallStarted]);
const TOOL_ENDED: TypeSet = TypeSet::from_types(&[EventType::ToolCallEnded]);
const RETRIEVAL_STARTED: TypeSet = TypeSet::from_types(&[EventType::RetrievalStarted]);
const RETRIEVAL_ENDED: TypeSet = TypeSet::from_types(&[EventType::RetrievalEnded]);
const APPROVAL_REQUESTED: TypeSet = TypeSet::from_types(&[EventType::ApprovalRequested]);
const APPROVAL_RESOLVED: TypeSet = TypeSet::from_types(&[EventType::ApprovalResolved]);
const HANDOFF_SENT: TypeSet = TypeSet::from_types(&[EventType::HandoffSent]);
const HANDOFF_RECEIVED: TypeSet = TypeSet::from_types(&[EventType::HandoffReceived]);
const DECISION: TypeSet = TypeSet::from_types(&[EventType::Decision]);
const FILE: TypeSet = TypeSet::from_types(&[EventType::File]);
const ERROR: TypeSet = TypeSet::from_types(&[EventType::Error]);
const CUSTOM: TypeSet = TypeSet::from_types(&[EventType::Custom]);

const RUN: TypeSet = RUN_OPENED.union(RUN_CLOSED);
const STEP: TypeSet = STEP_STARTED.union(STEP_ENDED).union(STEP_OCCURRED);
const MODEL: TypeSet = MODEL_STARTED.union(MODEL_ENDED);
const TOOL: TypeSet = TOOL_STARTED.union(TOOL_ENDED);
const RETRIEVAL: TypeSet = RETRIEVAL_STARTED.union(RETRIEVAL_ENDED);
const APPROVAL: TypeSet = APPROVAL_REQUESTED.union(APPROVAL_RESOLVED);
const HANDOFF: TypeSet = HANDOFF_SENT.union(HANDOFF_RECEIVED);
const ENDED: TypeSet = STEP_ENDED.union(MODEL_ENDED).union(TOOL_ENDED).union(RETRIEVAL_ENDED);
const WITH_OPERATION_NAME: TypeSet = RUN.union(MODEL).union(TOOL).union(RETRIEVAL);
const WITH_RUN_NAME: TypeSet = RUN_OPENED.union(STEP).union(MODEL).union(TOOL).union(RETRIEVAL);
const WITH_ERROR: TypeSet = ENDED.union(ERROR);

const ANY: Rule = Rule::Value(|_| true);
const TRUE: Rule = Rule::Value(|value| value.as_bool() == Some(true));
const NUMBER: Rule = Rule::Value(|value| value.as_f64().is_some_and(f64::is_finite));
const INTEGER: Rule = Rule::Value(|value| value.as_i64().is_some());
const COUNT: Rule = Rule::Value(|value| value.as_u64().is_some());
const POSITIVE_COUNT: Rule = Rule::Value(|value| value.as_u64().is_some_and(|count| count > 0));
const STRING: Rule = Rule::String(|_| true);
const ID: Rule = Rule::String(is_identifier);
const EVENT_ID: Rule = Rule::String(is_event_id);
const PROVIDER_ID: Rule = Rule::String(is_provider_id);
const LABEL: Rule = Rule::String(|text| is_printable(text, 128));
const TEXT: Rule = Rule::String(|text| is_printable(text, 256));
const LOCATOR: Rule = Rule::String(|text| is_printable(text, 2048));
const DOTTED_NAME: Rule = Rule::String(is_dotted_name);
const UTC_TIME: Rule = Rule::String(is_utc_time);
const LOWER_HEX32: Rule = Rule::String(|text| is_lower_hex(text, 64));
const HEX32: Rule = Rule::Value(|value| parse_hex32(value).is_some());

const fn require_field(name: &'static str, event_types: TypeSet, rule: Rule) -> Field {
    Field { name, allowed_types: event_types, required_types: event_types, rule }
}

const fn allow_field(name: &'static str, event_types: TypeSet, rule: Rule) -> Field {
    Field { name, allowed_types: event_types, required_types: TypeSet::EMPTY, rule }
}

const fn build_set_rule(min_length: usize, max_length: usize, item_rule: Rule) -> ArrayRule {
    ArrayRule { min_length, max_length, has_unique_items: true, item_rule }
}

/// The rule for a whole record. A nested field's event types apply only where its parent is allowed.
pub(super) static RECORD: Rule = Rule::Constrained(&Rule::Object(RECORD_FIELDS), has_required_chain_key);

const RECORD_FIELDS: &[Field] = &[
    require_field("context", ALL, Rule::Object(CONTEXT_FIELDS)),
    require_field("event", ALL.difference(HANDOFF), Rule::Object(CONTENT_EVENT_FIELDS)),
    require_field("event", HANDOFF, Rule::Object(HANDOFF_EVENT_FIELDS)),
    // Step 3 has checked its value.
    require_field("event_type", ALL, ANY),
    require_field("extras", ALL, Rule::Object(&[require_field("event_schema", ALL, Rule::Enum(&[SCHEMA_VERSION]))])),
    require_field("metadata", ALL, Rule::Object(METADATA_FIELDS)),
    require_field("payload_version", ALL, Rule::Value(|value| value.as_u64() == Some(1))),
    require_field("previous_hash", ALL, Rule::String(|text| text == "GENESIS" || is_lower_hex(text, 64))),
    require_field("spec_version", ALL, Rule::Enum(&["sanning.events/v2"])),
    require_field("subject", ALL, Rule::Object(SUBJECT_FIELDS)),
];

const SUBJECT_FIELDS: &[Field] = &[
    allow_field("agent_id", ALL, ID),
    allow_field("name", ALL, ID),
    require_field("type", ALL, Rule::Enum(&["agent"])),
];

const CONTENT_EVENT_FIELDS: &[Field] = &[
    require_field("content_hash", ALL, LOWER_HEX32),
    allow_field("content_length", ALL, COUNT),
    allow_field("ref", ALL, Rule::String(is_content_ref)),
];

const HANDOFF_EVENT_FIELDS: &[Field] = &[
    require_field("content_type", ALL, LABEL),
    require_field("counterparty_public_key", ALL, LOWER_HEX32),
    allow_field("message_bytes_hash", ALL, HEX32),
    require_field("message_hash", ALL, HEX32),
    require_field("outcome", HANDOFF_RECEIVED, Rule::Enum(&["accepted", "rejected", "failed"])),
    require_field("sequence", ALL, POSITIVE_COUNT),
];

const CONTEXT_FIELDS: &[Field] = &[
    allow_field("case_id", ALL, ID),
    allow_field("chain_key", ALL, ID),
    allow_field("content_scrubbed", ALL.difference(HANDOFF).difference(FILE), TRUE),
    require_field("data_mode", ALL, Rule::Enum(DATA_MODES)),
    allow_field("hidden", collect_allowed_types(HIDABLE_FIELDS), Rule::Object(HIDABLE_FIELDS)),
    allow_field("in_reply_to", HANDOFF, HEX32),
    allow_field("protocol", HANDOFF, Rule::String(|text| is_printable(text, 64))),
    allow_field("revealed", collect_allowed_types(HASH_ONLY_FIELDS), Rule::FieldNames(HASH_ONLY_FIELDS)),
    require_field("salt", ALL, Rule::String(is_salt)),
    allow_field("unchecked_held_part_count", HANDOFF_RECEIVED, POSITIVE_COUNT),
];

/// The members of `context.hidden`: dotted paths under `metadata`, each mapped to the hash of its value (§6).
const HIDABLE_FIELDS: &[Field] = &[
    allow_field("artifact.destination", FILE, LOWER_HEX32),
    allow_field("artifact.name", FILE, LOWER_HEX32),
    allow_field("artifact.path", FILE, LOWER_HEX32),
    allow_field("artifact.source", FILE, LOWER_HEX32),
    allow_field("gen_ai.prompt.name", MODEL_STARTED, LOWER_HEX32),
    allow_field("gen_ai.tool.name", TOOL, LOWER_HEX32),
    allow_field("run.name", WITH_RUN_NAME, LOWER_HEX32),
];

/// The dotted paths under `metadata` that are present exactly when `context.revealed` lists them (§6), sorted.
pub(super) const HASH_ONLY_FIELDS: &[Field] = &[
    allow_field("approval.action", APPROVAL_REQUESTED, ANY),
    allow_field("approval.edited_action", APPROVAL_RESOLVED, ANY),
    allow_field("approval.notes", APPROVAL_RESOLVED, ANY),
    allow_field("approval.reviewer", APPROVAL_RESOLVED, ANY),
    allow_field("authority.principal", RUN_OPENED, ANY),
    allow_field("custom.value", CUSTOM, ANY),
    allow_field("decision.value", DECISION, ANY),
    allow_field("exception.message", WITH_ERROR, ANY),
    allow_field("gen_ai.input.messages", MODEL_STARTED, ANY),
    allow_field("gen_ai.output.messages", MODEL_ENDED, ANY),
    allow_field("gen_ai.retrieval.documents", RETRIEVAL_ENDED, ANY),
    allow_field("gen_ai.retrieval.query.text", RETRIEVAL_STARTED, ANY),
    allow_field("gen_ai.system_instructions", MODEL_STARTED, ANY),
    allow_field("gen_ai.tool.call.arguments", TOOL_STARTED, ANY),
    allow_field("gen_ai.tool.call.result", TOOL_ENDED, ANY),
];

const METADATA_FIELDS: &[Field] = &[
    require_field("approval", APPROVAL, Rule::Object(APPROVAL_FIELDS)),
    allow_field("artifact", FILE, Rule::Object(ARTIFACT_FIELDS)),
    allow_field("authority", RUN_OPENED, Rule::Object(AUTHORITY_FIELDS)),
    allow_field("capture", ALL, Rule::Object(&[require_field("not_captured", ALL, Rule::Array(&EVENT_TYPE_SET))])),
    require_field("closing", RUN, Rule::Object(CLOSING_FIELDS)),
    require_field("custom", CUSTOM, Rule::Object(CUSTOM_FIELDS)),
    require_field("decision", DECISION, Rule::Object(DECISION_FIELDS)),
    Field { required_types: ERROR, ..allow_field("error", WITH_ERROR, Rule::Object(ERROR_FIELDS)) },
    allow_field("exception", WITH_ERROR, Rule::Object(&[allow_field("message", ALL, STRING)])),
    Field { required_types: WITH_OPERATION_NAME, ..allow_field("gen_ai", ALL, Rule::Object(GEN_AI_FIELDS)) },
    require_field("handoff", HANDOFF, Rule::Object(HANDOFF_FIELDS)),
    allow_field("openai", MODEL_ENDED, Rule::Object(OPENAI_FIELDS)),
    require_field("otel", ALL, Rule::Object(OTEL_FIELDS)),
    require_field("outcome", ENDED.union(FILE), Rule::Object(OUTCOME_FIELDS)),
    allow_field("retrieval", RETRIEVAL_ENDED, Rule::Object(&[require_field("document_count", ALL, COUNT)])),
    require_field("run", RUN_OPENED, Rule::Object(RUN_FIELDS)),
    require_field(
        "run",
        ALL.difference(RUN_OPENED),
        Rule::Constrained(&Rule::Object(RUN_FIELDS), is_consistent_position),
    ),
];

const APPROVAL_FIELDS: &[Field] = &[
    allow_field("action", APPROVAL_REQUESTED, ANY),
    require_field("actor", ALL, Rule::Enum(&["human", "policy", "model"])),
    allow_field("edited_action", APPROVAL_RESOLVED, ANY),
    allow_field("notes", APPROVAL_RESOLVED, ANY),
    allow_field("policy_hash", ALL, LOWER_HEX32),
    allow_field("reviewer", APPROVAL_RESOLVED, ANY),
    require_field("subject_event_id", ALL, EVENT_ID),
    require_field("verdict", APPROVAL_RESOLVED, Rule::Enum(&["approved", "rejected", "edited", "responded"])),
];

const ARTIFACT_FIELDS: &[Field] = &[
    allow_field("byte_length", ALL, COUNT),
    allow_field("content_type", ALL, LABEL),
    allow_field("destination", ALL, LOCATOR),
    allow_field("name", ALL, TEXT),
    allow_field("path", ALL, LOCATOR),
    allow_field("reason", ALL, Rule::Enum(ARTIFACT_REASONS)),
    allow_field("role", ALL, Rule::Enum(&["input", "output"])),
    allow_field("source", ALL, LOCATOR),
    allow_field("tool_call_event_id", ALL, EVENT_ID),
];

const ARTIFACT_REASONS: &[&str] =
    &["outside_root", "not_found", "not_a_regular_file", "too_large", "read_failed", "path_reading_disabled"];

const AUTHORITY_FIELDS: &[Field] = &[
    allow_field("expires_at", ALL, UTC_TIME),
    allow_field("principal", ALL, ANY),
    allow_field("scope", ALL, Rule::Array(&build_set_rule(1, 32, LABEL))),
];

const EVENT_TYPE_SET: ArrayRule =
    build_set_rule(1, EventType::NAMES.len(), Rule::String(|name| EventType::parse_name(name).is_some()));

const CLOSING_FIELDS: &[Field] = &[
    require_field("outcome", RUN_CLOSED, Rule::Object(CLOSING_OUTCOME_FIELDS)),
    require_field("promised", RUN_OPENED, TRUE),
    require_field("record_count", RUN_CLOSED, COUNT),
    require_field("record_ids", RUN_CLOSED, Rule::Array(&build_set_rule(0, 65_536, EVENT_ID))),
];

const CLOSING_OUTCOME_FIELDS: &[Field] = &[
    require_field("observed", ALL, Rule::Object(CLOSING_STATUS_FIELDS)),
    allow_field("stated", ALL, Rule::Object(CLOSING_STATUS_FIELDS)),
];

const CLOSING_STATUS_FIELDS: &[Field] = &[
    allow_field("reason", ALL, Rule::Enum(&["error", "timeout", "cancelled", "interrupted", "policy"])),
    require_field("status", ALL, Rule::Enum(&["completed", "failed", "interrupted", "unknown"])),
];

const CUSTOM_FIELDS: &[Field] = &[require_field("name", ALL, DOTTED_NAME), allow_field("value", ALL, ANY)];

const DECISION_FIELDS: &[Field] = &[require_field("name", ALL, LABEL), allow_field("value", ALL, ANY)];

const ERROR_FIELDS: &[Field] = &[require_field("type", ALL, LABEL)];

const GEN_AI_FIELDS: &[Field] = &[
    allow_field("agent", ALL, Rule::Object(&[require_field("version", ALL, LABEL)])),
    allow_field("conversation", ALL, Rule::Object(&[require_field("id", ALL, ID)])),
    allow_field("input", MODEL_STARTED, Rule::Object(&[allow_field("messages", ALL, ANY)])),
    require_field("operation", WITH_OPERATION_NAME, Rule::Object(OPERATION_FIELDS)),
    allow_field("output", MODEL_ENDED, Rule::Object(&[allow_field("messages", ALL, ANY)])),
    allow_field("prompt", MODEL_STARTED, Rule::Object(&[allow_field("name", ALL, TEXT)])),
    allow_field("provider", MODEL, Rule::Object(&[require_field("name", ALL, Rule::Enum(PROVIDER_NAMES))])),
    allow_field("request", MODEL_STARTED, Rule::Object(REQUEST_FIELDS)),
    allow_field("response", MODEL_ENDED, Rule::Object(RESPONSE_FIELDS)),
    allow_field("retrieval", RETRIEVAL, Rule::Object(RETRIEVAL_FIELDS)),
    allow_field("system_instructions", MODEL_STARTED, ANY),
    require_field("tool", TOOL, Rule::Object(TOOL_FIELDS)),
    allow_field("usage", MODEL_ENDED, Rule::Object(USAGE_FIELDS)),
];

const OPERATION_FIELDS: &[Field] = &[
    require_field("name", RUN, Rule::Enum(&["invoke_agent"])),
    require_field("name", MODEL, Rule::Enum(&["chat", "text_completion", "generate_content", "embeddings"])),
    require_field("name", TOOL, Rule::Enum(&["execute_tool"])),
    require_field("name", RETRIEVAL, Rule::Enum(&["retrieval"])),
];

const PROVIDER_NAMES: &[&str] = &[
    "anthropic",
    "aws.bedrock",
    "azure.ai.inference",
    "azure.ai.openai",
    "cohere",
    "deepseek",
    "gcp.gemini",
    "gcp.gen_ai",
    "gcp.vertex_ai",
    "groq",
    "ibm.watsonx.ai",
    "mistral_ai",
    "openai",
    "openrouter",
    "perplexity",
    "x_ai",
];

const REQUEST_FIELDS: &[Field] = &[
    allow_field("max_tokens", ALL, COUNT),
    allow_field("model", ALL, TEXT),
    allow_field("seed", ALL, INTEGER),
    allow_field("temperature", ALL, NUMBER),
    allow_field("top_p", ALL, NUMBER),
];

const RESPONSE_FIELDS: &[Field] = &[
    allow_field("finish_reasons", ALL, Rule::Array(&FINISH_REASON_LIST)),
    allow_field("id", ALL, PROVIDER_ID),
    allow_field("model", ALL, TEXT),
];

const FINISH_REASON_LIST: ArrayRule =
    ArrayRule { min_length: 1, max_length: 16, has_unique_items: false, item_rule: LABEL };

const RETRIEVAL_FIELDS: &[Field] = &[
    allow_field("documents", RETRIEVAL_ENDED, ANY),
    allow_field("query", RETRIEVAL_STARTED, Rule::Object(&[allow_field("text", ALL, STRING)])),
];

const TOOL_FIELDS: &[Field] =
    &[require_field("call", ALL, Rule::Object(TOOL_CALL_FIELDS)), allow_field("name", ALL, TEXT)];

const TOOL_CALL_FIELDS: &[Field] = &[
    allow_field("arguments", TOOL_STARTED, ANY),
    require_field("id", ALL, PROVIDER_ID),
    allow_field("result", TOOL_ENDED, ANY),
];

const USAGE_FIELDS: &[Field] = &[
    allow_field("input_tokens", ALL, COUNT),
    allow_field("output_tokens", ALL, COUNT),
    allow_field("reasoning", ALL, Rule::Object(&[require_field("output_tokens", ALL, COUNT)])),
];

const HANDOFF_FIELDS: &[Field] = &[
    require_field("file_parts", ALL, COUNT),
    require_field("parts", ALL, COUNT),
    allow_field("sent_event_id", HANDOFF_RECEIVED, EVENT_ID),
    allow_field("unchecked_held_parts", HANDOFF_RECEIVED, Rule::Array(&build_set_rule(1, 1024, COUNT))),
];

const OPENAI_FIELDS: &[Field] =
    &[require_field("response", ALL, Rule::Object(&[require_field("system_fingerprint", ALL, LABEL)]))];

const OTEL_FIELDS: &[Field] = &[
    require_field("scope", ALL, Rule::Object(OTEL_SCOPE_FIELDS)),
    allow_field("span_id", ALL, Rule::String(|text| is_otel_id(text, 16))),
    allow_field("trace_id", ALL, Rule::String(|text| is_otel_id(text, 32))),
];

const OTEL_SCOPE_FIELDS: &[Field] = &[
    require_field("name", ALL, Rule::String(is_package_name)),
    require_field("schema_url", ALL, Rule::Enum(&["https://opentelemetry.io/schemas/1.41.0"])),
    require_field("version", ALL, Rule::String(is_semver)),
];

const OUTCOME_FIELDS: &[Field] = &[
    require_field("status", ENDED, Rule::Enum(&["completed", "failed", "interrupted", "skipped"])),
    require_field("status", FILE, Rule::Enum(&["completed", "failed"])),
];

const RUN_FIELDS: &[Field] = &[
    allow_field("client", MODEL, LABEL),
    allow_field("handoff_event_id", RUN_OPENED, EVENT_ID),
    allow_field("name", WITH_RUN_NAME, TEXT),
    allow_field("observed_started_at", ENDED, UTC_TIME),
    require_field("parent_run_id", ALL, Rule::Nullable(&ID)),
    allow_field("plumbing", STEP, TRUE),
    require_field("prev_event_id", RUN_OPENED, Rule::Value(|value| value.is_null_or_absent())),
    require_field("prev_event_id", ALL.difference(RUN_OPENED), Rule::Nullable(&EVENT_ID)),
    require_field("root_run_id", ALL, ID),
    require_field("run_id", ALL, ID),
    allow_field("runner_event_id", RUN_OPENED, EVENT_ID),
    require_field("seq", RUN_OPENED, Rule::Value(|value| value.as_u64() == Some(0))),
    require_field("seq", ALL.difference(RUN_OPENED), COUNT),
    allow_field("source_type", ALL.difference(RUN_CLOSED).difference(STEP_OCCURRED), LABEL),
    require_field("source_type", STEP_OCCURRED, DOTTED_NAME),
    require_field("started_event_id", ENDED.union(APPROVAL_RESOLVED), Rule::Nullable(&EVENT_ID)),
];

/// The event types that allow at least one of `fields`.
const fn collect_allowed_types(fields: &[Field]) -> TypeSet {
    match fields {
        [] => TypeSet::EMPTY,
        [first_field, other_fields @ ..] => first_field.allowed_types.union(collect_allowed_types(other_fields)),
    }
}

/// A `previous_hash` that is a hash requires `context.chain_key` (§4.3).
fn has_required_chain_key(record: Value<'_>) -> bool {
    let context = record.get_member("context");
    let is_chained = record.get_member("previous_hash").as_str().is_some_and(|text| is_lower_hex(text, 64));
    !is_chained || !context.is_object() || context.get_member("chain_key").is_present()
}

/// `prev_event_id` is `null` exactly when `seq` is 0 (§4.4).
fn is_consistent_position(run: Value<'_>) -> bool {
    let previous_event_id = run.get_member("prev_event_id");
    if run.get_member("seq").as_u64() == Some(0) {
        previous_event_id.as_str().is_none()
    } else {
        // An absent member is a `missing_field`, which outranks this error.
        !previous_event_id.is_null_or_absent()
    }
}

#[cfg(test)]
mod tests {
    use super::super::validator::iter_allowed_fields;
    use super::*;

    /// Appends the dotted path of every field under `rule` that `event_type` allows, in table order.
    fn collect_paths(rule: &Rule, event_type: EventType, prefix: &str, paths: &mut Vec<String>) {
        match rule {
            Rule::Constrained(inner_rule, _) => collect_paths(inner_rule, event_type, prefix, paths),
            Rule::Object(fields) | Rule::FieldNames(fields) => {
                let names: Vec<_> = iter_allowed_fields(fields, event_type).map(|field| field.name).collect();
                assert!(names.is_sorted_by(|left, right| left < right), "{event_type:?} {prefix}: {names:?}");
                for field in iter_allowed_fields(fields, event_type) {
                    paths.push(format!("{prefix}{}", field.name));
                    collect_paths(&field.rule, event_type, &format!("{prefix}{}.", field.name), paths);
                }
            }
            _ => {}
        }
    }

    #[test]
    fn fields_are_sorted_and_disclosure_paths_match_metadata() {
        for (event_type, name) in EventType::NAMES {
            assert_eq!(event_type.as_str(), name);
            let mut paths = Vec::new();
            collect_paths(&RECORD, event_type, "", &mut paths);
            for field in HIDABLE_FIELDS.iter().chain(HASH_ONLY_FIELDS) {
                let is_in_metadata = paths.contains(&format!("metadata.{}", field.name));
                assert_eq!(field.allowed_types.contains(event_type), is_in_metadata, "{name} {}", field.name);
            }
        }
    }
}
