//! The verdict rule and the headline for replay graphs and H33's artifacts.

use crate::evaluation::{Conclusion, ReportBuilder, key_pins};
use crate::options::Options;
use crate::report::{Code, CommonCheck, Finding, Reason, ReplayCheck as Check, ReplayFault, Report, Verdict};
use crate::util::text::format_count;

/// Builds the report, with `summary` as its headline unless a check failed.
/// If `pin_skip_reason` is set, matching pins do not pass `signer_trusted`.
pub(super) fn build_report(
    mut builder: ReportBuilder,
    summary: String,
    pin_skip_reason: Option<Code>,
    options: &Options,
) -> Report {
    if builder.has_failed(&[Check::Schema]) {
        builder.checks.skip_check(CommonCheck::SignerTrusted, None, Reason::PrerequisiteFailed);
    } else {
        key_pins::check_pins(&builder.report.keys, pin_skip_reason, options, &mut builder.checks);
    }
    let mut headline = format_failure_headline(&builder.report.findings).unwrap_or(summary);
    if builder.checks.has_failed(CommonCheck::SignerTrusted.into()) {
        add_unpinned_key_findings(&mut builder, options);
    } else if pin_skip_reason.is_some() && !options.pinned_keys.is_empty() {
        headline.push_str(" Nothing here shows that it comes from the keys you pinned.");
    }
    builder.finish_report(options, &|report| Conclusion {
        verdict: compute_verdict(report),
        headline: headline.clone(),
        max_level: report.ceiling,
    })
}

/// `Invalid` if any check failed; otherwise the ceiling, or `Incomplete` if there is none.
fn compute_verdict(report: &Report) -> Verdict {
    match report.ceiling {
        _ if !report.checks_failed.is_empty() => Verdict::Invalid,
        ceiling => ceiling.map_or(Verdict::Incomplete, Verdict::from),
    }
}

fn format_failure_headline(findings: &[Finding]) -> Option<String> {
    let (first_finding, other_findings) = findings.split_first()?;
    let title = first_finding.code.get_explanation().title;
    Some(match other_findings.len() {
        _ if findings.iter().all(|finding| finding.code == ReplayFault::ReportOfOtherBundle) => {
            format!("{title}. The bundle here failed none of its own checks, but is not the file that was signed.")
        }
        0 => format!("{title}."),
        other_count => format!("{title}, with {}.", format_count(other_count, "further finding")),
    })
}

fn add_unpinned_key_findings(builder: &mut ReportBuilder, options: &Options) {
    let keys: Vec<_> = builder.report.keys.iter().map(|key| key.key).collect();
    for key in keys.into_iter().filter(|key| !key_pins::is_pinned(*key, options)) {
        let detail = format!("Key id {key} is named as a signer or sealer, and is not among the keys you pinned.");
        builder.add_finding(CommonCheck::SignerTrusted.into(), None, (ReplayFault::SignerNotPinned, detail));
    }
}
