//! Resolves each record's content: by name in its pack's `logs/`, or else by hash in the receipts archive.

use super::{Pack, ResolvedEvidence};
use crate::crypto::{Digest, compute_sha256};
use crate::evaluation::reencoding;
use crate::input::{FileId, FileKind, FileTable};
use crate::report::{ArchiveUse, CaseNote, Note, Refusal};
use crate::sanning::parse::entry::Entry;
use crate::util::hash_table::{HashMap, HashSet};
use crate::util::hex::decode_hex_array;
use crate::util::path::split_path;
use crate::util::sort::sort_stable;
use crate::util::text::{format_count, truncate_text};

/// The resolved content of one record.
#[derive(Default)]
pub(crate) struct Content {
    /// Its log file, or the archive file that replaces it.
    pub(crate) log: Option<Log>,
    /// Whether a file with a matching hash is present, for a record that expects no log.
    pub(crate) has_external_match: bool,
}

pub(crate) struct Log {
    pub(crate) hash: Digest,
    /// Set if `hash` does not match the record's commitment.
    pub(crate) mismatch: Option<Box<Mismatch>>,
}

pub(crate) struct Mismatch {
    pub(crate) path: String,
    /// The re-encoding that fully explains the mismatch, if any.
    pub(crate) reencoding: Option<&'static str>,
}

/// Every file by its SHA-256.
#[derive(Default)]
pub(crate) struct FileHashIndex {
    files: Vec<(FileId, Digest)>,
    first_file_by_hash: HashMap<Digest, FileId>,
    /// Evidence that is inside a container or is oversized, hashed on demand: a large bundle costs a tenth of a check
    /// and is rarely needed.
    unhashed_files: Vec<FileId>,
}

impl FileHashIndex {
    pub(super) fn new(files: &mut FileTable) -> Result<Self, Refusal> {
        let mut hash_index = Self::default();
        for file in files.iter_ids() {
            match files.get_kind(file) {
                FileKind::SystemFile => {}
                FileKind::Evidence(_) if files.get_container(file).is_some() => hash_index.unhashed_files.push(file),
                FileKind::Unreadable if files.is_oversized(file) => hash_index.unhashed_files.push(file),
                _ => hash_index.add_file(file, files.get_sha256(file)?),
            }
        }
        Ok(hash_index)
    }

    /// Hashes `unhashed_files` if any of `required_hashes` has no match yet.
    pub(super) fn hash_remaining_files(
        &mut self,
        required_hashes: &HashSet<Digest>,
        files: &mut FileTable,
    ) -> Result<(), Refusal> {
        if !self.unhashed_files.is_empty()
            && required_hashes.iter().any(|hash| !self.first_file_by_hash.contains_key(hash))
        {
            for file in std::mem::take(&mut self.unhashed_files) {
                self.add_file(file, files.get_sha256(file)?);
            }
        }
        Ok(())
    }

    fn add_file(&mut self, file: FileId, hash: Digest) {
        self.files.push((file, hash));
        self.first_file_by_hash.entry(hash).or_insert(file);
    }

    pub(super) fn find_file(&self, hash: &Digest) -> Option<FileId> {
        self.first_file_by_hash.get(hash).copied()
    }

    pub(super) fn iter_files(&self) -> impl Iterator<Item = (FileId, Digest)> {
        self.files.iter().copied()
    }
}

/// Resolves every record's content. Returns the files that a pack owns as logs.
pub(super) fn attach_content(
    evidence: &mut ResolvedEvidence,
    hash_index: &FileHashIndex,
    files: &mut FileTable,
) -> Result<HashSet<FileId>, Refusal> {
    let owned_logs = attach_logs(&mut evidence.packs, files)?;
    // Exclude other packs' logs from the archive: their owner did not disclose them for this pack.
    let mut archive: HashMap<Digest, FileId> = HashMap::default();
    for (file, hash) in hash_index.iter_files().filter(|(file, _)| !owned_logs.contains(file)) {
        archive.entry(hash).or_insert(file);
    }
    let mut missing_hashes = HashSet::default();
    for (pack_index, pack) in evidence.packs.iter_mut().enumerate() {
        let Some(records) = pack.bundle.find_inner_records() else { continue };
        let previous_count = evidence.completed_from_archive.len();
        for (record_index, (entry, content)) in records.entries.iter().zip(&mut pack.contents).enumerate() {
            if content.log.is_some() || !entry.envelope.is_valid() {
                continue;
            }
            let is_withheld = records.declaration.get_listing(record_index).is_withheld;
            let find_content =
                |hash: &Digest| if is_withheld { hash_index.find_file(hash) } else { archive.get(hash).copied() };
            let matching_file =
                entry.commitment.get_hashes().iter().find_map(|hash| Some((*hash, find_content(hash)?)));
            let Some((hash, file)) = matching_file.filter(|_| entry.get_id().is_some()) else {
                missing_hashes.extend(entry.commitment.get_hashes().iter().copied());
                continue;
            };
            *content = Content {
                log: (!is_withheld).then_some(Log { hash, mismatch: None }),
                has_external_match: is_withheld,
            };
            evidence.completed_from_archive.push(ArchiveUse {
                pack_index,
                record_index,
                file: truncate_text(files.get_path(file)),
            });
        }
        if let count @ 1.. = evidence.completed_from_archive.len() - previous_count {
            let detail =
                format!("The content of {} of {} was found by its hash.", format_count(count, "record"), pack.name);
            evidence
                .notes
                .push(Note { pack_index: Some(pack_index), ..Note::new(CaseNote::CompletedFromArchive, detail) });
        }
    }
    let is_present =
        |hash: &Digest| hash_index.find_file(hash).is_some() || evidence.messages.get_described_files(hash).is_some();
    for record in &mut evidence.detached_records {
        record.content.has_external_match = record.entry.commitment.get_hashes().iter().any(is_present);
    }
    for (file, _) in hash_index.iter_files() {
        let filename_hash =
            decode_hex_array(split_path(files.get_path(file)).1).filter(|hash| missing_hashes.remove(hash));
        if let Some(hash) = filename_hash {
            let Mismatch { path, reencoding } = Mismatch::diagnose_file(file, &[hash], files)?;
            let detail = format!(
                "{path} does not have the hash it is named for.{}",
                reencoding::format_reencoding_hint(reencoding)
            );
            evidence.notes.push(Note::new(CaseNote::ArchiveFileDiffers, detail));
        }
    }
    Ok(owned_logs)
}

/// The only pack in a directory owns all of its `logs/`. A directory that several bundles share, or the input root, may
/// be an archive, so there a pack claims only the logs that it expects.
fn attach_logs(packs: &mut [Pack], files: &mut FileTable) -> Result<HashSet<FileId>, Refusal> {
    let mut packs_by_directory: HashMap<String, Vec<usize>> = HashMap::default();
    for (index, pack) in packs.iter_mut().enumerate() {
        pack.contents = pack.get_entries().iter().map(|_| Content::default()).collect();
        for file in &pack.bundle_files {
            packs_by_directory.entry(split_path(files.get_path(*file)).0.to_owned()).or_default().push(index);
        }
    }
    let mut packs_by_directory: Vec<_> = packs_by_directory.into_iter().collect();
    sort_stable(&mut packs_by_directory, &Ord::cmp);
    let (mut owned_logs, mut record_ids) = (HashSet::default(), None);
    for (directory, mut owner_indices) in packs_by_directory {
        owner_indices.dedup();
        let prefix = format!("{directory}logs/");
        let parse_log_entry = |file: FileId| {
            let id = files.get_path(file).strip_prefix(&prefix)?.strip_suffix(".json")?;
            (!id.contains('/') && files.get_kind(file) != FileKind::SystemFile).then(|| (id.to_owned(), file))
        };
        let logs: HashMap<String, FileId> = files.find_by_prefix(&prefix).filter_map(parse_log_entry).collect();
        let is_shared = directory.is_empty() || owner_indices.len() > 1;
        let mut has_claimed_logs = false;
        for owner_index in &owner_indices {
            if let Some(pack) = packs.get_mut(*owner_index) {
                has_claimed_logs |= pack.claim_logs(&logs, is_shared, directory.is_empty(), &mut owned_logs, files)?;
            }
        }
        let mut unreferenced_logs: Vec<FileId> =
            logs.values().filter(|file| !owned_logs.contains(file)).copied().collect();
        if is_shared && !unreferenced_logs.is_empty() {
            let record_ids: &HashSet<String> = record_ids.get_or_insert_with(|| {
                packs.iter().flat_map(Pack::get_entries).filter_map(Entry::get_id).map(str::to_owned).collect()
            });
            let referenced_logs: HashSet<_> =
                logs.iter().filter(|(id, _)| record_ids.contains(*id)).map(|(_, file)| file).collect();
            unreferenced_logs.retain(|file| has_claimed_logs && !referenced_logs.contains(file));
        }
        if let Some(pack) = owner_indices.first().and_then(|owner_index| packs.get_mut(*owner_index)) {
            sort_stable(&mut unreferenced_logs, &Ord::cmp);
            pack.unreferenced_logs.extend(unreferenced_logs.iter().map(|file| truncate_text(files.get_path(*file))));
            owned_logs.extend(unreferenced_logs);
        }
    }
    Ok(owned_logs)
}

impl Pack {
    /// Returns whether it claimed any log. If a log has two copies, a mismatching copy is the one reported.
    fn claim_logs(
        &mut self,
        logs: &HashMap<String, FileId>,
        is_shared: bool,
        is_top_level: bool,
        owned_logs: &mut HashSet<FileId>,
        files: &mut FileTable,
    ) -> Result<bool, Refusal> {
        let Some(records) = self.bundle.find_inner_records() else { return Ok(false) };
        let mut has_claimed_logs = false;
        for (index, (entry, content)) in records.entries.iter().zip(&mut self.contents).enumerate() {
            let is_expected = !(is_shared && records.declaration.get_listing(index).is_withheld);
            let Some(&file) = entry.get_id().and_then(|id| logs.get(id)) else { continue };
            // A second bundle added to a pack's directory must not hide a log that has the wrong hash.
            if !is_expected && (is_top_level || entry.check_content(Some(&files.get_sha256(file)?)) != Some(false)) {
                continue;
            }
            has_claimed_logs = true;
            owned_logs.insert(file);
            if content.log.as_ref().is_none_or(|log| log.mismatch.is_none()) {
                content.log = Some(Log::load_log(file, entry, files)?);
            }
        }
        Ok(has_claimed_logs)
    }
}

impl Log {
    fn load_log(file: FileId, entry: &Entry, files: &mut FileTable) -> Result<Self, Refusal> {
        let hash = files.get_sha256(file)?;
        let is_mismatch = entry.check_content(Some(&hash)) == Some(false);
        let mismatch =
            is_mismatch.then(|| Mismatch::diagnose_file(file, entry.commitment.get_hashes(), files)).transpose()?;
        Ok(Self { hash, mismatch: mismatch.map(Box::new) })
    }
}

impl Mismatch {
    fn diagnose_file(file: FileId, expected_hashes: &[Digest], files: &mut FileTable) -> Result<Self, Refusal> {
        let bytes = (files.get_size(file) <= reencoding::MAX_BYTES).then(|| files.read_bytes(file)).transpose()?;
        let reencoding = bytes.and_then(|bytes| {
            reencoding::detect_reencoding(&bytes, &|bytes| expected_hashes.contains(&compute_sha256(bytes)))
        });
        Ok(Self { path: truncate_text(files.get_path(file)), reencoding })
    }
}
