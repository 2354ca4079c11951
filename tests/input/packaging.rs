//! Every common packaging of a pack gets the baseline verdict, and a note that describes the packaging.

use handoff_check::lab::File;
use handoff_check::report::TakenFor;

use crate::archive_builder::{
    Entry, ZipOptions, build_tar, build_zip, build_zip_with, compress_gzip, create_tar_builder, encode_zip,
};
use crate::{
    assert_verified, build_pack_pair, encode_utf16, get_input_role, get_note_codes, prefix_paths, reencode_bundle,
};

/// Checks the first pack, packaged as `files`, with the unmodified second pack. Expects the extra `notes`.
#[track_caller]
fn assert_verified_with_notes(files: impl IntoIterator<Item = File>, notes: &[&str]) {
    let baseline_report = assert_verified(build_pack_pair().map(|pack| pack.file()));
    let report = assert_verified(files.into_iter().chain([build_pack_pair()[1].file()]));
    assert_eq!(get_note_codes(&report), [&get_note_codes(&baseline_report), notes].concat());
}

fn build_pack_entries() -> Vec<File> {
    build_pack_pair()[0].build_entries()
}

fn build_deflated_entries() -> Vec<Entry> {
    build_pack_entries().iter().map(Entry::build_deflated).collect()
}

#[test]
fn zip_variants_verify_without_notes() {
    let default_options = ZipOptions::default();
    for options in [
        default_options,
        ZipOptions { is_zip64: true, ..default_options },
        ZipOptions { is_streamed: true, ..default_options },
        ZipOptions { comment: "Hi", ..default_options },
    ] {
        assert_verified_with_notes([File::new("a.zip", encode_zip(&build_deflated_entries(), options))], &[]);
    }
    assert_verified_with_notes([build_zip_with("a.zip", &build_pack_entries(), Entry::build_stored)], &[]);
    assert_verified_with_notes([build_zip_with("a.zip", &build_pack_entries(), Entry::build_deflate64)], &[]);
    assert_verified_with_notes(
        [File::new("a.zip", [b"#!/bin/sh\n".to_vec(), build_zip("", &build_pack_entries()).bytes].concat())],
        &[],
    );
}

#[test]
fn zip_is_detected_regardless_of_file_name() {
    for name in ["A.ZIP", "no-extension", "証拠.zip", "renamed.pdf", "renamed.docx", "bundle.json", "logs/a.zip"] {
        assert_verified_with_notes([build_zip(name, &build_pack_entries())], &[]);
    }
}

#[test]
fn pack_directory_is_detected_at_any_depth() {
    for directory in ["pack", "/var/logs/pack", r"C:\mail\pack", "./a/./b"] {
        assert_verified_with_notes(prefix_paths(directory, build_pack_entries()), &[]);
    }
}

#[test]
fn entry_names_accept_backslashes_and_invalid_utf8() {
    let build_windows_entry =
        |file: &File| Entry { name: file.name.replace('/', "\\").into(), ..Entry::build_deflated(file) };
    assert_verified_with_notes([build_zip_with("a.zip", &build_pack_entries(), build_windows_entry)], &[]);

    // If decoded with replacement characters, these two directory names would be equal.
    let mut combined_entries = Vec::new();
    for (pack, directory) in build_pack_pair().iter().zip([b"\x8f\xd8/", b"\x8b\x92/"]) {
        let build_entry =
            |file: &File| Entry { name: [directory, file.name.as_bytes()].concat(), ..Entry::build_deflated(file) };
        combined_entries.extend(pack.build_entries().iter().map(build_entry));
    }
    assert_verified([File::new("both.zip", encode_zip(&combined_entries, ZipOptions::default()))]);
}

#[test]
fn tars_gzips_and_nested_archives_are_extracted() {
    let tar_bytes = build_tar(&prefix_paths(&"long folder ".repeat(12), build_pack_entries()));
    let (first_chunk, second_chunk) = tar_bytes.split_at(700);
    let archives = [
        File::new("a.tar", tar_bytes.clone()),
        File::new("a.tgz", compress_gzip(&tar_bytes)),
        File::new("members.tar.gz", [compress_gzip(first_chunk), compress_gzip(second_chunk)].concat()),
        File::new("a.zip.gz", compress_gzip(&build_zip("", &build_pack_entries()).bytes)),
        build_zip("outer.zip", &[build_zip("inner.zip", &build_pack_entries())]),
        build_zip_with("outer.zip", &[build_zip("inner.zip", &build_pack_entries())], Entry::build_deflate64),
        build_zip(
            "outer.zip",
            &[File::new("a.tar.gz", compress_gzip(&build_tar(&[build_zip("inner.zip", &build_pack_entries())])))],
        ),
    ];
    archives.into_iter().for_each(|archive| assert_verified_with_notes([archive], &["archive_unwrapped"]));
}

#[test]
fn pax_header_sets_next_entry_path() {
    let mut builder = create_tar_builder(&[]);
    for file in build_pack_entries() {
        builder.append_pax_extensions([("mtime", &b"1.5"[..]), ("path", file.name.as_bytes())]).unwrap();
        let mut header = tar::Header::new_ustar();
        header.set_size(file.bytes.len() as u64);
        builder.append_data(&mut header, "short", file.bytes.as_slice()).unwrap();
    }
    assert_verified_with_notes([File::new("a.tar", builder.into_inner().unwrap())], &["archive_unwrapped"]);
}

#[test]
fn reencoded_bundle_verifies() {
    let build_reencoded_pack = |encode_text: &dyn Fn(&str) -> Vec<u8>| {
        [build_zip("a.zip", &reencode_bundle(&build_pack_pair()[0], encode_text))]
    };
    assert_verified_with_notes(
        build_reencoded_pack(&|text| format!("\u{feff}{text}").into()),
        &["byte_order_mark_dropped"],
    );
    assert_verified_with_notes(build_reencoded_pack(&|text| encode_utf16(text, u16::to_le_bytes)), &["utf16_decoded"]);
    assert_verified_with_notes(build_reencoded_pack(&|text| encode_utf16(text, u16::to_be_bytes)), &["utf16_decoded"]);
    assert_verified_with_notes(
        build_reencoded_pack(&|text| (" ".repeat(5000) + &text.replace('\n', "\r\n\t")).into()),
        &[],
    );
}

#[test]
fn system_files_are_ignored_with_single_note() {
    let system_file_names =
        [".DS_Store", "logs/Thumbs.db", "logs/desktop.ini", "._bundle.json", "__MACOSX/bundle.json"];
    let files = [build_pack_entries(), system_file_names.map(|name| File::new(name, "litter")).into()].concat();
    assert_verified_with_notes([build_zip("a.zip", &files)], &["litter_ignored"]);
    let report = assert_verified([prefix_paths("a", files), vec![build_pack_pair()[1].file()]].concat());
    assert_eq!(get_input_role(&report, "a/.DS_Store"), TakenFor::Litter);
    assert!(report.notes.last().unwrap().detail.ends_with("and 2 more."));
}

#[test]
fn symlinks_and_escaping_paths_are_noted_and_not_followed() {
    let link = Entry { unix_mode: 0o120_777, ..Entry::build_stored(&File::new("other/bundle.json", "../bundle.json")) };
    let symlink_zip = encode_zip(&[build_deflated_entries(), vec![link]].concat(), ZipOptions::default());
    assert_verified_with_notes([File::new("a.zip", symlink_zip)], &["link_not_followed"]);

    let mut builder = create_tar_builder(&build_pack_entries());
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Symlink);
    header.set_size(0);
    builder.append_link(&mut header, "other/bundle.json", "../bundle.json").unwrap();
    assert_verified_with_notes(
        [File::new("a.tar", builder.into_inner().unwrap())],
        &["archive_unwrapped", "link_not_followed"],
    );

    let escaping_entries =
        [build_pack_entries(), vec![File::new("logs/../../note.txt", "Hello"), File::new("/other.txt", "")]].concat();
    let report = assert_verified([build_zip("a.zip", &escaping_entries), build_pack_pair()[1].file()]);
    assert!(get_note_codes(&report).contains(&"path_outside_archive"));
}

#[test]
fn same_name_inputs_are_both_checked_in_either_order() {
    let [first_pack, second_pack] = build_pack_pair().map(|pack| File::new("pack.zip", pack.file().bytes));
    let colliding_file = File::new("pack (2).zip", build_zip("", &[]).bytes);
    let report = assert_verified([first_pack.clone(), second_pack.clone(), colliding_file.clone()]);
    assert_eq!(report, assert_verified([colliding_file, second_pack, first_pack]));
    assert_eq!(report.inputs.iter().filter(|input| input.name == "pack.zip").count(), 2);
    assert!(get_note_codes(&report).contains(&"name_shared"));
}

#[test]
fn duplicate_directory_is_counted_once() {
    assert_verified_with_notes(
        [prefix_paths("a", build_pack_entries()), prefix_paths("a", build_pack_entries())].concat(),
        &["given_twice"],
    );
}

#[test]
fn unrelated_files_do_not_block_verdict() {
    let document = build_zip("letter.docx", &[File::new("[Content_Types].xml", "<Types/>")]);
    let unrelated_files = [
        File::new("empty.txt", ""),
        File::new("cover.pdf", "%PDF-1.7"),
        File::new("index.html", "<!DOCTYPE html>"),
        File::new("settings.json", "{\"cut\": [1, "),
        File::new("half.docx", &document.bytes[..40]),
        build_zip("photos.zip", &[File::new("a.jpg", "JFIF")]),
        document,
    ];
    for file in unrelated_files {
        let name = file.name.clone();
        let report = assert_verified(build_pack_pair().map(|pack| pack.file()).into_iter().chain([file]));
        assert_eq!(get_input_role(&report, &name), TakenFor::Unrelated);
        assert!(report.observations.iter().any(|observation| observation.detail.contains(&name)), "{name}");
    }
}
