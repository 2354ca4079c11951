//! Receipts archives that do not help, or cannot be read.

use handoff_check::lab::replay::{ARCHIVE, GRAPH};
use handoff_check::lab::{File, World, log_store};
use handoff_check::report::CaseStatus;
use handoff_check::{Report, view};
use serde_json::{Value, json};

use crate::archive_builder::build_zip;
use crate::{assert_refused, build_pack_pair, prefix_paths, run_check};

/// Returns two packs that lack the log of one step, and a log store that has it.
fn build_incomplete_case(seed: &str) -> (Vec<File>, Vec<File>) {
    let world = World::new(seed);
    let (mut sender, mut receiver) = (world.agent("sender"), world.agent("receiver"));
    // Records of any other environment get `witness_not_public`, which would decide the status of the case.
    (sender.environment, receiver.environment) = ("dev", "dev");
    sender.open_case(seed, 1).unwrap();
    receiver.open_case(seed, 1).unwrap();
    let step = sender.step(format!("A step of {seed}."));
    sender.send_and_accept(&mut receiver, &json!({ "seed": seed })).unwrap();
    let mut pack = sender.pack();
    pack.remove_log(0);
    (prefix_paths(seed, [pack.file(), receiver.pack().file()]), log_store([&step]))
}

fn find_flag_detail(report: &Report) -> Option<&str> {
    let flag = report.observations.iter().find(|flag| flag.flag && flag.code.as_str() == "archive_unused");
    flag.map(|flag| flag.detail.as_str())
}

#[test]
fn archive_without_missing_content_is_flagged() {
    let ((packs, _), (_, other_store)) = (build_incomplete_case("one"), build_incomplete_case("other"));
    let other_logs: Vec<_> =
        build_pack_pair()[0].build_entries().into_iter().filter(|file| file.name.starts_with("logs/")).collect();
    let baseline = run_check(packs.clone()).unwrap();
    for archive in [
        vec![build_zip("receipts.zip", &[])],
        vec![build_zip("receipts.zip", &log_store([]))],
        vec![build_zip("receipts.zip", &other_store)],
        prefix_paths("receipts", other_store.clone()),
        prefix_paths("receipts", other_logs),
        vec![File::new("receipts.json", ARCHIVE)],
    ] {
        let report = run_check([packs.clone(), archive].concat()).unwrap();
        let detail = find_flag_detail(&report).unwrap();
        assert!(
            detail.contains("in receipts") && report.caps.iter().any(|cap| cap.detail.contains(detail)),
            "{detail}"
        );
        assert_eq!((report.exit_code, report.cases[0].status), (baseline.exit_code, baseline.cases[0].status));
    }
}

#[test]
fn useful_or_unneeded_archive_and_unrelated_files_are_not_flagged() {
    let ((packs, store), (other_packs, _)) = (build_incomplete_case("one"), build_incomplete_case("other"));
    let complete_packs = build_pack_pair().map(|pack| pack.file()).to_vec();
    let unrelated_files = vec![build_zip("a.zip", &[File::new("a.txt", "Text")]), File::new("logs/server.json", "{}")];
    for files in [
        [packs.clone(), unrelated_files].concat(),
        [complete_packs, store.clone()].concat(),
        [packs, other_packs, prefix_paths("first", store.clone()), prefix_paths("copy", store)].concat(),
    ] {
        assert_eq!(find_flag_detail(&run_check(files).unwrap()), None);
    }
}

#[test]
fn archive_that_no_group_uses_is_flagged_once() {
    let [(first_packs, _), (second_packs, _), (_, store)] = ["one", "two", "other"].map(build_incomplete_case);
    let report = run_check([first_packs, second_packs, store].concat()).unwrap();
    assert_eq!(report.observations.iter().filter(|flag| flag.code.as_str() == "archive_unused").count(), 1);
    assert_eq!(report.cases.iter().map(|case| case.status).collect::<Vec<_>>(), [CaseStatus::EvidenceMissing; 2]);
}

#[test]
fn graph_archive_without_receipts_of_its_nodes_is_flagged() {
    let check_graph = |archive: File| run_check([File::new("graph.json", GRAPH), archive]).unwrap();
    let select_receipts = |count: usize| {
        let mut archive: Value = serde_json::from_str(ARCHIVE).unwrap();
        archive["receipts"].as_array_mut().unwrap().truncate(count);
        archive
    };
    let mut other_archive = select_receipts(1);
    other_archive["receipts"][0]["canonical_hash"] = json!("ab".repeat(32));
    let build_file = |archive: Value| File::new("receipts.json", archive.to_string());
    for archive in [build_file(select_receipts(0)), build_file(other_archive), build_zip("receipts.zip", &[])] {
        let report = check_graph(archive);
        assert!(find_flag_detail(&report).unwrap().contains("in receipts."));
        assert!(view::render_text(&report, false).contains("An archive did not help"));
    }
    assert_eq!(find_flag_detail(&check_graph(build_file(select_receipts(1)))), None);
}

#[test]
fn archive_that_is_invalid_json_is_refused_beside_any_evidence() {
    let archive = File::new("archive.json", ARCHIVE.replacen("\"keys\"", ", \"keys\"", 1));
    for graph in [GRAPH, r#"{"format": "replay-graph/1"}"#] {
        let refusal = run_check([File::new("graph.json", graph), archive.clone()]).unwrap_err();
        assert_eq!((refusal.code.as_str(), refusal.files[0].name.as_str()), ("invalid_json", "archive.json"));
    }
    assert_refused(archive, "invalid_json", &[]);
}
