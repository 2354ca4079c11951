//! Samples of exchanges between agents. No pack is tampered with after its owner writes it.

use serde_json::json;

use super::SampleResult;
use crate::lab::RecordFormat::{self, AgentEvents, Legacy};
use crate::lab::claim_fixture::{
    ClaimFixture, build_assessment, build_estimate_file, build_inflated_assessment, build_payment_order,
};
use crate::lab::{Agent, File, Outcome, Refused};
use crate::report::{CaseNote, Flag, GradeCause, PairCheck, Reason, SanningFinding};

samples! {
    "honest-handoff": "A reviewer asks for an assessment and gets it; both packs agree.",
        Verified, [], || Ok(build_exchange_fixture(AgentEvents)?.build_pack_files());
    "altered-message": "The amount changes between the sender and the receiver.",
        Failed, [SanningFinding::PairFailed, PairCheck::MessageHash], build_altered_message;
    "missing-side": "Only the sender's pack is here.",
        Incomplete, [SanningFinding::CounterpartAbsent, Reason::RequiresCounterpart], build_missing_side;
    "ambiguous-counterpart": "An honest sender writes to two recipients, which Sanning's pairing reads as failed.",
        Failed, [SanningFinding::CounterpartAmbiguous], build_fan_out;
    "add-the-archive": "The packs withhold all content; receipts.zip supplies it and lifts the ceiling.",
        Verified, [CaseNote::ContentWithheldByDeclaration], build_packs_with_archive, archive = "receipts.zip";
    "content-withheld": "The same packs without the archive: verified, with a lower ceiling.",
        Verified, [Reason::RequiresReceiptPayload], || Ok(build_withheld_packs(&build_exchange_fixture(AgentEvents)?));
    "empty-archive": "The same packs with a receipts archive that is empty.",
        Verified, [Flag::ArchiveUnused], build_packs_with_empty_archive;
    "earlier-format": "An honest exchange in the record format of Sanning's SDK up to 0.19.",
        Verified, [], || Ok(build_exchange_fixture(Legacy)?.build_pack_files());
    "logs-left-behind": "The packs declare their content disclosed and travel without it.",
        Mixed, [GradeCause::NoDisclosure], || Ok(build_packs_without_logs(&build_exchange_fixture(Legacy)?));
    "logs-from-the-archive": "The same packs, completed from the agents' log store.",
        Verified, [CaseNote::CompletedFromArchive], build_packs_with_log_store;
    "message-lost": "The sender signs a message that the receiver's pack does not hold.",
        Incomplete, [SanningFinding::CounterpartAbsentFromCounterpartyRecords], build_lost_message;
    "message-redelivered": "The receiver restarts and records one message twice.",
        Mixed, [SanningFinding::CounterpartAmbiguous], build_redelivered_message;
    "one-key-both-sides": "One key signs as both sender and receiver.",
        Failed, [SanningFinding::PairFailed, PairCheck::SelfHandoff], build_shared_key_handoff;
    "file-supplied": "A message describes a file, and that file is here.",
        Verified, [], build_described_file;
    "before-any-pack": "A message with its attachment and the confirmation that came back, none of them stamped yet.",
        Verified, [Reason::RequiresWitnessedStamp],
        || Ok(ClaimFixture::new().build_detached_files(&Default::default())?.into());
    "confirmation-beside-a-pack": "The sender's pack, and the receiver's confirmation in place of a second pack.",
        Mixed, [SanningFinding::RecordOutsidePack], build_pack_with_confirmation;
    "sandbox": "An honest exchange, signed in the dev environment.",
        Verified, [], build_sandbox_handoff;
}

fn build_exchange_fixture(format: RecordFormat) -> Result<ClaimFixture, Refused> {
    let mut fixture = ClaimFixture::from_format(format);
    fixture.send_request()?;
    fixture.send_assessment()?;
    fixture.reviewer.step(json!({ "tool": "limit-check", "limit": 25000, "within_limit": true }).to_string());
    Ok(fixture)
}

fn build_altered_message() -> SampleResult {
    let mut fixture = ClaimFixture::from_format(AgentEvents);
    fixture.send_request()?;
    fixture.record_policy_lookup();
    let sent_message = fixture.assessor.send(fixture.reviewer.public_key(), &build_assessment())?;
    fixture.reviewer.receive_sent_message(
        &sent_message,
        build_inflated_assessment().to_string().as_bytes(),
        Outcome::Accepted,
    )?;
    fixture.close_assessor_run();
    Ok(fixture.build_pack_files())
}

fn build_missing_side() -> SampleResult {
    let mut fixture = ClaimFixture::from_format(AgentEvents);
    fixture.send_assessment()?;
    Ok(vec![fixture.assessor.pack().file()])
}

fn build_fan_out() -> SampleResult {
    let mut fixture = ClaimFixture::from_format(AgentEvents);
    fixture.send_assessment()?;
    let mut settler = fixture.world.agent("settler");
    fixture.assessor.send_and_accept(&mut settler, &build_payment_order())?;
    Ok([fixture.build_pack_files(), vec![settler.pack().file()]].concat())
}

fn build_withheld_packs(fixture: &ClaimFixture) -> Vec<File> {
    let build_pack_file = |agent: &Agent| agent.pack().remove_logs().redeclare().reseal().file();
    vec![build_pack_file(&fixture.assessor), build_pack_file(&fixture.reviewer)]
}

fn build_packs_with_archive() -> SampleResult {
    let fixture = build_exchange_fixture(AgentEvents)?;
    Ok([build_withheld_packs(&fixture), vec![fixture.build_receipts_archive()]].concat())
}

fn build_packs_with_empty_archive() -> SampleResult {
    let packs = build_withheld_packs(&build_exchange_fixture(AgentEvents)?);
    Ok([packs, vec![File::build_zip("receipts.zip", &[])]].concat())
}

fn build_packs_without_logs(fixture: &ClaimFixture) -> Vec<File> {
    vec![fixture.assessor.pack().remove_logs().file(), fixture.reviewer.pack().remove_logs().file()]
}

fn build_packs_with_log_store() -> SampleResult {
    let fixture = build_exchange_fixture(Legacy)?;
    Ok([build_packs_without_logs(&fixture), vec![fixture.build_receipts_archive()]].concat())
}

fn build_lost_message() -> SampleResult {
    let mut fixture = ClaimFixture::new();
    fixture.assessor.send(fixture.reviewer.public_key(), &build_assessment())?;
    fixture.reviewer.step(json!({ "tool": "inbox-poll", "messages": 0 }).to_string());
    Ok(fixture.build_pack_files())
}

fn build_redelivered_message() -> SampleResult {
    let mut fixture = ClaimFixture::new();
    let sent_message = fixture.assessor.send_and_accept(&mut fixture.reviewer, &build_assessment())?;
    fixture.reviewer.restart();
    fixture.reviewer.receive_sent_message(&sent_message, &sent_message.wire, Outcome::Accepted)?;
    Ok(fixture.build_pack_files())
}

fn build_shared_key_handoff() -> SampleResult {
    let mut fixture = ClaimFixture::new();
    fixture.reviewer.key = fixture.assessor.key.clone();
    fixture.send_assessment()?;
    Ok(fixture.build_pack_files())
}

fn build_described_file() -> SampleResult {
    let mut fixture = ClaimFixture::new();
    fixture.send_request_with_file()?;
    Ok([fixture.build_pack_files(), vec![build_estimate_file()]].concat())
}

fn build_pack_with_confirmation() -> SampleResult {
    let mut fixture = ClaimFixture::new();
    let [_, confirmation, _] = fixture.build_detached_files(&Default::default())?;
    Ok(vec![fixture.assessor.pack().file(), confirmation])
}

fn build_sandbox_handoff() -> SampleResult {
    let mut fixture = ClaimFixture::new();
    (fixture.assessor.environment, fixture.reviewer.environment) = ("dev", "dev");
    fixture.send_assessment()?;
    Ok(fixture.build_pack_files())
}
