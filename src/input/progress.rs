//! The progress events that `check` emits.

/// The current phase of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Unpacking and hashing files, counted in bytes.
    Reading,
    /// Checking records.
    Checking,
}

/// The progress of a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The stage.
    pub stage: Stage,
    /// Units of work done.
    pub done: u64,
    /// Units of work in the stage. It can grow as archives are opened.
    pub total: u64,
}
