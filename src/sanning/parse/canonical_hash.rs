//! The SHA-256 of a JSON value's canonical form.

use sha2::{Digest as _, Sha256};

use super::fields::read_truncated_string;
use crate::crypto::Digest;
use crate::json::Value;
use crate::report::Hex32;

/// Returns `None` if `value` has no canonical form.
pub(super) fn compute_canonical_hash(value: Value<'_>) -> Option<Digest> {
    let mut hasher = Sha256::new();
    value.stream_canonical(&mut |bytes| hasher.update(bytes)).ok()?;
    Some(hasher.finalize().into())
}

/// Formats a mismatch between `declared_hash` and `computed_hash`.
pub(super) fn format_hash_mismatch(subject: &str, declared_hash: Value<'_>, computed_hash: Option<Digest>) -> String {
    match computed_hash.map(Hex32) {
        Some(hash) => format!(
            "{subject} hashes to {hash}, not to the stated {}.",
            read_truncated_string(declared_hash).unwrap_or_default()
        ),
        None => format!("{subject} has no canonical form."),
    }
}
