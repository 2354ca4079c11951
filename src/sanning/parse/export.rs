//! An attested export (export spec §2 to §5): a source bundle, operators' attestations, and a stored verdict.

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::anchor::Anchors;
use super::canonical_hash::{compute_canonical_hash, format_hash_mismatch};
use super::entry::Entry;
use super::error::ExportError;
use super::fields::{Timestamp, find_invalid_field, parse_hex32, parse_lower_hex32};
use super::model::{Attestation, Bundle, Export, Records};
use crate::crypto::compute_sha256;
use crate::json::Value;
use crate::report::{BundleFault, Fault};
use crate::util::hash_table::HashMap;
use crate::util::hex::decode_hex;

/// Each nested export rehashes its whole source. Sanning's verifier has the same limit.
const MAX_EXPORT_DEPTH: usize = 4;

/// Takes a modulus, an exponent, a message and a signature.
pub(crate) type RsaVerifier = fn(&[u8], &[u8], &[u8], &[u8]) -> bool;

/// Checks what must be valid before the source is parsed. `export_depth` is the number of enclosing exports.
pub(super) fn check_export_members(body: Value<'_>, export_depth: usize) -> Result<(), ExportError> {
    let invalid_member = find_invalid_field([
        ("source_bundle_hash", body.get_member("source_bundle_hash").as_str().is_some()),
        ("attestations", body.get_member("attestations").is_array()),
        ("kernel_verdict", body.get_member("kernel_verdict").is_object()),
    ]);
    invalid_member.map_or(Ok(()), |member| Err(ExportError::InvalidMember(member)))?;
    (export_depth < MAX_EXPORT_DEPTH).ok_or(ExportError::TooDeep { max_depth: MAX_EXPORT_DEPTH })
}

impl Export {
    /// `source` is the parsed `source_bundle` of `body`, or `None` if the export only refers to its source.
    pub(super) fn parse_export(
        body: Value<'_>,
        source: Option<Bundle>,
        verify_rsa: RsaVerifier,
    ) -> Result<Self, ExportError> {
        let (inline_source, declared_hash) = (body.get_member("source_bundle"), body.get_member("source_bundle_hash"));
        let Some(source) = source else {
            return Ok(Self {
                source: None,
                source_fault: None,
                attestations: Vec::new(),
                stored_content_results: None,
            });
        };

        let hash = compute_canonical_hash(inline_source);
        let build_mismatch_fault =
            || Fault::new(BundleFault::ExportSourceDiffers, format_hash_mismatch("Its source", declared_hash, hash));
        let trace = source.get_attestable_records();
        let parse_with_anchors = |(index, attestation)| {
            Attestation::parse_attestation(attestation, trace.map(|trace| &trace.anchors), verify_rsa)
                .map_err(|member| ExportError::InvalidAttestation { index, member })
        };
        let attestations: Vec<_> = body
            .get_member("attestations")
            .iter_items()
            .enumerate()
            .map(parse_with_anchors)
            .collect::<Result<_, _>>()?;
        Ok(Self {
            source_fault: (hash != parse_lower_hex32(declared_hash)).then(build_mismatch_fault),
            stored_content_results: check_stored_verdict(body.get_member("kernel_verdict"), trace, &attestations),
            attestations,
            source: Some(source),
        })
    }
}

impl Attestation {
    /// `Err` contains the name of the invalid member.
    fn parse_attestation(
        attestation: Value<'_>,
        checkpoints: Option<&Anchors>,
        verify_rsa: RsaVerifier,
    ) -> Result<Self, &'static str> {
        let (payload, key) = (attestation.get_member("payload"), attestation.get_member("public_key"));
        let are_members_valid = |names: &[&str], predicate: fn(Value<'_>) -> bool| {
            names.iter().all(|name| predicate(payload.get_member(name)))
        };
        let is_valid_payload =
            are_members_valid(&["tx_id", "data_hash", "operator", "owner_address", "gateway"], |value| {
                value.as_str().is_some()
            }) && are_members_valid(&["data_size", "block_height", "block_timestamp"], |value| {
                value.as_u64().is_some()
            }) && Timestamp::parse_value(payload.get_member("attested_at")).is_some()
                && payload.get_member("signature_verified").as_bool().is_some()
                && matches!(payload.get_member("level").as_i64(), Some(1..=3));
        let is_rsa = attestation.get_member("signature_alg").as_str() == Some("rsa-pss-sha256")
            && key.get_member("kty").as_str() == Some("RSA");
        let signed_bytes = payload.to_canonical().ok().filter(|_| is_valid_payload).ok_or("payload")?;
        let decode_key_parameter =
            |name: &str| URL_SAFE_NO_PAD.decode(key.get_member(name).as_non_empty_str().filter(|_| is_rsa)?).ok();
        let (modulus, exponent) = decode_key_parameter("n").zip(decode_key_parameter("e")).ok_or("public_key")?;
        let signature = attestation.get_member("signature").as_str().and_then(decode_hex).ok_or("signature")?;

        let operator = payload.get_member("operator").as_str().unwrap_or_default();
        let reference = attestation.get_member("checkpoint_ref");
        let checkpoint = checkpoints.and_then(|checkpoints| Some(checkpoints.find_anchor(reference)?.1));
        let witnessed_hash = checkpoint.and_then(|checkpoint| checkpoint.witnessed_hash);
        let witness =
            checkpoint.and_then(|checkpoint| checkpoint.witness.as_ref()).filter(|witness| witness.is_arweave());
        Ok(Self {
            operator: operator.to_owned(),
            has_other_witness: witness.is_some_and(|witness| payload.get_member("tx_id").as_str() != Some(&witness.id)),
            checkpoint_ref: reference.as_str().unwrap_or_default().to_owned(),
            is_signed: verify_rsa(&modulus, &exponent, &signed_bytes, &signature),
            is_operator_key: URL_SAFE_NO_PAD.encode(compute_sha256(&modulus)) == operator,
            is_checkpoint_bound: witnessed_hash.is_some()
                && witnessed_hash == parse_hex32(payload.get_member("data_hash")),
        })
    }

    pub(crate) fn find_violation(&self) -> Option<&'static str> {
        find_invalid_field([
            ("its signature fails", self.is_signed),
            ("its key is not the operator's", self.is_operator_key),
            ("it is not about a checkpoint of the source", self.is_checkpoint_bound),
        ])
    }

    fn matches_stored_row(&self, stored_value: Value<'_>) -> bool {
        stored_value.get_member("operator").as_str() == Some(&self.operator)
            && stored_flag_matches(stored_value, "signature_ok", Some(self.is_signed))
            && stored_flag_matches(stored_value, "operator_address_bound", Some(self.is_operator_key))
            && stored_flag_matches(stored_value, "data_hash_bound", Some(self.is_checkpoint_bound))
            && stored_flag_matches(stored_value, "subject_ref_ok", None)
    }
}

fn stored_flag_matches(stored_value: Value<'_>, name: &str, result: Option<bool>) -> bool {
    result.map_or(stored_value.get_member(name).is_null_or_absent(), |result| {
        stored_value.get_member(name).as_bool() == Some(result)
    })
}

fn stored_rows_match<T>(
    stored_value: Value<'_>,
    items: &[T],
    mut matches_stored_row: impl FnMut(&T, Value<'_>) -> bool,
) -> bool {
    stored_value.iter_items().len() == items.len()
        && items.iter().zip(stored_value.iter_items()).all(|(item, row)| matches_stored_row(item, row))
}

/// Compares the stored verdict with every recomputed result that does not depend on log files.
fn check_stored_verdict(
    stored_value: Value<'_>,
    trace: Option<&Records>,
    attestations: &[Attestation],
) -> Option<Vec<Option<bool>>> {
    let (entries, checkpoints) = trace.map_or((&[][..], &[][..]), |trace| (&trace.entries, &trace.anchors.items));
    let mut attestations_by_checkpoint: HashMap<&str, Vec<&Attestation>> = HashMap::default();
    for attestation in attestations {
        attestations_by_checkpoint.entry(&attestation.checkpoint_ref).or_default().push(attestation);
    }
    let is_entry_match = stored_rows_match(stored_value.get_member("events"), entries, |entry: &Entry, row| {
        row.get_member("event_id").as_str() == Some(entry.get_id().unwrap_or("<unknown>"))
            && stored_flag_matches(row, "signature_ok", Some(entry.envelope.is_valid()))
            && stored_flag_matches(row, "payload_bound", entry.envelope.payload_hash_matches)
            && stored_flag_matches(row, "inclusion_ok", Some(matches!(entry.inclusion, Some(Ok(_)))))
            && stored_flag_matches(row, "content_ok", row.get_member("content_ok").as_bool())
    });
    let is_checkpoint_match =
        stored_rows_match(stored_value.get_member("checkpoints"), checkpoints, |checkpoint, row| {
            let reference = checkpoint.reference.map(const_hex::encode).unwrap_or_default();
            let checkpoint_attestations =
                attestations_by_checkpoint.get(reference.as_str()).map_or(&[][..], Vec::as_slice);
            row.get_member("checkpoint_ref").as_str() == Some(&reference)
                && stored_flag_matches(row, "merkle_root_ok", Some(checkpoint.is_root_signed))
                && stored_rows_match(row.get_member("attestations"), checkpoint_attestations, |attestation, row| {
                    attestation.matches_stored_row(row)
                })
        });
    let is_known_version = stored_value.get_member("schema_version").as_str() == Some("sanning.evidence.verdict/v1");
    let collect_content_results =
        || stored_value.get_member("events").iter_items().map(|row| row.get_member("content_ok").as_bool()).collect();
    (is_known_version && is_entry_match && is_checkpoint_match).then(collect_content_results)
}
