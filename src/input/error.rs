//! Input errors, and their conversion to refusals that name the file, the cause and the remedy.

use super::limits;
use super::paths::format_path;
use crate::json;
use crate::report::{Refusal, RefusalCode, RefusedFile};

/// Displays as a predicate that follows the file's path in a refusal, so the wording is for non-programmers.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum InputError {
    #[error("is empty (0 bytes)")]
    Empty,
    #[error("is a web page (HTML), perhaps a sign-in or error page saved in place of the file")]
    WebPage,
    #[error("is named as an archive, but is {0}")]
    NotAnArchive(&'static str),
    #[error("is {0} archive, and only zip, tar and gzip are opened")]
    UnsupportedArchive(&'static str),
    #[error("is one part of a split archive, and parts are not joined")]
    SplitArchive,
    #[error("is a saved e-mail whose text or attachments hold evidence, or an archive that cannot be opened")]
    EvidenceInEmail,
    #[error("has evidence inside other text, as in a Markdown code fence (```) or after a comment")]
    EvidenceInText,
    #[error("uses zip compression method {0}, and only Deflate and Deflate64 are read")]
    UnsupportedCompression(u16),
    #[error("is protected by a password")]
    Encrypted,
    #[error("is cut short, as when a download or a copy did not finish")]
    Truncated,
    #[error("is a damaged archive")]
    Damaged,
    #[error("is damaged: {} does not unpack to its recorded size and checksum", format_path(.0))]
    DamagedEntry(String),
    /// Extractors disagree on the entry of this name. The second field is the cause, as a predicate.
    #[error("is damaged: {name} {cause}, so two programs could extract different files", name = format_path(.0), cause = .1)]
    AmbiguousEntry(String, &'static str),
    #[error("holds {} twice, so two readers could see different files", format_path(.0))]
    DuplicateEntry(String),
    #[error("holds {} and {}, and one can replace the other when extracted", format_path(.0), format_path(.1))]
    CollidingEntries(String, String),
    #[error("is not UTF-8 text, as when an editor saves it in another encoding")]
    InvalidEncoding,
    #[error("is not valid JSON: {0}")]
    InvalidJson(json::Error),
    #[error("looks like a replay graph, but its format is not replay-graph/1")]
    UnknownGraphFormat,
    #[error("holds a hand-off attachment whose \"sanning_handoff\" is missing or is not 1")]
    UnknownAttachmentVersion,
    #[error("could not be read: {0}")]
    ReadFailed(String),
    #[error("became shorter while it was being read, as when another program is writing or replacing it")]
    TruncatedDuringRead,
    #[error("takes the inflated size past the limit of {} GiB, or {} GiB for gzip", limits::MAX_INFLATED_BYTES >> 30, limits::MAX_GZIP_BYTES >> 30)]
    InflatedSizeExceeded,
    #[error("takes the number of files past the limit of {} entries", limits::MAX_ENTRIES)]
    TooManyEntries,
    #[error("is past the limit on archive nesting, which is {} levels", limits::MAX_NESTING_DEPTH)]
    NestingTooDeep,
    #[error("holds a path longer than the limit of {} bytes", limits::MAX_PATH_BYTES)]
    PathTooLong,
    #[error("is larger than the limit of {} GiB for one JSON file of evidence", limits::MAX_EVIDENCE_BYTES >> 30)]
    EvidenceTooLarge,
    #[error("is past the limit on JSON depth, which is {} levels", limits::MAX_JSON_DEPTH)]
    JsonTooDeep,
    #[error("holds more than the limit of {} JSON values", json::MAX_VALUES)]
    TooManyValues,
    #[error("does not fit in the memory that is available")]
    OutOfMemory,
}

const DOWNLOAD_REMEDY: &str = "Download it again, or ask the sender for a new copy.";
const ORIGINAL_FILE_REMEDY: &str = "Ask the sender for the file as it was first written.";
const EXTRACT_REMEDY: &str = "Unpack it yourself, and give the folder instead.";
const FEWER_INPUTS_REMEDY: &str = "Give only the evidence and the files it describes, one case at a time.";
const SMALLER_EVIDENCE_REMEDY: &str = "Ask the sender for evidence that covers a shorter period.";

impl InputError {
    /// Whether the error aborts the check immediately. Other errors are deferred, since the file may be content.
    pub(super) fn is_fatal(&self) -> bool {
        matches!(
            self,
            Self::ReadFailed(_)
                | Self::TruncatedDuringRead
                | Self::InflatedSizeExceeded
                | Self::TooManyEntries
                | Self::OutOfMemory
        )
    }

    /// Builds a refusal for this error. `input_name` is the top-level input that is, or contains, `path`.
    pub(super) fn to_refusal(&self, path: &str, input_name: Option<&str>) -> Refusal {
        let message = format!("{} {self}. {}", format_path(path), self.get_remedy());
        let mut refusal = Refusal::new(self.get_code(), message);
        let (code, message) = (refusal.code, refusal.message.clone());
        refusal.files.extend(input_name.map(|name| RefusedFile { name: name.to_owned(), code, message }));
        refusal
    }

    fn get_code(&self) -> RefusalCode {
        match self {
            Self::Empty => RefusalCode::EmptyFile,
            Self::WebPage => RefusalCode::WebPage,
            Self::NotAnArchive(_) => RefusalCode::NotAnArchive,
            Self::UnsupportedArchive(_)
            | Self::UnsupportedCompression(_)
            | Self::SplitArchive
            | Self::UnknownGraphFormat
            | Self::UnknownAttachmentVersion => RefusalCode::UnsupportedFormat,
            Self::Encrypted => RefusalCode::PasswordProtected,
            Self::Truncated => RefusalCode::CutShort,
            Self::Damaged | Self::DamagedEntry(_) | Self::AmbiguousEntry(..) => RefusalCode::DamagedArchive,
            Self::DuplicateEntry(_) | Self::CollidingEntries(..) => RefusalCode::RepeatedEntry,
            Self::InvalidEncoding | Self::InvalidJson(_) => RefusalCode::InvalidJson,
            Self::EvidenceInEmail | Self::EvidenceInText => RefusalCode::EmbeddedEvidence,
            Self::ReadFailed(_) | Self::TruncatedDuringRead => RefusalCode::ReadFailed,
            Self::InflatedSizeExceeded
            | Self::TooManyEntries
            | Self::NestingTooDeep
            | Self::PathTooLong
            | Self::EvidenceTooLarge
            | Self::JsonTooDeep
            | Self::TooManyValues
            | Self::OutOfMemory => RefusalCode::LimitExceeded,
        }
    }

    fn get_remedy(&self) -> &'static str {
        match self {
            Self::Empty | Self::Truncated | Self::Damaged | Self::DamagedEntry(_) => DOWNLOAD_REMEDY,
            Self::NotAnArchive(_)
            | Self::AmbiguousEntry(..)
            | Self::CollidingEntries(..)
            | Self::DuplicateEntry(_)
            | Self::InvalidEncoding
            | Self::InvalidJson(_)
            | Self::JsonTooDeep => ORIGINAL_FILE_REMEDY,
            Self::UnsupportedArchive(_)
            | Self::UnsupportedCompression(_)
            | Self::NestingTooDeep
            | Self::PathTooLong => EXTRACT_REMEDY,
            Self::InflatedSizeExceeded | Self::TooManyEntries => FEWER_INPUTS_REMEDY,
            Self::EvidenceTooLarge | Self::TooManyValues => SMALLER_EVIDENCE_REMEDY,
            Self::OutOfMemory => "Close other tabs and programs, or check it on a computer with more memory.",
            Self::SplitArchive => "Extract it with all its parts present, as 7-Zip can, and give the extracted files.",
            Self::EvidenceInEmail => "Open it in a mail program, save each attachment, and give those files instead.",
            Self::EvidenceInText => {
                "Save only the JSON, from its first { to its last }, as a file, and give that instead."
            }
            Self::TruncatedDuringRead => "Wait until the download or copy has finished, then check it again.",
            Self::WebPage => "Open the link in a browser, and download the file again.",
            Self::Encrypted => "Unzip it with the password, and give the folder instead.",
            Self::UnknownGraphFormat => "Ask the sender for it in that format, or use the verifier made for its own.",
            Self::UnknownAttachmentVersion => "Give the version 1 attachment as it was sent, or the sender's pack.",
            Self::ReadFailed(_) => "See that it is there and can be opened, then give it again.",
        }
    }
}

impl From<json::Error> for InputError {
    fn from(error: json::Error) -> Self {
        match error {
            json::Error::UnexpectedEof => Self::Truncated,
            json_error => Self::InvalidJson(json_error),
        }
    }
}
