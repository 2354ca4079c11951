//! Compares the stamps of a report with bytes from the public record, and updates the report's result.
//!
//! This runs after the evidence has been verified, over all cases at once. It never changes the verdict.

mod content;
mod files;
mod gateways;

use crate::evaluation::{CheckResults, EXIT_SANDBOX, Outcome};
use crate::options::Options;
use crate::report::{CaseStatus, Reason, Report, SanningCheck, Verdict, Witness, WitnessLookup, WitnessStatus};
use crate::util::hash_table::{HashMap, HashSet};
use crate::util::sort::sort_stable;
use crate::util::text::format_count;

/// Does nothing unless `options` has witness files or a gateway client.
pub(crate) fn check_witnesses(report: &mut Report, options: &Options) {
    if options.witness_files.is_empty() && options.gateway_client.is_none() {
        return;
    }
    let mut lookup = files::compare_files(&mut report.witnesses, &options.witness_files);
    if let Some(client) = &options.gateway_client {
        lookup.gateways = gateways::compare_responses(&mut report.witnesses, client.as_ref());
    }
    copy_answers_to_groups(report);
    for group_report in &mut report.group_reports {
        apply_answers(group_report, lookup.clone());
    }
    apply_answers(report, lookup);
}

fn copy_answers_to_groups(report: &mut Report) {
    let answers_by_witness: HashMap<_, _> =
        report.witnesses.iter().map(|witness| ((witness.sha256, witness.get_arweave_id()), &witness.answers)).collect();
    for witness in report.group_reports.iter_mut().flat_map(|group_report| &mut group_report.witnesses) {
        let answers = answers_by_witness.get(&(witness.sha256, witness.get_arweave_id()));
        witness.answers = answers.map_or_default(|answers| answers.to_vec());
    }
}

/// Derives the statuses, the `witness` check and the exit code from the answers of each witness.
fn apply_answers(report: &mut Report, lookup: WitnessLookup) {
    for witness in &mut report.witnesses {
        witness.status = witness.answers.iter().map(|answer| answer.status).max().unwrap_or_default();
    }
    let has_unstamped_evidence = has_unstamped_evidence(report);
    let is_unsettled = |witness: &&Witness| {
        witness.status == WitnessStatus::NotChecked && !(lookup.gateways.is_empty() && witness.answers.is_empty())
    };
    let unsettled_witnesses: Vec<_> = report.witnesses.iter().filter(is_unsettled).collect();
    let has_other_gap = !lookup.unused_files.is_empty() || (has_unstamped_evidence && !lookup.gateways.is_empty());
    let settled = unsettled_witnesses.is_empty() && !has_other_gap;
    // Sandbox evidence is expected to have simulated witnesses, and then keeps its own exit code.
    let is_simulated = |witness: &&Witness| witness.kind.as_deref() == Some("simulated");
    let is_sandbox_exempt = !has_other_gap && unsettled_witnesses.iter().all(is_simulated);
    report.witness_lookup = Some(WitnessLookup { settled, ..lookup });

    if report.kind.is_sanning() {
        replace_witness_check(report, has_unstamped_evidence);
    }
    update_cases(report);
    update_result(report, is_sandbox_exempt);
}

/// Marks each case that has a differing stamp in one of its packs.
fn update_cases(report: &mut Report) {
    let differing_witnesses = report.witnesses.iter().filter(|witness| witness.status == WitnessStatus::Differs);
    let pack_indices: HashSet<_> = differing_witnesses.flat_map(|witness| &witness.pack_indices).collect();
    if pack_indices.is_empty() {
        return;
    }
    let previous_counts = report.format_case_counts();
    for case in
        report.cases.iter_mut().filter(|case| case.pack_indices.iter().any(|index| pack_indices.contains(index)))
    {
        let other_reason = if case.status == CaseStatus::NeedsFollowUp { case.headline.as_str() } else { "" };
        case.headline = format!("A stamp differs from the public record. {other_reason}").trim_end().to_owned();
        (case.status, case.attained) = (CaseStatus::NeedsFollowUp, None);
    }
    sort_stable(&mut report.cases, &|left, right| (left.status, &left.case_id).cmp(&(right.status, &right.case_id)));
    report.headline = report.headline.replace(&previous_counts, &report.format_case_counts());
}

/// Whether the report has no stamp at all, or has a pack without one.
fn has_unstamped_evidence(report: &Report) -> bool {
    let mut has_stamp = vec![false; report.packs.len()];
    for pack_index in report.witnesses.iter().flat_map(|witness| &witness.pack_indices) {
        if let Some(flag) = has_stamp.get_mut(*pack_index) {
            *flag = true;
        }
    }
    report.witnesses.is_empty() || has_stamp.contains(&false)
}

fn replace_witness_check(report: &mut Report, has_unstamped_evidence: bool) {
    let mut checks = CheckResults::default();
    checks.run_check(SanningCheck::Witness, None, "stamp", |counter| {
        for witness in &report.witnesses {
            counter.add_outcome(match witness.status {
                WitnessStatus::Confirmed => Outcome::Passed,
                WitnessStatus::Differs => Outcome::Failed,
                WitnessStatus::NotChecked => Outcome::from_skip_reason(Reason::WitnessNotObtained),
            });
        }
    });
    if has_unstamped_evidence {
        checks.mark_last_not_performed(Reason::RequiresWitnessedStamp);
    }
    report.checks_not_performed.retain(|check| check.code != SanningCheck::Witness);
    checks.write_to_report(report);
}

fn update_result(report: &mut Report, is_sandbox_exempt: bool) {
    let differing_count = report.count_witnesses(WitnessStatus::Differs);
    if differing_count > 0 {
        let stamp_count = format_count(report.witnesses.len(), "stamp");
        let remainder = match report.passed && !report.is_case_overview() {
            true => format!("Apart from that, the files read {}.", report.verdict),
            false => std::mem::take(&mut report.headline),
        };
        report.headline = format!("The public record differs from {differing_count} of {stamp_count}. {remainder}");
        (report.attained, report.exit_code) = (None, Verdict::Failed.get_exit_code());
    } else if report.has_unsettled_witness_lookup() {
        let is_passing_sandbox = report.exit_code == EXIT_SANDBOX;
        if report.passed || (is_passing_sandbox && !is_sandbox_exempt) {
            report.exit_code = Verdict::Incomplete.get_exit_code();
        }
        report.headline.push_str(" The witness check that you asked for could not be completed.");
    }
    report.passed = report.exit_code == 0;
}
