//! An agent and the records it signs.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::json_pointer::{compute_sha256_hex, get_string_at, set_value_at, set_value_at_path, to_signing_bytes};
use super::run::{OpenRun, RecordEdit};
use super::{Key, Pack, RecordFormat, Refused, STEP_EVENT_TYPE, World};
use crate::json::MAX_SAFE_INTEGER;
use crate::report::Hex32;

const PROFILE: &str = "sanning.events/v2";
const MAX_CASE_ID_LENGTH: usize = 128;

/// A party that signs records, stores their content, and exports both as a [`Pack`].
#[derive(Clone, Debug)]
pub struct Agent {
    /// The `agent_id` in its records, and the name of its pack.
    pub name: String,
    /// Signs its next records, and seals its pack.
    pub key: Key,
    /// `production` by default; `dev` marks sandbox evidence.
    pub environment: &'static str,
    /// The `org_ref` of its stamps.
    pub organisation: Hex32,
    /// The format of its next records.
    pub format: RecordFormat,
    /// The signed records, oldest first.
    pub records: Vec<Record>,
    /// The number of records signed before the first of `records`.
    discarded_count: usize,
    pub(super) world: World,
    pub(super) case_id: String,
    pub(super) next_sequence: u64,
    /// The sender key and sequence number of each message received since the last restart.
    pub(super) received_sequences: BTreeSet<(Hex32, u64)>,
    pub(super) run: Option<OpenRun>,
    /// Each edit applies to the next record of its event type.
    pub(super) pending_edits: Vec<(&'static str, RecordEdit)>,
}

/// A signed record and the content it commits to.
#[derive(Clone, Debug)]
pub struct Record {
    /// The signed envelope.
    pub envelope: Value,
    /// The canonical record, whose SHA-256 is the envelope's `payload_hash`.
    pub bytes: Vec<u8>,
    /// The message or step content; `None` withholds it from packs and log stores.
    pub content: Option<Vec<u8>>,
}

impl Record {
    /// The envelope's `event_id`.
    pub fn get_event_id(&self) -> &str {
        get_string_at(&self.envelope, "/event_id")
    }

    /// The envelope's `payload_hash`.
    pub fn get_payload_hash(&self) -> &str {
        get_string_at(&self.envelope, "/payload_hash")
    }

    /// Returns the detached form, used outside a pack: `{envelope, event_record}`.
    pub fn to_detached(&self) -> Value {
        let record: Value = serde_json::from_slice(&self.bytes).unwrap_or_default();
        json!({ "envelope": self.envelope, "event_record": record })
    }
}

impl Agent {
    pub(super) fn new(world: World, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            key: world.derive_key(name),
            environment: "production",
            organisation: Hex32(world.derive_bytes("organisation", name)),
            format: world.format,
            records: Vec::new(),
            discarded_count: 0,
            world,
            case_id: "sample-claim-20417".to_owned(),
            next_sequence: 1,
            received_sequences: BTreeSet::new(),
            run: None,
            pending_edits: Vec::new(),
        }
    }

    /// Returns the public key to which other agents address messages.
    pub fn public_key(&self) -> Hex32 {
        self.key.get_public_key()
    }

    /// Switches to `case_id`, numbers messages from `first_sequence`, and clears the replay protection state.
    pub fn open_case(&mut self, case_id: &str, first_sequence: u64) -> Result<(), Refused> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.:-".contains(&byte);
        if !(1..=MAX_CASE_ID_LENGTH).contains(&case_id.len()) || !case_id.bytes().all(is_allowed) {
            return Err(Refused::CaseId);
        }
        self.next_sequence = validate_sequence(first_sequence)?;
        self.case_id = case_id.to_owned();
        self.received_sequences.clear();
        Ok(())
    }

    /// Simulates a process restart: resets the sequence number to 1 and clears the replay protection state.
    pub fn restart(&mut self) {
        self.next_sequence = 1;
        self.received_sequences.clear();
    }

    /// Signs and stores a step record that commits to `content`.
    pub fn step(&mut self, content: impl Into<Vec<u8>>) -> Record {
        self.record_step_with(content, |_| {})
    }

    /// Records a step, calling `edit_record` on the record before it is signed.
    pub fn record_step_with(&mut self, content: impl Into<Vec<u8>>, edit_record: impl FnOnce(&mut Value)) -> Record {
        let content = content.into();
        let mut record = match self.format {
            RecordFormat::Legacy => self.build_content_record(STEP_EVENT_TYPE, &content),
            RecordFormat::AgentEvents => {
                let mut record = self.build_content_record("agent.step.occurred", &content);
                set_value_at_path(&mut record, "metadata.run.source_type", STEP_EVENT_TYPE);
                record
            }
        };
        edit_record(&mut record);
        self.sign_and_store(record, content)
    }

    /// Records a step in the chain `chain_key`, after `previous_record`, or as the root if that is `None`.
    pub fn record_chained_step(
        &mut self,
        content: impl Into<Vec<u8>>,
        chain_key: &str,
        previous_record: Option<&Record>,
    ) -> Record {
        self.record_step_with(content, |record| {
            set_value_at(record, "/context/chain_key", chain_key);
            set_value_at(record, "/previous_hash", previous_record.map_or("GENESIS", Record::get_payload_hash));
        })
    }

    /// Records the end of a run, listing the records of the open run, or in `Legacy` format every record so far.
    pub fn close_run(&mut self) -> Record {
        if self.format == RecordFormat::AgentEvents {
            return self.close_agent_run();
        }
        let event_ids: Vec<_> = self.records.iter().map(Record::get_event_id).collect();
        let outcome = json!({ "observed": { "status": "completed" } });
        let closing_metadata = json!({ "outcome": outcome, "record_count": event_ids.len(), "record_ids": event_ids });
        self.record_step_with(json!({ "closed": self.case_id }).to_string(), |record| {
            set_value_at(record, "/event_type", "app.run_closed");
            set_value_at(record, "/metadata/closing", closing_metadata);
        })
    }

    /// Builds a stamped, declared and sealed pack of all records, with the content that is not withheld.
    pub fn pack(&self) -> Pack {
        Pack::from_agent(self)
    }

    /// Empties `records`, so that the next pack has only later records. Their event ids stay unique.
    pub(super) fn discard_records(&mut self) {
        self.discarded_count += std::mem::take(&mut self.records).len();
    }

    pub(super) fn clone_without_records(&self) -> Self {
        let Self { environment, organisation, format, .. } = *self;
        let (key, case_id) = (self.key.clone(), self.case_id.clone());
        Self { key, environment, organisation, format, case_id, ..self.world.agent(&self.name) }
    }

    pub(super) fn build_content_record(&self, event_type: &str, content: &[u8]) -> Value {
        let event = json!({ "content_hash": compute_sha256_hex(content), "content_length": content.len() });
        self.build_record(event_type, event)
    }

    pub(super) fn build_record(&self, event_type: &str, event: Value) -> Value {
        let mut record = json!({
            "spec_version": PROFILE,
            "payload_version": 1,
            "event_type": event_type,
            "subject": { "type": "agent", "agent_id": self.name },
            "previous_hash": "GENESIS",
            "context": { "case_id": self.case_id },
            "event": event,
            "metadata": {},
            "extras": {},
        });
        if event_type.starts_with("agent.") {
            self.add_agent_members(&mut record);
            self.set_run_position(&mut record);
        }
        record
    }

    pub(super) fn sign_and_store(&mut self, mut record: Value, content: Vec<u8>) -> Record {
        let event_type = get_string_at(&record, "/event_type").to_owned();
        for (_, edit) in self.pending_edits.extract_if(.., |(edited_type, _)| *edited_type == event_type) {
            edit(&mut record);
        }
        let record = Record {
            content: Some(content),
            ..self.sign_record(&record, &(self.discarded_count + self.records.len()).to_string())
        };
        self.append_to_run(&record);
        self.records.push(record.clone());
        record
    }

    /// Signs `record`. The event id derives from `id_suffix`, which must be unique among this agent's records.
    pub(super) fn sign_record(&self, record: &Value, id_suffix: &str) -> Record {
        let bytes = to_signing_bytes(record);
        let payload_hash = compute_sha256_hex(&bytes);
        let payload_ref = format!("logstore+opaque:{}", Hex32(self.world.derive_bytes("locator", &payload_hash)));
        let mut envelope = json!({
            "spec_version": PROFILE,
            "event_id": self.world.derive_event_id(&format!("{} {id_suffix}", self.name)),
            "payload_hash": payload_hash,
            "signed_at": self.world.take_timestamp(),
            "environment": self.environment,
            "payload_ref": payload_ref,
        });
        self.key.sign_document(&mut envelope);
        Record { envelope, bytes, content: None }
    }
}

pub(super) fn validate_sequence(sequence: u64) -> Result<u64, Refused> {
    Some(sequence).filter(|sequence| (1..=MAX_SAFE_INTEGER.unsigned_abs()).contains(sequence)).ok_or(Refused::Sequence)
}
