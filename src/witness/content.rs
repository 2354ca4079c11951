//! Hashes and classifies the bytes obtained for a witness.

use crate::crypto::{Digest, compute_sha256};
use crate::input::decode_text;
use crate::json::Document;
use crate::report::{Hex32, Witness, WitnessAnswer, WitnessStatus};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ContentKind {
    /// A complete JSON object with the members of a stamp or a checkpoint envelope.
    Anchor,
    /// Nothing, or HTML, which is what a proxy, a login page or a server that is no gateway returns.
    EmptyOrMarkup,
    Other,
}

pub(super) struct Content {
    raw_hash: Digest,
    /// The hash of the canonical JSON, which a gateway, a browser or a shell may have reformatted or re-encoded.
    pub(super) canonical_hash: Option<Digest>,
    pub(super) kind: ContentKind,
}

impl Content {
    pub(super) fn from_bytes(bytes: Vec<u8>) -> Self {
        let raw_hash = compute_sha256(&bytes);
        let text = decode_text(bytes);
        let document = text.as_deref().and_then(|text| Document::parse_str(text).ok());
        let root = document.as_ref().map(Document::get_root);
        let has_member = |name| root.is_some_and(|root| root.get_member(name).is_present());
        let kind = match text.as_deref().map(str::trim_start) {
            _ if has_member("stamp_version") || has_member("payload_hash") => ContentKind::Anchor,
            Some(text) if text.is_empty() || text.starts_with('<') => ContentKind::EmptyOrMarkup,
            _ => ContentKind::Other,
        };
        let canonical_hash = root.and_then(|root| root.to_canonical().ok()).map(|bytes| compute_sha256(&bytes));
        Self { raw_hash, canonical_hash, kind }
    }

    /// Compares this content with `witness`. If they differ and `doubt` is set, the result is `NotChecked` with `doubt`.
    pub(super) fn build_answer(&self, witness: &Witness, source: &str, doubt: Option<&str>) -> WitnessAnswer {
        let (status, detail) = match doubt {
            _ if self.canonical_hash == Some(witness.sha256.0) => {
                (WitnessStatus::Confirmed, "It holds the stamp.".to_owned())
            }
            Some(doubt) => (WitnessStatus::NotChecked, doubt.to_owned()),
            None => (WitnessStatus::Differs, format!("It holds other bytes, with SHA-256 {}.", Hex32(self.raw_hash))),
        };
        WitnessAnswer { source: source.to_owned(), status, detail }
    }
}
