//! Detects a file's type and text encoding from its first bytes.

use std::str::Utf8Error;

use borsh::{BorshDeserialize, BorshSerialize};

use super::error::InputError;
use super::inflate::GZIP_MAGIC;
use crate::util::static_str;

pub(super) const ZIP_ENTRY_MAGIC: [u8; 4] = *b"PK\x03\x04";

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub(super) enum FileType {
    Empty,
    Zip,
    Gzip,
    Tar,
    /// An unsupported archive format, named with its indefinite article.
    UnsupportedArchive(#[borsh(deserialize_with = "static_str::read_str")] &'static str),
    Markup,
    Pdf,
    /// Text that starts a JSON object, or is only whitespace so far.
    JsonObject,
    Unknown,
}

impl FileType {
    pub(super) fn from_head(head: &[u8]) -> Self {
        const MAGIC_NUMBERS: &[(usize, &[u8], FileType)] = &[
            (0, &ZIP_ENTRY_MAGIC, FileType::Zip),
            (0, b"PK\x05\x06", FileType::Zip),
            (0, &GZIP_MAGIC, FileType::Gzip),
            (257, b"ustar\0", FileType::Tar),
            (257, b"ustar  \0", FileType::Tar),
            (0, b"7z\xbc\xaf\x27\x1c", FileType::UnsupportedArchive("a 7-Zip")),
            (0, b"Rar!\x1a\x07", FileType::UnsupportedArchive("a RAR")),
            (0, b"\xfd7zXZ\0", FileType::UnsupportedArchive("an xz")),
            (0, b"\x28\xb5\x2f\xfd", FileType::UnsupportedArchive("a Zstandard")),
            (4, b"1AY&SY", FileType::UnsupportedArchive("a bzip2")),
            (0, b"PK\x07\x08", FileType::Zip),
            (0, b"PK00PK\x03\x04", FileType::Zip),
            (0, b"%PDF-", FileType::Pdf),
        ];
        let has_magic =
            |offset: usize, magic: &[u8]| head.get(offset..).is_some_and(|remainder| remainder.starts_with(magic));
        if let Some((_, _, file_type)) = MAGIC_NUMBERS.iter().find(|(offset, magic, _)| has_magic(*offset, magic)) {
            return *file_type;
        }
        // A V7 tar header has no magic number.
        if head
            .get(..size_of::<tar::Header>())
            .is_some_and(|block| has_tar_checksum(tar::Header::from_byte_slice(block)))
        {
            return Self::Tar;
        }
        // Skipping zero bytes also matches ASCII characters encoded as UTF-16.
        let mut text = head.iter().skip(Encoding::from_head(head).get_bom_length());
        match text.find(|byte| !byte.is_ascii_whitespace() && **byte != 0) {
            _ if head.is_empty() => Self::Empty,
            Some(b'<') => Self::Markup,
            Some(b'{') => Self::JsonObject,
            None if head.first() != Some(&0) => Self::JsonObject,
            _ => Self::Unknown,
        }
    }
}

/// The checksum is the sum of the header's bytes, with its own field read as spaces. Old writers summed signed bytes.
pub(super) fn has_tar_checksum(header: &tar::Header) -> bool {
    // Most files are text, for which `cksum` would spend its time on an error message.
    if header.as_old().cksum.iter().take_while(|byte| **byte != 0).any(u8::is_ascii_alphabetic) {
        return false;
    }
    let Ok(expected_sum) = header.cksum() else { return false };
    let conversions: [fn(u8) -> i64; 2] = [i64::from, |byte| byte.cast_signed().into()];
    conversions.into_iter().any(|convert_byte| {
        let sum_bytes = |bytes: &[u8]| bytes.iter().copied().map(convert_byte).sum::<i64>();
        let sum = sum_bytes(header.as_bytes()) - sum_bytes(&header.as_old().cksum) + sum_bytes(b"        ");
        sum == i64::from(expected_sum)
    })
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub(super) enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16 {
        is_big_endian: bool,
    },
}

impl Encoding {
    pub(super) fn from_head(head: &[u8]) -> Self {
        match head {
            [0xef, 0xbb, 0xbf, ..] => Self::Utf8WithBom,
            [0xff, 0xfe, ..] => Self::Utf16 { is_big_endian: false },
            [0xfe, 0xff, ..] => Self::Utf16 { is_big_endian: true },
            _ => Self::Utf8,
        }
    }

    fn get_bom_length(self) -> usize {
        match self {
            Self::Utf8 => 0,
            Self::Utf8WithBom => 3,
            Self::Utf16 { .. } => 2,
        }
    }

    /// Decodes `bytes` without the byte order mark. UTF-8 input reuses its buffer.
    ///
    /// Invalid sequences are an error: with replacement characters, a bundle in a legacy code page would fail its seal.
    pub(super) fn decode_text(self, mut bytes: Vec<u8>) -> Result<String, InputError> {
        bytes.drain(..self.get_bom_length().min(bytes.len()));
        let Self::Utf16 { is_big_endian } = self else {
            let convert_error =
                |error: Utf8Error| error.error_len().map_or(InputError::Truncated, |_| InputError::InvalidEncoding);
            return String::from_utf8(bytes).map_err(|error| convert_error(error.utf8_error()));
        };
        bytes.len().is_multiple_of(2).ok_or(InputError::Truncated)?;
        let decode_utf16 = if is_big_endian { String::from_utf16be } else { String::from_utf16le };
        decode_utf16(&bytes).map_err(|_| InputError::InvalidEncoding)
    }
}

/// Decodes UTF-8, or UTF-16 that has a byte order mark. Returns `None` for any other bytes.
pub(crate) fn decode_text(bytes: Vec<u8>) -> Option<String> {
    Encoding::from_head(&bytes).decode_text(bytes).ok()
}

pub(super) fn decode_utf16_unit(pair: [u8; 2], is_big_endian: bool) -> u16 {
    if is_big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) }
}
