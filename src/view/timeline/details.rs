//! The details of an open row: each record's marks, content, files and fields.

use maud::{Markup, html};

use super::content::{MAX_IMAGE_BYTES, render_field_table, render_raw_json, render_save_button, render_text};
use super::fields::FieldList;
use super::{ContentReader, Timeline, render_mark};
use crate::report::record_index::{Attachment, IndexedRecord};
use crate::report::{ContentStatus, Kind, RecordCategory};
use crate::view::components::controls::render_code;
use crate::view::components::inline::{format_byte_count, render_hash, render_literal, render_sentence, render_value};
use crate::view::components::party::render_location;
use crate::view::context::{OutputTarget, RenderContext, View};

/// Longer JSON is previewed as text.
const MAX_PREVIEW_BYTES: usize = 256 << 10;
const MAX_LISTED_ATTACHMENTS: usize = 50;
/// A preview hashes its whole file, so later attachments can only be saved.
const MAX_PREVIEWED_ATTACHMENTS: usize = 5;

const CHANGED_CONTENT_TEXT: &str =
    "The file has changed or moved since it was checked, so its content is not shown. Check the files again.";

impl Timeline<'_> {
    pub(crate) fn render_details(
        self,
        record_indices: &[usize],
        context: &RenderContext,
        reader: &mut dyn ContentReader,
    ) -> String {
        let view = View::new(self.report, context, OutputTarget::Screen);
        let markup = html! {
            @for record in record_indices.iter().filter_map(|index| self.index.records.get(*index)) {
                div class="hc-record" {
                    @if record_indices.len() > 1 { p { strong { (render_sentence(&record.row.summary)) } } }
                    @for (mark, code) in record.marks.iter().filter_map(|mark| Some((mark, mark.code?))) {
                        p { (render_mark(mark)) ". " (code.get_explanation().description) " " (render_code(&view, code)) }
                    }
                    (render_content(record, reader))
                    (render_attachments(self.index.get_attachments(record), reader))
                    (self.render_record_fields(&view, record))
                }
            }
        };
        markup.into_string()
    }

    fn render_record_fields(self, view: &View, record: &IndexedRecord) -> Markup {
        let (row, json) = (&record.row, String::from_utf8_lossy(&record.json_bytes));
        let is_sanning = !matches!(self.report.kind, Kind::ReplayGraph | Kind::H33CaseBundle);
        let definitions = [
            ("Agent", Some(self.labels.render_actor(record.actor_index))),
            ("Key", row.public_key.map(render_hash)),
            ("Type", row.event_type.as_deref().map(render_literal)),
            ("Id", row.event_id.as_deref().map(render_literal)),
            ("Case", row.case_id.as_deref().map(render_value)),
            ("Time, as stated", row.signed_at.as_deref().map(render_value)),
            ("Location", is_sanning.then(|| render_location(view, row.pack_index, Some(row.record_index)))),
        ];
        html! {
            details open[record.content_index.is_none()] {
                summary { @if row.verified { "The signed record" } @else { "The record, which is not verified" } }
                table class="hc-fields" {
                    @for (term, description) in definitions {
                        @if let Some(description) = description { tr { th scope="row" { (term) } td { (description) } } }
                    }
                }
                @match FieldList::parse_json(&json) {
                    Some(list) => {
                        details { summary { "All fields" } (render_field_table(&list)) }
                        @if is_sanning { (render_raw_json(&json)) }
                    }
                    None => @if !json.is_empty() { (render_text(&json, false)) },
                }
            }
        }
    }
}

fn render_content(record: &IndexedRecord, reader: &mut dyn ContentReader) -> Markup {
    let Some(content_index) = record.content_index else {
        let reason = match record.row.content_status {
            ContentStatus::Differs => {
                "The content given for this record does not have the signed hash, so it is not shown."
            }
            ContentStatus::Withheld => "The pack says that this record's content is withheld.",
            ContentStatus::Absent => "This record's content is not among these files.",
            ContentStatus::Matched => "This record's content is left out.",
            ContentStatus::NotChecked if record.row.verified => "This record commits to no content.",
            ContentStatus::NotChecked => "No content is shown, because no verified signature covers it.",
        };
        return html! { p class="hc-quiet" { (reason) } };
    };
    let Some(content) = reader.read_prefix(content_index, MAX_PREVIEW_BYTES) else {
        return html! { p { (CHANGED_CONTENT_TEXT) } };
    };
    let format_default_name =
        || format!("{}.{}", record.row.event_id.as_deref().unwrap_or("content"), content.get_extension());
    let file_name = record.title.file_name.clone().unwrap_or_else(format_default_name);
    let noun = if record.title.category == RecordCategory::Message { "The message" } else { "The content" };
    html! {
        p class="hc-quiet" { (noun) ", " (format_byte_count(content.size)) ", has the signed hash." }
        (content.render_preview(content_index))
        p { (render_save_button(content_index, &file_name, record.title.file_name.is_some())) }
    }
}

fn render_attachments(attachments: &[Attachment], reader: &mut dyn ContentReader) -> Markup {
    html! {
        @for (position, attachment) in attachments.iter().take(MAX_LISTED_ATTACHMENTS).enumerate() {
            div class="hc-attachment" { (render_attachment(attachment, position < MAX_PREVIEWED_ATTACHMENTS, reader)) }
        }
        @if attachments.len() > MAX_LISTED_ATTACHMENTS {
            p class="hc-quiet" { "These are the first " (MAX_LISTED_ATTACHMENTS) " of " (attachments.len()) " files." }
        }
    }
}

fn render_attachment(attachment: &Attachment, has_preview: bool, reader: &mut dyn ContentReader) -> Markup {
    let name = attachment.name.as_deref().or(attachment.matched_path.as_deref());
    let heading = html! { "File" @if let Some(name) = name { " " strong { (render_value(name)) } } };
    let Some(content_index) = attachment.content_index else {
        return html! { p { (heading) " is not among these files. Its hash is " (render_hash(attachment.hash)) "." } };
    };
    let (size, save_button) =
        (reader.get_size(content_index), render_save_button(content_index, name.unwrap_or_default(), true));
    let content =
        (has_preview && size <= MAX_IMAGE_BYTES).then(|| reader.read_prefix(content_index, MAX_PREVIEW_BYTES));
    html! {
        @if let Some(None) = content {
            p { (heading) ". " (CHANGED_CONTENT_TEXT) }
        } @else {
            p { (heading) ", " (format_byte_count(size)) ", has the recorded hash." }
            @if let Some(Some(content)) = content { (content.render_preview(content_index)) }
            p { (save_button) }
        }
    }
}
