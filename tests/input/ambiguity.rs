//! Archives from which an extractor could produce other names or bytes than the verified ones.

use handoff_check::lab::File;
use tar::{EntryType, Header};

use crate::archive_builder::{Entry, ZipOptions, build_tar, build_zip, create_tar_builder, encode_zip};
use crate::{assert_refused, assert_verified, build_pack_pair};

/// A zip of an honest pack followed by `extra_entries`.
fn build_pack_zip(extra_entries: &[Entry]) -> File {
    let entries: Vec<_> =
        build_pack_pair()[0].build_entries().iter().map(Entry::build_deflated).chain(extra_entries.to_vec()).collect();
    File::new("pack.zip", encode_zip(&entries, ZipOptions::default()))
}

fn build_entry(name: &[u8]) -> Entry {
    Entry { name: name.to_vec(), ..Entry::build_deflated(&File::new("", "other content")) }
}

fn build_unicode_entry(header_name: &[u8], unicode_name: &str) -> Entry {
    let header = [0x7075, 5 + unicode_name.len() as u16].map(u16::to_le_bytes).concat();
    let name_crc = zlib_rs::crc32::crc32(0, header_name).to_le_bytes();
    Entry { extra_fields: [&header[..], &[1], &name_crc, unicode_name.as_bytes()].concat(), ..build_entry(header_name) }
}

fn build_tar_member(entry_type: u8, name: &str, content: &[u8]) -> Vec<u8> {
    let mut header = Header::new_ustar();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_entry_type(EntryType::new(entry_type));
    header.set_size(content.len() as u64);
    header.set_cksum();
    let mut member = [header.as_bytes(), content].concat();
    member.resize(member.len().next_multiple_of(512), 0);
    member
}

fn build_pax_header(entry_type: u8, fields: &[&str]) -> Vec<u8> {
    let records: String = fields.iter().map(|field| format!("{:03} {field}\n", field.len() + 5)).collect();
    build_tar_member(entry_type, "pax", records.as_bytes())
}

/// A tar of an honest pack followed by `members`.
fn build_pack_tar(members: &[Vec<u8>]) -> File {
    let pack = create_tar_builder(&build_pack_pair()[0].build_entries()).get_ref().clone();
    File::new("pack.tar", [pack, members.concat(), build_tar(&[])].concat())
}

#[test]
fn unicode_path_that_renames_an_entry_is_refused() {
    for entries in [
        vec![build_unicode_entry(b"notes.txt", "bundle.json")],
        vec![build_unicode_entry(b"\x82.txt", "logs/é.txt")],
        vec![build_unicode_entry("é".as_bytes(), "è"), build_unicode_entry("è".as_bytes(), "é")],
        vec![build_unicode_entry(b"\x82", "é"), build_unicode_entry(b"\x82", "è")],
        vec![build_unicode_entry(b"\x82", "é"), build_entry("é".as_bytes())],
    ] {
        assert_refused(build_pack_zip(&entries), "damaged_archive", &["Unicode Path"]);
    }
}

#[test]
fn unicode_path_that_transcodes_or_is_stale_is_accepted() {
    let stale = Entry { name: b"renamed".to_vec(), ..build_unicode_entry(b"notes", "bundle.json") };
    let entries = [build_unicode_entry(b"r\x82sum\x82.txt", "résumé.txt"), build_unicode_entry(b"a", "a"), stale];
    assert_verified([build_pack_zip(&entries), build_pack_pair()[1].file()]);
}

#[test]
fn local_header_that_disagrees_is_refused() {
    // The offsets of the flags, method, CRC-32, compressed size, size and name in the first local header.
    for offset in [6, 8, 14, 18, 22, 30] {
        let mut archive = build_pack_zip(&[]);
        archive.bytes[offset] ^= 1;
        assert_refused(archive, "damaged_archive", &["local header"]);
    }
}

#[test]
fn flipped_bit_in_central_directory_name_is_refused() {
    let archive = build_pack_zip(&[]);
    for name in [&b"bundle.json"[..], b"logs/"] {
        let offset = archive.bytes.windows(name.len()).rposition(|window| window == name).unwrap();
        let mut damaged_archive = archive.clone();
        damaged_archive.bytes[offset + name.len() - 2] ^= 1;
        assert_refused(damaged_archive, "damaged_archive", &["local header"]);
    }
}

#[test]
fn entry_that_only_a_streaming_extractor_finds_is_refused() {
    let unlisted = Entry { record_count: 0, ..build_entry(b"bundle.json") };
    for entries in [vec![unlisted.clone()], vec![unlisted, build_entry(b"notes.txt")]] {
        assert_refused(build_pack_zip(&entries), "damaged_archive", &["central directory"]);
    }
    let mut carrier = build_entry(b"notes.txt");
    carrier.compressed_bytes.extend(build_zip("", &[File::new("bundle.json", "{}")]).bytes);
    assert_refused(build_pack_zip(&[carrier]), "damaged_archive", &["notes.txt"]);
}

#[test]
fn names_that_extract_to_one_path_are_refused() {
    for name in [
        "BUNDLE.json",
        "bundle.jſon",
        "../bundle.json",
        "x/../bundle.json",
        "C:/bundle.json",
        "bundle.json. ",
        "bundle.json::$DATA",
        "bun\u{1}dle.json",
        "bundle.json/x",
        "logs",
    ] {
        assert_refused(build_pack_zip(&[build_entry(name.as_bytes())]), "repeated_entry", &[]);
    }
    for name in ["bundle.json\0.txt", "notes/"] {
        assert_refused(build_pack_zip(&[build_entry(name.as_bytes())]), "damaged_archive", &[]);
    }
}

#[test]
fn link_that_redirects_or_replaces_an_entry_is_refused() {
    let link = Entry { unix_mode: 0o120_777, ..build_entry(b"alias") };
    assert_refused(build_pack_zip(&[link, build_entry(b"alias/bundle.json")]), "repeated_entry", &["alias"]);
    for entry_type in *b"125" {
        assert_refused(build_pack_tar(&[build_tar_member(entry_type, "bundle.json", b"")]), "repeated_entry", &[]);
    }
}

#[test]
fn tar_extensions_that_extractors_read_differently_are_refused() {
    let long_name = |name: &str| build_tar_member(b'L', "././@LongLink", name.as_bytes());
    for (extension, expected_code) in [
        (build_pax_header(b'x', &["path=notes", "path=bundle.json"]), "damaged_archive"),
        ([build_pax_header(b'x', &["path=bundle.json"]), long_name("notes")].concat(), "damaged_archive"),
        ([long_name("bundle.json"), long_name("notes")].concat(), "damaged_archive"),
        (build_pax_header(b'g', &["path=bundle.json"]), "damaged_archive"),
        (build_pax_header(b'x', &["size=0"]), "damaged_archive"),
        (build_pax_header(b'x', &["GNU.sparse.name=bundle.json"]), "unsupported_format"),
        (build_pax_header(b'x', &["comment=a\nb", "path=bundle.json"]), "repeated_entry"),
        (build_pax_header(b'X', &["path=bundle.json"]), "repeated_entry"),
        (build_tar_member(b'5', "directory", &build_tar_member(b'0', "bundle.json", b"")), "damaged_archive"),
        (vec![0; 512], "damaged_archive"),
    ] {
        assert_refused(build_pack_tar(&[extension, build_tar_member(b'0', "notes", b"text")]), expected_code, &[]);
    }
}

#[test]
fn consistent_tar_extensions_are_accepted() {
    let global = build_pax_header(b'g', &["comment=commit id"]);
    let local = build_pax_header(b'x', &["SCHILY.xattr.user.note=a\nb", "path=résumé.txt", "size=4"]);
    let members = [build_tar_member(b'5', "./", b""), global, local, build_tar_member(b'0', "resume.txt", b"text")];
    assert_verified([build_pack_tar(&members), build_pack_pair()[1].file()]);
}
