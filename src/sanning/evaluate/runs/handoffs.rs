//! Step 7d: the two records of one message must agree on its part counts.

use super::held::{HeldRecord, IndexKey, RecordIndex, Results};
use crate::report::ConformanceRemark;
use crate::sanning::parse::conformance::{Details, EventType};

pub(super) fn check_part_counts<'a>(records: &[&'a HeldRecord<'a>], results: &mut Results) {
    for (_, group) in RecordIndex::build_index(records, build_message_key).iter_groups() {
        for event_type in [EventType::HandoffSent, EventType::HandoffReceived] {
            let counterparts = group.iter().filter(|record| record.fields.event_type != event_type);
            let mut counterpart_counts = counterparts.map(|record| get_part_counts(record));
            let Some(first_counts) = counterpart_counts.next() else { continue };
            // If the counterparts disagree with each other, every record disagrees with at least one of them.
            let are_counterparts_equal = counterpart_counts.all(|part_counts| part_counts == first_counts);
            for record in group.iter().filter(|record| record.fields.event_type == event_type) {
                let is_mismatch = !are_counterparts_equal || get_part_counts(record) != first_counts;
                results.add_finding_if(is_mismatch, record, ConformanceRemark::HandoffPartsMismatch.to_code());
            }
        }
    }
}

/// The sender, receiver and message hash of a hand-off record.
fn build_message_key<'a>(record: &'a HeldRecord<'a>) -> Option<IndexKey<'a>> {
    let Details::Handoff { counterparty, message_hash, .. } = &record.fields.details else { return None };
    Some(match record.fields.event_type {
        EventType::HandoffSent => [record.signer, counterparty, message_hash],
        _ => [counterparty, record.signer, message_hash],
    })
}

fn get_part_counts(record: &HeldRecord<'_>) -> Option<[u64; 2]> {
    let Details::Handoff { part_counts, .. } = record.fields.details else { return None };
    Some(part_counts)
}
