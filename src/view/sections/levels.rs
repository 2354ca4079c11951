//! The ceiling in the summary: a meter of the two levels, with each cap and the control that lifts it.

use maud::{Markup, html};

use crate::report::{Cap, Flag, Level, Reason};
use crate::util::text::format_list;
use crate::view::components::controls::{render_button, render_section_link};
use crate::view::components::inline::{render_sentence, select_plural_form};
use crate::view::components::status::{Status, get_level_title};
use crate::view::context::View;
use crate::view::report_index::{has_only_cross_message_failures, has_only_report_mismatch};

/// Maximum number of failed checks listed for one level.
const MAX_LISTED_CHECKS: usize = 3;

pub(crate) fn render_ceiling(view: &View) -> Markup {
    let report = view.report;
    html! {
        div class="hc-ceiling" {
            h3 {
                "Ceiling: " (report.ceiling.map_or("neither level", get_level_title)) " "
                small { "the most that these files could show" }
            }
            div class="hc-levels" {
                @for level in [Level::StructurallyValid, Level::FullyReplayable] { (render_level(view, level)) }
            }
            @if let Some(required_level) = report.required.filter(|required_level| report.attained < Some(*required_level)) {
                p { strong { "You required “" (get_level_title(required_level)) "”, and it was not reached." } }
            }
        }
    }
}

/// Renders one step of the meter. The icon is beside the status word, because a level's name reads as a pass.
fn render_level(view: &View, level: Level) -> Markup {
    let report = view.report;
    let is_capped = report.ceiling < Some(level);
    let has_failed = report.checks_failed.iter().any(|check| check.level == Some(level));
    let (status, label, explanation) = match () {
        () if report.attained >= Some(level) => (Status::Passed, "Reached.", html! { (describe_level(level)) }),
        () if has_failed && !has_only_report_mismatch(report) => {
            (Status::Failed, "Failed", render_failed_checks(view, level))
        }
        () if is_capped => (Status::Unchecked, "Out of reach.", Markup::default()),
        () => (Status::Absent, "Not reached.", html! { (get_unattained_reason(view, level)) }),
    };
    // Render the caps once, on the lowest level that they make unreachable.
    let should_render_caps = is_capped && (report.ceiling.is_some() || level == Level::StructurallyValid);
    html! {
        div class={ "hc-level " (status.get_css_class()) } {
            p {
                strong { (get_level_title(level)) } " "
                small { @if level == Level::FullyReplayable { "for a full audit" } @else { "for a first look" } }
            }
            div {
                p {
                    (status.render_label(label)) " " (explanation)
                    @if should_render_caps { (render_caps(view)) } @else if is_capped { "It needs the first level." }
                }
            }
        }
    }
}

fn render_failed_checks(view: &View, level: Level) -> Markup {
    let report = view.report;
    let failed_checks: Vec<_> = report.checks_failed.iter().filter(|check| check.level == Some(level)).collect();
    let mut check_titles: Vec<_> = failed_checks
        .iter()
        .take(MAX_LISTED_CHECKS)
        .map(|check| format!("“{}”", check.code.get_explanation().title))
        .collect();
    if failed_checks.len() > MAX_LISTED_CHECKS {
        check_titles.push(format!("{} more", failed_checks.len() - MAX_LISTED_CHECKS));
    }
    html! {
        (select_plural_form(check_titles.len(), "the check ", "the checks ")) (format_list(&check_titles))
        @if has_only_cross_message_failures(report) { ", only between records of different messages" }
        "." (render_section_link(view, if report.findings.is_empty() { "checks" } else { "findings" }, "See why"))
    }
}

fn get_unattained_reason(view: &View, level: Level) -> &'static str {
    if has_only_report_mismatch(view.report) {
        "Remove the signed report to check the bundle alone."
    } else if has_failure_below(view, level) {
        "The first level failed."
    } else if view.report.has_unexpected_keys() {
        "The keys are not the ones you pinned."
    } else if view.report.has_differing_witness() {
        "A stamp differs from the public record."
    } else if view.report.has_unconfirmed_pins() {
        "Nothing here shows that all of it comes from the keys you pinned."
    } else {
        "Part of the evidence could not be read."
    }
}

fn has_failure_below(view: &View, level: Level) -> bool {
    view.report.checks_failed.iter().any(|check| check.level.is_some_and(|failed_level| failed_level < level))
}

fn render_caps(view: &View) -> Markup {
    let report = view.report;
    // Several caps can share the archive as their remedy, so its control follows the last of them.
    let archive_cap_index = report.caps.iter().rposition(|cap| cap.archive_helps);
    let has_unused_archive = report.observations.iter().any(|flag| flag.code == Flag::ArchiveUnused);
    let archive_label = if has_unused_archive { "Add another archive" } else { "Add the archive" };
    html! {
        @if report.ceiling.is_none() && report.caps.is_empty() {
            " It needs the bundle." (render_button(view, "add-files", "Add the bundle"))
        }
        @for (index, cap) in report.caps.iter().enumerate() {
            " " (render_sentence(&cap.detail))
            @if report.checks_failed.is_empty() {
                @if archive_cap_index == Some(index) {
                    @if report.kind.is_sanning() { " The receipts archive is the agent's log store." }
                    (render_button(view, "add-archive", archive_label))
                } @else if !cap.archive_helps {
                    (render_cap_control(view, cap))
                }
            }
        }
        @if has_failure_below(view, Level::FullyReplayable)
            && !has_only_cross_message_failures(report)
            && !has_only_report_mismatch(report)
            // With several cases, the cap can belong to a case that one more file would complete.
            && report.cases.len() <= 1
        {
            " More files would not cure the failure."
        }
    }
}

/// Renders a button if one more file lifts `cap`, or else a link to the request that would.
fn render_cap_control(view: &View, cap: &Cap) -> Markup {
    let report = view.report;
    let has_one_sided_message =
        report.messages.iter().any(|message| message.sent.is_empty() || message.received.is_empty());
    if cap.reason == Reason::RequiresCounterpart && has_one_sided_message {
        render_button(view, "add-files", "Add the other side")
    } else if cap.reason == Reason::RequiresFile {
        render_button(view, "add-files", "Add the file")
    } else if report.needs.iter().any(|need| need.reason == cap.reason) {
        render_section_link(view, "needs", "What to ask for")
    } else {
        Markup::default()
    }
}

fn describe_level(level: Level) -> &'static str {
    match level {
        Level::StructurallyValid => "The files agree with themselves.",
        Level::FullyReplayable => "Everything the files commit to was recomputed.",
    }
}
