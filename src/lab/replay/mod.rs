//! The project's own replay evidence, for the playground, tests and benchmarks. Nothing here signs.

mod case;
mod faults;

pub use case::{CaseScenario, build_case_bundle};
pub(super) use faults::build_graph_files;
pub use faults::{FAULTS, Fault, GraphWithArchive, apply_faults};

use crate::crypto::compute_sha3_256;
use crate::replay::graph::bundle::{Bundle, Node, NodeType};

/// A graph of five nodes, one of each type, written by `examples/write_graph.rs` under keys that were discarded.
pub const GRAPH: &str = include_str!("graph.json");

/// The receipts archive of [`GRAPH`].
pub const ARCHIVE: &str = include_str!("archive.json");

/// Builds a well-formed graph: one chain of `node_count` nodes (at least one) that cycles through the node types.
/// Its key id matches no key, so it has no archive.
pub fn build_unsigned_graph(node_count: usize) -> String {
    let signer = compute_sha3_256(&[b"no key has this id"]);
    let mut chain: Vec<Node> = Vec::new();
    for (offset_seconds, node_type) in (0..node_count.max(1) as u64).zip(NodeType::ALL.into_iter().cycle()) {
        let (tenant, timestamp_ms) = ("example-shop".to_owned(), 1_780_304_400_000 + 1000 * offset_seconds);
        let parents = chain.last().map(|parent| parent.hash).into_iter().collect();
        let node = Node { hash: [0; 32], node_type, tenant, timestamp_ms, version: 1, signer, parents };
        chain.push(Node { hash: node.compute_hash(Vec::new()), ..node });
    }
    Bundle::from_nodes(1, signer, chain).to_json()
}
