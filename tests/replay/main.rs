//! Replay graphs and H33's artifacts, through the public API.
//!
//! The tests that sign need `--features graph-writer`.
#![cfg(feature = "lab")]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::string_slice)]

mod archives;
mod blobs;
mod case_bundles;
#[path = "../common/mod.rs"]
mod common;
mod graphs;
mod input_sets;
mod properties;
mod receipts;
mod signatures;
#[cfg(feature = "graph-writer")]
mod signed_reports;
mod stored_formats;
mod support;
#[cfg(feature = "graph-writer")]
mod writer;
