//! An agent proof: one leaf under a signed checkpoint, with no wrapper. The checkpoint's signature is its seal.

use super::anchor::{Anchor, AnchorKind, Anchors, WitnessRef};
use super::canonical_hash::compute_canonical_hash;
use super::envelope::Envelope;
use super::error::AnchorError;
use super::fields::{is_version_of, parse_hex32, read_truncated_string};
use super::model::{Body, Bundle};
use crate::crypto::ed25519::Verifier;
use crate::crypto::merkle::{AuditPathHasher, hash_leaf};
use crate::json::Value;
use crate::report::{BundleFault, Fault};

const PROOF_VERSION: &str = "sanning.agent.proof/v1";

impl Bundle {
    pub(crate) fn parse_agent_proof(proof: Value<'_>, verifier: &mut Verifier) -> Self {
        let (checkpoint_envelope, path) = (proof.get_member("checkpoint_envelope"), proof.get_member("audit_path"));
        let build_unsealed_bundle = |body: Body| Self {
            body_type: read_truncated_string(proof.get_member("spec_version")),
            is_proof: true,
            ..Self::from_wrapper(checkpoint_envelope, body)
        };
        let has_members = checkpoint_envelope.get_member("payload").is_object()
            && proof.get_member("leaf").is_object()
            && path.is_array();
        if !is_version_of(proof.get_member("spec_version"), PROOF_VERSION) || !has_members {
            let detail = "It is not an agent proof of a version and shape known here.";
            return build_unsealed_bundle(Body::Unsupported(Fault::new(BundleFault::WrapperUnsupported, detail)));
        }
        let Some(fingerprint) = compute_canonical_hash(proof) else {
            let detail = "The agent proof has no canonical form (RFC 8785).";
            return build_unsealed_bundle(Body::Unsupported(Fault::new(BundleFault::WrapperUnsupported, detail)));
        };
        let envelope = Envelope::parse_and_verify(checkpoint_envelope, None, verifier);
        if let Some(fault) = envelope.get_fault() {
            return build_unsealed_bundle(Body::InvalidSeal(vec![fault]));
        }
        let verify_audit_path = || {
            let (leaf, payload) =
                (hash_leaf(&proof.get_member("leaf").to_canonical().ok()?), checkpoint_envelope.get_member("payload"));
            let (index, tree_size) =
                (proof.get_member("leaf_index").as_u64()?, payload.get_member("leaf_count").as_u64()?);
            let path: Vec<_> = path.iter_items().map(parse_hex32).collect::<Option<_>>()?;
            Some(
                AuditPathHasher::default().compute_root(leaf, index, tree_size, &path)?
                    == parse_hex32(payload.get_member("merkle_root"))?,
            )
        };
        let checkpoint = Anchor {
            witnessed_hash: compute_canonical_hash(checkpoint_envelope),
            witness: read_truncated_string(proof.get_member("checkpoint_tx_id"))
                .map(|id| WitnessRef { kind: "arweave".into(), id }),
            envelope: Some(envelope),
            violation: (verify_audit_path() != Some(true)).then_some(AnchorError::LeafNotIncluded),
            ..Anchor::default()
        };
        let body = Body::Anchors(Anchors::new(AnchorKind::Checkpoint, [checkpoint].into_iter()));
        Self { fingerprint: Some(fingerprint), ..build_unsealed_bundle(body) }
    }
}
