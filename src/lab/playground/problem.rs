//! The error that the playground shows beside an option or an edited part.

use serde::Serialize;

use crate::lab::Refused;

/// A reason that the options cannot be applied as they are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Problem {
    /// The part whose text is invalid. If there is none, the options name something that does not exist.
    pub part_id: Option<String>,
    /// The name of that part.
    pub part_name: Option<String>,
    /// What is wrong.
    pub message: String,
}

impl Problem {
    pub(super) fn from_part(part_id: &str, part_name: &str, message: String) -> Self {
        Self { part_id: Some(part_id.to_owned()), part_name: Some(part_name.to_owned()), message }
    }

    pub(super) fn from_refusal(refusal: &Refused) -> Self {
        Self { part_id: None, part_name: None, message: refusal.to_string() }
    }
}
