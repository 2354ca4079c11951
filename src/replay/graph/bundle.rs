//! A `replay-graph/1` bundle and its hashes.

use crate::crypto::{Digest, compute_sha3_256};
use crate::json::{MAX_SAFE_INTEGER, Value};
use crate::replay::fields::{FieldType, HASH, SchemaResult, TEXT, deny_unknown_fields, expect_constant, parse_array};
use crate::replay::preimage::Preimage;
use crate::replay::schema_error::SchemaError;
use crate::report::Hex32;
use crate::util::group::DigestMultimap;

pub(crate) const FORMAT: &str = "replay-graph/1";

/// What a node records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeType {
    /// A rule in force.
    Policy,
    /// Something that happened.
    Event,
    /// A choice of where to send work.
    Route,
    /// The outcome of work.
    Result,
    /// A change of state. It needs a policy and a result among its ancestors.
    StateTransition,
}

impl NodeType {
    /// Every type.
    pub const ALL: [Self; 5] = [Self::Policy, Self::Event, Self::Route, Self::Result, Self::StateTransition];

    /// Returns the serialized `node_type` value.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Policy => "policy",
            Self::Event => "event",
            Self::Route => "route",
            Self::Result => "result",
            Self::StateTransition => "state_transition",
        }
    }
}

const NODE_TYPE: FieldType<NodeType> = FieldType {
    description: "one of the five node types",
    parser: |value| NodeType::ALL.into_iter().find(|node_type| value.as_str() == Some(node_type.as_str())),
};
const VERSION: FieldType<u32> = FieldType {
    description: "a 32-bit number above 0, in digits",
    parser: |value| value.as_number_text()?.parse().ok().filter(|version| *version > 0),
};
const MILLISECONDS: FieldType<u64> = FieldType {
    description: "a number below 2^53, in digits",
    parser: |value| value.as_number_text()?.parse().ok().filter(|time| *time <= MAX_SAFE_INTEGER as u64),
};

#[derive(Clone)]
pub(crate) struct Node {
    /// As stated.
    pub hash: Digest,
    pub node_type: NodeType,
    pub tenant: String,
    pub timestamp_ms: u64,
    pub version: u32,
    pub signer: Digest,
    pub parents: Vec<Digest>,
}

impl Node {
    fn from_json(node: Value) -> SchemaResult<Self> {
        deny_unknown_fields(
            node,
            &[
                "canonical_hash",
                "node_type",
                "tenant_id",
                "timestamp_ms",
                "transcript_version",
                "signer_key_id",
                "parents",
            ],
        )?;
        let mut node = Self {
            hash: HASH.parse_member(node, "canonical_hash")?,
            node_type: NODE_TYPE.parse_member(node, "node_type")?,
            tenant: TEXT.parse_member(node, "tenant_id")?,
            timestamp_ms: MILLISECONDS.parse_member(node, "timestamp_ms")?,
            version: VERSION.parse_member(node, "transcript_version")?,
            signer: HASH.parse_member(node, "signer_key_id")?,
            parents: parse_array(node, "parents", |parent| HASH.parse_item(parent))?,
        };
        let parents = DigestMultimap::from_keys(&node.parents);
        deny_duplicates("parents", &parents)?;
        node.parents = parents.get_slots().iter().map(|parent| parent.key).collect();
        Ok(node)
    }

    /// Formats the node's type and short hash for a message.
    pub fn format_label(&self) -> String {
        format!("{} node {}", self.node_type.as_str().replace('_', " "), Hex32(self.hash).to_short_hex())
    }

    fn write_preimage(&self, preimage: &mut Preimage) {
        preimage.write_bytes(&self.version.to_be_bytes()).write_text(self.node_type.as_str()).write_text(&self.tenant);
        preimage
            .write_bytes(&self.timestamp_ms.to_be_bytes())
            .write_bytes(&self.signer)
            .write_count(self.parents.len());
        DigestMultimap::from_keys(&self.parents)
            .get_slots()
            .iter()
            .for_each(|parent| _ = preimage.write_bytes(&parent.key));
    }

    /// Computes the node's canonical hash over `fields`.
    pub fn compute_hash(&self, fields: Vec<(&str, &str)>) -> Digest {
        let mut preimage = Preimage::default();
        self.write_preimage(preimage.write_text("graph-1/node"));
        preimage.write_pairs(fields);
        preimage.into_digest()
    }
}

pub(crate) struct Bundle {
    pub version: u32,
    pub sealer: Digest,
    /// As stated.
    pub graph_root: Digest,
    /// As stated.
    pub merkle_root: Digest,
    pub nodes: Vec<Node>,
}

impl Bundle {
    pub fn from_json(root: Value) -> SchemaResult<Self> {
        expect_constant(root, "format", FORMAT)?;
        deny_unknown_fields(
            root,
            &["format", "transcript_version", "sealer_key_id", "graph_root", "merkle_root", "nodes"],
        )?;
        let bundle = Self {
            version: VERSION.parse_member(root, "transcript_version")?,
            sealer: HASH.parse_member(root, "sealer_key_id")?,
            graph_root: HASH.parse_member(root, "graph_root")?,
            merkle_root: HASH.parse_member(root, "merkle_root")?,
            nodes: parse_array(root, "nodes", Node::from_json)?,
        };
        if bundle.nodes.is_empty() {
            return Err(SchemaError::EmptyArray { member: "nodes" });
        }
        deny_duplicates("nodes", &bundle.index_by_hash())?;
        Ok(bundle)
    }

    pub fn index_by_hash(&self) -> DigestMultimap {
        DigestMultimap::new(&self.nodes, |node| Some(node.hash))
    }

    /// Computes the graph root and the Merkle root from the nodes.
    pub fn compute_roots(&self, by_hash: &DigestMultimap) -> [Digest; 2] {
        let mut preimage = Preimage::default();
        preimage
            .write_text("graph-1/root")
            .write_bytes(&self.version.to_be_bytes())
            .write_bytes(&self.sealer)
            .write_count(self.nodes.len());
        let mut level = Vec::with_capacity(self.nodes.len());
        for node in by_hash.get_slots().iter().filter_map(|slot| self.nodes.get(slot.index)) {
            node.write_preimage(preimage.write_bytes(&node.hash));
            level.push(compute_sha3_256(&[&[0], &node.hash]));
        }
        // Pairing from the left and promoting an unpaired last hash builds RFC 6962's tree.
        while level.len() > 1 {
            let (pairs, unpaired_hashes) = level.as_chunks();
            level = pairs
                .iter()
                .map(|[left, right]| compute_sha3_256(&[&[1], left, right]))
                .chain(unpaired_hashes.to_vec())
                .collect();
        }
        [preimage.into_digest(), level.first().copied().unwrap_or_default()]
    }
}

pub(super) fn deny_duplicates(member: &'static str, hashes: &DigestMultimap) -> SchemaResult<()> {
    hashes.find_duplicate_key().map_or(Ok(()), |hash| Err(SchemaError::DuplicateHash { member, hash: Hex32(hash) }))
}

/// Computes the key id of three public keys.
pub(crate) fn compute_key_id(keys: &[Vec<u8>; 3]) -> Digest {
    let mut preimage = Preimage::default();
    preimage.write_text("graph-1/key").write_bytes(&keys.concat());
    preimage.into_digest()
}
