//! Flags for records and files that were left out, and the honest evidence that must not raise them.

use handoff_check::Report;
use handoff_check::lab::{Agent, File, Record, World, log_store, samples};
use handoff_check::report::Flag;
use serde_json::{Value, json};

use crate::support::{check_case, check_files};

pub fn get_details(report: &Report, flag: Flag) -> Vec<&str> {
    let matching = report.observations.iter().filter(|observation| observation.code == flag && observation.flag);
    matching.map(|observation| observation.detail.as_str()).collect()
}

fn count_flags(files: Vec<File>, flag: Flag) -> usize {
    get_details(&check_files(files), flag).len()
}

fn write_record(agent: &mut Agent, event_type: &str, metadata: Value) -> Record {
    let content = format!("{} {}", agent.name, agent.records.len());
    agent.record_step_with(content, |record| (record["event_type"], record["metadata"]) = (event_type.into(), metadata))
}

/// Returns a runner and its agent, after an attested opening record and one step.
fn open_run(name: &str) -> (Agent, Agent) {
    let world = World::new("runs");
    let (mut runner, mut agent) = (world.agent(name), world.agent("agent"));
    let subject = json!({ "runner_public_key": runner.public_key(), "agent_public_key": agent.public_key() });
    let attestation = json!({ "attestation_version": "sanning.enclave-attestation/v1", "subject": subject });
    write_record(&mut runner, "runner.run_opened", json!({ "enclave_attestation": attestation }));
    agent.step("work");
    (runner, agent)
}

fn close_run(runner: &mut Agent, agent: &Agent, edit: impl FnOnce(&mut Value)) {
    let records = runner.records.iter().chain(&agent.records);
    let (ids, hashes): (Vec<_>, Vec<_>) =
        records.map(|record| (record.get_event_id(), record.get_payload_hash())).unzip();
    let mut closing = json!({ "outcome": {}, "record_count": ids.len(), "record_ids": ids, "payload_hashes": hashes });
    edit(&mut closing);
    write_record(runner, "runner.run_closed", json!({ "closing": closing }));
}

fn count_run_flags(runner: &Agent, agent: &Agent) -> usize {
    count_flags(vec![runner.pack().file(), agent.pack().file()], Flag::RunAccountDiffers)
}

#[test]
fn closing_record_is_compared_by_id_and_hash() {
    type ClosingEdit = fn(&mut Value);
    let edits: [(ClosingEdit, usize); 9] = [
        (|_| {}, 0),
        (|closing| drop(closing.as_object_mut().unwrap().remove("payload_hashes")), 0),
        (
            |closing| {
                closing["unacknowledged_record_ids"] = json!(["lost"]);
                closing["unacknowledged_payload_hashes"] = json!(["ab".repeat(32)]);
            },
            0,
        ),
        // The listed record is absent, and the one in the pack is unlisted.
        (|closing| closing["payload_hashes"][1] = "ab".repeat(32).into(), 2),
        (|closing| closing["record_count"] = 3.into(), 1),
        (|closing| closing["record_ids"][1] = closing["record_ids"][0].clone(), 1),
        (|closing| closing["payload_hashes"] = json!([]), 1),
        (|closing| closing["unacknowledged_record_ids"] = json!([]), 1),
        (|closing| closing["extra"] = 1.into(), 1),
    ];
    for (index, (edit, expected_count)) in edits.into_iter().enumerate() {
        let (mut runner, agent) = open_run("runner");
        close_run(&mut runner, &agent, edit);
        assert_eq!(count_run_flags(&runner, &agent), expected_count, "edit {index}");
    }
}

#[test]
fn run_account_covers_the_runner_key_and_the_agent_key() {
    let (mut runner, agent) = open_run("runner");
    assert_eq!(count_run_flags(&runner, &agent), 0, "an open run has no account");
    close_run(&mut runner, &agent, |_| {});

    let mut extended = agent.clone();
    write_record(&mut extended, "runner.run_closed", json!({}));
    assert_eq!(count_run_flags(&runner, &extended), 0, "a runner record under the agent key is ignored");
    extended.step("unlisted");
    assert_eq!(count_run_flags(&runner, &extended), 1);

    let mut resigned = agent.pack();
    resigned.resign_with(0, &World::new("runs").derive_key("other")).restamp().reseal();
    assert_eq!(count_flags(vec![runner.pack().file(), resigned.file()], Flag::RunAccountDiffers), 1);

    let mut copy = runner.pack();
    let copy = File::new("copy.zip", copy.set("/generated_at", "2026-04-01T00:00:00Z").reseal().file().bytes);
    assert_eq!(count_flags(vec![runner.pack().file(), copy, agent.pack().file()], Flag::RunAccountDiffers), 0);

    close_run(&mut runner, &agent, |_| {});
    assert_eq!(count_run_flags(&runner, &agent), 1, "two closing records");
}

#[test]
fn agent_key_may_serve_two_runs() {
    let (mut first, mut agent) = open_run("first");
    close_run(&mut first, &agent, |_| {});
    let (mut second, mut later) = open_run("second");
    later.records = vec![agent.step("more work")];
    let count = |second: &Agent| {
        count_flags(vec![first.pack().file(), second.pack().file(), agent.pack().file()], Flag::RunAccountDiffers)
    };
    assert_eq!(count(&second), 0);
    close_run(&mut second, &later, |_| {});
    assert_eq!(count(&second), 0);
}

fn write_adapter_chain(namespace: &str, id_member: &str, sequences: &[u64]) -> Agent {
    let mut agent = World::new("adapters").agent("agent");
    for sequence in sequences {
        let previous_id = agent.records.last().map(Record::get_event_id);
        let metadata = json!({ namespace: { id_member: "chain", "seq": sequence, "prev_event_id": previous_id } });
        write_record(&mut agent, "app.step", metadata);
    }
    agent
}

#[test]
fn adapter_chain_flags_a_removed_record_and_not_a_withheld_one() {
    for (namespace, id_member) in [("run", "root_run_id"), ("vercel_ai", "chain_key"), ("interchange", "session_id")] {
        let agent = write_adapter_chain(namespace, id_member, &[0, 1, 2, 3]);
        let count_without = |index: usize| {
            count_flags(vec![agent.pack().remove_record(index).redeclare().reseal().file()], Flag::AdapterChainGap)
        };
        assert_eq!([0, 1, 2].map(count_without), [usize::from(namespace == "run"), 1, 1], "{namespace}");
        assert_eq!(count_flags(vec![agent.pack().file()], Flag::AdapterChainGap), 0);

        let withheld = agent.pack().remove("/body/events/1/event_bytes").remove_log(1).redeclare().reseal().file();
        assert_eq!(count_flags(vec![withheld], Flag::AdapterChainGap), 0);

        let first = agent.pack().remove_record(3).remove_record(2).redeclare().reseal().file();
        let second = agent.pack().remove_record(1).remove_record(0).redeclare().reseal().file();
        assert_eq!(count_flags(vec![first, File::new("second.zip", second.bytes)], Flag::AdapterChainGap), 0);
    }
}

#[test]
fn langchain_run_flags_a_skipped_sequence_number() {
    for sequences in [[0, 2], [1, 2]] {
        let agent = write_adapter_chain("run", "root_run_id", &sequences);
        assert_eq!(count_flags(vec![agent.pack().file()], Flag::AdapterChainGap), 1, "{sequences:?}");
    }
}

/// Returns a sender with one step and one message, its receiver, and their packs.
fn write_exchange() -> (Agent, Agent, Vec<File>) {
    let world = World::new("stores");
    let (mut sender, mut receiver) = (world.agent("sender"), world.agent("receiver"));
    sender.step("work");
    sender.send_and_accept(&mut receiver, &json!({ "amount": 1 })).unwrap();
    let packs = vec![sender.pack().file(), receiver.pack().file()];
    (sender, receiver, packs)
}

fn count_store_flags(packs: &[File], store: &[File]) -> usize {
    count_flags([packs, &[File::build_zip("store.zip", store)]].concat(), Flag::StoreRecordNotInPack)
}

#[test]
fn log_store_flags_omitted_records_of_the_case() {
    let (mut sender, mut receiver, packs) = write_exchange();
    sender.send_and_accept(&mut receiver, &json!({ "amount": 2 })).unwrap();
    assert_eq!(count_store_flags(&packs, &log_store(&receiver.records)), 1);

    sender.step("omitted work");
    let store = log_store(&sender.records);
    let report =
        check_files([packs, vec![File::build_zip("a.zip", &store), File::build_zip("b.zip", &store)]].concat());
    let details = get_details(&report, Flag::StoreRecordNotInPack);
    assert_eq!((report.exit_code, details.len()), (0, 2));
    for expected in ["holds 1 hand-off record ", "holds 1 step record "] {
        assert!(details.iter().any(|detail| detail.contains(expected) && detail.contains("a.zip/records/")));
    }
}

#[test]
fn log_store_may_hold_other_cases_other_agents_declarations_and_private_steps() {
    let (mut sender, mut receiver, packs) = write_exchange();
    write_record(&mut sender, "declaration", json!({}));
    receiver.step("left out of a pack that has only hand-offs");
    let world = World::new("others");
    let mut other = world.agent("other");
    other.send_and_accept(&mut world.agent("another"), &json!({})).unwrap();
    sender.open_case("other-case", 1).unwrap();
    receiver.open_case("other-case", 1).unwrap();
    sender.step("other work");
    sender.send_and_accept(&mut receiver, &json!({ "amount": 2 })).unwrap();
    let store = log_store([&sender, &receiver, &other].into_iter().flat_map(|agent| &agent.records));
    assert_eq!(count_store_flags(&packs, &store), 0);
}

#[test]
fn log_store_record_needs_a_valid_signature() {
    let (mut sender, mut receiver, packs) = write_exchange();
    sender.send_and_accept(&mut receiver, &json!({ "amount": 2 })).unwrap();
    let omitted = receiver.records.last().unwrap();
    let edits: [fn(&mut Record); 3] = [
        |record| record.envelope["signature"] = "00".repeat(64).into(),
        |record| record.bytes.push(b' '),
        |record| record.bytes = vec![0xff],
    ];
    for edit in edits {
        let mut record = omitted.clone();
        edit(&mut record);
        assert_eq!(count_store_flags(&packs, &log_store([&record])), 0);
    }
}

#[test]
fn case_file_flags_edited_and_missing_files() {
    let report = check_files(samples::find_by_name("case-file-edited").unwrap().build_files());
    let expected = ["case.zip/report/estimate.csv has another SHA-256 than the index lists."];
    assert_eq!((report.exit_code, get_details(&report, Flag::CaseFileDiffers)), (0, expected.to_vec()));

    let (sender, _, packs) = write_exchange();
    let entries = sender
        .pack()
        .to_directory_files()
        .into_iter()
        .map(|file| File::new(format!("packs/{}", file.name), file.bytes));
    let files: Vec<_> = entries.chain([packs[1].clone()]).collect();
    let missing_file = json!([{ "path": "report/summary.txt", "sha256": "00" }]);
    let missing_pack = json!([{ "ref": "absent", "files": [] }]);
    for (packs, report, expected_count) in
        [(json!([]), json!([]), 0), (json!([]), missing_file, 1), (missing_pack, json!([]), 1)]
    {
        let index = json!({
            "contents_version": "sanning.case-file/v1", "case_id": "case", "packs": packs, "absent": [], "report": report,
        });
        let files = [files.clone(), vec![File::new("contents.json", index.to_string())]].concat();
        assert_eq!(count_flags(files, Flag::CaseFileDiffers), expected_count);
    }
    assert!(get_details(&check_case("input-case-file"), Flag::CaseFileDiffers).is_empty());
}
