//! The exports other than the full report: the one-page note and the request letter.

mod letter;
mod note;
mod requests;

pub use letter::{LETTER_TITLE, render_evidence_request, render_letter_document, render_letter_text};
pub use note::render_note;

use crate::report::{Refusal, RefusalCode, Report};

const STYLESHEET: &str = include_str!("export.css");

/// The longest reference or examiner's name, in characters. The limits keep a note on one page.
pub const MAX_FIELD_CHARACTERS: usize = 80;

/// The longest remark, in characters.
pub const MAX_REMARK_CHARACTERS: usize = 500;

/// The longest case id in a file name, in characters.
const MAX_FILE_NAME_CHARACTERS: usize = 48;

/// What the user adds to a note or a letter. A field may be empty.
#[derive(Clone, Debug, Default)]
pub struct ExportDetails {
    reference: String,
    examiner: String,
    remark: String,
}

impl ExportDetails {
    /// Replaces each run of whitespace, including line breaks, with one space.
    ///
    /// # Errors
    ///
    /// If a field is longer than [`MAX_FIELD_CHARACTERS`] or [`MAX_REMARK_CHARACTERS`].
    pub fn new(reference: &str, examiner: &str, remark: &str) -> Result<Self, Refusal> {
        let normalise_field = |label: &str, text: &str, max_characters: usize| {
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            let character_count = text.chars().count();
            let message = format!("The {label} has {character_count} characters, and the limit is {max_characters}.");
            (character_count <= max_characters).ok_or_else(|| Refusal::new(RefusalCode::InvalidUsage, message))?;
            Ok(text)
        };
        Ok(Self {
            reference: normalise_field("reference", reference, MAX_FIELD_CHARACTERS)?,
            examiner: normalise_field("examiner's name", examiner, MAX_FIELD_CHARACTERS)?,
            remark: normalise_field("remark", remark, MAX_REMARK_CHARACTERS)?,
        })
    }
}

/// The case id of a report on one case.
fn find_only_case_id(report: &Report) -> Option<&str> {
    match report.cases.as_slice() {
        [case] => case.case_id.as_deref(),
        _ => report.selected_case.as_deref(),
    }
}

/// Formats the name of an export, such as `handoff-note-LN-40112.html`. It is safe on every file system.
pub fn format_export_name(report: &Report, kind: &str, extension: &str) -> String {
    let scope = match (find_only_case_id(report), report.cases.len()) {
        (Some(case_id), _) => case_id.to_owned(),
        (None, case_count @ 2..) => format!("{case_count} cases"),
        (None, _) => String::new(),
    };
    let scope: String = scope.chars().take(MAX_FILE_NAME_CHARACTERS).collect();
    let scope_words = scope.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let words: Vec<_> =
        ["handoff", kind].into_iter().chain(scope_words).chain(report.redacted.then_some("redacted")).collect();
    format!("{}.{extension}", words.join("-"))
}
