//! A case file's unsigned index (bundle spec §5.6.3). Differences from the files produce notes, never a verdict.

use super::find_sibling_file;
use crate::input::{CASE_INDEX_NAME, CASE_INDEX_VERSION, FileId, FileKind, FileTable};
use crate::json::{Document, Value};
use crate::report::{CaseNote, Note, Refusal};
use crate::sanning::parse::fields::{is_absent_or_valid, read_truncated_string};
use crate::util::hash_table::HashSet;
use crate::util::hex::decode_lower_hex_array;
use crate::util::path::split_path;
use crate::util::text::truncate_text;

pub(super) const INSTRUCTIONS_NAME: &str = "HOW-TO-VERIFY.txt";

/// Compares each index with the files under its directory, and returns the index files.
pub(super) fn compare_indexes(files: &mut FileTable, notes: &mut Vec<Note>) -> Result<Vec<FileId>, Refusal> {
    let is_case_index = |file: &FileId| {
        let (root, name) = split_path(files.get_path(*file));
        let has_packs = || files.find_by_prefix(&format!("{root}packs/")).next().is_some();
        name == CASE_INDEX_NAME
            && files.get_kind(*file) == FileKind::Data
            && !files.is_content(*file)
            && (has_packs() || find_sibling_file(files, *file, INSTRUCTIONS_NAME).is_some())
    };
    let indexes: Vec<_> = files.iter_ids().filter(is_case_index).collect();
    for &file in &indexes {
        let (path, text) = (files.get_path(file).to_owned(), files.read_text(file)?);
        match text
            .as_deref()
            .and_then(|text| Document::parse_str(text).ok())
            .filter(|index| is_well_formed(index.get_root()))
        {
            Some(index) => compare_index(index.get_root(), split_path(&path).0, files, notes)?,
            None => {
                notes.push(Note::new(CaseNote::CaseIndexUnreadable, format!("{} was not used.", truncate_text(&path))))
            }
        }
    }
    Ok(indexes)
}

fn is_well_formed(index: Value<'_>) -> bool {
    fn is_array_of(list: Value<'_>, is_valid_item: impl Fn(Value<'_>) -> bool) -> bool {
        list.is_array() && list.iter_items().all(is_valid_item)
    }
    let has_string_member = |item: Value<'_>, name: &str| item.get_member(name).as_str().is_some();
    let is_file_list = |list: Value<'_>| {
        is_array_of(list, |file| has_string_member(file, "path") && has_string_member(file, "sha256"))
    };
    index.get_member("contents_version").as_str() == Some(CASE_INDEX_VERSION)
        && has_string_member(index, "case_id")
        && is_array_of(index.get_member("packs"), |pack| {
            has_string_member(pack, "ref") && is_file_list(pack.get_member("files"))
        })
        && is_array_of(index.get_member("absent"), |pack| {
            has_string_member(pack, "reason") && is_absent_or_valid(pack.get_member("public_key"), |_| true)
        })
        && is_file_list(index.get_member("report"))
}

fn compare_index(index: Value<'_>, root: &str, files: &mut FileTable, notes: &mut Vec<Note>) -> Result<(), Refusal> {
    let case_id = read_truncated_string(index.get_member("case_id"));
    let mut add_note = |code: CaseNote, subject: &str, description: &str| {
        let detail = format!("{} {description}.", truncate_text(&format!("{root}{subject}")));
        notes.push(Note { case_id: case_id.clone(), ..Note::new(code, detail) });
    };
    let mut listed_packs = HashSet::default();
    for name in index.get_member("packs").iter_items().filter_map(|pack| pack.get_member("ref").as_str()) {
        if listed_packs.insert(name) && files.find_by_path(&format!("{root}packs/{name}/bundle.json")).is_none() {
            add_note(CaseNote::CaseIndexPackMissing, &format!("packs/{name}"), "is listed and is not here");
        }
    }
    let mut listed_files = HashSet::default();
    for entry in index
        .get_member("packs")
        .iter_items()
        .flat_map(|pack| pack.get_member("files").iter_items())
        .chain(index.get_member("report").iter_items())
    {
        let Some(path) = entry.get_member("path").as_str().filter(|path| listed_files.insert(*path)) else { continue };
        match files.find_by_path(&format!("{root}{path}")) {
            None => add_note(CaseNote::CaseIndexFileMissing, path, "is listed and is not here"),
            Some(file)
                if Some(files.get_sha256(file)?)
                    != entry.get_member("sha256").as_str().and_then(decode_lower_hex_array) =>
            {
                add_note(CaseNote::CaseIndexFileDiffers, path, "has another SHA-256 than the index lists");
            }
            Some(_) => {}
        }
    }
    let is_directly_in_case =
        |file: FileId| files.get_container(file).is_none_or(|container| files.get_path(container).len() < root.len());
    for file in files
        .find_by_prefix(root)
        .filter(|file| files.get_kind(*file) != FileKind::SystemFile && is_directly_in_case(*file))
    {
        let path = files.get_path(file).strip_prefix(root).unwrap_or_default();
        let pack_path = path.strip_prefix("packs/").and_then(|rest| rest.split_once('/'));
        let is_compared = path.starts_with("report/") || pack_path.is_some_and(|(pack, _)| listed_packs.contains(pack));
        if is_compared && !listed_files.contains(path) {
            add_note(CaseNote::CaseIndexFileUnlisted, path, "is here and is not listed");
        } else if let Some((pack, "bundle.json")) = pack_path.filter(|_| !is_compared) {
            add_note(CaseNote::CaseIndexPackUnlisted, &format!("packs/{pack}"), "is here and is not listed");
        }
    }
    for absent_pack in index.get_member("absent").iter_items() {
        let key_suffix = read_truncated_string(absent_pack.get_member("public_key"))
            .map(|key| format!(" of key {key}"))
            .unwrap_or_default();
        let reason = read_truncated_string(absent_pack.get_member("reason")).unwrap_or_default();
        add_note(
            CaseNote::CaseIndexNamesAbsent,
            CASE_INDEX_NAME,
            &format!("says that a pack{key_suffix} is absent: \"{reason}\""),
        );
    }
    Ok(())
}
