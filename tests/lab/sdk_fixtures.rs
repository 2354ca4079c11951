//! Tests on files written by Sanning's SDK (sanning-anchor 0.19.3), which run without the SDK installed.

use std::path::Path;

use handoff_check::lab::{File, Outcome, confirm, log_store};
use handoff_check::report::{Level, Verdict};
use serde_json::{Value, json};

use crate::{create_agents, run_check};

/// Reads `directory` under `fixtures/log-store` recursively. File names are relative to `fixtures/log-store`.
fn read_fixture_files(directory: &str) -> Vec<File> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lab/fixtures/log-store");
    let mut files = Vec::new();
    for entry in std::fs::read_dir(root.join(directory)).unwrap().map(Result::unwrap) {
        let name = format!("{directory}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            files.extend(read_fixture_files(&name));
        } else {
            files.push(File::new(name, std::fs::read(entry.path()).unwrap()));
        }
    }
    files
}

#[test]
fn lab_receives_sdk_fixture_attachment() {
    let sdk_message: Value = serde_json::from_str(include_str!("fixtures/sent.json")).unwrap();
    let [sender, mut receiver, _] = create_agents();
    let received_message = receiver
        .receive(&sdk_message["attachment"], sdk_message["wire"].as_str().unwrap().as_bytes(), Outcome::Accepted)
        .unwrap();
    assert_eq!(received_message.message, r#"{"amount":8200.5,"claim":"CL-20417","currency":"€"}"#.as_bytes());
    assert_eq!(received_message.sender, sender.public_key());
    assert!(confirm(&sdk_message["attachment"], &received_message.confirmation).is_empty());
}

#[test]
fn sent_record_matches_sdk_fixture() {
    let sdk_message: Value = serde_json::from_str(include_str!("fixtures/sent.json")).unwrap();
    let [mut sender, receiver, _] = create_agents();
    let lab_message = sender
        .send(receiver.public_key(), &serde_json::from_str(sdk_message["wire"].as_str().unwrap()).unwrap())
        .unwrap();
    assert_eq!(lab_message.attachment["event_record"], sdk_message["attachment"]["event_record"]);
}

#[test]
fn sdk_log_store_completes_packs_without_logs() {
    let (packs, store) = (read_fixture_files("packs"), read_fixture_files("store"));
    assert_eq!(run_check(&packs).verdict, Verdict::Mixed);
    for archive in [vec![File::build_zip("store.zip", &store)], store] {
        let report = run_check(&[packs.clone(), archive].concat());
        assert_eq!((report.verdict, report.attained), (Verdict::Verified, Some(Level::FullyReplayable)));
        assert_eq!(report.completed_from_archive.len(), 3);
        assert_eq!(report.observations, []);
    }
}

#[test]
fn log_store_layout_matches_sdk() {
    let list_top_level_names = |files: &[File]| {
        let mut names: Vec<_> = files
            .iter()
            .map(|file| file.name.trim_start_matches("store/").split('/').next().unwrap().to_owned())
            .collect();
        names.sort();
        names
    };
    let [mut sender, mut receiver, _] = create_agents();
    sender.step("{}");
    sender.send_and_accept(&mut receiver, &json!({ "amount": 1 })).unwrap();
    assert_eq!(
        list_top_level_names(&log_store(sender.records.iter().chain(&receiver.records))),
        list_top_level_names(&read_fixture_files("store"))
    );
}
