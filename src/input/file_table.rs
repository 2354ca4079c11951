//! The table of input files and archive entries that the evidence parsers read from.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use super::block_cache::BlockCache;
use super::error::InputError;
use super::extent::Location;
use super::file_type::Encoding;
use super::scanner::InputScanner;
use super::{Artifact, ContentId, FileId, FileKind, Input, Progress, ScanCache, Share, limits, paths};
use crate::crypto::Digest;
use crate::json;
use crate::report::{PackagingNote, Refusal, TakenFor};
use crate::util::sort::{compare_by_words, sort_indices, sort_stable};

type ParseResult<'a> = Result<json::Document<'a>, json::Error>;

/// The kind of directory that contains a file, which determines its default role.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DirectoryKind {
    PackLogs,
    LogStore,
    Other,
}

pub(super) struct File {
    pub(super) path: String,
    pub(super) location: Location,
    pub(super) container: Option<FileId>,
    pub(super) kind: FileKind,
    pub(super) directory_kind: DirectoryKind,
    pub(super) encoding: Encoding,
    pub(super) digest: Option<Digest>,
    pub(super) error: Option<Box<InputError>>,
    pub(super) role: Option<TakenFor>,
    /// Based on the original name, since `path` gets a numeric suffix when two inputs have the same name.
    pub(super) is_named_bundle: bool,
    /// Whether it is classified as a bundle by its name alone, with no member that Sanning defines.
    pub(super) is_recognised_by_name: bool,
    pub(super) is_web_page: bool,
    pub(super) is_outside_archive: bool,
    pub(super) is_content: bool,
}

impl File {
    pub(super) fn new(path: String, location: Location, container: Option<FileId>) -> Self {
        Self {
            is_named_bundle: paths::is_bundle(&path),
            path,
            location,
            container,
            kind: FileKind::Data,
            directory_kind: DirectoryKind::Other,
            encoding: Encoding::Utf8,
            digest: None,
            error: None,
            role: None,
            is_recognised_by_name: false,
            is_web_page: false,
            is_outside_archive: false,
            is_content: false,
        }
    }

    pub(super) fn is_oversized(&self) -> bool {
        self.location.size > limits::MAX_EVIDENCE_BYTES
    }
}

/// A top-level input. Two inputs with the same name and bytes share one `FileId`.
pub(super) struct TopLevelInput {
    pub(super) name: String,
    pub(super) file: FileId,
}

/// A packaging note that is reported unless `archive` is later marked as content.
pub(super) struct PendingNote {
    pub(super) note: PackagingNote,
    pub(super) archive: Option<FileId>,
    pub(super) path: String,
}

/// Every input file and every archive entry.
#[derive(Default)]
pub(crate) struct FileTable {
    pub(super) cache: BlockCache,
    pub(super) scan_cache: ScanCache,
    pub(super) files: Vec<File>,
    /// Sorted by `FileId`.
    pub(super) inputs: Vec<TopLevelInput>,
    pub(super) pending_notes: Vec<PendingNote>,
}

impl FileTable {
    /// Returns `Err` only for an exceeded limit or a failed read. An unreadable file is recorded and refused later.
    /// With `share`, the table omits the evidence and the logs of other shares, so it must not be used for a report.
    pub(crate) fn from_inputs(
        inputs: &[Input],
        scan_cache: &ScanCache,
        share: Option<Share>,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Result<Self, Refusal> {
        InputScanner::scan_inputs(inputs, scan_cache, share, on_progress)
    }

    /// Returns `None` if the inputs are too large for results to be cached.
    pub(crate) fn get_content_id(&mut self, id: FileId) -> Option<ContentId> {
        self.cache.get_content_id(self.get_location(id).ok()?)
    }

    /// Iterates over every file in path order, including containers and system files.
    pub(crate) fn iter_ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len()).map(FileId::from_index)
    }

    /// The normalised name of top-level input `id`, before duplicate names got a numeric suffix.
    pub(crate) fn get_given_path(&self, id: FileId) -> Option<String> {
        let input = self.inputs.get(self.inputs.partition_point(|input| input.file < id))?;
        (input.file == id).then(|| paths::normalise_path(input.name.as_bytes()))
    }

    /// Returns the unique, `/`-separated path. A container appears as a directory: `a.zip/logs/x.json`.
    pub(crate) fn get_path(&self, id: FileId) -> &str {
        self.get_file(id).map_or_default(|file| file.path.as_str())
    }

    /// The file at exactly this path, by binary search.
    pub(crate) fn find_by_path(&self, path: &str) -> Option<FileId> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(FileId::from_index)
    }

    /// Files whose path starts with `prefix`, by binary search.
    pub(crate) fn find_by_prefix(&self, prefix: &str) -> impl Iterator<Item = FileId> + use<> {
        let start = self.files.partition_point(|file| file.path.as_str() < prefix);
        let end = self.files.partition_point(|file| file.path.as_str() < prefix || file.path.starts_with(prefix));
        (start..end).map(FileId::from_index)
    }

    /// Compares files by storage offset. Reading many small files in any other order causes repeated cache misses.
    pub(crate) fn compare_storage_order(&self, left: FileId, right: FileId) -> Ordering {
        let get_position = |id| self.get_file(id).map(|file| file.location.compressed_extent.get_position());
        get_position(left).cmp(&get_position(right))
    }

    pub(crate) fn get_size(&self, id: FileId) -> u64 {
        self.get_file(id).map_or_default(|file| file.location.size)
    }

    /// Whether file `id` is too large to be read as evidence.
    pub(crate) fn is_oversized(&self, id: FileId) -> bool {
        self.get_file(id).is_some_and(File::is_oversized)
    }

    pub(crate) fn get_kind(&self, id: FileId) -> FileKind {
        match self.get_file(id).map_or(FileKind::Data, |file| file.kind) {
            FileKind::Evidence(_) | FileKind::Unreadable if self.is_content(id) => FileKind::Data,
            kind => kind,
        }
    }

    /// Returns the archive that directly contains file `id`.
    pub(crate) fn get_container(&self, id: FileId) -> Option<FileId> {
        self.get_file(id)?.container
    }

    /// Whether file `id` is in a log store: a directory tree that has `sanning-logstore.json` or `content/<64 hex>`.
    pub(crate) fn is_in_log_store(&self, id: FileId) -> bool {
        self.get_file(id).is_some_and(|file| file.directory_kind == DirectoryKind::LogStore)
    }

    /// Whether the entry name of file `id` escapes its archive. A packaging note already reports this.
    pub(crate) fn is_outside_archive(&self, id: FileId) -> bool {
        self.get_file(id).is_some_and(|file| file.is_outside_archive)
    }

    /// Returns the SHA-256 of the raw bytes. It is precomputed for every file except evidence inside a container.
    pub(crate) fn get_sha256(&mut self, id: FileId) -> Result<Digest, Refusal> {
        if let Some(digest) = self.get_file(id).and_then(|file| file.digest) {
            return Ok(digest);
        }
        let digest = (self.get_location(id))
            .and_then(|location| self.complete_summary(location, false, &mut |_| ())?.digest.ok_or(InputError::Damaged))
            .map_err(|error| self.build_read_refusal(id, error))?;
        self.update_file(id, |file| file.digest = Some(digest));
        Ok(digest)
    }

    /// Passes the raw bytes to `sink` in chunks.
    pub(crate) fn stream_bytes(&mut self, id: FileId, sink: &mut dyn FnMut(&[u8])) -> Result<(), Refusal> {
        self.try_stream_bytes(id, sink).map_err(|error| self.build_read_refusal(id, error))
    }

    /// Returns the raw bytes.
    pub(crate) fn read_bytes(&mut self, id: FileId) -> Result<Vec<u8>, Refusal> {
        self.try_read_bytes(id).map_err(|error| self.build_read_refusal(id, error))
    }

    /// Returns the text with any byte order mark removed and UTF-16 decoded, or `None` if the file is not
    /// text or is damaged. Such evidence is refused later. Evidence is first decompressed here, one file at a time.
    pub(crate) fn read_text(&mut self, id: FileId) -> Result<Option<String>, Refusal> {
        let (faulty_id, error) =
            match self.try_read_bytes(id).map(|bytes| Encoding::from_head(&bytes).decode_text(bytes)) {
                Ok(Ok(text)) => return Ok(Some(text)),
                Ok(Err(error)) => (id, error),
                Err(error) if error.is_fatal() => return Err(self.build_refusal(id, &error)),
                Err(error) => self.attribute_error(id, error),
            };
        if matches!(self.get_kind(id), FileKind::Evidence(_)) {
            self.mark_unreadable(faulty_id, error);
        }
        Ok(None)
    }

    /// Parses `text` within the JSON limits. On failure, marks file `id` as unreadable with the error.
    pub(crate) fn parse_json<'a>(&mut self, id: FileId, text: &'a str) -> Option<json::Document<'a>> {
        self.parse_json_within_limits(id, text)?.map_err(|error| self.mark_unreadable(id, error.into())).ok()
    }

    /// For a format whose checks report invalid JSON. Only an exceeded limit marks the file unreadable, with `None`.
    pub(crate) fn parse_json_within_limits<'a>(&mut self, id: FileId, text: &'a str) -> Option<ParseResult<'a>> {
        parse_json_within_limits(text).map_err(|error| self.mark_unreadable(id, error)).ok()
    }

    /// Evidence commits to these bytes: the file and all inside it stop being unreadable. A file that is or contains
    /// readable evidence is left as it is, so that no commitment exempts evidence from verification.
    pub(crate) fn mark_as_content(&mut self, id: FileId) {
        let is_readable_evidence = |file: &File| {
            !file.is_recognised_by_name
                && matches!(file.kind, FileKind::Evidence(artifact) if artifact.get_family().is_some())
        };
        if !self.list_subtree(id).any(is_readable_evidence) {
            self.update_file(id, |file| file.is_content = true);
        }
    }

    /// Whether the file is or contains something that may be damaged evidence: a `bundle.json`, or an unreadable file
    /// other than an encrypted or split archive, one of an unsupported format, or text with embedded evidence.
    pub(crate) fn may_be_damaged_evidence(&self, id: FileId) -> bool {
        self.list_subtree(id).any(|file| match file.error.as_deref() {
            Some(
                InputError::Encrypted
                | InputError::UnsupportedArchive(_)
                | InputError::SplitArchive
                | InputError::EvidenceInEmail
                | InputError::EvidenceInText,
            ) => false,
            error => error.is_some() || file.is_named_bundle,
        })
    }

    /// The file, then every file inside it.
    fn list_subtree(&self, id: FileId) -> impl Iterator<Item = &File> {
        let entries = self.find_by_prefix(&format!("{}/", self.get_path(id)));
        std::iter::once(id).chain(entries).filter_map(|id| self.get_file(id))
    }

    /// Whether file `id`, or a container that encloses it, is marked as content.
    pub(crate) fn is_content(&self, id: FileId) -> bool {
        self.iter_ancestors(id).any(|id| self.get_file(id).is_some_and(|file| file.is_content))
    }

    /// Records a role that `FileKind` does not imply. An input reports the minimum role of itself and its entries.
    pub(crate) fn set_role(&mut self, id: FileId, role: TakenFor) {
        self.update_file(id, |file| file.role = Some(file.role.map_or(role, |previous_role| previous_role.min(role))));
    }
}

impl FileTable {
    pub(super) fn get_file(&self, id: FileId) -> Option<&File> {
        self.files.get(id.to_index())
    }

    pub(super) fn update_file(&mut self, id: FileId, apply_update: impl FnOnce(&mut File)) {
        if let Some(file) = self.files.get_mut(id.to_index()) {
            apply_update(file);
        }
    }

    /// Iterates over `id`, then each enclosing container from the innermost.
    pub(super) fn iter_ancestors(&self, id: FileId) -> impl Iterator<Item = FileId> {
        std::iter::successors(Some(id), |id| self.get_container(*id))
    }

    pub(super) fn add_note(&mut self, note: PackagingNote, archive: Option<FileId>, path: String) {
        self.pending_notes.push(PendingNote { note, archive, path });
    }

    pub(super) fn is_bundle_candidate(&self, id: FileId) -> bool {
        self.get_file(id).is_some_and(|file| match file.kind {
            FileKind::Unreadable => file.is_named_bundle,
            kind => kind == FileKind::Evidence(Artifact::SanningBundle),
        })
    }

    pub(super) fn is_in_unreadable_archive(&self, id: FileId) -> bool {
        self.iter_ancestors(id).skip(1).any(|id| self.get_file(id).is_some_and(|file| file.error.is_some()))
    }

    /// Marks `id` for refusal because its `sanning_handoff` version is not supported.
    pub(crate) fn mark_unsupported_attachment(&mut self, id: FileId) {
        self.mark_unreadable(id, InputError::UnknownAttachmentVersion);
    }

    /// Only the first error recorded for a file is reported.
    pub(super) fn mark_unreadable(&mut self, id: FileId, error: InputError) {
        self.update_file(id, |file| {
            file.kind = FileKind::Unreadable;
            file.error.get_or_insert(Box::new(error));
        });
    }

    /// Marks the parent archive as unreadable if entry `id` fails to decompress. Returns any other error.
    pub(super) fn record_container_error(&mut self, id: FileId, error: InputError) -> Result<(), InputError> {
        match self.attribute_error(id, error) {
            (faulty_id, error) if faulty_id == id => return Err(error),
            (container, error) => self.mark_unreadable(container, error),
        }
        Ok(())
    }

    /// Maps a `Damaged` or `Truncated` error on file `id` to `DamagedEntry` on its parent archive.
    /// Returns other errors unchanged.
    fn attribute_error(&self, id: FileId, error: InputError) -> (FileId, InputError) {
        match (self.get_container(id), error) {
            (Some(container), InputError::Damaged | InputError::Truncated) => {
                (container, InputError::DamagedEntry(self.get_relative_path(container, id)))
            }
            (_, error) => (id, error),
        }
    }

    fn get_relative_path(&self, container: FileId, id: FileId) -> String {
        self.get_path(id).get(self.get_path(container).len() + 1..).unwrap_or_default().to_owned()
    }

    fn build_read_refusal(&self, id: FileId, error: InputError) -> Refusal {
        let (faulty_id, error) = self.attribute_error(id, error);
        self.build_refusal(faulty_id, &error)
    }

    fn get_location(&self, id: FileId) -> Result<Location, InputError> {
        self.get_file(id).map(|file| file.location).ok_or(InputError::Damaged)
    }

    fn try_stream_bytes(&mut self, id: FileId, sink: &mut dyn FnMut(&[u8])) -> Result<(), InputError> {
        self.cache.stream_bytes(self.get_location(id)?, &mut |bytes| {
            sink(bytes);
            ControlFlow::Continue(())
        })
    }

    fn try_read_bytes(&mut self, id: FileId) -> Result<Vec<u8>, InputError> {
        if self.is_oversized(id) {
            return Err(InputError::EvidenceTooLarge);
        }
        let mut buffer = Vec::new();
        buffer.try_reserve_exact(self.get_size(id) as usize).map_err(|_| InputError::OutOfMemory)?;
        self.try_stream_bytes(id, &mut |bytes| buffer.extend_from_slice(bytes))?;
        Ok(buffer)
    }

    /// Reassigns ids in path order. An archive with duplicate entry names is marked unreadable and loses its entries.
    pub(super) fn sort_by_path(&mut self) {
        let paths: Vec<_> = self.files.iter().map(|file| file.path.as_bytes()).collect();
        let get_path = |index: usize| paths.get(index).copied().unwrap_or_default();
        let mut sorted_order =
            sort_indices(paths.len(), &|left, right| compare_by_words(get_path(left), get_path(right)));
        let duplicates = sorted_order
            .array_windows()
            .filter(|[first_index, second_index]| get_path(*first_index) == get_path(*second_index));
        for id in duplicates.map(|[_, second_index]| FileId::from_index(*second_index)).collect::<Vec<_>>() {
            if let Some(container) = self.get_container(id) {
                self.mark_unreadable(container, InputError::DuplicateEntry(self.get_relative_path(container, id)));
            }
        }
        sorted_order.retain(|index| !self.is_in_unreadable_archive(FileId::from_index(*index)));
        let mut new_ids = vec![None; self.files.len()];
        for (new_index, index) in sorted_order.iter().enumerate() {
            if let Some(id) = new_ids.get_mut(*index) {
                *id = Some(FileId::from_index(new_index));
            }
        }
        let remap_id = |id: FileId| new_ids.get(id.to_index()).copied().flatten();
        let mut unsorted_files: Vec<_> = std::mem::take(&mut self.files).into_iter().map(Some).collect();
        self.files.reserve_exact(sorted_order.len());
        self.files.extend(sorted_order.into_iter().filter_map(|index| unsorted_files.get_mut(index)?.take()));
        self.files.iter_mut().for_each(|file| file.container = file.container.and_then(remap_id));
        self.inputs.iter_mut().for_each(|input| input.file = remap_id(input.file).unwrap_or(input.file));
        sort_stable(&mut self.inputs, &|left, right| left.file.cmp(&right.file));
        self.pending_notes.retain_mut(|pending_note| {
            let Some(archive) = pending_note.archive else { return true };
            pending_note.archive = remap_id(archive);
            pending_note.archive.is_some()
        });
    }
}

fn parse_json_within_limits(text: &str) -> Result<ParseResult<'_>, InputError> {
    match json::Document::parse_str(text) {
        Ok(document) if document.get_depth() > limits::MAX_JSON_DEPTH => Err(InputError::JsonTooDeep),
        Err(json::Error::TooDeep) => Err(InputError::JsonTooDeep),
        Err(json::Error::TooManyValues) => Err(InputError::TooManyValues),
        result => Ok(result),
    }
}
