//! Parses JSON members of a required type, and reports the path of any that does not match.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use super::schema_error::SchemaError;
use crate::crypto::Digest;
use crate::json::Value;
use crate::util::hex::decode_lower_hex_array;
use crate::util::text::truncate_text;

pub(super) type SchemaResult<T> = Result<T, SchemaError>;

/// The required type of a JSON value, with its parser.
pub(crate) struct FieldType<T> {
    /// Completes "… is not".
    pub description: &'static str,
    pub parser: fn(Value) -> Option<T>,
}

pub(super) const TEXT: FieldType<String> =
    FieldType { description: "a string", parser: |value| value.as_str().map(str::to_owned) };
pub(super) const HASH: FieldType<Digest> =
    FieldType { description: "64 lowercase hex digits", parser: |value| decode_lower_hex_array(value.as_str()?) };
pub(super) const INTEGER: FieldType<i64> =
    FieldType { description: "an integer", parser: |value| value.as_number_text()?.parse().ok() };
pub(super) const BOOLEAN: FieldType<bool> = FieldType { description: "true or false", parser: |value| value.as_bool() };
pub(super) const BASE64: FieldType<Vec<u8>> =
    FieldType { description: "canonical padded base64", parser: |value| STANDARD.decode(value.as_str()?).ok() };

impl<T> FieldType<T> {
    /// Reads an item of an array.
    pub fn parse_item(&self, value: Value) -> SchemaResult<T> {
        (self.parser)(value).ok_or_else(|| build_type_error(value, "", self.description))
    }

    /// Parses a required member.
    pub fn parse_member(&self, object: Value, member: &str) -> SchemaResult<T> {
        let value = object.get_member(member);
        (self.parser)(value).ok_or_else(|| build_type_error(value, member, self.description))
    }

    /// Reads a member that may be null or absent.
    pub fn parse_optional_member(&self, object: Value, member: &str) -> SchemaResult<Option<T>> {
        if object.get_member(member).is_null_or_absent() {
            Ok(None)
        } else {
            self.parse_member(object, member).map(Some)
        }
    }

    /// Validates required `members` whose values no check uses.
    pub fn validate_members(&self, object: Value, members: &[&str]) -> SchemaResult<()> {
        members.iter().try_for_each(|member| self.parse_member(object, member).map(drop))
    }

    /// Validates `members` that may be null or absent, and whose values no check uses.
    pub fn validate_optional_members(&self, object: Value, members: &[&str]) -> SchemaResult<()> {
        members.iter().try_for_each(|member| self.parse_optional_member(object, member).map(drop))
    }
}

fn build_type_error(value: Value, member: &str, expected: &'static str) -> SchemaError {
    let member = member.to_owned();
    match value.as_str().or(value.as_number_text()) {
        Some(text) => SchemaError::WrongValue { member, actual: truncate_text(text), expected },
        None if value.is_present() => SchemaError::WrongType { member, expected },
        None => SchemaError::MissingMember { member },
    }
}

/// Reads a member that is an object.
pub(super) fn parse_object<'a, T>(
    parent: Value<'a>,
    member: &str,
    parser: impl FnOnce(Value<'a>) -> SchemaResult<T>,
) -> SchemaResult<T> {
    let value = parent.get_member(member);
    if !value.is_object() {
        return Err(build_type_error(value, member, "an object"));
    }
    parser(value).map_err(|error| SchemaError::Nested { path: member.to_owned(), error: Box::new(error) })
}

/// Parses an array member that may be null or absent, which gives an empty array.
pub(super) fn parse_optional_array<'a, T>(
    parent: Value<'a>,
    member: &str,
    parser: impl Fn(Value<'a>) -> SchemaResult<T>,
) -> SchemaResult<Vec<T>> {
    if parent.get_member(member).is_null_or_absent() { Ok(Vec::new()) } else { parse_array(parent, member, parser) }
}

/// Parses a required array member.
pub(super) fn parse_array<'a, T>(
    parent: Value<'a>,
    member: &str,
    parser: impl Fn(Value<'a>) -> SchemaResult<T>,
) -> SchemaResult<Vec<T>> {
    let mut items = Vec::new();
    visit_items(parent, member, &mut |item| parser(item).map(|item| items.push(item)))?;
    Ok(items)
}

/// The non-generic part of [`parse_array`].
fn visit_items<'a>(
    parent: Value<'a>,
    member: &str,
    parser: &mut dyn FnMut(Value<'a>) -> SchemaResult<()>,
) -> SchemaResult<()> {
    let value = parent.get_member(member);
    if !value.is_array() {
        return Err(build_type_error(value, member, "an array"));
    }
    let mut items = value.iter_items().enumerate();
    items.try_for_each(|(index, item)| {
        parser(item).map_err(|error| SchemaError::Nested { path: format!("{member}[{index}]"), error: Box::new(error) })
    })
}

/// Returns an error if `object` has a member that is not in `members`.
pub(super) fn deny_unknown_fields(object: Value, members: &[&str]) -> SchemaResult<()> {
    match object.iter_members().find(|(name, _)| !members.contains(name)) {
        Some((name, _)) => Err(SchemaError::UnknownMember { member: truncate_text(name) }),
        None => Ok(()),
    }
}

/// Requires a member to be exactly this string.
pub(super) fn expect_constant(object: Value, member: &str, expected_value: &'static str) -> SchemaResult<()> {
    let value = object.get_member(member);
    if value.as_str() == Some(expected_value) { Ok(()) } else { Err(build_type_error(value, member, expected_value)) }
}
