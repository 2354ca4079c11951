//! Renders verified content. Text is escaped, whatever it contains, and only a raster image is decoded.

use maud::{Markup, html};

use super::ContentPrefix;
use super::fields::FieldList;
use crate::json::format::reformat_json;
use crate::util::path::split_path;
use crate::util::text::truncate_to_length;
use crate::view::components::inline::render_value;
use crate::view::escape::{escape_control_characters, escape_multiline_text};

/// The most characters of one field or one text that a preview shows.
const MAX_VALUE_CHARACTERS: usize = 2000;
const MAX_TEXT_CHARACTERS: usize = 20_000;

/// A browser decodes an image whole.
pub(super) const MAX_IMAGE_BYTES: u64 = 16 << 20;

/// What a preview can show, detected from the bytes and never from a name or type that the evidence states.
pub(super) enum ContentKind<'a> {
    Text(&'a str),
    /// With its file extension.
    RasterImage(&'static str),
    Pdf,
    Binary,
}

impl ContentPrefix {
    pub(super) fn detect_kind(&self) -> ContentKind<'_> {
        match self.bytes.as_slice() {
            [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1a, b'\n', ..] => ContentKind::RasterImage("png"),
            [0xff, 0xd8, 0xff, ..] => ContentKind::RasterImage("jpg"),
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => ContentKind::RasterImage("gif"),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => ContentKind::RasterImage("webp"),
            [b'%', b'P', b'D', b'F', b'-', ..] => ContentKind::Pdf,
            bytes => {
                // Truncation can split the last character.
                let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
                let is_text =
                    bytes.len() - text.len() <= if self.is_truncated() { 3 } else { 0 } && !text.contains('\0');
                if is_text { ContentKind::Text(text.trim_start_matches('\u{feff}')) } else { ContentKind::Binary }
            }
        }
    }

    fn is_truncated(&self) -> bool {
        (self.bytes.len() as u64) < self.size
    }

    /// The extension for saving content that has no name.
    pub(super) fn get_extension(&self) -> &'static str {
        match self.detect_kind() {
            ContentKind::Text(text) if text.starts_with(['{', '[']) => "json",
            ContentKind::Text(_) => "txt",
            ContentKind::RasterImage(extension) => extension,
            ContentKind::Pdf => "pdf",
            ContentKind::Binary => "bin",
        }
    }

    pub(super) fn render_preview(&self, content_index: usize) -> Markup {
        html! {
            @match self.detect_kind() {
                ContentKind::Text(text) => @match FieldList::parse_json(text).filter(|_| !self.is_truncated()) {
                    Some(list) => { (render_field_table(&list)) (render_raw_json(text)) }
                    None => (render_text(text, self.is_truncated())),
                },
                ContentKind::RasterImage(_) if self.size <= MAX_IMAGE_BYTES => {
                    canvas hidden role="img" aria-label="The image in this file" data-content=(content_index) {}
                    p class="hc-quiet" hidden { "This browser could not decode the image." }
                }
                _ => p class="hc-quiet" { "Only text and pictures are shown here. Save the file to open it." },
            }
        }
    }
}

pub(super) fn render_field_table(list: &FieldList) -> Markup {
    html! {
        table class="hc-fields" {
            @for (path, value) in &list.fields {
                tr {
                    th scope="row" { @if path.is_empty() { "Value" } @else { (render_value(path)) } }
                    td { bdi { (escape_multiline_text(&truncate_to_length(value, MAX_VALUE_CHARACTERS))) } }
                }
            }
        }
        @if list.is_truncated { p class="hc-quiet" { "These are the first " (list.fields.len()) " fields." } }
    }
}

pub(super) fn render_raw_json(json: &str) -> Markup {
    let indented_json = reformat_json(&truncate_to_length(json, MAX_TEXT_CHARACTERS), Some("  "));
    html! { details { summary { "Raw JSON" } (render_text(&String::from_utf8_lossy(&indented_json), false)) } }
}

pub(super) fn render_text(text: &str, is_truncated: bool) -> Markup {
    let visible_text = truncate_to_length(text, MAX_TEXT_CHARACTERS);
    html! {
        pre dir="ltr" { (escape_multiline_text(&visible_text)) }
        @if is_truncated || visible_text != text { p class="hc-quiet" { "This is only the start." } }
    }
}

/// Renders a button that saves the content under the last component of `name`, which comes from the evidence.
pub(super) fn render_save_button(content_index: usize, name: &str, shows_name: bool) -> Markup {
    let path = name.replace('\\', "/");
    let file_name = escape_control_characters(split_path(&path).1).replace(['<', '>', ':', '"', '|', '?', '*'], "_");
    let file_name = Some(file_name.trim_start_matches(['.', ' '])).filter(|name| !name.is_empty()).unwrap_or("file");
    html! {
        button type="button" data-content=(content_index) data-file-name=(file_name) {
            "Save " @if shows_name { (render_value(file_name)) } @else { "as a file" }
        }
    }
}
