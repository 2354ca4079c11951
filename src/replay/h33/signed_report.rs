//! H33's signed verify report: a signed claim about the result of verifying a case bundle.

use super::blobs::{compute_file_hash, find_original_hash};
use super::case::bundle::{Bundle, UUID, Uuid};
use crate::crypto::post_quantum::{PublicKey, Scheme};
use crate::crypto::{Digest, compute_sha3_256};
use crate::evaluation::{KeyTable, Outcome, ReportBuilder, describe_key, reencoding};
use crate::input::FileTable;
use crate::json::{Document, Value};
use crate::options::Options;
use crate::replay::artifacts::LoadedArtifact;
use crate::replay::fields::{
    BASE64, BOOLEAN, HASH, INTEGER, SchemaResult, TEXT, expect_constant, parse_array, parse_object,
};
use crate::replay::schema_error::SchemaError;
use crate::replay::violations::{Violation, check_hash};
use crate::report::Refusal;
use crate::report::key_labels::{KeyLabels, format_stated_name};
use crate::report::{Hex32, Reason, ReplayCheck as Check, ReplayFault as Fault, ReplayNote, ReplayReason};
use crate::util::group::DigestMultimap;
use crate::util::text::truncate_text;

const VERSION: &str = "h33-signed-verify-report/0.1";

/// The checks that tie a report to its key and its bundle, whatever result it signs.
pub(crate) const CHECKS: [Check; 5] =
    [Check::ReportSchema, Check::PayloadHash, Check::KeyFingerprint, Check::ReportSignature, Check::BundleHash];

pub(crate) struct SignedReport {
    payload_bytes: Vec<u8>,
    payload_hash: Digest,
    key: Vec<u8>,
    fingerprint: Digest,
    signature: Vec<u8>,
    payload: Payload,
    /// A member outside the signature that contradicts the payload.
    conflicting_member: Option<&'static str>,
}

/// What the signature covers.
struct Payload {
    verifier: String,
    fingerprint: Digest,
    bundle_hash: Digest,
    tenant: Uuid,
    case: Uuid,
    has_passed: bool,
    signed_at: String,
}

/// The case bundle provided with a signed report.
pub(crate) struct ProvidedBundle<'a> {
    name: &'a str,
    bundle: Option<&'a Bundle>,
    /// The hash of the raw bytes of each copy.
    hashes: Vec<Digest>,
    /// A signed hash that the bundle had before it was re-encoded, and a description of the re-encoding.
    reencoding: Option<(Digest, &'static str)>,
}

impl<'a> ProvidedBundle<'a> {
    pub fn new(
        artifact: &'a LoadedArtifact<SchemaResult<Bundle>>,
        reports: &[LoadedArtifact<SchemaResult<SignedReport>>],
        files: &mut FileTable,
    ) -> Result<Self, Refusal> {
        let hashes: Vec<_> =
            artifact.file_ids.iter().map(|id| compute_file_hash(files, *id)).collect::<Result<_, _>>()?;
        let signed_hashes =
            DigestMultimap::new(reports, |report| Some(report.content.as_ref().ok()?.payload.bundle_hash));
        let is_unmatched = |hash: &Digest| signed_hashes.find_index(hash).is_some() && !hashes.contains(hash);
        let reencoding = match artifact.file_ids.first() {
            Some(&id) if signed_hashes.get_slots().iter().any(|slot| is_unmatched(&slot.key)) => {
                find_original_hash(files, id, &is_unmatched)?
            }
            _ => None,
        };
        Ok(Self { name: &artifact.name, bundle: artifact.content.as_ref().ok(), hashes, reencoding })
    }
}

impl SignedReport {
    pub fn from_json(root: Value) -> SchemaResult<Self> {
        expect_constant(root, "envelope_version", VERSION)?;
        let unsigned_copy = parse_object(root, "report", Ok)?;
        parse_object(root, "signed_transcript", |transcript| {
            expect_constant(transcript, "signature_algorithm", Scheme::MlDsa65.get_name())?;
            TEXT.validate_members(transcript, &["verifier_name", "verifier_version", "signed_at"])?;
            HASH.validate_members(transcript, &["bundle_sha3_256_hex"])?;
            let payload_bytes = BASE64.parse_member(transcript, "signed_payload_b64")?;
            let document =
                Document::parse_exact(&payload_bytes).map_err(|error| SchemaError::Payload(Box::new(error.into())))?;
            let payload =
                Payload::from_json(document.get_root()).map_err(|error| SchemaError::Payload(Box::new(error)))?;
            Ok(Self {
                conflicting_member: find_conflicting_member(document.get_root(), transcript, unsigned_copy),
                payload_hash: HASH.parse_member(transcript, "signed_payload_sha3_256_hex")?,
                key: BASE64.parse_member(transcript, "verifier_public_key_b64")?,
                fingerprint: HASH.parse_member(transcript, "verifier_public_key_fingerprint_hex")?,
                signature: BASE64.parse_member(transcript, "signature_b64")?,
                payload,
                payload_bytes,
            })
        })
    }

    /// Returns the key's fingerprint, and whether the signature is valid.
    fn verify_report(&self, name: &str, builder: &mut ReportBuilder) -> (Digest, bool) {
        let (format_subject, computed_hash) =
            (|| format!("The payload's hash in {name}"), compute_sha3_256(&[&self.payload_bytes]));
        builder.record_result(
            Check::PayloadHash,
            None,
            check_hash(Fault::ReportPayloadDiffers, &format_subject, self.payload_hash, computed_hash),
        );
        let (format_subject, fingerprint) =
            (|| format!("The key's fingerprint in {name}"), compute_sha3_256(&[&self.key]));
        let check_fingerprint = |stated_fingerprint| {
            check_hash(Fault::FingerprintDiffers, &format_subject, stated_fingerprint, fingerprint)
        };
        builder.record_result(
            Check::KeyFingerprint,
            None,
            check_fingerprint(self.fingerprint).or_else(|| check_fingerprint(self.payload.fingerprint)),
        );
        let key = PublicKey::decode_key(Scheme::MlDsa65, &self.key);
        let is_valid = key.is_some_and(|key| key.verify_signature(&self.payload_bytes, &self.signature));
        let format_detail =
            || format!("The signature in {name} does not verify under its key, {}.", Hex32(fingerprint));
        builder.record_result(
            Check::ReportSignature,
            None,
            (!is_valid).then(|| (Fault::ReportSignatureInvalid, format_detail())),
        );
        if let Some(member) = self.conflicting_member {
            let detail =
                format!("In {name}, the unsigned {member} is not the signed one. Only the signed one was used.");
            builder.add_note(ReplayNote::UnsignedCopyDiffers, detail);
        }
        (fingerprint, is_valid)
    }
}

impl Payload {
    fn from_json(payload: Value) -> SchemaResult<Self> {
        expect_constant(payload, "domain", VERSION)?;
        TEXT.validate_members(payload, &["bundle_version"])?;
        BOOLEAN.validate_members(payload, &["strict"])?;
        parse_array(payload, "checks", |check| {
            TEXT.validate_members(check, &["check"])?;
            BOOLEAN.validate_members(check, &["passed"])?;
            INTEGER.validate_members(check, &["examined"])
        })?;
        Ok(Self {
            verifier: format!(
                "{} {}",
                TEXT.parse_member(payload, "verifier_name")?,
                TEXT.parse_member(payload, "verifier_version")?
            ),
            fingerprint: HASH.parse_member(payload, "verifier_public_key_fingerprint_hex")?,
            bundle_hash: HASH.parse_member(payload, "bundle_sha3_256_hex")?,
            tenant: UUID.parse_member(payload, "tenant_id")?,
            case: UUID.parse_member(payload, "case_id")?,
            has_passed: BOOLEAN.parse_member(payload, "passed")?,
            signed_at: TEXT.parse_member(payload, "signed_at")?,
        })
    }

    fn check_bundle_hash(&self, name: &str, provided_bundle: &ProvidedBundle) -> Option<Violation> {
        let (signed_hash, actual_hash) = (Hex32(self.bundle_hash), Hex32(*provided_bundle.hashes.first()?));
        let reencoding = provided_bundle.reencoding.filter(|(hash, _)| *hash == signed_hash.0).map(|(_, cause)| cause);
        let (fault, cause) = match provided_bundle.bundle {
            _ if provided_bundle.hashes.contains(&signed_hash.0) => return None,
            _ if reencoding.is_some() => (Fault::BundleSavedAgain, reencoding::format_reencoding_hint(reencoding)),
            Some(bundle) if (bundle.tenant, bundle.case) != (self.tenant, self.case) => {
                (Fault::ReportOfOtherBundle, " They also name different cases or tenants.".to_owned())
            }
            _ => (
                Fault::ReportOfOtherBundle,
                " The bundle may have been exported again, saved again or edited.".to_owned(),
            ),
        };
        Some((
            fault,
            format!(
                "{name} does not describe {} as it is here.{cause} It signs the hash {signed_hash}, and the bundle here has {actual_hash}.",
                provided_bundle.name
            ),
        ))
    }
}

fn find_conflicting_member(payload: Value, transcript: Value, unsigned_copy: Value) -> Option<&'static str> {
    let is_different = |unsigned_value: Value, signed_value: Value, member: &str| {
        let (unsigned_value, signed_value) = (unsigned_value.get_member(member), signed_value.get_member(member));
        unsigned_value.is_present()
            && (unsigned_value.as_str(), unsigned_value.as_bool()) != (signed_value.as_str(), signed_value.as_bool())
    };
    const MEMBERS: [&str; 9] = [
        "passed",
        "strict",
        "tenant_id",
        "case_id",
        "bundle_version",
        "bundle_sha3_256_hex",
        "verifier_name",
        "verifier_version",
        "signed_at",
    ];
    let mut checks = unsigned_copy.get_member("checks").iter_items().zip(payload.get_member("checks").iter_items());
    let member = MEMBERS
        .into_iter()
        .find(|member| is_different(unsigned_copy, payload, member) || is_different(transcript, payload, member));
    member.or_else(|| {
        checks
            .any(|(unsigned_value, signed_value)| is_different(unsigned_value, signed_value, "passed"))
            .then_some("list of checks")
    })
}

/// Checks `reports`, against `bundle` if there is one, and returns a summary of their claims.
pub(crate) fn check_signed_reports(
    reports: Vec<LoadedArtifact<SchemaResult<SignedReport>>>,
    bundle: Option<&ProvidedBundle>,
    options: &Options,
    builder: &mut ReportBuilder,
) -> String {
    let (report_count, mut passed_count, mut signers, mut summary) =
        (reports.len(), 0, KeyTable::default(), String::new());
    let parsed_reports = reports.iter().flat_map(|artifact| &artifact.content);
    let signer_keys = parsed_reports.map(|report| Hex32(compute_sha3_256(&[&report.key])));
    let labels = KeyLabels::new(&[], signer_keys.chain(options.pinned_keys.iter().map(|pin| pin.key)).collect());
    for LoadedArtifact { name, content, .. } in reports {
        let Some(report) = builder.record_parse_result(Check::ReportSchema, Fault::ReportMalformed, &name, content)
        else {
            CHECKS.into_iter().skip(1).chain([Check::ReportResult]).for_each(|check| {
                builder.count_outcome(check, Outcome::from_skip_reason(Reason::PrerequisiteFailed), 1)
            });
            continue;
        };
        let (key, is_valid) = report.verify_report(&name, builder);
        signers.get_or_insert_key(key, options).sealed += usize::from(is_valid);
        let payload = &report.payload;
        let hash = Hex32(payload.bundle_hash);
        match bundle {
            // A hash without a valid signature is not evidence against the bundle.
            Some(_) if !is_valid => {
                builder.count_outcome(Check::BundleHash, Outcome::from_skip_reason(Reason::PrerequisiteFailed), 1)
            }
            Some(bundle) => builder.record_result(Check::BundleHash, None, payload.check_bundle_hash(&name, bundle)),
            None => {
                let reason = ReplayReason::RequiresBundle;
                builder.count_outcome(Check::BundleHash, Outcome::from_skip_reason(reason), 1);
                let description = format!("the bundle that {name} describes, whose SHA3-256 is {hash}");
                builder.add_need(
                    reason.into(),
                    description,
                    Some(key),
                    "The bundle itself could be checked, and not only a claim about it.",
                );
            }
        }
        if !is_valid {
            builder.count_outcome(Check::ReportResult, Outcome::from_skip_reason(Reason::PrerequisiteFailed), 1);
            continue;
        }
        passed_count += usize::from(payload.has_passed);
        let result = if payload.has_passed { "a pass" } else { "a failure" };
        let signer = labels.format_label(Hex32(key), Some(&describe_key(Hex32(key), options)));
        let subject = match bundle {
            Some(bundle) if bundle.hashes.contains(&hash.0) => bundle.name,
            _ => "a bundle that is not here",
        };
        summary = format!("A report signed by {signer} claims {result} for it.");
        let claim = format!("A report signed by {signer} claims {result} for {subject}.");
        let violation =
            (!payload.has_passed).then(|| (Fault::ReportStatesFailure, format!("{claim} It is in {name}.")));
        builder.record_result(Check::ReportResult, None, violation);
        let (verifier, time) =
            (format_stated_name(&truncate_text(&payload.verifier)), truncate_text(&payload.signed_at));
        builder.add_claim(
            "Signed report",
            format!(
                "{claim} It names a verifier {verifier}, the time {time}, the case {} and the hash {hash}.",
                payload.case
            ),
        );
    }
    builder.report.keys.extend(signers.into_sorted_keys());
    if report_count > 1 {
        format!("A pass is claimed in {passed_count} of {report_count} signed reports.")
    } else {
        summary
    }
}
