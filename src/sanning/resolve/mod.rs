//! Reads the Sanning documents among the files, and finds the logs, messages and indexes that go with them.

mod archive_usage;
mod bundle_parser;
mod case_index;
mod content;
mod documents;
mod file_roles;
mod grouping;
mod message_diff;
mod messages;
mod partition;
mod retained;
mod stored_records;
mod witness_cache;

use std::rc::Rc;
use std::sync::Arc;

pub(crate) use bundle_parser::{BundleMemo, BundleParser};
pub(super) use content::Content;
pub(crate) use documents::{ParsedEvidence, parse_evidence};
pub(super) use grouping::Group;
pub(super) use messages::MessageStore;
pub(super) use retained::ContentLocator;

use super::parse::anchor::Anchor;
use super::parse::declaration::EntryListing;
use super::parse::delivery::Delivery;
use super::parse::entry::Entry;
use super::parse::envelope::Envelope;
use super::parse::model::Bundle;
use crate::crypto::Digest;
use crate::input::{FileId, FileTable};
use crate::report::{ArchiveUse, Claim, Kind, Note, RecordRef, Refusal};
use crate::util::hash_table::HashSet;
use crate::util::path::split_path;

/// The input of evaluation: parsed evidence with its resolved files.
#[derive(Default)]
pub(super) struct ResolvedEvidence {
    pub(super) packs: Vec<Pack>,
    /// Hand-off records that are in no pack.
    pub(super) detached_records: Vec<DetachedRecord>,
    pub(super) deliveries: Vec<DeliveredFile>,
    pub(super) messages: Rc<MessageStore>,
    pub(super) unreferenced_files: Rc<UnreferencedFiles>,
    pub(super) unopened_files: Vec<UnopenedFile>,
    pub(super) completed_from_archive: Vec<ArchiveUse>,
    /// The names of the receipts archives that no record of any group uses.
    pub(super) unused_archives: Vec<String>,
    /// Signed records of these cases that a log store contains and the packs do not.
    pub(super) omitted_records: Vec<stored_records::OmittedRecord>,
    pub(super) claims: Vec<Claim>,
    pub(super) notes: Vec<Note>,
}

/// The files that nothing commits to.
#[derive(Default)]
pub(super) struct UnreferencedFiles {
    pub(super) paths: Vec<String>,
    /// The last segment of each path.
    pub(super) names: HashSet<String>,
}

/// A file that looks like evidence but is treated as content, because a record commits to it.
#[derive(Clone)]
pub(super) struct UnopenedFile {
    pub(super) path: String,
    hash: Digest,
}

pub(super) struct Pack {
    pub(super) name: String,
    pub(super) bundle: Arc<Bundle>,
    /// Whether any copy of the bundle has them. The seal does not cover co-signatures, so copies can differ.
    pub(super) has_co_signatures: bool,
    /// Each file that contains this bundle.
    bundle_files: Vec<FileId>,
    /// One for each entry of the bundle, or of its source.
    pub(super) contents: Vec<Content>,
    /// Log files whose name matches no record id.
    pub(super) unreferenced_logs: Vec<String>,
}

pub(super) struct DetachedRecord {
    file: FileId,
    pub(super) entry: Entry,
    pub(super) content: Content,
}

/// What one file delivers with a hand-off record.
pub(super) struct DeliveredFile {
    file: FileId,
    pub(super) path: String,
    /// The hash that the record signs, if it is a verified, well-formed attachment.
    pub(super) message_hash: Option<Digest>,
    pub(super) delivery: Delivery,
    /// The fingerprint of the record's envelope, if its signature is valid.
    fingerprint: Option<Digest>,
}

/// One entry with its position, content, listing and pack.
#[derive(Clone, Copy)]
pub(super) struct RecordContext<'a> {
    pub(super) record_ref: RecordRef,
    pub(super) entry: &'a Entry,
    pub(super) content: &'a Content,
    pub(super) listing: EntryListing,
    pub(super) pack: Option<&'a Pack>,
}

impl ParsedEvidence {
    pub(super) fn resolve_files(self, files: &mut FileTable) -> Result<ResolvedEvidence, Refusal> {
        let Self { packs, detached_records, deliveries, messages, committed_hashes, hash_index, unopened_files, notes } =
            self;
        let mut evidence = ResolvedEvidence {
            packs,
            detached_records,
            deliveries,
            messages: Rc::new(messages),
            unopened_files,
            notes,
            ..ResolvedEvidence::default()
        };
        let owned_logs = content::attach_content(&mut evidence, &hash_index, files)?;
        evidence.unused_archives = archive_usage::list_unused_archives(&evidence, &hash_index, files);
        let indexes = case_index::compare_indexes(files, &mut evidence.notes)?;
        evidence.omitted_records = stored_records::find_omitted_records(&evidence, files)?;
        evidence.claims = witness_cache::collect_claims(&evidence.packs, files)?;
        let paths = file_roles::classify_files(&evidence, &committed_hashes, &owned_logs, &indexes, files)?;
        let names = paths.iter().map(|path| split_path(path).1.to_owned()).collect();
        evidence.unreferenced_files = Rc::new(UnreferencedFiles { paths, names });
        Ok(evidence)
    }
}

impl ResolvedEvidence {
    pub(super) fn get_kind(&self) -> Kind {
        if self.packs.is_empty() {
            Kind::SanningHandoff
        } else if self.detached_records.is_empty() && self.packs.iter().all(|pack| pack.bundle.is_standalone()) {
            Kind::SanningBundle
        } else {
            Kind::SanningCase
        }
    }

    /// Every entry of every sealed pack, including exports' sources, followed by the detached records.
    pub(super) fn iter_records(&self) -> impl Iterator<Item = RecordContext<'_>> {
        self.packs
            .iter()
            .enumerate()
            .flat_map(|(index, pack)| pack.iter_records(index))
            .chain(self.iter_detached_records())
    }

    /// Each distinct case id that a sealed declaration or a verified record states. If there is none, the smallest id
    /// that a pack with an invalid seal declares.
    pub(super) fn collect_case_ids(&self) -> Vec<&str> {
        let record_ids =
            self.iter_records().filter_map(|item| item.entry.get_verified_record()?.record.case_id.as_deref());
        let sealed_packs = self.packs.iter().filter(|pack| pack.bundle.is_sealed());
        let mut case_ids: Vec<_> = Vec::new();
        let mut seen_ids = HashSet::default();
        case_ids.extend(
            sealed_packs.flat_map(Pack::iter_declared_case_ids).chain(record_ids).filter(|id| seen_ids.insert(*id)),
        );
        if case_ids.is_empty() {
            case_ids.extend(self.packs.iter().flat_map(Pack::iter_declared_case_ids).min());
        }
        case_ids
    }

    /// Every stamp and checkpoint, with its pack's index.
    pub(super) fn iter_anchors(&self) -> impl Iterator<Item = (usize, &Anchor)> {
        let pack_anchors =
            self.packs.iter().enumerate().filter_map(|(index, pack)| Some((index, pack.bundle.find_inner_anchors()?)));
        pack_anchors.flat_map(|(index, anchors)| anchors.items.iter().map(move |anchor| (index, anchor)))
    }

    /// The envelopes of every record, attached run record and checkpoint.
    pub(super) fn iter_envelopes(&self) -> impl Iterator<Item = &Envelope> {
        let checkpoints = self.iter_anchors().filter_map(|(_, anchor)| anchor.envelope.as_ref());
        let run_records = self.deliveries.iter().flat_map(|source| &source.delivery.run_envelopes);
        self.iter_records().map(|item| &item.entry.envelope).chain(run_records).chain(checkpoints)
    }

    pub(super) fn iter_detached_records(&self) -> impl Iterator<Item = RecordContext<'_>> {
        (0..self.detached_records.len()).filter_map(|record_index| self.get_detached_record(record_index))
    }

    fn get_detached_record(&self, record_index: usize) -> Option<RecordContext<'_>> {
        let DetachedRecord { entry, content, .. } = self.detached_records.get(record_index)?;
        let record_ref = RecordRef { pack_index: None, record_index };
        Some(RecordContext { record_ref, entry, content, listing: EntryListing::default(), pack: None })
    }
}

impl Pack {
    pub(super) fn iter_records(&self, pack_index: usize) -> impl Iterator<Item = RecordContext<'_>> {
        let records = self.bundle.find_inner_records();
        self.get_entries().iter().zip(&self.contents).enumerate().map(move |(record_index, (entry, content))| {
            RecordContext {
                record_ref: RecordRef { pack_index: Some(pack_index), record_index },
                entry,
                content,
                listing: records.map(|records| records.declaration.get_listing(record_index)).unwrap_or_default(),
                pack: Some(self),
            }
        })
    }

    /// The case id that its declaration, or its source's, states.
    pub(super) fn iter_declared_case_ids(&self) -> impl Iterator<Item = &str> {
        self.bundle.iter_layers().filter_map(|bundle| bundle.declared_case_id.as_deref())
    }

    fn get_entries(&self) -> &[Entry] {
        self.bundle.find_inner_records().map_or(&[], |records| &records.entries)
    }
}

impl<'a> RecordContext<'a> {
    /// The stamp or checkpoint that its inclusion proof resolves to.
    pub(super) fn get_anchor(&self) -> Option<&'a Anchor> {
        self.pack?.bundle.find_inner_anchors()?.items.get(self.entry.inclusion?.ok()?.anchor_index)
    }

    /// Whether the sealed content or the log matches the commitment. `None` without content or a commitment.
    pub(super) fn check_content(&self) -> Option<bool> {
        self.entry.check_content(self.content.log.as_ref().map(|log| &log.hash))
    }

    /// The case id that it states, or else the one that its pack declares.
    pub(super) fn get_case_id(&self) -> Option<&'a str> {
        let stated_id = self.entry.record.as_ref().and_then(|fields| fields.case_id.as_deref());
        stated_id.or_else(|| self.pack?.iter_declared_case_ids().next())
    }

    /// Whether it takes part in pairing. An export's records do not.
    pub(super) fn is_in_case(&self) -> bool {
        self.pack.is_none_or(|pack| pack.bundle.get_records().is_some())
    }
}

/// Finds the file called `name` in the same directory as `file`.
fn find_sibling_file(files: &FileTable, file: FileId, name: &str) -> Option<FileId> {
    files.find_by_path(&format!("{}{name}", split_path(files.get_path(file)).0))
}
