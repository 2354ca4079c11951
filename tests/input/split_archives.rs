//! Split zips, whole zips with a spanning marker, and V7 tars.

use handoff_check::lab::File;

use crate::archive_builder::{Entry, ZipOptions, compress_gzip, encode_zip};
use crate::{assert_refused, assert_verified, build_pack_pair};

fn encode_stored_pack(options: ZipOptions) -> Vec<u8> {
    encode_zip(&build_pack_pair()[0].build_entries().iter().map(Entry::build_stored).collect::<Vec<_>>(), options)
}

#[track_caller]
fn assert_named_as_split(name: &str, bytes: &[u8]) {
    assert_refused(File::new(name, bytes), "unsupported_format", &["split", "all its parts"]);
}

#[test]
fn info_zip_parts_are_named_as_split() {
    let mut bytes = [b"PK\x07\x08", &encode_stored_pack(ZipOptions::default())[..]].concat();
    let disk_number_offset = bytes.len() - 18;
    bytes[disk_number_offset] = 2;
    assert_named_as_split("a.z01", &bytes[..500]);
    assert_named_as_split("renamed.zip", &bytes[..500]);
    assert_named_as_split("a.Z02", &bytes[500..1000]);
    let json_offset = 1000 + bytes[1000..].iter().position(|byte| *byte == b'{').unwrap();
    for offset in [1000, json_offset, bytes.len() - 22] {
        assert_named_as_split("a.zip", &bytes[offset..]);
    }
}

#[test]
fn last_zip64_part_is_named_as_split() {
    let mut bytes = encode_stored_pack(ZipOptions { is_zip64: true, ..ZipOptions::default() });
    let disk_count_offset = bytes.len() - 26;
    bytes[disk_count_offset] = 2;
    assert_named_as_split("a.zip", &bytes[1000..]);
}

#[test]
fn seven_zip_parts_are_named_as_split() {
    let bytes = encode_stored_pack(ZipOptions::default());
    for (index, part) in bytes.chunks(bytes.len() / 3 + 1).enumerate() {
        assert_named_as_split(&format!("a.zip.{:03}", index + 1), part);
    }
}

#[test]
fn whole_zip_is_read_despite_marker_or_part_name() {
    let bytes = encode_stored_pack(ZipOptions::default());
    for (name, marker) in [("a.zip", &b"PK\x07\x08"[..]), ("a", &b"PK00"[..]), ("a.zip.001", &[][..])] {
        assert_verified([File::new(name, [marker, &bytes].concat()), build_pack_pair()[1].file()]);
    }
}

#[test]
fn v7_tar_is_read() {
    let [first_pack, second_pack] = build_pack_pair();
    let mut builder = tar::Builder::new(Vec::new());
    for file in first_pack.build_entries() {
        let mut header = tar::Header::new_old();
        header.set_size(file.bytes.len() as u64);
        builder.append_data(&mut header, &file.name, file.bytes.as_slice()).unwrap();
    }
    let bytes = builder.into_inner().unwrap();
    assert_eq!(bytes[257..263], [0; 6]);
    for file in [File::new("a.tgz", compress_gzip(&bytes)), File::new("a", bytes)] {
        assert_verified([file, second_pack.file()]);
    }
}
