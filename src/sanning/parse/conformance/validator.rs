//! Step 4: validates a record against the field table in `schema`.

use super::event_type::{EventType, TypeSet};
use crate::json::Value;
use crate::report::{ConformanceReason, Violation};
use crate::util::hash_table::HashSet;

/// The values that a field accepts.
pub(super) enum Rule {
    /// A value that satisfies the predicate.
    Value(fn(Value<'_>) -> bool),
    /// A string that satisfies the predicate.
    String(fn(&str) -> bool),
    /// One of these strings.
    Enum(&'static [&'static str]),
    /// `null`, or a value that the inner rule accepts.
    Nullable(&'static Rule),
    Array(&'static ArrayRule),
    /// A non-empty array of distinct names of those fields that the event type allows.
    FieldNames(&'static [Field]),
    /// A non-empty object with no members other than these fields, which must be sorted by name.
    Object(&'static [Field]),
    /// A value that the inner rule accepts and that satisfies a predicate over several of its members.
    Constrained(&'static Rule, fn(Value<'_>) -> bool),
}

pub(super) struct ArrayRule {
    pub(super) min_length: usize,
    pub(super) max_length: usize,
    pub(super) has_unique_items: bool,
    pub(super) item_rule: Rule,
}

/// One member of an object. Two fields may have the same name if their `allowed_types` are disjoint.
pub(super) struct Field {
    pub(super) name: &'static str,
    pub(super) allowed_types: TypeSet,
    pub(super) required_types: TypeSet,
    pub(super) rule: Rule,
}

/// The schema reasons, in order of precedence (agent events spec §10.1).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ErrorKind {
    UnknownField,
    MissingField,
    BadValue,
}

struct SchemaError {
    kind: ErrorKind,
    /// A JSON pointer, relative to the validated value.
    pointer: String,
}

impl SchemaError {
    fn new(kind: ErrorKind) -> Self {
        Self { kind, pointer: String::new() }
    }

    fn prepend_token(self, token: &str) -> Self {
        Self { pointer: format!("/{}{}", token.replace('~', "~0").replace('/', "~1"), self.pointer), ..self }
    }
}

/// Validates `record` against `rule`. Of several errors, returns the one of highest precedence and smallest pointer.
pub(super) fn validate_record(record: Value<'_>, rule: &Rule, event_type: EventType) -> Result<(), Violation> {
    let Some(SchemaError { kind, pointer }) = find_error(record, rule, event_type) else { return Ok(()) };
    let reason = match kind {
        ErrorKind::UnknownField => ConformanceReason::UnknownField,
        ErrorKind::MissingField => ConformanceReason::MissingField,
        ErrorKind::BadValue => ConformanceReason::BadValue,
    };
    Err(Violation::new(reason, pointer))
}

/// The entries of `fields` that `event_type` allows.
pub(super) fn iter_allowed_fields(fields: &[Field], event_type: EventType) -> impl Iterator<Item = &Field> {
    fields.iter().filter(move |field| field.allowed_types.contains(event_type))
}

/// Visits values in pointer order, so the first error of each kind has the smallest pointer. The recursion follows
/// `rule`, so its depth does not depend on `value`.
fn find_error(value: Value<'_>, rule: &Rule, event_type: EventType) -> Option<SchemaError> {
    let check_condition = |is_valid: bool| (!is_valid).then(|| SchemaError::new(ErrorKind::BadValue));
    match rule {
        Rule::Value(predicate) => check_condition(predicate(value)),
        Rule::String(predicate) => check_condition(value.as_str().is_some_and(predicate)),
        Rule::Enum(names) => check_condition(value.as_str().is_some_and(|name| names.contains(&name))),
        Rule::Nullable(_) if value.is_null_or_absent() => None,
        Rule::Nullable(inner_rule) => find_error(value, inner_rule, event_type),
        Rule::Array(ArrayRule { min_length, max_length, has_unique_items, item_rule }) => {
            check_condition(is_valid_array(value, *min_length, *max_length, *has_unique_items))
                .or_else(|| find_invalid_item(value, &|item| find_error(item, item_rule, event_type).is_none()))
        }
        Rule::FieldNames(fields) => {
            let iter_names = || iter_allowed_fields(fields, event_type).map(|field| field.name);
            check_condition(is_valid_array(value, 1, iter_names().count(), true))
                .or_else(|| find_invalid_item(value, &|item| iter_names().any(|name| item.as_str() == Some(name))))
        }
        Rule::Object(_) if !value.is_object() => check_condition(false),
        Rule::Object(fields) => {
            select_error(check_condition(value.iter_members().len() > 0), find_member_error(value, fields, event_type))
        }
        Rule::Constrained(inner_rule, predicate) => {
            select_error(check_condition(predicate(value)), find_error(value, inner_rule, event_type))
        }
    }
}

/// Merges the members of `object` with `fields`. Both are sorted by UTF-16 code units, which for a comparison with an
/// ASCII field name is byte order.
fn find_member_error(object: Value<'_>, fields: &[Field], event_type: EventType) -> Option<SchemaError> {
    let (mut members, mut error) = (object.iter_members().peekable(), None);
    for field in iter_allowed_fields(fields, event_type) {
        let field_error = match members.next_if(|(name, _)| *name == field.name) {
            Some((_, member)) => find_error(member, &field.rule, event_type),
            None => field.required_types.contains(event_type).then(|| SchemaError::new(ErrorKind::MissingField)),
        };
        if let Some(field_error) = field_error {
            error = select_error(error, Some(field_error.prepend_token(field.name)));
        }
    }
    // The merge never advances past an unknown member. The fields after it appear absent, but it outranks them.
    let unknown_member = members.next().map(|(name, _)| SchemaError::new(ErrorKind::UnknownField).prepend_token(name));
    select_error(error, unknown_member)
}

/// Returns the error of higher precedence, or `earlier_error` if they are of the same kind.
fn select_error(earlier_error: Option<SchemaError>, later_error: Option<SchemaError>) -> Option<SchemaError> {
    match (earlier_error, later_error) {
        (Some(earlier_error), Some(later_error)) if later_error.kind < earlier_error.kind => Some(later_error),
        (earlier_error, later_error) => earlier_error.or(later_error),
    }
}

fn is_valid_array(value: Value<'_>, min_length: usize, max_length: usize, has_unique_items: bool) -> bool {
    // Items are compared in canonical form, in which `1` and `1.0` are equal.
    let mut seen_items = HashSet::default();
    let is_distinct = |item: Value<'_>| item.to_canonical().ok().is_none_or(|bytes| seen_items.insert(bytes));
    value.is_array()
        && (min_length..=max_length).contains(&value.iter_items().len())
        && (!has_unique_items || value.iter_items().all(is_distinct))
}

fn find_invalid_item(array: Value<'_>, is_valid_item: &dyn Fn(Value<'_>) -> bool) -> Option<SchemaError> {
    let index = array.iter_items().position(|item| !is_valid_item(item))?;
    Some(SchemaError::new(ErrorKind::BadValue).prepend_token(&index.to_string()))
}
