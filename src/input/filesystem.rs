//! Creates inputs from files and directories. This is the only I/O in the library, and `check` never calls it.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::error::InputError;
use super::{Input, Source, limits, paths};
use crate::report::{PackagingNote, Refusal};

/// Reopened for each block, so that any number of files needs one file descriptor.
struct DiskFile {
    path: PathBuf,
    size: u64,
}

impl Source for DiskFile {
    fn get_size(&self) -> u64 {
        self.size
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let mut file = fs::File::open(&self.path)?;
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }
}

impl Input {
    /// Lists the files at `paths`, recursing into directories. Empty directories, and links
    /// inside a directory, are noted and not read.
    ///
    /// Names are relative to the common ancestor of `paths`, so a report does not reveal the user's absolute paths.
    ///
    /// # Errors
    ///
    /// If a path cannot be read, or is neither a file nor a directory.
    pub fn from_paths(paths: &[impl AsRef<Path>]) -> Result<Vec<Self>, Refusal> {
        let roots = paths
            .iter()
            .map(|path| resolve_root(path.as_ref()).map_err(|error| build_read_refusal(path.as_ref(), &error)));
        let roots = roots.collect::<Result<Vec<_>, _>>()?;
        let is_common_ancestor =
            |directory: &&Path| roots.iter().all(|root| root != directory && root.starts_with(directory));
        let common_ancestor =
            roots.first().and_then(|root| root.ancestors().find(is_common_ancestor)).unwrap_or(Path::new(""));
        let mut inputs = Vec::new();
        for root in &roots {
            for entry in WalkDir::new(root) {
                let entry = entry
                    .map_err(|error| build_read_refusal(error.path().unwrap_or(root), get_error_source(&error)))?;
                let path = entry.path();
                let metadata = if entry.depth() == 0 { fs::metadata(path) } else { fs::symlink_metadata(path) };
                let metadata = metadata.map_err(|error| build_read_refusal(path, &error))?;
                let name = paths::normalise_path(
                    path.strip_prefix(common_ancestor).unwrap_or(path).as_os_str().as_encoded_bytes(),
                );
                if inputs.len() > limits::MAX_ENTRIES {
                    return Err(InputError::TooManyEntries.to_refusal(&root.to_string_lossy(), None));
                } else if metadata.is_file() {
                    inputs.push(Self::from_thread_safe_source(
                        name,
                        DiskFile { size: metadata.len(), path: entry.into_path() },
                    ));
                } else if !metadata.is_dir() {
                    inputs.push(Self { name, source: Err(PackagingNote::LinkNotFollowed) });
                } else if is_empty_directory(path) && (entry.depth() == 0 || !is_in_pack_or_log_store(path)) {
                    inputs.push(Self { name, source: Err(PackagingNote::EmptyDirectory) });
                }
            }
        }
        if inputs.iter().all(|input| matches!(input.source, Err(PackagingNote::EmptyDirectory))) {
            inputs.clear();
        }
        Ok(inputs)
    }
}

fn is_empty_directory(path: &Path) -> bool {
    fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
}

/// A pack or a log store may have empty directories, such as the `logs` of a pack that withholds its content.
fn is_in_pack_or_log_store(path: &Path) -> bool {
    ["bundle.json", paths::LOG_STORE_MARKER].iter().any(|name| path.with_file_name(name).is_file())
}

fn resolve_root(path: &Path) -> io::Result<PathBuf> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() && !metadata.is_dir() {
        return Err(io::Error::other("it is a pipe or a device, not a file or a directory"));
    }
    // Canonicalise only the parent directory, so that a link passed as `path` keeps its own name.
    let path = std::path::absolute(path)?;
    match (path.parent(), path.file_name()) {
        (Some(directory), Some(name)) => Ok(directory.canonicalize()?.join(name)),
        _ => path.canonicalize(),
    }
}

fn get_error_source(error: &walkdir::Error) -> &dyn std::error::Error {
    std::error::Error::source(error).unwrap_or(error)
}

fn build_read_refusal(path: &Path, error: &dyn std::error::Error) -> Refusal {
    let name = path.to_string_lossy();
    InputError::ReadFailed(error.to_string()).to_refusal(&name, Some(&name))
}
