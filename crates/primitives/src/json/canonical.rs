//! RFC 8785, streamed, so that a large bundle is hashed without a second copy of it.

use super::parser::count_plain_bytes;
use super::{Kind, Node, Value};

/// Sanning's bound on nesting in anything canonicalised. It also bounds the recursion below.
pub const MAX_CANONICAL_DEPTH: usize = 128;

/// Hashers are much faster on a few large writes than on many small ones.
const CHUNK_BYTES: usize = 32 * 1024;

/// The value has no canonical form: it is absent, too deep, or contains a lone surrogate or an infinite number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotCanonical;

impl Value<'_> {
    /// The canonical form.
    pub fn to_canonical(self) -> Result<Vec<u8>, NotCanonical> {
        let mut bytes = Vec::new();
        self.stream_canonical(&mut |chunk| bytes.extend_from_slice(chunk))?;
        Ok(bytes)
    }

    /// Writes the canonical form to `sink` in chunks.
    pub fn stream_canonical(self, sink: &mut dyn FnMut(&[u8])) -> Result<(), NotCanonical> {
        self.stream_canonical_with_member(&[], None, &mut |chunk, _| sink(chunk))
    }

    /// Like `stream_canonical`, without the top-level members in `omitted_names`. `sink` also receives whether the
    /// chunk is part of the value of the top-level member `marked_name`, so that one pass gives both canonical forms.
    pub fn stream_canonical_with_member(
        self,
        omitted_names: &[&str],
        marked_name: Option<&str>,
        sink: &mut dyn FnMut(&[u8], bool),
    ) -> Result<(), NotCanonical> {
        let buffer = Vec::with_capacity(1024);
        let mut writer = CanonicalWriter { buffer, omitted_names, marked_name, is_marked: false, sink };
        writer.write_value(self, 0)?;
        writer.flush_buffer();
        Ok(())
    }
}

struct CanonicalWriter<'a> {
    buffer: Vec<u8>,
    omitted_names: &'a [&'a str],
    marked_name: Option<&'a str>,
    /// Whether `buffer` is part of the value of `marked_name`.
    is_marked: bool,
    sink: &'a mut dyn FnMut(&[u8], bool),
}

impl CanonicalWriter<'_> {
    fn flush_buffer(&mut self) {
        (self.sink)(&self.buffer, self.is_marked);
        self.buffer.clear();
    }

    fn write_value(&mut self, value: Value<'_>, depth: usize) -> Result<(), NotCanonical> {
        if self.buffer.len() >= CHUNK_BYTES {
            self.flush_buffer();
        }
        match value.node.kind {
            Kind::Absent | Kind::IllFormed => return Err(NotCanonical),
            Kind::Array | Kind::Object if depth == MAX_CANONICAL_DEPTH => return Err(NotCanonical),
            Kind::Null => self.write_str("null"),
            Kind::True => self.write_str("true"),
            Kind::False => self.write_str("false"),
            Kind::Number if is_short_integer(value.document.get_bytes(value.node)) => {
                self.buffer.extend_from_slice(value.document.get_bytes(value.node));
            }
            Kind::Number => {
                let number = value.as_f64().filter(|number| number.is_finite()).ok_or(NotCanonical)?;
                self.write_str(ryu_js::Buffer::new().format_finite(number));
            }
            Kind::Verbatim => {
                let quoted_range = (value.node.start as usize).saturating_sub(1)..value.node.end as usize + 1;
                self.buffer.extend_from_slice(value.document.text.as_bytes().get(quoted_range).unwrap_or_default());
            }
            Kind::Unescaped => self.write_escaped(value.document.get_bytes(value.node)),
            Kind::Array => {
                self.buffer.push(b'[');
                for (index, item) in value.iter_items().enumerate() {
                    self.write_separator(index);
                    self.write_value(item, depth + 1)?;
                }
                self.buffer.push(b']');
            }
            Kind::Object => {
                let (omitted_names, marked_name) =
                    if depth == 0 { (self.omitted_names, self.marked_name) } else { Default::default() };
                let is_included = |[name, _]: &&[Node; 2]| {
                    omitted_names.is_empty() || !omitted_names.contains(&value.document.get_text(name))
                };
                self.buffer.push(b'{');
                for (index, [name, member]) in value.get_pairs().iter().filter(is_included).enumerate() {
                    self.write_separator(index);
                    self.write_value(value.with_node(name), depth)?;
                    self.buffer.push(b':');
                    let is_marked = marked_name.is_some_and(|marked_name| marked_name == value.document.get_text(name));
                    self.toggle_mark_if(is_marked);
                    self.write_value(value.with_node(member), depth + 1)?;
                    self.toggle_mark_if(is_marked);
                }
                self.buffer.push(b'}');
            }
        }
        Ok(())
    }

    fn toggle_mark_if(&mut self, should_toggle: bool) {
        if should_toggle {
            self.flush_buffer();
            self.is_marked = !self.is_marked;
        }
    }

    fn write_escaped(&mut self, mut text: &[u8]) {
        self.buffer.push(b'"');
        while let Some((plain_bytes, [special_byte, rest @ ..])) = text.split_at_checked(count_plain_bytes(text)) {
            self.buffer.extend_from_slice(plain_bytes);
            match special_byte {
                b'"' => self.write_str("\\\""),
                b'\\' => self.write_str("\\\\"),
                0x08 => self.write_str("\\b"),
                0x0c => self.write_str("\\f"),
                b'\n' => self.write_str("\\n"),
                b'\r' => self.write_str("\\r"),
                b'\t' => self.write_str("\\t"),
                control => self.write_str(&format!("\\u{control:04x}")),
            }
            text = rest;
        }
        self.buffer.extend_from_slice(text);
        self.buffer.push(b'"');
    }

    fn write_separator(&mut self, index: usize) {
        if index > 0 {
            self.buffer.push(b',');
        }
    }

    fn write_str(&mut self, text: &str) {
        self.buffer.extend_from_slice(text.as_bytes());
    }
}

/// An `f64` represents any 15 digits exactly, and JSON forbids leading zeros, so such a number is already canonical.
pub(super) fn is_short_integer(number: &[u8]) -> bool {
    number.len() <= 15 && number.iter().all(u8::is_ascii_digit)
}
