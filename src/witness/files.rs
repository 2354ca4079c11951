//! Assigns each witness file to the stamps that it is evidence about.
//!
//! A file whose name contains a witness id belongs to that id, and can confirm or contradict. Any other file can only
//! confirm, since it may be the download for a different stamp.

use super::content::{Content, ContentKind};
use crate::crypto::Digest;
use crate::report::{Witness, WitnessLookup};
use crate::util::hash_table::HashMap;
use crate::util::sort::sort_indices;
use crate::witness_source::{MAX_WITNESS_SIZE, WitnessFile};

const ARWEAVE_ID_LENGTH: usize = 43;
const NOT_A_STAMP: &str = "It is not a stamp. It may be an error page or an incomplete download.";

/// The indices of the Arweave witnesses.
#[derive(Default)]
struct WitnessIndex {
    indices_by_id: HashMap<Vec<u8>, Vec<usize>>,
    indices_by_hash: HashMap<Digest, Vec<usize>>,
}

/// Adds an answer to each witness that one of `files` belongs to.
pub(super) fn compare_files(witnesses: &mut [Witness], files: &[WitnessFile]) -> WitnessLookup {
    let witness_index = WitnessIndex::new(witnesses);
    let mut lookup =
        WitnessLookup { gateways: Vec::new(), files: Vec::new(), unused_files: Vec::new(), settled: false };
    let get_sort_key = |index: usize| files.get(index).map(|file| (&file.name, &file.bytes));
    let file_indices = sort_indices(files.len(), &|left, right| get_sort_key(left).cmp(&get_sort_key(right)));
    for WitnessFile { name, bytes } in file_indices.into_iter().filter_map(|index| files.get(index)) {
        lookup.files.push(name.clone());
        if bytes.len() > MAX_WITNESS_SIZE {
            lookup
                .unused_files
                .push(format!("{name} is larger than {} MiB, the limit for a witness.", MAX_WITNESS_SIZE >> 20));
            continue;
        }
        let content = Content::from_bytes(bytes.clone());
        match witness_index.find_witnesses(name, &content) {
            Ok(indices) => {
                let doubt = (content.kind != ContentKind::Anchor).then_some(NOT_A_STAMP);
                for index in indices {
                    if let Some(witness) = witnesses.get_mut(*index) {
                        witness.answers.push(content.build_answer(witness, name, doubt));
                    }
                }
            }
            Err(cause) => lookup.unused_files.push(format!("{name} {cause}.")),
        }
    }
    lookup
}

impl WitnessIndex {
    fn new(witnesses: &[Witness]) -> Self {
        let mut witness_index = Self::default();
        for (index, witness) in witnesses.iter().enumerate() {
            let Some(id) = witness.get_arweave_id() else { continue };
            witness_index.indices_by_id.entry(id.into()).or_default().push(index);
            witness_index.indices_by_hash.entry(witness.sha256.0).or_default().push(index);
        }
        witness_index
    }

    /// An error is the text that follows the file name.
    fn find_witnesses(&self, path: &str, content: &Content) -> Result<&[usize], &'static str> {
        let file_name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        let mut named_indices =
            file_name.as_bytes().windows(ARWEAVE_ID_LENGTH).filter_map(|id| self.indices_by_id.get(id));
        let is_id_character = |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '_');
        let has_id =
            file_name.split(|character| !is_id_character(character)).any(|word| word.len() == ARWEAVE_ID_LENGTH);
        let matching_indices = content.canonical_hash.and_then(|hash| self.indices_by_hash.get(&hash));
        match (named_indices.next(), named_indices.next(), matching_indices.map(Vec::as_slice)) {
            (Some(indices), None, _) => Ok(indices),
            (Some(_), Some(_), _) => Err("has several witness ids in its name. Keep only the one that it came from"),
            _ if self.indices_by_id.is_empty() => Err("cannot be used, because no stamp here has an Arweave witness"),
            _ if has_id => Err("is named for a witness id that no stamp here has"),
            (.., Some(indices @ [_])) => Ok(indices),
            (.., Some(_)) => {
                Err("holds a stamp that has several witness ids. Put the id that it came from in its name")
            }
            _ => Err("equals no stamp here. To compare it with one, put that stamp's witness id in its name"),
        }
    }
}
