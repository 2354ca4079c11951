//! Keeps the command's output from destroying files.

use std::path::{Path, PathBuf};

use handoff_check::Refusal;
use handoff_check::report::RefusalCode;
use same_file::Handle;

/// Refuses an existing `output_path` that is one of `input_paths` or is a descendant of one, under any alias.
///
/// Each of `input_paths` must be a regular file or a directory, since opening a pipe blocks.
pub fn reject_input_as_output(
    option: &str,
    output_path: &Path,
    input_paths: &[impl AsRef<Path>],
) -> Result<(), Refusal> {
    if !output_path.is_file() {
        return Ok(());
    }
    // If `output_path` is a symbolic link, both its target and its own directory count.
    let link_directory = std::path::absolute(output_path).ok().and_then(|path| path.parent()?.canonicalize().ok());
    let locations: Vec<PathBuf> = output_path.canonicalize().into_iter().chain(link_directory).collect();
    let ancestors = locations.iter().flat_map(|location| location.ancestors());
    let handles: Vec<_> = ancestors.flat_map(Handle::from_path).collect();
    let contains_output = |path: &&Path| Handle::from_path(path).is_ok_and(|handle| handles.contains(&handle));
    let Some(input_path) = input_paths.iter().map(AsRef::as_ref).find(contains_output) else { return Ok(()) };
    let message = format!(
        "{} is part of the input {}, so it was not replaced. Give {option} a path outside the inputs.",
        output_path.display(),
        input_path.display()
    );
    Err(Refusal::new(RefusalCode::WriteFailed, message))
}

/// Whether two paths, which need not exist, name one entry of one directory.
pub fn is_same_path(left_path: &Path, right_path: &Path) -> bool {
    let resolve_directory = |path: &Path| std::path::absolute(path).ok()?.parent()?.canonicalize().ok();
    left_path.file_name() == right_path.file_name() && resolve_directory(left_path) == resolve_directory(right_path)
}

/// Makes a write past `ulimit -f` return an error. By default SIGXFSZ ends the process and leaves the temporary file.
pub fn handle_file_size_signal() {
    // If registration fails, the destination is still intact after the signal.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}
