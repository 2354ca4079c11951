//! What a scan derives from the bytes of one file, independently of its name and of other files.

use std::ops::ControlFlow;

use borsh::{BorshDeserialize, BorshSerialize};
use sha2::{Digest as _, Sha256};

use super::artifact_detector::{ArtifactDetector, Detection};
use super::error::InputError;
use super::extent::Location;
use super::file_type::{Encoding, FileType};
use super::{FileTable, embedded, limits};
use crate::crypto::{Digest, compute_sha256};

/// The length of the prefix that determines a file's type.
const HEAD_BYTES: usize = 4096;

/// A file no longer than this is summarised completely in one read.
const MAX_SHORT_FILE_BYTES: u64 = 32 << 10;

#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
pub(super) struct FileSummary {
    pub(super) file_type: FileType,
    pub(super) encoding: Encoding,
    pub(super) is_text: bool,
    pub(super) is_email: bool,
    /// `None` until the whole file has been read.
    pub(super) digest: Option<Digest>,
    /// `None` unless the file starts a JSON object whose members have been examined.
    pub(super) detection: Option<Detection>,
}

pub(super) fn is_short_file(location: Location) -> bool {
    location.size <= MAX_SHORT_FILE_BYTES
}

impl FileSummary {
    fn from_head(head: &[u8]) -> Self {
        let (file_type, encoding) = (FileType::from_head(head), Encoding::from_head(head));
        let may_embed_evidence = file_type != FileType::JsonObject;
        Self {
            file_type,
            encoding,
            is_text: matches!(encoding, Encoding::Utf16 { .. }) || memchr::memchr(0, head).is_none(),
            is_email: may_embed_evidence && embedded::is_email(head),
            digest: None,
            detection: None,
        }
    }
}

impl FileTable {
    /// Reads the start of a file. A short file also gets its `digest` and `detection`.
    pub(super) fn read_summary(&mut self, location: Location) -> Result<FileSummary, InputError> {
        let content_id = self.cache.get_content_id(location);
        if let Some(summary) = self.scan_cache.summaries.get_value(content_id) {
            return Ok(summary);
        }
        let (mut bytes, is_short) = (Vec::new(), is_short_file(location));
        self.cache.stream_bytes(location, &mut |chunk| {
            bytes.extend_from_slice(if is_short { chunk } else { chunk.get(..HEAD_BYTES).unwrap_or(chunk) });
            if is_short || bytes.len() < HEAD_BYTES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        let mut summary = FileSummary::from_head(bytes.get(..HEAD_BYTES).unwrap_or(&bytes));
        summary.digest = self.cache.find_input_digest(location).or_else(|| is_short.then(|| compute_sha256(&bytes)));
        if is_short && summary.file_type == FileType::JsonObject {
            let mut detector = ArtifactDetector::new(summary.encoding);
            detector.feed_chunk(&bytes);
            summary.detection = Some(detector.get_detection());
        }
        self.scan_cache.summaries.set_value(content_id, summary);
        Ok(summary)
    }

    /// Reads a file until its summary has a `detection` if `should_detect`, and otherwise a `digest`. `on_chunk`
    /// receives the length of each chunk.
    pub(super) fn complete_summary(
        &mut self,
        location: Location,
        should_detect: bool,
        on_chunk: &mut dyn FnMut(usize),
    ) -> Result<FileSummary, InputError> {
        let mut summary = self.read_summary(location)?;
        if if should_detect { summary.detection.is_some() } else { summary.digest.is_some() } {
            return Ok(summary);
        }
        let mut detector = should_detect.then(|| ArtifactDetector::new(summary.encoding));
        // Evidence of this size is refused, so it is hashed only if it proves to be content.
        let is_oversized = should_detect && location.size > limits::MAX_EVIDENCE_BYTES;
        let mut hasher = (summary.digest.is_none() && !is_oversized).then(Sha256::new);
        self.cache.stream_bytes(location, &mut |chunk| {
            on_chunk(chunk.len());
            hasher.iter_mut().for_each(|hasher| hasher.update(chunk));
            detector.iter_mut().for_each(|detector| detector.feed_chunk(chunk));
            if !detector.as_ref().is_some_and(|detector| detector.get_detection().is_conclusive()) {
                return ControlFlow::Continue(());
            }
            hasher = None;
            ControlFlow::Break(())
        })?;
        summary.digest = summary.digest.or(hasher.map(|hasher| hasher.finalize().into()));
        summary.detection = summary.detection.or(detector.map(|detector| detector.get_detection()));
        let content_id = self.cache.get_content_id(location);
        self.scan_cache.summaries.set_value(content_id, summary);
        Ok(summary)
    }
}
