//! Reads hex that is split into groups or wrapped over lines.

use super::measure_prefix;

pub(super) const KEY_DIGIT_COUNT: usize = 64;

/// A word of this length is a whole key or a damaged one, and is never joined with another word on its line.
pub(super) const MIN_STANDALONE_LENGTH: usize = 48;

/// Bounds the work for each starting word. A private key has at most 64 groups.
const MAX_GROUP_COUNT: usize = 64;

/// A shorter fragment next to a line break is probably a number in the surrounding text.
const MIN_FRAGMENT_LENGTH: usize = 8;

/// Consecutive words that consist mostly of hex digits.
pub(super) struct HexSequence {
    /// The words without separators or `0x`. A mistyped character is retained.
    pub(super) digits: String,
    pub(super) group_count: usize,
    /// The length of the sequence in the text, in bytes.
    pub(super) text_length: usize,
}

/// A word without its `0x`, and the offset at which it ends.
#[derive(Clone, Copy)]
struct Group<'a> {
    digits: &'a str,
    end_offset: usize,
}

pub(super) fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Reads the sequence at the start of `text`, and continues on the next lines while it is shorter than a key.
pub(super) fn read_hex_sequence(text: &str) -> Option<HexSequence> {
    let mut sequence = read_line_sequence(text, false)?;
    while (MIN_FRAGMENT_LENGTH..KEY_DIGIT_COUNT).contains(&sequence.digits.len()) {
        let Some((gap_length, continuation)) = text.get(sequence.text_length..).and_then(read_continuation) else {
            break;
        };
        if sequence.digits.len() + continuation.digits.len() > KEY_DIGIT_COUNT {
            break;
        }
        sequence.digits += &continuation.digits;
        sequence.group_count += continuation.group_count;
        sequence.text_length += gap_length + continuation.text_length;
    }
    Some(sequence)
}

/// If `text` starts with a line break, returns the length of the gap and the sequence that starts the next line.
fn read_continuation(text: &str) -> Option<(usize, HexSequence)> {
    let next_line = text.trim_start_matches([' ', ':', '-', '\\', '=']).strip_prefix('\n')?;
    let next_line = next_line.trim_start_matches([' ', '\t', '>']);
    let sequence = read_line_sequence(next_line, true)?;
    let following_text = next_line.get(sequence.text_length..)?;
    let ends_line =
        following_text.trim_start_matches([' ', '"']).chars().next().is_none_or(|character| character == '\n');
    let min_length = if ends_line { 2 } else { MIN_FRAGMENT_LENGTH };
    (sequence.digits.len() >= min_length).then_some((text.len() - next_line.len(), sequence))
}

/// Returns `None` if the first word is shorter or longer than the groups after it: it is then part of a name,
/// unless the line continues a key.
fn read_line_sequence(text: &str, is_continuation: bool) -> Option<HexSequence> {
    let mut groups = read_groups(text);
    let count_digits = |groups: &[Group<'_>]| groups.iter().map(|group| group.digits.len()).sum::<usize>();
    let first_length = groups.first()?.digits.len();
    if count_digits(&groups) != KEY_DIGIT_COUNT || first_length < MIN_FRAGMENT_LENGTH {
        let group_length = find_group_length(&groups, count_digits(&groups));
        if first_length != group_length && !is_continuation {
            return None;
        }
        // Drop the short words that follow a key, such as "a" or "each". Below the length of a key, such a word is a
        // damaged group, or the last group.
        while let [_, .., last_group] = groups.as_slice()
            && count_digits(&groups) > KEY_DIGIT_COUNT
            && (!is_hex(last_group.digits) || last_group.digits.len() != group_length)
        {
            groups.pop();
        }
    }
    Some(HexSequence {
        digits: groups.iter().map(|group| group.digits).collect(),
        group_count: groups.len(),
        text_length: groups.last()?.end_offset,
    })
}

/// Returns the length of the group that holds the middle digit.
fn find_group_length(groups: &[Group<'_>], digit_count: usize) -> usize {
    let mut preceding_count = 0;
    let mut lengths = groups.iter().map(|group| group.digits.len());
    let contains_middle_digit = |length: &usize| {
        preceding_count += length;
        2 * preceding_count >= digit_count
    };
    lengths.find(contains_middle_digit).unwrap_or_default()
}

/// Reads words for as long as they resemble hex and have the same separator.
fn read_groups(text: &str) -> Vec<Group<'_>> {
    let mut groups = Vec::new();
    let (mut offset, mut first_separator) = (0, None);
    while let Some(group) = read_group(text, offset).filter(|_| groups.len() < MAX_GROUP_COUNT) {
        if group.digits.len() >= MIN_STANDALONE_LENGTH {
            return if groups.is_empty() { vec![group] } else { groups };
        }
        groups.push(group);
        let following_text = text.get(group.end_offset..).unwrap_or_default();
        let gap_length = measure_prefix(following_text, |character| matches!(character, ' ' | ':' | '-' | ','));
        let (gap, next_word) = following_text.split_at(gap_length);
        let separator = (gap.trim(), gap.contains(' '));
        // A comma separates table cells, except in an array of bytes.
        let is_byte_array =
            group.digits.len() < MIN_FRAGMENT_LENGTH && (text.starts_with("0x") || next_word.starts_with("0x"));
        let is_separator = matches!(separator.0, "" | ":" | "-") || (separator.0 == "," && is_byte_array);
        if !is_separator || *first_separator.get_or_insert(separator) != separator {
            break;
        }
        offset = group.end_offset + gap_length;
    }
    groups
}

fn read_group(text: &str, offset: usize) -> Option<Group<'_>> {
    let text = text.get(offset..)?;
    let (word, _) = text.split_at(measure_prefix(text, char::is_alphanumeric));
    let digits = word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word);
    let hex_count = digits.bytes().filter(u8::is_ascii_hexdigit).count();
    let resembles_hex = hex_count > 0 && digits.chars().count() - hex_count <= (hex_count / 4).max(1);
    resembles_hex.then_some(Group { digits, end_offset: offset + word.len() })
}
