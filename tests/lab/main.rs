//! The lab: its protocol, its samples and shapes, and the playground's switches.
#![cfg(feature = "lab")]
#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

#[path = "../common/mod.rs"]
mod common;
mod playground;
mod protocol;
mod reference;
mod samples;
mod sdk_fixtures;
mod workspace;

use handoff_check::lab::{Agent, File, World, inputs};
use handoff_check::report::Code;
use handoff_check::{Options, Report};

fn run_check_with_options(files: &[File], options: &Options) -> Report {
    common::try_check_inputs(inputs(files.to_vec()), options).unwrap()
}

fn run_check(files: &[File]) -> Report {
    run_check_with_options(files, &Options::default())
}

/// Returns the codes of the findings, failed checks, observations, notes and caps in `report`.
fn collect_codes(report: &Report) -> Vec<&'static str> {
    let mut codes: Vec<Code> = Vec::new();
    for finding in &report.findings {
        codes.push(finding.code);
        codes.extend(finding.failed_checks.iter().chain(&finding.causes));
        codes.extend(finding.faults.iter().map(|fault| fault.code));
    }
    codes.extend(report.checks_failed.iter().map(|check| check.code));
    codes.extend(report.observations.iter().map(|observation| observation.code));
    codes.extend(report.notes.iter().map(|note| note.code));
    codes.extend(report.caps.iter().map(|cap| cap.reason));
    codes.into_iter().map(Code::as_str).collect()
}

const CASE_ID: &str = "case-7";

fn create_agents() -> [Agent; 3] {
    let world = World::new("tests");
    ["assessor", "reviewer", "settler"].map(|name| {
        let mut agent = world.agent(name);
        agent.open_case(CASE_ID, 1).unwrap();
        agent
    })
}
