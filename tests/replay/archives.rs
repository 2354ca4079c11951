//! The second level, the ceiling and pinned keys.

use handoff_check::lab::replay::{ARCHIVE, GRAPH, apply_faults};
use handoff_check::report::{Level, Verdict};
use handoff_check::{Input, Options, Report, Stage, check};
use serde_json::{Value, json};

use crate::support::*;

fn get_second_level_outcomes(report: &Report) -> [&'static str; 3] {
    ["HATS-V-CHECK-001", "HATS-V-CHECK-007", "archive_seal"].map(|check| get_outcome(report, check))
}

fn edit_archive(archive: &str, apply_edit: impl FnOnce(&mut Value)) -> Value {
    let mut archive = parse_json(archive);
    apply_edit(&mut archive);
    archive
}

fn build_partial_archive(receipt_range: std::ops::Range<usize>) -> Value {
    edit_archive(ARCHIVE, |archive| archive["receipts"] = archive["receipts"].as_array().unwrap()[receipt_range].into())
}

/// Returns the key ids of the signer and the sealer.
fn get_key_ids() -> [String; 2] {
    let graph = parse_json(GRAPH);
    [&graph["nodes"][0]["signer_key_id"], &graph["sealer_key_id"]].map(|id| id.as_str().unwrap().to_owned())
}

#[test]
fn graph_with_archive_is_fully_replayable() {
    let report = check_with_archive(GRAPH, ARCHIVE);
    assert_eq!((report.verdict, report.attained), (Verdict::FullyReplayable, Some(Level::FullyReplayable)));
    assert_eq!((get_second_level_outcomes(&report), report.exit_code), (["passed"; 3], 0));
    let mut counts: Vec<_> = report.keys.iter().map(|key| (key.signed, key.sealed)).collect();
    counts.sort_unstable();
    assert_eq!(counts, [(0, 1), (5, 0)]);
    assert_eq!(get_outcome(&report, "signer_trusted"), "NO_TRUSTED_KEYS");
    assert_eq!(get_outcome(&report, "completeness"), "BEYOND_THE_FILES");
    assert!(report.needs.is_empty());
}

#[test]
fn progress_counts_receipts() {
    let inputs = [("g.json", GRAPH), ("a.json", ARCHIVE)].map(|(name, text)| Input::from_bytes(name, text.into()));
    let mut progress_events = Vec::new();
    check(inputs.into(), &Options::default(), &mut |progress| progress_events.push(progress)).unwrap();
    progress_events.retain(|progress| progress.stage == Stage::Checking);
    assert!(progress_events.iter().map(|progress| (progress.done, progress.total)).eq((0..=5).map(|done| (done, 5))));
}

#[test]
fn archive_faults_fail_only_matching_check() {
    for (id, check, finding, expected_text) in [
        ("field", "HATS-V-CHECK-001", "node_hash_differs", "event node"),
        ("ml-dsa", "HATS-V-CHECK-007", "receipt_signature_invalid", "under ML-DSA-65 as"),
        ("falcon", "HATS-V-CHECK-007", "receipt_signature_invalid", "under Falcon-512 as"),
        ("sphincs", "HATS-V-CHECK-007", "receipt_signature_invalid", "under SPHINCS+ as"),
        ("seal", "archive_seal", "archive_seal_invalid", "under ML-DSA-65 as"),
    ] {
        let sample = apply_faults(&[id]).unwrap();
        let report = check_with_archive(sample.graph, sample.archive);
        assert_sole_fault(&report, check, finding, expected_text);
        assert_eq!((report.ceiling, report.attained), (Some(Level::FullyReplayable), Some(Level::StructurallyValid)));
    }
}

#[test]
fn wrong_length_or_swapped_signature_is_invalid() {
    let empty_signature_archive =
        edit_archive(ARCHIVE, |archive| archive["receipts"][0]["signatures"]["falcon_512"] = json!(""));
    assert_sole_fault(
        &check_with_archive(GRAPH, empty_signature_archive),
        "HATS-V-CHECK-007",
        "receipt_signature_invalid",
        "Falcon",
    );
    let swapped_signature_archive = edit_archive(ARCHIVE, |archive| {
        archive["receipts"][0]["signatures"] = archive["receipts"][1]["signatures"].clone()
    });
    let scheme_list = "ML-DSA-65, Falcon-512 and SPHINCS+";
    assert_sole_fault(
        &check_with_archive(GRAPH, swapped_signature_archive),
        "HATS-V-CHECK-007",
        "receipt_signature_invalid",
        scheme_list,
    );
}

#[test]
fn malformed_archive_caps_ceiling_without_failing() {
    let set_value = |pointer: &str, value| {
        edit_archive(ARCHIVE, |archive| *archive.pointer_mut(pointer).unwrap() = value).to_string()
    };
    for (archive, expected_text) in [
        (set_value("/format", json!("receipts-archive/2")), "receipts-archive/2"),
        (set_value("/keys/0/falcon_512", json!("AAAA")), "keys[0].falcon_512 is 3 bytes, not 897"),
        (set_value("/seal/falcon_512", json!("AA")), "padded base64"),
        (set_value("/seal/falcon_512", json!("AB==")), "padded base64"),
        (set_value("/receipts/1/fields/amount", json!(120)), "\"amount\" is not a string"),
        (set_value("/receipts/1", parse_json(ARCHIVE)["receipts"][0].clone()), "twice"),
        (ARCHIVE.replacen("\"keys\"", "\"note\": 1, \"keys\"", 1), "\"note\""),
        (ARCHIVE.replacen("\"keys\"", "\"seal\": 1, \"keys\"", 1), "twice"),
        (ARCHIVE.replacen("120 EUR", "\\udc00", 1), "Unicode"),
        (json!({ "schema": "h33-receipts-archive-v0.1" }).to_string(), "has not published"),
    ] {
        let report = check_with_archive(GRAPH, archive);
        assert_eq!(
            (report.verdict, get_second_level_outcomes(&report)),
            (Verdict::StructurallyValid, ["ARCHIVE_UNREADABLE"; 3])
        );
        assert!(report.headline.contains(expected_text), "{}", report.headline);
    }
}

#[test]
fn unpaired_archive_can_fail_checks_but_not_pass_them() {
    let replace_root =
        |archive: &str| edit_archive(archive, |archive| archive["graph_root"] = json!(compute_sha3_hex("other")));
    let unreferenced_receipt_archive =
        edit_archive(ARCHIVE, |archive| archive["receipts"][0]["canonical_hash"] = json!(compute_sha3_hex("stray")));
    for archive in [replace_root(ARCHIVE), unreferenced_receipt_archive] {
        let report = check_with_archive(GRAPH, archive);
        assert_eq!(
            (report.verdict, get_second_level_outcomes(&report)),
            (Verdict::StructurallyValid, ["ARCHIVE_NOT_PAIRED"; 3])
        );
    }
    let report = check_with_archive(GRAPH, replace_root(&apply_faults(&["field", "seal"]).unwrap().archive));
    assert_eq!(get_second_level_outcomes(&report), ["failed", "ARCHIVE_NOT_PAIRED", "ARCHIVE_NOT_PAIRED"]);
    assert_eq!(report.ceiling, Some(Level::StructurallyValid));
}

#[test]
fn missing_receipt_or_key_skips_only_dependent_checks() {
    let report = check_with_archive(GRAPH, build_partial_archive(1..5));
    assert_eq!(get_second_level_outcomes(&report), ["ARCHIVE_INCOMPLETE", "ARCHIVE_INCOMPLETE", "passed"]);
    assert!(report.caps[0].detail.contains("1 of 5 nodes, starting with the policy node"));
    let remove_key =
        |key_index| edit_archive(ARCHIVE, |archive| drop(archive["keys"].as_array_mut().unwrap().remove(key_index)));
    assert_eq!(
        get_second_level_outcomes(&check_with_archive(GRAPH, remove_key(0))),
        ["passed", "SIGNER_KEY_UNRESOLVED", "passed"]
    );
    assert_eq!(
        get_second_level_outcomes(&check_with_archive(GRAPH, remove_key(1))),
        ["passed", "passed", "SIGNER_KEY_UNRESOLVED"]
    );
}

#[test]
fn substituted_key_leaves_signer_unresolved() {
    let archive =
        edit_archive(ARCHIVE, |archive| archive["keys"][0]["falcon_512"] = archive["keys"][1]["falcon_512"].clone());
    assert_eq!(get_outcome(&check_with_archive(GRAPH, archive), "HATS-V-CHECK-007"), "SIGNER_KEY_UNRESOLVED");
}

#[test]
fn multiple_archives_are_merged_without_hiding_faults() {
    let check_archives = |first_archive: &dyn ToString, second_archive: &dyn ToString| {
        run_check(&[
            build_file("graph.json", GRAPH),
            build_file("a.json", first_archive.to_string()),
            build_file("b.json", second_archive.to_string()),
        ])
    };
    let merged_report = check_archives(&build_partial_archive(0..2), &build_partial_archive(2..5));
    assert!(merged_report.verdict == Verdict::FullyReplayable && has_note(&merged_report, "archives_pooled"));

    let unpaired_archive = edit_archive(ARCHIVE, |archive| archive["graph_root"] = json!(compute_sha3_hex("other")));
    let extra_archive_report = check_archives(&unpaired_archive, &ARCHIVE);
    assert!(
        extra_archive_report.verdict == Verdict::FullyReplayable && has_note(&extra_archive_report, "archive_not_used")
    );
    assert_eq!(
        check_archives(&unpaired_archive, &build_partial_archive(0..2)).verdict,
        Verdict::StructurallyValid,
        "an unpaired receipt was counted"
    );

    let damaged_archive = apply_faults(&["sphincs"]).unwrap().archive;
    assert_sole_fault(
        &check_archives(&ARCHIVE, &damaged_archive),
        "HATS-V-CHECK-007",
        "receipt_signature_invalid",
        "b.json",
    );
    assert_sole_fault(
        &check_archives(&damaged_archive, &ARCHIVE),
        "HATS-V-CHECK-007",
        "receipt_signature_invalid",
        "a.json",
    );
}

#[test]
fn signed_count_requires_valid_hash_and_signatures() {
    let count_signed_nodes =
        |archive: &Value| check_with_archive(GRAPH, archive).keys.iter().map(|key| key.signed).sum::<usize>();
    let swapped_signature_archive = edit_archive(ARCHIVE, |archive| {
        archive["receipts"][0]["signatures"] = archive["receipts"][1]["signatures"].clone();
    });
    assert_eq!((count_signed_nodes(&parse_json(ARCHIVE)), count_signed_nodes(&swapped_signature_archive)), (5, 4));
}

#[test]
fn pins_pass_only_when_all_signatures_verify() {
    let ids = get_key_ids();
    let check_with_pins = |archive: Option<String>| {
        let files: Vec<_> =
            [build_file("g.json", GRAPH)].into_iter().chain(archive.map(|text| build_file("a.json", text))).collect();
        try_check(&files, &[&ids[0], &ids[1]]).unwrap()
    };
    assert_eq!(get_outcome(&check_with_pins(Some(ARCHIVE.into())), "signer_trusted"), "passed");
    for (archive, reason) in [
        (None, "REQUIRES_RECEIPT_PAYLOAD"),
        (Some(build_partial_archive(0..4).to_string()), "ARCHIVE_INCOMPLETE"),
        (Some(apply_faults(&["falcon"]).unwrap().archive), "PREREQUISITE_FAILED"),
    ] {
        let report = check_with_pins(archive);
        assert_eq!(get_outcome(&report, "signer_trusted"), reason);
        assert!(report.headline.ends_with("the keys you pinned."));
    }
}

#[test]
fn unpinned_signer_or_sealer_fails_with_or_without_archive() {
    let [signer, sealer] = get_key_ids();
    let files = [build_file("g.json", GRAPH), build_file("a.json", ARCHIVE)];
    for (pin, unpinned_key) in [(&signer, &sealer), (&sealer, &signer)] {
        for (file_count, ceiling) in [(1, Level::StructurallyValid), (2, Level::FullyReplayable)] {
            let report = try_check(&files[..file_count], &[pin]).unwrap();
            assert_sole_fault(&report, "signer_trusted", "signer_not_pinned", unpinned_key);
            assert_eq!((report.ceiling, report.attained, report.exit_code), (Some(ceiling), None, 1));
            assert!(report.headline.starts_with("These are not the keys you expected: "));
        }
    }
}
