//! Rejects unreadable files, and detects the evidence family.

use super::error::InputError;
use super::{Artifact, Family, FileId, FileKind, FileTable, limits, paths};
use crate::report::{Refusal, RefusalCode};

/// How many unreadable files a refusal's message describes. `Refusal::files` has every input.
const MAX_DESCRIBED_FILES: usize = 5;

impl Artifact {
    /// Returns `None` for a receipts archive, which has no verdict without a bundle.
    pub(crate) fn get_family(self) -> Option<Family> {
        match self {
            Self::SanningBundle | Self::AgentProof | Self::HandoffRecord => Some(Family::Sanning),
            Self::ReplayGraph | Self::H33CaseBundle | Self::H33SignedReport | Self::H33Receipt => Some(Family::Replay),
            Self::ReceiptsArchive | Self::H33Archive => None,
        }
    }
}

impl FileTable {
    /// Returns one refusal that names every unreadable file. Files marked as content are exempt.
    pub(crate) fn check_readability(&self) -> Result<(), Refusal> {
        let is_refused =
            |id: &FileId| self.get_kind(*id) == FileKind::Unreadable && !self.is_in_unreadable_archive(*id);
        let errors =
            self.iter_ids().filter(is_refused).filter_map(|id| Some((id, self.get_file(id)?.error.as_deref()?)));
        let mut refusals = errors.map(|(id, error)| self.build_refusal(id, error));
        let Some(mut combined_refusal) = refusals.next() else { return Ok(()) };
        let mut refusal_count = 1;
        for Refusal { message, files, .. } in refusals {
            refusal_count += 1;
            if refusal_count <= MAX_DESCRIBED_FILES {
                combined_refusal.message = format!("{} {message}", combined_refusal.message);
            }
            if combined_refusal.files.last().map(|file| &file.name) != files.first().map(|file| &file.name) {
                combined_refusal.files.extend(files);
            }
        }
        if refusal_count > MAX_DESCRIBED_FILES {
            combined_refusal.message =
                format!("{} In all, {refusal_count} files cannot be read.", combined_refusal.message);
        }
        Err(combined_refusal)
    }

    /// Whether some file that is not content is evidence of a type that satisfies `predicate`.
    pub(crate) fn has_artifact(&self, predicate: &dyn Fn(Artifact) -> bool) -> bool {
        self.iter_ids().any(|id| matches!(self.get_kind(id), FileKind::Evidence(artifact) if predicate(artifact)))
    }

    pub(super) fn build_refusal(&self, id: FileId, error: &InputError) -> Refusal {
        let input_id = self.iter_ancestors(id).last().unwrap_or(id);
        let top_level_input =
            self.inputs.get(self.inputs.partition_point(|top_level_input| top_level_input.file < input_id));
        error.to_refusal(self.get_path(id), top_level_input.map(|top_level_input| top_level_input.name.as_str()))
    }

    /// Returns the family of the evidence that is not content. Refuses input with no family or with both.
    pub(crate) fn detect_family(&self) -> Result<Family, Refusal> {
        let find_family_paths = |family| {
            self.filter_paths(
                &|id| matches!(self.get_kind(id), FileKind::Evidence(artifact) if artifact.get_family() == family),
            )
        };
        let (sanning_paths, replay_paths) =
            (find_family_paths(Some(Family::Sanning)), find_family_paths(Some(Family::Replay)));
        match (sanning_paths.is_empty(), replay_paths.is_empty()) {
            (false, true) => Ok(Family::Sanning),
            (true, false) => Ok(Family::Replay),
            (true, true) => Err(self.build_no_evidence_refusal(&find_family_paths(None))),
            (false, false) => {
                let message = format!(
                    "Sanning evidence ({}) was given with a replay graph or an H33 artifact ({}). \
                     They have separate verdicts, so check each kind on its own.",
                    paths::format_path_list(&sanning_paths),
                    paths::format_path_list(&replay_paths),
                );
                Err(Refusal::new(RefusalCode::MixedFamilies, message))
            }
        }
    }

    fn build_no_evidence_refusal(&self, archive_paths: &[&str]) -> Refusal {
        const REMEDY: &str = "Give Sanning evidence packs (each a zip or folder with a bundle.json), \
                           a replay graph, or an H33 bundle, signed report or receipt.";
        if !archive_paths.is_empty() {
            let archive_list = paths::format_path_list(archive_paths);
            let message = format!(
                "A receipts archive ({archive_list}) cannot be checked alone. Add the replay bundle it goes with."
            );
            return Refusal::new(RefusalCode::BundleMissing, message);
        }
        let input_paths = self.filter_paths(&|id| self.get_container(id).is_none());
        if input_paths.is_empty() {
            return Refusal::new(
                RefusalCode::NoEvidence,
                format!("No files were given, or the folder is empty. {REMEDY}"),
            );
        }
        let input_list = paths::format_path_list(&input_paths);
        if self
            .iter_ids()
            .any(|id| self.is_in_log_store(id) || paths::iter_log_parents(self.get_path(id)).next().is_some())
        {
            let message = format!(
                "Logs ({input_list}) cannot be checked alone. Add the evidence packs, with their bundle.json, \
                 whose records commit to them."
            );
            return Refusal::new(RefusalCode::BundleMissing, message);
        }
        let causes = self.files.iter().filter(|file| file.container.is_none()).filter_map(|file| {
            let error = if file.is_web_page { InputError::WebPage } else { InputError::Empty };
            (file.is_web_page || file.location.size == 0).then(|| error.to_refusal(&file.path, None).message + " ")
        });
        let message = format!(
            "No evidence was found in {input_list}. {}{REMEDY}",
            causes.take(MAX_DESCRIBED_FILES).collect::<String>()
        );
        Refusal::new(RefusalCode::NoEvidence, message)
    }

    /// The data files that are small enough to read as text, those named like a saved report first.
    pub(crate) fn list_text_candidates(&self) -> Vec<FileId> {
        let is_candidate =
            |id: &FileId| self.get_kind(*id) == FileKind::Data && self.get_size(*id) <= limits::MAX_EVIDENCE_BYTES;
        let is_likely =
            |id: &FileId| self.get_file(*id).is_some_and(|file| file.is_web_page || paths::is_json(&file.path));
        let (likely_ids, other_ids): (Vec<_>, Vec<_>) = self.iter_ids().filter(is_candidate).partition(is_likely);
        [likely_ids, other_ids].concat()
    }

    pub(super) fn filter_paths(&self, predicate: &dyn Fn(FileId) -> bool) -> Vec<&str> {
        self.iter_ids().filter(|id| predicate(*id)).map(|id| self.get_path(id)).collect()
    }
}
