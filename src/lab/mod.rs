//! Writes Sanning hand-offs and packs under throwaway keys, for samples, the playground, tests and benchmarks.
//!
//! Keys, ids and times derive from a seed, so the output is deterministic. Anyone who knows the seed can derive the
//! keys, and every stamp names a `simulated` witness, so the output has no evidential value.
//!
//! ```
//! use handoff_check::lab::{World, inputs};
//! use handoff_check::{Options, check, report::Verdict};
//! use serde_json::json;
//!
//! let world = World::new("example");
//! let (mut assessor, mut reviewer) = (world.agent("assessor"), world.agent("reviewer"));
//! assessor.send_and_accept(&mut reviewer, &json!({ "amount": 8200 }))?;
//!
//! // The sender signs another sequence number and makes its own pack agree with that.
//! let mut pack = assessor.pack();
//! pack.set_in_record(0, "/event/sequence", 2).resign(0).restamp().reseal();
//!
//! let files = vec![pack.file(), reviewer.pack().file()];
//! assert_eq!(check(inputs(files), &Options::default(), &mut |_| {})?.verdict, Verdict::Failed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
mod claim_fixture;
mod confirm;
#[cfg(not(target_arch = "wasm32"))]
mod disk;
mod error;
mod files;
mod format;
mod handoff;
mod json_pointer;
mod pack;
pub mod playground;
pub mod replay;
mod run;
pub mod samples;
mod sealing;
mod stamp;
pub mod workloads;
mod world;

pub use agent::{Agent, Record};
pub use confirm::confirm;
#[cfg(not(target_arch = "wasm32"))]
pub use disk::{create_files, replace_file, write_files};
pub use error::Refused;
pub use files::{File, inputs, log_store};
pub use format::RecordFormat;
pub use handoff::{Outcome, ReceiveOptions, ReceivedMessage, SendOptions, SentMessage, file_part};
pub use json_pointer::to_canonical;
pub use pack::Pack;
pub use run::{Operation, RecordEdit};
pub use world::{Key, World};

/// The event type of a sender's record in [`RecordFormat::AgentEvents`].
pub const AGENT_SENT_EVENT_TYPE: &str = "agent.handoff.sent";
/// The event type of a receiver's record in [`RecordFormat::AgentEvents`].
pub const AGENT_RECEIVED_EVENT_TYPE: &str = "agent.handoff.received";
/// The event type of a sender's record in [`RecordFormat::Legacy`].
pub const SENT_EVENT_TYPE: &str = "handoff.sent";
/// The event type of a receiver's record in [`RecordFormat::Legacy`].
pub const RECEIVED_EVENT_TYPE: &str = "handoff.received";
/// The event type that [`Agent::step`] writes in [`RecordFormat::Legacy`].
pub const STEP_EVENT_TYPE: &str = "app.step";
