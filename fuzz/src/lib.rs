//! Helpers and report invariants shared by the fuzz targets.

mod mutation;

pub use mutation::{Change, apply_change};

use handoff_check::lab::{File, inputs};
use handoff_check::report::{Level, Verdict};
use handoff_check::{CheckedEvidence, Options, Refusal, Report, WorkCache, check, view};

/// Delimits the files in one fuzzer input.
const FILE_SEPARATOR: &[u8] = b"\n--next file--\n";

/// Splits `bytes` at `FILE_SEPARATOR` into at most one file per entry of `names`.
pub fn split_into_files(mut bytes: &[u8], names: &[&str]) -> Vec<File> {
    let mut files = Vec::new();
    for name in names {
        let separator_offset = bytes.windows(FILE_SEPARATOR.len()).position(|window| window == FILE_SEPARATOR);
        files.push(File::new(*name, &bytes[..separator_offset.unwrap_or(bytes.len())]));
        let Some(separator_offset) = separator_offset else { break };
        bytes = &bytes[separator_offset + FILE_SEPARATOR.len()..];
    }
    files
}

/// Checks `files` with the serialized results of two shares.
fn check_with_shares(files: Vec<File>) -> Result<Report, Refusal> {
    let (inputs, helper_cache, cache) = (inputs(files), WorkCache::default(), WorkCache::default());
    (0..2).for_each(|index| helper_cache.run_share(&inputs, index, 2, &mut |_| {}));
    cache.merge_bytes(&helper_cache.to_bytes().unwrap()).unwrap();
    let evidence = CheckedEvidence::from_inputs_with_cache(&inputs, &Options::default(), &cache, &mut |_| {})?;
    Ok(evidence.get_report().clone())
}

/// Checks `files`, and panics if the result violates an invariant. Returns `None` for a refusal.
pub fn check_invariants(mut files: Vec<File>) -> Option<Report> {
    let result = check(inputs(files.clone()), &Options::default(), &mut |_| {});
    files.reverse();
    assert!(check_with_shares(files) == result, "the result depends on the order of `files`, or on the shares");
    let report = result.ok()?;
    assert!(report.attained <= report.ceiling);
    if report.attained == Some(Level::FullyReplayable) {
        assert!(matches!(report.verdict, Verdict::Verified | Verdict::FullyReplayable));
    }
    if matches!(report.verdict, Verdict::Failed | Verdict::Malformed) {
        assert_eq!(report.attained, None);
    }
    let check_lists = [&report.checks_passed, &report.checks_failed, &report.checks_not_performed];
    let mut codes: Vec<_> = check_lists.into_iter().flatten().map(|check| check.code.as_str()).collect();
    codes.sort_unstable();
    assert!(codes.windows(2).all(|pair| pair[0] != pair[1]), "a check is listed twice");
    assert!(
        !view::render_text(&report, false)
            .contains(|character: char| character.is_control() && !"\n\t".contains(character))
    );
    Some(report)
}
