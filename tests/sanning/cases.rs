//! Runs every case directory in `tests/cases`.

use std::collections::BTreeSet;

use handoff_check::report::{Finding, Hex32, SanningFinding, Verdict};
use handoff_check::{Options, Report};
use serde_json::{Value, json};

use crate::support::{
    create_single_case_options, get_case_directory, get_finding_codes, sort_code_names, try_check_case,
};

const REFERENCE_NOTES: [&str; 4] =
    ["pack_undeclared", "content_withheld_by_declaration", "co_signatures_present", "case_index_"];

pub fn load_cases() -> Vec<(String, Value)> {
    let load_case = |name: String| {
        let expected = std::fs::read(get_case_directory(&name).join("expected.json")).ok()?;
        Some((name, serde_json::from_slice(&expected).unwrap()))
    };
    let names = std::fs::read_dir(get_case_directory(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut cases: Vec<_> = names.filter_map(load_case).collect();
    cases.sort_by(|(a, _), (b, _)| a.cmp(b));
    cases
}

fn format_short_key(key: Option<Hex32>) -> String {
    key.map_or("-".into(), |key| key.to_short_hex())
}

fn format_finding(report: &Report, finding: &Finding) -> String {
    let key = format_short_key(finding.pack_index.and_then(|index| report.packs[index].signing_key));
    let mut parts = vec![finding.code.to_string(), format!("pack={key}")];
    parts.extend(finding.record_index.map(|index| format!("record={index}")));
    parts.extend(finding.count.map(|count| format!("count={count}")));
    parts.extend(finding.status.map(|status| format!("status={status}")));
    parts.extend(sort_code_names(finding.failed_checks.clone()).into_iter().map(String::from));
    // Sanning's verifier reports this cause for every failed pack, with or without logs, so the labels omit it.
    let is_comparable = |cause: &&str| finding.status != Some(Verdict::Failed) || *cause != "no_disclosure";
    parts.extend(sort_code_names(finding.causes.clone()).into_iter().filter(is_comparable).map(String::from));
    parts.join(" ")
}

/// Converts `report` to the format of `expected.json`.
pub fn summarize_report(report: &Report) -> Value {
    let sort_lines = |mut lines: Vec<String>| {
        lines.sort();
        lines
    };
    let format_grade = |verdict: Option<Verdict>| verdict.map_or("-", Verdict::as_str);
    let notes = report.notes.iter().map(|note| note.code.as_str());
    json!({
        "verdict": report.verdict,
        "exit_code": report.exit_code,
        "findings": get_finding_codes(report),
        "finding_details": sort_lines(report.findings.iter().map(|finding| format_finding(report, finding)).collect()),
        "grades": sort_lines(report.packs.iter().map(|pack| format!("{} {}", format_short_key(pack.signing_key), format_grade(pack.grade))).collect()),
        "notes": notes.filter(|code| REFERENCE_NOTES.iter().any(|prefix| code.starts_with(prefix))).collect::<BTreeSet<_>>(),
        "observations": report.observations.iter().map(|observation| observation.code.as_str()).collect::<BTreeSet<_>>(),
    })
}

#[test]
fn corpus_reports_match_expected_json() {
    let mut mismatches = Vec::new();
    for (name, expected) in load_cases() {
        let options = if expected["single_case"] == true { create_single_case_options() } else { Options::default() };
        let actual =
            try_check_case(&name, &options).map_or(json!({ "refused": true }), |report| summarize_report(&report));
        for (member, value) in expected.as_object().unwrap() {
            if !["about", "written_by", "labelled_by", "single_case"].contains(&member.as_str())
                && actual[member] != *value
            {
                mismatches.push(format!("{name}: {member} is {}, not {value}", actual[member]));
            }
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
fn corpus_covers_all_pack_finding_codes() {
    let cases = load_cases();
    let covered_codes: BTreeSet<_> = cases
        .iter()
        .filter_map(|(_, expected)| expected["findings"].as_array())
        .flatten()
        .map(|code| code.as_str().unwrap())
        .collect();
    let uncovered_codes =
        sort_code_names(SanningFinding::ALL.iter().copied().filter(|code| !covered_codes.contains(code.as_str())));
    assert_eq!(uncovered_codes, ["attachment_invalid", "case_holds_no_packs", "record_outside_pack"]);
}
