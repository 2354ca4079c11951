//! Step 5: the rules that relate two fields of one record. The record has passed step 4.

use super::event_type::EventType;
use super::schema::HASH_ONLY_FIELDS;
use super::validator::iter_allowed_fields;
use super::{format_metadata_pointer, require_condition};
use crate::json::Value;
use crate::report::{ConformanceReason, Violation};

const UNCHECKED_COUNT_POINTER: &str = "/context/unchecked_held_part_count";
const UNCHECKED_PARTS_POINTER: &str = "/metadata/handoff/unchecked_held_parts";

/// Returns the first violation, in the order of the specification.
pub(super) fn check_cross_field_rules(record: Value<'_>, event_type: EventType) -> Result<(), Violation> {
    let (context, metadata) = (record.get_member("context"), record.get_member("metadata"));
    check_disclosure(context, metadata, event_type)?;
    require_condition(
        !metadata.get_member("capture").is_present() || metadata.get_path("run.seq").as_u64() == Some(0),
        ConformanceReason::CaptureNotAtHead,
        "/metadata/capture",
    )?;
    match event_type {
        EventType::HandoffSent | EventType::HandoffReceived => {
            check_part_counts(context, metadata.get_member("handoff"))
        }
        EventType::RunClosed => {
            let id_count = metadata.get_path("closing.record_ids").iter_items().len() as u64;
            let is_count_correct = metadata.get_path("closing.record_count").as_u64() == Some(id_count);
            require_condition(
                is_count_correct,
                ConformanceReason::ClosingCountMismatch,
                "/metadata/closing/record_count",
            )
        }
        EventType::File => {
            let has_failed = metadata.get_path("outcome.status").as_str() == Some("failed");
            let is_consistent = has_failed == metadata.get_path("artifact.reason").is_present();
            require_condition(is_consistent, ConformanceReason::ArtifactReasonMismatch, "/metadata/artifact/reason")
        }
        _ => Ok(()),
    }
}

/// Checks `context.hidden` and `context.revealed` against `metadata`. Each rule visits its paths in sorted order.
fn check_disclosure(context: Value<'_>, metadata: Value<'_>, event_type: EventType) -> Result<(), Violation> {
    let is_present = |path: &str| metadata.get_path(path).is_present();
    let is_listed = |path: &str| context.get_member("revealed").iter_items().any(|item| item.as_str() == Some(path));
    let reject_path = |path: Option<&str>, reason: ConformanceReason| {
        path.map_or(Ok(()), |path| Err(Violation::new(reason, format_metadata_pointer(path))))
    };
    let mut hidden_paths = context.get_member("hidden").iter_members().map(|(path, _)| path);
    reject_path(hidden_paths.find(|path| is_present(path)), ConformanceReason::HiddenFieldPresent)?;

    let iter_hash_only_paths = || iter_allowed_fields(HASH_ONLY_FIELDS, event_type).map(|field| field.name);
    let absent_path = iter_hash_only_paths().find(|path| is_listed(path) && !is_present(path));
    reject_path(absent_path, ConformanceReason::RevealedFieldAbsent)?;
    let unlisted_path = iter_hash_only_paths().find(|path| is_present(path) && !is_listed(path));
    reject_path(unlisted_path, ConformanceReason::RevealedFieldUnlisted)
}

fn check_part_counts(context: Value<'_>, handoff: Value<'_>) -> Result<(), Violation> {
    let (part_count, file_part_count) =
        (handoff.get_member("parts").as_u64(), handoff.get_member("file_parts").as_u64());
    require_condition(
        file_part_count <= part_count,
        ConformanceReason::FilePartsExceedParts,
        "/metadata/handoff/file_parts",
    )?;

    let unchecked_parts = handoff.get_member("unchecked_held_parts");
    let unchecked_count = context.get_member("unchecked_held_part_count").as_u64();
    if unchecked_count.is_none() {
        let reason = ConformanceReason::UncheckedHeldPartsMissing;
        return require_condition(!unchecked_parts.is_present(), reason, UNCHECKED_COUNT_POINTER);
    }
    require_condition(
        unchecked_parts.is_present(),
        ConformanceReason::UncheckedHeldPartsMissing,
        UNCHECKED_PARTS_POINTER,
    )?;
    require_condition(
        unchecked_count == Some(unchecked_parts.iter_items().len() as u64),
        ConformanceReason::UncheckedHeldPartsMismatch,
        UNCHECKED_COUNT_POINTER,
    )?;
    require_condition(
        unchecked_count <= file_part_count,
        ConformanceReason::UncheckedHeldPartsExceedFileParts,
        UNCHECKED_COUNT_POINTER,
    )?;
    match unchecked_parts.iter_items().position(|part_index| part_index.as_u64() >= part_count) {
        Some(item_index) => Err(Violation::new(
            ConformanceReason::PartIndexOutOfRange,
            format!("{UNCHECKED_PARTS_POINTER}/{item_index}"),
        )),
        None => Ok(()),
    }
}
