//! The name, match result and records of one message.

use maud::{Markup, html};

use super::inline::{render_definition, render_hash, render_literal, render_timestamp, render_value};
use super::message_content::{render_differences, render_field_name};
use super::paginated_list::PaginatedList;
use super::party::{render_key, render_location, render_party};
use super::status::Status;
use crate::report::{Code, Difference, HandoffRecord, Message, PairCheck, Side};
use crate::util::text::{format_count, format_list, truncate_to_length};
use crate::view::context::View;

/// Maximum number of characters of a differing value that the summary quotes.
const MAX_QUOTED_CHARACTERS: usize = 40;
const MAX_CONTENT_LINE_CHARACTERS: usize = 72;

/// The records on both sides of one message.
pub(crate) const MESSAGE_RECORDS: PaginatedList = PaginatedList {
    name: "records",
    row_noun: "record",
    initial_row_count: 4,
    class: "hc-records",
    columns: &[],
    get_items: |view, message_index| {
        view.report.messages.get(message_index).map_or_default(|message| [&*message.sent, &*message.received].concat())
    },
    render_row: |view, _, item_index| {
        Some(html! { li { (render_record(view, view.report.handoff_records.get(item_index)?)) } })
    },
};

/// Returns the status and label for the comparison of the sent and received records of `message`.
pub(crate) fn get_match_result(message: &Message) -> (Status, String) {
    if message.matched {
        (Status::Passed, "Matches".to_owned())
    } else if !message.failed_checks.is_empty() {
        let fault_labels: Vec<_> =
            message.failed_checks.iter().map(|check| describe_failed_check(*check).to_owned()).collect();
        let mut result_label = format_list(&fault_labels);
        result_label.get_mut(..1).map(str::make_ascii_uppercase);
        (Status::Failed, result_label)
    } else if message.received.is_empty() {
        (Status::Absent, "Sender's record only".to_owned())
    } else if message.sent.is_empty() {
        (Status::Absent, "Receiver's record only".to_owned())
    } else {
        (Status::Absent, "No match".to_owned())
    }
}

pub(crate) fn is_not_accepted(message: &Message) -> bool {
    message.outcome.is_some_and(|outcome| outcome != "accepted")
}

fn describe_failed_check(check: Code) -> &'static str {
    match check {
        _ if check == PairCheck::MessageHash => "content differs",
        _ if check == PairCheck::Sequence => "number differs",
        _ if check == PairCheck::SelfHandoff => "one key on both sides",
        _ => "another key is named",
    }
}

pub(crate) fn render_message_name(view: &View, message: &Message) -> Markup {
    html! {
        "Message " (message.sequence) " from " (render_party(view, message.sender)) " to " (render_party(view, message.receiver))
    }
}

/// The start of the content of `message`, on one line.
pub(crate) fn format_content_line(message: &Message) -> Option<String> {
    let text = message.content.as_ref()?.text.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(truncate_to_length(&text, MAX_CONTENT_LINE_CHARACTERS))
}

/// Renders what distinguishes `message` from others with the same number and parties: its case, time and content.
pub(crate) fn render_message_context(message: &Message) -> Markup {
    let parts = [
        message.case_id.as_deref().map(render_value),
        message.signed_at.as_deref().map(render_timestamp),
        format_content_line(message).as_deref().map(render_literal),
    ];
    html! {
        p class="hc-message-context" {
            @for (index, part) in parts.iter().flatten().enumerate() { @if index > 0 { " · " } (part) }
        }
    }
}

/// Renders the one-sentence summary of an unmatched message.
pub(crate) fn render_mismatch_summary(view: &View, message: &Message) -> Markup {
    let render_quoted_value = |text: &str| render_literal(&truncate_to_length(text, MAX_QUOTED_CHARACTERS));
    let short_difference = message.differences.first().and_then(|difference| {
        let (sent_value, received_value) = (difference.sent.as_ref()?, difference.received.as_ref()?);
        let is_short = sent_value.len().max(received_value.len()) <= MAX_QUOTED_CHARACTERS;
        is_short.then(|| (difference.path.rsplit('.').next().unwrap_or_default(), sent_value, received_value))
    });
    let other_difference_count = (message.differences.len() + message.more_differences).saturating_sub(1);
    html! {
        (render_message_name(view, message)) ": "
        @if let Some((field, sent_value, received_value)) = short_difference {
            (render_field_name(field)) " was sent as " (render_quoted_value(sent_value)) " and received as " (render_quoted_value(received_value))
            @if other_difference_count > 0 { ", with " (format_count(other_difference_count, "other difference")) }
        } @else if message.sent.is_empty() || message.received.is_empty() {
            "only the " @if message.sent.is_empty() { "receiver" } @else { "sender" } "'s record was found"
        } @else {
            (get_match_result(message).1.to_ascii_lowercase())
        }
        "."
    }
}

/// Renders the field differences if both versions of `message` are available, and otherwise the two hashes.
/// Omits a single difference with both values, which the detail of the message's finding quotes.
pub(crate) fn render_comparison(view: &View, message: &Message) -> Markup {
    let is_already_quoted = matches!(&*message.differences, [Difference { sent: Some(_), received: Some(_), .. }]);
    let get_first_record = |side: &[usize]| view.report.handoff_records.get(*side.first()?);
    html! {
        @if let (Some(sent_record), Some(received_record)) = (get_first_record(&message.sent), get_first_record(&message.received)) {
            @if !is_already_quoted { (render_differences(message)) }
            @if message.differences.is_empty() && sent_record.message_hash != received_record.message_hash {
                dl class="hc-facts" {
                    (render_definition("Sent", render_hash(sent_record.message_hash))) (render_definition("Received", render_hash(received_record.message_hash)))
                }
                @if !view.report.redacted && (message.content.is_none() || message.received_content.is_none()) {
                    p class="hc-quiet" { "To see what differs, ask both sides for the message's content." }
                }
            }
        }
    }
}

/// Renders every field of `record`, including the full message hash.
fn render_record(view: &View, record: &HandoffRecord) -> Markup {
    let (verb, direction) = if record.side == Side::Sent { ("Sent", " to ") } else { ("Received", " from ") };
    html! {
        p { strong { (verb) } " · " (render_location(view, record.pack_index, Some(record.record_index))) }
        p class="hc-quiet" {
            "Number " (record.sequence) ", by " (render_key(view, record.signer)) (direction)
            (render_key(view, record.counterparty))
            @if let Some(case_id) = &record.case_id { " · " (render_value(case_id)) }
            @if let Some(signed_at) = &record.signed_at { " · " (render_timestamp(signed_at)) }
            @if let Some(outcome) = record.outcome { " · " (outcome) }
        }
        @if let Some(id) = &record.event_id { p class="hc-quiet" { "Record id " (render_literal(id)) } }
        p class="hc-quiet" { "Message hash " (render_hash(record.message_hash)) }
    }
}
