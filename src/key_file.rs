//! Reads a file of expected keys.

use crate::input::decode_text;
use crate::key_text::{self, KeyError, LocatedKeyError, NamedKey};
use crate::options::ExpectedKey;
use crate::report::{Hex32, Refusal, RefusalCode};
use crate::util::hash_table::HashMap;

/// The maximum size of a key file, in bytes.
pub const MAX_KEY_FILE_SIZE: usize = 1 << 20;

const MAX_KEY_COUNT: usize = 2000;

/// The magic numbers of zip (Word, Excel, OpenDocument), legacy Office, PDF and RTF files.
const DOCUMENT_SIGNATURES: [&[u8]; 4] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf"];

/// Returns each distinct key in a list, a table or a letter, in order. The result is never empty.
///
/// # Errors
///
/// `invalid_key`, naming `file_name` and the line, if the file has no key, a damaged key or a private key.
pub fn parse_key_file(file_name: &str, bytes: &[u8]) -> Result<Vec<ExpectedKey>, Refusal> {
    let build_refusal = |cause: String| Refusal::new(RefusalCode::InvalidKey, format!("{file_name}{cause}."));
    let mut keys: Vec<ExpectedKey> = Vec::new();
    let mut index_by_key = HashMap::default();
    for NamedKey { name, key } in parse_entries(bytes).map_err(build_refusal)? {
        let index = *index_by_key.entry(key).or_insert(keys.len());
        match keys.get_mut(index) {
            Some(first_entry) => first_entry.name = first_entry.name.take().or(name),
            None => keys.push(ExpectedKey { name, key: Hex32(key) }),
        }
    }
    match keys.len() {
        0 => Err(build_refusal(format!(" {}", KeyError::NoKey))),
        1..=MAX_KEY_COUNT => Ok(keys),
        key_count => Err(build_refusal(format!(" has {key_count} keys, and the limit is {MAX_KEY_COUNT}"))),
    }
}

/// Returns a refusal if `text` contains a private key. Call it before printing a message that quotes user input.
pub fn reject_private_key(text: &str) -> Result<(), Refusal> {
    match key_text::contains_private_key(text) {
        true => Err(Refusal::new(RefusalCode::InvalidKey, format!("An argument {}.", KeyError::PrivateKey))),
        false => Ok(()),
    }
}

/// An error is the text that follows the file name.
fn parse_entries(bytes: &[u8]) -> Result<Vec<NamedKey>, String> {
    if bytes.len() > MAX_KEY_FILE_SIZE {
        return Err(format!(" is larger than {} MiB, the limit for a key file", MAX_KEY_FILE_SIZE >> 20));
    }
    if DOCUMENT_SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
        return Err(" is a document or an archive. Save the keys as plain text or CSV".to_owned());
    }
    // Check the hex form as well, for a binary DER file.
    let der_key = match key_text::contains_private_key(&const_hex::encode(bytes.get(..16).unwrap_or_default())) {
        true => Some(Err(KeyError::PrivateKey)),
        false => key_text::decode_binary_key(bytes),
    };
    if let Some(result) = der_key {
        return result.map(|key| vec![NamedKey { name: None, key }]).map_err(|error| format!(" {error}"));
    }
    let text = decode_text(bytes.to_vec()).ok_or(" is not UTF-8 or UTF-16 text. Save it as UTF-8, or as CSV UTF-8")?;
    key_text::parse_key_text(&text)
        .map_err(|LocatedKeyError { line_number, error }| format!(", line {line_number}, {error}"))
}
