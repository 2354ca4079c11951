//! The parts of the timeline that no filter changes: its controls, and the container of its rows.

use maud::{Markup, html};

use super::Timeline;
use crate::report::{Case, RecordCategory, RecordResult};
use crate::view::components::inline::render_sentence;
use crate::view::escape::escape_control_characters;

/// A longer list is slow to insert. A search finds the other cases and agents.
const MAX_OPTION_COUNT: usize = 500;

impl Timeline<'_> {
    pub(crate) fn render_frame(self, selected_case_index: Option<usize>, has_case_control: bool) -> String {
        let records = &self.index.records;
        let is_listed = |(index, _): &(usize, &Case)| *index < MAX_OPTION_COUNT || Some(*index) == selected_case_index;
        let cases =
            self.report.cases.iter().enumerate().filter(is_listed).map(|(index, case)| (index, format_case_name(case)));
        // Signers precede the actors that are only counterparties.
        let signer_count = records.iter().map(|record| record.actor_index + 1).max().unwrap_or(0);
        let agents =
            (0..signer_count.min(MAX_OPTION_COUNT)).map(|index| (index, self.labels.get_text(index).to_owned()));
        let categories = (RecordCategory::ALL.into_iter().enumerate())
            .filter(|(_, category)| records.iter().any(|record| record.title.category == *category))
            .map(|(index, category)| (index, category.get_label().to_owned()));
        let results =
            RecordResult::ALL.into_iter().enumerate().map(|(index, result)| (index, result.get_label().to_owned()));
        let markup = html! {
            div class="hc-timeline" {
                @for warning in self.index.format_warnings() { p { (render_sentence(&warning)) } }
                @if !records.is_empty() {
                    form class="hc-timeline-filter" role="search" aria-label="Records" {
                        label { span { "Search" } input type="search" name="search" placeholder="Content, names, ids" autocomplete="off" spellcheck="false"; }
                        @if has_case_control { (render_select("Case", "case", cases.collect(), selected_case_index)) }
                        (render_select("Agent", "agent", agents.collect(), None))
                        (render_select("Type", "category", categories.collect(), None))
                        (render_select("Result", "result", results.collect(), None))
                    }
                    div class="hc-timeline-bar" {
                        p role="status" {}
                        button type="button" data-timeline-export { "Download as CSV" }
                    }
                    div class="hc-timeline-scroller" role="group" aria-label="Timeline" tabindex="0" {
                        div role="table" aria-label="Records in order" {
                            div class="hc-timeline-header" role="rowgroup" {}
                            div class="hc-timeline-rows" role="rowgroup" {}
                        }
                    }
                    p class="hc-quiet" {
                        "Records are ordered by the links between them. Times are each agent's own claim, in UTC, and order only the rest."
                    }
                }
            }
        };
        markup.into_string()
    }
}

pub(super) fn format_case_name(case: &Case) -> String {
    case.case_id.as_deref().map_or("(no id)".to_owned(), escape_control_characters)
}

/// Renders nothing if there is no choice to make.
fn render_select(label: &str, name: &str, options: Vec<(usize, String)>, selected_value: Option<usize>) -> Markup {
    html! {
        @if options.len() > 1 {
            label {
                span { (label) }
                select name=(name) {
                    option value="" { "All" }
                    @for (value, text) in options { option value=(value) selected[Some(value) == selected_value] { (text) } }
                }
            }
        }
    }
}
