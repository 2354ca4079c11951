//! Byte ranges in the input streams, and the trait that reads them.

use std::ops::Range;
use std::rc::Rc;

use super::error::InputError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Compression {
    Stored,
    Deflate,
    Deflate64,
    Gzip,
}

/// A byte range in one of the cache's streams.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub(super) stream_index: usize,
    pub(super) start: u64,
    pub(super) length: u64,
}

impl Extent {
    /// Returns the extent without its first `byte_count` bytes.
    pub(super) fn skip_bytes(self, byte_count: u64) -> Self {
        let byte_count = byte_count.min(self.length);
        Self { start: self.start + byte_count, length: self.length - byte_count, ..self }
    }

    /// Returns a sort key. Reading extents in this order traverses each stream once.
    pub(super) fn get_position(self) -> (usize, u64) {
        (self.stream_index, self.start)
    }

    pub(super) fn get_subrange(self, start: u64, length: u64) -> Result<Self, InputError> {
        let is_inside = start.checked_add(length).is_some_and(|end| end <= self.length);
        if is_inside { Ok(Self { length, ..self.skip_bytes(start) }) } else { Err(InputError::Truncated) }
    }
}

/// The extent of a file's compressed bytes, and the expected size and CRC after decompression.
#[derive(Clone, Copy, Debug)]
pub(super) struct Location {
    pub(super) compressed_extent: Extent,
    pub(super) compression: Compression,
    pub(super) size: u64,
    pub(super) crc: Option<u32>,
}

impl From<Extent> for Location {
    fn from(compressed_extent: Extent) -> Self {
        Self { compressed_extent, compression: Compression::Stored, size: compressed_extent.length, crc: None }
    }
}

/// Part of a cached block.
#[derive(Default)]
pub(super) struct BlockSlice(pub(super) Option<Rc<Vec<u8>>>, pub(super) Range<usize>);

impl BlockSlice {
    pub(super) fn as_bytes(&self) -> &[u8] {
        self.0.as_ref().and_then(|block| block.get(self.1.clone())).unwrap_or_default()
    }
}

/// Random access to the bytes of an `Extent`.
pub(super) trait BlockReader {
    /// Returns the longest prefix of `extent` within one block. It is empty only if `extent` is.
    fn read_first_chunk(&mut self, extent: Extent) -> Result<BlockSlice, InputError>;

    /// Copies the start of `extent` into `buffer`, and returns the number of bytes copied.
    fn read_range(&mut self, extent: Extent, buffer: &mut [u8]) -> Result<usize, InputError> {
        let requested_length = extent.length.min(buffer.len() as u64);
        let mut filled_length = 0;
        while (filled_length as u64) < requested_length {
            let chunk = self.read_first_chunk(
                extent.get_subrange(filled_length as u64, requested_length - filled_length as u64)?,
            )?;
            let end = filled_length + chunk.as_bytes().len();
            buffer.get_mut(filled_length..end).ok_or(InputError::Damaged)?.copy_from_slice(chunk.as_bytes());
            filled_length = end;
        }
        Ok(filled_length)
    }

    fn read_exact_range(&mut self, extent: Extent, buffer: &mut [u8]) -> Result<(), InputError> {
        self.read_range(extent.get_subrange(0, buffer.len() as u64)?, buffer).map(drop)
    }
}
