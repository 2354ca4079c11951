//! Reads a saved JSON or HTML report, and compares a new report with it. A saved report is not signed, so nothing
//! that it states affects a verdict.

mod html;
mod inputs;
mod saved_report;

pub(crate) use inputs::{compare_inputs, list_compared_inputs};

use std::collections::BTreeSet;

use crate::crypto::compute_sha256;
use crate::input::{FileTable, decode_text};
use crate::options::{BaselineFile, MAX_BASELINE_SIZE};
use crate::report::{Baseline, Hex32, Refusal, RefusalCode, Report, Topic, ValueDifference};
use crate::util::text::{format_count, format_truncated_list, truncate_text};
use crate::view::get_title_label;
use saved_report::{CHECK_FAILED, RESULT_TOPICS, SavedReport};

/// How many files of an input without evidence are read to find a saved report.
const MAX_EXAMINED_FILES: usize = 16;

/// A saved report that the user gave as a baseline.
pub(crate) struct LoadedBaseline {
    name: String,
    sha256: Hex32,
    saved: SavedReport,
}

impl LoadedBaseline {
    pub(crate) fn parse_file(file: &BaselineFile) -> Result<Self, Refusal> {
        let name = truncate_text(&file.name);
        if file.bytes.len() > MAX_BASELINE_SIZE {
            let message = format!("{name} is larger than the limit of {} MiB for a baseline.", MAX_BASELINE_SIZE >> 20);
            return Err(Refusal::new(RefusalCode::LimitExceeded, message));
        }
        let text = decode_text(file.bytes.clone());
        let saved = text.as_deref().and_then(parse_saved_report).ok_or_else(|| {
            let message = format!(
                "{name} is not a complete report of handoff-check. Give the JSON or HTML report as it was saved."
            );
            Refusal::new(RefusalCode::InvalidBaseline, message)
        })?;
        Ok(Self { name, sha256: Hex32(compute_sha256(&file.bytes)), saved })
    }

    /// Returns the refusal for a baseline that came with no evidence.
    pub(crate) fn build_missing_files_refusal(&self) -> Refusal {
        build_saved_report_refusal(&self.name, &self.saved)
    }

    pub(crate) fn compare_report(self, report: &Report) -> Baseline {
        let Self { name, sha256, saved } = self;
        let mut current = SavedReport::parse_json(&report.to_snapshot_json()).unwrap_or_default();
        current.set_value(Topic::Title, "", get_title_label(report));
        // The baseline is among the inputs if it was saved in the directory of the evidence.
        current.inputs.retain(|input| input.sha256 != sha256);

        let keys: BTreeSet<_> = saved.values.keys().chain(current.values.keys()).collect();
        let mut differences = Vec::new();
        for key @ (topic, name) in keys.into_iter().filter(|(topic, _)| saved.topics.contains(topic)) {
            let [old, new] = [&saved, &current].map(|side| side.values.get(key).cloned());
            // Builds differ in the checks that they list, so a check that only one lists counts only if it failed.
            let is_unlisted_check = *topic == Topic::Check
                && (old.is_none() || new.is_none())
                && old.as_deref().or(new.as_deref()) != Some(CHECK_FAILED);
            if old != new && !is_unlisted_check {
                differences.push(ValueDifference { topic: *topic, name: name.clone(), old, new });
            }
        }
        let (option_differences, result_differences): (Vec<_>, Vec<_>) =
            differences.into_iter().partition(|difference| difference.topic.is_option());
        let input_differences = compare_inputs(&saved.inputs, &current.inputs);
        Baseline {
            name,
            same_inputs: input_differences.is_empty(),
            same_result: result_differences.is_empty(),
            not_compared: RESULT_TOPICS.into_iter().filter(|topic| !saved.topics.contains(topic)).collect(),
            build: saved.build,
            input_differences,
            result_differences,
            option_differences,
        }
    }
}

/// Returns `None` unless `text` is a complete JSON or HTML report.
fn parse_saved_report(text: &str) -> Option<SavedReport> {
    if text.trim_start().starts_with('<') { html::parse_document(text) } else { SavedReport::parse_json(text) }
}

/// Refuses `files` if they hold a saved report and no evidence.
pub(crate) fn reject_lone_saved_report(files: &mut FileTable) -> Result<(), Refusal> {
    if !files.detect_family().is_err_and(|refusal| refusal.code == RefusalCode::NoEvidence) {
        return Ok(());
    }
    for id in files.list_text_candidates().into_iter().take(MAX_EXAMINED_FILES) {
        if let Some(saved) = files.read_text(id)?.as_deref().and_then(parse_saved_report) {
            return Err(build_saved_report_refusal(&truncate_text(files.get_path(id)), &saved));
        }
    }
    Ok(())
}

/// The message never quotes the saved verdict, which anyone could have written.
fn build_saved_report_refusal(name: &str, saved: &SavedReport) -> Refusal {
    let files = saved.inputs.iter().map(|input| format!("{} (SHA-256 {}…)", input.name, input.sha256.to_short_hex()));
    let message = format!(
        "{name} is a saved report. It is not evidence, so there is no verdict. To check it again, add the {} that it \
         lists: {}. Then give the report as the baseline: on the page under Compare, or with --baseline.",
        format_count(saved.inputs.len(), "file"),
        format_truncated_list(files)
    );
    Refusal::new(RefusalCode::SavedReport, message)
}
