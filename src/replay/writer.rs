//! Writes and signs `replay-graph/1` bundles with their archives. Native only: the signers are PQClean's C code.
//!
//! ```
//! use handoff_check::replay::writer::{Entry, GraphWriter, NodeType, Signer};
//! use handoff_check::report::Verdict;
//! use handoff_check::{Input, Options, check};
//!
//! let signer = Signer::generate();
//! let mut graph = GraphWriter::default();
//! let policy = Entry::new(NodeType::Policy, "acme", 1_780_000_000_000).field("limit", "5000");
//! let policy = graph.add(policy, &signer)?;
//! graph.add(Entry::new(NodeType::Event, "acme", 1_780_000_001_000).parent(policy), &signer)?;
//! let pair = graph.seal(&signer)?;
//!
//! let files = vec![
//!     Input::from_bytes("graph.json", pair.bundle.into_bytes()),
//!     Input::from_bytes("archive.json", pair.archive.into_bytes()),
//! ];
//! assert_eq!(check(files, &Options::default(), &mut |_| ())?.verdict, Verdict::FullyReplayable);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use pqcrypto_falcon::falcon512 as falcon;
use pqcrypto_mldsa::mldsa65 as ml_dsa;
use pqcrypto_sphincsplus::sphincssha2128fsimple as sphincs;
use pqcrypto_traits::sign::{DetachedSignature as _, PublicKey as _, SecretKey as _};
use serde_json::{Value, json};

use super::graph::archive::{FORMAT, TRIPLE_MEMBERS};
pub use super::graph::bundle::NodeType;
use super::graph::bundle::{Bundle, Node, compute_key_id};
use super::graph::serialize::serialize_with_array;
use crate::crypto::Digest;
use crate::crypto::post_quantum::{FALCON_SIGNATURE_BYTES, Scheme};
use crate::json::MAX_SAFE_INTEGER;
use crate::report::Hex32;

/// A key pair in each of the three schemes.
pub struct Signer {
    public_keys: [Vec<u8>; 3],
    secret_keys: (ml_dsa::SecretKey, falcon::SecretKey, sphincs::SecretKey),
}

impl Signer {
    /// New keys from the system's random source.
    pub fn generate() -> Self {
        let (ml_dsa_part, falcon_part, sphincs_part) = (ml_dsa::keypair(), falcon::keypair(), sphincs::keypair());
        Self {
            public_keys: [ml_dsa_part.0.as_bytes(), falcon_part.0.as_bytes(), sphincs_part.0.as_bytes()].map(Vec::from),
            secret_keys: (ml_dsa_part.1, falcon_part.1, sphincs_part.1),
        }
    }

    /// The key id that nodes reference and users pin.
    pub fn key_id(&self) -> Hex32 {
        Hex32(compute_key_id(&self.public_keys))
    }

    /// The three public keys and then the three secret keys, unencrypted.
    pub fn to_secret_bytes(&self) -> Vec<u8> {
        let (ml_dsa_part, falcon_part, sphincs_part) = &self.secret_keys;
        [&self.public_keys.concat(), ml_dsa_part.as_bytes(), falcon_part.as_bytes(), sphincs_part.as_bytes()].concat()
    }

    /// Reads what [`Self::to_secret_bytes`] wrote; `None` if the length is wrong.
    pub fn from_secret_bytes(mut bytes: &[u8]) -> Option<Self> {
        let [ml_dsa_part, falcon_part, sphincs_part] =
            Scheme::ALL.map(|scheme| bytes.split_off(..scheme.get_key_length()).map(Vec::from));
        let secret_keys = (
            ml_dsa::SecretKey::from_bytes(bytes.split_off(..ml_dsa::secret_key_bytes())?).ok()?,
            falcon::SecretKey::from_bytes(bytes.split_off(..falcon::secret_key_bytes())?).ok()?,
            sphincs::SecretKey::from_bytes(bytes).ok()?,
        );
        Some(Self { public_keys: [ml_dsa_part?, falcon_part?, sphincs_part?], secret_keys })
    }

    fn sign_message(&self, message: &Digest) -> [Vec<u8>; 3] {
        let (ml_dsa_part, falcon_part, sphincs_part) = &self.secret_keys;
        // Falcon signatures vary in length. Retry the rare one that exceeds `FALCON_SIGNATURE_BYTES`.
        let falcon_signature = loop {
            let signature = falcon::detached_sign(message, falcon_part);
            if signature.as_bytes().len() <= FALCON_SIGNATURE_BYTES {
                break signature;
            }
        };
        let (ml_dsa_part, sphincs_part) =
            (ml_dsa::detached_sign(message, ml_dsa_part), sphincs::detached_sign(message, sphincs_part));
        [ml_dsa_part.as_bytes(), falcon_signature.as_bytes(), sphincs_part.as_bytes()].map(Vec::from)
    }
}

/// A node before it is signed.
#[derive(Clone, Debug)]
pub struct Entry {
    node_type: NodeType,
    tenant: String,
    timestamp_ms: u64,
    parents: BTreeSet<Digest>,
    fields: BTreeMap<String, String>,
}

impl Entry {
    /// A node with no parents and no fields. Its time is in milliseconds since 1970.
    pub fn new(node_type: NodeType, tenant: impl Into<String>, timestamp_ms: u64) -> Self {
        Self { node_type, tenant: tenant.into(), timestamp_ms, parents: BTreeSet::new(), fields: BTreeMap::new() }
    }

    /// Adds a parent, by the hash that [`GraphWriter::add`] returned for it.
    pub fn parent(mut self, parent: Hex32) -> Self {
        self.parents.insert(parent.0);
        self
    }

    /// Sets a field. Fields go in the archive; the bundle holds only a hash over them.
    pub fn field(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.fields.insert(key.into(), value.into());
        self
    }
}

/// An error that would make the graph fail verification. A rejected entry leaves the writer unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    /// This `timestamp_ms` is 2^53 or more.
    #[error("`timestamp_ms` is {0}; the maximum is {MAX_SAFE_INTEGER}")]
    TimestampTooLarge(u64),
    /// This parent was not added to this graph.
    #[error("the parent {0} is not in this graph")]
    UnknownParent(Hex32),
    /// This parent belongs to another tenant.
    #[error("the parent {0} belongs to another tenant")]
    TenantMismatch(Hex32),
    /// A state transition lacks a policy or a result among its ancestors.
    #[error("a state transition needs a policy and a result among its ancestors")]
    LineageMissing,
    /// The same node was added before.
    #[error("the node {0} is already in this graph")]
    DuplicateNode(Hex32),
    /// No node was added.
    #[error("a graph needs at least one node")]
    Empty,
}

/// The two files of a sealed graph, as JSON.
#[derive(Clone, Debug)]
pub struct SignedGraph {
    /// The `replay-graph/1` bundle.
    pub bundle: String,
    /// Its `receipts-archive/1` archive.
    pub archive: String,
}

struct SignedNode {
    node: Node,
    fields: BTreeMap<String, String>,
    signatures: [Vec<u8>; 3],
    /// Whether it is, or descends from, a policy and a result.
    lineage: (bool, bool),
}

/// Builds a graph in topological order, parents first. A sealed graph always verifies.
pub struct GraphWriter {
    version: u32,
    signed_nodes: Vec<SignedNode>,
    by_hash: BTreeMap<Digest, usize>,
    keys: BTreeMap<Digest, [Vec<u8>; 3]>,
}

impl Default for GraphWriter {
    /// An empty graph of transcript version 1.
    fn default() -> Self {
        Self::new(NonZeroU32::MIN)
    }
}

impl GraphWriter {
    /// An empty graph of this transcript version.
    pub fn new(transcript_version: NonZeroU32) -> Self {
        Self {
            version: transcript_version.get(),
            signed_nodes: Vec::new(),
            by_hash: BTreeMap::new(),
            keys: BTreeMap::new(),
        }
    }

    /// Signs a node and returns its hash.
    ///
    /// # Errors
    ///
    /// If the node would make the graph fail a check.
    pub fn add(&mut self, entry: Entry, signer: &Signer) -> Result<Hex32, WriteError> {
        if entry.timestamp_ms > MAX_SAFE_INTEGER as u64 {
            return Err(WriteError::TimestampTooLarge(entry.timestamp_ms));
        }
        let lineage = self.compute_lineage(&entry)?;
        let Entry { node_type, tenant, timestamp_ms, parents, fields } = entry;
        let (version, parents) = (self.version, parents.into_iter().collect());
        let mut node =
            Node { hash: [0; 32], node_type, tenant, timestamp_ms, version, signer: signer.key_id().0, parents };
        let hash = node.compute_hash(fields.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect());
        if self.by_hash.contains_key(&hash) {
            return Err(WriteError::DuplicateNode(Hex32(hash)));
        }
        node.hash = hash;
        self.by_hash.insert(hash, self.signed_nodes.len());
        self.keys.entry(node.signer).or_insert_with(|| signer.public_keys.clone());
        self.signed_nodes.push(SignedNode { node, fields, signatures: signer.sign_message(&hash), lineage });
        Ok(Hex32(hash))
    }

    fn compute_lineage(&self, entry: &Entry) -> Result<(bool, bool), WriteError> {
        let (mut has_policy, mut has_result) =
            (entry.node_type == NodeType::Policy, entry.node_type == NodeType::Result);
        for &hash in &entry.parents {
            let parent = self.by_hash.get(&hash).and_then(|index| self.signed_nodes.get(*index));
            let parent = parent.ok_or(WriteError::UnknownParent(Hex32(hash)))?;
            if parent.node.tenant != entry.tenant {
                return Err(WriteError::TenantMismatch(Hex32(hash)));
            }
            (has_policy, has_result) = (has_policy || parent.lineage.0, has_result || parent.lineage.1);
        }
        if entry.node_type == NodeType::StateTransition && !(has_policy && has_result) {
            return Err(WriteError::LineageMissing);
        }
        Ok((has_policy, has_result))
    }

    /// Seals the nodes added so far. More may be added afterwards, and sealed as a later graph.
    ///
    /// # Errors
    ///
    /// If there are no nodes.
    pub fn seal(&self, sealer: &Signer) -> Result<SignedGraph, WriteError> {
        if self.signed_nodes.is_empty() {
            return Err(WriteError::Empty);
        }
        let nodes = self.signed_nodes.iter().map(|signed_node| signed_node.node.clone()).collect();
        let bundle = Bundle::from_nodes(self.version, sealer.key_id().0, nodes);
        let extra_sealer_keys = (!self.keys.contains_key(&bundle.sealer)).then_some(&sealer.public_keys);
        let header = json!({
            "format": FORMAT,
            "graph_root": Hex32(bundle.graph_root),
            "keys": self.keys.values().chain(extra_sealer_keys).map(encode_triple).collect::<Value>(),
            "seal": encode_triple(&sealer.sign_message(&bundle.graph_root)),
        });
        let receipts = self.signed_nodes.iter().map(|SignedNode { node, fields, signatures, .. }| {
            json!({ "canonical_hash": Hex32(node.hash), "fields": fields, "signatures": encode_triple(signatures) })
        });
        Ok(SignedGraph { bundle: bundle.to_json(), archive: serialize_with_array(&header, "receipts", receipts) })
    }
}

fn encode_triple(parts: &[Vec<u8>; 3]) -> Value {
    TRIPLE_MEMBERS.into_iter().zip(parts).map(|(member, bytes)| (member, STANDARD.encode(bytes))).collect()
}
