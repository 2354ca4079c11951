//! Atomic file output: data goes to a temporary file in the destination's directory, which is then renamed.

use std::fs;
use std::io::{self, Write as _};
use std::path::{Component, Path};

use tempfile::NamedTempFile;

use super::File;

/// Writes the files under `directory`, creating directories as needed and replacing files of the same name.
///
/// # Errors
///
/// If a file cannot be written. That file keeps its previous content.
pub fn write_files(files: &[File], directory: &Path) -> io::Result<()> {
    files.iter().try_for_each(|file| {
        let path = directory.join(&file.name);
        fs::create_dir_all(get_parent_directory(&path))?;
        replace_file(&path, &file.bytes)
    })
}

/// Writes the files under `directory`, creating directories as needed. It never replaces a file.
///
/// # Errors
///
/// If a destination exists or a file cannot be written. No file is renamed until all have been written.
pub fn create_files(files: &[File], directory: &Path) -> io::Result<()> {
    // Creating `new` would make `new/..` resolve to a directory that the caller could not inspect.
    if directory.ancestors().any(|path| path.ends_with(Component::ParentDir) && !path.exists()) {
        return Err(io::Error::new(io::ErrorKind::NotFound, "`..` follows a directory that does not exist"));
    }
    let mut staged_files = Vec::with_capacity(files.len());
    for file in files {
        let path = directory.join(&file.name);
        if path.symlink_metadata().is_ok() {
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, format!("{} already exists", path.display())));
        }
        fs::create_dir_all(get_parent_directory(&path))?;
        staged_files.push((write_temporary_file(&path, &file.bytes, None)?.into_temp_path(), path));
    }
    staged_files.into_iter().try_for_each(|(temporary, path)| Ok(temporary.persist_noclobber(path)?))
}

/// Creates or replaces the file at `path`. A symbolic link is followed, and an existing file's permissions are preserved.
///
/// # Errors
///
/// If the file or its directory is not writable, or the write fails. The file then keeps its previous content.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Ok(metadata) = fs::metadata(path) else {
        return Ok(write_temporary_file(path, bytes, None)?.into_temp_path().persist(path)?);
    };
    // A rename ignores the destination's permissions, so opening it is the access check.
    let mut destination = fs::OpenOptions::new().write(true).open(path)?;
    if !metadata.is_file() {
        // A device or a pipe, such as /dev/stdout, has no content to preserve and must not be renamed over.
        return destination.write_all(bytes);
    }
    drop(destination);
    let path = path.canonicalize()?;
    let temporary = write_temporary_file(&path, bytes, Some(metadata.permissions()))?;
    temporary.as_file().sync_all()?;
    Ok(temporary.into_temp_path().persist(path)?)
}

/// Without `permissions`, the file gets the mode of any new file under the umask.
fn write_temporary_file(
    destination: &Path,
    bytes: &[u8],
    permissions: Option<fs::Permissions>,
) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if permissions.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut temporary = builder.prefix(".handoff-check-").tempfile_in(get_parent_directory(destination))?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    Ok(temporary)
}

fn get_parent_directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
