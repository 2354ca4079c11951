//! Hashes, Merkle paths and signature rules.

pub mod ed25519;
mod hash;
pub mod merkle;
pub mod post_quantum;
pub mod rsa_pss;

pub use hash::{Digest, compute_sha3_256, compute_sha256};
