//! Samples with the verdict `verified` that also have an observation or note.

use serde_json::json;

use super::SampleResult;
use super::declarations::build_chained_fixture;
use crate::lab::claim_fixture::{
    ClaimFixture, STEP_RECORD_INDEX, build_altered_estimate_file, build_assessment, build_edited_sample,
    build_inflated_assessment, build_request,
};
use crate::lab::{File, Outcome, ReceiveOptions};
use crate::report::{CaseNote, Flag, Reason, Remark};

const SECONDS_PER_HOUR: i32 = 3600;

samples! {
    "outcome-rejected": "The message arrives intact, and the receiver records that it rejected it.",
        Verified, [Flag::OutcomeNotAccepted], build_rejected_outcome;
    "number-skipped": "The sender's first message here is its number 2.",
        Verified, [Flag::SequenceGap], build_sequence_gap;
    "listed-record-left-out": "The holder leaves out a step that its own closing record lists.",
        Verified, [Flag::ListedRecordAbsent, Remark::StampedRecordsNotShown], build_omitted_listed_record;
    "chain-link-left-out": "The holder leaves out the middle of a chain, and claims no chain.",
        Verified, [Flag::ChainLinkAbsent],
        || Ok(build_chained_fixture()?.build_edited_pack_files(|pack| pack.remove_record(1).redeclare().reseal()));
    "resealed-by-a-stranger": "Another key leaves out a step of the sender's and seals the rest.",
        Verified, [Flag::SealerNotSigner], build_third_party_seal;
    "sealed-by-an-organisation": "The sender's records are sealed by a key that says it is their organisation.",
        Verified, [Remark::SealerUnlinked], build_organisation_seal;
    "heading-differs": "The declaration names another case than the records do.",
        Verified, [Flag::DeclarationHeadingDiffers],
        || build_edited_sample(|pack| pack.set("/body/declaration/case_id", "sample-claim-31552").reseal());
    "cases-differ": "The two sides file one message under different cases.",
        Verified, [Flag::CaseIdsDiffer], build_case_id_mismatch;
    "received-before-sent": "The receiver dates the message an hour before the sender does.",
        Verified, [Flag::ReceivedBeforeSent], build_reversed_timestamps;
    "stamp-of-another-day": "The stamp's interval ends the day before its records were signed.",
        Verified, [Flag::SignedOutsideInterval], build_stamp_interval_mismatch;
    "confirmation-differs": "A confirmation says that the message answers another, and its attachment does not.",
        Verified, [Flag::ConfirmationDiffers], build_confirmation_mismatch;
    "message-file-differs": "An attachment and its confirmation agree, and the message beside them is another.",
        Verified, [Flag::MessageFileDiffers], build_message_file_mismatch;
    "pack-asserts-failure": "The pack's own verdict says failed, and everything in it verifies.",
        Verified, [Flag::PackAssertsFailure],
        || build_edited_sample(|pack| pack.set("/verdict/status", "failed").reseal());
    "steps-only": "A pack of an agent's own work, with no hand-off in it.",
        Verified, [Flag::PackWithoutHandoff, Flag::WitnessNotPublic], build_steps_only_pack;
    "file-swapped": "A message describes a file, and another file of that name is here.",
        Verified, [Flag::DescribedFileAbsent, Remark::FileNotVouchedFor, Reason::RequiresFile], build_swapped_file;
    "pack-as-content": "A step commits to a truncated pack, which is matched by its hash and cannot be opened.",
        Verified, [Flag::CommittedFileNotOpened], build_pack_as_content;
    "one-organisation": "Both sides are stamped under one organisation's account.",
        Verified, [Remark::OneOrganisation], build_shared_organisation;
    "co-signature-added": "Someone adds a made-up co-signature, which the seal does not cover.",
        Verified, [CaseNote::CoSignaturesPresent], build_co_signed_pack;
}

fn build_co_signed_pack() -> SampleResult {
    let fake_co_signatures = json!([{ "public_key": "5a".repeat(32), "signature": "5a".repeat(64) }]);
    build_edited_sample(|pack| pack.set("/co_signatures", fake_co_signatures))
}

fn build_rejected_outcome() -> SampleResult {
    let mut fixture = ClaimFixture::new();
    let sent_message = fixture.assessor.send(fixture.reviewer.public_key(), &build_assessment())?;
    fixture.reviewer.receive_sent_message(&sent_message, &sent_message.wire, Outcome::Rejected)?;
    Ok(fixture.build_pack_files())
}

fn build_sequence_gap() -> SampleResult {
    let mut fixture = ClaimFixture::new();
    fixture.assessor.next_sequence = 2;
    fixture.send_assessment()?;
    Ok(fixture.build_pack_files())
}

fn build_omitted_listed_record() -> SampleResult {
    let mut fixture = ClaimFixture::with_handoff()?;
    fixture.assessor.close_run();
    Ok(fixture.build_edited_pack_files(|pack| pack.remove_record(STEP_RECORD_INDEX).redeclare().reseal()))
}

fn build_third_party_seal() -> SampleResult {
    let fixture = ClaimFixture::with_handoff()?;
    Ok(fixture.build_edited_pack_files(|pack| {
        pack.remove_record(STEP_RECORD_INDEX).redeclare().reseal_with(&fixture.world.derive_key("stranger"))
    }))
}

fn build_organisation_seal() -> SampleResult {
    let fixture = ClaimFixture::with_handoff()?;
    let issuer = json!({ "kind": "organization" });
    Ok(fixture
        .build_edited_pack_files(|pack| pack.set("/issuer", issuer).reseal_with(&fixture.world.derive_key("insurer"))))
}

fn build_case_id_mismatch() -> SampleResult {
    let mut fixture = ClaimFixture::with_handoff()?;
    // `receive` refuses a message from another case, so the sender has to rewrite its record afterwards.
    fixture.assessor.open_case("sample-claim-31552", 1)?;
    Ok(fixture.build_edited_pack_files(|pack| {
        for index in 0..pack.get_events().len() {
            pack.set_in_record(index, "/context/case_id", "sample-claim-31552").resign(index);
        }
        pack.restamp().reseal()
    }))
}

fn build_reversed_timestamps() -> SampleResult {
    let mut fixture = ClaimFixture::new();
    let sent_message = fixture.assessor.send(fixture.reviewer.public_key(), &build_assessment())?;
    fixture.world.advance_clock(-SECONDS_PER_HOUR);
    fixture.reviewer.receive_sent_message(&sent_message, &sent_message.wire, Outcome::Accepted)?;
    fixture.world.advance_clock(SECONDS_PER_HOUR);
    Ok(fixture.build_pack_files())
}

fn build_stamp_interval_mismatch() -> SampleResult {
    build_edited_sample(|pack| {
        pack.set_in_stamp(0, "/interval_start", "2026-03-01T09:00:00.000Z");
        pack.set_in_stamp(0, "/interval_end", "2026-03-01T09:05:00.000Z").reseal()
    })
}

fn build_confirmation_mismatch() -> SampleResult {
    let mut fixture = ClaimFixture::new();
    let sent_request = fixture.reviewer.send_and_accept(&mut fixture.assessor, &build_request())?;
    let options = ReceiveOptions { in_reply_to: Some(sent_request.message_hash), ..ReceiveOptions::default() };
    Ok(fixture.build_detached_files(&options)?.into())
}

fn build_message_file_mismatch() -> SampleResult {
    let [attachment, confirmation, message] = ClaimFixture::new().build_detached_files(&ReceiveOptions::default())?;
    Ok(vec![attachment, confirmation, File::new(message.name, build_inflated_assessment().to_string())])
}

fn build_steps_only_pack() -> SampleResult {
    let mut fixture = ClaimFixture::new();
    fixture.record_policy_lookup();
    Ok(vec![fixture.assessor.pack().file()])
}

fn build_swapped_file() -> SampleResult {
    let mut fixture = ClaimFixture::new();
    fixture.send_request_with_file()?;
    Ok([fixture.build_pack_files(), vec![build_altered_estimate_file()]].concat())
}

fn build_pack_as_content() -> SampleResult {
    let mut fixture = ClaimFixture::with_handoff()?;
    let mut surveyor = fixture.world.agent("surveyor");
    surveyor.step(json!({ "tool": "moisture-reading", "percent": 31 }).to_string());
    let mut nested_pack = surveyor.pack().file();
    nested_pack.bytes.truncate(nested_pack.bytes.len() / 2);
    fixture.assessor.step(nested_pack.bytes.clone());
    Ok([fixture.build_pack_files(), vec![nested_pack]].concat())
}

fn build_shared_organisation() -> SampleResult {
    let mut fixture = ClaimFixture::with_handoff()?;
    fixture.reviewer.organisation = fixture.assessor.organisation;
    Ok(fixture.build_pack_files())
}
