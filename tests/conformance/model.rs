//! A quadratic implementation of steps 6 and 7 that follows the specification literally, and a generator of inputs
//! for it. The `records` fuzz target uses it too.

use serde_json::{Value, json};

use super::fixtures::{EVENT_TYPES, SIGNERS, TestRecord, format_event_id, get_public_key, hash_text};

const START_ID: &str = "/metadata/run/started_event_id";
const ROOT_RUN_ID: &str = "/metadata/run/root_run_id";
const PAIR_FIELDS: [&str; 6] = [
    "gen_ai/operation/name",
    "gen_ai/provider/name",
    "gen_ai/tool/name",
    "approval/subject_event_id",
    "approval/actor",
    "approval/policy_hash",
];

/// Generates up to 16 conforming records whose ids, runs and names often collide. `choose_index(count)` must return a
/// number below `count`.
pub fn generate_records(choose_index: &mut dyn FnMut(usize) -> usize) -> Vec<TestRecord> {
    // Most records have one of two adjacent types, which is often a start and its end.
    let (first_type_index, id_count) = (choose_index(EVENT_TYPES.len() - 1), 1 + choose_index(4));
    let mut records: Vec<TestRecord> = Vec::new();
    for _ in 0..1 + choose_index(16) {
        let event_type = match choose_index(12) {
            0 => EVENT_TYPES[choose_index(EVENT_TYPES.len())],
            1 => "run_closed",
            2 => "approval.resolved",
            _ => EVENT_TYPES[first_type_index + choose_index(2)],
        };
        records.push(match choose_index(12) {
            0 if !records.is_empty() => records[choose_index(records.len())].clone(),
            _ => generate_record(event_type, id_count, choose_index),
        });
    }
    records
}

fn generate_record(event_type: &str, id_count: usize, choose_index: &mut dyn FnMut(usize) -> usize) -> TestRecord {
    // Ends usually have other ids than the starts, so that they are not candidates themselves.
    let is_start = event_type.ends_with(".started") || event_type.ends_with(".requested");
    let number = choose_index(id_count) + if is_start || choose_index(8) == 0 { 0 } else { id_count };
    let seq = if event_type == "run_opened" { 0 } else { choose_index(5) };
    let mut record = TestRecord::new(event_type, number).with_seq(seq);
    let signer_index = usize::from(choose_index(if event_type.starts_with("handoff") { 2 } else { 10 }) == 0);
    record.signer = SIGNERS[signer_index];

    let mut overrides = vec![
        ("/context/data_mode", json!("full")),
        ("/metadata/run/run_id", json!("other")),
        (ROOT_RUN_ID, json!("other")),
    ];
    let (operation_name, _) = event_type.split_once('.').unwrap_or_default();
    overrides.extend(match operation_name {
        "step" => vec![("/metadata/run/plumbing", json!(true)), ("/context/content_scrubbed", json!(true))],
        "model_call" => vec![
            ("/metadata/gen_ai/operation/name", json!("embeddings")),
            ("/metadata/gen_ai/provider/name", json!("groq")),
            ("/metadata/gen_ai/provider/name", json!("cohere")),
        ],
        "tool_call" => {
            let name = ["lookup", "pay"][choose_index(2)];
            let clear_name = ("/metadata/gen_ai/tool/name", json!(name));
            let hidden_name = ("/context/hidden/gen_ai.tool.name", json!(hash_text(&format!("\"{name}\""))));
            let name_override = if choose_index(2) == 0 { clear_name } else { hidden_name };
            vec![("/metadata/gen_ai/tool/call/id", json!("other")), name_override.clone(), name_override]
        }
        "approval" => {
            if choose_index(4) > 0 {
                let conversation_id = ["thread", "thread", "other"][choose_index(3)];
                record = record.with_field("/metadata/gen_ai/conversation/id", conversation_id);
            }
            if choose_index(3) == 0 {
                record = record.with_field("/metadata/run/run_id", "resumed").with_field(ROOT_RUN_ID, "resumed");
            }
            vec![
                ("/metadata/approval/subject_event_id", json!(format_event_id(1))),
                ("/metadata/approval/actor", json!("policy")),
                ("/metadata/approval/policy_hash", json!(hash_text("first"))),
                ("/metadata/approval/policy_hash", json!(hash_text("second"))),
            ]
        }
        "handoff" => {
            record = record.with_field("/event/counterparty_public_key", get_public_key(SIGNERS[1 - signer_index]));
            vec![
                ("/event/counterparty_public_key", json!(get_public_key(SIGNERS[signer_index]))),
                ("/event/message_hash", json!(hash_text("content").to_uppercase())),
                ("/event/message_hash", json!(hash_text("other"))),
                ("/metadata/handoff/parts", json!(3)),
                ("/metadata/handoff/file_parts", json!(0)),
            ]
        }
        _ => vec![],
    });
    if seq == 0 && choose_index(2) == 0 {
        let type_names = ["agent.step.started", "agent.tool_call.started", "agent.approval.requested"];
        record = record.with_field("/metadata/capture/not_captured", &type_names[..]);
    }
    if event_type.ends_with(".ended") {
        overrides.push(("/metadata/outcome/status", json!(["failed", "skipped", "interrupted"][choose_index(3)])));
    }
    if event_type == "approval.resolved" {
        let verdict = ["approved", "rejected", "edited", "responded"][choose_index(4)];
        record = record.with_field("/metadata/approval/verdict", verdict);
    }
    if get_start_type(&record).is_some() {
        record = record.with_field(START_ID, format_event_id(choose_index(id_count)));
        overrides.push((START_ID, Value::Null));
    }
    if event_type == "run_closed" {
        record = record.with_listed_records((0..2 * id_count).filter(|_| choose_index(3) > 0));
        overrides.push(("/metadata/closing/outcome/observed/status", json!("failed")));
    }
    let selected_overrides = overrides.into_iter().filter(|_| choose_index(7) == 0);
    selected_overrides.fold(record, |record, (pointer, value)| record.with_field(pointer, value))
}

/// The expected output of `format_conformance` for `subject`, with `records` held. All must pass steps 1 to 5.
pub fn compute_expected_result(subject: &TestRecord, records: &[TestRecord]) -> String {
    let mut peers: Vec<&TestRecord> = Vec::new();
    for record in records {
        if record != subject && !peers.contains(&record) {
            peers.push(record);
        }
    }
    let own_peers: Vec<_> = peers.iter().copied().filter(|peer| peer.signer == subject.signer).collect();
    let run_peers: Vec<_> =
        own_peers.iter().copied().filter(|peer| is_field_equal(peer, subject, ROOT_RUN_ID)).collect();
    let get_seq = |record: &TestRecord| get_field(record, "/metadata/run/seq").as_u64().unwrap();
    let (mut verdict, mut reasons, mut findings) = ("verified", Vec::new(), Vec::new());
    let mut add_finding_if = |is_found: bool, finding: &str| findings.extend(is_found.then(|| finding.to_owned()));

    add_finding_if(get_field(subject, "/metadata/run/plumbing") == true, "plumbing");
    add_finding_if(get_field(subject, "/context/content_scrubbed") == true, "content_scrubbed");

    let start_id = get_field(subject, START_ID);
    if let Some(start_type) = get_start_type(subject) {
        if start_id.is_null() {
            let first_records: Vec<_> =
                run_peers.iter().chain([&subject]).filter(|record| get_seq(record) == 0).collect();
            let is_declared = matches!(first_records[..], [first_record]
                if get_array(first_record, "/metadata/capture/not_captured").contains(&json!(start_type)));
            add_finding_if(true, if is_declared { "start_not_captured" } else { "start_undeclared" });
        } else {
            let candidates: Vec<_> = own_peers.iter().filter(|peer| *start_id == *peer.event_id).collect();
            add_finding_if(candidates.is_empty(), "start_absent");
            add_finding_if(candidates.len() > 1, "start_ambiguous");
            if let Some((_, reason)) = candidates.iter().filter_map(|start| grade_pair(subject, start)).min() {
                verdict = "failed";
                reasons.push(reason);
            }
        }
    }

    let find_ends = |start: &TestRecord| -> Vec<&TestRecord> {
        let is_end =
            |end: &&TestRecord| *get_field(end, START_ID) == *start.event_id && grade_pair(end, start).is_none();
        own_peers.iter().copied().filter(is_end).collect()
    };
    add_finding_if(is_start(subject) && find_ends(subject).is_empty(), "unended");
    add_finding_if(is_start(subject) && find_ends(subject).len() > 1, "ended_more_than_once");

    let listed_ids = get_array(subject, "/metadata/closing/record_ids");
    for (list_index, listed_id) in listed_ids.iter().enumerate() {
        if !own_peers.iter().any(|peer| *listed_id == *peer.event_id) {
            verdict = "incomplete";
            reasons.push(format!("listed_record_absent@/metadata/closing/record_ids/{list_index}"));
        }
    }
    let is_listed = |record: &TestRecord| listed_ids.contains(&json!(record.event_id));
    let is_open = |peer: &&TestRecord| is_listed(peer) && is_start(peer) && !find_ends(peer).into_iter().any(is_listed);
    let is_completed = get_field(subject, "/metadata/closing/outcome/observed/status") == "completed";
    add_finding_if(
        reasons.is_empty() && is_completed && own_peers.iter().any(is_open),
        "completed_with_open_operation",
    );

    add_finding_if(peers.iter().any(|peer| is_miscounted_counterpart(subject, peer)), "handoff_parts_mismatch");
    add_finding_if(
        run_peers.iter().any(|peer| !is_field_equal(peer, subject, "/context/data_mode")),
        "data_mode_mixed",
    );
    let seq = get_seq(subject);
    add_finding_if(run_peers.iter().any(|peer| get_seq(peer) == seq), "seq_duplicate");

    let is_refusal = |peer: &&TestRecord| {
        matches!(get_field(peer, "/metadata/approval/verdict").as_str(), Some("rejected" | "responded"))
            && get_field(peer, "/metadata/approval/subject_event_id") == start_id
    };
    let is_executed = get_type(subject) == "agent.tool_call.ended"
        && matches!(get_field(subject, "/metadata/outcome/status").as_str(), Some("completed" | "failed"));
    add_finding_if(is_executed && own_peers.iter().any(is_refusal), "ran_after_refusal");

    let has_predecessor = run_peers.iter().any(|peer| get_seq(peer) + 1 == seq);
    add_finding_if(!has_predecessor && run_peers.iter().any(|peer| get_seq(peer) < seq), "seq_gap");
    let has_closing = run_peers.iter().any(|peer| get_type(peer) == "agent.run_closed");
    add_finding_if(get_type(subject) == "agent.run_opened" && !has_closing, "closing_not_held");

    [vec![verdict.to_owned()], reasons, findings].concat().join(" ")
}

/// The rank and text of the first check of step 7a that `start` fails against `end`.
fn grade_pair(end: &TestRecord, start: &TestRecord) -> Option<(usize, String)> {
    let conversation_pointer = "/metadata/gen_ai/conversation/id";
    let is_run_paired = match ["/metadata/run/run_id", ROOT_RUN_ID].map(|pointer| is_field_equal(end, start, pointer)) {
        [true, true] => true,
        [false, false] => {
            get_type(end) == "agent.approval.resolved"
                && !get_field(end, conversation_pointer).is_null()
                && is_field_equal(end, start, conversation_pointer)
        }
        _ => false,
    };
    let is_call_paired = is_field_equal(end, start, "/metadata/gen_ai/tool/call/id");
    let mut checks = vec![
        (get_start_type(end).as_deref() == Some(get_type(start)), format!("pair_type_mismatch@{START_ID}")),
        (is_run_paired, format!("pair_run_mismatch@{START_ID}")),
        (is_call_paired, format!("pair_call_mismatch@{START_ID}")),
    ];
    for path in PAIR_FIELDS {
        let commitments = compute_commitment(end, path).zip(compute_commitment(start, path));
        let is_equal = commitments.is_none_or(|(end_hash, start_hash)| end_hash == start_hash);
        checks.push((is_equal, format!("pair_field_mismatch@/metadata/{path}")));
    }
    checks.into_iter().enumerate().find_map(|(rank, (is_passed, reason))| (!is_passed).then_some((rank, reason)))
}

fn compute_commitment(record: &TestRecord, path: &str) -> Option<String> {
    match record.record["metadata"].pointer(&format!("/{path}")) {
        Some(value) => Some(hash_text(&value.to_string())),
        None => record.record["context"]["hidden"][path.replace('/', ".")].as_str().map(str::to_owned),
    }
}

fn is_miscounted_counterpart(subject: &TestRecord, peer: &TestRecord) -> bool {
    let is_addressed_to = |record: &TestRecord, other_record: &TestRecord| {
        let counterparty = get_field(record, "/event/counterparty_public_key").as_str();
        counterparty.is_some_and(|key| key == get_public_key(other_record.signer))
    };
    let get_hash = |record: &TestRecord| get_field(record, "/event/message_hash").as_str().map(str::to_lowercase);
    get_type(subject) != get_type(peer)
        && get_hash(subject) == get_hash(peer)
        && ["/metadata/handoff/parts", "/metadata/handoff/file_parts"]
            .iter()
            .any(|pointer| !is_field_equal(subject, peer, pointer))
        && is_addressed_to(subject, peer)
        && is_addressed_to(peer, subject)
}

/// The type of the start that `record` ends, if it is an end.
fn get_start_type(record: &TestRecord) -> Option<String> {
    let start_type = get_type(record).replace(".ended", ".started").replace(".resolved", ".requested");
    (start_type != get_type(record)).then_some(start_type)
}

fn is_start(record: &TestRecord) -> bool {
    get_type(record).ends_with(".started") || get_type(record).ends_with(".requested")
}

fn get_type(record: &TestRecord) -> &str {
    record.record["event_type"].as_str().unwrap()
}

fn get_field<'a>(record: &'a TestRecord, pointer: &str) -> &'a Value {
    record.record.pointer(pointer).unwrap_or(&Value::Null)
}

fn get_array<'a>(record: &'a TestRecord, pointer: &str) -> &'a [Value] {
    get_field(record, pointer).as_array().map_or(&[], Vec::as_slice)
}

fn is_field_equal(left_record: &TestRecord, right_record: &TestRecord, pointer: &str) -> bool {
    get_field(left_record, pointer) == get_field(right_record, pointer)
}
