//! Reads again what a check does not retain, for a record listing: the bytes of records, and their content.

use super::content::FileHashIndex;
use super::{MessageStore, Pack, ResolvedEvidence};
use crate::crypto::Digest;
use crate::input::{ContentSource, FileTable, HashAlgorithm};
use crate::json::Document;
use crate::report::{Refusal, RefusalCode};
use crate::sanning::parse::entry::RawBytes;

impl Pack {
    /// Returns the bytes of each entry. No signature is verified again: each is compared with its verified hash.
    pub(crate) fn read_raw_bytes(&self, files: &mut FileTable) -> Result<Vec<RawBytes>, Refusal> {
        let entries = self.get_entries();
        let Some(file) = self.bundle_files.first().filter(|_| !entries.is_empty()) else { return Ok(Vec::new()) };
        let text = files.read_text(*file)?.unwrap_or_default();
        let read_events = || {
            let document = Document::parse_str(&text).ok()?;
            let source_layers = self.bundle.iter_layers().skip(1);
            let bundle = source_layers.fold(document.get_root(), |export, _| export.get_path("body.source_bundle"));
            let events = bundle.get_path("body.events").iter_items();
            let raw_entries: Vec<_> =
                entries.iter().zip(events).map(|(entry, event)| entry.read_raw_bytes(event)).collect::<Option<_>>()?;
            (raw_entries.len() == entries.len()).then_some(raw_entries)
        };
        read_events().ok_or_else(|| {
            let message = format!("{} has changed since it was checked. Check it again.", self.name);
            Refusal::new(RefusalCode::ReadFailed, message)
        })
    }
}

/// Finds content by its SHA-256.
pub(crate) struct ContentLocator<'a> {
    hash_index: FileHashIndex,
    messages: &'a MessageStore,
}

impl<'a> ContentLocator<'a> {
    pub(crate) fn new(evidence: &'a ResolvedEvidence, files: &mut FileTable) -> Result<Self, Refusal> {
        let mut hash_index = FileHashIndex::new(files)?;
        hash_index.hash_remaining_files(&evidence.collect_commitments().into_iter().collect(), files)?;
        Ok(Self { hash_index, messages: &evidence.messages })
    }

    pub(crate) fn find_source(&self, hash: &Digest) -> Option<ContentSource> {
        // The message of a detached record can be embedded in its attachment or reserialized, so no file has its hash.
        let find_message = || Some(ContentSource::Verified(self.messages.get_embedded_bytes(hash)?.to_vec()));
        self.hash_index
            .find_file(hash)
            .map(|file| ContentSource::File(file, HashAlgorithm::Sha256))
            .or_else(find_message)
    }
}
