//! Merges the reports of several groups into one report, and converts their indices to the merged lists.

use super::rows::sort_cases;
use crate::evaluation::{CheckResults, Conclusion, ReportBuilder};
use crate::options::Options;
use crate::report::{Cap, Key, Kind, Need, Observation, Reason, Remark, Report, SanningClaims, Verdict, Witness};
use crate::sanning::evaluate::{check_all_signers, combine_verdicts, describe_unconfirmed_sealer, sort_by_severity};
use crate::sanning::resolve::{Group, ResolvedEvidence};
use crate::util::group::group_by_key;
use crate::util::sort::sort_stable;
use crate::util::text::format_count;

pub(super) struct ReportMerger {
    kind: Kind,
    keys: Vec<Key>,
    /// `signer_trusted` over the distinct keys. The sum over the groups would count a key once per group.
    signer_check: CheckResults,
    pub(super) check_totals: CheckResults,
    groups: Vec<(Group, Report)>,
}

/// The indices in the merged report at which the lists of one group start.
#[derive(Clone, Copy, Default)]
struct Offsets {
    handoff_record: usize,
    candidate_set: usize,
    /// The merged ledger lists the unmatched messages of all groups first.
    unmatched_message: usize,
    matched_message: usize,
}

impl ReportMerger {
    /// `evidence` holds all groups.
    pub(super) fn new(evidence: &ResolvedEvidence, options: &Options) -> Self {
        let (keys, signer_check) = check_all_signers(evidence, options);
        Self {
            kind: evidence.get_kind(),
            keys,
            signer_check,
            check_totals: CheckResults::default(),
            groups: Vec::new(),
        }
    }

    pub(super) fn add_group(&mut self, group: Group, report: Report) {
        self.groups.push((group, report));
    }

    /// `remainder` is the report on the files that belong to no group. Only its observations and notes are used.
    pub(super) fn finish_report(self, remainder: Report, options: &Options) -> Report {
        let Self { kind, keys, signer_check, mut check_totals, mut groups } = self;
        sort_stable(&mut groups, &|(_, left), (_, right)| {
            let [left, right] =
                [left, right].map(|report| report.cases.first().map(|case| (case.status, &case.case_id)));
            left.cmp(&right)
        });
        let mut builder = ReportBuilder::new(kind, groups.iter().map(|(_, report)| report.ceiling).min().flatten());
        check_totals.replace_results(signer_check);
        builder.checks = check_totals;
        let merged = &mut builder.report;
        (merged.keys, merged.observations, merged.notes) = (keys, remainder.observations, remainder.notes);
        concatenate_lists(&groups, merged);
        let group_reports: Vec<Report> = groups.into_iter().map(|(_, report)| report).collect();
        merged.caps = merge_caps(&group_reports);
        merged.sandbox = group_reports.iter().any(|report| report.sandbox);
        merged.findings = sort_by_severity(std::mem::take(&mut merged.findings));
        merged.witnesses = merge_witnesses(std::mem::take(&mut merged.witnesses));
        deduplicate_shared_results(merged);
        sort_cases(&mut merged.cases);

        merged.sanning_claims = SanningClaims::merge_reports(group_reports.iter());
        merged.failure_kind = merged.sanning_claims.and_then(SanningClaims::get_failure_kind);

        let verdict = merge_verdicts(&group_reports, merged.sanning_claims);
        let report = builder.finish_report(options, &|report| Conclusion {
            verdict,
            headline: report.format_case_counts() + describe_unconfirmed_sealer(report),
            max_level: group_reports.iter().map(|report| report.attained).min().flatten(),
        });
        Report { group_reports, ..report }
    }
}

/// With `claims`, the verdict is the worst of `failed`, `incomplete` and `verified`.
fn merge_verdicts(group_reports: &[Report], claims: Option<SanningClaims>) -> Verdict {
    let verdict = combine_verdicts(&group_reports.iter().map(|report| report.verdict).collect::<Vec<_>>());
    match (verdict, claims.map(SanningClaims::get_verdict)) {
        (_, None) | (Verdict::Failed, _) => verdict,
        (Verdict::Verified, Some(claims_verdict)) | (_, Some(claims_verdict @ Verdict::Failed)) => claims_verdict,
        (_, Some(_)) => Verdict::Incomplete,
    }
}

fn count_unmatched(report: &Report) -> usize {
    report.messages.iter().filter(|message| !message.matched).count()
}

/// Appends the lists of every group to `merged`. Packs keep their input order.
fn concatenate_lists(groups: &[(Group, Report)], merged: &mut Report) {
    let unmatched_total = groups.iter().map(|(_, report)| count_unmatched(report)).sum();
    let mut offsets = Offsets { matched_message: unmatched_total, ..Offsets::default() };
    let (mut indexed_packs, mut matched_messages) = (Vec::new(), Vec::new());
    for (group_index, (group, group_report)) in groups.iter().enumerate() {
        let mut report = group_report.clone();
        convert_indices(&mut report, group, offsets);
        report.cases.iter_mut().for_each(|case| case.group_index = group_index);
        let unmatched_count = count_unmatched(&report);
        offsets.handoff_record += report.handoff_records.len();
        offsets.candidate_set += report.candidate_sets.len();
        offsets.unmatched_message += unmatched_count;
        offsets.matched_message += report.messages.len() - unmatched_count;

        indexed_packs.extend(group.pack_indices.iter().zip(report.packs));
        matched_messages.extend(report.messages.split_off(unmatched_count));
        merged.messages.extend(report.messages);
        merged.cases.extend(report.cases);
        merged.handoff_records.extend(report.handoff_records);
        merged.candidate_sets.extend(report.candidate_sets);
        merged.findings.extend(report.findings);
        merged.observations.extend(report.observations);
        merged.notes.extend(report.notes);
        merged.needs.extend(report.needs);
        merged.completed_from_archive.extend(report.completed_from_archive);
        merged.witnesses.extend(report.witnesses);
        merged.claims.extend(report.claims);
    }
    merged.messages.extend(matched_messages);
    sort_stable(&mut indexed_packs, &|left, right| left.0.cmp(right.0));
    merged.packs = indexed_packs.into_iter().map(|(_, pack)| pack).collect();
}

/// Converts every index in `report` from the lists of `group` to those of the merged report.
fn convert_indices(report: &mut Report, group: &Group, offsets: Offsets) {
    let unmatched_count = count_unmatched(report);
    let convert_pack = |index: &mut usize| *index = group.pack_indices.get(*index).copied().unwrap_or(*index);
    let convert_location = |pack_index: &mut Option<usize>, record_index: Option<&mut usize>| match pack_index {
        Some(pack_index) => convert_pack(pack_index),
        None => record_index.into_iter().for_each(|index| {
            *index = group.detached_indices.get(*index).copied().unwrap_or(*index);
        }),
    };
    let convert_record = |index: &mut usize| *index += offsets.handoff_record;
    let convert_message = |index: &mut usize| {
        *index = match index.checked_sub(unmatched_count) {
            Some(matched_index) => offsets.matched_message + matched_index,
            None => offsets.unmatched_message + *index,
        }
    };
    for record in &mut report.handoff_records {
        convert_location(&mut record.pack_index, Some(&mut record.record_index));
        record.matched_with.iter_mut().for_each(convert_record);
        convert_message(&mut record.message_index);
    }
    for finding in &mut report.findings {
        convert_location(&mut finding.pack_index, finding.record_index.as_mut());
        finding.message_index.iter_mut().for_each(convert_message);
        finding.handoff_record_index.iter_mut().for_each(convert_record);
        finding.candidate_set_index = finding.candidate_set_index.map(|index| index + offsets.candidate_set);
    }
    for observation in &mut report.observations {
        convert_location(&mut observation.pack_index, None);
        for record in &mut observation.records {
            convert_location(&mut record.pack_index, Some(&mut record.record_index));
        }
    }
    for message in &mut report.messages {
        message.sent.iter_mut().chain(&mut message.received).for_each(convert_record);
    }
    report.candidate_sets.iter_mut().flat_map(|set| &mut set.records).for_each(convert_record);
    report.cases.iter_mut().flat_map(|case| &mut case.pack_indices).for_each(convert_pack);
    report.witnesses.iter_mut().flat_map(|witness| &mut witness.pack_indices).for_each(convert_pack);
    report.notes.iter_mut().flat_map(|note| &mut note.pack_index).for_each(convert_pack);
    report.claims.iter_mut().flat_map(|claim| &mut claim.pack_index).for_each(convert_pack);
    report.completed_from_archive.iter_mut().for_each(|item| convert_pack(&mut item.pack_index));
}

/// Keeps one copy of the results that every group repeats, without a case id, and puts flags before remarks.
fn deduplicate_shared_results(merged: &mut Report) {
    let key_need = merged.needs.extract_if(.., |need| need.reason == Reason::NoTrustedKeys).last();
    merged.needs.extend(key_need.map(|need| Need { case_id: None, ..need }));
    // A group that lacks a message appends a caveat, which also holds for the merged report.
    let file_remarks = merged.observations.extract_if(.., |observation| observation.code == Remark::FileNotVouchedFor);
    let file_remark = file_remarks.max_by_key(|observation| observation.detail.len());
    merged.observations.extend(file_remark.map(|remark| Observation { case_id: None, ..remark }));
    let remarks: Vec<_> = merged.observations.extract_if(.., |observation| !observation.flag).collect();
    merged.observations.extend(remarks);
}

/// Returns one cap per reason. The report of each group has the details.
fn merge_caps(group_reports: &[Report]) -> Vec<Cap> {
    let caps =
        group_reports.iter().flat_map(|report| report.caps.iter().map(move |cap| (cap.reason.as_str(), (report, cap))));
    let merge_group = |(_, members): (_, Vec<(&Report, &Cap)>)| {
        let (first_report, first_cap) = members.first()?;
        let case_count = members.iter().map(|(report, _)| report.cases.len()).sum();
        let detail = match (case_count, first_report.cases.first().and_then(|case| case.case_id.as_ref())) {
            (1, Some(case_id)) => format!("Case {case_id}: {}", first_cap.detail),
            _ => format!(
                "In the files of {}: {}",
                format_count(case_count, "case"),
                first_cap.reason.get_explanation().description
            ),
        };
        Some(Cap { detail, ..(*first_cap).clone() })
    };
    group_by_key(caps).into_iter().filter_map(merge_group).collect()
}

/// Lists once each stamp that several groups share.
fn merge_witnesses(witnesses: Vec<Witness>) -> Vec<Witness> {
    let keyed_witnesses =
        witnesses.into_iter().map(|witness| ((witness.sha256, witness.kind.clone(), witness.id.clone()), witness));
    let merge_copies = |(_, copies): (_, Vec<Witness>)| {
        let mut pack_indices: Vec<usize> = copies.iter().flat_map(|copy| &copy.pack_indices).copied().collect();
        sort_stable(&mut pack_indices, &Ord::cmp);
        Some(Witness { pack_indices, ..copies.into_iter().next()? })
    };
    group_by_key(keyed_witnesses).into_iter().filter_map(merge_copies).collect()
}
