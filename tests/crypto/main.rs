//! Cryptographic primitives, compared with their definitions.
#![allow(clippy::indexing_slicing, clippy::unwrap_used, clippy::panic)]

mod merkle;
