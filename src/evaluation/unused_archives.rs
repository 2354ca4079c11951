//! Flags receipts archives that supplied none of the missing content.

use crate::report::{Flag, Observation, Reason, Report};
use crate::util::text::format_truncated_list;

/// Adds `archive_unused` to `report` and to each of its groups, wherever an archive could still raise the ceiling.
///
/// It runs on the finished report, so the flag affects no case's status.
pub(crate) fn flag_unused_archives(report: &mut Report, archive_names: &[String]) {
    let Some(cap) = report.caps.iter_mut().rfind(|cap| cap.archive_helps).filter(|_| !archive_names.is_empty()) else {
        return;
    };
    let detail = format!("None of the missing content is in {}.", format_truncated_list(archive_names.iter().cloned()));
    // Every other reason already describes the archive.
    if cap.reason == Reason::RequiresReceiptPayload || cap.reason == Reason::RequiresLogFile {
        cap.detail = format!("{} {detail}", cap.detail);
    }
    let code = Flag::ArchiveUnused.into();
    let flag = Observation { code, flag: true, detail, case_id: None, pack_index: None, records: Vec::new() };
    let flag_count = report.observations.iter().take_while(|observation| observation.flag).count();
    report.observations.insert(flag_count, flag);
    for group_report in &mut report.group_reports {
        flag_unused_archives(group_report, archive_names);
    }
}
