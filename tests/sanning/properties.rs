//! Property tests on seeded cases.

use std::collections::BTreeSet;

use fastrand::Rng;
use handoff_check::lab::{File, Pack, inputs};
use handoff_check::report::{Level, Verdict};
use handoff_check::{Options, check};

use crate::generator::{generate_mutated_case, generate_valid_case};
use crate::support::check_files;

fn build_log_store(contents: impl IntoIterator<Item = Vec<u8>>) -> Vec<File> {
    let build_path =
        |bytes: &[u8]| format!("store/content/{}", const_hex::encode(handoff_check::crypto::compute_sha256(bytes)));
    contents
        .into_iter()
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(|bytes| File::new(build_path(&bytes), bytes))
        .collect()
}

fn collect_logs(packs: &[Pack]) -> Vec<Vec<u8>> {
    packs.iter().flat_map(|pack| pack.logs.values().cloned()).collect()
}

#[test]
fn valid_cases_are_fully_replayable() {
    for seed in 0..30 {
        assert_eq!(
            check_files(generate_valid_case(seed).collect_files()).attained,
            Some(Level::FullyReplayable),
            "seed {seed}"
        );
    }
}

/// `check_files` asserts the invariants of each report.
#[test]
fn mutated_cases_cover_verdicts_and_satisfy_invariants() {
    let verdicts: Vec<_> =
        (0..300).map(|seed| check_files(generate_mutated_case(seed).collect_files()).verdict).collect();
    for verdict in [Verdict::Verified, Verdict::Failed, Verdict::Incomplete, Verdict::Mixed] {
        assert!(verdicts.contains(&verdict), "no case has verdict {verdict}");
    }
}

#[test]
fn bit_flip_in_signed_or_hashed_byte_prevents_full_replay() {
    let mut random = Rng::with_seed(1);
    for seed in 0..6 {
        let mut files = generate_valid_case(seed).collect_files();
        for file in files.iter_mut().filter(|file| file.name.ends_with("bundle.json")) {
            // In canonical form every byte is signed, since there is no layout to ignore.
            file.bytes = handoff_check::lab::to_canonical(&serde_json::from_slice(&file.bytes).unwrap()).unwrap();
        }
        for _ in 0..100 {
            let mut modified_files = files.clone();
            let file = &mut modified_files[random.usize(..files.len())];
            let (byte_index, bit) = (random.usize(..file.bytes.len()), 1 << random.u8(..8));
            file.bytes[byte_index] ^= bit;
            // The seal does not sign itself, and its hex digits may be of either case.
            let signature_offset =
                file.bytes.windows(13).rposition(|window| window == br#""signature":""#).map(|start| start + 13);
            let is_signature_case_change =
                bit == 0x20 && signature_offset.is_some_and(|start| (start..start + 128).contains(&byte_index));
            let name = file.name.clone();
            let attained =
                check(inputs(modified_files), &Options::default(), &mut |_| ()).ok().and_then(|report| report.attained);
            assert!(
                is_signature_case_change || attained < Some(Level::FullyReplayable),
                "seed {seed}: byte {byte_index} of {name}"
            );
        }
    }
}

#[test]
fn removing_content_never_raises_ceiling() {
    let mut random = Rng::with_seed(2);
    for seed in 0..60 {
        let case = generate_mutated_case(seed);
        let mut files = case.collect_files();
        files.extend(build_log_store(
            collect_logs(&generate_valid_case(seed).packs)
                .into_iter()
                .chain(collect_logs(&case.packs))
                .filter(|_| random.bool()),
        ));
        let (bundles, mut content): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| file.name.ends_with("bundle.json"));
        random.shuffle(&mut content);
        let get_ceiling = |file_count: usize| check_files([&bundles, &content[..file_count]].concat()).ceiling;
        let ceilings: Vec<_> = (0..=content.len()).map(get_ceiling).collect();
        assert!(ceilings.is_sorted(), "seed {seed} {:?}: {ceilings:?}", case.edits);
    }
}

#[test]
fn adding_archive_preserves_verified_verdict() {
    let mut verified_count = 0;
    for seed in 0..200 {
        let case = generate_mutated_case(seed);
        let base_report = check_files(case.collect_files());
        if base_report.verdict == Verdict::Verified {
            verified_count += 1;
            let mut archive = build_log_store(
                collect_logs(&case.packs).into_iter().chain(collect_logs(&generate_valid_case(seed + 1).packs)),
            );
            archive.first_mut().into_iter().for_each(|file| file.bytes.push(b'!'));
            let archive_report =
                check_files([case.collect_files(), vec![File::build_zip("receipts.zip", &archive)]].concat());
            assert_eq!(archive_report.verdict, Verdict::Verified, "seed {seed}");
            assert!(archive_report.attained >= base_report.attained, "seed {seed}");
        }
    }
    assert!(verified_count > 30);
}

#[test]
fn archive_restores_full_replay_for_packs_without_logs() {
    for seed in 0..20 {
        let mut case = generate_valid_case(seed);
        let (archive, record_count) = (build_log_store(collect_logs(&case.packs)), collect_logs(&case.packs).len());
        case.packs.iter_mut().for_each(|pack| pack.logs.clear());
        assert_eq!(check_files(case.collect_files()).attained, Some(Level::StructurallyValid));
        let report = check_files([case.collect_files(), archive].concat());
        assert_eq!(
            (report.attained, report.completed_from_archive.len()),
            (Some(Level::FullyReplayable), record_count)
        );
    }
}
