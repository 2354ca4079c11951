//! Large benchmark cases, each stressing a different part of a verifier. Generation time is linear in the size.

use serde_json::{Value, json};

use super::{Agent, File, Outcome, RecordFormat, Refused, World, log_store};

const CONTENT_BYTES: usize = 1000;
const MAX_INTERLEAVED_MESSAGES: usize = 20;
/// A run has an opening, a sent and a closing record and a decision, besides its calls. The receiver adds one record.
const FIXED_RECORDS_PER_RUN: usize = 5;
const HUGE_LOG_COUNT: usize = 4;
const WORDS: [&str; 16] = [
    "appraisal",
    "balance",
    "broker",
    "cover",
    "damage",
    "estimate",
    "excess",
    "invoice",
    "ledger",
    "limit",
    "payment",
    "policy",
    "premium",
    "repair",
    "reserve",
    "survey",
];

/// A family of cases parameterized by a size N.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    /// The name that `write_case` accepts.
    pub name: &'static str,
    /// Describes the contents in terms of N.
    pub description: &'static str,
    generate_files: fn(&mut AgentPair, usize) -> Result<Vec<File>, Refused>,
}

/// Every workload.
pub const WORKLOADS: &[Workload] = &[
    Workload {
        name: "steps",
        description: "N records of about 1 KB, among them 20 messages",
        generate_files: build_steps_workload,
    },
    Workload {
        name: "messages",
        description: "N records, all of them sides of N/2 messages",
        generate_files: build_messages_workload,
    },
    Workload {
        name: "keys",
        description: "N records, each signed by a key of its own",
        generate_files: build_keys_workload,
    },
    Workload {
        name: "huge-logs",
        description: "one message, and four steps whose logs total N MiB",
        generate_files: build_huge_logs_workload,
    },
    Workload {
        name: "failing",
        description: "N records of N/2 messages, each altered in transit",
        generate_files: build_failing_workload,
    },
    Workload {
        name: "archive",
        description: "as steps, with all content in a log store beside the packs",
        generate_files: build_archive_workload,
    },
    Workload {
        name: "runs",
        description: "about N sanning.agent/1 records, in 20 runs of model and tool calls that each send a message",
        generate_files: build_runs_workload,
    },
    Workload {
        name: "cases",
        description: "N cases in 2N packs under the same two keys, each with a step and two messages",
        generate_files: build_cases_workload,
    },
];

/// Returns the workload called `name`.
pub fn find_by_name(name: &str) -> Option<&'static Workload> {
    WORKLOADS.iter().find(|workload| workload.name == name)
}

impl Workload {
    /// Generates the files of the case with N = `size`.
    pub fn build_files(&self, size: usize) -> Result<Vec<File>, Refused> {
        let world = World::new(self.name);
        let (active_agent, peer_agent) = (world.agent("assessor"), world.agent("reviewer"));
        (self.generate_files)(&mut AgentPair { active_agent, peer_agent, world, text_block_count: 0 }, size)
    }
}

/// Two agents that alternate as the active agent.
struct AgentPair {
    world: World,
    active_agent: Agent,
    peer_agent: Agent,
    text_block_count: usize,
}

impl AgentPair {
    /// Generates `size` bytes of words and numbers, which compress about as well as real logs.
    fn generate_text(&mut self, size: usize) -> String {
        let mut text = String::with_capacity(size + 256);
        while text.len() < size {
            self.text_block_count += 1;
            let random_bytes = self.world.derive_bytes("text", &self.text_block_count.to_string());
            for [word_index, high_byte, low_byte, _] in random_bytes.as_chunks().0 {
                text.extend(WORDS.get(usize::from(*word_index) % WORDS.len()).copied());
                text.push_str(&format!(" {} ", u16::from_be_bytes([*high_byte, *low_byte]) % 10_000));
            }
        }
        text.truncate(size);
        text
    }

    fn generate_content(&mut self) -> Value {
        json!({ "task": "claim-assessment", "note": self.generate_text(CONTENT_BYTES), "reference": self.text_block_count })
    }

    fn record_step(&mut self) {
        let content = self.generate_content();
        self.active_agent.step(content.to_string());
        self.swap_agents();
    }

    fn send_message(&mut self) -> Result<(), Refused> {
        let message = self.generate_content();
        self.active_agent.send_and_accept(&mut self.peer_agent, &message)?;
        self.swap_agents();
        Ok(())
    }

    fn generate_records(&mut self, record_count: usize) -> Result<(), Refused> {
        let message_count = (record_count / 10).clamp(1, MAX_INTERLEAVED_MESSAGES);
        let step_count = record_count.saturating_sub(2 * message_count);
        for message_index in 0..message_count {
            self.send_message()?;
            let batch_step_count = step_count / message_count + usize::from(message_index < step_count % message_count);
            (0..batch_step_count).for_each(|_| self.record_step());
            // Without this swap, an odd `batch_step_count` would give every message the same sender.
            if batch_step_count % 2 == 1 {
                self.swap_agents();
            }
        }
        Ok(())
    }

    fn swap_agents(&mut self) {
        std::mem::swap(&mut self.active_agent, &mut self.peer_agent);
    }

    fn build_pack_files(&self) -> Vec<File> {
        vec![self.active_agent.pack().file(), self.peer_agent.pack().file()]
    }
}

fn build_steps_workload(pair: &mut AgentPair, record_count: usize) -> Result<Vec<File>, Refused> {
    pair.generate_records(record_count)?;
    Ok(pair.build_pack_files())
}

fn build_messages_workload(pair: &mut AgentPair, record_count: usize) -> Result<Vec<File>, Refused> {
    (0..record_count / 2).try_for_each(|_| pair.send_message())?;
    Ok(pair.build_pack_files())
}

fn build_keys_workload(pair: &mut AgentPair, record_count: usize) -> Result<Vec<File>, Refused> {
    for message_index in 0..record_count / 2 {
        pair.active_agent.key = pair.world.derive_key(&format!("sender {message_index}"));
        pair.peer_agent.key = pair.world.derive_key(&format!("receiver {message_index}"));
        pair.send_message()?;
    }
    Ok(pair.build_pack_files())
}

fn build_huge_logs_workload(pair: &mut AgentPair, mebibytes: usize) -> Result<Vec<File>, Refused> {
    pair.send_message()?;
    for _ in 0..HUGE_LOG_COUNT {
        // The repetition period exceeds deflate's window, so the log compresses no better than unique text.
        let log = pair.generate_text((1 << 20) / HUGE_LOG_COUNT).repeat(mebibytes);
        pair.active_agent.step(log);
        pair.swap_agents();
    }
    Ok(pair.build_pack_files())
}

fn build_failing_workload(pair: &mut AgentPair, record_count: usize) -> Result<Vec<File>, Refused> {
    for _ in 0..record_count / 2 {
        let (message, altered_message) = (pair.generate_content(), pair.generate_content());
        let sent_message = pair.active_agent.send(pair.peer_agent.public_key(), &message)?;
        pair.peer_agent.receive_sent_message(
            &sent_message,
            altered_message.to_string().as_bytes(),
            Outcome::Accepted,
        )?;
        pair.swap_agents();
    }
    Ok(pair.build_pack_files())
}

fn build_archive_workload(pair: &mut AgentPair, record_count: usize) -> Result<Vec<File>, Refused> {
    pair.generate_records(record_count)?;
    let build_pack_without_logs = |agent: &Agent| agent.pack().remove_logs().file();
    let store = log_store(pair.active_agent.records.iter().chain(&pair.peer_agent.records));
    Ok(vec![
        build_pack_without_logs(&pair.active_agent),
        build_pack_without_logs(&pair.peer_agent),
        File::build_zip("receipts.zip", &store),
    ])
}

fn build_runs_workload(pair: &mut AgentPair, record_count: usize) -> Result<Vec<File>, Refused> {
    (pair.active_agent.format, pair.peer_agent.format) = (RecordFormat::AgentEvents, RecordFormat::AgentEvents);
    let run_count = (record_count / 10).clamp(1, MAX_INTERLEAVED_MESSAGES);
    let call_count = (record_count / run_count).saturating_sub(FIXED_RECORDS_PER_RUN).div_ceil(2);
    for _ in 0..run_count {
        let run_input = pair.generate_content();
        pair.active_agent.open_run("assess-claim", &run_input);
        for call_index in 0..call_count {
            let (request, response) = (pair.generate_text(CONTENT_BYTES), pair.generate_text(CONTENT_BYTES));
            if call_index % 2 == 0 {
                pair.active_agent.record_model_call(&request, &response);
            } else {
                let tool_call = pair.active_agent.start_tool_call("search", &json!({ "query": request }));
                pair.active_agent.end_operation(&tool_call, "completed", &json!({ "text": response }));
            }
        }
        pair.active_agent.record_decision("recommendation", "approve");
        pair.send_message()?;
        // `send_message` swapped the agents, so the peer has the open run.
        pair.peer_agent.close_run();
    }
    Ok(pair.build_pack_files())
}

fn build_cases_workload(pair: &mut AgentPair, case_count: usize) -> Result<Vec<File>, Refused> {
    let mut files = Vec::new();
    for case_index in 0..case_count {
        let case_id = format!("case-{case_index:05}");
        for agent in [&mut pair.active_agent, &mut pair.peer_agent] {
            agent.discard_records();
            agent.open_case(&case_id, 1)?;
        }
        pair.record_step();
        pair.send_message()?;
        pair.send_message()?;
        let add_case_prefix = |file: File| File::new(format!("{case_id}-{}", file.name), file.bytes);
        files.extend(pair.build_pack_files().into_iter().map(add_case_prefix));
    }
    Ok(files)
}
