//! The sequence diagram: one lane per key and one arrow per message. The ledger table lists every message.

use maud::{Markup, html};

use crate::report::{Hex32, Message, SanningFinding, Side};
use crate::util::sort::sort_indices;
use crate::util::text::{format_count, truncate_to_length};
use crate::view::components::message::{get_match_result, is_not_accepted};
use crate::view::components::party::{KeyName, get_key_name};
use crate::view::components::status::Status;
use crate::view::context::View;
use crate::view::escape::escape_control_characters;

pub(crate) const WIDTH: usize = 736;
const HEADER_HEIGHT: usize = 50;
const ROW_HEIGHT: usize = 44;
const MAX_LANES: usize = 5;
const MAX_ROWS: usize = 12;
const MAX_CASE_ID_LENGTH: usize = 20;

/// A longer run of matched, accepted messages is collapsed to its first and last messages and a count.
const MAX_EXPANDED_RUN_LENGTH: usize = 4;

/// Approximate width of a label character, in SVG units.
const CHARACTER_WIDTH: usize = 8;

enum Row {
    Arrow(usize),
    CollapsedRun(usize),
}

/// The lanes and rows of the diagram.
#[derive(Default)]
struct DiagramLayout {
    lanes: Vec<Hex32>,
    rows: Vec<Row>,
    omitted_count: usize,
    /// Number of unmatched or unaccepted messages still to be laid out. Accepted matches cannot take their rows.
    reserved_row_count: usize,
}

impl DiagramLayout {
    fn has_unreserved_row(&self) -> bool {
        self.rows.len() + self.reserved_row_count < MAX_ROWS
    }

    /// Allocates lanes for the keys of `message`. Returns false, without allocating, if a limit would be exceeded.
    fn allocate_lanes(&mut self, message: &Message) -> bool {
        let previous_lane_count = self.lanes.len();
        for key in [message.sender, message.receiver] {
            if !self.lanes.contains(&key) {
                self.lanes.push(key);
            }
        }
        let has_capacity = self.lanes.len() <= MAX_LANES && self.rows.len() < MAX_ROWS;
        if !has_capacity {
            self.lanes.truncate(previous_lane_count);
        }
        has_capacity
    }

    fn get_lane_width(&self) -> usize {
        WIDTH / self.lanes.len().max(2)
    }

    fn get_lane_x(&self, key: Hex32) -> usize {
        let lane_index = self.lanes.iter().position(|lane| *lane == key).unwrap_or(0);
        match self.lanes.len() {
            // Two lanes get extra spacing for the labels between them.
            2 => WIDTH / 6 + lane_index * (WIDTH * 2 / 3),
            _ => self.get_lane_width() / 2 + lane_index * self.get_lane_width(),
        }
    }
}

fn is_accepted_match(message: &Message) -> bool {
    message.matched && !is_not_accepted(message)
}

fn build_diagram_layout(view: &View) -> DiagramLayout {
    let messages = &view.report.messages;
    // Signed timestamps are unverified, so they only break ties between sequence numbers.
    let get_sort_key = |index: usize| messages.get(index).map(|message| (message.sequence, &message.signed_at));
    let is_collapsible = |index: usize| messages.get(index).is_some_and(is_accepted_match);
    let ordered_indices = sort_indices(messages.len(), &|left, right| get_sort_key(left).cmp(&get_sort_key(right)));
    let reserved_row_count = messages.iter().filter(|message| !is_accepted_match(message)).count();
    let mut layout = DiagramLayout { reserved_row_count, ..DiagramLayout::default() };
    // With more than `MAX_LANES` keys, allocate lanes to the first unmatched message before any matched one.
    if let Some(unmatched_message) =
        messages.first().filter(|message| !message.matched && view.report.keys.len() > MAX_LANES)
    {
        layout.allocate_lanes(unmatched_message);
    }
    for run in ordered_indices.chunk_by(|left, right| is_collapsible(*left) && is_collapsible(*right)) {
        match *run {
            [first_index, second_index, .., last_index] if run.len() > MAX_EXPANDED_RUN_LENGTH + 1 => {
                add_arrow_row(view, &mut layout, first_index);
                add_arrow_row(view, &mut layout, second_index);
                match layout.has_unreserved_row() {
                    true => layout.rows.push(Row::CollapsedRun(run.len() - 3)),
                    false => layout.omitted_count += run.len() - 3,
                }
                add_arrow_row(view, &mut layout, last_index);
            }
            _ => run.iter().for_each(|&index| add_arrow_row(view, &mut layout, index)),
        }
    }
    layout
}

fn add_arrow_row(view: &View, layout: &mut DiagramLayout, index: usize) {
    let Some(message) = view.report.messages.get(index) else { return };
    let has_reserved_row = !is_accepted_match(message);
    layout.reserved_row_count = layout.reserved_row_count.saturating_sub(usize::from(has_reserved_row));
    match (has_reserved_row || layout.has_unreserved_row()) && layout.allocate_lanes(message) {
        true => layout.rows.push(Row::Arrow(index)),
        false => layout.omitted_count += 1,
    }
}

/// Returns, for each message, whether its sender record and its receiver record each have several candidates.
fn find_ambiguous_ends(view: &View) -> Vec<[bool; 2]> {
    let report = view.report;
    let mut ambiguous_ends = vec![[false; 2]; report.messages.len()];
    for finding in report.findings.iter().filter(|finding| finding.code == SanningFinding::CounterpartAmbiguous) {
        if let Some(record) = finding.handoff_record_index.and_then(|record| report.handoff_records.get(record))
            && let Some([sender, receiver]) = ambiguous_ends.get_mut(record.message_index)
        {
            *(if record.side == Side::Sent { receiver } else { sender }) = true;
        }
    }
    ambiguous_ends
}

pub(crate) fn render_sequence_diagram(view: &View) -> Markup {
    let layout = build_diagram_layout(view);
    let height = HEADER_HEIGHT + layout.rows.len() * ROW_HEIGHT + 10;
    let ambiguous_ends = find_ambiguous_ends(view);
    let get_ambiguous_ends = |index: usize| ambiguous_ends.get(index).copied().unwrap_or_default();
    let has_ambiguous_end = |row: &Row| matches!(*row, Row::Arrow(index) if get_ambiguous_ends(index).contains(&true));
    html! {
        figure class="hc-figure" {
            svg viewBox={ "0 0 " (WIDTH) " " (height) } role="group"
                aria-label="Diagram of the messages. The table below lists them all." {
                @for &key in &layout.lanes { (render_lane_heading(view, &layout, key, height)) }
                @for (row_index, row) in layout.rows.iter().enumerate() {
                    g transform={ "translate(0 " (HEADER_HEIGHT + row_index * ROW_HEIGHT + 32) ")" } {
                        @match *row {
                            Row::Arrow(index) => @if let Some(arrow) = render_arrow(view, &layout, index, get_ambiguous_ends(index)) { (arrow) },
                            Row::CollapsedRun(message_count) => text class="hc-faint" x=(WIDTH / 2) y="-4" {
                                "⋮ " (message_count) " more, all matching"
                            },
                        }
                    }
                }
            }
            figcaption {
                "Each arrow has two halves: the sender's record and the receiver's."
                @if layout.rows.iter().any(has_ambiguous_end) { " A forked end has more than one candidate record." }
                @if layout.omitted_count > 0 { " Not drawn: " (format_count(layout.omitted_count, "more message")) "." }
            }
        }
    }
}

fn render_lane_heading(view: &View, layout: &DiagramLayout, key: Hex32, height: usize) -> Markup {
    let x = layout.get_lane_x(key);
    let truncate_name = |name: &str| {
        truncate_to_length(&escape_control_characters(name), layout.get_lane_width() / CHARACTER_WIDTH - 3)
    };
    let (name, is_stated, shows_digits) = match get_key_name(view, key) {
        // Two names can be equal once truncated.
        KeyName::UserProvided(name) => (truncate_name(&name), false, truncate_name(&name) != name),
        KeyName::Stated(name) => (truncate_name(&name), true, true),
        KeyName::Unnamed => (String::new(), false, true),
    };
    let digits = view.index.key_labels.abbreviate_key(key);
    let available_width = layout.get_lane_width() - 2 * CHARACTER_WIDTH;
    let text_length = (digits.len() * CHARACTER_WIDTH > available_width).then_some(available_width);
    html! {
        path class="hc-lane" d={ "M" (x) " " (HEADER_HEIGHT - 4) "V" (height) } {}
        @if is_stated { text class="hc-faint" x=(x) y="11" { "stated:" } }
        text class="hc-lane-name" x=(x) y="26" { (name) }
        @if shows_digits {
            text class="hc-faint" x=(x) y="41" textLength=[text_length] lengthAdjust="spacingAndGlyphs" {
                tspan { (digits) }
            }
        }
    }
}

/// Renders the message at `index` as an arrow along y = 0.
fn render_arrow(view: &View, layout: &DiagramLayout, index: usize, ambiguous_ends: [bool; 2]) -> Option<Markup> {
    let message = view.report.messages.get(index)?;
    let (status, result_label) = get_match_result(message);
    let from_x = layout.get_lane_x(message.sender) as isize;
    // If the sender is the receiver, there is no second lane, so the arrow ends beside the sender's lane.
    let to_x = match message.sender == message.receiver {
        true => from_x + layout.get_lane_width() as isize * 2 / 5 + if layout.lanes.len() == 1 { 200 } else { 0 },
        false => layout.get_lane_x(message.receiver) as isize,
    };
    let (middle_x, direction) = ((from_x + to_x) / 2, (to_x - from_x).signum());
    let gap = if status == Status::Passed { 0 } else { 14 * direction };
    let render_half_arrow = |start_x: isize, end_x: isize, is_recorded: bool| {
        html! { path class=[(!is_recorded).then_some("hc-missing")] d={ "M" (start_x) " 0H" (end_x) } {} }
    };
    let forked_ends =
        [(from_x, direction), (to_x, -direction)].into_iter().zip(ambiguous_ends).filter(|(_, is_forked)| *is_forked);
    let arrow_markup = html! {
        rect x=(from_x.min(to_x)) y="-30" width=((to_x - from_x).abs()) height=(ROW_HEIGHT - 2) {}
        text x=(middle_x) y="-11" {
            @if let Some(case_id) = message.case_id.as_ref().filter(|_| view.report.cases.len() > 1) {
                (truncate_to_length(&escape_control_characters(case_id), MAX_CASE_ID_LENGTH)) " #"
            } @else if layout.lanes.len() < MAX_LANES {
                "Message "
            }
            (message.sequence) ": " (result_label.to_ascii_lowercase())
            @if let Some(outcome) = message.outcome.filter(|_| is_not_accepted(message)) {
                tspan class="hc-flagged" { " · receiver: " (outcome) }
            }
        }
        (render_half_arrow(from_x, middle_x - gap, !message.sent.is_empty()))
        (render_half_arrow(middle_x + gap, to_x, !message.received.is_empty()))
        path d={ "M" (to_x - 9 * direction) " -5L" (to_x - direction) " 0L" (to_x - 9 * direction) " 5" } {}
        @match status {
            Status::Passed => circle class="hc-solid" cx=(middle_x) r="3.5" {},
            Status::Failed => path d={ "M" (middle_x - 5) " -5l10 10m0 -10l-10 10" } {},
            _ => circle cx=(middle_x) r="5.5" {},
        }
        @for ((end_x, inward_direction), _) in forked_ends {
            @let (start_x, control_x, tip_x) = (end_x + 44 * inward_direction, end_x + 26 * inward_direction, end_x + 3 * inward_direction);
            path class="hc-fork" d={ "M" (start_x) " 0C" (control_x) " 0 " (control_x) " 12 " (tip_x) " 12" } {}
            circle class="hc-fork" cx=(end_x) cy="12" r="3" {}
        }
    };
    Some(match view.index.get_message_card(index) {
        Some(card_index) => {
            html! { a class={ "hc-arrow " (status.get_css_class()) } href={ "#hc-finding-" (card_index) } { (arrow_markup) } }
        }
        None => html! { g class={ "hc-arrow " (status.get_css_class()) } { (arrow_markup) } },
    })
}
