//! The cases of a report, and the selection of one case.

use super::{CaseNote, Hex32, Level, Note, Refusal, RefusalCode, Report, Verdict};
use crate::util::text::{format_count, format_truncated_list, truncate_text};

report_data! {
    /// What a case requires from the reader.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum CaseStatus {
        /// A message is unmatched or was not accepted, a check failed, or there is a flag.
        NeedsFollowUp,
        /// The ceiling is capped, or the verdict is not `verified`.
        EvidenceMissing,
        /// Every message matches exactly, and only Sanning's rule on candidates prevents `verified`.
        PairingRuleOnly,
        /// No other status applies.
        Clean,
    }

    /// One case of Sanning evidence.
    pub struct Case {
        /// Its id, as the evidence states it; none if its packs state no id.
        pub case_id: Option<String>,
        /// The group of linked packs that holds it. Cases with the same number share one verdict.
        pub group_index: usize,
        /// The verdict of its group; none if the group spans several cases.
        pub verdict: Option<Verdict>,
        /// The ceiling of its group; none if the group spans several cases.
        pub ceiling: Option<Level>,
        /// The level that its group attained; none if it attained none, or spans several cases.
        pub attained: Option<Level>,
        /// What it requires from the reader.
        pub status: CaseStatus,
        /// The reason for `status`, in one sentence.
        pub headline: String,
        /// The packs that hold its records, as indices into `packs`.
        pub pack_indices: Vec<usize>,
        /// The keys that signed its records.
        pub signers: Vec<Hex32>,
        /// The earliest time signed in its records.
        pub period_start: Option<String>,
        /// The latest time signed in its records.
        pub period_end: Option<String>,
        /// How many messages it has.
        pub message_count: usize,
        /// How many of its messages match exactly.
        pub matched_count: usize,
    }
}

impl CaseStatus {
    /// Every status, in display order.
    pub const ALL: [Self; 4] = [Self::NeedsFollowUp, Self::EvidenceMissing, Self::PairingRuleOnly, Self::Clean];

    /// Returns the serialized name of the status.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::NeedsFollowUp => "needs_follow_up",
            Self::EvidenceMissing => "evidence_missing",
            Self::PairingRuleOnly => "pairing_rule_only",
            Self::Clean => "clean",
        }
    }

    /// "1 needs follow-up" or "3 need follow-up".
    fn format_clause(self, case_count: usize) -> String {
        let (singular_predicate, plural_predicate) = match self {
            Self::NeedsFollowUp => ("needs follow-up", "need follow-up"),
            Self::EvidenceMissing => ("lacks a file", "lack a file"),
            Self::PairingRuleOnly => ("fails only on the pairing rule", "fail only on the pairing rule"),
            Self::Clean => ("is clean", "are clean"),
        };
        format!("{case_count} {}", if case_count == 1 { singular_predicate } else { plural_predicate })
    }
}

impl Report {
    /// The number of `cases` with `status`.
    pub fn count_cases(&self, status: CaseStatus) -> usize {
        self.cases.iter().filter(|case| case.status == status).count()
    }

    /// "60 cases: 3 need follow-up, 57 are clean."
    pub(crate) fn format_case_counts(&self) -> String {
        let format_clause = |status: CaseStatus| match self.count_cases(status) {
            0 => None,
            case_count => Some(status.format_clause(case_count)),
        };
        let clauses: Vec<_> = CaseStatus::ALL.into_iter().filter_map(format_clause).collect();
        format!("{}: {}.", format_count(self.cases.len(), "case"), clauses.join(", "))
    }

    /// Whether the report merges the results of several groups.
    pub(crate) fn has_several_groups(&self) -> bool {
        !self.group_reports.is_empty()
    }

    /// Whether the case table replaces the lists of messages and findings in print and text.
    pub(crate) fn is_case_overview(&self) -> bool {
        let has_many_cases = self.cases.len() > 2 && !self.single_case && self.selected_case.is_none();
        self.has_several_groups() || has_many_cases
    }

    /// Whether the report on the group of `case` has passed.
    pub(crate) fn has_case_passed(&self, case: &Case) -> bool {
        self.group_reports.get(case.group_index).unwrap_or(self).passed
    }

    /// Returns the report of the group that holds `cases[case_index]`, or `None` if the index is out of range.
    /// Nothing is verified again.
    pub fn extract_case_report(&self, case_index: usize) -> Option<Self> {
        let case = self.cases.get(case_index)?;
        let mut report = self.group_reports.get(case.group_index).unwrap_or(self).clone();
        report.selected_case = case.case_id.clone();
        if !self.has_several_groups() {
            return Some(report);
        }
        report.inputs = self.inputs.clone();
        report.pinned_keys = self.pinned_keys.clone();
        // A flag or note that belongs to no case concerns the input files, which every group shares.
        let shared_flags = self.observations.iter().filter(|observation| {
            let has_location =
                observation.case_id.is_some() || observation.pack_index.is_some() || !observation.records.is_empty();
            observation.flag && !has_location && !report.observations.contains(observation)
        });
        let shared_flags: Vec<_> = shared_flags.cloned().collect();
        report.observations.splice(..0, shared_flags);
        report
            .notes
            .extend(self.notes.iter().filter(|note| note.case_id.is_none() && note.pack_index.is_none()).cloned());

        let omitted_count = self.cases.len().saturating_sub(report.cases.len());
        let verb = if omitted_count == 1 { "is" } else { "are" };
        let detail = format!("{} in these files {verb} left out.", format_count(omitted_count, "other case"));
        report.headline = format!("{} {detail}", report.headline);
        report.notes.insert(0, Note::new(CaseNote::OtherCasesLeftOut, detail));
        Some(report)
    }

    /// Returns the report of the group that holds the case `case_id`.
    pub(crate) fn select_case(&self, case_id: &str) -> Result<Self, Refusal> {
        let find_index = |id: &str| self.cases.iter().position(|case| case.case_id.as_deref() == Some(id));
        let case_index = find_index(&truncate_text(case_id)).or_else(|| find_index(case_id.trim()));
        case_index.and_then(|case_index| self.extract_case_report(case_index)).ok_or_else(|| {
            let known_ids: Vec<_> = self.cases.iter().filter_map(|case| case.case_id.clone()).collect();
            let hint = match known_ids.is_empty() {
                true => "These files state no case id.".to_owned(),
                false => format!("These files hold {}.", format_truncated_list(known_ids.into_iter())),
            };
            Refusal::new(
                RefusalCode::CaseNotFound,
                format!("No case has the id \"{}\". {hint}", truncate_text(case_id)),
            )
        })
    }
}
