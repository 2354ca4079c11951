//! The drawing of a replay graph.

use maud::{Markup, html};

use super::sequence_diagram::WIDTH;
use crate::report::Graph;
use crate::util::time::format_timestamp;
use crate::view::context::View;
use crate::view::report_index::sort_index_list;

/// Maximum number of nodes or entries drawn. The list below the drawing includes all of them.
pub(crate) const MAX_DRAWN_ITEMS: usize = 16;
const ROW_HEIGHT: usize = 36;

/// The horizontal distance between node tracks.
const TRACK_WIDTH: usize = 24;

/// Selects the node indices to draw, in graph order. Faulty nodes and their parents have priority over the rest.
fn select_drawn_nodes(view: &View, graph: &Graph) -> Vec<usize> {
    let iter_parents = |node: usize| graph.nodes.get(node).into_iter().flat_map(|node| node.parents.iter().take(2));
    let faulty_indices = view
        .index
        .iter_faulty_indices(0, graph.nodes.len())
        .flat_map(|node| [node].into_iter().chain(iter_parents(node).copied()));
    let mut drawn_indices = Vec::new();
    for node in faulty_indices.chain(0..graph.nodes.len()) {
        if drawn_indices.len() == MAX_DRAWN_ITEMS {
            break;
        } else if !drawn_indices.contains(&node) {
            drawn_indices.push(node);
        }
    }
    sort_index_list(drawn_indices, &|left, right| left.cmp(&right))
}

pub(crate) fn render_graph(view: &View, graph: &Graph) -> Markup {
    let drawn_indices = select_drawn_nodes(view, graph);
    let is_child_of = |child: usize, parent: usize| {
        let node = drawn_indices.get(child).and_then(|&child| graph.nodes.get(child));
        node.zip(drawn_indices.get(parent)).is_some_and(|(node, parent)| node.parents.contains(parent))
    };
    let tracks = assign_tracks(drawn_indices.len(), &is_child_of);
    let get_row_x = |row_index: usize| (tracks.get(row_index).unwrap_or(&0) + 1) * TRACK_WIDTH;
    let get_row_y = |row_index: usize| row_index * ROW_HEIGHT + ROW_HEIGHT / 2;
    let label_x = (0..drawn_indices.len()).map(get_row_x).max().unwrap_or(0) + TRACK_WIDTH;
    let render_edge = |child: usize, parent: usize| {
        let (from_x, to_x, end_y) = (get_row_x(parent), get_row_x(child), get_row_y(child));
        if parent < child {
            // Down the parent's track, then across in the last row.
            let path = format!(
                "M{from_x} {}V{}C{from_x} {bend} {to_x} {bend} {to_x} {end_y}",
                get_row_y(parent),
                end_y - ROW_HEIGHT,
                bend = end_y - ROW_HEIGHT / 2
            );
            html! { path class="hc-edge" d=(path) {} }
        } else {
            // Only a cycle puts a parent below its child.
            let path = format!("M{from_x} {start}C-6 {start} -6 {end_y} {to_x} {end_y}", start = get_row_y(parent));
            html! { path class="hc-failed hc-missing" d=(path) {} }
        }
    };
    html! {
        figure class="hc-figure hc-graph" {
            svg viewBox={ "0 0 " (WIDTH) " " (drawn_indices.len() * ROW_HEIGHT) } role="img"
                aria-label="Drawing of the graph. The table below lists every node." {
                @for child in 0..drawn_indices.len() {
                    @for parent in (0..drawn_indices.len()).filter(|&parent| is_child_of(child, parent)) {
                        (render_edge(child, parent))
                    }
                }
                @for (row_index, &index) in drawn_indices.iter().enumerate() {
                    g transform={ "translate(0 " (get_row_y(row_index)) ")" } {
                        @if let Some(node) = render_node(view, graph, index, get_row_x(row_index), label_x) { (node) }
                    }
                }
            }
            figcaption {
                "Lines join each node to its parents, above it."
                @if drawn_indices.len() < graph.nodes.len() {
                    " Drawn: " (drawn_indices.len()) " of " (graph.nodes.len()) " nodes, any at fault first."
                }
            }
        }
    }
}

/// Renders the node at `index` along y = 0, with its circle at `x` and its labels from `label_x`.
fn render_node(view: &View, graph: &Graph, index: usize, x: usize, label_x: usize) -> Option<Markup> {
    let node = graph.nodes.get(index)?;
    let fault =
        view.index.get_entry_findings(index).first().and_then(|&finding_index| view.report.findings.get(finding_index));
    Some(html! {
        g class=[fault.map(|_| "hc-failed")] {
            circle cx=(x) r=(if fault.is_some() { 10 } else { 6 }) {}
            @if fault.is_some() { path d={ "M" (x - 4) " -4l8 8m0 -8l-8 8" } {} }
            text x=(label_x) y="5" { (index + 1) " · " (node.node_type.replace('_', " ")) }
            text class="hc-faint" x=(label_x + 176) y="5" { tspan { (node.canonical_hash.to_short_hex()) } }
            text class=[fault.is_none().then_some("hc-faint")] x=(label_x + 260) y="5" {
                @match fault {
                    Some(fault) => (fault.code.get_explanation().title),
                    None => (format_timestamp(node.timestamp_ms).replace('T', " ").replace('Z', " UTC")),
                }
            }
        }
    })
}

/// Assigns a track to each row. A node occupies its track until its last child, so no edge crosses another node.
fn assign_tracks(row_count: usize, is_child_of: &dyn Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut tracks: Vec<usize> = Vec::new();
    for row_index in 0..row_count {
        let is_occupied = |track: &usize| {
            let mut occupants = tracks.iter().enumerate().filter(|(_, assigned_track)| *assigned_track == track);
            occupants.any(|(occupant_row, _)| {
                (row_index + 1..row_count).any(|later_row| is_child_of(later_row, occupant_row))
            })
        };
        let parent_tracks = tracks
            .iter()
            .enumerate()
            .filter(|(earlier_row, _)| is_child_of(row_index, *earlier_row))
            .map(|(_, track)| *track);
        let track = parent_tracks.chain(0..row_count).find(|track| !is_occupied(track));
        tracks.push(track.unwrap_or(0));
    }
    tracks
}
