//! An in-memory pack, and the mutations that need no key.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::json_pointer;
use super::json_pointer::{get_string_at, get_value_at, to_signing_bytes};
use super::{Agent, File};
use crate::report::Side;
use crate::util::hex::decode_hex;

/// A mutable evidence pack.
///
/// Each method changes one layer and repairs no other, so a test can leave a pack invalid at any layer. From the
/// innermost, the layers are rebuilt by [`resign`](Self::resign), [`restamp`](Self::restamp),
/// [`redeclare`](Self::redeclare) and [`reseal`](Self::reseal). `index` is an index into `body.events`, and
/// `pointer` is a JSON pointer; a method changes nothing if its target does not exist.
#[derive(Clone, Debug)]
pub struct Pack {
    /// `bundle.json`.
    pub bundle: Value,
    /// The files of `logs/`, by event id.
    pub logs: BTreeMap<String, Vec<u8>>,
    /// The agent whose name, key and organisation the pack uses. Its `records` list is empty.
    pub owner: Agent,
}

impl Pack {
    pub(super) fn from_agent(agent: &Agent) -> Self {
        let events = agent.records.iter().map(|record| {
            json!({ "envelope": record.envelope, "inclusion": null, "event_bytes": const_hex::encode(&record.bytes) })
        });
        let logs =
            agent.records.iter().filter_map(|record| Some((record.get_event_id().to_owned(), record.content.clone()?)));
        let generated_at = agent.world.take_timestamp();
        let bundle = json!({
            "spec_version": "sanning.evidence/v1",
            "body_type": "sanning.stamp.evidence/v2",
            "issuer": { "kind": "agent", "agent_id": agent.name },
            "generated_at": generated_at,
            "gateway": null,
            "verdict": {
                "status": "verified",
                "summary": "A sample, written with throwaway keys and a simulated stamp.",
                "as_of": generated_at,
            },
            "body": { "stamps": [], "events": [] },
            "body_hash": null,
            "previous_hash": "GENESIS",
            "signature_alg": "ed25519",
        });
        let mut pack = Self { bundle, logs: logs.collect(), owner: agent.clone_without_records() };
        pack.set("/body/events", events.collect::<Value>()).restamp().redeclare().reseal();
        pack
    }

    /// The entries of `body.events`.
    pub fn get_events(&self) -> &[Value] {
        get_value_at(&self.bundle, "/body/events").as_array().map_or(&[], Vec::as_slice)
    }

    /// Returns the index of the first record of `event_type`.
    pub fn find_record_index(&self, event_type: &str) -> Option<usize> {
        (0..self.get_events().len()).find(|index| get_string_at(&self.get_record(*index), "/event_type") == event_type)
    }

    /// Returns the event id of the record at `index`, or an empty string if there is none.
    pub fn get_event_id(&self, index: usize) -> String {
        self.get_event_string(index, "/envelope/event_id").to_owned()
    }

    /// A record's bytes, unless they are withheld.
    pub fn get_record_bytes(&self, index: usize) -> Option<Vec<u8>> {
        decode_hex(self.get_events().get(index)?.get("event_bytes")?.as_str()?)
    }

    /// A record, or `null` if its bytes are withheld or are not JSON.
    pub fn get_record(&self, index: usize) -> Value {
        self.get_record_bytes(index).and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// Replaces or adds a member of the bundle.
    pub fn set(&mut self, pointer: &str, value: impl Into<Value>) -> &mut Self {
        json_pointer::set_value_at(&mut self.bundle, pointer, value);
        self
    }

    /// Removes the member or item at `pointer` from the bundle.
    pub fn remove(&mut self, pointer: &str) -> &mut Self {
        json_pointer::remove_value_at(&mut self.bundle, pointer);
        self
    }

    /// Changes one digit of a hex string in the bundle.
    pub fn flip(&mut self, pointer: &str) -> &mut Self {
        let flipped_hex = flip_first_digit(get_string_at(&self.bundle, pointer));
        self.set(pointer, flipped_hex)
    }

    /// Replaces or adds a member of an entry of `body.events`, such as `/envelope/signed_at`.
    pub fn set_in_event(&mut self, index: usize, pointer: &str, value: impl Into<Value>) -> &mut Self {
        self.set(&format!("/body/events/{index}{pointer}"), value)
    }

    /// Replaces or adds a member of a record, such as `/event/sequence`.
    pub fn set_in_record(&mut self, index: usize, pointer: &str, value: impl Into<Value>) -> &mut Self {
        self.edit_record(index, |record| json_pointer::set_value_at(record, pointer, value))
    }

    /// Edits the bytes of the record at `index`, without updating the envelope's `payload_hash`.
    pub fn edit_record(&mut self, index: usize, apply_edit: impl FnOnce(&mut Value)) -> &mut Self {
        let mut record = self.get_record(index);
        apply_edit(&mut record);
        self.set_record_bytes(index, &to_signing_bytes(&record))
    }

    /// Changes one digit of the message hash in the first sent record.
    pub(super) fn corrupt_sent_message_hash(&mut self) -> &mut Self {
        let Some(index) = self.find_record_index(self.owner.format.get_handoff_type(Side::Sent)) else { return self };
        let hash = flip_first_digit(get_string_at(&self.get_record(index), "/event/message_hash"));
        self.set_in_record(index, "/event/message_hash", hash)
    }

    /// Replaces the bytes of the record at `index` with `bytes`, which need not be JSON.
    pub fn set_record_bytes(&mut self, index: usize, bytes: &[u8]) -> &mut Self {
        self.set_in_event(index, "/event_bytes", const_hex::encode(bytes))
    }

    /// Replaces a record's file in `logs/`.
    pub fn set_log(&mut self, index: usize, content: impl Into<Vec<u8>>) -> &mut Self {
        self.logs.insert(self.get_event_id(index), content.into());
        self
    }

    /// Removes a record's file from `logs/`. A later `redeclare` declares its content withheld.
    pub fn remove_log(&mut self, index: usize) -> &mut Self {
        self.logs.remove(&self.get_event_id(index));
        self
    }

    /// Empties `logs/`.
    pub fn remove_logs(&mut self) -> &mut Self {
        self.logs.clear();
        self
    }

    /// Removes the record at `index` and its log.
    pub fn remove_record(&mut self, index: usize) -> &mut Self {
        self.remove_log(index).remove(&format!("/body/events/{index}"))
    }

    /// Serializes `bundle.json` in the SDK's format.
    pub fn serialize_bundle(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(&self.bundle).unwrap_or_default()
    }

    /// `bundle.json` and the logs, as they are named inside the pack.
    pub fn build_entries(&self) -> Vec<File> {
        let logs = self.logs.iter().map(|(id, content)| File::new(format!("logs/{id}.json"), content.clone()));
        std::iter::once(File::new("bundle.json", self.serialize_bundle())).chain(logs).collect()
    }

    /// Returns the pack as a zip archive named after `owner`.
    pub fn file(&self) -> File {
        File::build_zip(format!("{}.zip", self.owner.name), &self.build_entries())
    }

    /// Returns the pack as a directory named after `owner`, which is faster to write and read than a zip archive.
    pub fn to_directory_files(&self) -> Vec<File> {
        self.build_entries()
            .into_iter()
            .map(|File { name, bytes }| File::new(format!("{}/{name}", self.owner.name), bytes))
            .collect()
    }

    fn get_event_string(&self, index: usize, pointer: &str) -> &str {
        self.get_events().get(index).map_or("", |event| get_string_at(event, pointer))
    }
}

/// Returns `hex` with its first digit changed.
pub(super) fn flip_first_digit(hex: &str) -> String {
    let mut digits = hex.chars();
    let first_digit = digits.next().map(|digit| if digit == '0' { '1' } else { '0' });
    first_digit.into_iter().chain(digits).collect()
}
