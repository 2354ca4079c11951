//! Finds the receipts archives that hold nothing that the evidence lacks.

use super::ResolvedEvidence;
use super::content::FileHashIndex;
use crate::crypto::Digest;
use crate::input::{FileId, FileTable};
use crate::util::hash_table::HashSet;

/// Usage is decided by hash, so each of two archives that hold the same missing content counts as used.
pub(super) fn list_unused_archives(
    evidence: &ResolvedEvidence,
    hash_index: &FileHashIndex,
    files: &FileTable,
) -> Vec<String> {
    let completed_entries = (evidence.completed_from_archive.iter())
        .filter_map(|item| evidence.packs.get(item.pack_index)?.get_entries().get(item.record_index));
    let entries = completed_entries.chain(evidence.detached_records.iter().map(|record| &record.entry));
    let mut required_hashes: HashSet<Digest> =
        entries.flat_map(|entry| entry.commitment.get_hashes()).copied().collect();
    let commitments = evidence.iter_records().flat_map(|record| record.entry.commitment.get_hashes());
    let described_files = commitments.filter_map(|hash| evidence.messages.get_described_files(hash)).flatten();
    required_hashes.extend(described_files.map(|file| file.sha256.0));
    let used_files: HashSet<FileId> =
        hash_index.iter_files().filter(|(_, hash)| required_hashes.contains(hash)).map(|(file, _)| file).collect();
    files.list_unused_archives(&|file| used_files.contains(&file))
}
