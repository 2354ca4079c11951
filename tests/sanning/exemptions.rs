//! The few files that are hashed and not opened, and their nearest neighbours that are verified.

use handoff_check::lab::{File, Pack, World, file_part, inputs};
use handoff_check::report::Verdict;
use handoff_check::{Options, Report, check};
use serde_json::json;

use crate::scenarios::{create_blob_list, create_store_object, prefix_paths};
use crate::support::{check_files, get_check_codes, get_observation_codes};

fn create_failing_pack() -> Pack {
    let mut agent = World::new("failing").agent("settler");
    agent.step("work");
    agent.pack().flip("/signature").clone()
}

/// Two packs that verify. The sender's first record commits to `content`, and its message describes `described`.
fn create_pair(content: &[u8], described: &[&[u8]]) -> [Pack; 2] {
    let world = World::new("exemptions");
    let (mut sender, mut receiver) = (world.agent("sender"), world.agent("receiver"));
    sender.step(content);
    let parts: Vec<_> = described.iter().map(|bytes| file_part(bytes, "application/zip", None)).collect();
    sender.send_and_accept(&mut receiver, &json!({ "parts": parts })).unwrap();
    [sender.pack(), receiver.pack()]
}

fn check_beside_pair(pair: &[Pack; 2], files: impl IntoIterator<Item = File>) -> Report {
    check_files(pair.iter().flat_map(Pack::to_directory_files).chain(files).collect())
}

#[track_caller]
fn assert_failing_pack_verified(report: &Report) {
    assert_eq!((report.verdict, report.packs.len()), (Verdict::Failed, 3));
    assert!(get_check_codes(&report.checks_failed).contains(&"pack_seal"));
}

#[track_caller]
fn assert_failing_pack_exempt(report: &Report) {
    assert_eq!((report.passed, report.packs.len()), (true, 2), "{}", report.headline);
}

#[test]
fn pack_that_a_record_or_message_commits_to_is_verified() {
    let failing = create_failing_pack();
    for committed in [failing.file().bytes, failing.serialize_bundle()] {
        for pair in [create_pair(&committed, &[]), create_pair(b"step", &[&committed])] {
            assert_failing_pack_verified(&check_beside_pair(&pair, [failing.file()]));
        }
    }
}

#[test]
fn pack_that_an_h33_bundle_lists_as_a_blob_is_refused_with_it() {
    let packs = [create_failing_pack().file()];
    let files = [create_blob_list(&packs)].into_iter().chain(packs);
    assert_eq!(check(inputs(files), &Options::default(), &mut |_| ()).unwrap_err().code.as_str(), "mixed_families");
}

#[test]
fn committed_file_that_is_not_readable_evidence_is_content_and_flagged() {
    let pack = create_failing_pack().file();
    let truncated = File::new("annex.zip", &pack.bytes[..pack.bytes.len() / 2]);
    for file in [truncated, File::new("bundle.json", r#"{"resourceType": "Bundle"}"#)] {
        let report = check_beside_pair(&create_pair(b"step", &[&file.bytes]), [file]);
        assert_failing_pack_exempt(&report);
        assert!(get_observation_codes(&report).contains(&"committed_file_not_opened"));
    }
}

#[test]
fn only_a_packs_own_log_is_exempt_under_logs() {
    let failing = create_failing_pack();
    for bytes in [failing.file().bytes, failing.serialize_bundle()] {
        let pair = create_pair(&bytes, &[]);
        assert_failing_pack_exempt(&check_beside_pair(&pair, []));
        let (own_id, counterpart_id) = (pair[0].get_event_id(0), pair[1].get_event_id(0));
        for name in ["x.zip".into(), "x.json".into(), format!("old/{own_id}.json"), format!("{counterpart_id}.json")] {
            let file = File::new(format!("sender/logs/{name}"), bytes.clone());
            assert_failing_pack_verified(&check_beside_pair(&pair, [file]));
        }
    }
}

#[test]
fn only_an_object_with_its_named_hash_is_exempt_in_a_log_store() {
    let (pair, bytes) = (create_pair(b"step", &[]), create_failing_pack().file().bytes);
    let marker = File::new("sanning-logstore.json", "{}");
    assert_failing_pack_exempt(&check_beside_pair(&pair, [marker.clone(), create_store_object(&bytes)]));
    for name in [&create_store_object(b"other").name, "content/a.zip", "events/a.zip", "envelopes/a"] {
        assert_failing_pack_verified(&check_beside_pair(&pair, [marker.clone(), File::new(name, bytes.clone())]));
    }
}

#[test]
fn case_files_report_directory_is_exempt_except_for_a_bundle() {
    let failing = create_failing_pack();
    let packs: Vec<_> = create_pair(b"step", &[]).iter().flat_map(Pack::to_directory_files).collect();
    let check_case_file = |version: &str, report_files: &[File]| {
        let index = File::new("contents.json", json!({ "contents_version": version }).to_string());
        let entries = [vec![index], prefix_paths("packs", &packs), prefix_paths("report", report_files)].concat();
        check_files(vec![File::build_zip("case.zip", &entries)])
    };
    let exempt_files = [failing.file(), create_blob_list(&[]), File::new("empty.zip", "")];
    assert_failing_pack_exempt(&check_case_file("sanning.case-file/v1", &exempt_files));
    assert_failing_pack_verified(&check_case_file("sanning.case-file/v1", &failing.to_directory_files()));
    assert_failing_pack_verified(&check_case_file("other", &[failing.file()]));
}

#[test]
fn system_files_name_exempts_no_pack() {
    let (pair, failing) = (create_pair(b"step", &[]), create_failing_pack());
    for name in ["__MACOSX/a.zip", "._a.zip", "Thumbs.db"] {
        assert_failing_pack_verified(&check_beside_pair(&pair, [File::new(name, failing.file().bytes)]));
        assert_failing_pack_exempt(&check_beside_pair(&pair, [File::new(name, "metadata")]));
    }
}

#[test]
fn second_bundle_in_a_packs_directory_hides_no_altered_log() {
    let mut pair = create_pair(b"step", &[]);
    pair[0].remove_log(0).redeclare().reseal().set_log(0, "altered");
    let second_bundle = File::new("sender/other.json", pair[1].serialize_bundle());
    for additions in [vec![], vec![second_bundle]] {
        assert!(get_check_codes(&check_beside_pair(&pair, additions).checks_failed).contains(&"record_content"));
    }
}
