//! Test helpers that run checks and assert the invariants of every report.

use std::collections::BTreeSet;

use handoff_check::lab::replay::{self as samples, CaseScenario};
use handoff_check::report::{Check, Verdict};
use handoff_check::{Input, Options, Refusal, Report};
use serde_json::Value;
use sha3::{Digest, Sha3_256};

use crate::common::try_check_inputs;

pub type File = (String, Vec<u8>);

pub fn build_file(name: &str, content: impl ToString) -> File {
    (name.to_owned(), content.to_string().into_bytes())
}

pub fn parse_json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

pub fn compute_sha3_hex(bytes: impl AsRef<[u8]>) -> String {
    const_hex::encode(Sha3_256::digest(bytes))
}

pub fn build_case(entry_count: usize) -> Value {
    parse_json(&samples::build_case_bundle(entry_count, CaseScenario::Honest))
}

/// Checks `files` in forward and reverse order, and asserts that the results are equal.
pub fn try_check(files: &[File], pins: &[&str]) -> Result<Report, Refusal> {
    let options = Options { pinned_keys: pins.iter().map(|pin| pin.parse().unwrap()).collect(), ..Options::default() };
    let iter_inputs = || files.iter().map(|(name, bytes)| Input::from_bytes(name.clone(), bytes.clone()));
    let result = try_check_inputs(iter_inputs().collect(), &options);
    if files.len() > 1 {
        assert_eq!(
            result,
            try_check_inputs(iter_inputs().rev().collect(), &options),
            "the result depends on file order"
        );
    }
    result.inspect(assert_report_invariants)
}

pub fn run_check(files: &[File]) -> Report {
    try_check(files, &[]).unwrap()
}

pub fn check_single_file(content: impl ToString) -> Report {
    run_check(&[build_file("bundle.json", content)])
}

pub fn check_with_archive(graph: impl ToString, archive: impl ToString) -> Report {
    run_check(&[build_file("graph.json", graph), build_file("archive.json", archive)])
}

fn get_check_names(checks: &[Check]) -> Vec<&'static str> {
    checks.iter().map(|check| check.code.as_str()).collect()
}

pub fn get_failed_checks(report: &Report) -> Vec<&'static str> {
    get_check_names(&report.checks_failed)
}

pub fn get_finding_codes(report: &Report) -> Vec<&'static str> {
    report.findings.iter().map(|finding| finding.code.as_str()).collect()
}

pub fn has_note(report: &Report, code: &str) -> bool {
    report.notes.iter().any(|note| note.code.as_str() == code)
}

/// `passed`, `failed`, the reason the check was not performed, or `unlisted`.
pub fn get_outcome(report: &Report, code: &str) -> &'static str {
    match report.checks_not_performed.iter().find(|check| check.code.as_str() == code) {
        Some(check) => check.reason.unwrap().as_str(),
        None if get_failed_checks(report).contains(&code) => "failed",
        None if get_check_names(&report.checks_passed).contains(&code) => "passed",
        None => "unlisted",
    }
}

/// Asserts that only `check` fails, with the single `finding`, whose detail contains `expected_text`.
#[track_caller]
pub fn assert_sole_fault(report: &Report, check: &str, finding: &str, expected_text: &str) {
    assert_eq!(
        (get_failed_checks(report), get_finding_codes(report)),
        (vec![check], vec![finding]),
        "{:#?}",
        report.findings
    );
    assert!(
        report.findings[0].detail.contains(expected_text),
        "{expected_text:?} is not in {:?}",
        report.findings[0].detail
    );
}

fn assert_report_invariants(report: &Report) {
    assert_eq!(report.verdict == Verdict::Invalid, !report.checks_failed.is_empty());
    assert!(report.checks_not_performed.iter().all(|check| !check.detail.is_empty()));
    let checks_with_findings =
        report.findings.iter().flat_map(|finding| &finding.failed_checks).map(|check| check.as_str());
    assert_eq!(
        checks_with_findings.collect::<BTreeSet<_>>(),
        get_failed_checks(report).into_iter().collect(),
        "a failure has no finding"
    );
    let row_count = report.graph.as_ref().map(|graph| graph.nodes.len());
    let row_count = row_count.or(report.timeline.as_ref().map(|timeline| timeline.entries.len()));
    assert!(report.findings.iter().filter_map(|finding| finding.entry_index).all(|index| Some(index) < row_count));
}
