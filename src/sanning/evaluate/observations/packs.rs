//! Observations on packs, their stamps, and the records they leave out.

use super::{Case, MAX_CLOCK_SKEW_SECONDS, Observer, SignedRecord};
use crate::crypto::Digest;
use crate::report::key_labels::format_stated_name;
use crate::report::{Code, Flag, Hex32, RecordRef, Remark};
use crate::sanning::parse::declaration::{Declaration, Heading};
use crate::sanning::parse::fields::Timestamp;
use crate::sanning::parse::model::{Body, Bundle};
use crate::sanning::resolve::Pack;
use crate::util::group::group_by_key;
use crate::util::hash_table::HashSet;
use crate::util::hex::decode_hex_array;
use crate::util::text::{find_consecutive_ranges, format_count, format_numbered_ranges, format_truncated_list};

/// One sealed pack and its signed records.
struct PackObserver<'a, 'keys> {
    pack_index: usize,
    pack: &'a Pack,
    signed_records: &'a [SignedRecord<'a>],
    observer: &'a mut Observer<'keys>,
}

pub(super) fn observe_packs(case: &Case<'_>, signed_records: &[SignedRecord<'_>], observer: &mut Observer<'_>) {
    let iter_entries = || case.evidence.iter_records().map(|item| item.entry);
    let has_listed_ids =
        signed_records.iter().any(|(_, verified_record)| !verified_record.record.listed_ids.is_empty());
    let ids: HashSet<&str> = iter_entries().filter(|_| has_listed_ids).filter_map(|entry| entry.get_id()).collect();
    let has_links = iter_entries().any(|entry| entry.link.is_some());
    // An invalid `sanning.agent/1` record has its own finding, so its successor is not flagged as well.
    let valid_entries =
        iter_entries().filter(|entry| has_links && (entry.envelope.is_valid() || entry.has_agent_rules));
    let hashes: HashSet<Digest> = valid_entries.filter_map(|entry| entry.envelope.payload_hash).collect();

    let has_handoffs = case.has_handoffs();
    let mut remaining_records = signed_records;
    for (pack_index, pack, _) in case.iter_packs().filter(|(_, pack, _)| pack.bundle.is_sealed()) {
        let pack_records;
        (pack_records, remaining_records) = remaining_records.split_at(
            remaining_records.iter().take_while(|(item, _)| item.record_ref.pack_index == Some(pack_index)).count(),
        );
        let mut pack_observer = PackObserver { pack_index, pack, signed_records: pack_records, observer };
        pack_observer.observe_absent_records(&ids, &hashes);
        pack_observer.observe_sealer();
        pack_observer.observe_heading();
        pack_observer.observe_stamps();
        pack_observer.observe_pack_summary(has_handoffs);
    }
    observe_slices(signed_records, observer);
}

fn is_outside_period(time: Option<&Timestamp>, period: Option<&(Timestamp, Timestamp)>) -> bool {
    time.zip(period).is_some_and(|(time, (start, end))| {
        let allowed_range = start.unix_seconds - MAX_CLOCK_SKEW_SECONDS..=end.unix_seconds + MAX_CLOCK_SKEW_SECONDS;
        !allowed_range.contains(&time.unix_seconds)
    })
}

impl<'a> PackObserver<'a, '_> {
    /// Adds one observation for the records that satisfy `predicate`, if any. `format_detail` receives the first record
    /// and a range text such as "records 1 to 3".
    fn observe_records(
        &mut self,
        code: impl Into<Code>,
        predicate: &dyn Fn(&SignedRecord<'a>) -> bool,
        format_detail: &dyn Fn(&SignedRecord<'a>, &str) -> String,
    ) {
        let matching_records: Vec<_> =
            self.signed_records.iter().filter(|signed_record| predicate(signed_record)).collect();
        let Some(first_record) = matching_records.first() else { return };
        let record_refs: Vec<RecordRef> = matching_records.iter().map(|(item, _)| item.record_ref).collect();
        let numbers =
            find_consecutive_ranges(record_refs.iter().map(|record_ref| record_ref.record_index as u64 + 1).collect());
        let detail = format_detail(
            first_record,
            &format!("{} of {}", format_numbered_ranges("record", &numbers), self.pack.name),
        );
        self.observer.add_observation(code.into(), Some(self.pack_index), record_refs, detail);
    }

    fn add_pack_flag(&mut self, code: Flag, description: &str) {
        self.observer.add_observation(
            code,
            Some(self.pack_index),
            Vec::new(),
            format!("{} {description}.", self.pack.name),
        );
    }

    fn observe_absent_records(&mut self, ids: &HashSet<&str>, hashes: &HashSet<Digest>) {
        let find_absent_ids = |(_, verified_record): &SignedRecord<'_>| -> Vec<String> {
            verified_record.record.listed_ids.iter().filter(|id| !ids.contains(id.as_str())).cloned().collect()
        };
        self.observe_records(
            Flag::ListedRecordAbsent,
            // Under `sanning.agent/1`, an absent listed record is a finding.
            &|signed_record| !signed_record.0.entry.has_agent_rules && !find_absent_ids(signed_record).is_empty(),
            &|first_record, records| {
                format!(
                    "The list in {records} names {}, which no pack holds.",
                    format_truncated_list(find_absent_ids(first_record).into_iter())
                )
            },
        );
        // A pack built with `--handoffs-only` omits the steps that its `sanning.agent/1` hand-offs are chained to.
        if self.signed_records.iter().all(|(item, _)| item.entry.has_agent_rules && item.entry.is_handoff()) {
            return;
        }
        let has_dangling_link = |(item, _): &SignedRecord<'_>| {
            let previous_hash = item.entry.link.as_ref().and_then(|link| link.previous_hash.as_deref());
            previous_hash
                .is_some_and(|previous_hash| decode_hex_array(previous_hash).is_none_or(|hash| !hashes.contains(&hash)))
        };
        self.observe_records(Flag::ChainLinkAbsent, &has_dangling_link, &|_, records| {
            format!("What came before {records} is not here.")
        });
    }

    fn observe_sealer(&mut self) {
        let Some(bundle) = self.pack.bundle.iter_layers().find(|bundle| bundle.get_records().is_some()) else { return };
        let is_declared =
            bundle.get_records().is_some_and(|records| !matches!(records.declaration, Declaration::Absent));
        let code: Code = match is_declared && bundle.is_issued_by_agent {
            true => Flag::SealerNotSigner.into(),
            false => Remark::SealerUnlinked.into(),
        };
        let keys = self.observer.keys;
        let sealer = bundle.key.map(|key| keys.format_name(Hex32(key))).unwrap_or_default();
        self.observe_records(
            code,
            &|(_, verified_record)| Some(verified_record.signer) != bundle.key,
            &|(_, first_record), records| {
                let signer = keys.format_name(Hex32(first_record.signer));
                format!("The pack was put together and sealed by {sealer}, but {signer} signed {records}.")
            },
        );
    }

    fn observe_heading(&mut self) {
        let Some(heading) = self.pack.bundle.find_inner_records().and_then(|records| records.declaration.get_heading())
        else {
            return;
        };
        self.observe_records(
            Flag::DeclarationHeadingDiffers,
            &|signed_record| find_heading_mismatch(heading, signed_record).is_some(),
            &|first_record, records| {
                format!(
                    "The heading does not cover {records}: {}.",
                    find_heading_mismatch(heading, first_record).unwrap_or_default()
                )
            },
        );
    }

    fn observe_stamps(&mut self) {
        let is_outside_interval = |(item, _): &SignedRecord<'_>| {
            is_outside_period(
                item.entry.envelope.signed_at.as_ref(),
                item.get_anchor().and_then(|anchor| anchor.interval.as_ref()),
            )
        };
        self.observe_records(Flag::SignedOutsideInterval, &is_outside_interval, &|_, records| {
            format!("The stamp's interval does not include the date signed in {records}.")
        });
        let anchors = self.pack.bundle.find_inner_anchors().into_iter().flat_map(|anchors| &anchors.items);
        let private_witness =
            anchors.filter_map(|anchor| anchor.witness.as_ref()).find(|witness| !witness.is_arweave());
        if let Some(witness) =
            private_witness.filter(|_| self.signed_records.iter().any(|(item, _)| !item.entry.envelope.is_sandbox))
        {
            self.add_pack_flag(Flag::WitnessNotPublic, &format!("names a witness of the kind \"{}\"", witness.kind));
        }
    }

    fn observe_pack_summary(&mut self, has_handoffs: bool) {
        let bundle = &self.pack.bundle;
        let get_asserted_failure = |bundle: &'a Bundle| {
            bundle.asserted_status.as_deref().filter(|status| matches!(*status, "failed" | "malformed"))
        };
        if let Some(status) = bundle.iter_layers().filter(|bundle| bundle.is_sealed()).find_map(get_asserted_failure) {
            self.add_pack_flag(Flag::PackAssertsFailure, &format!("states its own verdict as \"{status}\""));
        }
        let is_parsed = bundle.iter_layers().any(|bundle| matches!(bundle.body, Body::Records(_) | Body::Anchors(_)));
        let has_only_steps = self.signed_records.len() == self.pack.contents.len()
            && self.signed_records.iter().all(|(item, _)| !item.entry.is_handoff());
        // In a case without hand-offs, the claim `agreed` already reads `not_in_scope`.
        if is_parsed && has_only_steps && (has_handoffs || !bundle.has_agent_rules()) {
            self.add_pack_flag(
                Flag::PackWithoutHandoff,
                &format!("holds {} and no hand-off", format_count(self.signed_records.len(), "record")),
            );
        }
    }
}

fn find_heading_mismatch(heading: &Heading, (item, verified_record): &SignedRecord<'_>) -> Option<String> {
    let signed_at = item.entry.envelope.signed_at.as_ref();
    if let Some(case_id) = verified_record.record.case_id.as_ref().filter(|id| **id != heading.case_id) {
        Some(format!("the pack says case {}, and its record says {case_id}", heading.case_id))
    } else if let Some(agent) = verified_record.record.agent_id.as_ref().filter(|id| !heading.agents.contains(*id)) {
        Some(format!("the pack does not list the agent {}", format_stated_name(agent)))
    } else {
        let (start, end) = heading.period.as_ref().filter(|period| is_outside_period(signed_at, Some(period)))?;
        Some(format!("the pack says {} to {}, and its record says {}", start.text, end.text, signed_at?.text))
    }
}

/// A stamp assigns each agent a range of leaves, whose length shows how many of that agent's records are absent.
fn observe_slices(signed_records: &[SignedRecord<'_>], observer: &mut Observer<'_>) {
    let keyed_leaves = signed_records.iter().filter_map(|(item, verified_record)| {
        let (anchor, leaf) = (item.get_anchor()?, item.entry.inclusion?.ok()?.leaf_index);
        let slice = anchor.slices.get(anchor.slices.partition_point(|slice| slice.end <= leaf))?;
        Some(((anchor.reference?, slice.start, slice.end), (leaf, item.record_ref, verified_record.signer)))
    });
    for ((_, start, end), members) in group_by_key(keyed_leaves) {
        let leaves = find_consecutive_ranges(members.iter().map(|(leaf, ..)| *leaf).collect());
        let (present_count, stamped_count) =
            (leaves.iter().map(|range| range.end() - range.start() + 1).sum::<u64>(), end - start);
        if let Some((_, first_record, signer)) = members.first().filter(|_| present_count < stamped_count) {
            let detail = format!(
                "You hold {present_count} of the {stamped_count} records of {} in one stamped interval.",
                observer.keys.format_name(Hex32(*signer))
            );
            observer.add_observation(
                Remark::StampedRecordsNotShown,
                first_record.pack_index,
                members.iter().map(|(_, record_ref, _)| *record_ref).collect(),
                detail,
            );
        }
    }
}
