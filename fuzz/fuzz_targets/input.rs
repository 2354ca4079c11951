//! Arbitrary bytes, under file names that cover each branch of file type detection.
#![no_main]

use handoff_check_fuzz::{check_invariants, split_into_files};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_invariants(split_into_files(bytes, &["a.zip", "b", "bundle.json", "logs/c.json", "a.zip"]));
});
