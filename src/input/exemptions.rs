//! The files that are hashed and not opened because of their path. Every other file that is recognised as evidence
//! is verified. The remaining exemption, a committed file that is not readable evidence, is applied later by
//! [`Files::set_aside_as_content`].
//!
//! Only files that look like evidence or archives are tested, so ordinary logs cost no second parse of their bundle.

use super::{FileId, FileTable, paths};
use crate::json::{Document, Value};
use crate::report::Refusal;
use crate::util::hash_table::{HashMap, HashSet};
use crate::util::hex::decode_lower_hex_array;
use crate::util::path::split_path;

/// The file name of a case file's index.
pub(crate) const CASE_INDEX_NAME: &str = "contents.json";
/// The `contents_version` of a case file's index.
pub(crate) const CASE_INDEX_VERSION: &str = "sanning.case-file/v1";

/// The bundles and case file indexes found so far, keyed by directory. Each is parsed at most once.
#[derive(Default)]
pub(super) struct Exemptions {
    packs: HashMap<String, PackDirectory>,
    case_indexes: HashMap<String, CaseIndex>,
}

#[derive(Default)]
struct PackDirectory {
    unparsed_bundles: Vec<FileId>,
    event_ids: HashSet<String>,
}

struct CaseIndex {
    file: FileId,
    /// `None` until the file is parsed.
    has_known_version: Option<bool>,
}

impl Exemptions {
    pub(super) fn register_bundle(&mut self, path: &str, bundle: FileId) {
        self.packs.entry(split_path(path).0.to_owned()).or_default().unparsed_bundles.push(bundle);
    }

    /// Records the directory of the bundle at `path`, without its event ids.
    pub(super) fn register_pack_directory(&mut self, path: &str) {
        self.packs.entry(split_path(path).0.to_owned()).or_default();
    }

    /// Records `file` if `path` has the name of a case file's index.
    pub(super) fn register_case_index(&mut self, path: &str, file: FileId) {
        if let (directory, CASE_INDEX_NAME) = split_path(path) {
            self.case_indexes.insert(directory.to_owned(), CaseIndex { file, has_known_version: None });
        }
    }

    pub(super) fn is_pack_directory(&self, directory: &str) -> bool {
        self.packs.contains_key(directory)
    }

    /// Whether `file` is hashed and not opened, whatever its bytes are.
    pub(super) fn is_exempt(&mut self, file: FileId, files: &mut FileTable) -> Result<bool, Refusal> {
        Ok(self.is_own_log(file, files)? || is_store_object(file, files)? || self.is_case_report(file, files)?)
    }

    /// Whether `file` is `logs/<event id>.json` beside a bundle that has a record with that event id.
    fn is_own_log(&mut self, file: FileId, files: &mut FileTable) -> Result<bool, Refusal> {
        let path = files.get_path(file).to_owned();
        let (directory, name) = split_path(&path);
        let pack = directory.strip_suffix("logs/").and_then(|parent| self.packs.get_mut(parent));
        let Some((pack, event_id)) = pack.zip(name.strip_suffix(".json")) else { return Ok(false) };
        for bundle in std::mem::take(&mut pack.unparsed_bundles) {
            let Some(text) = files.read_text(bundle)? else { continue };
            if let Some(document) = files.parse_json(bundle, &text) {
                pack.event_ids.extend(list_event_ids(document.get_root()));
            }
        }
        Ok(pack.event_ids.contains(event_id))
    }

    /// Whether `file` is under `report/` beside a case file's index, and is not named `bundle.json`.
    fn is_case_report(&mut self, file: FileId, files: &mut FileTable) -> Result<bool, Refusal> {
        if files.get_file(file).is_none_or(|file| file.is_named_bundle) {
            return Ok(false);
        }
        let path = files.get_path(file).to_owned();
        for directory in paths::list_report_parents(&path) {
            let index = self.case_indexes.get_mut(directory);
            let Some(index) = index.filter(|index| files.get_container(index.file) == files.get_container(file)) else {
                continue;
            };
            if index.has_known_version.is_none() {
                let text = files.read_text(index.file)?;
                let is_known =
                    |root: Value<'_>| root.get_member("contents_version").as_str() == Some(CASE_INDEX_VERSION);
                index.has_known_version = Some(text.is_some_and(|text| {
                    Document::parse_str(&text).is_ok_and(|document| is_known(document.get_root()))
                }));
            }
            if index.has_known_version == Some(true) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Whether `file` is `content/<hash>` or `records/<hash>` and has that SHA-256. No other file affects the result.
fn is_store_object(file: FileId, files: &mut FileTable) -> Result<bool, Refusal> {
    let mut segments = files.get_path(file).rsplit('/');
    match (segments.next().and_then(decode_lower_hex_array), segments.next()) {
        (Some(expected_hash), Some("content" | "records")) => Ok(files.get_sha256(file)? == expected_hash),
        _ => Ok(false),
    }
}

/// The event ids of the records in `bundle`, or in its innermost source if it is an export.
fn list_event_ids(mut bundle: Value<'_>) -> Vec<String> {
    let has_type = |bundle: Value<'_>, prefix| {
        bundle.get_member("body_type").as_str().is_some_and(|name| name.starts_with(prefix))
    };
    while has_type(bundle, "sanning.evidence.export/") {
        bundle = bundle.get_member("body").get_member("source_bundle");
    }
    // A stamp trace has no records, and its reader ignores an `events` member.
    if has_type(bundle, "sanning.stamp.trace/") {
        return Vec::new();
    }
    let events = bundle.get_member("body").get_member("events").iter_items();
    events.filter_map(|event| event.get_member("envelope").get_member("event_id").as_str().map(str::to_owned)).collect()
}
