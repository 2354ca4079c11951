//! Loads the replay artifacts from the file table, deduplicating copies.

use super::fields::SchemaResult;
use super::schema_error::{SchemaError, UNPUBLISHED_ARCHIVE_REASON};
use crate::crypto::{Digest, compute_sha3_256};
use crate::evaluation::ReportBuilder;
use crate::input::{Artifact, FileId, FileKind, FileTable};
use crate::json::format::reformat_json;
use crate::json::{Document, Error, Value};
use crate::report::{Refusal, ReplayNote};
use crate::util::group::DigestMultimap;

/// An artifact, named by the path of its first copy.
pub(crate) struct LoadedArtifact<T> {
    pub name: String,
    /// Every file that contains it. They differ only in whitespace and encoding.
    pub file_ids: Vec<FileId>,
    pub content: T,
}

impl<T> LoadedArtifact<T> {
    /// Whether some copy is not the content of other evidence.
    pub fn is_evidence(&self, files: &FileTable) -> bool {
        self.file_ids.iter().any(|id| !files.is_content(*id))
    }
}

impl LoadedArtifact<Option<String>> {
    /// Parses an archive's text. Errors are handled as in [`load_artifacts`].
    pub fn parse_archive(&self, files: &mut FileTable) -> SchemaResult<Document<'_>> {
        let text = self.content.as_deref().ok_or(SchemaError::UnpublishedArchive)?;
        parse_document(files, &self.file_ids, text).map_err(SchemaError::from)
    }
}

/// Loads each distinct artifact of one kind. Ambiguous JSON (a duplicate key or lone surrogate) is malformed
/// evidence. A file with any other JSON error is marked unreadable, and refused later.
pub(super) fn load_artifacts<T>(
    files: &mut FileTable,
    artifact: Artifact,
    parse_root: fn(Value) -> SchemaResult<T>,
) -> Result<Vec<LoadedArtifact<SchemaResult<T>>>, Refusal> {
    let mut artifacts = Vec::new();
    for LoadedArtifact { name, file_ids, content: text } in load_artifact_texts(files, artifact)? {
        let document = parse_document(files, &file_ids, &text);
        let content = document.map_err(SchemaError::from).and_then(|document| parse_root(document.get_root()));
        artifacts.push(LoadedArtifact { name, file_ids, content });
    }
    Ok(artifacts)
}

fn parse_document<'a>(files: &mut FileTable, file_ids: &[FileId], text: &'a str) -> Result<Document<'a>, Error> {
    // A file that exceeds a limit is refused, so the `TooLong` placeholder is never shown.
    let result =
        file_ids.first().and_then(|id| files.parse_json_within_limits(*id, text)).unwrap_or(Err(Error::TooLong));
    if !matches!(result, Ok(_) | Err(Error::DuplicateKey(_) | Error::NotUnicode)) {
        file_ids.iter().for_each(|id| drop(files.parse_json(*id, text)));
    }
    let document = result?;
    if document.has_lone_surrogate() { Err(Error::NotUnicode) } else { Ok(document) }
}

/// Returns the ids of the files of type `artifact` that are not marked as content.
pub(super) fn find_artifact_ids(files: &FileTable, artifact: Artifact) -> Vec<FileId> {
    files
        .iter_ids()
        .filter(|id| files.get_kind(*id) == FileKind::Evidence(artifact) && !files.is_content(*id))
        .collect()
}

/// The text of each distinct artifact of one kind, in path order.
pub(super) fn load_artifact_texts(
    files: &mut FileTable,
    artifact: Artifact,
) -> Result<Vec<LoadedArtifact<String>>, Refusal> {
    let mut artifacts = Vec::new();
    for id in find_artifact_ids(files, artifact) {
        // `read_text` has marked a file that it cannot decode as unreadable, which refuses the check.
        let Some(content) = files.read_text(id)? else { continue };
        artifacts.push(LoadedArtifact { name: files.get_path(id).to_owned(), file_ids: vec![id], content });
    }
    if artifacts.len() < 2 {
        return Ok(artifacts);
    }
    let identities: Vec<Digest> = artifacts
        .iter()
        .map(|loaded_artifact| compute_sha3_256(&[&reformat_json(&loaded_artifact.content, None)]))
        .collect();
    let by_identity = DigestMultimap::from_keys(&identities);
    for (index, identity) in identities.iter().enumerate() {
        if let Some(first_index) = by_identity.find_index(identity)
            && let Ok([original, duplicate]) = artifacts.get_disjoint_mut([first_index, index])
        {
            original.file_ids.append(&mut duplicate.file_ids);
        }
    }
    artifacts.retain(|loaded_artifact| !loaded_artifact.file_ids.is_empty());
    Ok(artifacts)
}

/// Adds a note for each archive in H33's unpublished format.
pub(super) fn note_unpublished_archives(archives: &[LoadedArtifact<Option<String>>], builder: &mut ReportBuilder) {
    for LoadedArtifact { name, .. } in archives.iter().filter(|archive| archive.content.is_none()) {
        builder.add_note(
            ReplayNote::ArchiveLayoutUnpublished,
            format!("{name} was not read: {UNPUBLISHED_ARCHIVE_REASON}."),
        );
    }
}
