//! The text of headlines, caps and findings.

use handoff_check::lab::{World, samples};
use handoff_check::report::Verdict;
use handoff_check::{Options, Report};
use serde_json::json;

use crate::support::{check_case, check_files, check_files_with_options};

#[track_caller]
fn assert_contains_text(expected: &[(&str, &str)], get_sentences: impl Fn(Report) -> Vec<String>) {
    for (name, expected_text) in expected {
        let actual = get_sentences(check_case(name));
        assert!(
            actual.iter().any(|sentence| sentence.contains(expected_text)),
            "{name}: {expected_text:?} is not in {actual:#?}"
        );
    }
}

#[test]
fn headline_names_root_cause() {
    let expected = [
        ("pair-round-trip", "Both sides signed the same messages, and every record"),
        ("body-runner-records", "None of them is a hand-off."),
        ("disputed-agent-proof", "agrees with itself. No hand-off was paired."),
        ("pair-altered-in-transit", "The two sides recorded different messages. Do not rely"),
        ("pair-fan-out", "No message differs between its two sides."),
        ("pair-second-message-lost", "A message has no matching record here"),
        ("pair-message-to-self", "One key signed both sides"),
        ("pair-sequence-differs", "different numbers"),
        ("pair-wrong-sender-named", "do not name each other"),
        (
            "declaration-claims-the-other-side",
            "A pack does not hold what it declares (assessor.zip). It was sealed this way",
        ),
        ("tamper-record-member-repeated", "A record cannot be read (broker.zip)."),
        ("tamper-signed-content-wrong", "Sealed content is not what the record commits to"),
        ("stamp-subtrees-overlap", "A stamp does not agree with itself"),
        ("body-events-not-a-list", "Part of the evidence cannot be read. The sealed pack is not well formed"),
        ("body-export", "not all could be checked. A pack's body is not read in a case"),
        ("body-wrapper-date-malformed", "shown wrong. The sealed pack is not well formed"),
        ("stamp-witness-pending", "shown wrong. A stamp names no witness"),
        ("declaration-one-log-missing", "The log files do not match the declaration"),
        ("tamper-message-log-edited", "A log file is not what the record commits to"),
    ];
    assert_contains_text(&expected, |report| vec![report.headline]);
}

#[test]
fn headline_distinguishes_incomplete_from_wrong_key_list() {
    let build_files = || samples::find_by_name("honest-handoff").unwrap().build_files();
    let get_pinned_headline = |key: String| {
        check_files_with_options(
            build_files(),
            &Options { pinned_keys: vec![key.parse().unwrap()], ..Options::default() },
        )
        .headline
    };
    assert!(
        get_pinned_headline(check_files(build_files()).keys[0].key.to_string())
            .contains("lacks 1 of the 2 keys used here")
    );
    assert!(get_pinned_headline("ab".repeat(32)).contains("no key used here is on your list"));
}

#[test]
fn cap_detail_describes_missing_evidence() {
    let expected = [
        ("body-export", "2 hand-off records have no usable other side here."),
        ("pair-fan-in", "2 hand-off records have more than one possible other side."),
        ("pair-fan-out-two-of-three-packs", "1 hand-off record has no usable other side here and 1 hand-off record"),
        ("verify-export", "An export's hand-off records are not paired."),
        ("declaration-none", "No readable declaration explains the records of 2 packs."),
        ("stamp-witness-pending-no-handoffs", "1 stamp has no witness."),
    ];
    assert_contains_text(&expected, |report| report.caps.into_iter().map(|cap| cap.detail).collect());
}

#[test]
fn finding_detail_names_subject_and_reason() {
    let expected = [
        (
            "body-export",
            "recorded as received by key 267d05ff07f307d0 (stated: pricer), has no record of its other side.",
        ),
        ("body-export", "which sealed no pack here."),
        ("body-no-records", "The pack sealed by key 18a7e0745d24a410 (stated: adjuster) has none."),
        ("tamper-wrapper-signature", "It names key 831515403851c83e, whose pack may be the unread one."),
        (
            "pair-second-message-lost",
            "The one candidate from key 61ea1fd646f36a43 (stated: adjuster) matches another message.",
        ),
        ("pair-fan-in", "has an exact match. It fails only against a record of another message."),
        ("pair-same-agents-different-cases", "What could be its other side differs in message."),
        ("disputed-audit-path-is-an-object", "adjuster.zip grades failed. Its record 1 fails a check."),
        ("disputed-audit-path-is-an-object", "Record 1 of adjuster.zip is signed"),
        ("stamp-missing", "Its records 1, 2 and 3 fail a check."),
    ];
    assert_contains_text(&expected, |report| report.findings.into_iter().map(|finding| finding.detail).collect());
}

#[test]
fn altered_message_names_sender_only_with_multiple_senders() {
    let get_finding_detail = |has_reply: bool| {
        let world = World::new("senders");
        let (mut sender, mut receiver) = (world.agent("assessor"), world.agent("reviewer"));
        sender.send_and_accept(&mut receiver, &json!({})).unwrap();
        if has_reply {
            receiver.send_and_accept(&mut sender, &json!({ "approved": true })).unwrap();
        }
        let mut pack = receiver.pack();
        pack.set_in_record(0, "/event/sequence", 7).resign(0).restamp().redeclare().reseal();
        check_files(vec![sender.pack().file(), pack.file()]).findings.remove(0).detail
    };
    assert!(get_finding_detail(false).starts_with("Message 1: "), "{}", get_finding_detail(false));
    let sender_key = World::new("senders").agent("assessor").public_key().to_string();
    let expected = format!("Message 1 from key {sender_key:.16} (stated: assessor)");
    assert!(get_finding_detail(true).starts_with(&expected), "{}", get_finding_detail(true));
}

#[test]
fn observation_distinguishes_swapped_from_absent_file() {
    let get_flag_detail = |report: Report| {
        report
            .observations
            .into_iter()
            .find(|observation| observation.code.as_str() == "described_file_absent")
            .unwrap()
            .detail
    };
    let swapped_detail = get_flag_detail(check_files(samples::find_by_name("file-swapped").unwrap().build_files()));
    assert!(swapped_detail.ends_with("The estimate.csv that was given has other bytes."), "{swapped_detail}");
    assert!(get_flag_detail(check_case("file-missing")).ends_with("which no file given matches."));
}

#[test]
fn findings_are_sorted_by_severity() {
    let mut effects: Vec<_> =
        check_case("pair-outcome-unknown").findings.iter().map(|finding| finding.effect).collect();
    effects.dedup();
    assert_eq!(effects, [Verdict::Failed, Verdict::Malformed, Verdict::Incomplete]);
}
