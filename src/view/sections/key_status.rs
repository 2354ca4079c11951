//! The lines of the summary about signing keys.

use maud::{Markup, html};

use crate::report::{CommonCheck, Report};
use crate::util::text::format_count;
use crate::view::components::controls::{render_button, render_section_link};
use crate::view::components::inline::{render_sentence, render_value, select_plural_form};
use crate::view::components::party::render_stated_name;
use crate::view::components::status::Status;
use crate::view::context::View;
use crate::view::report_index::is_expected;

/// Renders the summary line about the signing keys.
pub(crate) fn render_key_status(view: &View) -> Markup {
    let report = view.report;
    let key_count_label = format_count(report.keys.len(), "key");
    let expected_count = report.keys.iter().filter(|key| is_expected(report, key)).count();
    let unexpected_count = report.keys.len() - expected_count;
    let skipped_check = report.checks_not_performed.iter().find(|check| check.code == CommonCheck::SignerTrusted);
    html! {
        @if report.pinned_keys.is_empty() && unexpected_count == 0 {
            (Status::Unchecked.render_label("Not pinned.")) " Every key here is one that you gave."
            (render_button(view, "keys", "Pin them"))
        } @else if report.pinned_keys.is_empty() {
            (Status::Unchecked.render_label("Not checked.")) " Who holds "
            @if report.keys.len() == 1 { "the key" } @else { "the " (key_count_label) } " is not known"
            @if expected_count > 0 { "; you compared " (expected_count) " and pinned none" } "."
            (render_button(view, "keys", "Add expected keys"))
        } @else {
            @if report.has_unexpected_keys() {
                (Status::Failed.render_label("Not as expected.")) " " (unexpected_count) " of " (key_count_label)
                (select_plural_form(unexpected_count, " is", " are")) " not pinned."
                (render_section_link(view, "keys", "See which"))
            } @else if let Some(check) = skipped_check {
                (Status::Unchecked.render_label("Not settled.")) " " (render_sentence(&check.detail))
            } @else {
                (Status::Passed.render_label("As expected.")) " Signed only by keys you pinned (" (key_count_label) ")."
            }
            (render_button(view, "keys", "Change"))
        }
    }
}

/// Renders warnings for mismatches between the user's keys and the evidence that no check covers.
pub(crate) fn render_key_warnings(view: &View) -> Vec<Markup> {
    [render_unmatched_key_warning(view), render_swapped_name_warning(view)].into_iter().flatten().collect()
}

fn render_unmatched_key_warning(view: &View) -> Option<Markup> {
    let (first_key, other_keys) = view.report.unmatched_keys.split_first()?;
    Some(html! {
        strong { @if other_keys.is_empty() { "A key you gave has no match." } @else { "Keys you gave have no match." } }
        " Nothing here is signed by "
        (render_value(&view.index.key_labels.format_label(first_key.key, Some(first_key))))
        @if !other_keys.is_empty() { ", or by " (other_keys.len()) " more that you gave" } "."
    })
}

fn render_swapped_name_warning(view: &View) -> Option<Markup> {
    let Report { keys, unmatched_keys, .. } = view.report;
    let given_names: Vec<_> = keys.iter().chain(unmatched_keys).filter_map(|key| key.given_name.as_deref()).collect();
    let is_given_name = |stated_name: &str| given_names.iter().any(|name| name.eq_ignore_ascii_case(stated_name));
    let mut name_pairs = keys.iter().filter_map(|key| key.given_name.as_deref().zip(key.stated_name.as_deref()));
    let (given_name, stated_name) = name_pairs.find(|(given_name, stated_name)| {
        !given_name.eq_ignore_ascii_case(stated_name) && is_given_name(stated_name)
    })?;
    Some(html! {
        strong { "Your names may be crossed." } " The key that you call " (render_value(given_name)) " has the name "
        (render_stated_name(view, stated_name)) ", which is your name for another."
    })
}
