//! The rule violations that the parsers detect. Each displays as the detail of a fault.

use borsh::{BorshDeserialize, BorshSerialize};
use thiserror::Error;

use crate::json;
use crate::report::Hex32;
use crate::util::static_str;

/// A violation in the structure of one item of `events`.
#[derive(Clone, Debug, Error, BorshSerialize, BorshDeserialize)]
pub(crate) enum EntryError {
    #[error("The entry has the retired member \"record_bytes\"; the current name is \"event_bytes\".")]
    RetiredMember,
    #[error("The entry's \"event_bytes\" is not a hex string.")]
    InvalidHex,
    #[error("The record in \"event_bytes\" has the member \"{0:.64}\" twice in one object.")]
    DuplicateKey(String),
}

/// The reason that an inclusion proof fails. Every entry reserves space for one, so no variant contains a hash.
#[derive(Clone, Copy, Debug, Error, BorshSerialize, BorshDeserialize)]
pub(crate) enum InclusionError {
    #[error("The entry's \"inclusion\" is missing or is not an object.")]
    Missing,
    #[error("\"inclusion.{0}\" is not allowed in this type of body.")]
    ForbiddenMember(#[borsh(deserialize_with = "static_str::read_str")] &'static str),
    #[error("\"inclusion.{0}\" does not reference a valid stamp or checkpoint of this pack.")]
    UnknownAnchor(#[borsh(deserialize_with = "static_str::read_str")] &'static str),
    #[error("\"inclusion.{0}\" is missing or is not a non-negative integer.")]
    InvalidInteger(#[borsh(deserialize_with = "static_str::read_str")] &'static str),
    #[error("\"inclusion.leaf_count\" is {actual}, but the \"leaf_count\" of its stamp or checkpoint is {expected}.")]
    LeafCountMismatch { actual: u64, expected: i64 },
    #[error("\"inclusion.leaf_hash\" is not the leaf hash of this entry's envelope.")]
    LeafHashMismatch,
    #[error("\"inclusion.audit_path\" is not an array of 32-byte hex hashes.")]
    InvalidAuditPath,
    #[error(
        "\"inclusion.audit_path\" does not lead from \"leaf_index\" {leaf_index}, with \"leaf_count\" {leaf_count}, \
         to the \"merkle_root\" of its stamp or checkpoint."
    )]
    RootMismatch { leaf_index: u64, leaf_count: u64 },
}

/// A violation in a stamp or checkpoint. Displays as a clause that follows the anchor's number.
#[derive(Clone, Debug, Error, BorshSerialize, BorshDeserialize)]
pub(crate) enum AnchorError {
    #[error("it has the same reference as number {}", .first_index + 1)]
    Duplicate { first_index: usize },
    #[error("\"{member}\" is missing or is not {expected}")]
    InvalidMember {
        #[borsh(deserialize_with = "static_str::read_str")]
        member: &'static str,
        #[borsh(deserialize_with = "static_str::read_str")]
        expected: &'static str,
    },
    #[error("\"{reference_member}\" is not {computed_hash}, the SHA-256 of \"{bytes_member}\"")]
    ReferenceMismatch {
        #[borsh(deserialize_with = "static_str::read_str")]
        reference_member: &'static str,
        #[borsh(deserialize_with = "static_str::read_str")]
        bytes_member: &'static str,
        computed_hash: Hex32,
    },
    #[error("\"stamp_bytes\" is not strict JSON: {0}")]
    InvalidJson(json::Error),
    #[error("\"stamp_bytes\" is not canonical JSON (RFC 8785)")]
    NotCanonical,
    #[error("the ranges in \"subtrees\" are malformed, or do not partition a \"leaf_count\" of {leaf_count}")]
    InvalidSubtrees { leaf_count: u64 },
    #[error("it has the retired member \"{0}\"")]
    RetiredMember(#[borsh(deserialize_with = "static_str::read_str")] &'static str),
    #[error("\"anchor_ref\" has an invalid \"kind\", \"id\" or \"ref\"")]
    InvalidWitness,
    #[error("\"envelope\" is malformed, or its signature or \"payload_hash\" does not verify")]
    InvalidEnvelope,
    #[error("\"merkle_root\" is not the \"event.merkle_root\" of its signed record")]
    RootNotSigned,
    #[error("\"audit_path\" does not lead from \"leaf\" to its \"merkle_root\"")]
    LeafNotIncluded,
}

/// A violation in the body of an export.
#[derive(Debug, Error)]
pub(super) enum ExportError {
    #[error("Its \"{0}\" is missing or malformed.")]
    InvalidMember(&'static str),
    #[error("Its \"attestations[{index}].{member}\" is missing or malformed.")]
    InvalidAttestation { index: usize, member: &'static str },
    #[error("Exports are nested through \"source_bundle\" more than {max_depth} levels deep.")]
    TooDeep { max_depth: usize },
}
