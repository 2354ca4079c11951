//! Checks Sanning evidence packs, replay graphs and H33's artifacts, offline.
//!
//! [`check`] takes files in any order and returns a [`Report`]. It performs I/O only through each [`Input`], and
//! never reads the clock. [`view`] renders a report as text or HTML.
//!
//! ```
//! use handoff_check::report::Level;
//! use handoff_check::{Input, Options, check, view};
//!
//! # let files = handoff_check::lab::samples::find_by_name("honest-handoff").unwrap().build_files();
//! # let [sender, receiver] = [0, 1].map(|index| files[index].bytes.clone());
//! let inputs = vec![Input::from_bytes("sender.zip", sender), Input::from_bytes("receiver.zip", receiver)];
//! let report = check(inputs, &Options::default(), &mut |_progress| {})?;
//!
//! assert!(report.passed);
//! assert_eq!(report.attained, Some(Level::FullyReplayable));
//! println!("{}", view::render_text(&report, false));
//! # Ok::<(), handoff_check::Refusal>(())
//! ```
//!
//! Anyone can make evidence that passes under keys of their own, so pin the keys you expect:
//!
//! ```
//! # use handoff_check::{Options, check, lab};
//! # let inputs = lab::inputs(lab::samples::find_by_name("honest-handoff").unwrap().build_files());
//! let expected = format!("Assessor={}", "ab".repeat(32)).parse()?;
//! let options = Options { pinned_keys: vec![expected], ..Options::default() };
//! let report = check(inputs, &options, &mut |_| {})?;
//!
//! assert!(!report.passed && report.has_unexpected_keys());
//! assert_eq!((report.attained, report.exit_code), (None, 1));
//! # Ok::<(), handoff_check::Refusal>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` (default) | The command, `fs`, `lab` and `parallel` |
//! | `fs` | `Input::from_paths`, which reads files and directories |
//! | `lab` | A writer of sample hand-offs and packs |
//! | `parallel` | Checks large inputs on the threads of rayon's pool |
//! | `graph-writer` | A signer of replay graphs. It needs a C compiler |
//! | `schema` | The report's JSON Schema |
#![deny(clippy::disallowed_types)]

mod baseline;
mod check;
#[doc(hidden)]
pub mod crypto;
mod diff;
mod evaluation;
mod input;
#[doc(hidden)]
pub mod json;
mod key_file;
mod key_text;
#[cfg(feature = "lab")]
pub mod lab;
mod options;
mod records;
pub mod replay;
pub mod report;
mod sanning;
mod util;
pub mod view;
mod witness;
mod witness_source;

pub use check::check;
#[doc(hidden)]
pub use check::{WorkCache, check_sanning_packs};
pub use diff::compare_deliveries;
pub use input::{Input, Progress, Source, Stage};
pub use key_file::{MAX_KEY_FILE_SIZE, parse_key_file, reject_private_key};
pub use options::{BaselineFile, CaseSelection, ExpectedKey, MAX_BASELINE_SIZE, Options};
pub use records::{CheckedEvidence, RecordFilter, RecordFormat, list_records};
pub use report::{Refusal, Report};
pub use util::hash_table::seed_hash_tables;
pub use witness_source::{GatewayClient, GatewayError, GatewayResponse, MAX_WITNESS_SIZE, WitnessFile};
