//! Reads and modifies JSON by pointer (RFC 6901). Indexing would panic on a structure that a test has corrupted.

use serde_json::Value;

use crate::crypto::compute_sha256;
use crate::json::Document;

/// Returns the RFC 8785 form of `value`, or `None` if it exceeds the nesting limit.
pub fn to_canonical(value: &Value) -> Option<Vec<u8>> {
    Document::parse_str(&serde_json::to_string(value).ok()?).ok()?.get_root().to_canonical().ok()
}

/// The bytes to hash or sign. A value with no canonical form is signed as empty, which no verifier accepts.
pub(super) fn to_signing_bytes(value: &Value) -> Vec<u8> {
    to_canonical(value).unwrap_or_default()
}

pub(super) fn compute_sha256_hex(bytes: &[u8]) -> String {
    const_hex::encode(compute_sha256(bytes))
}

pub(super) fn get_value_at<'a>(value: &'a Value, pointer: &str) -> &'a Value {
    value.pointer(pointer).unwrap_or(&Value::Null)
}

pub(super) fn get_string_at<'a>(value: &'a Value, pointer: &str) -> &'a str {
    get_value_at(value, pointer).as_str().unwrap_or_default()
}

/// Replaces the value at `pointer`, or adds it if its parent is an object.
pub(super) fn set_value_at(value: &mut Value, pointer: &str, new_value: impl Into<Value>) {
    if let Some(old_value) = value.pointer_mut(pointer) {
        *old_value = new_value.into();
    } else if let Some((parent, name)) = pointer.rsplit_once('/')
        && let Some(Value::Object(members)) = value.pointer_mut(parent)
    {
        members.insert(name.to_owned(), new_value.into());
    }
}

pub(super) fn remove_value_at(value: &mut Value, pointer: &str) -> Option<Value> {
    let (parent, name) = pointer.rsplit_once('/')?;
    match value.pointer_mut(parent)? {
        Value::Object(members) => members.shift_remove(name),
        Value::Array(items) => name.parse().ok().filter(|index| *index < items.len()).map(|index| items.remove(index)),
        _ => None,
    }
}

/// Sets the member at the dotted `path`, creating any missing parent object. Changes nothing if a parent is no object.
pub(super) fn set_value_at_path(value: &mut Value, path: &str, new_value: impl Into<Value>) {
    let member = path.split('.').try_fold(value, |parent, name| {
        Some(parent.as_object_mut()?.entry(name).or_insert_with(|| Value::Object(Default::default())))
    });
    if let Some(member) = member {
        *member = new_value.into();
    }
}
