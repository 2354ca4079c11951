//! Turns input bytes into recognised artifacts: container extraction, resource limits and file type detection.

mod archive;
mod artifact_detector;
mod block_cache;
mod content_store;
mod embedded;
mod error;
mod exemptions;
mod extent;
mod file_table;
mod file_type;
#[cfg(all(feature = "fs", not(target_arch = "wasm32")))]
mod filesystem;
mod inflate;
mod inventory;
mod limits;
mod memo;
mod paths;
mod progress;
mod receipts_archives;
mod scan_cache;
mod scanner;
mod share;
mod source;
mod summary;
mod validation;

pub(crate) use artifact_detector::WRAPPER_MEMBERS;
pub(crate) use content_store::{ContentSource, ContentStore, HashAlgorithm};
pub(crate) use exemptions::{CASE_INDEX_NAME, CASE_INDEX_VERSION};
pub(crate) use file_table::FileTable;
use file_table::{DirectoryKind, File, TopLevelInput};
pub(crate) use file_type::decode_text;
pub(crate) use memo::{ContentId, Memo};
pub use progress::{Progress, Stage};
pub(crate) use scan_cache::ScanCache;
pub(crate) use share::Share;
pub use source::{Input, Source};

/// Ids ascend in path order, which does not depend on input order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FileId(u32);

impl FileId {
    fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    fn to_index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Sanning,
    Replay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Artifact {
    /// `spec_version` `sanning.evidence/…` under any name, or any other `bundle.json` that is not recognised.
    SanningBundle,
    /// `spec_version` `sanning.agent.proof/…`.
    AgentProof,
    /// An object with `envelope` and `event_record`: a hand-off attachment or confirmation, bare or wrapped.
    HandoffRecord,
    ReplayGraph,
    /// `format` `receipts-archive/…`.
    ReceiptsArchive,
    /// Names `h33-receipts-archive-v0.1`.
    H33Archive,
    H33CaseBundle,
    H33SignedReport,
    H33Receipt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    /// A zip, tar or gzip that was opened; its entries are files under its path.
    Container,
    Evidence(Artifact),
    /// Anything else, including the files that `exemptions` keeps from being opened.
    Data,
    SystemFile,
    /// Refused later, unless evidence commits to it.
    Unreadable,
}
