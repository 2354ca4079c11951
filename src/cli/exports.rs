//! The files that a check saves: the HTML report, the note and the letter.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use handoff_check::lab::replace_file;
use handoff_check::report::RefusalCode;
use handoff_check::view::{self, ExportDetails, RenderContext};
use handoff_check::{Refusal, Report};
use time::{OffsetDateTime, format_description};

use crate::arguments::Arguments;
use crate::{destination, output};

const HTML_PREFIX: &str = "<!DOCTYPE html";

#[derive(Clone, Copy)]
enum ExportKind {
    Report,
    Note,
    HtmlLetter,
    TextLetter,
}

/// The requested exports, whose destinations are known to be safe to replace.
pub struct ExportPlan<'a> {
    destinations: Vec<(ExportKind, &'a Path)>,
    details: ExportDetails,
}

impl<'a> ExportPlan<'a> {
    /// Call this before the check, and after the inputs are known to be regular files or directories.
    pub fn from_arguments(arguments: &'a Arguments) -> Result<Self, Refusal> {
        let is_html = |path: &PathBuf| {
            path.extension().is_some_and(|name| name.eq_ignore_ascii_case("html") || name.eq_ignore_ascii_case("htm"))
        };
        let letter_kind = if arguments.letter.as_ref().is_some_and(is_html) {
            ExportKind::HtmlLetter
        } else {
            ExportKind::TextLetter
        };
        let requests = [
            ("--html", ExportKind::Report, &arguments.html),
            ("--note", ExportKind::Note, &arguments.note),
            ("--letter", letter_kind, &arguments.letter),
        ];
        let baseline_path = arguments.baseline.iter().filter(|path| path.is_file());
        let input_paths: Vec<_> = arguments.paths.iter().chain(baseline_path).collect();
        let mut destinations: Vec<(ExportKind, &Path)> = Vec::new();
        for (option, kind, path) in requests {
            let Some(path) = path else { continue };
            destination::reject_input_as_output(option, path, &input_paths)?;
            reject_foreign_file(option, kind, path)?;
            if destinations.iter().any(|(_, other_path)| destination::is_same_path(path, other_path)) {
                let message = format!("{} is named for two exports. Give {option} a name of its own.", path.display());
                return Err(Refusal::new(RefusalCode::InvalidUsage, message));
            }
            destinations.push((kind, path));
        }
        let [reference, examiner, remark] = [&arguments.reference, &arguments.examiner, &arguments.remark]
            .map(|text| text.as_deref().unwrap_or_default());
        Ok(Self { destinations, details: ExportDetails::new(reference, examiner, remark)? })
    }

    pub fn write_files(&self, report: &Report) -> Result<(), Refusal> {
        let dated_context = RenderContext { checked_at: format_current_time(), ..RenderContext::default() };
        for (kind, path) in &self.destinations {
            let text = match kind {
                // The report has no time, so that the same files always give the same bytes.
                ExportKind::Report => view::render_document(report, &RenderContext::default()),
                ExportKind::Note => view::render_note(report, &dated_context, &self.details),
                ExportKind::HtmlLetter => view::render_letter_document(report, &dated_context, &self.details),
                ExportKind::TextLetter => view::render_letter_text(report, &dated_context, &self.details),
            };
            replace_file(path, text.as_bytes()).map_err(|error| output::build_write_refusal(path, &error))?;
        }
        Ok(())
    }
}

fn format_current_time() -> Option<String> {
    let format = format_description::parse_borrowed::<2>("[year]-[month]-[day] [hour]:[minute]:[second] UTC").ok()?;
    OffsetDateTime::from(SystemTime::now()).format(&format).ok()
}

/// Prevents `--html a.zip b.zip`, where the export's file name was omitted, from overwriting a pack.
fn reject_foreign_file(option: &str, kind: ExportKind, path: &Path) -> Result<(), Refusal> {
    if !fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
        return Ok(());
    }
    let (expected_prefix, description) = match kind {
        ExportKind::TextLetter => (view::LETTER_TITLE, "a request letter"),
        _ => (HTML_PREFIX, "an HTML file"),
    };
    let mut prefix = vec![0; expected_prefix.len()];
    if fs::File::open(path).and_then(|mut file| file.read_exact(&mut prefix)).is_ok()
        && prefix.eq_ignore_ascii_case(expected_prefix.as_bytes())
    {
        return Ok(());
    }
    let message = format!(
        "{} exists and is not {description}, so it was not replaced. Follow {option} with a name for the new file.",
        path.display()
    );
    Err(Refusal::new(RefusalCode::WriteFailed, message))
}
