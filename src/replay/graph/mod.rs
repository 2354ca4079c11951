//! Replay graphs and their receipts archives.

mod adjacency;
pub(super) mod archive;
pub(crate) mod bundle;
mod invariants;
mod receipt_fields;
mod receipts;
#[cfg(any(feature = "lab", feature = "graph-writer"))]
pub(crate) mod serialize;

pub(super) use receipt_fields::read_receipt_fields;

use super::artifacts::{LoadedArtifact, note_unpublished_archives};
use super::fields::SchemaResult;
use super::receipt_checker::ReceiptChecker;
use super::verdict::build_report;
use super::violations::{SECOND_LEVEL_CHECKS, create_report_builder};
use crate::evaluation::{KeyTable, ReportBuilder, flag_unused_archives};
use crate::input::{FileId, FileTable, Progress};
use crate::options::Options;
use crate::replay::schema_error::SchemaError;
use crate::report::{
    Cap, Hex32, Key, Kind, Level, Reason, ReplayCheck as Check, ReplayFault, ReplayNote, ReplayReason, Report,
};
use crate::util::hash_table::HashSet;
use crate::util::text::format_count;
use archive::Archive;
use bundle::Bundle;
use invariants::{Graph, INVARIANTS};
use receipts::{MergedArchives, ParsedArchive, SignatureResults};

/// Evaluates a graph with the provided `archives`. An archive with no text is in H33's unpublished format.
pub(super) fn evaluate_graph(
    artifact: LoadedArtifact<SchemaResult<Bundle>>,
    archives: &[LoadedArtifact<Option<String>>],
    files: &mut FileTable,
    options: &Options,
    checker: &mut ReceiptChecker<'_>,
    on_progress: &mut dyn FnMut(Progress),
) -> Report {
    let mut builder = create_report_builder(Kind::ReplayGraph, Some(Level::FullyReplayable));
    let detail = "replay-graph/1 is this project's proposal. It is not H33's format, which is unpublished.";
    builder.add_note(ReplayNote::FormatIsAProposal, detail.to_owned());
    note_unpublished_archives(archives, &mut builder);
    let Some(bundle) =
        builder.record_parse_result(Check::Schema, ReplayFault::GraphMalformed, &artifact.name, artifact.content)
    else {
        // Marks an archive that is invalid JSON as unreadable.
        archives.iter().for_each(|archive| drop(archive.parse_archive(files)));
        builder.skip_remaining_checks(&INVARIANTS);
        return build_report(builder, String::new(), None, options);
    };
    let graph = Graph::new(bundle);
    graph.check_invariants(&mut builder);
    let (signature_results, unused_archives) =
        check_archives(&graph, archives, files, &mut builder, checker, on_progress);
    builder.report.keys = describe_keys(&graph.bundle, &signature_results, options);

    let cap = builder.report.caps.first().cloned();
    let summary = format_summary(&graph, cap.as_ref());
    // An archive cannot undo a failure, so none is requested if there are findings.
    if let Some(cap) = cap.as_ref().filter(|_| builder.report.findings.is_empty()) {
        let description = format!("the complete receipts archive of graph {}, with its keys", Hex32(graph.graph_root));
        let benefit = "Every node's hash could be recomputed, and its three signatures and the seal verified.";
        builder.add_need(cap.reason, description, Some(graph.bundle.sealer), benefit);
    }
    let failure_reason = builder.has_failed(&SECOND_LEVEL_CHECKS).then_some(Reason::PrerequisiteFailed.into());
    builder.report.graph = Some(graph.into_report(&signature_results.node_validity));
    let mut report = build_report(builder, summary, failure_reason.or(cap.map(|cap| cap.reason)), options);
    flag_unused_archives(&mut report, &unused_archives);
    report
}

fn format_summary(graph: &Graph, cap: Option<&Cap>) -> String {
    let node_count_text = format_count(graph.bundle.nodes.len(), "node");
    let limitation = match cap {
        None => {
            return format!(
                "The graph of {node_count_text} is well formed, every hash recomputes and every signature holds."
            );
        }
        // This cap's detail contains two full root hashes, which is too long for a headline.
        Some(cap) if cap.reason == ReplayReason::ArchiveNotPaired => cap.reason.get_explanation().description,
        Some(cap) => &cap.detail,
    };
    format!("The graph of {node_count_text} agrees with itself, which does not show who wrote it. {limitation}")
}

/// Also returns the names of the archives that have no receipt for any node.
fn check_archives(
    graph: &Graph,
    archives: &[LoadedArtifact<Option<String>>],
    files: &mut FileTable,
    builder: &mut ReportBuilder,
    checker: &mut ReceiptChecker<'_>,
    on_progress: &mut dyn FnMut(Progress),
) -> (SignatureResults, Vec<String>) {
    if archives.is_empty() {
        let reason = Reason::RequiresReceiptPayload.into();
        builder.mark_not_performed(&SECOND_LEVEL_CHECKS, reason);
        builder.cap_ceiling(
            reason,
            "Without its receipts archive, no node's hash or signature can be checked.".to_owned(),
            true,
        );
    }
    let documents: Vec<_> = archives.iter().map(|archive| archive.parse_archive(files)).collect();
    let (mut sources, mut unusable_archives) = (Vec::new(), Vec::new());
    // An archive that cannot be parsed has its own reason, and its receipts are unknown.
    let mut used_files: HashSet<FileId> = archives.iter().flat_map(|archive| &archive.file_ids).copied().collect();
    for (LoadedArtifact { name, file_ids, .. }, document) in archives.iter().zip(&documents) {
        match document.as_ref().map_err(SchemaError::clone).and_then(|document| Archive::from_json(document.get_root()))
        {
            Ok(archive) => {
                if archive.receipts.iter().all(|receipt| graph.by_hash.find_index(&receipt.hash).is_none()) {
                    for id in file_ids {
                        used_files.remove(id);
                    }
                }
                let content_id = file_ids.first().and_then(|id| files.get_content_id(*id));
                sources.push(ParsedArchive { name, archive, content_id });
            }
            Err(error) => unusable_archives
                .push((ReplayReason::ArchiveUnreadable.into(), format!("{name} cannot be read: {error}."))),
        }
    }
    let pool = MergedArchives::new(graph, &sources, unusable_archives, builder);
    let results =
        if sources.is_empty() { SignatureResults::default() } else { pool.verify_nodes(builder, checker, on_progress) };
    (results, files.list_unused_archives(&|id| used_files.contains(&id)))
}

/// Lists every key id in the bundle. Only valid signatures are counted, since any bundle can reference any key id.
fn describe_keys(bundle: &Bundle, signature_results: &SignatureResults, options: &Options) -> Vec<Key> {
    let mut keys = KeyTable::default();
    for (node_index, node) in bundle.nodes.iter().enumerate() {
        let is_valid = signature_results.node_validity.get(node_index) == Some(&true);
        keys.get_or_insert_key(node.signer, options).signed += usize::from(is_valid);
    }
    keys.get_or_insert_key(bundle.sealer, options).sealed += usize::from(signature_results.is_seal_valid);
    keys.into_sorted_keys()
}
