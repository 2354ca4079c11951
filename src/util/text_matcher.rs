//! Case-insensitive substring search in bytes that may be UTF-8 text, JSON with escapes, or binary data.

use std::ops::Range;

use memchr::memmem::Finder;

/// The longest encoding of one character: a surrogate pair written as two JSON escapes.
const MAX_BYTES_PER_CHARACTER: usize = 12;

/// A search term, with the buffers that a search reuses.
pub(crate) struct TextMatcher {
    finder: Finder<'static>,
    is_ascii: bool,
    folded_bytes: Vec<u8>,
    unescaped_bytes: Vec<u8>,
    /// The end of the previous chunks of a stream, in which a match may start.
    window: Vec<u8>,
}

impl TextMatcher {
    /// Returns `None` if `term` is blank. Surrounding whitespace is ignored.
    pub(crate) fn new(term: &str) -> Option<Self> {
        let folded_term: String = term.trim().chars().flat_map(fold_case).collect();
        (!folded_term.is_empty()).then(|| Self {
            finder: Finder::new(&folded_term).into_owned(),
            is_ascii: folded_term.is_ascii(),
            folded_bytes: Vec::new(),
            unescaped_bytes: Vec::new(),
            window: Vec::new(),
        })
    }

    /// Whether `bytes` contains the term, either verbatim or after decoding JSON string escapes.
    pub(crate) fn is_match(&mut self, bytes: &[u8]) -> bool {
        if self.is_verbatim_match(bytes) {
            return true;
        }
        if memchr::memchr(b'\\', bytes).is_none() {
            return false;
        }
        let mut unescaped_bytes = std::mem::take(&mut self.unescaped_bytes);
        unescape_json(bytes, &mut unescaped_bytes);
        let is_match = self.is_verbatim_match(&unescaped_bytes);
        self.unescaped_bytes = unescaped_bytes;
        is_match
    }

    /// Discards the chunks passed to `feed_chunk`.
    pub(crate) fn reset_stream(&mut self) {
        self.window.clear();
    }

    /// Whether the term ends in `chunk`, the next part of a stream.
    pub(crate) fn feed_chunk(&mut self, chunk: &[u8]) -> bool {
        let mut window = std::mem::take(&mut self.window);
        window.drain(..window.len().saturating_sub(MAX_BYTES_PER_CHARACTER * self.finder.needle().len()));
        window.extend_from_slice(chunk);
        let is_match = self.is_match(&window);
        self.window = window;
        is_match
    }

    /// The byte range of the first match in `text`.
    pub(crate) fn find_range(&self, text: &str) -> Option<Range<usize>> {
        let folded_text: String = text.chars().flat_map(fold_case).collect();
        let folded_start = self.finder.find(folded_text.as_bytes())?;
        let folded_end = folded_start + self.finder.needle().len();
        let (mut range, mut folded_offset) = (0..0, 0);
        for (offset, character) in text.char_indices() {
            if folded_offset >= folded_end {
                break;
            }
            if folded_offset <= folded_start {
                range.start = offset;
            }
            range.end = offset + character.len_utf8();
            folded_offset += fold_case(character).map(char::len_utf8).sum::<usize>();
        }
        Some(range)
    }

    fn is_verbatim_match(&mut self, bytes: &[u8]) -> bool {
        self.folded_bytes.clear();
        if self.is_ascii || bytes.is_ascii() {
            self.folded_bytes.extend_from_slice(bytes);
            self.folded_bytes.make_ascii_lowercase();
        } else {
            for chunk in bytes.utf8_chunks() {
                chunk.valid().chars().flat_map(fold_case).for_each(|folded| push_char(folded, &mut self.folded_bytes));
                self.folded_bytes.extend_from_slice(chunk.invalid());
            }
        }
        self.finder.find(&self.folded_bytes).is_some()
    }
}

/// Lowercases `character`. Greek has two lowercase forms of one sigma.
fn fold_case(character: char) -> impl Iterator<Item = char> {
    if character == 'ς' { 'σ' } else { character }.to_lowercase()
}

fn push_char(character: char, output: &mut Vec<u8>) {
    output.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
}

/// Replaces `output` with `bytes`, decoding each valid JSON escape. `bytes` need not be a whole document.
fn unescape_json(mut bytes: &[u8], output: &mut Vec<u8>) {
    output.clear();
    while let Some((literal, rest)) = memchr::memchr(b'\\', bytes).and_then(|offset| bytes.split_at_checked(offset)) {
        output.extend_from_slice(literal);
        let (character, escape_length) = parse_escape(rest).unwrap_or(('\\', 1));
        push_char(character, output);
        bytes = rest.get(escape_length..).unwrap_or_default();
    }
    output.extend_from_slice(bytes);
}

/// Parses the escape at the start of `bytes`, and returns its character and its length.
fn parse_escape(bytes: &[u8]) -> Option<(char, usize)> {
    let parse_code_unit = |offset: usize| {
        let digits = bytes.get(offset..offset + 6)?.strip_prefix(b"\\u")?;
        const_hex::decode_to_array(digits).ok().map(u16::from_be_bytes)
    };
    match bytes.get(1)? {
        b'n' => Some(('\n', 2)),
        b't' => Some(('\t', 2)),
        byte @ (b'"' | b'\\' | b'/') => Some((char::from(*byte), 2)),
        _ => {
            let code_units = std::iter::once(parse_code_unit(0)?).chain(parse_code_unit(6));
            let character = char::decode_utf16(code_units).next()?.ok()?;
            Some((character, 6 * character.len_utf16()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn match_is_found_at_every_chunk_boundary() {
        let cases = [
            ("MÜLLER 😀", r#"{"name":"Herr M\u00fcller \ud83d\ude00"}"#),
            ("οδυσσευς", "… ΟΔΥΣΣΕΥΣ …"),
            ("new", r"C:\new"),
            (r#"a "b""#, r#""A \"B\"""#),
        ];
        for (term, text) in cases {
            let mut matcher = TextMatcher::new(term).unwrap();
            for chunk_length in 1..=text.len() {
                matcher.reset_stream();
                assert!(text.as_bytes().chunks(chunk_length).any(|chunk| matcher.feed_chunk(chunk)), "{term}");
            }
            assert!(!matcher.is_match(b"other \\ text \xff \\u12"), "{term}");
        }
    }

    #[test]
    fn range_refers_to_the_original_text() {
        assert_eq!(TextMatcher::new(" ÉB ").unwrap().find_range("İİ aÉbc"), Some(6..9));
    }
}
