//! Seeded inputs for the invariants: Sanning or replay evidence, the ways to wrap it, files to add, and options.

use fastrand::Rng;
use handoff_check::crypto::compute_sha256;
use handoff_check::lab::replay::{CaseScenario, build_case_bundle};
use handoff_check::lab::{File, Pack, RecordFormat, World, file_part, log_store, samples};
use handoff_check::report::{Hex32, Level};
use handoff_check::{ExpectedKey, Options, Report};
use serde_json::{Value, json};
use sha3::{Digest, Sha3_256};

use crate::generator::{generate_mutated_case_in_format, generate_valid_case_in_format};

/// An honest or edited Sanning case, a Sanning sample, or a replay sample.
pub fn generate_evidence(random: &mut Rng) -> Vec<File> {
    let choose_sample = |random: &mut Rng, is_replay: bool| {
        let has_family = |name: &str| (name.starts_with("replay-") || name.starts_with("h33-")) == is_replay;
        let candidates: Vec<_> = samples::iter_samples().filter(|sample| has_family(sample.name)).collect();
        random.choice(candidates).unwrap().build_files()
    };
    let format = random.choice([RecordFormat::Legacy, RecordFormat::AgentEvents]).unwrap();
    let case = match random.u8(..8) {
        0 => return choose_sample(random, true),
        3 => {
            return samples::find_by_name(random.choice(["replay-bundle", "h33-case"]).unwrap()).unwrap().build_files();
        }
        1 => return choose_sample(random, false),
        2 => generate_valid_case_in_format(random.u64(..), format),
        _ => generate_mutated_case_in_format(random.u64(..), format),
    };
    if random.bool() {
        case.collect_files()
    } else {
        case.packs.iter().map(Pack::file).chain(case.described_files).collect()
    }
}

pub fn prefix_paths(directory: &str, files: &[File]) -> Vec<File> {
    files.iter().map(|file| File::new(format!("{directory}/{}", file.name), file.bytes.clone())).collect()
}

/// The same `files` in a zip, a zip in a zip, or a directory that packs, log stores or case files use.
pub fn wrap_files(files: &[File], random: &mut Rng) -> Vec<File> {
    match random.u8(..8) {
        0 => files.to_vec(),
        1 => vec![File::build_zip("outer.zip", files)],
        2 => vec![File::build_zip("outer.zip", &[File::build_zip("inner.zip", files)])],
        3 => vec![File::build_zip("logs/wrapped.json", files)],
        4 => vec![File::build_zip(format!("content/{}", "ab".repeat(32)), files)],
        _ => prefix_paths(random.choice(["logs/old", "content", "records", "events", "report"]).unwrap(), files),
    }
}

/// Files that commit to `existing`, or that give its directories a meaning. None has the name of an existing file.
pub fn generate_additions(existing: &[File], random: &mut Rng) -> Vec<File> {
    let format = random.choice([RecordFormat::Legacy, RecordFormat::AgentEvents]).unwrap();
    let world = World::new(&random.u64(..).to_string()).with_format(format);
    let (mut stranger, mut partner) = (world.agent("stranger"), world.agent("partner"));
    let records: Vec<_> = existing.iter().map(|file| stranger.step(file.bytes.clone())).collect();
    match random.u8(..8) {
        0 => vec![stranger.pack().file()],
        1 => vec![stranger.pack().remove_logs().redeclare().reseal().file()],
        2 => {
            let parts: Vec<_> = existing.iter().map(|file| file_part(&file.bytes, "application/zip", None)).collect();
            stranger.send_and_accept(&mut partner, &json!({ "parts": parts })).unwrap();
            vec![stranger.pack().file(), partner.pack().file()]
        }
        3 if existing.iter().all(|file| file.name != "bundle.json") => stranger.pack().build_entries(),
        4 => log_store(&records),
        5 => vec![File::new("sanning-logstore.json", "{}"), create_store_object(b"unrelated")],
        6 => vec![create_blob_list(existing)],
        _ => prefix_paths("copy", existing),
    }
}

pub fn create_store_object(bytes: &[u8]) -> File {
    File::new(format!("content/{}", const_hex::encode(compute_sha256(bytes))), bytes)
}

/// An H33 case bundle with one frame for each of `blobs`.
pub fn create_blob_list(blobs: &[File]) -> File {
    let create_frame = |(index, blob): (usize, &File)| {
        json!({
            "frame_id": format!("{index:08x}-0000-4000-8000-000000000000"), "frame_scope": "session",
            "snapshot_kind": "on_demand", "frame_root_hash_hex": const_hex::encode(Sha3_256::digest(&blob.bytes)),
            "frame_receipt_hex": "cc".repeat(74), "frame_blob_ref": blob.name, "frame_size_bytes": blob.bytes.len(),
            "created_at": "2026-06-01T09:00:00Z",
        })
    };
    let mut bundle: Value = serde_json::from_str(&build_case_bundle(1, CaseScenario::Honest)).unwrap();
    bundle["frames"] = blobs.iter().enumerate().map(create_frame).collect();
    File::new("blob-list.json", bundle.to_string())
}

/// Pins none, all or some of the keys in `unpinned_report`, or a key that signed nothing, and may require a level.
pub fn generate_options(unpinned_report: &Report, random: &mut Rng) -> Options {
    let keys = unpinned_report.keys.iter();
    let mut pinned_keys: Vec<Hex32> = match random.u8(..5) {
        0 => Vec::new(),
        1 => keys.filter(|_| random.bool()).map(|key| key.key).collect(),
        2 => keys.filter(|key| key.signed > 0).map(|key| key.key).collect(),
        _ => keys.map(|key| key.key).collect(),
    };
    if random.u8(..3) == 0 {
        pinned_keys.push(Hex32([7; 32]));
    }
    Options {
        pinned_keys: pinned_keys.into_iter().map(|key| ExpectedKey { name: None, key }).collect(),
        require: random.choice([None, None, Some(Level::StructurallyValid), Some(Level::FullyReplayable)]).unwrap(),
        ..Options::default()
    }
}
