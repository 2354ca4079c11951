//! The findings that result from pairing (bundle spec §5.5.3).

use super::factory::build_record_finding;
use crate::report::{Finding, HandoffRecord, Hex32, Message, PairCheck, SanningFinding, Side};
use crate::sanning::evaluate::Case;
use crate::sanning::evaluate::pairing::PairingResult;
use crate::sanning::resolve::RecordContext;
use crate::util::hash_table::HashSet;
use crate::util::text::{format_count, format_list};

pub(super) fn collect_findings(case: &Case<'_>) -> Vec<Finding> {
    let packs = &case.evidence.packs;
    let sealers: HashSet<Hex32> = packs.iter().filter_map(|pack| pack.bundle.get_sealer().map(Hex32)).collect();
    // An organisation's key may seal a `sanning.agent/1` pack, so its records are attributed by their envelope keys.
    let iter_agent_items =
        || case.agent_records.iter().map(|record| record.item).filter(|item| item.is_in_case() && item.pack.is_some());
    let signers: HashSet<Hex32> =
        iter_agent_items().filter_map(|item| Some(Hex32(item.entry.get_verified_record()?.signer))).collect();
    let has_unsealed_pack = packs.iter().any(|pack| !pack.bundle.is_sealed());
    let iter_senders =
        || case.ledger.records.iter().filter(|record| record.side == Side::Sent).map(|record| record.signer);
    let has_one_sender = iter_senders().min() == iter_senders().max();
    let mut findings = Vec::new();
    for item in case.evidence.iter_records().filter(RecordContext::is_in_case) {
        let Some(verified_record) = item.entry.get_verified_record() else { continue };
        if item.listing.is_unclaimed {
            findings.push(build_record_finding(
                item,
                SanningFinding::RecordUnclaimedByItsPack,
                "is in no hand-off that its pack declares.",
            ));
        }
        // A `sanning.agent/1` record with a hand-off type gets the reason of its record reading instead.
        let has_own_finding =
            item.entry.has_unknown_version() || item.entry.has_agent_rules && verified_record.record.side.is_some();
        if let Some(Err(field)) = verified_record.record.handoff
            && !has_own_finding
        {
            findings.push(build_record_finding(
                item,
                SanningFinding::RecordMalformed,
                &format!("has no acceptable \"{field}\"."),
            ));
        }
        let Some((index, record, pairing)) = case.ledger.find_record(item.record_ref) else { continue };
        let absent_kind = match sealers.contains(&record.counterparty) || signers.contains(&record.counterparty) {
            _ if pairing.excluded_count > 0 => SanningFinding::CounterpartAbsent,
            true => SanningFinding::CounterpartAbsentFromCounterpartyRecords,
            false if has_unsealed_pack => SanningFinding::CounterpartAbsentSignerUnknown,
            false => SanningFinding::CounterpartAbsent,
        };
        let subject = PairingSubject { case, item, record, pairing, has_one_sender };
        let record_findings = if pairing.count_remaining() == 0 {
            vec![subject.build_absent_finding(absent_kind)]
        } else {
            subject.collect_comparison_findings()
        };
        findings.extend(record_findings.into_iter().map(|finding| Finding {
            message_index: Some(record.message_index),
            handoff_record_index: Some(index),
            candidate_set_index: case.ledger.find_candidate_set(record),
            ..finding
        }));
    }
    findings
}

struct PairingSubject<'a> {
    case: &'a Case<'a>,
    item: RecordContext<'a>,
    record: &'a HandoffRecord,
    pairing: &'a PairingResult,
    /// Sequence numbers are per sender, so a number identifies a message only if there is one sender.
    has_one_sender: bool,
}

impl PairingSubject<'_> {
    /// "Message 2, recorded as sent by 07fd16fe".
    fn format_name(&self) -> String {
        let HandoffRecord { sequence, side, signer, .. } = self.record;
        let verb = if *side == Side::Sent { "sent" } else { "received" };
        format!("Message {sequence}, recorded as {verb} by {},", self.case.keys.format_name(*signer))
    }

    fn build_absent_finding(&self, kind: SanningFinding) -> Finding {
        let (excluded_count, counterparty_name) =
            (self.pairing.excluded_count, self.case.keys.format_name(self.record.counterparty));
        let reason = match kind {
            _ if excluded_count == 1 => format!("The one candidate from {counterparty_name} matches another message."),
            _ if excluded_count > 1 => {
                format!("All {excluded_count} candidates from {counterparty_name} match other messages.")
            }
            SanningFinding::CounterpartAbsentFromCounterpartyRecords if self.case.has_agent_rules => {
                format!("The records of {counterparty_name} include none that it can pair with.")
            }
            SanningFinding::CounterpartAbsentFromCounterpartyRecords => {
                format!("The pack sealed by {counterparty_name} has none.")
            }
            SanningFinding::CounterpartAbsentSignerUnknown => {
                format!("It names {counterparty_name}, whose pack may be the unread one.")
            }
            _ => format!("It names {counterparty_name}, which sealed no pack here."),
        };
        Finding {
            counterparty_key: Some(self.record.counterparty),
            count: Some(excluded_count).filter(|count| *count > 0),
            ..kind.build_finding(self.item, format!("{} has no record of its other side. {reason}", self.format_name()))
        }
    }

    fn collect_comparison_findings(&self) -> Vec<Finding> {
        let (pairing, mut findings) = (self.pairing, Vec::new());
        if pairing.malformed_count > 0 {
            let detail =
                format!("{} has {}.", self.format_name(), format_count(pairing.malformed_count, "malformed candidate"));
            findings.push(SanningFinding::CounterpartMalformed.build_finding(self.item, detail));
        }
        if let count @ 2.. = pairing.count_remaining() {
            let detail = format!("{} has {count} records that could be its other side.", self.format_name());
            findings.push(Finding {
                count: Some(count),
                ..SanningFinding::CounterpartAmbiguous.build_finding(self.item, detail)
            });
        }
        if !pairing.failed_checks.is_empty() {
            let failed_checks = pairing.failed_checks.iter().map(|check| check.to_code()).collect();
            findings.push(Finding {
                failed_checks,
                ..SanningFinding::PairFailed.build_finding(self.item, self.format_failure_reason())
            });
        }
        findings
    }

    /// Distinguishes a mismatched message from one that fails only under the every-candidate rule.
    fn format_failure_reason(&self) -> String {
        let sequence = self.record.sequence;
        match self.case.ledger.messages.get(self.record.message_index) {
            Some(row) if row.matched => {
                format!("Message {sequence} has an exact match. It fails only against a record of another message.")
            }
            Some(row) if !row.failed_checks.is_empty() => self.format_side_differences(row).unwrap_or_default(),
            _ => {
                let differences = format_list(
                    &self.pairing.failed_checks.iter().map(|check| get_field_label(*check)).collect::<Vec<_>>(),
                );
                format!(
                    "{} has no exact match. What could be its other side differs in {differences}.",
                    self.format_name()
                )
            }
        }
    }

    fn format_side_differences(&self, row: &Message) -> Option<String> {
        let ledger = self.case.ledger;
        let (sent, received) = (ledger.iter_records(&row.sent).next()?, ledger.iter_records(&row.received).next()?);
        let format_difference = |check: PairCheck| match (check, row.differences.first()) {
            (PairCheck::MessageHash, Some(field)) => {
                let name = if field.path.is_empty() { "the whole message" } else { &field.path };
                match (&field.sent, &field.received) {
                    (Some(sent), Some(received)) => format!("{name} was sent as {sent} and received as {received}"),
                    (Some(_), None) => format!("{name} was sent and not received"),
                    (None, _) => format!("{name} was received and not sent"),
                }
            }
            (PairCheck::MessageHash, None) => "the sender and the receiver signed different hashes".to_owned(),
            (PairCheck::Sequence, _) => format!("the receiver recorded it as number {}", received.sequence),
            (PairCheck::SelfHandoff, _) => format!("{} signed both sides", self.case.keys.format_name(sent.signer)),
            (PairCheck::CounterpartyNamed, _) => format!(
                "{} recorded sending it to {}, and {} recorded receiving it from {}",
                self.case.keys.format_name(sent.signer),
                self.case.keys.format_name(sent.counterparty),
                self.case.keys.format_name(received.signer),
                self.case.keys.format_name(received.counterparty),
            ),
        };
        let differences: Vec<_> = sent.find_failed_checks(received).into_iter().map(format_difference).collect();
        let outcome = row.outcome.map(|outcome| format!(" The receiver recorded \"{outcome}\".")).unwrap_or_default();
        let sender_suffix = if self.has_one_sender {
            String::new()
        } else {
            format!(" from {}", self.case.keys.format_name(sent.signer))
        };
        Some(format!("Message {}{sender_suffix}: {}.{outcome}", row.sequence, differences.join("; ")))
    }
}

fn get_field_label(check: PairCheck) -> String {
    match check {
        PairCheck::MessageHash => "message",
        PairCheck::Sequence => "number",
        PairCheck::SelfHandoff => "having no key of its own",
        PairCheck::CounterpartyNamed => "the key it names",
    }
    .to_owned()
}
