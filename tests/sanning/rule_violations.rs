//! Violates one rule at a time and re-signs with the original key, so that every signature stays valid.

use handoff_check::Report;
use handoff_check::crypto::compute_sha256;
use handoff_check::lab::{Pack, World, file_part, to_canonical};
use handoff_check::report::{Level, Verdict};
use serde_json::{Value, json};

use crate::support::{
    check_files, get_check_codes, get_fault_codes, get_finding_codes, get_note_codes, get_observation_codes,
};

/// Two chained steps.
fn build_chained_pack() -> Pack {
    let mut agent = World::new("layers").agent("assessor");
    let root = agent.record_chained_step("one", "chain", None);
    agent.record_chained_step("two", "chain", Some(&root));
    agent.pack()
}

fn reseal_and_check(pack: &mut Pack) -> Report {
    check_files(pack.reseal().to_directory_files())
}

fn hash_to_hex(bytes: impl AsRef<[u8]>) -> String {
    const_hex::encode(compute_sha256(bytes.as_ref()))
}

fn check_with_envelope_member(member: &str, value: Value) -> Report {
    let mut pack = build_chained_pack();
    let (old_id, pointer) = (pack.get_event_id(0), format!("/envelope/{member}"));
    let log = pack.logs.remove(&old_id).unwrap();
    reseal_and_check(pack.set_in_event(0, &pointer, value).set_log(0, log).resign(0).restamp().redeclare())
}

#[test]
fn seal_over_wrong_body_hash_fails() {
    let mut pack = build_chained_pack();
    pack.set("/body_hash", hash_to_hex("other")).owner.key.clone().sign_document(&mut pack.bundle);
    let report = check_files(pack.to_directory_files());
    assert_eq!((report.verdict, get_fault_codes(&report)), (Verdict::Failed, vec!["body_hash_differs"]));
    assert!(report.findings[0].faults[0].detail.contains(&hash_to_hex("other")));
}

#[test]
fn envelope_field_formats_are_validated() {
    let id = "0a1b2c3d-0000-4000-b000-00000000000f";
    let field_cases = [
        (
            "event_id",
            json!([id]),
            json!([id.to_uppercase(), id.replace("-4", "-1"), id.replace("-b", "-c"), &id[1..], format!("{id}0")]),
        ),
        (
            "spec_version",
            json!(["sanning.events/v2.10"]),
            json!(["sanning.events/v2.", "sanning.events/v2.x", "sanning.events/v20"]),
        ),
        (
            "payload_ref",
            json!(["s3+a://b/c%20d?e"]),
            json!(["no-scheme", "3s://b", "s_3://b", "s3://b c", format!("s:{}", "b".repeat(2047))]),
        ),
        (
            "subject",
            json!([{ "agent_id": "a_b.c:d-e", "count": 1 }]),
            json!([[], { "a": "" }, { "a": "b c" }, { "a": "b".repeat(129) }]),
        ),
        (
            "signed_at",
            json!(["2026-02-28T23:59:59.5Z"]),
            json!(["2026-02-28t23:59:59Z", "2026-02-28 23:59:59Z", "2016-12-31T23:59:60Z"]),
        ),
    ];
    for (member, valid_values, invalid_values) in field_cases {
        for (values, expected) in [(valid_values, vec![]), (invalid_values, vec!["envelope_malformed"])] {
            for value in values.as_array().unwrap() {
                let mut actual = get_fault_codes(&check_with_envelope_member(member, value.clone()));
                actual.retain(|fault| fault.starts_with("envelope"));
                assert_eq!(actual, expected, "{member}: {value}");
            }
        }
    }
}

#[test]
fn inline_payload_must_match_record_bytes() {
    assert_eq!(check_with_envelope_member("payload", build_chained_pack().get_record(0)).verdict, Verdict::Verified);
    assert_eq!(get_fault_codes(&check_with_envelope_member("payload", json!({}))), ["payload_hash_differs"]);
}

#[test]
fn agent_profile_record_commits_to_payload_hash() {
    let hash_object = json!({ "hash": hash_to_hex("one") });
    for (event_type, payload) in [
        ("asset_registered", hash_object.clone()),
        ("asset_missing", json!({ "baseline": hash_object })),
        ("tamper_detected", json!({ "observed": { "hash": hash_to_hex("other") }, "baseline": hash_object })),
    ] {
        let mut pack = build_chained_pack();
        pack.set_record_bytes(0, &to_canonical(&payload).unwrap()).set_in_event(0, "/envelope/payload", payload);
        pack.set_in_event(0, "/envelope/event_type", event_type).resign(0).restamp();
        assert_eq!(reseal_and_check(&mut pack).attained, Some(Level::FullyReplayable), "{event_type}");
        assert_eq!(
            get_check_codes(&reseal_and_check(pack.set_log(0, "two")).checks_failed),
            ["record_content"],
            "{event_type}"
        );
    }
}

#[test]
fn mismatched_log_fails_despite_valid_sealed_content() {
    let mut pack = build_chained_pack();
    assert_eq!(reseal_and_check(pack.set_in_event(0, "/content", const_hex::encode("one"))).verdict, Verdict::Verified);
    assert_eq!(get_check_codes(&reseal_and_check(pack.set_log(0, "other")).checks_failed), ["record_content"]);
}

#[test]
fn entry_with_retired_field_fails_pack() {
    let report = reseal_and_check(build_chained_pack().set_in_event(0, "/record_bytes", "00"));
    assert_eq!((report.verdict, get_check_codes(&report.checks_failed)), (Verdict::Failed, vec!["record_bytes"]));
}

#[test]
fn witness_reference_format_is_validated() {
    let get_verdict = |reference: &Value| {
        reseal_and_check(build_chained_pack().set("/body/stamps/0/anchor_ref", reference.clone())).verdict
    };
    assert_eq!(get_verdict(&json!({ "kind": "2nd.kind_a-b", "id": "x", "ref": {} })), Verdict::Verified);
    let kinds = ["", "-a", "Arweave", "a b"].map(|kind| json!({ "kind": kind, "id": "x" }));
    for reference in
        kinds.iter().chain(&[json!({ "kind": "a", "id": "" }), json!({ "kind": "a", "id": "x", "ref": 1 })])
    {
        assert_eq!(get_verdict(reference), Verdict::Failed, "{reference}");
    }
}

#[test]
fn checkpoint_with_unsigned_root_or_retired_field_is_invalid() {
    let build_trace = || build_chained_pack().make_anchor_trace().clone();
    for retired_name in ["tx_id", "record_bytes"] {
        let report = reseal_and_check(build_trace().set(&format!("/body/checkpoints/0/{retired_name}"), "00"));
        assert!(get_fault_codes(&report).contains(&"checkpoint_invalid"), "{retired_name}");
    }
    // Every proof leads to the stated root, which is not the signed one.
    let mut modified_pack = build_trace().set_in_record(0, "/note", "other").resign(0).restamp().clone();
    let root = modified_pack.bundle["body"]["checkpoints"][0]["merkle_root"].clone();
    let signed_checkpoint = build_trace().bundle["body"]["checkpoints"][0].clone();
    for index in 0..2 {
        modified_pack.set_in_event(index, "/inclusion/checkpoint_ref", signed_checkpoint["checkpoint_ref"].clone());
    }
    let report = reseal_and_check(
        modified_pack.set("/body/checkpoints/0", signed_checkpoint).set("/body/checkpoints/0/merkle_root", root),
    );
    assert_eq!((report.verdict, get_fault_codes(&report)), (Verdict::Failed, vec!["checkpoint_invalid"]));
}

#[test]
fn chain_through_withheld_record_adds_note() {
    let report = reseal_and_check(
        build_chained_pack().remove_log(0).redeclare().declare_chains(&["chain"]).remove("/body/events/0/event_bytes"),
    );
    assert!(!get_finding_codes(&report).contains(&"pack_declaration_deviates"));
    let note = report.notes.iter().find(|note| note.code.as_str() == "declaration_claim_unchecked").unwrap();
    assert!(note.detail.contains("2 claims"), "its role and the link to it: {}", note.detail);
    assert!(
        !get_note_codes(&reseal_and_check(build_chained_pack().declare_chains(&["chain"])))
            .contains(&"declaration_claim_unchecked")
    );
}

#[test]
fn step_referenced_by_handoff_is_deviation() {
    let mut pack = build_chained_pack();
    let claim = json!([{ "sent_event_id": pack.get_event_id(0), "received_event_id": null }]);
    assert!(
        get_fault_codes(&reseal_and_check(pack.set("/body/declaration/handoffs", claim)))
            .contains(&"role_step_claimed")
    );
}

#[test]
fn run_listing_only_present_records_is_not_flagged() {
    let mut agent = World::new("run").agent("assessor");
    agent.step("one");
    agent.close_run();
    let mut pack = agent.pack();
    pack.set_in_record(0, "/metadata", json!({ "closing": { "record_ids": [pack.get_event_id(1)] } }));
    assert_eq!(get_observation_codes(&reseal_and_check(pack.resign(0).restamp())), ["pack_without_handoff"]);
}

#[test]
fn only_file_part_without_bytes_is_file_descriptor() {
    let count_described_files = |member: &str, value: &str| {
        let world = World::new("parts");
        let (mut sender, mut receiver) = (world.agent("assessor"), world.agent("reviewer"));
        let mut part = file_part(b"one", "text/plain", None);
        part[member] = value.into();
        sender.send_and_accept(&mut receiver, &json!({ "parts": [part] })).unwrap();
        check_files(vec![sender.pack().file(), receiver.pack().file()]).messages[0].files.len()
    };
    assert_eq!(
        [
            count_described_files("kind", "file"),
            count_described_files("kind", "text"),
            count_described_files("bytes", "b25l")
        ],
        [1, 0, 0]
    );
}

#[test]
fn bundle_nesting_is_limited_to_canonical_depth() {
    let get_faults_at_depth = |depth: usize| {
        let nested_value = (2..depth).fold(json!(1), |value, _| json!([value]));
        get_fault_codes(&reseal_and_check(build_chained_pack().set("/body/extra", nested_value)))
    };
    assert_eq!(
        [128, 129, 200].map(get_faults_at_depth),
        [vec![], vec!["wrapper_unsupported"], vec!["wrapper_unsupported"]]
    );
}

#[test]
fn malformed_handoff_has_no_commitment() {
    let world = World::new("malformed");
    let mut sender = world.agent("assessor");
    sender.send(world.agent("reviewer").public_key(), &json!({})).unwrap();
    let report = reseal_and_check(sender.pack().set_in_record(0, "/event/sequence", 0).resign(0).restamp());
    assert!(!get_check_codes(&report.checks_passed).contains(&"record_content"));
}

#[test]
fn undeclared_record_has_no_log_finding() {
    let report = reseal_and_check(build_chained_pack().remove_log(1).remove("/body/declaration/records/1"));
    assert!(!get_finding_codes(&report).contains(&"pack_declaration_content_dependent"));
}

#[test]
fn inclusion_fault_names_both_leaf_counts() {
    let report = reseal_and_check(build_chained_pack().set("/body/events/0/inclusion/leaf_count", 99));
    let mut faults = report.findings.iter().flat_map(|finding| &finding.faults);
    let fault = faults.find(|fault| fault.code.as_str() == "inclusion_invalid").unwrap();
    assert_eq!(fault.detail, r#""inclusion.leaf_count" is 99, but the "leaf_count" of its stamp or checkpoint is 2."#);
}
