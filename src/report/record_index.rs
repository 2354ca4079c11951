//! Every record of one check, in one form for all formats. The record listing and the timeline are derived from it.

use super::{Code, Hex32, RecordCategory, RecordResult, RecordRow, Side, Verdict};
use crate::util::hash_table::HashMap;
use crate::util::text::format_truncated_list;

#[derive(Default)]
pub(crate) struct RecordIndex {
    /// In listing order.
    pub(crate) records: Vec<IndexedRecord>,
    /// Each signer and counterparty once.
    pub(crate) actors: Vec<Actor>,
    index_by_actor: HashMap<Actor, usize>,
    /// Pairs of indices into `records`. The evidence shows that the first precedes the second.
    pub(crate) order_constraints: Vec<(usize, usize)>,
    /// Shared, because many records can commit to one message that describes many files.
    pub(crate) attachment_lists: Vec<Vec<Attachment>>,
    pub(crate) unread_packs: Vec<String>,
}

/// The owner of a lane.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Actor {
    Key(Hex32),
    /// A name from unsigned evidence.
    Name(String),
    Unknown,
}

pub(crate) struct IndexedRecord {
    /// Without `content`, which is read on request.
    pub(crate) row: RecordRow,
    pub(crate) title: Title,
    pub(crate) actor_index: usize,
    /// An index into `Report::cases`.
    pub(crate) case_index: Option<usize>,
    pub(crate) unix_milliseconds: Option<i64>,
    /// For the end of an operation, the index of its start.
    pub(crate) start_index: Option<usize>,
    pub(crate) is_plumbing: bool,
    pub(crate) handoff: Option<HandoffLink>,
    /// Worst first.
    pub(crate) marks: Vec<Mark>,
    /// The record as JSON. It is unverified unless `row.verified` is true.
    pub(crate) json_bytes: Vec<u8>,
    /// The values of the record that a search reads besides `row`, one per line.
    pub(crate) search_text: String,
    /// An index into the `ContentStore`; set only if `row.content_status` is `Matched`.
    pub(crate) content_index: Option<usize>,
    /// An index into `RecordIndex::attachment_lists`.
    pub(crate) attachment_list_index: Option<usize>,
}

/// The parts of a record's heading. `name` and `status` are text from the evidence.
pub(crate) struct Title {
    pub(crate) category: RecordCategory,
    pub(crate) label: &'static str,
    pub(crate) name: Option<String>,
    pub(crate) status: Option<String>,
    /// The name that the record states for its content, if that is a file.
    pub(crate) file_name: Option<String>,
}

impl Title {
    pub(crate) fn new(category: RecordCategory, label: &'static str, name: Option<String>) -> Self {
        Self { category, label, name, status: None, file_name: None }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct HandoffLink {
    pub(crate) side: Side,
    pub(crate) sequence: u64,
    /// An index into `RecordIndex::actors`.
    pub(crate) counterparty_index: usize,
    pub(crate) is_matched: bool,
}

/// A file that a record describes by its hash.
pub(crate) struct Attachment {
    pub(crate) name: Option<String>,
    /// The path of the input file that has `hash`.
    pub(crate) matched_path: Option<String>,
    pub(crate) hash: Hex32,
    /// An index into the `ContentStore`; `None` if no input file has `hash`.
    pub(crate) content_index: Option<usize>,
}

/// Ordered from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Severity {
    Failed,
    Flagged,
    Unchecked,
    Absent,
    Passed,
}

/// A result that concerns one record.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub(crate) severity: Severity,
    pub(crate) label: &'static str,
    pub(crate) code: Option<Code>,
}

impl Mark {
    pub(crate) const fn new(severity: Severity, label: &'static str) -> Self {
        Self { severity, label, code: None }
    }

    pub(crate) fn from_code(severity: Severity, code: Code) -> Self {
        Self { severity, label: code.get_explanation().title, code: Some(code) }
    }

    /// The mark of a finding or violation that contributes `effect` to the verdict.
    pub(crate) fn from_effect(effect: Verdict, code: Code) -> Self {
        let has_failed = matches!(effect, Verdict::Failed | Verdict::Malformed | Verdict::Invalid);
        Self::from_code(if has_failed { Severity::Failed } else { Severity::Unchecked }, code)
    }
}

impl IndexedRecord {
    pub(crate) fn new(row: RecordRow, title: Title, actor_index: usize) -> Self {
        Self {
            row,
            title,
            actor_index,
            case_index: None,
            unix_milliseconds: None,
            start_index: None,
            is_plumbing: false,
            handoff: None,
            marks: Vec::new(),
            json_bytes: Vec::new(),
            search_text: String::new(),
            content_index: None,
            attachment_list_index: None,
        }
    }

    /// Inserts `mark` in order of severity, unless a mark has the same label.
    pub(crate) fn add_mark(&mut self, mark: Mark) {
        if self.marks.iter().all(|other| other.label != mark.label) {
            self.marks.insert(self.marks.partition_point(|other| other.severity <= mark.severity), mark);
        }
    }

    pub(crate) fn get_severity(&self) -> Severity {
        self.marks.first().map_or(Severity::Passed, |mark| mark.severity)
    }

    /// The labels of the marks that report something wrong, missing or unchecked.
    pub(crate) fn iter_problem_labels(&self) -> impl Iterator<Item = &'static str> {
        self.marks.iter().filter(|mark| mark.severity != Severity::Passed).map(|mark| mark.label)
    }

    pub(crate) fn get_result(&self) -> RecordResult {
        match self.get_severity() {
            Severity::Failed | Severity::Flagged => RecordResult::Problem,
            Severity::Unchecked | Severity::Absent => RecordResult::Incomplete,
            Severity::Passed => RecordResult::Clean,
        }
    }
}

impl RecordIndex {
    /// Returns the index of `actor`, adding it if it is new.
    pub(crate) fn insert_actor(&mut self, actor: Actor) -> usize {
        *self.index_by_actor.entry(actor).or_insert_with_key(|actor| {
            self.actors.push(actor.clone());
            self.actors.len() - 1
        })
    }

    /// One sentence for each reason that a user could expect more records.
    pub(crate) fn format_warnings(&self) -> Vec<String> {
        if self.records.is_empty() && self.unread_packs.is_empty() {
            return vec!["These files contain no records.".to_owned()];
        }
        let names = format_truncated_list(self.unread_packs.iter().cloned());
        let warning = format!(
            "The records of {names} are not listed: the seal or body could not be verified. The findings say why."
        );
        Vec::from_iter((!self.unread_packs.is_empty()).then_some(warning))
    }

    /// Removes each reference to content, and the records' fields, which can reveal it.
    pub(crate) fn remove_content(&mut self) {
        self.attachment_lists.clear();
        for record in &mut self.records {
            (record.content_index, record.json_bytes, record.search_text) = Default::default();
        }
    }

    pub(crate) fn get_attachments(&self, record: &IndexedRecord) -> &[Attachment] {
        record.attachment_list_index.and_then(|index| self.attachment_lists.get(index)).map_or_default(Vec::as_slice)
    }
}

/// The rows that one filter selects, in display order.
#[derive(Default)]
pub(crate) struct TimelineLayout {
    pub(crate) rows: Vec<TimelineRow>,
    /// The actor of each lane. Actors that are not listed share one more lane if `has_shared_lane` is set.
    pub(crate) lanes: Vec<usize>,
    pub(crate) has_shared_lane: bool,
    /// The number of records in the selected case, or in all cases.
    pub(crate) total_count: usize,
    /// How many of those match the filter.
    pub(crate) match_count: usize,
    /// How many records of other cases match the search.
    pub(crate) other_case_match_count: usize,
    /// Whether `rows` omits the last matching records.
    pub(crate) is_truncated: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum TimelineRow {
    CaseHeading {
        case_index: usize,
    },
    /// A record, or the start and the end of one operation.
    Record {
        record_index: usize,
        end_index: Option<usize>,
    },
    /// A toggle for consecutive plumbing rows, of which the first has `record_index`.
    Fold {
        record_index: usize,
        row_count: usize,
        is_expanded: bool,
    },
}
