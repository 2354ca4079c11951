//! The result of the `sanning.agent/1` record reading for one record (agent events spec §10.1).

use super::{Code, ConformanceReason, Flag, Verdict};

report_data! {
    /// Whether a record follows `sanning.agent/1`, alone and together with the other records.
    pub struct Conformance {
        /// `verified`, `failed` or `incomplete`; none for a valid record that is not an agent record.
        pub verdict: Option<Verdict>,
        /// Every reason that the verdict is not `verified`, in the specification's order.
        pub reasons: Vec<Violation>,
        /// Findings, which never change the verdict, in the specification's order.
        pub findings: Vec<Code>,
    }

    /// One reason that a record is not `verified`.
    #[derive(borsh::BorshSerialize, borsh::BorshDeserialize)]
    pub struct Violation {
        /// The reason's code.
        pub reason: Code,
        /// A JSON pointer to the field in the record. It can contain member names from the evidence.
        pub at: String,
    }
}

impl Conformance {
    /// Appends `violation`, and keeps the worse of the current verdict and the violation's.
    pub(crate) fn add_violation(&mut self, violation: Violation) {
        if self.verdict != Some(Verdict::Failed) {
            self.verdict = Some(violation.get_verdict());
        }
        self.reasons.push(violation);
    }
}

impl Violation {
    pub(crate) fn new(reason: impl Into<Code>, pointer: String) -> Self {
        Self { reason: reason.into(), at: pointer }
    }

    /// `Incomplete` if a check could not be completed, and `Failed` if a rule is broken.
    pub fn get_verdict(&self) -> Verdict {
        if self.reason == ConformanceReason::EventSchemaUnknown || self.reason == Flag::ListedRecordAbsent {
            Verdict::Incomplete
        } else {
            Verdict::Failed
        }
    }
}
