//! Selects the rows and the lanes of a timeline.

use super::RecordFilter;
use crate::report::record_index::{IndexedRecord, RecordIndex, Severity, TimelineLayout, TimelineRow};
use crate::util::hash_table::HashSet;

/// More lanes leave too little width for the records' text.
const MAX_LANE_COUNT: usize = 6;

/// Firefox lays out no element taller than about 17.8 million pixels.
const MAX_RECORD_ROW_COUNT: usize = 200_000;

/// The records that one filter selects.
pub(super) struct Selection<'a> {
    pub(super) index: &'a RecordIndex,
    pub(super) filter: &'a RecordFilter,
    /// Replaces `filter.case_index`.
    pub(super) case_index: Option<usize>,
    /// For each record, whether it matches `filter.search`; `None` without a search.
    pub(super) search_matches: Option<&'a [bool]>,
}

impl Selection<'_> {
    pub(super) fn contains_record(&self, record_index: usize) -> bool {
        self.index.records.get(record_index).is_some_and(|record| self.is_in_case(record))
            && self.is_match(record_index)
    }

    fn is_in_case(&self, record: &IndexedRecord) -> bool {
        self.case_index.is_none() || record.case_index == self.case_index
    }

    /// Whether the record passes every part of the filter but the case.
    fn is_match(&self, record_index: usize) -> bool {
        let RecordFilter { agent_index, category, result, .. } = self.filter;
        self.search_matches.is_none_or(|matches| matches.get(record_index) == Some(&true))
            && self.index.records.get(record_index).is_some_and(|record| {
                agent_index.is_none_or(|agent_index| record.actor_index == agent_index)
                    && category.is_none_or(|category| record.title.category == category)
                    && result.is_none_or(|result| record.get_result() == result)
            })
    }

    /// `order` has every record index in display order. Case headings are added only if `has_several_cases`.
    pub(super) fn build_layout(&self, order: &[usize], has_several_cases: bool) -> TimelineLayout {
        let records = &self.index.records;
        let mut layout = TimelineLayout::default();
        let mut end_indices = vec![None; records.len()];
        for (record_index, record) in records.iter().enumerate() {
            if let Some(end_index) = record.start_index.and_then(|start_index| end_indices.get_mut(start_index)) {
                *end_index = Some(record_index);
            }
            let (is_in_case, is_match) = (self.is_in_case(record), self.is_match(record_index));
            layout.total_count += usize::from(is_in_case);
            layout.match_count += usize::from(is_in_case && is_match);
            layout.other_case_match_count += usize::from(!is_in_case && is_match && self.search_matches.is_some());
        }
        let case_records = order.iter().filter_map(|index| Some((*index, records.get(*index)?)));
        let case_records = case_records.filter(|(_, record)| self.is_in_case(record));
        assign_lanes(case_records.clone().map(|(_, record)| record.actor_index), &mut layout);

        let mut items =
            case_records.filter(|(_, record)| record.start_index.is_none()).filter_map(|(record_index, record)| {
                let end_index = end_indices.get(record_index).copied().flatten();
                let end = end_index.and_then(|end_index| records.get(end_index));
                let is_foldable = self.filter.folds_plumbing() && std::iter::once(record).chain(end).all(is_foldable);
                let is_selected = self.is_match(record_index) || end_index.is_some_and(|index| self.is_match(index));
                is_selected.then_some(RowItem { record_index, end_index, record, is_foldable })
            });
        let selected_items: Vec<_> = items.by_ref().take(MAX_RECORD_ROW_COUNT).collect();
        layout.is_truncated = items.next().is_some();
        for case_items in selected_items.chunk_by(|left, right| left.record.case_index == right.record.case_index) {
            let case_index = case_items.first().and_then(|item| item.record.case_index);
            let heading_index = case_index.filter(|_| has_several_cases && self.case_index.is_none());
            layout.rows.extend(heading_index.map(|case_index| TimelineRow::CaseHeading { case_index }));
            self.add_rows(case_items, &mut layout.rows);
        }
        layout
    }

    fn add_rows(&self, items: &[RowItem<'_>], rows: &mut Vec<TimelineRow>) {
        let is_same_fold = |left: &RowItem<'_>, right: &RowItem<'_>| {
            left.is_foldable && right.is_foldable && left.record.actor_index == right.record.actor_index
        };
        for run in items.chunk_by(is_same_fold) {
            if let Some(&RowItem { record_index, is_foldable: true, .. }) = run.first() {
                let is_expanded = self.filter.expanded_folds.contains(&record_index);
                rows.push(TimelineRow::Fold { record_index, row_count: run.len(), is_expanded });
                if !is_expanded {
                    continue;
                }
            }
            rows.extend(
                run.iter()
                    .map(|&RowItem { record_index, end_index, .. }| TimelineRow::Record { record_index, end_index }),
            );
        }
    }
}

struct RowItem<'a> {
    record_index: usize,
    end_index: Option<usize>,
    record: &'a IndexedRecord,
    is_foldable: bool,
}

/// The signer decides what is plumbing, so a record with a problem is never folded.
fn is_foldable(record: &IndexedRecord) -> bool {
    record.is_plumbing && record.get_severity() > Severity::Flagged
}

/// Gives the actors lanes in order of first appearance. Beyond `MAX_LANE_COUNT`, they share the last lane.
fn assign_lanes(actor_indices: impl Iterator<Item = usize>, layout: &mut TimelineLayout) {
    let mut seen_indices = HashSet::default();
    layout.lanes = actor_indices.filter(|index| seen_indices.insert(*index)).take(MAX_LANE_COUNT + 1).collect();
    layout.has_shared_lane = layout.lanes.len() > MAX_LANE_COUNT;
    layout.lanes.truncate(MAX_LANE_COUNT - usize::from(layout.has_shared_lane));
}
