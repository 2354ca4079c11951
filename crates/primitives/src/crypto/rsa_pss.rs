//! RSA-PSS as Sanning's export spec fixes it: SHA-256, a 32-byte salt, and the exponent 65537.

use rsa::{BoxedUint, PublicKey};
use sha2::Sha256;

const EXPONENT: u32 = 65_537;

/// Whether `signature` is valid for `message`. `modulus` and `exponent` are big-endian.
pub fn verify_signature(modulus: &[u8], exponent: &[u8], message: &[u8], signature: &[u8]) -> bool {
    let (modulus, exponent) = (BoxedUint::from_be_slice_vartime(modulus), BoxedUint::from_be_slice_vartime(exponent));
    exponent == BoxedUint::from(EXPONENT)
        && PublicKey::new(modulus, exponent).is_ok_and(|key| key.pss_verify::<Sha256>(message, signature).is_ok())
}
