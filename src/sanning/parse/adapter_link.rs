//! Parses the link to the previous record that a framework adapter writes in `metadata`.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::json::Value;
use crate::util::static_str;

/// The namespace of the LangChain adapter.
const RUN_NAMESPACE: &str = "run";

/// Each adapter's namespace in `metadata`, with the member that identifies its chain.
const NAMESPACES: [(&str, &str); 3] =
    [(RUN_NAMESPACE, "root_run_id"), ("vercel_ai", "chain_key"), ("interchange", "session_id")];

/// A record's position in an adapter's chain.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct AdapterLink {
    #[borsh(deserialize_with = "static_str::read_str")]
    pub(crate) namespace: &'static str,
    pub(crate) chain_id: String,
    /// `None` for the first record of the chain.
    pub(crate) previous_event_id: Option<String>,
    pub(crate) sequence: Option<u64>,
}

impl AdapterLink {
    /// Returns `None` if `record` has no adapter metadata, or has a `context.chain_key`: `previous_hash` then links it.
    pub(super) fn parse_record(record: Value<'_>) -> Option<Box<Self>> {
        if record.get_member("context").get_member("chain_key").as_non_empty_str().is_some() {
            return None;
        }
        NAMESPACES.into_iter().find_map(|(namespace, id_member)| {
            let fields = record.get_member("metadata").get_member(namespace);
            Some(Box::new(Self {
                namespace,
                chain_id: fields.get_member(id_member).as_non_empty_str()?.to_owned(),
                previous_event_id: fields.get_member("prev_event_id").as_non_empty_str().map(str::to_owned),
                sequence: fields.get_member("seq").as_u64(),
            }))
        })
    }

    /// Whether the chain is a LangChain run, which belongs to one case and numbers its records consecutively from 0.
    /// The other adapters chain a session, which may have started in another case.
    pub(crate) fn is_single_run(&self) -> bool {
        self.namespace == RUN_NAMESPACE
    }
}
