//! A hand-off checked before any pack exists.

use handoff_check::lab::{Agent, File, Outcome, ReceiveOptions, SendOptions, World};
use handoff_check::report::{Hex32, Kind, Level, TakenFor, Verdict};
use serde_json::{Value, json};

use crate::support::{
    check_files, get_cap_reasons, get_check_codes, get_finding_codes, get_note_codes, get_observation_codes,
};

struct Exchange {
    sender: Agent,
    receiver: Agent,
    attachment: File,
    confirmation: File,
}

fn build_json_file(name: &str, value: &Value) -> File {
    File::new(name, serde_json::to_vec_pretty(value).unwrap())
}

fn build_exchange(outcome: Outcome, reply_bytes: [Option<u8>; 2]) -> Exchange {
    let world = World::new("loose");
    let (mut sender, mut receiver) = (world.agent("assessor"), world.agent("reviewer"));
    let [sent_reply_hash, received_reply_hash] = reply_bytes.map(|byte| byte.map(|byte| Hex32([byte; 32])));
    let options = SendOptions { in_reply_to: sent_reply_hash, ..SendOptions::default() };
    let sent_message =
        sender.send_with_options(receiver.public_key(), &json!({ "amount": 10, "task": "renew" }), options).unwrap();
    let options = ReceiveOptions { in_reply_to: received_reply_hash, ..ReceiveOptions::default() };
    let receipt =
        receiver.receive_with_options(&sent_message.attachment, &sent_message.wire, outcome, &options).unwrap();
    let (attachment, confirmation) =
        (build_json_file("a.json", &sent_message.attachment), build_json_file("c.json", &receipt.confirmation));
    Exchange { sender, receiver, attachment, confirmation }
}

fn build_accepted_exchange() -> Exchange {
    build_exchange(Outcome::Accepted, [None, None])
}

#[test]
fn attachment_without_counterpart_is_incomplete() {
    let report = check_files(vec![build_accepted_exchange().attachment]);
    assert_eq!((report.kind, report.verdict), (Kind::SanningHandoff, Verdict::Incomplete));
    let caps = ["REQUIRES_COUNTERPART", "REQUIRES_DECLARATION", "REQUIRES_RECEIPT_PAYLOAD", "REQUIRES_WITNESSED_STAMP"];
    assert_eq!(get_cap_reasons(&report), caps);
    assert!(report.headline.ends_with("No pack was checked, so there is no stamp or declaration."));
    assert!(report.needs.iter().any(|need| need.what == "the message itself"));
}

#[test]
fn reserialized_message_matches_by_canonical_hash() {
    let Exchange { attachment, confirmation, .. } = build_accepted_exchange();
    let message = File::new("message.json", "\u{feff}{ \"task\": \"renew\", \"amount\": 1.0e1 }");
    let report = check_files(vec![attachment, confirmation, message]);
    assert_eq!((report.verdict, report.ceiling), (Verdict::Verified, Some(Level::StructurallyValid)));
    assert!(get_check_codes(&report.checks_passed).contains(&"record_content") && report.observations.is_empty());
    assert_eq!(report.messages[0].content.as_ref().unwrap().text, r#"{"amount":10,"task":"renew"}"#);
    assert_eq!(report.inputs[2].taken_for, TakenFor::Content);
}

#[test]
fn unrelated_file_is_not_reported_as_altered_message() {
    let message = File::new("message.json", r#"{"amount":10,"task":"renew"}"#);
    let report =
        check_files(vec![build_accepted_exchange().attachment, message, File::new("letter.txt", "Dear reader")]);
    assert_eq!(get_observation_codes(&report), ["file_not_vouched_for"]);
}

#[test]
fn mismatched_message_fails_content_check_without_changing_verdict() {
    let Exchange { attachment, confirmation, .. } = build_accepted_exchange();
    let altered_message = File::new("message.json", r#"{"amount":11,"task":"renew"}"#);
    let report = check_files(vec![attachment.clone(), confirmation.clone(), altered_message.clone()]);
    assert_eq!((report.verdict, get_observation_codes(&report)), (Verdict::Verified, vec!["message_file_differs"]));
    assert_eq!(get_check_codes(&report.checks_failed), ["record_content"]);

    let ambiguous_report =
        check_files(vec![attachment, confirmation, altered_message, File::new("letter.txt", "Dear reader")]);
    assert_eq!(
        (get_observation_codes(&ambiguous_report), ambiguous_report.checks_failed.len()),
        (vec!["message_file_differs"], 1)
    );
    assert_eq!([report.exit_code, ambiguous_report.exit_code], [3, 3]);
}

#[test]
fn rejected_or_mismatched_confirmation_adds_observation() {
    let get_observations = |outcome, reply_bytes| {
        let Exchange { attachment, confirmation, .. } = build_exchange(outcome, reply_bytes);
        let report = check_files(vec![attachment, confirmation]);
        assert_eq!(report.verdict, Verdict::Verified);
        get_observation_codes(&report)
    };
    assert_eq!(get_observations(Outcome::Rejected, [None, None]), ["outcome_not_accepted"]);
    assert_eq!(get_observations(Outcome::Accepted, [Some(1), Some(2)]), ["confirmation_differs"]);
    assert!(get_observations(Outcome::Accepted, [Some(1), Some(1)]).is_empty());
    assert!(get_observations(Outcome::Accepted, [Some(1), None]).is_empty());
}

#[test]
fn detached_record_is_paired_unless_duplicated_in_pack() {
    let Exchange { sender, receiver, attachment, .. } = build_accepted_exchange();
    let detached_report = check_files(vec![attachment.clone(), receiver.pack().file()]);
    assert_eq!(
        (detached_report.verdict, get_finding_codes(&detached_report)),
        (Verdict::Mixed, vec!["record_outside_pack"])
    );
    assert!(detached_report.messages[0].matched);

    let duplicate_report = check_files(vec![attachment, sender.pack().file(), receiver.pack().file()]);
    assert_eq!(
        (duplicate_report.attained, get_note_codes(&duplicate_report)),
        (Some(Level::FullyReplayable), vec!["duplicate_record"])
    );
}

#[test]
fn modified_detached_record_is_not_deduplicated() {
    let Exchange { sender, receiver, attachment, .. } = build_accepted_exchange();
    let modified_json = String::from_utf8(attachment.bytes).unwrap().replace("\"sequence\": 1", "\"sequence\": 2");
    let report = check_files(vec![File::new("a.json", modified_json), sender.pack().file(), receiver.pack().file()]);
    assert_eq!(get_finding_codes(&report), ["record_envelope_does_not_verify", "record_outside_pack"]);
}

#[test]
fn detached_step_is_malformed() {
    let step = build_accepted_exchange().sender.step("work");
    assert_eq!(check_files(vec![build_json_file("step.json", &step.to_detached())]).verdict, Verdict::Malformed);
}
