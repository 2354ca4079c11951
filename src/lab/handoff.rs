//! Sending and receiving a message, so that each side ends with a signed record of it.

use std::str::FromStr;

use serde_json::{Value, json};

use super::agent::validate_sequence;
use super::confirm::verify_detached_record;
use super::format::set_part_counts;
use super::json_pointer::{compute_sha256_hex, get_value_at, set_value_at, to_canonical};
use super::{Agent, Record, RecordFormat, Refused};
use crate::crypto::compute_sha256;
use crate::json::MAX_SAFE_INTEGER;
use crate::report::{Hex32, Side};
use crate::sanning::parse::delivery::canonicalize_message;

const PROTOCOL: &str = "a2a/1.0.0";
const MAX_CONTENT_TYPE_LENGTH: usize = 128;
pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The receiver's outcome for a message. There is no default, so that a record never claims an unstated outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The receiver accepted the message.
    Accepted,
    /// The receiver declined the message.
    Rejected,
    /// The receiver could not process the message.
    Failed,
}

impl Outcome {
    /// Returns the value of `event.outcome`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Rejected => "rejected",
            Self::Failed => "failed",
        }
    }
}

impl FromStr for Outcome {
    type Err = Refused;

    fn from_str(text: &str) -> Result<Self, Refused> {
        let outcomes = [Self::Accepted, Self::Rejected, Self::Failed];
        outcomes.into_iter().find(|outcome| outcome.as_str() == text).ok_or(Refused::OutcomeRequired)
    }
}

/// Options for [`Agent::send_with_options`].
#[derive(Clone, Debug, Default)]
pub struct SendOptions {
    /// Overrides the sequence number, without advancing the agent's counter.
    pub sequence: Option<u64>,
    /// The hash of the message that this one answers.
    pub in_reply_to: Option<Hex32>,
    /// Overrides the default, `application/json`.
    pub content_type: Option<String>,
    /// A serialization of the message to transmit instead of the canonical form.
    pub wire: Option<Vec<u8>>,
}

/// Options for [`Agent::receive_with_options`].
#[derive(Clone, Debug, Default)]
pub struct ReceiveOptions {
    /// If set, a message signed by any other key is refused.
    pub expected_sender: Option<Hex32>,
    /// The hash of the message that this one answers.
    pub in_reply_to: Option<Hex32>,
}

/// The result of sending a message.
#[derive(Clone, Debug)]
pub struct SentMessage {
    /// The sender's record, transmitted with the message.
    pub attachment: Value,
    /// The transmitted bytes of the message.
    pub wire: Vec<u8>,
    /// SHA-256 of the canonical message.
    pub message_hash: Hex32,
    /// The sender's sequence number.
    pub sequence: u64,
}

/// A received message whose hash matches the sender's record.
#[derive(Clone, Debug)]
pub struct ReceivedMessage {
    /// The canonical message, which the records commit to, regardless of its serialization on the wire.
    pub message: Vec<u8>,
    /// The key that signed the attachment.
    pub sender: Hex32,
    /// The receiver's record, to be sent back for [`confirm`](super::confirm()).
    pub confirmation: Value,
}

/// Describes a file for a message's `parts`. The file is transmitted separately.
pub fn file_part(content: &[u8], media_type: &str, name: Option<&str>) -> Value {
    let mut part = json!({
        "kind": "file",
        "media_type": media_type,
        "content_hash": compute_sha256_hex(content),
        "content_length": content.len(),
    });
    if let Some(name) = name {
        set_value_at(&mut part, "/name", name);
    }
    part
}

impl Agent {
    /// Signs a record of sending `message` to `receiver_key`, with the next sequence number.
    pub fn send(&mut self, receiver_key: Hex32, message: &Value) -> Result<SentMessage, Refused> {
        self.send_with_options(receiver_key, message, SendOptions::default())
    }

    /// Like [`send`](Self::send), with `options`. A refusal writes no record and consumes no sequence number.
    pub fn send_with_options(
        &mut self,
        receiver_key: Hex32,
        message: &Value,
        options: SendOptions,
    ) -> Result<SentMessage, Refused> {
        let content_type = options.content_type.as_deref().unwrap_or("application/json");
        if !(1..=MAX_CONTENT_TYPE_LENGTH).contains(&content_type.chars().count()) {
            return Err(Refused::ContentType);
        }
        let content = to_canonical(message).filter(|_| message.is_object()).ok_or(Refused::NotAMessage)?;
        if let Some(number) = find_unsafe_integer(message) {
            return Err(Refused::UnsafeInteger(number.to_string()));
        }
        if options.wire.as_deref().is_some_and(|wire| canonicalize_message(wire).as_ref() != Some(&content)) {
            return Err(Refused::WireDiffers);
        }
        let sequence = validate_sequence(options.sequence.unwrap_or(self.next_sequence))?;
        self.next_sequence += u64::from(options.sequence.is_none());

        let (message_hash, wire) = (Hex32(compute_sha256(&content)), options.wire.unwrap_or_else(|| content.clone()));
        let fields = HandoffFields {
            counterparty: receiver_key,
            sequence,
            content_type,
            in_reply_to: options.in_reply_to,
            outcome: None,
        };
        let mut attachment = self.record_handoff(&fields, content, &wire).to_detached();
        set_value_at(&mut attachment, "/sanning_handoff", 1);
        Ok(SentMessage { attachment, wire, message_hash, sequence })
    }

    /// Verifies `wire` against `attachment`, and signs a record of the received message.
    pub fn receive(&mut self, attachment: &Value, wire: &[u8], outcome: Outcome) -> Result<ReceivedMessage, Refused> {
        self.receive_with_options(attachment, wire, outcome, &ReceiveOptions::default())
    }

    /// As [`receive`](Self::receive), with options.
    pub fn receive_with_options(
        &mut self,
        attachment: &Value,
        wire: &[u8],
        outcome: Outcome,
        options: &ReceiveOptions,
    ) -> Result<ReceivedMessage, Refused> {
        if get_value_at(attachment, "/sanning_handoff").as_f64() != Some(1.0) {
            return Err(Refused::NotAnAttachment);
        }
        let detached_record = verify_detached_record(attachment)?;
        for run_record in get_value_at(attachment, "/run_records").as_array().into_iter().flatten() {
            verify_detached_record(run_record)?;
        }
        if options.expected_sender.is_some_and(|expected_sender| expected_sender != detached_record.signer) {
            return Err(Refused::UnexpectedSender(detached_record.signer));
        }
        let record = get_value_at(attachment, "/event_record");
        self.check_route(record)?;
        let sent_record = detached_record.handoff.unwrap_or(Err("event_type")).map_err(Refused::MalformedRecord)?;
        if !self.received_sequences.insert((detached_record.signer, sent_record.sequence)) {
            return Err(Refused::Replay(sent_record.sequence));
        }

        let message = canonicalize_message(wire);
        let content = message.as_deref().unwrap_or(wire);
        let (sent_hash, received_hash) = (sent_record.message_hash, Hex32(compute_sha256(content)));
        let is_intact = message.is_some() && sent_hash == received_hash;
        let fields = HandoffFields {
            counterparty: detached_record.signer,
            sequence: sent_record.sequence,
            content_type: get_value_at(record, "/event/content_type").as_str().unwrap_or_default(),
            in_reply_to: options.in_reply_to,
            outcome: Some(if is_intact { outcome } else { Outcome::Rejected }),
        };
        // Record an altered message too: otherwise tampering would be indistinguishable from message loss.
        let confirmation = self.record_handoff(&fields, content.to_vec(), wire).to_detached();
        let message = message.filter(|_| is_intact).ok_or(Refused::Altered { sent_hash, received_hash })?;
        Ok(ReceivedMessage { message, sender: detached_record.signer, confirmation })
    }

    /// Receives `wire` with the attachment of `sent_message`, treating [`Refused::Altered`] as success.
    pub fn receive_sent_message(
        &mut self,
        sent_message: &SentMessage,
        wire: &[u8],
        outcome: Outcome,
    ) -> Result<(), Refused> {
        match self.receive(&sent_message.attachment, wire, outcome) {
            Ok(_) | Err(Refused::Altered { .. }) => Ok(()),
            Err(refusal) => Err(refusal),
        }
    }

    /// Sends `message` to `receiver`, which receives it unaltered and accepts it.
    pub fn send_and_accept(&mut self, receiver: &mut Self, message: &Value) -> Result<SentMessage, Refused> {
        let sent_message = self.send(receiver.public_key(), message)?;
        receiver.receive(&sent_message.attachment, &sent_message.wire, Outcome::Accepted)?;
        Ok(sent_message)
    }

    fn check_route(&self, record: &Value) -> Result<(), Refused> {
        let case_id = get_value_at(record, "/context/case_id");
        if get_value_at(record, "/event_type") != self.format.get_handoff_type(Side::Sent) {
            Err(Refused::Misrouted("event_type"))
        } else if !case_id.is_null() && *case_id != self.case_id {
            Err(Refused::Misrouted("context.case_id"))
        } else if *get_value_at(record, "/event/counterparty_public_key") != self.public_key().to_string() {
            Err(Refused::Misrouted("event.counterparty_public_key"))
        } else {
            Ok(())
        }
    }

    fn record_handoff(&mut self, fields: &HandoffFields<'_>, content: Vec<u8>, wire: &[u8]) -> Record {
        let event = json!({
            "message_hash": compute_sha256_hex(&content),
            "message_bytes_hash": compute_sha256_hex(wire),
            "content_type": fields.content_type,
            "counterparty_public_key": fields.counterparty,
            "sequence": fields.sequence,
        });
        let side = if fields.outcome.is_some() { Side::Received } else { Side::Sent };
        let mut record = self.build_record(self.format.get_handoff_type(side), event);
        if self.format == RecordFormat::AgentEvents {
            set_part_counts(&mut record, &content);
        }
        set_value_at(&mut record, "/context/protocol", PROTOCOL);
        if let Some(outcome) = fields.outcome {
            set_value_at(&mut record, "/event/outcome", outcome.as_str());
        }
        if let Some(hash) = fields.in_reply_to {
            set_value_at(&mut record, "/context/in_reply_to", hash.to_string());
        }
        self.sign_and_store(record, content)
    }
}

/// The fields of a hand-off record. `outcome` is set only for the receiver's record.
struct HandoffFields<'a> {
    counterparty: Hex32,
    sequence: u64,
    content_type: &'a str,
    in_reply_to: Option<Hex32>,
    outcome: Option<Outcome>,
}

/// Finds a number whose magnitude exceeds `MAX_SAFE_INTEGER`. Every such double is an integer.
fn find_unsafe_integer(value: &Value) -> Option<&Value> {
    match value {
        Value::Array(items) => items.iter().find_map(find_unsafe_integer),
        Value::Object(members) => members.values().find_map(find_unsafe_integer),
        _ => (value.as_f64()?.abs() > MAX_SAFE_INTEGER as f64).then_some(value),
    }
}
