//! The title, summary and searchable text of a record. The record can be malformed, so every field is optional.

use crate::json::Value;
use crate::report::record_index::Title;
use crate::report::{Hex32, RecordCategory};
use crate::sanning::parse::conformance::EventType;
use crate::sanning::parse::fields::{parse_hex32, read_truncated_string};
use crate::util::text::truncate_text;

/// The members of `metadata` that hold only ids and counters, which a search for a number would match by chance.
const UNSEARCHED_MEMBERS: [&str; 4] = ["closing", "handoff", "otel", "run"];

/// Returns the title of `record`, and its summary: `LABEL: NAME (STATUS)`, without the parts that it does not have.
pub(super) fn describe_record(record: Value<'_>) -> (Title, String) {
    let type_name = record.get_member("event_type").as_str().unwrap_or("Record without a type");
    let (metadata, event_type) = (record.get_member("metadata"), EventType::parse_name(type_name));
    match (event_type, type_name) {
        (Some(EventType::HandoffSent), _) | (_, "handoff.sent") => describe_handoff(record, "sent to"),
        (Some(EventType::HandoffReceived), _) | (_, "handoff.received") => describe_handoff(record, "received from"),
        (Some(event_type), _) => {
            let (label, name_path, status_path) = get_summary_fields(event_type);
            let read_field = |path: &str| read_truncated_string(metadata.get_path(path));
            let name = name_path.and_then(|path| {
                let is_hidden = record.get_path("context.hidden").get_member(path).is_present();
                read_field(path).or(is_hidden.then(|| "name hidden".to_owned()))
            });
            let mut title = Title {
                status: status_path.and_then(read_field),
                file_name: read_field("artifact.name"),
                ..Title::new(get_category(event_type), label, name)
            };
            let summary = join_parts(label, title.name.as_deref(), title.status.as_deref());
            if title.category == RecordCategory::Approval {
                title.name = title.name.map(|actor| format!("approver: {actor}"));
            }
            (title, summary)
        }
        (None, _) => {
            let category = RecordCategory::infer_from_type(type_name).unwrap_or(RecordCategory::Step);
            let run_name = read_truncated_string(metadata.get_path("run.name"));
            let summary = join_parts(type_name, run_name.as_deref(), None);
            (Title::new(category, category.get_label(), run_name.or(Some(truncate_text(type_name)))), summary)
        }
    }
}

/// The strings and numbers under `metadata`, one per line. They include each revealed field.
pub(super) fn collect_search_text(record: Value<'_>) -> String {
    let members = record.get_member("metadata").iter_members().filter(|(name, _)| !UNSEARCHED_MEMBERS.contains(name));
    let (mut pending_values, mut search_text): (Vec<_>, _) = (members.map(|(_, value)| value).collect(), String::new());
    while let Some(value) = pending_values.pop() {
        pending_values.extend(value.iter_members().map(|(_, member)| member).chain(value.iter_items()));
        search_text.extend(value.as_str().or(value.as_number_text()).into_iter().flat_map(|text| [text, "\n"]));
    }
    search_text
}

fn get_category(event_type: EventType) -> RecordCategory {
    match event_type {
        EventType::RunOpened | EventType::RunClosed => RecordCategory::Run,
        EventType::StepStarted | EventType::StepEnded | EventType::StepOccurred => RecordCategory::Step,
        EventType::ModelCallStarted | EventType::ModelCallEnded => RecordCategory::ModelCall,
        EventType::ToolCallStarted | EventType::ToolCallEnded => RecordCategory::ToolCall,
        EventType::RetrievalStarted | EventType::RetrievalEnded => RecordCategory::Retrieval,
        EventType::ApprovalRequested | EventType::ApprovalResolved => RecordCategory::Approval,
        EventType::HandoffSent | EventType::HandoffReceived => RecordCategory::Message,
        EventType::Decision => RecordCategory::Decision,
        EventType::File => RecordCategory::File,
        EventType::Error => RecordCategory::Error,
        EventType::Custom => RecordCategory::Other,
    }
}

/// The label of `event_type`, and the paths under `metadata` of its name and its status.
fn get_summary_fields(event_type: EventType) -> (&'static str, Option<&'static str>, Option<&'static str>) {
    const RUN_NAME: Option<&str> = Some("run.name");
    const TOOL_NAME: Option<&str> = Some("gen_ai.tool.name");
    const ACTOR: Option<&str> = Some("approval.actor");
    const STATUS: Option<&str> = Some("outcome.status");
    match event_type {
        EventType::RunOpened => ("Run opened", RUN_NAME, None),
        EventType::RunClosed => ("Run closed", None, Some("closing.outcome.observed.status")),
        EventType::StepStarted => ("Step started", RUN_NAME, None),
        EventType::StepEnded => ("Step ended", RUN_NAME, STATUS),
        EventType::StepOccurred => ("Step occurred", RUN_NAME, Some("run.source_type")),
        EventType::ModelCallStarted => ("Model call started", Some("gen_ai.request.model"), None),
        EventType::ModelCallEnded => ("Model call ended", Some("gen_ai.response.model"), STATUS),
        EventType::ToolCallStarted => ("Tool call started", TOOL_NAME, None),
        EventType::ToolCallEnded => ("Tool call ended", TOOL_NAME, STATUS),
        EventType::RetrievalStarted => ("Retrieval started", RUN_NAME, None),
        EventType::RetrievalEnded => ("Retrieval ended", RUN_NAME, STATUS),
        EventType::ApprovalRequested => ("Approval requested", ACTOR, None),
        EventType::ApprovalResolved => ("Approval answered", ACTOR, Some("approval.verdict")),
        EventType::HandoffSent | EventType::HandoffReceived => ("Message", None, None),
        EventType::Decision => ("Decision", Some("decision.name"), None),
        EventType::File => ("File", Some("artifact.name"), STATUS),
        EventType::Error => ("Error", Some("error.type"), None),
        EventType::Custom => ("Custom event", Some("custom.name"), None),
    }
}

fn describe_handoff(record: Value<'_>, direction: &str) -> (Title, String) {
    let event = record.get_member("event");
    let number = event.get_member("sequence").as_u64().map(|sequence| format!(" {sequence}")).unwrap_or_default();
    let counterparty = match parse_hex32(event.get_member("counterparty_public_key")) {
        Some(key) => format!("key {}", Hex32(key)),
        None => "an unreadable key".to_owned(),
    };
    let (name, status) = (format!("{direction} {counterparty}"), read_truncated_string(event.get_member("outcome")));
    let summary = join_parts(&format!("Message{number} {name}"), None, status.as_deref());
    (Title { status, ..Title::new(RecordCategory::Message, "Message", Some(name)) }, summary)
}

fn join_parts(label: &str, name: Option<&str>, status: Option<&str>) -> String {
    let name = name.map(|name| format!(": {}", truncate_text(name))).unwrap_or_default();
    let status = status.map(|status| format!(" ({})", truncate_text(status))).unwrap_or_default();
    format!("{}{name}{status}", truncate_text(label))
}
