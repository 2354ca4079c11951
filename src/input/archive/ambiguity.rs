//! Rejects archives from which an extractor could produce other names or bytes than the verified ones.

use rawzip::extra_fields::ExtraFields;
use rawzip::{CompressionMethod, ZipFileHeaderRecord, ZipLocalFileHeader};
use zlib_rs::crc32::crc32;

use crate::input::error::InputError;
use crate::input::paths::normalise_path;
use crate::util::hash_table::HashMap;
use crate::util::sort::sort_stable;

const UNICODE_PATH_FIELD_ID: u16 = 0x7075;

/// Separates components in an extraction key. It sorts first, so a path's descendants directly follow it.
const KEY_SEPARATOR: char = '\0';

/// The error for the entry `name`. `cause` is a predicate whose subject is that entry.
pub(super) fn build_error(name: &[u8], cause: &'static str) -> InputError {
    InputError::AmbiguousEntry(normalise_path(name), cause)
}

pub(super) fn has_trailing_separator(name: &[u8]) -> bool {
    matches!(name.last(), Some(b'/' | b'\\'))
}

/// The fields of a zip's central directory record that its local header repeats.
pub(super) struct CentralRecord {
    header_name: Vec<u8>,
    unicode_name: Option<Vec<u8>>,
    method: CompressionMethod,
    /// CRC-32, compressed size and uncompressed size.
    data_fields: [u64; 3],
}

impl CentralRecord {
    pub(super) fn parse_record(record: &ZipFileHeaderRecord) -> Result<Self, InputError> {
        let header_name = record.file_path().as_ref().to_vec();
        Ok(Self {
            unicode_name: read_unicode_name(&header_name, record.extra_fields())?,
            header_name,
            method: record.compression_method(),
            data_fields: [record.crc32().into(), record.compressed_size_hint(), record.uncompressed_size_hint()],
        })
    }

    /// The Unicode Path field if there is one, else the name in the header.
    pub(super) fn get_name(&self) -> &[u8] {
        self.unicode_name.as_deref().unwrap_or(&self.header_name)
    }

    /// Streaming extractors read only `local`, so it must describe the same entry.
    pub(super) fn validate_local_header(&self, local: &ZipLocalFileHeader) -> Result<(), InputError> {
        let unify_separators =
            |name: &[u8]| -> Vec<u8> { name.iter().map(|byte| if *byte == b'\\' { b'/' } else { *byte }).collect() };
        let local_name = local.file_path();
        let local_name: &[u8] = local_name.as_ref();
        let local_fields = [local.crc32().into(), local.compressed_size_hint(), local.uncompressed_size_hint()];
        let is_placeholder =
            |value: u64| local.flags().has_data_descriptor() && (value == 0 || value == u64::from(u32::MAX));
        let is_empty = matches!(self.data_fields, [_, 0, 0]);
        let is_consistent = (local_name == self.header_name
            || unify_separators(local_name) == unify_separators(&self.header_name))
            && read_unicode_name(local_name, local.extra_fields())?.is_none_or(|name| name == self.get_name())
            && (is_empty || local.compression_method() == self.method && !local.flags().is_encrypted())
            && local_fields.into_iter().zip(self.data_fields).all(|(a, b)| a == b || is_placeholder(a));
        if is_consistent {
            Ok(())
        } else {
            Err(build_error(&self.header_name, "has a local header that disagrees with the central directory"))
        }
    }
}

const UNICODE_PATH_CONFLICT: &str = "has a Unicode Path field that names another file";

/// The Unicode Path field (APPNOTE 4.6.9), if it differs from `header_name`.
fn read_unicode_name(header_name: &[u8], fields: ExtraFields) -> Result<Option<Vec<u8>>, InputError> {
    let mut unicode_name = None;
    for (_, data) in fields.filter(|(id, _)| id.as_u16() == UNICODE_PATH_FIELD_ID) {
        let Some(([_version, name_crc @ ..], name)) = data.split_first_chunk::<5>() else { continue };
        // Extractors ignore a field that was written for an earlier name.
        if u32::from_le_bytes(*name_crc) != crc32(0, header_name) {
            continue;
        }
        let name = if name.is_empty() { header_name } else { name };
        if unicode_name.replace(name).is_some_and(|previous| previous != name) {
            return Err(build_error(header_name, UNICODE_PATH_CONFLICT));
        }
    }
    Ok(unicode_name.filter(|name| *name != header_name).map(<[u8]>::to_vec))
}

/// Some extractors use Unicode Path fields and others ignore them. Both produce the same tree only if the fields
/// transcode path components one to one, as when the headers use a legacy code page.
pub(super) fn validate_unicode_names(records: &[&CentralRecord]) -> Result<(), InputError> {
    if records.iter().all(|record| record.unicode_name.is_none()) {
        return Ok(());
    }
    let (mut to_unicode, mut to_header) = (HashMap::default(), HashMap::default());
    for record in records {
        let [header_components, unicode_components] =
            [&record.header_name, record.get_name()].map(|name| name.split(|byte| *byte == b'/').collect::<Vec<_>>());
        let is_consistent = header_components.len() == unicode_components.len()
            && header_components.into_iter().zip(unicode_components).all(|(header, unicode)| {
                // Writers substitute `?` or `_` for a character that the code page lacks.
                let is_transcoded =
                    !unicode.is_ascii() && header.iter().any(|byte| !byte.is_ascii() || matches!(byte, b'?' | b'_'));
                (header == unicode || is_transcoded)
                    && *to_unicode.entry(header).or_insert(unicode) == unicode
                    && *to_unicode.entry(unicode).or_insert(unicode) == unicode
                    && *to_header.entry(unicode).or_insert(header) == header
            });
        if !is_consistent {
            return Err(build_error(&record.header_name, UNICODE_PATH_CONFLICT));
        }
    }
    Ok(())
}

/// The name and size that a tar's extension headers give the next entry.
#[derive(Default)]
pub(super) struct TarOverrides {
    pub(super) name: Option<Vec<u8>>,
    pub(super) size: Option<u64>,
}

impl TarOverrides {
    /// Extractors disagree on which of two names takes precedence, so a second name must equal the first.
    pub(super) fn set_name(&mut self, name: &[u8]) -> Result<(), InputError> {
        match self.name.replace(name.to_vec()) {
            Some(previous) if previous != name => Err(build_error(&previous, "has two different extended names")),
            _ if name.is_empty() => Err(InputError::Damaged),
            _ => Ok(()),
        }
    }

    /// Splits `records` by their length prefix. `tar::PaxExtensions` splits at newlines, which values may contain.
    pub(super) fn parse_pax_records(&mut self, mut records: &[u8]) -> Result<(), InputError> {
        while records.first().is_some_and(|byte| *byte != 0) {
            let (key, value, remainder) = split_pax_record(records).ok_or(InputError::Damaged)?;
            records = remainder;
            if key == b"path" {
                self.set_name(value)?;
            } else if key == b"size" {
                let size = parse_decimal(value).ok_or(InputError::Damaged)?;
                if self.size.replace(size).is_some_and(|previous| previous != size) {
                    return Err(InputError::Damaged);
                }
            } else if key.starts_with(b"GNU.sparse.") {
                return Err(InputError::UnsupportedArchive("a sparse tar"));
            }
        }
        Ok(())
    }
}

/// Splits `LENGTH KEY=VALUE\n` from the start of `records` into key, value and the remaining records.
fn split_pax_record(records: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let space_index = memchr::memchr(b' ', records)?;
    let length = usize::try_from(parse_decimal(records.get(..space_index)?)?).ok()?;
    let (record, remainder) = records.split_at_checked(length)?;
    let field = record.get(space_index + 1..)?.strip_suffix(b"\n")?;
    let equals_index = memchr::memchr(b'=', field)?;
    Some((field.get(..equals_index)?, field.get(equals_index + 1..)?, remainder))
}

fn parse_decimal(digits: &[u8]) -> Option<u64> {
    str::from_utf8(digits).ok().filter(|text| !text.starts_with('+'))?.parse().ok()
}

/// Rejects two entries that extract to one path on some system, and an entry below a file or a link.
///
/// `entries` has each entry's normalised name, and whether it is a directory.
pub(super) fn validate_extraction_paths(entries: &[(&str, bool)]) -> Result<(), InputError> {
    // Some extractors drop a `..` component and others resolve it.
    let has_parent_component = entries.iter().any(|(name, _)| name.split('/').any(|component| component == ".."));
    for resolves_parent in [false, true].into_iter().take(1 + usize::from(has_parent_component)) {
        let mut keys: Vec<_> = entries
            .iter()
            .map(|&(name, is_directory)| (build_extraction_key(name, resolves_parent), is_directory, name))
            .collect();
        sort_stable(&mut keys, &|left, right| (&left.0, left.1).cmp(&(&right.0, right.1)));
        for [(key, is_directory, name), (next_key, _, next_name)] in keys.array_windows() {
            if !is_directory && !key.is_empty() && next_key.starts_with(key.as_str()) {
                return Err(if name == next_name {
                    InputError::DuplicateEntry((*name).to_owned())
                } else {
                    InputError::CollidingEntries((*name).to_owned(), (*next_name).to_owned())
                });
            }
        }
    }
    Ok(())
}

/// `name` without what extractors or file systems discard: a drive prefix, letter case, control characters, NTFS's
/// default stream suffix, and trailing dots and spaces. Every component ends in [`KEY_SEPARATOR`].
fn build_extraction_key(name: &str, resolves_parent: bool) -> String {
    let name = match name.as_bytes() {
        [drive, b':', ..] if drive.is_ascii_alphabetic() => name.get(2..).unwrap_or_default(),
        _ => name,
    };
    let mut key = String::with_capacity(name.len() + 1);
    for component in name.split('/') {
        if component == ".." && resolves_parent {
            key.pop();
            key.truncate(key.rfind(KEY_SEPARATOR).map_or(0, |index| index + 1));
            continue;
        }
        let folded = if component.bytes().all(|byte| byte.is_ascii_graphic()) {
            component.to_ascii_lowercase()
        } else {
            let printable = component.chars().filter(|character| !character.is_ascii_control());
            printable.flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
        };
        let trimmed = folded.trim_end_matches("::$data").trim_end_matches(['.', ' ']);
        if !trimmed.is_empty() {
            key.push_str(trimmed);
            key.push(KEY_SEPARATOR);
        }
    }
    key
}
