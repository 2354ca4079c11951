//! The title of a report.

use super::status::{Status, get_verdict_title};
use crate::report::{CommonCheck, FailureKind, Kind, PairCheck, Report, SanningCheck, Verdict};
use crate::view::report_index::{has_only_cross_message_failures, has_only_report_mismatch};

const UNCONFIRMED_SIGNERS: &str = "Signers not confirmed";

/// The verdict heading.
pub(crate) struct VerdictTitle {
    pub(crate) label: &'static str,
    /// Warnings displayed after `label`.
    pub(crate) qualifiers: Vec<&'static str>,
    pub(crate) status: Status,
}

impl VerdictTitle {
    /// The status is `Passed` only if `report.passed`. Unexpected keys, a failed check, sandbox evidence and
    /// unconfirmed pins or witnesses also replace a passing verdict's word.
    /// Without pins, it gets a qualifier on signers.
    pub(crate) fn from_report(report: &Report) -> Self {
        let mut title = Self {
            label: get_verdict_title(report.verdict),
            qualifiers: Vec::new(),
            status: Status::from_verdict(report.verdict),
        };
        title
            .qualifiers
            .extend((report.failure_kind == Some(FailureKind::Nonconforming)).then_some("Does not follow the rules"));
        if has_only_report_mismatch(report) {
            title.label = "Report of another bundle";
        } else if has_only_pairing_rule_failures(report) {
            title.qualifiers.push("Only Sanning's pairing rule fails");
        } else if report.kind == Kind::H33SignedReport && report.verdict == Verdict::Incomplete {
            title.qualifiers.push("The bundle is not here");
        }
        let has_passing_verdict = title.status == Status::Passed;
        let has_pins = !report.pinned_keys.is_empty();
        let are_signers_unconfirmed = has_passing_verdict
            && !report.has_unexpected_keys()
            && !report.checks_passed.iter().any(|check| check.code == CommonCheck::SignerTrusted);
        let has_failed_ladder_check = report.checks_failed.iter().any(|check| check.level.is_some());
        let is_witness_unconfirmed = report.has_unsettled_witness_lookup() && !report.has_differing_witness();
        let overrides = [
            (report.has_unexpected_keys(), "Unexpected keys", Status::Failed),
            (report.has_differing_witness(), "Witness differs", Status::Failed),
            (has_passing_verdict && has_failed_ladder_check, "A check failed", Status::Flagged),
            (report.sandbox, "Sandbox", Status::Flagged),
            (are_signers_unconfirmed && has_pins, UNCONFIRMED_SIGNERS, Status::Unchecked),
            (is_witness_unconfirmed, "Witness not confirmed", Status::Unchecked),
        ];
        for (_, label, status) in overrides.into_iter().filter(|(is_applicable, ..)| *is_applicable) {
            if title.status == Status::Passed {
                (title.label, title.status) = (label, status);
            } else {
                title.qualifiers.push(label);
            }
        }
        if title.status == Status::Passed && !report.passed {
            title.status = Status::Unchecked;
            title.qualifiers.extend((report.attained < report.required).then_some("Below the required level"));
        }
        title.qualifiers.extend((are_signers_unconfirmed && !has_pins).then_some(UNCONFIRMED_SIGNERS));
        title
    }

    pub(crate) fn format_with_qualifiers(&self) -> String {
        self.qualifiers.iter().fold(self.label.to_owned(), |title, qualifier| format!("{title} · {qualifier}"))
    }
}

/// Whether every message matches exactly, and every failed check belongs to Sanning's rule on candidates.
fn has_only_pairing_rule_failures(report: &Report) -> bool {
    report.messages.iter().all(|message| message.matched)
        && has_only_cross_message_failures(report)
        && report
            .checks_failed
            .iter()
            .all(|check| PairCheck::ALL.contains(&check.code) || check.code == SanningCheck::Counterpart)
}
