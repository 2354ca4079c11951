//! Decodes the notations of an Ed25519 public key, and recognises those of a private key.

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use spki::{ObjectIdentifier, SubjectPublicKeyInfoRef};
use ssh_encoding::Decoder;

use super::KeyError;
use crate::crypto::Digest;
use crate::json::Value;

/// RFC 8410 §3.
const ED25519_OID: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.101.112");

/// Lowercase substrings that occur only in private keys.
const PRIVATE_KEY_MARKERS: [&str; 7] = [
    "private key---",
    "private key block---",
    "putty-user-key-file",
    // The start of a PKCS #8 Ed25519 key: versions 1 and 2 in base64, and version 1 in hex.
    "mc4caqawbqydk2vw",
    "caqewbqydk2vwbcie",
    "020100300506032b6570",
    // `openssh-key-v1` in base64.
    "b3blbnnzac1rzxktdje",
];

pub(crate) fn contains_private_key(text: &str) -> bool {
    find_private_key_line(text).is_some()
}

/// Returns the number of the first line that is part of a private key. It does not parse, so a damaged key counts.
pub(super) fn find_private_key_line(text: &str) -> Option<usize> {
    let text = text.to_ascii_lowercase();
    let has_jwk = text.contains("kty");
    let is_private = |line: &str| {
        // A shell removes the quotation marks of a JWK, and CSV doubles them.
        let has_private_member = || {
            let unquoted_line = line.replace(['"', '\'', '\\', ' ', '\t'], "");
            unquoted_line.split(['{', ',']).any(|member| member.starts_with("d:"))
        };
        PRIVATE_KEY_MARKERS.iter().any(|marker| line.contains(marker)) || (has_jwk && has_private_member())
    };
    text.split('\n').position(is_private).map(|index| index + 1)
}

/// Decodes either alphabet, with or without padding.
pub(super) fn decode_base64(text: &str) -> Option<Vec<u8>> {
    let text = text.trim_end_matches('=');
    STANDARD_NO_PAD.decode(text).or_else(|_| URL_SAFE_NO_PAD.decode(text)).ok()
}

/// Decodes a DER `SubjectPublicKeyInfo` or an SSH public key blob. Returns `None` if `bytes` is neither.
pub(crate) fn decode_binary_key(bytes: &[u8]) -> Option<Result<Digest, KeyError>> {
    decode_spki(bytes).or_else(|| decode_ssh_blob(bytes))
}

fn decode_spki(bytes: &[u8]) -> Option<Result<Digest, KeyError>> {
    let key_info = SubjectPublicKeyInfoRef::try_from(bytes).ok()?;
    if key_info.algorithm.oid != ED25519_OID {
        return Some(Err(KeyError::OtherAlgorithm));
    }
    key_info.subject_public_key.as_bytes()?.try_into().ok().map(Ok)
}

/// RFC 8709 §4: the algorithm name and the key, each as an SSH string.
fn decode_ssh_blob(bytes: &[u8]) -> Option<Result<Digest, KeyError>> {
    let mut decoder = Decoder::from_bytes(bytes).ok()?;
    if decoder.read_string_ref().ok().filter(|algorithm| !algorithm.is_empty())? != "ssh-ed25519" {
        return Some(Err(KeyError::OtherAlgorithm));
    }
    let key = decoder.read_string_bytes_ref().ok().filter(|_| decoder.is_finished());
    Some(key.and_then(|key| key.try_into().ok()).ok_or(KeyError::Damaged("SSH")))
}

/// Decodes the text between the boundaries of a PEM block, after mail quoting or JSON escaping of its line breaks.
pub(super) fn decode_pem_body(body: &str) -> Result<Digest, KeyError> {
    let base64 = body.replace("\\r", "").replace("\\n", "").replace([' ', '\t', '\n', '>'], "");
    decode_base64(&base64).and_then(|bytes| decode_binary_key(&bytes)).unwrap_or(Err(KeyError::Damaged("PEM")))
}

/// RFC 8037 §2.
pub(super) fn decode_jwk(jwk: Value<'_>) -> Result<Digest, KeyError> {
    if jwk.get_member("d").is_present() {
        return Err(KeyError::PrivateKey);
    }
    if (jwk.get_member("kty").as_str(), jwk.get_member("crv").as_str()) != (Some("OKP"), Some("Ed25519")) {
        return Err(KeyError::OtherAlgorithm);
    }
    let bytes = jwk.get_member("x").as_str().and_then(decode_base64);
    bytes.and_then(|bytes| bytes.try_into().ok()).ok_or(KeyError::Damaged("JWK"))
}
