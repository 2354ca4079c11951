//! Distributes the results of a report over its cases, each fact once.

use crate::report::{Finding, Flag, Message, Need, Observation, Reason, Report};
use crate::util::hash_table::{HashMap, HashSet};

/// The results of one case that a reader has to act on.
#[derive(Clone, Default)]
pub(crate) struct CaseResults<'a> {
    /// The messages that are unmatched or were not accepted.
    pub(crate) messages: Vec<&'a Message>,
    /// The findings other than those of pairing, which only restate `messages` or the pairing rule.
    pub(crate) findings: Vec<&'a Finding>,
    /// The flags other than `outcome_not_accepted`, which restates `messages`.
    pub(crate) flags: Vec<&'a Observation>,
    /// The distinct needs, without the request for the parties' keys.
    pub(crate) needs: Vec<&'a Need>,
}

impl CaseResults<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        self.messages.is_empty() && self.findings.is_empty() && self.flags.is_empty() && self.needs.is_empty()
    }
}

/// Returns the results of each of `report.cases`, and the results that belong to no single case.
pub(crate) fn collect_case_results(report: &Report) -> (Vec<CaseResults<'_>>, CaseResults<'_>) {
    let (mut index_by_id, mut index_by_pack) = (HashMap::default(), HashMap::default());
    for (case_index, case) in report.cases.iter().enumerate() {
        match &case.case_id {
            Some(case_id) => index_by_id.extend([(case_id.as_str(), case_index)]),
            None if case.verdict.is_some() => {
                index_by_pack.extend(case.pack_indices.iter().map(|pack| (*pack, case_index)))
            }
            None => {}
        }
    }
    let shared_index = report.cases.len();
    let find_index = |case_id: &Option<String>, pack_index: Option<usize>| {
        let by_id = case_id.as_deref().and_then(|case_id| index_by_id.get(case_id));
        *by_id.or_else(|| index_by_pack.get(&pack_index?)).unwrap_or(&shared_index)
    };
    let mut results = vec![CaseResults::default(); shared_index + 1];
    for message in &report.messages {
        let is_accepted = message.outcome.is_none_or(|outcome| outcome == "accepted");
        if let Some(target) = results.get_mut(find_index(&message.case_id, None)) {
            target.messages.extend((!message.matched || !is_accepted).then_some(message));
        }
    }
    for finding in report.findings.iter().filter(|finding| finding.message_index.is_none()) {
        if let Some(target) = results.get_mut(find_index(&finding.case_id, finding.pack_index)) {
            target.findings.push(finding);
        }
    }
    for flag in report.observations.iter().filter(|flag| flag.flag && flag.code != Flag::OutcomeNotAccepted) {
        if let Some(target) = results.get_mut(find_index(&flag.case_id, flag.pack_index)) {
            target.flags.push(flag);
        }
    }
    let mut seen_needs = HashSet::default();
    for need in report.needs.iter().filter(|need| need.reason != Reason::NoTrustedKeys) {
        if let Some(target) = results.get_mut(find_index(&need.case_id, None)) {
            target.needs.extend(seen_needs.insert((&need.case_id, need.from_key, &need.what)).then_some(need));
        }
    }
    let shared_results = results.pop().unwrap_or_default();
    (results, shared_results)
}
