//! Compares a report with what a documentation page states about it, in the element's `expect` attribute.

use crate::report::{Code, Level, Report};
use crate::util::text::truncate_text;

/// The value of `ceiling=` and `attained=` for no level.
const NO_LEVEL: &str = "none";

/// Returns one sentence for each term of `expectation` that `report` contradicts or that is invalid.
///
/// Terms are separated by white space or commas. A term is a verdict, a code, `passed=true|false`, `ceiling=LEVEL` or
/// `attained=LEVEL`. A passing verdict implies `passed=true`, because the verdict ignores pins and sandbox records.
pub fn list_mismatches(report: &Report, expectation: &str) -> Vec<String> {
    let separators = |character: char| character.is_whitespace() || character == ',';
    let terms: Vec<_> = expectation.split(separators).filter(|term| !term.is_empty()).collect();
    if terms.is_empty() {
        return vec![format!(
            "The attribute expect is missing or empty. The result is \"{}\".",
            format_expectation(report)
        )];
    }
    let codes = collect_codes(report);
    let mut mismatches: Vec<_> = terms.iter().filter_map(|term| find_mismatch(report, &codes, term)).collect();
    let has_term = |expected_term: &str| terms.iter().any(|term| term.eq_ignore_ascii_case(expected_term));
    if is_passing_verdict_overridden(report) && has_term(report.verdict.as_str()) && !has_term("passed=false") {
        mismatches.push(format!(
            "The verdict is {}, but the report does not pass. If that is intended, add passed=false.",
            report.verdict
        ));
    }
    if !mismatches.is_empty() {
        mismatches.push(format!("The result is \"{}\".", format_expectation(report)));
    }
    mismatches
}

fn is_passing_verdict_overridden(report: &Report) -> bool {
    !report.passed && report.verdict.get_exit_code() == 0
}

fn find_mismatch(report: &Report, codes: &[Code], term: &str) -> Option<String> {
    let quoted_term = truncate_text(term);
    if let Some((name, expected_value)) = term.split_once('=') {
        let format_level = |level: Option<Level>| level.map_or(NO_LEVEL, Level::as_str);
        let actual_value = match name {
            "passed" if report.passed => "true",
            "passed" => "false",
            "ceiling" => format_level(report.ceiling),
            "attained" => format_level(report.attained),
            _ => return Some(format!("\"{quoted_term}\" does not start with passed=, ceiling= or attained=.")),
        };
        return (!actual_value.eq_ignore_ascii_case(expected_value))
            .then(|| format!("Expected {quoted_term}, got {name}={actual_value}."));
    }
    if term.eq_ignore_ascii_case(report.verdict.as_str()) {
        return None;
    }
    match Code::find_by_name(term) {
        Some(code) if codes.contains(&code) => None,
        Some(code) if report.checks_not_performed.iter().any(|check| check.reason == Some(code)) => None,
        Some(code) => Some(format!("Expected the code {code}, which the report does not have.")),
        None => Some(format!("Expected \"{quoted_term}\", which is not this report's verdict or a known code.")),
    }
}

/// Returns the distinct codes that characterize `report`. Passed checks and the reasons of checks that were not
/// performed are omitted, since nearly every report has the same ones.
fn collect_codes(report: &Report) -> Vec<Code> {
    let mut codes = Vec::new();
    let mut add_code = |code: Code| {
        if !codes.contains(&code) {
            codes.push(code);
        }
    };
    for finding in &report.findings {
        add_code(finding.code);
        finding.causes.iter().chain(&finding.failed_checks).copied().for_each(&mut add_code);
        finding.faults.iter().for_each(|fault| add_code(fault.code));
    }
    report.checks_failed.iter().for_each(|check| add_code(check.code));
    report.observations.iter().for_each(|observation| add_code(observation.code));
    report.notes.iter().for_each(|note| add_code(note.code));
    report.caps.iter().for_each(|cap| add_code(cap.reason));
    codes
}

/// Returns an expectation that `report` meets, with its verdict and its codes.
fn format_expectation(report: &Report) -> String {
    let mut terms = vec![report.verdict.as_str()];
    terms.extend(is_passing_verdict_overridden(report).then_some("passed=false"));
    terms.extend(collect_codes(report).into_iter().map(Code::as_str));
    terms.join(" ")
}
