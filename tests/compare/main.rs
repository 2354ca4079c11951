//! Comparisons of deliveries, baselines, reissued packs, and exports.
#![cfg(feature = "lab")]
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::string_slice, clippy::unreachable)]

mod baseline;
#[path = "../common/mod.rs"]
mod common;
mod diff;
mod exports;
mod redaction;
mod reissues;

use handoff_check::lab::{Agent, File, World, inputs};
use handoff_check::report::Comparison;
use handoff_check::{Options, Report, compare_deliveries};
use serde_json::json;

/// Returns a sender and a receiver that have one step each and one matching message in `case_id`.
fn create_case(world: &World, case_id: &str) -> [Agent; 2] {
    let [mut sender, mut receiver] = ["sender", "receiver"].map(|role| world.agent(&format!("{role}-{case_id}")));
    for agent in [&mut sender, &mut receiver] {
        agent.open_case(case_id, 1).unwrap();
        agent.step(format!("{} opened the case.", agent.name));
    }
    sender.send_and_accept(&mut receiver, &json!({ "case": case_id, "amount": 8200 })).unwrap();
    [sender, receiver]
}

/// Names each pack for its agent's role. The stamps name an Arweave witness, since a simulated one raises a flag.
fn build_packs(directory: &str, agents: &[Agent]) -> Vec<File> {
    let build_pack = |agent: &Agent| {
        let witness = json!({ "kind": "arweave", "id": "A".repeat(43) });
        let bytes = agent.pack().set("/body/stamps/0/anchor_ref", witness).reseal().file().bytes;
        File::new(format!("{directory}/{}.zip", agent.name.split('-').next().unwrap()), bytes)
    };
    agents.iter().map(build_pack).collect()
}

fn check_with_options(files: &[File], options: &Options) -> Report {
    common::try_check_inputs(inputs(files.to_vec()), options).unwrap()
}

fn check_files(files: &[File]) -> Report {
    check_with_options(files, &Options::default())
}

fn compare_files(old_files: &[File], new_files: &[File]) -> Comparison {
    compare_deliveries(inputs(old_files.to_vec()), inputs(new_files.to_vec()), &Options::default(), &mut |_| ())
        .unwrap()
}
