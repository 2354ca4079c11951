//! The messages that hand-off records commit to. A message is loaded only if its hash matches.

use std::cell::Cell;

use super::content::FileHashIndex;
use super::message_diff;
use crate::crypto::{Digest, compute_sha256};
use crate::input::{FileId, FileKind, FileTable};
use crate::report::{DescribedFile, Excerpt, HandoffRecord, Message, Refusal};
use crate::sanning::parse::delivery::canonicalize_message;
use crate::sanning::parse::entry::Entry;
use crate::sanning::parse::parts::MessageParts;
use crate::util::hash_table::{HashMap, HashSet};
use crate::util::sort::sort_stable;
use crate::util::text::truncate_text;

/// A message is parsed whole to find its file parts. `MESSAGE_TOO_LARGE` states this limit.
const MAX_MESSAGE_BYTES: u64 = 128 << 20;

/// The total size of all excerpts in a report. Each excerpt's limit is clamped to `EXCERPT_BYTE_RANGE`.
const MAX_TOTAL_EXCERPT_BYTES: usize = 1 << 20;
const EXCERPT_BYTE_RANGE: (usize, usize) = (200, 4096);

/// The total number of bytes to compare, since one large message can appear in many rows.
const MAX_COMPARED_BYTES: u64 = 256 << 20;

/// A later row of the same message repeats its described files only if there are at most this many.
const MAX_REPEATED_FILES: usize = 8;

/// The loaded messages, indexed by hash.
#[derive(Default)]
pub(crate) struct MessageStore {
    loaded_messages: Vec<LoadedMessage>,
    index_by_hash: HashMap<Digest, usize>,
    oversized_hashes: HashSet<Digest>,
    /// The hashes, signed outside any pack, whose preimage is not a canonical JSON object.
    noncanonical: HashSet<Digest>,
    max_excerpt_bytes: usize,
    is_redacted: bool,
    /// The part of `MAX_COMPARED_BYTES` used so far, over all groups.
    compared_bytes: Cell<u64>,
    /// Files whose canonical form matches a message hash, because a transport reserialized the message.
    pub(super) reserialized_files: Vec<FileId>,
}

struct LoadedMessage {
    source: MessageSource,
    excerpt: Excerpt,
    parts: MessageParts,
}

enum MessageSource {
    File(FileId),
    Bytes(Vec<u8>),
}

impl MessageStore {
    pub(super) fn load_messages(
        valid_entries: &[&Entry],
        hash_index: &FileHashIndex,
        files: &mut FileTable,
    ) -> Result<Self, Refusal> {
        let iter_handoffs = || valid_entries.iter().filter(|entry| entry.is_handoff());
        let required_hashes: HashSet<&Digest> =
            iter_handoffs().flat_map(|entry| entry.commitment.get_hashes()).collect();
        let max_excerpt_bytes =
            (MAX_TOTAL_EXCERPT_BYTES / required_hashes.len().max(1)).clamp(EXCERPT_BYTE_RANGE.0, EXCERPT_BYTE_RANGE.1);
        let mut messages = Self { max_excerpt_bytes, ..Self::default() };
        let is_required = |(file, hash): &(FileId, Digest)| {
            required_hashes.contains(hash) && hash_index.find_file(hash) == Some(*file)
        };
        let mut message_files: Vec<_> = hash_index.iter_files().filter(is_required).collect();
        sort_stable(&mut message_files, &|(left, _), (right, _)| files.compare_storage_order(*left, *right));
        for (file, hash) in message_files {
            if files.get_size(file) > MAX_MESSAGE_BYTES {
                messages.oversized_hashes.insert(hash);
            } else {
                messages.add_message(hash, &files.read_bytes(file)?, MessageSource::File(file));
            }
        }
        for sealed_content in iter_handoffs().filter_map(|entry| entry.sealed_content.as_deref()) {
            if let Some(bytes) =
                sealed_content.message.as_ref().filter(|_| required_hashes.contains(&sealed_content.hash))
            {
                messages.add_message(sealed_content.hash, bytes, MessageSource::Bytes(bytes.clone()));
            }
        }
        Ok(messages)
    }

    /// Matches files by the hash of their canonical form, as a receiver does, since a transport may reorder members,
    /// reserialize values and add a BOM. Applies only to detached records: a pack's logs are hashed byte for byte.
    pub(super) fn load_reserialized_messages<'a>(
        &mut self,
        detached_entries: impl Iterator<Item = &'a Entry>,
        bodies: impl Iterator<Item = &'a [u8]>,
        hash_index: &FileHashIndex,
        files: &mut FileTable,
    ) -> Result<(), Refusal> {
        let hashes =
            detached_entries.filter(|entry| entry.envelope.is_valid()).flat_map(|entry| entry.commitment.get_hashes());
        let signed_hashes: HashSet<&Digest> = hashes.collect();
        for (hash, body) in
            bodies.map(|body| (compute_sha256(body), body)).filter(|(hash, _)| signed_hashes.contains(hash))
        {
            self.add_message(hash, body, MessageSource::Bytes(body.to_vec()));
        }
        let mut opened_hashes: Vec<Digest> = signed_hashes.iter().map(|hash| **hash).collect();
        sort_stable(&mut opened_hashes, &Ord::cmp);
        for hash in opened_hashes {
            let Some(bytes) = self.get_message(&hash).map(|opened| opened.read_bytes(files)).transpose()? else {
                continue;
            };
            if canonicalize_message(&bytes) != Some(bytes) {
                self.noncanonical.insert(hash);
            }
        }
        let required_hashes: HashSet<&Digest> =
            signed_hashes.into_iter().filter(|hash| hash_index.find_file(hash).is_none()).collect();
        for file in files.iter_ids().filter(|_| !required_hashes.is_empty()) {
            if files.get_kind(file) != FileKind::Data || files.get_size(file) > MAX_MESSAGE_BYTES {
                continue;
            }
            let canonical_bytes = canonicalize_message(&files.read_bytes(file)?);
            if let Some((hash, bytes)) = canonical_bytes
                .map(|bytes| (compute_sha256(&bytes), bytes))
                .filter(|(hash, _)| required_hashes.contains(hash))
            {
                self.add_message(hash, &bytes, MessageSource::Bytes(bytes.clone()));
                self.reserialized_files.push(file);
            }
        }
        Ok(())
    }

    fn add_message(&mut self, hash: Digest, bytes: &[u8], source: MessageSource) {
        if *self.index_by_hash.entry(hash).or_insert(self.loaded_messages.len()) != self.loaded_messages.len() {
            return;
        }
        let parts = MessageParts::parse_message(bytes);
        let prefix = bytes.get(..self.max_excerpt_bytes).unwrap_or(bytes);
        self.loaded_messages.push(LoadedMessage {
            source,
            parts,
            excerpt: Excerpt::from_prefix(prefix, bytes.len() as u64),
        });
    }

    /// Drops the file names that messages state, and keeps excerpts and differences out of the rows.
    pub(super) fn redact_content(&mut self) {
        self.is_redacted = true;
        for parts in self.loaded_messages.iter_mut().map(|message| &mut message.parts) {
            parts.files.iter_mut().for_each(|file| file.name = None);
            parts.defects.iter_mut().for_each(|defect| defect.part_name = None);
        }
    }

    pub(super) fn match_files(&mut self, hash_index: &FileHashIndex, files: &FileTable) {
        for described_file in self.loaded_messages.iter_mut().flat_map(|message| &mut message.parts.files) {
            let matched = hash_index.find_file(&described_file.sha256.0);
            described_file.matched_file = matched.map(|file| truncate_text(files.get_path(file)));
            described_file.matched_size = matched.map(|file| files.get_size(file));
        }
    }

    pub(super) fn iter_described_files(&self) -> impl Iterator<Item = &DescribedFile> {
        self.loaded_messages.iter().flat_map(|message| &message.parts.files)
    }

    /// The files that a message describes; `None` if the message was not loaded.
    pub(crate) fn get_described_files(&self, message_hash: &Digest) -> Option<&[DescribedFile]> {
        self.get_parts(message_hash).map(|parts| parts.files.as_slice())
    }

    pub(crate) fn get_parts(&self, message_hash: &Digest) -> Option<&MessageParts> {
        self.get_message(message_hash).map(|message| &message.parts)
    }

    pub(crate) fn is_noncanonical(&self, message_hash: &Digest) -> bool {
        self.noncanonical.contains(message_hash)
    }

    pub(crate) fn is_too_large(&self, message_hash: &Digest) -> bool {
        self.oversized_hashes.contains(message_hash)
    }

    /// The bytes of a message that was not loaded from a file with its hash.
    pub(super) fn get_embedded_bytes(&self, message_hash: &Digest) -> Option<&[u8]> {
        match &self.get_message(message_hash)?.source {
            MessageSource::Bytes(bytes) => Some(bytes),
            MessageSource::File(_) => None,
        }
    }

    fn get_message(&self, message_hash: &Digest) -> Option<&LoadedMessage> {
        self.loaded_messages.get(*self.index_by_hash.get(message_hash)?)
    }

    /// Adds each message's excerpt, described files and differences to `rows`.
    pub(crate) fn populate_rows(
        &self,
        rows: &mut [Message],
        records: &[HandoffRecord],
        files: &mut FileTable,
    ) -> Result<(), Refusal> {
        let mut listed_hashes = HashSet::default();
        for row in rows {
            let get_message_hash = |side: &[usize]| Some(records.get(*side.first()?)?.message_hash.0);
            let (sent, received) = (get_message_hash(&row.sent), get_message_hash(&row.received));
            let (first_hash, second_hash) =
                (sent.or(received), received.filter(|_| sent.is_some() && sent != received));
            for hash in first_hash.iter().chain(&second_hash) {
                let described_files = self.get_described_files(hash).unwrap_or_default();
                if described_files.len() <= MAX_REPEATED_FILES || listed_hashes.insert(*hash) {
                    let row_hashes: HashSet<_> = row.files.iter().map(|file| (file.sha256, file.size)).collect();
                    row.files.extend(
                        described_files.iter().filter(|file| !row_hashes.contains(&(file.sha256, file.size))).cloned(),
                    );
                }
            }
            if self.is_redacted {
                continue;
            }
            let (first_message, second_message) = (
                first_hash.and_then(|hash| self.get_message(&hash)),
                second_hash.and_then(|hash| self.get_message(&hash)),
            );
            row.content = first_message.map(|message| message.excerpt.clone());
            row.received_content = second_message.map(|message| message.excerpt.clone());
            if let Some((sent, received)) = first_message.zip(second_message)
                && let compared_bytes @ ..=MAX_COMPARED_BYTES =
                    self.compared_bytes.get() + sent.excerpt.size + received.excerpt.size
            {
                self.compared_bytes.set(compared_bytes);
                (row.differences, row.more_differences) =
                    message_diff::diff_messages(&sent.read_bytes(files)?, &received.read_bytes(files)?);
            }
        }
        Ok(())
    }
}

impl LoadedMessage {
    fn read_bytes(&self, files: &mut FileTable) -> Result<Vec<u8>, Refusal> {
        match &self.source {
            MessageSource::File(file) => files.read_bytes(*file),
            MessageSource::Bytes(bytes) => Ok(bytes.clone()),
        }
    }
}
