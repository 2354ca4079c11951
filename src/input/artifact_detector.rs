//! Detects the artifact type of a JSON file from the members of its top-level object, while streaming.
//!
//! Unlike the parser, it uses constant memory, so it accepts content of any size. It is also lenient, so that
//! malformed evidence reaches the parser that can report the specific error.

use borsh::{BorshDeserialize, BorshSerialize};

use super::Artifact;
use super::error::InputError;
use super::file_type::{Encoding, decode_utf16_unit};
use crate::json::Document;

/// Longer than any name or value in `MARKER_RULES`, even with every character escaped.
const MAX_STRING_BYTES: usize = 256;

/// The members of a request or response that may contain a hand-off record: an attachment, then a confirmation.
pub(crate) const WRAPPER_MEMBERS: [&str; 3] = ["sanning", "receivedRecord", "received_record"];

#[derive(Clone, Copy)]
enum Marker {
    SanningBundle,
    SanningBody,
    AgentProof,
    Envelope,
    EventRecord,
    GraphFormat,
    OtherGraphFormat,
    GraphRoot,
    Nodes,
    ArchiveFormat,
    H33Archive,
    SignedReport,
    CaseSection,
    CaseScope,
    OnChainHash,
    ReceiptHex,
    SubstrateHex,
}

/// A member name and a prefix of its string value. An empty name or prefix matches anything.
const MARKER_RULES: &[(&str, &str, Marker)] = &[
    ("spec_version", "sanning.evidence/", Marker::SanningBundle),
    ("spec_version", "sanning.agent.proof/", Marker::AgentProof),
    ("body_type", "sanning.", Marker::SanningBody),
    ("envelope", "", Marker::Envelope),
    ("event_record", "", Marker::EventRecord),
    ("format", "replay-graph/", Marker::OtherGraphFormat),
    ("format", "receipts-archive/", Marker::ArchiveFormat),
    ("graph_root", "", Marker::GraphRoot),
    ("nodes", "", Marker::Nodes),
    ("", "h33-receipts-archive", Marker::H33Archive),
    ("envelope_version", "h33-signed-verify-report/", Marker::SignedReport),
    ("signed_transcript", "", Marker::SignedReport),
    ("export_metadata", "", Marker::CaseSection),
    ("verifier_artifact_refs", "", Marker::CaseSection),
    ("substrate_bindings", "", Marker::CaseSection),
    ("tenant_id", "", Marker::CaseScope),
    ("case_id", "", Marker::CaseScope),
    ("on_chain_hash", "", Marker::OnChainHash),
    ("receipt_hex", "", Marker::ReceiptHex),
    ("substrate_hex", "", Marker::SubstrateHex),
];

/// What the bytes fed to a detector have shown so far.
#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Detection {
    marker_bits: u32,
    /// Whether the top-level object has ended.
    pub(super) has_closed: bool,
}

impl Detection {
    /// Whether further input cannot change the result.
    pub(super) fn is_conclusive(&self) -> bool {
        self.has_marker(Marker::SanningBundle)
    }

    /// Whether the top-level object has a `body_type` of Sanning's.
    pub(super) fn has_sanning_body(&self) -> bool {
        self.has_marker(Marker::SanningBody)
    }

    /// Returns the artifact type. Call it after the last chunk, or once `is_conclusive` returns true.
    pub(super) fn get_artifact(&self) -> Result<Option<Artifact>, InputError> {
        let has_marker = |marker| self.has_marker(marker);
        let receipt_markers = [Marker::OnChainHash, Marker::ReceiptHex, Marker::SubstrateHex].map(has_marker);
        let artifact = match () {
            () if self.is_conclusive() => return Ok(Some(Artifact::SanningBundle)),
            () if has_marker(Marker::AgentProof) => Artifact::AgentProof,
            () if has_marker(Marker::GraphFormat) => Artifact::ReplayGraph,
            () if has_marker(Marker::ArchiveFormat) => Artifact::ReceiptsArchive,
            () if has_marker(Marker::SignedReport) => Artifact::H33SignedReport,
            () if has_marker(Marker::CaseSection) && has_marker(Marker::CaseScope) => Artifact::H33CaseBundle,
            () if has_marker(Marker::H33Archive) => Artifact::H33Archive,
            () if has_marker(Marker::Envelope) && has_marker(Marker::EventRecord) => Artifact::HandoffRecord,
            () if receipt_markers.iter().filter(|is_present| **is_present).count() > 1 => Artifact::H33Receipt,
            // In a bundle with sorted members, `body_type` precedes `spec_version`.
            () if has_marker(Marker::SanningBody) && !self.has_closed => Artifact::SanningBundle,
            () if has_marker(Marker::OtherGraphFormat)
                || has_marker(Marker::GraphRoot) && has_marker(Marker::Nodes) =>
            {
                return Err(if self.has_closed { InputError::UnknownGraphFormat } else { InputError::Truncated });
            }
            () => return Ok(None),
        };
        if self.has_closed { Ok(Some(artifact)) } else { Err(InputError::Truncated) }
    }

    fn has_marker(&self, marker: Marker) -> bool {
        self.marker_bits & (1 << marker as u32) != 0
    }
}

#[derive(Default)]
pub(super) struct ArtifactDetector {
    encoding: Encoding,
    /// The first byte of a UTF-16 code unit that was split across chunks.
    pending_byte: Option<u8>,
    depth: usize,
    is_in_string: bool,
    is_in_escape: bool,
    /// The most recent string of the top-level object, still escaped, with its opening quote.
    string_buffer: Vec<u8>,
    /// The name of the member whose value comes next.
    member_name: Option<String>,
    /// Whether the current top-level member is one of `WRAPPER_MEMBERS`.
    is_in_wrapper: bool,
    detection: Detection,
}

impl ArtifactDetector {
    pub(super) fn new(encoding: Encoding) -> Self {
        Self { encoding, ..Self::default() }
    }

    pub(super) fn feed_chunk(&mut self, bytes: &[u8]) {
        let Encoding::Utf16 { is_big_endian } = self.encoding else {
            self.scan_bytes(bytes);
            return;
        };
        let narrow_code_unit = |byte: &u8| {
            let Some(first_byte) = self.pending_byte.take() else {
                self.pending_byte = Some(*byte);
                return None;
            };
            Some(u8::try_from(decode_utf16_unit([first_byte, *byte], is_big_endian)).unwrap_or(b'?'))
        };
        let narrowed_bytes: Vec<u8> = bytes.iter().filter_map(narrow_code_unit).collect();
        self.scan_bytes(&narrowed_bytes);
    }

    pub(super) fn get_detection(&self) -> Detection {
        self.detection
    }

    /// Scans UTF-8, and returns the part of `bytes` after the end of the top-level object.
    pub(super) fn scan_bytes<'a>(&mut self, mut bytes: &'a [u8]) -> &'a [u8] {
        while let Some((&byte, remainder)) = bytes.split_first().filter(|_| !self.detection.has_closed) {
            if self.is_in_string {
                bytes = self.scan_string(bytes);
                continue;
            }
            bytes = remainder;
            match byte {
                b'"' => {
                    self.is_in_string = true;
                    self.string_buffer.clear();
                    self.append_to_string(b"\"");
                }
                b':' if self.depth == 2 && self.is_in_wrapper => self.mark_wrapped_member(),
                b'{' | b'[' => {
                    if self.depth == 1 {
                        self.is_in_wrapper =
                            self.member_name.as_deref().is_some_and(|name| WRAPPER_MEMBERS.contains(&name));
                    }
                    self.depth += 1;
                }
                b'}' | b']' => {
                    self.depth = self.depth.saturating_sub(1);
                    self.detection.has_closed = self.depth == 0;
                }
                b',' => self.member_name = None,
                _ => {}
            }
        }
        bytes
    }

    /// Consumes `bytes` up to the next quote or backslash, and returns the remainder.
    fn scan_string<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        let is_escaped = std::mem::take(&mut self.is_in_escape);
        let delimiter_index = if is_escaped { Some(0) } else { memchr::memchr2(b'"', b'\\', bytes) };
        let (consumed_bytes, remainder) = delimiter_index
            .and_then(|delimiter_index| bytes.split_at_checked(delimiter_index + 1))
            .unwrap_or((bytes, &[]));
        self.append_to_string(consumed_bytes);
        match consumed_bytes.last() {
            Some(b'\\') if !is_escaped => self.is_in_escape = true,
            Some(b'"') if !is_escaped => self.end_string(),
            _ => {}
        }
        remainder
    }

    /// Counts `envelope` and `event_record` inside a wrapper as if they were top-level members.
    fn mark_wrapped_member(&mut self) {
        match Document::parse_exact(&self.string_buffer).as_ref().ok().and_then(|document| document.get_root().as_str())
        {
            Some("envelope") => self.detection.marker_bits |= 1 << Marker::Envelope as u32,
            Some("event_record") => self.detection.marker_bits |= 1 << Marker::EventRecord as u32,
            _ => {}
        }
    }

    fn append_to_string(&mut self, bytes: &[u8]) {
        if self.depth == 1 || self.depth == 2 && self.is_in_wrapper {
            self.string_buffer.extend(bytes.iter().take(MAX_STRING_BYTES.saturating_sub(self.string_buffer.len())));
        }
    }

    fn end_string(&mut self) {
        self.is_in_string = false;
        if self.depth != 1 {
            return;
        }
        let document = Document::parse_exact(&self.string_buffer);
        let string = document.as_ref().ok().and_then(|document| document.get_root().as_str()).unwrap_or_default();
        let member_name = self.member_name.take();
        let (name, value) = member_name.as_deref().map_or((string, ""), |name| (name, string));
        for (rule_name, value_prefix, marker) in MARKER_RULES {
            if (rule_name.is_empty() || name == *rule_name) && value.starts_with(value_prefix) {
                self.detection.marker_bits |= 1 << *marker as u32;
            }
        }
        if (name, value) == ("format", "replay-graph/1") {
            self.detection.marker_bits |= 1 << Marker::GraphFormat as u32;
        }
        self.member_name = member_name.is_none().then(|| string.to_owned());
    }
}
