//! Formatting helpers for counts, lists and ranges in English sentences.

use std::ops::RangeInclusive;

use super::sort::sort_stable;

/// Maximum number of items that a sentence lists; the rest are counted.
const MAX_LISTED_ITEMS: usize = 12;

/// Maximum number of characters of a name or value from evidence that a report quotes.
const MAX_QUOTED_CHARACTERS: usize = 200;

/// Formats `count` with `noun`: "1 record" or "2 records".
pub(crate) fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Formats `items` as "a", "a and b", or "a, b and c".
pub(crate) fn format_list(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [item] => item.clone(),
        [leading_items @ .., last_item] => format!("{} and {last_item}", leading_items.join(", ")),
    }
}

/// Truncates `text` to `MAX_QUOTED_CHARACTERS`, so that one long value cannot enlarge every sentence that quotes it.
pub(crate) fn truncate_text(text: &str) -> String {
    truncate_to_length(text, MAX_QUOTED_CHARACTERS)
}

/// Truncates `text` to `max_characters`, and appends an ellipsis if it was longer.
pub(crate) fn truncate_to_length(text: &str, max_characters: usize) -> String {
    let first_omitted = (text.len() > max_characters).then(|| text.char_indices().nth(max_characters)).flatten();
    match first_omitted.and_then(|(end_offset, _)| text.get(..end_offset)) {
        Some(prefix) => format!("{prefix}…"),
        None => text.to_owned(),
    }
}

/// Formats `ranges` as "1 to 3, 7 and 9". Ranges after the first `MAX_LISTED_ITEMS` are only counted.
pub(crate) fn format_ranges(ranges: &[RangeInclusive<u64>]) -> String {
    let format_range = |range: &RangeInclusive<u64>| match (range.start(), range.end()) {
        (range_start, range_end) if range_start == range_end => range_start.to_string(),
        (range_start, range_end) => format!("{range_start} to {range_end}"),
    };
    format_truncated_list(ranges.iter().map(format_range))
}

/// Formats `items` as "a, b and c", or as the first `MAX_LISTED_ITEMS` followed by "and 12 more".
pub(crate) fn format_truncated_list(items: impl ExactSizeIterator<Item = String>) -> String {
    let omitted_count = items.len().saturating_sub(MAX_LISTED_ITEMS);
    format_list(
        &items
            .take(MAX_LISTED_ITEMS)
            .chain((omitted_count > 0).then(|| format!("{omitted_count} more")))
            .collect::<Vec<_>>(),
    )
}

/// Returns the ranges of consecutive values in `numbers`, in ascending order.
pub(crate) fn find_consecutive_ranges(mut numbers: Vec<u64>) -> Vec<RangeInclusive<u64>> {
    sort_stable(&mut numbers, &Ord::cmp);
    numbers
        .chunk_by(|previous_number, next_number| next_number - previous_number <= 1)
        .filter_map(|chunk| Some(*chunk.first()?..=*chunk.last()?))
        .collect()
}

/// Formats `noun` with `ranges`: "message 2", or "messages 1 to 3 and 7".
pub(crate) fn format_numbered_ranges(noun: &str, ranges: &[RangeInclusive<u64>]) -> String {
    let is_single_number = matches!(ranges, [range] if range.start() == range.end());
    format!("{noun}{} {}", if is_single_number { "" } else { "s" }, format_ranges(ranges))
}

/// Reverses the escaping of `maud`, and of a browser that saves a page again.
pub(crate) fn unescape_html(text: &str) -> String {
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&nbsp;", "\u{a0}"), ("&amp;", "&")];
    entities.into_iter().fold(text.to_owned(), |text, (entity, character)| text.replace(entity, character))
}
