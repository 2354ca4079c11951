//! Input that exceeds a limit is refused with a message that states the limit. Input at the limit is accepted.

use handoff_check::lab::File;
use handoff_check::{Input, Options, Source, check};

use crate::archive_builder::{Entry, ZipOptions, build_zip, compress_gzip, encode_zip};
use crate::{assert_refused, assert_verified, build_pack_pair, prefix_paths, reencode_bundle, run_check};

const ZIP64: ZipOptions = ZipOptions { is_zip64: true, is_streamed: false, comment: "" };

fn build_zero_entry(length: usize) -> Entry {
    Entry::build_deflated(&File::new("zeros", vec![0; length]))
}

fn build_zip_bomb(entry: Entry) -> File {
    File::new("bomb.zip", encode_zip(&[entry], ZIP64))
}

#[test]
fn inflated_size_counts_declared_shared_and_nested_bytes() {
    let nested_zip = build_zip(
        "bomb.zip",
        &[0, 1, 2].map(|index| {
            File::new(format!("{index}.zip"), build_zip_bomb(Entry { size: 2 << 30, ..build_zero_entry(9) }).bytes)
        }),
    );
    let zip_bombs = [
        build_zip_bomb(Entry { size: (4 << 30) + 1, ..build_zero_entry(9) }),
        build_zip_bomb(Entry { size: u64::MAX, ..build_zero_entry(9) }),
        build_zip_bomb(Entry { record_count: 4097, ..build_zero_entry(1 << 20) }),
        nested_zip,
    ];
    zip_bombs.into_iter().for_each(|zip_bomb| assert_refused(zip_bomb, "limit_exceeded", &["inflated size", "4 GiB"]));
}

#[test]
fn cached_listing_counts_for_each_copy_of_a_zip() {
    let bytes = build_zip_bomb(Entry { size: 3 << 30, ..build_zero_entry(9) }).bytes;
    let refusal = run_check(["a.zip", "b.zip"].map(|name| File::new(name, bytes.clone()))).unwrap_err();
    assert!(refusal.message.starts_with("b.zip takes the inflated size past the limit"), "{refusal}");
}

#[test]
fn gzip_inflation_stops_at_remaining_limit() {
    let near_limit_zip =
        File::new("a.zip", build_zip_bomb(Entry { size: (4 << 30) - (1 << 20), ..build_zero_entry(9) }).bytes);
    let refusal = run_check([near_limit_zip, File::new("b.gz", compress_gzip(&vec![0; 2 << 20]))]).unwrap_err();
    assert!(refusal.message.starts_with("b.gz takes the inflated size past the limit"), "{refusal}");
}

#[test]
fn wrong_sizes_and_overlaps_below_limit_are_refused_as_damaged() {
    assert_refused(build_zip_bomb(Entry { size: 100, ..build_zero_entry(1 << 20) }), "damaged_archive", &["zeros"]);
    assert_refused(build_zip_bomb(Entry { size: 1 << 30, ..build_zero_entry(9) }), "damaged_archive", &["zeros"]);
    assert_refused(build_zip_bomb(Entry { record_count: 100, ..build_zero_entry(1 << 20) }), "damaged_archive", &[]);
}

#[test]
fn entry_count_above_limit_is_refused() {
    let repeated_entry = Entry { record_count: 1_000_001, ..Entry::build_stored(&File::new("e", "")) };
    assert_refused(build_zip_bomb(repeated_entry), "limit_exceeded", &["1000000 entries"]);
}

#[test]
fn archive_nesting_above_limit_is_refused() {
    let build_nested_zip =
        |depth| (1..depth).fold(build_pack_pair()[0].file(), |inner_zip, _| build_zip("a.zip", &[inner_zip]));
    assert_verified([build_nested_zip(4), build_pack_pair()[1].file()]);
    assert_refused(build_nested_zip(5), "limit_exceeded", &["nesting", "4 levels"]);
}

#[test]
fn path_length_counts_through_nested_archives() {
    let directory = "f".repeat(300);
    let inner_zip =
        build_zip(&format!("{directory}.zip"), &prefix_paths(&directory, build_pack_pair()[0].build_entries()));
    assert_verified([inner_zip.clone(), build_pack_pair()[1].file()]);
    let refusal = run_check([build_zip("a.zip", &[inner_zip])]).unwrap_err();
    assert!(refusal.message.contains("limit of 512 bytes"), "{refusal}");
}

#[test]
fn json_depth_above_limit_is_refused() {
    let build_nested_pack = |depth: usize| {
        let member = format!("{{\"deep\":{}{},", "[".repeat(depth - 1), "]".repeat(depth - 1));
        build_zip("a.zip", &reencode_bundle(&build_pack_pair()[0], |text| text.replacen('{', &member, 1).into()))
    };
    assert!(run_check([build_nested_pack(512)]).is_ok());
    assert_refused(build_nested_pack(513), "limit_exceeded", &["JSON depth", "512"]);
    assert_refused(build_nested_pack(100_000), "limit_exceeded", &["JSON depth", "512"]);
}

/// A source with the start of a bundle, padded with spaces to the given size.
struct PaddedSource(u64);

impl Source for PaddedSource {
    fn get_size(&self) -> u64 {
        self.0
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> std::io::Result<()> {
        const BUNDLE_PREFIX: &[u8] = br#"{"spec_version": "sanning.evidence/v1""#;
        buffer.fill(b' ');
        if offset == 0 {
            buffer[..BUNDLE_PREFIX.len()].copy_from_slice(BUNDLE_PREFIX);
        }
        Ok(())
    }
}

#[test]
fn evidence_size_above_limit_is_refused() {
    let oversized_input = Input::new("huge.json", PaddedSource((1 << 30) + 1));
    let refusal = check(vec![oversized_input], &Options::default(), &mut |_| {}).unwrap_err();
    assert!(refusal.message.starts_with("huge.json is larger than the limit of 1 GiB"), "{refusal}");
}

#[test]
fn json_value_count_above_limit_is_refused() {
    let text = format!("{{\"spec_version\": \"sanning.evidence/v1\", \"body\": [{}0]}}", "0,".repeat(40_000_000));
    assert_refused(File::new("bundle.json", text), "limit_exceeded", &["40000000 JSON values"]);
}
