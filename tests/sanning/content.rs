//! Content resolution, and the findings reported when content does not match its hash.

use handoff_check::crypto::compute_sha256;
use handoff_check::lab::{File, Pack, World, file_part};
use handoff_check::report::{Level, TakenFor, Verdict};
use serde_json::json;

use crate::support::{check_files, get_cap_reasons, get_check_codes, get_finding_codes, get_note_codes};

const STEP_CONTENT: &str = "{\"a\":1}\n{\"b\":2}\n";

/// Builds the sender's pack, with one step and `message`, and the receiver's pack file.
fn build_pack_pair(message: &serde_json::Value) -> (Pack, File) {
    let world = World::new("content");
    let (mut sender, mut receiver) = (world.agent("assessor"), world.agent("reviewer"));
    sender.step(STEP_CONTENT);
    sender.send_and_accept(&mut receiver, message).unwrap();
    (sender.pack(), receiver.pack().file())
}

fn build_default_pair() -> (Pack, File) {
    build_pack_pair(&json!({ "amount": 1 }))
}

#[test]
fn reencoded_log_fails_and_reports_cause() {
    let reencoded_logs = [
        (0, STEP_CONTENT.replace('\n', "\r\n"), Some("only by its line endings")),
        (0, format!("\u{feff}{STEP_CONTENT}"), Some("only by a byte order mark,")),
        (0, format!("\u{feff}{}", STEP_CONTENT.replace('\n', "\r\n")), Some("a byte order mark and its line endings")),
        (1, "{\"amount\":1}\n".into(), Some("only by its line endings")),
        (1, "{ \"amount\": 1 }".into(), Some("the layout of its JSON")),
        (1, "{\"amount\":2}".into(), None),
    ];
    for (record_index, log, cause) in reencoded_logs {
        let (mut sender, receiver) = build_default_pair();
        let report = check_files(vec![sender.set_log(record_index, log).file(), receiver]);
        assert_eq!((report.verdict, get_check_codes(&report.checks_failed)), (Verdict::Mixed, vec!["record_content"]));
        let detail =
            &report.findings.iter().find(|finding| finding.code.as_str() == "record_content_dependent").unwrap().faults
                [0]
            .detail;
        assert!(cause.map_or(!detail.contains("likely"), |cause| detail.contains(cause)), "{detail}");
    }
}

#[test]
fn log_of_other_pack_does_not_replace_missing_log() {
    let (mut sender, receiver) = build_default_pair();
    let report = check_files(vec![sender.remove_log(1).file(), receiver.clone()]);
    assert_eq!((report.verdict, get_cap_reasons(&report)), (Verdict::Mixed, vec!["REQUIRES_RECEIPT_PAYLOAD"]));
    let need = &report.needs[0];
    assert_eq!((need.from_key, need.what.contains("1 record")), (Some(sender.owner.public_key()), true));

    let report = check_files(vec![sender.file(), receiver, File::new("message", r#"{"amount":1}"#)]);
    let archive_use = &report.completed_from_archive[0];
    assert_eq!(
        (report.attained, archive_use.record_index, archive_use.file.as_str()),
        (Some(Level::FullyReplayable), 1, "message")
    );
}

#[test]
fn supplying_withheld_content_raises_level_without_changing_verdict() {
    let (mut sender, receiver) = build_default_pair();
    let sender = sender.remove_log(0).remove_log(1).redeclare().reseal().file();
    let base_report = check_files(vec![sender.clone(), receiver.clone()]);
    assert_eq!((base_report.verdict, base_report.attained), (Verdict::Verified, Some(Level::StructurallyValid)));
    assert_eq!((base_report.packs[0].records_withheld, base_report.packs[0].records_with_content), (2, 1));
    let completed_report = check_files(vec![sender, receiver, File::new("step.txt", STEP_CONTENT)]);
    assert_eq!(
        (completed_report.verdict, completed_report.attained),
        (Verdict::Verified, Some(Level::FullyReplayable))
    );
}

#[test]
fn archive_file_hash_mismatch_adds_note() {
    let (mut sender, receiver) = build_default_pair();
    let corrupt_file =
        File::new(format!("store/content/{}", const_hex::encode(compute_sha256(STEP_CONTENT.as_bytes()))), "other");
    let report = check_files(vec![sender.remove_log(0).file(), receiver, corrupt_file]);
    assert_eq!((report.verdict, get_note_codes(&report)), (Verdict::Mixed, vec!["archive_file_differs"]));
}

#[test]
fn duplicate_packs_merge_logs_and_report_mismatch() {
    let (sender, receiver) = build_default_pair();
    let build_copy = |name: &str, pack: &Pack| File::build_zip(name, &pack.build_entries());
    let partial_copies =
        [build_copy("a.zip", sender.clone().remove_log(0)), build_copy("b.zip", sender.clone().remove_log(1))];
    let report = check_files([&partial_copies[..], std::slice::from_ref(&receiver)].concat());
    assert_eq!((report.attained, report.packs.len()), (Some(Level::FullyReplayable), 2));
    for (valid_name, invalid_name) in [("a.zip", "b.zip"), ("b.zip", "a.zip")] {
        let report = check_files(vec![
            build_copy(valid_name, &sender),
            build_copy(invalid_name, sender.clone().set_log(0, "other")),
            receiver.clone(),
        ]);
        assert!(get_finding_codes(&report).contains(&"record_content_dependent"));
    }
}

#[test]
fn co_signatures_on_either_duplicate_add_note() {
    let (sender, receiver) = build_default_pair();
    let co_signed_entries = sender.clone().set("/co_signatures", json!([{}])).build_entries();
    for name in ["a.zip", "z.zip"] {
        let report = check_files(vec![
            File::build_zip("m.zip", &sender.build_entries()),
            File::build_zip(name, &co_signed_entries),
            receiver.clone(),
        ]);
        assert!(get_note_codes(&report).contains(&"co_signatures_present"), "{name}");
    }
}

#[test]
fn unreferenced_log_fails_only_directly_under_logs_directory() {
    let (sender, receiver) = build_default_pair();
    let get_failed_checks = |pack: &Pack, path: &str| {
        let entries = [pack.build_entries(), vec![File::new(path, "{}")]].concat();
        get_check_codes(&check_files(vec![File::build_zip("a.zip", &entries), receiver.clone()]).checks_failed)
    };
    assert!(get_failed_checks(&sender, "logs/old/stray.json").is_empty());
    assert_eq!(get_failed_checks(sender.clone().remove_logs(), "logs/stray.json"), ["log_files"]);
}

#[test]
fn event_id_invalid_as_filename_is_unreadable_disclosure() {
    let is_unreadable = |id: &str| {
        let (mut sender, receiver) = build_default_pair();
        let report = check_files(vec![sender.set_in_event(0, "/envelope/event_id", id).reseal().file(), receiver]);
        report
            .findings
            .iter()
            .flat_map(|finding| &finding.causes)
            .any(|cause| cause.as_str() == "unreadable_disclosure")
    };
    for id in ["a/b", "a.", "CON", "nul.txt", "com1", "LPT9", &"a".repeat(201)] {
        assert!(is_unreadable(id), "{id}");
    }
    for id in ["a-b_c.d", "console", "comx", &"a".repeat(200)] {
        assert!(!is_unreadable(id), "{id}");
    }
}

#[test]
fn oversized_message_caps_ceiling() {
    let (mut sender, receiver) = build_default_pair();
    let message = vec![b' '; (128 << 20) + 1];
    sender.set_in_record(1, "/event/message_hash", const_hex::encode(compute_sha256(&message))).resign(1).restamp();
    let report =
        check_files([sender.redeclare().reseal().set_log(1, message).to_directory_files(), vec![receiver]].concat());
    assert_eq!(get_cap_reasons(&report), ["MESSAGE_TOO_LARGE"]);
}

#[test]
fn malformed_case_index_is_ignored() {
    let (sender, receiver) = build_default_pair();
    let index = json!({
        "contents_version": "sanning.case-file/v1", "case_id": "case", "report": [],
        "packs": [{ "ref": "a", "files": [{ "path": "packs/a/bundle.json", "sha256": "00" }] }],
        "absent": [{ "reason": "declined", "public_key": "00" }],
    });
    let is_used = |index: &serde_json::Value| {
        let pack =
            sender.build_entries().into_iter().map(|file| File::new(format!("packs/a/{}", file.name), file.bytes));
        let files = pack.chain([File::new("contents.json", index.to_string()), receiver.clone()]);
        let notes = get_note_codes(&check_files(files.collect()));
        assert_ne!(notes.contains(&"case_index_unreadable"), notes.contains(&"case_index_names_absent"));
        !notes.contains(&"case_index_unreadable")
    };
    assert!(is_used(&index));
    let members = "contents_version case_id report packs packs/0/ref packs/0/files packs/0/files/0/path \
                   packs/0/files/0/sha256 absent absent/0/reason absent/0/public_key";
    for member in members.split(' ') {
        let mut invalid_index = index.clone();
        *invalid_index.pointer_mut(&format!("/{member}")).unwrap() = 1.into();
        assert!(!is_used(&invalid_index), "{member}");
    }
}

#[test]
fn shared_logs_directory_accepts_only_referenced_logs() {
    let world = World::new("shared folder");
    let (mut sender, mut receiver) = (world.agent("assessor"), world.agent("reviewer"));
    sender.step(STEP_CONTENT);
    sender.send_and_accept(&mut receiver, &json!({})).unwrap();
    let (mut sender, mut receiver) = (sender.pack(), receiver.pack());
    let mut files =
        [sender.build_entries(), receiver.build_entries()[1..].to_vec(), vec![receiver.remove_logs().file()]].concat();
    files[0].bytes = sender.remove_log(0).redeclare().reseal().serialize_bundle();
    assert_eq!(check_files(files.clone()).attained, Some(Level::FullyReplayable));

    files.push(File::new("logs/stray.json", "{}"));
    assert_eq!(get_check_codes(&check_files(files).checks_failed), ["log_files"]);
}

#[test]
fn described_truncated_zip_is_classified_as_content() {
    let truncated_zip = File::new("annex.zip", "PK\u{3}\u{4} cut short");
    let (sender, receiver) =
        build_pack_pair(&json!({ "parts": [file_part(&truncated_zip.bytes, "application/zip", Some("annex.zip"))] }));
    let report = check_files(vec![sender.file(), receiver, truncated_zip]);
    assert_eq!((report.attained, report.inputs[0].taken_for), (Some(Level::FullyReplayable), TakenFor::Content));
    assert_eq!(report.messages[0].files[0].matched_file.as_deref(), Some("annex.zip"));
}

#[test]
fn record_with_invalid_signature_commits_to_no_file() {
    let invalid_pack = World::new("other").agent("settler").pack().flip("/signature").file();
    let (mut sender, receiver) = build_default_pair();
    sender.set_in_record(0, "/event/content_hash", const_hex::encode(compute_sha256(&invalid_pack.bytes))).reseal();
    assert_eq!(check_files(vec![sender.file(), receiver, invalid_pack]).packs.len(), 3);
}

#[test]
fn described_bundle_is_matched_inside_zip() {
    let bundle = World::new("earlier").agent("pricer").pack().serialize_bundle();
    let (sender, receiver) = build_pack_pair(&json!({ "parts": [file_part(&bundle, "application/json", None)] }));
    let report =
        check_files(vec![sender.file(), receiver, File::build_zip("files.zip", &[File::new("earlier.json", bundle)])]);
    assert!(report.messages[0].files[0].matched_file.is_some());
}
