//! Resumable decompression of Deflate, Deflate64 and gzip streams.

use deflate64::InflaterManaged;
use miniz_oxide::inflate::stream::{InflateState, ZeroReset, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};
use zlib_rs::crc32::crc32;
use zlib_rs::{Inflate, InflateFlush, Status};

use super::error::InputError;
use super::extent::{BlockReader, Compression, Extent};

pub(super) const GZIP_MAGIC: [u8; 3] = [0x1f, 0x8b, 8];

/// The size of a zip's local header without its name. Fewer bytes cannot contain an unlisted entry.
pub(super) const LOCAL_HEADER_SIZE: u64 = 30;

const DEFLATE_WINDOW_BITS: u8 = 15;

enum Decoder {
    Deflate(Inflate),
    /// Half as fast as `Deflate`, but its state can be cloned.
    SeekableDeflate(Box<InflateState>),
    Deflate64(Box<InflaterManaged>),
}

impl Decoder {
    /// The bytes consumed, the bytes written, and whether the stream has ended.
    fn decode_chunk(&mut self, input: &[u8], output: &mut [u8]) -> Result<(usize, usize, bool), InputError> {
        match self {
            Self::Deflate(state) => {
                let (input_start, output_start) = (state.total_in(), state.total_out());
                let status = state.decompress(input, output, InflateFlush::NoFlush).map_err(|_| InputError::Damaged)?;
                let (consumed_length, written_length) =
                    (state.total_in() - input_start, state.total_out() - output_start);
                Ok((consumed_length as usize, written_length as usize, status == Status::StreamEnd))
            }
            Self::SeekableDeflate(state) => {
                let result = inflate(state, input, output, MZFlush::None);
                match result.status {
                    Ok(_) | Err(MZError::Buf) => {
                        Ok((result.bytes_consumed, result.bytes_written, result.status == Ok(MZStatus::StreamEnd)))
                    }
                    Err(_) => Err(InputError::Damaged),
                }
            }
            Self::Deflate64(state) => match state.inflate(input, output) {
                result if result.data_error => Err(InputError::Damaged),
                result => Ok((result.bytes_consumed, result.bytes_written, state.finished())),
            },
        }
    }
}

pub(super) struct Inflater {
    decoder: Decoder,
    input: Extent,
    /// For gzip, the checksum of the current member so far.
    member_crc: Option<u32>,
    has_ended: bool,
}

impl Inflater {
    /// Creates an inflater that reads a stream once. It reuses the buffers of `reusable_inflater`, because allocating
    /// them costs as much as inflating a small log.
    pub(super) fn new_sequential(
        reader: &mut impl BlockReader,
        input: Extent,
        compression: Compression,
        reusable_inflater: Option<Self>,
    ) -> Result<Self, InputError> {
        let decoder = match (compression, reusable_inflater.map(|reusable_inflater| reusable_inflater.decoder)) {
            (Compression::Deflate, Some(Decoder::Deflate(mut state))) => {
                state.reset(false);
                Decoder::Deflate(state)
            }
            (Compression::Deflate, _) => Decoder::Deflate(Inflate::new(false, DEFLATE_WINDOW_BITS)),
            _ => return Self::new_seekable(reader, input, compression),
        };
        Ok(Self { decoder, input, member_crc: None, has_ended: false })
    }

    /// Creates an inflater that supports `clone_state`, unless `compression` is Deflate64.
    pub(super) fn new_seekable(
        reader: &mut impl BlockReader,
        input: Extent,
        compression: Compression,
    ) -> Result<Self, InputError> {
        let decoder = match compression {
            Compression::Deflate64 => Decoder::Deflate64(Box::new(InflaterManaged::new())),
            _ => Decoder::SeekableDeflate(InflateState::new_boxed(DataFormat::Raw)),
        };
        let mut inflater = Self { decoder, input, member_crc: None, has_ended: false };
        if compression == Compression::Gzip {
            inflater.begin_member(reader)?;
        }
        Ok(inflater)
    }

    /// Clones the state as a seek point. Returns `None` if its decoder cannot be cloned.
    pub(super) fn clone_state(&self) -> Option<Self> {
        let Decoder::SeekableDeflate(state) = &self.decoder else { return None };
        Some(Self { decoder: Decoder::SeekableDeflate(state.clone()), ..*self })
    }

    /// Inflates until `output` is full or the stream ends. Returns the number of bytes written.
    pub(super) fn fill_buffer(
        &mut self,
        reader: &mut impl BlockReader,
        output: &mut [u8],
    ) -> Result<usize, InputError> {
        let mut filled_length = 0;
        while let Some(remaining_output) =
            output.get_mut(filled_length..).filter(|remaining_output| !remaining_output.is_empty() && !self.has_ended)
        {
            let chunk = reader.read_first_chunk(self.input)?;
            let (consumed_length, written_length, has_ended) =
                self.decoder.decode_chunk(chunk.as_bytes(), remaining_output)?;
            self.input = self.input.skip_bytes(consumed_length as u64);
            self.has_ended = has_ended;
            filled_length += written_length;
            if let Some(crc) = &mut self.member_crc {
                *crc = crc32(*crc, remaining_output.get(..written_length).unwrap_or_default());
            }
            if has_ended && self.member_crc.is_none() && self.input.length >= LOCAL_HEADER_SIZE {
                // A streaming extractor looks for the next zip entry where the Deflate stream ends.
                return Err(InputError::Damaged);
            } else if has_ended {
                self.end_member(reader)?;
            } else if consumed_length == 0 && written_length == 0 {
                return Err(InputError::Truncated);
            }
        }
        Ok(filled_length)
    }

    fn read_array<const N: usize>(&mut self, reader: &mut impl BlockReader) -> Result<[u8; N], InputError> {
        let mut bytes = [0; N];
        reader.read_exact_range(self.input, &mut bytes)?;
        self.input = self.input.skip_bytes(N as u64);
        Ok(bytes)
    }

    /// Skips a gzip header (RFC 1952 §2.3). Implemented here because no crate's gzip reader can be cloned mid-stream.
    fn begin_member(&mut self, reader: &mut impl BlockReader) -> Result<(), InputError> {
        const HEADER_CRC_FLAG: u8 = 2;
        const EXTRA_FLAG: u8 = 4;
        const NAME_FLAG: u8 = 8;
        const COMMENT_FLAG: u8 = 16;
        let [_, _, _, flags, ..] = self.read_array::<10>(reader)?;
        if flags & EXTRA_FLAG != 0 {
            let length = u16::from_le_bytes(self.read_array(reader)?);
            self.input = self.input.skip_bytes(length.into());
        }
        for string_flag in [NAME_FLAG, COMMENT_FLAG] {
            let mut remaining_length = u16::MAX;
            while flags & string_flag != 0 && self.read_array(reader)? != [0] {
                remaining_length = remaining_length.checked_sub(1).ok_or(InputError::Damaged)?;
            }
        }
        if flags & HEADER_CRC_FLAG != 0 {
            self.read_array::<2>(reader)?;
        }
        self.member_crc = Some(0);
        Ok(())
    }

    /// Verifies a gzip member's trailer, and starts the next member if there is one.
    fn end_member(&mut self, reader: &mut impl BlockReader) -> Result<(), InputError> {
        let Some(crc) = self.member_crc.take() else { return Ok(()) };
        let [recorded_crc @ .., _, _, _, _] = self.read_array::<8>(reader)?;
        if crc != u32::from_le_bytes(recorded_crc) {
            return Err(InputError::Damaged);
        }
        let mut next_magic = [0; GZIP_MAGIC.len()];
        reader.read_range(self.input, &mut next_magic)?;
        if let (GZIP_MAGIC, Decoder::SeekableDeflate(state)) = (next_magic, &mut self.decoder) {
            state.reset_as(ZeroReset);
            self.has_ended = false;
            self.begin_member(reader)?;
        }
        Ok(())
    }
}
