//! The `sanning.agent/1` records of a case, each with the result of its record reading.

use super::runs::check_conformance;
use crate::report::{Conformance, Flag, Verdict, Violation};
use crate::sanning::parse::conformance::Validation;
use crate::sanning::resolve::{RecordContext, ResolvedEvidence};
use crate::util::hash_table::HashSet;

/// A record under `sanning.agent/1` rules.
pub(super) struct AgentRecordResult<'a> {
    pub(super) item: RecordContext<'a>,
    /// `None` if its envelope is invalid, or its bytes are withheld or unreadable.
    pub(super) conformance: Option<Conformance>,
    /// The listed ids that none of its signer's records has.
    pub(super) missing_ids: Vec<&'a str>,
    /// The listed ids of records that are present, and that step 7 excludes because they did not pass steps 1 to 6.
    pub(super) excluded_ids: Vec<&'a str>,
}

impl AgentRecordResult<'_> {
    pub(super) fn iter_violations(&self) -> impl Iterator<Item = &Violation> {
        self.conformance.iter().flat_map(|conformance| &conformance.reasons)
    }

    /// The number of ids that step 7 looked up: 0 unless it is a closing record that passed steps 1 to 6.
    pub(super) fn count_listed_ids(&self) -> usize {
        match (self.item.entry.get_validation(), &self.item.entry.record) {
            (Some(Validation::Conforming(_)), Some(record)) => record.listed_ids.len(),
            _ => 0,
        }
    }

    /// Whether the record or its envelope breaks a rule of the format.
    pub(super) fn is_nonconforming(&self) -> bool {
        let envelope = &self.item.entry.envelope;
        let has_failed = |conformance: &Conformance| {
            conformance.verdict == Some(Verdict::Failed) || envelope.missing_field.is_some()
        };
        envelope.is_quarantined || self.conformance.as_ref().is_some_and(has_failed)
    }
}

/// Reads the `sanning.agent/1` records of `evidence` together. Records of the earlier format take no part.
pub(super) fn read_agent_records(evidence: &ResolvedEvidence) -> Vec<AgentRecordResult<'_>> {
    let items: Vec<_> = evidence.iter_records().filter(|item| item.entry.has_agent_rules).collect();
    let results = check_conformance(&items.iter().map(|item| item.entry).collect::<Vec<_>>());
    let mut present_ids = None;
    let mut records = Vec::with_capacity(items.len());
    for (&item, conformance) in items.iter().zip(results) {
        let violations = conformance.iter().flat_map(|conformance| &conformance.reasons);
        let absent_ids =
            violations.filter(|violation| violation.reason == Flag::ListedRecordAbsent).filter_map(|violation| {
                let (_, index_text) = violation.at.rsplit_once('/')?;
                Some(item.entry.record.as_ref()?.listed_ids.get(index_text.parse::<usize>().ok()?)?.as_str())
            });
        let (excluded_ids, missing_ids) = absent_ids.partition(|id| {
            let collect_ids = || items.iter().map(|item| (item.entry.envelope.key, item.entry.get_id())).collect();
            let present_ids: &HashSet<_> = present_ids.get_or_insert_with(collect_ids);
            present_ids.contains(&(item.entry.envelope.key, Some(*id)))
        });
        records.push(AgentRecordResult { item, conformance, missing_ids, excluded_ids });
    }
    records
}
