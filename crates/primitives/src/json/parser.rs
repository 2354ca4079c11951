//! An iterative parser. It uses an explicit stack, so deep nesting cannot overflow the call stack.

use std::cmp::Ordering;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Document, Kind, Node};

/// The maximum nesting depth. Sanning sets no limit for a record; this one only bounds memory use.
pub const MAX_DEPTH: usize = 65_536;

/// The maximum number of values. A parsed value uses up to 24 bytes, and may take only 2 bytes of text.
pub const MAX_VALUES: usize = 40_000_000;

/// A bundle has about one node per 38 bytes, so reserving one per 32 avoids a copy of the nodes at peak memory.
const TEXT_BYTES_PER_RESERVED_NODE: usize = 32;

/// The reason that input is not strict JSON.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, BorshSerialize, BorshDeserialize)]
pub enum Error {
    /// The text breaks JSON's grammar at this byte offset.
    #[error("it breaks JSON's grammar at byte {0}")]
    Syntax(usize),
    /// The text ends inside a value.
    #[error("it is cut short")]
    UnexpectedEof,
    /// An object has this key twice, so parsers could disagree on its value.
    #[error("one object has the member \"{0:.64}\" twice")]
    DuplicateKey(String),
    /// The bytes are not UTF-8, or a string contains a lone surrogate.
    #[error("it is not well-formed Unicode text")]
    NotUnicode,
    /// Containers nest deeper than [`MAX_DEPTH`].
    #[error("it nests deeper than {MAX_DEPTH} levels")]
    TooDeep,
    /// The text has more than [`MAX_VALUES`] values.
    #[error("it has more than {MAX_VALUES} values")]
    TooManyValues,
    /// The text is 4 GiB or longer.
    #[error("it is 4 GiB or longer")]
    TooLong,
}

pub(super) fn parse_document(text: &str) -> Result<Document<'_>, Error> {
    u32::try_from(text.len()).map_err(|_| Error::TooLong)?;
    let node_capacity = if text.starts_with('"') { 0 } else { 64 + text.len() / TEXT_BYTES_PER_RESERVED_NODE };
    let document = Document {
        text,
        unescaped_text: String::new(),
        nodes: Vec::with_capacity(node_capacity),
        root: Node::ABSENT,
        depth: 0,
        has_lone_surrogate: false,
    };
    let pending_nodes = Vec::with_capacity(node_capacity.min(64));
    let mut parser = Parser { document, offset: 0, pending_nodes, open_containers: Vec::new() };
    parser.document.root = parser.parse_root()?;
    match parser.peek_token() {
        None => Ok(parser.document),
        Some(_) => Err(parser.build_syntax_error()),
    }
}

struct Parser<'a> {
    document: Document<'a>,
    offset: usize,
    /// The children read so far of every open container.
    pending_nodes: Vec<Node>,
    /// Each open container's kind, and the index of its first child in `pending_nodes`.
    open_containers: Vec<(Kind, usize)>,
}

impl<'a> Parser<'a> {
    fn parse_root(&mut self) -> Result<Node, Error> {
        for _ in 0..MAX_VALUES {
            let Some(mut value) = self.begin_value()? else { continue };
            loop {
                let Some(&(kind, _)) = self.open_containers.last() else { return Ok(value) };
                self.pending_nodes.push(value);
                if self.consume_token(b',') {
                    self.begin_child(kind)?;
                    break;
                }
                self.expect_token(get_closing_bracket(kind))?;
                value = self.close_container()?;
            }
        }
        Err(Error::TooManyValues)
    }

    /// Reads a whole value, or opens a container that has children and returns `None`.
    fn begin_value(&mut self) -> Result<Option<Node>, Error> {
        let kind = match self.peek_token() {
            Some(b'{') => Kind::Object,
            Some(b'[') => Kind::Array,
            Some(b'"') => return self.parse_string().map(Some),
            Some(b't') => return self.parse_literal("true", Kind::True).map(Some),
            Some(b'f') => return self.parse_literal("false", Kind::False).map(Some),
            Some(b'n') => return self.parse_literal("null", Kind::Null).map(Some),
            _ => return self.parse_number().map(Some),
        };
        if self.open_containers.len() == MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        self.offset += 1;
        self.open_containers.push((kind, self.pending_nodes.len()));
        self.document.depth = self.document.depth.max(self.open_containers.len());
        if self.consume_token(get_closing_bracket(kind)) {
            return self.close_container().map(Some);
        }
        self.begin_child(kind)?;
        Ok(None)
    }

    fn begin_child(&mut self, container: Kind) -> Result<(), Error> {
        if container == Kind::Object {
            if self.peek_token() != Some(b'"') {
                return Err(self.build_syntax_error());
            }
            let name = self.parse_string()?;
            self.pending_nodes.push(name);
            self.expect_token(b':')?;
        }
        Ok(())
    }

    fn close_container(&mut self) -> Result<Node, Error> {
        let (kind, first_child_index) = self.open_containers.pop().ok_or(Error::Syntax(self.offset))?;
        let children = self.pending_nodes.get_mut(first_child_index..).unwrap_or_default();
        if kind == Kind::Object {
            sort_members(&self.document, children.as_chunks_mut().0)?;
        }
        let start = self.document.nodes.len();
        if self.document.nodes.capacity() - start < children.len() {
            self.document.nodes.reserve_exact(children.len() + start / 4);
        }
        self.document.nodes.extend_from_slice(children);
        self.pending_nodes.truncate(first_child_index);
        Ok(build_node(kind, start, self.document.nodes.len()))
    }

    fn parse_literal(&mut self, keyword: &str, kind: Kind) -> Result<Node, Error> {
        for expected_byte in keyword.bytes() {
            self.consume_byte_if(|byte| byte == expected_byte).ok_or_else(|| self.build_syntax_error())?;
        }
        Ok(build_node(kind, 0, 0))
    }

    fn parse_number(&mut self) -> Result<Node, Error> {
        let start = self.offset;
        self.consume_byte_if(|byte| byte == b'-');
        if !self.consume_byte_if(|byte| byte == b'0') {
            self.skip_digits()?;
        }
        if self.consume_byte_if(|byte| byte == b'.') {
            self.skip_digits()?;
        }
        if self.consume_byte_if(|byte| matches!(byte, b'e' | b'E')) {
            self.consume_byte_if(|byte| matches!(byte, b'+' | b'-'));
            self.skip_digits()?;
        }
        Ok(build_node(Kind::Number, start, self.offset))
    }

    fn skip_digits(&mut self) -> Result<(), Error> {
        let start = self.offset;
        while self.consume_byte_if(|byte| byte.is_ascii_digit()) {}
        (self.offset > start).ok_or_else(|| self.build_syntax_error())
    }

    fn parse_string(&mut self) -> Result<Node, Error> {
        self.offset += 1;
        let start = self.offset;
        let mut segment = self.read_plain_segment();
        if self.consume_byte_if(|byte| byte == b'"') {
            return Ok(build_node(Kind::Verbatim, start, start + segment.len()));
        }
        let (start, mut kind) = (self.document.unescaped_text.len(), Kind::Unescaped);
        loop {
            self.document.unescaped_text.push_str(segment);
            if self.consume_byte_if(|byte| byte == b'"') {
                return Ok(build_node(kind, start, self.document.unescaped_text.len()));
            }
            let character = self.parse_escape()?.unwrap_or_else(|| {
                kind = Kind::IllFormed;
                self.document.has_lone_surrogate = true;
                char::REPLACEMENT_CHARACTER
            });
            self.document.unescaped_text.push(character);
            segment = self.read_plain_segment();
        }
    }

    fn read_plain_segment(&mut self) -> &'a str {
        let start = self.offset;
        self.offset += count_plain_bytes(self.get_remaining_bytes());
        self.document.text.get(start..self.offset).unwrap_or_default()
    }

    /// Reads one escape; `None` is a lone surrogate.
    fn parse_escape(&mut self) -> Result<Option<char>, Error> {
        if !self.consume_byte_if(|byte| byte == b'\\') {
            return Err(self.build_syntax_error());
        }
        let character = match self.peek_byte() {
            Some(byte @ (b'"' | b'\\' | b'/')) => char::from(byte),
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'u') => return self.parse_unicode_escape(),
            _ => return Err(self.build_syntax_error()),
        };
        self.offset += 1;
        Ok(Some(character))
    }

    fn parse_unicode_escape(&mut self) -> Result<Option<char>, Error> {
        let first_unit = self.parse_code_unit()?;
        if (0xD800..0xDC00).contains(&first_unit) && self.get_remaining_bytes().starts_with(b"\\u") {
            let saved_offset = self.offset;
            self.offset += 1;
            if let Some(Ok(character)) = char::decode_utf16([first_unit, self.parse_code_unit()?]).next() {
                return Ok(Some(character));
            }
            self.offset = saved_offset;
        }
        Ok(char::from_u32(first_unit.into()))
    }

    /// Reads `u` and four hex digits.
    fn parse_code_unit(&mut self) -> Result<u16, Error> {
        let digits = self.get_remaining_bytes().get(1..5).ok_or(Error::UnexpectedEof)?;
        let append_digit = |unit: u16, byte: &u8| Some(unit << 4 | char::from(*byte).to_digit(16)? as u16);
        let unit = digits.iter().try_fold(0, append_digit).ok_or(Error::Syntax(self.offset))?;
        self.offset += 5;
        Ok(unit)
    }

    fn get_remaining_bytes(&self) -> &'a [u8] {
        self.document.text.as_bytes().get(self.offset..).unwrap_or_default()
    }

    #[inline(always)]
    fn peek_byte(&self) -> Option<u8> {
        self.document.text.as_bytes().get(self.offset).copied()
    }

    #[inline(always)]
    fn consume_byte_if(&mut self, predicate: impl Fn(u8) -> bool) -> bool {
        let is_match = self.peek_byte().is_some_and(predicate);
        self.offset += usize::from(is_match);
        is_match
    }

    #[inline(always)]
    fn peek_token(&mut self) -> Option<u8> {
        while let Some(b' ' | b'\n' | b'\r' | b'\t') = self.peek_byte() {
            self.offset += 1;
        }
        self.peek_byte()
    }

    #[inline(always)]
    fn consume_token(&mut self, token: u8) -> bool {
        self.peek_token();
        self.consume_byte_if(|byte| byte == token)
    }

    fn expect_token(&mut self, token: u8) -> Result<(), Error> {
        self.consume_token(token).ok_or_else(|| self.build_syntax_error())
    }

    fn build_syntax_error(&self) -> Error {
        self.peek_byte().map_or(Error::UnexpectedEof, |_| Error::Syntax(self.offset))
    }
}

/// Offsets fit in `u32`: `parse_document` rejects longer text, and each node or unescaped byte consumes at least one
/// input byte.
fn build_node(kind: Kind, start: usize, end: usize) -> Node {
    Node { kind, start: start as u32, end: end as u32 }
}

fn get_closing_bracket(container: Kind) -> u8 {
    if container == Kind::Object { b'}' } else { b']' }
}

/// How many leading bytes are neither a quote, a backslash nor a control character.
/// It tests eight at a time, because most of a bundle is long hex strings.
pub(super) fn count_plain_bytes(bytes: &[u8]) -> usize {
    const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);
    let mask_bytes_below =
        |word: u64, limit: u8| word.wrapping_sub(LOW_BITS * u64::from(limit)) & !word & (LOW_BITS << 7);
    let mask_bytes_equal = |word: u64, byte: u8| mask_bytes_below(word ^ (LOW_BITS * u64::from(byte)), 1);
    let (words, tail) = bytes.as_chunks::<8>();
    let mut length = 0;
    for word in words {
        let word = u64::from_le_bytes(*word);
        let special_mask = mask_bytes_below(word, b' ') | mask_bytes_equal(word, b'"') | mask_bytes_equal(word, b'\\');
        if special_mask != 0 {
            return length + special_mask.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length + tail.iter().take_while(|byte| !matches!(byte, ..b' ' | b'"' | b'\\')).count()
}

fn sort_members(document: &Document<'_>, members: &mut [[Node; 2]]) -> Result<(), Error> {
    let compare_names =
        |[a, _]: &[Node; 2], [b, _]: &[Node; 2]| compare_utf16(document.get_bytes(a), document.get_bytes(b));
    if members.is_sorted_by(|a, b| compare_names(a, b).is_lt()) {
        return Ok(());
    }
    members.sort_unstable_by(compare_names);
    match members.array_windows().find(|[a, b]| compare_names(a, b).is_eq()) {
        Some([[name, _], _]) => Err(Error::DuplicateKey(document.get_text(name).to_owned())),
        None => Ok(()),
    }
}

/// UTF-16 order is byte order, except that U+E000 to U+FFFF (lead bytes EE and EF) follow the astral planes.
fn compare_utf16(a: &[u8], b: &[u8]) -> Ordering {
    let get_rank = |byte: u8| if matches!(byte, 0xEE | 0xEF) { byte + 0x10 } else { byte };
    match a.iter().zip(b).find(|(x, y)| x != y) {
        Some((x, y)) => get_rank(*x).cmp(&get_rank(*y)),
        None => a.len().cmp(&b.len()),
    }
}
