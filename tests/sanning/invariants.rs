//! The five invariants that `docs/report.md` lists, on seeded Sanning and replay evidence.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fastrand::Rng;
use handoff_check::lab::{File, World, file_part, inputs};
use handoff_check::report::{Level, Verdict};
use handoff_check::view::{self, RenderContext};
use handoff_check::{Options, Refusal, Report, check};
use serde_json::json;

use crate::scenarios::{generate_additions, generate_evidence, generate_options, wrap_files};
use crate::support::get_check_codes;

const SEED_COUNT: u64 = 200;

/// Checks whose failure may be cured by more files: they compare records with each other, or with a directory listing.
const PAIRING_CHECKS: [&str; 6] =
    ["counterpart", "counterparty_named", "message_hash", "self_handoff", "sequence", "log_files"];

/// One report per seed that is not refused: evidence that may be wrapped, lack a file and have additions, with options.
static REPORTS: LazyLock<Vec<(u64, Report)>> =
    LazyLock::new(|| (0..SEED_COUNT).filter_map(|seed| Some((seed, generate_report(seed).ok()?))).collect());

fn generate_report(seed: u64) -> Result<Report, Refusal> {
    let random = &mut Rng::with_seed(seed);
    let mut files = generate_evidence(random);
    if random.u8(..5) == 0 {
        files.remove(random.usize(..files.len()));
    }
    files = wrap_files(&files, random);
    if random.u8(..3) == 0 {
        files.extend(generate_additions(&files, random));
    }
    let options = generate_options(&check_files(&files, &Options::default())?, random);
    check_files(&files, &options)
}

fn check_files(files: &[File], options: &Options) -> Result<Report, Refusal> {
    check(inputs(files.to_vec()), options, &mut |_| ())
}

/// The reports that satisfy `predicate`. Panics unless both families are among them, so that no test is vacuous.
#[track_caller]
fn select_reports(predicate: impl Fn(&Report) -> bool) -> Vec<&'static (u64, Report)> {
    let selected: Vec<_> = REPORTS.iter().filter(|(_, report)| predicate(report)).collect();
    let families: BTreeSet<_> = selected.iter().map(|(_, report)| report.kind.is_sanning()).collect();
    assert_eq!(families.len(), 2, "the {} selected reports lack a family", selected.len());
    selected
}

/// Asserts that `after` verifies each pack, graph and timeline of `before`, and keeps each integrity failure.
#[track_caller]
fn assert_evidence_retained(before: &Report, after: &Report, seed: u64) {
    let list_packs = |report: &Report| -> BTreeSet<_> {
        report.packs.iter().map(|pack| format!("{:?}", (pack.signing_key, &pack.body_type, pack.records))).collect()
    };
    assert!(list_packs(before).is_subset(&list_packs(after)), "seed {seed}: a pack is no longer verified");
    assert!(before.graph.is_none() || after.graph == before.graph, "seed {seed}: the graph is no longer verified");
    assert!(before.timeline.is_none() || after.timeline == before.timeline, "seed {seed}: the timeline differs");
    // This flag infers a failure from a file that nothing commits to. An added record can account for that file.
    let is_content_failure_inferred =
        before.observations.iter().any(|flag| flag.code.as_str() == "message_file_differs");
    let is_curable =
        |code: &&str| PAIRING_CHECKS.contains(code) || is_content_failure_inferred && *code == "record_content";
    for code in get_check_codes(&before.checks_failed).into_iter().filter(|code| !is_curable(code)) {
        assert!(get_check_codes(&after.checks_failed).contains(&code), "seed {seed}: {code} no longer fails");
    }
}

#[test]
fn passed_means_exit_code_zero_no_failed_check_and_confirmed_pins() {
    for (seed, report) in REPORTS.iter() {
        assert_eq!(report.passed, report.exit_code == 0, "seed {seed}");
    }
    for (seed, report) in select_reports(|report| report.passed) {
        assert!(report.checks_failed.is_empty(), "seed {seed}");
        assert!(report.attained >= report.required, "seed {seed}");
    }
    for (seed, report) in select_reports(|report| !report.pinned_keys.is_empty()) {
        assert!(!report.passed || get_check_codes(&report.checks_passed).contains(&"signer_trusted"), "seed {seed}");
    }
}

#[test]
fn wrapping_or_adding_files_removes_no_evidence_and_no_failure() {
    let mut failing_count = 0;
    for seed in 0..SEED_COUNT {
        let random = &mut Rng::with_seed(seed);
        let mut files = generate_evidence(random);
        let original = check_files(&files, &Options::default()).unwrap();
        files = wrap_files(&files, random);
        let wrapped = check_files(&files, &Options::default()).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_evidence_retained(&original, &wrapped, seed);
        files.extend(generate_additions(&files, random));
        match check_files(&files, &Options::default()) {
            Ok(extended) => {
                assert_evidence_retained(&wrapped, &extended, seed);
                failing_count += usize::from(!wrapped.checks_failed.is_empty());
            }
            Err(refusal) => {
                assert!(
                    ["mixed_families", "several_bundles"].contains(&refusal.code.as_str()),
                    "seed {seed}: {refusal}"
                );
            }
        }
    }
    assert!(failing_count > 30, "only {failing_count} seeds had a failure to retain");
}

#[test]
fn fully_replayable_means_that_every_commitment_was_recomputed() {
    for (seed, report) in select_reports(|report| report.attained == Some(Level::FullyReplayable)) {
        assert!([Verdict::Verified, Verdict::FullyReplayable].contains(&report.verdict), "seed {seed}");
        assert!(report.packs.iter().all(|pack| pack.records_with_content == pack.records), "seed {seed}");
        let mut described_files = report.messages.iter().flat_map(|message| &message.files);
        assert!(described_files.all(|file| file.matched_file.is_some()), "seed {seed}");
        let mut level_checks = report.checks_not_performed.iter().filter(|check| check.level.is_some());
        assert!(level_checks.all(|check| check.reason.unwrap().as_str() == "NOTHING_TO_CHECK"), "seed {seed}");
    }
}

#[test]
fn fully_replayable_is_attained_only_if_every_file_part_matches_its_file() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let create_file = |index| File::new(format!("annex-{index}.txt"), format!("annex {index} of {seed}"));
        let mut files: Vec<_> = (0..random.usize(1..4)).map(create_file).collect();
        let mut parts: Vec<_> = files.iter().map(|file| file_part(&file.bytes, "text/plain", None)).collect();
        let (index, fault) = (random.usize(..files.len()), seed % 4);
        match fault {
            1 => parts[index]["content_length"] = (files[index].bytes.len() + 1).into(),
            2 => files[index].bytes[0] ^= 1,
            3 => drop(files.remove(index)),
            _ => {}
        }
        let world = World::new("file parts");
        let (mut sender, mut receiver) = (world.agent("sender"), world.agent("receiver"));
        sender.send_and_accept(&mut receiver, &json!({ "parts": parts })).unwrap();
        files.extend([sender.pack().file(), receiver.pack().file()]);
        let report = check_files(&wrap_files(&files, random), &Options::default()).unwrap();
        assert_eq!(report.attained == Some(Level::FullyReplayable), fault == 0, "seed {seed}");
        assert!(!report.passed || report.checks_failed.is_empty(), "seed {seed}");
    }
}

#[test]
fn title_is_green_only_when_passed() {
    let has_green_title = |report: &Report| {
        let html = view::render_summary(report, &RenderContext::default());
        let (_, classes) = html.split_once("class=\"hc-verdict").unwrap();
        classes.split('"').next().unwrap().split(' ').any(|class| class == "hc-passed")
    };
    for (seed, report) in select_reports(has_green_title) {
        assert!(report.passed, "seed {seed}: the title is green with exit code {}", report.exit_code);
    }
}

#[test]
fn each_check_is_in_the_one_list_that_its_counts_imply() {
    for (seed, report) in select_reports(|_| true) {
        let listed = [&report.checks_passed, &report.checks_failed, &report.checks_not_performed]
            .map(|list| get_check_codes(list));
        let listed = listed.concat();
        assert_eq!(listed.len(), listed.iter().collect::<BTreeSet<_>>().len(), "seed {seed}: {listed:?}");
        assert!(listed.contains(&"signer_trusted"), "seed {seed}");
        let mut passed_checks = report.checks_passed.iter();
        assert!(passed_checks.all(|check| check.passed > 0 && check.failed + check.not_performed == 0), "seed {seed}");
        assert!(report.checks_failed.iter().all(|check| check.failed > 0), "seed {seed}");
        let mut skipped_checks = report.checks_not_performed.iter();
        assert!(skipped_checks.all(|check| check.failed == 0 && check.reason.is_some()), "seed {seed}");
    }
}
