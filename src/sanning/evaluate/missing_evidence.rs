//! Converts missing evidence into caps on the ceiling and into needs.

use super::Case;
use crate::crypto::ed25519::PublicKey;
use crate::options::Options;
use crate::report::{Cap, Hex32, Need, Reason, Situation};
use crate::util::group::group_by_key;
use crate::util::hash_table::HashSet;
use crate::util::text::{
    find_consecutive_ranges, format_count, format_list, format_numbered_ranges, format_truncated_list,
};

/// Every reason that can cap the ceiling, in display order: the most actionable first.
const CAP_REASONS: [Reason; 15] = [
    Reason::RequiresCounterpart,
    Reason::RequiresReceiptPayload,
    Reason::RequiresLogFile,
    Reason::RequiresFile,
    Reason::RequiresRecordBytes,
    Reason::RequiresRecords,
    Reason::RequiresListedRecords,
    Reason::RequiresDeclaration,
    Reason::RequiresWitnessedStamp,
    Reason::NoContentCommitment,
    Reason::PartNotVerifiable,
    Reason::MessageTooLarge,
    Reason::VersionNotKnown,
    Reason::FormatNotRead,
    Reason::PrerequisiteFailed,
];

/// The reason for each missing item, and the key whose owner could supply it.
#[derive(Default)]
pub(super) struct MissingEvidence(Vec<(Reason, Option<PublicKey>)>);

impl MissingEvidence {
    pub(super) fn add_entry(&mut self, reason: Reason, key: Option<PublicKey>) {
        self.0.push((reason, key));
    }

    fn iter_keys(&self, reason: Reason) -> impl Iterator<Item = Option<PublicKey>> {
        self.0.iter().filter(move |(entry_reason, _)| *entry_reason == reason).map(|(_, key)| *key)
    }

    pub(super) fn build_caps(&self, case: &Case<'_>) -> Vec<Cap> {
        let build_cap = |reason: Reason| {
            let count = Some(self.iter_keys(reason).count()).filter(|count| *count > 0)?;
            let is_content = matches!(reason, Reason::RequiresReceiptPayload | Reason::RequiresLogFile);
            Some(Cap {
                reason: reason.into(),
                detail: format_cap_detail(reason, count, case),
                archive_helps: is_content,
            })
        };
        CAP_REASONS.into_iter().filter_map(build_cap).collect()
    }

    pub(super) fn build_needs(&self, case: &Case<'_>, options: &Options) -> Vec<Need> {
        let mut needs = build_counterpart_needs(case);
        for reason in CAP_REASONS {
            for (key, subjects) in group_by_key(self.iter_keys(reason).flatten().map(|key| (key, ()))) {
                let build_key_need =
                    |(description, benefit)| build_need(reason, description, Some(Hex32(key)), benefit);
                needs.extend(format_request(reason, subjects.len(), case).map(build_key_need));
            }
        }
        if options.pinned_keys.is_empty() {
            let description = "each party's public key, by a route other than these files".to_owned();
            needs.push(build_need(
                Reason::NoTrustedKeys,
                description,
                None,
                "It would show whose keys signed these records.",
            ));
        }
        needs
    }
}

fn build_need(reason: Reason, description: String, from_key: Option<Hex32>, benefit: &str) -> Need {
    Need { reason: reason.into(), what: description, case_id: None, from_key, settles: benefit.to_owned() }
}

fn format_cap_detail(reason: Reason, count: usize, case: &Case<'_>) -> String {
    let records_text = format_count(count, "record");
    let has_detached_records = !case.evidence.detached_records.is_empty();
    match reason {
        Reason::RequiresCounterpart if case.is_standalone() => {
            "An export's hand-off records are not paired.".to_owned()
        }
        Reason::RequiresCounterpart => {
            let ambiguous_count = case.ledger.pairings.iter().filter(|pairing| pairing.count_remaining() > 1).count();
            let format_clause = |count: usize, description: &str| {
                (count > 0).then(|| format!("{} {description}", format_count_with_verb(count, "hand-off record")))
            };
            let parts = [
                format_clause(count - ambiguous_count, "no usable other side here"),
                format_clause(ambiguous_count, "more than one possible other side"),
            ];
            format!("{}.", format_list(&parts.into_iter().flatten().collect::<Vec<_>>()))
        }
        Reason::RequiresReceiptPayload => match case.grades.iter().map(|grade| grade.withheld_count).sum::<usize>() {
            0 => format!("The content of {records_text} is not here."),
            withheld_count => {
                format!("The content of {records_text} is not here; the packs declare {withheld_count} withheld.")
            }
        },
        Reason::RequiresLogFile => format!("The content of {records_text} is sealed in the body, with no log file."),
        Reason::RequiresFile => {
            format!("{} no match among the files given.", format_count_with_verb(count, "described file"))
        }
        Reason::RequiresRecordBytes => {
            format!("{} an envelope here and no bytes.", format_count_with_verb(count, "record"))
        }
        Reason::RequiresListedRecords => format!("A closing record lists {records_text} that no pack holds."),
        Reason::VersionNotKnown => {
            format!("{} a version that is not known here.", format_count_with_verb(count, "record"))
        }
        Reason::RequiresDeclaration if has_detached_records => "A record outside a pack has no declaration.".to_owned(),
        Reason::RequiresDeclaration => {
            format!("No readable declaration explains the records of {}.", format_count(count, "pack"))
        }
        Reason::RequiresWitnessedStamp if has_detached_records => "A record outside a pack has no stamp.".to_owned(),
        Reason::RequiresWitnessedStamp => format!("{} no witness.", format_count_with_verb(count, "stamp")),
        Reason::NoContentCommitment => format!("{} no signed content hash.", format_count_with_verb(count, "record")),
        Reason::PrerequisiteFailed => "Some checks could not run, because an earlier one failed.".to_owned(),
        other_reason => other_reason.to_code().get_explanation().description.to_owned(),
    }
}

/// "1 record has" or "2 records have".
fn format_count_with_verb(count: usize, noun: &str) -> String {
    format!("{} {}", format_count(count, noun), if count == 1 { "has" } else { "have" })
}

fn format_request(reason: Reason, count: usize, case: &Case<'_>) -> Option<(String, &'static str)> {
    let records_text = format_count(count, "record");
    Some(match reason {
        Reason::RequiresReceiptPayload | Reason::RequiresLogFile if case.evidence.packs.is_empty() => {
            ("the message itself".to_owned(), "It would show what was handed over.")
        }
        Reason::RequiresReceiptPayload | Reason::RequiresLogFile => (
            format!("its log store, or the content of {records_text}"),
            "It would show what was recorded, and that it matches the signed hashes.",
        ),
        Reason::RequiresFile => (
            format!("{} that its messages describe", format_count(count, "file")),
            "It would show which bytes were handed over.",
        ),
        Reason::RequiresRecordBytes => (format!("the bytes of {records_text}"), "It would show what was signed."),
        Reason::RequiresListedRecords => {
            (format!("{records_text} that its closing records list"), "It would show the whole run.")
        }
        Reason::RequiresRecords => ("a pack with all its records".to_owned(), "It would show what was recorded."),
        Reason::RequiresDeclaration => {
            ("a pack with a declaration".to_owned(), "It would show which records the agent says belong to the case.")
        }
        Reason::RequiresWitnessedStamp => {
            ("a pack whose stamps name a witness".to_owned(), "It would let the time be confirmed elsewhere.")
        }
        _ => return None,
    })
}

/// Requests the missing side of each one-sided message, and narrower packs where pairing is only ambiguous.
fn build_counterpart_needs(case: &Case<'_>) -> Vec<Need> {
    let one_sided_messages =
        case.ledger.messages.iter().filter_map(|row| match (row.sent.is_empty(), row.received.is_empty()) {
            (true, _) => Some(((row.sender, &row.case_id), ("sending", row.sequence))),
            (_, true) => Some(((row.receiver, &row.case_id), ("receiving", row.sequence))),
            _ => None,
        });
    let mut needs = Vec::new();
    for ((key, case_id), rows) in group_by_key(one_sided_messages) {
        let format_side = |verb: &str| {
            let numbers: Vec<u64> =
                rows.iter().filter(|(row_verb, _)| *row_verb == verb).map(|(_, number)| *number).collect();
            (!numbers.is_empty())
                .then(|| format!("{verb} {}", format_numbered_ranges("message", &find_consecutive_ranges(numbers))))
        };
        let sides: Vec<_> = ["sending", "receiving"].into_iter().filter_map(format_side).collect();
        let description = format!("a pack with its record of {}", format_truncated_list(sides.into_iter()));
        let benefit = "It would show whether both sides agree.";
        let need = build_need(Reason::RequiresCounterpart, description, Some(key), benefit);
        needs.push(Need { case_id: case_id.clone(), ..need });
    }
    let is_only_ambiguous =
        |situations: &[Situation]| !situations.is_empty() && !situations.contains(&Situation::Unmatched);
    let mut seen_requests = HashSet::default();
    for set in case.ledger.candidate_sets.iter().filter(|set| is_only_ambiguous(&set.situations)) {
        let description = match set
            .situations
            .iter()
            .any(|situation| matches!(situation, Situation::Redelivery | Situation::Renumbering))
        {
            true => "an account of why it recorded one message number more than once",
            false if set.situations.contains(&Situation::RepeatedRecord) => {
                "one pack that holds each of its records once"
            }
            false => "a separate pack for each case and counterparty",
        };
        let benefit = "It would settle which record answers which.";
        if seen_requests.insert((set.signer, description)) {
            needs.push(build_need(Reason::RequiresCounterpart, description.to_owned(), Some(set.signer), benefit));
        }
    }
    needs
}
