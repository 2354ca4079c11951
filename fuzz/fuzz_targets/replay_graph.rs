//! A replay graph, then its receipts archives.
#![no_main]

use handoff_check_fuzz::{check_invariants, split_into_files};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_invariants(split_into_files(bytes, &["graph.json", "archive.json", "second-archive.json"]));
});
