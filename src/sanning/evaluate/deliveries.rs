//! The rules of the SDK's `receive` and `confirm` that pairing does not apply, for records outside packs.

use super::Case;
use crate::report::{Finding, SanningFinding, Side, Verdict};
use crate::sanning::parse::record::Record;
use crate::sanning::resolve::RecordContext;
use crate::util::hash_table::HashMap;

/// Returns the errors of each delivery that `receive` applies to, as sentences.
pub(super) fn list_delivery_errors(case: &Case<'_>) -> Vec<Vec<String>> {
    let mut results = Vec::new();
    for source in &case.evidence.deliveries {
        let mut errors: Vec<_> =
            source.delivery.errors.iter().map(|error| format!("{} {error}.", source.path)).collect();
        if source.message_hash.is_some_and(|hash| case.evidence.messages.is_noncanonical(&hash)) {
            errors.push(format!("{} signs the hash of bytes that are not a canonical JSON object.", source.path));
        }
        if !errors.is_empty() || source.message_hash.is_some() {
            results.push(errors);
        }
    }
    results
}

pub(super) fn list_delivery_findings(case: &Case<'_>) -> impl Iterator<Item = Finding> {
    let errors = list_delivery_errors(case).into_iter().flatten();
    errors.map(|detail| Finding::new(SanningFinding::AttachmentInvalid, Verdict::Failed, detail))
}

/// Returns, for each received record outside a pack, whether `confirm` accepts it; `None` if no sent record matches.
pub(super) fn evaluate_confirmations(case: &Case<'_>) -> Vec<Option<bool>> {
    let confirmations: Vec<_> =
        case.evidence.iter_detached_records().filter_map(|item| read_side(case, item, Side::Received)).collect();
    if confirmations.is_empty() {
        return Vec::new();
    }
    let sent_by_row: HashMap<_, _> =
        case.evidence.iter_records().filter_map(|item| read_side(case, item, Side::Sent)).collect();
    let evaluate = |(row_index, received): (Option<usize>, &Record)| {
        let sent = sent_by_row.get(&Some(row_index?))?;
        let (sent_fields, received_fields) = (sent.get_valid_handoff()?, received.get_valid_handoff()?);
        let is_same_case = received.case_id.is_none() || received.case_id == sent.case_id;
        let is_accepted = received_fields.outcome == Some("accepted");
        Some(is_accepted && is_same_case && !received_fields.contradicts_context(sent_fields))
    };
    confirmations.into_iter().map(evaluate).collect()
}

/// Returns a well-formed record of `side`, with the index of its ledger row if it has an exact match.
fn read_side<'a>(case: &Case<'_>, item: RecordContext<'a>, side: Side) -> Option<(Option<usize>, &'a Record)> {
    let (_, record, _) = case.ledger.find_record(item.record_ref).filter(|(_, record, _)| record.side == side)?;
    Some((record.matched_with.map(|_| record.message_index), item.entry.get_verified_record()?.record))
}
