//! Exports, stamp traces and agent proofs, checked on their own.

use handoff_check::crypto::compute_sha256;
use handoff_check::lab::{File, Pack, World, to_canonical};
use handoff_check::report::{Kind, Level, Verdict};
use serde_json::{Value, json};

use crate::generator::generate_valid_case;
use crate::support::{
    check_files, get_cap_reasons, get_case_directory, get_check_codes, get_fault_codes, get_note_codes,
};

fn hash_canonical(value: &Value) -> String {
    const_hex::encode(compute_sha256(&to_canonical(value).unwrap()))
}

fn load_case_json(case: &str, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(get_case_directory(case).join(name)).unwrap()).unwrap()
}

/// Wraps `bundle` in a pack whose exporter key can reseal it.
fn wrap_in_pack(bundle: Value) -> Pack {
    Pack { bundle, ..World::new("export").agent("exporter").pack() }
}

fn load_attested_export() -> Pack {
    wrap_in_pack(load_case_json("verify-export", "bundle.json"))
}

/// Builds an export of `source` with no attestations and a stored verdict that matches its signed bytes.
fn build_export(source: &Pack) -> Pack {
    let iter_array = |pointer: &str| source.bundle.pointer(pointer).and_then(Value::as_array).into_iter().flatten();
    let is_trace = source.bundle["body"]["checkpoints"].is_array();
    let build_event_row = |entry: &Value| {
        let (id, content) = (&entry["envelope"]["event_id"], entry.get("content").map(|_| true));
        json!({ "event_id": id, "signature_ok": true, "payload_bound": true, "inclusion_ok": true, "content_ok": content })
    };
    let build_checkpoint_row =
        |entry: &Value| json!({ "checkpoint_ref": entry["checkpoint_ref"], "merkle_root_ok": true });
    let verdict = json!({
        "schema_version": "sanning.evidence.verdict/v1",
        "events": iter_array("/body/events").filter(|_| is_trace).map(build_event_row).collect::<Value>(),
        "checkpoints": iter_array("/body/checkpoints").map(build_checkpoint_row).collect::<Value>(),
    });
    let mut export = Pack { logs: source.logs.clone(), ..load_attested_export() };
    export
        .set("/body/source_bundle", source.bundle.clone())
        .set("/body/source_bundle_hash", hash_canonical(&source.bundle));
    export.set("/body/attestations", json!([])).set("/body/kernel_verdict", verdict).reseal();
    export
}

fn build_trace() -> Pack {
    let mut agent = World::new("trace").agent("assessor");
    agent.step("one");
    agent.step("two");
    agent.pack().make_anchor_trace().clone()
}

fn get_verdict(export: &Pack) -> Verdict {
    let report = check_files(export.to_directory_files());
    assert_eq!(report.kind, Kind::SanningBundle);
    report.verdict
}

#[test]
fn export_grade_is_capped_by_source_grade() {
    assert_eq!(check_files(build_export(&build_trace()).to_directory_files()).attained, Some(Level::FullyReplayable));

    let deviating_source = build_trace().remove("/body/declaration/records/1").reseal().clone();
    let report = check_files(build_export(&deviating_source).to_directory_files());
    assert_eq!((report.verdict, get_fault_codes(&report)), (Verdict::Failed, vec!["undeclared_present"]));
    assert_eq!(get_note_codes(&report), ["export_graded_by_source"]);
    assert_eq!(get_verdict(&build_export(&build_export(&deviating_source))), Verdict::Failed);

    let incomplete_source = build_trace().remove_record(1).redeclare().reseal().clone();
    assert_eq!(get_verdict(&build_export(&incomplete_source)), Verdict::Incomplete);

    let mut stamped_pack =
        generate_valid_case(1).packs.into_iter().find(|pack| pack.bundle["body"]["stamps"].is_array()).unwrap();
    assert_eq!(get_verdict(&build_export(&stamped_pack)), Verdict::Partial);
    stamped_pack.flip("/body/events/0/envelope/signature").reseal();
    assert_eq!(get_verdict(&build_export(&stamped_pack)), Verdict::Failed);
    assert_eq!(get_verdict(&build_export(stamped_pack.flip("/signature"))), Verdict::Failed);
}

#[test]
fn export_nesting_is_limited_to_four_levels() {
    let get_nested_verdict =
        |depth: usize| get_verdict(&(0..depth).fold(build_trace(), |source, _| build_export(&source)));
    assert_eq!([4, 5].map(get_nested_verdict), [Verdict::Partial, Verdict::Failed]);
}

#[test]
fn export_without_logs_is_incomplete_not_failed() {
    let mut export = build_export(&build_trace());
    assert_eq!(get_verdict(export.clone().remove_logs()), Verdict::Incomplete);
    export.set("/body/kernel_verdict/events/0/content_ok", true).reseal();
    assert_eq!(get_verdict(&export), Verdict::Verified);
    assert_eq!(get_verdict(export.clone().remove_logs()), Verdict::Incomplete);
    export.logs.values_mut().for_each(|log| log.push(b'!'));
    assert_eq!(get_verdict(&export), Verdict::Failed);
}

#[test]
fn modified_export_field_fails_corresponding_check() {
    let edits: [(&str, Value, &str); 17] = [
        ("/source_bundle_hash", "00".repeat(32).into(), "export_source"),
        ("/kernel_verdict/schema_version", "other".into(), "export_verdict"),
        ("/kernel_verdict/events", json!([]), "export_verdict"),
        ("/kernel_verdict/events/0/event_id", "other".into(), "export_verdict"),
        ("/kernel_verdict/events/0/signature_ok", false.into(), "export_verdict"),
        ("/kernel_verdict/events/0/payload_bound", Value::Null, "export_verdict"),
        ("/kernel_verdict/events/0/inclusion_ok", false.into(), "export_verdict"),
        ("/kernel_verdict/events/0/content_ok", false.into(), "export_verdict"),
        ("/kernel_verdict/events/0/content_ok", "true".into(), "export_verdict"),
        ("/kernel_verdict/checkpoints/0/checkpoint_ref", "other".into(), "export_verdict"),
        ("/kernel_verdict/checkpoints/0/merkle_root_ok", false.into(), "export_verdict"),
        ("/kernel_verdict/checkpoints/0/attestations/0/operator", "other".into(), "export_verdict"),
        ("/kernel_verdict/checkpoints/0/attestations/0/signature_ok", false.into(), "export_verdict"),
        ("/kernel_verdict/checkpoints/0/attestations/0/operator_address_bound", false.into(), "export_verdict"),
        ("/kernel_verdict/checkpoints/0/attestations/0/data_hash_bound", false.into(), "export_verdict"),
        ("/kernel_verdict/checkpoints/0/attestations/0/subject_ref_ok", true.into(), "export_verdict"),
        ("/attestations/0/public_key/e", "Aw".into(), "attestations export_verdict"),
    ];
    assert_eq!(get_verdict(load_attested_export().reseal()), Verdict::Verified);
    for (pointer, value, failed_checks) in edits {
        let report =
            check_files(load_attested_export().set(&format!("/body{pointer}"), value).reseal().to_directory_files());
        assert_eq!(
            (report.verdict, get_check_codes(&report.checks_failed).join(" ")),
            (Verdict::Failed, failed_checks.into()),
            "{pointer}"
        );
    }
}

#[test]
fn attestation_of_unknown_checkpoint_fails() {
    let report = check_files(
        load_attested_export()
            .set("/body/attestations/0/checkpoint_ref", "00".repeat(32))
            .reseal()
            .to_directory_files(),
    );
    assert!(get_check_codes(&report.checks_failed).contains(&"attestations"));
}

#[test]
fn export_finding_includes_record_fault() {
    let source = build_trace().flip("/body/events/1/envelope/signature").reseal().clone();
    assert!(
        get_fault_codes(&check_files(build_export(&source).to_directory_files()))
            .contains(&"envelope_signature_invalid")
    );
}

#[test]
fn export_missing_required_member_is_malformed() {
    let members = ["source_bundle_hash", "attestations", "kernel_verdict"].map(String::from);
    let attestation_members = ["signature", "signature_alg", "public_key/kty", "public_key/n"].map(String::from);
    let payload_members =
        ["tx_id", "data_size", "attested_at", "signature_verified", "level"].map(|name| format!("payload/{name}"));
    let nested_members =
        attestation_members.into_iter().chain(payload_members).map(|member| format!("attestations/0/{member}"));
    for member in members.into_iter().chain(nested_members) {
        assert_eq!(
            get_verdict(load_attested_export().remove(&format!("/body/{member}")).reseal()),
            Verdict::Malformed,
            "{member}"
        );
    }
    let report = check_files(load_attested_export().remove("/body/source_bundle").reseal().to_directory_files());
    assert_eq!((report.verdict, get_cap_reasons(&report)), (Verdict::Partial, vec!["REQUIRES_RECORDS"]));
}

#[test]
fn modified_agent_proof_is_rejected() {
    let get_verdict_with = |pointer: &str, value: Value| {
        let mut proof = load_case_json("disputed-agent-proof", "proof.json");
        *proof.pointer_mut(pointer).unwrap() = value;
        check_files(vec![File::new("proof.json", proof.to_string())]).verdict
    };
    assert_eq!(get_verdict_with("/leaf", json!({ "other": 1 })), Verdict::Failed);
    assert_eq!(get_verdict_with("/checkpoint_envelope/payload/leaf_count", 99.into()), Verdict::Failed);
    for pointer in ["/leaf", "/audit_path", "/checkpoint_envelope/payload"] {
        assert_eq!(get_verdict_with(pointer, 1.into()), Verdict::Malformed, "{pointer}");
    }
}

#[test]
fn agent_proof_without_canonical_form_is_malformed() {
    let proof = load_case_json("disputed-agent-proof", "proof.json").to_string();
    let report = check_files(vec![File::new("proof.json", proof.replacen('{', "{\"extra\":1e999,", 1))]);
    assert_eq!(report.verdict, Verdict::Malformed);
}

#[test]
fn export_requires_content_withheld_by_source() {
    let export = build_export(build_trace().remove_log(0).redeclare().reseal());
    assert_eq!(get_verdict(&export), Verdict::Incomplete);
    assert_eq!(
        check_files([export.to_directory_files(), vec![File::new("one.txt", "one")]].concat()).verdict,
        Verdict::Verified
    );
}

#[test]
fn export_of_stamped_pack_is_partial() {
    let mut agent = World::new("stamped").agent("assessor");
    agent.step("one");
    let report = check_files(build_export(agent.pack().remove_logs().redeclare().reseal()).to_directory_files());
    assert!(report.verdict == Verdict::Partial && get_cap_reasons(&report).contains(&"FORMAT_NOT_READ"));
}

#[test]
fn standalone_bundle_with_invalid_key_fails_seal_check() {
    assert_eq!(
        get_check_codes(
            &check_files(load_attested_export().set("/public_key", "00").to_directory_files()).checks_failed
        ),
        ["pack_seal"]
    );
}
