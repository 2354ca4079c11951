//! The columns of `list_records`.

use handoff_check::lab::{File, Pack, World};
use handoff_check::report::{ContentStatus, RecordRow};
use serde_json::{Value, json};

use crate::fixtures::{SIGNERS, TestRecord, build_pack, format_event_id, get_public_key, hash_text, list_files};

fn list_pack(pack: &Pack) -> Vec<RecordRow> {
    list_files(vec![pack.file()]).rows
}

#[test]
fn row_serializes_every_column() {
    let record = TestRecord::new("decision", 0).with_field("/context/case_id", "case-1");
    let rows = list_pack(build_pack(&[record]).set_log(0, "content").redeclare().reseal());
    let expected_row = json!({
        "pack_index": 0,
        "record_index": 0,
        "event_id": format_event_id(0),
        "public_key": get_public_key(SIGNERS[0]),
        "stated_name": null,
        "event_type": "agent.decision",
        "case_id": "case-1",
        "signed_at": "2026-03-02T09:00:00.000Z",
        "verified": true,
        "summary": "Decision: loan_verdict",
        "problems": ["A record falls outside its pack's heading"],
        "content_status": "matched",
        "content": { "text": "content", "size": 7, "truncated": false },
        "conformance": { "verdict": "verified", "reasons": [], "findings": [] },
    });
    assert_eq!(serde_json::from_str::<Value>(&rows[0].to_json()).unwrap(), expected_row);
}

#[test]
fn pack_without_event_schema_has_no_conformance() {
    let world = World::new("listing");
    let [mut sender, mut receiver] = ["sender", "receiver"].map(|name| world.agent(name));
    sender.record_step_with("Read.", |record| record["event_type"] = json!("agent.custom"));
    sender.send_and_accept(&mut receiver, &json!({ "amount": 1 })).unwrap();
    let new_pack = build_pack(&[TestRecord::new("custom", 0)]);
    let rows = list_files(vec![sender.pack().file(), receiver.pack().file(), new_pack.file()]).rows;
    let positions: Vec<_> =
        rows.iter().map(|row| (row.pack_index.unwrap(), row.record_index, row.conformance.is_some())).collect();
    assert_eq!(positions, [(0, 0, true), (1, 0, false), (2, 0, false), (2, 1, false)]);
    assert_eq!(rows[1].summary, format!("Message 1 received from key {} (accepted)", sender.public_key()));
    assert_eq!(rows[3].content.as_ref().unwrap().text, r#"{"amount":1}"#);
}

#[test]
fn content_is_listed_only_if_it_has_the_signed_hash() {
    let mut agent = World::new("listing").agent("agent");
    for content in ["original", "absent", "withheld", "sealed", "unsigned", "archived"] {
        agent.step(content);
    }
    let mut pack = agent.pack();
    pack.remove_log(2).redeclare().set_log(0, "edited").remove_log(1).remove_log(3).remove_log(5);
    pack.set_in_event(3, "/content", const_hex::encode("sealed")).set_in_record(4, "/event_type", "edited").reseal();
    let rows = list_files(vec![pack.file(), File::new("archive/file", "archived")]).rows;
    let columns: Vec<_> = rows
        .iter()
        .map(|row| (row.verified, row.content_status, row.content.as_ref().map(|content| &*content.text)))
        .collect();
    let expected_columns = [
        (true, ContentStatus::Differs, None),
        (true, ContentStatus::Absent, None),
        (true, ContentStatus::Withheld, None),
        (true, ContentStatus::Matched, Some("sealed")),
        (false, ContentStatus::NotChecked, None),
        (true, ContentStatus::Matched, Some("archived")),
    ];
    assert_eq!(columns, expected_columns);
    assert_eq!(rows[4].summary, "Not verified: edited");
}

#[test]
fn long_content_is_truncated_at_a_character_boundary() {
    let mut agent = World::new("listing").agent("agent");
    agent.step("€".repeat(100_000));
    let content = list_pack(&agent.pack()).remove(0).content.unwrap();
    assert_eq!((content.text, content.size, content.truncated), ("€".repeat(1365), 300_000, true));
}

#[test]
fn summary_is_one_line_and_marks_hidden_names() {
    let records = [
        TestRecord::new("tool_call.ended", 1).with_field("/context/hidden/gen_ai.tool.name", hash_text("\"pay\"")),
        TestRecord::new("step.started", 2).with_field("/metadata/run/name", "a\nb\u{202e}"),
    ];
    let summaries: Vec<_> = list_pack(&build_pack(&records)).into_iter().map(|row| row.summary).collect();
    assert_eq!(summaries, ["Tool call ended: name hidden (completed)", "Step started: a<U+000A>b<U+202E>"]);
}

#[test]
fn pack_with_invalid_seal_is_reported_as_unread() {
    let record_list = list_files(vec![build_pack(&[TestRecord::new("custom", 0)]).flip("/signature").file()]);
    assert_eq!((record_list.rows.len(), record_list.unread_packs), (0, vec!["first.zip".to_owned()]));
}

#[test]
fn detached_record_is_listed_without_pack_index() {
    let world = World::new("listing");
    let [mut sender, mut receiver] = ["sender", "receiver"].map(|name| world.agent(name));
    let sent_message = sender.send_and_accept(&mut receiver, &json!({ "amount": 1 })).unwrap();
    let record_file = File::new("record.json", sent_message.attachment.to_string());
    let rows = list_files(vec![record_file, File::new("message.json", r#"{ "amount": 1 }"#)]).rows;
    assert_eq!((rows[0].pack_index, rows[0].event_type.as_deref()), (None, Some("handoff.sent")));
    assert_eq!(rows[0].content.as_ref().unwrap().text, r#"{"amount":1}"#);
}
