//! A JSON file of hand-off records outside any pack, and the unsigned members that are delivered with them.

use super::entry::Entry;
use super::envelope::Envelope;
use crate::crypto::ed25519::Verifier;
use crate::crypto::{Digest, compute_sha256};
use crate::input::WRAPPER_MEMBERS;
use crate::json::{Document, Value};
use crate::report::Side;
use crate::util::text::format_truncated_list;

/// The member of a request that contains the attachment. The message is in its sibling `body`.
const ATTACHMENT_MEMBER: &str = WRAPPER_MEMBERS[0];

/// What was delivered with one record. It is retained even if the record is a duplicate, since no signature covers it.
#[derive(Default)]
pub(crate) struct Delivery {
    /// Whether the record is, or is presented as, a sender's.
    pub(crate) is_attachment: bool,
    /// Each reason that the SDK rejects this delivery, as the predicate of a sentence about the file.
    pub(crate) errors: Vec<String>,
    pub(crate) run_envelopes: Vec<Envelope>,
    /// The content hashes that the verified run records commit to.
    pub(crate) run_content_hashes: Vec<Digest>,
    /// The wrapper's `body` in canonical form, if it is a JSON object.
    pub(crate) body: Option<Vec<u8>>,
}

/// An attachment's `sanning_handoff` is missing or is not 1.
pub(crate) struct UnsupportedVersion;

/// Reads the record at the top level of `root`, and each record under one of `WRAPPER_MEMBERS`.
pub(crate) fn read_deliveries(
    root: Value<'_>,
    verifier: &mut Verifier,
) -> Result<Vec<(Entry, Delivery)>, UnsupportedVersion> {
    let has_record =
        |value: Value<'_>| value.get_member("envelope").is_present() && value.get_member("event_record").is_present();
    let mut members: Vec<_> =
        WRAPPER_MEMBERS.into_iter().filter(|name| has_record(root.get_member(name))).map(Some).collect();
    if has_record(root) || members.is_empty() {
        members.insert(0, None);
    }
    members.into_iter().map(|member| read_delivery(root, member, verifier)).collect()
}

fn read_delivery(
    root: Value<'_>,
    member: Option<&str>,
    verifier: &mut Verifier,
) -> Result<(Entry, Delivery), UnsupportedVersion> {
    let value = member.map_or(root, |name| root.get_member(name));
    let entry = Entry::parse_detached(value, verifier);
    let side = entry.record.as_ref().and_then(|record| record.side);
    let expected_side = member.map(|name| if name == ATTACHMENT_MEMBER { Side::Sent } else { Side::Received });
    let (version, is_attachment) = (value.get_member("sanning_handoff"), expected_side.or(side) == Some(Side::Sent));
    if (is_attachment || version.is_present()) && version.as_i64() != Some(1) {
        return Err(UnsupportedVersion);
    }

    let mut delivery = Delivery { is_attachment, ..Delivery::default() };
    if let Some(name) = member.filter(|_| entry.get_verified_record().is_some() && side != expected_side) {
        let event_type = if is_attachment { "handoff.sent" } else { "handoff.received" };
        let prefix = if entry.has_agent_rules { "agent." } else { "" };
        delivery.errors.push(format!("has a record under \"{name}\" whose event_type is not {prefix}{event_type}"));
    }
    delivery.verify_run_records(value.get_member("run_records"), verifier);
    if member == Some(ATTACHMENT_MEMBER) && root.get_member("body").is_present() {
        delivery.verify_body(root.get_member("body"), &entry);
    }
    Ok((entry, delivery))
}

impl Delivery {
    fn verify_run_records(&mut self, run_records: Value<'_>, verifier: &mut Verifier) {
        if !run_records.is_array() && !run_records.is_null_or_absent() {
            self.errors.push("has a \"run_records\" that is not an array".to_owned());
        }
        let mut invalid_indices = Vec::new();
        for (index, run_record) in run_records.iter_items().enumerate() {
            let entry = Entry::parse_detached(run_record, verifier);
            if entry.get_verified_record().is_some() {
                self.run_content_hashes.extend(entry.commitment.get_hashes());
                self.run_envelopes.push(entry.envelope);
            } else {
                invalid_indices.push(index);
            }
        }
        if !invalid_indices.is_empty() {
            let paths = invalid_indices.into_iter().map(|index| format!("run_records[{index}]"));
            self.errors.push(format!("fails verification at {}", format_truncated_list(paths)));
        }
    }

    /// `body` is the wire text, or the message as the transport parsed it.
    fn verify_body(&mut self, body: Value<'_>, entry: &Entry) {
        self.body =
            body.as_str().map_or_else(|| canonicalize_object(body), |text| canonicalize_message(text.as_bytes()));
        let Some(handoff) = entry.get_verified_record().and_then(|signed| signed.record.get_valid_handoff()) else {
            return;
        };
        match &self.body {
            Some(bytes) if compute_sha256(bytes) == handoff.message_hash => {}
            Some(_) => self.errors.push("has a \"body\" that does not have the signed message_hash".to_owned()),
            None => self.errors.push("has a \"body\" that is not a strict JSON object".to_owned()),
        }
    }
}

/// Returns the bytes that a receiver hashes for `wire_bytes`, or `None` if they are not one strict JSON object.
pub(crate) fn canonicalize_message(wire_bytes: &[u8]) -> Option<Vec<u8>> {
    let json_bytes = wire_bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(wire_bytes);
    canonicalize_object(Document::parse_exact(json_bytes).ok()?.get_root())
}

fn canonicalize_object(value: Value<'_>) -> Option<Vec<u8>> {
    value.is_object().then(|| value.to_canonical().ok())?
}
