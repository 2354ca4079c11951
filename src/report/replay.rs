//! The display data of a replay graph or an H33 case bundle.

use super::Hex32;

report_data! {
    /// A replay graph.
    pub struct Graph {
        /// The id of the key that sealed it, as stated.
        pub sealer_key_id: Hex32,
        /// Its root, as stated.
        pub graph_root: Hex32,
        /// Its nodes, parents before children wherever no cycle prevents that.
        pub nodes: Vec<GraphNode>,
    }

    /// A node of a replay graph.
    pub struct GraphNode {
        /// Its hash, as stated.
        pub canonical_hash: Hex32,
        /// Its type, such as `policy`.
        pub node_type: &'static str,
        /// Its tenant.
        pub tenant_id: String,
        /// Its time in milliseconds since 1970, as stated.
        pub timestamp_ms: u64,
        /// The id of the key that signed it, as stated.
        pub signer_key_id: Hex32,
        /// The parents that are in the graph, as indices into `nodes`.
        pub parents: Vec<usize>,
        /// Whether its hash was recomputed and its signatures are valid.
        #[serde(skip)]
        pub(crate) is_verified: bool,
    }

    /// An H33 case bundle's events.
    pub struct Timeline {
        /// The case's number and title, as stated.
        pub title: String,
        /// Actions and proofs in the bundle's order, with governance events placed among them by time.
        pub entries: Vec<TimelineEntry>,
    }

    /// An action, proof, delegation or revocation.
    pub struct TimelineEntry {
        /// Its id.
        pub event_id: String,
        /// Its kind, as stated.
        pub kind: String,
        /// What the action or proof was, as stated, such as `tool_call`.
        pub label: Option<String>,
        /// Its time, as stated.
        pub timestamp: String,
        /// Who acted, or whose authority changed.
        pub actor: Option<String>,
        /// The authority it needs, grants or revokes.
        pub scope: Option<String>,
    }
}
