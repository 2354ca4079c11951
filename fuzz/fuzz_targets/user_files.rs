//! The files that a user supplies beside the evidence: a key file, a saved report and a witness download.
#![no_main]

use std::sync::LazyLock;

use handoff_check::lab::{File, inputs, samples};
use handoff_check::{BaselineFile, ExpectedKey, Options, Report, WitnessFile, check, parse_key_file};

static EVIDENCE: LazyLock<Vec<File>> = LazyLock::new(|| samples::find_by_name("missing-side").unwrap().build_files());
static PLAIN_REPORT: LazyLock<Report> = LazyLock::new(|| run_check(&Options::default()).unwrap());

fn run_check(options: &Options) -> Option<Report> {
    check(inputs(EVIDENCE.clone()), options, &mut |_| {}).ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(keys) = parse_key_file("keys.txt", bytes) {
        assert!(!keys.is_empty(), "a key file without keys was accepted");
        for key in keys {
            assert_eq!(key.to_string().parse::<ExpectedKey>().map(|parsed| parsed.key), Ok(key.key));
        }
    }
    let baseline = Some(BaselineFile { name: "report".to_owned(), bytes: bytes.to_vec() });
    if let Some(report) = run_check(&Options { baseline, ..Options::default() }) {
        assert_eq!((report.verdict, report.exit_code), (PLAIN_REPORT.verdict, PLAIN_REPORT.exit_code));
    }
    // A witness file needs a whole check, so only some inputs are tried as one.
    if bytes.len().is_multiple_of(16) {
        let name = PLAIN_REPORT.witnesses[0].id.clone().unwrap();
        let witness_files = vec![WitnessFile { name, bytes: bytes.to_vec() }];
        assert!(run_check(&Options { witness_files, ..Options::default() }).is_none_or(|report| !report.passed));
    }
});
