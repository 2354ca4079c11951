//! Each sample and shape, through the real check.

use std::collections::HashSet;

use handoff_check::lab::{samples, workloads};
use handoff_check::report::{
    AgentFinding, AgentNote, AgentRemark, ConformanceFlag, ConformanceReason, ConformanceRemark, Flag, Level, Remark,
    SanningFinding, Verdict,
};

use crate::{collect_codes, run_check};

#[test]
fn samples_produce_expected_verdicts_and_codes() {
    let mut mismatches = Vec::new();
    for sample in samples::iter_samples() {
        let report = run_check(&sample.build_files());
        let codes = collect_codes(&report);
        if report.verdict != sample.verdict || !sample.expected_codes.iter().all(|code| codes.contains(&code.as_str()))
        {
            mismatches.push(format!("{}: {} with {codes:?}", sample.name, report.verdict));
        }
    }
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}

#[test]
fn sample_names_are_unique_and_files_are_deterministic() {
    let mut names = HashSet::new();
    for sample in samples::iter_samples() {
        assert!(names.insert(sample.name), "{}", sample.name);
        assert_eq!(sample.build_files(), sample.build_files(), "{}", sample.name);
    }
}

#[test]
fn samples_cover_all_finding_and_observation_codes() {
    let codes = [
        SanningFinding::ALL,
        Flag::ALL,
        Remark::ALL,
        ConformanceReason::ALL,
        ConformanceFlag::ALL,
        ConformanceRemark::ALL,
        AgentFinding::ALL,
        AgentRemark::ALL,
        AgentNote::ALL,
    ]
    .concat();
    let uncovered_codes: Vec<_> = codes.into_iter().filter(|code| samples::find_by_code(*code).is_none()).collect();
    // Input without a pack is refused before a case is evaluated.
    assert_eq!(uncovered_codes, [SanningFinding::CaseHoldsNoPacks.to_code()]);
}

#[test]
fn valid_sample_passes_with_only_witness_flag() {
    let report = run_check(&samples::find_by_name("honest-handoff").unwrap().build_files());
    assert_eq!((report.exit_code, report.attained), (0, Some(Level::FullyReplayable)));
    assert_eq!(collect_codes(&report).into_iter().collect::<HashSet<_>>(), HashSet::from(["witness_not_public"]));
}

#[test]
fn receipts_archive_raises_ceiling() {
    let mut files = samples::find_by_name("add-the-archive").unwrap().build_files();
    assert_eq!(run_check(&files).attained, Some(Level::FullyReplayable));
    assert_eq!(files.pop().unwrap().name, "receipts.zip");
    let report_without_archive = run_check(&files);
    assert_eq!(
        (report_without_archive.verdict, report_without_archive.ceiling),
        (Verdict::Verified, Some(Level::StructurallyValid))
    );
}

#[test]
fn workloads_have_expected_counts_and_verdicts() {
    for (name, size, record_count, matched_count, verdict) in [
        // Over 1,000 records per pack, so that each pack has a second stamp.
        ("steps", 2011, 2011, 20, Verdict::Verified),
        ("messages", 30, 30, 15, Verdict::Verified),
        ("keys", 30, 30, 15, Verdict::Verified),
        ("huge-logs", 1, 6, 1, Verdict::Verified),
        ("failing", 30, 30, 0, Verdict::Failed),
        ("runs", 33, 33, 3, Verdict::Verified),
        ("archive", 30, 30, 3, Verdict::Verified),
    ] {
        let report = run_check(&workloads::find_by_name(name).unwrap().build_files(size).unwrap());
        let signed_count: usize = report.keys.iter().map(|key| key.signed).sum();
        let actual_result =
            (signed_count, report.messages.iter().filter(|message| message.matched).count(), report.verdict);
        assert_eq!(actual_result, (record_count, matched_count, verdict), "{name}");
        assert_eq!(report.keys.len(), if name == "keys" { size } else { 2 }, "{name}");
        assert_eq!(report.witnesses.len(), if name == "steps" { 4 } else { 2 }, "{name}");
    }
}
