//! Builds the record index of a replay graph or an H33 case bundle, from its report and its files.

use serde::Serialize;

use super::{graph, h33, load_archives, load_evidence};
use crate::input::{ContentSource, ContentStore, FileTable};
use crate::report::record_index::{Actor, IndexedRecord, Mark, RecordIndex, Severity, Title};
use crate::report::{ContentStatus, Graph, GraphNode, Hex32, RecordCategory, RecordRow, Refusal, Report, Timeline};
use crate::util::text::truncate_text;
use crate::util::time::{format_timestamp, parse_unix_milliseconds};

/// The fields of a graph node that a record's detail shows.
#[derive(Serialize)]
struct NodeFields<'a> {
    node_type: &'a str,
    tenant_id: &'a str,
    timestamp_ms: u64,
    parents: Vec<Hex32>,
}

pub(crate) fn build_record_index(
    report: &Report,
    files: &mut FileTable,
    contents: &mut ContentStore,
) -> Result<RecordIndex, Refusal> {
    let mut index = RecordIndex::default();
    if let Some(graph) = &report.graph {
        let archives = load_archives(files)?;
        let receipt_fields = graph::read_receipt_fields(&graph.nodes, &archives, files)?;
        for (node, fields) in graph.nodes.iter().zip(receipt_fields) {
            add_node(graph, node, fields, &mut index, contents);
        }
    }
    if let Some(timeline) = &report.timeline {
        add_case_entries(timeline, &mut index);
        let evidence = load_evidence(files)?;
        if let Some(Ok(bundle)) = evidence.cases.first().map(|artifact| &artifact.content) {
            h33::case::attachments::attach_blobs(bundle, &evidence.content, &mut index, contents);
        }
    }
    for finding in &report.findings {
        if let Some(record) = finding.entry_index.and_then(|entry_index| index.records.get_mut(entry_index)) {
            record.add_mark(Mark::from_effect(finding.effect, finding.get_primary_cause()));
        }
    }
    for record in index.records.iter_mut().filter(|record| !record.row.verified && record.marks.is_empty()) {
        record.add_mark(Mark::new(
            Severity::Unchecked,
            if report.graph.is_some() { "Signature not checked" } else { "Not signed" },
        ));
    }
    Ok(index)
}

/// `receipt_fields` is `Err` with the reason that the node has no content.
fn add_node(
    graph: &Graph,
    node: &GraphNode,
    receipt_fields: Result<Vec<u8>, ContentStatus>,
    index: &mut RecordIndex,
    contents: &mut ContentStore,
) {
    let (label, category) = match node.node_type {
        "policy" => ("Policy", RecordCategory::Other),
        "route" => ("Route", RecordCategory::Decision),
        "result" => ("Result", RecordCategory::Step),
        "state_transition" => ("State transition", RecordCategory::Step),
        _ => ("Event", RecordCategory::Step),
    };
    let title = Title::new(category, label, None);
    let content = receipt_fields.and_then(|bytes| node.is_verified.then_some(bytes).ok_or(ContentStatus::NotChecked));
    let record_index = index.records.len();
    let row = RecordRow {
        event_id: Some(node.canonical_hash.to_string()),
        public_key: Some(node.signer_key_id),
        event_type: Some(node.node_type.to_owned()),
        signed_at: Some(format_timestamp(node.timestamp_ms)),
        content_status: content.as_ref().err().copied().unwrap_or(ContentStatus::Matched),
        ..RecordRow::new(record_index, node.is_verified, label.to_owned())
    };
    let parents = node.parents.iter().filter_map(|parent| Some(graph.nodes.get(*parent)?.canonical_hash)).collect();
    let fields =
        NodeFields { node_type: node.node_type, tenant_id: &node.tenant_id, timestamp_ms: node.timestamp_ms, parents };
    let mut source = content.ok().map(ContentSource::Verified);
    let record = IndexedRecord {
        unix_milliseconds: node.timestamp_ms.try_into().ok(),
        json_bytes: serde_json::to_vec(&fields).unwrap_or_default(),
        search_text: truncate_text(&node.tenant_id),
        content_index: source
            .is_some()
            .then(|| contents.insert_content(node.canonical_hash.0, &mut || source.take()))
            .flatten(),
        ..IndexedRecord::new(row, title, index.insert_actor(Actor::Key(node.signer_key_id)))
    };
    index.records.push(record);
    index.order_constraints.extend(node.parents.iter().map(|parent| (*parent, record_index)));
}

fn add_case_entries(timeline: &Timeline, index: &mut RecordIndex) {
    for (record_index, entry) in timeline.entries.iter().enumerate() {
        let (label, default_category) = match entry.kind.as_str() {
            "action" => ("Action", RecordCategory::Step),
            "proof" => ("Proof", RecordCategory::Other),
            "authority_delegation" => ("Authority delegated", RecordCategory::Approval),
            "authority_revocation" => ("Authority revoked", RecordCategory::Approval),
            _ => ("Event", RecordCategory::Other),
        };
        let name = entry.label.as_ref().or(entry.scope.as_ref()).unwrap_or(&entry.kind).clone();
        let category = entry.label.as_deref().and_then(RecordCategory::infer_from_type).unwrap_or(default_category);
        let row = RecordRow {
            event_id: Some(entry.event_id.clone()),
            event_type: Some(entry.kind.clone()),
            signed_at: Some(entry.timestamp.clone()),
            stated_name: entry.actor.clone(),
            ..RecordRow::new(record_index, false, format!("{label}: {name}"))
        };
        let title = Title::new(category, label, Some(name));
        let record = IndexedRecord {
            unix_milliseconds: parse_unix_milliseconds(&entry.timestamp),
            json_bytes: serde_json::to_vec(entry).unwrap_or_default(),
            search_text: entry.scope.clone().unwrap_or_default(),
            ..IndexedRecord::new(
                row,
                title,
                index.insert_actor(entry.actor.clone().map_or(Actor::Unknown, Actor::Name)),
            )
        };
        index.records.push(record);
        index
            .order_constraints
            .extend(record_index.checked_sub(1).map(|previous_index| (previous_index, record_index)));
    }
}
