//! The replay graph scenario. The graph is pre-signed and its keys were discarded, so nothing here re-signs.

use super::{Edit, NO_ARCHIVE, Scenario, ScenarioOutput, SigningEffect, Switch};
use crate::lab::replay::{FAULTS, Fault, build_graph_files};

pub(super) const SCENARIO_ID: &str = "graph";

fn build_switch(fault: &Fault) -> Switch {
    let group = if fault.needs_archive() { "Break a receipt" } else { "Break the graph" };
    Switch { id: fault.id, label: fault.label, group }
}

pub(super) fn describe_scenario() -> Scenario {
    Scenario::new(
        SCENARIO_ID,
        "A replay graph",
        "A graph of five nodes and its receipts archive, signed beforehand with three post-quantum algorithms. \
            The format is this project's proposal.",
        None,
        FAULTS.iter().map(build_switch).chain([NO_ARCHIVE]).collect(),
    )
}

pub(super) fn build_scenario(enabled_switches: &[&str]) -> ScenarioOutput {
    let has_archive = !enabled_switches.contains(&NO_ARCHIVE.id);
    let faults: Vec<_> = FAULTS.iter().filter(|fault| enabled_switches.contains(&fault.id)).collect();
    let build_edit = |fault: &&Fault| {
        let is_undetectable = fault.needs_archive() && !has_archive;
        let remark = if is_undetectable { " Without the archive, no check can show this." } else { "" };
        Edit::new(&build_switch(fault), SigningEffect::Untouched, [fault.edit, remark].concat())
    };
    let mut edits: Vec<_> = faults.iter().map(build_edit).collect();
    if !has_archive {
        let description = "The reader does not get archive.json, so no hash is recomputed and no signature is checked.";
        edits.push(Edit::new(&NO_ARCHIVE, SigningEffect::Untouched, description));
    }
    let fault_ids: Vec<_> = faults.iter().map(|fault| fault.id).collect();
    ScenarioOutput { files: build_graph_files(&fault_ids, has_archive), edits, ..ScenarioOutput::default() }
}
