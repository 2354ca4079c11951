//! A `receipts-archive/1` file. Signatures make up most of the text, so they are borrowed instead of copied.

use super::bundle::{compute_key_id, deny_duplicates};
use crate::crypto::Digest;
use crate::crypto::post_quantum::{PublicKey, Scheme};
use crate::json::Value;
use crate::replay::fields::{
    BASE64, HASH, SchemaResult, deny_unknown_fields, expect_constant, parse_array, parse_object,
};
use crate::replay::receipt_checker::TripleValidity;
use crate::replay::schema_error::SchemaError;
use crate::util::group::DigestMultimap;
use crate::util::text::truncate_text;

pub(in crate::replay) const FORMAT: &str = "receipts-archive/1";

/// The members of a triple, in the order of [`Scheme::ALL`].
pub(in crate::replay) const TRIPLE_MEMBERS: [&str; 3] = ["ml_dsa_65", "falcon_512", "sphincs_sha2_128f"];

pub(super) struct Archive<'a> {
    pub graph_root: Digest,
    pub keys: Vec<KeyTriple>,
    pub seal: Signatures<'a>,
    pub receipts: Vec<Receipt<'a>>,
}

pub(super) struct Receipt<'a> {
    pub hash: Digest,
    pub fields: Vec<(&'a str, &'a str)>,
    pub signatures: Signatures<'a>,
}

/// A triple that is known to decode.
#[derive(Clone, Copy)]
pub(super) struct Signatures<'a>(Value<'a>);

pub(super) struct KeyTriple {
    /// Computed from `bytes`, so that a substituted key matches no signer's id.
    pub id: Digest,
    bytes: [Vec<u8>; 3],
}

/// A key triple expanded for verification. It uses fifteen times the memory, so only one exists at a time.
pub(super) struct Verifier {
    pub id: Digest,
    keys: [Option<PublicKey>; 3],
}

impl<'a> Archive<'a> {
    pub fn from_json(root: Value<'a>) -> SchemaResult<Self> {
        expect_constant(root, "format", FORMAT)?;
        deny_unknown_fields(root, &["format", "graph_root", "keys", "seal", "receipts"])?;
        let receipts = parse_array(root, "receipts", Receipt::from_json)?;
        deny_duplicates("receipts", &DigestMultimap::new(&receipts, |receipt| Some(receipt.hash)))?;
        Ok(Self {
            graph_root: HASH.parse_member(root, "graph_root")?,
            keys: parse_array(root, "keys", KeyTriple::from_json)?,
            seal: parse_object(root, "seal", Signatures::from_json)?,
            receipts,
        })
    }
}

impl<'a> Receipt<'a> {
    fn from_json(receipt: Value<'a>) -> SchemaResult<Self> {
        deny_unknown_fields(receipt, &["canonical_hash", "fields", "signatures"])?;
        let parse_field = |(key, value): (&'a str, Value<'a>)| {
            Ok((
                key,
                value.as_str().ok_or_else(|| SchemaError::WrongType {
                    member: format!("\"{}\"", truncate_text(key)),
                    expected: "a string",
                })?,
            ))
        };
        Ok(Self {
            hash: HASH.parse_member(receipt, "canonical_hash")?,
            fields: parse_object(receipt, "fields", |fields| fields.iter_members().map(parse_field).collect())?,
            signatures: parse_object(receipt, "signatures", Signatures::from_json)?,
        })
    }
}

impl<'a> Signatures<'a> {
    fn from_json(triple: Value<'a>) -> SchemaResult<Self> {
        parse_triple(triple).map(|_| Self(triple))
    }
}

impl KeyTriple {
    fn from_json(triple: Value) -> SchemaResult<Self> {
        let bytes = parse_triple(triple)?;
        for ((key, scheme), member) in bytes.iter().zip(Scheme::ALL).zip(TRIPLE_MEMBERS) {
            if key.len() != scheme.get_key_length() {
                return Err(SchemaError::WrongKeyLength {
                    member: member.to_string(),
                    actual: key.len(),
                    expected: scheme.get_key_length(),
                });
            }
        }
        Ok(Self { id: compute_key_id(&bytes), bytes })
    }

    pub fn to_verifier(&self) -> Verifier {
        let mut bytes = self.bytes.iter();
        let keys = Scheme::ALL.map(|scheme| bytes.next().and_then(|bytes| PublicKey::decode_key(scheme, bytes)));
        Verifier { id: self.id, keys }
    }
}

impl Verifier {
    /// Whether each of `signatures` is a valid signature of `message`.
    pub fn verify_triple(&self, message: &Digest, signatures: Signatures) -> TripleValidity {
        let mut signatures = parse_triple(signatures.0).into_iter().flatten();
        self.keys.each_ref().map(|key| {
            key.as_ref()
                .zip(signatures.next())
                .is_some_and(|(key, signature)| key.verify_signature(message, &signature))
        })
    }
}

fn parse_triple(triple: Value) -> SchemaResult<[Vec<u8>; 3]> {
    deny_unknown_fields(triple, &TRIPLE_MEMBERS)?;
    let [ml_dsa_member, falcon_member, sphincs_member] = TRIPLE_MEMBERS;
    Ok([
        BASE64.parse_member(triple, ml_dsa_member)?,
        BASE64.parse_member(triple, falcon_member)?,
        BASE64.parse_member(triple, sphincs_member)?,
    ])
}
