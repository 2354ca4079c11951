//! Sanning's six claims and three verdicts, on `sanning.agent/1` packs alone and beside packs of the earlier format.

use handoff_check::Report;
use handoff_check::lab::{
    AGENT_RECEIVED_EVENT_TYPE, AGENT_SENT_EVENT_TYPE, Agent, File, Outcome, Pack, RecordEdit, RecordFormat, World,
    log_store, samples,
};
use handoff_check::report::{ClaimState, FailureKind, Level, SanningClaims, Verdict};
use handoff_check::view::{self, RenderContext};
use serde_json::{Value, json};

use crate::generator::{generate_mutated_case_in_format, generate_valid_case_in_format};
use crate::support::{check_files, get_cap_reasons, get_check_codes, get_finding_codes, get_observation_codes};

const DECISION_INDEX: usize = 3;
const SENT_INDEX: usize = 4;

fn create_agents(format: RecordFormat) -> [Agent; 2] {
    let world = World::new("claims").with_format(format);
    ["sender", "receiver"].map(|name| world.agent(name))
}

/// Records one run that sends two messages. `edit` applies to the first record of `event_type` on either side.
fn record_run(event_type: &'static str, edit: RecordEdit) -> [Agent; 2] {
    let [mut sender, mut receiver] = create_agents(RecordFormat::AgentEvents);
    sender.edit_next_record(event_type, edit);
    receiver.edit_next_record(event_type, edit);
    sender.open_run("assess", &json!({}));
    sender.record_model_call("prompt", "response");
    sender.record_decision("recommendation", "approve");
    for amount in [1, 2] {
        sender.send_and_accept(&mut receiver, &json!({ "amount": amount })).unwrap();
    }
    sender.close_run();
    [sender, receiver]
}

fn record_valid_run() -> [Agent; 2] {
    record_run("agent.decision", |_| {})
}

fn check_agents(agents: &[Agent]) -> Report {
    check_files(agents.iter().flat_map(|agent| agent.pack().to_directory_files()).collect())
}

fn check_edited_pack(edit_pack: impl FnOnce(&mut Pack) -> &mut Pack) -> Report {
    let [sender, receiver] = record_valid_run();
    check_files(vec![edit_pack(&mut sender.pack()).file(), receiver.pack().file()])
}

fn check_sample(name: &str) -> Report {
    check_files(samples::find_by_name(name).unwrap().build_files())
}

/// Formats the claims that are not `proven`, in the order of the report.
fn format_claims(report: &Report) -> String {
    let Value::Object(claims) = json!(report.sanning_claims) else { return "none".to_owned() };
    let other_claims = claims.iter().filter(|(_, state)| *state != "proven");
    other_claims.map(|(name, state)| format!("{name}={}", state.as_str().unwrap())).collect::<Vec<_>>().join(" ")
}

#[test]
fn valid_run_proves_every_claim_without_observations() {
    let report = check_agents(&record_valid_run());
    assert_eq!((format_claims(&report).as_str(), report.attained), ("", Some(Level::FullyReplayable)));
    assert_eq!(get_observation_codes(&report), [""; 0]);
    let passed_checks = get_check_codes(&report.checks_passed);
    assert!(passed_checks.contains(&"follows_rules") && passed_checks.contains(&"listed_records"));
}

#[test]
fn legacy_packs_alone_have_no_claims() {
    let report = check_sample("byte-flipped");
    assert_eq!((report.verdict, report.sanning_claims, report.failure_kind), (Verdict::Failed, None, None));
}

#[test]
fn each_pack_edit_lowers_the_expected_claims() {
    type PackEdit = fn(&mut Pack) -> &mut Pack;
    const UNREAD: &str = "witnessed=not_proven complete=not_proven agreed=not_proven follows_rules=not_proven";
    let rows: [(PackEdit, String); 14] = [
        (
            |pack| pack.set("/generated_at", "2025-01-01T00:00:00Z"),
            format!("signed=disproven unchanged=not_proven {UNREAD}"),
        ),
        (|pack| pack.set("/body/extra", 1), format!("signed=disproven unchanged=disproven {UNREAD}")),
        (
            |pack| pack.set("/spec_version", "sanning.evidence/v2").reseal(),
            format!("signed=not_proven unchanged=not_proven {UNREAD}"),
        ),
        (
            |pack| pack.set("/body_type", "sanning.stamp.evidence/v3").reseal(),
            format!("signed=not_proven unchanged=not_proven {UNREAD}"),
        ),
        (
            |pack| pack.set_in_record(DECISION_INDEX, "/metadata/decision/name", "other").reseal(),
            "unchanged=disproven complete=not_proven follows_rules=not_proven".into(),
        ),
        (|pack| pack.set_log(DECISION_INDEX, "other"), "unchanged=not_proven".into()),
        (|pack| pack.remove_logs(), "unchanged=not_proven".into()),
        (|pack| pack.remove_logs().redeclare().reseal(), String::new()),
        (|pack| pack.flip("/body/events/1/inclusion/audit_path/0").reseal(), "witnessed=disproven".into()),
        (|pack| pack.remove("/body/stamps/0/anchor_ref").reseal(), "witnessed=not_proven".into()),
        (|pack| pack.remove_record(DECISION_INDEX).reseal(), "complete=disproven".into()),
        (|pack| pack.remove_record(DECISION_INDEX).redeclare().reseal(), "complete=not_proven".into()),
        (
            |pack| pack.set("/body/declaration/declaration_version", "sanning.declaration/v9").reseal(),
            "complete=not_proven".into(),
        ),
        (|pack| pack.declare_as_step(SENT_INDEX).reseal(), "agreed=not_proven".into()),
    ];
    for (row_index, (edit_pack, expected_claims)) in rows.into_iter().enumerate() {
        assert_eq!(format_claims(&check_edited_pack(edit_pack)), expected_claims, "row {row_index}");
    }
}

#[test]
fn later_wrapper_version_alone_is_incomplete_with_no_failed_check() {
    let [sender, _] = record_valid_run();
    let report = check_files(vec![sender.pack().set("/spec_version", "sanning.evidence/v2").reseal().file()]);
    assert_eq!((report.verdict, get_check_codes(&report.checks_failed)), (Verdict::Incomplete, vec![]));
}

#[test]
fn declaring_a_step_as_a_handoff_side_disproves_complete() {
    let report = check_edited_pack(|pack| {
        let event_id = pack.get_event_id(DECISION_INDEX);
        pack.set("/body/declaration/handoffs/0/sent_event_id", event_id).reseal()
    });
    assert_eq!(format_claims(&report), "complete=disproven agreed=not_proven");
}

#[test]
fn nonconforming_handoff_is_not_reported_as_changed() {
    for event_type in [AGENT_SENT_EVENT_TYPE, AGENT_RECEIVED_EVENT_TYPE] {
        let report = check_agents(&record_run(event_type, |record| record["metadata"]["extra"] = json!(1)));
        assert_eq!(report.failure_kind, Some(FailureKind::Nonconforming), "{event_type}");
        assert_eq!(report.sanning_claims.unwrap().agreed, ClaimState::NotProven, "{event_type}");
        assert!(report.headline.starts_with("Nothing was shown to be changed"), "{}", report.headline);
    }
}

#[test]
fn malformed_candidate_does_not_hide_an_altered_message() {
    let [mut sender, mut receiver] = create_agents(RecordFormat::AgentEvents);
    receiver.edit_next_record(AGENT_RECEIVED_EVENT_TYPE, |record| record["event"]["sequence"] = json!(0));
    sender.send_and_accept(&mut receiver, &json!({ "amount": 1 })).unwrap();
    let sent_message = sender.send(receiver.public_key(), &json!({ "amount": 2 })).unwrap();
    receiver.receive_sent_message(&sent_message, b"{}", Outcome::Accepted).unwrap();
    let report = check_agents(&[sender, receiver]);
    assert_eq!(format_claims(&report), "agreed=disproven follows_rules=disproven");
    assert_eq!(report.failure_kind, Some(FailureKind::Changed));
}

#[test]
fn unknown_version_with_renamed_fields_fails_nothing() {
    let [mut sender, mut receiver] = create_agents(RecordFormat::AgentEvents);
    receiver.edit_next_record(AGENT_RECEIVED_EVENT_TYPE, |record| {
        record["extras"]["event_schema"] = json!("sanning.agent/2");
        record["event"]["digest"] = record["event"].as_object_mut().unwrap().remove("message_hash").unwrap();
    });
    sender.send_and_accept(&mut receiver, &json!({})).unwrap();
    let report = check_agents(&[sender, receiver]);
    assert_eq!(format_claims(&report), "unchanged=not_proven agreed=not_proven follows_rules=not_proven");
    assert_eq!((report.exit_code, get_check_codes(&report.checks_failed)), (3, vec![]));
    assert_eq!(report.findings[0].code.as_str(), "event_schema_unknown");
    assert!(get_cap_reasons(&report).contains(&"VERSION_NOT_KNOWN"));
}

#[test]
fn uppercase_message_hash_pairs_and_binds_its_log() {
    let report = check_agents(&record_run(AGENT_RECEIVED_EVENT_TYPE, |record| {
        record["event"]["message_hash"] = json!(record["event"]["message_hash"].as_str().unwrap().to_uppercase());
    }));
    assert_eq!(report.attained, Some(Level::FullyReplayable));
}

#[test]
fn cause_precedes_its_cascade_and_no_present_record_is_requested() {
    for name in ["unknown-field", "version-invalid"] {
        let report = check_sample(name);
        let codes: Vec<_> = report.findings.iter().map(|finding| finding.code.as_str()).collect();
        assert_eq!(codes[1..], ["listed_record_absent"], "{name}");
        assert_eq!(get_cap_reasons(&report), ["PREREQUISITE_FAILED"], "{name}");
        assert!(report.packs.iter().any(|pack| pack.grade == Some(Verdict::Failed)), "{name}");
    }
    assert_eq!(get_cap_reasons(&check_sample("run-record-omitted")), ["REQUIRES_LISTED_RECORDS"]);
}

#[test]
fn tool_call_after_refusal_passes_and_leads_the_flags() {
    let report = check_sample("ran-after-refusal");
    assert!(report.passed && report.observations[0].flag && report.headline.contains("approval was refused"));
    assert_eq!(report.observations[0].code.as_str(), "ran_after_refusal");
}

#[test]
fn valid_evidence_has_no_flag() {
    let [sender, receiver] = record_valid_run();
    let mut handoffs_only = sender.clone();
    handoffs_only.records = sender.records[SENT_INDEX..SENT_INDEX + 2].to_vec();
    let store = File::build_zip("store.zip", &log_store(&sender.records));
    let mut reports = vec![check_files(vec![handoffs_only.pack().file(), receiver.pack().file(), store])];
    reports.extend(["organisation-seals-both", "linked-file-unchecked", "routine-marks"].map(check_sample));
    for report in reports {
        let flags = report.observations.iter().filter(|observation| observation.flag);
        assert_eq!(flags.map(|flag| flag.code.as_str()).find(|code| *code != "witness_not_public"), None);
        assert!(report.passed);
    }
}

#[test]
fn records_are_attributed_by_envelope_key_under_an_organisation_seal() {
    let [mut sender, mut receiver] = create_agents(RecordFormat::AgentEvents);
    sender.send(receiver.public_key(), &json!({})).unwrap();
    receiver.step("{}");
    let key = World::new("claims").derive_key("organisation");
    let report = check_files([sender, receiver].map(|agent| agent.pack().reseal_with(&key).file()).into());
    assert_eq!(get_finding_codes(&report), ["counterpart_absent_from_counterparty_records"]);
}

#[test]
fn claims_without_subjects_are_not_in_scope() {
    let [mut agent, _] = create_agents(RecordFormat::AgentEvents);
    agent.step("{}");
    let report = check_files(vec![agent.pack().remove("/body/declaration").reseal().file()]);
    assert_eq!(format_claims(&report), "complete=not_in_scope agreed=not_in_scope");
    assert!(report.passed);
}

#[test]
fn detached_records_pair_without_claims() {
    let [mut sender, mut receiver] = create_agents(RecordFormat::AgentEvents);
    let sent_message = sender.send(receiver.public_key(), &json!({ "amount": 1 })).unwrap();
    let received_message = receiver.receive(&sent_message.attachment, &sent_message.wire, Outcome::Accepted).unwrap();
    let report = check_files(vec![
        File::new("attachment.json", sent_message.attachment.to_string()),
        File::new("confirmation.json", received_message.confirmation.to_string()),
        File::new("message.json", sent_message.wire),
    ]);
    assert_eq!((report.passed, report.sanning_claims, get_observation_codes(&report)), (true, None, vec![]));
}

#[test]
fn legacy_pack_beside_an_agent_pack_keeps_its_severity() {
    let [mut agent, _] = create_agents(RecordFormat::AgentEvents);
    agent.step("{}");
    let mut legacy_agent = World::new("claims").agent("legacy");
    legacy_agent.step("{}");
    let check_both = |legacy_pack: &Pack| check_files(vec![agent.pack().file(), legacy_pack.file()]);
    assert_eq!(format_claims(&check_both(&legacy_agent.pack())), "agreed=not_in_scope");
    let report = check_both(legacy_agent.pack().set("/body/declaration/records/0/role", "handoff").reseal());
    assert_eq!(
        (format_claims(&report).as_str(), report.failure_kind),
        ("agreed=disproven", Some(FailureKind::Changed))
    );
    let report = check_both(legacy_agent.pack().remove("/body/stamps/0/anchor_ref").reseal());
    assert_eq!((report.verdict, report.findings[0].effect), (Verdict::Incomplete, Verdict::Partial));
}

#[test]
fn sides_of_different_formats_do_not_pair_and_the_note_compares_their_hashes() {
    for (legacy_amount, expected_text) in [(1, "the same hash."), (2, "different hashes.")] {
        let [mut sender, mut receiver] = create_agents(RecordFormat::AgentEvents);
        sender.send_and_accept(&mut receiver, &json!({ "amount": 1 })).unwrap();
        let [mut legacy_sender, _] = create_agents(RecordFormat::Legacy);
        legacy_sender.send(receiver.public_key(), &json!({ "amount": legacy_amount })).unwrap();
        let report = check_agents(&[legacy_sender, receiver]);
        assert_eq!(format_claims(&report), "agreed=not_proven");
        assert_eq!(get_finding_codes(&report), ["counterpart_absent_from_counterparty_records"; 2]);
        assert!(report.headline.ends_with(expected_text), "{}", report.headline);
    }
}

#[test]
fn merged_claims_have_the_worst_state_including_those_of_legacy_reports() {
    let reports = ["honest-handoff", "unknown-field", "stamp-unwitnessed"].map(check_sample);
    let claims = SanningClaims::merge_reports(reports.iter()).unwrap();
    assert_eq!((claims.signed, claims.witnessed), (ClaimState::Proven, ClaimState::NotProven));
    assert_eq!((claims.get_verdict(), claims.get_failure_kind()), (Verdict::Failed, Some(FailureKind::Nonconforming)));
    assert_eq!(SanningClaims::merge_reports(reports[2..].iter()), None);
}

#[test]
fn summary_has_the_claims_row_and_the_limit_of_witnessed() {
    let render_summary = |name| view::render_summary(&check_sample(name), &RenderContext::default());
    let html = render_summary("unknown-field");
    for text in ["Signed: yes", "Complete: not proven", "Follows the rules: no", "it confirms no witness"] {
        assert!(html.contains(text), "{text}");
    }
    assert!(
        html.contains("Does not follow the rules") && !render_summary("altered-message").contains("Does not follow")
    );
    assert!(!render_summary("earlier-format").contains("Signed: yes"));
}

#[test]
fn generated_valid_cases_are_fully_replayable() {
    for seed in 0..30 {
        let report = check_files(generate_valid_case_in_format(seed, RecordFormat::AgentEvents).collect_files());
        assert_eq!(report.attained, Some(Level::FullyReplayable), "seed {seed}: {}", report.headline);
    }
}

/// `check_files` also asserts the invariants of each report.
#[test]
fn verdict_of_mutated_cases_follows_from_claims_and_from_findings() {
    let mut outcomes = Vec::new();
    for seed in 0..300 {
        let case = generate_mutated_case_in_format(seed, RecordFormat::AgentEvents);
        let report = check_files(case.collect_files());
        let Some(claims) = report.sanning_claims else { continue };
        let context = format!("seed {seed}: {:?}: {}", case.edits, format_claims(&report));
        assert_eq!(
            (report.verdict, report.failure_kind),
            (claims.get_verdict(), claims.get_failure_kind()),
            "{context}"
        );
        let has_failure = report.findings.iter().any(|finding| finding.effect == Verdict::Failed);
        assert_eq!(has_failure, report.verdict == Verdict::Failed, "{context}");
        assert_eq!(report.findings.is_empty(), report.verdict == Verdict::Verified, "{context}");
        outcomes.push((report.verdict, report.failure_kind));
    }
    for kind in [FailureKind::Changed, FailureKind::Nonconforming] {
        assert!(outcomes.contains(&(Verdict::Failed, Some(kind))), "no case has the kind {kind:?}");
    }
    assert!(outcomes.contains(&(Verdict::Verified, None)) && outcomes.contains(&(Verdict::Incomplete, None)));
}
