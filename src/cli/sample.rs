//! The `sample` subcommand: writes a sample case signed with ephemeral keys, or lists the samples.

use std::fs;
use std::path::Path;

use handoff_check::Refusal;
use handoff_check::lab::{create_files, samples};
use handoff_check::report::RefusalCode;
use handoff_check::view::escape_control_characters;
use serde_json::{Value, json};

use crate::{explain, output};

pub fn run_sample(selection: Option<(&str, &Path)>) -> Result<(), Refusal> {
    let Some((name, output_directory)) = selection else { return output::print_text(&format_sample_list()) };
    let names = samples::iter_samples().map(|sample| sample.name);
    let sample = samples::find_by_name(name)
        .ok_or_else(|| explain::build_unknown_name_refusal("sample", name, names, "sample"))?;
    // Existing files would be checked together with the sample, or overwritten by it.
    if fs::read_dir(output_directory).is_ok_and(|mut entries| entries.next().is_some()) {
        let message = format!("{} is not empty. Give a new or empty directory.", output_directory.display());
        return Err(Refusal::new(RefusalCode::WriteFailed, message));
    }
    create_files(&sample.build_files(), output_directory)
        .map_err(|error| output::build_write_refusal(output_directory, &error))?;
    let output_directory = escape_control_characters(&output_directory.to_string_lossy());
    output::print_text(&format!("{}\nCheck it with: handoff-check {output_directory}", sample.description))
}

/// Prints an array with the `name`, `verdict`, `description` and `archive` of each sample.
pub fn print_json_list() -> Result<(), Refusal> {
    let entries = samples::iter_samples().map(|sample| {
        json!({ "name": sample.name, "verdict": sample.verdict, "description": sample.description, "archive": sample.archive })
    });
    output::print_json(&entries.collect::<Value>().to_string())
}

fn format_sample_list() -> String {
    let name_width = samples::iter_samples().map(|sample| sample.name.len()).max().unwrap_or(0);
    let verdict_width = samples::iter_samples().map(|sample| sample.verdict.as_str().len()).max().unwrap_or(0);
    let format_line = |sample: &samples::Sample| {
        format!("{:name_width$}  {:verdict_width$}  {}\n", sample.name, sample.verdict.as_str(), sample.description)
    };
    samples::iter_samples().map(format_line).collect::<String>() + "\nWrite one with: handoff-check sample NAME DIR"
}
