//! Reads the fields of each node's receipt, for a record listing.

use super::archive::Archive;
use super::bundle::Bundle;
use crate::input::{Artifact, FileTable};
use crate::replay::artifacts::{LoadedArtifact, load_artifacts};
use crate::report::{ContentStatus, GraphNode, Refusal};
use crate::util::group::DigestMultimap;

/// For each of `nodes`, its receipt's fields as a JSON object if they recompute to the node's hash.
pub(crate) fn read_receipt_fields(
    nodes: &[GraphNode],
    archives: &[LoadedArtifact<Option<String>>],
    files: &mut FileTable,
) -> Result<Vec<Result<Vec<u8>, ContentStatus>>, Refusal> {
    let mut results = vec![Err(ContentStatus::Absent); nodes.len()];
    let graphs = load_artifacts(files, Artifact::ReplayGraph, Bundle::from_json)?;
    let Some(Ok(bundle)) = graphs.first().map(|artifact| &artifact.content) else { return Ok(results) };
    let (stated_nodes, report_nodes) =
        (bundle.index_by_hash(), DigestMultimap::new(nodes, |node| Some(node.canonical_hash.0)));
    for document in archives.iter().filter_map(|archive| archive.parse_archive(files).ok()) {
        for receipt in Archive::from_json(document.get_root()).into_iter().flat_map(|archive| archive.receipts) {
            let node = stated_nodes.find_index(&receipt.hash).and_then(|index| bundle.nodes.get(index));
            let result = report_nodes.find_index(&receipt.hash).and_then(|index| results.get_mut(index));
            let Some((node, result)) = node.zip(result.filter(|result| **result != Err(ContentStatus::Differs))) else {
                continue;
            };
            let has_hash = node.compute_hash(receipt.fields.clone()) == receipt.hash;
            *result = has_hash.then(|| serialize_fields(&receipt.fields)).ok_or(ContentStatus::Differs);
        }
    }
    Ok(results)
}

fn serialize_fields(fields: &[(&str, &str)]) -> Vec<u8> {
    let mut json_bytes = Vec::new();
    // Writing string pairs to a vector cannot fail.
    let _ = serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut json_bytes), fields.iter().copied());
    json_bytes
}
