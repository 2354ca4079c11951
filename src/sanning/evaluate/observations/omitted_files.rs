//! Flags differences between the packs and the log store or case file index that came with them.

use super::{Case, Observer};
use crate::report::{CaseNote, Flag, Hex32};
use crate::util::group::group_by_key;
use crate::util::text::format_count;

/// The index notes that mean a listed file was edited or removed.
const INDEX_DIFFERENCES: [CaseNote; 3] =
    [CaseNote::CaseIndexFileDiffers, CaseNote::CaseIndexPackMissing, CaseNote::CaseIndexFileMissing];

pub(super) fn observe_log_stores(case: &Case<'_>, observer: &mut Observer<'_>) {
    let records = case.evidence.omitted_records.iter();
    let groups =
        group_by_key(records.map(|record| ((record.signer, &record.case_id, record.is_handoff), &record.path)));
    for ((signer, case_id, is_handoff), paths) in groups {
        let Some(first_path) = paths.first() else { continue };
        let detail = format!(
            "The log store holds {} that {} signed in case {case_id} and that no pack holds. See {first_path}.",
            format_count(paths.len(), if is_handoff { "hand-off record" } else { "step record" }),
            observer.keys.format_name(Hex32(signer)),
        );
        observer.add_case_observation(
            Flag::StoreRecordNotInPack.into(),
            Some(case_id.clone()),
            None,
            Vec::new(),
            detail,
        );
    }
}

pub(super) fn observe_case_file_indexes(case: &Case<'_>, observer: &mut Observer<'_>) {
    for code in INDEX_DIFFERENCES {
        let mut notes = case.evidence.notes.iter().filter(|note| note.code == code);
        let Some(first) = notes.next() else { continue };
        let detail = match notes.count() {
            0 => first.detail.clone(),
            other_count => format!("{} The notes name {other_count} more.", first.detail),
        };
        observer.add_observation(Flag::CaseFileDiffers, None, Vec::new(), detail);
    }
}
