//! The cases of a report that has several.

mod details;
mod query;
mod table;

use maud::{Markup, html};

pub(crate) use details::write_case_details;
pub use query::{CaseColumn, CaseQuery};
pub(crate) use table::render_table_page;

use crate::report::{Case, CaseStatus};
use crate::util::text::format_count;
use crate::view::case_results::collect_case_results;
use crate::view::components::controls::render_button;
use crate::view::components::inline::{render_sentence, render_value};
use crate::view::components::panel::{Panel, PanelSummary};
use crate::view::components::section_writer::SectionWriter;
use crate::view::components::status::Status;
use crate::view::context::{OutputTarget, View};

const MAX_HIGHLIGHTED_CASES: usize = 3;

pub(crate) const PANEL: Panel =
    Panel { id: "cases", title: "Cases", summarize: summarize_cases, sections: &[write_cases_section] };

fn has_cases_section(view: &View) -> bool {
    view.report.cases.len() > 1 || view.report.single_case && view.has_controls()
}

fn summarize_cases(view: &View) -> Option<PanelSummary> {
    let report = view.report;
    let total_label = format_count(report.cases.len(), "case");
    let summary = match report.count_cases(CaseStatus::NeedsFollowUp) {
        0 => PanelSummary::new(None, report.cases.len(), total_label),
        count => PanelSummary::new(Some(Status::Flagged), count, format!("{count} to follow up, of {total_label}")),
    };
    has_cases_section(view).then_some(PanelSummary { is_open: true, ..summary })
}

pub(crate) fn write_cases_section(writer: &mut SectionWriter) {
    let (view, cases) = (writer.view, &writer.view.report.cases);
    if !has_cases_section(view) {
        return;
    }
    writer.write_heading("cases", "Cases");
    if view.report.single_case {
        let button = render_button(view, "all-cases", "Check each case separately");
        writer
            .write_block(html! { p class="hc-quiet" { "All packs were checked as one case, as requested." (button) } });
    } else if cases.iter().any(|case| case.verdict.is_none()) {
        writer.write_aside(
            "Cases that are in the same packs share one verdict, because Sanning's rules never split a pack. The status \
             of such a case comes from its own messages and records.",
        );
    }
    match &view.report.selected_case {
        None => table::write_case_table(writer),
        selected_id => {
            let (case_results, _) = collect_case_results(view.report);
            for (case, results) in cases.iter().zip(&case_results).filter(|(case, _)| case.case_id == *selected_id) {
                writer.write_block(details::render_case(view, case, results));
            }
        }
    }
    if view.has_controls() && view.report.has_several_groups() {
        writer.write_block(html! {
            p class="hc-quiet" {
                "Each case has the verdict that its packs get alone. Sanning's verifier reads all packs together."
                (render_button(view, "single-case", "Check as one case"))
            }
        });
    }
}

/// Renders one summary line for each of the first cases that need follow-up. In print and text the table follows.
pub(crate) fn render_case_highlights(view: &View) -> Markup {
    let cases = view.report.cases.iter().filter(|case| case.status == CaseStatus::NeedsFollowUp);
    html! {
        @for case in cases.take(if view.target == OutputTarget::Screen { MAX_HIGHLIGHTED_CASES } else { 0 }) {
            li class="hc-mark hc-flagged" { strong { (render_case_name(view, case)) } " · " (render_sentence(&case.headline)) }
        }
    }
}

fn get_status_title(status: CaseStatus) -> &'static str {
    match status {
        CaseStatus::NeedsFollowUp => "Needs follow-up",
        CaseStatus::EvidenceMissing => "Lacks a file",
        CaseStatus::PairingRuleOnly => "Pairing rule only",
        CaseStatus::Clean => "Clean",
    }
}

/// A clean case is green only if the report on its group has passed.
fn render_case_status(view: &View, case: &Case) -> Markup {
    let indicator = match case.status {
        CaseStatus::NeedsFollowUp => Status::Flagged,
        CaseStatus::EvidenceMissing => Status::Absent,
        CaseStatus::Clean if view.report.has_case_passed(case) => Status::Passed,
        CaseStatus::PairingRuleOnly | CaseStatus::Clean => Status::Unchecked,
    };
    indicator.render_label(get_status_title(case.status))
}

/// Renders the case id, or the name of the first pack if there is no id.
fn render_case_name(view: &View, case: &Case) -> Markup {
    let first_pack = case.pack_indices.first().and_then(|pack_index| view.report.packs.get(*pack_index));
    html! {
        @match (&case.case_id, first_pack) {
            (Some(case_id), _) => (render_value(case_id)),
            (None, Some(pack)) => { (render_value(&pack.name)) " " small { "no case id" } }
            (None, None) => "No case id",
        }
    }
}
