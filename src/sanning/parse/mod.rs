//! Parses each Sanning document once. Parsing does not access other files.

pub(crate) mod adapter_link;
mod agent_proof;
pub(crate) mod anchor;
pub(crate) mod bundle;
mod canonical_hash;
pub(crate) mod chain_link;
pub(crate) mod conformance;
pub(crate) mod declaration;
pub(crate) mod delivery;
pub(crate) mod entry;
pub(crate) mod envelope;
pub(crate) mod error;
pub(crate) mod export;
pub(crate) mod fields;
pub(crate) mod model;
pub(crate) mod parts;
pub(crate) mod record;
pub(crate) mod runner;
