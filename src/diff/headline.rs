//! Formats the headline of a comparison.

use super::has_listed_differences;
use crate::report::{ComparedRecord, Comparison};
use crate::util::text::{format_count, format_list};

pub(super) fn format_headline(comparison: &Comparison) -> String {
    if !has_listed_differences(comparison) {
        return match (comparison.identical, comparison.input_differences.is_empty()) {
            (true, true) => "Both deliveries have the same files and the same result.",
            (true, false) => "Both deliveries have the same evidence and the same result. Only their files differ.",
            (false, _) => "No record or result was found to differ, but the files that hold the evidence do.",
        }
        .to_owned();
    }
    let count_records = |records: &[ComparedRecord], is_changed: bool| {
        records.iter().filter(|record| record.changed == is_changed).count()
    };
    let record_clauses = format_clauses(&[
        (count_records(&comparison.records_removed, false), "lacks", "record", " of the old one"),
        (count_records(&comparison.records_added, true), "changes", "record", ""),
        (count_records(&comparison.records_added, false), "adds", "record", ""),
        (comparison.content_removed.len(), "lacks the content of", "record", ""),
        (comparison.content_added.len(), "adds the content of", "record", ""),
    ]);
    let result_clauses = format_clauses(&[
        (comparison.findings.new.len(), "has", "new finding", ""),
        (comparison.flags.new.len(), "has", "new flag", ""),
        (comparison.findings.settled.len(), "settles", "finding", ""),
        (comparison.needs.settled.len(), "meets", "request", ""),
        (comparison.findings.still_open.len(), "leaves", "finding", " open"),
    ]);
    let record_clauses = record_clauses.unwrap_or_else(|| "has the same records".to_owned());
    let result_sentence = result_clauses.map(|clauses| format!(" It {clauses}.")).unwrap_or_default();
    format!("The new delivery {record_clauses}.{result_sentence}")
}

/// Each clause is a count, a verb, a noun and a suffix. Returns `None` if every count is 0.
fn format_clauses(clauses: &[(usize, &str, &str, &str)]) -> Option<String> {
    let clauses = clauses.iter().filter(|(count, ..)| *count > 0);
    let texts: Vec<_> =
        clauses.map(|(count, verb, noun, suffix)| format!("{verb} {}{suffix}", format_count(*count, noun))).collect();
    (!texts.is_empty()).then(|| format_list(&texts))
}
