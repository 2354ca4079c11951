//! The Timeline panel. Its body is empty: the client requests its content from `view::timeline` when it is opened.

use crate::util::text::format_count;
use crate::view::components::panel::{Panel, PanelSummary};
use crate::view::context::View;

pub(super) const PANEL: Panel =
    Panel { id: "timeline", title: "Timeline", summarize: summarize_timeline, sections: &[] };

fn summarize_timeline(view: &View) -> Option<PanelSummary> {
    let report = view.report;
    let record_count = report.packs.iter().map(|pack| pack.records).sum::<usize>()
        + report.handoff_records.iter().filter(|record| record.pack_index.is_none()).count()
        + report.graph.as_ref().map_or_default(|graph| graph.nodes.len())
        + report.timeline.as_ref().map_or_default(|timeline| timeline.entries.len());
    // The report does not count the records of one case in packs that span several.
    let count = (report.selected_case.is_none() || report.cases.len() == 1).then_some(record_count);
    let subject = count.map_or("The records".to_owned(), |count| format_count(count, "record"));
    let description = format!("{subject}, in order, with search");
    (view.has_controls() && record_count > 0).then_some(PanelSummary {
        status: None,
        count,
        description,
        is_open: false,
    })
}
