//! Parsers and validators for Sanning's field formats (envelope spec §2).

use borsh::{BorshDeserialize, BorshSerialize};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use crate::crypto::Digest;
use crate::json::Value;
use crate::util::hex::{decode_hex_array, decode_lower_hex_array};

const MAX_URI_LENGTH: usize = 2048;
const MAX_IDENTIFIER_LENGTH: usize = 128;

/// A timestamp from the evidence, as text and as Unix time.
#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub(crate) struct Timestamp {
    pub(crate) text: String,
    pub(crate) unix_seconds: i64,
}

impl Timestamp {
    /// Accepts a valid UTC date and time, from year 1, with no leap second.
    pub(crate) fn parse_value(value: Value<'_>) -> Option<Self> {
        let text = value.as_str().filter(|text| has_timestamp_format(text) && text.get(17..19) != Some("60"))?;
        let time = OffsetDateTime::parse(text, &Rfc3339).ok().filter(|time| time.year() >= 1)?;
        Some(Self { text: crate::util::text::truncate_text(text), unix_seconds: time.unix_timestamp() })
    }
}

/// `YYYY-MM-DDTHH:MM:SS[.f+]Z`, whether or not such a day exists.
pub(crate) fn has_timestamp_format(text: &str) -> bool {
    let Some((date_time, fraction)) = text.strip_suffix('Z').and_then(|text| text.split_at_checked(19)) else {
        return false;
    };
    matches_template(date_time, "9999-99-99T99:99:99")
        && (fraction.is_empty() || fraction.strip_prefix('.').is_some_and(is_digits))
}

/// A lowercase UUID of version 4.
pub(crate) fn is_event_id(text: &str) -> bool {
    matches_template(text, "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx")
}

/// In the template, 9 is a digit, x a lowercase hex digit, and y one of 8, 9, a and b.
fn matches_template(text: &str, template: &str) -> bool {
    let matches_byte = |(byte, template_byte): (u8, u8)| match template_byte {
        b'9' => byte.is_ascii_digit(),
        b'x' => matches!(byte, b'0'..=b'9' | b'a'..=b'f'),
        b'y' => matches!(byte, b'8' | b'9' | b'a' | b'b'),
        _ => byte == template_byte,
    };
    text.len() == template.len() && text.bytes().zip(template.bytes()).all(matches_byte)
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether every byte of `text` is an ASCII letter, a digit, or in `extra_bytes`.
pub(crate) fn has_only_allowed_bytes(text: &str, extra_bytes: &[u8]) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || extra_bytes.contains(&byte))
}

/// A case id, or a string in a subject.
pub(crate) fn is_identifier(text: &str) -> bool {
    (1..=MAX_IDENTIFIER_LENGTH).contains(&text.len()) && has_only_allowed_bytes(text, b"_.:-")
}

pub(crate) fn is_uri(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once(':') else { return false };
    text.len() <= MAX_URI_LENGTH
        && scheme.starts_with(|first_char: char| first_char.is_ascii_alphabetic())
        && has_only_allowed_bytes(scheme, b"+.-")
        && has_only_allowed_bytes(rest, b"-._~:/?#[]@!$&'()*+,;=%")
}

/// Whether `value` is `major_version`, with or without a minor number.
pub(crate) fn is_version_of(value: Value<'_>, major_version: &str) -> bool {
    let minor_suffix = value.as_str().and_then(|version| version.strip_prefix(major_version));
    minor_suffix
        .is_some_and(|minor_suffix| minor_suffix.is_empty() || minor_suffix.strip_prefix('.').is_some_and(is_digits))
}

/// 64 hex digits in either letter case.
pub(crate) fn parse_hex32(value: Value<'_>) -> Option<Digest> {
    decode_hex_array(value.as_str()?)
}

/// 64 lowercase hex digits.
pub(crate) fn parse_lower_hex32(value: Value<'_>) -> Option<Digest> {
    decode_lower_hex_array(value.as_str()?)
}

/// Whether `value` is absent, or is a string that satisfies `predicate`.
pub(crate) fn is_absent_or_valid(value: Value<'_>, predicate: impl FnOnce(&str) -> bool) -> bool {
    !value.is_present() || value.as_str().is_some_and(predicate)
}

/// A string value, truncated for inclusion in a report.
pub(crate) fn read_truncated_string(value: Value<'_>) -> Option<String> {
    value.as_str().map(crate::util::text::truncate_text)
}

/// The name of the first rule whose flag is false.
pub(crate) fn find_invalid_field<const N: usize>(rules: [(&'static str, bool); N]) -> Option<&'static str> {
    rules.into_iter().find_map(|(name, is_valid)| (!is_valid).then_some(name))
}
