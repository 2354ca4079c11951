//! Findings, faults, observations, notes and needs.

use super::{Code, GradeCause, Hex32, SanningFinding, Verdict};

report_data! {
    /// A result that affects the verdict. For Sanning evidence, one per exception of its case reading.
    pub struct Finding {
        /// The kind of finding.
        pub code: Code,
        /// The verdict it contributes to the overall verdict.
        pub effect: Verdict,
        /// What was found here, in a sentence or two.
        pub detail: String,
        /// The case it belongs to; none if it belongs to no single case.
        pub case_id: Option<String>,
        /// The pack, as an index into `packs`.
        pub pack_index: Option<usize>,
        /// The record's index in its pack.
        pub record_index: Option<usize>,
        /// The record's own id.
        pub event_id: Option<String>,
        /// The ledger row, as an index into `messages`.
        pub message_index: Option<usize>,
        /// The record, as an index into `handoff_records`.
        pub handoff_record_index: Option<usize>,
        /// What the record was compared with, as an index into `candidate_sets`.
        pub candidate_set_index: Option<usize>,
        /// The node of `graph`, or the entry of `timeline`, that is at fault.
        pub entry_index: Option<usize>,
        /// The key whose record is missing.
        pub counterparty_key: Option<Hex32>,
        /// The pairing checks that some candidate failed.
        pub failed_checks: Vec<Code>,
        /// How many candidates or deviations the finding counts.
        pub count: Option<usize>,
        /// The pack's grade, for `pack_grade_not_verified`.
        pub status: Option<Verdict>,
        /// The causes of that grade, each once.
        pub causes: Vec<Code>,
        /// The particular faults behind the finding.
        pub faults: Vec<Fault>,
    }

    /// One specific defect behind a finding.
    #[derive(borsh::BorshSerialize, borsh::BorshDeserialize)]
    pub struct Fault {
        /// The kind of fault.
        pub code: Code,
        /// Where it is, and the values that disagree.
        pub detail: String,
    }

    /// The location of a record.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub struct RecordRef {
        /// The pack, as an index into `packs`; none for a detached record.
        pub pack_index: Option<usize>,
        /// The record's index in its pack, or among the detached records.
        pub record_index: usize,
    }

    /// A property of the evidence that the verdict does not reflect.
    pub struct Observation {
        /// The kind of observation.
        pub code: Code,
        /// Whether it is shown beside the verdict. Other observations are common in valid evidence.
        pub flag: bool,
        /// What the evidence shows here.
        pub detail: String,
        /// The case it belongs to; none if it belongs to no single case.
        pub case_id: Option<String>,
        /// The pack concerned, as an index into `packs`.
        pub pack_index: Option<usize>,
        /// The records concerned.
        pub records: Vec<RecordRef>,
    }

    /// Information that does not affect the verdict.
    pub struct Note {
        /// The kind of note.
        pub code: Code,
        /// What it concerns here.
        pub detail: String,
        /// The case it belongs to; none if it belongs to no single case.
        pub case_id: Option<String>,
        /// The pack concerned, as an index into `packs`.
        pub pack_index: Option<usize>,
    }

    /// Missing evidence to request.
    pub struct Need {
        /// The reason it would remove.
        pub reason: Code,
        /// What to ask for, as a noun phrase.
        pub what: String,
        /// The case it belongs to; none if it belongs to no single case.
        pub case_id: Option<String>,
        /// The key whose holder can supply it, if known.
        pub from_key: Option<Hex32>,
        /// What that evidence would resolve, as a sentence.
        pub settles: String,
    }
}

impl Finding {
    /// Returns the code whose title names this finding: its own code, or for `pack_grade_not_verified` the main cause
    /// of the grade. A deviation fails the pack, so it comes first. A fault is more specific than any other cause.
    pub fn get_primary_cause(&self) -> Code {
        if self.code != SanningFinding::PackGradeNotVerified {
            return self.code;
        }
        let deviation = self.causes.iter().find(|cause| **cause == GradeCause::DeclarationDeviation);
        let first_fault = self.faults.first().map(|fault| &fault.code);
        *deviation.or(first_fault).or(self.causes.first()).unwrap_or(&self.code)
    }

    /// Creates a finding with no location, causes or faults.
    pub(crate) fn new(code: impl Into<Code>, effect: Verdict, detail: String) -> Self {
        Self {
            code: code.into(),
            effect,
            detail,
            case_id: None,
            pack_index: None,
            record_index: None,
            event_id: None,
            message_index: None,
            handoff_record_index: None,
            candidate_set_index: None,
            entry_index: None,
            counterparty_key: None,
            failed_checks: Vec::new(),
            count: None,
            status: None,
            causes: Vec::new(),
            faults: Vec::new(),
        }
    }
}

impl Fault {
    pub(crate) fn new(code: impl Into<Code>, detail: impl Into<String>) -> Self {
        Self { code: code.into(), detail: detail.into() }
    }
}

impl Note {
    pub(crate) fn new(code: impl Into<Code>, detail: String) -> Self {
        Self { code: code.into(), detail, case_id: None, pack_index: None }
    }
}
