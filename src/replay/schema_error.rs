//! Why a replay graph, archive or H33 artifact does not match its schema.

use crate::json;
use crate::report::Hex32;

/// Displays as a clause, such as `nodes[2].tenant_id is not a string`. Text from evidence is already truncated.
/// `member` is empty for an item of an array, whose path [`SchemaError::Nested`] supplies.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum SchemaError {
    #[error(transparent)]
    Json(#[from] json::Error),
    #[error("{member} is missing")]
    MissingMember { member: String },
    #[error("{member} is not {expected}")]
    WrongType { member: String, expected: &'static str },
    #[error("{member} is \"{actual}\", which is not {expected}")]
    WrongValue { member: String, actual: String, expected: &'static str },
    #[error("\"{member}\" is not a member of this format")]
    UnknownMember { member: String },
    #[error("{member} is {actual} bytes, not {expected}")]
    WrongKeyLength { member: String, actual: usize, expected: usize },
    #[error("{member} is empty")]
    EmptyArray { member: &'static str },
    #[error("{member} has {hash} twice")]
    DuplicateHash { member: &'static str, hash: Hex32 },
    #[error("{UNPUBLISHED_ARCHIVE_REASON}")]
    UnpublishedArchive,
    #[error("signed_payload_b64 holds no valid payload: {0}")]
    Payload(Box<SchemaError>),
    #[error("{}", join_path(.path, .error))]
    Nested { path: String, error: Box<SchemaError> },
}

/// Why an archive in H33's own format is not read, as a clause.
pub(super) const UNPUBLISHED_ARCHIVE_REASON: &str =
    "it names h33-receipts-archive-v0.1, whose layout H33 has not published";

fn join_path(path: &str, error: &SchemaError) -> String {
    let clause = error.to_string();
    format!("{path}{}{clause}", if clause.starts_with(' ') { "" } else { "." })
}
