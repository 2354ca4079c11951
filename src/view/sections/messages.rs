//! The ledger: one row per message, and the files that messages describe.

use maud::{Markup, html};

use super::sequence_diagram::render_sequence_diagram;
use crate::report::Message;
use crate::util::text::format_count;
use crate::view::components::controls::render_disclosure;
use crate::view::components::inline::{format_byte_count, render_hash, render_literal, render_timestamp, render_value};
use crate::view::components::message::{
    MESSAGE_RECORDS, format_content_line, get_match_result, is_not_accepted, render_message_context,
    render_message_name,
};
use crate::view::components::message_content::{has_short_differences, render_differences, render_message_content};
use crate::view::components::paginated_list::{PaginatedList, render_list};
use crate::view::components::panel::{Panel, PanelSummary};
use crate::view::components::party::render_party;
use crate::view::components::section_writer::SectionWriter;
use crate::view::components::status::Status;
use crate::view::components::table::render_cells;
use crate::view::context::{OutputTarget, View};
use crate::view::report_index::collect_indices;

pub(crate) const MESSAGES: PaginatedList = PaginatedList {
    name: "messages",
    row_noun: "message",
    initial_row_count: 8,
    class: "hc-ledger",
    columns: &["No.", "From", "To", "Case", "Signed", "Result"],
    get_items: |view, _| collect_indices(view.report.messages.len()),
    render_row: render_message_row,
};

/// The messages that describe files, those with a file absent first.
pub(crate) const DESCRIBED_FILES: PaginatedList = PaginatedList {
    name: "described",
    row_noun: "message",
    initial_row_count: 4,
    class: "hc-rows",
    columns: &[],
    get_items: |view, _| {
        let (mut incomplete_indices, mut complete_indices) = (Vec::new(), Vec::new());
        for (index, message) in view.report.messages.iter().enumerate().filter(|(_, message)| !message.files.is_empty())
        {
            let is_complete = message.files.iter().all(|file| file.matched_size == Some(file.size));
            if is_complete { &mut complete_indices } else { &mut incomplete_indices }.push(index);
        }
        [incomplete_indices, complete_indices].concat()
    },
    render_row: |view, _, item_index| {
        let message = view.report.messages.get(item_index)?;
        Some(
            html! { li { p class="hc-quiet" { (render_message_name(view, message)) } (render_message_context(message)) (render_list(view, &FILES_OF_MESSAGE, item_index)) } },
        )
    },
};

pub(crate) const FILES_OF_MESSAGE: PaginatedList = PaginatedList {
    name: "files",
    row_noun: "file",
    initial_row_count: 5,
    class: "hc-plain",
    columns: &[],
    get_items: |view, message_index| {
        collect_indices(view.report.messages.get(message_index).map_or_default(|message| message.files.len()))
    },
    render_row: render_file_row,
};

pub(crate) const PANEL: Panel =
    Panel { id: "messages", title: "Messages", summarize: summarize_messages, sections: &[write_messages_section] };

type MessagePredicate<'a> = &'a dyn Fn(&Message) -> bool;

fn summarize_messages(view: &View) -> Option<PanelSummary> {
    let messages = Some(&view.report.messages).filter(|messages| !messages.is_empty())?;
    let has_wrong_file = |message: &Message| message.files.iter().any(|file| file.has_length_mismatch());
    let problems: [(Status, &str, MessagePredicate); 4] = [
        (Status::Failed, "whose two sides differ", &|message| !message.matched && !message.failed_checks.is_empty()),
        (Status::Failed, "with a file of the wrong length", &has_wrong_file),
        (Status::Absent, "with no match", &|message| !message.matched),
        (Status::Flagged, "that the receiver did not accept", &is_not_accepted),
    ];
    let worst_problem = problems.into_iter().find_map(|(status, description, is_affected)| {
        let count = Some(messages.iter().filter(|message| is_affected(message)).count()).filter(|count| *count > 0)?;
        Some(PanelSummary::new(Some(status), count, format!("{} {description}", format_count(count, "message"))))
    });
    let summary = worst_problem.unwrap_or_else(|| {
        PanelSummary::new(
            Some(Status::Passed),
            messages.len(),
            format!("{} matched", format_count(messages.len(), "message")),
        )
    });
    Some(PanelSummary { is_open: true, ..summary })
}

fn write_messages_section(writer: &mut SectionWriter) {
    let view = writer.view;
    if view.report.messages.is_empty() {
        return;
    }
    writer.write_heading("messages", "Messages");
    if view.target != OutputTarget::Terminal {
        writer.write_block(render_sequence_diagram(view));
    }
    writer.write_aside(
        "A message matches when two different keys name each other and sign the same hash and number. Stated names, \
         and all times, are only what the files say.",
    );
    writer.write_list(&MESSAGES, 0);
    if view.report.messages.iter().any(|message| !message.files.is_empty()) {
        writer.write_subheading("Files that messages describe");
        writer.write_list(&DESCRIBED_FILES, 0);
    }
}

fn render_message_row(view: &View, _: usize, item_index: usize) -> Option<Markup> {
    let message = view.report.messages.get(item_index)?;
    let (status, result_label) = get_match_result(message);
    let result = html! {
        (status.render_label(&result_label))
        @match message.outcome {
            Some("accepted") => { " " small { "accepted" } }
            Some(outcome) => { " " small { (Status::Flagged.render_label(&format!("receiver: {outcome}"))) } }
            None => {}
        }
    };
    let contents = [
        html! { (message.sequence) },
        render_party(view, message.sender),
        render_party(view, message.receiver),
        message.case_id.as_deref().map_or_default(render_value),
        message.signed_at.as_deref().map_or_default(render_timestamp),
        result,
    ];
    // Long differences go in the collapsed part of the row. The finding card shows them expanded.
    let has_inline_differences = has_short_differences(message);
    let disclosure_body = html! {
        @if !has_inline_differences { (render_differences(message)) }
        @if !view.report.redacted { (render_message_content(message)) }
        (render_list(view, &MESSAGE_RECORDS, item_index))
    };
    let has_content = message.content.is_some() || message.received_content.is_some();
    Some(html! {
        tbody {
            tr { (render_cells(MESSAGES.columns, &contents)) }
            tr class="hc-under" {
                td colspan=(contents.len()) {
                    // Print has the whole excerpt.
                    @if let Some(line) = format_content_line(message).filter(|_| view.target != OutputTarget::Print) {
                        p class="hc-message-context" { (render_literal(&line)) }
                    }
                    @if has_inline_differences { (render_differences(message)) }
                    (render_disclosure(view, if has_content { "Message and records" } else { "Records" }, disclosure_body))
                }
            }
        }
    })
}

fn render_file_row(view: &View, message_index: usize, item_index: usize) -> Option<Markup> {
    let file = view.report.messages.get(message_index)?.files.get(item_index)?;
    Some(html! {
        li {
            p {
                @match file.matched_file {
                    Some(_) if file.has_length_mismatch() => (Status::Failed.render_label("Wrong length:")),
                    Some(_) => (Status::Passed.render_label("Here:")),
                    None => (Status::Absent.render_label("Absent:")),
                }
                " " (render_value(file.name.as_deref().unwrap_or("a file with no name"))) ", " (format_byte_count(file.size))
                @if let Some(input_name) = file.matched_file.as_ref().filter(|input_name| Some(*input_name) != file.name.as_ref()) {
                    ", given as " (render_value(input_name))
                }
            }
            p { (render_hash(file.sha256)) }
        }
    })
}
