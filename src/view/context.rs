//! The inputs of one rendering.

use super::report_index::ReportIndex;
use crate::report::Report;

/// Rendering inputs that are not part of the report.
#[derive(Clone, Debug, Default)]
pub struct RenderContext {
    /// The base URL of the manual. Codes link to `{manual_url}codes.html#CODE`; with `None` they are not links.
    pub manual_url: Option<String>,
    /// When the check was made, by this device's clock.
    pub checked_at: Option<String>,
    /// Whether to render the page's controls, as buttons with a `data-action`.
    pub is_interactive: bool,
    /// A persistent label such as "Modified sample", also shown in print.
    pub label: Option<String>,
}

/// The output target, which determines how long lists are rendered.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OutputTarget {
    /// Long lists are paginated with a button.
    Screen,
    /// Lists are rendered in full.
    Print,
    /// Long lists are truncated, with a count of the omitted rows.
    Terminal,
}

/// The state of one rendering of a report.
pub(crate) struct View<'a> {
    pub(crate) report: &'a Report,
    pub(crate) context: &'a RenderContext,
    pub(crate) target: OutputTarget,
    pub(crate) index: ReportIndex,
}

impl<'a> View<'a> {
    pub(crate) fn new(report: &'a Report, context: &'a RenderContext, target: OutputTarget) -> Self {
        Self { report, context, target, index: ReportIndex::from_report(report) }
    }

    pub(crate) fn has_controls(&self) -> bool {
        self.context.is_interactive && self.target == OutputTarget::Screen
    }
}
