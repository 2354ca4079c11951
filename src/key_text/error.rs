//! Why a text is not a list of public keys. No message quotes the text, which may be a private key.

use thiserror::Error;

/// Each message completes a sentence whose subject is the value or the line.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub(crate) enum KeyError {
    #[error("has no Ed25519 public key. Give 64 hex digits, base64, PEM, a JWK or an SSH public key")]
    NoKey,
    #[error("has {0} keys. Give one key in each value, or put them in a key file")]
    MultipleKeys(usize),
    #[error("has a private key, which was not read. Give the public key, and replace the private key if it was sent")]
    PrivateKey,
    #[error("is labelled as a private key, so it was not read. Give the public key, or correct the label")]
    PrivateLabel,
    #[error("has 64 bytes, the length of a private key or a signature. A public key has 32")]
    PrivateKeyLength,
    #[error("has {0} hex digits, and a key has 64. Copy the key again in full")]
    HexLength(usize),
    #[error("has a key with a character that is not a hex digit, such as the letter O for a zero. Copy the key again")]
    HexCharacter,
    #[error("has an abbreviated key. Give all 64 hex digits")]
    Abbreviated,
    #[error("has a damaged {0} key. Copy the key again in full")]
    Damaged(&'static str),
    #[error("has a key of another algorithm than Ed25519")]
    OtherAlgorithm,
    #[error("has a PEM block that is not a public key. Give the PUBLIC KEY block")]
    OtherPemLabel,
    #[error("has no readable key where the other lines have one. Add the key, or remove the line")]
    MissingKey,
    #[error("has a key that the text describes as revoked or expired. Remove the key, or that wording")]
    Revoked,
}

/// An error, and the line where its key starts.
#[derive(Debug)]
pub(crate) struct LocatedKeyError {
    /// Counted from 1.
    pub(crate) line_number: usize,
    pub(crate) error: KeyError,
}
