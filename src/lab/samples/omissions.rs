//! Cases with a sign of omission, or with a witness id that cannot be relied on.

use serde_json::{Value, json};

use super::SampleResult;
use crate::lab::claim_fixture::{
    ClaimFixture, build_altered_estimate_file, build_edited_sample, build_estimate_file, build_payment_order,
};
use crate::lab::json_pointer::{compute_sha256_hex, get_value_at, set_value_at, to_signing_bytes};
use crate::lab::{File, Pack, World};
use crate::report::{CaseNote, Flag, Remark};

/// An export with one attestation under a throwaway RSA key. It is stored because the lab has no RSA signer.
const ATTESTED_EXPORT: &str = include_str!("attested_export.json");

samples! {
    "run-record-swapped": "A runner's closing record lists one record, and the pack holds another with its id.",
        Verified, [Flag::RunAccountDiffers], write_swapped_run_record;
    "run-step-left-out": "The holder leaves out a step that the next step of the run names.",
        Verified, [Flag::AdapterChainGap], write_adapter_chain_gap;
    "message-only-in-log-store": "Both packs leave out the last message, and the log store still holds its records.",
        Verified, [Flag::StoreRecordNotInPack], write_omitted_handoff;
    "pack-reissued": "A second issue of a pack leaves out a step that the first issue holds.",
        Mixed, [Flag::PackReissued], write_reissued_pack;
    "pack-extended": "A second issue of a pack adds a step that was recorded after the first was sealed.",
        Mixed, [Remark::PackExtended], write_extended_pack;
    "case-file-edited": "A file in a case file's report is changed after the index was written.",
        Verified, [Flag::CaseFileDiffers, CaseNote::CaseIndexFileDiffers], write_edited_case_file;
    "witness-id-invalid": "A stamp gives a shell command as its Arweave witness id.",
        Verified, [Flag::WitnessIdInvalid],
        || build_edited_sample(|pack| pack.set("/body/stamps/0/anchor_ref", json!({ "kind": "arweave", "id": "x;echo" })).reseal());
    "attestation-of-another-witness": "An operator attests one transaction, and the checkpoint names another.",
        Verified, [Flag::AttestationWitnessDiffers], write_other_witness_export;
}

fn write_swapped_run_record() -> SampleResult {
    let mut runner = World::new("handoff-check runner").agent("runner");
    let record = runner
        .record_step_with(r#"{"host":"a.example"}"#, |record| set_value_at(record, "/event_type", "runner.egress"));
    let closing = json!({
        "outcome": {},
        "record_count": 1,
        "record_ids": [record.get_event_id()],
        "payload_hashes": [record.get_payload_hash()],
    });
    runner.record_step_with("{}", |record| {
        set_value_at(record, "/event_type", "runner.run_closed");
        set_value_at(record, "/metadata/closing", closing);
    });
    let mut pack = runner.pack();
    pack.set_in_record(0, "/event_type", "runner.relay").resign(0).restamp().reseal();
    Ok(vec![pack.file()])
}

fn write_adapter_chain_gap() -> SampleResult {
    let mut fixture = ClaimFixture::new();
    let mut previous_id = None;
    for sequence in 0..3 {
        let link = json!({ "root_run_id": "assessment", "seq": sequence, "prev_event_id": previous_id });
        let content = json!({ "step": sequence }).to_string();
        let record = fixture.assessor.record_step_with(content, |record| set_value_at(record, "/metadata/run", link));
        previous_id = Some(record.get_event_id().to_owned());
    }
    fixture.send_assessment()?;
    Ok(fixture.build_edited_pack_files(|pack| pack.remove_record(1).redeclare().reseal()))
}

fn write_omitted_handoff() -> SampleResult {
    let mut fixture = ClaimFixture::with_handoff()?;
    let packs = fixture.build_pack_files();
    fixture.assessor.send_and_accept(&mut fixture.reviewer, &build_payment_order())?;
    Ok([packs, vec![fixture.build_receipts_archive()]].concat())
}

fn write_reissued_pack() -> SampleResult {
    let fixture = ClaimFixture::with_handoff()?;
    let mut second_issue = fixture.assessor.pack();
    second_issue.remove_record(0).redeclare().reseal();
    Ok(add_second_issue(fixture.build_pack_files(), &second_issue))
}

fn write_extended_pack() -> SampleResult {
    let mut fixture = ClaimFixture::with_handoff()?;
    let files = fixture.build_pack_files();
    fixture.assessor.step("Archived the claim.");
    Ok(add_second_issue(files, &fixture.assessor.pack()))
}

fn add_second_issue(mut files: Vec<File>, pack: &Pack) -> Vec<File> {
    files.push(File::new("assessor-second-issue.zip", pack.file().bytes));
    files
}

fn write_edited_case_file() -> SampleResult {
    let fixture = ClaimFixture::with_handoff()?;
    let describe_file = |file: &File| json!({ "path": file.name, "sha256": compute_sha256_hex(&file.bytes) });
    let (mut entries, mut packs) = (Vec::new(), Vec::new());
    for agent in [&fixture.assessor, &fixture.reviewer] {
        let files = agent.pack().to_directory_files().into_iter();
        let files: Vec<_> = files.map(|file| File::new(format!("packs/{}", file.name), file.bytes)).collect();
        packs.push(json!({ "ref": agent.name, "files": files.iter().map(describe_file).collect::<Value>() }));
        entries.extend(files);
    }
    let index = json!({
        "contents_version": "sanning.case-file/v1",
        "case_id": fixture.assessor.case_id,
        "packs": packs,
        "absent": [],
        "report": [describe_file(&File::new("report/estimate.csv", build_estimate_file().bytes))],
    });
    entries.push(File::new("contents.json", index.to_string()));
    entries.push(File::new("report/estimate.csv", build_altered_estimate_file().bytes));
    Ok(vec![File::build_zip("case.zip", &entries)])
}

fn write_other_witness_export() -> SampleResult {
    let pack = World::new("handoff-check export").agent("exporter").pack();
    let mut export = Pack { bundle: serde_json::from_str(ATTESTED_EXPORT).unwrap_or_default(), ..pack.clone() };
    let mut source = Pack { bundle: get_value_at(&export.bundle, "/body/source_bundle").clone(), ..pack };
    source.set("/body/checkpoints/0/anchor_ref/id", "A".repeat(43)).reseal();
    export.set("/body/source_bundle_hash", compute_sha256_hex(&to_signing_bytes(&source.bundle)));
    Ok(vec![export.set("/body/source_bundle", source.bundle).reseal().file()])
}
