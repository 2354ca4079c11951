//! Flattens JSON content to a list of fields, and content of any kind to one line.

use std::ops::Range;

use crate::json::{Document, Value};
use crate::util::sort::sort_stable;
use crate::util::text::{truncate_text, truncate_to_length};
use crate::util::text_matcher::TextMatcher;
use crate::view::escape::escape_control_characters;

const MAX_FIELD_COUNT: usize = 200;
const MAX_LINE_CHARACTERS: usize = 200;
/// The characters of a line that precede a search match that would otherwise be out of view.
const MATCH_CONTEXT_CHARACTERS: usize = 24;

/// The scalar values of a JSON document by path, in the document's order.
#[derive(Default)]
pub(super) struct FieldList {
    pub(super) fields: Vec<(String, String)>,
    /// Whether the document has more than `MAX_FIELD_COUNT` values.
    pub(super) is_truncated: bool,
}

impl FieldList {
    /// Returns `None` unless `text` is a JSON object or array.
    pub(super) fn parse_json(text: &str) -> Option<Self> {
        let document = Document::parse_str(text).ok()?;
        let root = Some(document.get_root()).filter(|root| root.is_object() || root.is_array())?;
        let (mut list, mut pending_values) = (Self::default(), vec![(String::new(), root)]);
        while let Some((path, value)) = pending_values.pop() {
            if list.fields.len() == MAX_FIELD_COUNT {
                list.is_truncated = true;
                break;
            }
            let children = list_children(&path, value, text);
            if children.is_empty() {
                list.fields.push((path, format_scalar(value)));
            }
            pending_values.extend(children.into_iter().rev());
        }
        Some(list)
    }
}

/// The first children of `value` with their paths. One more than `MAX_FIELD_COUNT` is enough to detect truncation.
fn list_children<'a>(path: &str, value: Value<'a>, text: &str) -> Vec<(String, Value<'a>)> {
    // The parser sorts members by name. A name without escapes borrows from `text`, which gives its position.
    let get_offset = |name: &str| {
        name.as_bytes().first().and_then(|byte| text.as_bytes().element_offset(byte)).unwrap_or(usize::MAX)
    };
    let mut members: Vec<_> = value.iter_members().collect();
    sort_stable(&mut members, &|(left, _), (right, _)| get_offset(left).cmp(&get_offset(right)));
    let separator = if path.is_empty() { "" } else { "." };
    let members = members.into_iter().map(|(name, member)| (format!("{path}{separator}{name}"), member));
    let items = value.iter_items().enumerate().map(|(index, item)| (format!("{path}[{index}]"), item));
    members.chain(items).take(MAX_FIELD_COUNT + 1).map(|(path, child)| (truncate_text(&path), child)).collect()
}

fn format_scalar(value: Value<'_>) -> String {
    let format_literal = || match value.as_bool() {
        Some(boolean) => {
            if boolean {
                "true"
            } else {
                "false"
            }
        }
        None if value.is_object() => "{}",
        None if value.is_array() => "[]",
        None => "null",
    };
    value.as_str().or(value.as_number_text()).unwrap_or_else(format_literal).to_owned()
}

/// One line of content, with the range of a search match in it.
pub(super) struct ContentLine {
    pub(super) text: String,
    pub(super) match_range: Option<Range<usize>>,
}

impl ContentLine {
    pub(super) fn from_text(content: &str, matcher: Option<&TextMatcher>) -> Self {
        let format_field =
            |(path, value): &(String, String)| if path.is_empty() { value.clone() } else { format!("{path}: {value}") };
        let field_text = FieldList::parse_json(content)
            .map(|list| list.fields.iter().map(format_field).collect::<Vec<_>>().join(" · "));
        let line = field_text.as_deref().unwrap_or(content).split_whitespace().collect::<Vec<_>>().join(" ");
        let find_match = |text: &str| matcher?.find_range(text);
        let text_before_match = find_match(&line).and_then(|range| line.get(..range.start)).unwrap_or_default();
        let context_start =
            text_before_match.char_indices().nth_back(MATCH_CONTEXT_CHARACTERS).map_or(0, |(offset, _)| offset);
        let visible_text = truncate_to_length(line.get(context_start..).unwrap_or_default(), MAX_LINE_CHARACTERS);
        let text = escape_control_characters(&format!("{}{visible_text}", if context_start > 0 { "…" } else { "" }));
        Self { match_range: find_match(&text), text }
    }
}
