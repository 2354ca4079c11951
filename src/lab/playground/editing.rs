//! Applies the user's edits to a sample's files, and describes what each changed and what was signed again.

use std::collections::BTreeMap;

use super::file_tree::FileTree;
use super::part::{Part, PartText, find_part_path};
use super::part_kind::PartKind;
use super::problem::Problem;
use super::resigning::{Resigning, commit_to_content, edit_pack, find_signer, restamp_pack, sign_entry};
use super::{Edit, SigningEffect};
use crate::lab::json_pointer::get_value_at;
use crate::lab::{Agent, Pack};
use crate::util::text::truncate_text;

/// The number of unchanged characters to quote on each side of a change, within its line.
const CONTEXT_CHARACTERS: usize = 48;

/// A valid edit that changes a part.
struct PendingEdit<'a> {
    part: &'a Part,
    text: &'a str,
    bytes: Vec<u8>,
    /// The key holders that sign again. They are looked up in the unedited files.
    record_signer: Option<Agent>,
    pack_signer: Option<Agent>,
}

/// Applies `texts` to `files`, whose tree is `parts`. If a text is invalid, changes nothing and returns the problems.
pub(super) fn apply_edits(
    files: &mut FileTree,
    parts: &[Part],
    texts: &[&PartText],
    resigning: Resigning,
) -> Result<Vec<Edit>, Vec<Problem>> {
    let (mut pending_edits, mut edits, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    for PartText { part_id, text } in texts {
        let part_path = find_part_path(parts, part_id).unwrap_or_default();
        let Some((part, old_text)) = part_path.last().and_then(|part| Some((*part, part.text.as_deref()?))) else {
            let description = "This edit has no effect: these files have no such part.";
            edits.push(Edit::from_part(part_id, truncate_text(part_id), SigningEffect::Untouched, description));
            continue;
        };
        let label = format_part_name(&part_path);
        match part.encode_text(text) {
            Err(message) => problems.push(Problem::from_part(part_id, &label, message)),
            Ok(bytes) if part.encode_text(old_text).as_ref() == Ok(&bytes) => {
                let description = "This edit has no effect: spacing and the order of members are not signed.";
                edits.push(Edit::from_part(part_id, label, SigningEffect::Untouched, description));
            }
            Ok(bytes) => {
                let pending_edit = PendingEdit::new(files, part, text, bytes, resigning);
                let (signing, signing_text) = pending_edit.describe_signing(resigning);
                let edit = Edit::from_part(part_id, label, signing, "You edited it after it was written.");
                edits.push(Edit { change: Some(quote_change(old_text, text)), signing_text, ..edit });
                pending_edits.push(pending_edit);
            }
        }
    }
    if !problems.is_empty() {
        return Err(problems);
    }
    write_and_sign(files, pending_edits);
    Ok(edits)
}

/// Writes the edits and signs from the innermost layer outwards, so that no layer overwrites an edit.
fn write_and_sign(files: &mut FileTree, mut edits: Vec<PendingEdit<'_>>) {
    // A whole file is written before the pieces of it.
    edits.sort_by_key(|edit| !edit.part.location.pointer.is_empty());
    let (stamp_edits, other_edits): (Vec<_>, Vec<_>) = edits.iter().partition(|edit| {
        matches!(edit.part.kind, PartKind::Stamp | PartKind::Checkpoint | PartKind::Witness | PartKind::Proof)
    });
    other_edits.iter().for_each(|edit| edit.write(files));
    edits.iter().for_each(|edit| edit.sign_record(files));
    for (bundle_path, signer) in group_signers(&edits, |edit| edit.record_signer.as_ref()) {
        restamp_pack(files, bundle_path, signer.clone());
    }
    stamp_edits.iter().for_each(|edit| edit.write(files));
    for (bundle_path, signer) in group_signers(&edits, |edit| edit.pack_signer.as_ref()) {
        edit_pack(files, bundle_path, signer.clone(), Pack::reseal);
    }
}

/// Returns one signer for each pack in which some edit has one.
fn group_signers<'a>(
    edits: &'a [PendingEdit<'a>],
    get_signer: fn(&'a PendingEdit<'a>) -> Option<&'a Agent>,
) -> BTreeMap<&'a str, &'a Agent> {
    edits.iter().filter_map(|edit| Some((edit.part.location.bundle_path.as_deref()?, get_signer(edit)?))).collect()
}

impl<'a> PendingEdit<'a> {
    fn new(files: &FileTree, part: &'a Part, text: &'a str, bytes: Vec<u8>, resigning: Resigning) -> Self {
        let record = part.location.record.as_ref().filter(|_| resigning == Resigning::Record);
        let record_signer = record.and_then(|(path, pointer)| {
            find_signer(get_value_at(&files.read_json(path), &format!("{pointer}/envelope")))
        });
        let bundle_path = part.location.bundle_path.as_ref().filter(|_| resigning != Resigning::Nothing);
        let pack_signer = bundle_path.and_then(|path| find_signer(&files.read_json(path)));
        Self { part, text, bytes, record_signer, pack_signer }
    }

    fn write(&self, files: &mut FileTree) {
        self.part.write_text(files, self.text, &self.bytes);
    }

    fn sign_record(&self, files: &mut FileTree) {
        let (Some((path, pointer)), Some(signer)) = (&self.part.location.record, &self.record_signer) else { return };
        files.edit_json(path, |document| {
            let Some(entry) = document.pointer_mut(pointer) else { return };
            if matches!(self.part.kind, PartKind::Log | PartKind::SealedContent) {
                commit_to_content(entry, &self.bytes);
            }
            sign_entry(entry, signer);
        });
    }

    fn describe_signing(&self, resigning: Resigning) -> (SigningEffect, &'static str) {
        use SigningEffect::{Resigned, Untouched};
        let is_in_pack = self.part.location.bundle_path.is_some();
        let is_log = self.part.kind == PartKind::Log;
        match (self.record_signer.is_some(), self.pack_signer.is_some()) {
            (true, true) if is_log => (
                Resigned,
                "Re-signed: the record, now with this log's hash, and then the pack. The pack's stamps were replaced.",
            ),
            (true, true) => (Resigned, "Re-signed: the record, and then the pack. The pack's stamps were replaced."),
            (true, false) if is_in_pack => (
                Resigned,
                "Re-signed: the record, and the stamps were replaced. The playground does not have the pack's key.",
            ),
            (true, false) => (Resigned, "Re-signed: the record. It is in no pack."),
            (false, true) if is_log => {
                (Resigned, "Re-signed: the pack. That does not cover this edit: logs are outside the seal.")
            }
            (false, true) => (Resigned, "Re-signed: the pack's seal only."),
            (false, false) if resigning == Resigning::Nothing => (Untouched, Untouched.get_description()),
            (false, false) if is_in_pack => {
                (Untouched, "Nothing was re-signed: the playground does not have this pack's key.")
            }
            (false, false) => (Untouched, "Nothing was re-signed: this part is in no pack."),
        }
    }
}

/// Names a part by its file and its ancestors that have text, as in "assessor.zip, Record 2, Envelope".
fn format_part_name(part_path: &[&Part]) -> String {
    let named_parts =
        part_path.iter().filter(|part| !matches!(part.kind, PartKind::Records | PartKind::Stamps | PartKind::Logs));
    named_parts.map(|part| part.label.as_str()).collect::<Vec<_>>().join(", ")
}

/// Quotes the range in which `old_text` and `new_text` differ, with some context.
pub(super) fn quote_change(old_text: &str, new_text: &str) -> [String; 2] {
    let texts = [old_text, new_text].map(|text| text.chars().collect::<Vec<_>>());
    let [old_characters, new_characters] = &texts;
    let prefix_length = old_characters.iter().zip(new_characters).take_while(|(left, right)| left == right).count();
    let [old_tail, new_tail] = texts.each_ref().map(|characters| characters.iter().skip(prefix_length).rev());
    let suffix_length = old_tail.zip(new_tail).take_while(|(left, right)| left == right).count();
    texts.each_ref().map(|characters| {
        let (head, tail) = characters.split_at(prefix_length);
        let (changed, suffix) = tail.split_at(tail.len() - suffix_length);
        let is_in_line = |character: &&char| **character != '\n';
        let line_start = head.iter().rev().take_while(is_in_line).count();
        let line_end = suffix.iter().take_while(is_in_line).count();
        let mark_cut = |length| if length > CONTEXT_CHARACTERS { "…" } else { "" };
        let quoted_text: String = (head.iter().skip(prefix_length - line_start.min(CONTEXT_CHARACTERS)))
            .chain(changed)
            .chain(suffix.iter().take(line_end.min(CONTEXT_CHARACTERS)))
            .collect();
        truncate_text(&format!("{}{}{}", mark_cut(line_start), quoted_text.trim(), mark_cut(line_end)))
    })
}
