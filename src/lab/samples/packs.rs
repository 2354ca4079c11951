//! Samples of a pack modified after it was written, with or without its owner's key.

use super::SampleResult;
use crate::lab::Pack;
use crate::lab::claim_fixture::{
    ClaimFixture, SENT_RECORD_INDEX, STEP_RECORD_INDEX, build_edited_sample, build_policy_lookup,
};
use crate::report::{BundleFault, GradeCause, SanningFinding};

samples! {
    "byte-flipped": "One byte of a record changes after sealing. Nothing is re-signed.",
        Failed, [SanningFinding::PackDoesNotVerify, SanningFinding::CounterpartAbsentSignerUnknown, BundleFault::BodyHashDiffers],
        || build_edited_sample(Pack::corrupt_sent_message_hash);
    "byte-flipped-and-resealed": "One byte of a record changes, and the holder re-signs the pack but not the record.",
        Failed, [SanningFinding::RecordEnvelopeDoesNotVerify, BundleFault::PayloadHashDiffers],
        || build_edited_sample(|pack| pack.corrupt_sent_message_hash().reseal());
    "pack-backdated": "The pack's date changes after sealing. Nothing is re-signed.",
        Failed, [SanningFinding::PackDoesNotVerify, BundleFault::SealSignatureInvalid],
        || build_edited_sample(|pack| pack.set("/generated_at", "2025-03-02T09:00:00.000Z"));
    "record-backdated": "A record's date changes, and the holder re-signs the pack but not the record.",
        Failed, [SanningFinding::RecordEnvelopeDoesNotVerify, BundleFault::EnvelopeSignatureInvalid],
        || build_edited_sample(|pack| pack.set_in_event(STEP_RECORD_INDEX, "/envelope/signed_at", "2025-03-02T09:00:00.000Z").reseal());
    "seal-key-cut-short": "The pack names a sealing key that is too short to be one.",
        Incomplete, [SanningFinding::PackKeyUnreadable],
        || build_edited_sample(|pack| pack.set("/public_key", "4f1c"));
    "proof-broken": "One hash in a record's inclusion proof changes, and the pack is re-signed.",
        Failed,
        [SanningFinding::RecordDoesNotVerifyInItsPack, SanningFinding::PackGradeNotVerified, BundleFault::InclusionInvalid],
        || build_edited_sample(|pack| pack.flip(&format!("/body/events/{SENT_RECORD_INDEX}/inclusion/audit_path/0")).reseal());
    "stamp-unwitnessed": "The pack was sealed before its stamp had a witness.",
        Mixed, [BundleFault::StampUnwitnessed],
        || build_edited_sample(|pack| pack.remove("/body/stamps/0/anchor_ref").reseal());
    "log-edited": "A step's file in logs/ is edited. Logs are not signed, so the file takes the blame.",
        Mixed, [SanningFinding::RecordContentDependent, SanningFinding::PackBundleContentDependent],
        || build_edited_sample(|pack| pack.set_log(STEP_RECORD_INDEX, build_policy_lookup(0)));
    "signed-content-wrong": "The holder seals content into the pack that its record does not commit to.",
        Failed, [SanningFinding::RecordContentMismatch, BundleFault::ContentHashDiffers], build_signed_content_mismatch;
    "record-withheld": "A step travels as a signed envelope, without its record.",
        Mixed, [SanningFinding::RecordBytesWithheld], build_withheld_record;
    "record-not-json": "A step's envelope is a good signature over bytes that are not JSON.",
        Failed, [SanningFinding::RecordBytesUnreadable],
        || build_edited_sample(|pack| pack.set_record_bytes(STEP_RECORD_INDEX, b"policy checked").resign(STEP_RECORD_INDEX).restamp().reseal());
    "sequence-zero": "The sender signs its message as number 0, which the format does not allow.",
        Failed, [SanningFinding::RecordMalformed, SanningFinding::CounterpartMalformed],
        || build_edited_sample(|pack| pack.set_in_record(SENT_RECORD_INDEX, "/event/sequence", 0).resign(SENT_RECORD_INDEX).restamp().reseal());
    "profile-quarantined": "A step is signed under the MLflow profile, which a case reading sets aside.",
        Failed, [SanningFinding::RecordProfileQuarantined], build_quarantined_profile;
    "body-type-unknown": "The pack is sealed around a kind of body that this verifier does not know.",
        Mixed, [SanningFinding::PackBodyTypeUnknown],
        || build_edited_sample(|pack| pack.set("/body_type", "sanning.stamp.evidence/v9").reseal());
    "pack-empty": "The sender's pack is sealed and holds no records.",
        Mixed, [SanningFinding::PackHoldsNoRecords],
        || build_edited_sample(|pack| pack.remove_record(SENT_RECORD_INDEX).remove_record(STEP_RECORD_INDEX).redeclare().reseal());
    "anchor-trace": "The sender binds its records to a checkpoint of its own, in place of a stamp.",
        Verified, [], || build_edited_sample(Pack::make_anchor_trace);
    "anchor-trace-record-omitted": "The checkpoint counts one record more than the pack shows.",
        Mixed, [GradeCause::RecordsOmitted],
        || build_edited_sample(|pack| pack.make_anchor_trace().remove_record(STEP_RECORD_INDEX).redeclare().reseal());
    "stamp-trace": "A bundle of stamps alone, with no records to pair.",
        Verified, [], || Ok(vec![ClaimFixture::with_handoff()?.assessor.pack().make_stamp_trace().file()]);
}

fn build_signed_content_mismatch() -> SampleResult {
    let content = const_hex::encode(build_policy_lookup(0));
    build_edited_sample(|pack| {
        pack.remove_log(STEP_RECORD_INDEX).set_in_event(STEP_RECORD_INDEX, "/content", content).reseal()
    })
}

fn build_withheld_record() -> SampleResult {
    let record_bytes_pointer = format!("/body/events/{STEP_RECORD_INDEX}/event_bytes");
    build_edited_sample(|pack| pack.remove_log(STEP_RECORD_INDEX).redeclare().remove(&record_bytes_pointer).reseal())
}

fn build_quarantined_profile() -> SampleResult {
    build_edited_sample(|pack| {
        pack.set_in_event(STEP_RECORD_INDEX, "/envelope/spec_version", "sanning.mlflow/v1");
        pack.resign(STEP_RECORD_INDEX).restamp().reseal()
    })
}
