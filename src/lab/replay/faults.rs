//! Edits to the signed sample, each of which violates one rule. Nothing is re-signed.

use serde_json::Value;

use super::{ARCHIVE, GRAPH};
use crate::json::Document;
use crate::lab::File;
use crate::replay::graph::bundle::{Bundle, Node, NodeType};
use crate::report::{Code, Hex32, ReplayCheck as Check};

/// One edit to the sample.
#[derive(Clone, Copy)]
pub struct Fault {
    /// Its stable name.
    pub id: &'static str,
    /// A short label for the UI toggle.
    pub label: &'static str,
    /// The edit, in one line.
    pub edit: &'static str,
    /// The check that fails. Without the archive no other does; with it, a changed node also fails its hash and the seal.
    pub check: Code,
    change: Change,
}

#[derive(Clone, Copy)]
enum Change {
    /// Changes the node of this type; the roots are then recomputed, as a forger would.
    Node(NodeType, fn(&mut Node, &Bundle)),
    Root(fn(&mut Bundle)),
    /// Changes one character of the string at this JSON pointer.
    Archive(&'static str),
}

impl Fault {
    /// Whether the edit changes the archive, so that it is undetectable from the bundle alone.
    pub fn needs_archive(&self) -> bool {
        matches!(self.change, Change::Archive(_))
    }
}

const fn define_fault(
    id: &'static str,
    label: &'static str,
    edit: &'static str,
    check: Check,
    change: Change,
) -> Fault {
    Fault { id, label, edit, check: check.to_code(), change }
}

/// Every fault. Any set of them may be applied together.
pub const FAULTS: &[Fault] = &[
    define_fault(
        "version",
        "Mix transcript versions",
        "The event's transcript version becomes 2, and the roots are recomputed.",
        Check::TranscriptVersion,
        Change::Node(NodeType::Event, |event, _| event.version = 2),
    ),
    define_fault(
        "orphan",
        "Name an absent parent",
        "The route gains a parent that is not in the graph, and the roots are recomputed.",
        Check::NoOrphanParents,
        Change::Node(NodeType::Route, |route, _| route.parents.push([0xab; 32])),
    ),
    define_fault(
        "cycle",
        "Close a cycle",
        "The event names its own descendant, the result, as a parent, and the roots are recomputed.",
        Check::NoCycles,
        Change::Node(NodeType::Event, |event, bundle| event.parents.extend(find_node_hash(NodeType::Result, bundle))),
    ),
    define_fault(
        "tenant",
        "Cross tenants",
        "The state transition moves to another tenant than its parents', and the roots are recomputed.",
        Check::TenantIsolation,
        Change::Node(NodeType::StateTransition, |transition, _| transition.tenant = "other-shop".to_owned()),
    ),
    define_fault(
        "lineage",
        "Drop the policy link",
        "The state transition no longer names the policy as a parent, and the roots are recomputed.",
        Check::RequiredLineage,
        Change::Node(NodeType::StateTransition, |transition, bundle| {
            transition.parents.retain(|parent| Some(*parent) != find_node_hash(NodeType::Policy, bundle));
        }),
    ),
    define_fault(
        "graph-root",
        "Change the graph root",
        "One bit of the bundle's graph_root is flipped.",
        Check::GraphRoot,
        Change::Root(|bundle| bundle.graph_root[0] ^= 1),
    ),
    define_fault(
        "merkle-root",
        "Change the Merkle root",
        "One bit of the bundle's merkle_root is flipped.",
        Check::MerkleRoot,
        Change::Root(|bundle| bundle.merkle_root[0] ^= 1),
    ),
    define_fault(
        "field",
        "Change a field",
        "In the event's receipt, the amount of 120 EUR becomes 920 EUR.",
        Check::HashesRecompute,
        Change::Archive("/receipts/1/fields/amount"),
    ),
    define_fault(
        "ml-dsa",
        "Damage an ML-DSA signature",
        "One character of the policy's ML-DSA-65 signature is changed.",
        Check::SignaturesHold,
        Change::Archive("/receipts/0/signatures/ml_dsa_65"),
    ),
    define_fault(
        "falcon",
        "Damage a Falcon signature",
        "One character of the route's Falcon-512 signature is changed.",
        Check::SignaturesHold,
        Change::Archive("/receipts/2/signatures/falcon_512"),
    ),
    define_fault(
        "sphincs",
        "Damage a SPHINCS+ signature",
        "One character of the result's SPHINCS+ signature is changed.",
        Check::SignaturesHold,
        Change::Archive("/receipts/3/signatures/sphincs_sha2_128f"),
    ),
    define_fault(
        "seal",
        "Damage the seal",
        "One character of the ML-DSA-65 signature in the archive's seal is changed.",
        Check::ArchiveSeal,
        Change::Archive("/seal/ml_dsa_65"),
    ),
];

/// A graph and its archive, as JSON.
#[derive(Clone, Debug)]
pub struct GraphWithArchive {
    /// The bundle.
    pub graph: String,
    /// The receipts archive.
    pub archive: String,
}

/// Returns the sample with the faults in `ids` applied, or `None` if an id is not in [`FAULTS`].
pub fn apply_faults(ids: &[&str]) -> Option<GraphWithArchive> {
    ids.iter().try_for_each(|id| FAULTS.iter().find(|fault| fault.id == *id).map(drop))?;
    let iter_changes = || FAULTS.iter().filter(|fault| ids.contains(&fault.id)).map(|fault| fault.change);
    let original_bundle = Bundle::from_json(Document::parse_str(GRAPH).ok()?.get_root()).ok()?;
    let mut nodes = original_bundle.nodes.clone();
    for change in iter_changes() {
        if let Change::Node(node_type, apply_edit) = change {
            apply_edit(nodes.iter_mut().find(|node| node.node_type == node_type)?, &original_bundle);
        }
    }
    let mut bundle = Bundle::from_nodes(original_bundle.version, original_bundle.sealer, nodes);
    // Update the archive's root too; otherwise it would not pair and its seal would not be verified.
    let mut archive =
        ARCHIVE.replace(&Hex32(original_bundle.graph_root).to_string(), &Hex32(bundle.graph_root).to_string());
    let archive_json: Value = serde_json::from_str(ARCHIVE).ok()?;
    for change in iter_changes() {
        match change {
            Change::Root(apply_edit) => apply_edit(&mut bundle),
            Change::Archive(pointer) => {
                let text = archive_json.pointer(pointer)?.as_str()?;
                archive = archive.replacen(text, &change_one_character(text)?, 1);
            }
            Change::Node(..) => {}
        }
    }
    Some(GraphWithArchive { graph: bundle.to_json(), archive })
}

/// Changes the first character of a short `text`, or character 20 of a signature, which is past its header.
fn change_one_character(text: &str) -> Option<String> {
    let (prefix, remainder) = text.split_at_checked(if text.len() > 100 { 20 } else { 0 })?;
    let (old_character, suffix) = remainder.split_at_checked(1)?;
    Some([prefix, if old_character == "9" { "8" } else { "9" }, suffix].concat())
}

fn find_node_hash(node_type: NodeType, bundle: &Bundle) -> Option<[u8; 32]> {
    bundle.nodes.iter().find(|node| node.node_type == node_type).map(|node| node.hash)
}

/// Returns the signed graph with the [`FAULTS`] in `fault_ids`, and its archive if `has_archive` is set.
pub(in crate::lab) fn build_graph_files(fault_ids: &[&str], has_archive: bool) -> Vec<File> {
    let graph_files = apply_faults(fault_ids)
        .map(|pair| [File::new("bundle.json", pair.graph), File::new("archive.json", pair.archive)]);
    graph_files.into_iter().flatten().take(1 + usize::from(has_archive)).collect()
}
