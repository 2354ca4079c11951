//! The fields that link a record to its predecessor in a hash chain.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::crypto::compute_sha256;
use crate::json::Value;

/// The chain fields of one record. Keys and hashes are compared as strings, without decoding.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct ChainLink {
    pub(super) signer: String,
    pub(super) hash: String,
    /// `None` for a record that is withheld, and so may belong to any chain.
    pub(super) chain_key: Option<String>,
    /// `None` for the first record of a chain.
    pub(crate) previous_hash: Option<String>,
}

impl ChainLink {
    pub(crate) fn parse_link(envelope: Value<'_>, record: Value<'_>, bytes: &[u8]) -> Option<Box<Self>> {
        let chain_key = record.get_member("context").get_member("chain_key").as_non_empty_str()?;
        envelope.get_member("event_id").as_non_empty_str()?;
        Some(Box::new(Self {
            signer: envelope.get_member("public_key").as_non_empty_str()?.to_owned(),
            hash: const_hex::encode(compute_sha256(bytes)),
            chain_key: Some(chain_key.to_owned()),
            previous_hash: record
                .get_member("previous_hash")
                .as_non_empty_str()
                .filter(|hash| *hash != "GENESIS")
                .map(str::to_owned),
        }))
    }

    /// The link of a record that is inline in its envelope, or withheld.
    pub(crate) fn parse_without_bytes(envelope: Value<'_>, is_withheld: bool) -> Option<Box<Self>> {
        let payload = envelope.get_member("payload");
        if payload.is_present() {
            return Self::parse_link(envelope, payload, &payload.to_canonical().ok()?);
        }
        let (signer, hash) =
            (envelope.get_member("public_key").as_str()?, envelope.get_member("payload_hash").as_str()?);
        is_withheld
            .then(|| Box::new(Self { signer: signer.into(), hash: hash.into(), chain_key: None, previous_hash: None }))
    }
}
