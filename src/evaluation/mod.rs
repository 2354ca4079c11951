//! Evaluation logic that the Sanning and replay verifiers share.

mod check_results;
pub(crate) mod key_pins;
mod key_table;
pub(crate) mod reencoding;
mod report_builder;
mod unused_archives;

pub(crate) use check_results::{CheckResults, Outcome};
pub(crate) use key_table::{KeyTable, describe_key};
pub(crate) use report_builder::{Conclusion, EXIT_SANDBOX, ReportBuilder};
pub(crate) use unused_archives::flag_unused_archives;
