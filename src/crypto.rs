//! Hashes, Merkle proofs and signatures.

pub use handoff_check_primitives::crypto::*;
