//! Recognises the parts of a split zip by their content (APPNOTE 8.5).

use crate::input::block_cache::BlockCache;
use crate::input::error::InputError;
use crate::input::extent::{BlockReader, Extent};

/// The first bytes of the first part. A writer that needed only one part leaves either marker before a whole zip.
pub(super) const SPANNING_MARKERS: [[u8; 4]; 2] = [*b"PK\x07\x08", *b"PK00"];

const END_RECORD_BYTES: usize = 22;
const ZIP64_LOCATOR_BYTES: usize = 20;

/// Whether `extent` ends in an end of central directory record whose disk number is not 0.
pub(in crate::input) fn is_last_zip_part(cache: &mut BlockCache, extent: Extent) -> Result<bool, InputError> {
    let tail_length = extent.length.min((ZIP64_LOCATOR_BYTES + END_RECORD_BYTES + usize::from(u16::MAX)) as u64);
    let mut tail = vec![0; tail_length as usize];
    cache.read_exact_range(extent.skip_bytes(extent.length - tail_length), &mut tail)?;
    let has_later_disk_number = |offset: usize| {
        let (prefix, record) = tail.split_at_checked(offset)?;
        let (record, comment) = record.split_first_chunk::<END_RECORD_BYTES>()?;
        let [_, _, _, _, disk_low, disk_high, .., length_low, length_high] = *record;
        (usize::from(u16::from_le_bytes([length_low, length_high])) == comment.len()).then_some(())?;
        Some(match prefix.last_chunk::<ZIP64_LOCATOR_BYTES>().filter(|locator| locator.starts_with(b"PK\x06\x07")) {
            // The locator ends in the total number of disks.
            Some(locator) => u32::from_le_bytes(*locator.last_chunk()?) > 1,
            None => [disk_low, disk_high] != [0, 0],
        })
    };
    Ok(memchr::memmem::rfind_iter(&tail, b"PK\x05\x06").find_map(has_later_disk_number).unwrap_or(false))
}
