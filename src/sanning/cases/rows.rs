//! Builds the case rows of one group, and labels the group's results with their case.

use super::status::{CaseResults, is_fault, is_pair_check};
use crate::report::{Case, CaseStatus, CommonCheck, Hex32, RecordRef, Report, SanningCheck, SanningFinding, Verdict};
use crate::sanning::parse::fields::Timestamp;
use crate::sanning::resolve::{RecordContext, ResolvedEvidence};
use crate::util::hash_table::{HashMap, HashSet};
use crate::util::sort::sort_stable;

/// Maps the packs and records of one group to its cases.
struct CaseIndex<'a> {
    case_ids: Vec<Option<&'a str>>,
    /// Whether the group has several case ids. If not, everything belongs to its one case and `index_by_record` is empty.
    is_spanning: bool,
    index_by_record: HashMap<RecordRef, usize>,
    /// The cases of each pack.
    pack_cases: Vec<Vec<usize>>,
}

/// Sets `report.cases`, and `case_id` on each finding, observation, note and need that belongs to one case.
pub(super) fn populate_cases(evidence: &ResolvedEvidence, report: &mut Report) {
    let index = CaseIndex::new(evidence);
    index.label_results(report);
    let mut cases = index.create_rows(evidence, report);
    let mut results = vec![CaseResults::default(); cases.len()];
    index.add_messages(report, &mut cases, &mut results);
    match results.as_mut_slice() {
        [results] => add_group_results(report, results),
        results => index.add_spanning_results(evidence, report, results),
    }
    for (case, results) in cases.iter_mut().zip(&results) {
        results.write_to_case(case);
    }
    sort_cases(&mut cases);
    report.cases = cases;
}

/// Sorts by status, then by case id.
pub(super) fn sort_cases(cases: &mut Vec<Case>) {
    sort_stable(cases, &|left, right| (left.status, &left.case_id).cmp(&(right.status, &right.case_id)));
}

/// Adds the results of a group that is one case.
fn add_group_results<'a>(report: &'a Report, results: &mut CaseResults<'a>) {
    report.findings.iter().for_each(|finding| results.add_finding(finding));
    report.observations.iter().filter(|observation| observation.flag).for_each(|flag| results.add_flag(flag));
    results.failed_check = report.checks_failed.iter().find(|check| !is_pair_check(check));
    let unverified_detail = || (report.verdict != Verdict::Verified).then(|| report.headline.clone());
    results.cap_detail = report.caps.first().map(|cap| cap.detail.clone()).or_else(unverified_detail);
}

fn has_content(record: &RecordContext<'_>) -> bool {
    record.check_content().is_some() || record.content.has_external_match
}

impl<'a> CaseIndex<'a> {
    fn new(evidence: &'a ResolvedEvidence) -> Self {
        let mut case_ids: Vec<_> = evidence.collect_case_ids().into_iter().map(Some).collect();
        if case_ids.len() <= 1 {
            let case_ids = vec![case_ids.pop().flatten()];
            let pack_cases = vec![vec![0]; evidence.packs.len()];
            return Self { case_ids, is_spanning: false, index_by_record: HashMap::default(), pack_cases };
        }
        let known_ids: HashSet<_> = case_ids.iter().copied().collect();
        // An id that only an unverified record states must not create a row.
        let get_case_id = |record: &RecordContext<'a>| match record.get_case_id() {
            case_id if known_ids.contains(&case_id) => case_id,
            _ => record.pack.and_then(|pack| pack.iter_declared_case_ids().next()),
        };
        let mut index_by_id: HashMap<_, _> = case_ids.iter().enumerate().map(|(index, id)| (*id, index)).collect();
        let mut find_or_add_case = |case_id: Option<&'a str>| {
            *index_by_id.entry(case_id).or_insert_with(|| {
                case_ids.push(case_id);
                case_ids.len() - 1
            })
        };
        let index_by_record: HashMap<_, _> =
            evidence.iter_records().map(|record| (record.record_ref, find_or_add_case(get_case_id(&record)))).collect();
        let mut pack_cases = Vec::new();
        for (pack_index, pack) in evidence.packs.iter().enumerate() {
            let record_ids = pack.iter_records(pack_index).map(|record| get_case_id(&record));
            let mut indices =
                pack.iter_declared_case_ids().map(Some).chain(record_ids).map(&mut find_or_add_case).collect();
            sort_stable::<usize>(&mut indices, &Ord::cmp);
            indices.dedup();
            pack_cases.push(indices);
        }
        Self { case_ids, is_spanning: true, index_by_record, pack_cases }
    }

    fn find_record_case(&self, pack_index: Option<usize>, record_index: usize) -> usize {
        self.index_by_record.get(&RecordRef { pack_index, record_index }).copied().unwrap_or(0)
    }

    fn get_pack_cases(&self, pack_index: usize) -> &[usize] {
        self.pack_cases.get(pack_index).map_or_default(Vec::as_slice)
    }

    /// The id of the only case of `records`, or of the pack if `records` is empty.
    fn find_only_case_id(&self, pack_index: Option<usize>, records: &[RecordRef]) -> Option<String> {
        let mut indices = records.iter().map(|record| self.find_record_case(record.pack_index, record.record_index));
        let case_index = match (indices.next(), pack_index.map(|index| self.get_pack_cases(index))) {
            _ if !self.is_spanning => 0,
            (Some(first_index), _) if indices.all(|index| index == first_index) => first_index,
            (None, Some(&[only_index])) => only_index,
            _ => return None,
        };
        self.case_ids.get(case_index)?.map(str::to_owned)
    }

    fn label_results(&self, report: &mut Report) {
        let set_case_id = |case_id: &mut Option<String>, pack_index: Option<usize>, records: &[RecordRef]| {
            *case_id = case_id.take().or_else(|| self.find_only_case_id(pack_index, records));
        };
        for finding in &mut report.findings {
            let pack_index = finding.pack_index;
            let record = finding.record_index.map(|record_index| RecordRef { pack_index, record_index });
            set_case_id(&mut finding.case_id, pack_index, record.as_slice());
        }
        for observation in &mut report.observations {
            set_case_id(&mut observation.case_id, observation.pack_index, &observation.records);
        }
        report.notes.iter_mut().for_each(|note| set_case_id(&mut note.case_id, note.pack_index, &[]));
        report.needs.iter_mut().for_each(|need| set_case_id(&mut need.case_id, None, &[]));
    }

    /// Returns one row per case, with no messages and a provisional status.
    fn create_rows(&self, evidence: &ResolvedEvidence, report: &Report) -> Vec<Case> {
        let create_row = |case_id: &Option<&str>| Case {
            case_id: case_id.map(str::to_owned),
            group_index: 0,
            verdict: (!self.is_spanning).then_some(report.verdict),
            ceiling: report.ceiling.filter(|_| !self.is_spanning),
            attained: report.attained.filter(|_| !self.is_spanning),
            status: CaseStatus::NeedsFollowUp,
            headline: String::new(),
            pack_indices: Vec::new(),
            signers: Vec::new(),
            period_start: None,
            period_end: None,
            message_count: 0,
            matched_count: 0,
        };
        let mut cases: Vec<_> = self.case_ids.iter().map(create_row).collect();
        for (pack_index, case_indices) in self.pack_cases.iter().enumerate() {
            for case_index in case_indices {
                if let Some(case) = cases.get_mut(*case_index) {
                    case.pack_indices.push(pack_index);
                }
            }
        }
        let mut periods: Vec<Option<(&Timestamp, &Timestamp)>> = vec![None; cases.len()];
        let mut seen_signers = HashSet::default();
        for record in evidence.iter_records().filter(|record| record.entry.envelope.is_signed()) {
            let envelope = &record.entry.envelope;
            let case_index = self.find_record_case(record.record_ref.pack_index, record.record_ref.record_index);
            let Some((case, period)) = cases.get_mut(case_index).zip(periods.get_mut(case_index)) else { continue };
            case.signers.extend(envelope.key.filter(|key| seen_signers.insert((case_index, *key))).map(Hex32));
            if let Some(time) = &envelope.signed_at {
                let (start, end) = period.get_or_insert((time, time));
                *start = std::cmp::min_by_key(*start, time, |time| time.unix_seconds);
                *end = std::cmp::max_by_key(*end, time, |time| time.unix_seconds);
            }
        }
        for (case, period) in cases.iter_mut().zip(periods) {
            (case.period_start, case.period_end) =
                period.map(|(start, end)| (start.text.clone(), end.text.clone())).unzip();
        }
        cases
    }

    /// One ledger row can hold equal messages of several cases. Each case counts only its own records of that row.
    fn add_messages<'b>(&self, report: &'b Report, cases: &mut [Case], results: &mut [CaseResults<'b>]) {
        for message in &report.messages {
            // Each item is a case index, whether the record is a receiver's, and its outcome.
            let mut sides = Vec::new();
            for (is_received, record_indices) in [(false, &message.sent), (true, &message.received)] {
                let records = record_indices.iter().filter_map(|index| report.handoff_records.get(*index));
                sides.extend(records.map(|record| {
                    (self.find_record_case(record.pack_index, record.record_index), is_received, record.outcome)
                }));
            }
            sort_stable(&mut sides, &|left, right| left.0.cmp(&right.0));
            for case_sides in sides.chunk_by(|left, right| left.0 == right.0) {
                let (Some(&(case_index, is_first_received, _)), Some(&(_, has_received, _))) =
                    (case_sides.first(), case_sides.last())
                else {
                    continue;
                };
                let Some((case, results)) = cases.get_mut(case_index).zip(results.get_mut(case_index)) else {
                    continue;
                };
                results.add_message(message, !is_first_received, has_received, case);
                results.add_outcome(case_sides.iter().filter_map(|side| side.2).find(|outcome| *outcome != "accepted"));
            }
        }
    }

    /// Assigns each result on a record to that record's case, and each result on a pack to every case of the pack.
    fn add_spanning_results<'b>(
        &self,
        evidence: &ResolvedEvidence,
        report: &'b Report,
        results: &mut [CaseResults<'b>],
    ) {
        let mut pack_results = vec![CaseResults::default(); self.pack_cases.len()];
        let mut group_results = CaseResults::default();
        let record_faults =
            report.findings.iter().filter(|finding| finding.record_index.is_some() && is_fault(finding));
        let packs_with_record_faults: HashSet<_> = record_faults.map(|finding| finding.pack_index).collect();
        for finding in &report.findings {
            let is_explained_by_record = finding.code == SanningFinding::PackGradeNotVerified
                && packs_with_record_faults.contains(&finding.pack_index);
            let target = match (finding.pack_index, finding.record_index) {
                _ if is_explained_by_record => None,
                (pack_index, Some(record_index)) => results.get_mut(self.find_record_case(pack_index, record_index)),
                (Some(pack_index), None) => pack_results.get_mut(pack_index),
                (None, None) => Some(&mut group_results),
            };
            if let Some(target) = target {
                target.add_finding(finding);
            }
        }
        let index_by_id: HashMap<_, _> = self.case_ids.iter().enumerate().map(|(index, id)| (*id, index)).collect();
        for flag in report.observations.iter().filter(|observation| observation.flag) {
            for record in &flag.records {
                if let Some(target) = results.get_mut(self.find_record_case(record.pack_index, record.record_index)) {
                    target.add_flag(flag);
                }
            }
            let case_index = flag.case_id.as_deref().and_then(|case_id| index_by_id.get(&Some(case_id)));
            let target = match (case_index, flag.pack_index) {
                _ if !flag.records.is_empty() => None,
                (Some(case_index), _) => results.get_mut(*case_index),
                (None, Some(pack_index)) => pack_results.get_mut(pack_index),
                (None, None) => Some(&mut group_results),
            };
            if let Some(target) = target {
                target.add_flag(flag);
            }
        }
        for record in evidence.iter_records().filter(|record| !has_content(record)) {
            let RecordRef { pack_index, record_index } = record.record_ref;
            if let Some(target) = results.get_mut(self.find_record_case(pack_index, record_index)) {
                target.cap_detail.get_or_insert_with(|| "The content of a record is not here.".to_owned());
            }
        }
        for (case_indices, shared_results) in self.pack_cases.iter().zip(&pack_results) {
            for case_index in case_indices {
                if let Some(target) = results.get_mut(*case_index) {
                    target.add_shared_results(shared_results);
                }
            }
        }
        // A failed check applies to every case if its subject is a key or a pack, or if no case accounts for it.
        let is_accounted_for = results.iter().any(CaseResults::needs_follow_up);
        group_results.failed_check = report.checks_failed.iter().filter(|check| !is_pair_check(check)).find(|check| {
            !is_accounted_for || check.code == CommonCheck::SignerTrusted || check.code == SanningCheck::LogFiles
        });
        results.iter_mut().for_each(|target| target.add_shared_results(&group_results));
    }
}
