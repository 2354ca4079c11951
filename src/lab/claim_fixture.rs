//! The insurance claim fixture shared by the samples and the playground.

use serde_json::{Value, json};

use super::{Agent, File, Outcome, Pack, ReceiveOptions, RecordFormat, Refused, World, file_part, log_store};

/// The index of the first step in the assessor's pack, for a fixture built by [`ClaimFixture::with_handoff`].
pub(super) const STEP_RECORD_INDEX: usize = 0;
/// The index of the sent assessment in that pack.
pub(super) const SENT_RECORD_INDEX: usize = 1;

/// The two agents of the claim: the assessor, and the reviewer that receives its assessment.
pub(super) struct ClaimFixture {
    pub world: World,
    pub assessor: Agent,
    pub reviewer: Agent,
}

impl ClaimFixture {
    pub fn new() -> Self {
        Self::from_format(RecordFormat::Legacy)
    }

    pub fn from_format(format: RecordFormat) -> Self {
        Self::from_world(World::new("handoff-check samples").with_format(format))
    }

    pub fn from_world(world: World) -> Self {
        Self { assessor: world.agent("assessor"), reviewer: world.agent("reviewer"), world }
    }

    /// Builds the minimal valid fixture: one step, then one message.
    pub fn with_handoff() -> Result<Self, Refused> {
        let mut fixture = Self::new();
        fixture.send_assessment()?;
        Ok(fixture)
    }

    pub fn send_assessment(&mut self) -> Result<(), Refused> {
        self.record_policy_lookup();
        self.assessor.send_and_accept(&mut self.reviewer, &build_assessment())?;
        self.close_assessor_run();
        Ok(())
    }

    /// Sends the assessment, and returns its attachment, confirmation and message as files outside any pack.
    pub fn build_detached_files(&mut self, options: &ReceiveOptions) -> Result<[File; 3], Refused> {
        let sent_message = self.assessor.send(self.reviewer.public_key(), &build_assessment())?;
        let received_message = self.reviewer.receive_with_options(
            &sent_message.attachment,
            &sent_message.wire,
            Outcome::Accepted,
            options,
        )?;
        Ok([
            File::new("attachment.json", format!("{:#}", sent_message.attachment)),
            File::new("confirmation.json", format!("{:#}", received_message.confirmation)),
            File::new("message.json", sent_message.wire),
        ])
    }

    /// Sends the reviewer's request to the assessor.
    pub fn send_request(&mut self) -> Result<(), Refused> {
        self.reviewer.send_and_accept(&mut self.assessor, &build_request()).map(drop)
    }

    /// Sends a request that describes the file from [`build_estimate_file`].
    pub fn send_request_with_file(&mut self) -> Result<(), Refused> {
        let file = build_estimate_file();
        let text = json!({ "kind": "text", "text": "Assess claim CL-20417 against this estimate." });
        let message = json!({ "parts": [text, file_part(&file.bytes, "text/csv", Some(&file.name))] });
        self.reviewer.send_and_accept(&mut self.assessor, &message).map(drop)
    }

    /// Records the assessor's work before its message: one step, or in `AgentEvents` format the start of a run.
    pub fn record_policy_lookup(&mut self) {
        let assessor = &mut self.assessor;
        if assessor.format == RecordFormat::Legacy {
            assessor.step(build_policy_lookup(500));
            return;
        }
        assessor.open_run("assess-claim", &json!({ "claim": "CL-20417" }));
        let tool_call = assessor.start_tool_call("policy-lookup", &json!({ "policy": "HP-88301" }));
        assessor.end_operation(&tool_call, "completed", &json!({ "covered": true, "excess": 500 }));
        assessor
            .record_model_call("Assess claim CL-20417 under policy HP-88301.", "Covered. Approve, less the excess.");
        assessor.record_decision("recommendation", "approve");
    }

    /// Closes the run that [`record_policy_lookup`](Self::record_policy_lookup) opened, if it opened one.
    pub fn close_assessor_run(&mut self) {
        if self.assessor.run.is_some() {
            self.assessor.close_run();
        }
    }

    /// Returns both packs, with `edit_pack` applied to the assessor's.
    pub fn build_edited_pack_files(&self, edit_pack: impl FnOnce(&mut Pack) -> &mut Pack) -> Vec<File> {
        vec![edit_pack(&mut self.assessor.pack()).file(), self.reviewer.pack().file()]
    }

    pub fn build_pack_files(&self) -> Vec<File> {
        self.build_edited_pack_files(|pack| pack)
    }

    /// Both agents' log stores as one zip.
    pub fn build_receipts_archive(&self) -> File {
        File::build_zip("receipts.zip", &log_store(self.assessor.records.iter().chain(&self.reviewer.records)))
    }
}

/// Returns the packs of the minimal valid fixture, with `edit_pack` applied to the assessor's.
pub(super) fn build_edited_sample(edit_pack: impl FnOnce(&mut Pack) -> &mut Pack) -> Result<Vec<File>, Refused> {
    Ok(ClaimFixture::with_handoff()?.build_edited_pack_files(edit_pack))
}

pub(super) fn build_request() -> Value {
    json!({ "task": "assess-claim", "claim": "CL-20417", "loss": "water damage", "due": "2026-03-06" })
}

pub(super) fn build_assessment() -> Value {
    json!({ "claim": "CL-20417", "recommendation": "approve", "amount": 8200, "currency": "EUR" })
}

pub(super) fn build_inflated_assessment() -> Value {
    json!({ "claim": "CL-20417", "recommendation": "approve", "amount": 82000, "currency": "EUR" })
}

pub(super) fn build_payment_order() -> Value {
    json!({ "task": "reserve-funds", "claim": "CL-20417", "amount": 8200, "currency": "EUR" })
}

pub(super) fn build_policy_lookup(excess: u32) -> String {
    json!({ "tool": "policy-lookup", "policy": "HP-88301", "covered": true, "excess": excess }).to_string()
}

pub(super) fn build_estimate_file() -> File {
    File::new("estimate.csv", "item,amount_eur\ndrying,1900\nflooring,4300\nplaster,2500\n")
}

pub(super) fn build_altered_estimate_file() -> File {
    File::new("estimate.csv", "item,amount_eur\ndrying,1900\nflooring,9300\nplaster,2500\n")
}
