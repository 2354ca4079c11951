//! Every code with its explanation. The command, the page and the manual all read this one list.

use std::{fmt, io};

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Serialize, Serializer};

/// Expands the `next` of a catalogue entry, which is a sentence or `none`, to a field of its `Explanation`.
macro_rules! remediation {
    (text none) => {
        "Nothing is needed."
    };
    (text $text:literal) => {
        $text
    };
    (needs_action none) => {
        false
    };
    (needs_action $text:literal) => {
        true
    };
}

/// Declares an enum of codes. A variant cannot be written without its explanation.
macro_rules! codes {
    ($(#[$doc:meta])* $name:ident in $group:ident {
        $($variant:ident = $code:literal {
            title: $title:literal, found: $found:literal, means: $means:literal, next: $next:tt $(,)?
        })+
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name {
            $(#[doc = $title] $variant,)+
        }

        impl $name {
            /// Every code of this kind.
            pub const ALL: &[$crate::report::Code] = &[$(Self::$variant.to_code()),+];

            /// Returns the `Code` that represents this variant in a report.
            pub const fn to_code(self) -> $crate::report::Code {
                match self {
                    $(Self::$variant => $crate::report::Code(&$crate::report::Explanation {
                        code: $code,
                        group: $crate::report::Group::$group,
                        title: $title,
                        description: $found,
                        meaning: $means,
                        remediation: remediation!(text $next),
                        needs_action: remediation!(needs_action $next),
                    }),)+
                }
            }
        }

        impl From<$name> for $crate::report::Code {
            fn from(code: $name) -> Self {
                code.to_code()
            }
        }

        impl PartialEq<$name> for $crate::report::Code {
            fn eq(&self, other: &$name) -> bool {
                *self == other.to_code()
            }
        }
    };
}

/// Like `codes!`, for findings. Each entry starts with its `effect`.
macro_rules! finding_codes {
    ($(#[$doc:meta])* $name:ident {
        $($variant:ident = $code:literal { effect: $effect:ident, $($explanation:tt)+ })+
    }) => {
        codes! { $(#[$doc])* $name in Finding { $($variant = $code { $($explanation)+ })+ } }

        impl $name {
            /// Returns the verdict that this finding contributes. A grade finding contributes the grade instead.
            pub const fn get_effect(self) -> $crate::report::Verdict {
                match self {
                    $(Self::$variant => $crate::report::Verdict::$effect,)+
                }
            }
        }
    };
}

mod agent_cases;
mod checks;
mod conformance;
mod faults;
mod input;
mod notes;
mod observations;
mod reasons;
mod replay;
mod sanning_findings;
mod wording;

pub use agent_cases::{AgentCheck, AgentFinding, AgentNote, AgentRemark};
pub use checks::{CommonCheck, PairCheck, SanningCheck};
pub use conformance::{ConformanceFlag, ConformanceReason, ConformanceRemark};
pub use faults::{BundleFault, Deviation};
pub use input::*;
pub use notes::CaseNote;
pub use observations::{Flag, Remark};
pub use reasons::Reason;
pub use replay::*;
pub use sanning_findings::{GradeCause, SanningFinding};
pub(crate) use wording::Wording;

/// Where in a report a code appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// In `findings`.
    Finding,
    /// In a finding's `causes` or `faults`.
    Cause,
    /// In one of the three lists of checks, or a finding's `failed_checks`.
    Check,
    /// As the reason for a cap, or for a check not performed.
    Reason,
    /// In `observations`, and shown beside the verdict.
    Flag,
    /// In `observations`; common in honest evidence.
    Remark,
    /// In `notes`.
    Note,
    /// As the code of a refusal.
    Refusal,
}

/// The explanation of a code, for a user who has not read the specifications.
#[derive(Debug)]
pub struct Explanation {
    /// The stable name.
    pub code: &'static str,
    /// Where it appears.
    pub group: Group,
    /// A heading in plain words.
    pub title: &'static str,
    /// What was found, or for a check what is tested.
    pub description: &'static str,
    /// What that does and does not mean.
    pub meaning: &'static str,
    /// What to do next.
    pub remediation: &'static str,
    /// Whether `remediation` asks for anything.
    pub needs_action: bool,
}

/// A code from the catalogue. In JSON it is its name.
#[derive(Clone, Copy)]
pub struct Code(pub(crate) &'static Explanation);

impl Code {
    /// Every code, in the manual's order.
    pub fn iter_all() -> impl Iterator<Item = Self> {
        const CODE_LISTS: &[&[Code]] = &[
            SanningFinding::ALL,
            AgentFinding::ALL,
            GradeCause::ALL,
            BundleFault::ALL,
            Deviation::ALL,
            ConformanceReason::ALL,
            ReplayFault::ALL,
            SanningCheck::ALL,
            AgentCheck::ALL,
            PairCheck::ALL,
            CommonCheck::ALL,
            ReplayCheck::ALL,
            Reason::ALL,
            ReplayReason::ALL,
            Flag::ALL,
            ConformanceFlag::ALL,
            Remark::ALL,
            ConformanceRemark::ALL,
            AgentRemark::ALL,
            CaseNote::ALL,
            AgentNote::ALL,
            PackagingNote::ALL,
            ReplayNote::ALL,
            RefusalCode::ALL,
        ];
        CODE_LISTS.iter().copied().flatten().copied()
    }

    /// Returns the code called `name`, ignoring ASCII case.
    pub fn find_by_name(name: &str) -> Option<Self> {
        Self::iter_all().find(|code| code.as_str().eq_ignore_ascii_case(name))
    }

    /// The stable name.
    pub fn as_str(self) -> &'static str {
        self.0.code
    }

    /// Its entry in the catalogue.
    pub fn get_explanation(self) -> &'static Explanation {
        self.0
    }
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Code {}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl BorshSerialize for Code {
    fn serialize<W: io::Write>(&self, writer: &mut W) -> io::Result<()> {
        BorshSerialize::serialize(self.as_str(), writer)
    }
}

/// Reads only the codes that a parsed bundle can have, so that a wasm module links no other explanation.
impl BorshDeserialize for Code {
    fn deserialize_reader<R: io::Read>(reader: &mut R) -> io::Result<Self> {
        let name = String::deserialize_reader(reader)?;
        let mut codes = [BundleFault::ALL, Deviation::ALL, ConformanceReason::ALL].into_iter().flatten();
        codes.find(|code| code.as_str() == name).copied().ok_or_else(|| io::ErrorKind::InvalidData.into())
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Code {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Code".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let names: Vec<_> = Self::iter_all().map(Self::as_str).collect();
        schemars::json_schema!({ "description": "A code from the catalogue.", "type": "string", "enum": names })
    }
}
