//! The rows of a record listing. They are produced on request, and are not part of a `Report`.

use super::{Conformance, Excerpt, Hex32};

report_data! {
    /// Every record in a set of files.
    #[derive(Default)]
    pub struct RecordList {
        /// One row per record: each pack's records in order, then the hand-off records that are in no pack. For a
        /// replay format, one row per node or entry.
        pub rows: Vec<RecordRow>,
        /// The names of packs whose records are not listed, because their seal is invalid or their body is unreadable.
        pub unread_packs: Vec<String>,
    }

    /// One record. Unless `verified` is true, its fields are only what the pack asserts.
    pub struct RecordRow {
        /// The pack, as an index into the report's `packs`; none for a record outside any pack.
        pub pack_index: Option<usize>,
        /// The record's index in its pack, or among the records outside packs.
        pub record_index: usize,
        /// The envelope's `event_id`.
        pub event_id: Option<String>,
        /// The envelope's `public_key`.
        pub public_key: Option<Hex32>,
        /// The agent's name as the record states it, which anyone can claim.
        pub stated_name: Option<String>,
        /// The record's `event_type`.
        pub event_type: Option<String>,
        /// The record's `context.case_id`.
        pub case_id: Option<String>,
        /// The envelope's `signed_at`, which is the signer's own clock.
        pub signed_at: Option<String>,
        /// Whether the signature, the hash of the record's bytes and, in a pack, the inclusion proof are all valid.
        pub verified: bool,
        /// One line that describes the record.
        pub summary: String,
        /// A phrase for each thing that is wrong, absent or not checked, worst first. The wording may change.
        pub problems: Vec<String>,
        /// Whether the content was found and has the signed hash.
        pub content_status: ContentStatus,
        /// The start of the content, only if `content_status` is `matched`.
        pub content: Option<Excerpt>,
        /// The `sanning.agent/1` reading; none for a record of the earlier format, or one that could not be read.
        pub conformance: Option<Conformance>,
    }

    /// The result of comparing a record's content with its signed hash.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum ContentStatus {
        /// The content has the signed hash.
        Matched,
        /// The content supplied for the record has another hash.
        Differs,
        /// The content is absent, and the pack's declaration says that it is withheld.
        Withheld,
        /// The content is absent.
        Absent,
        /// The envelope is invalid, or the record has no usable hash.
        NotChecked,
    }
}

/// What a record is about, across formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordCategory {
    /// A hand-off.
    Message,
    /// A call of a model.
    ModelCall,
    /// A call of a tool.
    ToolCall,
    /// A retrieval of documents.
    Retrieval,
    /// An approval, or a change of authority.
    Approval,
    /// A decision.
    Decision,
    /// A file that an agent read or wrote.
    File,
    /// An error.
    Error,
    /// Any other step of an agent's work.
    Step,
    /// The start or end of a run.
    Run,
    /// Anything else.
    Other,
}

/// The worst result that concerns a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordResult {
    /// A check failed, or there is a flag, an error or a refusal.
    Problem,
    /// Something is absent or was not checked.
    Incomplete,
    /// Neither applies.
    Clean,
}

impl RecordCategory {
    /// Every category, in display order.
    pub const ALL: [Self; 11] = [
        Self::Message,
        Self::ModelCall,
        Self::ToolCall,
        Self::Retrieval,
        Self::Approval,
        Self::Decision,
        Self::File,
        Self::Error,
        Self::Step,
        Self::Run,
        Self::Other,
    ];

    pub(crate) fn get_label(self) -> &'static str {
        match self {
            Self::Message => "Message",
            Self::ModelCall => "Model call",
            Self::ToolCall => "Tool call",
            Self::Retrieval => "Retrieval",
            Self::Approval => "Approval",
            Self::Decision => "Decision",
            Self::File => "File",
            Self::Error => "Error",
            Self::Step => "Step",
            Self::Run => "Run",
            Self::Other => "Other",
        }
    }

    /// Classifies a type that no specification lists, such as `app.llm_call`, by the first word that has a category.
    pub(crate) fn infer_from_type(type_name: &str) -> Option<Self> {
        type_name.split(['.', '_', '-']).find_map(|word| match word {
            "llm" | "model" => Some(Self::ModelCall),
            "tool" => Some(Self::ToolCall),
            "retrieval" | "retriever" => Some(Self::Retrieval),
            "approval" => Some(Self::Approval),
            "decision" => Some(Self::Decision),
            "artifact" | "file" => Some(Self::File),
            "run" => Some(Self::Run),
            _ => None,
        })
    }
}

impl RecordResult {
    /// Every result, in display order.
    pub const ALL: [Self; 3] = [Self::Problem, Self::Incomplete, Self::Clean];

    pub(crate) fn get_label(self) -> &'static str {
        match self {
            Self::Problem => "Has a problem",
            Self::Incomplete => "Absent or not checked",
            Self::Clean => "No problem found",
        }
    }
}

impl ContentStatus {
    /// Returns the serialized name of the status.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Matched => "matched",
            Self::Differs => "differs",
            Self::Withheld => "withheld",
            Self::Absent => "absent",
            Self::NotChecked => "not_checked",
        }
    }
}

impl RecordRow {
    /// Creates a row with no other fields. `summary` gets a prefix unless `is_verified`.
    pub(crate) fn new(record_index: usize, is_verified: bool, summary: String) -> Self {
        Self {
            pack_index: None,
            record_index,
            event_id: None,
            public_key: None,
            stated_name: None,
            event_type: None,
            case_id: None,
            signed_at: None,
            verified: is_verified,
            summary: if is_verified { summary } else { format!("Not verified: {summary}") },
            problems: Vec::new(),
            content_status: ContentStatus::NotChecked,
            content: None,
            conformance: None,
        }
    }

    /// The row as one line of JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}
