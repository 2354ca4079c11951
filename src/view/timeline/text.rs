//! The record listing as plain text. Each record has one heading line, so that the output suits `grep`.

use std::io::{self, Write};

use super::Timeline;
use super::fields::ContentLine;
use super::frame::format_case_name;
use super::rows::format_date_and_time;
use crate::report::{RecordRow, Side};
use crate::util::text_matcher::TextMatcher;

impl Timeline<'_> {
    /// `rows` has the index and the row of each record to write, in display order.
    pub(crate) fn write_text(
        self,
        rows: &mut dyn Iterator<Item = (usize, &RecordRow)>,
        matcher: Option<&TextMatcher>,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let mut previous_case_index = None;
        for (record, row) in rows.filter_map(|(index, row)| Some((self.index.records.get(index)?, row))) {
            let new_case_index = record.case_index.filter(|index| previous_case_index != Some(*index));
            if let Some(case) = new_case_index.and_then(|index| self.report.cases.get(index)) {
                writeln!(
                    output,
                    "{}Case {}",
                    if previous_case_index.is_some() { "\n" } else { "" },
                    format_case_name(case)
                )?;
            }
            previous_case_index = record.case_index;
            let time =
                format_date_and_time(record).map_or("no time".to_owned(), |(date, time)| format!("{date} {time} UTC"));
            let summary = match record.handoff.filter(|_| row.verified) {
                Some(handoff) => {
                    let direction = if handoff.side == Side::Sent { "sent to" } else { "received from" };
                    format!(
                        "Message {} {direction} {}",
                        handoff.sequence,
                        self.labels.get_text(handoff.counterparty_index)
                    )
                }
                None => row.summary.clone(),
            };
            writeln!(output, "{time}  {}  {summary}", self.labels.get_text(record.actor_index))?;
            for problem in &row.problems {
                writeln!(output, "    ! {problem}")?;
            }
            if let Some(content) = &row.content {
                writeln!(output, "    | {}", ContentLine::from_text(&content.text, matcher).text)?;
            }
        }
        Ok(())
    }
}
