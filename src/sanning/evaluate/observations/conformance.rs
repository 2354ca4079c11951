//! Observations from the findings of the `sanning.agent/1` record reading, and on parts that a receiver did not check.

use super::{Case, Observer};
use crate::report::{AgentRemark, Code, ConformanceRemark, Hex32};
use crate::sanning::parse::conformance::Validation;
use crate::sanning::resolve::RecordContext;
use crate::util::group::group_by_key;
use crate::util::hash_table::HashSet;
use crate::util::text::{find_consecutive_ranges, format_count, format_numbered_ranges};

/// The findings that a record causes on its neighbours when it does not pass steps 1 to 6.
const CASCADING_FINDINGS: [Code; 5] = [
    ConformanceRemark::SeqGap.to_code(),
    ConformanceRemark::Unended.to_code(),
    ConformanceRemark::StartAbsent.to_code(),
    ConformanceRemark::StartUndeclared.to_code(),
    ConformanceRemark::ClosingNotHeld.to_code(),
];

/// Adds one observation per finding code and pack.
pub(super) fn observe_conformance(case: &Case<'_>, observer: &mut Observer<'_>) {
    let is_defective =
        |item: &RecordContext<'_>| matches!(item.entry.get_validation(), None | Some(Validation::Rejected(_)));
    let defective_items = case.agent_records.iter().map(|record| record.item).filter(is_defective);
    let defective_packs: HashSet<_> = defective_items.map(|item| item.record_ref.pack_index).collect();
    let keyed_items = case.agent_records.iter().flat_map(|record| {
        let codes = record.conformance.iter().flat_map(|conformance| &conformance.findings);
        codes.map(|code| ((code.as_str(), record.item.record_ref.pack_index), (*code, record.item)))
    });
    for ((_, pack_index), members) in group_by_key(keyed_items) {
        let Some((code, first_item)) = members.first() else { continue };
        let records: Vec<_> = members.iter().map(|(_, item)| item.record_ref).collect();
        let numbers = find_consecutive_ranges(records.iter().map(|record| record.record_index as u64 + 1).collect());
        let location = first_item.pack.map_or("outside the packs".to_owned(), |pack| format!("of {}", pack.name));
        let mut detail = format!("See {} {location}", format_numbered_ranges("record", &numbers));
        detail += &if records.len() > 1 { format!(": {} in all.", records.len()) } else { ".".to_owned() };
        if CASCADING_FINDINGS.contains(code) && defective_packs.contains(&pack_index) {
            detail += " A record there that failed or could not be checked may be the only cause.";
        }
        observer.add_observation(*code, pack_index, records, detail);
    }
    observe_unchecked_parts(case, observer);
}

fn observe_unchecked_parts(case: &Case<'_>, observer: &mut Observer<'_>) {
    for item in case.agent_records.iter().map(|record| record.item) {
        let Some(signed) = item.entry.get_verified_record() else { continue };
        let Some(handoff) = signed.record.get_valid_handoff() else { continue };
        let Some(part_count) = handoff.unchecked_part_count else { continue };
        let detail = format!(
            "The receiver, {}, held {} of message {} without checking.",
            observer.keys.format_name(Hex32(signed.signer)),
            format_count(part_count, "part"),
            handoff.sequence
        );
        observer.add_observation(
            AgentRemark::HeldPartsUnchecked,
            item.record_ref.pack_index,
            vec![item.record_ref],
            detail,
        );
    }
}
