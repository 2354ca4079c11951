//! The records of replay graphs and H33 case bundles.

use handoff_check::crypto::compute_sha3_256;
use handoff_check::lab::File;
use handoff_check::lab::replay::{ARCHIVE, CaseScenario, GRAPH, build_case_bundle};
use handoff_check::report::ContentStatus;
use serde_json::{Value, json};

use crate::*;

#[test]
fn node_has_content_only_if_its_receipt_is_verified() {
    let mut archive: Value = serde_json::from_str(ARCHIVE).unwrap();
    let edited_hash = archive["receipts"][0]["canonical_hash"].as_str().unwrap().to_owned();
    archive["receipts"][0]["fields"]["forged"] = json!("field");
    let mut evidence = check_files([File::new("graph.json", GRAPH), File::new("archive.json", archive.to_string())]);
    let rows = list_rows(&mut evidence);
    assert!(rows.len() > 1);
    for row in rows {
        let is_intact = row.event_id.as_ref() != Some(&edited_hash);
        assert_eq!((row.verified, row.content.is_some(), row.problems.is_empty()), (is_intact, is_intact, is_intact));
    }
    assert_eq!(render_page(&mut evidence, &create_search("forged")).row_count, 0);
}

#[test]
fn node_without_archive_is_unchecked_and_not_failed() {
    let mut evidence = check_files([File::new("graph.json", GRAPH)]);
    for row in list_rows(&mut evidence) {
        assert_eq!(
            (row.verified, row.content_status, row.problems),
            (false, ContentStatus::Absent, vec!["Signature not checked".to_owned()])
        );
    }
    assert!(!render_page(&mut evidence, &create_search("")).rows.concat().contains("hc-failed"));
}

#[test]
fn case_entries_are_unsigned_and_have_their_frame_blobs() {
    let mut bundle: Value = serde_json::from_str(&build_case_bundle(3, CaseScenario::Honest)).unwrap();
    let event_id = bundle["timeline"]["entries"][1]["event_id"].clone();
    bundle["frames"] = json!([{
        "frame_id": bundle["case_id"], "frame_root_hash_hex": const_hex::encode(compute_sha3_256(&[b"frame state"])),
        "frame_receipt_hex": "cc".repeat(74), "frame_blob_ref": "state.txt", "frame_size_bytes": 11, "frame_scope": "session", "snapshot_kind": "on_demand",
        "action_ids": [event_id], "proof_ids": [], "created_at": "2026-06-01T09:00:00Z",
    }]);
    let mut evidence = check_files([File::new("case.json", bundle.to_string()), File::new("state.txt", "frame state")]);
    let rows = list_rows(&mut evidence);
    assert_eq!(rows.len(), evidence.get_report().timeline.as_ref().unwrap().entries.len());
    assert!(rows.iter().all(|row| !row.verified && row.problems == ["Not signed"]), "{rows:?}");
    let matches = evidence.list_records(&create_search("FRAME STATE")).unwrap().rows;
    assert_eq!(matches.iter().map(|row| json!(row.event_id)).collect::<Vec<_>>(), [event_id]);
    assert!(render_details(&mut evidence, matches[0].record_index).contains("frame state"));
}
