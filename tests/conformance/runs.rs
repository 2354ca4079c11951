//! Steps 6 and 7.

use std::collections::BTreeSet;

use handoff_check::report::{ConformanceFlag, ConformanceRemark};

use crate::fixtures::{SIGNERS, TestRecord, build_pack, format_conformance, format_event_id, list_files, read_records};
use crate::model::{compute_expected_result, generate_records};

/// A run in which a tool call is approved and completes.
fn build_approved_run() -> Vec<TestRecord> {
    let set_subject = |record: TestRecord| record.with_field("/metadata/approval/subject_event_id", format_event_id(1));
    vec![
        TestRecord::new("run_opened", 0),
        TestRecord::new("tool_call.started", 1),
        set_subject(TestRecord::new("approval.requested", 2)),
        set_subject(TestRecord::new("approval.resolved", 3)),
        TestRecord::new("tool_call.ended", 4).with_field("/metadata/run/started_event_id", format_event_id(1)),
        TestRecord::new("run_closed", 5).with_listed_records(0..5),
    ]
}

#[test]
fn complete_run_has_no_findings_even_with_duplicate_copies() {
    assert_eq!(read_records(&[build_approved_run(), build_approved_run()].concat()), ["verified"; 12]);
}

#[test]
fn tool_call_after_refusal_is_verified_with_finding() {
    let mut records = build_approved_run();
    records[3] = records[3].clone().with_field("/metadata/approval/verdict", "rejected");
    assert_eq!(read_records(&records)[4], "verified ran_after_refusal");
    records[4] = records[4].clone().with_field("/metadata/outcome/status", "skipped");
    assert_eq!(read_records(&records), ["verified"; 6]);
}

#[test]
fn record_that_fails_before_step_7_is_not_held() {
    let mut records = build_approved_run();
    records[1] = records[1].clone().with_field("/metadata/note", "extra");
    let expected_results = [
        "verified",
        "failed unknown_field@/metadata/note",
        "verified seq_gap",
        "verified",
        "verified start_absent",
        "incomplete listed_record_absent@/metadata/closing/record_ids/1",
    ];
    assert_eq!(read_records(&records), expected_results);
}

#[test]
fn record_that_fails_in_step_7_is_still_held() {
    let mut records = build_approved_run();
    records[4] = records[4].clone().with_field("/metadata/gen_ai/tool/call/id", "other");
    let results = read_records(&records);
    assert_eq!(results[1], "verified unended");
    assert_eq!(results[4], "failed pair_call_mismatch@/metadata/run/started_event_id");
    assert_eq!(results[5], "verified completed_with_open_operation");
}

#[test]
fn record_with_invalid_signature_is_not_read_or_held() {
    let mut pack = build_pack(&build_approved_run());
    pack.flip("/body/events/1/envelope/signature").restamp().reseal();
    let rows = list_files(pack.to_directory_files()).rows;
    assert_eq!(rows[1].conformance, None);
    assert_eq!(format_conformance(rows[4].conformance.as_ref().unwrap()), "verified start_absent");
}

#[test]
fn records_are_held_across_packs() {
    let received_record = TestRecord::new("handoff.received", 0)
        .with_field("/event/counterparty_public_key", crate::fixtures::get_public_key(SIGNERS[0]))
        .with_field("/metadata/handoff/parts", 3);
    let mut receiver_pack = build_pack(&[TestRecord { signer: SIGNERS[1], ..received_record }]);
    receiver_pack.owner.name = SIGNERS[1].to_owned();
    let rows = list_files(vec![build_pack(&[TestRecord::new("handoff.sent", 0)]).file(), receiver_pack.file()]).rows;
    let results: Vec<_> = rows.iter().map(|row| format_conformance(row.conformance.as_ref().unwrap())).collect();
    assert_eq!(results, ["verified handoff_parts_mismatch"; 2]);
}

#[test]
fn closing_record_lists_at_most_65536_ids() {
    let build_closing = |id_count| TestRecord::new("run_closed", 1 << 20).with_listed_records(0..id_count);
    let records = [TestRecord::new("custom", 7), build_closing(65_536), build_closing(65_537)];
    let rows = list_files(build_pack(&records).to_directory_files()).rows;
    let reasons = &rows[1].conformance.as_ref().unwrap().reasons;
    assert_eq!((reasons.len(), reasons[7].at.as_str()), (65_535, "/metadata/closing/record_ids/8"));
    assert_eq!(
        format_conformance(rows[2].conformance.as_ref().unwrap()),
        "failed bad_value@/metadata/closing/record_ids"
    );
}

#[test]
fn open_operation_search_is_limited_to_16_records_per_id() {
    for (start_count, expected_result) in [(16, "verified completed_with_open_operation"), (17, "verified")] {
        let closing = TestRecord::new("run_closed", 0).with_listed_records([1]);
        let starts = (1..=start_count).map(|seq| TestRecord::new("step.started", 1).with_seq(seq));
        let results = read_records(&[closing].into_iter().chain(starts).collect::<Vec<_>>());
        assert_eq!(results[0], expected_result);
        assert!(results[1..].iter().all(|result| result == "verified unended"));
    }
}

#[test]
fn indexed_step_7_matches_quadratic_model() {
    let mut seen_words = BTreeSet::new();
    for seed in 0..600 {
        let mut generator = fastrand::Rng::with_seed(seed);
        let records = generate_records(&mut |count| generator.usize(..count));
        let expected_results: Vec<_> = records.iter().map(|record| compute_expected_result(record, &records)).collect();
        assert_eq!(read_records(&records), expected_results, "seed {seed}");
        seen_words.extend(expected_results.iter().flat_map(|result| result.split([' ', '@'])).map(str::to_owned));
    }
    let findings = [ConformanceFlag::ALL, ConformanceRemark::ALL].concat();
    let reasons = ["pair_type_mismatch", "pair_run_mismatch", "pair_call_mismatch", "pair_field_mismatch"];
    let codes = findings.iter().map(|code| code.as_str()).chain(reasons).chain(["listed_record_absent"]);
    assert_eq!(codes.filter(|code| !seen_words.contains(*code)).collect::<Vec<_>>(), ["not_an_agent_record"]);
}
