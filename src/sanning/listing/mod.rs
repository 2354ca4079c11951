//! Builds the record index of the resolved evidence.

mod inventory;
mod links;
mod marks;
mod summary;

pub(super) use inventory::build_inventory;

use super::evaluate::check_conformance;
use super::parse::entry::RawBytes;
use super::parse::fields::read_truncated_string;
use super::parse::model::Body;
use super::resolve::{ContentLocator, Pack, RecordContext, ResolvedEvidence};
use crate::crypto::{Digest, compute_sha256};
use crate::input::{ContentSource, ContentStore, FileTable};
use crate::json::Document;
use crate::report::record_index::{Actor, Attachment, IndexedRecord, RecordIndex, Title};
use crate::report::{
    Conformance, ContentStatus, DescribedFile, Hex32, RecordCategory, RecordRef, RecordRow, Refusal, Report,
};
use crate::util::hash_table::HashMap;
use crate::util::text::truncate_text;
use crate::util::time::parse_unix_milliseconds;
use links::AdapterCallback;

struct IndexBuilder<'a> {
    evidence: &'a ResolvedEvidence,
    cases: CaseLookup<'a>,
    locator: ContentLocator<'a>,
    contents: &'a mut ContentStore,
    conformances: HashMap<RecordRef, Conformance>,
    attachment_list_by_message: HashMap<Digest, usize>,
    /// One for each of `index.records`.
    callbacks: Vec<Option<AdapterCallback>>,
    index: RecordIndex,
}

/// `report` must be the report on all of `evidence`.
pub(super) fn build_record_index(
    evidence: &ResolvedEvidence,
    report: &Report,
    files: &mut FileTable,
    contents: &mut ContentStore,
) -> Result<RecordIndex, Refusal> {
    let mut builder = IndexBuilder {
        evidence,
        cases: CaseLookup::new(report),
        locator: ContentLocator::new(evidence, files)?,
        contents,
        conformances: check_group_conformance(evidence, report.single_case),
        attachment_list_by_message: HashMap::default(),
        callbacks: Vec::new(),
        index: RecordIndex::default(),
    };
    builder.index.records.reserve_exact(evidence.iter_records().count());
    for (pack_index, pack) in evidence.packs.iter().enumerate() {
        for (record, raw_bytes) in pack.iter_records(pack_index).zip(pack.read_raw_bytes(files)?) {
            builder.add_record(&record, raw_bytes);
        }
    }
    for record in evidence.iter_detached_records() {
        let record_bytes = record.entry.detached_bytes.as_deref().unwrap_or_default().to_vec();
        builder.add_record(&record, RawBytes { record: record_bytes, sealed_content: None });
    }
    let IndexBuilder { mut index, callbacks, .. } = builder;
    links::link_records(
        &evidence.iter_records().map(|record| record.entry).collect::<Vec<_>>(),
        &callbacks,
        &mut index,
    );
    marks::apply_report(report, &mut index);
    index.unread_packs = evidence.packs.iter().filter(|pack| is_unread(pack)).map(|pack| pack.name.clone()).collect();
    Ok(index)
}

impl IndexBuilder<'_> {
    fn add_record(&mut self, record: &RecordContext<'_>, raw_bytes: RawBytes) {
        let entry = record.entry;
        let document = Document::parse_exact(&raw_bytes.record).ok();
        let value = document.as_ref().map(Document::get_root).filter(|value| value.is_object());
        let fallback_label = if entry.has_bytes { "Unreadable record" } else { "Envelope without its record" };
        let (title, summary) = value.map_or_else(
            || (Title::new(RecordCategory::Other, fallback_label, None), fallback_label.to_owned()),
            summary::describe_record,
        );
        let is_verified = entry.is_valid() && entry.envelope.payload_hash_matches == Some(true);
        let row = RecordRow {
            pack_index: record.record_ref.pack_index,
            event_id: entry.get_id().map(truncate_text),
            public_key: entry.envelope.key.map(Hex32),
            stated_name: entry.record.as_ref().and_then(|fields| fields.agent_id.clone()),
            event_type: value.and_then(|value| read_truncated_string(value.get_member("event_type"))),
            case_id: entry.record.as_ref().and_then(|fields| fields.case_id.clone()),
            signed_at: entry.envelope.signed_at.as_ref().map(|timestamp| timestamp.text.clone()),
            content_status: get_content_status(record),
            conformance: self.conformances.remove(&record.record_ref),
            ..RecordRow::new(record.record_ref.record_index, is_verified, summary)
        };
        self.callbacks.push(value.filter(|_| !entry.has_agent_rules).and_then(AdapterCallback::parse_record));
        let actor_index = self.index.insert_actor(row.public_key.map_or(Actor::Unknown, Actor::Key));
        let mut indexed_record = IndexedRecord {
            case_index: self.cases.find_case(record),
            unix_milliseconds: row.signed_at.as_deref().and_then(parse_unix_milliseconds),
            is_plumbing: value.is_some_and(|value| value.get_path("metadata.run.plumbing").as_bool() == Some(true)),
            search_text: value.map_or_default(summary::collect_search_text),
            ..IndexedRecord::new(row, title, actor_index)
        };
        if indexed_record.row.content_status == ContentStatus::Matched {
            indexed_record.content_index = self.add_content(record, raw_bytes.sealed_content);
            indexed_record.attachment_list_index = self.add_attachments(record);
        }
        indexed_record.json_bytes = raw_bytes.record;
        marks::add_own_marks(&mut indexed_record, entry);
        self.index.records.push(indexed_record);
    }

    fn add_content(&mut self, record: &RecordContext<'_>, mut sealed_content: Option<Vec<u8>>) -> Option<usize> {
        let sealed_hash = sealed_content.as_deref().map(compute_sha256);
        let (hashes, matched_hash) =
            (record.entry.commitment.get_hashes(), sealed_hash.or(record.content.log.as_ref().map(|log| log.hash)));
        hashes.iter().filter(|hash| matched_hash.is_none_or(|matched_hash| matched_hash == **hash)).find_map(|hash| {
            let mut find_source =
                || sealed_content.take().map(ContentSource::Verified).or_else(|| self.locator.find_source(hash));
            self.contents.insert_content(*hash, &mut find_source)
        })
    }

    /// Returns the index of the list of files that the message of `record` describes.
    fn add_attachments(&mut self, record: &RecordContext<'_>) -> Option<usize> {
        let message_hash = record.entry.commitment.get_hashes().first().filter(|_| record.entry.is_handoff())?;
        let described_files =
            self.evidence.messages.get_described_files(message_hash).filter(|files| !files.is_empty())?;
        let build_attachment = |file: &DescribedFile| Attachment {
            name: file.name.clone(),
            matched_path: file.matched_file.clone(),
            hash: file.sha256,
            content_index: file.matched_file.as_ref().and_then(|_| {
                self.contents.insert_content(file.sha256.0, &mut || self.locator.find_source(&file.sha256.0))
            }),
        };
        let lists = &mut self.index.attachment_lists;
        Some(*self.attachment_list_by_message.entry(*message_hash).or_insert_with(|| {
            lists.push(described_files.iter().map(build_attachment).collect());
            lists.len() - 1
        }))
    }
}

/// Finds the row of `Report::cases` that a record belongs to.
struct CaseLookup<'a> {
    index_by_id: HashMap<Option<&'a str>, usize>,
    /// The case of a pack's records that state no case id.
    index_by_pack: HashMap<usize, usize>,
    /// The case of each detached record that takes part in a message.
    index_by_detached_record: HashMap<usize, usize>,
}

impl<'a> CaseLookup<'a> {
    fn new(report: &'a Report) -> Self {
        let (mut index_by_id, mut index_by_pack) = (HashMap::default(), HashMap::default());
        for (case_index, case) in report.cases.iter().enumerate() {
            index_by_id.entry(case.case_id.as_deref()).or_insert(case_index);
            for pack_index in &case.pack_indices {
                let pack_case_index = index_by_pack.entry(*pack_index).or_insert(case_index);
                if case.case_id.is_none() {
                    *pack_case_index = case_index;
                }
            }
        }
        let detached_handoffs = report.handoff_records.iter().filter(|handoff| handoff.pack_index.is_none());
        let index_by_detached_record = detached_handoffs.filter_map(|handoff| {
            let case_id = report.messages.get(handoff.message_index)?.case_id.as_deref();
            Some((handoff.record_index, *index_by_id.get(&case_id)?))
        });
        Self { index_by_detached_record: index_by_detached_record.collect(), index_by_id, index_by_pack }
    }

    fn find_case(&self, record: &RecordContext<'_>) -> Option<usize> {
        let case_index = match (record.get_case_id(), record.record_ref.pack_index) {
            (case_id @ Some(_), _) => self.index_by_id.get(&case_id),
            (None, Some(pack_index)) => self.index_by_pack.get(&pack_index),
            (None, None) => self.index_by_detached_record.get(&record.record_ref.record_index),
        };
        case_index.or(self.index_by_id.values().next().filter(|_| self.index_by_id.len() == 1)).copied()
    }
}

/// Step 7 compares a record only with those of its group, as a check does.
fn check_group_conformance(evidence: &ResolvedEvidence, is_single_case: bool) -> HashMap<RecordRef, Conformance> {
    let mut conformances = HashMap::default();
    for group in evidence.find_groups(is_single_case) {
        let records: Vec<_> = evidence.iter_group_records(&group).collect();
        let results = check_conformance(&records.iter().map(|record| record.entry).collect::<Vec<_>>());
        conformances
            .extend(records.iter().zip(results).filter_map(|(record, result)| Some((record.record_ref, result?))));
    }
    conformances
}

fn get_content_status(record: &RecordContext<'_>) -> ContentStatus {
    if !record.entry.envelope.is_valid() || record.entry.commitment.get_hashes().is_empty() {
        return ContentStatus::NotChecked;
    }
    match record.check_content() {
        Some(true) => ContentStatus::Matched,
        Some(false) => ContentStatus::Differs,
        None if record.content.has_external_match => ContentStatus::Matched,
        None if record.listing.is_withheld => ContentStatus::Withheld,
        None => ContentStatus::Absent,
    }
}

/// Whether `pack` may contain records that were not parsed.
fn is_unread(pack: &Pack) -> bool {
    let innermost_body = pack.bundle.iter_layers().last().map(|bundle| &bundle.body);
    !matches!(innermost_body, Some(Body::Records(_) | Body::Anchors(_)))
}
