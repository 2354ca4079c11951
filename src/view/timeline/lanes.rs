//! The drawing beside each row: one vertical line per agent, a node in the signer's lane, and an arrow for a hand-off.
//! The row's cells state the same in words, so the drawing is hidden from assistive technology.

use maud::{Markup, html};

use super::{Timeline, get_status};
use crate::report::Side;
use crate::report::record_index::{HandoffLink, Severity, TimelineLayout};

/// What the drawing of one row shows.
pub(super) struct LaneNode {
    pub(super) actor_index: usize,
    pub(super) severity: Severity,
    pub(super) handoff: Option<HandoffLink>,
}

impl TimelineLayout {
    fn count_lanes(&self) -> usize {
        self.lanes.len() + usize::from(self.has_shared_lane)
    }

    /// The lane that only this actor uses.
    pub(super) fn find_own_lane(&self, actor_index: usize) -> Option<usize> {
        self.lanes.iter().position(|lane_actor| *lane_actor == actor_index)
    }
}

impl Timeline<'_> {
    pub(super) fn render_lane_headings(self, layout: &TimelineLayout) -> Markup {
        html! {
            div class="hc-lanes" aria-hidden="true" data-count=(layout.count_lanes()) {
                @for actor_index in &layout.lanes { span { (self.labels.render_actor(*actor_index)) } }
                @if layout.has_shared_lane { span { span { "Others" } } }
            }
        }
    }
}

pub(super) fn render_lanes(layout: &TimelineLayout, node: &LaneNode) -> Markup {
    let own_lane = layout.find_own_lane(node.actor_index).unwrap_or(layout.lanes.len());
    // An arrow joins the lanes on the sender's row. A received record that no sent record matches has its own.
    let arrow = node.handoff.filter(|handoff| handoff.side == Side::Sent || !handoff.is_matched).and_then(|handoff| {
        let other_lane = layout.find_own_lane(handoff.counterparty_index).filter(|lane| *lane != own_lane)?;
        Some(if handoff.side == Side::Sent { (own_lane, other_lane) } else { (other_lane, own_lane) })
    });
    let format_classes = |lane: usize| {
        let (source_lane, target_lane) = arrow.unwrap_or((lane, lane));
        let (left_lane, right_lane) = (source_lane.min(target_lane), source_lane.max(target_lane));
        let classes = [
            (left_lane < lane && lane <= right_lane, "hc-line-left"),
            (left_lane <= lane && lane < right_lane, "hc-line-right"),
            (arrow.is_some() && lane == target_lane, "hc-arrow"),
        ];
        classes.into_iter().filter_map(|(is_set, class)| is_set.then_some(class)).collect::<Vec<_>>().join(" ")
    };
    let is_unmatched = node.handoff.is_some_and(|handoff| !handoff.is_matched);
    html! {
        div.hc-lanes.hc-unmatched[is_unmatched] aria-hidden="true" data-count=(layout.count_lanes()) {
            @for lane in 0..layout.count_lanes() {
                span class=(format_classes(lane)) {
                    @if lane == own_lane {
                        @if node.severity == Severity::Passed { i {} } @else { i class={ "hc-mark " (get_status(node.severity).get_css_class()) } {} }
                    }
                }
            }
        }
    }
}
