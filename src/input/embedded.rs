//! Detects evidence inside a saved e-mail or other text, such as Markdown, so that it is refused instead of ignored.
//!
//! Text is scanned line by line in bounded memory. MIME boundaries are not matched against their declarations: a part
//! ends at any line that could be a boundary, which also covers mbox files and forwarded messages.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use super::artifact_detector::ArtifactDetector;
use super::error::InputError;
use super::file_type::Encoding;
use crate::json::Document;
use crate::util::hex::decode_hex_array;

/// The number of bytes kept of one line, JSON object or MIME part. A longer one is examined by this prefix.
const MAX_BUFFER_BYTES: usize = 32 << 20;

/// Returns whether a decoded MIME part would be verified or refused if it were an input.
pub(super) type PartClassifier<'a> = &'a mut dyn FnMut(Vec<u8>) -> Result<bool, InputError>;

/// Whether `head` starts with an mbox separator or a header field, and has a field that is typical of e-mail.
pub(super) fn is_email(head: &[u8]) -> bool {
    const FIELD_NAMES: [&str; 6] = ["from", "received", "return-path", "delivered-to", "mime-version", "message-id"];
    let head = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start();
    let mut fields = head.split(|byte| *byte == b'\n').map(split_header_field).peekable();
    (head.starts_with(b"From ") || fields.peek().is_some_and(Option::is_some))
        && fields.flatten().any(|(name, _)| FIELD_NAMES.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes())))
}

fn split_header_field(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let (name, remainder) = line.split_at_checked(memchr::memchr(b':', line)?)?;
    let is_name = !name.is_empty() && name.iter().all(u8::is_ascii_graphic);
    is_name.then_some((name, remainder.get(1..)?.trim_ascii()))
}

/// Whether the `{` that starts `line_end` is followed by a member name or by the end of the line, unlike one in prose.
fn starts_json_object(line_end: &[u8]) -> bool {
    matches!(line_end.get(1..).unwrap_or_default().trim_ascii_start().first(), None | Some(b'"'))
}

fn append_within_limit(buffer: &mut Vec<u8>, bytes: &[u8]) {
    buffer.extend_from_slice(bytes.get(..MAX_BUFFER_BYTES.saturating_sub(buffer.len())).unwrap_or(bytes));
}

/// Reports embedded evidence as an `Err` from `feed_chunk` or `finish_scan`.
pub(super) struct EmbeddedEvidenceScanner<'a> {
    encoding: Encoding,
    line: Vec<u8>,
    json_object: Option<(ArtifactDetector, Vec<u8>)>,
    is_email: bool,
    mime_part: Option<MimePart>,
    classify_part: PartClassifier<'a>,
}

impl<'a> EmbeddedEvidenceScanner<'a> {
    pub(super) fn new(encoding: Encoding, is_email: bool, classify_part: PartClassifier<'a>) -> Self {
        let line = Vec::new();
        Self { encoding, line, json_object: None, is_email, mime_part: None, classify_part }
    }

    pub(super) fn feed_chunk(&mut self, bytes: &[u8]) -> Result<(), InputError> {
        if let Encoding::Utf16 { .. } = self.encoding {
            // Fences and JSON syntax are ASCII.
            let ascii_bytes: Vec<u8> = bytes.iter().copied().filter(|byte| matches!(byte, 1..0x80)).collect();
            return self.split_lines(&ascii_bytes);
        }
        self.split_lines(bytes)
    }

    pub(super) fn finish_scan(&mut self) -> Result<(), InputError> {
        self.split_lines(b"\n")?;
        self.finish_mime_part()
    }

    fn split_lines(&mut self, mut bytes: &[u8]) -> Result<(), InputError> {
        while let Some((line_end, remainder)) =
            memchr::memchr(b'\n', bytes).and_then(|index| bytes.split_at_checked(index + 1))
        {
            let mut line = std::mem::take(&mut self.line);
            append_within_limit(&mut line, line_end);
            if self.is_email {
                self.scan_mime_line(line.trim_ascii_end())?;
            }
            self.scan_text_line(&line)?;
            line.clear();
            (self.line, bytes) = (line, remainder);
        }
        append_within_limit(&mut self.line, bytes);
        Ok(())
    }

    fn scan_text_line(&mut self, line: &[u8]) -> Result<(), InputError> {
        // Skips indentation, block quote and list markers, and a byte order mark.
        let is_prefix = |byte: &&u8| matches!(byte, b' ' | b'\t' | b'>' | b'-' | b'*' | 0xef | 0xbb | 0xbf);
        let is_truncated = line.len() >= MAX_BUFFER_BYTES;
        let prefix_length = line.iter().take_while(is_prefix).count();
        let mut text = line.get(prefix_length..).unwrap_or_default();
        if text.starts_with(b"```") || text.starts_with(b"~~~") {
            self.json_object = None;
        }
        while !text.is_empty() {
            text = self.scan_json_object(text, is_truncated)?;
        }
        Ok(())
    }

    /// Continues the open object, or starts the first one in `text`. Returns the rest of `text` after that object.
    fn scan_json_object<'t>(&mut self, mut text: &'t [u8], is_truncated: bool) -> Result<&'t [u8], InputError> {
        if self.json_object.is_none() {
            let mut candidates = memchr::memchr_iter(b'{', text).filter_map(|index| text.get(index..));
            let Some(object_text) = candidates.find(|candidate| starts_json_object(candidate)) else { return Ok(&[]) };
            text = object_text;
        }
        let (detector, buffer) = self.json_object.get_or_insert_default();
        let remainder = detector.scan_bytes(text);
        append_within_limit(buffer, text.get(..text.len() - remainder.len()).unwrap_or_default());
        let (detection, is_truncated) = (detector.get_detection(), is_truncated || buffer.len() >= MAX_BUFFER_BYTES);
        if !detection.has_closed && !is_truncated {
            return Ok(remainder);
        }
        // An abridged example in documentation has the members of evidence, and is not valid JSON.
        let is_evidence =
            detection.get_artifact() != Ok(None) && (is_truncated || Document::parse_exact(buffer).is_ok());
        self.json_object = None;
        match (is_evidence, self.is_email) {
            (false, _) => Ok(remainder),
            (true, true) => Err(InputError::EvidenceInEmail),
            (true, false) => Err(InputError::EvidenceInText),
        }
    }

    fn scan_mime_line(&mut self, line: &[u8]) -> Result<(), InputError> {
        if self.mime_part.as_mut().is_some_and(|part| part.consume_line(line)) {
            return Ok(());
        }
        self.finish_mime_part()?;
        let field =
            split_header_field(line).filter(|(name, _)| name.eq_ignore_ascii_case(b"content-transfer-encoding"));
        self.mime_part = field.and_then(|(_, value)| MimePart::from_transfer_encoding(value));
        Ok(())
    }

    fn finish_mime_part(&mut self) -> Result<(), InputError> {
        let Some(part) = self.mime_part.take() else { return Ok(()) };
        if (self.classify_part)(part.decode_body())? { Err(InputError::EvidenceInEmail) } else { Ok(()) }
    }
}

/// A MIME part in base64 or quoted-printable, from its `Content-Transfer-Encoding` field on.
#[derive(Default)]
struct MimePart {
    is_base64: bool,
    is_in_body: bool,
    /// Whether the previous line ended in a quoted-printable soft line break.
    is_continuation: bool,
    /// The encoded body, without soft line breaks or base64 padding.
    body: Vec<u8>,
}

impl MimePart {
    fn from_transfer_encoding(name: &[u8]) -> Option<Self> {
        let is_base64 = name.eq_ignore_ascii_case(b"base64");
        (is_base64 || name.eq_ignore_ascii_case(b"quoted-printable")).then(|| Self { is_base64, ..Self::default() })
    }

    /// Returns `false` if `line` is past the end of the part.
    fn consume_line(&mut self, line: &[u8]) -> bool {
        if !self.is_in_body {
            self.is_in_body = line.is_empty();
        } else if self.is_base64 {
            let digits = line.split(|byte| *byte == b'=').next().unwrap_or_default();
            if !digits.iter().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')) {
                return false;
            }
            append_within_limit(&mut self.body, digits);
        } else {
            if !self.is_continuation && (line.starts_with(b"--") || line.starts_with(b"From ")) {
                return false;
            }
            let wrapped_text = line.strip_suffix(b"=");
            self.is_continuation = wrapped_text.is_some();
            append_within_limit(&mut self.body, wrapped_text.unwrap_or(line));
            append_within_limit(&mut self.body, if self.is_continuation { b"" } else { b"\n" });
        }
        true
    }

    fn decode_body(mut self) -> Vec<u8> {
        if !self.is_base64 {
            return decode_quoted_printable(&self.body);
        }
        let decoded_length = self.body.len() * 3 / 4;
        self.body.resize(self.body.len().next_multiple_of(4), b'A');
        let mut bytes = STANDARD.decode(&self.body).unwrap_or_default();
        bytes.truncate(decoded_length);
        bytes
    }
}

fn decode_quoted_printable(mut text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    while let Some((&byte, remainder)) = text.split_first() {
        let escape = remainder.split_at_checked(2).filter(|_| byte == b'=').and_then(|(digits, remainder)| {
            let [value] = decode_hex_array::<1>(str::from_utf8(digits).ok()?)?;
            Some((value, remainder))
        });
        let (value, remainder) = escape.unwrap_or((byte, remainder));
        bytes.push(value);
        text = remainder;
    }
    bytes
}
