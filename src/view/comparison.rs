//! Renders a [`Comparison`] for the page, a saved file and the terminal.

use maud::{Markup, html};

use super::baseline::render_input_difference;
use super::components::inline::{render_definition, render_literal, render_sentence, render_timestamp, render_value};
use super::components::status::Status;
use super::context::OutputTarget;
use super::document::{DocumentParts, render_document_shell};
use super::text::convert_markup_to_text;
use crate::report::key_labels::KeyLabels;
use crate::report::{
    CaseStatus, Changes, ComparedCase, ComparedItem, ComparedRecord, Comparison, DeliveryResult, Hex32,
};
use crate::util::text::format_truncated_list;

/// The most rows of one list on a screen.
const MAX_SCREEN_ROWS: usize = 50;

/// The most unchanged items of one list, other than in a saved file.
const MAX_STILL_OPEN_ROWS: usize = 10;

const STILL_OPEN_TITLE: &str = "Still open";

/// Renders `comparison` for a screen. Long lists are cut, with a count.
pub fn render_comparison(comparison: &Comparison) -> String {
    ComparisonView::new(comparison, OutputTarget::Screen).render_body().into_string()
}

/// Renders every difference in `comparison` as wrapped text.
pub fn render_comparison_text(comparison: &Comparison, use_colour: bool) -> String {
    let markup = ComparisonView::new(comparison, OutputTarget::Terminal).render_body();
    convert_markup_to_text(&markup.into_string(), use_colour)
}

/// Renders all of `comparison` as an HTML file that runs no script.
pub fn render_comparison_document(comparison: &Comparison) -> String {
    let body = html! {
        h1 { "handoff-check comparison" }
        (ComparisonView::new(comparison, OutputTarget::Print).render_body())
        p class="hc-quiet" { "Compared by handoff-check " (comparison.build.to_string()) "." }
    };
    let title = "handoff-check comparison";
    render_document_shell(DocumentParts { title, class: "", stylesheet: "", snapshot_source: None, body })
}

struct ComparisonView<'a> {
    comparison: &'a Comparison,
    target: OutputTarget,
    key_labels: KeyLabels,
}

impl<'a> ComparisonView<'a> {
    fn new(comparison: &'a Comparison, target: OutputTarget) -> Self {
        let key_labels = KeyLabels::new(&comparison.keys.iter().collect::<Vec<_>>(), Vec::new());
        Self { comparison, target, key_labels }
    }

    fn render_body(&self) -> Markup {
        let comparison = self.comparison;
        let render_records = |title: &str, records: &[ComparedRecord], is_changed: bool| {
            let records: Vec<_> = records.iter().filter(|record| record.changed == is_changed).collect();
            self.render_list(title, None, records.len(), &|index| Some(self.render_record(records.get(index)?)))
        };
        let record_lists = html! {
            (render_records("Removed", &comparison.records_removed, false))
            (render_records("Changed, as in the old delivery", &comparison.records_removed, true))
            (render_records("Changed, as in the new delivery", &comparison.records_added, true))
            (render_records("Added", &comparison.records_added, false))
            (render_records("Content no longer here", &comparison.content_removed, false))
            (render_records("Content now here", &comparison.content_added, false))
        };
        let files = &comparison.input_differences;
        let file_list = self.render_list("Changed, added or missing", None, files.len(), &|index| {
            Some(render_input_difference(files.get(index)?))
        });
        html! {
            h2 class="hc-comparison-title" tabindex="-1" { @if comparison.identical { "No difference" } @else { "The deliveries differ" } }
            p { (render_sentence(&comparison.headline)) }
            dl class="hc-facts hc-scope" {
                (render_definition("Old", render_delivery(&comparison.old)))
                (render_definition("New", render_delivery(&comparison.new)))
            }
            (render_section("Records", record_lists))
            (render_section("Cases", self.render_changes(&comparison.cases, &render_case)))
            (render_section("Findings", self.render_changes(&comparison.findings, &|item| self.render_item(item))))
            (render_section("Flags", self.render_changes(&comparison.flags, &|item| self.render_item(item))))
            (render_section("What to ask for", self.render_changes(&comparison.needs, &|item| self.render_need(item))))
            (render_section("Files", file_list))
        }
    }

    fn render_changes<Item>(&self, changes: &Changes<Item>, render_item: &dyn Fn(&Item) -> Markup) -> Markup {
        let lists = [
            ("New", None, &changes.new),
            ("Gone, because evidence was left out", Some(Status::Flagged), &changes.withdrawn),
            ("Settled", Some(Status::Passed), &changes.settled),
            (STILL_OPEN_TITLE, None, &changes.still_open),
        ];
        html! {
            @for (title, status, items) in lists {
                (self.render_list(title, status, items.len(), &|index| items.get(index).map(render_item)))
            }
        }
    }

    fn render_list(
        &self,
        title: &str,
        status: Option<Status>,
        row_count: usize,
        render_row: &dyn Fn(usize) -> Option<Markup>,
    ) -> Markup {
        let (shown_count, complete_source) = match (self.target, title == STILL_OPEN_TITLE) {
            (OutputTarget::Screen, true) => (MAX_STILL_OPEN_ROWS, "The downloaded comparison"),
            (OutputTarget::Screen, false) => (MAX_SCREEN_ROWS, "The downloaded comparison"),
            (OutputTarget::Terminal, true) => (MAX_STILL_OPEN_ROWS, "--json"),
            _ => (row_count, ""),
        };
        let heading = format!("{title} ({row_count})");
        html! {
            @if row_count > 0 {
                h3 { @match status { Some(status) => (status.render_label(&heading)), None => (heading) } }
                ul class="hc-rows" { @for row in (0..shown_count).filter_map(render_row) { li { (row) } } }
                @if shown_count < row_count {
                    p class="hc-quiet" { "And " (row_count - shown_count) " more. " (complete_source) " has them all." }
                }
            }
        }
    }

    fn render_key(&self, key: Hex32) -> Markup {
        let keys = &self.comparison.keys;
        let description = keys.get(keys.partition_point(|other| other.key < key)).filter(|other| other.key == key);
        render_sentence(&self.key_labels.format_label(key, description))
    }

    fn render_record(&self, record: &ComparedRecord) -> Markup {
        html! {
            p { (render_case_prefix(&record.case_id)) (render_sentence(&record.summary)) }
            p class="hc-quiet" {
                "Id " (render_literal(record.event_id.as_deref().unwrap_or("absent")))
                @if let Some(key) = record.public_key { " · " (self.render_key(key)) }
                @if let Some(time) = &record.signed_at { " · " (render_timestamp(time)) }
                @if let Some(pack) = &record.pack { " · " (render_value(pack)) }
            }
        }
    }

    fn render_item(&self, item: &ComparedItem) -> Markup {
        html! {
            p { (render_case_prefix(&item.case_id)) (render_sentence(&item.detail)) }
            p class="hc-quiet" {
                code { (item.code.as_str()) }
                @if let Some(key) = item.public_key { " · " (self.render_key(key)) }
            }
        }
    }

    fn render_need(&self, need: &ComparedItem) -> Markup {
        html! {
            p {
                (render_case_prefix(&need.case_id)) "Ask "
                @if let Some(key) = need.public_key { (self.render_key(key)) " " }
                "for " (render_sentence(&need.detail)) "."
            }
        }
    }
}

fn render_section(title: &str, lists: Markup) -> Markup {
    html! { @if !lists.0.is_empty() { h2 { (title) } (lists) } }
}

fn render_delivery(result: &DeliveryResult) -> Markup {
    let status = match Status::from_verdict(result.verdict) {
        Status::Passed if !result.passed => Status::Unchecked,
        status => status,
    };
    html! {
        p { (status.render_label(&format!("{}.", result.title))) " " (render_sentence(&result.headline)) }
        @if !result.unread_packs.is_empty() {
            p {
                (Status::Unchecked.render_label("Not compared:")) " the records of "
                (render_sentence(&format_truncated_list(result.unread_packs.iter().cloned())))
                ", whose seal or body could not be verified."
            }
        }
    }
}

fn render_case_prefix(case_id: &Option<String>) -> Markup {
    html! { @if let Some(case_id) = case_id { strong { (render_value(case_id)) ":" } " " } }
}

fn render_case(case: &ComparedCase) -> Markup {
    let format_status = |status: Option<CaseStatus>| status.map_or("absent", CaseStatus::as_str).replace('_', " ");
    html! {
        p { (render_case_prefix(&case.case_id)) (render_sentence(&case.headline)) }
        p class="hc-quiet" { "Old: " (format_status(case.old_status)) " · New: " (format_status(case.new_status)) }
    }
}
