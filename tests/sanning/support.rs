use std::path::{Path, PathBuf};

use handoff_check::lab::{File, inputs};
use handoff_check::report::{Check, Code, Level, Verdict};
use handoff_check::{CaseSelection, Input, Options, Refusal, Report};

use crate::common::try_check_inputs;

pub fn get_case_directory(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name)
}

pub fn try_check_case(name: &str, options: &Options) -> Result<Report, Refusal> {
    let paths = std::fs::read_dir(get_case_directory(name)).unwrap().map(|entry| entry.unwrap().path());
    let inputs = Input::from_paths(&paths.filter(|path| !path.ends_with("expected.json")).collect::<Vec<_>>())?;
    try_check_inputs(inputs, options).inspect(assert_report_invariants)
}

/// Options that read all packs together, as Sanning's verifier does.
pub fn create_single_case_options() -> Options {
    Options { case_selection: CaseSelection::Single, ..Options::default() }
}

pub fn check_case(name: &str) -> Report {
    try_check_case(name, &Options::default()).unwrap()
}

pub fn sort_code_names(codes: impl IntoIterator<Item = Code>) -> Vec<&'static str> {
    let mut names: Vec<_> = codes.into_iter().map(Code::as_str).collect();
    names.sort_unstable();
    names
}

pub fn get_check_codes(checks: &[Check]) -> Vec<&'static str> {
    sort_code_names(checks.iter().map(|check| check.code))
}

/// Asserts the invariants that every Sanning report satisfies, for any input.
pub fn assert_report_invariants(report: &Report) {
    let format_context = || report.to_json();
    for skipped_code in
        ["independent_time", "completeness"].into_iter().chain(report.witness_lookup.is_none().then_some("witness"))
    {
        assert!(get_check_codes(&report.checks_not_performed).contains(&skipped_code));
    }
    assert!(report.checks_passed.iter().all(|check| check.passed > 0 && check.failed + check.not_performed == 0));

    let is_capped = report.ceiling == Some(Level::StructurallyValid);
    let is_blocked_by_missing_evidence =
        |check: &Check| check.level.is_some() && check.reason.unwrap().as_str() != "NOTHING_TO_CHECK";
    assert!(
        is_capped || !report.checks_not_performed.iter().any(is_blocked_by_missing_evidence),
        "skipped check, but no cap: {}",
        format_context()
    );
    match report.verdict {
        Verdict::Verified => assert!(report.findings.is_empty()),
        Verdict::Failed | Verdict::Malformed => {
            assert!(report.attained.is_none() && !report.checks_failed.is_empty(), "{}", format_context());
        }
        _ => assert!(
            is_capped || !report.checks_failed.is_empty(),
            "finding without a cap or failed check: {}",
            format_context()
        ),
    }
    if report.attained == Some(Level::FullyReplayable) {
        assert!(report.verdict == Verdict::Verified && report.checks_failed.is_empty(), "{}", format_context());
    }
}

pub fn check_files(files: Vec<File>) -> Report {
    check_files_with_options(files, &Options::default())
}

pub fn check_files_with_options(files: Vec<File>, options: &Options) -> Report {
    try_check_inputs(inputs(files), options).inspect(assert_report_invariants).unwrap()
}

pub fn get_finding_codes(report: &Report) -> Vec<&'static str> {
    sort_code_names(report.findings.iter().map(|finding| finding.code))
}

pub fn get_fault_codes(report: &Report) -> Vec<&'static str> {
    sort_code_names(report.findings.iter().flat_map(|finding| &finding.faults).map(|fault| fault.code))
}

pub fn get_observation_codes(report: &Report) -> Vec<&'static str> {
    // Every lab stamp has a simulated witness, so exclude that observation.
    sort_code_names(
        report
            .observations
            .iter()
            .map(|observation| observation.code)
            .filter(|code| code.as_str() != "witness_not_public"),
    )
}

pub fn get_note_codes(report: &Report) -> Vec<&'static str> {
    sort_code_names(report.notes.iter().map(|note| note.code))
}

pub fn get_cap_reasons(report: &Report) -> Vec<&'static str> {
    sort_code_names(report.caps.iter().map(|cap| cap.reason))
}
