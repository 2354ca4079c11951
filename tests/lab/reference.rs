//! The lab against Sanning's own verifier and SDK. `tests/lab/interop` runs these.

use std::path::{Path, PathBuf};
use std::process::Command;

use handoff_check::lab::{
    Agent, File, Outcome, RecordFormat, confirm, playground, samples, to_canonical, workloads, write_files,
};
use handoff_check::report::TakenFor;
use handoff_check::{CaseSelection, Options};
use serde_json::{Value, json};

use crate::{CASE_ID, create_agents, protocol, run_check, run_check_with_options};

fn build_reference_command(name: &str) -> Command {
    let reference_directory = std::env::var_os("SANNING_REFERENCE").expect("run this through tests/lab/interop");
    Command::new(PathBuf::from(reference_directory).join("venv/bin").join(name))
}

fn run_json_command(command: &mut Command) -> Value {
    let output = command.output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

/// Compares both verifiers on the packs only, because the reference does not read a receipts archive or a content file.
fn assert_matches_reference(name: &str, mut files: Vec<File>) {
    let inputs = run_check(&files).inputs;
    files.retain(|file| {
        let is_pack = inputs.iter().any(|input| input.name == file.name && input.taken_for == TakenFor::Pack);
        is_pack && file.name.ends_with(".zip")
    });
    let directory = tempfile::tempdir().unwrap();
    write_files(&files, directory.path()).unwrap();
    let names = files.iter().map(|file| &file.name);
    let reference_report = run_json_command(
        build_reference_command("sanning-proof").args(["case", "--json"]).args(names).current_dir(&directory),
    );
    // The reference reads all packs as one case.
    let options = Options { case_selection: CaseSelection::Single, ..Options::default() };
    let actual_report = run_check_with_options(&files, &options);

    let exceptions = reference_report["exceptions"].as_array().unwrap_or_else(|| panic!("{name}: {reference_report}"));
    let mut expected_findings: Vec<_> =
        exceptions.iter().map(|exception| exception["kind"].as_str().unwrap()).collect();
    let mut actual_findings: Vec<_> = actual_report.findings.iter().map(|finding| finding.code.as_str()).collect();
    expected_findings.sort_unstable();
    actual_findings.sort_unstable();
    assert_eq!(
        json!([actual_report.verdict, actual_report.exit_code, actual_findings]),
        json!([reference_report["verdict"], reference_report["exit_code"], expected_findings]),
        "{name}"
    );
}

#[test]
#[ignore = "needs the reference verifier"]
fn samples_and_workloads_match_reference_verifier() {
    // sanning-proof 0.19.1 predates `sanning.agent/1`.
    let is_legacy_case = |files: &[File]| {
        let report = run_check(files);
        report.kind == handoff_check::report::Kind::SanningCase && report.sanning_claims.is_none()
    };
    let samples: Vec<_> = samples::iter_samples().filter(|sample| is_legacy_case(&sample.build_files())).collect();
    let workloads: Vec<_> =
        workloads::WORKLOADS.iter().filter(|workload| is_legacy_case(&workload.build_files(12).unwrap())).collect();
    for sample in &samples {
        assert_matches_reference(sample.name, sample.build_files());
    }
    for workload in &workloads {
        assert_matches_reference(workload.name, workload.build_files(12).unwrap());
    }
    println!("{} samples and {} shapes read the same", samples.len(), workloads.len());
}

#[test]
#[ignore = "needs the reference verifier"]
fn stamp_trace_verdict_matches_reference_verify() {
    let [mut agent, ..] = create_agents();
    agent.step("{}");
    let files = agent.pack().make_stamp_trace().build_entries();
    let directory = tempfile::tempdir().unwrap();
    write_files(&files, directory.path()).unwrap();
    let reference_report = run_json_command(
        build_reference_command("sanning-proof").args(["verify", "--json", "bundle.json"]).current_dir(&directory),
    );
    assert_eq!(reference_report["verdict"], run_check(&files).verdict.as_str());
}

#[test]
#[ignore = "needs the reference verifier"]
fn switch_combinations_match_reference_verifier() {
    let switches = crate::playground::list_switch_ids("handoff");
    let mut rng = fastrand::Rng::with_seed(8);
    let mut switch_combinations = vec![vec![], switches.clone()];
    switch_combinations.extend(switches.iter().map(|switch| vec![*switch]));
    switch_combinations.extend((0..60).map(|_| switches.iter().copied().filter(|_| rng.u8(..4) == 0).collect()));
    for enabled_switches in &switch_combinations {
        assert_matches_reference(
            &enabled_switches.join(","),
            playground::build_handoff_scenario(RecordFormat::Legacy, enabled_switches, None).unwrap().files,
        );
    }
    println!("{} settings of the switches read the same", switch_combinations.len());
}

/// Runs `request` in the SDK with the name and key of `agent`.
fn run_sdk_peer(agent: &Agent, mut request: Value) -> Value {
    request["name"] = json!(agent.name);
    request["seed"] = json!(agent.key.get_seed());
    request["case_id"] = json!(CASE_ID);
    let script_path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lab/sdk_peer.py");
    run_json_command(build_reference_command("python").arg(script_path).arg(request.to_string()))
}

fn build_edge_case_message() -> Value {
    json!({ "€": 1e-7, "😀": [0.1, null, true], "\u{fb33}": "line\nbreak\u{7f}", "id": 9_007_199_254_740_991_u64 })
}

#[test]
#[ignore = "needs the SDK"]
fn sdk_receives_lab_attachment() {
    let [mut sender, receiver, unrelated_agent] = create_agents();
    let sent_message = sender.send(receiver.public_key(), &build_edge_case_message()).unwrap();
    let delivery =
        json!({ "attachment": sent_message.attachment, "wire": str::from_utf8(&sent_message.wire).unwrap() });
    let response = run_sdk_peer(&receiver, delivery.clone());
    assert_eq!(response["message"], build_edge_case_message());
    assert!(confirm(&sent_message.attachment, &response["confirmation"]).is_empty());

    assert_eq!(run_sdk_peer(&unrelated_agent, delivery)["refused"], "HandoffMisroutedError");
    let altered_delivery = json!({ "attachment": sent_message.attachment, "wire": "{}" });
    assert_eq!(run_sdk_peer(&receiver, altered_delivery)["refused"], "HandoffAlteredError");
}

#[test]
#[ignore = "needs the SDK"]
fn lab_receives_sdk_attachment() {
    let [sender, mut receiver, _] = create_agents();
    let sent_message =
        run_sdk_peer(&sender, json!({ "to": receiver.public_key(), "message": build_edge_case_message() }));
    let received_message = receiver
        .receive(&sent_message["attachment"], sent_message["wire"].as_str().unwrap().as_bytes(), Outcome::Accepted)
        .unwrap();
    assert_eq!(Some(received_message.message), to_canonical(&build_edge_case_message()));
    let response = run_sdk_peer(
        &sender,
        json!({ "attachment": sent_message["attachment"], "confirmation": received_message.confirmation }),
    );
    assert_eq!(response["failed"], json!([]));
}

#[test]
#[ignore = "needs the SDK"]
fn confirm_matches_sdk() {
    let ([sender, ..], (attachment, confirmations)) = (create_agents(), protocol::build_confirmation_cases());
    for (confirmation, _) in confirmations {
        let mut failed_checks = confirm(&attachment, &confirmation);
        failed_checks.sort_unstable();
        assert_eq!(
            json!(failed_checks),
            run_sdk_peer(&sender, json!({ "attachment": attachment, "confirmation": confirmation }))["failed"]
        );
    }
}
