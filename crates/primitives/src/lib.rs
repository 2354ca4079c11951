//! The code in which a large check spends its time. It is a crate of its own so that the wasm build can optimise it
//! for speed, and the rest of the library for size. Only `handoff-check` uses it, and its API is not stable.
#![deny(clippy::disallowed_types)]

pub mod crypto;
pub mod hash_table;
pub mod json;
