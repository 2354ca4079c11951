//! Detects records missing from a chain that a framework adapter links by event id.

use super::{Case, Observer, SignedRecord};
use crate::report::{Flag, Hex32};
use crate::sanning::parse::adapter_link::AdapterLink;
use crate::sanning::resolve::RecordContext;
use crate::util::group::group_by_key;
use crate::util::hash_table::HashMap;
use crate::util::text::{format_count, truncate_text};

pub(super) fn observe_adapter_chains(case: &Case<'_>, signed: &[SignedRecord<'_>], observer: &mut Observer<'_>) {
    let chains = group_by_key(signed.iter().filter_map(|(item, signed)| {
        let link = signed.record.adapter_link.as_deref().filter(|_| item.pack.is_some())?;
        Some(((signed.signer, link.namespace, link.chain_id.as_str()), (*item, link)))
    }));
    if chains.is_empty() {
        return;
    }
    // A record whose bytes are withheld is present, and has no known sequence number.
    let mut sequences = HashMap::default();
    for item in case.evidence.iter_records().filter(|item| item.entry.envelope.is_signed()) {
        let link = item.entry.get_verified_record().and_then(|signed| signed.record.adapter_link.as_deref());
        sequences.insert((item.entry.envelope.key, item.entry.get_id()), link.and_then(|link| link.sequence));
    }
    for ((signer, _, chain_id), members) in chains {
        let follows_gap = |link: &AdapterLink| {
            let expected_sequence = match link.previous_event_id.as_deref() {
                None => Some(0),
                Some(id) => match sequences.get(&(Some(signer), Some(id))) {
                    Some(sequence) => sequence.map(|sequence| sequence.saturating_add(1)),
                    None => return true,
                },
            };
            link.is_single_run() && link.sequence.zip(expected_sequence).is_some_and(|(own, expected)| own > expected)
        };
        let exempt_id = find_session_start(&members).and_then(|item| item.entry.get_id());
        let is_flagged =
            |(item, link): &&(RecordContext<'_>, &AdapterLink)| item.entry.get_id() != exempt_id && follows_gap(link);
        let records: Vec<_> = members.iter().filter(is_flagged).map(|(item, _)| item.record_ref).collect();
        if let Some(first) = records.first() {
            let detail = format!(
                "In run {} of {}, a step is missing before {}.",
                truncate_text(chain_id),
                observer.keys.format_name(Hex32(signer)),
                format_count(records.len(), "record")
            );
            observer.add_observation(Flag::AdapterChainGap, first.pack_index, records, detail);
        }
    }
}

/// Returns the earliest member of a session chain. Its predecessor may belong to another case.
fn find_session_start<'a>(members: &[(RecordContext<'a>, &AdapterLink)]) -> Option<RecordContext<'a>> {
    let (item, link) = members.iter().min_by_key(|(_, link)| (link.previous_event_id.is_some(), link.sequence))?;
    (!link.is_single_run()).then_some(*item)
}
