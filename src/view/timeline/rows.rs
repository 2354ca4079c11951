//! The rows of the timeline, as an ARIA table.

use std::ops::Range;

use maud::{Markup, html};

use super::content::ContentKind;
use super::fields::ContentLine;
use super::frame::format_case_name;
use super::lanes::{LaneNode, render_lanes};
use super::{ContentReader, Timeline, TimelinePage, render_mark};
use crate::report::Side;
use crate::report::record_index::{IndexedRecord, Severity, TimelineLayout, TimelineRow};
use crate::util::sort::sort_stable;
use crate::util::text::format_count;
use crate::util::text_matcher::TextMatcher;
use crate::util::time::format_timestamp;
use crate::view::components::inline::{format_byte_count, render_sentence, render_value};

/// Content is hashed whole before any of it is shown, so larger content is shown only when its row is opened.
const MAX_PREVIEWED_BYTES: usize = 128 << 10;

/// The most marks that a row shows. The details have each one that has an explanation.
const MAX_ROW_MARKS: usize = 4;

impl Timeline<'_> {
    pub(crate) fn render_page(
        self,
        layout: &TimelineLayout,
        range: Range<usize>,
        matcher: Option<&TextMatcher>,
        reader: &mut dyn ContentReader,
    ) -> TimelinePage {
        let header = html! {
            div class="hc-timeline-row" role="row" aria-rowindex="1" {
                div class="hc-row-time" role="columnheader" { "Time" }
                (self.render_lane_headings(layout))
                div class="hc-row-agent" role="columnheader" { "Agent" }
                div class="hc-row-record" role="columnheader" { "Record" }
            }
        };
        let rows = layout.rows.iter().enumerate().take(range.end).skip(range.start).map(|(row_index, row)| {
            let cells = match *row {
                TimelineRow::CaseHeading { case_index } => self.render_case_heading(case_index),
                TimelineRow::Fold { record_index, row_count, is_expanded } => {
                    self.render_fold(layout, record_index, row_count, is_expanded)
                }
                TimelineRow::Record { record_index, end_index } => self
                    .render_record_cells(layout, row_index, (record_index, end_index), matcher, reader)
                    .unwrap_or_default(),
            };
            html! { div class="hc-timeline-row" role="row" aria-rowindex=(row_index + 2) { (cells) } }.into_string()
        });
        TimelinePage {
            row_count: layout.rows.len(),
            status: format_status(layout),
            header: header.into_string(),
            rows: rows.collect(),
        }
    }

    fn render_case_heading(self, case_index: usize) -> Markup {
        html! {
            div class="hc-row-case" role="rowheader" aria-colspan="3" {
                @if let Some(case) = self.report.cases.get(case_index) {
                    strong { "Case " bdi { (format_case_name(case)) } } " " span class="hc-quiet" { (render_sentence(&case.headline)) }
                }
            }
        }
    }

    fn render_fold(self, layout: &TimelineLayout, record_index: usize, row_count: usize, is_expanded: bool) -> Markup {
        let actor_index = self.index.records.get(record_index).map_or_default(|record| record.actor_index);
        let toggle = html! {
            button class="hc-row-toggle hc-quiet" type="button" data-timeline-fold=(record_index) aria-expanded=(is_expanded) {
                (format_count(row_count, "step")) " that the agent marks as internal"
            }
        };
        self.render_cells(
            layout,
            Markup::default(),
            &LaneNode { actor_index, severity: Severity::Passed, handoff: None },
            toggle,
        )
    }

    fn render_record_cells(
        self,
        layout: &TimelineLayout,
        row_index: usize,
        (record_index, end_index): (usize, Option<usize>),
        matcher: Option<&TextMatcher>,
        reader: &mut dyn ContentReader,
    ) -> Option<Markup> {
        let (record, end) =
            (self.index.records.get(record_index)?, end_index.and_then(|index| self.index.records.get(index)));
        let is_new = |label: &str| record.marks.iter().all(|mark| mark.label != label);
        let end_marks = end.into_iter().flat_map(|end| &end.marks).filter(|mark| is_new(mark.label));
        let mut marks: Vec<_> = record.marks.iter().chain(end_marks).collect();
        sort_stable(&mut marks, &|left, right| left.severity.cmp(&right.severity));
        let severity = marks.first().map_or(Severity::Passed, |mark| mark.severity);
        // The receiver's row says that the two sides match.
        let is_sent = record.handoff.is_some_and(|handoff| handoff.side == Side::Sent);
        marks.retain(|mark| !is_sent || mark.severity != Severity::Passed);
        let record_indices =
            end_index.map_or(record_index.to_string(), |end_index| format!("{record_index},{end_index}"));
        let body = html! {
            div class="hc-row-title" {
                button class="hc-row-toggle" type="button" data-timeline-records=(record_indices) aria-expanded="false" {
                    (self.render_title(record, end))
                }
                @for mark in marks.into_iter().take(MAX_ROW_MARKS) { " " (render_mark(mark)) }
            }
            (render_content_line(record, matcher, reader))
            @if let Some(end) = end { (render_content_line(end, matcher, reader)) }
        };
        let node = LaneNode { actor_index: record.actor_index, severity, handoff: record.handoff };
        Some(self.render_cells(layout, self.render_time(layout, row_index, record), &node, body))
    }

    fn render_cells(self, layout: &TimelineLayout, time: Markup, node: &LaneNode, body: Markup) -> Markup {
        html! {
            div class="hc-row-time" role="cell" { (time) }
            (render_lanes(layout, node))
            div.hc-row-agent.hc-shared-lane[layout.find_own_lane(node.actor_index).is_none()] role="cell" {
                (self.labels.render_actor(node.actor_index))
            }
            div class="hc-row-record" role="cell" { (body) }
        }
    }

    /// Renders the time of day, and the date unless the previous row with a time has the same one.
    fn render_time(self, layout: &TimelineLayout, row_index: usize, record: &IndexedRecord) -> Markup {
        let Some((date, time_of_day)) = format_date_and_time(record) else { return Markup::default() };
        let previous_row =
            layout.rows.iter().take(row_index).rev().find(|row| !matches!(row, TimelineRow::Fold { .. }));
        let previous_date = match previous_row {
            Some(TimelineRow::Record { record_index, .. }) => {
                self.index.records.get(*record_index).and_then(format_date_and_time)
            }
            _ => None,
        };
        html! { span { (time_of_day) } @if previous_date.is_none_or(|(other_date, _)| other_date != date) { " " span { (date) } } }
    }

    fn render_title(self, record: &IndexedRecord, end: Option<&IndexedRecord>) -> Markup {
        let last_title = end.map_or(&record.title, |end| &end.title);
        html! {
            @if let Some(handoff) = record.handoff {
                strong { @if handoff.side == Side::Sent { "Sent" } @else { "Received" } } " message " (handoff.sequence)
                @if handoff.side == Side::Sent { " to " } @else { " from " } (self.labels.render_actor(handoff.counterparty_index))
            } @else {
                strong { @if end.is_some() { (record.title.category.get_label()) } @else { (record.title.label) } }
                @if let Some(name) = record.title.name.as_ref().or(last_title.name.as_ref()) { " " (render_value(name)) }
                @if let Some(status) = &last_title.status { " " span class="hc-quiet" { "(" (render_value(status)) ")" } }
            }
        }
    }
}

/// `YYYY-MM-DD` and `HH:MM:SS` in UTC.
pub(super) fn format_date_and_time(record: &IndexedRecord) -> Option<(String, String)> {
    let timestamp = format_timestamp(record.unix_milliseconds?.try_into().ok()?);
    let (date, time_of_day) = timestamp.strip_suffix('Z')?.split_once('T')?;
    Some((date.to_owned(), time_of_day.to_owned()))
}

fn render_content_line(
    record: &IndexedRecord,
    matcher: Option<&TextMatcher>,
    reader: &mut dyn ContentReader,
) -> Markup {
    // The sender's row has the same message, unless a search hides that row.
    let is_repeated =
        matcher.is_none() && record.handoff.is_some_and(|handoff| handoff.side == Side::Received && handoff.is_matched);
    let Some(content_index) = record.content_index.filter(|_| !is_repeated) else { return Markup::default() };
    let size = reader.get_size(content_index);
    let content =
        (size <= MAX_PREVIEWED_BYTES as u64).then(|| reader.read_prefix(content_index, MAX_PREVIEWED_BYTES)).flatten();
    let line = match content.as_ref().map(|content| content.detect_kind()) {
        Some(ContentKind::Text(text)) => ContentLine::from_text(text, matcher),
        _ => ContentLine { text: format_byte_count(size), match_range: None },
    };
    let range = line.match_range.unwrap_or(0..0);
    let [before, matched, after] = [0..range.start, range.clone(), range.end..line.text.len()]
        .map(|range| line.text.get(range).unwrap_or_default());
    html! { p class="hc-row-content" { bdi dir="ltr" { (before) @if !matched.is_empty() { mark { (matched) } } (after) } } }
}

fn format_status(layout: &TimelineLayout) -> String {
    let total_text = format_count(layout.total_count, "record");
    let mut status = match layout.match_count {
        count if count == layout.total_count => format!("{total_text}."),
        0 => format!("None of {total_text} matches."),
        count => format!("{count} of {total_text} {}.", if count == 1 { "matches" } else { "match" }),
    };
    if layout.other_case_match_count > 0 {
        status += &format!(" Other cases have {}.", format_count(layout.other_case_match_count, "matching record"));
    }
    if layout.is_truncated {
        status += " The last rows are left out. Search or filter to reach them.";
    }
    status
}
