//! The string formats of `sanning.agent/1` (agent events spec §4.1). Each predicate accepts exactly the strings that
//! the published pattern and length bounds accept. Lengths count Unicode scalar values, as JSON Schema does.

use crate::sanning::parse::fields::{has_only_allowed_bytes, has_timestamp_format, is_digits, is_uri};

/// 1 to `max_length` characters, none of them an ASCII control character.
pub(super) fn is_printable(text: &str, max_length: usize) -> bool {
    (1..=max_length).contains(&text.chars().count()) && !text.bytes().any(|byte| byte.is_ascii_control())
}

pub(super) fn is_provider_id(text: &str) -> bool {
    (1..=256).contains(&text.len()) && has_only_allowed_bytes(text, b"_.:-")
}

/// Exactly `digit_count` lowercase hex digits.
pub(super) fn is_lower_hex(text: &str, digit_count: usize) -> bool {
    // `fold` has no early exit, so the compiler vectorises it.
    text.len() == digit_count
        && text.bytes().fold(true, |is_hex, byte| is_hex & matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

pub(super) fn is_salt(text: &str) -> bool {
    is_lower_hex(text, 32)
}

/// An OpenTelemetry trace or span id of `digit_count` digits. The all-zero id is invalid.
pub(super) fn is_otel_id(text: &str, digit_count: usize) -> bool {
    is_lower_hex(text, digit_count) && text.bytes().any(|byte| byte != b'0')
}

/// A URI that locates content. A `data:` URI embeds the content instead.
pub(super) fn is_content_ref(text: &str) -> bool {
    is_uri(text)
        && text.split_once(':').is_some_and(|(scheme, path)| !path.is_empty() && !scheme.eq_ignore_ascii_case("data"))
}

/// A UTC time with at most nine fraction digits. The day is not checked against the length of the month.
pub(super) fn is_utc_time(text: &str) -> bool {
    let is_in_range = |offset: usize, min: &str, max: &str| {
        text.get(offset..offset + 2).is_some_and(|digits| min <= digits && digits <= max)
    };
    text.len() <= 30
        && has_timestamp_format(text)
        && is_in_range(5, "01", "12")
        && is_in_range(8, "01", "31")
        && is_in_range(11, "00", "23")
        && is_in_range(14, "00", "59")
        && is_in_range(17, "00", "59")
}

/// Dot-separated segments of `a-z`, `0-9` and `_`, each of which starts with a letter (§5.11).
pub(super) fn is_dotted_name(text: &str) -> bool {
    text.len() <= 64 && text.split('.').all(|segment| is_lowercase_name(segment, u8::is_ascii_lowercase, b"_"))
}

/// An npm name with an optional `@scope/`, or a PyPI name.
pub(super) fn is_package_name(text: &str) -> bool {
    let is_name = |name: &str| {
        name.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric) && has_only_allowed_bytes(name, b"._-")
    };
    text.len() <= 214
        && match text.strip_prefix('@').and_then(|scoped_name| scoped_name.split_once('/')) {
            Some((scope, name)) => is_lowercase_name(scope, u8::is_ascii_alphanumeric, b"._-") && is_name(name),
            None => is_name(text),
        }
}

/// A Semantic Versioning 2.0.0 version of at most 64 characters.
pub(super) fn is_semver(text: &str) -> bool {
    let is_build_identifier = |identifier: &str| !identifier.is_empty() && has_only_allowed_bytes(identifier, b"-");
    let is_prerelease_identifier =
        |identifier: &str| is_build_identifier(identifier) && (!is_digits(identifier) || is_decimal(identifier));
    let (version, build) = split_suffix(text, '+');
    let (release, prerelease) = split_suffix(version, '-');
    text.len() <= 64
        && release.split('.').count() == 3
        && release.split('.').all(is_decimal)
        && prerelease.is_none_or(|identifiers| identifiers.split('.').all(is_prerelease_identifier))
        && build.is_none_or(|identifiers| identifiers.split('.').all(is_build_identifier))
}

/// `sanning.agent/MAJOR` or `sanning.agent/MAJOR.MINOR`, each number from 1 to 999,999,999 (§2).
pub(super) fn is_schema_version(text: &str) -> bool {
    let is_version_number = |number: &str| number.len() <= 9 && number != "0" && is_decimal(number);
    let numbers = text.strip_prefix("sanning.agent/").map(|numbers| split_suffix(numbers, '.'));
    numbers.is_some_and(|(major, minor)| is_version_number(major) && minor.is_none_or(is_version_number))
}

/// ASCII digits with no leading zero.
fn is_decimal(text: &str) -> bool {
    is_digits(text) && (text == "0" || !text.starts_with('0'))
}

/// Lowercase letters, digits and `extra_bytes`, with a first byte that satisfies `is_valid_first_byte`.
fn is_lowercase_name(text: &str, is_valid_first_byte: fn(&u8) -> bool, extra_bytes: &[u8]) -> bool {
    text.as_bytes().first().is_some_and(is_valid_first_byte)
        && has_only_allowed_bytes(text, extra_bytes)
        && !text.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// Splits `text` at the first `separator`, if it has one.
fn split_suffix(text: &str, separator: char) -> (&str, Option<&str>) {
    text.split_once(separator).map_or((text, None), |(prefix, suffix)| (prefix, Some(suffix)))
}
