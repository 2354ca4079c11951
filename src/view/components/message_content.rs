//! Renders message content and the differences between the sent and received versions.

use maud::{Markup, html};

use super::inline::{format_byte_count, render_literal};
use super::table::{render_cells, render_table};
use crate::json::format::reformat_json;
use crate::report::{Excerpt, Message};
use crate::util::text::format_count;
use crate::view::escape::{escape_control_characters, escape_multiline_text};

/// Values up to this length are shown without highlighting. In longer values the differing range is highlighted.
const MAX_UNHIGHLIGHTED_BYTES: usize = 24;

/// Maximum number of differing fields that a collapsed ledger row shows.
const MAX_INLINE_DIFFERENCES: usize = 3;

/// Renders the content of `message`, or both versions if the sent and received content differ.
pub(crate) fn render_message_content(message: &Message) -> Markup {
    // If no field differs, the difference is in the serialization, which indenting would hide.
    let should_indent = message.received_content.is_none() || !message.differences.is_empty();
    let is_sender_version = !message.matched && !message.sent.is_empty();
    html! {
        @if let Some(sent_excerpt) = &message.content {
            (render_excerpt(if is_sender_version { "As sent" } else { "The message" }, sent_excerpt, should_indent))
        }
        @if let Some(received_excerpt) = &message.received_content {
            (render_excerpt("As received", received_excerpt, should_indent))
        } @else if message.content.is_none() {
            p class="hc-quiet" { "Its content is not here, or does not hash to the signed value." }
        }
    }
}

fn render_excerpt(label: &str, content: &Excerpt, should_indent: bool) -> Markup {
    let is_compact_json = content.text.starts_with("{\"") && !content.text.contains('\n');
    let text = escape_multiline_text(&content.text);
    let text = if should_indent && is_compact_json { indent_json(&text) } else { text };
    html! {
        p class="hc-quiet" {
            (label) ", " (format_byte_count(content.size)) @if content.truncated { ", of which this is the start" } ":"
        }
        pre dir="ltr" { (text) @if content.truncated { "…" } }
    }
}

/// Indents compact `json`, which may be truncated at any character.
fn indent_json(json: &str) -> String {
    String::from_utf8_lossy_owned(reformat_json(json, Some("  ")))
}

pub(crate) fn render_field_name(path: &str) -> Markup {
    if path.is_empty() {
        html! { "the whole message" }
    } else {
        render_literal(path)
    }
}

pub(crate) fn has_short_differences(message: &Message) -> bool {
    let mut values =
        message.differences.iter().flat_map(|difference| [&difference.sent, &difference.received]).flatten();
    message.differences.len() <= MAX_INLINE_DIFFERENCES
        && values.all(|value| value.len() <= 2 * MAX_UNHIGHLIGHTED_BYTES)
}

/// Renders the table of fields whose sent and received values differ.
pub(crate) fn render_differences(message: &Message) -> Markup {
    const COLUMNS: &[&str] = &["Field", "Sent", "Received"];
    let rows = html! {
        @for difference in &message.differences {
            @let (sent_value, received_value) = (difference.sent.as_deref(), difference.received.as_deref());
            @let contents = [render_field_name(&difference.path), render_value_diff(sent_value, received_value), render_value_diff(received_value, sent_value)];
            tr { (render_cells(COLUMNS, &contents)) }
        }
    };
    html! {
        @if !message.differences.is_empty() { (render_table("hc-differences", COLUMNS, &html! { tbody { (rows) } })) }
        @if message.more_differences > 0 {
            p class="hc-quiet" { "And " (format_count(message.more_differences, "more differing field")) "." }
        }
    }
}

/// Renders `value`. If it is long and mostly equal to `other_value`, highlights the range that differs.
fn render_value_diff(value: Option<&str>, other_value: Option<&str>) -> Markup {
    let Some(value) = value else { return html! { em { "absent" } } };
    let other_value = other_value.unwrap_or_default();
    let (prefix, remainder) =
        value.split_at(compute_common_prefix_length(&mut value.chars(), &mut other_value.chars()));
    let other_remainder = other_value.get(prefix.len()..).unwrap_or_default();
    let (changed_text, suffix) = remainder.split_at(
        remainder.len()
            - compute_common_prefix_length(&mut remainder.chars().rev(), &mut other_remainder.chars().rev()),
    );
    if value.len() <= MAX_UNHIGHLIGHTED_BYTES || changed_text.is_empty() || changed_text.len() > value.len() / 2 {
        return render_literal(value);
    }
    html! { code { bdi { (escape_control_characters(prefix)) mark { (escape_control_characters(changed_text)) } (escape_control_characters(suffix)) } } }
}

/// Returns the length in bytes of the common prefix of `left` and `right`, in whole characters.
fn compute_common_prefix_length(left: &mut dyn Iterator<Item = char>, right: &mut dyn Iterator<Item = char>) -> usize {
    left.zip(right).take_while(|(left, right)| left == right).map(|(character, _)| character.len_utf8()).sum()
}
