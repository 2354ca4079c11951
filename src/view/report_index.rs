//! Lookup tables built once per rendering, so that rendering a row needs no linear search.

use std::cmp::Ordering;
use std::hash::Hash;

use super::components::status::Status;
use crate::report::key_labels::KeyLabels;
use crate::report::{Finding, Hex32, Key, Message, PairCheck, ReplayFault, Report, SanningFinding, TakenFor};
use crate::util::group::group_by_key;
use crate::util::sort::{sort_indices, sort_stable};

pub(crate) struct ReportIndex {
    /// Indices into `Report::keys`, sorted by key.
    sorted_key_indices: Vec<usize>,
    pub(crate) key_labels: KeyLabels,
    /// The findings of each card, in the order shown.
    pub(crate) cards: Vec<Vec<usize>>,
    /// For each ledger row, the first card that names it.
    message_cards: Vec<Option<usize>>,
    /// For each graph node or timeline entry, the findings on it.
    entry_findings: Vec<Vec<usize>>,
}

impl ReportIndex {
    pub(crate) fn from_report(report: &Report) -> Self {
        let get_key = |index: usize| report.keys.get(index).map(|key| key.key);
        let sorted_key_indices = sort_indices(report.keys.len(), &|left, right| get_key(left).cmp(&get_key(right)));
        let cards = group_findings_into_cards(report);
        let entry_count = report.graph.as_ref().map_or_default(|graph| graph.nodes.len())
            + report.timeline.as_ref().map_or_default(|timeline| timeline.entries.len());
        let mut message_cards = vec![None; report.messages.len()];
        let mut entry_findings = vec![Vec::new(); entry_count];
        for (card_index, finding_indices) in cards.iter().enumerate() {
            for &finding_index in finding_indices {
                let Some(finding) = report.findings.get(finding_index) else { continue };
                if let Some(first_card) =
                    finding.message_index.and_then(|message_index| message_cards.get_mut(message_index))
                {
                    first_card.get_or_insert(card_index);
                }
                if let Some(entry_finding_indices) =
                    finding.entry_index.and_then(|entry_index| entry_findings.get_mut(entry_index))
                {
                    entry_finding_indices.push(finding_index);
                }
            }
        }
        Self { sorted_key_indices, key_labels: build_key_labels(report), cards, message_cards, entry_findings }
    }

    pub(crate) fn find_key<'a>(&self, report: &'a Report, public_key: Hex32) -> Option<&'a Key> {
        let position = self
            .sorted_key_indices
            .partition_point(|&index| report.keys.get(index).is_some_and(|candidate| candidate.key < public_key));
        report.keys.get(*self.sorted_key_indices.get(position)?).filter(|candidate| candidate.key == public_key)
    }

    pub(crate) fn get_card_findings(&self, card_index: usize) -> &[usize] {
        self.cards.get(card_index).map_or_default(Vec::as_slice)
    }

    pub(crate) fn get_worst_finding<'a>(&self, report: &'a Report) -> Option<&'a Finding> {
        report.findings.get(*self.get_card_findings(0).first()?)
    }

    /// Iterates over the nodes or entries in `start_index..end_index` that have a finding.
    pub(crate) fn iter_faulty_indices(&self, start_index: usize, end_index: usize) -> impl Iterator<Item = usize> {
        (start_index..end_index).filter(|entry_index| !self.get_entry_findings(*entry_index).is_empty())
    }

    pub(crate) fn get_message_card(&self, message_index: usize) -> Option<usize> {
        *self.message_cards.get(message_index)?
    }

    pub(crate) fn get_entry_findings(&self, entry_index: usize) -> &[usize] {
        self.entry_findings.get(entry_index).map_or_default(Vec::as_slice)
    }
}

fn build_key_labels(report: &Report) -> KeyLabels {
    let record_keys = report.handoff_records.iter().flat_map(|record| [record.signer, record.counterparty]);
    let mut other_keys: Vec<_> = record_keys.collect();
    other_keys.extend(report.packs.iter().filter_map(|pack| pack.signing_key));
    other_keys.extend(report.graph.iter().flat_map(|graph| &graph.nodes).map(|node| node.signer_key_id));
    KeyLabels::new(&report.keys.iter().chain(&report.unmatched_keys).collect::<Vec<_>>(), other_keys)
}

/// Returns the indices `0..length`.
pub(crate) fn collect_indices(length: usize) -> Vec<usize> {
    (0..length).collect()
}

/// Sorts `indices` with `compare_items`. The sort is stable.
pub(crate) fn sort_index_list(mut indices: Vec<usize>, compare_items: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    sort_stable(&mut indices, &|left, right| compare_items(*left, *right));
    indices
}

/// Groups the indices `0..length` by `get_key`, in order of first occurrence. An index without a key is omitted.
pub(crate) fn group_indices<GroupKey: Hash + Eq + Clone>(
    length: usize,
    get_key: &dyn Fn(usize) -> Option<GroupKey>,
) -> Vec<Vec<usize>> {
    let groups = group_by_key((0..length).filter_map(|index| Some((get_key(index)?, index))));
    groups.into_iter().map(|(_, indices)| indices).collect()
}

pub(crate) fn get_finding_message<'a>(report: &'a Report, finding: &Finding) -> Option<&'a Message> {
    report.messages.get(finding.message_index?)
}

/// Whether `finding` is a pairing failure of an exactly matched message against another message's record.
pub(crate) fn is_cross_message_failure(report: &Report, finding: &Finding) -> bool {
    finding.code == SanningFinding::PairFailed
        && get_finding_message(report, finding).is_some_and(|message| message.matched)
}

/// Whether this is a pairing failure on a message whose two sides signed different hashes.
pub(crate) fn is_alteration(report: &Report, finding: &Finding) -> bool {
    let has_hash_mismatch = |message: &Message| message.failed_checks.contains(&PairCheck::MessageHash.to_code());
    finding.code == SanningFinding::PairFailed && get_finding_message(report, finding).is_some_and(has_hash_mismatch)
}

/// Returns the distance of `finding` from a root cause. Among findings of equal effect, root causes sort first.
fn get_sort_rank(report: &Report, finding: &Finding) -> u8 {
    match finding.code {
        _ if is_cross_message_failure(report, finding) => 2,
        code if code == SanningFinding::PackGradeNotVerified => 3,
        code => u8::from(code == SanningFinding::PairFailed && !is_alteration(report, finding)),
    }
}

/// Groups finding indices into cards, worst effect first. The group key determines a card's title and remediation.
fn group_findings_into_cards(report: &Report) -> Vec<Vec<usize>> {
    let get_group_key = |index: usize| {
        let finding = report.findings.get(index)?;
        Some((
            finding.effect.as_str(),
            get_sort_rank(report, finding),
            finding.code.as_str(),
            finding.get_primary_cause().as_str(),
        ))
    };
    let mut cards = group_indices(report.findings.len(), &get_group_key);
    let group_keys: Vec<_> =
        cards.iter().filter_map(|finding_indices| get_group_key(*finding_indices.first()?)).collect();
    let get_card_sort_key = |card_index: usize| {
        let &(effect, sort_rank, ..) = group_keys.get(card_index)?;
        Some((group_keys.iter().position(|(other_effect, ..)| *other_effect == effect), sort_rank))
    };
    let card_order = sort_indices(cards.len(), &|left, right| get_card_sort_key(left).cmp(&get_card_sort_key(right)));
    let cards = card_order.into_iter().filter_map(|card_index| cards.get_mut(card_index).map(std::mem::take));
    // Sort each card by message index, because the ledger lists unmatched messages first.
    let get_message_index = |index: usize| report.findings.get(index).and_then(|finding| finding.message_index);
    cards
        .map(|finding_indices| {
            sort_index_list(finding_indices, &|left, right| get_message_index(left).cmp(&get_message_index(right)))
        })
        .collect()
}

/// Whether `key` is expected. If any key is pinned, a key supplied only for comparison is unexpected.
pub(crate) fn is_expected(report: &Report, key: &Key) -> bool {
    key.pinned || (key.expected && report.pinned_keys.is_empty())
}

/// Whether there are failures, and each is on an exactly matched record compared with another message's record.
pub(crate) fn has_only_cross_message_failures(report: &Report) -> bool {
    let mut failures =
        report.findings.iter().filter(|finding| Status::from_verdict(finding.effect) == Status::Failed).peekable();
    failures.peek().is_some() && failures.all(|finding| is_cross_message_failure(report, finding))
}

/// Whether the only failure is that a signed report describes a bundle other than the one given.
pub(crate) fn has_only_report_mismatch(report: &Report) -> bool {
    !report.findings.is_empty()
        && report.findings.iter().all(|finding| finding.code == ReplayFault::ReportOfOtherBundle)
}

/// Returns the indices of the observations whose `flag` equals `is_flag`, grouped by code.
pub(crate) fn group_observations(report: &Report, is_flag: bool) -> Vec<Vec<usize>> {
    group_indices(report.observations.len(), &|index| {
        report
            .observations
            .get(index)
            .filter(|observation| observation.flag == is_flag)
            .map(|observation| observation.code.as_str())
    })
}

/// Indices into `report.inputs`, ordered so that a truncated list keeps the bundles: evidence first, then archives,
/// content and other files. A pack's `logs/` files count as content.
pub(crate) fn sort_input_indices(report: &Report) -> Vec<usize> {
    let get_rank = |index: usize| {
        let input = report.inputs.get(index)?;
        let mut segments = input.name.rsplit('/');
        let is_log = segments.next() != Some("bundle.json") && segments.next() == Some("logs");
        Some(if is_log && input.taken_for == TakenFor::Pack { TakenFor::Content } else { input.taken_for })
    };
    sort_indices(report.inputs.len(), &|left, right| get_rank(left).cmp(&get_rank(right)))
}
