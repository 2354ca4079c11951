//! H33's signed verify reports, signed here by PQClean's ML-DSA.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use handoff_check::Report;
use handoff_check::lab::replay::{CaseScenario, build_case_bundle};
use handoff_check::report::{Kind, Verdict};
use handoff_check::view::{self, RenderContext};
use pqcrypto_mldsa::mldsa65::{detached_sign, keypair};
use pqcrypto_traits::sign::{DetachedSignature as _, PublicKey as _};
use serde_json::{Value, json};

use crate::support::*;

const VERSION: &str = "h33-signed-verify-report/0.1";
const FINGERPRINT: &str = "verifier_public_key_fingerprint_hex";

/// Builds a passing report for `bundle`, signed with a new key after `edit_payload` is applied.
fn sign_edited_report(bundle: &str, edit_payload: impl FnOnce(&mut Value)) -> Value {
    let ((public_key, secret_key), bundle_json) = (keypair(), parse_json(bundle));
    let mut transcript = json!({
        "verifier_name": "example", "verifier_version": "1.0.0", "signed_at": "2026-06-02T00:00:00Z",
        "bundle_sha3_256_hex": compute_sha3_hex(bundle), FINGERPRINT: compute_sha3_hex(public_key.as_bytes()),
    });
    let report = json!({
        "bundle_version": "0.2", "tenant_id": bundle_json["tenant_id"], "case_id": bundle_json["case_id"], "passed": true,
        "strict": false, "checks": [{ "check": "schema_parse", "passed": true, "examined": 1 }],
    });
    let mut payload = json!({ "domain": VERSION });
    payload
        .as_object_mut()
        .unwrap()
        .extend([&transcript, &report].map(|part| part.as_object().unwrap().clone()).into_iter().flatten());
    edit_payload(&mut payload);
    let payload = payload.to_string();
    transcript["signed_payload_b64"] = STANDARD.encode(&payload).into();
    transcript["signed_payload_sha3_256_hex"] = compute_sha3_hex(&payload).into();
    transcript["signature_algorithm"] = "ML-DSA-65".into();
    transcript["verifier_public_key_b64"] = STANDARD.encode(public_key.as_bytes()).into();
    transcript["signature_b64"] = STANDARD.encode(detached_sign(payload.as_bytes(), &secret_key).as_bytes()).into();
    json!({ "envelope_version": VERSION, "report": report, "signed_transcript": transcript })
}

fn sign_report(bundle: &str) -> Value {
    sign_edited_report(bundle, |_| ())
}

fn check_report_with_bundle(report: &Value, bundle: &str) -> Report {
    run_check(&[build_file("report.json", report), build_file("case.json", bundle)])
}

fn with_other_signature(mut report: Value) -> Value {
    report["signed_transcript"]["signature_b64"] =
        sign_report(&build_case(1).to_string())["signed_transcript"]["signature_b64"].take();
    report
}

#[test]
fn report_without_bundle_is_incomplete_with_claim() {
    let report = check_single_file(sign_report(&build_case(1).to_string()));
    assert_eq!((report.kind, report.verdict, report.ceiling), (Kind::H33SignedReport, Verdict::Incomplete, None));
    assert_eq!(
        [get_outcome(&report, "report_signature"), get_outcome(&report, "bundle_hash")],
        ["passed", "REQUIRES_BUNDLE"]
    );
    assert!(
        report.headline.starts_with("The bundle itself is not here")
            && report.headline.ends_with("claims a pass for it.")
    );
    assert_eq!((report.claims.len(), report.keys[0].sealed), (1, 1));
}

#[test]
fn verdict_follows_bundle_regardless_of_claim() {
    let valid_bundle = build_case(2).to_string();
    let report = check_report_with_bundle(&sign_report(&valid_bundle), &valid_bundle);
    assert_eq!((report.kind, report.verdict), (Kind::H33CaseBundle, Verdict::StructurallyValid));
    assert_eq!(get_outcome(&report, "bundle_hash"), "passed");
    let revoked_bundle = build_case_bundle(2, CaseScenario::ActsAfterRevocation);
    assert_eq!(
        get_failed_checks(&check_report_with_bundle(&sign_report(&revoked_bundle), &revoked_bundle)),
        ["authority_temporal_validity"]
    );
}

#[test]
fn invalid_report_signature_skips_bundle_hash_check() {
    let report = check_report_with_bundle(
        &with_other_signature(sign_report(&build_case(1).to_string())),
        &build_case(2).to_string(),
    );
    assert_eq!(
        (get_failed_checks(&report), get_outcome(&report, "bundle_hash")),
        (vec!["report_signature"], "PREREQUISITE_FAILED")
    );
}

#[test]
fn different_bundle_is_distinguished_from_reencoded_bundle() {
    let (compact_json, pretty_json) = (build_case(2).to_string(), format!("{:#}\n", build_case(2)));
    for (original_json, reencoded_json) in [
        (&pretty_json, format!("\u{feff}{pretty_json}")),
        (&pretty_json, pretty_json.replace('\n', "\r\n")),
        (&pretty_json, compact_json.clone()),
        (&compact_json, pretty_json.clone()),
        (&compact_json, format!("{compact_json}\n")),
    ] {
        let report = sign_report(original_json);
        assert_sole_fault(
            &check_report_with_bundle(&report, &reencoded_json),
            "bundle_hash",
            "bundle_saved_again",
            &compute_sha3_hex(&reencoded_json),
        );
        let combined_report = run_check(&[
            build_file("report.json", &report),
            build_file("a.json", &reencoded_json),
            build_file("b.json", original_json),
        ]);
        assert_eq!(get_outcome(&combined_report, "bundle_hash"), "passed");
    }
    let case_id = build_case(2)["case_id"].as_str().unwrap().to_owned();
    for (other_bundle, expected_text) in [
        (compact_json.replace("Refund approvals", "Refund  approvals"), "edited"),
        (compact_json.replace(&case_id, "00000000-0000-4000-8000-000000000001"), "different cases"),
    ] {
        assert_sole_fault(
            &check_report_with_bundle(&sign_report(&compact_json), &other_bundle),
            "bundle_hash",
            "report_of_other_bundle",
            expected_text,
        );
    }
}

#[test]
fn signed_report_edits_fail_only_matching_check() {
    let (bundle, hash) = (build_case(1).to_string(), compute_sha3_hex("another"));
    let set_transcript_member = |member: &str, value: &str| {
        let mut report = sign_report(&bundle);
        report["signed_transcript"][member] = value.into();
        report
    };
    let (schema_codes, fingerprint_codes) =
        (("report_schema", "report_malformed"), ("key_fingerprint", "fingerprint_differs"));
    for (report, (check, finding), expected_text) in [
        (set_transcript_member("signature_algorithm", "Ed25519"), schema_codes, "Ed25519"),
        (set_transcript_member("signature_b64", "***"), schema_codes, "base64"),
        (sign_edited_report(&bundle, |payload| payload["domain"] = "other/1".into()), schema_codes, "other/1"),
        (
            set_transcript_member("signed_payload_sha3_256_hex", &hash),
            ("payload_hash", "report_payload_differs"),
            &*hash,
        ),
        (set_transcript_member(FINGERPRINT, &hash), fingerprint_codes, &hash),
        (sign_edited_report(&bundle, |payload| payload[FINGERPRINT] = json!(hash)), fingerprint_codes, &hash),
        (
            with_other_signature(sign_report(&bundle)),
            ("report_signature", "report_signature_invalid"),
            "does not verify",
        ),
    ] {
        assert_sole_fault(&check_single_file(report), check, finding, expected_text);
    }
}

#[test]
fn unsigned_copy_is_ignored_and_noted() {
    let report =
        check_single_file(sign_edited_report(&build_case(1).to_string(), |payload| payload["passed"] = false.into()));
    assert!(report.headline.contains("did not pass") && has_note(&report, "unsigned_copy_differs"));
    assert!(!has_note(&check_single_file(sign_report(&build_case(1).to_string())), "unsigned_copy_differs"));
}

#[test]
fn pin_passes_only_for_bundle_signed_by_pinned_key() {
    let bundle = build_case(1).to_string();
    let report = sign_report(&bundle);
    let pin = report["signed_transcript"][FINGERPRINT].as_str().unwrap();
    let get_pin_outcome = |report: &Value, bundle: &str, pin| {
        get_outcome(
            &try_check(&[build_file("r.json", report), build_file("c.json", bundle)], &[pin]).unwrap(),
            "signer_trusted",
        )
    };
    assert_eq!(get_pin_outcome(&report, &bundle, pin), "passed");
    assert_eq!(get_pin_outcome(&report, &build_case(2).to_string(), pin), "PREREQUISITE_FAILED");
    assert_eq!(get_pin_outcome(&with_other_signature(report.clone()), &bundle, pin), "PREREQUISITE_FAILED");
    let forged_fingerprint_report = sign_edited_report(&bundle, |payload| payload[FINGERPRINT] = pin.into());
    assert_eq!(get_pin_outcome(&forged_fingerprint_report, &bundle, pin), "failed");
}

#[test]
fn signed_failure_never_passes() {
    let bundle = build_case(1).to_string();
    let failure = sign_edited_report(&bundle, |payload| payload["passed"] = false.into());
    let pin = failure["signed_transcript"][FINGERPRINT].as_str().unwrap();
    for pins in [&[][..], &[pin]] {
        let report = try_check(&[build_file("report.json", &failure), build_file("case.json", &bundle)], pins).unwrap();
        assert_sole_fault(&report, "report_result", "report_states_failure", &pin[..16]);
        assert_eq!(report.exit_code, 1);
    }
    assert_eq!(get_outcome(&check_report_with_bundle(&sign_report(&bundle), &bundle), "report_result"), "passed");
    assert_eq!(
        get_outcome(&check_report_with_bundle(&with_other_signature(failure), &bundle), "report_result"),
        "PREREQUISITE_FAILED"
    );
}

fn render_interactive_summary(report: &Report) -> String {
    view::render_summary(report, &RenderContext { is_interactive: true, ..RenderContext::default() })
}

#[test]
fn summary_of_report_alone_asks_for_its_bundle() {
    let summary = render_interactive_summary(&check_single_file(sign_report(&build_case(1).to_string())));
    assert!(summary.contains("The bundle is not here") && summary.contains("Add the bundle"), "{summary}");
    assert!(!summary.contains("archive") && !summary.contains("passed its checks"), "{summary}");
}

#[test]
fn summary_blames_report_of_another_bundle_only_if_bundle_is_valid() {
    let signed_report = sign_report(&build_case(1).to_string());
    let summary = render_interactive_summary(&check_report_with_bundle(&signed_report, &build_case(2).to_string()));
    assert!(summary.contains("Report of another bundle") && summary.contains("none of its own checks"), "{summary}");
    assert!(!summary.contains("Invalid") && !summary.contains("hc-level hc-failed"), "{summary}");

    let invalid_bundle = String::from_utf8(build_case_bundle(3, CaseScenario::ActsAfterRevocation).into()).unwrap();
    let summary = render_interactive_summary(&check_report_with_bundle(&signed_report, &invalid_bundle));
    assert!(summary.contains("Invalid") && !summary.contains("none of its own checks"), "{summary}");
}
