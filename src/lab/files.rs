//! Files in memory: zips, log stores, and the way to a check.

use std::io::Write as _;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use serde_json::json;

use super::Record;
use super::json_pointer::{compute_sha256_hex, to_signing_bytes};
use super::world::START_MILLISECONDS;
use crate::input::Input;

/// A file that the lab wrote.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct File {
    /// A name or relative path.
    pub name: String,
    /// Its content.
    #[serde(serialize_with = "serialize_bytes")]
    #[cfg_attr(feature = "schema", schemars(extend("tsType" = "Uint8Array<ArrayBuffer>")))]
    pub bytes: Vec<u8>,
}

/// Serializes `bytes` as a byte string, which JavaScript receives as a `Uint8Array`.
fn serialize_bytes<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

impl File {
    /// A file of these bytes.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }

    /// Builds a zip archive of `entries`, in order.
    pub fn build_zip(name: impl Into<String>, entries: &[File]) -> Self {
        // Writing to memory fails only for an entry name over 64 KiB. A check then refuses the empty file by name.
        Self::new(name, write_zip_archive(entries).unwrap_or_default())
    }
}

fn write_zip_archive(entries: &[File]) -> Result<Vec<u8>, rawzip::Error> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for File { name, bytes } in entries {
        // The default modification date has month 0 and day 0, which is invalid.
        let file = archive.new_file(name.as_str()).last_modified(UtcDateTime::from_unix(START_MILLISECONDS / 1000));
        let (mut entry, entry_config) = file.compression_method(CompressionMethod::DEFLATE).start()?;
        let mut writer = entry_config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
        writer.write_all(bytes)?;
        let (encoder, descriptor) = writer.finish()?;
        encoder.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish()
}

/// The files of a log store (`sanning.logstore/v1`) that holds these records, in path order.
pub fn log_store<'a>(records: impl IntoIterator<Item = &'a Record>) -> Vec<File> {
    let mut files = vec![File::new("sanning-logstore.json", r#"{"layout":"sanning.logstore/v1"}"#)];
    for record in records {
        let payload_hash = record.get_payload_hash();
        files.push(File::new(format!("records/{payload_hash}"), record.bytes.clone()));
        files.push(File::new(format!("envelopes/{payload_hash}"), to_signing_bytes(&record.envelope)));
        if let Some(content) = &record.content {
            let content_hash = compute_sha256_hex(content);
            let pointer = json!({ "contentHash": content_hash, "payloadHash": payload_hash });
            files.push(File::new(
                format!("events/{}", compute_sha256_hex(record.get_event_id().as_bytes())),
                pointer.to_string(),
            ));
            files.push(File::new(format!("content/{content_hash}"), content.clone()));
        }
    }
    files.sort_by(|left, right| left.name.cmp(&right.name));
    files.dedup_by(|left, right| left.name == right.name);
    files
}

/// Converts `files` to inputs for [`check`](crate::check).
pub fn inputs(files: impl IntoIterator<Item = File>) -> Vec<Input> {
    files.into_iter().map(|file| Input::from_bytes(file.name, file.bytes)).collect()
}
