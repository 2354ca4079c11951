//! Records the outcomes of replay checks, and a finding for each violation.

use super::fields::SchemaResult;
use crate::crypto::Digest;
use crate::evaluation::{Outcome, ReportBuilder};
use crate::report::{Code, Finding, Hex32, Kind, Level, Reason, ReplayCheck as Check, ReplayFault, Verdict};

/// A fault code and its detail message, for one subject of a check.
pub(super) type Violation = (ReplayFault, String);

/// The checks that need a paired archive.
pub(super) const SECOND_LEVEL_CHECKS: [Check; 3] = [Check::HashesRecompute, Check::SignaturesHold, Check::ArchiveSeal];

/// Creates a builder with every replay check declared. Without a `ceiling`, the checks belong to no level.
pub(super) fn create_report_builder(kind: Kind, ceiling: Option<Level>) -> ReportBuilder {
    let mut builder = ReportBuilder::new(kind, ceiling);
    for &code in Check::ALL {
        let is_second_level = SECOND_LEVEL_CHECKS.iter().any(|check| code == *check);
        let level = if is_second_level { Level::FullyReplayable } else { Level::StructurallyValid };
        builder.checks.declare_check(code, ceiling.and(Some(level)), get_subject_noun(code));
    }
    builder
}

impl ReportBuilder {
    pub(super) fn count_outcome(&mut self, check: Check, outcome: Outcome, subject_count: usize) {
        self.checks.add_outcomes(check.into(), outcome, subject_count);
    }

    /// Counts one subject, which passes if `violation` is `None`. `entry_index` indexes the graph or timeline.
    pub(super) fn record_result(&mut self, check: Check, entry_index: Option<usize>, violation: Option<Violation>) {
        self.count_outcome(check, Outcome::from_validity(violation.is_none()), 1);
        if let Some(violation) = violation {
            self.add_finding(check.into(), entry_index, violation);
        }
    }

    /// Counts the schema validation of file `name` as one subject, and returns the parsed value.
    pub(super) fn record_parse_result<T>(
        &mut self,
        check: Check,
        fault: ReplayFault,
        name: &str,
        parse_result: SchemaResult<T>,
    ) -> Option<T> {
        self.record_result(
            check,
            None,
            parse_result.as_ref().err().map(|reason| (fault, format!("In {name}, {reason}."))),
        );
        parse_result.ok()
    }

    /// Marks the remaining checks of a malformed bundle as not performed.
    pub(super) fn skip_remaining_checks(&mut self, first_level_checks: &[Check]) {
        let reason = Reason::PrerequisiteFailed.into();
        self.skip_empty_checks(first_level_checks, reason);
        self.skip_empty_checks(&SECOND_LEVEL_CHECKS, reason);
        self.cap_ceiling(reason, "The bundle is malformed, so nothing in it was checked.".to_owned(), false);
    }

    pub(super) fn add_finding(&mut self, check: Code, entry_index: Option<usize>, (fault, detail): Violation) {
        let finding = Finding::new(fault, Verdict::Invalid, detail);
        self.report.findings.push(Finding { entry_index, failed_checks: vec![check], ..finding });
    }

    /// Marks `checks` as not performed. The first reason recorded for a check is the one reported.
    pub(super) fn mark_not_performed(&mut self, checks: &[Check], reason: Code) {
        checks.iter().for_each(|check| self.count_outcome(*check, Outcome::NotPerformed(reason), 0));
    }

    /// Marks each of `checks` that has no outcome as not performed.
    pub(super) fn skip_empty_checks(&mut self, checks: &[Check], reason: Code) {
        for check in checks {
            if !self.checks.has_outcomes((*check).into()) {
                self.mark_not_performed(&[*check], reason);
            }
        }
    }

    pub(super) fn has_failed(&self, checks: &[Check]) -> bool {
        checks.iter().any(|check| self.checks.has_failed((*check).into()))
    }
}

/// Returns the noun for the subjects that a check counts.
fn get_subject_noun(code: Code) -> &'static str {
    use Check::*;
    const SUBJECT_NOUNS: &[(&str, &[Check])] = &[
        ("bundle", &[Schema, SchemaParse, ContinuityConsistency]),
        ("root", &[GraphRoot, MerkleRoot]),
        ("seal", &[ArchiveSeal]),
        ("event", &[TimelineOrdering]),
        ("blob", &[MerkleRoots]),
        ("action", &[ReceiptCommitments]),
        ("frame", &[FrameRefsResolve]),
        ("item", &[NoOrphans, AuthorityTemporalValidity]),
        ("reference", &[HashAlgorithmsKnown]),
        ("binding", &[SameScopeIsolation, SubstrateBindings]),
        ("report", &[ReportSchema, PayloadHash, KeyFingerprint, ReportSignature, BundleHash, ReportResult]),
        ("receipt", &[ReceiptSchema, ComputationType, SigningMessage, DataHash]),
    ];
    SUBJECT_NOUNS.iter().find(|(_, checks)| checks.iter().any(|check| code == *check)).map_or("node", |(noun, _)| noun)
}

/// Returns a violation if `stated_hash` differs from `computed_hash`.
pub(super) fn check_hash(
    fault: ReplayFault,
    format_subject: &dyn Fn() -> String,
    stated_hash: Digest,
    computed_hash: Digest,
) -> Option<Violation> {
    let (stated_hash, computed_hash) = (Hex32(stated_hash), Hex32(computed_hash));
    (stated_hash != computed_hash)
        .then(|| (fault, format!("{} is stated as {stated_hash} and recomputes to {computed_hash}.", format_subject())))
}
