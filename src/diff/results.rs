//! Sorts the cases, findings, flags and needs of two reports into new, settled, still open and withdrawn.

use super::records::RecordChanges;
use crate::report::{Case, CaseStatus, Changes, Code, ComparedCase, ComparedItem, Finding, Hex32, Report};
use crate::util::hash_table::{HashMap, HashSet};

/// The cases in which the new delivery lacks evidence that the old one has. Leaving evidence out settles nothing.
pub(super) struct Losses(HashSet<Option<String>>);

impl Losses {
    pub(super) fn new(old_report: &Report, new_report: &Report, records: &RecordChanges) -> Self {
        // Replacing a record that does not verify is a repair.
        let lost_records = records.removed.iter().filter(|record| record.verified || !record.changed);
        let mut case_ids: HashSet<_> =
            lost_records.chain(&records.content_removed).map(|record| record.case_id.clone()).collect();
        // The records of a pack with an invalid seal are unknown, so only its sealer shows whether it was replaced.
        let new_sealers: HashSet<_> = iter_case_sealers(new_report).collect();
        let all_new_sealers: HashSet<_> = new_sealers.iter().map(|(_, sealer)| *sealer).collect();
        for (case_id, sealer) in iter_case_sealers(old_report) {
            let is_replaced = match sealer {
                Some(_) if case_id.is_some() => new_sealers.contains(&(case_id, sealer)),
                Some(_) => all_new_sealers.contains(&sealer),
                None => new_report.packs.len() >= old_report.packs.len(),
            };
            case_ids.extend((!is_replaced).then(|| case_id.clone()));
        }
        Self(case_ids)
    }

    /// A loss without a case id affects every case, and an item without one is affected by every loss.
    fn affects_case(&self, case_id: &Option<String>) -> bool {
        self.0.contains(case_id) || self.0.contains(&None) || case_id.is_none() && !self.0.is_empty()
    }
}

fn iter_case_sealers(report: &Report) -> impl Iterator<Item = (&Option<String>, Option<Hex32>)> {
    report.cases.iter().flat_map(move |case| {
        case.pack_indices.iter().map(move |index| (&case.case_id, get_sealer(report, Some(*index))))
    })
}

fn get_sealer(report: &Report, pack_index: Option<usize>) -> Option<Hex32> {
    report.packs.get(pack_index?)?.signing_key
}

pub(super) fn compare_cases(old_report: &Report, new_report: &Report, losses: &Losses) -> Changes<ComparedCase> {
    let describe_case = |old: Option<&Case>, new: Option<&Case>, source: &Case| ComparedCase {
        case_id: source.case_id.clone(),
        old_status: old.map(|case| case.status),
        new_status: new.map(|case| case.status),
        headline: source.headline.clone(),
    };
    let mut old_cases = Counterparts::new(&old_report.cases, &|case| case.case_id.clone().unwrap_or_default());
    let mut changes = Changes::default();
    for case in &new_report.cases {
        let old_case = old_cases.take_item(&case.case_id.clone().unwrap_or_default());
        let (list, source) = match (old_case.filter(|old| old.status != CaseStatus::Clean), case.status) {
            (None, CaseStatus::Clean) if old_case.is_some() => continue,
            (None, _) => (&mut changes.new, case),
            (Some(old), CaseStatus::Clean) if losses.affects_case(&case.case_id) => (&mut changes.withdrawn, old),
            (Some(old), CaseStatus::Clean) => (&mut changes.settled, old),
            (Some(_), _) => (&mut changes.still_open, case),
        };
        list.push(describe_case(old_case, Some(case), source));
    }
    changes.withdrawn.extend(old_cases.into_remaining().map(|case| describe_case(Some(case), None, case)));
    changes
}

/// A finding, flag or need, with what distinguishes it from others of its code on the same subject.
pub(super) struct KeyedItem {
    item: ComparedItem,
    variant: &'static str,
}

impl KeyedItem {
    fn new(code: Code, case_id: &Option<String>, public_key: Option<Hex32>, detail: &str) -> Self {
        let item =
            ComparedItem { code, case_id: case_id.clone(), event_id: None, public_key, detail: detail.to_owned() };
        Self { item, variant: "" }
    }

    /// The key excludes file names and positions, which change from one delivery to the next.
    fn format_key(&self) -> String {
        let ComparedItem { code, case_id, event_id, public_key, .. } = &self.item;
        serde_json::to_string(&(code, self.variant, case_id, event_id, public_key)).unwrap_or_default()
    }
}

pub(super) fn list_findings(report: &Report) -> Vec<KeyedItem> {
    let describe_finding = |finding: &Finding| {
        let signer = finding.handoff_record_index.and_then(|index| Some(report.handoff_records.get(index)?.signer));
        let key = signer.or_else(|| get_sealer(report, finding.pack_index));
        let mut keyed_item = KeyedItem::new(finding.code, &finding.case_id, key, &finding.detail);
        keyed_item.item.event_id = finding.event_id.clone().or_else(|| find_entry_id(report, finding.entry_index?));
        KeyedItem { variant: finding.effect.as_str(), ..keyed_item }
    };
    report.findings.iter().map(describe_finding).collect()
}

fn find_entry_id(report: &Report, entry_index: usize) -> Option<String> {
    match (&report.graph, &report.timeline) {
        (Some(graph), _) => Some(graph.nodes.get(entry_index)?.canonical_hash.to_string()),
        (None, timeline) => Some(timeline.as_ref()?.entries.get(entry_index)?.event_id.clone()),
    }
}

pub(super) fn list_flags(report: &Report) -> Vec<KeyedItem> {
    let flags = report
        .observations
        .iter()
        .filter(|observation| observation.flag)
        .map(|flag| KeyedItem::new(flag.code, &flag.case_id, get_sealer(report, flag.pack_index), &flag.detail));
    flags.collect()
}

pub(super) fn list_needs(report: &Report) -> Vec<KeyedItem> {
    report.needs.iter().map(|need| KeyedItem::new(need.reason, &need.case_id, need.from_key, &need.what)).collect()
}

pub(super) fn compare_items(
    old_items: Vec<KeyedItem>,
    new_items: Vec<KeyedItem>,
    losses: &Losses,
) -> Changes<ComparedItem> {
    // Among items with one key, those with the same sentence are paired first, so that the right one is left over.
    let format_exact_key = |keyed_item: &KeyedItem| keyed_item.format_key() + &keyed_item.item.detail;
    let mut exact_counterparts = Counterparts::new(&old_items, &format_exact_key);
    let exact_matches: Vec<bool> =
        new_items.iter().map(|item| exact_counterparts.take_item(&format_exact_key(item)).is_some()).collect();
    let remaining_items: Vec<_> = exact_counterparts.into_remaining().collect();
    let mut counterparts = Counterparts::new(&remaining_items, &|keyed_item| keyed_item.format_key());

    let mut changes = Changes::default();
    for (keyed_item, has_exact_match) in new_items.into_iter().zip(exact_matches) {
        let is_open = has_exact_match || counterparts.take_item(&keyed_item.format_key()).is_some();
        if is_open { &mut changes.still_open } else { &mut changes.new }.push(keyed_item.item);
    }
    for item in counterparts.into_remaining().map(|keyed_item| keyed_item.item.clone()) {
        if losses.affects_case(&item.case_id) { &mut changes.withdrawn } else { &mut changes.settled }.push(item);
    }
    changes
}

/// Items of the old delivery by key. Each can be paired once.
struct Counterparts<'a, Item> {
    items: Vec<Option<&'a Item>>,
    /// In descending order.
    indices_by_key: HashMap<String, Vec<usize>>,
}

impl<'a, Item> Counterparts<'a, Item> {
    fn new(items: &'a [Item], format_key: &dyn Fn(&Item) -> String) -> Self {
        let mut indices_by_key: HashMap<String, Vec<usize>> = HashMap::default();
        for (index, item) in items.iter().enumerate().rev() {
            indices_by_key.entry(format_key(item)).or_default().push(index);
        }
        Self { items: items.iter().map(Some).collect(), indices_by_key }
    }

    fn take_item(&mut self, key: &str) -> Option<&'a Item> {
        self.items.get_mut(self.indices_by_key.get_mut(key)?.pop()?)?.take()
    }

    fn into_remaining(self) -> impl Iterator<Item = &'a Item> {
        self.items.into_iter().flatten()
    }
}
