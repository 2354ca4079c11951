//! The hand-off scenario: the reviewer sends a request that describes a file, and the assessor the user's message.

use serde_json::Value;

use super::editing::quote_change;
use super::json_text::parse_json_text;
use super::part::Part;
use super::part_kind::PartKind;
use super::{Edit, NO_ARCHIVE, Scenario, ScenarioOutput, SigningEffect, Switch, WITHHOLDING_GROUP};
use crate::lab::claim_fixture::{
    ClaimFixture, build_altered_estimate_file, build_assessment, build_estimate_file, build_payment_order,
};
use crate::lab::handoff::BYTE_ORDER_MARK;
use crate::lab::json_pointer::{get_string_at, set_value_at, to_signing_bytes};
use crate::lab::{Agent, Outcome, Pack, RecordFormat, Refused, STEP_EVENT_TYPE, SentMessage, World};
use crate::report::Side;
use crate::sanning::parse::delivery::canonicalize_message;
use crate::util::text::truncate_text;

pub(super) const MESSAGE_PART_ID: &str = "message";
pub(super) const MESSAGE_LABEL: &str = "The assessor's message";
pub(super) const TRANSIT_PART_ID: &str = "transit";
const TRANSIT_LABEL: &str = "The message in transit";
const LOST_MESSAGE_DESCRIPTION: &str = "This has no effect while the message is lost.";

const FAILING_GROUP: &str = "Break the hand-off";
const PASSING_GROUP: &str = "Changes that still verify";

const FLIP_BYTE: Switch = Switch { id: "flip-byte", label: "Flip a byte in a pack", group: FAILING_GROUP };
const ALTER_MESSAGE: Switch = Switch { id: "alter", label: "Alter the message in transit", group: FAILING_GROUP };
const LOSE_MESSAGE: Switch = Switch { id: "lose", label: "Lose the message", group: FAILING_GROUP };
const FAN_OUT: Switch = Switch { id: "second-recipient", label: "Add a second recipient", group: FAILING_GROUP };
const REDELIVER_MESSAGE: Switch = Switch { id: "redeliver", label: "Deliver the message twice", group: FAILING_GROUP };
const ONE_KEY: Switch = Switch { id: "one-key", label: "Use one key for both sides", group: FAILING_GROUP };
const WRONG_ROLE: Switch = Switch { id: "wrong-role", label: "Declare the message as a step", group: FAILING_GROUP };
const WITHHOLD_CONTENT: Switch =
    Switch { id: "withhold", label: "Withhold the message's content", group: WITHHOLDING_GROUP };
const SWAP_FILE: Switch = Switch { id: "swap-file", label: "Swap the file", group: WITHHOLDING_GROUP };
const REORDER_KEYS: Switch = Switch { id: "reorder", label: "Reorder the message's JSON keys", group: PASSING_GROUP };
const REJECT_MESSAGE: Switch =
    Switch { id: "reject", label: "Have the receiver sign \"rejected\"", group: PASSING_GROUP };
const SKIP_SEQUENCE_NUMBER: Switch =
    Switch { id: "skip-number", label: "Skip a sequence number", group: PASSING_GROUP };
const FORGE_BOTH_SIDES: Switch =
    Switch { id: "forge", label: "Forge both sides with other keys", group: PASSING_GROUP };
const PIN_KEYS: Switch = Switch { id: "pin", label: "Pin the real agents' keys", group: "As the reader" };

const SWITCHES: [Switch; 15] = [
    FLIP_BYTE,
    ALTER_MESSAGE,
    LOSE_MESSAGE,
    FAN_OUT,
    REDELIVER_MESSAGE,
    ONE_KEY,
    WRONG_ROLE,
    WITHHOLD_CONTENT,
    SWAP_FILE,
    NO_ARCHIVE,
    REORDER_KEYS,
    REJECT_MESSAGE,
    SKIP_SEQUENCE_NUMBER,
    FORGE_BOTH_SIDES,
    PIN_KEYS,
];

pub(super) fn describe_scenario() -> Scenario {
    let scenario = Scenario::new(
        "handoff",
        "A hand-off between two agents",
        "A reviewer sends an assessor a request that describes a file. The assessor looks up the policy, then \
            answers. Each hands over a pack, and the look-up's content is in a receipts archive.",
        Some(format!("{:#}", build_assessment())),
        SWITCHES.to_vec(),
    );
    Scenario { pin_switch: Some(PIN_KEYS.id), ..scenario }
}

/// The user's replacements for the assessor's message.
#[derive(Clone, Copy)]
pub(super) struct Messages<'a> {
    /// What the assessor signs for.
    pub sent: Option<&'a str>,
    /// What reaches the reviewer. It need not be JSON.
    pub in_transit: Option<&'a str>,
}

/// Generates the hand-off scenario in `format`. [`build_scenario`](super::build_scenario) uses `AgentEvents`.
///
/// # Errors
///
/// When the sender would refuse `message`.
pub fn build_handoff_scenario(
    format: RecordFormat,
    enabled_switches: &[&str],
    message: Option<&str>,
) -> Result<ScenarioOutput, Refused> {
    build_with_messages(format, enabled_switches, Messages { sent: message, in_transit: None })
}

pub(super) fn build_with_messages(
    format: RecordFormat,
    enabled_switches: &[&str],
    messages: Messages<'_>,
) -> Result<ScenarioOutput, Refused> {
    let message = messages.sent.map_or_else(|| Ok(build_assessment()), parse_message)?;
    let mut builder = ScenarioBuilder {
        enabled_switches,
        transit_text: messages.in_transit,
        fixture: ClaimFixture::from_format(format),
        settler: None,
        output: ScenarioOutput::default(),
    };
    let default_text = format!("{:#}", build_assessment());
    builder.add_message_part(PartKind::Message, MESSAGE_PART_ID, MESSAGE_LABEL, &default_text);
    if let Some(text) = messages.sent {
        let description = "The assessor sends your message instead.";
        let edit = Edit::from_part(MESSAGE_PART_ID, MESSAGE_LABEL, SigningEffect::AsItHappened, description);
        builder.output.edits.push(Edit { change: Some(quote_change(&default_text, text)), ..edit });
    }
    builder.pin_keys();
    let message = builder.select_signers(message);
    builder.exchange_messages(&message)?;
    builder.fixture.close_assessor_run();
    builder.add_packs();
    builder.add_other_files();
    builder.output.edits.sort_by_key(|edit| SWITCHES.iter().position(|switch| switch.id == edit.id));
    Ok(builder.output)
}

fn parse_message(text: &str) -> Result<Value, Refused> {
    Some(parse_json_text(text).map_err(Refused::NotJson)?).filter(Value::is_object).ok_or(Refused::NotAMessage)
}

struct ScenarioBuilder<'a> {
    enabled_switches: &'a [&'a str],
    transit_text: Option<&'a str>,
    fixture: ClaimFixture,
    settler: Option<Agent>,
    output: ScenarioOutput,
}

impl ScenarioBuilder<'_> {
    fn is_enabled(&self, switch: &Switch) -> bool {
        self.enabled_switches.contains(&switch.id)
    }

    /// Records an edit with `description` if `switch` is enabled, and returns whether it is.
    fn apply_switch(&mut self, switch: &Switch, signing: SigningEffect, description: &str) -> bool {
        if self.is_enabled(switch) {
            self.output.edits.push(Edit::new(switch, signing, description));
        }
        self.is_enabled(switch)
    }

    /// Adds the changed value to the last edit.
    fn record_change(&mut self, old_value: &str, new_value: &str) {
        if let Some(edit) = self.output.edits.last_mut() {
            edit.change = Some([truncate_text(old_value), truncate_text(new_value)]);
        }
    }

    /// Adds to the last edit a sentence that is true only if the check passes.
    fn explain_pass(&mut self, explanation: &'static str) {
        if let Some(edit) = self.output.edits.last_mut() {
            edit.if_passed = Some(explanation);
        }
    }

    fn add_message_part(&mut self, kind: PartKind, id: &str, label: &str, text: &str) {
        self.output.message_parts.push(Part::from_file(kind, label, id, text.as_bytes()));
    }

    fn pin_keys(&mut self) {
        let description =
            "The reader lists the keys it expects, got from the agents themselves. Any other signer now fails.";
        if self.apply_switch(&PIN_KEYS, SigningEffect::Untouched, description) {
            let names = ["assessor", "reviewer"].into_iter().chain(self.is_enabled(&FAN_OUT).then_some("settler"));
            self.output.pinned_keys =
                names.map(|name| format!("{name}={}", self.fixture.world.derive_key(name).get_public_key())).collect();
        }
    }

    /// Applies the switches that change the signing keys. Returns `message`, altered if the hand-off is forged.
    fn select_signers(&mut self, mut message: Value) -> Value {
        let description = "Someone who holds neither agent's key invents both sides, under the same names, with another \
            message.";
        if self.apply_switch(&FORGE_BOTH_SIDES, SigningEffect::Forged, description) {
            let world = World::new("handoff-check forger").with_format(self.fixture.assessor.format);
            self.fixture = ClaimFixture::from_world(world);
            self.alter_message(&mut message);
            self.explain_pass("The packs agree with each other, and only pinning the real keys shows the difference.");
        }
        let description = "The reviewer signs with the assessor's key, so one party vouches for both ends.";
        if self.apply_switch(&ONE_KEY, SigningEffect::AsItHappened, description) {
            self.record_change(
                &self.fixture.reviewer.public_key().to_string(),
                &self.fixture.assessor.public_key().to_string(),
            );
            self.fixture.reviewer.key = self.fixture.assessor.key.clone();
        }
        message
    }

    /// Multiplies the first suitable integer in `message` by 10. If there is none, sets or toggles `urgent`.
    fn alter_message(&mut self, message: &mut Value) {
        let can_multiply = |number: &i64| (1..=100_000_000_000).contains(&number.unsigned_abs());
        let mut members = message.as_object_mut().into_iter().flatten();
        if let Some((name, number, value)) =
            members.find_map(|(name, value)| Some((name, value.as_i64().filter(can_multiply)?, value)))
        {
            *value = (number * 10).into();
            return self.record_change(&format!("{name}: {number}"), &format!("{name}: {value}"));
        }
        let old_value = message.get("urgent").cloned();
        let new_value = old_value != Some(Value::Bool(true));
        set_value_at(message, "/urgent", new_value);
        self.record_change(
            &old_value.map_or("no member urgent".to_owned(), |value| format!("urgent: {value}")),
            &format!("urgent: {new_value}"),
        );
    }

    fn exchange_messages(&mut self, message: &Value) -> Result<(), Refused> {
        self.fixture.send_request_with_file()?;
        self.fixture.record_policy_lookup();
        let description =
            "The assessor numbers its message 2, and there is no number 1. Pairing does not look for gaps.";
        if self.apply_switch(&SKIP_SEQUENCE_NUMBER, SigningEffect::AsItHappened, description) {
            self.record_change("sequence: 1", "sequence: 2");
            self.fixture.assessor.next_sequence = 2;
        }
        let sent_message = self.fixture.assessor.send(self.fixture.reviewer.public_key(), message)?;
        self.deliver_message(&sent_message, message.clone())?;

        let description = "The assessor also writes to a settler. Nothing is wrong with that, but each receiver's record is \
            compared with both of the assessor's, and the worse comparison counts.";
        if self.apply_switch(&FAN_OUT, SigningEffect::AsItHappened, description) {
            let settler = self.settler.insert(self.fixture.world.agent("settler"));
            self.fixture.assessor.send_and_accept(settler, &build_payment_order())?;
        }
        Ok(())
    }

    fn deliver_message(&mut self, sent_message: &SentMessage, message: Value) -> Result<(), Refused> {
        let (loss_description, redelivery_description) =
            match (self.is_enabled(&LOSE_MESSAGE), self.is_enabled(&REDELIVER_MESSAGE)) {
                (true, true) => {
                    ("The first delivery never arrives.", "The second delivery arrives, and makes up for the first.")
                }
                _ => (
                    "The assessor signs for the message and it never arrives, so the reviewer has no record of it.",
                    "The reviewer restarts, forgets what it has taken, and records the same message a second time.",
                ),
            };
        let is_lost = self.apply_switch(&LOSE_MESSAGE, SigningEffect::AsItHappened, loss_description);
        let delivery_count = usize::from(!is_lost)
            + usize::from(self.apply_switch(&REDELIVER_MESSAGE, SigningEffect::AsItHappened, redelivery_description));
        if delivery_count == 0 {
            self.add_message_part(PartKind::Transit, TRANSIT_PART_ID, TRANSIT_LABEL, &format!("{message:#}"));
            if self.transit_text.is_some() {
                let edit =
                    Edit::from_part(TRANSIT_PART_ID, TRANSIT_LABEL, SigningEffect::Untouched, LOST_MESSAGE_DESCRIPTION);
                self.output.edits.push(edit);
            }
            for switch in [&ALTER_MESSAGE, &REORDER_KEYS, &REJECT_MESSAGE] {
                self.apply_switch(switch, SigningEffect::Untouched, LOST_MESSAGE_DESCRIPTION);
            }
            return Ok(());
        }

        let wire = self.transmit_message(sent_message, message);
        let is_altered = canonicalize_message(&wire) != canonicalize_message(&sent_message.wire);
        let description = if is_altered {
            "This adds nothing: the reviewer records an altered message as rejected in any case."
        } else {
            "The reviewer gets the message intact and declines it."
        };
        let is_rejected = self.apply_switch(&REJECT_MESSAGE, SigningEffect::AsItHappened, description);
        if is_rejected {
            self.explain_pass("The verdict says that the records agree, not that the work was accepted.");
        }
        (0..delivery_count).try_for_each(|_| {
            self.fixture.reviewer.restart();
            self.fixture.reviewer.receive_sent_message(
                sent_message,
                &wire,
                if is_rejected { Outcome::Rejected } else { Outcome::Accepted },
            )
        })
    }

    /// Returns the bytes that reach the reviewer.
    fn transmit_message(&mut self, sent_message: &SentMessage, mut message: Value) -> Vec<u8> {
        if let Some(text) = self.transit_text {
            let sent_text = format!("{message:#}");
            self.add_message_part(PartKind::Transit, TRANSIT_PART_ID, TRANSIT_LABEL, &sent_text);
            for switch in [&ALTER_MESSAGE, &REORDER_KEYS] {
                let description = "This has no effect while your edit replaces the message in transit.";
                self.apply_switch(switch, SigningEffect::Untouched, description);
            }
            let description = "Your text reaches the reviewer, after the assessor signed for the message.";
            self.output.edits.push(Edit {
                change: Some(quote_change(&sent_text, text)),
                if_passed: Some("Both sides hash the canonical form, which ignores spacing and the order of members."),
                ..Edit::from_part(TRANSIT_PART_ID, TRANSIT_LABEL, SigningEffect::AsItHappened, description)
            });
            return text.as_bytes().to_vec();
        }
        let mut wire = sent_message.wire.clone();
        let description = "The message changes after the assessor signed for it. The reviewer notices, and records the hash \
            of what arrived as rejected.";
        if self.apply_switch(&ALTER_MESSAGE, SigningEffect::AsItHappened, description) {
            self.alter_message(&mut message);
            wire = to_signing_bytes(&message);
        }
        self.add_message_part(PartKind::Transit, TRANSIT_PART_ID, TRANSIT_LABEL, &format!("{message:#}"));
        let description = "The transport writes the keys in another order and adds spaces and a byte order mark. Both sides \
            hash the canonical form, which this does not change.";
        if self.apply_switch(&REORDER_KEYS, SigningEffect::AsItHappened, description) {
            let reordered_json = serialize_in_reverse_order(message);
            self.record_change(&String::from_utf8_lossy(&wire), &reordered_json);
            wire = [BYTE_ORDER_MARK, reordered_json.as_bytes()].concat();
        }
        wire
    }

    fn add_packs(&mut self) {
        let sent_type = self.fixture.assessor.format.get_handoff_type(Side::Sent);
        let description = "Both sides declare the assessor's message withheld, and leave it out of the archive too. No \
            reader can see what was said.";
        if self.apply_switch(&WITHHOLD_CONTENT, SigningEffect::AsItHappened, description) {
            self.explain_pass("The hashes still pair.");
            // The reviewer's first record is the request. The others are of the assessor's first sent message.
            let sent_index = self.fixture.assessor.pack().find_record_index(sent_type);
            let ClaimFixture { assessor, reviewer, .. } = &mut self.fixture;
            for record in sent_index
                .and_then(|index| assessor.records.get_mut(index))
                .into_iter()
                .chain(reviewer.records.iter_mut().skip(1))
            {
                record.content = None;
            }
        }
        let other_packs: Vec<_> =
            std::iter::once(&self.fixture.reviewer).chain(&self.settler).map(|agent| agent.pack().file()).collect();
        let mut pack = self.fixture.assessor.pack();
        let lookup_types = [STEP_EVENT_TYPE, "agent.tool_call.ended"];
        if let Some(step_index) = lookup_types.into_iter().find_map(|event_type| pack.find_record_index(event_type)) {
            pack.remove_log(step_index).redeclare().reseal();
        }
        if let Some(sent_index) = pack.find_record_index(sent_type) {
            self.tamper_with_pack(&mut pack, sent_index);
        }
        self.output.files.push(pack.file());
        self.output.files.extend(other_packs);
    }

    fn tamper_with_pack(&mut self, pack: &mut Pack, sent_index: usize) {
        let description =
            "The assessor's declaration calls its sent message an ordinary step, and the pack is sealed again.";
        if self.apply_switch(&WRONG_ROLE, SigningEffect::Resigned, description) {
            self.record_change("role: handoff", "role: step");
            pack.declare_as_step(sent_index).reseal();
        }
        let description = "One digit of the message hash changes in the assessor's sealed pack. The seal fails, so none of \
            that pack's records is read, and any other fault in them stays unseen.";
        if self.apply_switch(&FLIP_BYTE, SigningEffect::Untouched, description) {
            let old_value = pack.get_record(sent_index);
            let new_value = pack.corrupt_sent_message_hash().get_record(sent_index);
            self.record_change(
                get_string_at(&old_value, "/event/message_hash"),
                get_string_at(&new_value, "/event/message_hash"),
            );
        }
    }

    fn add_other_files(&mut self) {
        let description = "The reader is given another estimate.csv than the one the request describes. No record covers this \
            file.";
        if self.apply_switch(&SWAP_FILE, SigningEffect::Untouched, description) {
            self.record_change("flooring,4300", "flooring,9300");
            self.explain_pass("The records still agree.");
            self.output.files.push(build_altered_estimate_file());
        } else {
            self.output.files.push(build_estimate_file());
        }
        let description =
            "The reader does not get receipts.zip, so the content of the assessor's look-up cannot be hashed.";
        if !self.apply_switch(&NO_ARCHIVE, SigningEffect::Untouched, description) {
            self.output.files.push(self.fixture.build_receipts_archive());
        }
    }
}

/// Serializes `message` on one line, with its members in reverse sorted order.
fn serialize_in_reverse_order(mut message: Value) -> String {
    message.sort_all_objects();
    let members = message.as_object().into_iter().flatten().rev();
    let members: Vec<_> = members.map(|(name, value)| format!("{}: {value}", Value::from(name.as_str()))).collect();
    format!("{{ {} }}", members.join(", "))
}
