//! Finds the label of each candidate in a table row or a line of text, and decides whether it is a key.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::labels::{Label, extract_name};
use super::scanner::Candidate;
use super::{KeyError, LocatedKeyError, NamedKey};
use crate::util::text::truncate_text;

/// Replaces each candidate, so that its commas and line breaks do not affect the layout.
pub(super) const PLACEHOLDER: char = '\u{fffc}';

const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];
const NAME_HEADERS: [&str; 6] = ["name", "agent", "owner", "holder", "party", "signer"];
/// A longer line above a key is a sentence and not its label.
const MAX_HEADING_WORD_COUNT: usize = 5;

/// A longer `kid` is a thumbprint and not a name.
const MAX_EMBEDDED_NAME_LENGTH: usize = 42;

/// One line of text, or one table row.
struct Row {
    line_number: usize,
    /// Empty unless the text has a table.
    cells: Vec<String>,
    text: String,
}

/// What the text around a candidate says about it.
struct Context {
    label: Label,
    name: Option<String>,
    /// Whether the candidate is in a table, outside its key columns.
    is_in_other_column: bool,
    is_revoked: bool,
    /// Whether the line has the form `NAME=KEY`, in which the name can be any text.
    is_assignment: bool,
}

pub(super) fn resolve_keys(text: &str, candidates: Vec<Candidate>) -> Result<Vec<NamedKey>, LocatedKeyError> {
    let (masked_text, line_numbers) = mask_candidates(text, &candidates);
    let rows = split_rows(&masked_text, &line_numbers);
    let is_assignment_list = rows.iter().any(|row| row.get_assigned_value().is_some_and(is_placeholder));
    let (mut keys, mut candidates) = (Vec::new(), candidates.into_iter());
    let mut table = Table::default();
    for (row_index, row) in rows.iter().enumerate() {
        let locate_error = |error| LocatedKeyError { line_number: row.line_number, error };
        let preceding_rows = rows.split_at(row_index).0;
        let previous_header_line = table.header.map(|header| header.line_number);
        let contexts = match row.is_table_row() {
            true => table.read_row(row, preceding_rows),
            false => read_line(row, preceding_rows, rows.get(row_index + 1)),
        };
        let lacks_value = is_assignment_list && row.get_assigned_value().is_some_and(|value| !value.contains(' '));
        if contexts.is_empty() && (lacks_value || table.is_key_missing(row)) {
            return Err(locate_error(KeyError::MissingKey));
        }
        if let Some(earlier_row) = table.find_missing_key_above(previous_header_line, preceding_rows) {
            return Err(LocatedKeyError { line_number: earlier_row.line_number, error: KeyError::MissingKey });
        }
        for (context, candidate) in contexts.into_iter().zip(candidates.by_ref()) {
            keys.extend(resolve_key(candidate, context).map_err(locate_error)?);
        }
    }
    Ok(keys)
}

/// Returns `None` for a value that its label identifies as something other than a key.
fn resolve_key(candidate: Candidate, context: Context) -> Result<Option<NamedKey>, KeyError> {
    if context.label.denotes_private_key() {
        return Err(KeyError::PrivateLabel);
    }
    let is_identifier = candidate.is_ambiguous && (context.is_in_other_column || context.label.denotes_identifier());
    if (context.label.denotes_hash() && !context.is_assignment) || is_identifier {
        return Ok(None);
    }
    let key = candidate.key?;
    let embedded_name = candidate.embedded_name.filter(|name| name.len() <= MAX_EMBEDDED_NAME_LENGTH);
    if context.is_revoked {
        return Err(KeyError::Revoked);
    }
    Ok(Some(NamedKey { name: context.name.or(embedded_name), key }))
}

/// Returns the text with placeholders, and the original number of each of its lines.
fn mask_candidates(text: &str, candidates: &[Candidate]) -> (String, Vec<usize>) {
    let (mut masked_text, mut line_numbers) = (String::new(), vec![1]);
    let (mut offset, mut line_number) = (0, 1);
    for range in candidates.iter().map(|candidate| Some(candidate.range.clone())).chain([None]) {
        let plain_text = text.get(offset..range.as_ref().map_or(text.len(), |range| range.start)).unwrap_or_default();
        masked_text += plain_text;
        for _ in plain_text.matches('\n') {
            line_number += 1;
            line_numbers.push(line_number);
        }
        if let Some(range) = range {
            masked_text.push(PLACEHOLDER);
            offset = range.end;
            line_number += text.get(range).unwrap_or_default().matches('\n').count();
        }
    }
    (masked_text, line_numbers)
}

/// Whether `cell` is a candidate with nothing but punctuation around it.
fn is_placeholder(cell: &str) -> bool {
    cell.trim_matches(|character: char| character != PLACEHOLDER && !character.is_alphanumeric())
        .chars()
        .eq([PLACEHOLDER])
}

fn has_letter(text: &str) -> bool {
    text.chars().any(char::is_alphabetic)
}

/// Returns the non-blank rows. They are split into cells if some line has a candidate between delimiters.
fn split_rows(masked_text: &str, line_numbers: &[usize]) -> Vec<Row> {
    let is_delimited = |line: &str, delimiter: char| {
        line.split(delimiter).any(is_placeholder) && line.split(delimiter).any(has_letter)
    };
    let delimiter = masked_text
        .split('\n')
        .find_map(|line| DELIMITERS.into_iter().find(|delimiter| is_delimited(line, *delimiter)));
    let mut reader = ReaderBuilder::new().delimiter(delimiter.unwrap_or(',') as u8).build();
    let mut rows = Vec::new();
    let mut lines = masked_text.split('\n').zip(line_numbers);
    while let Some((line, &line_number)) = lines.next() {
        let mut row = Row { line_number, cells: Vec::new(), text: line.to_owned() };
        if let Some(delimiter) = delimiter {
            // A quoted cell can contain line breaks.
            let has_odd_quote_count = |line: &str| line.matches('"').count() % 2 == 1;
            if has_odd_quote_count(line) && line.split(delimiter).any(|cell| cell.starts_with('"')) {
                for (next_line, _) in lines.by_ref() {
                    row.text.extend([" ", next_line]);
                    if has_odd_quote_count(next_line) {
                        break;
                    }
                }
            }
            row.cells = split_cells(&row.text, &mut reader);
        }
        if !row.text.trim().is_empty() {
            rows.push(row);
        }
    }
    rows
}

fn split_cells(line: &str, reader: &mut Reader) -> Vec<String> {
    reader.reset();
    let (mut input, mut buffer) = (line.as_bytes(), vec![0; line.len() + 1]);
    let (mut cells, mut cell) = (Vec::new(), Vec::new());
    loop {
        let (result, read_length, written_length) = reader.read_field(input, &mut buffer);
        input = input.split_at(read_length).1;
        cell.extend_from_slice(buffer.split_at(written_length).0);
        match result {
            ReadFieldResult::Field { .. } => {
                cells.push(String::from_utf8_lossy(&std::mem::take(&mut cell)).trim().to_owned())
            }
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            ReadFieldResult::End => return cells,
        }
    }
}

impl Row {
    fn has_candidate(&self) -> bool {
        self.text.contains(PLACEHOLDER)
    }

    fn is_table_row(&self) -> bool {
        self.cells.iter().any(|cell| is_placeholder(cell)) && self.count_filled_cells() > 1
    }

    fn is_header_for(&self, data_row: &Self) -> bool {
        let label_count = self.cells.iter().filter(|cell| has_letter(cell)).count();
        !self.has_candidate() && label_count > 1 && self.cells.len() + 1 >= data_row.cells.len()
    }

    fn get_cell(&self, column_index: usize) -> &str {
        self.cells.get(column_index).map_or("", String::as_str)
    }

    fn count_filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// The value of a line of the form `NAME=VALUE`.
    fn get_assigned_value(&self) -> Option<&str> {
        self.text
            .split_once('=')
            .filter(|(name, _)| has_letter(name) && !name.contains("://"))
            .map(|(_, value)| value.trim())
    }

    /// Whether this line can introduce the keys below it.
    fn is_heading(&self) -> bool {
        !self.has_candidate()
            && (self.text.trim_end().ends_with(':')
                || self.text.split_whitespace().nth(MAX_HEADING_WORD_COUNT).is_none())
    }
}

/// The table that is being read.
#[derive(Default)]
struct Table<'a> {
    header: Option<&'a Row>,
    /// The index of the column that held the key in the last row.
    key_column: Option<usize>,
    /// The number of preceding rows that were searched for a header.
    searched_row_count: usize,
}

impl<'a> Table<'a> {
    fn read_row(&mut self, row: &Row, preceding_rows: &'a [Row]) -> Vec<Context> {
        let new_rows = preceding_rows.get(self.searched_row_count..).unwrap_or_default();
        self.searched_row_count = preceding_rows.len() + 1;
        // A data row that lacks its key is no header, so prefer a row that names a key column.
        let iter_headers = || new_rows.iter().rev().filter(|new_row| new_row.is_header_for(row));
        let names_key_column = |header: &&Row| header.cells.iter().any(|cell| Label::new(cell).mentions_key());
        self.header = iter_headers().find(names_key_column).or(self.header).or_else(|| iter_headers().next());
        let header_labels: Vec<_> = (0..row.cells.len())
            .map(|index| Label::new(&truncate_text(self.header.map_or("", |header| header.get_cell(index)))))
            .collect();
        let iter_columns = || header_labels.iter().zip(&row.cells);
        let has_key_header = header_labels.iter().any(Label::mentions_key);
        self.key_column =
            iter_columns().position(|(label, cell)| is_placeholder(cell) && label.mentions_key() == has_key_header);

        let is_text = |cell: &&String| has_letter(cell) && !cell.contains(PLACEHOLDER);
        // Under a header without a name column, the columns after the key hold notes.
        let searched_column_count = self.key_column.filter(|_| has_key_header).unwrap_or(row.cells.len());
        let find_column =
            |word: &&str| iter_columns().find(|(label, cell)| label.has_any_word(&[word]) && !is_placeholder(cell));
        let name_cell = match NAME_HEADERS.iter().find_map(find_column) {
            Some((_, cell)) => Some(cell).filter(|cell| !cell.is_empty() && !cell.contains(PLACEHOLDER)),
            None => row.cells.iter().take(searched_column_count).find(is_text),
        };
        let name = name_cell.map(|cell| truncate_text(cell.trim_end_matches([':', '=', ' ']).trim_matches(['*', '`'])));
        let is_negative =
            |cell: &str| ["", "-", "no", "false", "0"].iter().any(|value| cell.eq_ignore_ascii_case(value));
        let is_revoked = Label::new(&row.text).denotes_revocation()
            || new_rows.iter().any(|title| {
                title.count_filled_cells() == 1 && title.is_heading() && Label::new(&title.text).denotes_revocation()
            })
            || iter_columns().any(|(label, cell)| label.denotes_revocation() && !is_negative(cell));

        let name_label = Label::new(name.as_deref().unwrap_or_default());
        let build_context = |column_index: usize| {
            let label =
                header_labels.get(column_index).filter(|_| self.header.is_some()).unwrap_or(&name_label).clone();
            Context {
                is_in_other_column: has_key_header && !label.mentions_key(),
                label,
                name: name.clone(),
                is_revoked,
                is_assignment: false,
            }
        };
        let column_indices =
            row.cells.iter().enumerate().flat_map(|(index, cell)| cell.matches(PLACEHOLDER).map(move |_| index));
        column_indices.map(build_context).collect()
    }

    /// Checks the rows between a new header and its first key, which were read before the key column was known.
    fn find_missing_key_above(
        &self,
        previous_header_line: Option<usize>,
        preceding_rows: &'a [Row],
    ) -> Option<&'a Row> {
        let header = self.header.filter(|header| Some(header.line_number) != previous_header_line)?;
        let data_rows = preceding_rows.iter().rev().take_while(|row| row.line_number > header.line_number);
        data_rows.filter(|row| !row.has_candidate() && self.is_key_missing(row)).last()
    }

    /// Whether `row`, which has no candidate, is a data row of this table.
    fn is_key_missing(&self, row: &Row) -> bool {
        let is_data_cell = |cell: &String| !Label::new(cell).mentions_key() && !cell.starts_with("---");
        // In a letter, a sentence with a comma is not a row.
        let has_header_width = self.header.is_some_and(|header| header.cells.len() == row.cells.len());
        has_header_width
            && self.key_column.and_then(|index| row.cells.get(index)).is_some_and(is_data_cell)
            && has_letter(&row.text)
            && (row.count_filled_cells() > 1 || row.text.split_whitespace().nth(MAX_HEADING_WORD_COUNT).is_none())
    }
}

/// Returns a context for each candidate in a line of running text.
fn read_line(row: &Row, preceding_rows: &[Row], next_row: Option<&Row>) -> Vec<Context> {
    if !row.has_candidate() {
        return Vec::new();
    }
    let segments: Vec<_> = row.text.split(PLACEHOLDER).collect();
    let heading =
        preceding_rows.last().filter(|previous_row| previous_row.is_heading()).map_or("", |heading| &heading.text);
    let heading_clause = truncate_text(get_last_clause(heading));
    let is_revoked =
        preceding_rows.last().into_iter().chain([row]).any(|row| Label::new(&row.text).denotes_revocation());
    let is_single_candidate = segments.len() == 2;
    // Above a list of bare keys, a heading is not the name of the first.
    let heading_name = extract_name(strip_name_field(&heading_clause))
        .filter(|_| is_single_candidate && !next_row.is_some_and(|next_row| is_placeholder(&next_row.text)));
    let build_context = |[prefix, suffix]: &[&str; 2]| {
        let label_text = get_last_clause(prefix);
        let is_assignment = is_single_candidate && prefix.trim_end().ends_with('=');
        let own_name = match () {
            () if is_assignment => Some(truncate_text(prefix.trim().trim_end_matches('=').trim())),
            () if is_single_candidate => {
                extract_name(label_text).or_else(|| extract_name(suffix).filter(|_| !suffix.starts_with('.')))
            }
            () => extract_name(label_text.rsplit([',', ';']).next().unwrap_or_default())
                .filter(|_| label_text.contains([':', '='])),
        };
        Context {
            label: Label::new(if has_letter(label_text) { label_text } else { &heading_clause }),
            name: own_name.filter(|name| !name.is_empty()).or_else(|| heading_name.clone()),
            is_in_other_column: false,
            is_assignment,
            is_revoked,
        }
    };
    segments.array_windows().map(build_context).collect()
}

/// Returns the text after the last full stop that ends a sentence.
fn get_last_clause(text: &str) -> &str {
    text.rsplit(". ").find(|clause| has_letter(clause)).unwrap_or_default()
}

/// Removes the field name from `name: Assessor`, as in YAML or JSON.
fn strip_name_field(line: &str) -> &str {
    match line.split_once([':', '=']) {
        Some((field, value)) if has_letter(value) && Label::new(field).has_any_word(&NAME_HEADERS) => value,
        _ => line,
    }
}
