//! The entry point of a comparison: checks two deliveries, and lists how the second differs from the first.

mod delivery;
mod headline;
mod records;
mod results;

use crate::baseline::{compare_inputs, list_compared_inputs};
use crate::check::WorkCache;
use crate::input::{Input, Progress};
use crate::options::{CaseSelection, Options};
use crate::report::{Build, COMPARISON_SCHEMA_ID, Comparison, Key, Refusal, Report};
use crate::util::sort::sort_stable;
use delivery::Delivery;
use records::compare_records;
use results::{Losses, compare_cases, compare_items, list_findings, list_flags, list_needs};

/// Checks `old_inputs` and `new_inputs` separately under `options`, and compares their records and results.
/// Its baseline, witnesses and selected case are ignored. `on_progress` reports each check in turn.
///
/// # Errors
///
/// When [`check`](crate::check) would refuse either set of files. The message says which.
pub fn compare_deliveries(
    old_inputs: Vec<Input>,
    new_inputs: Vec<Input>,
    options: &Options,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<Comparison, Refusal> {
    let options = &Options {
        case_selection: CaseSelection::from_options(None, options.case_selection == CaseSelection::Single),
        witness_files: Vec::new(),
        gateway_client: None,
        baseline: None,
        ..options.clone()
    };
    // The new delivery usually repeats most files of the old one.
    let cache = WorkCache::default();
    let mut check_delivery = |inputs: &[Input], label: &str| {
        Delivery::check_inputs(inputs, options, &cache, on_progress)
            .map_err(|refusal| Refusal { message: format!("In the {label} delivery: {refusal}"), ..refusal })
    };
    let (old, new) = (check_delivery(&old_inputs, "old")?, check_delivery(&new_inputs, "new")?);
    let records = compare_records(&old.inventory.records, &new.inventory.records);
    let losses = Losses::new(&old.report, &new.report, &records);
    let mut comparison = Comparison {
        schema: COMPARISON_SCHEMA_ID,
        build: Build::get_current(),
        identical: false,
        exit_code: 1,
        headline: String::new(),
        old: old.describe_result(records.old_count),
        new: new.describe_result(records.new_count),
        cases: compare_cases(&old.report, &new.report, &losses),
        findings: compare_items(list_findings(&old.report), list_findings(&new.report), &losses),
        flags: compare_items(list_flags(&old.report), list_flags(&new.report), &losses),
        needs: compare_items(list_needs(&old.report), list_needs(&new.report), &losses),
        keys: merge_keys(&old.report, &new.report),
        input_differences: compare_inputs(&list_compared_inputs(&old.report), &list_compared_inputs(&new.report)),
        records_added: records.added,
        records_removed: records.removed,
        content_added: records.content_added,
        content_removed: records.content_removed,
    };
    let has_same_evidence = comparison.input_differences.is_empty() || old.has_same_evidence(&new);
    comparison.identical = has_same_evidence && !has_listed_differences(&comparison);
    comparison.exit_code = u8::from(!comparison.identical);
    comparison.headline = headline::format_headline(&comparison);
    Ok(comparison)
}

fn merge_keys(old_report: &Report, new_report: &Report) -> Vec<Key> {
    let mut keys = [new_report.keys.as_slice(), &old_report.keys].concat();
    sort_stable(&mut keys, &|left, right| left.key.cmp(&right.key));
    keys.dedup_by_key(|key| key.key);
    keys
}

fn has_listed_differences(comparison: &Comparison) -> bool {
    let Comparison { old, new, .. } = comparison;
    let record_lists = [
        &comparison.records_added,
        &comparison.records_removed,
        &comparison.content_added,
        &comparison.content_removed,
    ];
    (old.verdict, old.passed, old.ceiling, old.attained) != (new.verdict, new.passed, new.ceiling, new.attained)
        || record_lists.iter().any(|records| !records.is_empty())
        || [&comparison.findings, &comparison.flags, &comparison.needs].iter().any(|items| items.has_differences())
        || comparison.cases.has_differences()
        || comparison.cases.still_open.iter().any(|case| case.old_status != case.new_status)
}
