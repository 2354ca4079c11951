//! Observations on messages and on their two sides.

use super::{Case, MAX_CLOCK_SKEW_SECONDS, Observer, SignedRecord};
use crate::report::{Code, Flag, Hex32, RecordRef, Remark, Side};
use crate::sanning::parse::record::Handoff;
use crate::util::group::group_by_key;
use crate::util::hash_table::HashSet;
use crate::util::text::{find_consecutive_ranges, format_numbered_ranges};

/// A signed, well-formed hand-off record.
#[derive(Clone, Copy)]
struct HandoffSide<'a> {
    signed_record: &'a SignedRecord<'a>,
    handoff: &'a Handoff,
}

impl<'a> HandoffSide<'a> {
    fn get_signer(&self) -> Hex32 {
        Hex32(self.signed_record.1.signer)
    }

    fn get_case_id(&self) -> Option<&'a str> {
        self.signed_record.1.record.case_id.as_deref()
    }

    fn get_signed_time(&self) -> Option<i64> {
        Some(self.signed_record.0.entry.envelope.signed_at.as_ref()?.unix_seconds)
    }

    fn get_organization(&self) -> Option<&'a str> {
        self.signed_record.0.get_anchor()?.organization.as_deref()
    }
}

pub(super) fn observe_messages(case: &Case<'_>, signed_records: &[SignedRecord<'_>], observer: &mut Observer<'_>) {
    let records = signed_records.iter().filter_map(|signed_record| {
        Some(HandoffSide { signed_record, handoff: signed_record.1.record.get_valid_handoff()? })
    });
    let (sent, received): (Vec<HandoffSide<'_>>, Vec<HandoffSide<'_>>) =
        records.partition(|record| record.handoff.side == Side::Sent);

    for (outcome, verb) in [("rejected", "rejected"), ("failed", "could not handle")] {
        let records = received.iter().filter(|record| record.handoff.outcome == Some(outcome)).copied();
        observer.add_per_receiver(Flag::OutcomeNotAccepted, records.collect(), &|key, messages| {
            format!("The receiver, {key}, recorded that it {verb} {messages}.")
        });
    }
    observe_gaps(&sent, observer);

    let find_message_index = |record: &HandoffSide<'_>| {
        case.ledger
            .find_record(record.signed_record.0.record_ref)
            .and_then(|(_, record, _)| record.matched_with.and(Some(record.message_index)))
    };
    let mut comparisons = SideMismatches::default();
    for (_, records) in
        group_by_key(sent.iter().chain(&received).filter_map(|record| Some((find_message_index(record)?, *record))))
    {
        comparisons.compare_sides(&records);
    }
    observer.add_per_receiver(Flag::CaseIdsDiffer, comparisons.case_mismatches, &|key, messages| {
        format!("The receiver, {key}, filed {messages} under another case than the sender did.")
    });
    observer.add_per_receiver(Flag::ReceivedBeforeSent, comparisons.early_receipts, &|key, messages| {
        format!("The receiver, {key}, dates {messages} earlier than the sender does. Both dates cannot be right.")
    });
    observer.add_per_receiver(Flag::ConfirmationDiffers, comparisons.context_mismatches, &|key, messages| {
        format!("The receiver, {key}, recorded another protocol or reply than the sender did for {messages}.")
    });
    observer.add_per_receiver(Remark::OneOrganisation, comparisons.same_organization_records, &|key, messages| {
        format!("Both sides of {messages} to {key} were stamped under one account.")
    });
}

/// The received records that differ from all their matches in some way, or share an account with one.
#[derive(Default)]
struct SideMismatches<'a> {
    case_mismatches: Vec<HandoffSide<'a>>,
    early_receipts: Vec<HandoffSide<'a>>,
    context_mismatches: Vec<HandoffSide<'a>>,
    same_organization_records: Vec<HandoffSide<'a>>,
}

impl<'a> SideMismatches<'a> {
    /// All of `records` match one another.
    fn compare_sides(&mut self, records: &[HandoffSide<'a>]) {
        let iter_side = |expected_side: Side| records.iter().filter(move |record| record.handoff.side == expected_side);
        let case_ids: HashSet<_> = iter_side(Side::Sent).map(HandoffSide::get_case_id).collect();
        let organizations: HashSet<_> = iter_side(Side::Sent).map(HandoffSide::get_organization).collect();
        let earliest_sent_time = iter_side(Side::Sent).map(HandoffSide::get_signed_time).min().flatten();
        // Only a detached attachment has a confirmation left to check; a pack's records were already accepted.
        let attachment =
            iter_side(Side::Sent).find(|record| record.signed_record.0.pack.is_none()).map(|record| record.handoff);
        for record in iter_side(Side::Received) {
            let is_early = record
                .get_signed_time()
                .zip(earliest_sent_time)
                .is_some_and(|(received_time, sent_time)| received_time + MAX_CLOCK_SKEW_SECONDS < sent_time);
            let has_context_mismatch = |sent: &Handoff| record.handoff.contradicts_context(sent);
            let has_shared_account =
                record.get_organization().is_some() && organizations.contains(&record.get_organization());
            self.case_mismatches.extend((!case_ids.contains(&record.get_case_id())).then_some(*record));
            self.early_receipts.extend(is_early.then_some(*record));
            self.context_mismatches.extend(attachment.is_some_and(has_context_mismatch).then_some(*record));
            self.same_organization_records.extend(has_shared_account.then_some(*record));
        }
    }
}

fn observe_gaps(sent: &[HandoffSide<'_>], observer: &mut Observer<'_>) {
    for (key, signer_records) in group_by_key(sent.iter().map(|record| (record.get_signer(), *record))) {
        for (case_id, records) in group_by_key(signer_records.into_iter().map(|record| (record.get_case_id(), record)))
        {
            let mut next_sequence = 1;
            let compute_preceding_gap = |range: std::ops::RangeInclusive<u64>| {
                std::mem::replace(&mut next_sequence, range.end() + 1)..=range.start() - 1
            };
            let gaps: Vec<_> = find_consecutive_ranges(collect_sequences(&records))
                .into_iter()
                .map(compute_preceding_gap)
                .filter(|gap| !gap.is_empty())
                .collect();
            if !gaps.is_empty() {
                let case_suffix = case_id.map(|id| format!(" in case {id}")).unwrap_or_default();
                let detail = format!(
                    "No record shows {} sending {}{case_suffix}.",
                    observer.keys.format_name(key),
                    format_numbered_ranges("message", &gaps)
                );
                observer.add_observation(Flag::SequenceGap, None, collect_record_refs(&records), detail);
            }
        }
    }
}

fn collect_sequences(records: &[HandoffSide<'_>]) -> Vec<u64> {
    records.iter().map(|record| record.handoff.sequence).collect()
}

fn collect_record_refs(records: &[HandoffSide<'_>]) -> Vec<RecordRef> {
    records.iter().map(|record| record.signed_record.0.record_ref).collect()
}

impl Observer<'_> {
    /// `format_detail` receives the receiver's name and a range text such as "messages 1 to 3".
    fn add_per_receiver(
        &mut self,
        code: impl Into<Code>,
        records: Vec<HandoffSide<'_>>,
        format_detail: &dyn Fn(&str, &str) -> String,
    ) {
        let code = code.into();
        let keyed_records = records.into_iter().map(|record| ((record.get_signer(), record.get_case_id()), record));
        for ((key, _), records) in group_by_key(keyed_records) {
            self.add_observation(
                code,
                None,
                collect_record_refs(&records),
                format_detail(
                    &self.keys.format_name(key),
                    &format_numbered_ranges("message", &find_consecutive_ranges(collect_sequences(&records))),
                ),
            );
        }
    }
}
