//! Builds and serializes bundles, for the writer and the samples.

use serde_json::{Value, json};

use super::bundle::{Bundle, FORMAT, Node};
use crate::crypto::Digest;
use crate::report::Hex32;

impl Bundle {
    /// Builds a bundle of `nodes` with its roots computed.
    pub fn from_nodes(version: u32, sealer: Digest, nodes: Vec<Node>) -> Self {
        let mut bundle = Self { version, sealer, graph_root: [0; 32], merkle_root: [0; 32], nodes };
        [bundle.graph_root, bundle.merkle_root] = bundle.compute_roots(&bundle.index_by_hash());
        bundle
    }

    pub fn to_json(&self) -> String {
        let header = json!({
            "format": FORMAT,
            "transcript_version": self.version,
            "sealer_key_id": Hex32(self.sealer),
            "graph_root": Hex32(self.graph_root),
            "merkle_root": Hex32(self.merkle_root),
        });
        let nodes = self.nodes.iter().map(|node| {
            json!({
                "canonical_hash": Hex32(node.hash),
                "node_type": node.node_type.as_str(),
                "tenant_id": node.tenant,
                "timestamp_ms": node.timestamp_ms,
                "transcript_version": node.version,
                "signer_key_id": Hex32(node.signer),
                "parents": node.parents.iter().copied().map(Hex32).collect::<Vec<_>>(),
            })
        });
        serialize_with_array(&header, "nodes", nodes)
    }
}

/// Serializes `header` plus the array `member`, one item per line, without building the array as a `Value`.
pub(crate) fn serialize_with_array(header: &Value, member: &str, items: impl Iterator<Item = Value>) -> String {
    let header = format!("{header:#}");
    let mut text = format!("{},\n  \"{member}\": [", header.strip_suffix("\n}").unwrap_or(&header));
    for (index, item) in items.enumerate() {
        text.push_str(if index == 0 { "\n    " } else { ",\n    " });
        text.push_str(&item.to_string());
    }
    text + "\n  ]\n}\n"
}
