//! Constructors of findings.

use crate::report::{Finding, SanningFinding};
use crate::sanning::resolve::{Pack, RecordContext};
use crate::util::text::truncate_text;

impl SanningFinding {
    pub(super) fn build_finding(self, item: RecordContext<'_>, detail: String) -> Finding {
        Finding {
            pack_index: item.record_ref.pack_index,
            record_index: Some(item.record_ref.record_index),
            event_id: item.entry.get_id().map(truncate_text),
            ..Finding::new(self, self.get_effect(), detail)
        }
    }
}

/// Builds a finding whose detail is the record's name followed by `predicate`.
pub(super) fn build_record_finding(item: RecordContext<'_>, kind: SanningFinding, predicate: &str) -> Finding {
    kind.build_finding(item, format!("{} {predicate}", item.format_name()))
}

pub(super) fn build_pack_finding(pack: &Pack, kind: SanningFinding, predicate: &str) -> Finding {
    Finding::new(kind, kind.get_effect(), format!("{} {predicate}", pack.name))
}
