//! The findings on packs, records and pairings (the exceptions of bundle spec §5.5).

mod conformance;
mod factory;
mod packs;
mod pairing;
mod records;

use super::{Case, deliveries};
use crate::report::{Finding, SanningFinding};
use crate::sanning::resolve::RecordContext;
use factory::build_record_finding;
use packs::{build_grade_finding, collect_pack_findings};
use records::{build_non_handoff_finding, collect_record_findings};

/// Returns each pack's findings followed by those of its records, then the pairing findings.
pub(super) fn collect_findings(case: &Case<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let has_handoffs = case.has_handoffs();
    for (index, pack, grade) in case.iter_packs() {
        let pack_level_findings = match case.is_standalone() {
            true => build_grade_finding(index, pack, grade).into_iter().collect(),
            false => collect_pack_findings(index, pack, grade, has_handoffs),
        };
        findings.extend(pack_level_findings.into_iter().map(|finding| Finding { pack_index: Some(index), ..finding }));
        findings.extend(pack.iter_records(index).filter(RecordContext::is_in_case).flat_map(collect_record_findings));
    }
    for item in case.evidence.iter_detached_records() {
        findings.extend(collect_record_findings(item));
        if case.evidence.packs.is_empty() {
            findings.extend(build_non_handoff_finding(item));
        } else {
            findings.push(build_record_finding(
                item,
                SanningFinding::RecordOutsidePack,
                "has no stamp or declaration.",
            ));
        }
    }
    findings.extend(conformance::collect_conformance_findings(case));
    findings.extend(deliveries::list_delivery_findings(case));
    findings.extend(pairing::collect_findings(case));
    findings
}
