//! The seven invariants that can be checked from a bundle without its archive.

use super::adjacency::AdjacencyList;
use super::bundle::{Bundle, Node, NodeType};
use crate::crypto::{Digest, compute_sha3_256};
use crate::evaluation::ReportBuilder;
use crate::replay::violations::{Violation, check_hash};
use crate::report;
use crate::report::{GraphNode, Hex32, ReplayCheck as Check, ReplayFault as Fault};
use crate::util::group::DigestMultimap;
use crate::util::text::{format_count, truncate_text};

pub(super) const INVARIANTS: [Check; 7] = [
    Check::TranscriptVersion,
    Check::NoOrphanParents,
    Check::NoCycles,
    Check::TenantIsolation,
    Check::RequiredLineage,
    Check::GraphRoot,
    Check::MerkleRoot,
];

/// A bundle with its nodes in report order, which is independent of the order of the JSON arrays.
pub(super) struct Graph {
    pub bundle: Bundle,
    pub by_hash: DigestMultimap,
    /// Recomputed.
    pub graph_root: Digest,
    merkle_root: Digest,
    adjacency: AdjacencyList,
}

impl Graph {
    pub fn new(mut bundle: Bundle) -> Self {
        let by_time = DigestMultimap::new(&bundle.nodes, |node| Some(compute_sort_key(node)));
        let start_nodes: Vec<_> = by_time.get_slots().iter().map(|slot| slot.index).collect();
        let order = AdjacencyList::new(&bundle, &bundle.index_by_hash()).sort_topologically(&start_nodes);
        let mut unsorted_nodes: Vec<_> = bundle.nodes.drain(..).map(Some).collect();
        bundle.nodes.extend(order.into_iter().filter_map(|index| unsorted_nodes.get_mut(index)?.take()));
        let by_hash = bundle.index_by_hash();
        let [graph_root, merkle_root] = bundle.compute_roots(&by_hash);
        Self { adjacency: AdjacencyList::new(&bundle, &by_hash), bundle, by_hash, graph_root, merkle_root }
    }

    pub fn check_invariants(&self, builder: &mut ReportBuilder) {
        let Bundle { nodes, graph_root, merkle_root, .. } = &self.bundle;
        let cycle_parents = self.adjacency.find_cycle_parents();
        let lineages = [NodeType::Policy, NodeType::Result].map(|ancestor_type| {
            let sources = nodes.iter().enumerate().filter(|(_, node)| node.node_type == ancestor_type);
            self.adjacency.find_descendants(&sources.map(|(index, _)| index).collect::<Vec<_>>())
        });
        // Comparing hashes makes each edge cost constant time, regardless of the length of the tenant ids.
        let tenant_hashes: Vec<_> = nodes.iter().map(|node| compute_sha3_256(&[node.tenant.as_bytes()])).collect();
        for (index, (node, parents)) in nodes.iter().zip(&self.adjacency.parents).enumerate() {
            let has_ancestors = lineages.each_ref().map(|marks| matches!(marks.get(index), Some(Some(_))));
            let cycle_parent = cycle_parents.get(index).and_then(|parent| nodes.get((*parent)?));
            builder.record_result(Check::TranscriptVersion, Some(index), self.check_version(node));
            builder.record_result(Check::NoOrphanParents, Some(index), self.check_parents_exist(node, parents.len()));
            builder.record_result(
                Check::NoCycles,
                Some(index),
                cycle_parent.map(|parent| build_cycle_violation(node, parent)),
            );
            builder.record_result(
                Check::TenantIsolation,
                Some(index),
                self.check_tenant_isolation(index, parents, &tenant_hashes),
            );
            builder.record_result(Check::RequiredLineage, Some(index), check_lineage(node, has_ancestors));
        }
        let violation = check_hash(Fault::GraphRootDiffers, &|| "graph_root".into(), *graph_root, self.graph_root);
        builder.record_result(Check::GraphRoot, None, violation);
        let violation = check_hash(Fault::MerkleRootDiffers, &|| "merkle_root".into(), *merkle_root, self.merkle_root);
        builder.record_result(Check::MerkleRoot, None, violation);
    }

    fn check_version(&self, node: &Node) -> Option<Violation> {
        let (node_version, expected_version) = (node.version, self.bundle.version);
        let format_detail = || {
            format!(
                "The {} has transcript version {node_version}, and the bundle has {expected_version}.",
                node.format_label()
            )
        };
        (node_version != expected_version).then(|| (Fault::VersionDiffers, format_detail()))
    }

    fn check_parents_exist(&self, node: &Node, present_count: usize) -> Option<Violation> {
        let first_missing_parent =
            Hex32(*node.parents.iter().find(|parent| self.by_hash.find_index(parent).is_none())?);
        let detail = match node.parents.len() - present_count {
            1 => format!(
                "The {} names the parent {first_missing_parent}, which is not in the bundle.",
                node.format_label()
            ),
            missing_count => {
                format!(
                    "The {} names {} not in the bundle, first {first_missing_parent}.",
                    node.format_label(),
                    format_count(missing_count, "parent")
                )
            }
        };
        Some((Fault::ParentAbsent, detail))
    }

    fn check_tenant_isolation(&self, index: usize, parents: &[usize], tenant_hashes: &[Digest]) -> Option<Violation> {
        let parent = parents.iter().find(|parent| tenant_hashes.get(**parent) != tenant_hashes.get(index))?;
        let (node, parent) = (self.bundle.nodes.get(index)?, self.bundle.nodes.get(*parent)?);
        let (node_tenant, parent_tenant) = (truncate_text(&node.tenant), truncate_text(&parent.tenant));
        let detail = format!(
            "The {} has tenant \"{node_tenant}\". Its parent, {}, has \"{parent_tenant}\".",
            node.format_label(),
            parent.format_label()
        );
        Some((Fault::TenantCrossed, detail))
    }

    pub fn into_report(self, node_validity: &[bool]) -> report::Graph {
        let build_report_node = |(index, (node, parents)): (usize, (Node, _))| GraphNode {
            canonical_hash: Hex32(node.hash),
            node_type: node.node_type.as_str(),
            tenant_id: node.tenant,
            timestamp_ms: node.timestamp_ms,
            signer_key_id: Hex32(node.signer),
            parents,
            is_verified: node_validity.get(index) == Some(&true),
        };
        report::Graph {
            sealer_key_id: Hex32(self.bundle.sealer),
            graph_root: Hex32(self.bundle.graph_root),
            nodes: self
                .bundle
                .nodes
                .into_iter()
                .zip(self.adjacency.parents)
                .enumerate()
                .map(build_report_node)
                .collect(),
        }
    }
}

/// A sort key: the time, then most of the hash to break ties.
fn compute_sort_key(node: &Node) -> Digest {
    let mut key = node.hash;
    key[..8].copy_from_slice(&node.timestamp_ms.to_be_bytes());
    key
}

fn build_cycle_violation(node: &Node, parent: &Node) -> Violation {
    let detail = if node.hash == parent.hash {
        format!("The {} names itself as a parent.", node.format_label())
    } else {
        format!("The {} is an ancestor of its own parent, {}.", node.format_label(), parent.format_label())
    };
    (Fault::CycleFound, detail)
}

fn check_lineage(node: &Node, has_policy_and_result: [bool; 2]) -> Option<Violation> {
    let missing_ancestors = match has_policy_and_result {
        _ if node.node_type != NodeType::StateTransition => return None,
        [true, true] => return None,
        [false, true] => "no policy",
        [true, false] => "no result",
        [false, false] => "no policy and no result",
    };
    Some((Fault::LineageBroken, format!("The {} has {missing_ancestors} among its ancestors.", node.format_label())))
}
