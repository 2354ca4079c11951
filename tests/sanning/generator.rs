//! Seeded case generator: a random scenario, then random mutations. The layers that enclose a mutation are usually
//! rebuilt, so that it reaches the rules checked after the signatures.

use fastrand::Rng;
use handoff_check::crypto::compute_sha256;
use handoff_check::lab::{Agent, File, Outcome, Pack, RecordFormat, SendOptions, World, file_part, to_canonical};
use serde_json::{Value, json};

pub struct GeneratedCase {
    pub packs: Vec<Pack>,
    /// The files that its messages describe.
    pub described_files: Vec<File>,
    /// A description of each mutation, for assertion messages.
    pub edits: Vec<String>,
}

impl GeneratedCase {
    pub fn collect_files(&self) -> Vec<File> {
        self.packs.iter().flat_map(Pack::to_directory_files).chain(self.described_files.clone()).collect()
    }
}

/// A case in which every message arrives, once and intact, between two agents.
pub fn generate_valid_case(seed: u64) -> GeneratedCase {
    generate_valid_case_in_format(seed, RecordFormat::Legacy)
}

pub fn generate_valid_case_in_format(seed: u64, format: RecordFormat) -> GeneratedCase {
    generate_scenario(&mut Rng::with_seed(seed), format, false)
}

pub fn generate_mutated_case(seed: u64) -> GeneratedCase {
    generate_mutated_case_in_format(seed, RecordFormat::Legacy)
}

pub fn generate_mutated_case_in_format(seed: u64, format: RecordFormat) -> GeneratedCase {
    let random = &mut Rng::with_seed(seed);
    let has_delivery_faults = random.u8(..3) == 0;
    let mut case = generate_scenario(random, format, has_delivery_faults);
    for _ in 0..random.choice([0, 1, 1, 1, 1, 2, 2, 3]).unwrap() {
        let pack_index = random.usize(..case.packs.len());
        case.edits.push(edit_pack(&mut case.packs[pack_index], random));
    }
    case
}

fn generate_scenario(random: &mut Rng, format: RecordFormat, has_delivery_faults: bool) -> GeneratedCase {
    let world = World::new(&random.u64(..).to_string()).with_format(format);
    let agent_count = if has_delivery_faults { random.usize(2..4) } else { 2 };
    let mut agents: Vec<Agent> =
        ["assessor", "reviewer", "settler"][..agent_count].iter().map(|name| world.agent(name)).collect();
    let (mut described_files, mut last_links) = (Vec::new(), vec![None; agent_count]);
    for message_index in 0..random.usize(1..5) {
        let (sender_index, receiver_offset) = (random.usize(..agent_count), random.usize(1..agent_count));
        let content = format!("{{\n\"turn\": {message_index}\n}}");
        match random.u8(..3) {
            0 => drop(agents[sender_index].step(content)),
            1 => {
                last_links[sender_index] =
                    Some(agents[sender_index].record_chained_step(content, "run", last_links[sender_index].as_ref()))
            }
            _ => {}
        }
        let mut message = json!({ "amount": random.u8(..3) });
        if random.u8(..6) == 0 {
            let file = File::new(format!("annex-{message_index}.txt"), format!("annex {message_index}"));
            message["parts"] = json!([file_part(&file.bytes, "text/plain", Some(&file.name))]);
            described_files.push(file);
        }
        let [sender, receiver] =
            agents.get_disjoint_mut([sender_index, (sender_index + receiver_offset) % agent_count]).unwrap();
        let has_run = format == RecordFormat::AgentEvents && random.bool();
        if has_run {
            sender.open_run("assess", &message);
            let tool_call = sender.start_tool_call("lookup", &message);
            sender.end_operation(&tool_call, "completed", &message);
        }
        deliver_message(sender, receiver, &message, if has_delivery_faults { random.u8(..8) } else { u8::MAX });
        if has_run {
            sender.close_run();
        }
    }
    let mut packs: Vec<Pack> = agents.iter().map(Agent::pack).collect();
    for (pack, link) in packs.iter_mut().zip(&last_links) {
        if link.is_some() && random.bool() {
            pack.declare_chains(&["run"]).reseal();
        }
        if random.u8(..4) == 0 {
            pack.make_anchor_trace();
        }
    }
    if has_delivery_faults && random.u8(..5) == 0 {
        packs.pop();
    }
    GeneratedCase { packs, described_files, edits: Vec::new() }
}

fn deliver_message(sender: &mut Agent, receiver: &mut Agent, message: &Value, fault_kind: u8) {
    let options = SendOptions { sequence: (fault_kind == 0).then_some(1), ..SendOptions::default() };
    let sent_message = sender.send_with_options(receiver.public_key(), message, options).unwrap();
    let wire = if fault_kind == 1 { br#"{"amount":9}"# } else { sent_message.wire.as_slice() };
    let delivery_count = match fault_kind {
        2 => 0,
        3 => 2,
        _ => 1,
    };
    for _ in 0..delivery_count {
        let mut restarted_receiver = receiver.clone();
        restarted_receiver.restart();
        restarted_receiver.receive_sent_message(&sent_message, wire, Outcome::Accepted).unwrap();
        receiver.records = restarted_receiver.records;
    }
}

/// The number of layers that enclose a mutation: the envelope, the stamp, the declaration and the seal.
const RECORD_DEPTH: usize = 4;
const ENVELOPE_DEPTH: usize = 3;
const BODY_DEPTH: usize = 1;
const UNSIGNED_DEPTH: usize = 0;

fn edit_pack(pack: &mut Pack, random: &mut Rng) -> String {
    let index = random.usize(..pack.get_events().len().max(1));
    let event_pointer = format!("/body/events/{index}");
    let (description, depth) = match random.u8(..20) {
        0..5 => {
            let mut description = String::new();
            pack.edit_record(index, |record| description = mutate_value(record, random));
            (format!("record {index}{description}"), RECORD_DEPTH)
        }
        5..7 => (mutate_at_pointer(pack, &format!("{event_pointer}/envelope"), random), RECORD_DEPTH),
        7..9 => (mutate_at_pointer(pack, &event_pointer, random), BODY_DEPTH),
        9..12 => (mutate_at_pointer(pack, "/body/declaration", random), BODY_DEPTH),
        12 => (
            mutate_at_pointer(pack, random.choice(["", "/body/stamps", "/body/checkpoints"]).unwrap(), random),
            BODY_DEPTH,
        ),
        13 => (edit_stamp(pack, random), BODY_DEPTH),
        _ => restructure_pack(pack, index, random),
    };
    let mut should_rebuild_layer = || random.u8(..10) > 0;
    if depth >= RECORD_DEPTH && should_rebuild_layer() {
        pack.resign(index);
    }
    if depth >= ENVELOPE_DEPTH && should_rebuild_layer() {
        pack.restamp();
    }
    if depth >= ENVELOPE_DEPTH && should_rebuild_layer() && should_rebuild_layer() && should_rebuild_layer() {
        pack.redeclare();
    }
    if depth >= BODY_DEPTH && should_rebuild_layer() {
        pack.reseal();
    }
    description
}

fn restructure_pack(pack: &mut Pack, index: usize, random: &mut Rng) -> (String, usize) {
    let log = pack.logs.get(&pack.get_event_id(index)).cloned().unwrap_or_default();
    let invalid_records: [&[u8]; 6] = [b"", b"[]", b"{}", b"text", br#"{"a":1,"a":2}"#, br#"{"a":"\ud800"}"#];
    let choice = random.u8(..17);
    let depth = match choice {
        0 => (pack.remove_log(index), UNSIGNED_DEPTH).1,
        1 => (pack.remove_logs(), UNSIGNED_DEPTH).1,
        2 => (pack.set_log(index, "other"), UNSIGNED_DEPTH).1,
        3 => (pack.logs.insert("stray".into(), log), UNSIGNED_DEPTH).1,
        4 => (pack.remove_log(index), ENVELOPE_DEPTH).1,
        5 => (pack.remove_record(index), ENVELOPE_DEPTH).1,
        6 => (pack.remove_record(index), BODY_DEPTH).1,
        7 => (pack.set_in_event(index, "/content", const_hex::encode(log)), BODY_DEPTH).1,
        8 => (pack.set_in_event(index, "/content", "00"), BODY_DEPTH).1,
        9 => (pack.remove(&format!("/body/events/{index}/event_bytes")), BODY_DEPTH).1,
        10 => (pack.set_record_bytes(index, random.choice(invalid_records).unwrap()), RECORD_DEPTH).1,
        11 => (pack.set("/body/declaration/declaration_version", "sanning.declaration/v1"), BODY_DEPTH).1,
        12 => (pack.remove("/body/declaration"), BODY_DEPTH).1,
        13 => (pack.set(&format!("/body/declaration/records/{index}/disclosure"), "content_withheld"), BODY_DEPTH).1,
        14 => (pack.declare_chains(&["run"]), BODY_DEPTH).1,
        15 => {
            let record = pack.get_record(index);
            pack.set_in_event(index, "/envelope/payload", record).remove(&format!("/body/events/{index}/event_bytes"));
            RECORD_DEPTH
        }
        _ => {
            let events: Vec<_> = pack.get_events().iter().chain(pack.get_events().get(index)).cloned().collect();
            (pack.set("/body/events", events), random.choice([ENVELOPE_DEPTH, BODY_DEPTH]).unwrap()).1
        }
    };
    (format!("restructuring {choice} at {index}"), depth)
}

/// Mutates the first stamp, and updates its `stamp_ref` to the new hash.
fn edit_stamp(pack: &mut Pack, random: &mut Rng) -> String {
    let bytes = pack.bundle.pointer("/body/stamps/0/stamp_bytes").and_then(|hex| const_hex::decode(hex.as_str()?).ok());
    let Some(mut stamp) = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()) else { return "no stamp".into() };
    let description = mutate_value(&mut stamp, random);
    let bytes = to_canonical(&stamp).unwrap_or_default();
    let reference = const_hex::encode(compute_sha256(&bytes));
    for index in 0..pack.get_events().len() {
        pack.set_in_event(index, "/inclusion/stamp_ref", reference.clone());
    }
    pack.set("/body/stamps/0/stamp_ref", reference).set("/body/stamps/0/stamp_bytes", const_hex::encode(bytes));
    format!("stamp{description}")
}

fn mutate_at_pointer(pack: &mut Pack, pointer: &str, random: &mut Rng) -> String {
    pointer.to_owned() + &pack.bundle.pointer_mut(pointer).map(|value| mutate_value(value, random)).unwrap_or_default()
}

/// Optional members that the verifier checks when present.
const OPTIONAL_MEMBERS: [&str; 20] = [
    "anchor_ref",
    "case_id",
    "chain_key",
    "checkpoint_ref",
    "checkpoint_tx_id",
    "checkpoints",
    "co_signatures",
    "content_hash",
    "counterparty_public_key",
    "environment",
    "in_reply_to",
    "outcome",
    "payload",
    "payload_ref",
    "protocol",
    "record_bytes",
    "ref",
    "signature_alg",
    "subject",
    "tx_id",
];

/// Replaces, removes or adds something at a random depth.
fn mutate_value(value: &mut Value, random: &mut Rng) -> String {
    let (name, action) = match value {
        Value::Object(members) if members.is_empty() || random.u8(..8) == 0 => {
            (random.choice(OPTIONAL_MEMBERS).unwrap().into(), 0)
        }
        Value::Object(members) => (random.choice(members.keys()).unwrap().clone(), random.u8(..12)),
        Value::Array(items) if !items.is_empty() => (random.usize(..items.len()).to_string(), random.u8(..12)),
        _ => {
            *value = generate_replacement(value, random);
            return format!(" = {value}");
        }
    };
    let child = match (action, &mut *value) {
        (1, Value::Object(members)) => return (members.remove(&name), format!("/{name} removed")).1,
        (1, Value::Array(items)) => return (items.remove(name.parse().unwrap()), format!("/{name} removed")).1,
        (2, Value::Array(items)) => return (items.push(items[0].clone()), format!("/{name} repeated")).1,
        (_, Value::Array(items)) => &mut items[name.parse::<usize>().unwrap()],
        (_, object) => &mut object[&name],
    };
    if action == 0 {
        *child = generate_replacement(child, random);
        return format!("/{name} = {child}");
    }
    format!("/{name}{}", mutate_value(child, random))
}

fn generate_replacement(old_value: &Value, random: &mut Rng) -> Value {
    let edge_values = json!([
        null, true, false, 0, 1, 2, -1, 1.5, 1.0, 9007199254740991_u64, 9007199254740992_u64, "", "x", "a b", "é", [], {},
        [[]], { "type": "a b" }, { "type": "agent", "n": 1 }, "00", "ab".repeat(32), "x".repeat(65), "x".repeat(129), "dev",
        "handoff", "step", "handoff.sent", "handoff.received", " Handoff_Sent", "accepted", "rejected", "disclosed",
        "content_withheld", "GENESIS", "run", "urn:x", "2026-02-29T00:00:00Z", "2024-02-29T23:59:60Z",
        "0000-01-01T00:00:00Z", "2024-02-29T00:00:00.1234567891Z", "2026-03-02T09:00:00+00:00", "sanning.mlflow/v1",
        "sanning.agent/v1", "sanning.declaration/v3", "sanning.stamp.trace/v1", "sanning.anchor.trace/v3",
        "sanning.evidence.export/v2",
    ]);
    match (old_value, random.u8(..8)) {
        (Value::String(text), 0) => text.to_uppercase().into(),
        (Value::String(text), 1) => format!("{text}{}", random.choice([".1", ".", "0", "\n"]).unwrap()).into(),
        (Value::String(text), 2) => text.replacen(|digit: char| digit.is_ascii_digit(), "7", 1).into(),
        (Value::Number(number), 0..4) => json!(number.as_f64().unwrap() + f64::from(random.i8(-1..2))),
        _ => random.choice(edge_values.as_array().unwrap()).unwrap().clone(),
    }
}
