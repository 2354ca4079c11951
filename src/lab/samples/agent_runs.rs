//! Samples of `sanning.agent/1` runs and packs.

use serde_json::json;

use super::SampleResult;
use crate::lab::claim_fixture::{ClaimFixture, build_assessment, build_estimate_file, build_payment_order};
use crate::lab::json_pointer::set_value_at_path;
use crate::lab::{AGENT_RECEIVED_EVENT_TYPE, File, Outcome, RecordEdit, RecordFormat, Refused};
use crate::report::{AgentFinding, AgentNote, AgentRemark, ConformanceFlag, ConformanceRemark, Flag, Reason, Remark};

/// Expands to a generator in which the next record of `$event_type` has each `$value` at its dotted `$path`.
macro_rules! set_fields {
    ($event_type:expr, $($path:literal = $value:tt),+) => {
        || build_edited_run($event_type, |record| { $(set_value_at_path(record, $path, json!($value));)+ })
    };
}
pub(super) use set_fields;

pub(super) const CLOSED: &str = "agent.run_closed";
pub(super) const DECISION: &str = "agent.decision";
pub(super) const TOOL_ENDED: &str = "agent.tool_call.ended";

samples! {
    "ran-after-refusal": "A person refuses a tool call, and the tool runs anyway. The records verify, and show it.",
        Verified, [ConformanceFlag::RanAfterRefusal],
        || Ok(record_run(create_fixture(), "rejected")?.build_pack_files());
    "run-record-omitted": "The holder leaves a decision out of the pack. The run's closing record still lists it.",
        Incomplete, [Flag::ListedRecordAbsent, Reason::RequiresListedRecords], build_omitted_record;
    "organisation-seals-both": "One organisation's key seals both agents' packs.",
        Verified, [Remark::SealerUnlinked], build_organisation_packs;
    "formats-differ": "The sender writes the earlier record format, and the receiver sanning.agent/1.",
        Incomplete, [AgentNote::FormatsDiffer], build_mixed_formats;
    "environment-missing": "A record's envelope does not say whether it is production or test evidence.",
        Failed, [AgentFinding::EnvelopeFieldMissing], build_missing_environment;
    "linked-file-unchecked": "A message links to a file, which the receiver holds and cannot check.",
        Verified, [AgentRemark::PartAddressOnly, AgentRemark::HeldPartsUnchecked], build_linked_file;
    "routine-marks": "A framework's own step, content filtered for credentials, and a plain event record.",
        Verified, [ConformanceRemark::Plumbing, ConformanceRemark::ContentScrubbed, ConformanceRemark::NotAnAgentRecord],
        build_routine_marks;
    "run-cut-short": "The agent stops during a tool call, so the call has no end and the run no closing record.",
        Verified, [ConformanceRemark::Unended, ConformanceRemark::ClosingNotHeld], build_unfinished_run;
    "start-absent": "A tool call's end names a start that is not here.",
        Verified, [ConformanceRemark::StartAbsent, ConformanceRemark::CompletedWithOpenOperation],
        set_fields!(TOOL_ENDED, "metadata.run.started_event_id" = "00000000-0000-4000-a000-000000000000");
    "start-undeclared": "A tool call's end names no start, and the run does not say why.",
        Verified, [ConformanceRemark::StartUndeclared], set_fields!(TOOL_ENDED, "metadata.run.started_event_id" = null);
    "start-not-captured": "The adapter declares that it sees only the end of a model call.",
        Verified, [ConformanceRemark::StartNotCaptured], build_end_only_call;
    "start-id-reused": "Two packs of one agent hold different starts under one id.",
        Verified, [ConformanceRemark::StartAmbiguous, ConformanceRemark::SeqDuplicate], build_reused_start_id;
    "ended-twice": "One tool call has two end records.",
        Verified, [ConformanceRemark::EndedMoreThanOnce], build_repeated_end;
    "run-position-skipped": "A run's closing record skips some positions.",
        Verified, [ConformanceRemark::SeqGap], set_fields!(CLOSED, "metadata.run.seq" = 20);
    "data-mode-mixed": "One record of a run has another data mode than the rest.",
        Verified, [ConformanceRemark::DataModeMixed], set_fields!(DECISION, "context.data_mode" = "standard");
    "part-counts-differ": "Both sides sign the same message, and count its parts differently.",
        Verified, [ConformanceRemark::HandoffPartsMismatch],
        set_fields!(AGENT_RECEIVED_EVENT_TYPE, "metadata.handoff.parts" = 3);
}

fn create_fixture() -> ClaimFixture {
    ClaimFixture::from_format(RecordFormat::AgentEvents)
}

/// Records the reviewer's request, and the assessor's run: a file, a tool call that a person answers with
/// `approval_verdict` and that completes, a decision and the reply.
fn record_run(mut fixture: ClaimFixture, approval_verdict: &str) -> Result<ClaimFixture, Refused> {
    fixture.send_request()?;
    let ClaimFixture { assessor, reviewer, .. } = &mut fixture;
    assessor.open_run("settle-claim", &json!({ "claim": "CL-20417" }));
    let File { name, bytes } = build_estimate_file();
    assessor.record_event("agent.file", bytes, &json!({ "artifact.name": name, "outcome.status": "completed" }));
    let tool_call = assessor.start_tool_call("reserve-funds", &build_payment_order());
    assessor.record_approval(&tool_call, &build_payment_order(), approval_verdict);
    assessor.end_operation(&tool_call, "completed", &json!({ "reserved": 8200 }));
    assessor.record_decision("recommendation", "approve");
    assessor.send_and_accept(reviewer, &build_assessment())?;
    assessor.close_run();
    Ok(fixture)
}

/// Returns the packs of an approved run, in which `edit` is applied to the assessor's first record of `event_type`.
pub(super) fn build_edited_run(event_type: &'static str, edit: RecordEdit) -> SampleResult {
    let mut fixture = create_fixture();
    fixture.assessor.edit_next_record(event_type, edit);
    Ok(record_run(fixture, "approved")?.build_pack_files())
}

fn build_omitted_record() -> SampleResult {
    Ok(record_run(create_fixture(), "approved")?.build_edited_pack_files(|pack| {
        let index = pack.find_record_index(DECISION).unwrap_or_default();
        pack.remove_record(index).redeclare().reseal()
    }))
}

fn build_organisation_packs() -> SampleResult {
    let fixture = record_run(create_fixture(), "approved")?;
    let key = fixture.world.derive_key("organisation");
    let packs = [fixture.assessor.pack(), fixture.reviewer.pack()];
    Ok(packs.map(|mut pack| pack.set("/issuer", json!({ "kind": "organization" })).reseal_with(&key).file()).into())
}

fn build_mixed_formats() -> SampleResult {
    let mut fixture = create_fixture();
    // The lab's `receive` accepts only its own format, so a copy of the sender writes the attachment.
    fixture.assessor.clone().send_and_accept(&mut fixture.reviewer, &build_assessment())?;
    fixture.assessor.format = RecordFormat::Legacy;
    fixture.assessor.send(fixture.reviewer.public_key(), &build_assessment())?;
    Ok(fixture.build_pack_files())
}

fn build_missing_environment() -> SampleResult {
    let fixture = record_run(create_fixture(), "approved")?;
    Ok(fixture.build_edited_pack_files(|pack| {
        pack.remove("/body/events/0/envelope/environment").resign(0).restamp().reseal()
    }))
}

fn build_linked_file() -> SampleResult {
    let mut fixture = create_fixture();
    fixture.reviewer.edit_next_record(AGENT_RECEIVED_EVENT_TYPE, |record| {
        set_value_at_path(record, "context.unchecked_held_part_count", 1);
        set_value_at_path(record, "metadata.handoff.unchecked_held_parts", json!([0]));
    });
    let message = json!({ "parts": [{ "url": "https://files.example/survey.pdf", "filename": "survey.pdf" }] });
    let sent_message = fixture.assessor.send(fixture.reviewer.public_key(), &message)?;
    fixture.reviewer.receive_sent_message(&sent_message, &sent_message.wire, Outcome::Accepted)?;
    Ok(fixture.build_pack_files())
}

fn build_routine_marks() -> SampleResult {
    let mut agent = create_fixture().assessor;
    agent.edit_next_record("agent.step.started", |record| set_value_at_path(record, "context.content_scrubbed", true));
    agent.open_run("assess-claim", &json!({ "claim": "CL-20417" }));
    let fields = json!({ "run.name": "__start__", "run.plumbing": true });
    let step = agent.start_operation("step", &json!({ "api_key": "[scrubbed]" }), fields);
    agent.end_operation(&step, "completed", &json!({}));
    agent.close_run();
    agent.record_event("event", r#"{"archived":"CL-20417"}"#, &json!({}));
    Ok(vec![agent.pack().file()])
}

fn build_unfinished_run() -> SampleResult {
    let mut agent = create_fixture().assessor;
    agent.open_run("settle-claim", &json!({ "claim": "CL-20417" }));
    agent.start_tool_call("reserve-funds", &build_payment_order());
    Ok(vec![agent.pack().file()])
}

fn build_end_only_call() -> SampleResult {
    let mut agent = create_fixture().assessor;
    let fields = json!({
        "capture.not_captured": ["agent.model_call.started"],
        "gen_ai.operation.name": "chat",
        "outcome.status": "completed",
        "run.started_event_id": null,
    });
    agent.record_event("agent.model_call.ended", r#"{"generations":[]}"#, &fields);
    Ok(vec![agent.pack().file()])
}

fn build_reused_start_id() -> SampleResult {
    let mut agent = create_fixture().assessor;
    agent.open_run("settle-claim", &json!({ "claim": "CL-20417" }));
    let mut forked_agent = agent.clone();
    forked_agent.start_tool_call("reserve-funds", &json!({ "amount": 82000 }));
    let tool_call = agent.start_tool_call("reserve-funds", &build_payment_order());
    agent.end_operation(&tool_call, "completed", &json!({ "reserved": 8200 }));
    agent.close_run();
    Ok(vec![agent.pack().file(), File::new("assessor-earlier.zip", forked_agent.pack().file().bytes)])
}

fn build_repeated_end() -> SampleResult {
    let mut agent = create_fixture().assessor;
    agent.open_run("settle-claim", &json!({ "claim": "CL-20417" }));
    let tool_call = agent.start_tool_call("reserve-funds", &build_payment_order());
    agent.end_operation(&tool_call, "failed", &json!({ "message": "timeout", "type": "TimeoutError" }));
    agent.end_operation(&tool_call, "completed", &json!({ "reserved": 8200 }));
    agent.close_run();
    Ok(vec![agent.pack().file()])
}
