//! Locates the keys in a text, and the values that look like damaged keys.

use std::ops::Range;

use super::hex_groups::{KEY_DIGIT_COUNT, MIN_STANDALONE_LENGTH, is_hex, read_hex_sequence};
use super::notation::{decode_base64, decode_binary_key, decode_jwk, decode_pem_body};
use super::{KeyError, measure_prefix};
use crate::crypto::Digest;
use crate::json::Document;
use crate::util::hex::decode_hex;

/// Shorter hex words and base64 tokens are ordinary text.
const MIN_HEX_LENGTH: usize = 16;
const MIN_BASE64_LENGTH: usize = 28;
/// An IBAN has at most 34 characters, and a UUID has 32 digits.
const MIN_GROUPED_HEX_LENGTH: usize = 36;
/// The shortest prefix before an ellipsis that counts as an abbreviated key.
const MIN_ABBREVIATION_LENGTH: usize = 4;
/// The length of 32 bytes in base64, without padding.
const KEY_BASE64_LENGTH: usize = 43;

/// A key, or a value that may have been meant as one.
pub(super) struct Candidate {
    pub(super) range: Range<usize>,
    pub(super) key: Result<Digest, KeyError>,
    /// A JWK's `kid`, or an SSH key's comment.
    pub(super) embedded_name: Option<String>,
    /// Whether the value is so unlike a key that it may be a reference number.
    pub(super) is_ambiguous: bool,
}

impl Candidate {
    fn new(text_length: usize, key: Result<Digest, KeyError>) -> Self {
        Self { range: 0..text_length, key, embedded_name: None, is_ambiguous: false }
    }
}

pub(super) fn find_candidates(text: &str) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    // `token_end` ensures that each base64 token is examined once, from its start.
    let (mut offset, mut token_end) = (0, 0);
    while let Some(remaining_text) = text.get(offset..).filter(|remaining_text| !remaining_text.is_empty()) {
        let is_token_start = offset >= token_end;
        if is_token_start {
            token_end = offset + measure_prefix(remaining_text, is_base64_character);
        }
        let candidate = read_pem(remaining_text)
            .or_else(|| read_jwk(remaining_text))
            .or_else(|| read_ssh_line(remaining_text))
            .or_else(|| is_token_start.then(|| read_base64(remaining_text))?)
            .or_else(|| read_hex(remaining_text));
        let length =
            candidate.as_ref().map_or_else(|| measure_skipped_text(remaining_text), |candidate| candidate.range.end);
        candidates.extend(candidate.map(|candidate| Candidate { range: offset..offset + length, ..candidate }));
        offset += length;
    }
    candidates
}

/// Measures a URL, a word or one character. A URL often contains an id that is not a key.
fn measure_skipped_text(text: &str) -> usize {
    match text.starts_with("://") {
        true => measure_prefix(text, |character| character.is_ascii_graphic() && !",;|\"".contains(character)),
        false => measure_prefix(text, |character| character.is_ascii_alphanumeric()).max(text.ceil_char_boundary(1)),
    }
}

fn is_base64_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '+' | '/' | '-' | '_')
}

fn read_pem(text: &str) -> Option<Candidate> {
    const HEADER: &str = "-----BEGIN PUBLIC KEY-----";
    const FOOTER: &str = "-----END PUBLIC KEY-----";
    let Some(following_text) = text.strip_prefix(HEADER) else {
        return text.starts_with("-----BEGIN ").then(|| Candidate::new(text.len(), Err(KeyError::OtherPemLabel)));
    };
    Some(match following_text.split_once(FOOTER) {
        Some((body, _)) => Candidate::new(HEADER.len() + body.len() + FOOTER.len(), decode_pem_body(body)),
        None => Candidate::new(text.len(), Err(KeyError::Damaged("PEM"))),
    })
}

/// Reads an innermost JSON object that has a `kty`, so that a JWK Set yields each of its keys.
fn read_jwk(text: &str) -> Option<Candidate> {
    let members = text.strip_prefix('{')?;
    let members_length = measure_prefix(members, |character| !matches!(character, '{' | '}'));
    let object = text.get(..members_length + 2).filter(|object| object.ends_with('}') && object.contains("kty"))?;
    // A word processor curls the quotation marks, and CSV doubles them.
    let json = if object.contains(r#"""kty"""#) {
        object.replace(r#""""#, r#"""#)
    } else {
        object.replace(['“', '”'], "\"")
    };
    let Ok(document) = Document::parse_str(&json) else {
        return Some(Candidate::new(object.len(), Err(KeyError::Damaged("JWK"))));
    };
    let embedded_name = document.get_root().get_member("kid").as_non_empty_str().map(str::to_owned);
    Some(Candidate { embedded_name, ..Candidate::new(object.len(), decode_jwk(document.get_root())) })
}

/// Reads `ssh-ed25519 BLOB [COMMENT]`. A mail client may have wrapped the line before the blob.
fn read_ssh_line(text: &str) -> Option<Candidate> {
    let blob_text = text.strip_prefix("ssh-ed25519")?.trim_start_matches([' ', '\n']);
    let (blob, following_text) = blob_text.split_at(measure_prefix(blob_text, is_base64_character));
    if !blob.starts_with("AAAA") {
        return None;
    }
    let key = decode_base64(blob).and_then(|bytes| decode_binary_key(&bytes)).unwrap_or(Err(KeyError::Damaged("SSH")));
    let comment_text = following_text.strip_prefix(' ').unwrap_or_default();
    let (comment, _) =
        comment_text.split_at(measure_prefix(comment_text, |character| !"\n\t,;|\"".contains(character)));
    // A long word in the comment may be another key.
    let has_comment = !comment.is_empty() && comment.split(' ').all(|word| word.len() < KEY_BASE64_LENGTH);
    let length = text.len() - following_text.len() + if has_comment { comment.len() + 1 } else { 0 };
    Some(Candidate { embedded_name: has_comment.then(|| comment.trim().to_owned()), ..Candidate::new(length, key) })
}

fn read_base64(text: &str) -> Option<Candidate> {
    let (token, following_text) = text.split_at(measure_prefix(text, is_base64_character));
    let has_hex_word =
        || token.split(['-', '_', '/', '+']).any(|word| word.len() >= 32 && is_hex(word.trim_start_matches("0x")));
    // The local part of a mail's Message-ID is often random base64.
    if token.len() < MIN_BASE64_LENGTH || following_text.starts_with('@') || has_hex_word() {
        return None;
    }
    let padding_length = measure_prefix(following_text, |character| character == '=');
    // In `NAME=KEY`, the equals sign is not padding.
    if padding_length > 0 && following_text.split_at(padding_length).1.starts_with(is_base64_character) {
        return None;
    }
    let bytes = decode_base64(token).unwrap_or_default();
    let length = token.len() + padding_length;
    if let Some(key) = decode_binary_key(&bytes) {
        return Some(Candidate::new(length, key));
    }
    // Random base64 has about 40% of each letter case, unlike a long name or a path.
    let count_bytes = |predicate: fn(&u8) -> bool| token.bytes().filter(predicate).count();
    let rarer_case_count = count_bytes(u8::is_ascii_uppercase).min(count_bytes(u8::is_ascii_lowercase));
    match Digest::try_from(bytes.as_slice()) {
        Ok(key) if padding_length > 0 || rarer_case_count >= 4 => Some(Candidate::new(length, Ok(key))),
        _ if rarer_case_count < token.len() / 5 => None,
        _ if bytes.len() == 64 => Some(Candidate::new(length, Err(KeyError::PrivateKeyLength))),
        _ => Some(Candidate {
            is_ambiguous: token.len() < KEY_BASE64_LENGTH - 3,
            ..Candidate::new(length, Err(KeyError::Damaged("base64")))
        }),
    }
}

fn read_hex(text: &str) -> Option<Candidate> {
    let sequence = read_hex_sequence(text)?;
    let (digits, length) = (sequence.digits.as_str(), sequence.text_length);
    let has_decimal_digit = digits.bytes().any(|byte| byte.is_ascii_digit());
    let has_letter = digits.bytes().any(|byte| byte.is_ascii_alphabetic());
    let has_ellipsis = ["…", "..."].iter().any(|ellipsis| text.split_at(length).1.starts_with(ellipsis));
    let min_length = if sequence.group_count > 1 { MIN_GROUPED_HEX_LENGTH } else { MIN_HEX_LENGTH };
    let bytes = decode_hex(digits).unwrap_or_default();
    let key = match Digest::try_from(bytes.as_slice()) {
        Ok(key) => Ok(key),
        _ if digits.len() < MIN_STANDALONE_LENGTH && !(has_decimal_digit && has_letter) => return None,
        _ if has_ellipsis && digits.len() >= MIN_ABBREVIATION_LENGTH && is_hex(digits) => Err(KeyError::Abbreviated),
        _ if digits.len() < min_length => return None,
        _ if !is_hex(digits) => Err(KeyError::HexCharacter),
        _ if digits.len() == 2 * KEY_DIGIT_COUNT => Err(KeyError::PrivateKeyLength),
        _ => decode_binary_key(&bytes).unwrap_or(Err(KeyError::HexLength(digits.len()))),
    };
    Some(Candidate { is_ambiguous: digits.len() < MIN_STANDALONE_LENGTH, ..Candidate::new(length, key) })
}
