//! Compares the parser with serde_json, and checks that canonicalization is idempotent.
#![no_main]

use handoff_check::json::{Document, Error};
use serde_json::Value;

/// Compares two values, with numbers as doubles (RFC 8785). The keys of `right` must be in canonical order.
fn is_equivalent(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => left.as_f64() == right.as_f64(),
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| is_equivalent(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            let has_sorted_keys =
                right.keys().is_sorted_by(|left_key, right_key| left_key.encode_utf16().lt(right_key.encode_utf16()));
            let has_equivalent_member =
                |(name, value)| right.get(name).is_some_and(|other| is_equivalent(value, other));
            has_sorted_keys && left.len() == right.len() && left.iter().all(has_equivalent_member)
        }
        _ => left == right,
    }
}

/// The deepest nesting that serde_json reads.
const SERDE_JSON_MAX_DEPTH: usize = 127;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let expected = serde_json::from_slice::<Value>(bytes);
    let document = match Document::parse_exact(bytes) {
        Ok(document) => document,
        Err(error) => {
            return assert!(
                expected.is_err() || matches!(error, Error::DuplicateKey(_)),
                "the parser rejected JSON that serde_json accepts: {error}"
            );
        }
    };
    let Ok(canonical) = document.get_root().to_canonical() else { return };
    assert_eq!(Document::parse_exact(&canonical).unwrap().get_root().to_canonical().ok().as_ref(), Some(&canonical));
    if document.get_depth() <= SERDE_JSON_MAX_DEPTH {
        assert!(is_equivalent(&expected.unwrap(), &serde_json::from_slice(&canonical).unwrap()));
    }
});
