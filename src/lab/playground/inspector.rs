//! Builds the inspector's tree from a sample's files.

use serde_json::Value;

use super::file_tree::FileTree;
use super::part::{Encoding, Part};
use super::part_kind::PartKind;
use crate::lab::format::parse_side;
use crate::lab::json_pointer::{get_string_at, get_value_at};
use crate::util::path::split_path;
use crate::util::text::format_count;

type FileEntry<'a> = (String, &'a [u8]);
/// The path of a JSON file, and its content.
type JsonFile<'a> = (&'a str, &'a Value);

pub(super) fn inspect_files(files: &FileTree) -> Vec<Part> {
    list_directory("", &files.list_files().iter().collect::<Vec<_>>(), false)
}

/// Returns one part for each file and subdirectory of the directory `prefix`, whose descendants are `files`.
fn list_directory(prefix: &str, files: &[&FileEntry<'_>], is_in_log_store: bool) -> Vec<Part> {
    let get_name = |path: &'_ str| path.strip_prefix(prefix).and_then(|path| path.split('/').next()).map(str::to_owned);
    let groups = files.chunk_by(|left, right| get_name(&left.0) == get_name(&right.0));
    let describe_group = |group: &[&FileEntry<'_>]| {
        let (first_path, bytes) = group.first()?;
        let name = get_name(first_path)?;
        let path = format!("{prefix}{name}");
        Some(if *first_path != path {
            inspect_directory(&name, &path, group, is_in_log_store)
        } else if is_in_log_store {
            let kind = if prefix.ends_with("/content/") { PartKind::StoredContent } else { PartKind::StoreFile };
            Part::from_file(kind, name, &path, bytes)
        } else {
            inspect_file(&name, &path, bytes)
        })
    };
    groups.filter_map(describe_group).collect()
}

fn inspect_directory(name: &str, path: &str, files: &[&FileEntry<'_>], is_in_log_store: bool) -> Part {
    let prefix = format!("{path}/");
    let find_file = |name| files.iter().find(|file| file.0.strip_prefix(&prefix) == Some(name));
    if let Some((bundle_path, bytes)) = find_file("bundle.json")
        && let Ok(bundle) = serde_json::from_slice::<Value>(bytes)
    {
        let (logs, other_files): (Vec<_>, Vec<_>) = (files.iter().copied())
            .filter(|file| file.0 != *bundle_path)
            .partition(|file| split_path(&file.0).0.strip_prefix(&prefix) == Some("logs/"));
        let mut parts = inspect_pack((bundle_path, &bundle), &logs);
        parts.extend(list_directory(&prefix, &other_files, false));
        return Part::new(PartKind::Pack, path, name).with_detail("pack").with_children(parts);
    }
    let is_log_store = find_file("sanning-logstore.json").is_some();
    let part = if is_log_store {
        Part::new(PartKind::LogStore, path, name).with_detail("receipts archive")
    } else {
        Part::new(PartKind::Directory, path, name).with_detail(format_count(files.len(), "file"))
    };
    part.with_children(list_directory(&prefix, files, is_in_log_store || is_log_store))
}

fn inspect_pack(file @ (path, bundle): JsonFile<'_>, logs: &[&FileEntry<'_>]) -> Vec<Part> {
    let build_group = |kind, label: &str, children: Vec<Part>| {
        let group = Part::new(kind, format!("{path}#{}", label.to_lowercase()), label);
        (!children.is_empty()).then(|| group.with_detail(children.len().to_string()).with_children(children))
    };
    let records: Vec<_> =
        iter_items(bundle, "/body/events").map(|(number, pointer)| inspect_record(file, number, &pointer)).collect();
    let mut logs: Vec<_> = logs.iter().map(|log| inspect_log(file, &records, log)).collect();
    logs.sort_by_key(|(record_number, _)| *record_number);
    let stamps = iter_items(bundle, "/body/stamps").filter_map(|(number, pointer)| {
        let build_part = |kind, label: &str, name, encoding| {
            Part::from_json(kind, label, file, &format!("{pointer}/{name}"), encoding)
        };
        let stamp = build_part(PartKind::Stamp, &format!("Stamp {number}"), "stamp_bytes", Encoding::HexJson)?;
        Some(stamp.with_children(build_part(PartKind::Witness, "Witness", "anchor_ref", Encoding::Json)))
    });
    let checkpoints = iter_items(bundle, "/body/checkpoints").filter_map(|(number, pointer)| {
        Part::from_json(PartKind::Checkpoint, format!("Checkpoint {number}"), file, &pointer, Encoding::Json)
    });
    let body_parts = [
        Part::from_json(PartKind::Declaration, "Declaration", file, "/body/declaration", Encoding::Json),
        build_group(PartKind::Records, "Records", records),
        build_group(PartKind::Stamps, "Stamps", stamps.chain(checkpoints).collect()),
    ];
    let body_kind = if bundle.pointer("/body/source_bundle").is_some() { PartKind::ExportBody } else { PartKind::Body };
    let whole_body = (body_parts.iter().all(Option::is_none))
        .then(|| Part::from_json(body_kind, "Body", file, "/body", Encoding::Json))
        .flatten();
    let seal = Part::from_json(PartKind::Seal, "Seal", file, "", Encoding::JsonWithout("body"));
    let log_group = build_group(PartKind::Logs, "Logs", logs.into_iter().map(|(_, log)| log).collect());
    let mut parts: Vec<_> = [seal, whole_body].into_iter().chain(body_parts).chain([log_group]).flatten().collect();
    parts.iter_mut().for_each(|part| part.set_bundle_path(path));
    parts
}

/// Returns the part for the entry of `body.events` at `pointer`.
fn inspect_record(file @ (path, _): JsonFile<'_>, number: usize, pointer: &str) -> Part {
    let build_part =
        |kind, label: &str, name, encoding| Part::from_json(kind, label, file, &format!("{pointer}/{name}"), encoding);
    let label = format!("Record {number}");
    let build_record = |kind| build_part(kind, &label, "event_bytes", Encoding::HexJson);
    let text = build_record(PartKind::StepRecord).and_then(|record| record.text).unwrap_or_default();
    let record: Value = serde_json::from_str(&text).unwrap_or_default();
    let event_type = get_string_at(&record, "/event_type");
    let kind = match parse_side(event_type) {
        Some(_) => PartKind::HandoffRecord,
        None if event_type.starts_with("agent.") => PartKind::AgentRecord,
        None => PartKind::StepRecord,
    };
    let add_record = |part: Part| part.with_record(path, pointer);
    let children = [
        build_part(PartKind::Envelope, "Envelope", "envelope", Encoding::Json).map(add_record),
        build_part(PartKind::Proof, "Inclusion proof", "inclusion", Encoding::Json),
        build_part(PartKind::SealedContent, "Content", "content", Encoding::HexText).map(add_record),
    ];
    let part = match build_record(kind) {
        Some(part) => add_record(part).with_detail(event_type),
        None => Part::new(kind, format!("{path}#{pointer}"), label.as_str()).with_detail("withheld"),
    };
    part.with_children(children.into_iter().flatten())
}

/// Returns the part for a log, with the number of its record. A log without a record has the highest number.
fn inspect_log((bundle_path, bundle): JsonFile<'_>, records: &[Part], (path, bytes): &FileEntry<'_>) -> (usize, Part) {
    let name = split_path(path).1;
    let is_record_of_log = |pointer: &str| {
        name.strip_suffix(".json") == Some(get_string_at(bundle, &format!("{pointer}/envelope/event_id")))
    };
    match iter_items(bundle, "/body/events").zip(records).find(|((_, pointer), _)| is_record_of_log(pointer)) {
        Some(((number, pointer), record)) => {
            let part = Part::from_file(PartKind::Log, format!("Log of record {number}"), path, bytes);
            (number, part.with_detail(record.detail.as_str()).with_record(bundle_path, &pointer))
        }
        None => (usize::MAX, Part::from_file(PartKind::Log, name, path, bytes).with_detail("no record")),
    }
}

fn inspect_file(name: &str, path: &str, bytes: &[u8]) -> Part {
    let document: Value = serde_json::from_slice(bytes).unwrap_or_default();
    let file = (path, &document);
    let format = get_string_at(&document, "/format");
    if format.starts_with("replay-graph/") {
        Part::new(PartKind::Graph, path, name).with_detail("replay graph").with_children(inspect_graph(file))
    } else if format.starts_with("receipts-archive/") {
        let part = Part::new(PartKind::ReceiptsArchive, path, name).with_detail("receipts archive");
        part.with_children(inspect_receipts_archive(file))
    } else if get_string_at(&document, "/spec_version").starts_with("sanning.evidence/") {
        Part::new(PartKind::Pack, path, name).with_detail("pack").with_children(inspect_pack(file, &[]))
    } else if document.pointer("/timeline/entries").is_some() {
        Part::from_file(PartKind::CaseBundle, name, path, bytes).with_detail("H33 case bundle")
    } else if let Some(pointer) = find_detached_record(&document) {
        let build_part = |kind, label, name| {
            let part = Part::from_json(kind, label, file, &format!("{pointer}/{name}"), Encoding::Json)?;
            Some(part.with_record(path, &pointer))
        };
        let children = [
            build_part(PartKind::HandoffRecord, "Record", "event_record"),
            build_part(PartKind::Envelope, "Envelope", "envelope"),
        ];
        let part = Part::from_file(PartKind::DetachedRecord, name, path, bytes).with_detail("record outside a pack");
        part.with_children(children.into_iter().flatten())
    } else {
        Part::from_file(PartKind::OtherFile, name, path, bytes)
    }
}

/// Returns the pointer to the object with `event_record`, which is `document` or one of its members.
fn find_detached_record(document: &Value) -> Option<String> {
    let member_pointers = document.as_object()?.keys().map(|name| format!("/{name}"));
    let mut pointers = std::iter::once(String::new()).chain(member_pointers);
    pointers.find(|pointer| get_value_at(document, pointer).get("event_record").is_some())
}

fn inspect_graph(file @ (_, graph): JsonFile<'_>) -> Vec<Part> {
    let nodes = iter_items(graph, "/nodes").filter_map(|(number, pointer)| {
        let node = Part::from_json(PartKind::GraphNode, format!("Node {number}"), file, &pointer, Encoding::Json)?;
        Some(node.with_detail(get_string_at(graph, &format!("{pointer}/node_type"))))
    });
    let header = Part::from_json(PartKind::GraphHeader, "Roots", file, "", Encoding::JsonWithout("nodes"));
    header.into_iter().chain(nodes).collect()
}

fn inspect_receipts_archive(file @ (_, archive): JsonFile<'_>) -> Vec<Part> {
    let build_part = |kind, label: &str, pointer: &str| Part::from_json(kind, label, file, pointer, Encoding::Json);
    let receipts = iter_items(archive, "/receipts").map(|(number, pointer)| {
        let receipt = build_part(PartKind::Receipt, &format!("Receipt {number}"), &format!("{pointer}/fields"))?;
        let signatures = build_part(PartKind::ReceiptSignatures, "Signatures", &format!("{pointer}/signatures"));
        Some(receipt.with_children(signatures))
    });
    let parts =
        [build_part(PartKind::ArchiveSeal, "Seal", "/seal"), build_part(PartKind::ArchiveKeys, "Keys", "/keys")];
    parts.into_iter().chain(receipts).flatten().collect()
}

/// Returns the number, counted from 1, and the pointer of each item of the array at `pointer`.
fn iter_items(document: &Value, pointer: &'static str) -> impl Iterator<Item = (usize, String)> + use<> {
    let item_count = get_value_at(document, pointer).as_array().map_or(0, Vec::len);
    (0..item_count).map(move |index| (index + 1, format!("{pointer}/{index}")))
}
