//! The three post-quantum signature rules, as H33 signs: FIPS 204, round-3 Falcon and SPHINCS+ 3.1.

mod sha256_lanes;
mod sphincs;

use fn_dsa_vrfy::{DOMAIN_NONE, HASH_ID_ORIGINAL_FALCON, VerifyingKey as _, VerifyingKey512};
use ml_dsa::MlDsa65;

/// The length of a padded Falcon-512 signature. A longer one is rejected.
pub const FALCON_SIGNATURE_BYTES: usize = 666;

/// A signature scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// ML-DSA-65 (FIPS 204) with an empty context.
    MlDsa65,
    /// Falcon-512 as submitted to round 3, padded or not.
    Falcon512,
    /// SPHINCS+-SHA2-128f-simple, version 3.1.
    Sphincs128f,
}

impl Scheme {
    /// All schemes, in the order in which they are hashed and stored.
    pub const ALL: [Self; 3] = [Self::MlDsa65, Self::Falcon512, Self::Sphincs128f];

    /// The display name.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::MlDsa65 => "ML-DSA-65",
            Self::Falcon512 => "Falcon-512",
            Self::Sphincs128f => "SPHINCS+",
        }
    }

    /// The length of its public keys.
    pub fn get_key_length(self) -> usize {
        match self {
            Self::MlDsa65 => 1952,
            Self::Falcon512 => 897,
            Self::Sphincs128f => 32,
        }
    }
}

/// A public key, expanded once for any number of signatures.
pub struct PublicKey(ExpandedKey);

enum ExpandedKey {
    MlDsa(Box<ml_dsa::VerifyingKey<MlDsa65>>),
    Falcon(Box<VerifyingKey512>),
    Sphincs(Box<sphincs::PublicKey>),
}

impl PublicKey {
    /// `None` if `bytes` is not a valid key of `scheme`.
    pub fn decode_key(scheme: Scheme, bytes: &[u8]) -> Option<Self> {
        Some(Self(match scheme {
            Scheme::MlDsa65 => ExpandedKey::MlDsa(Box::new(ml_dsa::VerifyingKey::decode(bytes.try_into().ok()?))),
            Scheme::Falcon512 => ExpandedKey::Falcon(Box::new(VerifyingKey512::decode(bytes)?)),
            Scheme::Sphincs128f => ExpandedKey::Sphincs(Box::new(sphincs::PublicKey::decode_key(bytes)?)),
        }))
    }

    /// Whether `signature` is this key's signature of `message`.
    pub fn verify_signature(&self, message: &[u8], signature: &[u8]) -> bool {
        match &self.0 {
            ExpandedKey::MlDsa(key) => ml_dsa::Signature::try_from(signature)
                .is_ok_and(|signature| key.verify_with_context(message, &[], &signature)),
            ExpandedKey::Falcon(key) => {
                // The crate reads only the padded form, which is the compressed one followed by zeros.
                let mut padded_signature = [0; FALCON_SIGNATURE_BYTES];
                let Some(prefix) = padded_signature.get_mut(..signature.len()) else { return false };
                prefix.copy_from_slice(signature);
                key.verify(&padded_signature, &DOMAIN_NONE, &HASH_ID_ORIGINAL_FALCON, message)
            }
            ExpandedKey::Sphincs(key) => key.verify_signature(message, signature),
        }
    }
}
