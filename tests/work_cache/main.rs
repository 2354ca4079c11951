//! Shares, threads, cached results and the Sanning-only entry point all give the result of a plain check.
#![cfg(all(feature = "lab", feature = "fs", feature = "parallel"))]
#![allow(clippy::indexing_slicing, clippy::unwrap_used)]

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use handoff_check::lab::{File, samples, workloads};
use handoff_check::{
    CheckedEvidence, ExpectedKey, Input, Options, Refusal, Report, Stage, WorkCache, check, check_sanning_packs,
};

struct TestCase {
    name: String,
    files: Vec<File>,
    /// The report or refusal of a check on one thread with an empty cache.
    expected_json: String,
}

/// Every case in `tests/cases`, every sample, and a small input of each workload.
static CASES: LazyLock<Vec<TestCase>> = LazyLock::new(|| {
    let case_directories = list_directory(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"));
    let stored_cases = case_directories.into_iter().filter(|path| path.is_dir());
    let stored_cases = stored_cases.map(|path| (path.display().to_string(), read_files(&path, &path)));
    let sample_cases = samples::iter_samples().map(|sample| (sample.name.to_owned(), sample.build_files()));
    let workload_cases = workloads::WORKLOADS.iter().filter(|workload| workload.name != "huge-logs");
    let workload_cases = workload_cases.map(|workload| (workload.name.to_owned(), workload.build_files(24).unwrap()));
    (stored_cases.chain(sample_cases).chain(workload_cases))
        .map(|(name, files)| TestCase { expected_json: check_plainly(&files), name, files })
        .collect()
});

fn list_directory(directory: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn read_files(root: &Path, path: &Path) -> Vec<File> {
    if path.is_dir() {
        let children = list_directory(path).into_iter().filter(|child| *child != root.join("expected.json"));
        return children.flat_map(|child| read_files(root, &child)).collect();
    }
    vec![File::new(path.strip_prefix(root).unwrap().to_str().unwrap(), fs::read(path).unwrap())]
}

/// `Input::new` makes inputs that are never checked on rayon's threads.
fn create_inputs(files: &[File]) -> Vec<Input> {
    files.iter().map(|file| Input::new(&file.name, file.bytes.clone())).collect()
}

fn format_result(result: Result<Report, Refusal>) -> String {
    result.map_or_else(|refusal| refusal.to_json(), |report| report.to_json())
}

fn check_plainly(files: &[File]) -> String {
    format_result(check(create_inputs(files), &Options::default(), &mut |_| ()))
}

/// Returns the result, and whether any record was verified rather than taken from `cache`.
fn check_with_cache(files: &[File], cache: &WorkCache) -> (String, bool) {
    let mut has_verified_records = false;
    let result =
        CheckedEvidence::from_inputs_with_cache(&create_inputs(files), &Options::default(), cache, &mut |progress| {
            has_verified_records |= progress.stage == Stage::Checking;
        });
    (format_result(result.map(|evidence| evidence.get_report().clone())), has_verified_records)
}

/// Runs each share with a cache of its own, as a worker does, and merges the serialized results.
fn merge_shares(files: &[File], share_count: usize) -> WorkCache {
    let merged_cache = WorkCache::default();
    for index in 0..share_count {
        let cache = WorkCache::default();
        cache.run_share(&create_inputs(files), index, share_count, &mut |_| ());
        merged_cache.merge_bytes(&cache.to_bytes().unwrap()).unwrap();
    }
    merged_cache
}

fn build_workload(name: &str, size: usize) -> Vec<File> {
    workloads::find_by_name(name).unwrap().build_files(size).unwrap()
}

#[test]
fn serialized_shares_give_the_plain_result() {
    for (index, case) in CASES.iter().enumerate() {
        let cache = merge_shares(&case.files, 2 + index % 3);
        assert_eq!(check_with_cache(&case.files, &cache).0, case.expected_json, "{}", case.name);
    }
}

#[test]
fn shares_divide_the_bundles_and_leave_none_to_the_check() {
    let files = build_workload("steps", 24);
    assert!(!check_with_cache(&files, &merge_shares(&files, 2)).1);
    let partial_cache = WorkCache::default();
    partial_cache.run_share(&create_inputs(&files), 0, 2, &mut |_| ());
    assert_eq!(check_with_cache(&files, &partial_cache), (check_plainly(&files), true));
}

#[test]
fn report_is_identical_for_any_thread_count() {
    for name in ["steps", "failing", "archive"] {
        let files = build_workload(name, 300);
        let expected_json = check_plainly(&files);
        for thread_count in [1, 2, 5] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
            let run_check = || check(handoff_check::lab::inputs(files.clone()), &Options::default(), &mut |_| ());
            assert_eq!(format_result(pool.install(run_check)), expected_json, "{name} on {thread_count} threads");
        }
    }
}

/// Most cases are edits of the same few packs under the same file names, which a weak cache key would confuse.
#[test]
fn one_cache_gives_the_plain_result_for_each_case_in_turn() {
    let cache = WorkCache::default();
    for case in CASES.iter() {
        for _ in 0..2 {
            assert_eq!(check_with_cache(&case.files, &cache).0, case.expected_json, "{}", case.name);
        }
    }
}

#[test]
fn changed_byte_is_never_answered_from_the_cache() {
    let mut random = fastrand::Rng::with_seed(19);
    let cache = WorkCache::default();
    for _ in 0..150 {
        let case = &CASES[random.usize(..CASES.len())];
        let mut files = case.files.clone();
        let Some(file) = random.choice(files.iter_mut()).filter(|file| !file.bytes.is_empty()) else { continue };
        let offset = random.usize(..file.bytes.len());
        file.bytes[offset] ^= 1;
        check_with_cache(&case.files, &cache);
        assert_eq!(check_with_cache(&files, &cache).0, check_plainly(&files), "{} at byte {offset}", case.name);
    }
}

#[test]
fn cache_keeps_only_the_files_of_the_latest_check() {
    let (cache, files) = (WorkCache::default(), build_workload("steps", 24));
    assert!(check_with_cache(&files, &cache).1);
    assert!(!check_with_cache(&[&files[..], &[File::new("note.txt", "text")]].concat(), &cache).1);
    check_with_cache(&[], &cache);
    assert_eq!(cache.to_bytes().unwrap(), WorkCache::default().to_bytes().unwrap());
}

#[test]
fn truncated_cache_bytes_are_an_error() {
    let bytes = merge_shares(&build_workload("runs", 24), 1).to_bytes().unwrap();
    for length in (0..bytes.len()).step_by(bytes.len() / 50) {
        assert!(WorkCache::default().merge_bytes(&bytes[..length]).is_err(), "{length} bytes");
    }
}

#[test]
fn sanning_entry_point_gives_the_plain_result_or_declines() {
    let mut declined_names = Vec::new();
    for case in CASES.iter() {
        let (cache, inputs) = (WorkCache::default(), create_inputs(&case.files));
        cache.run_sanning_share(&inputs, 1, 2, &mut |_| ());
        match check_sanning_packs(&inputs, Vec::new(), &cache, &mut |_| ()).transpose() {
            Some(result) => assert_eq!(format_result(result), case.expected_json, "{}", case.name),
            None => declined_names.push(case.name.as_str()),
        }
    }
    assert!(declined_names.iter().any(|name| name.ends_with("body-export")));
    assert!(
        !declined_names.iter().any(|name| name.contains("/pair-") || name.contains("/tamper-")),
        "{declined_names:?}"
    );
}

#[test]
fn sanning_entry_point_applies_pins() {
    let files = build_workload("steps", 24);
    let key_text = format!("Stranger={}", "ab".repeat(32));
    let options = Options { pinned_keys: vec![key_text.parse().unwrap()], ..Options::default() };
    let pinned_keys = vec![ExpectedKey::parse_canonical(&key_text).unwrap()];
    let report = check_sanning_packs(&create_inputs(&files), pinned_keys, &WorkCache::default(), &mut |_| ());
    assert_eq!(report.unwrap(), check(create_inputs(&files), &options, &mut |_| ()).ok());
    assert_eq!(ExpectedKey::parse_canonical(&format!("private key={}", "ab".repeat(32))), None);
}
