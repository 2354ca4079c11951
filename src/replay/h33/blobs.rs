//! The files that H33's artifacts commit to, found by SHA3-256.

use std::cell::Cell;

use crate::crypto::{Digest, compute_sha3_256};
use crate::evaluation::{ReportBuilder, reencoding};
use crate::input::{Artifact, FileId, FileKind, FileTable};
use crate::json::format::has_matching_format;
use crate::replay::preimage::Preimage;
use crate::report::{Hex32, Refusal, ReplayNote, TakenFor};
use crate::util::group::DigestMultimap;
use crate::util::sort::sort_stable;

/// A file with the SHA3-256 of its raw bytes.
pub(crate) struct HashedFile {
    pub id: FileId,
    pub path: String,
    pub hash: Digest,
    is_evidence: bool,
}

/// A hash that evidence commits to, with the path reference if it is a blob.
pub(crate) type Commitment<'a> = (Digest, Option<&'a str>);

pub(crate) struct ContentIndex {
    hashed_files: Vec<HashedFile>,
    by_hash: DigestMultimap,
    /// Indices into `found`, by the longest blob reference that the file's path ends with. Hashes are distinct per key.
    files_by_reference: Vec<(Digest, usize)>,
    /// The files that match no reference or commitment and are not evidence, by file name.
    unassigned_by_name: DigestMultimap,
    committed_hashes: DigestMultimap,
    /// A file's hash before it was re-encoded, with its path and a description of the re-encoding.
    reencoded_files: Vec<(Digest, String, &'static str)>,
    by_original_hash: DigestMultimap,
}

/// The maximum number of trailing path components compared, which bounds the suffix keys stored per path.
const MAX_SUFFIX_COMPONENTS: usize = 8;

impl ContentIndex {
    /// Hashes every file, unless `commitments` is empty, and marks each file that matches a commitment as content.
    pub fn from_commitments(files: &mut FileTable, commitments: &[Commitment]) -> Result<Self, Refusal> {
        let (mut hashed_files, mut files_by_reference) = (Vec::new(), Vec::new());
        let references = DigestMultimap::new(commitments, |(_, reference)| iter_suffix_keys((*reference)?).last());
        let find_reference =
            |path: &str| iter_suffix_keys(path).filter(|key| references.find_index(key).is_some()).last();
        for id in files.iter_ids().take_while(|_| !commitments.is_empty()) {
            let (path, kind) = (files.get_path(id).to_owned(), files.get_kind(id));
            let hash = match compute_file_hash(files, id) {
                Ok(hash) => hash,
                // An unreadable file is refused later, with its original error.
                Err(_) if kind == FileKind::Unreadable => continue,
                Err(refusal) => return Err(refusal),
            };
            // A bundle cannot contain its own hash, so it is not a blob even if it has a blob's name.
            if kind != FileKind::Evidence(Artifact::H33CaseBundle) {
                let given_path = files.get_given_path(id);
                files_by_reference
                    .extend(find_reference(given_path.as_ref().unwrap_or(&path)).map(|key| (key, hashed_files.len())));
            }
            hashed_files.push(HashedFile { id, path, hash, is_evidence: matches!(kind, FileKind::Evidence(_)) });
        }
        let hashes: Vec<_> = hashed_files.iter().map(|file| file.hash).collect();
        let get_sort_key = |&(key, index): &(Digest, usize)| (key, hashes.get(index));
        sort_stable(&mut files_by_reference, &|left, right| get_sort_key(left).cmp(&get_sort_key(right)));
        files_by_reference.dedup_by_key(|item| get_sort_key(item));
        let committed_hashes = DigestMultimap::new(commitments, |(hash, _)| Some(*hash));
        let unassigned_by_name = DigestMultimap::new(&hashed_files, |file| {
            let is_assigned = committed_hashes.find_index(&file.hash).is_some() || find_reference(&file.path).is_some();
            iter_suffix_keys(&file.path).next().filter(|_| !is_assigned && !file.is_evidence)
        });
        let by_hash = DigestMultimap::from_keys(&hashes);
        let is_unmatched =
            |hash: &Digest| committed_hashes.find_index(hash).is_some() && by_hash.find_index(hash).is_none();
        let mut reencoded_files = Vec::new();
        if commitments.iter().any(|(hash, _)| is_unmatched(hash)) {
            for file in hashed_files
                .iter()
                .filter(|file| !file.is_evidence && committed_hashes.find_index(&file.hash).is_none())
            {
                let original_hash = find_original_hash(files, file.id, &is_unmatched)?;
                reencoded_files.extend(original_hash.map(|(hash, cause)| (hash, file.path.clone(), cause)));
            }
        }
        let by_original_hash = DigestMultimap::new(&reencoded_files, |(hash, ..)| Some(*hash));
        let content = Self {
            hashed_files,
            by_hash,
            files_by_reference,
            unassigned_by_name,
            committed_hashes,
            reencoded_files,
            by_original_hash,
        };
        let hash_matches = content.hashed_files.iter().filter(|file| content.is_committed(file));
        let reference_matches =
            commitments.iter().filter_map(|(hash, reference)| content.find_blob((*reference)?, hash));
        for file in hash_matches.chain(reference_matches.filter(|file| !file.is_evidence)) {
            files.mark_as_content(file.id);
            files.set_role(file.id, TakenFor::Content);
        }
        Ok(content)
    }

    fn is_committed(&self, file: &HashedFile) -> bool {
        self.committed_hashes.find_index(&file.hash).is_some()
    }

    /// Returns a file whose hash is `hash`.
    pub fn find_by_hash(&self, hash: &Digest) -> Option<&HashedFile> {
        self.hashed_files.get(self.by_hash.find_index(hash)?)
    }

    /// Adds a note if a file had `hash` before it was re-encoded. That file does not satisfy the commitment.
    pub fn note_reencoding(&self, hash: &Digest, builder: &mut ReportBuilder) {
        if let Some((_, path, cause)) =
            self.by_original_hash.find_index(hash).and_then(|index| self.reencoded_files.get(index))
        {
            let detail =
                format!("{path} misses the hash {}.{}", Hex32(*hash), reencoding::format_reencoding_hint(Some(cause)));
            builder.add_note(ReplayNote::ContentSavedAgain, detail);
        }
    }

    /// The file to compare with a blob's `hash`.
    ///
    /// H33's verifier opens `reference` below a payload directory that its user chooses, so every file whose path ends
    /// with `reference` must match, and one that differs is returned first. The fallbacks are any file with `hash`,
    /// then an unassigned file with the same file name, as when a directory was flattened.
    pub fn find_blob(&self, reference: &str, hash: &Digest) -> Option<&HashedFile> {
        let (name_key, path_key) = (iter_suffix_keys(reference).next()?, iter_suffix_keys(reference).last()?);
        let start = self.files_by_reference.partition_point(|(key, _)| *key < path_key);
        let candidates = self.files_by_reference.iter().skip(start).take_while(|(key, _)| *key == path_key);
        // Their hashes are distinct, so one of the first two differs if any does.
        let path_match = candidates.take(2).filter_map(|(_, index)| self.hashed_files.get(*index));
        path_match
            .min_by_key(|file| file.hash == *hash)
            .or_else(|| self.find_by_hash(hash))
            .or_else(|| self.hashed_files.get(self.unassigned_by_name.find_index(&name_key)?))
    }
}

/// Computes the SHA3-256 of a file's raw bytes.
pub(crate) fn compute_file_hash(files: &mut FileTable, id: FileId) -> Result<Digest, Refusal> {
    let mut hasher = Preimage::default();
    files.stream_bytes(id, &mut |bytes| _ = hasher.write_bytes(bytes))?;
    Ok(hasher.into_digest())
}

/// Finds a hash accepted by `is_expected` that the file had before re-encoding, and describes the re-encoding.
pub(crate) fn find_original_hash(
    files: &mut FileTable,
    id: FileId,
    is_expected: &dyn Fn(&Digest) -> bool,
) -> Result<Option<(Digest, &'static str)>, Refusal> {
    if files.get_size(id) > reencoding::MAX_BYTES || files.get_kind(id) == FileKind::Container {
        return Ok(None);
    }
    let candidate_hash = Cell::new([0; 32]);
    let has_hash = |bytes: &[u8]| {
        candidate_hash.set(compute_sha3_256(&[bytes]));
        is_expected(&candidate_hash.get())
    };
    let mut cause = reencoding::detect_reencoding(&files.read_bytes(id)?, &has_hash);
    // H33 writes members unsorted, so also try formattings that preserve member order.
    if cause.is_none()
        && matches!(files.get_kind(id), FileKind::Evidence(_))
        && files.read_text(id)?.is_some_and(|text| has_matching_format(&text, &has_hash))
    {
        cause = Some("the layout or encoding of its JSON");
    }
    Ok(cause.map(|cause| (candidate_hash.get(), cause)))
}

/// Iterates over the keys of the suffixes of `path`: its last component, its last two, and so on.
fn iter_suffix_keys(path: &str) -> impl Iterator<Item = Digest> {
    let components = path.rsplit('/').filter(|component| !matches!(*component, "" | ".")).take(MAX_SUFFIX_COMPONENTS);
    components.scan([0; 32], |key, component| {
        *key = compute_sha3_256(&[key, component.as_bytes()]);
        Some(*key)
    })
}
