//! The report's checks, caps, pins and levels.

use handoff_check::lab::World;
use handoff_check::report::{Code, Level, Verdict};
use handoff_check::{ExpectedKey, Options, Report};
use serde_json::json;

use crate::support::{check_case, check_files, get_cap_reasons, get_check_codes, try_check_case};

fn build_pins(report: &Report) -> Vec<ExpectedKey> {
    report.keys.iter().map(|key| format!("Known={}", key.key).parse().unwrap()).collect()
}

#[test]
fn missing_evidence_caps_ceiling_with_specific_reason() {
    let expected: [(&str, &[&str]); 17] = [
        ("pair-round-trip", &[]),
        ("file-right", &[]),
        ("declaration-message-withheld", &["REQUIRES_RECEIPT_PAYLOAD"]),
        ("declaration-all-logs-missing", &["REQUIRES_RECEIPT_PAYLOAD"]),
        ("body-content-inside-the-body", &["REQUIRES_LOG_FILE"]),
        ("file-one-of-two", &["REQUIRES_FILE"]),
        ("declaration-step-record-withheld", &["REQUIRES_RECORD_BYTES"]),
        ("pair-never-received", &["REQUIRES_COUNTERPART"]),
        ("pair-redelivered-after-restart", &["REQUIRES_COUNTERPART"]),
        ("declaration-none", &["REQUIRES_DECLARATION"]),
        ("declaration-unknown-version", &["REQUIRES_DECLARATION"]),
        ("declaration-v1-with-steps", &["REQUIRES_DECLARATION"]),
        ("stamp-witness-pending", &["REQUIRES_WITNESSED_STAMP"]),
        ("body-anchor-trace-record-omitted", &["REQUIRES_RECORDS"]),
        ("verify-stamp-trace", &["REQUIRES_RECORDS"]),
        ("verify-export", &["REQUIRES_COUNTERPART"]),
        ("declaration-stray-log", &[]),
    ];
    for (name, caps) in expected {
        let report = check_case(name);
        assert_eq!(get_cap_reasons(&report), caps, "{name}");
        assert!(report.attained.is_some(), "{name}");
    }
    for name in ["body-unknown-type", "body-export", "input-bundle-is-other-json"] {
        let report = check_case(name);
        assert!(report.attained.is_none() && get_cap_reasons(&report).contains(&"FORMAT_NOT_READ"), "{name}");
    }
}

#[test]
fn fault_fails_only_corresponding_check() {
    let expected = [
        ("tamper-wrapper-signature", "pack_seal"),
        ("body-events-not-a-list", "pack_shape"),
        ("declaration-sides-swapped", "declaration"),
        ("stamp-subtrees-overlap", "stamps"),
        ("tamper-audit-path", "record_inclusion"),
        ("tamper-record-byte-resealed", "record_bytes"),
        ("tamper-signed-content-wrong", "body_content"),
        ("pair-altered-in-transit", "message_hash"),
        ("pair-sequence-differs", "sequence"),
        ("pair-same-key-both-sides", "self_handoff"),
        ("pair-wrong-sender-named", "counterparty_named"),
        ("tamper-step-log-edited", "record_content"),
        ("declaration-withheld-yet-log-supplied", "log_files"),
    ];
    for (name, check) in expected {
        assert_eq!(get_check_codes(&check_case(name).checks_failed), [check], "{name}");
    }
}

#[test]
fn skipped_check_reports_reason() {
    let expected = [
        ("input-bundle-is-other-json", "pack_seal", "FORMAT_NOT_READ"),
        ("input-bundle-is-other-json", "record_signature", "FORMAT_NOT_READ"),
        ("tamper-wrapper-version-unknown", "record_signature", "PREREQUISITE_FAILED"),
        ("tamper-record-signature", "record_bytes", "PREREQUISITE_FAILED"),
        ("declaration-handoff-record-withheld", "declaration", "REQUIRES_RECORD_BYTES"),
        ("declaration-message-withheld", "described_files", "REQUIRES_RECEIPT_PAYLOAD"),
        ("pair-lookalike-event-type", "counterpart", "PREREQUISITE_FAILED"),
        ("pair-never-received", "message_hash", "REQUIRES_COUNTERPART"),
        ("pair-outcome-unknown", "message_hash", "REQUIRES_COUNTERPART"),
    ];
    for (name, code, reason) in expected {
        let check = check_case(name).checks_not_performed.into_iter().find(|check| check.code.as_str() == code);
        assert_eq!(check.and_then(|check| check.reason).map(Code::as_str), Some(reason), "{code} in {name}");
    }
}

#[test]
fn check_reports_subject_counts() {
    let get_check_counts = |name: &str, code: &str| {
        let Report { checks_passed, checks_failed, checks_not_performed, .. } = check_case(name);
        let checks = [checks_passed, checks_failed, checks_not_performed].concat();
        let check = checks.into_iter().find(|check| check.code.as_str() == code).unwrap();
        (check.passed, check.failed, check.not_performed, check.detail)
    };
    assert_eq!(get_check_counts("pair-round-trip", "pack_seal"), (2, 0, 0, "2 of 2 packs passed.".into()));
    assert_eq!(get_check_counts("tamper-wrapper-signature", "pack_seal"), (1, 1, 0, "1 of 2 packs failed.".into()));
    let (passed_count, failed_count, not_performed_count, detail) =
        get_check_counts("declaration-all-logs-missing", "record_content");
    assert_eq!((failed_count, not_performed_count), (0, 2));
    assert!(detail.starts_with(&format!("{passed_count} of {} records passed. ", passed_count + 2)), "{detail}");
    assert_eq!(get_check_codes(&check_case("tamper-record-not-json").checks_failed), ["declaration", "record_bytes"]);
}

#[test]
fn unparsed_pack_prevents_record_checks_from_passing() {
    let passed_checks = get_check_codes(&check_case("tamper-wrapper-signature").checks_passed);
    assert!(
        passed_checks.iter().all(|check| !check.starts_with("record_") && *check != "declaration"),
        "{passed_checks:?}"
    );
}

#[test]
fn pinned_keys_apply_to_sealers_and_known_keys_are_not_enforced() {
    let valid_report = check_case("pair-round-trip");
    let pinned_report =
        try_check_case("pair-round-trip", &Options { pinned_keys: build_pins(&valid_report), ..Options::default() })
            .unwrap();
    assert!(pinned_report.exit_code == 0 && get_check_codes(&pinned_report.checks_passed).contains(&"signer_trusted"));

    let resealed_report = check_case("tamper-resealed-by-stranger");
    let signers: Vec<_> =
        build_pins(&resealed_report).into_iter().zip(&resealed_report.keys).filter(|(_, key)| key.signed > 0).collect();
    let keys: Vec<_> = signers.into_iter().map(|(pin, _)| pin).chain(build_pins(&valid_report).pop()).collect();
    let pinned_report =
        try_check_case("tamper-resealed-by-stranger", &Options { pinned_keys: keys.clone(), ..Options::default() })
            .unwrap();
    assert_eq!((pinned_report.verdict, pinned_report.attained, pinned_report.exit_code), (Verdict::Verified, None, 1));
    assert_eq!(pinned_report.unmatched_keys.iter().map(|key| key.key).collect::<Vec<_>>(), [valid_report.keys[1].key]);

    let known_keys_report =
        try_check_case("tamper-resealed-by-stranger", &Options { known_keys: keys, ..Options::default() }).unwrap();
    assert!(
        known_keys_report.exit_code == 0
            && get_check_codes(&known_keys_report.checks_not_performed).contains(&"signer_trusted")
    );
}

#[test]
fn invalid_signature_skips_pin_check() {
    for name in ["tamper-wrapper-signature", "tamper-record-signature"] {
        let report =
            try_check_case(name, &Options { pinned_keys: build_pins(&check_case(name)), ..Options::default() })
                .unwrap();
        assert!(get_check_codes(&report.checks_not_performed).contains(&"signer_trusted"), "{name}");
    }
}

#[test]
fn required_level_changes_only_exit_code_zero() {
    let get_exit_code =
        |name, level| try_check_case(name, &Options { require: Some(level), ..Options::default() }).unwrap().exit_code;
    assert_eq!(get_exit_code("pair-round-trip", Level::FullyReplayable), 0);
    assert_eq!(get_exit_code("file-missing", Level::StructurallyValid), 0);
    assert_eq!(get_exit_code("file-missing", Level::FullyReplayable), 3);
    assert_eq!(get_exit_code("pair-altered-in-transit", Level::FullyReplayable), 1);
}

#[test]
fn report_lists_witnesses_and_unchecked_claims() {
    let get_claim_topics = |name| check_case(name).claims.iter().map(|claim| claim.topic).collect::<Vec<_>>();
    assert!(get_claim_topics("stamp-witness-times-cached").contains(&"Witness cache"));
    assert!(get_claim_topics("body-runner-records").contains(&"Run account"));
    assert_eq!(get_claim_topics("verify-export"), ["Operator attestation"]);

    let mut agent = World::new("witness").agent("assessor");
    agent.record_step_with("work", |record| record["metadata"]["enclave_attestation"] = json!({}));
    let pack = agent.pack();
    let (report, stamp) = (check_files(vec![pack.file()]), &pack.bundle["body"]["stamps"][0]);
    assert_eq!(report.claims[0].topic, "Enclave attestation");
    assert_eq!(
        json!([report.witnesses[0].sha256, report.witnesses[0].id]),
        json!([stamp["stamp_ref"], stamp["anchor_ref"]["id"]])
    );
}
