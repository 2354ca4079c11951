//! A signed envelope (envelope spec §2 and §5).

use borsh::{BorshDeserialize, BorshSerialize};

use super::fields::{
    Timestamp, find_invalid_field, is_absent_or_valid, is_event_id, is_identifier, is_uri, is_version_of, parse_hex32,
    parse_lower_hex32,
};
use crate::crypto::ed25519::{PreparedSignature, PublicKey, Verifier};
use crate::crypto::{Digest, compute_sha256};
use crate::json::Value;
use crate::report::{BundleFault, Fault};
use crate::util::hex::decode_hex_array;
use crate::util::static_str;

const ACCEPTED_PROFILES: [&str; 2] = ["sanning.events/v2", "sanning.agent/v1"];
const AGENT_FORMAT_FIELDS: [&str; 3] = ["environment", "event_id", "signed_at"];
const QUARANTINED_PROFILE: &str = "sanning.mlflow/v1";

/// Prepares the signature of an envelope or wrapper. It covers every member except `signature` and `co_signatures`.
pub(crate) fn prepare_signature(signed_object: Value<'_>) -> Option<PreparedSignature> {
    prepare_signature_with_member(signed_object, None, &mut |_| ())
}

/// Like `prepare_signature`. If it returns a signature, `member_sink` has received the canonical form of `member_name`.
pub(super) fn prepare_signature_with_member(
    signed_object: Value<'_>,
    member_name: Option<&str>,
    member_sink: &mut dyn FnMut(&[u8]),
) -> Option<PreparedSignature> {
    let signature = decode_hex_array(signed_object.get_member("signature").as_str()?)?;
    let write_message = |sink: &mut dyn FnMut(&[u8])| {
        signed_object.stream_canonical_with_member(
            &["signature", "co_signatures"],
            member_name,
            &mut |chunk, is_member| {
                sink(chunk);
                if is_member {
                    member_sink(chunk);
                }
            },
        )
    };
    PreparedSignature::new(parse_hex32(signed_object.get_member("public_key"))?, &signature, write_message).ok()
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct Envelope {
    pub(crate) event_id: Option<String>,
    pub(crate) key: Option<PublicKey>,
    pub(crate) payload_hash: Option<Digest>,
    pub(crate) signed_at: Option<Timestamp>,
    pub(crate) is_sandbox: bool,
    pub(crate) is_quarantined: bool,
    /// Whether the record hashes to `payload_hash`; `None` if the record is absent.
    pub(crate) payload_hash_matches: Option<bool>,
    /// The first absent member that `sanning.agent/1` requires and the earlier format does not.
    #[borsh(deserialize_with = "static_str::read_option")]
    pub(crate) missing_field: Option<&'static str>,
    #[borsh(deserialize_with = "static_str::read_option")]
    malformed_field: Option<&'static str>,
    /// Set only after the signature is verified.
    fingerprint: Option<[u8; 32]>,
}

impl Envelope {
    /// Parses and verifies `envelope`. `record` is the bytes that it commits to, if present.
    pub(crate) fn parse_and_verify(envelope: Value<'_>, record: Option<&[u8]>, verifier: &mut Verifier) -> Self {
        let mut parsed_envelope = Self::parse_unverified(envelope, record);
        parsed_envelope.set_verified_signature(
            prepare_signature(envelope).filter(|signature| verifier.verify_signature(*signature)),
        );
        parsed_envelope
    }

    /// The signature is invalid until `set_verified_signature`, so that a pack's signatures can be verified together.
    pub(super) fn parse_unverified(envelope: Value<'_>, record: Option<&[u8]>) -> Self {
        let (key, payload_hash) =
            (parse_hex32(envelope.get_member("public_key")), parse_lower_hex32(envelope.get_member("payload_hash")));
        let (signed_at, version) =
            (Timestamp::parse_value(envelope.get_member("signed_at")), envelope.get_member("spec_version"));
        let subject = envelope.get_member("subject");
        let is_valid_subject =
            || subject.is_object() && subject.iter_members().all(|(_, value)| value.as_str().is_none_or(is_identifier));
        let malformed_field = find_invalid_field([
            ("spec_version", ACCEPTED_PROFILES.iter().any(|profile| is_version_of(version, profile))),
            ("public_key", key.is_some()),
            ("payload_hash", payload_hash.is_some()),
            ("event_id", is_absent_or_valid(envelope.get_member("event_id"), is_event_id)),
            ("signed_at", is_absent_or_valid(envelope.get_member("signed_at"), |_| signed_at.is_some())),
            (
                "environment",
                is_absent_or_valid(envelope.get_member("environment"), |name| matches!(name, "dev" | "production")),
            ),
            ("payload_ref", is_absent_or_valid(envelope.get_member("payload_ref"), is_uri)),
            ("subject", !subject.is_present() || is_valid_subject()),
        ]);
        Self {
            event_id: envelope.get_member("event_id").as_non_empty_str().map(str::to_owned),
            key,
            payload_hash,
            signed_at,
            is_sandbox: envelope.get_member("environment").as_str() == Some("dev"),
            is_quarantined: is_version_of(version, QUARANTINED_PROFILE),
            payload_hash_matches: check_payload_hash(envelope, record, payload_hash),
            missing_field: AGENT_FORMAT_FIELDS.into_iter().find(|name| !envelope.get_member(name).is_present()),
            malformed_field,
            fingerprint: None,
        }
    }

    /// Stores the fingerprint of `verified_signature`, which is `None` if verification failed.
    pub(super) fn set_verified_signature(&mut self, verified_signature: Option<PreparedSignature>) {
        self.fingerprint = verified_signature.map(|signature| signature.get_fingerprint());
    }

    /// Whether it is well formed and signed by its key, and its record, if present, matches `payload_hash`.
    pub(crate) fn is_valid(&self) -> bool {
        self.is_signed() && self.payload_hash_matches != Some(false)
    }

    /// Whether it is well formed and signed by its key.
    pub(crate) fn is_signed(&self) -> bool {
        self.malformed_field.is_none() && self.fingerprint.is_some()
    }

    /// Equal for two copies of one signed envelope.
    pub(crate) fn get_fingerprint(&self) -> Option<[u8; 32]> {
        self.fingerprint
    }

    /// The reason that it is invalid, if any.
    pub(crate) fn get_fault(&self) -> Option<Fault> {
        if let Some(field) = self.malformed_field {
            let detail = format!("The envelope's \"{field}\" is missing, or has a value that is not accepted.");
            Some(Fault::new(BundleFault::EnvelopeMalformed, detail))
        } else if self.fingerprint.is_none() {
            Some(Fault::new(BundleFault::EnvelopeSignatureInvalid, "Its signature fails under the key it names."))
        } else {
            let build_mismatch_fault =
                || Fault::new(BundleFault::PayloadHashDiffers, "Its bytes do not have the signed hash.");
            (self.payload_hash_matches == Some(false)).then(build_mismatch_fault)
        }
    }
}

/// The inline payload and `record`, where present, must both hash to `payload_hash`.
fn check_payload_hash(envelope: Value<'_>, record: Option<&[u8]>, payload_hash: Option<Digest>) -> Option<bool> {
    if envelope.get_member("payload_hash").as_str().is_none() {
        return envelope.is_object().then_some(false);
    }
    let has_hash = |bytes: &[u8]| Some(compute_sha256(bytes)) == payload_hash;
    let payload = envelope.get_member("payload");
    let inline_match = payload.is_present().then(|| payload.to_canonical().is_ok_and(|bytes| has_hash(&bytes)));
    [inline_match, record.map(has_hash)].into_iter().flatten().reduce(|a, b| a && b)
}
