//! `pack_reissued` and `pack_extended`.

use handoff_check::Report;
use handoff_check::lab::{File, World};
use handoff_check::report::{Observation, Situation};

use crate::{build_packs, check_files, create_case};

fn find_reissues(report: &Report) -> Vec<&Observation> {
    report.observations.iter().filter(|item| ["pack_reissued", "pack_extended"].contains(&item.code.as_str())).collect()
}

#[test]
fn reissue_without_a_record_is_flagged_with_its_id_and_is_no_redelivery() {
    for removed_index in [0, 2] {
        let mut agents = create_case(&World::new("reissue"), "A");
        agents[1].step("Screened against the sanctions list.");
        let mut files = build_packs("first", &agents);
        let removed_record = agents[1].records.remove(removed_index);
        files.extend(build_packs("second", &agents[1..]));

        let report = check_files(&files);
        let [flag] = find_reissues(&report)[..] else { unreachable!("{}", report.to_json()) };
        assert_eq!((flag.code.as_str(), flag.flag), ("pack_reissued", true));
        assert_eq!(report.packs[flag.pack_index.unwrap()].name, "second/receiver.zip");
        assert!(flag.detail.contains(removed_record.get_event_id()), "{}", flag.detail);
        assert_eq!(flag.records[0].record_index, removed_index);
        let situations: Vec<_> = report.candidate_sets.iter().flat_map(|set| set.situations.clone()).collect();
        assert_eq!(situations, [Situation::RepeatedRecord]);
    }
}

#[test]
fn later_issue_that_only_adds_later_records_is_a_remark() {
    let mut agents = create_case(&World::new("extension"), "A");
    let mut files = build_packs("first", &agents);
    agents[1].step("Paid.");
    files.extend(build_packs("second", &agents[1..]));
    let report = check_files(&files);
    let codes: Vec<_> = find_reissues(&report).iter().map(|item| (item.code.as_str(), item.flag)).collect();
    assert_eq!(codes, [("pack_extended", false)]);
}

#[test]
fn backdating_does_not_hide_the_removal_of_an_earlier_record() {
    let mut agents = create_case(&World::new("backdating"), "A");
    let mut files = build_packs("first", &agents);
    agents[1].records.remove(0);
    let bytes = agents[1].pack().set("/generated_at", "2001-01-01T00:00:00.000Z").reseal().file().bytes;
    files.push(File::new("second.zip", bytes));
    assert_eq!(find_reissues(&check_files(&files))[0].code.as_str(), "pack_reissued");
}

#[test]
fn equal_issues_disjoint_parts_and_other_cases_are_not_reissues() {
    let world = World::new("parts");
    let mut agents = create_case(&world, "A");
    let mut files = [build_packs("first", &agents), build_packs("again", &agents)].concat();
    files.extend(build_packs("other", &create_case(&world, "B")));
    agents[1].step("Archived.");
    agents[1].records.drain(..2);
    files.extend(build_packs("continuation", &agents[1..]));
    assert_eq!(find_reissues(&check_files(&files)), [] as [&Observation; 0]);
}
