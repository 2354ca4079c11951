//! Ledger rows, and the needs reported when a counterpart or a file is missing.

use handoff_check::Report;
use handoff_check::lab::{Outcome, SendOptions, World, to_canonical};
use handoff_check::report::Situation;
use serde_json::{Value, json};

use crate::support::{check_case, check_files, create_single_case_options, try_check_case};

fn check_altered_message(sent_message: &Value, received_message: &Value) -> Report {
    let world = World::new("ledger");
    let (mut sender, mut receiver) = (world.agent("assessor"), world.agent("reviewer"));
    let sent_message = sender.send(receiver.public_key(), sent_message).unwrap();
    receiver.receive_sent_message(&sent_message, &to_canonical(received_message).unwrap(), Outcome::Rejected).unwrap();
    check_files(vec![sender.pack().file(), receiver.pack().file()])
}

#[test]
fn field_type_change_is_one_difference() {
    let report = check_altered_message(&json!({ "a": { "x": 1 }, "b": [1] }), &json!({ "a": 2, "b": 3 }));
    let differences = json!([
        { "path": "a", "sent": "{\"x\":1}", "received": "2" },
        { "path": "b", "sent": "[1]", "received": "3" },
    ]);
    assert_eq!(json!(report.messages[0].differences), differences);
}

#[test]
fn row_counts_omitted_differences_and_marks_truncation() {
    let row = check_altered_message(&json!({ "a": vec![1; 5000] }), &json!({ "a": [2] })).messages.remove(0);
    assert_eq!(row.differences.len() + row.more_differences, 5000);
    assert_eq!((row.content.unwrap().truncated, row.received_content.unwrap().truncated), (true, false));
}

#[test]
fn distinct_sent_records_get_separate_rows() {
    let world = World::new("one side");
    let (mut sender, receiver) = (world.agent("assessor"), world.agent("reviewer"));
    for amount in [1, 2] {
        let options = SendOptions { sequence: Some(1), ..SendOptions::default() };
        sender.send_with_options(receiver.public_key(), &json!({ "amount": amount }), options).unwrap();
    }
    assert_eq!(check_files(vec![sender.pack().file()]).messages.len(), 2);
}

#[test]
fn redelivery_reports_non_accepted_outcome() {
    let world = World::new("redelivery");
    let (mut sender, mut receiver) = (world.agent("assessor"), world.agent("reviewer"));
    let sent_message = sender.send(receiver.public_key(), &json!({})).unwrap();
    for outcome in [Outcome::Accepted, Outcome::Failed] {
        receiver.restart();
        receiver.receive_sent_message(&sent_message, &sent_message.wire, outcome).unwrap();
    }
    assert_eq!(check_files(vec![sender.pack().file(), receiver.pack().file()]).messages[0].outcome, Some("failed"));
}

#[test]
fn finding_references_counterparty_candidate_set() {
    let report = check_case("pair-one-of-several-altered");
    assert!(report.candidate_sets.len() > 1);
    for finding in &report.findings {
        let set = &report.candidate_sets[finding.candidate_set_index.unwrap()];
        assert_eq!(set.signer, report.handoff_records[finding.handoff_record_index.unwrap()].counterparty);
    }
}

#[test]
fn missing_evidence_produces_need() {
    let has_need =
        |name: &str, expected_text: &str| check_case(name).needs.iter().any(|need| need.what.contains(expected_text));
    for (name, expected_text) in [
        ("declaration-all-logs-missing", "its log store"),
        ("file-missing", "1 file that its messages describe"),
        ("declaration-step-record-withheld", "the bytes of 1 record"),
        ("body-anchor-trace-record-omitted", "all its records"),
        ("declaration-none", "a pack with a declaration"),
        ("stamp-witness-pending", "stamps name a witness"),
        ("body-no-records", "its record of sending message 1"),
        ("pair-fan-out", "a separate pack"),
    ] {
        assert!(has_need(name, expected_text), "{name}");
    }
    // Narrower packs would not explain a message that has no match.
    let sets = check_case("pair-one-of-several-altered").candidate_sets;
    assert!(sets.iter().all(|set| set.situations.contains(&Situation::Unmatched)));
    assert!(!has_need("pair-one-of-several-altered", "a separate pack"));
}

#[test]
fn ledger_distinguishes_ambiguity_from_alteration() {
    let expected = [
        ("pair-fan-out", Situation::FanOut),
        ("pair-fan-in", Situation::FanIn),
        ("pair-redelivered-after-restart", Situation::Redelivery),
        ("pair-two-cases-at-once", Situation::TwoCases),
        ("pair-numbering-restarted", Situation::Renumbering),
        ("pair-one-of-several-altered", Situation::Unmatched),
        ("pair-second-message-lost", Situation::Unmatched),
    ];
    for (name, situation) in expected {
        let report = try_check_case(name, &create_single_case_options()).unwrap();
        assert!(!report.candidate_sets.is_empty(), "{name}");
        assert!(report.candidate_sets.iter().all(|set| set.situations == [situation]), "{name}");
        let unmatched_count = report.messages.iter().take_while(|row| !row.matched).count();
        assert_eq!(unmatched_count, usize::from(situation == Situation::Unmatched), "{name}");
        assert!(report.messages[unmatched_count..].iter().all(|row| row.matched), "{name}");
    }
    assert!(check_case("pair-round-trip").candidate_sets.is_empty());
}

#[test]
fn altered_message_lists_differing_fields() {
    let sent_message = json!({ "gone": 1, "lines": [{ "amount": 5 }, 2], "same": true });
    let report =
        check_altered_message(&sent_message, &json!({ "lines": [{ "amount": 50 }], "new": "x", "same": true }));
    let differences = json!([
        { "path": "gone", "sent": "1", "received": null },
        { "path": "lines[0].amount", "sent": "5", "received": "50" },
        { "path": "lines[1]", "sent": "2", "received": null },
        { "path": "new", "sent": null, "received": "\"x\"" },
    ]);
    assert_eq!(json!(report.messages[0].differences), differences);
    assert_eq!(
        report.findings[0].detail,
        "Message 1: gone was sent and not received. The receiver recorded \"rejected\"."
    );
}

#[test]
fn sequence_gaps_are_ranges_and_need_names_counterparty() {
    let world = World::new("gaps");
    let (mut sender, receiver) = (world.agent("assessor"), world.agent("reviewer"));
    for sequence in [2, 3, 9_007_199_254_740_991] {
        let options = SendOptions { sequence: Some(sequence), ..SendOptions::default() };
        sender.send_with_options(receiver.public_key(), &json!({}), options).unwrap();
    }
    let report = check_files(vec![sender.pack().file()]);
    assert!(report.observations[0].detail.contains("messages 1 and 4 to 9007199254740990"));
    assert_eq!(report.needs[0].from_key, Some(receiver.public_key()));
    assert!(report.needs[0].what.ends_with("receiving messages 2 to 3 and 9007199254740991"));
}
