//! Writes the runs and operations of `sanning.agent/1`. The agent must use [`RecordFormat::AgentEvents`].
//!
//! [`RecordFormat::AgentEvents`]: super::RecordFormat::AgentEvents

use serde_json::{Value, json};

use super::json_pointer::{set_value_at_path, to_signing_bytes};
use super::{Agent, Record};

const MODEL_NAME: &str = "sample-model";

/// A function that edits a record before it is signed.
pub type RecordEdit = fn(&mut Value);

/// The state of the run that an agent is recording.
#[derive(Clone, Debug)]
pub(super) struct OpenRun {
    root_run_id: String,
    event_ids: Vec<String>,
    previous_hash: String,
}

/// An operation whose start is recorded. Pass it to [`Agent::end_operation`].
#[derive(Clone, Debug)]
pub struct Operation {
    /// The event id of its start record.
    pub start_event_id: String,
    end_type: String,
    /// The fields that its start and its end share, by dotted path.
    shared_fields: Value,
}

impl Agent {
    /// Signs and stores a record of `event_type` that commits to `content`, in the open run or as a run of its own.
    /// `fields` is an object that maps dotted paths under `metadata`, such as `decision.name`, to their values.
    pub fn record_event(&mut self, event_type: &str, content: impl Into<Vec<u8>>, fields: &Value) -> Record {
        let content = content.into();
        let mut record = self.build_content_record(event_type, &content);
        for (path, value) in fields.as_object().into_iter().flatten() {
            set_value_at_path(&mut record, &format!("metadata.{path}"), value.clone());
        }
        self.sign_and_store(record, content)
    }

    /// Records `agent.run_opened`. The records up to [`close_run`](Self::close_run) form one chain.
    pub fn open_run(&mut self, name: &str, input: &Value) -> Record {
        let root_run_id = self.derive_run_id();
        self.run = Some(OpenRun { root_run_id, event_ids: Vec::new(), previous_hash: "GENESIS".to_owned() });
        let fields = json!({ "run.name": name, "gen_ai.operation.name": "invoke_agent", "closing.promised": true });
        self.record_event("agent.run_opened", to_signing_bytes(&json!({ "authority": null, "input": input })), &fields)
    }

    /// Records `agent.<kind>.started`, where `kind` is `step`, `model_call`, `tool_call` or `retrieval`. `fields`, as
    /// in [`record_event`](Self::record_event), is repeated on the end record.
    pub fn start_operation(&mut self, kind: &str, content: &Value, fields: Value) -> Operation {
        self.record_start(&format!("agent.{kind}.started"), format!("agent.{kind}.ended"), content, fields)
    }

    /// Records the start of a call of the tool `name`.
    pub fn start_tool_call(&mut self, name: &str, arguments: &Value) -> Operation {
        let fields = json!({
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": name,
            "gen_ai.tool.call.id": format!("call_{}", self.records.len()),
        });
        self.start_operation("tool_call", arguments, fields)
    }

    /// Records the end of `operation`. `status` is `completed`, `failed`, `interrupted` or `skipped`.
    pub fn end_operation(&mut self, operation: &Operation, status: &str, content: &Value) -> Record {
        self.record_end(operation, ("outcome.status", status), content)
    }

    /// Records the start and the end of a model call.
    pub fn record_model_call(&mut self, prompt: &str, response: &str) -> Record {
        let request = json!({ "model": MODEL_NAME, "messages": [{ "role": "user", "content": prompt }] });
        let operation = self.start_operation("model_call", &request, json!({ "gen_ai.operation.name": "chat" }));
        let generations = json!({ "generations": [{ "role": "assistant", "content": response }] });
        self.end_operation(&operation, "completed", &generations)
    }

    /// Records a request that a person approve `tool_call`, and the answer. `verdict` is `approved`, `rejected`,
    /// `edited` or `responded`.
    pub fn record_approval(&mut self, tool_call: &Operation, action: &Value, verdict: &str) -> Record {
        let fields = json!({ "approval.actor": "human", "approval.subject_event_id": tool_call.start_event_id });
        let request = self.record_start("agent.approval.requested", "agent.approval.resolved".into(), action, fields);
        let answer = json!({ "edited_action": null, "notes": null, "response": { "type": verdict }, "reviewer": null });
        self.record_end(&request, ("approval.verdict", verdict), &answer)
    }

    /// Records `agent.decision`.
    pub fn record_decision(&mut self, name: &str, value: &str) -> Record {
        let content = to_signing_bytes(&json!({ "name": name, "value": value }));
        self.record_event("agent.decision", content, &json!({ "decision.name": name }))
    }

    /// Applies `edit` to the next record of `event_type` before it is signed, so that later records chain to the result.
    pub fn edit_next_record(&mut self, event_type: &'static str, edit: RecordEdit) {
        self.pending_edits.push((event_type, edit));
    }

    /// Records `agent.run_closed`, listing the records of the open run.
    pub(super) fn close_agent_run(&mut self) -> Record {
        let event_ids = self.run.as_ref().map_or(&[][..], |run| &run.event_ids);
        let fields = json!({
            "gen_ai.operation.name": "invoke_agent",
            "closing.record_count": event_ids.len(),
            "closing.record_ids": event_ids,
            "closing.outcome.observed.status": "completed",
        });
        let record = self.record_event("agent.run_closed", "{}", &fields);
        self.run = None;
        record
    }

    /// Sets the position of `record`: next in the open run, or first in a run of its own.
    pub(super) fn set_run_position(&self, record: &mut Value) {
        let root_run_id = self.run.as_ref().map_or_else(|| self.derive_run_id(), |run| run.root_run_id.clone());
        let event_ids = self.run.as_ref().map_or(&[][..], |run| &run.event_ids);
        let position = json!({
            "run_id": root_run_id,
            "parent_run_id": null,
            "root_run_id": root_run_id,
            "seq": event_ids.len(),
            "prev_event_id": event_ids.last(),
        });
        set_value_at_path(record, "metadata.run", position);
        if let Some(run) = &self.run {
            set_value_at_path(record, "context.chain_key", root_run_id);
            set_value_at_path(record, "previous_hash", run.previous_hash.as_str());
        }
    }

    /// Appends `record` to the open run, if there is one.
    pub(super) fn append_to_run(&mut self, record: &Record) {
        if let Some(run) = &mut self.run {
            run.event_ids.push(record.get_event_id().to_owned());
            record.get_payload_hash().clone_into(&mut run.previous_hash);
        }
    }

    fn derive_run_id(&self) -> String {
        self.world.derive_event_id(&format!("{} run {}", self.name, self.records.len()))
    }

    fn record_start(&mut self, start_type: &str, end_type: String, content: &Value, mut fields: Value) -> Operation {
        if let Some(members) = fields.as_object_mut() {
            members.insert("run.run_id".to_owned(), self.derive_run_id().into());
            members.insert("run.parent_run_id".to_owned(), self.run.as_ref().map(|run| run.root_run_id.clone()).into());
        }
        let start_record = self.record_event(start_type, to_signing_bytes(content), &fields);
        Operation { start_event_id: start_record.get_event_id().to_owned(), end_type, shared_fields: fields }
    }

    fn record_end(&mut self, operation: &Operation, (result_path, result): (&str, &str), content: &Value) -> Record {
        let mut fields = operation.shared_fields.clone();
        if let Some(members) = fields.as_object_mut() {
            members.insert("run.started_event_id".to_owned(), operation.start_event_id.as_str().into());
            members.insert(result_path.to_owned(), result.into());
        }
        self.record_event(&operation.end_type, to_signing_bytes(content), &fields)
    }
}
