//! Enumerates every file inside the inputs and detects its kind.
//!
//! All archives are listed before any large file is hashed, so that input that exceeds a limit is refused quickly.

use std::ops::ControlFlow;

use super::archive;
use super::archive::{Entry, ResourceUsage};
use super::artifact_detector::Detection;
use super::embedded::EmbeddedEvidenceScanner;
use super::error::InputError;
use super::exemptions::Exemptions;
use super::file_type::{FileType, ZIP_ENTRY_MAGIC};
use super::summary::{FileSummary, is_short_file};
use super::{
    Artifact, DirectoryKind, File, FileId, FileKind, FileTable, Input, Progress, ScanCache, Share, Stage,
    TopLevelInput, limits, paths,
};
use crate::report::{PackagingNote, Refusal};
use crate::util::sort::sort_stable;

const UNKNOWN_TYPE_ERROR: InputError = InputError::NotAnArchive("some other kind of file");

pub(super) struct InputScanner<'a> {
    files: FileTable,
    usage: ResourceUsage,
    exemptions: Exemptions,
    on_progress: &'a mut dyn FnMut(Progress),
    progress: Progress,
    /// The number of e-mails that enclose the inputs.
    email_depth: usize,
    share: Option<Share>,
}

impl<'a> InputScanner<'a> {
    fn new(usage: ResourceUsage, email_depth: usize, on_progress: &'a mut dyn FnMut(Progress)) -> Self {
        let progress = Progress { stage: Stage::Reading, done: 0, total: 0 };
        let (files, exemptions) = Default::default();
        Self { files, usage, exemptions, on_progress, progress, email_depth, share: None }
    }

    pub(super) fn scan_inputs(
        inputs: &[Input],
        scan_cache: &ScanCache,
        share: Option<Share>,
        on_progress: &'a mut dyn FnMut(Progress),
    ) -> Result<FileTable, Refusal> {
        let usage = if share.is_some() { ResourceUsage::OF_SHARE } else { ResourceUsage::default() };
        let mut scanner = Self { share, ..Self::new(usage, 0, on_progress) };
        scanner.files.scan_cache = scan_cache.clone();
        scanner.files.cache.has_content_ids = Input::are_cacheable(inputs);
        scanner.add_inputs(inputs)?;
        scanner.discover_files()?;
        scanner.hash_remaining_files()?;
        let mut files = scanner.files;
        files.sort_by_path();
        files.cache.enable_random_access();
        Ok(files)
    }

    fn add_inputs(&mut self, inputs: &[Input]) -> Result<(), Refusal> {
        let mut named_files = Vec::new();
        for Input { name, source } in inputs.iter().map(Input::copy_handle) {
            let path = paths::normalise_path(name.as_bytes());
            self.usage.count_entry().map_err(|error| error.to_refusal(&path, None))?;
            match source {
                Ok(source) => {
                    named_files.push((File::new(path, self.files.cache.add_source(source).into(), None), name))
                }
                Err(note) => self.files.add_note(note, None, path),
            }
        }
        // Files with the same name are ordered by digest, never by input order.
        let compare_files = |(left, left_name): &(File, String), (right, right_name): &(File, String)| {
            (&left.path, left.digest, left_name).cmp(&(&right.path, right.digest, right_name))
        };
        sort_stable(&mut named_files, &compare_files);
        let mut used_paths: Vec<String> = named_files.iter().map(|(file, _)| file.path.clone()).collect();
        for same_name_files in
            named_files.chunk_by_mut(|left, right| left.0.path == right.0.path).filter(|group| group.len() > 1)
        {
            for (file, name) in same_name_files {
                let digest = self.files.cache.hash_input(file.location.compressed_extent.stream_index);
                file.digest = Some(digest.map_err(|error| error.to_refusal(&file.path, Some(name)))?);
            }
        }
        sort_stable(&mut named_files, &compare_files);
        used_paths.dedup();
        let (mut previous_identity, mut suffix_number) = (None, 1);
        for (mut file, name) in named_files {
            let identity = (file.path.clone(), file.digest);
            match previous_identity.replace(identity).filter(|(path, _)| *path == file.path) {
                None => {
                    suffix_number = 1;
                    self.add_file(file);
                }
                Some((path, digest)) if digest == file.digest => {
                    self.files.add_note(PackagingNote::GivenTwice, None, path)
                }
                Some((path, _)) => {
                    while used_paths.binary_search(&file.path).is_ok() {
                        suffix_number += 1;
                        file.path = paths::add_numeric_suffix(&path, suffix_number);
                    }
                    file.is_named_bundle = paths::is_bundle(&path);
                    self.files.add_note(PackagingNote::NameShared, None, file.path.clone());
                    self.add_file(file);
                }
            }
            self.files.inputs.push(TopLevelInput { name, file: FileId::from_index(self.files.files.len() - 1) });
        }
        self.mark_log_stores(0);
        Ok(())
    }

    fn add_file(&mut self, file: File) {
        self.progress.total = self.progress.total.saturating_add(file.location.size);
        self.exemptions.register_case_index(&file.path, FileId::from_index(self.files.files.len()));
        self.files.files.push(file);
    }

    /// Processes the files from `start_index` on, which are the top-level inputs or the entries of one archive.
    fn mark_log_stores(&mut self, start_index: usize) {
        let siblings = self.files.files.get_mut(start_index..).unwrap_or_default();
        let mut roots: Vec<_> = siblings.iter().filter_map(|file| paths::find_log_store_root(&file.path)).collect();
        roots.dedup();
        let mut roots: Vec<String> = roots.into_iter().map(String::from).collect();
        sort_stable(&mut roots, &Ord::cmp);
        for file in siblings {
            if !roots.is_empty()
                && paths::iter_log_store_candidates(&file.path).any(|directory| contains_directory(&roots, directory))
            {
                file.directory_kind = DirectoryKind::LogStore;
            }
        }
    }

    /// A file under `logs` is deferred to a later round, when it is known whether that directory has a sibling bundle.
    fn discover_files(&mut self) -> Result<(), Refusal> {
        let mut deferred_ids: Vec<_> = self.files.iter_ids().collect();
        let mut round = 0;
        while !deferred_ids.is_empty() {
            let mut queue = std::collections::VecDeque::from(std::mem::take(&mut deferred_ids));
            let mut json_ids = Vec::new();
            let mut scanned_ids = Vec::new();
            while let Some(id) = queue.pop_front() {
                let Some(file) = self.files.files.get_mut(id.to_index()) else { continue };
                if paths::iter_log_parents(&file.path).count() > round {
                    deferred_ids.push(id);
                    continue;
                }
                if self.share.as_mut().is_some_and(|share| file.is_divisible() && !share.claim_task(file.location.size))
                {
                    // No later step reads a system file. Logs are exempt only in the directory of a bundle.
                    file.kind = FileKind::SystemFile;
                    if file.is_named_bundle {
                        self.exemptions.register_pack_directory(&file.path);
                    }
                    continue;
                }
                if paths::iter_log_parents(&file.path).any(|directory| self.exemptions.is_pack_directory(directory)) {
                    file.directory_kind = DirectoryKind::PackLogs;
                }
                let previous_file_count = self.files.files.len();
                let result = match self.scan_file(id, &mut json_ids) {
                    Ok(Some(file_type)) if !self.is_exempt(id)? => self.open_examined_archive(id, file_type),
                    other => other.map(drop),
                };
                self.apply_exemptions(id, result)?;
                scanned_ids.push(id);
                // Depth first, so that an archive's bytes are still cached when its entries are read.
                (previous_file_count..self.files.files.len())
                    .rev()
                    .for_each(|index| queue.push_front(FileId::from_index(index)));
            }
            for id in json_ids {
                let result = self.hash_and_detect(id, true);
                self.apply_exemptions(id, result)?;
            }
            for id in scanned_ids.into_iter().filter(|id| self.files.is_bundle_candidate(*id)) {
                self.exemptions.register_bundle(self.files.get_path(id), id);
            }
            round += 1;
        }
        Ok(())
    }

    fn is_exempt(&mut self, id: FileId) -> Result<bool, Refusal> {
        Ok(!self.files.is_in_unreadable_archive(id) && self.exemptions.is_exempt(id, &mut self.files)?)
    }

    /// Records `outcome`, except that an exempt file stays data. A system file's name is overridden only by bytes
    /// that are evidence or an archive.
    fn apply_exemptions(&mut self, id: FileId, result: Result<(), InputError>) -> Result<(), Refusal> {
        let Some(file) = self.files.get_file(id).filter(|_| !result.as_ref().is_err_and(InputError::is_fatal)) else {
            return self.record_scan_result(id, result);
        };
        let is_recognised = result.is_ok() && file.kind != FileKind::Data && !file.is_recognised_by_name;
        let needs_verification = result.is_err() || matches!(file.kind, FileKind::Evidence(_));
        let form = if !is_recognised && paths::is_system_file(&file.path) {
            FileKind::SystemFile
        } else if needs_verification && self.is_exempt(id)? {
            FileKind::Data
        } else {
            return self.record_scan_result(id, result);
        };
        self.files.update_file(id, |file| file.kind = form);
        self.record_scan_result(id, Ok(()))
    }

    /// Records a non-fatal error on file `id`. Returns a fatal error as a refusal.
    fn record_scan_result(&mut self, id: FileId, result: Result<(), InputError>) -> Result<(), Refusal> {
        (self.on_progress)(self.progress);
        match result {
            Err(error) if error.is_fatal() => return Err(self.files.build_refusal(id, &error)),
            Err(error) => {
                let error = if self.is_archive_part(id, &error) { InputError::SplitArchive } else { error };
                self.files.mark_unreadable(id, error);
            }
            Ok(()) => {}
        }
        Ok(())
    }

    /// Whether file `id` failed with `error` because it is one part of a split archive.
    fn is_archive_part(&mut self, id: FileId, error: &InputError) -> bool {
        let Some(file) = self.files.files.get(id.to_index()) else { return false };
        let cache = &mut self.files.cache;
        // The last part starts in the middle of an entry, so its first bytes may be of any type.
        if paths::is_zip(&file.path) {
            let extent = cache.open_decompressed_extent(file.location);
            return archive::is_last_zip_part(cache, extent) == Ok(true);
        }
        paths::is_archive_part(&file.path) && matches!(error, InputError::Truncated | InputError::Damaged)
    }

    /// Fails if file `id` is an e-mail or other text with evidence in it.
    fn reject_embedded_evidence(&mut self, id: FileId, summary: FileSummary) -> Result<(), InputError> {
        let Some(file) = self.files.files.get(id.to_index()) else { return Ok(()) };
        let FileSummary { is_text, is_email, .. } = summary;
        let is_log = file.directory_kind == DirectoryKind::LogStore
            || file.directory_kind == DirectoryKind::PackLogs && paths::is_json(&file.path);
        if !is_text || is_log || !is_email && file.location.size > limits::MAX_EVIDENCE_BYTES {
            return Ok(());
        }
        let (usage, email_depth) = (&mut self.usage, self.email_depth + 1);
        let mut classify_part = |bytes| is_evidence_or_unreadable(bytes, usage, email_depth);
        let mut scanner = EmbeddedEvidenceScanner::new(file.encoding, is_email, &mut classify_part);
        let mut result = Ok(());
        if let Err(error) = self.files.cache.stream_bytes(file.location, &mut |bytes| {
            result = scanner.feed_chunk(bytes);
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        }) {
            return self.files.record_container_error(id, error);
        }
        result.and_then(|()| scanner.finish_scan())
    }

    /// Classifies a file by its first bytes, and returns its type if it may be an archive. A long JSON object is added
    /// to `json_ids` instead.
    fn scan_file(&mut self, id: FileId, json_ids: &mut Vec<FileId>) -> Result<Option<FileType>, InputError> {
        let Some(location) = self.files.get_file(id).map(|file| file.location) else { return Ok(None) };
        let summary = match self.files.read_summary(location) {
            Ok(summary) => summary,
            Err(error) => return self.files.record_container_error(id, error).map(|()| None),
        };
        let Some(file) = self.files.files.get_mut(id.to_index()) else { return Ok(None) };
        let (file_type, is_short) = (summary.file_type, is_short_file(location));
        if is_short {
            file.digest = summary.digest;
            self.progress.done += location.size;
        }
        file.encoding = summary.encoding;
        file.is_web_page = file_type == FileType::Markup;
        let result = match file_type {
            FileType::Zip | FileType::Gzip | FileType::Tar => return Ok(Some(file_type)),
            FileType::UnsupportedArchive(kind) => Err(InputError::UnsupportedArchive(kind)),
            _ if paths::is_archive_part(&file.path) => Err(InputError::SplitArchive),
            FileType::JsonObject if is_short => file.set_artifact(summary.detection.unwrap_or_default()),
            FileType::JsonObject => {
                json_ids.push(id);
                Ok(())
            }
            FileType::Unknown | FileType::Markup if !file.is_named_bundle && !paths::is_archive(&file.path) => {
                self.reject_embedded_evidence(id, summary)
            }
            _ if !file.is_named_bundle && !paths::is_archive(&file.path) => Ok(()),
            FileType::Empty => Err(InputError::Empty),
            FileType::Markup => Err(InputError::WebPage),
            _ if file.is_named_bundle => {
                file.set_artifact(Detection::default()).and_then(|()| self.reject_embedded_evidence(id, summary))
            }
            FileType::Pdf => Err(InputError::NotAnArchive("a PDF document")),
            FileType::Unknown if location.size < ZIP_ENTRY_MAGIC.len() as u64 => Err(InputError::Truncated),
            // A zip is located from its end, so it may have an arbitrary prefix.
            FileType::Unknown if paths::is_zip(&file.path) => return Ok(Some(file_type)),
            FileType::Unknown => Err(UNKNOWN_TYPE_ERROR),
        };
        result.map(|()| None)
    }

    /// Opens a file for which `scan_file` returned `file_type`. An unknown type is tried as a zip.
    fn open_examined_archive(&mut self, id: FileId, file_type: FileType) -> Result<(), InputError> {
        match file_type {
            FileType::Unknown => match self.open_archive(id, FileType::Zip) {
                Err(InputError::Truncated) => Err(UNKNOWN_TYPE_ERROR),
                result => result,
            },
            _ => self.open_archive(id, file_type),
        }
    }

    fn open_archive(&mut self, id: FileId, file_type: FileType) -> Result<(), InputError> {
        let Some(location) = self.files.get_file(id).map(|file| file.location) else { return Ok(()) };
        let path = self.files.get_path(id).to_owned();
        let entries = if self.files.iter_ancestors(id).count() > limits::MAX_NESTING_DEPTH {
            Err(InputError::NestingTooDeep)
        } else {
            let (cache, usage) = (&mut self.files.cache, &mut self.usage);
            let extent = cache.open_decompressed_extent(location);
            match file_type {
                FileType::Gzip => archive::list_gzip_entries(cache, extent, &path, usage),
                FileType::Tar => archive::list_tar_entries(cache, extent, usage),
                _ => {
                    let content_id = cache.get_content_id(location);
                    archive::list_zip_entries(cache, extent, usage, &self.files.scan_cache.zip_listings, content_id)
                }
            }
        };
        let is_evidence_candidate = |entry: &Entry| paths::is_json(&entry.name) || paths::is_archive(&entry.name);
        let entries = match entries {
            Ok(entries) if paths::is_document(&path) && !entries.iter().any(is_evidence_candidate) => return Ok(()),
            Err(error) if paths::is_document(&path) && !error.is_fatal() => return Ok(()),
            result => result?,
        };
        let input_path = self.files.iter_ancestors(id).last().map_or("", |input| self.files.get_path(input));
        if entries.iter().any(|entry| path.len() - input_path.len() + entry.name.len() > limits::MAX_PATH_BYTES) {
            return Err(InputError::PathTooLong);
        }
        if file_type != FileType::Zip || self.files.get_container(id).is_some() {
            self.files.add_note(PackagingNote::ArchiveUnwrapped, Some(id), path.clone());
        }
        let start_index = self.files.files.len();
        for Entry { name, is_outside_archive, location } in entries {
            let path = [&path, "/", &name].concat();
            match location {
                Some(location) => self.add_file(File { is_outside_archive, ..File::new(path, location, Some(id)) }),
                None => self.files.add_note(PackagingNote::LinkNotFollowed, Some(id), path),
            }
        }
        self.mark_log_stores(start_index);
        self.files.update_file(id, |file| file.kind = FileKind::Container);
        Ok(())
    }

    /// Hashes file `id`, detecting its artifact type if `is_object`. Stops early for a Sanning bundle.
    fn hash_and_detect(&mut self, id: FileId, is_object: bool) -> Result<(), InputError> {
        let Some(location) = self.files.get_file(id).map(|file| file.location) else { return Ok(()) };
        let (mut progress, on_progress) = (self.progress, &mut self.on_progress);
        let summary = self.files.complete_summary(location, is_object, &mut |byte_count| {
            progress.done += byte_count as u64;
            on_progress(Progress { done: progress.done.min(progress.total), ..progress });
        });
        // An exempt bundle is read twice: once until it is recognised, and once to hash it.
        if summary.as_ref().is_ok_and(|summary| summary.digest.is_some()) || self.files.get_container(id).is_some() {
            self.progress.done = self.progress.done.saturating_add(location.size).min(self.progress.total);
        }
        let summary = match summary {
            Ok(summary) => summary,
            Err(error) => return self.files.record_container_error(id, error),
        };
        let Some(file) = self.files.files.get_mut(id.to_index()) else { return Ok(()) };
        file.digest = summary.digest;
        summary.detection.filter(|_| is_object).map_or(Ok(()), |detection| file.set_artifact(detection))
    }

    fn hash_remaining_files(&mut self) -> Result<(), Refusal> {
        for id in self.files.iter_ids() {
            let is_hash_deferred = |file: &File| match file.kind {
                FileKind::Evidence(_) => file.container.is_some(),
                FileKind::SystemFile => self.share.is_some(),
                // It is most likely refused, and hashing it would delay that by seconds.
                FileKind::Unreadable => file.is_oversized(),
                FileKind::Container | FileKind::Data => false,
            };
            let needs_hash =
                self.files.get_file(id).is_some_and(|file| file.digest.is_none() && !is_hash_deferred(file));
            if needs_hash && !self.files.is_in_unreadable_archive(id) {
                let result = self.hash_and_detect(id, false);
                self.record_scan_result(id, result)?;
            }
        }
        (self.on_progress)(Progress { done: self.progress.total, ..self.progress });
        Ok(())
    }
}

impl File {
    /// Whether only one share reads this file. Every share opens the archives, and reads the replay formats.
    fn is_divisible(&self) -> bool {
        self.is_named_bundle || self.directory_kind == DirectoryKind::LogStore || paths::is_event_log(&self.path)
    }

    /// `detection`, which comes from the content, takes precedence over the file name.
    fn set_artifact(&mut self, detection: Detection) -> Result<(), InputError> {
        let artifact = detection.get_artifact()?;
        self.is_recognised_by_name = self.is_named_bundle && artifact.is_none() && !detection.has_sanning_body();
        match artifact.or(self.is_named_bundle.then_some(Artifact::SanningBundle)) {
            Some(_) if self.is_oversized() => return Err(InputError::EvidenceTooLarge),
            Some(artifact) => self.kind = FileKind::Evidence(artifact),
            None if paths::is_archive(&self.path) => return Err(InputError::NotAnArchive("text")),
            None => {}
        }
        Ok(())
    }
}

/// Scans the decoded MIME part `bytes` as an input, and counts it in `usage`. `email_depth` e-mails enclose it.
fn is_evidence_or_unreadable(
    bytes: Vec<u8>,
    usage: &mut ResourceUsage,
    email_depth: usize,
) -> Result<bool, InputError> {
    if email_depth > limits::MAX_NESTING_DEPTH {
        return Err(InputError::NestingTooDeep);
    }
    let mut ignore_progress = |_| ();
    let mut scanner = InputScanner::new(std::mem::take(usage), email_depth, &mut ignore_progress);
    let result = scanner.add_inputs(&[Input::from_bytes("part", bytes)]).and_then(|()| scanner.discover_files());
    *usage = scanner.usage;
    // Reading from memory cannot fail, so only a limit causes a refusal.
    result.map_err(|_| usage.get_limit_error())?;
    let is_significant = |file: &File| {
        matches!(file.kind, FileKind::Evidence(_) | FileKind::Unreadable)
            || file.directory_kind == DirectoryKind::LogStore
    };
    Ok(scanner.files.files.iter().any(is_significant))
}

fn contains_directory(sorted_directories: &[String], directory: &str) -> bool {
    sorted_directories.binary_search_by(|candidate| candidate.as_str().cmp(directory)).is_ok()
}
