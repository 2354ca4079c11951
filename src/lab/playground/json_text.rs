//! Parses the JSON that a user types, and locates its errors by line and column.

use serde_json::Value;

use crate::json::{Document, Error};

/// Parses `text` as strict JSON that has a canonical form. The error completes "… is not valid JSON: ".
pub(super) fn parse_json_text(text: &str) -> Result<Value, String> {
    // The strict parser runs first, because `serde_json` accepts duplicate keys.
    Document::parse_exact(text.as_bytes()).map_err(|error| match error {
        Error::Syntax(offset) => format!("unexpected character at {}", format_position(text, offset)),
        Error::UnexpectedEof => format!("it ends too early, at {}", format_position(text, text.len())),
        error => error.to_string(),
    })?;
    serde_json::from_str(text).map_err(|error| error.to_string())
}

/// Formats the byte `offset` as a line and a column, both counted from 1. The column counts characters.
fn format_position(text: &str, offset: usize) -> String {
    let prefix = text.get(..text.floor_char_boundary(offset)).unwrap_or_default();
    let last_line = prefix.rsplit('\n').next().unwrap_or_default();
    format!("line {}, column {}", prefix.matches('\n').count() + 1, last_line.chars().count() + 1)
}
