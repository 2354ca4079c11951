//! The record listing's filters and formats, the search, and the timeline.
#![cfg(feature = "lab")]
#![allow(clippy::indexing_slicing, clippy::unwrap_used, clippy::string_slice)]

mod content;
mod formats;
mod replay;
mod search;
mod timeline;

use handoff_check::lab::{self, Agent, File, RecordFormat, World};
use handoff_check::report::RecordRow;
use handoff_check::view::{RenderContext, TimelinePage};
use handoff_check::{CheckedEvidence, Options, RecordFilter};

const FORMATS: [RecordFormat; 2] = [RecordFormat::Legacy, RecordFormat::AgentEvents];

fn create_agents(format: RecordFormat) -> (World, [Agent; 2]) {
    let world = World::new("records").with_format(format);
    let agents = ["sender", "receiver"].map(|name| world.agent(name));
    (world, agents)
}

fn check_files(files: impl IntoIterator<Item = File>) -> CheckedEvidence {
    CheckedEvidence::from_inputs(lab::inputs(files), &Options::default(), &mut |_| {}).unwrap()
}

fn check_agents(agents: &[&Agent]) -> CheckedEvidence {
    check_files(agents.iter().map(|agent| agent.pack().file()))
}

fn check_sample(name: &str) -> CheckedEvidence {
    check_files(lab::samples::find_by_name(name).unwrap().build_files())
}

fn create_search(term: &str) -> RecordFilter {
    RecordFilter { search: term.to_owned(), ..RecordFilter::default() }
}

fn list_rows(evidence: &mut CheckedEvidence) -> Vec<RecordRow> {
    evidence.list_records(&RecordFilter::default()).unwrap().rows
}

fn render_page(evidence: &mut CheckedEvidence, filter: &RecordFilter) -> TimelinePage {
    evidence.render_timeline_page(filter, 0..usize::MAX).unwrap()
}

/// The text of each row's "Record" cell, or of its case heading.
fn render_row_texts(evidence: &mut CheckedEvidence, filter: &RecordFilter) -> Vec<String> {
    let extract_text = |row: &String| {
        let cell = row.split_once(r#"class="hc-row-record""#).map_or(row.as_str(), |(_, cell)| cell);
        cell.replace("<p ", " | <").split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect::<String>()
    };
    render_page(evidence, filter).rows.iter().map(extract_text).collect()
}

fn render_details(evidence: &mut CheckedEvidence, record_index: usize) -> String {
    evidence.render_record_details(&[record_index], &RenderContext::default()).unwrap()
}

fn read_attribute<'a>(html: &'a str, name: &str) -> &'a str {
    html.split_once(&format!(" {name}=\"")).unwrap().1.split_once('"').unwrap().0
}

#[track_caller]
fn assert_rows_contain(rows: &[String], expected_parts: &[&str]) {
    let is_match =
        rows.len() == expected_parts.len() && rows.iter().zip(expected_parts).all(|(row, part)| row.contains(part));
    assert!(is_match, "{rows:#?} does not match {expected_parts:#?}");
}
