//! H33's case bundles, and the eleven checks of its verifier.

pub(crate) mod attachments;
mod authority;
pub(crate) mod bundle;
pub(crate) mod consistency;
pub(crate) mod timeline;

use super::blobs::{ContentIndex, HashedFile};
use crate::evaluation::{Outcome, ReportBuilder};
use crate::replay::artifacts::LoadedArtifact;
use crate::replay::fields::SchemaResult;
use crate::replay::violations::{SECOND_LEVEL_CHECKS, check_hash};
use crate::report::{Code, Reason, ReplayCheck as Check, ReplayFault as Fault, ReplayNote, ReplayReason, Report};
use crate::util::text::{format_count, truncate_text};
use bundle::Bundle;
use timeline::Case;

const CHECKS: [Check; 10] = [
    Check::TimelineOrdering,
    Check::MerkleRoots,
    Check::ReceiptCommitments,
    Check::FrameRefsResolve,
    Check::ContinuityConsistency,
    Check::NoOrphans,
    Check::HashAlgorithmsKnown,
    Check::SameScopeIsolation,
    Check::SubstrateBindings,
    Check::AuthorityTemporalValidity,
];

/// Checks a bundle, and returns the summary to use if no check fails.
pub(crate) fn check_case_bundle(
    artifact: &LoadedArtifact<SchemaResult<Bundle>>,
    content: &ContentIndex,
    builder: &mut ReportBuilder,
) -> String {
    let bundle = match &artifact.content {
        Ok(bundle) => bundle,
        Err(error) => {
            builder.record_parse_result::<()>(
                Check::SchemaParse,
                Fault::CaseMalformed,
                &artifact.name,
                Err(error.clone()),
            );
            builder.skip_remaining_checks(&CHECKS);
            return String::new();
        }
    };
    builder.record_result(Check::SchemaParse, None, consistency::check_metadata(bundle));
    let case = Case::new(bundle, builder);
    case.check_order(builder);
    let missing_count = check_blobs(bundle, content, builder);
    case.check_sessions(builder);
    case.check_consistency(builder);
    case.check_authority(builder);
    builder.skip_empty_checks(&CHECKS, Reason::NothingToCheck.into());
    set_event_ids(&mut builder.report);

    let reason: Code = ReplayReason::BundleHasNoSignedGraph.into();
    builder.mark_not_performed(&SECOND_LEVEL_CHECKS, reason);
    builder.cap_ceiling(
        reason,
        "A case bundle has no signed graph, so no archive can take it further.".to_owned(),
        false,
    );
    let note_detail = "Its chains hash only the receipts. Times, kinds, scopes and agents can be changed with no check \
        failing, and no signature in a receipt is verified.";
    builder.add_note(ReplayNote::CaseFieldsUnprotected, note_detail.to_owned());
    let blob_summary = if missing_count == 0 {
        String::new()
    } else {
        format!(" It names {} not given here.", format_count(missing_count, "blob"))
    };
    format!(
        "The case bundle agrees with itself. It is unsigned, and its hashes do not cover who acted or when.{blob_summary}"
    )
}

/// Sets the `event_id` of each finding on a timeline entry. Its detail names the entry by kind and time.
fn set_event_ids(report: &mut Report) {
    let Some(timeline) = &report.timeline else { return };
    for finding in &mut report.findings {
        let entry = finding.entry_index.and_then(|entry_index| timeline.entries.get(entry_index));
        finding.event_id = entry.map(|entry| entry.event_id.clone());
    }
}

/// Check 3. Returns the number of blobs that were not provided.
fn check_blobs(bundle: &Bundle, content: &ContentIndex, builder: &mut ReportBuilder) -> usize {
    let mut missing_references = Vec::new();
    for (blob, reference) in bundle.list_blobs() {
        content.note_reencoding(&blob.hash, builder);
        match content.find_blob(reference, &blob.hash) {
            Some(HashedFile { path, hash, .. }) => {
                let format_subject = || format!("The hash of {path}, the blob of {} {},", blob.owner_kind, blob.owner);
                builder.record_result(
                    Check::MerkleRoots,
                    None,
                    check_hash(Fault::BlobDiffers, &format_subject, blob.hash, *hash),
                );
            }
            None => missing_references.push(reference),
        }
    }
    let reason = ReplayReason::RequiresBlob;
    if let Some(first_reference) = missing_references.first() {
        builder.count_outcome(Check::MerkleRoots, Outcome::from_skip_reason(reason), missing_references.len());
        let description = format!(
            "{} that the bundle names, starting with {}",
            format_count(missing_references.len(), "blob"),
            truncate_text(first_reference)
        );
        builder.add_need(
            reason.into(),
            description,
            None,
            "Each could be compared with the hash that the bundle states.",
        );
    }
    builder.skip_empty_checks(&[Check::MerkleRoots], reason.into());
    missing_references.len()
}
