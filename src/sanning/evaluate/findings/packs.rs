//! The findings on one pack.

use super::factory::build_pack_finding;
use super::records::find_content_fault;
use crate::report::{BundleFault, Fault, Finding, GradeCause, SanningFinding, Verdict};
use crate::sanning::evaluate::grade::{Grade, is_stored_verdict_valid};
use crate::sanning::parse::anchor::Anchors;
use crate::sanning::parse::declaration::Declaration;
use crate::sanning::parse::model::{Body, Bundle, Records};
use crate::sanning::resolve::Pack;
use crate::util::text::{format_count, format_list, format_truncated_list};

pub(super) fn collect_pack_findings(pack_index: usize, pack: &Pack, grade: &Grade, has_handoffs: bool) -> Vec<Finding> {
    let bundle = &pack.bundle;
    if bundle.key.is_none() {
        return vec![build_pack_finding(
            pack,
            SanningFinding::PackKeyUnreadable,
            "names no public key, so none of it was read.",
        )];
    }
    if !bundle.is_sealed() {
        let finding = build_pack_finding(
            pack,
            SanningFinding::PackDoesNotVerify,
            "could not be tied to its key, so none of it was read.",
        );
        return vec![Finding { faults: collect_layer_faults(bundle), ..finding }];
    }
    let mut findings: Vec<_> = build_grade_finding(pack_index, pack, grade).into_iter().collect();
    if grade.is_log_only_failure {
        let predicate = match pack.contents.iter().filter_map(|content| content.log.as_ref()?.mismatch.as_ref()).count()
        {
            0 => "has logs that match, but its stored verdict was made without them. Check it on its own.".into(),
            count => {
                format!(
                    "passes as sealed, and came with {} that it does not vouch for.",
                    format_count(count, "log file")
                )
            }
        };
        findings.push(build_pack_finding(pack, SanningFinding::PackBundleContentDependent, &predicate));
    }
    match &bundle.body {
        Body::Records(records) if records.entries.is_empty() => {
            findings.push(build_pack_finding(
                pack,
                SanningFinding::PackHoldsNoRecords,
                "has an empty list of records.",
            ));
        }
        Body::Records(records) => findings.extend(collect_declaration_findings(pack, records, grade, has_handoffs)),
        Body::Malformed(_) => {}
        _ => {
            let predicate = format!("has a body of type {}.", bundle.body_type.as_deref().unwrap_or("unstated"));
            findings.push(build_pack_finding(pack, SanningFinding::PackBodyTypeUnknown, &predicate));
        }
    }
    findings
}

fn collect_declaration_findings(pack: &Pack, records: &Records, grade: &Grade, has_handoffs: bool) -> Vec<Finding> {
    let build_deviation_finding = |kind: SanningFinding, faults: &[Fault], verb_phrase: &str| {
        let predicate = format!("{verb_phrase} its declaration in {}.", format_count(faults.len(), "way"));
        let build_counted_finding = || Finding {
            count: Some(faults.len()),
            faults: faults.to_vec(),
            ..build_pack_finding(pack, kind, &predicate)
        };
        (!faults.is_empty()).then(build_counted_finding)
    };
    let log_finding = build_deviation_finding(
        SanningFinding::PackDeclarationContentDependent,
        &grade.content_faults,
        "has logs that differ from",
    );
    let declaration_finding = match &records.declaration {
        Declaration::Known(result) => {
            build_deviation_finding(SanningFinding::PackDeclarationDeviates, &result.deviations, "departs from")
        }
        Declaration::UnknownVersion => Some(build_pack_finding(
            pack,
            SanningFinding::PackDeclarationUnreadable,
            "has a declaration of an unknown version.",
        )),
        Declaration::Absent => {
            has_handoffs.then(|| build_pack_finding(pack, SanningFinding::PackUndeclared, "has no declaration."))
        }
    };
    log_finding.into_iter().chain(declaration_finding).collect()
}

pub(super) fn build_grade_finding(pack_index: usize, pack: &Pack, grade: &Grade) -> Option<Finding> {
    if grade.verdict == Verdict::Verified {
        return None;
    }
    let mut faults: Vec<_> = pack.bundle.iter_layers().flat_map(collect_layer_faults).collect();
    // An export's records have no findings of their own.
    for item in pack.iter_records(pack_index).filter(|item| !item.is_in_case()) {
        let record_faults = item
            .entry
            .envelope
            .get_fault()
            .into_iter()
            .chain(item.entry.get_placement_faults())
            .chain(find_content_fault(item));
        faults.extend(
            record_faults.map(|fault| Fault { detail: format!("{}: {}", item.format_name(), fault.detail), ..fault }),
        );
    }
    let source = pack.bundle.iter_layers().skip(1).find_map(Bundle::get_records);
    faults.extend(source.into_iter().flat_map(|records| records.declaration.get_deviations()).cloned());

    // The grade of a `sanning.agent/1` pack is derived from its findings, so it is not known yet.
    let mut detail = match pack.bundle.has_agent_rules() {
        true => format!("{} is not verified.", pack.name),
        false => format!("{} grades {}.", pack.name, grade.verdict),
    };
    let invalid_records = pack
        .iter_records(pack_index)
        .filter(|item| !item.entry.is_valid() || item.entry.check_content(None) == Some(false));
    let invalid_records: Vec<_> = invalid_records.map(|item| (item.record_ref.record_index + 1).to_string()).collect();
    match invalid_records.len() {
        0 => {}
        1 => detail += &format!(" Its record {} fails a check.", format_list(&invalid_records)),
        _ => detail += &format!(" Its records {} fail a check.", format_truncated_list(invalid_records.into_iter())),
    }
    if grade.causes.contains(&GradeCause::UnaccountedDisclosure) {
        detail +=
            &format!(" No record accounts for {}.", format_truncated_list(pack.unreferenced_logs.iter().cloned()));
    }
    let causes = grade.causes.iter().map(|cause| cause.to_code()).collect();
    let finding = Finding::new(SanningFinding::PackGradeNotVerified, grade.verdict, detail);
    Some(Finding { status: Some(grade.verdict), causes, faults, ..finding })
}

/// The faults of `bundle` itself, excluding those of its records and its source.
fn collect_layer_faults(bundle: &Bundle) -> Vec<Fault> {
    match &bundle.body {
        Body::Unsupported(fault) | Body::Malformed(fault) => vec![fault.clone()],
        Body::InvalidSeal(faults) => faults.clone(),
        Body::Unknown | Body::Anchors(_) | Body::Records(_) => {
            bundle.get_anchors().into_iter().flat_map(Anchors::iter_faults).collect()
        }
        Body::Export(export) => {
            let mut faults: Vec<_> = export.source_fault.iter().cloned().collect();
            for (attestation, number) in export.attestations.iter().zip(1_usize..) {
                let build_attestation_fault =
                    |reason| Fault::new(BundleFault::AttestationInvalid, format!("Attestation {number}: {reason}."));
                faults.extend(attestation.find_violation().map(build_attestation_fault));
            }
            if export.source.is_some() && !is_stored_verdict_valid(export) {
                faults.push(Fault::new(BundleFault::ExportVerdictDiffers, "It records other results than recompute."));
            }
            faults
        }
    }
}
