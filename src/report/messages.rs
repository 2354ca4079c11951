//! Hand-off records, messages and candidate sets.

use super::{Code, Hex32, PairCheck};

report_data! {
    /// Which end of a hand-off a record is.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    #[derive(borsh::BorshSerialize, borsh::BorshDeserialize)]
    pub enum Side {
        /// `handoff.sent` or `agent.handoff.sent`.
        Sent,
        /// `handoff.received` or `agent.handoff.received`.
        Received,
    }

    /// A well-formed hand-off record with a valid signature.
    pub struct HandoffRecord {
        /// Its pack, as an index into `packs`; none for a detached record.
        pub pack_index: Option<usize>,
        /// Its index in its pack.
        pub record_index: usize,
        /// Its own id.
        pub event_id: Option<String>,
        /// Which end it records.
        pub side: Side,
        /// Whether it is read under `sanning.agent/1`; omitted if not. Records pair only within one format.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub agent_format: bool,
        /// The key that signed it.
        pub signer: Hex32,
        /// The key it names as the other end.
        pub counterparty: Hex32,
        /// The sender's number for the message.
        pub sequence: u64,
        /// The hash of the message.
        pub message_hash: Hex32,
        /// The case it is filed under.
        pub case_id: Option<String>,
        /// When the signer says it was signed.
        pub signed_at: Option<String>,
        /// The receiver's outcome: `accepted`, `rejected` or `failed`.
        pub outcome: Option<&'static str>,
        /// A record that matches it exactly, as an index into `handoff_records`.
        pub matched_with: Option<usize>,
        /// Its ledger row, as an index into `messages`.
        pub message_index: usize,
    }

    /// One row of the ledger. An unmatched row has both sides if exactly one unmatched record corresponds to another.
    pub struct Message {
        /// The sender's key.
        pub sender: Hex32,
        /// The receiver's key.
        pub receiver: Hex32,
        /// The sender's number for it.
        pub sequence: u64,
        /// The case it is filed under.
        pub case_id: Option<String>,
        /// When its first record says it was signed.
        pub signed_at: Option<String>,
        /// The receiver's outcome. If there are several, one that is not `accepted`.
        pub outcome: Option<&'static str>,
        /// Whether two distinct keys name each other with the same hash and sequence, and both signatures are valid.
        pub matched: bool,
        /// The sender's records, as indices into `handoff_records`.
        pub sent: Vec<usize>,
        /// The receiver's records, as indices into `handoff_records`.
        pub received: Vec<usize>,
        /// The pairing checks that the row's two sides fail.
        pub failed_checks: Vec<Code>,
        /// The message as sent, or as received if only that side is available. Present only if its hash matches.
        pub content: Option<Excerpt>,
        /// The message as received, if it differs from the sender's. Present only if its hash matches.
        pub received_content: Option<Excerpt>,
        /// The first fields that differ, if both messages are available.
        pub differences: Vec<Difference>,
        /// How many more fields differ.
        pub more_differences: usize,
        /// The files the message describes.
        pub files: Vec<DescribedFile>,
    }

    /// The start of a message.
    pub struct Excerpt {
        /// Its text.
        pub text: String,
        /// The size of the whole message in bytes.
        pub size: u64,
        /// Whether `text` stops before the end.
        pub truncated: bool,
    }

    /// A field that the two sides recorded differently.
    pub struct Difference {
        /// The field, such as `lines[2].amount`; empty for the whole message.
        pub path: String,
        /// The sender's value as JSON; none if it has no such field.
        pub sent: Option<String>,
        /// The receiver's value as JSON; none if it has no such field.
        pub received: Option<String>,
    }

    /// A file that a message describes by its hash.
    pub struct DescribedFile {
        /// Its name, as the message states it.
        pub name: Option<String>,
        /// Its SHA-256.
        pub sha256: Hex32,
        /// Its size in bytes, as the message states it.
        pub size: u64,
        /// The name of the input file with this hash; none if it is absent.
        pub matched_file: Option<String>,
        /// The size in bytes of `matched_file`. The check fails if it differs from `size`.
        pub matched_size: Option<u64>,
    }

    /// Why a record has several candidate counterparts.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Situation {
        /// Some of the records have no exact match at all.
        Unmatched,
        /// One key sent to several.
        FanOut,
        /// One key received from several.
        FanIn,
        /// One message was recorded more than once.
        Redelivery,
        /// One record is given more than once, as in two issues of a pack.
        RepeatedRecord,
        /// Two cases use the same numbers.
        TwoCases,
        /// One case uses a number twice.
        Renumbering,
    }

    /// Every record of one side signed by one key: the candidates of each record that names that key.
    pub struct CandidateSet {
        /// The key.
        pub signer: Hex32,
        /// The side.
        pub side: Side,
        /// The well-formed candidates, unmatched first, as indices into `handoff_records`.
        pub records: Vec<usize>,
        /// How many more candidates are malformed.
        pub malformed: usize,
        /// What makes them ambiguous; several may apply.
        pub situations: Vec<Situation>,
    }
}

impl DescribedFile {
    /// Whether a file has the stated hash and a size other than the stated one.
    pub fn has_length_mismatch(&self) -> bool {
        self.matched_size.is_some_and(|size| size != self.size)
    }
}

impl Side {
    /// The other end.
    pub fn get_opposite_side(self) -> Self {
        match self {
            Self::Sent => Self::Received,
            Self::Received => Self::Sent,
        }
    }
}

impl HandoffRecord {
    /// The pairing checks that this record and one of the opposite side fail.
    pub fn find_failed_checks(&self, counterpart: &Self) -> Vec<PairCheck> {
        let failures = [
            (PairCheck::MessageHash, self.message_hash != counterpart.message_hash),
            (PairCheck::Sequence, self.sequence != counterpart.sequence),
            (PairCheck::SelfHandoff, self.signer == counterpart.signer),
            (
                PairCheck::CounterpartyNamed,
                self.counterparty != counterpart.signer || counterpart.counterparty != self.signer,
            ),
        ];
        failures.into_iter().filter_map(|(check, has_failed)| has_failed.then_some(check)).collect()
    }

    /// Whether `candidate` is excluded as a counterpart, because it matches another message of this record's signer.
    pub fn excludes_candidate(&self, candidate: &Self) -> bool {
        candidate.matched_with.is_some() && candidate.counterparty == self.signer && candidate.sequence != self.sequence
    }
}

impl Excerpt {
    /// Decodes `prefix`, the first bytes of content that is `size` bytes long.
    pub(crate) fn from_prefix(prefix: &[u8], size: u64) -> Self {
        let is_truncated = (prefix.len() as u64) < size;
        let text = String::from_utf8_lossy(prefix);
        // Truncation may split a UTF-8 sequence.
        let text = if is_truncated { text.trim_end_matches(char::REPLACEMENT_CHARACTER) } else { &text }.to_owned();
        Self { text, size, truncated: is_truncated }
    }
}
