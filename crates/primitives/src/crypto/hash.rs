//! SHA-256 and SHA3-256.

use sha2::Sha256;
use sha3::Sha3_256;

/// A 256-bit hash.
pub type Digest = [u8; 32];

/// SHA-256.
pub fn compute_sha256(bytes: &[u8]) -> Digest {
    <Sha256 as sha2::Digest>::digest(bytes).into()
}

/// SHA3-256 of the concatenation of `parts`.
pub fn compute_sha3_256(parts: &[&[u8]]) -> Digest {
    use sha3::Digest as _;

    let mut hasher = Sha3_256::new();
    parts.iter().for_each(|part| hasher.update(part));
    hasher.finalize().into()
}
