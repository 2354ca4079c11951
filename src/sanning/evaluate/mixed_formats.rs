//! Notes on messages whose two sides have different record formats, and so are not paired.

use super::Case;
use crate::report::{AgentNote, HandoffRecord, Note, Side};
use crate::util::hash_table::HashSet;

/// Returns one note per such sent record. Those whose two hashes differ come first.
pub(super) fn collect_format_notes(case: &Case<'_>) -> Vec<Note> {
    let iter_unmatched = |side: Side| {
        let is_unmatched = move |record: &&HandoffRecord| record.side == side && record.matched_with.is_none();
        case.ledger.records.iter().filter(is_unmatched)
    };
    // Each received record is indexed twice: with its hash, and with `None` for any hash.
    let received_keys: HashSet<_> = iter_unmatched(Side::Received)
        .flat_map(|record| {
            let message_key = (record.counterparty, record.signer, record.sequence, record.agent_format);
            [(message_key, None), (message_key, Some(record.message_hash))]
        })
        .collect();
    let (mut notes, mut equal_hash_notes) = (Vec::new(), Vec::new());
    for record in iter_unmatched(Side::Sent) {
        let message_key = (record.signer, record.counterparty, record.sequence, !record.agent_format);
        if !received_keys.contains(&(message_key, None)) {
            continue;
        }
        let (target_notes, hash_description) = match received_keys.contains(&(message_key, Some(record.message_hash))) {
            true => (&mut equal_hash_notes, "the same hash"),
            false => (&mut notes, "different hashes"),
        };
        let detail = format!(
            "The two sides of message {} from {} use different record formats, which do not pair. They signed {hash_description}.",
            record.sequence,
            case.keys.format_name(record.signer),
        );
        target_notes.push(Note::new(AgentNote::FormatsDiffer, detail));
    }
    notes.append(&mut equal_hash_notes);
    notes
}
