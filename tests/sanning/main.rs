//! Tests of Sanning verification through the library's public API.
#![allow(clippy::indexing_slicing, clippy::unwrap_used, clippy::panic, clippy::string_slice)]

mod cases;
mod catalogue;
mod claims;
#[path = "../common/mod.rs"]
mod common;
mod content;
mod deliveries;
mod detached_records;
mod differential;
mod exemptions;
mod exports;
mod file_parts;
mod generator;
mod invariants;
mod ledger;
mod levels;
mod multiple_cases;
mod omissions;
mod pins;
mod properties;
mod report_text;
mod rule_violations;
mod scenarios;
mod support;
mod witness_lookup;
mod witnesses;
