//! Observations on packs that are issues of one pack: they declare the same case, and share a record of one signer.

use super::{Case, Observer, SignedRecord};
use crate::crypto::Digest;
use crate::report::{Flag, Remark};
use crate::sanning::parse::fields::Timestamp;
use crate::util::disjoint_sets::DisjointSets;
use crate::util::group::group_by_key;
use crate::util::hash_table::{HashMap, HashSet};
use crate::util::sort::sort_stable;
use crate::util::text::{format_count, format_list, truncate_text};

/// The most absent records that one observation names. It bounds the work for each pack.
const MAX_NAMED_RECORDS: usize = 12;

/// The records of one signer in one pack, with the pack's index.
type Issue<'a> = (usize, Vec<&'a SignedRecord<'a>>);

pub(super) fn observe_reissues(case: &Case<'_>, signed_records: &[SignedRecord<'_>], observer: &mut Observer<'_>) {
    let mut seen_signers = HashSet::default();
    let mut pack_signers = signed_records
        .chunk_by(|left, right| {
            (left.0.record_ref.pack_index, left.1.signer) == (right.0.record_ref.pack_index, right.1.signer)
        })
        .filter_map(|records| Some(records.first()?.1.signer));
    if pack_signers.all(|signer| seen_signers.insert(signer)) {
        return;
    }
    let keyed_records = signed_records.iter().filter_map(|record @ (item, verified_record)| {
        let declared_case_id = item.pack?.iter_declared_case_ids().next();
        Some(((declared_case_id, verified_record.signer), (item.record_ref.pack_index?, record)))
    });
    for (_, records) in group_by_key(keyed_records) {
        for issues in group_linked_issues(group_by_key(records)).into_iter().filter(|issues| issues.len() > 1) {
            observe_issues(case, &issues, observer);
        }
    }
}

/// Groups the packs that share an event id. Packs that share none are successive parts of a case.
fn group_linked_issues(issues: Vec<Issue<'_>>) -> Vec<Vec<Issue<'_>>> {
    let (mut sets, mut first_index_by_id) = (DisjointSets::new(issues.len()), HashMap::default());
    for (index, (_, records)) in issues.iter().enumerate() {
        for event_id in records.iter().filter_map(|(item, _)| item.entry.get_id()) {
            sets.merge_sets(*first_index_by_id.entry(event_id).or_insert(index), index);
        }
    }
    let keyed_issues = issues.into_iter().enumerate().map(|(index, issue)| (sets.find_root(index), issue));
    group_by_key(keyed_issues).into_iter().map(|(_, issues)| issues).collect()
}

fn get_fingerprint((item, _): &SignedRecord<'_>) -> Option<Digest> {
    item.entry.envelope.get_fingerprint()
}

fn get_sort_key(time: Option<&Timestamp>) -> Option<(i64, &str)> {
    time.map(|time| (time.unix_seconds, time.text.trim_end_matches('Z')))
}

fn get_signed_time<'a>((item, _): &SignedRecord<'a>) -> Option<(i64, &'a str)> {
    get_sort_key(item.entry.envelope.signed_at.as_ref())
}

fn observe_issues(case: &Case<'_>, issues: &[Issue<'_>], observer: &mut Observer<'_>) {
    let mut seen_fingerprints = HashSet::default();
    let all_records = issues.iter().flat_map(|(_, records)| records).copied();
    let mut all_records: Vec<_> =
        all_records.filter(|record| seen_fingerprints.insert(get_fingerprint(record))).collect();
    sort_stable(&mut all_records, &|left, right| get_signed_time(left).cmp(&get_signed_time(right)));
    for (pack_index, records) in issues {
        let held_fingerprints: HashSet<_> = records.iter().map(|record| get_fingerprint(record)).collect();
        let absent_records = all_records.iter().filter(|record| !held_fingerprints.contains(&get_fingerprint(record)));
        let named_records: Vec<_> = absent_records.take(MAX_NAMED_RECORDS).collect();
        let Some((pack, earliest_absent)) = case.evidence.packs.get(*pack_index).zip(named_records.first()) else {
            continue;
        };
        let absent_count = all_records.len() - held_fingerprints.len();
        let mut names: Vec<_> = named_records.iter().map(|record| format_record_name(record)).collect();
        names.extend((absent_count > names.len()).then(|| format!("{} more", absent_count - names.len())));

        let sealed_time = pack.bundle.iter_layers().last().and_then(|bundle| get_sort_key(bundle.sealed_at.as_ref()));
        let last_held_time = records.iter().map(|record| get_signed_time(record)).max().flatten();
        let is_earlier_issue =
            sealed_time.is_some() && sealed_time.max(last_held_time) < get_signed_time(earliest_absent);
        let (code, predicate) = match is_earlier_issue {
            true => (Remark::PackExtended.to_code(), "is dated before, and does not hold,"),
            false => (Flag::PackReissued.to_code(), "lacks"),
        };
        let detail = format!(
            "{} {predicate} {} that another issue of the same pack holds: {}.",
            pack.name,
            format_count(absent_count, "record"),
            format_list(&names)
        );
        let record_refs = named_records.iter().map(|(item, _)| item.record_ref).collect();
        observer.add_observation(code, Some(*pack_index), record_refs, detail);
    }
}

/// "record 3 of payments.zip (id 4f1c…)".
fn format_record_name((item, _): &SignedRecord<'_>) -> String {
    let id_suffix = item.entry.get_id().map(|id| format!(" (id {})", truncate_text(id))).unwrap_or_default();
    let pack_name = item.pack.map_or_default(|pack| pack.name.as_str());
    format!("record {} of {pack_name}{id_suffix}", item.record_ref.record_index + 1)
}
