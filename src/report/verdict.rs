//! Evidence kinds, verdicts and levels.

use std::fmt;
use std::str::FromStr;

report_data! {
    /// What a set of files was checked as.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Kind {
        /// One or more Sanning packs, read together.
        SanningCase,
        /// A Sanning export, stamp trace or inclusion proof, with no hand-off paired.
        SanningBundle,
        /// Hand-off records that are in no pack yet.
        SanningHandoff,
        /// A `replay-graph/1` bundle.
        ReplayGraph,
        /// An H33 case bundle.
        H33CaseBundle,
        /// An H33 signed verify report without its bundle.
        H33SignedReport,
        /// An H33 74-byte receipt.
        H33Receipt,
    }

    /// The overall result. The lowercase values are Sanning's, and they are not ordered.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Verdict {
        /// Every check ran and passed.
        Verified,
        /// A check ran and did not pass.
        Failed,
        /// Something could not be read as evidence.
        Malformed,
        /// Nothing failed, and a pack has no witness or no declaration.
        Partial,
        /// Nothing failed, and something needed is missing.
        Incomplete,
        /// Nothing failed, and the parts have different verdicts.
        Mixed,
        /// A check of a replay graph or H33 artifact failed.
        #[serde(rename = "INVALID")]
        Invalid,
        /// No check failed, and the ceiling is the first level.
        #[serde(rename = "STRUCTURALLY_VALID")]
        StructurallyValid,
        /// No check failed, and the ceiling is the second level.
        #[serde(rename = "FULLY_REPLAYABLE")]
        FullyReplayable,
    }

    /// A verification level.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
    pub enum Level {
        /// The files are internally consistent.
        StructurallyValid,
        /// Everything they commit to was also recomputed.
        FullyReplayable,
    }
}

impl Kind {
    /// Whether this is Sanning evidence.
    pub fn is_sanning(self) -> bool {
        matches!(self, Self::SanningCase | Self::SanningBundle | Self::SanningHandoff)
    }
}

impl Verdict {
    /// Returns the serialized name of the verdict.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Failed => "failed",
            Self::Malformed => "malformed",
            Self::Partial => "partial",
            Self::Incomplete => "incomplete",
            Self::Mixed => "mixed",
            Self::Invalid => "INVALID",
            Self::StructurallyValid => Level::StructurallyValid.as_str(),
            Self::FullyReplayable => Level::FullyReplayable.as_str(),
        }
    }

    /// Returns Sanning's exit code for the verdict, before sandbox records, pins or a required level override it.
    pub(crate) fn get_exit_code(self) -> u8 {
        match self {
            Self::Verified | Self::StructurallyValid | Self::FullyReplayable => 0,
            Self::Failed | Self::Invalid => 1,
            Self::Malformed => 2,
            Self::Partial | Self::Incomplete => 3,
            Self::Mixed => 4,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl From<Level> for Verdict {
    fn from(level: Level) -> Self {
        match level {
            Level::StructurallyValid => Self::StructurallyValid,
            Level::FullyReplayable => Self::FullyReplayable,
        }
    }
}

impl Level {
    /// Returns the serialized name of the level.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::StructurallyValid => "STRUCTURALLY_VALID",
            Self::FullyReplayable => "FULLY_REPLAYABLE",
        }
    }
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        [Self::StructurallyValid, Self::FullyReplayable]
            .into_iter()
            .find(|level| level.as_str().eq_ignore_ascii_case(&text.replace('-', "_")))
            .ok_or("a level is STRUCTURALLY_VALID or FULLY_REPLAYABLE")
    }
}
