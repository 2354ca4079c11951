//! Classifies the members of a message's top-level `parts` array (envelope spec §4.1).

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE, URL_SAFE_NO_PAD};

use super::fields::{parse_hex32, read_truncated_string};
use crate::crypto::compute_sha256;
use crate::json::{Document, Value};
use crate::report::{DescribedFile, Flag, Hex32};
use crate::util::hex::decode_hex;

/// The members of `file` that contain a URL in A2A before 1.0, in its JSON-RPC and protobuf JSON encodings.
const LEGACY_URL_MEMBERS: [&str; 3] = ["uri", "fileWithUri", "file_with_uri"];

/// What one message commits to besides its own bytes.
#[derive(Default)]
pub(crate) struct MessageParts {
    /// The descriptors: parts that state the hash and length of a file outside the message.
    pub(crate) files: Vec<DescribedFile>,
    /// The parts that no additional input could verify.
    pub(crate) defects: Vec<PartDefect>,
    /// Whether the message is not strict JSON, so that its parts could not be enumerated.
    pub(crate) is_unparsable: bool,
}

pub(crate) struct PartDefect {
    pub(crate) flag: Flag,
    /// The part's file name.
    pub(crate) part_name: Option<String>,
    /// The part's position counted from 1, as a label for a part without a name.
    pub(crate) position_label: String,
}

impl MessageParts {
    pub(crate) fn parse_message(message_bytes: &[u8]) -> Self {
        let Ok(document) = Document::parse_exact(message_bytes) else {
            return Self { is_unparsable: true, ..Self::default() };
        };
        let (parts, mut parsed) = (document.get_root().get_member("parts"), Self::default());
        if !parts.is_array() && !parts.is_null_or_absent() {
            parsed.defects.push(PartDefect {
                flag: Flag::PartsNotAnArray,
                part_name: None,
                position_label: "\"parts\"".to_owned(),
            });
        }
        for (index, part) in parts.iter_items().enumerate() {
            let name = || {
                [part.get_member("name"), part.get_member("filename"), part.get_member("file").get_member("name")]
                    .into_iter()
                    .find_map(read_truncated_string)
            };
            match classify_part(part) {
                Ok(None) => {}
                Ok(Some((sha256, size))) => {
                    parsed.files.push(DescribedFile {
                        name: name(),
                        sha256,
                        size,
                        matched_file: None,
                        matched_size: None,
                    });
                }
                Err(flag) => {
                    let position_label = format!("part {}", index + 1);
                    parsed.defects.push(PartDefect { flag, part_name: name(), position_label });
                }
            }
        }
        parsed
    }
}

/// Returns a descriptor's hash and length, or `None` if the message hash already covers the part's content.
fn classify_part(part: Value<'_>) -> Result<Option<(Hex32, u64)>, Flag> {
    let (kind, legacy_file) = (part.get_member("kind"), part.get_member("file"));
    let is_file_kind = kind.as_str() == Some("file");
    // An A2A 1.0 part has no `kind`.
    if !is_file_kind && !kind.is_null_or_absent() {
        return Ok(None);
    }
    let (hash, length) = (parse_hex32(part.get_member("content_hash")), part.get_member("content_length").as_u64());
    let verify_inline = |content: Value<'_>| {
        let matches_claims = |bytes: &[u8]| {
            length.is_none_or(|length| bytes.len() as u64 == length)
                && hash.is_none_or(|hash| compute_sha256(bytes) == hash)
        };
        let has_claims = hash.is_some() || length.is_some();
        let is_consistent = !has_claims || content.as_str().is_some_and(|text| test_decodings(text, &matches_claims));
        if is_consistent { Ok(None) } else { Err(Flag::PartInlineMismatched) }
    };
    if is_file_kind && !part.get_member("bytes").is_null_or_absent() {
        return verify_inline(part.get_member("bytes"));
    }
    if let Some((hash, length)) = hash.zip(length).filter(|_| is_file_kind) {
        return Ok(Some((Hex32(hash), length)));
    }
    let has_legacy_url = LEGACY_URL_MEMBERS.iter().any(|member| !legacy_file.get_member(member).is_null_or_absent());
    if has_legacy_url || !part.get_member("url").is_null_or_absent() {
        return Err(Flag::PartUrlNotCommitted);
    }
    let a2a_content = if is_file_kind { legacy_file.get_member("bytes") } else { part.get_member("raw") };
    match a2a_content.is_null_or_absent() {
        false => verify_inline(a2a_content),
        true if is_file_kind => Err(Flag::PartMalformedDescriptor),
        true => Ok(None),
    }
}

/// Whether `predicate` is true for `text` as UTF-8, as hex or as canonical base64. The format names no encoding.
fn test_decodings(text: &str, predicate: &dyn Fn(&[u8]) -> bool) -> bool {
    let engines = [&STANDARD, &STANDARD_NO_PAD, &URL_SAFE, &URL_SAFE_NO_PAD];
    predicate(text.as_bytes())
        || engines.iter().find_map(|engine| engine.decode(text).ok()).is_some_and(|bytes| predicate(&bytes))
        || decode_hex(text).is_some_and(|bytes| predicate(&bytes))
}
