//! Empty directories, and files that change after they are listed.

use std::fs;

use handoff_check::lab::write_files;
use handoff_check::{Input, Options};
use tempfile::TempDir;

use crate::build_pack_pair;
use crate::common::try_check_inputs;

#[test]
fn empty_directory_is_noted_unless_inside_a_pack() {
    let (directory, [first_pack, second_pack]) = (TempDir::new().unwrap(), build_pack_pair());
    write_files(&[first_pack.to_directory_files(), vec![second_pack.file()]].concat(), directory.path()).unwrap();
    for name in ["receipts", "assessor/spare"] {
        fs::create_dir(directory.path().join(name)).unwrap();
    }
    let report = try_check_inputs(Input::from_paths(&[directory.path()]).unwrap(), &Options::default()).unwrap();
    let note = report.notes.iter().find(|note| note.code.as_str() == "empty_directory").unwrap();
    assert!(report.passed && note.detail.ends_with("/receipts.") && !note.detail.contains("spare"), "{}", note.detail);
}

#[test]
fn file_truncated_after_listing_gets_cause_and_remedy() {
    let (directory, file) = (TempDir::new().unwrap(), build_pack_pair()[0].file());
    let path = directory.path().join(&file.name);
    fs::write(&path, &file.bytes).unwrap();
    let inputs = Input::from_paths(&[&path]).unwrap();
    fs::write(&path, &file.bytes[..100]).unwrap();
    let refusal = try_check_inputs(inputs, &Options::default()).unwrap_err();
    assert_eq!((refusal.code.as_str(), &refusal.files[0].name), ("read_failed", &file.name));
    assert!(refusal.message.contains("became shorter") && refusal.message.contains("check it again"), "{refusal}");
}
