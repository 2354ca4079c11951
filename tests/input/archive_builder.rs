//! Builds test archives. The zip writer uses no library, so that a test can set any field to any value.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use handoff_check::lab::File;

#[derive(Clone)]
pub struct Entry {
    pub name: Vec<u8>,
    pub flags: u16,
    pub method: u16,
    pub crc: u32,
    pub size: u64,
    pub compressed_bytes: Vec<u8>,
    pub unix_mode: u32,
    /// The extra fields of the central directory record.
    pub extra_fields: Vec<u8>,
    /// The number of central directory records that point at these bytes. All but the first get a numeric suffix.
    pub record_count: usize,
}

impl Entry {
    pub fn build_stored(file: &File) -> Self {
        let (name, compressed_bytes) = (file.name.clone().into(), file.bytes.clone());
        let (crc, size) = (zlib_rs::crc32::crc32(0, &file.bytes), file.bytes.len() as u64);
        Self {
            name,
            flags: 0,
            method: 0,
            crc,
            size,
            compressed_bytes,
            unix_mode: 0o100_644,
            extra_fields: Vec::new(),
            record_count: 1,
        }
    }

    pub fn build_deflated(file: &File) -> Self {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&file.bytes).unwrap();
        Self { method: 8, compressed_bytes: encoder.finish().unwrap(), ..Self::build_stored(file) }
    }

    /// One fixed-code block. Each run of a byte is one match with a 16-bit length, which plain Deflate misreads.
    pub fn build_deflate64(file: &File) -> Self {
        let mut bits = vec![1, 1, 0];
        let mut push_code = |value: u32, width: u32| bits.extend((0..width).rev().map(|bit| (value >> bit) as u8 & 1));
        for run in file.bytes.chunk_by(u8::eq).flat_map(|run| run.chunks(60_000)) {
            let literal_count = if run.len() > 3 { 1 } else { run.len() };
            for byte in run[..literal_count].iter().map(|byte| u32::from(*byte)) {
                if byte < 144 { push_code(0x30 + byte, 8) } else { push_code(0x190 + byte - 144, 9) }
            }
            if run.len() > literal_count {
                push_code(0xc5, 8);
                push_code((run.len() as u16 - 4).reverse_bits().into(), 16);
                push_code(0, 5);
            }
        }
        push_code(0, 7);
        let compressed_bytes =
            bits.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit)).collect();
        Self { method: 9, compressed_bytes, ..Self::build_stored(file) }
    }
}

#[derive(Clone, Copy, Default)]
pub struct ZipOptions {
    pub is_zip64: bool,
    /// Sizes and checksums follow the data, as when a zip is written to a pipe.
    pub is_streamed: bool,
    pub comment: &'static str,
}

/// Appends each value, little-endian, in its width.
fn write_fields(output: &mut Vec<u8>, fields: &[(u64, usize)]) {
    fields.iter().for_each(|(value, width)| output.extend(&value.to_le_bytes()[..*width]));
}

pub fn encode_zip(entries: &[Entry], options: ZipOptions) -> Vec<u8> {
    const ZIP64_SENTINEL: u64 = u32::MAX as u64;
    let (mut output, mut directory, mut entry_count) = (Vec::new(), Vec::new(), 0);
    let mask_zip64_field = |value| if options.is_zip64 { ZIP64_SENTINEL } else { value };
    for entry in entries {
        let (offset, compressed_size, crc) =
            (output.len() as u64, entry.compressed_bytes.len() as u64, u64::from(entry.crc));
        let flags = u64::from(entry.flags) | if options.is_streamed { 8 } else { 0 };
        let header_fields = [(45, 2), (flags, 2), (entry.method.into(), 2), (0x21_0000, 4)];
        let descriptor_fields = [(crc, 4), (compressed_size, 4), (entry.size, 4)];
        output.extend(b"PK\x03\x04");
        write_fields(&mut output, &header_fields);
        write_fields(&mut output, if options.is_streamed { &[(0, 4); 3] } else { &descriptor_fields });
        write_fields(&mut output, &[(entry.name.len() as u64, 2), (0, 2)]);
        output.extend(&entry.name);
        output.extend(&entry.compressed_bytes);
        if options.is_streamed {
            output.extend(b"PK\x07\x08");
            write_fields(&mut output, &descriptor_fields);
        }
        for record_index in 0..entry.record_count {
            let suffix = if record_index == 0 { String::new() } else { record_index.to_string() };
            let name = [&entry.name, suffix.as_bytes()].concat();
            directory.extend(b"PK\x01\x02\x2d\x03");
            write_fields(&mut directory, &header_fields);
            write_fields(
                &mut directory,
                &[
                    (crc, 4),
                    (mask_zip64_field(compressed_size), 4),
                    (mask_zip64_field(entry.size), 4),
                    (name.len() as u64, 2),
                ],
            );
            write_fields(
                &mut directory,
                &[
                    (if options.is_zip64 { 28 } else { 0 } + entry.extra_fields.len() as u64, 2),
                    (0, 8),
                    (entry.unix_mode.into(), 2),
                ],
            );
            write_fields(&mut directory, &[(mask_zip64_field(offset), 4)]);
            directory.extend(name);
            directory.extend(&entry.extra_fields);
            if options.is_zip64 {
                write_fields(&mut directory, &[(1, 2), (24, 2), (entry.size, 8), (compressed_size, 8), (offset, 8)]);
            }
            entry_count += 1;
        }
    }
    let (offset, length) = (output.len() as u64, directory.len() as u64);
    output.extend(directory);
    if options.is_zip64 {
        output.extend(b"PK\x06\x06");
        write_fields(
            &mut output,
            &[(44, 8), (45, 2), (45, 2), (0, 8), (entry_count, 8), (entry_count, 8), (length, 8), (offset, 8)],
        );
        output.extend(b"PK\x06\x07");
        write_fields(&mut output, &[(0, 4), (offset + length, 8), (1, 4)]);
    }
    output.extend(b"PK\x05\x06");
    write_fields(
        &mut output,
        &[
            (0, 4),
            (mask_zip64_field(entry_count), 2),
            (mask_zip64_field(entry_count), 2),
            (mask_zip64_field(length), 4),
            (mask_zip64_field(offset), 4),
        ],
    );
    write_fields(&mut output, &[(options.comment.len() as u64, 2)]);
    output.extend(options.comment.as_bytes());
    output
}

pub fn build_zip_with(name: &str, files: &[File], build_entry: impl Fn(&File) -> Entry) -> File {
    File::new(name, encode_zip(&files.iter().map(build_entry).collect::<Vec<_>>(), ZipOptions::default()))
}

pub fn build_zip(name: &str, files: &[File]) -> File {
    build_zip_with(name, files, Entry::build_deflated)
}

pub fn create_tar_builder(files: &[File]) -> tar::Builder<Vec<u8>> {
    let mut builder = tar::Builder::new(Vec::new());
    for file in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(file.bytes.len() as u64);
        builder.append_data(&mut header, &file.name, file.bytes.as_slice()).unwrap();
    }
    builder
}

pub fn build_tar(files: &[File]) -> Vec<u8> {
    create_tar_builder(files).into_inner().unwrap()
}

pub fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let header = flate2::GzBuilder::new().filename("original").comment("a comment").extra(*b"ab\x01\0c");
    let mut encoder = header.write(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
