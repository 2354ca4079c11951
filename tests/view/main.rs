//! The renderer, on reports of real checks.

#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::string_slice, clippy::unwrap_used)]
#![cfg(feature = "lab")]

mod cases;
mod catalogue;
mod escaping;
mod excerpts;
mod key_labels;
mod pagination;
mod print;
mod replay;
mod section_order;
mod support;
mod terminal;
mod title;
mod workspace;
