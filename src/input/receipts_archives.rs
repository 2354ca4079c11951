//! Finds the receipts archives among the files: log stores, `logs/` directories outside packs, and empty archives.

use super::{DirectoryKind, FileId, FileKind, FileTable, paths};
use crate::util::hash_table::HashMap;
use crate::util::path::split_path;
use crate::util::sort::sort_stable;

impl FileTable {
    /// Returns the sorted display names of the receipts archives in which no file satisfies `is_used`.
    pub(crate) fn list_unused_archives(&self, is_used: &dyn Fn(FileId) -> bool) -> Vec<String> {
        let mut usage_by_path: HashMap<&str, bool> = HashMap::default();
        for id in self.iter_ids() {
            if let Some(path) = self.find_archive_path(id) {
                *usage_by_path.entry(path).or_default() |= is_used(id);
            }
        }
        let unused_paths = usage_by_path.into_iter().filter(|(_, is_used)| !is_used).map(|(path, _)| path);
        let mut unused_paths: Vec<_> = unused_paths.collect();
        sort_stable(&mut unused_paths, &Ord::cmp);
        let format_name = |path: &str| match path.trim_end_matches('/') {
            "" => "the log store".to_owned(),
            path => paths::format_path(path),
        };
        unused_paths.into_iter().map(format_name).collect()
    }

    /// Returns the path of the receipts archive that file `id` is, or is a member of.
    fn find_archive_path(&self, id: FileId) -> Option<&str> {
        let file = self.get_file(id)?;
        let is_system_file = |entry| self.get_kind(entry) == FileKind::SystemFile;
        match (self.get_kind(id), file.directory_kind) {
            (FileKind::SystemFile, _) | (_, DirectoryKind::PackLogs) => None,
            (_, DirectoryKind::LogStore) => paths::iter_log_store_candidates(&file.path).last(),
            _ if paths::is_event_log(&file.path) => Some(split_path(&file.path).0),
            _ if self.is_content(id) => None,
            (FileKind::Container, _) => {
                self.find_by_prefix(&format!("{}/", file.path)).all(is_system_file).then_some(file.path.as_str())
            }
            (FileKind::Evidence(artifact), _) if artifact.get_family().is_none() => Some(file.path.as_str()),
            _ => None,
        }
    }
}
