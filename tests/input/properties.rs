//! Seeded property tests: order and packaging do not affect the result, and corruption never changes it silently.

use fastrand::Rng;
use handoff_check::Report;
use handoff_check::lab::{File, Pack, World};
use serde_json::{Value, json};

use crate::archive_builder::{Entry, ZipOptions, build_tar, build_zip, compress_gzip, encode_zip};
use crate::{build_pack_pair, encode_utf16, prefix_paths, reencode_bundle, run_check};

/// Builds five cases: valid, altered record, missing log, wrong log, and three parties.
fn build_cases() -> Vec<Vec<Pack>> {
    let build_edited_case = |edit_pack: &dyn Fn(&mut Pack, usize)| {
        let [mut first_pack, second_pack] = build_pack_pair();
        let sent_index = first_pack.find_record_index(handoff_check::lab::SENT_EVENT_TYPE).unwrap();
        edit_pack(&mut first_pack, sent_index);
        vec![first_pack, second_pack]
    };
    let world = World::new("three");
    let [mut first_agent, mut second_agent, mut third_agent] = ["a", "b", "c"].map(|name| world.agent(name));
    first_agent.send_and_accept(&mut second_agent, &json!({ "number": 1 })).unwrap();
    second_agent.send_and_accept(&mut third_agent, &json!({ "number": 2 })).unwrap();
    third_agent.send_and_accept(&mut world.agent("absent"), &json!({ "number": 3 })).unwrap();
    vec![
        build_pack_pair().into(),
        build_edited_case(&|pack, sent_index| {
            _ = pack.set_in_record(sent_index, "/event/sequence", 9).resign(sent_index).restamp().reseal()
        }),
        build_edited_case(&|pack, _| _ = pack.remove_log(0)),
        build_edited_case(&|pack, sent_index| _ = pack.set_log(sent_index, "Something else")),
        vec![first_agent.pack(), second_agent.pack(), third_agent.pack()],
    ]
}

/// Packages `files` as a directory or as one archive, called `name`.
fn package_randomly(name: &str, mut files: Vec<File>, rng: &mut Rng) -> Vec<File> {
    rng.shuffle(&mut files);
    if rng.bool() {
        files.push(File::new(".DS_Store", "Litter"));
    }
    if rng.bool() {
        files = prefix_paths("Pièces", files);
    }
    let bytes = match rng.u8(..5) {
        0 => return prefix_paths(name, files),
        1 => build_tar(&files),
        2 => compress_gzip(&build_tar(&files)),
        _ => {
            let build_entry =
                |file| [Entry::build_stored, Entry::build_deflated, Entry::build_deflate64][rng.usize(..3)](file);
            let entries: Vec<_> = files.iter().map(build_entry).collect();
            encode_zip(&entries, ZipOptions { is_zip64: rng.bool(), is_streamed: rng.bool(), comment: "" })
        }
    };
    vec![File::new(name, bytes)]
}

fn repackage_packs(packs: &[Pack], rng: &mut Rng) -> Vec<File> {
    let mut files = Vec::new();
    let mut names = ["p", "q", "r"];
    rng.shuffle(&mut names);
    for (pack, name) in packs.iter().zip(names) {
        let encoding = rng.u8(..4);
        let entries = reencode_bundle(pack, |text| match encoding {
            0 => format!("\u{feff}{text}").into(),
            1 => encode_utf16(text, u16::to_le_bytes),
            2 => serde_json::to_vec(&pack.bundle).unwrap(),
            _ => text.into(),
        });
        files.extend(package_randomly(name, entries, rng));
    }
    (0..rng.u8(..3)).fold(files, |files, _| package_randomly("outer", files, rng))
}

/// Extracts the verdict, findings and ledger, without the fields that depend on file names: messages and indices.
fn extract_outcome(report: &Report) -> Value {
    fn strip_name_dependent_fields(value: &mut Value) {
        match value {
            Value::Object(members) => {
                let is_name_dependent =
                    |name: &str| ["detail", "ref", "matched_with"].contains(&name) || name.ends_with("_index");
                members.retain(|name, _| name == "record_index" || !is_name_dependent(name));
                members.values_mut().for_each(strip_name_dependent_fields);
            }
            Value::Array(items) => {
                items.iter_mut().for_each(strip_name_dependent_fields);
                items.sort_by_key(Value::to_string);
            }
            _ => {}
        }
    }
    let rows =
        report.messages.iter().map(|row| json!([row.sender, row.receiver, row.sequence, row.matched, row.case_id]));
    let mut outcome = json!({
        "verdict": report.verdict,
        "ceiling": report.ceiling,
        "attained": report.attained,
        "exit_code": report.exit_code,
        "findings": report.findings,
        "packs": report.packs,
        "checks": [report.checks_failed, report.checks_not_performed, report.checks_passed],
        "rows": rows.map(|row| row.to_string()).collect::<Vec<_>>(),
        "records": report.handoff_records,
    });
    strip_name_dependent_fields(&mut outcome);
    outcome
}

#[test]
fn repackaging_preserves_outcome_and_reordering_preserves_report() {
    let mut verdicts = Vec::new();
    for (case_index, packs) in build_cases().iter().enumerate() {
        let baseline_report = run_check(packs.iter().map(Pack::file)).unwrap();
        verdicts.push(baseline_report.verdict.as_str());
        for seed in 0..30 {
            let mut rng = Rng::with_seed(100 * case_index as u64 + seed);
            let mut files = repackage_packs(packs, &mut rng);
            let report = run_check(files.clone()).unwrap();
            assert_eq!(extract_outcome(&report), extract_outcome(&baseline_report), "case {case_index}, seed {seed}");
            rng.shuffle(&mut files);
            assert_eq!(run_check(files).unwrap(), report, "case {case_index}, seed {seed}");
        }
    }
    assert!(["verified", "failed", "mixed"].iter().all(|verdict| verdicts.contains(verdict)), "{verdicts:?}");
}

/// Zip entry names have no checksum, so corruption may drop a file. The verdict must not be failed or malformed.
#[test]
fn archive_bit_flip_never_produces_failed_verdict() {
    let [first_pack, second_pack] = build_pack_pair();
    let other_file = second_pack.file();
    let mut rng = Rng::with_seed(7);
    for archive in [
        build_zip("a.zip", &first_pack.build_entries()),
        File::new("a.tgz", compress_gzip(&build_tar(&first_pack.build_entries()))),
    ] {
        let mut refusal_count = 0;
        for _ in 0..400 {
            let mut damaged_archive = archive.clone();
            let byte_index = rng.usize(..damaged_archive.bytes.len());
            damaged_archive.bytes[byte_index] ^= 1 << rng.u8(..8);
            match run_check([damaged_archive, other_file.clone()]) {
                Ok(report) => assert!(![1, 2].contains(&report.exit_code), "byte {byte_index}: {}", report.headline),
                Err(_) => refusal_count += 1,
            }
        }
        assert!(refusal_count > 300, "{refusal_count}");
    }
}
