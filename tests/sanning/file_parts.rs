//! `FULLY_REPLAYABLE` requires every file part of every message to be recomputed.

use handoff_check::Report;
use handoff_check::crypto::compute_sha256;
use handoff_check::lab::{File, World, file_part};
use handoff_check::report::{Level, Verdict};
use serde_json::{Value, json};

use crate::support::{check_files, get_cap_reasons, get_check_codes, get_observation_codes};

/// Its base64 differs between the two alphabets, and needs padding.
const CONTENT: &[u8] = b"??>a";

fn check_parts(parts: Value, extra_files: &[File]) -> Report {
    let world = World::new("parts");
    let (mut sender, mut receiver) = (world.agent("assessor"), world.agent("reviewer"));
    sender.send_and_accept(&mut receiver, &json!({ "parts": parts })).unwrap();
    let report = check_files([&[sender.pack().file(), receiver.pack().file()], extra_files].concat());
    assert_eq!(report.verdict, Verdict::Verified);
    report
}

fn build_part(overrides: Value) -> Value {
    let mut part = file_part(CONTENT, "text/plain", Some("a.txt"));
    part.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
    part
}

#[test]
fn wrong_length_fails_the_check_even_beside_a_correct_descriptor() {
    for length in [0, 3, 5, 5_000_000] {
        let parts = json!([build_part(json!({})), build_part(json!({ "content_length": length }))]);
        let report = check_parts(parts, &[File::new("a.txt", CONTENT)]);
        assert_eq!((report.exit_code, report.attained), (3, Some(Level::StructurallyValid)));
        assert_eq!(
            (get_check_codes(&report.checks_failed), get_observation_codes(&report)),
            (vec!["described_files"], vec!["part_mismatched"])
        );
        assert_eq!(report.messages[0].files[1].matched_size, Some(4));
        assert!(report.headline.contains("length"), "{}", report.headline);
    }
}

#[test]
fn consistent_parts_are_fully_replayable() {
    let inline_parts = ["??>a", "Pz8+YQ==", "Pz8+YQ", "Pz8-YQ==", "Pz8-YQ", "3f3f3e61", "3F3F3E61"]
        .map(|text| build_part(json!({ "bytes": text })));
    let other_parts = [
        build_part(json!({ "bytes": null, "url": "https://files.example/a", "content_length": 4.0 })),
        build_part(json!({ "content_hash": const_hex::encode_upper(compute_sha256(CONTENT)) })),
        json!({ "kind": "file", "bytes": "AA==", "content_length": "36" }),
        json!({ "kind": "file", "file": { "bytes": "AA==" } }),
        json!({ "raw": "AA==", "url": null }),
        json!({ "kind": "data", "data": { "url": "https://files.example/a" } }),
        json!("text"),
    ];
    for part in inline_parts.into_iter().chain(other_parts) {
        let report = check_parts(json!([part]), &[File::new("a.txt", CONTENT)]);
        assert_eq!((report.passed, report.attained), (true, Some(Level::FullyReplayable)), "{part}");
        assert!(!get_observation_codes(&report).iter().any(|code| code.starts_with("part")), "{part}");
    }
    assert_eq!(check_parts(Value::Null, &[]).attained, Some(Level::FullyReplayable));
}

#[test]
fn unverifiable_part_is_flagged_and_caps_the_ceiling() {
    let url = "https://files.example/a";
    let cases = [
        (json!([build_part(json!({ "bytes": "b3RoZXI=" }))]), "part_inline_mismatched"),
        // The hash matches the decoded bytes, and the length matches the text.
        (json!([build_part(json!({ "bytes": "Pz8+YQ==", "content_length": 8 }))]), "part_inline_mismatched"),
        (json!([build_part(json!({ "bytes": "Pz8+YR==" }))]), "part_inline_mismatched"),
        (json!([build_part(json!({ "bytes": [63, 63, 62, 97] }))]), "part_inline_mismatched"),
        (json!([{ "raw": "AA==", "content_length": 9 }]), "part_inline_mismatched"),
        (json!([build_part(json!({ "content_length": null }))]), "part_malformed_descriptor"),
        (json!([build_part(json!({ "content_length": "4" }))]), "part_malformed_descriptor"),
        (json!([build_part(json!({ "content_length": -4 }))]), "part_malformed_descriptor"),
        (json!([build_part(json!({ "content_hash": "abcd" }))]), "part_malformed_descriptor"),
        (json!([{ "kind": "file", "data": "AA==" }]), "part_malformed_descriptor"),
        (json!([{ "url": url }]), "part_url_not_committed"),
        (json!([{ "kind": "file", "file": { "uri": url } }]), "part_url_not_committed"),
        (json!([{ "file": { "fileWithUri": url } }]), "part_url_not_committed"),
        (json!({ "first": build_part(json!({})) }), "parts_not_an_array"),
    ];
    for (parts, expected_flag) in cases {
        let report = check_parts(parts.clone(), &[]);
        assert_eq!((report.passed, report.ceiling), (true, Some(Level::StructurallyValid)), "{parts}");
        assert_eq!(
            (get_observation_codes(&report), get_cap_reasons(&report)),
            (vec![expected_flag], vec!["PART_NOT_VERIFIABLE"]),
            "{parts}"
        );
    }
}

#[test]
fn message_that_is_not_strict_json_caps_the_ceiling() {
    let world = World::new("parts");
    let (mut sender, mut receiver) = (world.agent("assessor"), world.agent("reviewer"));
    sender.send_and_accept(&mut receiver, &json!({})).unwrap();
    let message = format!(r#"{{"parts":[],"parts":[{}]}}"#, build_part(json!({})));
    let message_hash = const_hex::encode(compute_sha256(message.as_bytes()));
    let packs = [sender, receiver].map(|agent| {
        let mut pack = agent.pack();
        pack.set_in_record(0, "/event/message_hash", message_hash.as_str()).resign(0).set_log(0, message.as_str());
        pack.restamp().redeclare().reseal().file()
    });
    let report = check_files(packs.into());
    assert_eq!((report.verdict, get_cap_reasons(&report)), (Verdict::Verified, vec!["PART_NOT_VERIFIABLE"]));
}
