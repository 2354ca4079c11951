//! Lists the entries of a zip, tar or gzip, and counts them against the limits before any is decompressed.

mod ambiguity;
mod split;

use std::cell::{Cell, RefCell};
use std::io;
use std::sync::Arc;

use rawzip::{CompressionMethod, ReaderAt, ZipLocator};

use super::block_cache::BlockCache;
use super::error::InputError;
use super::extent::{BlockReader, Compression, Extent, Location};
use super::file_type::{FileType, ZIP_ENTRY_MAGIC, has_tar_checksum};
use super::inflate::LOCAL_HEADER_SIZE;
use super::{ContentId, Memo, limits, paths};
use crate::util::sort::sort_stable;
use ambiguity::{CentralRecord, TarOverrides, build_error, has_trailing_separator};
use split::SPANNING_MARKERS;
pub(super) use split::is_last_zip_part;

const TAR_BLOCK_BYTES: u64 = 512;

/// The entry and byte totals counted against the limits so far.
#[derive(Clone, Copy, Default)]
pub(super) struct ResourceUsage {
    entry_count: usize,
    inflated_bytes: u64,
    gzip_bytes: u64,
}

impl ResourceUsage {
    /// The initial usage that leaves only `MAX_SHARED_INFLATED_BYTES`.
    pub(super) const OF_SHARE: Self = Self {
        entry_count: 0,
        gzip_bytes: 0,
        inflated_bytes: limits::MAX_INFLATED_BYTES - limits::MAX_SHARED_INFLATED_BYTES,
    };

    pub(super) fn count_entry(&mut self) -> Result<(), InputError> {
        self.count_entries(1)
    }

    fn count_entries(&mut self, entry_count: usize) -> Result<(), InputError> {
        self.entry_count += entry_count;
        if self.entry_count > limits::MAX_ENTRIES { Err(InputError::TooManyEntries) } else { Ok(()) }
    }

    /// Returns the error for a scan that one of the two limits has stopped.
    pub(super) fn get_limit_error(&self) -> InputError {
        if self.entry_count > limits::MAX_ENTRIES {
            InputError::TooManyEntries
        } else {
            InputError::InflatedSizeExceeded
        }
    }

    fn count_bytes(&mut self, byte_count: u64) -> Result<(), InputError> {
        self.inflated_bytes = self.inflated_bytes.saturating_add(byte_count);
        if self.inflated_bytes > limits::MAX_INFLATED_BYTES { Err(InputError::InflatedSizeExceeded) } else { Ok(()) }
    }
}

#[derive(Clone)]
pub(super) struct Entry {
    /// Ends in `/` for a directory, which [`select_file_entries`] removes.
    pub(super) name: String,
    pub(super) is_outside_archive: bool,
    /// `None` for a symbolic link, device or other special file.
    pub(super) location: Option<Location>,
}

impl Entry {
    fn new(raw_name: &[u8], location: Option<Location>) -> Result<Self, InputError> {
        let name = paths::normalise_path(raw_name);
        if name.len() > limits::MAX_PATH_BYTES {
            return Err(InputError::PathTooLong);
        }
        if raw_name.contains(&0) {
            return Err(build_error(raw_name, "has a NUL byte in its name"));
        }
        let is_directory = has_trailing_separator(raw_name);
        if is_directory && location.is_some_and(|location| location.size > 0) {
            return Err(build_error(raw_name, "has content and is named as a directory"));
        }
        let name = if is_directory { name + "/" } else { name };
        Ok(Self { name, is_outside_archive: paths::is_outside_archive(raw_name), location })
    }

    fn is_directory(&self) -> bool {
        self.name.ends_with('/')
    }
}

/// Validates that the extraction paths of `entries` do not conflict, and returns those that are not directories.
fn select_file_entries(mut entries: Vec<Entry>) -> Result<Vec<Entry>, InputError> {
    let paths: Vec<_> = entries.iter().map(|entry| (entry.name.as_str(), entry.is_directory())).collect();
    ambiguity::validate_extraction_paths(&paths)?;
    entries.retain(|entry| !entry.is_directory());
    Ok(entries)
}

struct ZipReader<'a> {
    cache: RefCell<&'a mut BlockCache>,
    extent: Extent,
    /// The underlying read error, which `rawzip` would report only as a generic I/O error.
    error: Cell<Option<InputError>>,
}

impl ReaderAt for ZipReader<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.cache.borrow_mut().read_range(self.extent.skip_bytes(offset), buffer).map_err(|error| {
            self.error.set(Some(error));
            io::ErrorKind::Other.into()
        })
    }
}

/// The entries of a valid zip, and what they count against the limits.
pub(super) struct ZipListing {
    entries: Vec<Entry>,
    /// Includes directories.
    record_count: usize,
    inflated_bytes: u64,
}

/// Lists the zip at `extent`, unless `memo` has a listing for `content_id`.
pub(super) fn list_zip_entries(
    cache: &mut BlockCache,
    extent: Extent,
    usage: &mut ResourceUsage,
    memo: &Memo<Arc<ZipListing>>,
    content_id: Option<ContentId>,
) -> Result<Vec<Entry>, InputError> {
    let previous_usage = *usage;
    if let Some(listing) = memo.get_value(content_id) {
        if usage.count_entries(listing.record_count).and(usage.count_bytes(listing.inflated_bytes)).is_ok() {
            let mut entries = listing.entries.clone();
            for location in entries.iter_mut().flat_map(|entry| &mut entry.location) {
                location.compressed_extent.stream_index = extent.stream_index;
            }
            return Ok(entries);
        }
        // The order of the entries determines which limit is exceeded first.
        *usage = previous_usage;
    }
    let entries = read_zip_entries(cache, extent, usage)?;
    if content_id.is_some() {
        let listing = ZipListing {
            entries: entries.clone(),
            record_count: usage.entry_count - previous_usage.entry_count,
            inflated_bytes: usage.inflated_bytes - previous_usage.inflated_bytes,
        };
        memo.set_value(content_id, Arc::new(listing));
    }
    Ok(entries)
}

fn read_zip_entries(
    cache: &mut BlockCache,
    extent: Extent,
    usage: &mut ResourceUsage,
) -> Result<Vec<Entry>, InputError> {
    let mut magic = [0; ZIP_ENTRY_MAGIC.len()];
    cache.read_range(extent, &mut magic)?;
    let reader = ZipReader { cache: RefCell::new(cache), extent, error: Cell::new(None) };
    let has_marker = SPANNING_MARKERS.contains(&magic);
    let first_entry_offset =
        if has_marker { Some(magic.len() as u64) } else { (magic == ZIP_ENTRY_MAGIC).then_some(0) };
    let entries = match read_zip_directory(&reader, first_entry_offset, usage) {
        Err(InputError::Truncated) if has_marker => Err(InputError::SplitArchive),
        result => result,
    };
    reader.error.take().map_or(entries, Err)
}

fn read_zip_directory(
    reader: &ZipReader,
    first_entry_offset: Option<u64>,
    usage: &mut ResourceUsage,
) -> Result<Vec<Entry>, InputError> {
    let length = reader.extent.length;
    let mut buffer = vec![0; (rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE as u64).min(length + 1024) as usize];
    let archive = ZipLocator::new().locate_in_reader(reader, &mut buffer, length).map_err(|_| InputError::Truncated)?;
    let mut records = archive.entries(&mut buffer);
    let mut pending_entries = Vec::new();
    let (mut record_count, mut compressed_bytes, mut first_offset) = (0_u64, 0_u64, u64::MAX);
    while let Some(record) = records.next_entry().map_err(|_| InputError::Damaged)? {
        usage.count_entry()?;
        record_count += 1;
        first_offset = first_offset.min(record.local_header_offset());
        let central = CentralRecord::parse_record(&record)?;
        let size = record.uncompressed_size_hint();
        if size == 0 && has_trailing_separator(central.get_name()) {
            let entry = Entry::new(central.get_name(), None)?;
            pending_entries.push((record.local_header_offset(), record.wayfinder(), entry, central));
            continue;
        }
        if record.flags().is_encrypted() {
            return Err(InputError::Encrypted);
        }
        let compression = match record.compression_method() {
            _ if record.compressed_size_hint() == 0 => Compression::Stored,
            CompressionMethod::STORE => Compression::Stored,
            CompressionMethod::DEFLATE => Compression::Deflate,
            CompressionMethod::DEFLATE64 => Compression::Deflate64,
            unsupported_method => return Err(InputError::UnsupportedCompression(unsupported_method.as_u16())),
        };
        // Inflation stops at the declared size, so a false size cannot bypass the limit. Overlaps count per entry.
        usage.count_bytes(size)?;
        compressed_bytes = compressed_bytes.saturating_add(record.compressed_size_hint());
        let location = Location { compressed_extent: reader.extent, compression, size, crc: Some(record.crc32()) };
        let entry = Entry::new(central.get_name(), (!record.mode().is_symlink()).then_some(location))?;
        pending_entries.push((record.local_header_offset(), record.wayfinder(), entry, central));
    }
    // A truncated zip may end in the central directory of a zip stored inside it.
    if first_entry_offset.is_some_and(|expected_offset| first_offset > expected_offset) {
        return Err(InputError::Truncated);
    }
    // Old writers let the 16-bit count wrap.
    if record_count as u16 != archive.entries_hint() as u16 && archive.entries_hint() != u64::from(u16::MAX)
        || compressed_bytes > length
    {
        return Err(InputError::Damaged);
    }
    // Sort by offset, so that an enclosing compressed stream is read sequentially.
    sort_stable(&mut pending_entries, &|left, right| left.0.cmp(&right.0));
    ambiguity::validate_unicode_names(&pending_entries.iter().map(|(.., central)| central).collect::<Vec<_>>())?;
    let mut entries = Vec::with_capacity(pending_entries.len());
    let mut previous_end = None;
    for (offset, wayfinder, mut entry, central) in pending_entries {
        reject_unlisted_entries(reader, previous_end.unwrap_or(offset), offset)?;
        let local = archive.get_entry(wayfinder).map_err(|_| InputError::Damaged)?;
        let (start, end) = local.compressed_data_range();
        previous_end = Some(end);
        if let Some(location) = &mut entry.location {
            location.compressed_extent =
                reader.extent.get_subrange(start, end - start).map_err(|_| InputError::Damaged)?;
            if location.compression == Compression::Stored && location.size != end - start {
                return Err(InputError::DamagedEntry(entry.name));
            }
        }
        central.validate_local_header(&local.local_header(&mut buffer).map_err(|_| InputError::Damaged)?)?;
        entries.push(entry);
    }
    if let Some(end) = previous_end {
        reject_unlisted_entries(reader, end, archive.directory_offset())?;
    }
    select_file_entries(entries)
}

/// Fails if the gap from `start` to `end` is negative, or has a local header that a streaming extractor would use.
fn reject_unlisted_entries(bytes: &ZipReader, mut start: u64, end: u64) -> Result<(), InputError> {
    const CHUNK_SIZE: u64 = 4096;
    if start > end {
        return Err(InputError::Damaged);
    }
    while end - start >= LOCAL_HEADER_SIZE {
        let mut chunk = vec![0; (end - start).min(CHUNK_SIZE) as usize];
        bytes.read_exact_at(&mut chunk, start).map_err(|_| InputError::Damaged)?;
        if chunk.array_windows().any(|window| *window == ZIP_ENTRY_MAGIC) {
            return Err(build_error(b"an entry", "is missing from the central directory"));
        }
        start += (chunk.len() + 1 - ZIP_ENTRY_MAGIC.len()) as u64;
    }
    Ok(())
}

/// Returns the entries of a gzipped tar, or the single decompressed file of any other gzip.
pub(super) fn list_gzip_entries(
    cache: &mut BlockCache,
    extent: Extent,
    path: &str,
    usage: &mut ResourceUsage,
) -> Result<Vec<Entry>, InputError> {
    let max_length = (limits::MAX_INFLATED_BYTES - usage.inflated_bytes).min(limits::MAX_GZIP_BYTES - usage.gzip_bytes);
    let inflated_extent = cache.open_gzip_extent(extent, max_length)?;
    usage.gzip_bytes += inflated_extent.length;
    usage.count_bytes(inflated_extent.length)?;
    let mut header_bytes = [0; TAR_BLOCK_BYTES as usize];
    cache.read_range(inflated_extent, &mut header_bytes)?;
    if FileType::from_head(&header_bytes) == FileType::Tar {
        return list_tar_entries(cache, inflated_extent, usage);
    }
    usage.count_entry()?;
    Ok(vec![Entry::new(paths::strip_gzip_extension(path).as_bytes(), Some(inflated_extent.into()))?])
}

/// Iterates over the headers directly, because `tar::Archive` reads a long name of any size into memory.
pub(super) fn list_tar_entries(
    cache: &mut BlockCache,
    mut remaining_extent: Extent,
    usage: &mut ResourceUsage,
) -> Result<Vec<Entry>, InputError> {
    const MAX_EXTENSION_BYTES: u64 = 1 << 20;
    let mut entries = Vec::new();
    let mut overrides = TarOverrides::default();
    let mut consecutive_extension_count = 0;
    loop {
        let mut header = tar::Header::new_old();
        cache.read_exact_range(remaining_extent, header.as_mut_bytes())?;
        if header.as_bytes().iter().all(|byte| *byte == 0) {
            // Some extractors stop at one zero block, and others only at two.
            cache.read_range(remaining_extent.skip_bytes(TAR_BLOCK_BYTES), header.as_mut_bytes())?;
            let is_terminated = header.as_bytes().iter().all(|byte| *byte == 0);
            return if is_terminated { select_file_entries(entries) } else { Err(InputError::Damaged) };
        }
        if !has_tar_checksum(&header) {
            return Err(InputError::Damaged);
        }
        let kind = header.entry_type();
        let body =
            remaining_extent.get_subrange(TAR_BLOCK_BYTES, header.entry_size().map_err(|_| InputError::Damaged)?)?;
        remaining_extent = remaining_extent.skip_bytes(TAR_BLOCK_BYTES + body.length.next_multiple_of(TAR_BLOCK_BYTES));
        // `X` is Solaris's type flag for a pax header.
        if matches!(kind.as_byte(), b'L' | b'x' | b'X' | b'g') {
            consecutive_extension_count += 1;
            if body.length > MAX_EXTENSION_BYTES || consecutive_extension_count > 4 {
                return Err(InputError::Damaged);
            }
            let mut text = vec![0; body.length as usize];
            cache.read_exact_range(body, &mut text)?;
            if kind.is_gnu_longname() {
                overrides.set_name(text.split(|byte| *byte == 0).next().unwrap_or_default())?;
                continue;
            }
            overrides.parse_pax_records(&text)?;
            if kind.is_pax_global_extensions() && (overrides.name.is_some() || overrides.size.is_some()) {
                return Err(build_error(&header.path_bytes(), "is a global header with a pending name or size"));
            }
            continue;
        }
        usage.count_entry()?;
        consecutive_extension_count = 0;
        if !kind.is_gnu_longlink() {
            entries.push(read_tar_entry(&header, body, std::mem::take(&mut overrides))?);
        }
    }
}

fn read_tar_entry(header: &tar::Header, body: Extent, overrides: TarOverrides) -> Result<Entry, InputError> {
    const PREFIX_OFFSET: usize = 345;
    let kind = header.entry_type();
    // GNU headers store an octal time where ustar headers store the path prefix.
    let has_ambiguous_prefix = overrides.name.is_none()
        && header.as_ustar().is_none()
        && !matches!((header.as_bytes()[PREFIX_OFFSET], header.as_gnu()), (0, _) | (b'0'..=b'7', Some(_)));
    let name = overrides.name.unwrap_or_else(|| header.path_bytes().into_owned());
    if has_ambiguous_prefix {
        return Err(build_error(&name, "has a path prefix outside a ustar header"));
    }
    if overrides.size.is_some_and(|size| size != body.length) {
        return Err(build_error(&name, "has a pax size that disagrees with its header"));
    }
    // Type flags 1 to 6 are links, devices, directories and pipes. Some extractors parse their content as headers.
    if matches!(kind.as_byte(), b'1'..=b'6') && body.length > 0 {
        return Err(build_error(&name, "has content and is not a regular file"));
    }
    let name = if kind.is_dir() { [&name[..], b"/"].concat() } else { name };
    Entry::new(&name, (kind.is_file() || kind.is_contiguous()).then(|| body.into()))
}
