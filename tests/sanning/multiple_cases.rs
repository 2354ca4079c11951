//! Grouping packs into cases, and the merged report.

use std::collections::BTreeSet;

use handoff_check::lab::{Agent, File, Outcome, Pack, RecordFormat, World, file_part, inputs};
use handoff_check::report::{Case, CaseStatus, Level, Verdict};
use handoff_check::{CaseSelection, ExpectedKey, Options, Report};
use serde_json::json;

use crate::common::try_check_inputs;
use crate::support::{
    check_files, check_files_with_options, create_single_case_options, get_finding_codes, get_note_codes,
};

const FORMATS: [RecordFormat; 2] = [RecordFormat::Legacy, RecordFormat::AgentEvents];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scenario {
    Honest,
    Altered,
    Unanswered,
    Rejected,
    Repeated,
    FileOmitted,
    BrokenSeal,
}

const SCENARIOS: [(Scenario, CaseStatus); 7] = [
    (Scenario::Honest, CaseStatus::Clean),
    (Scenario::Altered, CaseStatus::NeedsFollowUp),
    (Scenario::Unanswered, CaseStatus::NeedsFollowUp),
    (Scenario::Rejected, CaseStatus::NeedsFollowUp),
    (Scenario::Repeated, CaseStatus::PairingRuleOnly),
    (Scenario::FileOmitted, CaseStatus::EvidenceMissing),
    (Scenario::BrokenSeal, CaseStatus::NeedsFollowUp),
];

/// Two agents that write one pack each per case, under the same two keys.
struct Production {
    sender: Agent,
    receiver: Agent,
}

/// Seals `records` of `agent`. The stamp names an Arweave witness, since a simulated one raises a flag.
fn build_pack(agent: &Agent, records: std::ops::RangeFrom<usize>) -> Pack {
    let mut owner = agent.clone();
    owner.records.drain(..records.start);
    let mut pack = owner.pack();
    pack.set("/body/stamps/0/anchor_ref", json!({ "kind": "arweave", "id": "A".repeat(43) })).reseal();
    pack
}

fn name_file(directory: &str, file: File) -> File {
    File::new(format!("{directory}/{}", file.name), file.bytes)
}

impl Production {
    fn new(format: RecordFormat) -> Self {
        let world = World::new("cases").with_format(format);
        Self { sender: world.agent("sender"), receiver: world.agent("receiver") }
    }

    /// Runs one case, and returns its files under the directory `case_id`.
    fn write_case(&mut self, case_id: &str, scenario: Scenario) -> Vec<File> {
        let Self { sender, receiver } = self;
        let (sender_start, receiver_start) = (sender.records.len(), receiver.records.len());
        sender.open_case(case_id, 1).unwrap();
        receiver.open_case(case_id, 1).unwrap();
        let attachment = format!("statement of {case_id}");
        let parts = [file_part(attachment.as_bytes(), "text/plain", Some("statement.txt"))];
        receiver.send_and_accept(sender, &json!({ "request": case_id, "parts": parts })).unwrap();
        let sent = sender.send(receiver.public_key(), &json!({ "amount": 100, "loan": case_id })).unwrap();
        let altered_wire = json!({ "amount": 1000, "loan": case_id }).to_string().into_bytes();
        let deliveries = match scenario {
            Scenario::Altered => vec![(&altered_wire, Outcome::Accepted)],
            Scenario::Unanswered => Vec::new(),
            Scenario::Rejected => vec![(&sent.wire, Outcome::Rejected)],
            Scenario::Repeated => vec![(&sent.wire, Outcome::Accepted); 2],
            _ => vec![(&sent.wire, Outcome::Accepted)],
        };
        for (wire, outcome) in deliveries {
            receiver.open_case(case_id, 2).unwrap();
            receiver.receive_sent_message(&sent, wire, outcome).unwrap();
        }
        let mut receiver_pack = build_pack(receiver, receiver_start..);
        if scenario == Scenario::BrokenSeal {
            receiver_pack.flip("/signature");
        }
        let mut files = vec![build_pack(sender, sender_start..).file(), receiver_pack.file()];
        files.extend((scenario != Scenario::FileOmitted).then(|| File::new("statement.txt", attachment)));
        files.into_iter().map(|file| name_file(case_id, file)).collect()
    }

    fn write_cases(&mut self, scenarios: &[Scenario]) -> Vec<Vec<File>> {
        let write_case = |(index, scenario): (usize, &Scenario)| self.write_case(&format!("case-{index}"), *scenario);
        scenarios.iter().enumerate().map(write_case).collect()
    }

    /// One undeclared pack per agent, with the records of every case.
    fn build_spanning_packs(&self) -> Vec<File> {
        [&self.sender, &self.receiver]
            .map(|agent| build_pack(agent, 0..).remove("/body/declaration").reseal().file())
            .into()
    }
}

fn find_case<'a>(report: &'a Report, case_id: &str) -> &'a Case {
    report.cases.iter().find(|case| case.case_id.as_deref() == Some(case_id)).unwrap()
}

fn select_case(case_id: &str) -> Options {
    Options { case_selection: CaseSelection::One(case_id.to_owned()), ..Options::default() }
}

/// Asserts that every pack is in a case, and that every index points to an item of the same case.
fn assert_consistent_indices(report: &Report) {
    let pack_indices: BTreeSet<_> = report.cases.iter().flat_map(|case| case.pack_indices.iter().copied()).collect();
    assert_eq!(pack_indices, (0..report.packs.len()).collect());
    assert!(report.messages.is_sorted_by_key(|message| message.matched));
    assert!(report.cases.is_sorted_by_key(|case| case.status));
    for (index, record) in report.handoff_records.iter().enumerate() {
        let message = &report.messages[record.message_index];
        assert!(message.sent.contains(&index) || message.received.contains(&index));
        assert_eq!(report.packs[record.pack_index.unwrap()].case_id, record.case_id);
        assert!(record.matched_with.is_none_or(|other| report.handoff_records[other].case_id == record.case_id));
    }
    for finding in &report.findings {
        let case = find_case(report, finding.case_id.as_deref().unwrap());
        assert!(case.pack_indices.contains(&finding.pack_index.unwrap()));
        assert!(finding.message_index.is_none_or(|index| report.messages[index].case_id == finding.case_id));
        let candidates =
            finding.candidate_set_index.into_iter().flat_map(|index| &report.candidate_sets[index].records);
        for record_index in candidates.chain(&finding.handoff_record_index) {
            assert_eq!(report.handoff_records[*record_index].case_id, finding.case_id);
        }
    }
    for observation in report.observations.iter().filter(|observation| !observation.records.is_empty()) {
        let case = find_case(report, observation.case_id.as_deref().unwrap());
        assert!(observation.records.iter().all(|record| case.pack_indices.contains(&record.pack_index.unwrap())));
    }
}

#[test]
fn each_case_gets_the_result_of_its_files_alone() {
    for format in FORMATS {
        let case_files = Production::new(format).write_cases(&SCENARIOS.map(|(scenario, _)| scenario));
        let report = check_files(case_files.concat());
        assert_consistent_indices(&report);
        assert_eq!((report.verdict, report.exit_code, report.attained), (Verdict::Failed, 1, None));
        assert_eq!(
            report.headline,
            "7 cases: 4 need follow-up, 1 lacks a file, 1 fails only on the pairing rule, 1 is clean."
        );
        let mut finding_count = 0;
        for (index, (files, (scenario, status))) in case_files.into_iter().zip(SCENARIOS).enumerate() {
            let (case, alone) = (find_case(&report, &format!("case-{index}")), check_files(files));
            assert_eq!(
                (case.verdict, case.ceiling, case.attained, case.status),
                (Some(alone.verdict), alone.ceiling, alone.attained, status),
                "{format:?} {scenario:?}"
            );
            assert_eq!(case.headline, alone.cases[0].headline);
            finding_count += alone.findings.len();
        }
        assert_eq!(report.findings.len(), finding_count);
        assert!(find_case(&report, "case-1").headline.ends_with("amount 100 arrived as 1000."));
        assert_eq!(find_case(&report, "case-2").headline, "1 message was sent and never recorded as received.");
    }
}

#[test]
fn honest_cases_pass_together_and_fail_as_a_single_case() {
    for format in FORMATS {
        let files = Production::new(format).write_cases(&[Scenario::Honest; 3]).concat();
        let report = check_files(files.clone());
        assert_eq!((report.verdict, report.passed), (Verdict::Verified, true));
        assert_eq!(report.attained, Some(Level::FullyReplayable));
        assert_eq!(report.checks_passed.iter().find(|check| check.code.as_str() == "pack_seal").unwrap().passed, 6);
        assert_eq!(report.needs.len(), 1);

        let single_report = check_files_with_options(files, &create_single_case_options());
        assert_eq!((single_report.verdict, single_report.single_case), (Verdict::Failed, true));
    }
}

#[test]
fn differing_verdicts_are_mixed_unless_a_pack_has_claims() {
    let scenarios = [Scenario::Honest, Scenario::Unanswered];
    let [legacy_files, agent_files] = FORMATS.map(|format| Production::new(format).write_cases(&scenarios));
    assert_eq!(check_files(legacy_files.concat()).verdict, Verdict::Mixed);
    assert_eq!(check_files(agent_files.concat()).verdict, Verdict::Incomplete);

    let mut production = Production::new(RecordFormat::AgentEvents);
    let mut files = production.write_case("new", Scenario::Honest);
    (production.sender.format, production.receiver.format) = (RecordFormat::Legacy, RecordFormat::Legacy);
    files.extend(production.write_case("old", Scenario::Altered));
    let report = check_files(files);
    let claims = serde_json::to_value(report.sanning_claims).unwrap();
    assert_eq!(
        (report.verdict, &claims["agreed"], &claims["signed"]),
        (Verdict::Failed, &json!("disproven"), &json!("proven"))
    );
}

#[test]
fn pins_sandbox_and_required_level_apply_to_all_groups() {
    let mut production = Production::new(RecordFormat::Legacy);
    let pinned_keys: Vec<_> = [&production.sender, &production.receiver]
        .map(|agent| ExpectedKey { name: None, key: agent.public_key() })
        .into();
    let pins = Options { pinned_keys, ..Options::default() };
    let files = production.write_cases(&[Scenario::Honest, Scenario::FileOmitted]).concat();
    let report = check_files_with_options(files.clone(), &pins);
    let pin_check = report.checks_passed.iter().find(|check| check.code.as_str() == "signer_trusted").unwrap();
    assert_eq!((report.exit_code, pin_check.passed, report.attained), (0, 2, Some(Level::StructurallyValid)));
    let required = Options { require: Some(Level::FullyReplayable), ..Options::default() };
    assert_eq!(check_files_with_options(files.clone(), &required).exit_code, 3);

    production.sender.environment = "dev";
    assert_eq!(check_files([files.clone(), production.write_case("sandbox", Scenario::Honest)].concat()).exit_code, 5);

    let world = World::new("other keys");
    let mut forgers = Production { sender: world.agent("sender"), receiver: world.agent("receiver") };
    let report = check_files_with_options([files, forgers.write_case("forged", Scenario::Honest)].concat(), &pins);
    assert_eq!((report.exit_code, report.attained, report.has_unexpected_keys()), (1, None, true));
    assert_eq!(find_case(&report, "forged").status, CaseStatus::NeedsFollowUp);
    assert_eq!(find_case(&report, "case-0").status, CaseStatus::Clean);
}

#[test]
fn selected_case_reports_one_group_and_says_so() {
    let files = Production::new(RecordFormat::Legacy).write_cases(&[Scenario::Honest, Scenario::Altered]).concat();
    let report = check_files_with_options(files.clone(), &select_case("case-0"));
    assert_eq!((report.passed, report.packs.len(), report.cases.len()), (true, 2, 1));
    assert!(report.headline.ends_with("1 other case in these files is left out."));
    assert!(get_note_codes(&report).contains(&"other_cases_left_out"));
    assert_eq!(check_files(files.clone()).extract_case_report(1), Some(report));
    assert_eq!(check_files_with_options(files.clone(), &select_case("case-1")).exit_code, 1);

    let refusal = try_check_inputs(inputs(files), &select_case("case-9")).unwrap_err();
    assert_eq!(refusal.code.as_str(), "case_not_found");
    assert!(refusal.message.contains("case-1 and case-0"), "{}", refusal.message);
}

#[test]
fn packs_that_span_cases_get_a_row_per_case() {
    for format in FORMATS {
        let mut production = Production::new(format);
        production.write_cases(&[Scenario::Honest, Scenario::Altered, Scenario::Unanswered, Scenario::Rejected]);
        let report = check_files(production.build_spanning_packs());
        let statuses: Vec<_> = (0..4).map(|index| find_case(&report, &format!("case-{index}")).status).collect();
        assert_eq!(statuses[0], CaseStatus::PairingRuleOnly);
        assert_eq!(statuses[1..], [CaseStatus::NeedsFollowUp; 3]);
        assert!(report.cases.iter().all(|case| (case.verdict, case.ceiling, case.attained) == (None, None, None)));
        assert!(report.headline.starts_with("4 cases: 3 need follow-up"));
        assert_eq!(report.verdict, Verdict::Failed);
    }
}

#[test]
fn equal_message_of_another_case_does_not_answer_a_lost_one() {
    let Production { mut sender, mut receiver } = Production::new(RecordFormat::Legacy);
    let mut files = Vec::new();
    for case_id in ["lost", "first", "second"] {
        let (sender_start, receiver_start) = (sender.records.len(), receiver.records.len());
        sender.open_case(case_id, 1).unwrap();
        receiver.open_case(case_id, 1).unwrap();
        let sent = sender.send(receiver.public_key(), &json!({ "task": "ping" })).unwrap();
        files.push(name_file(case_id, build_pack(&sender, sender_start..).file()));
        if case_id != "lost" {
            receiver.receive_sent_message(&sent, &sent.wire, Outcome::Accepted).unwrap();
            files.push(name_file(case_id, build_pack(&receiver, receiver_start..).file()));
        }
    }
    for files in [files, Production { sender, receiver }.build_spanning_packs()] {
        let report = check_files(files);
        let follow_up_ids = report.cases.iter().filter(|case| case.status == CaseStatus::NeedsFollowUp);
        assert_eq!(follow_up_ids.map(|case| case.case_id.as_deref()).collect::<Vec<_>>(), [Some("lost")]);
    }
}

#[test]
fn one_run_links_the_packs_that_hold_its_records() {
    let mut production = Production::new(RecordFormat::AgentEvents);
    let mut files = production.write_case("unrelated", Scenario::Honest);
    let agent = &mut production.sender;
    for case_id in ["first", "second"] {
        let start = agent.records.len();
        agent.open_case(case_id, 1).unwrap();
        if case_id == "first" {
            agent.open_run("assess", &json!({}));
        } else {
            agent.close_run();
        }
        files.push(name_file(case_id, build_pack(agent, start..).file()));
    }
    let report = check_files(files);
    assert_eq!(find_case(&report, "first").group_index, find_case(&report, "second").group_index);
    assert_ne!(find_case(&report, "first").group_index, find_case(&report, "unrelated").group_index);
}

#[test]
fn detached_records_are_grouped_and_keep_their_delivery_errors() {
    let mut production = Production::new(RecordFormat::Legacy);
    let mut files = production.write_cases(&[Scenario::Honest; 2]).concat();
    let sent_record = production.sender.records.last().unwrap().to_detached();
    let mut attachment = sent_record.clone();
    (attachment["sanning_handoff"], attachment["run_records"]) = (json!(1), json!("not an array"));
    files.push(File::new("attachment.json", attachment.to_string()));
    let report = check_files(files);
    assert_eq!(get_finding_codes(&report), ["attachment_invalid"]);
    assert_eq!(find_case(&report, "case-1").verdict, Some(Verdict::Failed));
    assert_eq!(find_case(&report, "case-0").verdict, Some(Verdict::Verified));
}

#[test]
fn unverified_case_id_creates_no_row() {
    let mut production = Production::new(RecordFormat::Legacy);
    production.write_case("signed", Scenario::Honest);
    let (mut edited_record, mut edited_declaration) = (production.receiver.pack(), production.receiver.pack());
    edited_record.set_in_record(0, "/context/case_id", "edited").reseal();
    edited_declaration.set("/body/declaration/case_id", "edited");
    for pack in [edited_record, edited_declaration] {
        let report = check_files(vec![production.sender.pack().file(), pack.file()]);
        let rows: Vec<_> = report.cases.iter().map(|case| (case.case_id.as_deref(), case.verdict)).collect();
        assert_eq!(rows, [(Some("signed"), Some(Verdict::Failed))]);
    }
}

#[test]
fn unused_file_is_reported_once() {
    let mut files = Production::new(RecordFormat::Legacy).write_cases(&[Scenario::Honest; 3]).concat();
    files.push(File::new("cover-letter.txt", "Dear examiner"));
    let report = check_files(files);
    let remarks = report.observations.iter().filter(|remark| remark.code.as_str() == "file_not_vouched_for");
    assert_eq!(remarks.map(|remark| &remark.detail).collect::<Vec<_>>(), ["Nothing here commits to cover-letter.txt."]);
}

#[test]
fn grouping_does_not_depend_on_order_or_file_names() {
    let summarize_cases = |report: &Report| {
        let summarize = |case: &Case| (case.case_id.clone(), case.verdict, case.status, case.pack_indices.len());
        (report.verdict, report.headline.clone(), report.cases.iter().map(summarize).collect::<Vec<_>>())
    };
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let scenarios: Vec<_> = (0..random.usize(2..6)).map(|_| SCENARIOS[random.usize(..SCENARIOS.len())].0).collect();
        let mut files = Production::new(FORMATS[seed as usize % 2]).write_cases(&scenarios).concat();
        let expected = check_files(files.clone());
        random.shuffle(&mut files);
        assert_eq!(check_files(files.clone()), expected, "seed {seed}");

        let rename_file = |(index, file): (usize, File)| File::new(format!("{}/{index}", random.u8(..3)), file.bytes);
        let report = check_files(files.into_iter().enumerate().map(rename_file).collect());
        assert_consistent_indices(&report);
        assert_eq!(summarize_cases(&report), summarize_cases(&expected), "seed {seed}");
    }
}

/// The parties file each record of one faulty exchange under a case id of their choice, in a pack of its own. A second
/// copy of the sent record may be sealed under another id. Honest cases that use the same ids surround them.
#[test]
fn relabelled_case_ids_never_make_a_faulty_message_pass() {
    const CASE_IDS: [&str; 4] = ["case-0", "case-1", "other", "another"];
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let scenario = [Scenario::Altered, Scenario::Repeated, Scenario::Unanswered][seed as usize % 3];
        let mut production = Production::new(FORMATS[seed as usize % 2]);
        let mut files = production.write_cases(&vec![Scenario::Honest; random.usize(1..=2)]).concat();
        let Production { sender, receiver } = &mut production;
        let mut choose_case_id = || CASE_IDS[random.usize(..CASE_IDS.len())];

        let sender_start = sender.records.len();
        let sent_case_id = choose_case_id();
        sender.open_case(sent_case_id, 2).unwrap();
        let sent = sender.send(receiver.public_key(), &json!({ "amount": 7 })).unwrap();
        files.push(name_file("sent", build_pack(sender, sender_start..).file()));
        if seed % 5 == 0 {
            let mut copy = build_pack(sender, sender_start..);
            files.push(name_file("copy", copy.set("/body/declaration/case_id", choose_case_id()).reseal().file()));
        }
        let wires = match scenario {
            Scenario::Altered => vec![br#"{"amount":70}"#.to_vec()],
            Scenario::Repeated => vec![sent.wire.clone(); 2],
            _ => Vec::new(),
        };
        for (index, wire) in wires.iter().enumerate() {
            let receiver_start = receiver.records.len();
            let received_case_id = choose_case_id();
            receiver.open_case(sent_case_id, 1).unwrap();
            receiver.receive_sent_message(&sent, wire, Outcome::Accepted).unwrap();
            let mut pack = build_pack(receiver, receiver_start..);
            pack.set_in_record(0, "/context/case_id", received_case_id).resign(0).restamp();
            let declared_case_id = if seed % 4 == 0 { choose_case_id() } else { received_case_id };
            pack.set("/body/declaration/case_id", declared_case_id).reseal();
            files.push(name_file(&format!("received-{index}"), pack.file()));
        }
        let report = check_files(files);
        assert!(!report.passed && report.verdict != Verdict::Verified, "seed {seed}: {}", report.headline);
        // Only pairing may reject the evidence: a defective pack would make this test vacuous.
        assert!(report.findings.iter().all(|finding| finding.message_index.is_some()), "seed {seed}");
    }
}
