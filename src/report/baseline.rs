//! The comparison of a report with a saved one, and the part of a report that such a comparison reads.

use serde::Serialize;

use super::{Build, Check, Code, Hex32, InputFile, Level, Report, Verdict};
use crate::crypto::compute_sha256;
use crate::util::sort::sort_stable;

/// The `name` of the `meta` element in which an HTML export stores [`Report::to_snapshot_json`].
pub(crate) const SNAPSHOT_META_NAME: &str = "handoff-check-result";

report_data! {
    /// How a report differs from a saved one. It never changes the verdict or the exit code.
    pub struct Baseline {
        /// The file name of the saved report.
        pub name: String,
        /// The verifier that the saved report names.
        pub build: Build,
        /// Whether both list the same file contents. Names, system files and the saved report itself are ignored.
        pub same_inputs: bool,
        /// Whether `result_differences` is empty.
        pub same_result: bool,
        /// The files that are missing, added or changed.
        pub input_differences: Vec<InputDifference>,
        /// The results that differ. Codes and counts are compared, and wording is not.
        pub result_differences: Vec<ValueDifference>,
        /// The options that differ, which can explain a different result.
        pub option_differences: Vec<ValueDifference>,
        /// The kinds of result that the saved report does not state.
        pub not_compared: Vec<Topic>,
    }

    /// A file that only one of two checks read, or whose bytes changed between them.
    pub struct InputDifference {
        /// Its name in the new check, or else in the old one.
        pub name: String,
        /// Its SHA-256 in the old check; none if it was added.
        pub old_sha256: Option<Hex32>,
        /// Its SHA-256 in the new check; none if it is missing.
        pub new_sha256: Option<Hex32>,
    }

    /// A result or option whose value differs between two checks.
    pub struct ValueDifference {
        /// The kind of value.
        pub topic: Topic,
        /// The code, case id, event id or key that it belongs to; empty if the topic has one value.
        pub name: String,
        /// The value in the saved report; none if absent.
        pub old: Option<String>,
        /// The value in this report; none if absent.
        pub new: Option<String>,
    }

    /// A kind of value that a baseline comparison covers.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum Topic {
        /// The title that an HTML report shows.
        Title,
        /// `verdict`.
        Verdict,
        /// `exit_code`.
        ExitCode,
        /// `ceiling`.
        Ceiling,
        /// `attained`.
        Attained,
        /// How many messages there are, and how many match.
        Messages,
        /// The status of a case.
        Case,
        /// The list that holds a check.
        Check,
        /// The number of findings with a code.
        Finding,
        /// The codes of the findings on a record.
        Record,
        /// Whether a flag is raised.
        Flag,
        /// Whether a key signed or sealed something.
        Key,
        /// Whether a key is pinned. An option.
        PinnedKey,
        /// The required level. An option.
        RequiredLevel,
        /// The selected case, or that all packs are read as one. An option.
        CaseSelection,
    }
}

impl Topic {
    pub(crate) fn is_option(self) -> bool {
        self >= Self::PinnedKey
    }
}

/// The members of a report that a baseline comparison reads, under the same names. It has no message content.
#[derive(Serialize)]
struct Snapshot<'a> {
    schema: &'a str,
    build: &'a Build,
    verdict: Verdict,
    exit_code: u8,
    ceiling: Option<Level>,
    attained: Option<Level>,
    required: Option<Level>,
    selected_case: &'a Option<String>,
    single_case: bool,
    pinned_keys: Vec<&'a str>,
    inputs: &'a [InputFile],
    checks_failed: Vec<Item<'a>>,
    checks_not_performed: Vec<Item<'a>>,
    checks_passed: Vec<Item<'a>>,
    cases: Vec<Item<'a>>,
    keys: Vec<Item<'a>>,
    messages: Vec<Item<'a>>,
    findings: Vec<Item<'a>>,
    observations: Vec<Item<'a>>,
}

/// An element of one of the lists of a [`Snapshot`].
#[derive(Serialize)]
#[serde(untagged)]
enum Item<'a> {
    Check { code: Code },
    Case { case_id: &'a Option<String>, status: &'a str },
    Key { key: Hex32 },
    Message { matched: bool },
    Finding { code: Code, event_id: &'a Option<String> },
    Observation { code: Code, flag: bool },
}

impl Report {
    /// Returns the SHA-256 of the inputs' hashes, sorted, each as lowercase hex followed by a line feed.
    pub fn compute_input_list_hash(&self) -> Hex32 {
        let mut lines: Vec<_> = self.inputs.iter().map(|input| format!("{}\n", input.sha256)).collect();
        sort_stable(&mut lines, &Ord::cmp);
        Hex32(compute_sha256(lines.concat().as_bytes()))
    }

    /// Serializes the members that a baseline comparison reads.
    pub(crate) fn to_snapshot_json(&self) -> String {
        let list_checks = |checks: &[Check]| checks.iter().map(|check| Item::Check { code: check.code }).collect();
        let cases = self.cases.iter().map(|case| Item::Case { case_id: &case.case_id, status: case.status.as_str() });
        let findings = self.findings.iter().map(|item| Item::Finding { code: item.code, event_id: &item.event_id });
        let observations = self.observations.iter().map(|item| Item::Observation { code: item.code, flag: item.flag });
        let snapshot = Snapshot {
            schema: self.schema,
            build: &self.build,
            verdict: self.verdict,
            exit_code: self.exit_code,
            ceiling: self.ceiling,
            attained: self.attained,
            required: self.required,
            selected_case: &self.selected_case,
            single_case: self.single_case,
            pinned_keys: self.pinned_keys.iter().map(String::as_str).collect(),
            inputs: &self.inputs,
            checks_failed: list_checks(&self.checks_failed),
            checks_not_performed: list_checks(&self.checks_not_performed),
            checks_passed: list_checks(&self.checks_passed),
            cases: cases.collect(),
            keys: self.keys.iter().map(|key| Item::Key { key: key.key }).collect(),
            messages: self.messages.iter().map(|message| Item::Message { matched: message.matched }).collect(),
            findings: findings.collect(),
            observations: observations.collect(),
        };
        serde_json::to_string(&snapshot).unwrap_or_default()
    }
}
