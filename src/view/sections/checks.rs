//! The lists of failed, not performed and passed checks.

use maud::{Markup, html};

use crate::report::Check;
use crate::view::components::controls::render_code;
use crate::view::components::inline::render_sentence;
use crate::view::components::panel::{Panel, PanelSummary};
use crate::view::components::section_writer::SectionWriter;
use crate::view::components::status::Status;
use crate::view::context::{OutputTarget, View};
use crate::view::report_index::{has_only_cross_message_failures, is_cross_message_failure};

pub(crate) const PANEL: Panel =
    Panel { id: "checks", title: "Checks", summarize: summarize_checks, sections: &[write_checks_section] };

fn summarize_checks(view: &View) -> Option<PanelSummary> {
    let report = view.report;
    let counts = [
        (Status::Failed, report.checks_failed.len(), "failed"),
        (Status::Unchecked, report.checks_not_performed.len(), "not performed"),
        (Status::Passed, report.checks_passed.len(), "passed"),
    ];
    let iter_counts = || counts.iter().filter(|(_, count, _)| *count > 0);
    let &(status, count, _) = iter_counts().next()?;
    let descriptions: Vec<_> = iter_counts().map(|(_, count, outcome)| format!("{count} {outcome}")).collect();
    // Without a finding, this panel is the only explanation of a failure.
    let is_open = status == Status::Failed && report.findings.is_empty();
    Some(PanelSummary { is_open, ..PanelSummary::new(Some(status), count, descriptions.join(", ")) })
}

pub(super) fn write_checks_section(writer: &mut SectionWriter) {
    let view = writer.view;
    let report = view.report;
    writer.write_heading("checks", "Checks");
    let expanded_lists = [
        ("Failed", Status::Failed, &report.checks_failed),
        ("Not performed", Status::Unchecked, &report.checks_not_performed),
    ];
    for (title, status, checks) in expanded_lists.into_iter().filter(|(.., checks)| !checks.is_empty()) {
        writer.write_subheading(&format!("{title} ({})", checks.len()));
        if status == Status::Failed && report.findings.iter().any(|finding| is_cross_message_failure(report, finding)) {
            let quantifier = if has_only_cross_message_failures(view.report) { "These" } else { "Some of these" };
            writer.write_aside(&format!(
                "{quantifier} records have an exact match, and fail only against those of other messages."
            ));
        }
        writer.write_block(render_checks(view, status, checks));
    }
    let passed_checks = &report.checks_passed;
    let title = format!("Passed ({})", passed_checks.len());
    match view.target {
        _ if passed_checks.is_empty() => {}
        OutputTarget::Screen => writer.write_block(html! {
            details class="hc-passed-checks" { summary { h3 { (title) } } (render_checks(view, Status::Passed, passed_checks)) }
        }),
        OutputTarget::Print | OutputTarget::Terminal => {
            writer.write_subheading(&title);
            writer.write_block(render_checks(view, Status::Passed, passed_checks));
        }
    }
}

fn render_checks(view: &View, status: Status, listed_checks: &[Check]) -> Markup {
    html! {
        dl class="hc-facts hc-checks" {
            @for check in listed_checks {
                div {
                    @let prefix = if status == Status::Failed { "Failed: " } else { "" };
                    dt { (status.render_label(&format!("{prefix}{}", check.code.get_explanation().title))) }
                    dd {
                        (render_sentence(&check.detail)) " "
                        small {
                            (render_code(view, check.code))
                            @if let Some(reason) = check.reason { " · " (render_code(view, reason)) }
                        }
                    }
                }
            }
        }
    }
}
