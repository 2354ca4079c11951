//! One line of progress on standard error, for long runs on a terminal.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use handoff_check::{Progress, Stage};

const INITIAL_DELAY: Duration = Duration::from_millis(500);
const UPDATE_INTERVAL: Duration = Duration::from_millis(100);
const LINE_WIDTH: usize = 24;

/// Clears its line when dropped.
pub struct ProgressLine {
    /// `None` if standard error is not a terminal.
    next_update: Option<Instant>,
    is_visible: bool,
}

impl ProgressLine {
    pub fn new() -> Self {
        Self { next_update: io::stderr().is_terminal().then(|| Instant::now() + INITIAL_DELAY), is_visible: false }
    }

    pub fn show_progress(&mut self, Progress { stage, done, total }: Progress) {
        if self.next_update.is_none_or(|update_time| Instant::now() < update_time) {
            return;
        }
        let stage_label = match stage {
            Stage::Reading => "Reading files",
            Stage::Checking => "Checking records",
        };
        let percent = (done.saturating_mul(100) / total.max(1)).min(100);
        let _ = write!(io::stderr(), "\r{:LINE_WIDTH$}", format!("{stage_label}: {percent}%"));
        self.next_update = Some(Instant::now() + UPDATE_INTERVAL);
        self.is_visible = true;
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if self.is_visible {
            let _ = write!(io::stderr(), "\r{:LINE_WIDTH$}\r", "");
        }
    }
}
