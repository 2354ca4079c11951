//! Witness ids, attestations about them, and the witness cache.

use handoff_check::lab::{File, Pack, World, samples};
use handoff_check::report::Flag;
use handoff_check::view;
use serde_json::{Value, json};

use crate::omissions::get_details;
use crate::support::{check_case, check_files};

fn write_pack() -> Pack {
    let mut agent = World::new("witnesses").agent("agent");
    agent.step("work");
    agent.pack()
}

#[test]
fn malformed_witness_id_is_flagged_and_never_printed() {
    let valid_id = format!("{}-_9", "a".repeat(40));
    for (kind, id, is_valid) in [
        ("arweave", valid_id.clone(), true),
        ("arweave", "a".repeat(42), false),
        ("arweave", "a".repeat(44), false),
        ("arweave", format!("{};id", "a".repeat(40)), false),
        ("arweave", format!("{}/..", "a".repeat(40)), false),
        ("other", "https://log.example/entry/7".to_owned(), true),
        ("other", "$(injected)".to_owned(), false),
    ] {
        let mut pack = write_pack();
        pack.set("/body/stamps/0/anchor_ref", json!({ "kind": kind, "id": id })).reseal();
        let report = check_files(vec![pack.file()]);
        assert_eq!(get_details(&report, Flag::WitnessIdInvalid).is_empty(), is_valid, "{id}");
        assert_eq!(report.to_json().contains(&id), is_valid, "{id}");
        let html = view::render_document(&report, &view::RenderContext::default());
        assert_eq!(html.contains(&id), is_valid, "{id}");
        assert_eq!(html.contains("curl "), id == valid_id, "{id}");
    }
}

#[test]
fn attestation_is_compared_with_the_witness_id() {
    assert!(get_details(&check_case("verify-export"), Flag::AttestationWitnessDiffers).is_empty());
    let report = check_files(samples::find_by_name("attestation-of-another-witness").unwrap().build_files());
    assert_eq!((report.exit_code, get_details(&report, Flag::AttestationWitnessDiffers).len()), (0, 1));
}

/// Gives one copy of a pack for each item of `caches`, which lists the block times in that copy's cache.
fn count_cache_claims(caches: &[&[u64]]) -> usize {
    let pack = write_pack();
    let stamp_ref = &pack.bundle["body"]["stamps"][0]["stamp_ref"];
    let write_copy = |(index, times): (usize, &&[u64])| {
        let rows = times.iter().map(|time| json!({ "stamp_ref": stamp_ref, "block_height": 1, "block_time": time }));
        let cache = json!({ "cache_version": "sanning.witness-cache/v1", "witnessed": rows.collect::<Value>() });
        let entries = [pack.build_entries(), vec![File::new("witness-cache.json", cache.to_string())]].concat();
        File::build_zip(format!("copy-{index}.zip"), &entries)
    };
    let report = check_files(caches.iter().enumerate().map(write_copy).collect());
    report.claims.iter().filter(|claim| claim.topic == "Witness cache").count()
}

#[test]
fn witness_cache_dates_a_stamp_only_without_ambiguity() {
    assert_eq!(count_cache_claims(&[&[1]]), 1);
    assert_eq!(count_cache_claims(&[&[1], &[1], &[]]), 1);
    assert_eq!(count_cache_claims(&[&[1, 2]]), 0);
    assert_eq!(count_cache_claims(&[&[1, u64::MAX]]), 0);
    assert_eq!(count_cache_claims(&[&[1], &[2]]), 0);
}
