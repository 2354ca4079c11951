//! The `counterpart_ambiguous` card: the subject record and every candidate counterpart.

use maud::{Markup, html};

use crate::report::{CandidateSet, Finding, HandoffRecord, PairCheck, Side, Situation};
use crate::view::components::card::Card;
use crate::view::components::inline::{render_sentence, render_short_hash};
use crate::view::components::paginated_list::{PaginatedList, render_list};
use crate::view::components::party::{render_key, render_location, render_party};
use crate::view::components::section_writer::SectionWriter;
use crate::view::components::status::Status;
use crate::view::components::table::render_cells;
use crate::view::context::{OutputTarget, View};
use crate::view::report_index::collect_indices;

/// Maximum total rows of the per-record tables in print. The total is quadratic in the case size, so above this
/// limit each candidate set is listed once.
const MAX_PRINT_ROWS: usize = 60;

/// The subject records, each with its candidate table.
pub(crate) const SUBJECTS: PaginatedList = PaginatedList {
    name: "subjects",
    row_noun: "record",
    initial_row_count: 1,
    class: "hc-instances",
    columns: &[],
    get_items: |view, card_index| view.index.get_card_findings(card_index).to_vec(),
    render_row: |view, card_index, item_index| {
        let finding = view.report.findings.get(item_index)?;
        let has_table = view.target != OutputTarget::Print || can_print_candidate_tables(view, card_index);
        Some(html! {
            li {
                p { (render_sentence(&finding.detail)) " Each was checked; the worst counts." }
                @if has_table {
                    (render_list(view, &CANDIDATES, item_index))
                    @if let Some(set) = get_candidate_set(view, finding) { (render_situations(set)) }
                } @else if let Some(set) = finding.candidate_set_index {
                    p class="hc-quiet" {
                        "This is " (render_location(view, finding.pack_index, finding.record_index))
                        ". Its candidates are in set " (set + 1) "."
                    }
                }
            }
        })
    },
};

/// The table of one finding: its subject record, the applicable candidates, then the excluded ones.
pub(crate) const CANDIDATES: PaginatedList = PaginatedList {
    name: "candidates",
    row_noun: "candidate",
    initial_row_count: 7,
    class: "hc-candidates",
    columns: &["Record", "Message", "Number", "Distinct keys", "Names each other", "Result"],
    get_items: |view, parent_index| build_table_rows(view, parent_index).unwrap_or_default(),
    render_row: render_candidate_row,
};

pub(crate) const SET_MEMBERS: PaginatedList = PaginatedList {
    name: "set",
    row_noun: "candidate",
    initial_row_count: 7,
    class: "hc-candidates",
    columns: &["Record", "Message", "Number", "Names", "Result"],
    get_items: |view, parent_index| {
        view.report.candidate_sets.get(parent_index).map_or_default(|set| set.records.clone())
    },
    render_row: |view, _, item_index| {
        let record = view.report.handoff_records.get(item_index)?;
        let contents = [
            render_record_location(view, record),
            render_short_hash(record.message_hash),
            html! { (record.sequence) },
            render_key(view, record.counterparty),
            render_match_status(view, record),
        ];
        Some(html! { tbody { tr { (render_cells(SET_MEMBERS.columns, &contents)) } } })
    },
};

pub(crate) fn write_candidates_card(writer: &mut SectionWriter, card: &Card, card_index: usize) {
    let view = writer.view;
    card.write_with_list(writer, &SUBJECTS, card_index);
    if view.target != OutputTarget::Print || can_print_candidate_tables(view, card_index) {
        return;
    }
    for set_index in collect_indices(view.report.candidate_sets.len()) {
        let Some(set) = view.report.candidate_sets.get(set_index) else { continue };
        let side = if set.side == Side::Sent { "sent" } else { "received" };
        writer.write_block(
            html! { h4 { "Set " (set_index + 1) ": what " (render_party(view, set.signer)) " recorded as " (side) } },
        );
        writer.write_block(render_situations(set));
        writer.write_list(&SET_MEMBERS, set_index);
    }
}

fn render_candidate_row(view: &View, parent_index: usize, item_index: usize) -> Option<Markup> {
    let subject_index = view.report.findings.get(parent_index)?.handoff_record_index?;
    let subject = view.report.handoff_records.get(subject_index)?;
    let record = view.report.handoff_records.get(item_index)?;
    let is_subject = item_index == subject_index;
    let is_excluded = !is_subject && subject.excludes_candidate(record);
    let failed_checks = if is_subject { Vec::new() } else { subject.find_failed_checks(record) };
    let highlight_if_failed = |check: PairCheck, content: Markup| {
        html! { @if failed_checks.contains(&check) && !is_excluded { mark { (content) } } @else { (content) } }
    };
    let render_check_result = |check: PairCheck| {
        highlight_if_failed(check, html! { @if failed_checks.contains(&check) { "no" } @else if !is_subject { "yes" } })
    };
    let result = html! {
        @if is_subject {
            "The record in question"
        } @else if is_excluded {
            "Set aside " small { (render_match_status(view, record)) }
        } @else if failed_checks.is_empty() {
            (Status::Passed.render_label("Exact match"))
        } @else {
            (Status::Failed.render_label("Differs")) " " small { (render_match_status(view, record)) }
        }
    };
    let contents = [
        render_record_location(view, record),
        highlight_if_failed(PairCheck::MessageHash, render_short_hash(record.message_hash)),
        highlight_if_failed(PairCheck::Sequence, html! { (record.sequence) }),
        render_check_result(PairCheck::SelfHandoff),
        render_check_result(PairCheck::CounterpartyNamed),
        result,
    ];
    let class = is_subject.then_some("hc-subject").or(is_excluded.then_some("hc-quiet"));
    Some(html! { tbody class=[class] { tr { (render_cells(CANDIDATES.columns, &contents)) } } })
}

fn describe_situation(situation: Situation) -> &'static str {
    match situation {
        Situation::Unmatched => "At least one of these records has no exact match at all.",
        Situation::FanOut => "This is a fan-out: one key sent to several.",
        Situation::FanIn => "This is a fan-in: one key received from several.",
        Situation::Redelivery => "This is a redelivery: one message was recorded more than once.",
        Situation::RepeatedRecord => "One record is given more than once, as in two issues of a pack.",
        Situation::TwoCases => "Two cases ran at once, and use the same numbers.",
        Situation::Renumbering => "The numbering restarted: one case uses a number twice.",
    }
}

fn get_candidate_set<'a>(view: &'a View, finding: &Finding) -> Option<&'a CandidateSet> {
    view.report.candidate_sets.get(finding.candidate_set_index?)
}

fn can_print_candidate_tables(view: &View, card_index: usize) -> bool {
    let finding_indices = view.index.get_card_findings(card_index);
    let sets = finding_indices
        .iter()
        .filter_map(|&finding_index| get_candidate_set(view, view.report.findings.get(finding_index)?));
    finding_indices.len() <= MAX_PRINT_ROWS && sets.map(|set| set.records.len()).sum::<usize>() <= MAX_PRINT_ROWS
}

/// Returns the record indices of a table. The subject and its match come first, so pagination never hides them.
fn build_table_rows(view: &View, finding_index: usize) -> Option<Vec<usize>> {
    let finding = view.report.findings.get(finding_index)?;
    let subject_index = finding.handoff_record_index?;
    let subject = view.report.handoff_records.get(subject_index)?;
    let (mut leading_rows, mut candidate_rows, mut excluded_rows) = (vec![subject_index], Vec::new(), Vec::new());
    for &index in &get_candidate_set(view, finding)?.records {
        let candidate = view.report.handoff_records.get(index)?;
        match () {
            () if candidate.message_index == subject.message_index => leading_rows.push(index),
            () if subject.excludes_candidate(candidate) => excluded_rows.push(index),
            () => candidate_rows.push(index),
        }
    }
    Some([leading_rows, candidate_rows, excluded_rows].concat())
}

fn render_record_location(view: &View, record: &HandoffRecord) -> Markup {
    html! {
        @if record.side == Side::Sent { "Sent " } @else { "Received " }
        small { (render_location(view, record.pack_index, Some(record.record_index))) }
    }
}

/// Renders the location of the record that matches `record` exactly, or "Has no match".
fn render_match_status(view: &View, record: &HandoffRecord) -> Markup {
    match record.matched_with.and_then(|matched_index| view.report.handoff_records.get(matched_index)) {
        Some(matched_record) => {
            html! { "Pairs with " (render_location(view, matched_record.pack_index, Some(matched_record.record_index))) }
        }
        None => html! { "Has no match" },
    }
}

fn render_situations(set: &CandidateSet) -> Markup {
    html! {
        p {
            @if !set.situations.contains(&Situation::Unmatched) && set.malformed == 0 {
                strong { "Every candidate has an exact match." } " "
            }
            @for situation in &set.situations { (describe_situation(*situation)) " " }
            @if set.malformed > 0 { "Malformed candidates, which cannot be compared: " (set.malformed) "." }
        }
    }
}
