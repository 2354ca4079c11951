//! The content that records commit to. A file can change after a check, so each read hashes it again.

use sha2::{Digest as _, Sha256};
use sha3::Sha3_256;

use super::{FileId, FileTable};
use crate::crypto::Digest;
use crate::report::Refusal;
use crate::util::hash_table::HashMap;
use crate::util::sort::sort_indices;

#[derive(Clone, Copy)]
pub(crate) enum HashAlgorithm {
    Sha256,
    Sha3_256,
}

pub(crate) enum ContentSource {
    File(FileId, HashAlgorithm),
    /// Bytes that the caller has already verified.
    Verified(Vec<u8>),
}

/// Each distinct content once, addressed by index.
#[derive(Default)]
pub(crate) struct ContentStore {
    items: Vec<(Digest, ContentSource)>,
    index_by_hash: HashMap<Digest, usize>,
}

impl ContentStore {
    /// Returns the index of the content that `hash` identifies. `find_source` is called only for a new `hash`.
    pub(crate) fn insert_content(
        &mut self,
        hash: Digest,
        find_source: &mut dyn FnMut() -> Option<ContentSource>,
    ) -> Option<usize> {
        if let Some(index) = self.index_by_hash.get(&hash) {
            return Some(*index);
        }
        self.items.push((hash, find_source()?));
        Some(*self.index_by_hash.entry(hash).or_insert(self.items.len() - 1))
    }

    pub(crate) fn get_size(&self, content_index: usize, files: &FileTable) -> u64 {
        match self.items.get(content_index) {
            Some((_, ContentSource::File(file, _))) => files.get_size(*file),
            Some((_, ContentSource::Verified(bytes))) => bytes.len() as u64,
            None => 0,
        }
    }

    /// Every index, in the order that reads the inputs sequentially.
    pub(crate) fn sort_by_storage(&self, files: &FileTable) -> Vec<usize> {
        let get_file = |index: usize| match self.items.get(index) {
            Some((_, ContentSource::File(file, _))) => Some(*file),
            _ => None,
        };
        sort_indices(self.items.len(), &|left, right| match (get_file(left), get_file(right)) {
            (Some(left_file), Some(right_file)) => files.compare_storage_order(left_file, right_file),
            (left_file, right_file) => left_file.cmp(&right_file),
        })
    }

    /// Passes the content to `sink` without hashing it. The bytes must not be displayed.
    pub(crate) fn stream_unverified(
        &self,
        content_index: usize,
        files: &mut FileTable,
        sink: &mut dyn FnMut(&[u8]),
    ) -> Result<(), Refusal> {
        match self.items.get(content_index) {
            Some((_, ContentSource::File(file, _))) => return files.stream_bytes(*file, sink),
            Some((_, ContentSource::Verified(bytes))) => sink(bytes),
            None => {}
        }
        Ok(())
    }

    /// Passes the content to `sink`, and returns whether those bytes have the committed hash.
    pub(crate) fn stream_and_verify(
        &self,
        content_index: usize,
        files: &mut FileTable,
        sink: &mut dyn FnMut(&[u8]),
    ) -> Result<bool, Refusal> {
        let Some((expected_hash, source)) = self.items.get(content_index) else { return Ok(false) };
        let (mut sha256, mut sha3) = (Sha256::new(), Sha3_256::new());
        self.stream_unverified(content_index, files, &mut |chunk| {
            match source {
                ContentSource::File(_, HashAlgorithm::Sha256) => sha256.update(chunk),
                ContentSource::File(_, HashAlgorithm::Sha3_256) => sha3.update(chunk),
                ContentSource::Verified(_) => {}
            }
            sink(chunk);
        })?;
        Ok(match source {
            ContentSource::File(_, HashAlgorithm::Sha256) => Digest::from(sha256.finalize()) == *expected_hash,
            ContentSource::File(_, HashAlgorithm::Sha3_256) => Digest::from(sha3.finalize()) == *expected_hash,
            ContentSource::Verified(_) => true,
        })
    }

    /// Returns the first `max_bytes` bytes of the content, or `None` if the whole no longer has the committed hash.
    pub(crate) fn read_prefix(
        &self,
        content_index: usize,
        max_bytes: usize,
        files: &mut FileTable,
    ) -> Result<Option<Vec<u8>>, Refusal> {
        let mut prefix = Vec::new();
        let has_hash = self.stream_and_verify(content_index, files, &mut |chunk| {
            prefix.extend_from_slice(chunk.get(..max_bytes - prefix.len()).unwrap_or(chunk));
        })?;
        Ok(has_hash.then_some(prefix))
    }
}
