//! Renders a replay graph or an H33 timeline, with faulty nodes and entries marked.

use maud::{Markup, html};

use super::graph_diagram::{MAX_DRAWN_ITEMS, render_graph};
use crate::util::text::format_count;
use crate::util::time::format_timestamp;
use crate::view::components::controls::render_section_link;
use crate::view::components::inline::{render_hash, render_literal, render_timestamp, render_value};
use crate::view::components::paginated_list::PaginatedList;
use crate::view::components::panel::{Panel, PanelSummary};
use crate::view::components::party::{render_key, render_party, render_stated_name};
use crate::view::components::section_writer::SectionWriter;
use crate::view::components::status::Status;
use crate::view::components::table::render_cells;
use crate::view::context::{OutputTarget, View};
use crate::view::report_index::collect_indices;

/// Maximum number of parents listed in a node's row.
const MAX_LISTED_PARENTS: usize = 8;

pub(crate) const NODES: PaginatedList = PaginatedList {
    name: "nodes",
    row_noun: "node",
    initial_row_count: MAX_DRAWN_ITEMS,
    class: "hc-nodes",
    columns: &["No.", "Type", "Follows", "Tenant", "Signer", "Time"],
    get_items: |view, _| collect_indices(view.report.graph.as_ref().map_or_default(|graph| graph.nodes.len())),
    render_row: render_node_row,
};

pub(crate) const ENTRIES: PaginatedList = PaginatedList {
    name: "entries",
    row_noun: "event",
    initial_row_count: MAX_DRAWN_ITEMS,
    class: "hc-timeline",
    columns: &[],
    get_items: |view, _| {
        collect_indices(view.report.timeline.as_ref().map_or_default(|timeline| timeline.entries.len()))
    },
    render_row: render_entry_row,
};

pub(crate) const EVENTS_PANEL: Panel =
    Panel { id: "events", title: "Events", summarize: summarize_events, sections: &[write_events_section] };

fn summarize_events(view: &View) -> Option<PanelSummary> {
    Some(summarize_entries(view, view.report.timeline.as_ref()?.entries.len(), "event"))
}

pub(crate) const GRAPH_PANEL: Panel =
    Panel { id: "graph", title: "Graph", summarize: summarize_graph, sections: &[write_graph_section] };

fn summarize_graph(view: &View) -> Option<PanelSummary> {
    Some(summarize_entries(view, view.report.graph.as_ref()?.nodes.len(), "node"))
}

fn summarize_entries(view: &View, entry_count: usize, noun: &str) -> PanelSummary {
    let count_label = format_count(entry_count, noun);
    let summary = match view.index.iter_faulty_indices(0, entry_count).count() {
        0 => PanelSummary::new(None, entry_count, count_label),
        faulty_count => {
            PanelSummary::new(Some(Status::Failed), faulty_count, format!("{faulty_count} of {count_label} at fault"))
        }
    };
    PanelSummary { is_open: true, ..summary }
}

fn write_graph_section(writer: &mut SectionWriter) {
    let view = writer.view;
    let Some(graph) = &view.report.graph else { return };
    writer.write_heading("graph", "Graph");
    writer.write_aside("Types and times are as stated. The format is this project's proposal.");
    if view.target != OutputTarget::Terminal && !graph.nodes.is_empty() {
        writer.write_block(render_graph(view, graph));
    }
    writer.write_block(html! {
        p class="hc-quiet" { "Stated root " (render_hash(graph.graph_root)) " and sealer " (render_party(view, graph.sealer_key_id)) }
    });
    writer.write_list(&NODES, 0);
}

fn write_events_section(writer: &mut SectionWriter) {
    let view = writer.view;
    let Some(timeline) = &view.report.timeline else { return };
    writer.write_heading("events", "Events");
    writer.write_block(
        html! { p class="hc-quiet" { (render_stated_name(view, &timeline.title)) ". Names and times are as stated." } },
    );
    writer.write_list(&ENTRIES, 0);
    let hidden_fault_indices: Vec<_> =
        view.index.iter_faulty_indices(MAX_DRAWN_ITEMS + 1, timeline.entries.len()).take(MAX_DRAWN_ITEMS).collect();
    if view.target != OutputTarget::Print && !hidden_fault_indices.is_empty() {
        writer.write_subheading("At fault further on");
        writer.write_block(html! {
            ul class=(ENTRIES.class) { @for row in hidden_fault_indices.iter().filter_map(|&index| render_entry_row(view, 0, index)) { (row) } }
        });
    }
}

fn render_entry_row(view: &View, _: usize, item_index: usize) -> Option<Markup> {
    let entry = view.report.timeline.as_ref()?.entries.get(item_index)?;
    let is_faulty = !view.index.get_entry_findings(item_index).is_empty();
    Some(html! {
        li class=[is_faulty.then_some("hc-faulty")] {
            p {
                strong { (render_value(&entry.kind.replace('_', " "))) }
                @if let Some(label) = &entry.label { " " (render_literal(label)) }
            }
            p {
                @if let Some(actor) = &entry.actor { (render_value(actor)) }
                @if let Some(scope) = &entry.scope { @if entry.actor.is_some() { " · " } (render_literal(scope)) }
            }
            p class="hc-quiet" { (render_timestamp(&entry.timestamp)) " · " (render_literal(&entry.event_id)) }
            (render_entry_faults(view, item_index))
        }
    })
}

fn render_node_row(view: &View, _: usize, item_index: usize) -> Option<Markup> {
    let node = view.report.graph.as_ref()?.nodes.get(item_index)?;
    let max_parents = if view.target == OutputTarget::Print { usize::MAX } else { MAX_LISTED_PARENTS };
    let contents = [
        html! { (item_index + 1) },
        html! { (node.node_type.replace('_', " ")) },
        html! {
            @for (index, parent) in node.parents.iter().take(max_parents).enumerate() { @if index > 0 { ", " } (parent + 1) }
            @if node.parents.len() > max_parents { " and " (node.parents.len() - max_parents) " more" }
        },
        render_value(&node.tenant_id),
        render_key(view, node.signer_key_id),
        render_timestamp(&format_timestamp(node.timestamp_ms)),
    ];
    Some(html! {
        tbody {
            tr { (render_cells(NODES.columns, &contents)) }
            tr class="hc-under" {
                td colspan=(contents.len()) {
                    @if view.target != OutputTarget::Terminal { p { (render_hash(node.canonical_hash)) } }
                    (render_entry_faults(view, item_index))
                }
            }
        }
    })
}

/// Renders the title of the first finding on the node or entry. The finding card has the details.
fn render_entry_faults(view: &View, entry_index: usize) -> Markup {
    let finding_indices = view.index.get_entry_findings(entry_index);
    html! {
        @if let Some(finding) = finding_indices.first().and_then(|&index| view.report.findings.get(index)) {
            p {
                (Status::Failed.render_label(finding.code.get_explanation().title)) "."
                @if finding_indices.len() > 1 { " And " (format_count(finding_indices.len() - 1, "more finding")) "." }
                (render_section_link(view, "findings", "See why"))
            }
        }
    }
}
