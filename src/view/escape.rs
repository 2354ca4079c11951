//! Escapes characters in untrusted text that a terminal or browser would interpret.

use std::fmt::Write;

/// Replaces control characters, line breaks and bidi marks in `text` with their code points, as in `<U+202E>`.
pub fn escape_control_characters(text: &str) -> String {
    escape_characters(text, &[])
}

/// Like [`escape_control_characters`], but preserves line feeds and tabs.
pub(super) fn escape_multiline_text(text: &str) -> String {
    escape_characters(&text.replace("\r\n", "\n"), &['\n', '\t'])
}

fn escape_characters(text: &str, allowed_characters: &[char]) -> String {
    let mut escaped_text = String::with_capacity(text.len());
    for character in text.chars() {
        if is_invisible_control(character) && !allowed_characters.contains(&character) {
            // Writing to a string cannot fail.
            let _ = write!(escaped_text, "<U+{:04X}>", u32::from(character));
        } else {
            escaped_text.push(character);
        }
    }
    escaped_text
}

/// Whether `character` is invisible and can move or hide text. Excludes joiners, which scripts and emoji need.
fn is_invisible_control(character: char) -> bool {
    matches!(
        character,
        '\0'..='\u{1f}'
            | '\u{7f}'..='\u{9f}'
            | '\u{61c}'
            | '\u{200b}'
            | '\u{200e}'
            | '\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{feff}'
            | '\u{fff9}'..='\u{fffb}'
            | '\u{e0000}'..='\u{e007f}'
    )
}
