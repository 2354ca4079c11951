//! Strict JSON and its canonical form (RFC 8785).
//!
//! No crate provides all of: rejection of duplicate keys, lone surrogates and `1e999` distinguished from syntax errors,
//! no recursion, and values that borrow from the text. A tree of owned values for one large bundle would use twice the
//! library's memory budget.

mod canonical;
pub mod format;
mod parser;

pub use canonical::{MAX_CANONICAL_DEPTH, NotCanonical};
pub use parser::{Error, MAX_DEPTH, MAX_VALUES};

/// The largest integer that every JSON parser represents exactly.
pub const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Absent,
    Null,
    True,
    False,
    Number,
    /// A string with no escapes; its range is in the text.
    Verbatim,
    /// A string with escapes; its range is in `Document::unescaped_text`.
    Unescaped,
    /// Like `Unescaped`, with U+FFFD in place of each lone surrogate.
    IllFormed,
    Array,
    /// Its nodes alternate name and value, in canonical order.
    Object,
}

/// A range of text for a scalar, or of `Document::nodes` for a container.
#[derive(Clone, Copy, Debug)]
struct Node {
    kind: Kind,
    start: u32,
    end: u32,
}

impl Node {
    const ABSENT: Self = Self { kind: Kind::Absent, start: 0, end: 0 };

    #[inline(always)]
    fn get_range(&self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Parsed JSON that borrows its text.
#[derive(Debug)]
pub struct Document<'a> {
    text: &'a str,
    unescaped_text: String,
    nodes: Vec<Node>,
    root: Node,
    depth: usize,
    has_lone_surrogate: bool,
}

impl<'a> Document<'a> {
    /// Parses `text`. Lone surrogates are accepted, since they may occur outside the signed part.
    pub fn parse_str(text: &'a str) -> Result<Self, Error> {
        parser::parse_document(text)
    }

    /// Parses bytes that are signed or hashed verbatim: UTF-8 only, no byte order mark, no lone surrogate.
    pub fn parse_exact(bytes: &'a [u8]) -> Result<Self, Error> {
        let text = std::str::from_utf8(bytes).map_err(|_| Error::NotUnicode)?;
        let document = Self::parse_str(text)?;
        if document.has_lone_surrogate { Err(Error::NotUnicode) } else { Ok(document) }
    }

    /// The top-level value.
    pub fn get_root(&self) -> Value<'_> {
        Value { document: self, node: &self.root }
    }

    /// How many containers deep the document nests.
    pub fn get_depth(&self) -> usize {
        self.depth
    }

    /// Whether some string escapes half of a surrogate pair alone.
    pub fn has_lone_surrogate(&self) -> bool {
        self.has_lone_surrogate
    }

    fn get_text(&self, node: &Node) -> &str {
        self.get_source(node).get(node.get_range()).unwrap_or_default()
    }

    /// Faster than `get_text`, which checks character boundaries.
    #[inline(always)]
    fn get_bytes(&self, node: &Node) -> &[u8] {
        self.get_source(node).as_bytes().get(node.get_range()).unwrap_or_default()
    }

    #[inline(always)]
    fn get_source(&self, node: &Node) -> &str {
        if matches!(node.kind, Kind::Unescaped | Kind::IllFormed) { &self.unescaped_text } else { self.text }
    }
}

/// A value in a [`Document`], or the absence of one, so that look-ups chain.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    document: &'a Document<'a>,
    node: &'a Node,
}

impl<'a> Value<'a> {
    /// The member called `name`; absent if there is none or this is not an object.
    pub fn get_member(self, name: &str) -> Self {
        let has_name =
            |key: &Node| key.get_range().len() == name.len() && self.document.get_bytes(key) == name.as_bytes();
        let member = self.get_pairs().iter().find(|[key, _]| has_name(key));
        self.with_node(member.map_or(&Node::ABSENT, |[_, value]| value))
    }

    /// The value at a dot-separated `path` of member names; absent if any of them is.
    pub fn get_path(self, path: &str) -> Self {
        path.split('.').fold(self, Self::get_member)
    }

    /// An object's members in canonical order; none for any other value.
    pub fn iter_members(self) -> impl ExactSizeIterator<Item = (&'a str, Self)> + Clone {
        self.get_pairs().iter().map(move |[name, value]| (self.document.get_text(name), self.with_node(value)))
    }

    /// An array's items; none for any other value.
    pub fn iter_items(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        self.get_children(Kind::Array).iter().map(move |node| self.with_node(node))
    }

    /// Whether there is a value here, `null` included.
    pub fn is_present(self) -> bool {
        self.node.kind != Kind::Absent
    }

    /// Whether this is absent or `null`.
    pub fn is_null_or_absent(self) -> bool {
        matches!(self.node.kind, Kind::Absent | Kind::Null)
    }

    /// Whether this is an object.
    pub fn is_object(self) -> bool {
        self.node.kind == Kind::Object
    }

    /// Whether this is an array.
    pub fn is_array(self) -> bool {
        self.node.kind == Kind::Array
    }

    /// The string, unescaped.
    pub fn as_str(self) -> Option<&'a str> {
        let is_string = matches!(self.node.kind, Kind::Verbatim | Kind::Unescaped | Kind::IllFormed);
        is_string.then(|| self.document.get_text(self.node))
    }

    /// The string, unless it is empty.
    pub fn as_non_empty_str(self) -> Option<&'a str> {
        self.as_str().filter(|text| !text.is_empty())
    }

    /// The boolean.
    pub fn as_bool(self) -> Option<bool> {
        matches!(self.node.kind, Kind::True | Kind::False).then_some(self.node.kind == Kind::True)
    }

    /// The number's source text.
    pub fn as_number_text(self) -> Option<&'a str> {
        (self.node.kind == Kind::Number).then(|| self.document.get_text(self.node))
    }

    /// The number as a double, which is infinite for `1e999`.
    pub fn as_f64(self) -> Option<f64> {
        self.as_number_text()?.parse().ok()
    }

    /// The number if it is a safe integer, in any notation: `3.0` and `3e0` are 3.
    pub fn as_i64(self) -> Option<i64> {
        let text = self.as_number_text()?;
        if canonical::is_short_integer(text.as_bytes()) {
            return text.parse().ok();
        }
        let number = self.as_f64()?;
        let truncated_value = number as i64;
        (truncated_value as f64 == number && truncated_value.unsigned_abs() <= MAX_SAFE_INTEGER as u64)
            .then_some(truncated_value)
    }

    /// The safe integer, unless it is negative.
    pub fn as_u64(self) -> Option<u64> {
        self.as_i64()?.try_into().ok()
    }

    fn with_node(self, node: &'a Node) -> Self {
        Self { document: self.document, node }
    }

    fn get_children(self, kind: Kind) -> &'a [Node] {
        if self.node.kind == kind { self.document.nodes.get(self.node.get_range()).unwrap_or_default() } else { &[] }
    }

    fn get_pairs(self) -> &'a [[Node; 2]] {
        self.get_children(Kind::Object).as_chunks().0
    }
}
