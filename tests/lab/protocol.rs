//! `send`, `receive` and `confirm`, with each refusal.

use handoff_check::lab::Outcome::{Accepted, Failed, Rejected};
use handoff_check::lab::{Agent, Outcome, ReceiveOptions, Refused, SendOptions, SentMessage, confirm, to_canonical};
use handoff_check::report::{Hex32, Verdict};
use serde_json::{Value, json};

use crate::{CASE_ID, create_agents, run_check};

fn build_message() -> Value {
    json!({ "amount": 8200, "claim": "CL-1" })
}

fn send_test_message() -> (Agent, Agent, SentMessage) {
    let [mut sender, receiver, _] = create_agents();
    let sent_message = sender.send(receiver.public_key(), &build_message()).unwrap();
    (sender, receiver, sent_message)
}

/// Returns `detached_record` with the member at `pointer` set to `value`, re-signed by `signer`.
fn edit_and_resign(detached_record: &Value, signer: &Agent, pointer: &str, value: Value) -> Value {
    let mut detached_record = detached_record.clone();
    let (parent, name) = pointer.rsplit_once('/').unwrap();
    detached_record["event_record"].pointer_mut(parent).unwrap()[name] = value;
    let hash = handoff_check::crypto::compute_sha256(&to_canonical(&detached_record["event_record"]).unwrap());
    detached_record["envelope"]["payload_hash"] = json!(Hex32(hash));
    signer.key.sign_document(&mut detached_record["envelope"]);
    detached_record
}

#[test]
fn sender_shares_sequence_counter_across_recipients() {
    let [mut sender, first_receiver, second_receiver] = create_agents();
    sender.open_case(CASE_ID, 7).unwrap();
    let mut send_message = |receiver: &Agent, sequence| {
        sender
            .send_with_options(receiver.public_key(), &build_message(), SendOptions { sequence, ..Default::default() })
            .map(|sent_message| sent_message.sequence)
    };
    let sequence_results = [
        send_message(&first_receiver, None),
        send_message(&second_receiver, Some(40)),
        send_message(&first_receiver, Some(0)),
        send_message(&second_receiver, None),
    ];
    assert_eq!(sequence_results, [Ok(7), Ok(40), Err(Refused::Sequence), Ok(8)]);
}

#[test]
fn sequence_above_max_safe_integer_is_refused() {
    let [mut sender, mut receiver, _] = create_agents();
    assert_eq!(sender.open_case(CASE_ID, 1 << 53), Err(Refused::Sequence));
    sender.open_case(CASE_ID, (1 << 53) - 1).unwrap();
    sender.send_and_accept(&mut receiver, &build_message()).unwrap();
    assert_eq!(sender.send_and_accept(&mut receiver, &build_message()).unwrap_err(), Refused::Sequence);
}

#[test]
fn open_case_validates_case_id_length_and_characters() {
    let [mut agent, ..] = create_agents();
    for case_id in ["", "two words", "é", "line\n", &"x".repeat(129)] {
        assert_eq!(agent.open_case(case_id, 1), Err(Refused::CaseId), "{case_id}");
    }
    agent.open_case(&"aZ09_.:-".repeat(16), 1).unwrap();
}

#[test]
fn refused_send_writes_no_record_and_keeps_sequence() {
    let [mut sender, receiver, _] = create_agents();
    let receiver_key = receiver.public_key();
    for number in [json!(1_u64 << 53), json!(-(1_i64 << 53)), json!(1e300)] {
        let refusal = sender.send(receiver_key, &json!({ "ids": [{ "id": number }] })).unwrap_err();
        assert_eq!(refusal, Refused::UnsafeInteger(number.to_string()));
    }
    let deeply_nested_message = (0..128).fold(json!({}), |inner_value, _| json!({ "inner": inner_value }));
    for invalid_message in [json!([1]), deeply_nested_message] {
        assert_eq!(sender.send(receiver_key, &invalid_message).unwrap_err(), Refused::NotAMessage);
    }
    let options = SendOptions { wire: Some(b"{}".to_vec()), ..Default::default() };
    assert_eq!(sender.send_with_options(receiver_key, &build_message(), options).unwrap_err(), Refused::WireDiffers);
    let options = SendOptions { content_type: Some(String::new()), ..Default::default() };
    assert_eq!(sender.send_with_options(receiver_key, &build_message(), options).unwrap_err(), Refused::ContentType);
    assert!(sender.records.is_empty());
    assert_eq!(sender.send(receiver_key, &json!({ "id": (1_u64 << 53) - 1, "rate": 0.1 })).unwrap().sequence, 1);
}

#[test]
fn outcome_parsing_requires_exact_name() {
    assert_eq!("failed".parse(), Ok(Failed));
    assert_eq!("".parse::<Outcome>(), Err(Refused::OutcomeRequired));
    assert_eq!("Accepted".parse::<Outcome>(), Err(Refused::OutcomeRequired));
}

#[test]
fn receive_accepts_reserialized_message_with_byte_order_mark() {
    let (sender, mut receiver, sent_message) = send_test_message();
    let wire = "\u{feff}{ \"claim\": \"\\u0043L-1\", \"amount\": 8.2e3 }";
    let received_message = receiver.receive(&sent_message.attachment, wire.as_bytes(), Accepted).unwrap();
    assert_eq!((&received_message.message, received_message.sender), (&sent_message.wire, sender.public_key()));
    assert!(confirm(&sent_message.attachment, &received_message.confirmation).is_empty());
    assert_eq!(run_check(&[sender.pack().file(), receiver.pack().file()]).verdict, Verdict::Verified);
}

#[test]
fn altered_message_is_refused_and_recorded_as_rejected() {
    let wires: [&[u8]; 6] = [
        br#"{"amount":8201,"claim":"CL-1"}"#,
        br#"{"amount":1,"amount":8200,"claim":"CL-1"}"#,
        "\u{feff}\u{feff}{\"amount\":8200,\"claim\":\"CL-1\"}".as_bytes(),
        b"{\"amount\":8200,\"claim\":\"CL-1\xff\"}",
        b"[]",
        &[b'['; 100_000],
    ];
    for wire in wires {
        let (sender, mut receiver, sent_message) = send_test_message();
        let received_hash = Hex32(handoff_check::crypto::compute_sha256(wire));
        let refusal = receiver.receive(&sent_message.attachment, wire, Accepted).unwrap_err();
        assert_eq!(refusal, Refused::Altered { sent_hash: sent_message.message_hash, received_hash });
        assert_eq!(confirm(&sent_message.attachment, &receiver.records[0].to_detached()), ["message_hash", "outcome"]);
        assert_eq!(run_check(&[sender.pack().file(), receiver.pack().file()]).verdict, Verdict::Failed);
    }
}

#[test]
fn refusals_other_than_altered_write_no_record() {
    let (sender, mut receiver, sent_message) = send_test_message();
    let resign_with_value = |pointer, value| edit_and_resign(&sent_message.attachment, &sender, pointer, value);
    let edit_attachment = |apply_edit: fn(&mut Value)| {
        let mut attachment = sent_message.attachment.clone();
        apply_edit(&mut attachment);
        attachment
    };
    let other_key = json!(sender.public_key());
    for (attachment, refusal) in [
        (json!(null), Refused::NotAnAttachment),
        (edit_attachment(|attachment| attachment["sanning_handoff"] = json!(2)), Refused::NotAnAttachment),
        (edit_attachment(|attachment| attachment["event_record"]["event"]["sequence"] = json!(2)), Refused::Unverified),
        (edit_attachment(|attachment| attachment["envelope"]["environment"] = json!("dev")), Refused::Unverified),
        (
            edit_attachment(|attachment| {
                attachment["run_records"] = json!([{ "envelope": attachment["envelope"], "event_record": {} }])
            }),
            Refused::Unverified,
        ),
        (resign_with_value("/event_type", json!("handoff.received")), Refused::Misrouted("event_type")),
        (resign_with_value("/context/case_id", json!("case-8")), Refused::Misrouted("context.case_id")),
        (
            resign_with_value("/event/counterparty_public_key", other_key),
            Refused::Misrouted("event.counterparty_public_key"),
        ),
    ] {
        assert_eq!(receiver.receive(&attachment, &sent_message.wire, Accepted).unwrap_err(), refusal);
    }
    for (field, value) in [("sequence", json!(0)), ("message_hash", json!("ab")), ("content_type", json!(""))] {
        let attachment = edit_and_resign(&sent_message.attachment, &sender, &format!("/event/{field}"), value);
        let refusal = receiver.receive(&attachment, &sent_message.wire, Accepted).unwrap_err();
        assert!(matches!(refusal, Refused::MalformedRecord(field_name) if field_name.contains(field)), "{refusal:?}");
    }
    let options = ReceiveOptions { expected_sender: Some(receiver.public_key()), ..Default::default() };
    let refusal =
        receiver.receive_with_options(&sent_message.attachment, &sent_message.wire, Accepted, &options).unwrap_err();
    assert_eq!(refusal, Refused::UnexpectedSender(sender.public_key()));
    assert!(receiver.records.is_empty());

    receiver.receive(&sent_message.attachment, &sent_message.wire, Accepted).unwrap();
    assert_eq!(
        receiver.receive(&sent_message.attachment, &sent_message.wire, Accepted).unwrap_err(),
        Refused::Replay(1)
    );
    assert_eq!(receiver.records.len(), 1);
}

/// An attachment, and confirmations of it with the checks that each fails.
pub fn build_confirmation_cases() -> (Value, Vec<(Value, Vec<&'static str>)>) {
    let (sender, mut receiver, sent_message) = send_test_message();
    let valid_confirmation =
        receiver.receive(&sent_message.attachment, &sent_message.wire, Accepted).unwrap().confirmation;
    let resign_with_value = |pointer, value| edit_and_resign(&valid_confirmation, &receiver, pointer, value);
    let mut tampered_confirmation = valid_confirmation.clone();
    tampered_confirmation["event_record"]["event"]["sequence"] = json!(2);
    let multi_fault_confirmation = edit_and_resign(
        &resign_with_value("/event/sequence", json!(2)),
        &receiver,
        "/context/case_id",
        json!("case-8"),
    );
    let confirmations = vec![
        (valid_confirmation.clone(), vec![]),
        (json!("thanks"), vec!["received_record_unreadable"]),
        (tampered_confirmation, vec!["received_record_unverified"]),
        (resign_with_value("/event/outcome", json!(Rejected.as_str())), vec!["outcome"]),
        (resign_with_value("/context/protocol", json!("mail")), vec!["protocol"]),
        (resign_with_value("/context/in_reply_to", json!(sent_message.message_hash)), vec!["in_reply_to"]),
        (multi_fault_confirmation, vec!["sequence", "case_id"]),
        (
            resign_with_value("/event/counterparty_public_key", json!(sent_message.message_hash)),
            vec!["counterpart_absent", "counterparty_named"],
        ),
        (
            edit_and_resign(&valid_confirmation, &sender, "/metadata", json!({})),
            vec!["counterpart_absent", "self_handoff", "counterparty_named"],
        ),
        (resign_with_value("/event/sequence", json!(0)), vec!["malformed_record"]),
        (sent_message.attachment.clone(), vec!["counterpart_absent", "outcome"]),
        (receiver.step("{}").to_detached(), vec!["counterpart_absent", "not_a_handoff_record", "outcome"]),
    ];
    (sent_message.attachment, confirmations)
}

#[test]
fn confirm_returns_all_failed_checks() {
    let (attachment, confirmations) = build_confirmation_cases();
    for (confirmation, expected_failures) in &confirmations {
        assert_eq!(&confirm(&attachment, confirmation), expected_failures);
    }
    assert_eq!(confirm(&json!({}), &confirmations[0].0), ["sent_record_unverified"]);
}
