//! Path normalisation and classification by name. Paths are only labels here: none is resolved or opened.

use crate::util::hex::decode_lower_hex_array;
use crate::util::path::split_path;
use crate::util::text::format_list;

pub(super) const LOG_STORE_MARKER: &str = "sanning-logstore.json";
const LOG_STORE_DIRECTORIES: [&str; 4] = ["content/", "events/", "records/", "envelopes/"];

/// Joins the components of `name` with `/`. Invalid UTF-8 bytes become `%XX`, so that distinct names stay distinct.
pub(super) fn normalise_path(name: &[u8]) -> String {
    let mut path = String::with_capacity(name.len());
    for component in
        name.split(|byte| matches!(byte, b'/' | b'\\')).filter(|component| !matches!(*component, b"" | b"."))
    {
        if !path.is_empty() {
            path.push('/');
        }
        for chunk in component.utf8_chunks() {
            path.push_str(chunk.valid());
            path.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02x}")));
        }
    }
    if path.is_empty() { "unnamed".into() } else { path }
}

/// Whether extracting an entry called `name` could write outside the destination directory.
pub(super) fn is_outside_archive(name: &[u8]) -> bool {
    let is_separator = |byte: &u8| matches!(byte, b'/' | b'\\');
    name.first().is_some_and(is_separator) || name.split(is_separator).any(|component| component == b"..")
}

/// Inserts `number` before the extension: `pack.zip` becomes `pack (2).zip`.
pub(super) fn add_numeric_suffix(path: &str, number: usize) -> String {
    let (directory, name) = split_path(path);
    let (stem, extension) = name.split_at_checked(name.rfind('.').unwrap_or(name.len())).unwrap_or_default();
    format!("{directory}{stem} ({number}){extension}")
}

fn is_one_of(name: &str, names: &[&str]) -> bool {
    names.iter().any(|candidate| name.eq_ignore_ascii_case(candidate))
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| is_one_of(extension, extensions))
}

pub(super) fn is_system_file(path: &str) -> bool {
    let (directory, name) = split_path(path);
    name.starts_with("._")
        || is_one_of(name, &[".DS_Store", "Thumbs.db", "desktop.ini"])
        || name.ends_with(":Zone.Identifier")
        || directory.split('/').any(|component| component == "__MACOSX")
}

pub(super) fn is_bundle(path: &str) -> bool {
    is_one_of(split_path(path).1, &["bundle.json"])
}

pub(super) fn is_json(path: &str) -> bool {
    has_extension(path, &["json"])
}

pub(super) fn is_zip(path: &str) -> bool {
    has_extension(path, &["zip"])
}

pub(super) fn is_archive(path: &str) -> bool {
    has_extension(path, &["zip", "tar", "tgz", "gz", "7z", "rar"])
}

/// Whether `path` names a numbered part of an archive: Info-ZIP's `a.z01`, or 7-Zip's `a.zip.001`.
pub(super) fn is_archive_part(path: &str) -> bool {
    let Some((stem, extension)) = path.rsplit_once('.') else { return false };
    let is_number = |digits: &str| digits.len() >= 2 && digits.bytes().all(|byte| byte.is_ascii_digit());
    extension.strip_prefix(['z', 'Z']).is_some_and(is_number)
        || is_number(extension) && extension.len() == 3 && is_archive(stem)
}

/// Whether `path` ends in `logs/<UUID>.json`, the name of a record's log.
pub(super) fn is_event_log(path: &str) -> bool {
    let (directory, name) = split_path(path);
    let is_uuid = |id: &str| id.len() == 36 && id.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    directory.rsplit('/').nth(1) == Some("logs") && name.strip_suffix(".json").is_some_and(is_uuid)
}

/// Whether `path` has the extension of an office document, a zip format that is not meant to be extracted.
pub(super) fn is_document(path: &str) -> bool {
    has_extension(path, &["docx", "xlsx", "pptx", "odt", "ods", "odp", "epub", "pages", "numbers"])
}

/// Returns the name of the single file inside the gzip at `path`.
pub(super) fn strip_gzip_extension(path: &str) -> &str {
    let name = split_path(path).1;
    name.rsplit_once('.').filter(|_| has_extension(name, &["gz"])).map_or(name, |(stem, _)| stem)
}

/// Iterates over each ancestor directory of `path`, from the root, with the remainder of the path.
fn iter_path_splits(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let split_offsets = memchr::memchr_iter(b'/', path.as_bytes()).map(|slash_index| slash_index + 1);
    std::iter::once(0).chain(split_offsets).filter_map(|offset| path.split_at_checked(offset))
}

/// Iterates over each directory whose `logs` subdirectory contains `path`.
pub(super) fn iter_log_parents(path: &str) -> impl Iterator<Item = &str> {
    iter_path_splits(path)
        .filter(|(_, relative_path)| relative_path.starts_with("logs/"))
        .map(|(directory, _)| directory)
}

/// Each directory whose `report` subdirectory contains `path`.
pub(super) fn list_report_parents(path: &str) -> impl Iterator<Item = &str> {
    iter_path_splits(path)
        .filter(|(_, relative_path)| relative_path.starts_with("report/"))
        .map(|(directory, _)| directory)
}

/// Returns the root directory of the log store that `path` identifies, if it is a marker or content file.
pub(super) fn find_log_store_root(path: &str) -> Option<&str> {
    let (directory, name) = split_path(path);
    if name == LOG_STORE_MARKER {
        return Some(directory);
    }
    let root = directory.strip_suffix("content/").filter(|root| root.is_empty() || root.ends_with('/'))?;
    decode_lower_hex_array::<32>(name).map(|_| root)
}

/// Iterates over each directory whose log store layout would include `path`. A pack in the same directory is excluded.
pub(super) fn iter_log_store_candidates(path: &str) -> impl Iterator<Item = &str> {
    let is_log_store_member = |relative_path: &str| {
        relative_path == LOG_STORE_MARKER
            || LOG_STORE_DIRECTORIES.iter().any(|component| relative_path.starts_with(component))
    };
    iter_path_splits(path)
        .filter(move |(_, relative_path)| is_log_store_member(relative_path))
        .map(|(directory, _)| directory)
}

/// Formats `path` for a message. A long path is truncated at the start, to keep the file name.
pub(super) fn format_path(path: &str) -> String {
    const MAX_CHARACTERS: usize = 160;
    match path.char_indices().nth_back(MAX_CHARACTERS).and_then(|(start, _)| path.get(start..)) {
        Some(suffix) => format!("…{suffix}"),
        None => path.to_owned(),
    }
}

/// Formats `paths` as "a, b, c and 7 more".
pub(super) fn format_path_list(paths: &[&str]) -> String {
    const MAX_LISTED_PATHS: usize = 3;
    let mut items: Vec<_> = paths.iter().take(MAX_LISTED_PATHS).map(|path| format_path(path)).collect();
    if paths.len() > MAX_LISTED_PATHS {
        items.push(format!("{} more", paths.len() - MAX_LISTED_PATHS));
    }
    format_list(&items)
}
