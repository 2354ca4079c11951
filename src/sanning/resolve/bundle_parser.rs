//! Reads, parses and verifies each bundle file, unless the result for the same bytes is cached.

use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::crypto::ed25519::Verifier;
use crate::crypto::{Digest, compute_sha256, rsa_pss};
use crate::input::{Artifact, FileId, FileKind, FileTable, Memo, Progress, Stage};
use crate::report::Refusal;
use crate::sanning::parse::bundle::ParseContext;
use crate::sanning::parse::export::RsaVerifier;
use crate::sanning::parse::model::Bundle;

pub(crate) type BundleMemo = Memo<ParsedBundle>;

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub(crate) struct ParsedBundle {
    pub(super) bundle: Arc<Bundle>,
    /// Equal for copies of the same pack.
    pub(super) identity: Digest,
}

pub(crate) struct BundleParser<'a> {
    memo: &'a BundleMemo,
    verify_rsa: RsaVerifier,
}

impl<'a> BundleParser<'a> {
    pub(crate) fn new(memo: &'a BundleMemo) -> Self {
        Self { memo, verify_rsa: rsa_pss::verify_signature }
    }

    /// Links no RSA code, and rejects every attestation. The caller must not report on an export, and must not share
    /// `memo` with a parser from `new`.
    pub(crate) fn without_rsa(memo: &'a BundleMemo) -> Self {
        Self { memo, verify_rsa: |_, _, _, _| false }
    }

    /// Returns the bundles and agent proofs among `files`, in path order. An unreadable one is marked and omitted.
    pub(crate) fn parse_bundles(
        &self,
        files: &mut FileTable,
        report_progress: &mut dyn FnMut(Progress),
    ) -> Result<Vec<(FileId, ParsedBundle)>, Refusal> {
        let is_bundle = |file: &FileId| {
            matches!(files.get_kind(*file), FileKind::Evidence(Artifact::SanningBundle | Artifact::AgentProof))
        };
        let bundle_files: Vec<_> = files.iter_ids().filter(is_bundle).collect();
        let total = bundle_files.iter().map(|file| files.get_size(*file)).sum();
        let (mut verifier, mut bundles, mut completed_bytes) = (Verifier::default(), Vec::new(), 0);
        for file in bundle_files {
            let (content_id, size) = (files.get_content_id(file), files.get_size(file));
            let mut on_progress = |completed_units: usize, total_units: usize| {
                let done = completed_bytes + size * completed_units as u64 / total_units.max(1) as u64;
                report_progress(Progress { stage: Stage::Checking, done, total });
            };
            let mut context =
                ParseContext { verifier: &mut verifier, verify_rsa: self.verify_rsa, on_progress: &mut on_progress };
            let parsed_bundle = match self.memo.get_value(content_id) {
                None => parse_file(file, files, &mut context)?
                    .inspect(|parsed_bundle| self.memo.set_value(content_id, parsed_bundle.clone())),
                cached_bundle => cached_bundle,
            };
            bundles.extend(parsed_bundle.map(|parsed_bundle| (file, parsed_bundle)));
            completed_bytes += size;
        }
        Ok(bundles)
    }
}

fn parse_file(
    file: FileId,
    files: &mut FileTable,
    context: &mut ParseContext<'_>,
) -> Result<Option<ParsedBundle>, Refusal> {
    let Some(text) = files.read_text(file)? else { return Ok(None) };
    let Some(document) = files.parse_json(file, &text) else { return Ok(None) };
    let bundle = match files.get_kind(file) {
        FileKind::Evidence(Artifact::AgentProof) => Bundle::parse_agent_proof(document.get_root(), context.verifier),
        _ => Bundle::parse_document(&document, context),
    };
    let identity = bundle.fingerprint.unwrap_or_else(|| compute_sha256(text.as_bytes()));
    Ok(Some(ParsedBundle { bundle: Arc::new(bundle), identity }))
}
