//! The result of a check. Every interface returns the same report, whose size is linear in the input.

/// Declares plain data of the report, serialisable and described by the JSON Schema.
macro_rules! report_data {
    ($($item:item)+) => {
        $(
            #[derive(Clone, Debug, PartialEq, serde::Serialize)]
            #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
            $item
        )+
    };
}

mod baseline;
mod build;
mod cases;
mod catalogue;
mod checks;
mod claims;
mod comparison;
mod conformance;
mod findings;
mod hex;
mod inventory;
pub(crate) mod key_labels;
mod messages;
pub(crate) mod record_index;
mod records;
mod refusal;
mod replay;
mod verdict;
mod witness;

pub(crate) use baseline::SNAPSHOT_META_NAME;
pub use baseline::{Baseline, InputDifference, Topic, ValueDifference};
pub use build::Build;
pub use cases::{Case, CaseStatus};
pub use catalogue::*;
pub use checks::{Cap, Check};
pub(crate) use claims::ClaimName;
pub use claims::{ClaimState, FailureKind, SanningClaims};
pub use comparison::{
    COMPARISON_SCHEMA_ID, Changes, ComparedCase, ComparedItem, ComparedRecord, Comparison, DeliveryResult,
};
pub(crate) use comparison::{EvidenceInventory, InventoryRecord};
pub use conformance::{Conformance, Violation};
pub use findings::{Fault, Finding, Need, Note, Observation, RecordRef};
pub use hex::Hex32;
pub use inventory::{ArchiveUse, Claim, InputFile, Key, Pack, TakenFor};
pub use messages::{CandidateSet, DescribedFile, Difference, Excerpt, HandoffRecord, Message, Side, Situation};
pub use records::{ContentStatus, RecordCategory, RecordList, RecordResult, RecordRow};
pub use refusal::{Refusal, RefusedFile};
pub use replay::*;
pub use verdict::{Kind, Level, Verdict};
pub use witness::{Witness, WitnessAnswer, WitnessLookup, WitnessStatus};

/// The `schema` member of every report.
pub const SCHEMA_ID: &str = "handoff-check.report/1";

/// The version of this library, reported as `kernel_version`.
pub const LIBRARY_VERSION: &str = env!("CARGO_PKG_VERSION");

report_data! {
    /// The result of checking a set of files.
    #[non_exhaustive]
    pub struct Report {
        /// Always `handoff-check.report/1`.
        pub schema: &'static str,
        /// The version of the library that wrote this report.
        pub kernel_version: &'static str,
        /// The verifier that wrote this report.
        pub build: Build,
        /// Whether the content of messages and logs is left out, at the caller's request.
        pub redacted: bool,
        /// How this report differs from a saved one; none unless the caller gave one.
        pub baseline: Option<Baseline>,
        /// What the files were checked as.
        pub kind: Kind,
        /// What was found.
        pub verdict: Verdict,
        /// Sanning's six claims; none unless a pack is read under `sanning.agent/1`.
        pub sanning_claims: Option<SanningClaims>,
        /// Why `verdict` is `failed`; none for another verdict, or without `sanning_claims`.
        pub failure_kind: Option<FailureKind>,
        /// The six claims of Sanning evidence of either format, for merging with other reports.
        #[serde(skip)]
        pub(crate) claim_states: Option<SanningClaims>,
        /// What may be relied on, in a sentence or two.
        pub headline: String,
        /// Whether any record is signed as sandbox evidence.
        pub sandbox: bool,
        /// The highest level that these files could attain.
        pub ceiling: Option<Level>,
        /// The highest level, up to the ceiling, with no failed check at or below it.
        pub attained: Option<Level>,
        /// Whether `exit_code` is 0. Gate on this: `verdict` ignores pins, sandbox records and the required level.
        pub passed: bool,
        /// The command's exit code.
        pub exit_code: u8,
        /// The level the caller required, if any.
        pub required: Option<Level>,
        /// One row per case of Sanning evidence, those to follow up first.
        pub cases: Vec<Case>,
        /// The case that the caller selected. The report covers only the group of packs that holds it.
        pub selected_case: Option<String>,
        /// Whether the caller required all packs to be read as one case.
        pub single_case: bool,
        /// The report of each group alone, by `Case::group_index`; empty unless there are several groups.
        /// They repeat the contents of this report, so code that edits a report must edit them too.
        #[serde(skip)]
        pub(crate) group_reports: Vec<Report>,
        /// Why the ceiling is not higher.
        pub caps: Vec<Cap>,
        /// Every input file, sorted by name.
        pub inputs: Vec<InputFile>,
        /// Checks that some subject failed.
        pub checks_failed: Vec<Check>,
        /// Checks that no subject failed, and that could not be performed on at least one subject.
        pub checks_not_performed: Vec<Check>,
        /// Checks that every subject passed.
        pub checks_passed: Vec<Check>,
        /// Every key that signed or sealed something.
        pub keys: Vec<Key>,
        /// The keys that the user pinned, each as `[NAME=]HEX`.
        pub pinned_keys: Vec<String>,
        /// The keys that the user pinned or supplied for comparison, and that signed and sealed nothing in the input.
        pub unmatched_keys: Vec<Key>,
        /// Sanning packs, each distinct one once.
        pub packs: Vec<Pack>,
        /// The ledger: one row per message, unmatched first.
        pub messages: Vec<Message>,
        /// The hand-off records that the ledger and the candidate sets point into.
        pub handoff_records: Vec<HandoffRecord>,
        /// Each set of candidate counterparts that a finding refers to, once.
        pub candidate_sets: Vec<CandidateSet>,
        /// The results that affect the verdict, worst first.
        pub findings: Vec<Finding>,
        /// Properties of the evidence that the verdict does not reflect. They never affect the verdict.
        pub observations: Vec<Observation>,
        /// What was ignored, unwrapped, withheld or taken from an archive.
        pub notes: Vec<Note>,
        /// What to ask for, most useful first.
        pub needs: Vec<Need>,
        /// The records whose content came from outside their pack.
        pub completed_from_archive: Vec<ArchiveUse>,
        /// Each stamp or checkpoint, with the hash that its public record must have.
        pub witnesses: Vec<Witness>,
        /// The gateways and witness files that the user chose; none if there were none.
        pub witness_lookup: Option<WitnessLookup>,
        /// Statements in the files that no check verifies.
        pub claims: Vec<Claim>,
        /// The replay graph, if one was read.
        pub graph: Option<Graph>,
        /// The H33 case bundle's timeline, if one was read.
        pub timeline: Option<Timeline>,
    }
}

impl Report {
    /// Creates a report with no level and empty lists.
    pub(crate) fn new(kind: Kind, verdict: Verdict) -> Self {
        Self {
            schema: SCHEMA_ID,
            kernel_version: LIBRARY_VERSION,
            build: Build::get_current(),
            redacted: false,
            baseline: None,
            kind,
            verdict,
            sanning_claims: None,
            failure_kind: None,
            claim_states: None,
            headline: String::new(),
            sandbox: false,
            ceiling: None,
            attained: None,
            passed: false,
            exit_code: verdict.get_exit_code(),
            required: None,
            cases: Vec::new(),
            selected_case: None,
            single_case: false,
            group_reports: Vec::new(),
            caps: Vec::new(),
            inputs: Vec::new(),
            checks_failed: Vec::new(),
            checks_not_performed: Vec::new(),
            checks_passed: Vec::new(),
            keys: Vec::new(),
            pinned_keys: Vec::new(),
            unmatched_keys: Vec::new(),
            packs: Vec::new(),
            messages: Vec::new(),
            handoff_records: Vec::new(),
            candidate_sets: Vec::new(),
            findings: Vec::new(),
            observations: Vec::new(),
            notes: Vec::new(),
            needs: Vec::new(),
            completed_from_archive: Vec::new(),
            witnesses: Vec::new(),
            witness_lookup: None,
            claims: Vec::new(),
            graph: None,
            timeline: None,
        }
    }

    /// Whether the user pinned keys and some signer or sealer is not among them.
    pub fn has_unexpected_keys(&self) -> bool {
        self.find_failed_pin_check().is_some()
    }

    /// Whether keys are pinned and `signer_trusted` has not passed: it failed, or could not be performed.
    pub fn has_unconfirmed_pins(&self) -> bool {
        !self.pinned_keys.is_empty() && !self.checks_passed.iter().any(|check| check.code == CommonCheck::SignerTrusted)
    }

    pub(crate) fn find_failed_pin_check(&self) -> Option<&Check> {
        self.checks_failed.iter().find(|check| check.code == CommonCheck::SignerTrusted)
    }

    /// The report as JSON.
    pub fn to_json(&self) -> String {
        // Serialising fails only for maps with keys that are not strings, and a report has no maps.
        serde_json::to_string(self).unwrap_or_default()
    }
}
