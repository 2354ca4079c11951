//! Range reads of any file, at any nesting depth, through one bounded block cache.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::rc::Rc;

use sha2::{Digest as _, Sha256};
use zlib_rs::crc32::crc32;

use super::error::InputError;
use super::extent::{BlockReader, BlockSlice, Compression, Extent, Location};
use super::inflate::Inflater;
use super::limits;
use super::memo::ContentId;
use super::source::{Source, SourceHandle};
use crate::crypto::Digest;

/// Large, because a browser spends a third of a millisecond on a read of any size.
const BLOCK_BYTES: usize = 256 << 10;
/// A seek point uses 43 kB, so this interval costs 4% of a stream's size.
const BLOCKS_PER_SEEK_POINT: usize = 4;
/// Scanning reads sequentially, so a small cache is enough.
const MAX_SEQUENTIAL_CACHE_BYTES: usize = 2 << 20;
const MAX_RANDOM_ACCESS_CACHE_BYTES: usize = 32 << 20;
const CHUNK_BYTES: usize = 32 << 10;
/// Deflate64 has no seek points, so a backward seek restarts the stream. This limit prevents quadratic time.
const MAX_SKIPPED_BLOCKS: u64 = 2 * limits::MAX_INFLATED_BYTES / BLOCK_BYTES as u64;

/// A compressed stream that contains an archive, with the state needed for range reads.
struct InflatedStream {
    compressed_extent: Extent,
    compression: Compression,
    /// The maximum inflated size in bytes.
    size: u64,
    /// Identifies the inflated bytes, if content ids are enabled.
    digest: Option<Digest>,
    /// One for every [`BLOCKS_PER_SEEK_POINT`] blocks inflated so far.
    seek_points: Vec<Inflater>,
}

/// An inflater positioned at the start of block `block_index` of a stream.
struct Cursor {
    stream_index: usize,
    block_index: usize,
    inflater: Inflater,
}

enum Origin {
    Input(SourceHandle, u64),
    Inflated(Box<InflatedStream>),
}

struct Stream {
    /// `None` during a read, which needs mutable access to the enclosing streams.
    origin: Option<Origin>,
    blocks: Vec<Option<Rc<Vec<u8>>>>,
}

#[derive(Default)]
pub(super) struct BlockCache {
    streams: Vec<Stream>,
    /// The stream and index of each cached block, oldest first.
    eviction_queue: VecDeque<(usize, usize)>,
    cached_bytes: usize,
    is_random_access: bool,
    pub(super) has_content_ids: bool,
    /// The most recently used cursors, so that each nesting level can resume sequential reads.
    cursors: VecDeque<Cursor>,
    skipped_block_count: u64,
    reusable_inflater: Option<Inflater>,
    reusable_buffer: Vec<u8>,
}

impl BlockCache {
    pub(super) fn add_source(&mut self, handle: SourceHandle) -> Extent {
        let size = handle.source.get_size();
        self.add_stream(Origin::Input(handle, size), size)
    }

    pub(super) fn enable_random_access(&mut self) {
        self.is_random_access = true;
    }

    /// Returns an extent over a file's decompressed bytes.
    pub(super) fn open_decompressed_extent(&mut self, location: Location) -> Extent {
        let Location { compressed_extent, compression, size, .. } = location;
        if compression == Compression::Stored {
            return compressed_extent;
        }
        let digest = self.get_content_id(location).map(|content_id| content_id.compute_digest(&[]));
        let inflated_stream = InflatedStream { compressed_extent, compression, size, digest, seek_points: Vec::new() };
        self.add_stream(Origin::Inflated(Box::new(inflated_stream)), size)
    }

    /// Returns an extent over a gzip's content. Its size field is unreliable, so it is inflated, up to `max_length`.
    pub(super) fn open_gzip_extent(
        &mut self,
        compressed_extent: Extent,
        max_length: u64,
    ) -> Result<Extent, InputError> {
        let unbounded_extent = self.open_decompressed_extent(Location {
            compressed_extent,
            compression: Compression::Gzip,
            size: u64::MAX,
            crc: None,
        });
        let mut length = 0;
        for index in 0.. {
            let block_length = self.get_block(unbounded_extent.stream_index, index)?.len();
            length += block_length as u64;
            if length > max_length {
                return Err(InputError::InflatedSizeExceeded);
            } else if block_length < BLOCK_BYTES {
                break;
            }
        }
        unbounded_extent.get_subrange(0, length)
    }

    /// Passes a file's bytes to `sink` until it returns `Break`. A complete read verifies the recorded size and CRC.
    pub(super) fn stream_bytes(
        &mut self,
        location: Location,
        sink: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), InputError> {
        let mut inflater = match (location.compression, self.reusable_inflater.take()) {
            (Compression::Stored, _) => None,
            (compression, reusable_inflater) => {
                Some(Inflater::new_sequential(self, location.compressed_extent, compression, reusable_inflater)?)
            }
        };
        let mut buffer = std::mem::take(&mut self.reusable_buffer);
        buffer.resize(CHUNK_BYTES, 0);
        let mut crc = location.crc.map(|_| 0);
        let mut size = 0;
        let is_intact = loop {
            let chunk;
            let bytes = if let Some(inflater) = &mut inflater {
                let filled_length = inflater.fill_buffer(self, &mut buffer)?;
                buffer.get(..filled_length).unwrap_or_default()
            } else {
                chunk = self.read_first_chunk(location.compressed_extent.skip_bytes(size))?;
                chunk.as_bytes()
            };
            size += bytes.len() as u64;
            if bytes.is_empty() || size > location.size {
                break size == location.size && crc == location.crc;
            }
            crc = crc.map(|crc| crc32(crc, bytes));
            if sink(bytes).is_break() {
                break true;
            }
        };
        (self.reusable_inflater, self.reusable_buffer) = (inflater, buffer);
        is_intact.ok_or(InputError::Damaged)
    }

    /// Returns `None` if content ids are disabled, or if the input that contains `location` cannot be read.
    pub(super) fn get_content_id(&mut self, location: Location) -> Option<ContentId> {
        let stream_index = location.compressed_extent.stream_index;
        let stream_digest = match self.streams.get(stream_index).filter(|_| self.has_content_ids)?.origin.as_ref()? {
            Origin::Input(..) => self.hash_input(stream_index).ok()?,
            Origin::Inflated(inflated_stream) => inflated_stream.digest?,
        };
        Some(ContentId::new(&stream_digest, location))
    }

    /// Returns the SHA-256 of `location` if it is a whole input that has been hashed.
    pub(super) fn find_input_digest(&self, location: Location) -> Option<Digest> {
        let (handle, size) = self.get_input(location.compressed_extent.stream_index)?;
        let is_whole_input = location.compression == Compression::Stored && location.compressed_extent.length == size;
        handle.digest.get().copied().filter(|_| is_whole_input)
    }

    /// Returns the SHA-256 of the input that `add_source` gave `stream_index`.
    pub(super) fn hash_input(&mut self, stream_index: usize) -> Result<Digest, InputError> {
        let (handle, length) = self.get_input(stream_index).ok_or(InputError::Damaged)?;
        if let Some(digest) = handle.digest.get() {
            return Ok(*digest);
        }
        let (handle, mut hasher) = (handle.clone(), Sha256::new());
        self.stream_bytes(Extent { stream_index, start: 0, length }.into(), &mut |bytes| {
            hasher.update(bytes);
            ControlFlow::Continue(())
        })?;
        Ok(*handle.digest.get_or_init(|| hasher.finalize().into()))
    }

    fn get_input(&self, stream_index: usize) -> Option<(&SourceHandle, u64)> {
        match self.streams.get(stream_index)?.origin.as_ref()? {
            Origin::Input(handle, size) => Some((handle, *size)),
            Origin::Inflated(_) => None,
        }
    }

    fn add_stream(&mut self, origin: Origin, length: u64) -> Extent {
        self.streams.push(Stream { origin: Some(origin), blocks: Vec::new() });
        Extent { stream_index: self.streams.len() - 1, start: 0, length }
    }

    fn get_stream(&mut self, stream_index: usize) -> Result<&mut Stream, InputError> {
        self.streams.get_mut(stream_index).ok_or(InputError::Damaged)
    }

    fn get_block(&mut self, stream_index: usize, index: usize) -> Result<Rc<Vec<u8>>, InputError> {
        if let Some(Some(block)) = self.get_stream(stream_index)?.blocks.get(index) {
            return Ok(Rc::clone(block));
        }
        let mut origin = self.get_stream(stream_index)?.origin.take().ok_or(InputError::Damaged)?;
        let block = match &mut origin {
            Origin::Input(handle, size) => read_block(&handle.source, *size, index),
            Origin::Inflated(inflated_stream) => self.inflate_block(inflated_stream, stream_index, index),
        };
        self.get_stream(stream_index)?.origin = Some(origin);
        let block = Rc::new(block?);
        self.cache_block(stream_index, index, &block)?;
        Ok(block)
    }

    fn inflate_block(
        &mut self,
        inflated_stream: &mut InflatedStream,
        stream_index: usize,
        index: usize,
    ) -> Result<Vec<u8>, InputError> {
        let seek_point_count = (index / BLOCKS_PER_SEEK_POINT).min(inflated_stream.seek_points.len());
        let seek_block_index = seek_point_count * BLOCKS_PER_SEEK_POINT;
        let is_closer_cursor = |cursor: &Cursor| {
            cursor.stream_index == stream_index && (seek_block_index..=index).contains(&cursor.block_index)
        };
        let cursor =
            self.cursors.iter().rposition(is_closer_cursor).and_then(|cursor_index| self.cursors.remove(cursor_index));
        let (mut inflater, start) = match cursor {
            Some(cursor) => (cursor.inflater, cursor.block_index),
            None => match inflated_stream
                .seek_points
                .iter()
                .take(seek_point_count)
                .next_back()
                .and_then(Inflater::clone_state)
            {
                Some(inflater) => (inflater, seek_block_index),
                None => {
                    (Inflater::new_seekable(self, inflated_stream.compressed_extent, inflated_stream.compression)?, 0)
                }
            },
        };
        if inflated_stream.compression == Compression::Deflate64 {
            self.skipped_block_count += (index - start) as u64;
            if self.skipped_block_count > MAX_SKIPPED_BLOCKS {
                return Err(InputError::InflatedSizeExceeded);
            }
        }
        let mut block = vec![0; inflated_stream.size.min(BLOCK_BYTES as u64) as usize];
        for block_index in start..=index {
            if block_index == (inflated_stream.seek_points.len() + 1) * BLOCKS_PER_SEEK_POINT {
                inflated_stream.seek_points.extend(inflater.clone_state());
            }
            let filled_length = inflater.fill_buffer(self, &mut block)?;
            block.truncate(filled_length);
        }
        block.shrink_to_fit();
        self.cursors.push_back(Cursor { stream_index, block_index: index + 1, inflater });
        if self.cursors.len() > 2 * limits::MAX_NESTING_DEPTH {
            self.cursors.pop_front();
        }
        Ok(block)
    }

    fn cache_block(&mut self, stream_index: usize, index: usize, block: &Rc<Vec<u8>>) -> Result<(), InputError> {
        let capacity = if self.is_random_access { MAX_RANDOM_ACCESS_CACHE_BYTES } else { MAX_SEQUENTIAL_CACHE_BYTES };
        self.cached_bytes += block.len();
        while self.cached_bytes > capacity
            && let Some((stream_index, index)) = self.eviction_queue.pop_front()
        {
            let evicted_block = self.get_stream(stream_index)?.blocks.get_mut(index).and_then(Option::take);
            self.cached_bytes -= evicted_block.map_or_default(|block| block.len());
        }
        self.eviction_queue.push_back((stream_index, index));
        let blocks = &mut self.get_stream(stream_index)?.blocks;
        blocks.resize(blocks.len().max(index + 1), None);
        *blocks.get_mut(index).ok_or(InputError::Damaged)? = Some(Rc::clone(block));
        Ok(())
    }
}

impl BlockReader for BlockCache {
    fn read_first_chunk(&mut self, extent: Extent) -> Result<BlockSlice, InputError> {
        if extent.length == 0 {
            return Ok(BlockSlice::default());
        }
        let block = self.get_block(extent.stream_index, (extent.start / BLOCK_BYTES as u64) as usize)?;
        let start = (extent.start % BLOCK_BYTES as u64) as usize;
        let end = extent.length.saturating_add(start as u64).min(block.len() as u64) as usize;
        if start < end { Ok(BlockSlice(Some(block), start..end)) } else { Err(InputError::Damaged) }
    }
}

fn read_block(source: &dyn Source, size: u64, index: usize) -> Result<Vec<u8>, InputError> {
    let start = index as u64 * BLOCK_BYTES as u64;
    let mut block = vec![0; size.saturating_sub(start).min(BLOCK_BYTES as u64) as usize];
    source.read_exact_at(&mut block, start).map_err(|error| match error.kind() {
        std::io::ErrorKind::UnexpectedEof => InputError::TruncatedDuringRead,
        _ => InputError::ReadFailed(error.to_string()),
    })?;
    Ok(block)
}
