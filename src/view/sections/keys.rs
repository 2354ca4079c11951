//! The keys that signed or sealed the evidence, compared with the keys that the user expects.

use maud::{Markup, html};

use super::key_status::render_key_warnings;
use super::witnesses::write_witnesses_section;
use crate::report::{Kind, WitnessStatus};
use crate::util::sort::sort_indices;
use crate::util::text::format_count;
use crate::view::components::inline::{render_hash, render_value};
use crate::view::components::paginated_list::PaginatedList;
use crate::view::components::panel::{Panel, PanelSummary};
use crate::view::components::party::render_stated_name;
use crate::view::components::section_writer::SectionWriter;
use crate::view::components::status::Status;
use crate::view::context::View;
use crate::view::report_index::is_expected;

/// `keys` followed by `unmatched_keys`, indexed as one list. Expected keys sort last.
pub(crate) const KEYS: PaginatedList = PaginatedList {
    name: "keys",
    row_noun: "key",
    initial_row_count: 6,
    class: "hc-rows",
    columns: &[],
    get_items: |view, _| {
        let report = view.report;
        let get_sort_key = |index: usize| report.keys.get(index).map(|key| is_expected(report, key));
        sort_indices(report.keys.len() + report.unmatched_keys.len(), &|left, right| {
            get_sort_key(left).cmp(&get_sort_key(right))
        })
    },
    render_row: render_key_row,
};

pub(crate) const PANEL: Panel = Panel {
    id: "keys",
    title: "Keys and time",
    summarize: summarize_keys,
    sections: &[write_keys_section, write_witnesses_section],
};

fn summarize_keys(view: &View) -> Option<PanelSummary> {
    let report = view.report;
    if report.keys.is_empty() && report.witnesses.is_empty() && report.claims.is_empty() {
        return None;
    }
    let key_count_label = format_count(report.keys.len(), "key");
    let unexpected_count = report.keys.iter().filter(|key| !is_expected(report, key)).count();
    let warning_count = render_key_warnings(view).len();
    let (status, count, key_description) = match () {
        () if report.has_unexpected_keys() => {
            (Status::Failed, unexpected_count, format!("{unexpected_count} of {key_count_label} not pinned"))
        }
        () if warning_count > 0 => {
            (Status::Flagged, warning_count, format!("{} on your keys", format_count(warning_count, "warning")))
        }
        () if report.pinned_keys.is_empty() || report.has_unconfirmed_pins() => {
            (Status::Unchecked, report.keys.len(), format!("{key_count_label} not confirmed"))
        }
        () => (Status::Unchecked, report.keys.len(), format!("{key_count_label} as pinned")),
    };
    Some(match report.count_witnesses(WitnessStatus::Differs) {
        0 => PanelSummary::new(Some(status), count, format!("{key_description}, time not checked")),
        differing_count => {
            let failure_count = differing_count + if status == Status::Failed { count } else { 0 };
            let description = format!("{} not as published, {key_description}", format_count(differing_count, "stamp"));
            PanelSummary::new(Some(Status::Failed), failure_count, description)
        }
    })
}

pub(super) fn write_keys_section(writer: &mut SectionWriter) {
    if !writer.view.report.keys.is_empty() {
        writer.write_heading("keys", "Keys");
        writer.write_aside(
            "Anyone can make evidence that passes under keys of their own, with any names. Compare each key, in \
             full, with one you got from its holder by another route.",
        );
        writer.write_list(&KEYS, 0);
    }
}

fn render_key_row(view: &View, _: usize, item_index: usize) -> Option<Markup> {
    let unmatched_key =
        item_index.checked_sub(view.report.keys.len()).and_then(|index| view.report.unmatched_keys.get(index));
    let key = unmatched_key.or(view.report.keys.get(item_index))?;
    let (signed_noun, sealed_noun) = match view.report.kind {
        Kind::ReplayGraph => ("node", "graph"),
        kind if kind.is_sanning() => ("record", "pack"),
        _ => ("record", "report"),
    };
    let status_markup = match (is_expected(view.report, key), view.report.pinned_keys.is_empty()) {
        _ if unmatched_key.is_some() => Status::Absent.render_label("You gave it; it signed nothing here"),
        (true, _) if key.signed + key.sealed == 0 => {
            Status::Unchecked.render_label("Expected; no signature by it was verified")
        }
        (true, true) => Status::Passed.render_label("Same as the key you gave"),
        (true, false) => Status::Passed.render_label("Pinned"),
        (false, true) => Status::Unchecked.render_label("Holder not known"),
        (false, false) => Status::Failed.render_label("Not among your pinned keys"),
    };
    Some(html! {
        li {
            p class="hc-spread" {
                span {
                    @if let Some(given_name) = &key.given_name { strong { (render_value(given_name)) } " " }
                    @if let Some(stated_name) = &key.stated_name { (render_stated_name(view, stated_name)) " " }
                    @if key.signed > 0 { "Signed " (format_count(key.signed, signed_noun)) ". " }
                    @if key.sealed > 0 { "Sealed " (format_count(key.sealed, sealed_noun)) ". " }
                }
                (status_markup)
            }
            p class="hc-spread" {
                (render_hash(key.key))
                @if view.has_controls() && unmatched_key.is_none() {
                    button type="button" data-action="name-key" data-key=(key.key.to_string())
                        aria-label={ "Compare or name key " (view.index.key_labels.abbreviate_key(key.key)) } { "Compare or name" }
                }
            }
        }
    })
}
