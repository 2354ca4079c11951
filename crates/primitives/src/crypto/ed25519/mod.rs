//! Ed25519 under Sanning's rule (envelope spec §7), which is narrower than `verify_strict`: the key and R must be
//! canonical encodings of points in the prime-order subgroup, neither may be the identity, and S must be reduced.
//!
//! The key is tested once. Then S·B − k·A lies in the subgroup, so comparing its encoding with R's bytes implies
//! every clause on R but the identity. Each signature is compared alone: batch verification accepts more.

mod table;
#[cfg(test)]
mod tests;

use curve25519_dalek::constants::ED25519_BASEPOINT_POINT;
use curve25519_dalek::edwards::CompressedEdwardsY;
use curve25519_dalek::traits::{Identity, IsIdentity};
use curve25519_dalek::{EdwardsPoint, Scalar};
use sha2::{Digest as _, Sha512};

use table::TabledPoint;

use crate::hash_table::HashMap;

/// A public key as it is encoded.
pub type PublicKey = [u8; 32];

/// The signatures that share one pass over the tables, and one field inversion.
const SIGNATURES_PER_CHUNK: usize = 4096;

/// A signature with its challenge hash computed, ready for verification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PreparedSignature {
    key: PublicKey,
    r: [u8; 32],
    s: [u8; 32],
    challenge: Scalar,
}

impl PreparedSignature {
    /// `write_message` writes the message to the sink that it receives. Its error is propagated.
    pub fn new<E>(
        key: PublicKey,
        signature: &[u8; 64],
        write_message: impl FnOnce(&mut dyn FnMut(&[u8])) -> Result<(), E>,
    ) -> Result<Self, E> {
        let copy_half = |bytes: Option<&[u8; 32]>| bytes.copied().unwrap_or_default();
        let (r, s) = (copy_half(signature.first_chunk()), copy_half(signature.last_chunk()));
        let mut hasher = Sha512::new().chain_update(r).chain_update(key);
        write_message(&mut |bytes| hasher.update(bytes))?;
        Ok(Self { key, r, s, challenge: Scalar::from_bytes_mod_order_wide(&hasher.finalize().into()) })
    }

    /// Two valid signatures have equal fingerprints exactly when key, message and signature are all equal.
    pub fn get_fingerprint(&self) -> [u8; 32] {
        self.challenge.to_bytes()
    }

    /// S, if it is reduced and R is not the identity.
    fn decode_valid_s(&self) -> Option<Scalar> {
        let s = Scalar::from_canonical_bytes(self.s).into_option();
        s.filter(|_| self.r != CompressedEdwardsY::identity().0)
    }
}

/// The cached keys are dropped when they and their tables exceed this size. One table has at most 3.8 MB.
const MAX_CACHED_BYTES: usize = 8 << 20;

/// Verifies signatures. It caches keys and their tables, because the packs of a production share a few keys.
pub struct Verifier {
    base: TabledPoint,
    /// The negation of each key; `None` for an invalid key.
    keys: HashMap<PublicKey, Option<TabledPoint>>,
    cached_bytes: usize,
}

impl Default for Verifier {
    fn default() -> Self {
        Self { base: TabledPoint::new(ED25519_BASEPOINT_POINT), keys: HashMap::default(), cached_bytes: 0 }
    }
}

impl Verifier {
    /// Whether `signature` is valid.
    pub fn verify_signature(&mut self, signature: PreparedSignature) -> bool {
        self.verify_signatures(&[Some(signature)], &mut |_| ()) == [true]
    }

    /// Whether each of `signatures` is valid; `None` is invalid. `on_progress` receives the size of each completed
    /// chunk.
    pub fn verify_signatures(
        &mut self,
        signatures: &[Option<PreparedSignature>],
        on_progress: &mut dyn FnMut(usize),
    ) -> Vec<bool> {
        let mut indices_by_key: HashMap<PublicKey, Vec<usize>> = HashMap::default();
        for (index, signature) in signatures.iter().enumerate() {
            if let Some(signature) = signature {
                indices_by_key.entry(signature.key).or_default().push(index);
            }
        }
        let mut results = vec![false; signatures.len()];
        for (key, indices) in indices_by_key {
            if self.cached_bytes > MAX_CACHED_BYTES && !self.keys.contains_key(&key) {
                (self.keys, self.cached_bytes) = Default::default();
            }
            let cached_key = self.keys.entry(key).or_insert_with(|| {
                self.cached_bytes += size_of::<TabledPoint>();
                decode_valid_key(key).map(|point| TabledPoint::new(-point))
            });
            let Some(negated_key) = cached_key else { continue };
            self.cached_bytes += negated_key.add_uses(indices.len());
            if negated_key.table.is_some() {
                self.base.add_uses(indices.len());
            }
            let tables = self.base.table.as_ref().zip(negated_key.table.as_ref());
            for chunk in indices.chunks(SIGNATURES_PER_CHUNK) {
                let decode_signature = |index: &usize| {
                    let signature = signatures.get(*index)?.as_ref()?;
                    Some((*index, signature, signature.decode_valid_s()?))
                };
                let chunk: Vec<_> = chunk.iter().filter_map(decode_signature).collect();
                let (challenges, s_values): (Vec<_>, Vec<_>) =
                    chunk.iter().map(|(_, signature, s)| (signature.challenge, *s)).unzip();
                let mut expected_points = vec![EdwardsPoint::identity(); chunk.len()];
                if let Some((base_table, key_table)) = tables {
                    base_table.add_multiples(&mut expected_points, &s_values);
                    key_table.add_multiples(&mut expected_points, &challenges);
                } else {
                    for (point, (challenge, s)) in expected_points.iter_mut().zip(challenges.iter().zip(&s_values)) {
                        *point = EdwardsPoint::vartime_double_scalar_mul_basepoint(challenge, &negated_key.point, s);
                    }
                }
                let encoded_points = EdwardsPoint::compress_batch_alloc(&expected_points);
                for ((index, signature, _), r) in chunk.iter().zip(encoded_points) {
                    if let Some(slot) = results.get_mut(*index) {
                        *slot = r.0 == signature.r;
                    }
                }
                on_progress(chunk.len());
            }
        }
        results
    }
}

fn decode_valid_key(key: PublicKey) -> Option<EdwardsPoint> {
    let point = CompressedEdwardsY(key).decompress()?;
    // (l − 1)·A = −A exactly when l·A is the identity. This is `is_torsion_free` in variable time, twice as fast.
    let is_torsion_free =
        EdwardsPoint::vartime_double_scalar_mul_basepoint(&-Scalar::ONE, &point, &Scalar::ZERO) == -point;
    (is_torsion_free && !point.is_identity() && point.compress().0 == key).then_some(point)
}
