//! The `explain` subcommand: prints the catalogue entry of a code, or lists all codes.

use handoff_check::report::{Code, Group, RefusalCode};
use handoff_check::{Refusal, view};

use crate::output;

pub fn run_explain(name: Option<&str>) -> Result<(), Refusal> {
    let Some(name) = name else { return output::print_text(&format_code_list()) };
    let code = Code::find_by_name(name)
        .ok_or_else(|| build_unknown_name_refusal("code", name, Code::iter_all().map(Code::as_str), "explain"))?;
    output::print_text(&view::render_explanation(code))
}

fn format_code_list() -> String {
    const GROUPS: [(Group, &str); 8] = [
        (Group::Finding, "Findings"),
        (Group::Cause, "Causes and faults"),
        (Group::Check, "Checks"),
        (Group::Reason, "Reasons"),
        (Group::Flag, "Observations shown beside the verdict"),
        (Group::Remark, "Other observations"),
        (Group::Note, "Notes"),
        (Group::Refusal, "Refusals"),
    ];
    let width = Code::iter_all().map(|code| code.as_str().len()).max().unwrap_or(0);
    let format_section = |(group, heading): (Group, &str)| {
        let entries = Code::iter_all().map(Code::get_explanation).filter(|entry| entry.group == group);
        let lines: String = entries.map(|entry| format!("  {:width$}  {}\n", entry.code, entry.title)).collect();
        format!("{heading}\n{lines}")
    };
    GROUPS.map(format_section).join("\n")
}

/// Builds a refusal for `name` that suggests the most similar `known_names`. `subcommand` lists all of them.
pub fn build_unknown_name_refusal<'a>(
    noun: &str,
    name: &str,
    known_names: impl Iterator<Item = &'a str>,
    subcommand: &str,
) -> Refusal {
    const MIN_SIMILARITY: f64 = 0.6;
    let normalise_name = |name: &str| name.to_lowercase().replace('-', "_");
    let compute_similarity = |candidate: &str| match normalise_name(candidate) {
        candidate if candidate.contains(&normalise_name(name)) => 1.0 + name.len() as f64 / candidate.len() as f64,
        candidate => strsim::normalized_damerau_levenshtein(&normalise_name(name), &candidate),
    };
    let mut scored_names: Vec<_> = known_names
        .map(|candidate| (compute_similarity(candidate), candidate))
        .filter(|scored_name| scored_name.0 >= MIN_SIMILARITY)
        .collect();
    scored_names.sort_by(|left, right| right.0.total_cmp(&left.0));
    let similar_names: Vec<_> = scored_names.iter().take(3).map(|(_, candidate)| *candidate).collect();
    let suggestion =
        if similar_names.is_empty() { String::new() } else { format!(" Nearest: {}.", similar_names.join(", ")) };
    let message =
        format!("There is no {noun} \"{name}\".{suggestion} Run handoff-check {subcommand} to list them all.");
    Refusal::new(RefusalCode::InvalidUsage, message)
}
