//! Flags for file parts that are inconsistent, or that commit to no file.

use super::{Case, Observer};
use crate::report::{AgentRemark, Flag};
use crate::util::group::group_by_key;
use crate::util::text::format_truncated_list;

pub(super) fn observe_parts(case: &Case<'_>, observer: &mut Observer<'_>) {
    for (hash, items) in case.group_handoffs_by_message() {
        let handoff = items.first().and_then(|item| item.entry.record.as_ref()?.get_valid_handoff());
        let Some((parts, handoff)) = case.evidence.messages.get_parts(&hash).zip(handoff) else { continue };
        let length_mismatches = parts.files.iter().filter_map(|file| {
            let (path, actual_size) = file.matched_file.as_ref().zip(file.matched_size)?;
            let label = || format!("{path} ({actual_size} bytes, stated as {})", file.size);
            file.has_length_mismatch().then(|| (Flag::PartMismatched, label()))
        });
        let defects = parts
            .defects
            .iter()
            .map(|defect| (defect.flag, defect.part_name.as_ref().unwrap_or(&defect.position_label).clone()));
        for (flag, labels) in group_by_key(length_mismatches.chain(defects)) {
            let predicate = match flag {
                Flag::PartMismatched => "states the right hash and the wrong length for",
                Flag::PartInlineMismatched => "states a hash or length that contradicts the inline bytes of",
                Flag::PartUrlNotCommitted => "commits to the URL, and not the bytes, of",
                Flag::PartsNotAnArray => "has a value other than an array under",
                _ => "lacks a valid content_hash or content_length for",
            };
            let detail =
                format!("Message {} {predicate} {}.", handoff.sequence, format_truncated_list(labels.into_iter()));
            // `sanning.agent/1` provides for a `url` part, so it is not shown beside the verdict.
            let is_routine = flag == Flag::PartUrlNotCommitted && items.iter().all(|item| item.entry.has_agent_rules);
            let code = if is_routine { AgentRemark::PartAddressOnly.to_code() } else { flag.to_code() };
            observer.add_observation(code, None, items.iter().map(|item| item.record_ref).collect(), detail);
        }
    }
}
