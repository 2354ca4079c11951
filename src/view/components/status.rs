//! Status indicators, and the titles of verdicts and levels.

use maud::{Markup, html};

use crate::report::{Level, Verdict};

/// A status indicator. Each has a distinct icon and colour, and is always accompanied by a text label.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Status {
    Passed,
    Failed,
    Unchecked,
    Absent,
    Flagged,
}

impl Status {
    pub(crate) fn get_css_class(self) -> &'static str {
        match self {
            Self::Passed => "hc-passed",
            Self::Failed => "hc-failed",
            Self::Unchecked => "hc-unchecked",
            Self::Absent => "hc-absent",
            Self::Flagged => "hc-flagged",
        }
    }

    /// Renders the icon of this status, followed by `label`.
    pub(crate) fn render_label(self, label: &str) -> Markup {
        html! { span class={ "hc-mark " (self.get_css_class()) } { (label) } }
    }

    pub(crate) fn from_verdict(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Verified | Verdict::StructurallyValid | Verdict::FullyReplayable => Self::Passed,
            Verdict::Failed | Verdict::Malformed | Verdict::Invalid => Self::Failed,
            Verdict::Partial | Verdict::Incomplete | Verdict::Mixed => Self::Unchecked,
        }
    }
}

/// Returns the display title of `verdict`. Sanning's evidence-bundle specification, §3, fixes those of its verdicts.
pub(crate) fn get_verdict_title(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Verified => "Verified",
        Verdict::Failed => "Failed",
        Verdict::Malformed => "Not readable",
        Verdict::Partial => "Partial",
        Verdict::Incomplete => "Incomplete",
        Verdict::Mixed => "Mixed",
        Verdict::Invalid => "Invalid",
        Verdict::StructurallyValid => "Structurally valid",
        Verdict::FullyReplayable => "Fully replayable",
    }
}

pub(crate) fn get_level_title(level: Level) -> &'static str {
    get_verdict_title(level.into())
}
