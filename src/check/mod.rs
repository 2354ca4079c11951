//! The entry point: loads the inputs, selects the evidence family and lists the inputs in its report.

#[cfg(feature = "parallel")]
mod threads;
mod work_cache;

pub use work_cache::WorkCache;

use crate::baseline::{LoadedBaseline, reject_lone_saved_report};
use crate::input::{Family, FileTable, Input, Progress};
use crate::options::{CaseSelection, ExpectedKey, Options};
use crate::replay::{self, ReceiptChecker};
use crate::report::{Refusal, Report};
use crate::sanning::{self, BundleParser};
use crate::witness;

/// Checks a set of files, in any order. `on_progress` is called often, and should be cheap.
///
/// # Errors
///
/// Only when no check could be run, as when a file is unreadable. Invalid evidence gets a report.
pub fn check(inputs: Vec<Input>, options: &Options, on_progress: &mut dyn FnMut(Progress)) -> Result<Report, Refusal> {
    Ok(run_check(&inputs, options, &WorkCache::default(), on_progress)?.report)
}

/// Returns the same result as [`check`] with only `pinned_keys`, or `None` unless the evidence among `inputs` is
/// Sanning's, with no export. It links none of the code for the other cases, which halves the size of a wasm module.
///
/// `cache` must be used only with this function and [`WorkCache::run_sanning_share`].
///
/// # Errors
///
/// As for [`check`].
pub fn check_sanning_packs(
    inputs: &[Input],
    pinned_keys: Vec<ExpectedKey>,
    cache: &WorkCache,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<Option<Report>, Refusal> {
    cache.evict_after(|| {
        let mut files = FileTable::from_inputs(inputs, &cache.scans, None, on_progress)?;
        if files.has_artifact(&|artifact| artifact.get_family() != Some(Family::Sanning)) {
            return Ok(None);
        }
        let evidence = sanning::parse_evidence(&mut files, &BundleParser::without_rsa(&cache.bundles), on_progress)?;
        files.check_readability()?;
        if evidence.has_export() || !files.has_artifact(&|_| true) {
            return Ok(None);
        }
        let (mut report, _) = evidence.evaluate_evidence(&mut files, &Options { pinned_keys, ..Options::default() })?;
        files.write_to_report(&mut report)?;
        Ok(Some(report))
    })
}

/// A report, with what a record listing needs besides it.
pub(crate) struct CheckOutput {
    pub(crate) report: Report,
    /// The report on all cases, if the options made `report` cover only one.
    pub(crate) full_report: Option<Report>,
    pub(crate) files: FileTable,
    pub(crate) sanning_evidence: Option<sanning::RetainedEvidence>,
}

pub(crate) fn run_check(
    inputs: &[Input],
    options: &Options,
    cache: &WorkCache,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<CheckOutput, Refusal> {
    // The shares have reported the progress, and little work remains.
    #[cfg(feature = "parallel")]
    let on_progress = if cache.run_shares(inputs, on_progress) { &mut |_| () } else { on_progress };
    cache.evict_after(|| check_on_one_thread(inputs, options, cache, on_progress))
}

fn check_on_one_thread(
    inputs: &[Input],
    options: &Options,
    cache: &WorkCache,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<CheckOutput, Refusal> {
    let baseline = options.baseline.as_ref().map(LoadedBaseline::parse_file).transpose()?;
    if let Some(baseline) = baseline.as_ref().filter(|_| inputs.is_empty()) {
        return Err(baseline.build_missing_files_refusal());
    }
    let (mut files, sanning_evidence, replay_evidence) = load_evidence(inputs, cache, on_progress)?;
    let (mut report, sanning_evidence) = match files.detect_family()? {
        Family::Sanning => sanning_evidence
            .evaluate_evidence(&mut files, options)
            .map(|(report, evidence)| (report, Some(evidence)))?,
        Family::Replay => {
            let mut checker = ReceiptChecker::new(&cache.receipts);
            (replay_evidence.evaluate_evidence(&mut files, options, &mut checker, on_progress)?, None)
        }
    };
    files.write_to_report(&mut report)?;
    let mut full_report = None;
    if let CaseSelection::One(case_id) = &options.case_selection {
        let case_report = report.select_case(case_id)?;
        full_report = Some(std::mem::replace(&mut report, case_report));
    }
    // After the selection, so that a gateway learns nothing about the other cases.
    witness::check_witnesses(&mut report, options);
    report.baseline = baseline.map(|baseline| baseline.compare_report(&report));
    Ok(CheckOutput { report, full_report, files, sanning_evidence })
}

/// Scans `inputs`, parses the evidence of both families, and refuses any file that is still unreadable.
fn load_evidence(
    inputs: &[Input],
    cache: &WorkCache,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<(FileTable, sanning::ParsedEvidence, replay::Evidence), Refusal> {
    let mut files = FileTable::from_inputs(inputs, &cache.scans, None, on_progress)?;
    // Load both families first: a file that either commits to is content, regardless of its detected type.
    let sanning_evidence = sanning::parse_evidence(&mut files, &BundleParser::new(&cache.bundles), on_progress)?;
    let replay_evidence = replay::load_evidence(&mut files)?;
    files.check_readability()?;
    reject_lone_saved_report(&mut files)?;
    Ok((files, sanning_evidence, replay_evidence))
}
