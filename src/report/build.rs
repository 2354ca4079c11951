//! The identity of the verifier that wrote a report.

use std::fmt;

use super::LIBRARY_VERSION;

report_data! {
    /// What identifies a verifier.
    pub struct Build {
        /// The version of the library.
        pub version: String,
        /// The Git commit of its source, followed by `-dirty` if that had uncommitted changes; none if not recorded.
        pub commit: Option<String>,
    }
}

impl Build {
    /// Returns the identity of this library.
    pub fn get_current() -> Self {
        let commit = Some(env!("HANDOFF_CHECK_COMMIT")).filter(|commit| !commit.is_empty());
        Self { version: LIBRARY_VERSION.to_owned(), commit: commit.map(str::to_owned) }
    }
}

impl fmt::Display for Build {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.commit {
            Some(commit) => write!(formatter, "{} (commit {commit})", self.version),
            None => write!(formatter, "{} (commit not recorded)", self.version),
        }
    }
}
