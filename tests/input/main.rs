//! Input handling: repackaged, re-encoded and damaged evidence, and input crafted to exhaust time or memory.
#![cfg(feature = "lab")]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic)]

mod ambiguity;
mod archive_builder;
#[path = "../common/mod.rs"]
mod common;
mod content;
#[cfg(feature = "fs")]
mod disk;
mod embedded;
mod limits;
mod packaging;
mod properties;
mod reading;
mod recognition;
mod refusals;
mod split_archives;
mod unused_archives;

use handoff_check::lab::{File, Pack, World, inputs};
use handoff_check::report::{Code, TakenFor, Verdict};
use handoff_check::{Options, Refusal, Report};
use serde_json::json;

/// Builds the two packs of a valid request and response.
fn build_pack_pair() -> [Pack; 2] {
    let world = World::new("input");
    let (mut assessor, mut reviewer) = (world.agent("assessor"), world.agent("reviewer"));
    assessor.step("Read the claim.");
    assessor.send_and_accept(&mut reviewer, &json!({ "amount": 8200, "note": "naïve 証拠 😀" })).unwrap();
    reviewer.send_and_accept(&mut assessor, &json!({ "approved": true })).unwrap();
    [assessor.pack(), reviewer.pack()]
}

fn run_check(files: impl IntoIterator<Item = File>) -> Result<Report, Refusal> {
    common::try_check_inputs(inputs(files), &Options::default())
}

#[track_caller]
fn assert_verified(files: impl IntoIterator<Item = File>) -> Report {
    let report = run_check(files).unwrap();
    assert_eq!((report.verdict, report.packs.len()), (Verdict::Verified, 2), "{}", report.headline);
    assert_eq!(report.attained, Some(handoff_check::report::Level::FullyReplayable));
    report
}

/// Asserts that `file`, checked with a valid pack, is the only file refused, with `code` and each of `expected_texts`.
#[track_caller]
fn assert_refused(file: File, code: &str, expected_texts: &[&str]) {
    let name = file.name.clone();
    let Err(refusal) = run_check([build_pack_pair()[1].file(), file]) else { panic!("{name} got a verdict") };
    assert_eq!(refusal.code.as_str(), code, "{refusal}");
    assert_eq!(refusal.files.iter().map(|file| &file.name).collect::<Vec<_>>(), [&name]);
    for expected_text in expected_texts.iter().chain([&name.as_str()]) {
        assert!(refusal.message.contains(expected_text), "no \"{expected_text}\" in: {refusal}");
    }
}

fn get_note_codes(report: &Report) -> Vec<&'static str> {
    report.notes.iter().map(|note| note.code).map(Code::as_str).collect()
}

fn get_input_role(report: &Report, name: &str) -> TakenFor {
    report.inputs.iter().find(|input| input.name == name).unwrap().taken_for
}

fn prefix_paths(directory: &str, files: impl IntoIterator<Item = File>) -> Vec<File> {
    files.into_iter().map(|file| File::new(format!("{directory}/{}", file.name), file.bytes)).collect()
}

/// Returns a pack's entries, with its bundle re-encoded by `encode_text`.
fn reencode_bundle(pack: &Pack, encode_text: impl Fn(&str) -> Vec<u8>) -> Vec<File> {
    let mut entries = pack.build_entries();
    let bundle = entries.iter_mut().find(|file| file.name == "bundle.json").unwrap();
    bundle.bytes = encode_text(str::from_utf8(&bundle.bytes).unwrap());
    entries
}

fn encode_utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(to_bytes).collect()
}

/// Generates incompressible bytes.
fn generate_random_bytes(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}
