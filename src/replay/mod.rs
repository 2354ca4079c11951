//! Replay graphs and H33's artifacts.
//!
//! [`crate::check`] reads them. This module is public for `writer`, which needs the feature `graph-writer`.

mod artifacts;
mod fields;
pub(crate) mod graph;
pub(crate) mod h33;
mod listing;
mod preimage;
mod receipt_checker;
mod schema_error;
mod verdict;
mod violations;
#[cfg(feature = "graph-writer")]
pub mod writer;

pub(crate) use listing::build_record_index;
pub(crate) use receipt_checker::{ReceiptChecker, ReceiptMemo};

use crate::input::{Artifact, FileTable, Progress};
use crate::options::Options;
use crate::report::{Kind, Level, Reason, Refusal, RefusalCode, ReplayNote, ReplayReason, Report};
use crate::util::text::format_truncated_list;
use artifacts::{LoadedArtifact, find_artifact_ids, load_artifact_texts, load_artifacts, note_unpublished_archives};
use fields::SchemaResult;
use h33::blobs::{Commitment, ContentIndex};
use h33::receipt::Receipt;
use h33::signed_report::{ProvidedBundle, SignedReport};
use verdict::build_report;
use violations::create_report_builder;

/// The artifacts that commit to other files, and those files.
pub(crate) struct Evidence {
    cases: Vec<LoadedArtifact<SchemaResult<h33::case::bundle::Bundle>>>,
    receipts: Vec<LoadedArtifact<SchemaResult<Receipt>>>,
    content: ContentIndex,
}

/// Loads receipts and case bundles, and marks the files they commit to as content.
pub(crate) fn load_evidence(files: &mut FileTable) -> Result<Evidence, Refusal> {
    let mut cases = load_artifacts(files, Artifact::H33CaseBundle, h33::case::bundle::Bundle::from_json)?;
    let mut receipts = load_artifacts(files, Artifact::H33Receipt, Receipt::from_json)?;

    let mut commitments: Vec<Commitment> = Vec::new();
    for bundle in cases.iter().flat_map(|artifact| &artifact.content) {
        commitments.extend(bundle.list_blobs().into_iter().map(|(blob, reference)| (blob.hash, Some(reference))));
    }
    commitments
        .extend(receipts.iter().flat_map(|artifact| &artifact.content).map(|receipt| (receipt.get_data_hash(), None)));
    let content = ContentIndex::from_commitments(files, &commitments)?;
    cases.retain(|artifact| artifact.is_evidence(files));
    receipts.retain(|artifact| artifact.is_evidence(files));
    // An archive that is invalid JSON is unreadable beside any evidence. `evaluate_graph` parses those of a graph.
    if find_artifact_ids(files, Artifact::ReplayGraph).is_empty() {
        load_artifacts(files, Artifact::ReceiptsArchive, |_| Ok(()))?;
    }
    load_artifacts(files, Artifact::H33Archive, |_| Ok(()))?;
    Ok(Evidence { cases, receipts, content })
}

impl Evidence {
    pub(crate) fn evaluate_evidence(
        self,
        files: &mut FileTable,
        options: &Options,
        checker: &mut ReceiptChecker<'_>,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Result<Report, Refusal> {
        let graphs = load_artifacts(files, Artifact::ReplayGraph, graph::bundle::Bundle::from_json)?;
        let reports = load_artifacts(files, Artifact::H33SignedReport, SignedReport::from_json)?;
        let archives = load_archives(files)?;
        files.check_readability()?;
        let bundle_names = graphs.iter().map(|artifact| artifact.name.clone());
        let bundle_names: Vec<_> =
            bundle_names.chain(self.cases.iter().map(|artifact| artifact.name.clone())).collect();
        let h33_names =
            self.cases.iter().map(|artifact| &artifact.name).chain(reports.iter().map(|artifact| &artifact.name));
        let h33_name = h33_names.chain(self.receipts.iter().map(|artifact| &artifact.name)).next();
        match (graphs.into_iter().next(), h33_name) {
            (Some(LoadedArtifact { name, .. }), Some(h33_name)) => {
                let message =
                    format!("{name} is a replay graph and {h33_name} is an H33 artifact. Check each on its own.");
                Err(Refusal::new(RefusalCode::MixedFamilies, message))
            }
            _ if bundle_names.len() > 1 => {
                let message = format!(
                    "{} are different bundles. Check each on its own.",
                    format_truncated_list(bundle_names.into_iter())
                );
                Err(Refusal::new(RefusalCode::SeveralBundles, message))
            }
            (Some(artifact), None) => {
                Ok(graph::evaluate_graph(artifact, &archives, files, options, checker, on_progress))
            }
            (None, _) => self.evaluate_h33(reports, &archives, files, options),
        }
    }

    /// The case bundle determines the ceiling. Signed reports and receipts add their checks to the same report.
    fn evaluate_h33(
        self,
        reports: Vec<LoadedArtifact<SchemaResult<SignedReport>>>,
        archives: &[LoadedArtifact<Option<String>>],
        files: &mut FileTable,
        options: &Options,
    ) -> Result<Report, Refusal> {
        let (case, is_signed) = (self.cases.first(), !reports.is_empty());
        let mut builder = match case {
            Some(_) => create_report_builder(Kind::H33CaseBundle, Some(Level::StructurallyValid)),
            None => create_report_builder(if is_signed { Kind::H33SignedReport } else { Kind::H33Receipt }, None),
        };
        let mut sentences = Vec::new();
        if let Some(artifact) = case {
            sentences.push(h33::case::check_case_bundle(artifact, &self.content, &mut builder));
        }
        if is_signed {
            let case_bundle = case.map(|artifact| ProvidedBundle::new(artifact, &reports, files)).transpose()?;
            sentences.push(h33::signed_report::check_signed_reports(
                reports,
                case_bundle.as_ref(),
                options,
                &mut builder,
            ));
        }
        if !self.receipts.is_empty() {
            sentences.push(h33::receipt::check_receipts(self.receipts, &self.content, &mut builder));
        }
        if is_signed && case.is_none() {
            sentences.insert(0, "The bundle itself is not here, so it was not checked.".to_owned());
        } else if case.is_none() {
            sentences.push("No bundle was checked.".to_owned());
        }
        for archive in archives {
            builder.add_note(
                ReplayNote::ArchiveNotUsed,
                format!("{} was not used: no replay graph is here.", archive.name),
            );
        }
        note_unpublished_archives(archives, &mut builder);
        let pin_skip_reason = if is_signed {
            builder.has_failed(&h33::signed_report::CHECKS).then_some(Reason::PrerequisiteFailed.into())
        } else {
            Some(ReplayReason::NoSignature.into())
        };
        Ok(build_report(builder, sentences.join(" "), pin_skip_reason, options))
    }
}

/// Loads each distinct archive with its text, followed by those in H33's unpublished format, which have no text.
fn load_archives(files: &mut FileTable) -> Result<Vec<LoadedArtifact<Option<String>>>, Refusal> {
    let supported_archives = load_artifact_texts(files, Artifact::ReceiptsArchive)?.into_iter();
    let supported_archives = supported_archives.map(|LoadedArtifact { name, file_ids, content }| LoadedArtifact {
        name,
        file_ids,
        content: Some(content),
    });
    let h33_archive_ids = find_artifact_ids(files, Artifact::H33Archive).into_iter();
    Ok(supported_archives
        .chain(h33_archive_ids.map(|id| LoadedArtifact {
            name: files.get_path(id).to_owned(),
            file_ids: vec![id],
            content: None,
        }))
        .collect())
}
