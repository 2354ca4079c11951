//! `compare_deliveries`.

use handoff_check::lab::{Agent, File, Outcome, World, inputs, samples};
use handoff_check::report::{Changes, ComparedItem, ComparedRecord};
use handoff_check::{Options, compare_deliveries, view};
use serde_json::json;

use crate::{build_packs, compare_files, create_case};

fn list_ids(records: &[ComparedRecord]) -> Vec<&str> {
    records.iter().map(|record| record.event_id.as_deref().unwrap()).collect()
}

/// The numbers of new, settled, still open and withdrawn items.
fn count_changes<Item>(changes: &Changes<Item>) -> [usize; 4] {
    [&changes.new, &changes.settled, &changes.still_open, &changes.withdrawn].map(Vec::len)
}

fn list_codes(items: &[ComparedItem]) -> Vec<&str> {
    items.iter().map(|item| item.code.as_str()).collect()
}

fn send_altered_message([sender, receiver]: &mut [Agent; 2]) {
    let sent_message = sender.send(receiver.public_key(), &json!({ "amount": 1 })).unwrap();
    receiver.receive_sent_message(&sent_message, br#"{"amount":10}"#, Outcome::Accepted).unwrap();
}

#[test]
fn every_sample_is_identical_to_itself() {
    for sample in samples::iter_samples() {
        let files = sample.build_files();
        let comparison = compare_files(&files, &files);
        assert_eq!((comparison.identical, comparison.exit_code), (true, 0), "{}", sample.name);
        assert!(!comparison.findings.has_differences(), "{}", sample.name);
    }
}

#[test]
fn packaging_and_names_are_no_difference_and_a_new_seal_is() {
    let world = World::new("packaging");
    let agents = create_case(&world, "A");
    let packs = agents.each_ref().map(Agent::pack);
    let zips = packs.each_ref().map(|pack| pack.file());
    let directories: Vec<_> = packs.iter().flat_map(|pack| pack.to_directory_files()).collect();
    let comparison = compare_files(&zips, &directories);
    assert!(comparison.identical && !comparison.input_differences.is_empty(), "{}", comparison.to_json());

    let comparison = compare_files(&zips, &build_packs("sealed-again", &agents));
    assert_eq!((comparison.exit_code, comparison.records_added.len(), comparison.records_removed.len()), (1, 0, 0));
}

#[test]
fn removed_record_is_named_in_both_directions() {
    let mut agents = create_case(&World::new("removal"), "A");
    let old_files = build_packs("old", &agents);
    let removed_record = agents[1].records.remove(0);
    let new_files = build_packs("new", &agents);

    let comparison = compare_files(&old_files, &new_files);
    assert_eq!(list_ids(&comparison.records_removed), [removed_record.get_event_id()]);
    let record = &comparison.records_removed[0];
    assert_eq!((record.case_id.as_deref(), record.public_key), (Some("A"), Some(agents[1].public_key())));
    assert_eq!((comparison.records_added.len(), comparison.exit_code), (0, 1));
    assert_eq!(comparison.headline, "The new delivery lacks 1 record of the old one.");
    assert!(view::render_comparison_text(&comparison, false).contains(removed_record.get_event_id()));
    assert_eq!(compare_files(&new_files, &old_files).records_added, comparison.records_removed);
}

#[test]
fn record_signed_again_under_its_id_is_changed() {
    let agents = create_case(&World::new("rewrite"), "A");
    let mut pack = agents[0].pack();
    let old_file = pack.file();
    pack.set_in_record(0, "/metadata/note", "rewritten").resign(0).restamp().reseal();
    let comparison = compare_files(&[old_file], &[pack.file()]);
    assert_eq!(list_ids(&comparison.records_added), list_ids(&comparison.records_removed));
    assert!(comparison.records_added[0].changed && comparison.records_removed[0].changed);
}

#[test]
fn supplied_pack_settles_its_case_and_leaves_another_open() {
    let world = World::new("supplement");
    let (first_case, mut second_case) = (create_case(&world, "A"), create_case(&world, "B"));
    send_altered_message(&mut second_case);
    let old_files = [build_packs("a", &first_case[..1]), build_packs("b", &second_case)].concat();
    let supplement = [build_packs("a", &first_case[1..]), build_packs("c", &create_case(&world, "C"))].concat();

    let comparison = compare_files(&old_files, &[old_files.clone(), supplement].concat());
    let case_ids = [&comparison.cases.new, &comparison.cases.settled, &comparison.cases.still_open]
        .map(|cases| cases.iter().map(|case| case.case_id.as_deref().unwrap()).collect::<String>());
    assert_eq!(case_ids, ["C", "A", "B"]);
    assert_eq!(list_codes(&comparison.findings.settled), ["counterpart_absent"]);
    assert!(list_codes(&comparison.findings.still_open).contains(&"pair_failed"));
    assert_eq!(list_codes(&comparison.needs.settled), ["REQUIRES_COUNTERPART"]);
    assert!(comparison.findings.new.is_empty() && comparison.findings.withdrawn.is_empty());
}

#[test]
fn leaving_evidence_out_settles_nothing() {
    let world = World::new("concealment");
    let mut agents = create_case(&world, "A");
    let clean_files = build_packs("new", &agents);
    send_altered_message(&mut agents);
    let old_files = build_packs("old", &agents);

    let comparison = compare_files(&old_files, &clean_files);
    assert!(comparison.new.passed && !comparison.old.passed);
    assert_eq!(count_changes(&comparison.cases), [0, 0, 0, 1]);
    assert!(comparison.findings.settled.is_empty() && comparison.flags.settled.is_empty());
    assert!(list_codes(&comparison.findings.withdrawn).contains(&"pair_failed"));
}

#[test]
fn pack_with_an_invalid_seal_is_settled_by_a_repair_and_not_by_its_omission() {
    let agents = create_case(&World::new("seal"), "A");
    let repaired_files = build_packs("new", &agents);
    let old_files = [repaired_files[0].clone(), agents[1].pack().flip("/signature").file()];

    let comparison = compare_files(&old_files, &repaired_files);
    assert_eq!(comparison.old.unread_packs, ["receiver-A.zip"]);
    assert!(list_codes(&comparison.findings.settled).contains(&"pack_does_not_verify"), "{}", comparison.to_json());
    let comparison = compare_files(&old_files, &repaired_files[..1]);
    assert!(comparison.findings.settled.is_empty(), "{}", comparison.to_json());
}

#[test]
fn withheld_content_is_a_difference() {
    let mut agents = create_case(&World::new("content"), "A");
    let old_files = build_packs("old", &agents);
    agents[0].records[0].content = None;
    let comparison = compare_files(&old_files, &build_packs("new", &agents));
    assert_eq!(list_ids(&comparison.content_removed), [agents[0].records[0].get_event_id()]);
    assert_eq!(list_codes(&comparison.needs.new), ["REQUIRES_RECEIPT_PAYLOAD"]);
}

#[test]
fn replay_graphs_are_compared_by_node_and_an_archive_meets_a_need() {
    let bundle = File::new("bundle.json", include_str!("../fixtures/0.1.0/replay-bundle/bundle.json"));
    let archive = File::new("archive.json", include_str!("../fixtures/0.1.0/replay-bundle/archive.json"));
    let comparison = compare_files(std::slice::from_ref(&bundle), &[bundle.clone(), archive]);
    assert!(comparison.old.record_count > 0 && comparison.records_added.is_empty());
    assert!(!comparison.identical && !comparison.needs.settled.is_empty(), "{}", comparison.to_json());

    let comparison = compare_files(&[bundle], &build_packs("new", &create_case(&World::new("family"), "A")));
    assert_eq!(comparison.records_removed.len(), comparison.old.record_count);
}

#[test]
fn refusal_names_the_delivery() {
    let files = build_packs("old", &create_case(&World::new("refusal"), "A"));
    let new_inputs = inputs([File::new("empty.zip", "")]);
    let refusal = compare_deliveries(inputs(files), new_inputs, &Options::default(), &mut |_| ()).unwrap_err();
    assert!(refusal.message.starts_with("In the new delivery: empty.zip is empty"), "{refusal}");
}
