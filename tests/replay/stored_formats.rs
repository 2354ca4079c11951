//! The replay graph and receipts archive that release 0.1.0 wrote must verify in every later release.

use handoff_check::report::Verdict;

use crate::support::check_with_archive;

#[test]
fn graph_and_archive_of_release_0_1_0_are_fully_replayable() {
    let report = check_with_archive(
        include_str!("../fixtures/0.1.0/replay-bundle/bundle.json"),
        include_str!("../fixtures/0.1.0/replay-bundle/archive.json"),
    );
    assert_eq!((report.verdict, report.passed), (Verdict::FullyReplayable, true));
    assert_eq!(report.graph.unwrap().nodes.len(), 5);
}
