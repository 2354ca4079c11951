//! Renders the timeline: its controls, its rows, and the details of a record. A client requests only the visible rows.

mod content;
mod details;
mod fields;
mod frame;
mod lanes;
mod rows;
mod text;

use maud::{Markup, html};
use serde::Serialize;

use super::components::inline::render_value;
use super::components::party::render_party;
use super::components::status::Status;
use super::context::{OutputTarget, RenderContext, View};
use super::escape::escape_control_characters;
use crate::report::Report;
use crate::report::key_labels::format_stated_name;
use crate::report::record_index::{Actor, Mark, RecordIndex, Severity};

/// A range of the timeline's rows, with what depends on the filter. Each string but `status` is HTML.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TimelinePage {
    /// The number of rows under the filter.
    pub row_count: usize,
    /// A sentence that counts the matching records.
    pub status: String,
    /// The row of column headings.
    pub header: String,
    /// One element for each requested row that exists.
    pub rows: Vec<String>,
}

/// The start of content that had the recorded hash when it was read.
pub(crate) struct ContentPrefix {
    pub(crate) bytes: Vec<u8>,
    /// The size of the whole content in bytes.
    pub(crate) size: u64,
}

pub(crate) trait ContentReader {
    fn get_size(&self, content_index: usize) -> u64;

    /// Returns `None` if the content cannot be read, or no longer has the recorded hash.
    fn read_prefix(&mut self, content_index: usize, max_bytes: usize) -> Option<ContentPrefix>;
}

/// The names of each actor. They are rendered once, because that needs an index of the whole report.
#[derive(Default)]
pub(crate) struct ActorLabels {
    markups: Vec<Markup>,
    texts: Vec<String>,
    /// Each actor's whole key, and its names.
    pub(crate) search_texts: Vec<String>,
}

impl ActorLabels {
    pub(crate) fn new(report: &Report, actors: &[Actor]) -> Self {
        let context = RenderContext::default();
        let keys = actors.iter().filter_map(|actor| if let Actor::Key(key) = actor { Some(*key) } else { None });
        let mut view = View::new(report, &context, OutputTarget::Screen);
        // The key of a record that does not verify is not in the report, and could imitate the digits of one that is.
        view.index.key_labels.add_keys(keys);
        let mut labels = Self::default();
        for actor in actors {
            let (markup, text, search_text) = match actor {
                Actor::Key(key) => {
                    let description = view.index.find_key(report, *key);
                    let names = description.into_iter().flat_map(|key| key.given_name.iter().chain(&key.stated_name));
                    let search_text = names.fold(key.to_string(), |text, name| text + "\n" + name);
                    (render_party(&view, *key), view.index.key_labels.format_label(*key, description), search_text)
                }
                Actor::Name(name) => (render_value(name), format_stated_name(name), name.clone()),
                Actor::Unknown => (html! { "No agent named" }, "No agent named".to_owned(), String::new()),
            };
            labels.markups.push(markup);
            labels.texts.push(escape_control_characters(&text));
            labels.search_texts.push(search_text);
        }
        labels
    }

    fn render_actor(&self, actor_index: usize) -> Markup {
        self.markups.get(actor_index).cloned().unwrap_or_default()
    }

    fn get_text(&self, actor_index: usize) -> &str {
        self.texts.get(actor_index).map_or_default(String::as_str)
    }
}

/// The inputs of a rendering of the timeline.
#[derive(Clone, Copy)]
pub(crate) struct Timeline<'a> {
    pub(crate) report: &'a Report,
    pub(crate) index: &'a RecordIndex,
    pub(crate) labels: &'a ActorLabels,
}

fn get_status(severity: Severity) -> Status {
    match severity {
        Severity::Failed => Status::Failed,
        Severity::Flagged => Status::Flagged,
        Severity::Unchecked => Status::Unchecked,
        Severity::Absent => Status::Absent,
        Severity::Passed => Status::Passed,
    }
}

fn render_mark(mark: &Mark) -> Markup {
    get_status(mark.severity).render_label(mark.label)
}
