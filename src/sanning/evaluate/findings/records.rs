//! The findings on one record.

use super::factory::build_record_finding;
use crate::evaluation::reencoding;
use crate::report::{BundleFault, Fault, Finding, SanningFinding};
use crate::sanning::resolve::RecordContext;

pub(super) fn find_content_fault(item: RecordContext<'_>) -> Option<Fault> {
    let detail = if item.entry.check_content(None) == Some(false) {
        "The content sealed with it does not have the signed hash.".to_owned()
    } else {
        let mismatch = item.content.log.as_ref()?.mismatch.as_ref()?;
        format!(
            "{} does not have the signed hash.{}",
            mismatch.path,
            reencoding::format_reencoding_hint(mismatch.reencoding)
        )
    };
    Some(Fault::new(BundleFault::ContentHashDiffers, detail))
}

pub(super) fn collect_record_findings(item: RecordContext<'_>) -> Vec<Finding> {
    let entry = item.entry;
    let build_with_faults = |kind: SanningFinding, predicate: &str, faults: Vec<Fault>| Finding {
        faults,
        ..build_record_finding(item, kind, predicate)
    };
    if entry.envelope.is_quarantined {
        return vec![build_record_finding(
            item,
            SanningFinding::RecordProfileQuarantined,
            "is signed under the MLflow profile.",
        )];
    }
    if let Some(fault) = entry.envelope.get_fault() {
        return vec![build_with_faults(
            SanningFinding::RecordEnvelopeDoesNotVerify,
            "could not be tied to its signer.",
            vec![fault],
        )];
    }
    let placement_faults = entry.get_placement_faults();
    if !entry.has_bytes {
        return vec![build_with_faults(
            SanningFinding::RecordBytesWithheld,
            "has an envelope and no bytes.",
            placement_faults,
        )];
    }
    if entry.record.is_none() {
        return vec![build_with_faults(
            SanningFinding::RecordBytesUnreadable,
            "is not a strict JSON object.",
            placement_faults,
        )];
    }
    let content_finding = find_content_fault(item).map(|fault| match entry.check_content(None) {
        Some(false) => build_with_faults(
            SanningFinding::RecordContentMismatch,
            "is sealed with other content than it signs.",
            vec![fault],
        ),
        _ => build_with_faults(
            SanningFinding::RecordContentDependent,
            "holds, and its log file is not the one it signs.",
            vec![fault],
        ),
    });
    let has_placement_faults = !placement_faults.is_empty();
    let build_placement_finding = || {
        build_with_faults(
            SanningFinding::RecordDoesNotVerifyInItsPack,
            "is signed, and fails within its pack.",
            placement_faults,
        )
    };
    content_finding.into_iter().chain(has_placement_faults.then(build_placement_finding)).collect()
}

/// Without a pack, the verdict depends only on pairing, which ignores records that are not hand-offs.
pub(super) fn build_non_handoff_finding(item: RecordContext<'_>) -> Option<Finding> {
    item.entry.get_verified_record().filter(|_| !item.entry.is_handoff())?;
    Some(build_record_finding(item, SanningFinding::RecordMalformed, "is signed, and is not a hand-off record."))
}
