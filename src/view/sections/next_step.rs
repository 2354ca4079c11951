//! The one next step that the summary recommends.

use maud::{Markup, html};

use super::findings::get_finding_wording;
use super::needs::render_need;
use crate::report::{CaseStatus, Flag, Reason, WitnessStatus};
use crate::view::components::case_prefix::render_case_prefix;
use crate::view::components::controls::render_section_link;
use crate::view::components::status::Status;
use crate::view::context::View;
use crate::view::report_index::has_only_cross_message_failures;

/// Renders the next step by priority: a failure, missing evidence, a flag, then what no file can verify.
pub(crate) fn render_next_step(view: &View) -> Option<Markup> {
    let report = view.report;
    let render_remediation = |remediation: &str| html! { (remediation) };
    let worst_finding = view.index.get_worst_finding(view.report);
    let failure = worst_finding.filter(|finding| Status::from_verdict(finding.effect) == Status::Failed);
    let missing_evidence = report.needs.iter().find(|need| need.reason != Reason::NoTrustedKeys);
    let flag = report.observations.iter().find(|flag| flag.flag && flag.code != Flag::WitnessNotPublic);
    if report.has_unexpected_keys() {
        Some(render_remediation("Ask who holds each key that you did not pin, before relying on anything here."))
    } else if report.has_differing_witness() {
        Some(render_remediation("Try a second gateway. If the stamp still differs, ask the pack's issuer why."))
    } else if report.is_case_overview() && report.count_cases(CaseStatus::NeedsFollowUp) > 0 {
        Some(
            html! { "Start with the cases that need follow-up." (render_section_link(view, "cases", "See the cases")) },
        )
    } else if let Some(finding) =
        failure.filter(|_| missing_evidence.is_none() || !has_only_cross_message_failures(view.report))
    {
        get_finding_wording(report, finding).remediation.map(render_remediation)
    } else if report.has_unsettled_witness_lookup() && !report.witnesses.is_empty() {
        Some(render_remediation("See under Witness why the check is not settled, then repeat it."))
    } else if let Some(need) = missing_evidence {
        Some(html! { (render_case_prefix(view, &need.case_id)) (render_need(view, need)) })
    } else if !report.unmatched_keys.is_empty() {
        Some(render_remediation("Ask why a key that you expected signed nothing here."))
    } else if let Some(finding) = worst_finding {
        get_finding_wording(report, finding).remediation.map(render_remediation)
    } else if let Some(flag) = flag {
        Some(render_remediation(flag.code.get_explanation().remediation))
    } else if let Some(need) = report.needs.first() {
        Some(render_need(view, need))
    } else if report.witnesses.iter().any(|witness| witness.status == WitnessStatus::Confirmed) {
        Some(render_remediation("If the time matters, read the time of each witness's block in a block explorer."))
    } else {
        (!report.witnesses.is_empty()).then(|| render_remediation("If the time matters, look up each witness."))
    }
}
