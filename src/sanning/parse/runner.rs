//! Parses the records that a runner writes (run records spec §1 and §2).

use borsh::{BorshDeserialize, BorshSerialize};

use super::fields::{find_invalid_field, parse_lower_hex32};
use crate::crypto::Digest;
use crate::crypto::ed25519::PublicKey;
use crate::json::Value;
use crate::util::hash_table::HashSet;
use crate::util::static_str;

const ATTESTATION_VERSION: &str = "sanning.enclave-attestation/v1";
const CLOSING_MEMBERS: [&str; 6] = [
    "record_ids",
    "record_count",
    "outcome",
    "payload_hashes",
    "unacknowledged_record_ids",
    "unacknowledged_payload_hashes",
];

/// A record whose `event_type` starts with `runner.`.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) enum RunnerRecord {
    /// A `runner.run_opened` record whose enclave attestation names both keys.
    Opening {
        runner_key: PublicKey,
        agent_key: PublicKey,
    },
    /// A `runner.run_closed` record. `Err` names the malformed member of `metadata.closing`.
    Closing(#[borsh(deserialize_with = "static_str::read_result")] Result<Vec<ListedRecord>, &'static str>),
    Other,
}

/// One entry of a closing record's lists.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct ListedRecord {
    pub(crate) event_id: String,
    /// `None` if the closing record has no `payload_hashes`.
    pub(crate) payload_hash: Option<Digest>,
    /// An unacknowledged record may never have been stored, so it is allowed to be absent.
    pub(crate) is_acknowledged: bool,
}

impl RunnerRecord {
    /// Returns `None` if `record` has another event type.
    pub(super) fn parse_record(record: Value<'_>) -> Option<Box<Self>> {
        let metadata = record.get_member("metadata");
        Some(Box::new(match record.get_member("event_type").as_str()?.strip_prefix("runner.")? {
            "run_opened" => parse_opening(metadata.get_member("enclave_attestation")).unwrap_or(Self::Other),
            "run_closed" => Self::Closing(parse_closing(metadata.get_member("closing"))),
            _ => Self::Other,
        }))
    }
}

fn parse_opening(attestation: Value<'_>) -> Option<RunnerRecord> {
    let subject = attestation.get_member("subject");
    let runner_key = parse_lower_hex32(subject.get_member("runner_public_key"))?;
    let agent_key = parse_lower_hex32(subject.get_member("agent_public_key"))?;
    (attestation.get_member("attestation_version").as_str() == Some(ATTESTATION_VERSION))
        .then_some(RunnerRecord::Opening { runner_key, agent_key })
}

fn parse_closing(closing: Value<'_>) -> Result<Vec<ListedRecord>, &'static str> {
    let ids = closing.get_member("record_ids");
    let unacknowledged_ids = closing.get_member("unacknowledged_record_ids");
    let unacknowledged_hashes = closing.get_member("unacknowledged_payload_hashes");
    let malformed_member = find_invalid_field([
        ("closing", closing.is_object() && closing.iter_members().all(|(name, _)| CLOSING_MEMBERS.contains(&name))),
        ("record_count", closing.get_member("record_count").as_u64() == Some(ids.iter_items().len() as u64)),
        ("outcome", closing.get_member("outcome").is_object()),
        ("unacknowledged_payload_hashes", unacknowledged_ids.is_present() == unacknowledged_hashes.is_present()),
    ]);
    malformed_member.map_or(Ok(()), Err)?;
    let mut listed =
        parse_list(ids, closing.get_member("payload_hashes"), true).ok_or("record_ids or payload_hashes")?;
    if unacknowledged_ids.is_present() {
        let unacknowledged_records = parse_list(unacknowledged_ids, unacknowledged_hashes, false);
        listed.extend(unacknowledged_records.ok_or("unacknowledged_record_ids or unacknowledged_payload_hashes")?);
    }
    let distinct_count = listed.iter().map(|record| record.event_id.as_str()).collect::<HashSet<_>>().len();
    (distinct_count == listed.len()).then_some(listed).ok_or("record_ids")
}

/// Returns `None` unless `ids` is an array of non-empty strings, and `hashes` is absent or has one hash per id.
fn parse_list(ids: Value<'_>, hashes: Value<'_>, is_acknowledged: bool) -> Option<Vec<ListedRecord>> {
    let has_equal_lengths =
        !hashes.is_present() || hashes.is_array() && hashes.iter_items().len() == ids.iter_items().len();
    let mut hashes = hashes.iter_items().map(parse_lower_hex32).collect::<Option<Vec<_>>>()?.into_iter();
    let parse_id = |id: Value<'_>| {
        Some(ListedRecord { event_id: id.as_non_empty_str()?.to_owned(), payload_hash: hashes.next(), is_acknowledged })
    };
    ids.iter_items().map(parse_id).collect::<Option<_>>().filter(|_| ids.is_array() && has_equal_lengths)
}
