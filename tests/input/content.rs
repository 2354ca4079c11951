//! Bytes that evidence commits to are content, unless they are readable evidence themselves.

use handoff_check::lab::{File, World, file_part, log_store};
use handoff_check::report::TakenFor;
use serde_json::json;

use crate::archive_builder::{Entry, build_zip, build_zip_with};
use crate::{assert_verified, build_pack_pair, get_input_role, get_note_codes, run_check};

/// Builds files that would be refused, or treated as evidence, if they were scanned.
fn build_evidence_like_files() -> Vec<File> {
    let unrelated_pack = build_pack_pair()[0].clone();
    let readable_files = [
        build_zip("pack.zip", &[unrelated_pack.build_entries(), vec![File::new(".DS_Store", "")]].concat()),
        File::new("bundle.json", unrelated_pack.serialize_bundle()),
        File::new("graph.json", r#"{"format": "replay-graph/1"}"#),
    ];
    create_unreadable_files().into_iter().chain(readable_files).collect()
}

fn create_unreadable_files() -> Vec<File> {
    let unrelated_pack = build_pack_pair()[0].clone();
    let nested_zip = (0..6).fold(File::new("a.txt", "Deep"), |inner_file, _| build_zip("nested.zip", &[inner_file]));
    vec![
        build_zip_with("locked.zip", &unrelated_pack.build_entries(), |file| Entry {
            flags: 1,
            ..Entry::build_deflated(file)
        }),
        build_zip_with("damaged.zip", &unrelated_pack.build_entries(), |file| Entry {
            crc: 1,
            ..Entry::build_deflated(file)
        }),
        File::new("bundle.json", "Not JSON"),
        File::new("old.7z", *b"7z\xbc\xaf\x27\x1c"),
        nested_zip,
    ]
}

#[test]
fn described_file_that_is_unreadable_is_not_refused() {
    for file in create_unreadable_files() {
        let world = World::new("content");
        let (mut sender, mut receiver) = (world.agent("sender"), world.agent("receiver"));
        sender
            .send_and_accept(
                &mut receiver,
                &json!({ "parts": [file_part(&file.bytes, "application/octet-stream", None)] }),
            )
            .unwrap();
        let report = assert_verified([sender.pack().file(), receiver.pack().file(), file.clone()]);
        assert_eq!(get_input_role(&report, &file.name), TakenFor::Content, "{}", file.name);
        assert!(!get_note_codes(&report).iter().any(|code| ["archive_unwrapped", "litter_ignored"].contains(code)));
    }
}

#[test]
fn logs_and_log_stores_are_not_scanned() {
    let world = World::new("content");
    let (mut sender, mut receiver) = (world.agent("sender"), world.agent("receiver"));
    sender.send_and_accept(&mut receiver, &json!({})).unwrap();
    for file in build_evidence_like_files() {
        sender.step(file.bytes);
    }
    assert_verified([sender.pack().file(), receiver.pack().file()]);

    // No record commits to these files, so only their directory prevents scanning. Sibling packs are still scanned.
    let mut other_agent = world.agent("other");
    let store = log_store(
        &build_evidence_like_files().into_iter().map(|file| other_agent.step(file.bytes)).collect::<Vec<_>>(),
    );
    let store_without_marker: Vec<_> = store.iter().filter(|file| file.name.starts_with("content/")).cloned().collect();
    for store in [store, store_without_marker] {
        let name = store[0].name.clone();
        let report = assert_verified(build_pack_pair().map(|pack| pack.file()).into_iter().chain(store));
        assert_eq!(get_input_role(&report, &name), TakenFor::ReceiptsArchive);
    }
}

#[test]
fn uncommitted_encrypted_zip_is_refused() {
    let encrypted_zip = build_evidence_like_files().remove(0);
    let refusal = run_check(build_pack_pair().map(|pack| pack.file()).into_iter().chain([encrypted_zip])).unwrap_err();
    assert_eq!(refusal.code.as_str(), "password_protected");
}
