//! General helpers that depend on nothing else in the crate.

pub(crate) mod disjoint_sets;
pub(crate) mod group;
pub(crate) mod hex;
pub(crate) mod path;
pub(crate) mod sort;
pub(crate) mod static_str;
pub(crate) mod text;
pub(crate) mod text_matcher;
pub(crate) mod time;

pub(crate) use handoff_check_primitives::hash_table;
