//! Assembles a report. [`ReportBuilder::finish_report`] sets `attained`, `exit_code` and `passed`.
//! Only a witness check can lower them afterwards.

use super::check_results::CheckResults;
use super::key_pins::format_unexpected_keys_prefix;
use super::key_table::describe_key;
use crate::crypto::Digest;
use crate::options::Options;
use crate::report::{Cap, Claim, Code, CommonCheck, Hex32, Kind, Level, Need, Note, Reason, Report, Verdict};

/// Sanning's exit code for sandbox evidence that would otherwise give 0.
pub(crate) const EXIT_SANDBOX: u8 = 5;

/// The result of an evidence family's verdict rule.
pub(crate) struct Conclusion {
    pub verdict: Verdict,
    /// The headline without the prefixes for sandbox evidence and unexpected keys.
    pub headline: String,
    /// The highest level that `verdict` allows. The ceiling, failed checks and pins can lower it.
    pub max_level: Option<Level>,
}

/// A report under construction, and the checks counted so far.
pub(crate) struct ReportBuilder {
    pub report: Report,
    pub checks: CheckResults,
}

impl ReportBuilder {
    pub(crate) fn new(kind: Kind, ceiling: Option<Level>) -> Self {
        Self { report: Report { ceiling, ..Report::new(kind, Verdict::Incomplete) }, checks: CheckResults::default() }
    }

    /// Lowers the ceiling to the first level.
    pub(crate) fn cap_ceiling(&mut self, reason: Code, detail: String, is_lifted_by_archive: bool) {
        self.report.ceiling = Some(Level::StructurallyValid);
        self.report.caps.push(Cap { reason, detail, archive_helps: is_lifted_by_archive });
    }

    pub(crate) fn add_note(&mut self, code: impl Into<Code>, detail: String) {
        self.report.notes.push(Note::new(code, detail));
    }

    pub(crate) fn add_need(&mut self, reason: Code, description: String, from_key: Option<Digest>, benefit: &str) {
        self.report.needs.push(Need {
            reason,
            what: description,
            case_id: None,
            from_key: from_key.map(Hex32),
            settles: benefit.to_owned(),
        });
    }

    pub(crate) fn add_claim(&mut self, topic: &'static str, detail: String) {
        self.report.claims.push(Claim { topic, detail, pack_index: None });
    }

    /// Finishes the report. The caller has set `report.keys` and run `signer_trusted`.
    /// `apply_verdict_rule` receives the report with its three lists of checks complete.
    pub(crate) fn finish_report(self, options: &Options, apply_verdict_rule: &dyn Fn(&Report) -> Conclusion) -> Report {
        let Self { mut report, mut checks } = self;
        checks.skip_check(CommonCheck::IndependentTime, None, Reason::RequiresPublicRecord);
        checks.skip_check(CommonCheck::Completeness, None, Reason::BeyondTheFiles);
        checks.write_to_report(&mut report);
        record_options(&mut report, options);

        let Conclusion { verdict, headline, max_level } = apply_verdict_rule(&report);
        let sandbox_prefix = if report.sandbox { "This is sandbox evidence, made for testing. " } else { "" };
        let keys_prefix = format_unexpected_keys_prefix(&report).unwrap_or_default();
        report.verdict = verdict;
        report.headline = format!("{sandbox_prefix}{keys_prefix}{headline}");
        report.attained = compute_attained_level(&report, max_level);
        report.exit_code = compute_exit_code(&report);
        report.passed = report.exit_code == 0;
        report
    }
}

fn record_options(report: &mut Report, options: &Options) {
    report.required = options.require;
    report.redacted = options.redact;
    report.pinned_keys = options.pinned_keys.iter().map(ToString::to_string).collect();
    for expected_key in options.pinned_keys.iter().chain(&options.known_keys) {
        if !report.keys.iter().chain(&report.unmatched_keys).any(|reported_key| reported_key.key == expected_key.key) {
            report.unmatched_keys.push(describe_key(expected_key.key, options));
        }
    }
}

/// Returns the highest level, up to the ceiling and `max_level`, with no failed check at or below it.
/// Returns `None` if a check without a level failed, or if pins are unconfirmed.
fn compute_attained_level(report: &Report, max_level: Option<Level>) -> Option<Level> {
    if report.has_unconfirmed_pins() {
        return None;
    }
    [Level::FullyReplayable, Level::StructurallyValid]
        .into_iter()
        .filter(|level| Some(*level) <= report.ceiling.min(max_level))
        .find(|level| report.checks_failed.iter().all(|check| check.level > Some(*level)))
}

fn compute_exit_code(report: &Report) -> u8 {
    match report.verdict.get_exit_code() {
        _ if report.has_unexpected_keys() => Verdict::Failed.get_exit_code(),
        0 if !report.checks_failed.is_empty() => Verdict::Incomplete.get_exit_code(),
        0 if report.sandbox => EXIT_SANDBOX,
        0 if report.has_unconfirmed_pins() || report.attained < report.required => Verdict::Incomplete.get_exit_code(),
        exit_code => exit_code,
    }
}
