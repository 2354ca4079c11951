//! The error for a check that cannot run. Invalid evidence produces a report, never a refusal.

use std::fmt;

use super::{Code, RefusalCode};

report_data! {
    /// Why there is no verdict.
    pub struct Refusal {
        /// The kind of refusal.
        pub code: Code,
        /// The file, the cause and the remedy.
        pub message: String,
        /// Each input file that must be removed or replaced.
        pub files: Vec<RefusedFile>,
    }

    /// An input file that cannot be read.
    pub struct RefusedFile {
        /// Its name as the caller provided it.
        pub name: String,
        /// The kind of refusal.
        pub code: Code,
        /// The cause and the remedy.
        pub message: String,
    }
}

impl Refusal {
    /// The command's exit code for any refusal.
    pub const EXIT_CODE: u8 = 2;

    /// Creates a refusal that is not attributed to a specific file.
    pub fn new(code: RefusalCode, message: String) -> Self {
        Self { code: code.into(), message, files: Vec::new() }
    }

    /// The refusal as `{"error": {"code", "message", "files"}}`.
    pub fn to_json(&self) -> String {
        format!("{{\"error\":{}}}", serde_json::to_string(self).unwrap_or_default())
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}
