//! The sentence of the summary that says what was read.

use crate::report::{Kind, SanningFinding, TakenFor};
use crate::util::text::format_count;
use crate::view::components::inline::select_plural_form;
use crate::view::context::View;

/// Formats what was read. For Sanning evidence, the counts are those that its specification (§5.5.6) requires.
pub(crate) fn format_scope(view: &View) -> String {
    let report = view.report;
    let record_count = report.packs.iter().map(|pack| pack.records).sum();
    let handoffs_label = format_count(report.handoff_records.len(), "hand-off record");
    let packs_label = format_count(report.packs.len(), "pack");
    let description = match (report.kind, &report.graph, &report.timeline) {
        (Kind::SanningCase | Kind::SanningBundle, ..) => match report.handoff_records.len() {
            0 => format!("{packs_label} with {}", format_count(record_count, "record")),
            handoff_count if handoff_count == record_count => format!("{packs_label} with {handoffs_label}"),
            _ => format!("{packs_label} with {}, including {handoffs_label}", format_count(record_count, "record")),
        },
        (Kind::SanningHandoff, ..) => format!("{handoffs_label} in no pack"),
        (_, Some(graph), _) => format!("A replay graph of {}", format_count(graph.nodes.len(), "node")),
        (.., Some(timeline)) => format!("An H33 case bundle of {}", format_count(timeline.entries.len(), "event")),
        (Kind::ReplayGraph, ..) => "A replay graph".to_owned(),
        (Kind::H33CaseBundle, ..) => "An H33 case bundle".to_owned(),
        (Kind::H33SignedReport, ..) => "An H33 signed report".to_owned(),
        (Kind::H33Receipt, ..) => "An H33 receipt".to_owned(),
    };
    let mut scope = format!("{description}, read offline.");
    match report.findings.len() {
        // Beside a flag or a failed check, "No findings" would read as an assurance.
        0 if !report.checks_failed.is_empty() || report.observations.iter().any(|observation| observation.flag) => {}
        0 => scope += " No findings.",
        finding_count => scope += &format!(" {}.", format_count(finding_count, "finding")),
    }
    scope += &format_withheld_content(view);
    let findings = report.findings.iter().map(|finding| (finding.code, finding.pack_index));
    let notes = report.notes.iter().map(|note| (note.code, note.pack_index));
    let mut undeclared_flags = vec![false; report.packs.len()];
    for (_, pack_index) in findings.chain(notes).filter(|(code, _)| *code == SanningFinding::PackUndeclared) {
        if let Some(is_undeclared) = pack_index.and_then(|pack_index| undeclared_flags.get_mut(pack_index)) {
            *is_undeclared = true;
        }
    }
    let undeclared_count = undeclared_flags.into_iter().filter(|flag| *flag).count();
    if undeclared_count > 0 {
        let predicate = select_plural_form(undeclared_count, "does not say what it holds", "do not say what they hold");
        scope += &format!(" {} {predicate}.", format_count(undeclared_count, "pack"));
    }
    let unrelated_count = report.inputs.iter().filter(|input| input.taken_for == TakenFor::Unrelated).count();
    if unrelated_count > 0 {
        scope += &format!(
            " The verdict does not cover {} that no evidence mentions.",
            format_count(unrelated_count, "file")
        );
    }
    scope
}

/// Formats the number of records declared withheld, and whether other files supplied their content.
fn format_withheld_content(view: &View) -> String {
    let iter_withholding_packs = || view.report.packs.iter().filter(|pack| pack.records_withheld > 0);
    let is_partly_supplied = !view.report.completed_from_archive.is_empty()
        || iter_withholding_packs().any(|pack| pack.records_with_content + pack.records_withheld > pack.records);
    let outcome = if iter_withholding_packs().all(|pack| pack.records_with_content == pack.records) {
        "Other files supplied it, and it was checked."
    } else if is_partly_supplied {
        "Signatures were checked, and that content only where another file supplied it."
    } else {
        "Signatures were checked, and that content was not."
    };
    match iter_withholding_packs().map(|pack| pack.records_withheld).sum() {
        0 => String::new(),
        withheld_count => {
            format!(" The content of {} is withheld. {outcome}", format_count(withheld_count, "record"))
        }
    }
}
