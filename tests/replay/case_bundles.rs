//! H33's case bundles: ten of the eleven checks. The blob check is tested in `blobs.rs`.

use handoff_check::Report;
use handoff_check::lab::replay::{ARCHIVE, CaseScenario, build_case_bundle};
use handoff_check::report::{Kind, Level, Verdict};
use serde_json::{Value, json};

use crate::support::*;

const OTHER_ID: &str = "00000000-0000-4000-8000-000000000001";
const AUTHORITY: &str = "authority_temporal_validity";

fn check_edited_case(apply_edit: impl FnOnce(&mut Value)) -> Report {
    let mut bundle = build_case(3);
    apply_edit(&mut bundle);
    check_single_file(bundle)
}

fn check_case_with_value(pointer: &str, value: impl Into<Value>) -> Report {
    check_edited_case(|bundle| *bundle.pointer_mut(pointer).unwrap() = value.into())
}

fn remove_item(list: &mut Value, index: usize) {
    list.as_array_mut().unwrap().remove(index);
}

pub fn build_frame(reference: Option<&str>, hash: &str) -> Value {
    json!({
        "frame_id": format!("{}-0000-4000-8000-000000000000", &hash[..8]), "frame_scope": "session",
        "snapshot_kind": "on_demand", "frame_root_hash_hex": hash, "frame_receipt_hex": "cc".repeat(74),
        "frame_blob_ref": reference, "frame_size_bytes": 1, "created_at": "2026-06-01T09:00:00Z",
    })
}

/// Builds a binding for a human actor, with its preimage encoded independently of the library.
fn build_binding(tenant: &Value, case: &Value) -> Value {
    let format_uuid_hex = |id: &Value| id.as_str().unwrap().replace('-', "");
    let case_hex = if case.is_null() { "2d".to_owned() } else { format!("43{}", format_uuid_hex(case)) };
    let attributes =
        concat!("00000003", "0000000161", "0000000133", "0000000162", "0000000132", "0000000162", "0000000131");
    let tag = const_hex::encode("H33-SUBSTRATE-BINDING-V1");
    let preimage = format!(
        "{tag}{}{}48{}{case_hex}{attributes}",
        "ab".repeat(74),
        format_uuid_hex(tenant),
        format_uuid_hex(&json!(OTHER_ID))
    );
    json!({
        "binding_id": OTHER_ID, "signing_message_hex": "ab".repeat(74), "tenant_id": tenant, "actor_kind": "human",
        "human_id": OTHER_ID, "case_id": case, "attributes": [["b", "2"], ["a", "3"], ["b", "1"]],
        "verification_hash_hex": compute_sha3_hex(const_hex::decode(preimage).unwrap()), "bound_at": "2026-06-01T09:00:00Z",
    })
}

#[test]
fn valid_case_bundle_is_capped_at_first_level_with_reason() {
    let report = check_single_file(build_case(3));
    assert_eq!((report.kind, report.verdict), (Kind::H33CaseBundle, Verdict::StructurallyValid));
    assert_eq!(report.attained, Some(Level::StructurallyValid));
    assert!(!report.caps[0].archive_helps && report.needs.is_empty() && has_note(&report, "case_fields_unprotected"));
    assert_eq!(get_outcome(&report, AUTHORITY), "passed");
    assert_eq!(get_outcome(&report, "merkle_roots"), "REQUIRES_BLOB");
    assert_eq!(get_outcome(&report, "substrate_bindings"), "NOTHING_TO_CHECK");
    assert_eq!(get_outcome(&report, "HATS-V-CHECK-001"), "BUNDLE_HAS_NO_SIGNED_GRAPH");
    let report = check_with_archive(build_case(3), ARCHIVE);
    assert_eq!(report.verdict, Verdict::StructurallyValid);
    assert_eq!(get_outcome(&report, "HATS-V-CHECK-007"), "BUNDLE_HAS_NO_SIGNED_GRAPH");
}

#[test]
fn pin_check_is_skipped_for_unsigned_bundle() {
    let report = try_check(&[build_file("case.json", build_case(1))], &[&compute_sha3_hex("a key")]).unwrap();
    assert_eq!(get_outcome(&report, "signer_trusted"), "NO_SIGNATURE");
    assert!(report.headline.ends_with("the keys you pinned."));
}

#[test]
fn action_after_revocation_is_reported_at_its_row() {
    let report = check_single_file(build_case_bundle(3, CaseScenario::ActsAfterRevocation));
    assert_sole_fault(&report, AUTHORITY, "temporal_violation", "revoked at 2026-06-01T09:02:30Z");
    let rows = report.timeline.unwrap().entries;
    let kinds: Vec<_> = rows.iter().map(|row| row.kind.as_str()).collect();
    assert_eq!(kinds, ["authority_delegation", "action", "action", "authority_revocation", "action"]);
    assert_eq!((report.findings[0].entry_index, rows[4].actor.as_deref()), (Some(4), Some("Refund agent")));
}

#[test]
fn unhashed_timestamp_edit_hides_violation() {
    let edited_bundle = build_case_bundle(3, CaseScenario::ActsAfterRevocation).replace("09:02:30Z", "09:03:30Z");
    assert_eq!(check_single_file(edited_bundle).verdict, Verdict::StructurallyValid);
}

#[test]
fn case_edits_fail_only_matching_check() {
    let hash = compute_sha3_hex("another");
    let first_id = build_case(1)["timeline"]["entries"][0]["event_id"].clone();
    let schema_cases = [
        (check_case_with_value("/version", "0.3"), "\"0.3\""),
        (check_case_with_value("/export_metadata/schema_hash", &*hash), &*hash),
        (check_case_with_value("/export_metadata/bundle_version", "0.1"), "bundle_version"),
        (check_case_with_value("/export_metadata/case_id", OTHER_ID), OTHER_ID),
        (check_case_with_value("/export_metadata/exporter_tenant_id", OTHER_ID), OTHER_ID),
        (check_case_with_value("/export_metadata/verifier_min_version", "0.10.0"), "0.10.0"),
        (check_case_with_value("/export_metadata/verifier_min_version", "0.4"), "\"0.4\""),
    ];
    for (report, expected_text) in schema_cases {
        assert_sole_fault(&report, "schema_parse", "case_metadata_differs", expected_text);
        assert_eq!(get_outcome(&report, "receipt_commitments"), "passed");
    }
    let check_edited_entry = |index: usize, member: &str, value: Value| {
        check_case_with_value(&format!("/timeline/entries/{index}/{member}"), value)
    };
    let chain_codes = ("receipt_commitments", "action_chain_broken");
    for (report, (check, finding), expected_text) in [
        (
            check_edited_entry(1, "timestamp", json!("today")),
            ("schema_parse", "case_malformed"),
            "timeline.entries[1].timestamp",
        ),
        (
            check_edited_entry(1, "timestamp", json!("2026-06-01T09:00:59Z")),
            ("timeline_ordering", "time_falls"),
            "09:01:00Z",
        ),
        (
            check_edited_entry(1, "sequence_in_session", json!(1)),
            ("timeline_ordering", "sequence_not_rising"),
            "after 1",
        ),
        (check_edited_entry(1, "commitment_hex", json!(hash)), chain_codes, &*hash),
        (check_edited_entry(1, "receipt_hex", json!("00".repeat(74))), chain_codes, "recomputes to"),
        (check_edited_entry(1, "prior_action_hash_hex", json!(null)), chain_codes, "is none"),
        (check_edited_entry(0, "prior_action_hash_hex", json!(hash)), chain_codes, "should be none"),
        (check_edited_case(|bundle| remove_item(&mut bundle["timeline"]["entries"], 1)), chain_codes, "prior hash"),
        (
            check_case_with_value("/case/continuity_hash_hex", &*hash),
            ("continuity_consistency", "continuity_differs"),
            &*hash,
        ),
        (check_edited_entry(1, "event_id", first_id), ("no_orphans", "id_repeated"), "event"),
        (
            check_case_with_value("/frames", [build_frame(None, &hash), build_frame(None, &hash)]),
            ("no_orphans", "id_repeated"),
            "frame",
        ),
        (
            check_case_with_value("/verifier_artifact_refs/0", "h33-fhe-verify@1"),
            ("hash_algorithms_known", "verifier_unknown"),
            "fhe",
        ),
    ] {
        assert_sole_fault(&report, check, finding, expected_text);
    }
    assert_eq!(get_finding_codes(&check_case_with_value("/agents", json!([]))), ["agent_unlisted"; 3]);
}

#[test]
fn frame_references_must_match_event_kind() {
    let check_frame_reference = |member: &str| {
        check_edited_case(|bundle| {
            bundle["frames"] = json!([build_frame(None, &compute_sha3_hex(""))]);
            bundle["frames"][0][member] =
                json!([bundle["timeline"]["entries"][0]["event_id"].as_str().unwrap().to_uppercase()]);
        })
    };
    assert_eq!(get_outcome(&check_frame_reference("action_ids"), "frame_refs_resolve"), "passed");
    assert_sole_fault(
        &check_frame_reference("proof_ids"),
        "frame_refs_resolve",
        "frame_ref_unresolved",
        "no such proof",
    );
}

#[test]
fn binding_hash_and_scope_are_checked() {
    let (bundle, other_id) = (build_case(1), json!(OTHER_ID));
    let (tenant, case) = (&bundle["tenant_id"], &bundle["case_id"]);
    let check_binding = |binding: Value| check_case_with_value("/substrate_bindings", [binding]);
    for case in [case, &Value::Null] {
        let report = check_binding(build_binding(tenant, case));
        assert_eq!(
            [get_outcome(&report, "substrate_bindings"), get_outcome(&report, "same_scope_isolation")],
            ["passed"; 2]
        );
    }
    assert_sole_fault(
        &check_binding(build_binding(&other_id, case)),
        "same_scope_isolation",
        "binding_out_of_scope",
        "tenant",
    );
    assert_sole_fault(
        &check_binding(build_binding(tenant, &other_id)),
        "same_scope_isolation",
        "binding_out_of_scope",
        "case",
    );
    for (member, value) in [("attributes", json!([["b", "1"], ["a", "3"], ["b", "2"]])), ("actor_kind", json!("agent"))]
    {
        let mut edited_binding = build_binding(tenant, case);
        edited_binding[member] = value;
        assert_sole_fault(&check_binding(edited_binding), "substrate_bindings", "binding_hash_differs", OTHER_ID);
    }
}

#[test]
fn agent_binding_hash_recomputes() {
    let (tenant, agent) = (build_case(1)["tenant_id"].clone(), compute_sha3_hex("an agent"));
    let (tag, tenant_hex) = (const_hex::encode("H33-SUBSTRATE-BINDING-V1"), tenant.as_str().unwrap().replace('-', ""));
    let preimage = format!("{tag}{}{tenant_hex}41{agent}2d00000000", "ab".repeat(74));
    let mut agent_binding = build_binding(&tenant, &Value::Null);
    (agent_binding["actor_kind"], agent_binding["agent_id_hex"], agent_binding["attributes"]) =
        ("agent".into(), agent.into(), json!([]));
    agent_binding["verification_hash_hex"] = compute_sha3_hex(const_hex::decode(preimage).unwrap()).into();
    assert_eq!(
        get_outcome(&check_case_with_value("/substrate_bindings", [agent_binding]), "substrate_bindings"),
        "passed"
    );
}

#[test]
fn equal_timestamps_and_interleaved_sessions_pass_ordering() {
    assert_eq!(
        check_case_with_value("/timeline/entries/1/timestamp", "2026-06-01T09:01:00Z").verdict,
        Verdict::StructurallyValid
    );
    let report = check_edited_case(|bundle| {
        let mut other_entry = bundle["timeline"]["entries"][0].clone();
        (other_entry["event_id"], other_entry["session_id"]) = (OTHER_ID.into(), OTHER_ID.into());
        bundle["timeline"]["entries"].as_array_mut().unwrap().insert(1, other_entry);
    });
    assert_eq!(report.verdict, Verdict::StructurallyValid);
}

#[test]
fn human_authority_uses_separate_chain() {
    let report = check_edited_case(|bundle| {
        let mut event = bundle["governance_events"][0].clone();
        (event["event_id"], event["subject_human_id"]) = (OTHER_ID.into(), OTHER_ID.into());
        event["subject_actor_id_hex"].take();
        bundle["governance_events"].as_array_mut().unwrap().push(event);
    });
    assert!(report.verdict == Verdict::StructurallyValid && has_note(&report, "chains_without_tip"));
}

#[test]
fn proof_entry_requires_no_authority() {
    let mut bundle: Value = parse_json(&build_case_bundle(3, CaseScenario::ActsAfterRevocation));
    let last_entry = &mut bundle["timeline"]["entries"][2];
    (last_entry["event_kind"], last_entry["requires_authority_scope"]) = ("proof".into(), Value::Null);
    last_entry["prior_action_hash_hex"].take();
    assert_eq!(check_single_file(bundle).verdict, Verdict::StructurallyValid);
}

#[test]
fn governance_fault_is_reported_at_its_row() {
    let report = check_case_with_value("/governance_events/1/authority_state_after", "delegated");
    let rows = report.timeline.unwrap().entries;
    let finding = &report.findings[0];
    let row = &rows[finding.entry_index.unwrap()];
    assert_eq!((row.kind.as_str(), finding.event_id.as_ref()), ("authority_revocation", Some(&row.event_id)));
    assert!(finding.detail.contains(&format!("\"authority_revocation\" of {}", row.timestamp)), "{}", finding.detail);
}

#[test]
fn invalid_governance_chain_skips_action_checks() {
    let remove_governance = |bundle: &mut Value| {
        (bundle["governance_events"], bundle["governance_chain_tips"]) = (Value::Null, Value::Null);
    };
    for (report, expected_text) in [
        (check_edited_case(|bundle| remove_item(&mut bundle["governance_events"], 1)), "counts its events as 2"),
        (check_case_with_value("/governance_chain_tips/0/event_count", 3), "has 2"),
        (check_case_with_value("/governance_chain_tips/0/terminal_event_hash_hex", compute_sha3_hex("")), "ending in"),
        (check_case_with_value("/governance_chain_tips/0/authority_scope", "other"), "no such chain"),
        (check_case_with_value("/governance_events/0/receipt_hex", "00".repeat(74)), "recomputes to"),
        (check_case_with_value("/governance_events/1/authority_state_after", "delegated"), "state after"),
        (check_case_with_value("/governance_events/1/event_kind", "authority_pause"), "unknown kind"),
        (check_case_with_value("/governance_events/1/effective_at", "2026-06-01T08:00:00Z"), "prior hash"),
        (
            check_edited_case(|bundle| bundle["governance_events"][1]["subject_human_id"] = json!(OTHER_ID)),
            "exactly one",
        ),
        (check_case_with_value("/timeline/entries/2/event_kind", "Action"), "unknown kind"),
        (check_case_with_value("/timeline/entries/2/agent_id_hex", Value::Null), "names no agent"),
        (check_edited_case(remove_governance), "no governance events"),
    ] {
        assert_eq!(get_failed_checks(&report), [AUTHORITY], "{expected_text}");
        assert!(get_finding_codes(&report).iter().all(|code| *code == "chain_integrity_violation"));
        assert!(report.findings[0].detail.contains(expected_text), "{}", report.findings[0].detail);
    }
}

#[test]
fn authority_interval_includes_delegation_and_excludes_revocation() {
    let (delegation_pointer, revocation_pointer) =
        ("/governance_events/0/effective_at", "/governance_events/1/effective_at");
    assert_eq!(
        check_case_with_value(delegation_pointer, "2026-06-01T09:01:00.000Z").verdict,
        Verdict::StructurallyValid
    );
    assert_eq!(
        check_case_with_value(revocation_pointer, "2026-06-01T09:03:00.001Z").verdict,
        Verdict::StructurallyValid
    );
    for (report, expected_text) in [
        (check_case_with_value(delegation_pointer, "2026-06-01T09:01:00.001Z"), "no event before"),
        (check_case_with_value(revocation_pointer, "2026-06-01T09:03:00Z"), "was revoked"),
        (check_case_with_value(revocation_pointer, "2026-06-01T11:03:00+02:00"), "was revoked"),
        (check_case_with_value("/timeline/entries/0/requires_authority_scope", "other"), "never delegated"),
    ] {
        assert_sole_fault(&report, AUTHORITY, "temporal_violation", expected_text);
    }
}

#[test]
fn sessionless_actions_and_chains_without_tip_are_noted() {
    for (report, note) in [
        (check_case_with_value("/timeline/entries/2/session_id", Value::Null), "actions_without_session"),
        (check_case_with_value("/governance_chain_tips", json!([])), "chains_without_tip"),
    ] {
        assert!(report.verdict == Verdict::StructurallyValid && has_note(&report, note));
        assert!(!has_note(&check_single_file(build_case(3)), note));
    }
}
