//! The sections of a report: the panels that group them, and the registry of their lists.

mod candidates;
pub(super) mod cases;
mod checks;
mod claims;
pub(crate) mod excerpt;
mod findings;
mod graph_diagram;
mod inputs;
mod key_status;
mod keys;
mod levels;
mod limitations;
mod messages;
mod needs;
mod next_step;
mod observations;
mod replay;
mod scope;
mod sequence_diagram;
mod summary;
mod timeline;
pub(crate) mod verdict_bar;
mod witness_status;
mod witnesses;

use maud::{Markup, html};

use crate::view::baseline;
use crate::view::components::glossary::link_terms;
use crate::view::components::message::MESSAGE_RECORDS;
use crate::view::components::paginated_list::{PaginatedList, ROWS_PER_PAGE, render_page};
use crate::view::components::panel::Panel;
use crate::view::components::section_writer::{SectionFn, SectionWriter};
use crate::view::context::{OutputTarget, View};

/// The panels after the summary, in display order.
const PANELS: &[&Panel] = &[
    &cases::PANEL,
    &timeline::PANEL,
    &messages::PANEL,
    &replay::GRAPH_PANEL,
    &replay::EVENTS_PANEL,
    &findings::PANEL,
    &observations::PANEL,
    &needs::PANEL,
    &keys::PANEL,
    &checks::PANEL,
    &inputs::PANEL,
    &baseline::PANEL,
    &limitations::PANEL,
];

/// The sections of print and text for many cases. The lists that grow with the number of cases are left out.
const CASE_OVERVIEW_SECTIONS: &[SectionFn] = &[
    cases::write_cases_section,
    baseline::write_baseline_section,
    cases::write_case_details,
    keys::write_keys_section,
    checks::write_checks_section,
    limitations::write_limitations_section,
    inputs::write_abridged_inputs,
];

/// The registry in which `render_page_by_id` looks up a list by name.
const LISTS: &[&PaginatedList] = &[
    &MESSAGE_RECORDS,
    &baseline::BASELINE_INPUTS,
    &baseline::BASELINE_VALUES,
    &candidates::CANDIDATES,
    &candidates::SET_MEMBERS,
    &candidates::SUBJECTS,
    &findings::FAULTS,
    &findings::INSTANCES,
    &inputs::ARCHIVE_USES,
    &inputs::INPUTS,
    &inputs::PACKS,
    &keys::KEYS,
    &messages::DESCRIBED_FILES,
    &messages::FILES_OF_MESSAGE,
    &messages::MESSAGES,
    &needs::NEEDS,
    &observations::NOTES,
    &observations::OBSERVATIONS,
    &observations::OBSERVED_RECORDS,
    &replay::ENTRIES,
    &replay::NODES,
    &witnesses::CLAIMS,
    &witnesses::WITNESSES,
];

pub(crate) fn render_page_by_id(view: &View, id: &str) -> Option<Markup> {
    let (name, position) = id.split_once(':')?;
    let (parent_index, start_index) = position.split_once(':')?;
    let (parent_index, start_index): (usize, usize) = (parent_index.parse().ok()?, start_index.parse().ok()?);
    let list = LISTS.iter().find(|list| list.name == name)?;
    let item_indices = (list.get_items)(view, parent_index);
    (start_index < item_indices.len())
        .then(|| render_page(view, list, parent_index, &item_indices, start_index, ROWS_PER_PAGE))
}

/// Renders the verdict bar, on screen the navigation, and the summary.
pub(crate) fn render_overview(view: &View) -> String {
    let overview = html! {
        (verdict_bar::render_verdict_bar(view))
        @if view.has_controls() {
            nav class="hc-nav" aria-label="Report" {
                ul {
                    li { a href="#hc-summary" { "Summary" } }
                    @for entry in PANELS.iter().filter_map(|panel| panel.render_navigation_entry(view)) { (entry) }
                }
            }
        }
    };
    overview.into_string() + &link_terms(view, summary::render_summary_section(view).into_string())
}

/// Renders each panel of the report, for the screen.
pub(crate) fn render_panels(view: &View) -> Vec<String> {
    PANELS.iter().filter_map(|panel| panel.render_panel(view)).map(Markup::into_string).collect()
}

/// Renders every section after the summary as top-level blocks, for print or a terminal.
pub(crate) fn render_blocks(view: &View) -> Vec<String> {
    let mut panels = PANELS.to_vec();
    let mut sections: Vec<SectionFn> = Vec::new();
    if view.report.is_case_overview() {
        panels.clear();
        sections = CASE_OVERVIEW_SECTIONS.to_vec();
    } else if view.target == OutputTarget::Print {
        // The first printed page must be self-contained, so the limitations and the input hashes come first.
        sections = vec![limitations::write_limitations_section, inputs::write_first_page_inputs];
        panels.retain(|panel| panel.id != limitations::PANEL.id);
    }
    sections.extend(panels.iter().flat_map(|panel| panel.sections));
    if view.target == OutputTarget::Print {
        sections.push(inputs::write_repeat_section);
    }
    sections.into_iter().flat_map(|section| SectionWriter::collect_blocks(view, section, None)).collect()
}
