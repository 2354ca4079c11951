//! The result of each check, and the causes that limit the ceiling.

use super::{Code, Level};

report_data! {
    /// One check, counted over every subject it applies to.
    pub struct Check {
        /// The check.
        pub code: Code,
        /// The level it belongs to; none if it belongs to neither level.
        pub level: Option<Level>,
        /// Why it was not performed; set only in `checks_not_performed`.
        pub reason: Option<Code>,
        /// The counts, or the reason, as a sentence.
        pub detail: String,
        /// How many subjects passed.
        pub passed: usize,
        /// How many subjects failed.
        pub failed: usize,
        /// How many subjects could not be checked.
        pub not_performed: usize,
    }

    /// One cause that limits the ceiling.
    pub struct Cap {
        /// The stable reason.
        pub reason: Code,
        /// The cause in these files, in one sentence.
        pub detail: String,
        /// Whether adding a receipts archive could lift this cap.
        pub archive_helps: bool,
    }
}
