//! Input sets other than exactly one bundle and its archive.

use handoff_check::lab::replay::{ARCHIVE, GRAPH, build_unsigned_graph};
use handoff_check::report::{Kind, Verdict};

use crate::receipts::build_receipt;
use crate::support::*;

#[track_caller]
fn assert_refused(files: &[File], code: &str) {
    let refusal = try_check(files, &[]).unwrap_err();
    assert_eq!(refusal.code.as_str(), code, "{refusal}");
    assert!(files.iter().all(|(name, _)| refusal.message.contains(name)), "{refusal}");
}

#[test]
fn reencoded_copies_are_counted_once() {
    let reencode_text = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let report = run_check(&[
        build_file("graph.json", GRAPH),
        build_file("graph (1).json", reencode_text(GRAPH)),
        build_file("archive.json", ARCHIVE),
        build_file("archive (1).json", reencode_text(ARCHIVE)),
    ]);
    assert_eq!(report.verdict, Verdict::FullyReplayable);
    assert_eq!(report.checks_passed, check_with_archive(GRAPH, ARCHIVE).checks_passed);
}

#[test]
fn whitespace_inside_string_distinguishes_bundles() {
    let build_case_with_title = |title| build_case(1).to_string().replace("Refund approvals", title);
    assert_refused(
        &[
            build_file("a.json", build_case_with_title(r#"a \" b"#)),
            build_file("b.json", build_case_with_title(r#"a \"  b"#)),
        ],
        "several_bundles",
    );
}

#[test]
fn multiple_bundles_or_kinds_are_refused_with_file_names() {
    assert_refused(&[build_file("a.json", GRAPH), build_file("b.json", build_unsigned_graph(3))], "several_bundles");
    assert_refused(&[build_file("a.json", build_case(1)), build_file("b.json", build_case(2))], "several_bundles");
    assert_refused(&[build_file("a.json", GRAPH), build_file("b.json", build_case(1))], "mixed_families");
    assert_refused(&[build_file("a.json", GRAPH), build_file("b.json", build_receipt("01", ""))], "mixed_families");
}

#[test]
fn missing_bundle_unknown_format_and_invalid_json_are_refused() {
    assert_refused(&[build_file("archive.json", ARCHIVE)], "bundle_missing");
    assert_refused(&[build_file("next.json", GRAPH.replace("replay-graph/1", "replay-graph/2"))], "unsupported_format");
    assert_refused(&[build_file("broken.json", GRAPH.replacen("\"nodes\": [", "\"nodes\": [,", 1))], "invalid_json");
}

#[test]
fn receipt_is_checked_together_with_case_bundle() {
    let report =
        run_check(&[build_file("case.json", build_case(1)), build_file("receipt.json", build_receipt("00", ""))]);
    assert_eq!(
        (report.kind, get_failed_checks(&report), report.attained),
        (Kind::H33CaseBundle, vec!["computation_type"], None)
    );
}
