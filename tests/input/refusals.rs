//! An unreadable file causes a refusal whose message has the file name, the cause and the remedy.

use handoff_check::lab::File;

use crate::archive_builder::{Entry, ZipOptions, build_tar, build_zip, build_zip_with, compress_gzip, encode_zip};
use crate::{assert_refused, build_pack_pair, reencode_bundle, run_check};

fn build_pack_entries() -> Vec<File> {
    build_pack_pair()[0].build_entries()
}

fn build_edited_zip(edit_entry: impl Fn(&mut Entry)) -> File {
    build_zip_with("a.zip", &build_pack_entries(), |file| {
        let mut entry = Entry::build_deflated(file);
        edit_entry(&mut entry);
        entry
    })
}

#[test]
fn non_evidence_with_evidence_name_is_refused() {
    for name in ["a.zip", "a.tar.gz", "a/bundle.json"] {
        assert_refused(File::new(name, ""), "empty_file", &["0 bytes", "again"]);
        assert_refused(File::new(name, "\n<!DOCTYPE html><p>Sign in"), "web_page", &["HTML", "browser"]);
    }
    assert_refused(File::new("a.zip", "%PDF-1.7 and more"), "not_an_archive", &["PDF"]);
    assert_refused(File::new("a.zip", "{\"error\": \"expired\"}"), "not_an_archive", &["text"]);
    assert_refused(File::new("a.zip", "Access denied"), "not_an_archive", &[]);
    assert_refused(File::new("a/bundle.json", "Access denied"), "invalid_json", &["byte 0"]);
}

#[test]
fn unsupported_and_encrypted_archives_are_refused() {
    assert_refused(File::new("a", *b"7z\xbc\xaf\x27\x1c\0\x04"), "unsupported_format", &["7-Zip", "folder"]);
    assert_refused(File::new("a.zip", *b"Rar!\x1a\x07\x01\0"), "unsupported_format", &["RAR"]);
    for level in ["1", "9"] {
        assert_refused(File::new("a.tar.bz2", format!("BZh{level}1AY&SY")), "unsupported_format", &["bzip2"]);
    }
    assert_refused(build_edited_zip(|entry| entry.method = 14), "unsupported_format", &["method 14"]);
    assert_refused(build_edited_zip(|entry| entry.flags = 1), "password_protected", &["password"]);
    assert_refused(
        build_edited_zip(|entry| (entry.flags, entry.method) = (1, 99)),
        "password_protected",
        &["password"],
    );
}

#[test]
fn archive_truncated_at_any_offset_is_refused() {
    let counterpart = build_pack_pair()[1].file();
    let archives = [
        build_zip("a.zip", &build_pack_entries()),
        File::new(
            "a.zip",
            encode_zip(&[Entry::build_stored(&build_zip("inner.zip", &build_pack_entries()))], ZipOptions::default()),
        ),
        File::new("a.tar.gz", compress_gzip(&build_tar(&build_pack_entries()))),
        File::new("a.tar", build_tar(&build_pack_entries()).split_last_chunk::<512>().unwrap().0),
    ];
    for File { name, bytes } in archives {
        let min_length = if name == "a.tar" { 512 } else { 1 };
        for length in (min_length..min_length + 4)
            .chain((min_length..bytes.len()).step_by(97))
            .chain(bytes.len() - 90..bytes.len())
        {
            let refusal = run_check([File::new(&name, &bytes[..length]), counterpart.clone()]).unwrap_err();
            assert_eq!(refusal.code.as_str(), "cut_short", "{length} bytes: {refusal}");
        }
    }
}

#[test]
fn size_or_crc_mismatch_is_refused_for_bundles_and_logs() {
    let edits: [fn(&mut Entry); 5] = [
        |entry| entry.crc ^= 1,
        |entry| entry.size += 1,
        |entry| entry.size -= 1,
        |entry| entry.compressed_bytes.truncate(entry.compressed_bytes.len() / 2),
        |entry| entry.compressed_bytes[0] = 0xff,
    ];
    for edit_entry in edits {
        for name in ["bundle.json", "logs/"] {
            let damaged_zip = build_edited_zip(|entry| {
                if entry.name.starts_with(name.as_bytes()) {
                    edit_entry(entry);
                }
            });
            assert_refused(damaged_zip, "damaged_archive", &[name]);
        }
    }
}

#[test]
fn corrupt_gzip_or_tar_header_is_refused() {
    let mut gzip_bytes = compress_gzip(&build_tar(&build_pack_entries()));
    *gzip_bytes.iter_mut().nth_back(5).unwrap() ^= 1;
    assert_refused(File::new("a.tgz", gzip_bytes), "damaged_archive", &[]);
    let mut tar_bytes = build_tar(&build_pack_entries());
    tar_bytes[0] ^= 1;
    assert_refused(File::new("a.tar", tar_bytes), "damaged_archive", &[]);
}

#[test]
fn duplicate_entry_names_are_refused() {
    for name in ["bundle.json", "./bundle.json"] {
        let files = [build_pack_entries(), vec![File::new(name, build_pack_pair()[1].serialize_bundle())]].concat();
        assert_refused(build_zip("a.zip", &files), "repeated_entry", &["bundle.json twice"]);
        assert_refused(File::new("a.tar", build_tar(&files)), "repeated_entry", &["bundle.json twice"]);
    }
    let colliding_files = [
        build_zip("inner.zip", &build_pack_entries()),
        File::new("inner.zip/bundle.json", build_pack_pair()[1].serialize_bundle()),
    ];
    assert_refused(build_zip("a.zip", &colliding_files), "repeated_entry", &["inner.zip/bundle.json"]);
}

#[test]
fn bundle_with_invalid_json_is_refused() {
    let build_reencoded_pack = |encode_text: &dyn Fn(&str) -> Vec<u8>| {
        build_zip("a.zip", &reencode_bundle(&build_pack_pair()[0], encode_text))
    };
    assert_refused(
        build_reencoded_pack(&|text| text.as_bytes()[..text.len() / 2].into()),
        "cut_short",
        &["a.zip/bundle.json"],
    );
    assert_refused(
        build_reencoded_pack(&|text| text.replacen('{', "{\"body\":1,", 1).into()),
        "invalid_json",
        &["\"body\" twice"],
    );
    assert_refused(build_reencoded_pack(&|text| format!("{text}x").into()), "invalid_json", &["a.zip/bundle.json"]);
}

#[test]
fn legacy_code_page_bundle_is_refused_without_failing() {
    let mut pack = build_pack_pair()[0].clone();
    pack.set("/verdict/summary", "café").reseal();
    let encode_latin1 = |text: &str| text.chars().map(|character| character as u8).collect();
    assert_refused(build_zip("a.zip", &reencode_bundle(&pack, encode_latin1)), "invalid_json", &["not UTF-8"]);
    let truncate_mid_character = |text: &str| text.as_bytes()[..=text.find('é').unwrap()].into();
    assert_refused(build_zip("a.zip", &reencode_bundle(&pack, truncate_mid_character)), "cut_short", &[]);
}

#[test]
fn refusal_lists_each_invalid_input_once_by_input_name() {
    let nested_zip = build_zip(r"mail\outer.zip", &[File::new("one.zip", ""), File::new("two.zip", "<html>")]);
    let empty_files = (0..6).map(|number| File::new(format!("{number}.zip"), ""));
    let refusal = run_check(empty_files.chain([nested_zip, build_pack_pair()[0].file()])).unwrap_err();
    let names: Vec<_> = refusal.files.iter().map(|file| file.name.as_str()).collect();
    assert_eq!(names, ["0.zip", "1.zip", "2.zip", "3.zip", "4.zip", "5.zip", r"mail\outer.zip"]);
    assert!(refusal.files[6].message.starts_with("mail/outer.zip/one.zip is empty"));
    assert!(refusal.message.ends_with("In all, 8 files cannot be read."), "{refusal}");
}

#[test]
fn utf16_with_odd_byte_count_is_refused_as_truncated() {
    let [pack, _] = crate::build_pack_pair();
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let entries = crate::reencode_bundle(&pack, |text| [crate::encode_utf16(text, to_bytes), vec![b'x']].concat());
        let bundle = entries.into_iter().find(|file| file.name == "bundle.json").unwrap();
        assert_refused(bundle, "cut_short", &["cut short"]);
    }
}
