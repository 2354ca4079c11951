//! Records and cases as CSV (RFC 4180), for a spreadsheet.

use std::io::{self, Write};

use super::escape::escape_multiline_text;
use super::report_index::ReportIndex;
use crate::report::{Hex32, Level, RecordRow, Report};

/// Without it, Excel decodes a file in the system's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The characters that start a formula, with their full-width forms.
const FORMULA_PREFIXES: &str = "=+-@＝＋－＠";

const RECORD_COLUMNS: [&str; 18] = [
    "pack_index",
    "record_index",
    "event_id",
    "public_key",
    "stated_name",
    "event_type",
    "case_id",
    "signed_at",
    "verified",
    "summary",
    "problems",
    "content_status",
    "content_text",
    "content_size",
    "content_truncated",
    "conformance_verdict",
    "conformance_reasons",
    "conformance_findings",
];

const CASE_COLUMNS: [&str; 12] = [
    "case_id",
    "status",
    "verdict",
    "ceiling",
    "attained",
    "headline",
    "agents",
    "period_start",
    "period_end",
    "message_count",
    "matched_count",
    "packs",
];

pub(crate) fn write_records_csv(rows: &[RecordRow], output: &mut dyn Write) -> io::Result<()> {
    let format_row = |row: &RecordRow| {
        let (content, conformance) = (row.content.as_ref(), row.conformance.as_ref());
        let reasons = conformance.into_iter().flat_map(|conformance| &conformance.reasons);
        vec![
            format_optional(row.pack_index),
            row.record_index.to_string(),
            format_optional(row.event_id.as_ref()),
            format_optional(row.public_key),
            format_optional(row.stated_name.as_ref()),
            format_optional(row.event_type.as_ref()),
            format_optional(row.case_id.as_ref()),
            format_optional(row.signed_at.as_ref()),
            row.verified.to_string(),
            row.summary.clone(),
            row.problems.join("; "),
            row.content_status.as_str().to_owned(),
            format_optional(content.map(|content| &content.text)),
            format_optional(content.map(|content| content.size)),
            format_optional(content.map(|content| content.truncated)),
            format_optional(conformance.and_then(|conformance| Some(conformance.verdict?.as_str()))),
            join_items(&mut reasons.map(|violation| format!("{} at {}", violation.reason, violation.at))),
            join_items(
                &mut conformance.into_iter().flat_map(|conformance| &conformance.findings).map(ToString::to_string),
            ),
        ]
    };
    write_table(&RECORD_COLUMNS, &mut rows.iter().map(format_row), output)
}

/// Writes one CSV row for each of the `cases` of `report`.
///
/// # Errors
///
/// If `output` fails.
pub fn write_cases_csv(report: &Report, output: &mut dyn Write) -> io::Result<()> {
    let index = ReportIndex::from_report(report);
    let format_agent = |key: &Hex32| index.key_labels.format_label(*key, index.find_key(report, *key));
    let mut rows = report.cases.iter().map(|case| {
        vec![
            format_optional(case.case_id.as_ref()),
            case.status.as_str().to_owned(),
            format_optional(case.verdict.map(|verdict| verdict.as_str())),
            format_optional(case.ceiling.map(Level::as_str)),
            format_optional(case.attained.map(Level::as_str)),
            case.headline.clone(),
            join_items(&mut case.signers.iter().map(format_agent)),
            format_optional(case.period_start.as_ref()),
            format_optional(case.period_end.as_ref()),
            case.message_count.to_string(),
            case.matched_count.to_string(),
            join_items(
                &mut case
                    .pack_indices
                    .iter()
                    .filter_map(|pack_index| Some(report.packs.get(*pack_index)?.name.clone())),
            ),
        ]
    });
    write_table(&CASE_COLUMNS, &mut rows, output)
}

fn format_optional(value: Option<impl ToString>) -> String {
    value.map_or_default(|value| value.to_string())
}

fn join_items(items: &mut dyn Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join("; ")
}

fn write_table(
    columns: &[&str],
    rows: &mut dyn Iterator<Item = Vec<String>>,
    output: &mut dyn Write,
) -> io::Result<()> {
    output.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(output);
    for cells in std::iter::once(columns.iter().map(|column| (*column).to_owned()).collect()).chain(rows) {
        // The conversion that `csv` provides hides the error's kind, and a caller must recognise `BrokenPipe`.
        writer.write_record(cells.iter().map(|cell| escape_cell(cell))).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            _ => io::ErrorKind::InvalidData.into(),
        })?;
    }
    writer.flush()
}

/// Escapes control characters, and inserts `'` before each position at which a spreadsheet could start a formula. A
/// spreadsheet that expects another delimiter also starts a cell after a semicolon, a tab or a line break.
fn escape_cell(text: &str) -> String {
    let (mut escaped_text, mut is_cell_start) = (String::with_capacity(text.len()), true);
    for character in escape_multiline_text(text).chars() {
        if is_cell_start && FORMULA_PREFIXES.contains(character) {
            escaped_text.push('\'');
        }
        escaped_text.push(character);
        is_cell_start =
            matches!(character, ';' | '\t' | '\n') || is_cell_start && (character.is_whitespace() || character == '"');
    }
    escaped_text
}
