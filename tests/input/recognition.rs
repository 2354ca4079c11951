//! Artifact type detection, and the refusals for input with no checkable evidence.

use handoff_check::lab::{File, World, log_store};
use serde_json::Value;

use crate::archive_builder::{build_zip, compress_gzip};
use crate::{assert_refused, assert_verified, build_pack_pair, encode_utf16, prefix_paths, run_check};

const GRAPH: &str = r#"{"nodes": [], "format": "replay-graph/1"}"#;
const ARCHIVE: &str = r#"{"format": "receipts-archive/1", "receipts": [{"fields": {"a": "}\"]"}}]}"#;

/// The smallest text that is detected as each artifact of the replay family.
const REPLAY_ARTIFACTS: [&str; 5] = [
    GRAPH,
    r#"{"form\u0061t": "replay-graph\/1", "nodes": [], "nodes": []}"#,
    r#"{"version": "0.2", "tenant_id": "t", "export_metadata": {}}"#,
    r#"{"envelope_version": "h33-signed-verify-report/0.1"}"#,
    r#"{"on_chain_hash": "00", "receipt_hex": "00", "substrate_hex": "00"}"#,
];

#[test]
fn bundle_is_detected_regardless_of_name_and_member_order() {
    let [first_pack, second_pack] = build_pack_pair();
    let Value::Object(members) = &first_pack.bundle else { panic!("a bundle is an object") };
    let reversed_json = Value::Object(members.clone().into_iter().rev().collect()).to_string();
    for bytes in [reversed_json.replace('/', "\\/").into_bytes(), encode_utf16(&reversed_json, u16::to_be_bytes)] {
        let logs = first_pack.build_entries().into_iter().filter(|file| file.name != "bundle.json");
        assert_verified(logs.chain([File::new("evidence.txt", bytes), second_pack.file()]));
    }
}

#[test]
fn mixed_families_are_refused() {
    for text in REPLAY_ARTIFACTS {
        let padded_text = text.replacen('{', &format!("{{\"padding\": \"{}\",", "\\\\".repeat(70_000)), 1);
        for bytes in
            [text.into(), encode_utf16(text, u16::to_le_bytes), compress_gzip(text.as_bytes()), padded_text.into()]
        {
            let refusal = run_check([build_pack_pair()[0].file(), File::new("other", bytes)]).unwrap_err();
            assert_eq!(refusal.code.as_str(), "mixed_families", "{text}");
            assert!(refusal.message.contains("Sanning evidence (assessor.zip/bundle.json)"), "{refusal}");
            assert!(refusal.message.contains("(other"), "{refusal}");
        }
    }
}

#[test]
fn detection_uses_only_top_level_members() {
    for text in [format!("{{\"quoted\": {GRAPH}}}"), format!("{{\"quoted\": {GRAPH:?}}}")] {
        assert_verified(build_pack_pair().map(|pack| pack.file()).into_iter().chain([File::new("note.json", text)]));
    }
}

#[test]
fn truncated_evidence_is_refused_regardless_of_name() {
    let sorted_bundle = r#"{"body": {}, "body_type": "sanning.stamp.evidence/v2", "issuer": {}}"#;
    for text in REPLAY_ARTIFACTS.into_iter().chain([ARCHIVE, sorted_bundle]) {
        assert_refused(File::new("download", &text.as_bytes()[..text.len() - 1]), "cut_short", &["cut short"]);
    }
}

#[test]
fn unknown_graph_format_is_refused() {
    for text in [r#"{"format": "replay-graph/2"}"#, r#"{"graph_root": "00", "nodes": []}"#] {
        assert_refused(File::new("bundle.json", text), "unsupported_format", &["replay-graph/1"]);
    }
}

#[test]
fn archive_without_bundle_is_refused_with_remedy() {
    let store = log_store([&World::new("store").agent("assessor").step("A step.")]);
    let cases = [
        (vec![File::new("receipts.json", ARCHIVE)], "replay bundle"),
        (vec![File::new("receipts.json", r#"{"schema": "h33-receipts-archive-v0.1"}"#)], "replay bundle"),
        (vec![build_zip("receipts.zip", &store)], "evidence packs"),
        (prefix_paths("receipts/logs", [File::new("a.json", "{}")]), "evidence packs"),
    ];
    for (files, expected_text) in cases {
        let refusal = run_check(files).unwrap_err();
        assert_eq!(refusal.code.as_str(), "bundle_missing");
        assert!(refusal.message.contains("(receipts") && refusal.message.contains(expected_text), "{refusal}");
    }
}

#[test]
fn no_evidence_refusal_lists_files_and_causes() {
    let refusal =
        run_check([File::new("a.pdf", "%PDF-"), File::new("b.json", ""), File::new("c", "<html>")]).unwrap_err();
    assert_eq!(refusal.code.as_str(), "no_evidence");
    for expected_text in ["a.pdf, b.json and c", "b.json is empty", "c is a web page"] {
        assert!(refusal.message.contains(expected_text), "{refusal}");
    }
    assert_eq!(run_check([]).unwrap_err().code.as_str(), "no_evidence");
}
