//! Counts the outcomes of each check over its subjects.

use crate::report::{Check, Code, Level, Reason, Report};
use crate::util::text::format_count;

/// The outcome of a check for one subject.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outcome {
    Passed,
    Failed,
    NotPerformed(Code),
}

impl Outcome {
    pub(crate) fn from_validity(is_valid: bool) -> Self {
        if is_valid { Self::Passed } else { Self::Failed }
    }

    pub(crate) fn from_skip_reason(reason: impl Into<Code>) -> Self {
        Self::NotPerformed(reason.into())
    }
}

/// Counts the outcomes of one check.
#[derive(Debug)]
pub(crate) struct CheckCounter {
    check: Check,
    /// The singular noun for a subject.
    subject_noun: &'static str,
    /// Each reason for skipping a subject, in order of first occurrence, with its count.
    skip_counts: Vec<(Code, usize)>,
    /// Whether any outcome was added, even for zero subjects.
    has_outcomes: bool,
}

impl CheckCounter {
    fn new(code: Code, level: Option<Level>, subject_noun: &'static str) -> Self {
        let check = Check { code, level, reason: None, detail: String::new(), passed: 0, failed: 0, not_performed: 0 };
        Self { check, subject_noun, skip_counts: Vec::new(), has_outcomes: false }
    }

    pub(crate) fn add_outcome(&mut self, outcome: Outcome) {
        self.add_outcomes(outcome, 1);
    }

    /// Adds `subject_count` outcomes. `NotPerformed` marks the check as not performed even if the count is 0.
    pub(crate) fn add_outcomes(&mut self, outcome: Outcome, subject_count: usize) {
        self.has_outcomes = true;
        match outcome {
            Outcome::Passed => self.check.passed += subject_count,
            Outcome::Failed => self.check.failed += subject_count,
            Outcome::NotPerformed(reason) => {
                self.check.not_performed += subject_count;
                match self.skip_counts.iter_mut().find(|(existing_reason, _)| *existing_reason == reason) {
                    Some((_, reason_count)) => *reason_count += subject_count,
                    None => self.skip_counts.push((reason, subject_count)),
                }
            }
        }
    }

    fn add_counts(&mut self, other: &Self) {
        if self.subject_noun.is_empty() {
            self.subject_noun = other.subject_noun;
        }
        self.check.passed += other.check.passed;
        self.check.failed += other.check.failed;
        for (reason, subject_count) in &other.skip_counts {
            self.add_outcomes(Outcome::NotPerformed(*reason), *subject_count);
        }
        // A check has nothing to check only if that holds for both sets of subjects.
        if self.check.passed + self.check.failed + self.check.not_performed > 0 {
            self.skip_counts.retain(|(reason, count)| *reason != Reason::NothingToCheck || *count > 0);
        }
    }

    fn format_detail(&self) -> String {
        let Check { passed, failed, not_performed, .. } = self.check;
        let total_label = format_count(passed + failed + not_performed, self.subject_noun);
        let reason_description =
            self.skip_counts.first().map_or_default(|(reason, _)| reason.get_explanation().description);
        match (passed, failed, not_performed) {
            (0, 0, _) => reason_description.to_owned(),
            (_, 0, 0) if reason_description.is_empty() => format!("{passed} of {total_label} passed."),
            (_, 0, _) => format!("{passed} of {total_label} passed. {reason_description}"),
            (_, _, 0) => format!("{failed} of {total_label} failed."),
            _ => format!("{failed} of {total_label} failed, and {not_performed} could not be checked."),
        }
    }
}

/// The checks of one run. A check with no outcome is not applicable, and is omitted from the report.
#[derive(Debug, Default)]
pub(crate) struct CheckResults(Vec<CheckCounter>);

impl CheckResults {
    /// Runs one check. `count_outcomes` adds an outcome for each subject.
    pub(crate) fn run_check(
        &mut self,
        code: impl Into<Code>,
        level: Option<Level>,
        subject_noun: &'static str,
        count_outcomes: impl FnOnce(&mut CheckCounter),
    ) {
        count_outcomes(self.declare_check(code.into(), level, subject_noun));
    }

    /// Adds a check with no outcome. The report lists checks in order of declaration.
    pub(crate) fn declare_check(
        &mut self,
        code: Code,
        level: Option<Level>,
        subject_noun: &'static str,
    ) -> &mut CheckCounter {
        self.0.push_mut(CheckCounter::new(code, level, subject_noun))
    }

    /// Adds `subject_count` outcomes to check `code`. An undeclared check is declared without a level.
    pub(crate) fn add_outcomes(&mut self, code: Code, outcome: Outcome, subject_count: usize) {
        match self.0.iter_mut().find(|counter| counter.check.code == code) {
            Some(counter) => counter.add_outcomes(outcome, subject_count),
            None => self.declare_check(code, None, "subject").add_outcomes(outcome, subject_count),
        }
    }

    /// Adds the outcomes in `other`, which are on other subjects, to the checks of the same code.
    pub(crate) fn add_results(&mut self, other: &Self) {
        for other_counter in &other.0 {
            let Check { code, level, .. } = other_counter.check;
            match self.0.iter_mut().find(|counter| counter.check.code == code) {
                Some(counter) => counter.add_counts(other_counter),
                None => self.declare_check(code, level, "").add_counts(other_counter),
            }
        }
    }

    /// Replaces each check with the one of the same code in `other`.
    pub(crate) fn replace_results(&mut self, other: Self) {
        for other_counter in other.0 {
            if let Some(counter) = self.0.iter_mut().find(|counter| counter.check.code == other_counter.check.code) {
                *counter = other_counter;
            }
        }
    }

    /// Whether any outcome was added to check `code`, even for zero subjects.
    pub(crate) fn has_outcomes(&self, code: Code) -> bool {
        self.0.iter().any(|counter| counter.check.code == code && counter.has_outcomes)
    }

    /// Whether any subject failed check `code`.
    pub(crate) fn has_failed(&self, code: Code) -> bool {
        self.0.iter().any(|counter| counter.check.code == code && counter.check.failed > 0)
    }

    /// Records a check as not performed on any subject, with `reason`.
    pub(crate) fn skip_check(&mut self, code: impl Into<Code>, level: Option<Level>, reason: impl Into<Code>) {
        self.run_check(code, level, "", |counter| counter.add_outcomes(Outcome::from_skip_reason(reason), 0));
    }

    /// Marks the most recent check as not performed with `reason`, without changing its counts. Use when its
    /// subjects cannot be enumerated.
    pub(crate) fn mark_last_not_performed(&mut self, reason: impl Into<Code>) {
        if let Some(counter) = self.0.last_mut() {
            counter.add_outcomes(Outcome::from_skip_reason(reason), 0);
        }
    }

    /// Puts each check in exactly one of the report's lists.
    pub(crate) fn write_to_report(self, report: &mut Report) {
        for counter in self.0 {
            let check = Check { detail: counter.format_detail(), ..counter.check };
            match counter.skip_counts.first() {
                _ if check.failed > 0 => report.checks_failed.push(check),
                Some((reason, _)) => report.checks_not_performed.push(Check { reason: Some(*reason), ..check }),
                None if check.passed > 0 => report.checks_passed.push(check),
                None => {}
            }
        }
    }
}
