//! The sender's check of a confirmation, using the verifier's parsers and pairing rule.

use serde_json::Value;

use super::format::parse_side;
use super::json_pointer::{get_string_at, get_value_at};
use super::{Outcome, Refused};
use crate::crypto::ed25519::Verifier;
use crate::json::Document;
use crate::report::{HandoffRecord, Hex32, RecordRef, Side};
use crate::sanning::parse::entry::Entry;

/// A record outside any pack, with a valid envelope.
pub(super) struct DetachedRecord {
    pub(super) signer: Hex32,
    /// `None` for a step; otherwise the hand-off, or the field that is malformed.
    pub(super) handoff: Option<Result<HandoffRecord, &'static str>>,
}

pub(super) fn verify_detached_record(detached_json: &Value) -> Result<DetachedRecord, Refused> {
    let text = detached_json.to_string();
    let document = Document::parse_str(&text).map_err(|_| Refused::Unverified)?;
    let entry = Entry::parse_detached(document.get_root(), &mut Verifier::default());
    let verified_record = entry.get_verified_record().ok_or(Refused::Unverified)?;
    let handoff = match verified_record.record.handoff {
        Some(Err(field)) => Some(Err(field)),
        _ => verified_record.as_handoff(RecordRef { pack_index: None, record_index: 0 }).map(Ok),
    };
    Ok(DetachedRecord { signer: Hex32(verified_record.signer), handoff })
}

/// Returns the name of every check that `confirmation` fails against `attachment`. An empty list means that the
/// receiver signed a record of the same message, with the outcome `accepted`.
pub fn confirm(attachment: &Value, confirmation: &Value) -> Vec<&'static str> {
    let sent_record = verify_detached_record(attachment).ok().and_then(|sent_record| sent_record.handoff?.ok());
    let Some(sent_record) = sent_record.filter(|sent_record| sent_record.side == Side::Sent) else {
        return vec!["sent_record_unverified"];
    };
    if !get_value_at(confirmation, "/envelope").is_object() || !get_value_at(confirmation, "/event_record").is_object()
    {
        return vec!["received_record_unreadable"];
    }
    let Ok(received_record) = verify_detached_record(confirmation) else { return vec!["received_record_unverified"] };

    let (sent_json, received_json) =
        (get_value_at(attachment, "/event_record"), get_value_at(confirmation, "/event_record"));
    let mut failed_checks = match received_record.handoff {
        Some(Ok(received_record)) => find_pairing_failures(&sent_record, &received_record),
        Some(Err(_))
            if received_record.signer == sent_record.counterparty
                && parse_side(get_string_at(received_json, "/event_type")) == Some(Side::Received) =>
        {
            vec!["malformed_record"]
        }
        Some(Err(_)) => vec!["counterpart_absent", "malformed_record"],
        None => vec!["counterpart_absent", "not_a_handoff_record"],
    };
    // The receiver may omit a context field, but a field that is present must equal the sender's.
    for name in ["case_id", "protocol", "in_reply_to"] {
        let [sent_value, received_value] =
            [sent_json, received_json].map(|record| get_value_at(record, &format!("/context/{name}")));
        let is_same_hash = || {
            sent_value
                .as_str()
                .zip(received_value.as_str())
                .is_some_and(|(left, right)| left.eq_ignore_ascii_case(right))
        };
        let is_consistent =
            received_value.is_null() || received_value == sent_value || name == "in_reply_to" && is_same_hash();
        failed_checks.extend((!is_consistent).then_some(name));
    }
    failed_checks
        .extend((get_value_at(received_json, "/event/outcome") != Outcome::Accepted.as_str()).then_some("outcome"));
    failed_checks
}

/// Returns the failed pairing checks. The records are compared only if at least one names the other's signer.
fn find_pairing_failures(sent_record: &HandoffRecord, received_record: &HandoffRecord) -> Vec<&'static str> {
    let is_counterpart = |record: &HandoffRecord, candidate: &HandoffRecord| {
        record.side != candidate.side && record.counterparty == candidate.signer
    };
    let counterpart_results =
        [is_counterpart(sent_record, received_record), is_counterpart(received_record, sent_record)];
    let mut failed_checks = Vec::from_iter(counterpart_results.contains(&false).then_some("counterpart_absent"));
    if counterpart_results.contains(&true) {
        failed_checks
            .extend(sent_record.find_failed_checks(received_record).into_iter().map(|check| check.to_code().as_str()));
    }
    failed_checks
}
