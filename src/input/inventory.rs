//! Builds the report's list of inputs and its packaging notes.

use super::file_type::Encoding;
use super::{Artifact, DirectoryKind, Family, FileId, FileKind, FileTable, paths};
use crate::report::{Hex32, InputFile, Note, PackagingNote, Refusal, Report, TakenFor};
use crate::util::sort::sort_stable;

const NOTE_PREFIXES: &[(PackagingNote, &str)] = &[
    (PackagingNote::ArchiveUnwrapped, "Unpacked"),
    (PackagingNote::ByteOrderMarkDropped, "Read without the byte order mark"),
    (PackagingNote::Utf16Decoded, "Read as UTF-16"),
    (PackagingNote::GivenTwice, "Given more than once, and counted once"),
    (PackagingNote::NameShared, "Numbered, because a different file has the same name"),
    (PackagingNote::PathOutsideArchive, "Read in place, though the name points outside the archive"),
    (PackagingNote::LinkNotFollowed, "Links or special files, not followed"),
    (PackagingNote::EmptyDirectory, "Empty, so nothing was read"),
    (PackagingNote::FileNotUsed, "Not used, since no evidence here refers to them"),
    (PackagingNote::LitterIgnored, "Ignored as system files"),
];

impl Artifact {
    fn get_role(self) -> TakenFor {
        match self {
            Self::SanningBundle | Self::AgentProof => TakenFor::Pack,
            Self::HandoffRecord => TakenFor::HandoffRecord,
            Self::ReplayGraph => TakenFor::ReplayGraph,
            Self::ReceiptsArchive | Self::H33Archive => TakenFor::ReceiptsArchive,
            Self::H33CaseBundle => TakenFor::CaseBundle,
            Self::H33SignedReport => TakenFor::SignedReport,
            Self::H33Receipt => TakenFor::Receipt,
        }
    }
}

impl FileTable {
    /// Fills `report.inputs` and appends the packaging notes to `report.notes`.
    pub(crate) fn write_to_report(&mut self, report: &mut Report) -> Result<(), Refusal> {
        // Evidence is decompressed lazily, so evaluation may have marked more files as unreadable.
        self.check_readability()?;
        let is_sanning = self.detect_family()? == Family::Sanning;
        let mut roles: Vec<_> = self.iter_ids().map(|id| self.get_file_role(id, is_sanning)).collect();
        for id in self.iter_ids() {
            let file_role = self.get_file_role(id, is_sanning);
            for container in self.iter_ancestors(id).skip(1) {
                if let Some(container_role) = roles.get_mut(container.to_index()) {
                    *container_role = file_role.min(*container_role);
                }
            }
        }
        let get_role = |id: FileId| roles.get(id.to_index()).copied().unwrap_or(TakenFor::Unrelated);
        for (name, id) in self
            .inputs
            .iter()
            .map(|top_level_input| (top_level_input.name.clone(), top_level_input.file))
            .collect::<Vec<_>>()
        {
            let sha256 = Hex32(self.get_sha256(id)?);
            report.inputs.push(InputFile { name, size: self.get_size(id), sha256, taken_for: get_role(id) });
        }
        sort_stable(&mut report.inputs, &|left, right| (&left.name, left.sha256.0).cmp(&(&right.name, right.sha256.0)));
        // A Sanning report names unused files in an observation.
        for (note, prefix) in
            NOTE_PREFIXES.iter().filter(|(note, _)| !is_sanning || *note != PackagingNote::FileNotUsed)
        {
            let mut paths = self.filter_paths(&|id| !self.is_content(id) && self.needs_note(*note, id, &get_role));
            let pending_notes = self.pending_notes.iter().filter(|pending_note| pending_note.note == *note);
            let pending_notes = pending_notes
                .filter(|pending_note| !pending_note.archive.is_some_and(|archive| self.is_content(archive)));
            paths.extend(pending_notes.map(|pending_note| pending_note.path.as_str()));
            sort_stable(&mut paths, &Ord::cmp);
            paths.dedup();
            if !paths.is_empty() {
                report.notes.push(Note::new(*note, format!("{prefix}: {}.", paths::format_path_list(&paths))));
            }
        }
        Ok(())
    }

    fn get_file_role(&self, id: FileId, is_sanning: bool) -> TakenFor {
        let Some(file) = self.get_file(id) else { return TakenFor::Unrelated };
        let inferred_role = match (self.get_kind(id), file.directory_kind) {
            (FileKind::SystemFile, _) => TakenFor::Litter,
            (FileKind::Evidence(artifact), _) if is_sanning && artifact.get_family().is_none() => TakenFor::Unrelated,
            (FileKind::Evidence(artifact), _) => artifact.get_role(),
            _ if file.container.is_some_and(|container| self.is_content(container)) => TakenFor::Content,
            (_, DirectoryKind::PackLogs) => TakenFor::Pack,
            (_, DirectoryKind::LogStore) if is_sanning => TakenFor::ReceiptsArchive,
            _ if self.is_content(id) => TakenFor::Content,
            _ => TakenFor::Unrelated,
        };
        file.role.map_or(inferred_role, |role| role.min(inferred_role))
    }

    fn needs_note(&self, note: PackagingNote, id: FileId, get_role: &dyn Fn(FileId) -> TakenFor) -> bool {
        let Some(file) = self.get_file(id) else { return false };
        let is_evidence = matches!(file.kind, FileKind::Evidence(_));
        let is_unused = |id| get_role(id) == TakenFor::Unrelated;
        match note {
            PackagingNote::PathOutsideArchive => file.is_outside_archive,
            PackagingNote::LitterIgnored => file.kind == FileKind::SystemFile,
            PackagingNote::ByteOrderMarkDropped => is_evidence && file.encoding == Encoding::Utf8WithBom,
            PackagingNote::Utf16Decoded => is_evidence && matches!(file.encoding, Encoding::Utf16 { .. }),
            // If no entry of an archive was used, the note lists the archive instead of its entries.
            PackagingNote::FileNotUsed => is_unused(id) && !file.container.is_some_and(is_unused),
            _ => false,
        }
    }
}
