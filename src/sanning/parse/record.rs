//! The fields of a record (envelope spec §4.1).

use borsh::{BorshDeserialize, BorshSerialize};

use super::adapter_link::AdapterLink;
use super::fields::{
    find_invalid_field, is_absent_or_valid, is_identifier, parse_hex32, parse_lower_hex32, read_truncated_string,
};
use super::runner::RunnerRecord;
use crate::crypto::Digest;
use crate::crypto::ed25519::PublicKey;
use crate::json::Value;
use crate::report::Side;
use crate::util::static_str;

const OUTCOMES: [&str; 3] = ["accepted", "rejected", "failed"];

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct Record {
    /// The side given by `event_type`, whether or not the other fields are well formed.
    pub(crate) side: Option<Side>,
    /// `None` for a step; otherwise the hand-off, or the field that is malformed.
    #[borsh(deserialize_with = "static_str::read_optional_result")]
    pub(crate) handoff: Option<Result<Box<Handoff>, &'static str>>,
    pub(crate) case_id: Option<String>,
    pub(crate) root_run_id: Option<String>,
    pub(crate) agent_id: Option<String>,
    /// The `record_ids` of a closing record: the records that its agent claims to have created.
    pub(crate) listed_ids: Vec<String>,
    pub(crate) runner: Option<Box<RunnerRecord>>,
    pub(crate) adapter_link: Option<Box<AdapterLink>>,
    pub(crate) is_run_closure: bool,
    pub(crate) has_enclave_attestation: bool,
    pub(crate) is_declaration: bool,
}

/// The fields of a well-formed hand-off record.
#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub(crate) struct Handoff {
    pub(crate) side: Side,
    pub(crate) counterparty: PublicKey,
    pub(crate) sequence: u64,
    pub(crate) message_hash: Digest,
    #[borsh(deserialize_with = "static_str::read_option")]
    pub(crate) outcome: Option<&'static str>,
    pub(crate) protocol: Option<String>,
    pub(crate) in_reply_to: Option<Digest>,
    /// `context.unchecked_held_part_count`.
    pub(crate) unchecked_part_count: Option<usize>,
}

impl Record {
    /// `has_agent_rules` selects the hand-off type names of `sanning.agent/1` instead of the earlier ones.
    pub(crate) fn parse_record(record: Value<'_>, has_agent_rules: bool) -> Self {
        let side = parse_side(record, has_agent_rules);
        let (event_type, metadata) = (record.get_member("event_type").as_str(), record.get_member("metadata"));
        let record_ids = metadata.get_member("closing").get_member("record_ids");
        Self {
            side,
            handoff: Handoff::parse_handoff(record, side).map(|parse_result| parse_result.map(Box::new)),
            case_id: read_truncated_string(record.get_member("context").get_member("case_id")),
            root_run_id: read_truncated_string(metadata.get_path("run.root_run_id")),
            agent_id: read_truncated_string(record.get_member("subject").get_member("agent_id")),
            listed_ids: record_ids.iter_items().filter_map(read_truncated_string).collect(),
            runner: RunnerRecord::parse_record(record),
            adapter_link: AdapterLink::parse_record(record).filter(|_| !has_agent_rules),
            is_run_closure: event_type == Some("runner.run_closed"),
            has_enclave_attestation: !metadata.get_member("enclave_attestation").is_null_or_absent(),
            is_declaration: event_type == Some("declaration"),
        }
    }

    pub(crate) fn get_valid_handoff(&self) -> Option<&Handoff> {
        self.handoff.as_ref()?.as_deref().ok()
    }
}

impl Handoff {
    /// `None` if the hand-off rules do not apply to `record`; `Err` contains the name of the invalid field.
    fn parse_handoff(record: Value<'_>, side: Option<Side>) -> Option<Result<Self, &'static str>> {
        is_handoff_record(record).then(|| Self::parse_fields(record, side.ok_or("event_type")?))
    }

    /// Whether this received record states another `protocol` or `in_reply_to` than `sent`. It may omit either.
    pub(crate) fn contradicts_context(&self, sent: &Self) -> bool {
        self.protocol.is_some() && self.protocol != sent.protocol
            || self.in_reply_to.is_some() && self.in_reply_to != sent.in_reply_to
    }

    fn parse_fields(record: Value<'_>, side: Side) -> Result<Self, &'static str> {
        let (event, context) = (record.get_member("event"), record.get_member("context"));
        let outcome = OUTCOMES.into_iter().find(|outcome| event.get_member("outcome").as_str() == Some(outcome));
        let in_reply_to = parse_hex32(context.get_member("in_reply_to"));
        let has_length = |text: &str, max_length: usize| (1..=max_length).contains(&text.chars().count());
        let invalid_field = find_invalid_field([
            ("context", context.is_object()),
            ("content_type", event.get_member("content_type").as_str().is_some_and(|text| has_length(text, 128))),
            (
                "outcome",
                if side == Side::Received { outcome.is_some() } else { !event.get_member("outcome").is_present() },
            ),
            ("case_id", is_absent_or_valid(context.get_member("case_id"), is_identifier)),
            ("protocol", is_absent_or_valid(context.get_member("protocol"), |text| has_length(text, 64))),
            ("in_reply_to", is_absent_or_valid(context.get_member("in_reply_to"), |_| in_reply_to.is_some())),
        ]);
        invalid_field.map_or(Ok(()), Err)?;
        Ok(Self {
            side,
            counterparty: parse_lower_hex32(event.get_member("counterparty_public_key"))
                .ok_or("counterparty_public_key")?,
            sequence: event.get_member("sequence").as_u64().filter(|sequence| *sequence >= 1).ok_or("sequence")?,
            message_hash: parse_hex32(event.get_member("message_hash")).ok_or("message_hash")?,
            outcome,
            protocol: read_truncated_string(context.get_member("protocol")),
            in_reply_to,
            unchecked_part_count: context
                .get_member("unchecked_held_part_count")
                .as_u64()
                .and_then(|count| count.try_into().ok()),
        })
    }
}

fn parse_side(record: Value<'_>, has_agent_rules: bool) -> Option<Side> {
    let event_type = record.get_member("event_type").as_str()?;
    match event_type.strip_prefix(if has_agent_rules { "agent." } else { "" })? {
        "handoff.sent" => Some(Side::Sent),
        "handoff.received" => Some(Side::Received),
        _ => None,
    }
}

/// Matches loosely, so that a variant of the type, such as `Handoff_Sent`, is malformed rather than ignored.
fn is_handoff_record(record: Value<'_>) -> bool {
    let event_type = record.get_member("event_type").as_str().unwrap_or_default();
    let trimmed_type = event_type.trim_matches([' ', '\t', '\n', '\r', '\u{b}', '\u{c}']);
    record.get_member("event").get_member("counterparty_public_key").is_present()
        || trimmed_type.split(['.', '-', '_']).any(|segment| segment.eq_ignore_ascii_case("handoff"))
}
