//! Assigns a role to each file that is not evidence, and finds the unreferenced files.

use super::case_index::INSTRUCTIONS_NAME;
use super::witness_cache::CACHE_NAME;
use super::{ResolvedEvidence, find_sibling_file};
use crate::crypto::Digest;
use crate::input::{FileId, FileKind, FileTable};
use crate::report::{Refusal, TakenFor};
use crate::util::hash_table::HashSet;
use crate::util::path::split_path;
use crate::util::text::truncate_text;

/// Returns the unreferenced files. A container with only unreferenced files, such as a document, counts as one.
pub(super) fn classify_files(
    evidence: &ResolvedEvidence,
    committed_hashes: &HashSet<Digest>,
    owned_logs: &HashSet<FileId>,
    indexes: &[FileId],
    files: &mut FileTable,
) -> Result<Vec<String>, Refusal> {
    let iter_bundle_files = || evidence.packs.iter().flat_map(|pack| &pack.bundle_files);
    let mut pack_files: HashSet<FileId> = indexes.iter().copied().collect();
    pack_files.extend(indexes.iter().filter_map(|index| find_sibling_file(files, *index, INSTRUCTIONS_NAME)));
    pack_files.extend(iter_bundle_files().filter_map(|bundle| find_sibling_file(files, *bundle, CACHE_NAME)));
    let reserialized_files: HashSet<FileId> = evidence.messages.reserialized_files.iter().copied().collect();

    let (mut unreferenced_files, mut used_containers) = (Vec::new(), HashSet::default());
    for file in files.iter_ids() {
        let is_in_logs = |files: &FileTable| split_path(files.get_path(file)).0.rsplit('/').nth(1) == Some("logs");
        let role = match files.get_kind(file) {
            _ if files.is_content(file) => Some(TakenFor::Content),
            FileKind::SystemFile | FileKind::Container | FileKind::Unreadable => continue,
            FileKind::Evidence(_) => None,
            FileKind::Data if owned_logs.contains(&file) || pack_files.contains(&file) => Some(TakenFor::Pack),
            FileKind::Data if files.is_in_log_store(file) || is_in_logs(files) => Some(TakenFor::ReceiptsArchive),
            FileKind::Data
                if committed_hashes.contains(&files.get_sha256(file)?) || reserialized_files.contains(&file) =>
            {
                Some(TakenFor::Content)
            }
            // The note on its path already reports that it is outside its pack.
            FileKind::Data if files.is_outside_archive(file) => continue,
            FileKind::Data => {
                unreferenced_files.push(file);
                continue;
            }
        };
        if let Some(role) = role {
            files.set_role(file, role);
        }
        used_containers.extend(std::iter::successors(files.get_container(file), |child| files.get_container(*child)));
    }
    let find_outermost_unused = |file: FileId| {
        let find_unused_container =
            |child: &FileId| files.get_container(*child).filter(|parent| !used_containers.contains(parent));
        std::iter::successors(Some(file), find_unused_container).last()
    };
    let mut unreferenced_files: Vec<FileId> =
        unreferenced_files.into_iter().filter_map(find_outermost_unused).collect();
    unreferenced_files.dedup();
    Ok(unreferenced_files.into_iter().map(|file| truncate_text(files.get_path(file))).collect())
}
