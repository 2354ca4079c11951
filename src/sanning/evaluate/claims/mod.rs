//! Derives Sanning's six claims from the findings of a case. See `docs/agent-events.md`.

mod impacts;

use super::Case;
use crate::report::ClaimName::{Agreed, Complete, FollowsRules, Signed, Unchanged, Witnessed};
use crate::report::ClaimState::{Disproven, NotInScope, NotProven, Proven};
use crate::report::{ClaimName, ConformanceReason, Finding, Flag, Report, SanningClaims, SanningFinding, Verdict};
use crate::sanning::parse::declaration::Declaration;
use crate::sanning::parse::entry::Entry;
use crate::sanning::resolve::Pack;
use crate::util::hash_table::HashSet;
use crate::util::sort::sort_stable;
use impacts::{Impact, find_impact};

/// Returns the claims of `case`, for packs of either format.
///
/// A finding on `sanning.agent/1` evidence gets the `effect` that its claims imply, and is removed if it only repeats
/// other findings. A finding on evidence of the earlier format is not changed.
pub(super) fn evaluate_claims(case: &Case<'_>, findings: &mut Vec<Finding>) -> SanningClaims {
    let mut claims = compute_coverage(case);
    let iter_specific_findings = || findings.iter().filter(|finding| !is_grade(finding) && is_on_pack(finding));
    let explained_packs: HashSet<_> = iter_specific_findings().map(|finding| finding.pack_index).collect();
    let failed_packs: HashSet<_> = iter_specific_findings()
        .filter(|finding| finding.effect == Verdict::Failed)
        .map(|finding| finding.pack_index)
        .collect();

    findings.retain_mut(|finding| {
        let mut impacts = list_impacts(case, finding);
        if is_on_agent_evidence(case, finding) {
            if impacts.is_empty() && explained_packs.contains(&finding.pack_index) {
                return false;
            }
            impacts.extend(impacts.is_empty().then_some((Unchanged, NotProven)));
            finding.effect = impacts.iter().map(|(_, state)| *state).fold(NotProven, Ord::max).get_verdict();
            finding.status = finding.status.and(Some(finding.effect));
        } else if !(is_grade(finding) && failed_packs.contains(&finding.pack_index)) {
            apply_legacy_severity(finding, &mut impacts);
        }
        for (name, state) in impacts {
            claims.lower_state(name, state);
        }
        true
    });
    if case.has_agent_rules {
        sort_stable(findings, &|left, right| get_cascade_rank(left).cmp(&get_cascade_rank(right)));
    }
    claims
}

/// Sets the grade of each `sanning.agent/1` pack to the worst effect of its findings, other than those of pairing.
pub(super) fn regrade_packs(case: &Case<'_>, report: &mut Report) {
    let mut grades: Vec<_> = case.evidence.packs.iter().map(|_| Verdict::Verified).collect();
    for finding in report.findings.iter().filter(|finding| is_on_pack(finding)) {
        let grade = finding.pack_index.and_then(|pack_index| grades.get_mut(pack_index));
        if let Some(grade) = grade.filter(|grade| **grade != Verdict::Failed) {
            *grade = finding.effect;
        }
    }
    for ((summary, pack), grade) in report.packs.iter_mut().zip(&case.evidence.packs).zip(grades) {
        if pack.bundle.has_agent_rules() {
            summary.grade = summary.grade.and(Some(grade));
        }
    }
}

/// Whether `finding` is a broken rule of the record format, rather than a sign of change.
pub(super) fn is_rule_violation(finding: &Finding) -> bool {
    finding.effect == Verdict::Failed && find_impact(finding.code) == Some((FollowsRules, Disproven))
}

fn is_grade(finding: &Finding) -> bool {
    finding.code == SanningFinding::PackGradeNotVerified
}

/// Whether `finding` depends on its pack or record, rather than on the other side of a hand-off.
fn is_on_pack(finding: &Finding) -> bool {
    finding.handoff_record_index.is_none()
}

/// Orders findings of equal effect so that a cause precedes the findings that it can produce.
fn get_cascade_rank(finding: &Finding) -> u8 {
    match finding.code {
        code if code == ConformanceReason::EventSchemaUnknown => 0,
        code if code == Flag::ListedRecordAbsent => 3,
        _ if is_rule_violation(finding) => 2,
        _ => 1,
    }
}

/// Returns the claims before any finding is applied: `NotProven` for each that depends on something unchecked.
fn compute_coverage(case: &Case<'_>) -> SanningClaims {
    let is_declared = |pack: &Pack| {
        pack.bundle.find_inner_records().is_some_and(|records| !matches!(records.declaration, Declaration::Absent))
    };
    let get_scope = |is_in_scope: bool| if is_in_scope { Proven } else { NotInScope };
    let mut claims = SanningClaims {
        signed: Proven,
        unchanged: Proven,
        witnessed: Proven,
        complete: get_scope(case.evidence.packs.iter().any(is_declared)),
        agreed: get_scope(case.has_handoffs()),
        follows_rules: get_scope(!case.agent_records.is_empty()),
    };
    let mut lower_claim = |name: ClaimName, is_unchecked: bool| {
        if is_unchecked {
            claims.lower_state(name, NotProven);
        }
    };
    for pack in &case.evidence.packs {
        let is_unread = !case.is_pack_parsed(pack) && pack.bundle.find_inner_anchors().is_none();
        for name in ClaimName::ALL {
            lower_claim(name, is_unread && (name != FollowsRules || pack.bundle.has_agent_rules()));
        }
        lower_claim(Complete, !pack.unreferenced_logs.is_empty() && pack.bundle.get_records().is_some());
    }
    for item in case.evidence.iter_records() {
        let entry = item.entry;
        let is_content_checked = item.check_content().is_some() || item.content.has_external_match;
        lower_claim(Signed, !entry.envelope.is_signed());
        lower_claim(Unchanged, item.pack.is_some() && !is_content_checked && !item.listing.is_withheld);
        lower_claim(FollowsRules, entry.has_agent_rules && entry.get_validation().is_none());
        let may_be_handoff = entry.is_handoff() || entry.record.is_none();
        lower_claim(Agreed, may_be_handoff && item.is_in_case() && case.ledger.find_record(item.record_ref).is_none());
    }
    claims
}

fn find_pack<'a>(case: &Case<'a>, finding: &Finding) -> Option<&'a Pack> {
    case.evidence.packs.get(finding.pack_index?)
}

fn find_entry<'a>(case: &Case<'a>, finding: &Finding) -> Option<&'a Entry> {
    match find_pack(case, finding) {
        Some(pack) => pack.bundle.find_inner_records()?.entries.get(finding.record_index?),
        None => case.evidence.detached_records.get(finding.record_index?).map(|record| &record.entry),
    }
}

/// An export's grade keeps its severity, because the export's records have no findings that could carry it.
fn is_on_agent_evidence(case: &Case<'_>, finding: &Finding) -> bool {
    match (find_entry(case, finding), find_pack(case, finding)) {
        (Some(entry), _) => entry.has_agent_rules,
        (None, Some(pack)) => pack.bundle.has_agent_rules() && pack.bundle.get_export().is_none(),
        (None, None) => false,
    }
}

fn list_impacts(case: &Case<'_>, finding: &Finding) -> Vec<Impact> {
    let detail_codes = finding.faults.iter().map(|fault| fault.code).chain(finding.causes.iter().copied());
    let mut impacts: Vec<_> = std::iter::once(finding.code).chain(detail_codes).filter_map(find_impact).collect();
    if finding.code == SanningFinding::PackDeclarationDeviates {
        let result = find_pack(case, finding).and_then(|pack| pack.bundle.get_records()?.declaration.get_result());
        impacts.extend(result.is_some_and(|result| result.claims_step_as_side).then_some((Complete, Disproven)));
    }
    if let Some(entry) = find_entry(case, finding).filter(|entry| !entry.envelope.is_valid()) {
        if entry.envelope.key.is_none() {
            impacts = vec![(Signed, NotProven)];
        }
        // A record with an invalid envelope gets no finding for its inclusion proof.
        impacts.extend(matches!(entry.inclusion, Some(Err(_))).then_some((Witnessed, Disproven)));
    }
    impacts
}

/// Adjusts `impacts` to the rules of the earlier format, under which every `Failed` finding disproves a claim.
fn apply_legacy_severity(finding: &Finding, impacts: &mut Vec<Impact>) {
    for impact in impacts.iter_mut().filter(|(name, _)| *name == FollowsRules) {
        *impact = (Unchanged, NotProven);
    }
    let is_failure_unmapped = finding.effect == Verdict::Failed && impacts.iter().all(|(_, state)| *state != Disproven);
    if is_failure_unmapped {
        let own_claim = impacts.first().filter(|_| !is_grade(finding)).map(|(name, _)| *name);
        impacts.push((own_claim.unwrap_or(Unchanged), Disproven));
    } else if impacts.is_empty() {
        impacts.push((Unchanged, NotProven));
    }
}
