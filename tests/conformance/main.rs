//! The `sanning.agent/1` record reading and the record listing, through `list_records`.
#![cfg(feature = "lab")]
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

mod fields;
mod fixtures;
mod listing;
mod model;
mod runs;
