//! Extracts named public keys from text written by a person: a single value, a list, a table or a letter.
//!
//! `scanner` locates each key and each damaged key. `layout` then finds the label of each in the surrounding text.

mod error;
mod hex_groups;
mod labels;
mod layout;
mod notation;
mod scanner;

pub(crate) use error::{KeyError, LocatedKeyError};
pub(crate) use notation::{contains_private_key, decode_binary_key};

use crate::crypto::Digest;
use crate::util::hex::decode_hex_array;
use crate::util::text::truncate_text;
use labels::Label;

/// A public key or key id, with the name that the text gives it.
pub(crate) struct NamedKey {
    pub(crate) name: Option<String>,
    pub(crate) key: Digest,
}

/// Parses text that holds exactly one key, in any notation, with an optional name.
pub(crate) fn parse_single_key(text: &str) -> Result<NamedKey, KeyError> {
    if let Some(result) = parse_canonical_key(text) {
        return result;
    }
    match <[_; 1]>::try_from(parse_key_text(text).map_err(|located_error| located_error.error)?) {
        Ok([entry]) => Ok(entry),
        Err(entries) if entries.is_empty() => Err(KeyError::NoKey),
        Err(entries) => Err(KeyError::MultipleKeys(entries.len())),
    }
}

/// The part of `parse_single_key` that reads `HEX` and `NAME=HEX`. Returns `None` for any other text.
pub(crate) fn parse_canonical_key(text: &str) -> Option<Result<NamedKey, KeyError>> {
    let entry = parse_canonical_entry(text).filter(|_| !contains_private_key(text))?;
    let is_private = entry.name.as_deref().is_some_and(|name| Label::new(name).denotes_private_key());
    Some(if is_private { Err(KeyError::PrivateLabel) } else { Ok(entry) })
}

/// Returns every key of `text` in order, including duplicates, or the first error.
pub(crate) fn parse_key_text(text: &str) -> Result<Vec<NamedKey>, LocatedKeyError> {
    let text = normalize_text(text);
    if let Some(line_number) = notation::find_private_key_line(&text) {
        return Err(LocatedKeyError { line_number, error: KeyError::PrivateKey });
    }
    let text = remove_comments(&text);
    layout::resolve_keys(&text, scanner::find_candidates(&text))
}

/// Parses `HEX` or `NAME=HEX`, the format that reports and saved lists use. The name is taken verbatim.
fn parse_canonical_entry(text: &str) -> Option<NamedKey> {
    let (name, hex) = text.rsplit_once('=').unwrap_or(("", text));
    let key = decode_hex_array(hex.trim())?;
    Some(NamedKey { name: Some(truncate_text(name.trim())).filter(|name| !name.is_empty()), key })
}

/// Removes invisible characters, and maps line breaks, spaces, hyphens and full-width forms to ASCII.
fn normalize_text(text: &str) -> String {
    let normalize_character = |character: char| match character {
        '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => None,
        '\u{feff}' | layout::PLACEHOLDER => None,
        '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\t' => Some('\t'),
        '\u{2010}' | '\u{2011}' => Some('-'),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0),
        _ if character.is_control() => None,
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character),
    };
    text.replace("\r\n", "\n").chars().filter_map(normalize_character).collect()
}

/// Empties each line that starts with `#` or `//`, so that a commented-out key is not pinned.
fn remove_comments(text: &str) -> String {
    let is_comment = |line: &str| match line.trim_start().strip_prefix('#') {
        // `#1 Assessor` is a list number, and `#,Name,Key` is a table header.
        Some(rest) => {
            let first_word = rest.split(|character: char| !character.is_alphanumeric()).next().unwrap_or_default();
            first_word.parse::<u8>().is_err() && !rest.starts_with([',', ';'])
        }
        // A base64 key can start with two slashes.
        None => {
            line.trim_start().starts_with("//")
                && notation::decode_base64(line.trim()).is_none_or(|bytes| bytes.len() != 32)
        }
    };
    text.split('\n').map(|line| if is_comment(line) { "" } else { line }).collect::<Vec<_>>().join("\n")
}

/// The length in bytes of the longest prefix of `text` whose characters all satisfy `predicate`.
fn measure_prefix(text: &str, predicate: fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(predicate).len()
}
