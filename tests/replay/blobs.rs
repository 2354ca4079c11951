//! The blob files that a case bundle references.

use handoff_check::Report;
use handoff_check::lab::replay::GRAPH;
use handoff_check::report::TakenFor;
use serde_json::json;

use crate::case_bundles::build_frame;
use crate::support::*;

/// Checks `extra_files` with a bundle that commits to `frames/a/state.bin` as `frame_content`, and to `evidence.zip`
/// as "second".
fn check_blobs(frame_content: &str, extra_files: &[(&str, &str)]) -> Report {
    let mut bundle = build_case(1);
    bundle["frames"] = json!([build_frame(Some("frames/a/state.bin"), &compute_sha3_hex(frame_content))]);
    bundle["evidence_bundles"] = json!([{
        "bundle_id": bundle["case_id"], "bundle_root_hash_hex": compute_sha3_hex("second"), "bundle_receipt_hex": "cc".repeat(74),
        "bundle_blob_ref": "evidence.zip", "bundle_size_bytes": 6, "item_count": 1, "status": "sealed",
        "created_at": "2026-06-01T09:00:00Z",
    }]);
    let extra_files = extra_files.iter().map(|(name, content)| build_file(name, content));
    run_check(&extra_files.chain([build_file("case.json", bundle)]).collect::<Vec<_>>())
}

#[test]
fn blobs_are_found_by_path_or_by_hash() {
    for names in [["payloads/frames/a/state.bin", "payloads/evidence.zip"], ["renamed", "also renamed"]] {
        let report = check_blobs("first", &[(names[0], "first"), (names[1], "second"), ("notes.txt", "unrelated")]);
        assert_eq!(get_outcome(&report, "merkle_roots"), "passed");
        assert_eq!(report.inputs.iter().filter(|input| input.taken_for == TakenFor::Content).count(), 2);
    }
}

#[test]
fn missing_blob_skips_check_and_is_requested() {
    let report = check_blobs("first", &[("evidence.zip", "second")]);
    assert_eq!(get_outcome(&report, "merkle_roots"), "REQUIRES_BLOB");
    assert!(report.needs[0].what.contains("frames/a/state.bin"));
}

#[test]
fn file_at_blob_path_with_wrong_hash_fails() {
    for name in ["payloads/frames/a/state.bin", "state.bin", "evidence.zip"] {
        assert_sole_fault(
            &check_blobs("first", &[(name, "changed")]),
            "merkle_roots",
            "blob_differs",
            &compute_sha3_hex("changed"),
        );
    }
    let swapped_report = check_blobs("first", &[("frames/a/state.bin", "second"), ("evidence.zip", "first")]);
    assert_eq!(get_finding_codes(&swapped_report), ["blob_differs"; 2]);
}

#[test]
fn file_name_collision_does_not_fail_check() {
    assert_eq!(
        get_outcome(&check_blobs("first", &[("frames/b/state.bin", "second")]), "merkle_roots"),
        "REQUIRES_BLOB"
    );
    let report = check_blobs("first", &[("state.bin", "other"), ("x", "first"), ("y", "second")]);
    assert_eq!(get_outcome(&report, "merkle_roots"), "passed");
}

#[test]
fn blob_that_is_evidence_is_still_verified() {
    let check_as_blob = |blob: &str| {
        let mut bundle = build_case(1);
        bundle["frames"] = json!([build_frame(Some("other.json"), &compute_sha3_hex(blob))]);
        try_check(&[build_file("case.json", bundle), build_file("other.json", blob)], &[])
    };
    assert_eq!(check_as_blob(GRAPH).unwrap_err().code.as_str(), "mixed_families");
    assert_eq!(check_as_blob(&build_case(2).to_string()).unwrap_err().code.as_str(), "several_bundles");
    let report = check_as_blob(r#"{"envelope_version": "h33-signed-verify-report/0.1"}"#).unwrap();
    assert_eq!((get_outcome(&report, "merkle_roots"), get_failed_checks(&report)), ("passed", vec!["report_schema"]));
}

#[test]
fn reencoded_blob_fails_with_reencoding_hint() {
    let report = check_blobs("one\ntwo\n", &[("state.bin", "one\r\ntwo\r\n")]);
    assert_eq!(get_finding_codes(&report), ["blob_differs"]);
    assert!(report.notes.iter().any(|note| note.detail.contains("only by its line endings")));
}

#[test]
fn file_with_the_same_name_does_not_hide_an_altered_blob() {
    for altered_path in ["frames/a/state.bin", "payloads/frames/a/state.bin"] {
        for other_path in ["frames/a/state.bin", "a/frames/a/state.bin", "z/frames/a/state.bin", "state.bin"] {
            for other_content in ["first", "unrelated"] {
                let report = check_blobs("first", &[(altered_path, "changed"), (other_path, other_content)]);
                assert_eq!(get_finding_codes(&report), ["blob_differs"], "{altered_path} {other_path} {other_content}");
            }
        }
    }
    assert_eq!(
        get_finding_codes(&check_blobs("first", &[("x/state.bin", "changed"), ("y/state.bin", "other")])),
        ["blob_differs"]
    );
    // Inputs of one name are numbered in the order of their hashes, so both orders are covered.
    for (expected, altered) in [("one", "two"), ("two", "one")] {
        let report = check_blobs(expected, &[("frames/a/state.bin", expected), ("frames/a/state.bin", altered)]);
        assert_eq!(get_finding_codes(&report), ["blob_differs"]);
    }
    let copies = [("x/frames/a/state.bin", "first"), ("y/frames/a/state.bin", "first"), ("evidence.zip", "second")];
    assert_eq!(get_outcome(&check_blobs("first", &copies), "merkle_roots"), "passed");
}

#[test]
fn blob_replaced_by_other_evidence_fails() {
    let receipt = crate::receipts::build_receipt("05", "data").to_string();
    assert_eq!(get_finding_codes(&check_blobs("first", &[("frames/a/state.bin", &receipt)])), ["blob_differs"]);
}

#[test]
fn file_belongs_to_the_longest_reference_that_matches() {
    let mut bundle = build_case(1);
    bundle["frames"] = json!([
        build_frame(Some("a.bin"), &compute_sha3_hex("new")),
        build_frame(Some("old/a.bin"), &compute_sha3_hex("old"))
    ]);
    let report =
        run_check(&[build_file("case.json", bundle), build_file("a.bin", "new"), build_file("old/a.bin", "old")]);
    assert_eq!(get_outcome(&report, "merkle_roots"), "passed");
}
