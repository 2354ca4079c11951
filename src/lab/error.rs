//! The errors of sending and receiving a message, and of selecting a scenario.

use crate::report::Hex32;

/// A refusal by the hand-off protocol or the playground. Only [`Refused::Altered`] writes a record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refused {
    /// No sample has this name.
    #[error("There is no sample \"{0}\".")]
    UnknownSample(String),
    /// No scenario has this id.
    #[error("There is no scenario \"{0}\".")]
    UnknownScenario(String),
    /// The scenario has no switch with this id.
    #[error("There is no switch \"{0}\" in this example.")]
    UnknownSwitch(String),
    /// The case id is empty, too long, or has a character outside `A-Za-z0-9_.:-`.
    #[error("`case_id` must be 1 to 128 characters from A-Z, a-z, 0-9 and _.:-")]
    CaseId,
    /// The sequence number is not from 1 to 2^53 - 1.
    #[error("`sequence` must be from 1 to 9007199254740991.")]
    Sequence,
    /// The content type is empty or over 128 characters.
    #[error("`content_type` must be 1 to 128 characters.")]
    ContentType,
    /// The message is not strict JSON, for this reason. A syntax error is located by line and column.
    #[error("The message is not valid JSON: {0}.")]
    NotJson(String),
    /// The message is not a JSON object, or has no canonical form.
    #[error("The message must be a JSON object with finite numbers, within the nesting limit.")]
    NotAMessage,
    /// The message contains this integer, which canonicalization might round.
    #[error("The magnitude of {0} exceeds 2^53 - 1, so signing could round it. Send it as a string.")]
    UnsafeInteger(String),
    /// `SendOptions::wire` is not a serialization of the message.
    #[error("`wire` is not a serialization of the message.")]
    WireDiffers,
    /// The outcome is not `accepted`, `rejected` or `failed`.
    #[error("The outcome must be `accepted`, `rejected` or `failed`.")]
    OutcomeRequired,
    /// The attachment is not of version 1.
    #[error("The value is not a hand-off attachment with `sanning_handoff` 1.")]
    NotAnAttachment,
    /// A record in the attachment does not match its envelope, or the envelope's signature fails.
    #[error("A record in the attachment fails its signature or `payload_hash` check.")]
    Unverified,
    /// The record is validly signed by this key, which is not `expected_sender`.
    #[error("The record is signed by {0}, which is not `expected_sender`.")]
    UnexpectedSender(Hex32),
    /// This field of the record shows that it was meant for another agent, case or purpose.
    #[error("The record's `{0}` is not the value that this receiver expects.")]
    Misrouted(&'static str),
    /// This field of the record violates the format.
    #[error("The record's `{0}` is missing or malformed.")]
    MalformedRecord(&'static str),
    /// A message with this sequence number was already received from this sender.
    #[error("`sequence` {0} was already received from this sender.")]
    Replay(u64),
    /// The received message does not match the sender's signed hash. The receiver has recorded it as `rejected`.
    #[error("The signed `message_hash` is {sent_hash}, but the received message hashes to {received_hash}.")]
    Altered {
        /// The hash in the sender's record.
        sent_hash: Hex32,
        /// The hash of the received message.
        received_hash: Hex32,
    },
}
