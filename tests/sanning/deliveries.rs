//! Records outside packs do not pass where the SDK's `receive` or `confirm` rejects them.

use handoff_check::crypto::compute_sha256;
use handoff_check::lab::{Agent, File, Outcome, World, confirm, inputs};
use handoff_check::report::Verdict;
use handoff_check::{Options, Report, check};
use serde_json::{Value, json};

use crate::support::{check_files, check_files_with_options, get_check_codes, get_finding_codes};

const MESSAGE: &str = r#"{"amount":10}"#;

struct Fixture {
    sender: Agent,
    receiver: Agent,
    attachment: Value,
    confirmation: Value,
}

fn create_fixture() -> Fixture {
    let world = World::new("deliveries");
    let (mut sender, mut receiver) = (world.agent("assessor"), world.agent("reviewer"));
    let sent = sender.send(receiver.public_key(), &json!({ "amount": 10 })).unwrap();
    let confirmation = receiver.receive(&sent.attachment, &sent.wire, Outcome::Accepted).unwrap().confirmation;
    Fixture { sender, receiver, attachment: sent.attachment, confirmation }
}

fn serialize_files(values: &[&Value]) -> Vec<File> {
    values.iter().enumerate().map(|(index, value)| File::new(format!("{index}.json"), value.to_string())).collect()
}

fn check_values(values: &[&Value]) -> Report {
    check_files(serialize_files(values))
}

/// Returns the agent's first record after `edit`, signed again, with an attachment's version marker.
fn resign_record(agent: &Agent, edit: impl FnOnce(&mut Value)) -> Value {
    let mut pack = agent.pack();
    pack.edit_record(0, edit).resign(0);
    json!({ "sanning_handoff": 1, "envelope": pack.get_events()[0]["envelope"], "event_record": pack.get_record(0) })
}

#[test]
fn wrapped_records_pass_and_the_body_is_the_message() {
    let Fixture { attachment, confirmation, .. } = create_fixture();
    let padded_text = format!("{MESSAGE}{}", " ".repeat(200_000));
    for body in [json!(MESSAGE), json!("\u{feff}{ \"amount\": 1e1 }"), json!({ "amount": 10 }), json!(padded_text)] {
        for member in ["receivedRecord", "received_record"] {
            let report =
                check_values(&[&json!({ "body": body, "sanning": attachment }), &json!({ member: confirmation })]);
            assert!(report.passed);
            let passed_checks = get_check_codes(&report.checks_passed);
            assert!(["attachment", "confirmation", "record_content"].iter().all(|code| passed_checks.contains(code)));
            assert_eq!(report.messages[0].content.as_ref().unwrap().text, MESSAGE);
        }
    }
    assert!(check_values(&[&json!({ "sanning": attachment, "receivedRecord": confirmation })]).passed);
}

#[test]
fn unrelated_sanning_member_is_not_evidence() {
    let Fixture { sender, receiver, .. } = create_fixture();
    let config =
        json!({ "sanning": { "keys": ["envelope", "event_record"] }, "x": { "envelope": 1, "event_record": 2 } });
    assert!(
        check_files([serialize_files(&[&config]), vec![sender.pack().file(), receiver.pack().file()]].concat()).passed
    );
}

#[test]
fn altered_body_fails_even_beside_the_signed_message() {
    let Fixture { attachment, confirmation, .. } = create_fixture();
    let duplicate_member = r#"{"amount":11,"amount":10}"#;
    for body in [json!(r#"{"amount":11}"#), json!({ "amount": 11 }), json!(duplicate_member), json!("{"), json!(null)] {
        let request = json!({ "body": body, "sanning": attachment });
        let report = check_values(&[&request, &confirmation, &json!({ "amount": 10 })]);
        assert_eq!((report.exit_code, get_finding_codes(&report)), (1, vec!["attachment_invalid"]), "{body}");
    }
}

#[test]
fn record_under_the_other_sides_member_fails() {
    let Fixture { attachment, confirmation, .. } = create_fixture();
    let report = check_values(&[&json!({ "receivedRecord": attachment }), &confirmation]);
    assert_eq!((report.verdict, get_finding_codes(&report)), (Verdict::Failed, vec!["attachment_invalid"]));
}

#[test]
fn invalid_run_record_fails_even_if_the_attachment_is_a_duplicate() {
    let Fixture { mut sender, receiver, attachment, confirmation } = create_fixture();
    let valid_record = sender.step("work").to_detached();
    let mut forged_record = valid_record.clone();
    forged_record["event_record"]["event_type"] = json!("app.approved");
    let attach_records = |run_records: Value| {
        let mut extended = attachment.clone();
        extended["run_records"] = run_records;
        extended
    };
    let step_content = File::new("step.txt", "work");
    assert!(
        check_files(
            [serialize_files(&[&attach_records(json!([valid_record])), &confirmation]), vec![step_content]].concat()
        )
        .passed
    );
    for run_records in [json!([valid_record, forged_record]), json!([null]), json!([{}]), json!({ "0": valid_record })]
    {
        let invalid = attach_records(run_records);
        let packs = vec![sender.pack().file(), receiver.pack().file()];
        for report in [
            check_values(&[&invalid, &confirmation]),
            check_values(&[&attachment, &invalid, &confirmation]),
            check_files([serialize_files(&[&invalid]), packs].concat()),
        ] {
            assert_eq!((report.exit_code, get_finding_codes(&report)), (1, vec!["attachment_invalid"]));
        }
    }
}

#[test]
fn signer_of_a_run_record_must_be_pinned() {
    let Fixture { sender, receiver, mut attachment, confirmation } = create_fixture();
    let pinned_keys = [sender, receiver].map(|agent| agent.public_key().to_string().parse().unwrap()).into();
    let options = Options { pinned_keys, ..Options::default() };
    assert!(check_files_with_options(serialize_files(&[&attachment, &confirmation]), &options).passed);
    attachment["run_records"] = json!([World::new("other").agent("settler").step("work").to_detached()]);
    assert_eq!(check_files_with_options(serialize_files(&[&attachment, &confirmation]), &options).exit_code, 1);
}

#[test]
fn missing_or_unknown_attachment_version_is_refused() {
    let Fixture { mut attachment, confirmation, .. } = create_fixture();
    for version in [Some(json!(2)), Some(json!("1")), Some(json!(null)), None] {
        attachment.as_object_mut().unwrap().remove("sanning_handoff");
        attachment.as_object_mut().unwrap().extend(version.map(|version| ("sanning_handoff".to_owned(), version)));
        let files = inputs(serialize_files(&[&attachment, &confirmation]));
        let refusal = check(files, &Options::default(), &mut |_| ()).unwrap_err();
        assert_eq!((refusal.code.as_str(), refusal.files[0].name.as_str()), ("unsupported_format", "0.json"));
        assert!(refusal.message.contains("sanning_handoff"));
    }
}

#[test]
fn confirmation_passes_exactly_when_confirm_accepts_it() {
    let Fixture { sender, receiver, .. } = create_fixture();
    let (first_hash, second_hash) = ("ab".repeat(32), "cd".repeat(32));
    let fields = [("case_id", "a", "b"), ("protocol", "a", "b"), ("in_reply_to", &first_hash, &second_hash)];
    let mut pass_count = 0;
    for (name, first, second) in fields {
        let set_field = |record: &mut Value, value: Option<&str>| {
            let context = record["context"].as_object_mut().unwrap();
            context.remove(name);
            context.extend(value.map(|value| (name.to_owned(), json!(value))));
        };
        for sent_value in [None, Some(first)] {
            let attachment = resign_record(&sender, |record| set_field(record, sent_value));
            for received_value in [None, Some(first), Some(second)] {
                for outcome in ["accepted", "rejected", "failed"] {
                    let confirmation = resign_record(&receiver, |record| {
                        set_field(record, received_value);
                        record["event"]["outcome"] = json!(outcome);
                    });
                    let report = check_values(&[&attachment, &confirmation]);
                    let expected_exit_code = if confirm(&attachment, &confirmation).is_empty() { 0 } else { 3 };
                    assert_eq!((report.verdict, report.exit_code), (Verdict::Verified, expected_exit_code));
                    pass_count += usize::from(report.passed);
                }
            }
        }
    }
    assert_eq!(pass_count, 9);
}

#[test]
fn signed_message_must_be_a_canonical_object_under_either_hex_case() {
    let Fixture { sender, receiver, .. } = create_fixture();
    let check_message = |signed_text: &str, given_text: &str| {
        let hash = json!(const_hex::encode_upper(compute_sha256(signed_text.as_bytes())));
        let [sent, received] = [&sender, &receiver]
            .map(|agent| resign_record(agent, |record| record["event"]["message_hash"] = hash.clone()));
        check_files([serialize_files(&[&sent, &received]), vec![File::new("message.json", given_text)]].concat())
            .exit_code
    };
    assert_eq!([check_message(MESSAGE, MESSAGE), check_message(MESSAGE, "{}")], [0, 3]);
    for text in ["[1]", "text", r#"{ "amount": 10 }"#] {
        assert_eq!(check_message(text, text), 1, "{text}");
    }
}

#[test]
fn one_altered_message_among_several_does_not_pass() {
    let Fixture { mut sender, mut receiver, attachment, confirmation } = create_fixture();
    let sent = sender.send(receiver.public_key(), &json!({ "amount": 20 })).unwrap();
    let received = receiver.receive(&sent.attachment, &sent.wire, Outcome::Accepted).unwrap();
    for (amount, expected_exit_code) in [(20, 0), (21, 3)] {
        let messages = [json!({ "amount": 10 }), json!({ "amount": amount })];
        let values = [&attachment, &confirmation, &sent.attachment, &received.confirmation, &messages[0], &messages[1]];
        assert_eq!(check_values(&values).exit_code, expected_exit_code);
    }
}

#[test]
fn failed_check_takes_precedence_over_the_sandbox_exit_code() {
    for (outcome, expected_exit_code) in [(Outcome::Accepted, 5), (Outcome::Rejected, 3)] {
        let world = World::new("deliveries");
        let (mut sender, mut receiver) = (world.agent("assessor"), world.agent("reviewer"));
        sender.environment = "dev";
        let sent = sender.send(receiver.public_key(), &json!({})).unwrap();
        let received = receiver.receive(&sent.attachment, &sent.wire, outcome).unwrap();
        assert_eq!(check_values(&[&sent.attachment, &received.confirmation]).exit_code, expected_exit_code);
    }
}
