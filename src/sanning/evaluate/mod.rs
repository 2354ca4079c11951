//! Evaluates resolved evidence with pure functions: grades, pairing, findings, checks and observations.

mod agent_records;
mod checks;
mod claims;
mod deliveries;
mod findings;
mod grade;
mod headline;
mod inventory;
mod keys;
mod ledger;
mod missing_evidence;
mod mixed_formats;
mod observations;
mod pairing;
mod pins;
mod runs;

pub(super) use headline::describe_unconfirmed_sealer;
pub(super) use ledger::Ledger;
pub(super) use pins::check_all_signers;
pub(super) use runs::check_conformance;

use super::parse::model::Body;
use super::resolve::{Pack, RecordContext, ResolvedEvidence};
use crate::crypto::Digest;
use crate::evaluation::{CheckResults, Conclusion, KeyTable, ReportBuilder};
use crate::options::Options;
use crate::report::{Finding, Kind, Level, Report, Verdict};
use crate::util::group::group_by_key;
use agent_records::AgentRecordResult;
use grade::Grade;

/// The evidence, graded and paired.
struct Case<'a> {
    evidence: &'a ResolvedEvidence,
    kind: Kind,
    grades: Vec<Grade>,
    ledger: &'a Ledger,
    keys: &'a KeyTable,
    agent_records: Vec<AgentRecordResult<'a>>,
    /// Whether any pack or detached record is under `sanning.agent/1` rules, so that the claims decide the verdict.
    has_agent_rules: bool,
}

impl<'a> Case<'a> {
    fn iter_packs(&self) -> impl Iterator<Item = (usize, &'a Pack, &Grade)> {
        self.evidence.packs.iter().zip(&self.grades).enumerate().map(|(index, (pack, grade))| (index, pack, grade))
    }

    fn is_standalone(&self) -> bool {
        self.kind == Kind::SanningBundle
    }

    /// Whether the case has a hand-off record with a valid signature.
    fn has_handoffs(&self) -> bool {
        self.evidence
            .iter_records()
            .any(|item| item.is_in_case() && item.entry.get_verified_record().is_some() && item.entry.is_handoff())
    }

    /// The signed hand-off records that commit to each message.
    fn group_handoffs_by_message(&self) -> Vec<(Digest, Vec<RecordContext<'a>>)> {
        let handoffs = self
            .evidence
            .iter_records()
            .filter(|item| item.entry.get_verified_record().is_some() && item.entry.is_handoff());
        group_by_key(handoffs.filter_map(|item| Some((*item.entry.commitment.get_hashes().first()?, item))))
    }

    /// Whether a record outside a pack lacks its message while some input matches no commitment. That input may be
    /// the message after an alteration, which a receiver rejects.
    fn has_mismatched_message(&self, item: RecordContext<'_>) -> bool {
        let ResolvedEvidence { packs, unreferenced_files, .. } = self.evidence;
        let is_message_missing =
            item.entry.get_verified_record().is_some() && item.entry.is_handoff() && !item.content.has_external_match;
        packs.is_empty() && !unreferenced_files.paths.is_empty() && is_message_missing
    }

    fn is_pack_parsed(&self, pack: &Pack) -> bool {
        match pack.bundle.body {
            Body::Records(_) => true,
            Body::Anchors(_) | Body::Export(_) => self.is_standalone(),
            Body::Unsupported(_) | Body::InvalidSeal(_) | Body::Malformed(_) | Body::Unknown => false,
        }
    }
}

impl RecordContext<'_> {
    /// "Record 2 of assessor.zip", counted from 1.
    fn format_name(&self) -> String {
        match self.pack {
            Some(pack) => format!("Record {} of {}", self.record_ref.record_index + 1, pack.name),
            None => format!("Record {} outside the packs", self.record_ref.record_index + 1),
        }
    }
}

/// Evaluates `evidence` as one case, and adds the outcomes of its checks to `check_totals`.
pub(super) fn build_report(
    evidence: &ResolvedEvidence,
    ledger: Ledger,
    options: &Options,
    check_totals: &mut CheckResults,
) -> Report {
    let kind = evidence.get_kind();
    let compute_grade = if kind == Kind::SanningBundle { Grade::compute_standalone } else { Grade::compute_in_case };
    let keys = keys::build_key_table(evidence, options);
    let agent_records = agent_records::read_agent_records(evidence);
    let has_agent_pack = evidence.packs.iter().any(|pack| pack.bundle.has_agent_rules());
    let case = Case {
        evidence,
        kind,
        grades: evidence.packs.iter().enumerate().map(|(index, pack)| compute_grade(index, pack)).collect(),
        ledger: &ledger,
        keys: &keys,
        has_agent_rules: has_agent_pack || !agent_records.is_empty(),
        agent_records,
    };

    let mut findings = findings::collect_findings(&case);
    let claims = claims::evaluate_claims(&case, &mut findings);
    let mut verdicts: Vec<Verdict> = findings.iter().map(|finding| finding.effect).collect();
    let has_verified_result = match case.is_standalone() {
        true => case.grades.iter().any(|grade| grade.verdict == Verdict::Verified),
        false => ledger.pairings.iter().any(pairing::PairingResult::is_verified),
    };
    verdicts.extend(has_verified_result.then_some(Verdict::Verified));
    let verdict = if case.has_agent_rules { claims.get_verdict() } else { combine_verdicts(&verdicts) };

    let mut builder = ReportBuilder::new(kind, None);
    let missing_evidence = checks::run_checks(&case, options, &mut builder.checks);
    check_totals.add_results(&builder.checks);
    let report = &mut builder.report;
    report.findings = sort_by_severity(findings);
    report.keys = keys.get_keys().to_vec();
    report.claim_states = Some(claims);
    report.sanning_claims = has_agent_pack.then_some(claims);
    report.failure_kind = claims.get_failure_kind().filter(|_| has_agent_pack);
    inventory::populate_inventory(&case, report);
    claims::regrade_packs(&case, report);
    report.notes.extend(mixed_formats::collect_format_notes(&case));
    report.observations = observations::collect_observations(&case);
    (report.caps, report.needs) = (missing_evidence.build_caps(&case), missing_evidence.build_needs(&case, options));
    report.ceiling = Some(if report.caps.is_empty() { Level::FullyReplayable } else { Level::StructurallyValid });
    let report = builder.finish_report(options, &|report| Conclusion {
        verdict,
        headline: headline::format_headline(&case, report, verdict),
        max_level: get_max_level(&case, verdict),
    });
    Report {
        messages: ledger.messages,
        handoff_records: ledger.records,
        candidate_sets: ledger.candidate_sets,
        ..report
    }
}

/// Bundle spec §5.5.4: `Failed` if any verdict is; otherwise the common verdict, or `Mixed` if they differ.
pub(super) fn combine_verdicts(verdicts: &[Verdict]) -> Verdict {
    match verdicts {
        _ if verdicts.contains(&Verdict::Failed) => Verdict::Failed,
        [] => Verdict::Verified,
        [first_verdict, rest @ ..] if rest.iter().all(|verdict| verdict == first_verdict) => *first_verdict,
        _ => Verdict::Mixed,
    }
}

pub(super) fn sort_by_severity(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut sorted_findings = Vec::with_capacity(findings.len());
    for verdict in [Verdict::Failed, Verdict::Malformed, Verdict::Incomplete] {
        sorted_findings.extend(findings.extract_if(.., |finding| finding.effect == verdict));
    }
    sorted_findings.extend(findings);
    sorted_findings
}

fn get_max_level(case: &Case<'_>, verdict: Verdict) -> Option<Level> {
    match verdict {
        _ if !case.evidence.packs.iter().all(|pack| case.is_pack_parsed(pack)) => None,
        Verdict::Failed | Verdict::Malformed => None,
        Verdict::Verified => Some(Level::FullyReplayable),
        _ => Some(Level::StructurallyValid),
    }
}
