//! Builds `sanning.agent/1` records, signs them into a pack and lists them. The `records` fuzz target uses it too.

use handoff_check::crypto::compute_sha256;
use handoff_check::lab::{self, File, Pack, World};
use handoff_check::list_records;
use handoff_check::report::{Conformance, Hex32, RecordList};
use serde_json::{Value, json};

/// The 19 event types, without the `agent.` prefix.
pub const EVENT_TYPES: [&str; 19] = [
    "run_opened",
    "run_closed",
    "step.started",
    "step.ended",
    "step.occurred",
    "model_call.started",
    "model_call.ended",
    "tool_call.started",
    "tool_call.ended",
    "retrieval.started",
    "retrieval.ended",
    "approval.requested",
    "approval.resolved",
    "handoff.sent",
    "handoff.received",
    "decision",
    "file",
    "error",
    "custom",
];

pub const SIGNERS: [&str; 2] = ["first", "second"];

/// A record with the envelope fields that step 7 uses.
#[derive(Clone, Debug, PartialEq)]
pub struct TestRecord {
    pub event_id: String,
    /// The name of the signing key.
    pub signer: &'static str,
    pub record: Value,
}

impl TestRecord {
    /// A record of `agent.{event_type}` with only its required fields. Its id and `run.seq` are `number`, and an end
    /// references record `number - 1`.
    pub fn new(event_type: &str, number: usize) -> Self {
        let seq = if event_type == "run_opened" { 0 } else { number };
        let record = json!({
            "payload_version": 1,
            "spec_version": "sanning.events/v2",
            "event_type": format!("agent.{event_type}"),
            "subject": { "type": "agent" },
            "previous_hash": "GENESIS",
            "event": { "content_hash": hash_text("content") },
            "context": { "data_mode": "private", "salt": "0123456789abcdef0123456789abcdef" },
            "metadata": {
                "run": { "run_id": "run", "parent_run_id": null, "root_run_id": "root" },
                "otel": {
                    "scope": {
                        "name": "tests",
                        "version": "1.0.0",
                        "schema_url": "https://opentelemetry.io/schemas/1.41.0",
                    },
                },
            },
            "extras": { "event_schema": "sanning.agent/1" },
        });
        let base_record = Self { event_id: format_event_id(number), signer: SIGNERS[0], record }.with_seq(seq);
        let fields = list_required_fields(event_type, &format_event_id(number.saturating_sub(1)));
        fields.into_iter().fold(base_record, |record, (pointer, value)| record.with_field(pointer, value))
    }

    /// Sets the member at `pointer`, creating its parent objects.
    pub fn with_field(mut self, pointer: &str, value: impl Into<Value>) -> Self {
        *pointer.split('/').skip(1).fold(&mut self.record, |object, name| &mut object[name]) = value.into();
        self
    }

    pub fn with_seq(self, seq: usize) -> Self {
        let previous_event_id = seq.checked_sub(1).map(format_event_id);
        self.with_field("/metadata/run/seq", seq).with_field("/metadata/run/prev_event_id", previous_event_id)
    }

    /// Sets the list and count of a closing record.
    pub fn with_listed_records(self, numbers: impl IntoIterator<Item = usize>) -> Self {
        let event_ids: Vec<_> = numbers.into_iter().map(format_event_id).collect();
        self.with_field("/metadata/closing/record_count", event_ids.len())
            .with_field("/metadata/closing/record_ids", event_ids)
    }
}

fn list_required_fields(event_type: &str, start_id: &str) -> Vec<(&'static str, Value)> {
    let operation_pointer = "/metadata/gen_ai/operation/name";
    let mut fields = match event_type.split('.').next().unwrap() {
        "run_opened" | "run_closed" => vec![(operation_pointer, json!("invoke_agent"))],
        "model_call" => vec![(operation_pointer, json!("chat"))],
        "tool_call" => {
            vec![(operation_pointer, json!("execute_tool")), ("/metadata/gen_ai/tool/call/id", json!("call"))]
        }
        "retrieval" => vec![(operation_pointer, json!("retrieval"))],
        "approval" => vec![("/metadata/approval", json!({ "actor": "human", "subject_event_id": format_event_id(0) }))],
        "handoff" => vec![
            ("/event", json!({ "message_hash": hash_text("content"), "content_type": "text/plain", "sequence": 1 })),
            ("/event/counterparty_public_key", json!(get_public_key(SIGNERS[1]))),
            ("/metadata/handoff", json!({ "parts": 2, "file_parts": 1 })),
        ],
        "decision" => vec![("/metadata/decision/name", json!("loan_verdict"))],
        "file" => vec![("/metadata/outcome/status", json!("completed"))],
        "error" => vec![("/metadata/error/type", json!("Timeout"))],
        "custom" => vec![("/metadata/custom/name", json!("order.flagged"))],
        _ => vec![],
    };
    let start_field = ("/metadata/run/started_event_id", json!(start_id));
    fields.extend(match event_type {
        "run_opened" => vec![("/metadata/closing/promised", json!(true))],
        "run_closed" => vec![
            ("/metadata/closing", json!({ "record_count": 0, "record_ids": [] })),
            ("/metadata/closing/outcome/observed/status", json!("completed")),
        ],
        "step.occurred" => vec![("/metadata/run/source_type", json!("framework.retry"))],
        "approval.resolved" => vec![start_field, ("/metadata/approval/verdict", json!("approved"))],
        "handoff.received" => vec![("/event/outcome", json!("accepted"))],
        _ if event_type.ends_with(".ended") => vec![start_field, ("/metadata/outcome/status", json!("completed"))],
        _ => vec![],
    });
    fields
}

pub fn format_event_id(number: usize) -> String {
    format!("00000000-0000-4000-8000-{number:012x}")
}

pub fn hash_text(text: &str) -> String {
    Hex32(compute_sha256(text.as_bytes())).to_string()
}

pub fn get_public_key(signer: &str) -> String {
    create_world().derive_key(signer).get_public_key().to_string()
}

fn create_world() -> World {
    World::new("conformance")
}

/// Signs `records` into one sealed pack with no logs.
pub fn build_pack(records: &[TestRecord]) -> Pack {
    let world = create_world();
    let mut agent = world.agent(SIGNERS[0]);
    for TestRecord { event_id, signer, record } in records {
        let bytes = lab::to_canonical(record).unwrap_or_default();
        let mut envelope = json!({
            "spec_version": "sanning.events/v2",
            "event_id": event_id,
            "payload_hash": Hex32(compute_sha256(&bytes)),
            "signed_at": "2026-03-02T09:00:00.000Z",
            "environment": "production",
        });
        world.derive_key(signer).sign_document(&mut envelope);
        agent.records.push(lab::Record { envelope, bytes, content: None });
    }
    agent.pack()
}

pub fn list_files(files: Vec<File>) -> RecordList {
    list_records(lab::inputs(files), &mut |_| {}).unwrap()
}

/// The `conformance` of each of `records` when they are in one pack, formatted by `format_conformance`.
pub fn read_records(records: &[TestRecord]) -> Vec<String> {
    let rows = list_files(build_pack(records).to_directory_files()).rows;
    rows.iter().map(|row| row.conformance.as_ref().map_or("null".to_owned(), format_conformance)).collect()
}

/// The verdict, each reason as `REASON@POINTER`, and each finding, separated by spaces.
pub fn format_conformance(conformance: &Conformance) -> String {
    let verdict = conformance.verdict.map_or("none".to_owned(), |verdict| verdict.to_string());
    let reasons = conformance.reasons.iter().map(|violation| format!("{}@{}", violation.reason, violation.at));
    let findings = conformance.findings.iter().map(ToString::to_string);
    [verdict].into_iter().chain(reasons).chain(findings).collect::<Vec<_>>().join(" ")
}
