//! Observations on input files: described but absent, unopened, or matched by no commitment.

use super::Observer;
use crate::report::{Flag, Remark};
use crate::sanning::evaluate::Case;
use crate::util::text::format_truncated_list;

pub(super) fn observe_files(case: &Case<'_>, observer: &mut Observer<'_>) {
    let (mut has_missing_message, unreferenced_files) = (false, &case.evidence.unreferenced_files.paths);
    let unreferenced_names = &case.evidence.unreferenced_files.names;
    for (hash, items) in case.group_handoffs_by_message() {
        let files = case.evidence.messages.get_described_files(&hash);
        has_missing_message |= files.is_none();
        let iter_absent_files = || files.unwrap_or_default().iter().filter(|file| file.matched_file.is_none());
        let names: Vec<_> = iter_absent_files()
            .map(|file| file.name.clone().unwrap_or_else(|| format!("file {}", file.sha256.to_short_hex())))
            .collect();
        let handoff = items.first().and_then(|item| item.entry.record.as_ref()?.get_valid_handoff());
        if let Some(handoff) = handoff.filter(|_| !names.is_empty()) {
            let names = format_truncated_list(names.into_iter());
            let mut detail = format!("Message {} describes {names}, which no file given matches.", handoff.sequence);
            if let Some(matching_name) =
                iter_absent_files().find_map(|file| unreferenced_names.get(file.name.as_deref()?))
            {
                detail += &format!(" The {matching_name} that was given has other bytes.");
            }
            observer.add_observation(
                Flag::DescribedFileAbsent,
                None,
                items.iter().map(|item| item.record_ref).collect(),
                detail,
            );
        }
    }
    for file in &case.evidence.unopened_files {
        let detail = format!("{} was not checked, because other evidence here commits to it as content.", file.path);
        observer.add_observation(Flag::CommittedFileNotOpened, None, Vec::new(), detail);
    }
    let mismatched_items = case.evidence.iter_detached_records().filter(|item| case.has_mismatched_message(*item));
    let records: Vec<_> = mismatched_items.map(|item| item.record_ref).collect();
    if !records.is_empty() {
        let detail = match unreferenced_files.as_slice() {
            [file] => format!("{file} is not the message that was signed."),
            files => {
                format!("None of {} is the message that was signed.", format_truncated_list(files.iter().cloned()))
            }
        };
        observer.add_observation(Flag::MessageFileDiffers, None, records, detail);
    } else if !unreferenced_files.is_empty() {
        let caveat = if has_missing_message { " A message that is not here may describe such a file." } else { "" };
        let detail =
            format!("Nothing here commits to {}.{caveat}", format_truncated_list(unreferenced_files.iter().cloned()));
        observer.add_observation(Remark::FileNotVouchedFor, None, Vec::new(), detail);
    }
}
