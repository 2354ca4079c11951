//! H33 case bundles, signed reports and receipts, alone or together, and the data files that they reference.
#![no_main]

use handoff_check::report::{Kind, Level};
use handoff_check_fuzz::{check_invariants, split_into_files};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(report) = check_invariants(split_into_files(bytes, &["first.json", "second.json", "data"])) else {
        return;
    };
    match report.kind {
        Kind::H33CaseBundle => assert!(report.ceiling < Some(Level::FullyReplayable)),
        Kind::H33SignedReport | Kind::H33Receipt => assert_eq!(report.ceiling, None),
        _ => {}
    }
});
