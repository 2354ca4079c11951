//! A sample's files, with each zip archive opened as a directory, so that any file can be read or replaced by path.

use std::io::Read as _;

use flate2::bufread::DeflateDecoder;
use rawzip::ZipArchive;
use serde_json::Value;

use crate::lab::File;

/// The files of a sample. It reads only archives that the lab wrote, so it applies no resource limits.
#[derive(Clone)]
pub(super) struct FileTree(Vec<Node>);

#[derive(Clone)]
struct Node {
    file: File,
    /// The entries of `file`, if it is a zip archive.
    entries: Option<FileTree>,
    is_modified: bool,
}

impl FileTree {
    pub fn from_files(files: Vec<File>) -> Self {
        let open_file = |file: File| Node {
            entries: read_zip_entries(&file.bytes).map(Self::from_files),
            file,
            is_modified: false,
        };
        Self(files.into_iter().map(open_file).collect())
    }

    /// Returns the path and content of every file that is not an archive. An entry's path starts with its archive's.
    pub fn list_files(&self) -> Vec<(String, &[u8])> {
        let mut files = Vec::new();
        for Node { file, entries, .. } in &self.0 {
            match entries {
                Some(entries) => files.extend(
                    entries.list_files().into_iter().map(|(path, bytes)| (format!("{}/{path}", file.name), bytes)),
                ),
                None => files.push((file.name.clone(), file.bytes.as_slice())),
            }
        }
        files
    }

    /// Parses the file at `path`. Returns `null` if it is absent or is not JSON.
    pub fn read_json(&self, path: &str) -> Value {
        let file = self.list_files().into_iter().find(|(file_path, _)| file_path == path);
        file.and_then(|(_, bytes)| serde_json::from_slice(bytes).ok()).unwrap_or_default()
    }

    /// Replaces the content of the file at `path`, if there is one.
    pub fn write_file(&mut self, path: &str, bytes: &[u8]) {
        for Node { file, entries, is_modified } in &mut self.0 {
            let entry_path = path.strip_prefix(&file.name).and_then(|suffix| suffix.strip_prefix('/'));
            if let (Some(entries), Some(entry_path)) = (entries, entry_path) {
                entries.write_file(entry_path, bytes);
                *is_modified = true;
            } else if file.name == path {
                file.bytes = bytes.to_vec();
            }
        }
    }

    /// Parses the file at `path`, applies `edit_document`, and writes the result with indentation.
    pub fn edit_json(&mut self, path: &str, edit_document: impl FnOnce(&mut Value)) {
        let mut document = self.read_json(path);
        edit_document(&mut document);
        self.write_file(path, format!("{document:#}").as_bytes());
    }

    /// Rebuilds the archives that were modified. Every other file keeps its bytes.
    pub fn into_files(self) -> Vec<File> {
        let close_node = |node: Node| match node.entries {
            Some(entries) if node.is_modified => File::build_zip(node.file.name, &entries.into_files()),
            _ => node.file,
        };
        self.0.into_iter().map(close_node).collect()
    }
}

/// Returns the entries of an archive from [`File::build_zip`], or `None` if `bytes` is anything else.
fn read_zip_entries(bytes: &[u8]) -> Option<Vec<File>> {
    let archive = ZipArchive::from_slice(bytes.starts_with(b"PK").then_some(bytes)?).ok()?;
    let (mut headers, mut entries) = (archive.entries(), Vec::new());
    while let Some(header) = headers.next_entry().ok()? {
        let mut content = Vec::new();
        DeflateDecoder::new(archive.get_entry(header.wayfinder()).ok()?.data()).read_to_end(&mut content).ok()?;
        entries.push(File::new(String::from_utf8_lossy(header.file_path().as_ref()), content));
    }
    Some(entries)
}
