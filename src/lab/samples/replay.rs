//! Replay graphs and H33 case bundles.

use super::SampleResult;
use crate::lab::File;
use crate::lab::replay::{CaseScenario, build_case_bundle, build_graph_files};
use crate::report::ReplayCheck as Check;

samples! {
    "replay-bundle": "A signed replay graph; archive.json lets its hashes and signatures be checked.",
        FullyReplayable, [], || Ok(build_graph_files(&[], true)), archive = "archive.json";
    "replay-graph-alone": "The same graph without its archive: only its structure can be checked.",
        StructurallyValid, [], || Ok(build_graph_files(&[], false));
    "replay-versions-mixed": "One node of the graph has another transcript version.",
        Invalid, [Check::TranscriptVersion], || Ok(build_graph_files(&["version"], false));
    "replay-parent-absent": "A node names a parent that is not in the graph.",
        Invalid, [Check::NoOrphanParents], || Ok(build_graph_files(&["orphan"], false));
    "replay-cycle": "A node names its own descendant as a parent.",
        Invalid, [Check::NoCycles], || Ok(build_graph_files(&["cycle"], false));
    "replay-tenants-crossed": "A node belongs to another tenant than its parents.",
        Invalid, [Check::TenantIsolation], || Ok(build_graph_files(&["tenant"], false));
    "replay-policy-unlinked": "A state transition descends from no policy.",
        Invalid, [Check::RequiredLineage], || Ok(build_graph_files(&["lineage"], false));
    "replay-graph-root-changed": "One bit of the graph root is flipped.",
        Invalid, [Check::GraphRoot], || Ok(build_graph_files(&["graph-root"], false));
    "replay-merkle-root-changed": "One bit of the Merkle root is flipped.",
        Invalid, [Check::MerkleRoot], || Ok(build_graph_files(&["merkle-root"], false));
    "replay-field-changed": "An amount in one receipt of the archive is changed.",
        Invalid, [Check::HashesRecompute], || Ok(build_graph_files(&["field"], true));
    "replay-signature-damaged": "One of a receipt's three signatures is damaged.",
        Invalid, [Check::SignaturesHold], || Ok(build_graph_files(&["falcon"], true));
    "replay-seal-damaged": "A signature in the archive's seal is damaged.",
        Invalid, [Check::ArchiveSeal], || Ok(build_graph_files(&["seal"], true));
    "h33-case": "A made-up case bundle in H33's published shape, in which an agent acts within its authority.",
        StructurallyValid, [], || build_case_files(CaseScenario::Honest);
    "h33-authority-revoked": "The same agent acts once more after its authority is revoked.",
        Invalid, [Check::AuthorityTemporalValidity], || build_case_files(CaseScenario::ActsAfterRevocation);
}

fn build_case_files(conduct: CaseScenario) -> SampleResult {
    Ok(vec![File::new("case.json", build_case_bundle(3, conduct))])
}
