//! Evaluates each group of linked packs on its own, and merges the results into one report.

mod group_options;
mod merge;
mod rows;
mod status;

use super::evaluate::{Ledger, build_report};
use super::resolve::ResolvedEvidence;
use crate::evaluation::{CheckResults, flag_unused_archives};
use crate::input::FileTable;
use crate::options::{CaseSelection, Options};
use crate::report::{Refusal, Report};
use group_options::OptionsIndex;
use merge::ReportMerger;

/// Afterwards, `evidence` has its packs and detached records, and may lack its other lists.
pub(super) fn evaluate_cases(
    evidence: &mut ResolvedEvidence,
    files: &mut FileTable,
    options: &Options,
) -> Result<Report, Refusal> {
    let is_single_case = options.case_selection == CaseSelection::Single;
    let groups = evidence.find_groups(is_single_case);
    if groups.len() <= 1 {
        let mut report = evaluate_group(evidence, files, options, &mut CheckResults::default())?;
        report.single_case = is_single_case;
        if report.cases.len() > 1 && options.case_selection == CaseSelection::All {
            report.headline = format!("{} {}", report.format_case_counts(), report.headline);
        }
        flag_unused_archives(&mut report, &evidence.unused_archives);
        return Ok(report);
    }
    let (mut merger, options_index) = (ReportMerger::new(evidence, options), OptionsIndex::new(options));
    let parts = evidence.split_groups(&groups);
    for (part, group) in parts.iter().zip(&groups) {
        let report = evaluate_group(part, files, &options_index.narrow_options(part), &mut merger.check_totals)?;
        merger.add_group(group.clone(), report);
    }
    let remainder = build_report(evidence, Ledger::new(evidence), options, &mut CheckResults::default());
    evidence.restore_records(&groups, parts);
    let mut report = merger.finish_report(remainder, options);
    flag_unused_archives(&mut report, &evidence.unused_archives);
    Ok(report)
}

/// Returns the report of `evidence` alone, and adds the outcomes of its checks to `check_totals`.
fn evaluate_group(
    evidence: &ResolvedEvidence,
    files: &mut FileTable,
    options: &Options,
    check_totals: &mut CheckResults,
) -> Result<Report, Refusal> {
    let mut ledger = Ledger::new(evidence);
    evidence.messages.populate_rows(&mut ledger.messages, &ledger.records, files)?;
    let mut report = build_report(evidence, ledger, options, check_totals);
    rows::populate_cases(evidence, &mut report);
    Ok(report)
}
