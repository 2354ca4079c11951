//! Counts the starts or ends that agree with a given record on selected fields.
//!
//! A signer can give many starts one event id, and reference that id from many ends. Comparing each end with each
//! start would be quadratic, so the pairing rules are expressed as counts.

use crate::sanning::parse::conformance::{EventType, Operation};
use crate::util::hash_table::HashMap;

/// A set of the columns of a `Row`, one bit each.
pub(super) type ColumnMask = u8;

pub(super) const START_TYPE: ColumnMask = 1 << 0;
const RUN_ID: ColumnMask = 1 << 1;
const ROOT_RUN_ID: ColumnMask = 1 << 2;
const CONVERSATION_ID: ColumnMask = 1 << 3;
/// The columns of `Operation::pair_fields`.
pub(super) const PAIR_FIELDS: [ColumnMask; 3] = [1 << 4, 1 << 5, 1 << 6];

/// Up to this many rows are scanned, which is faster than hashing them. An honest operation has one row.
const MAX_SCANNED_ROWS: usize = 4;

/// The compared fields of one start or end, in the order of the column bits. An absent field is empty.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Row<'a>([&'a str; 7]);

impl<'a> Row<'a> {
    pub(super) fn new(operation: &'a Operation, root_run_id: &'a str) -> Self {
        let Operation { start_type, run_id, conversation_id, pair_fields: [first_field, second_field, third_field] } =
            operation;
        Self([start_type.as_str(), run_id, root_run_id, conversation_id, first_field, second_field, third_field])
    }

    /// Whether the field in `column` is present.
    pub(super) fn has_value(&self, column: ColumnMask) -> bool {
        self.0.get(column.trailing_zeros() as usize).is_some_and(|value| !value.is_empty())
    }

    /// A copy in which every field outside `columns` is absent.
    pub(super) fn select_columns(mut self, columns: ColumnMask) -> Self {
        for (column_index, value) in self.0.iter_mut().enumerate() {
            if columns & 1 << column_index == 0 {
                *value = "";
            }
        }
        self
    }
}

/// A multiset of rows. The index for a column mask is built on its first use, in time linear in the rows.
pub(super) struct OperationCounter<'a> {
    rows: Vec<Row<'a>>,
    indexed_masks: Vec<ColumnMask>,
    counts: HashMap<(ColumnMask, Row<'a>), usize>,
}

impl<'a> OperationCounter<'a> {
    pub(super) fn new(rows: Vec<Row<'a>>) -> Self {
        Self { rows, indexed_masks: Vec::new(), counts: HashMap::default() }
    }

    /// The number of rows that equal `probe` in every one of `columns`.
    pub(super) fn count_equal(&mut self, probe: Row<'a>, columns: ColumnMask) -> usize {
        let probe = probe.select_columns(columns);
        if self.rows.len() <= MAX_SCANNED_ROWS {
            return self.rows.iter().filter(|row| row.select_columns(columns) == probe).count();
        }
        if !self.indexed_masks.contains(&columns) {
            self.indexed_masks.push(columns);
            for row in &self.rows {
                *self.counts.entry((columns, row.select_columns(columns))).or_default() += 1;
            }
        }
        self.counts.get(&(columns, probe)).copied().unwrap_or_default()
    }

    /// Like `count_equal`, for rows whose run ids also pair with those of `probe`: both ids are equal or, for an
    /// approval, both differ and the conversation is the same (agent events spec §9.1).
    pub(super) fn count_in_paired_run(&mut self, probe: Row<'a>, columns: ColumnMask) -> usize {
        let same_run_count = self.count_equal(probe, columns | RUN_ID | ROOT_RUN_ID);
        let Row([start_type, ..]) = probe;
        if start_type != EventType::ApprovalRequested.as_str() || !probe.has_value(CONVERSATION_ID) {
            return same_run_count;
        }
        // Inclusion-exclusion gives the rows of the conversation that share neither run id.
        let [total_count, both_ids_count, run_id_count, root_run_id_count] =
            [0, RUN_ID | ROOT_RUN_ID, RUN_ID, ROOT_RUN_ID]
                .map(|run_columns| self.count_equal(probe, columns | CONVERSATION_ID | run_columns));
        same_run_count + total_count + both_ids_count - run_id_count - root_run_id_count
    }
}
