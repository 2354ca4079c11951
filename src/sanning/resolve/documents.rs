//! Parses each Sanning document once, and determines which of them are evidence.

use super::bundle_parser::{BundleParser, ParsedBundle};
use super::content::{Content, FileHashIndex};
use super::{DeliveredFile, DetachedRecord, MessageStore, Pack, UnopenedFile};
use crate::crypto::Digest;
use crate::crypto::ed25519::Verifier;
use crate::input::{Artifact, FileId, FileKind, FileTable, Progress};
use crate::json::Value;
use crate::report::{CaseNote, Note, Refusal};
use crate::sanning::parse::delivery::read_deliveries;
use crate::sanning::parse::entry::Entry;
use crate::util::hash_table::{HashMap, HashSet};
use crate::util::path::split_path;
use crate::util::text::truncate_text;

/// The distinct Sanning evidence among some files.
#[derive(Default)]
pub(crate) struct ParsedEvidence {
    pub(super) packs: Vec<Pack>,
    pub(super) detached_records: Vec<DetachedRecord>,
    pub(super) deliveries: Vec<DeliveredFile>,
    pub(super) messages: MessageStore,
    /// Every hash that a signed record commits to, directly or through a message.
    pub(super) committed_hashes: HashSet<Digest>,
    pub(super) hash_index: FileHashIndex,
    pub(super) unopened_files: Vec<UnopenedFile>,
    pub(super) notes: Vec<Note>,
}

pub(crate) fn parse_evidence(
    files: &mut FileTable,
    parser: &BundleParser<'_>,
    report_progress: &mut dyn FnMut(Progress),
) -> Result<ParsedEvidence, Refusal> {
    let mut evidence = ParsedEvidence::default();
    let mut identities = Vec::new();
    for (file, ParsedBundle { bundle, identity }) in parser.parse_bundles(files, report_progress)? {
        identities.push(identity);
        evidence.packs.push(Pack {
            name: get_pack_name(files.get_path(file)),
            has_co_signatures: bundle.has_co_signatures,
            bundle,
            bundle_files: vec![file],
            contents: Vec::new(),
            unreferenced_logs: Vec::new(),
        });
    }
    evidence.read_handoff_files(files)?;
    if !identities.is_empty() || !evidence.detached_records.is_empty() {
        evidence.find_commitments(files)?;
        evidence.mark_content_files(files);
        evidence.merge_packs(identities, files);
        evidence.remove_duplicate_records(files);
    }
    Ok(evidence)
}

impl ParsedEvidence {
    /// If `should_redact`, drops the content of messages before evaluation, so that no sentence can quote it.
    pub(in crate::sanning) fn apply_redaction(mut self, should_redact: bool) -> Self {
        if should_redact {
            self.messages.redact_content();
        }
        self
    }

    /// Whether any pack is an export.
    pub(crate) fn has_export(&self) -> bool {
        self.packs.iter().any(|pack| pack.bundle.get_export().is_some())
    }

    fn read_handoff_files(&mut self, files: &mut FileTable) -> Result<(), Refusal> {
        let mut verifier = Verifier::default();
        for file in files.iter_ids() {
            if files.get_kind(file) == FileKind::Evidence(Artifact::HandoffRecord)
                && let Some(text) = files.read_text(file)?
                && let Some(document) = files.parse_json(file, &text)
            {
                self.add_deliveries(file, document.get_root(), &mut verifier, files);
            }
        }
        Ok(())
    }

    fn add_deliveries(&mut self, file: FileId, root: Value<'_>, verifier: &mut Verifier, files: &mut FileTable) {
        let Ok(deliveries) = read_deliveries(root, verifier) else {
            return files.mark_unsupported_attachment(file);
        };
        for (entry, delivery) in deliveries {
            let handoff = entry.get_verified_record().and_then(|signed| signed.record.get_valid_handoff());
            let message_hash = handoff.filter(|_| delivery.is_attachment).map(|handoff| handoff.message_hash);
            self.deliveries.push(DeliveredFile {
                file,
                path: truncate_text(files.get_path(file)),
                message_hash,
                delivery,
                fingerprint: entry.envelope.get_fingerprint(),
            });
            self.detached_records.push(DetachedRecord { file, entry, content: Content::default() });
        }
    }

    fn find_commitments(&mut self, files: &mut FileTable) -> Result<(), Refusal> {
        let detached_entries = self.detached_records.iter().map(|record| &record.entry);
        let entries = self.packs.iter().flat_map(Pack::get_entries).chain(detached_entries.clone());
        let valid_entries: Vec<_> = entries.filter(|entry| entry.envelope.is_valid()).collect();
        self.committed_hashes = valid_entries.iter().flat_map(|entry| entry.commitment.get_hashes()).copied().collect();
        self.hash_index = FileHashIndex::new(files)?;
        self.hash_index.hash_remaining_files(&self.committed_hashes, files)?;
        self.messages = MessageStore::load_messages(&valid_entries, &self.hash_index, files)?;
        let bodies = self.deliveries.iter().filter_map(|source| source.delivery.body.as_deref());
        self.committed_hashes.extend(self.deliveries.iter().flat_map(|source| &source.delivery.run_content_hashes));
        self.messages.load_reserialized_messages(detached_entries, bodies, &self.hash_index, files)?;
        self.committed_hashes.extend(self.messages.iter_described_files().map(|file| file.sha256.0));
        self.hash_index.hash_remaining_files(&self.committed_hashes, files)?;
        self.messages.match_files(&self.hash_index, files);
        Ok(())
    }

    fn mark_content_files(&mut self, files: &mut FileTable) {
        for (file, hash) in self.hash_index.iter_files() {
            if files.get_kind(file) == FileKind::Data
                || !self.committed_hashes.contains(&hash)
                || files.is_content(file)
            {
                continue;
            }
            files.mark_as_content(file);
            if files.is_content(file) && files.may_be_damaged_evidence(file) {
                self.unopened_files.push(UnopenedFile { path: truncate_text(files.get_path(file)), hash });
            }
        }
    }

    fn merge_packs(&mut self, identities: Vec<Digest>, files: &FileTable) {
        let mut index_by_identity: HashMap<Digest, usize> = HashMap::default();
        let is_evidence = |pack: &Pack| pack.bundle_files.iter().all(|file| !files.is_content(*file));
        for (pack, identity) in std::mem::take(&mut self.packs).into_iter().zip(identities) {
            if !is_evidence(&pack) {
                continue;
            }
            let pack_index = *index_by_identity.entry(identity).or_insert(self.packs.len());
            let Some(first_pack) = self.packs.get_mut(pack_index) else {
                self.packs.push(pack);
                continue;
            };
            let detail = format!("{} holds the same bundle as {}.", pack.name, first_pack.name);
            self.notes.push(Note { pack_index: Some(pack_index), ..Note::new(CaseNote::DuplicatePack, detail) });
            first_pack.bundle_files.extend(pack.bundle_files);
            first_pack.has_co_signatures |= pack.has_co_signatures;
        }
    }

    fn remove_duplicate_records(&mut self, files: &FileTable) {
        let get_fingerprint = |entry: &Entry| entry.get_verified_record().and(entry.envelope.get_fingerprint());
        let pack_records = self
            .packs
            .iter()
            .filter(|_| !self.detached_records.is_empty())
            .filter_map(|pack| pack.bundle.get_records());
        let mut seen_fingerprints: HashSet<Digest> =
            pack_records.flat_map(|records| &records.entries).filter_map(get_fingerprint).collect();
        self.detached_records.retain(|record| !files.is_content(record.file));
        self.deliveries.retain(|source| !files.is_content(source.file));
        self.detached_records.retain(|record| {
            let is_new = get_fingerprint(&record.entry).is_none_or(|fingerprint| seen_fingerprints.insert(fingerprint));
            if !is_new {
                let detail = format!(
                    "The record in {} is already among the others.",
                    truncate_text(files.get_path(record.file))
                );
                self.notes.push(Note::new(CaseNote::DuplicateRecord, detail));
            }
            is_new
        });
    }
}

/// The name of a pack's directory or zip, since every pack's bundle is named `bundle.json`.
fn get_pack_name(path: &str) -> String {
    truncate_text(match split_path(path) {
        (directory, "bundle.json") => directory.strip_suffix('/').unwrap_or(path),
        _ => path,
    })
}
