//! Merges a case's events into one timeline, and checks their order and hash chains.

use super::bundle::{Bundle, Entry, Link, Uuid};
use crate::crypto::{Digest, compute_sha3_256};
use crate::evaluation::ReportBuilder;
use crate::replay::violations::{Violation, check_hash};
use crate::report::{Hex32, ReplayCheck as Check, ReplayFault as Fault, ReplayNote, Timeline, TimelineEntry};
use crate::util::group::DigestMultimap;
use crate::util::sort::sort_stable;
use crate::util::text::{format_count, truncate_text};

/// A bundle, with the row that each of its events has in the report's timeline.
pub(super) struct Case<'a> {
    pub bundle: &'a Bundle,
    pub agents: DigestMultimap,
    humans: DigestMultimap,
    /// Row indices of the timeline entries, followed by those of the governance events.
    row_indices: Vec<usize>,
}

impl<'a> Case<'a> {
    /// Also writes the report's timeline. A governance event precedes, and applies to, an action with the same time.
    pub fn new(bundle: &'a Bundle, builder: &mut ReportBuilder) -> Self {
        let Bundle { entries, governance_events, .. } = bundle;
        let agents = DigestMultimap::new(&bundle.agents, |(id, _)| Some(*id));
        let humans = DigestMultimap::new(&bundle.humans, |(id, _)| Some(id.to_key()));
        let mut case = Self { bundle, agents, humans, row_indices: vec![0; entries.len() + governance_events.len()] };
        let mut event_times: Vec<_> =
            governance_events.iter().map(|event| event.time.nanoseconds).enumerate().collect();
        sort_stable(&mut event_times, &|(_, left), (_, right)| left.cmp(right));
        let mut pending_events = event_times.into_iter().peekable();
        let mut event_indices = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            while let Some((event_index, _)) = pending_events.next_if(|(_, time)| *time <= entry.time.nanoseconds) {
                event_indices.push(entries.len() + event_index);
            }
            event_indices.push(index);
        }
        event_indices.extend(pending_events.map(|(event_index, _)| entries.len() + event_index));
        let mut timeline = Timeline { title: truncate_text(&bundle.title), entries: Vec::new() };
        for index in event_indices {
            case.row_indices.get_mut(index).into_iter().for_each(|row_index| *row_index = timeline.entries.len());
            timeline.entries.extend(case.build_timeline_entry(index));
        }
        builder.report.timeline = Some(timeline);
        case
    }

    fn build_timeline_entry(&self, index: usize) -> Option<TimelineEntry> {
        let (id, kind, label, time, agent, human, scope) = match self.bundle.entries.get(index) {
            Some(event) => (event.id, &event.kind, &event.label, &event.time, event.agent, None, event.scope.as_ref()),
            None => {
                let event = self.bundle.governance_events.get(index - self.bundle.entries.len())?;
                (
                    event.id,
                    &event.kind,
                    &None,
                    &event.time,
                    event.subject.agent,
                    event.subject.human,
                    Some(&event.subject.scope),
                )
            }
        };
        Some(TimelineEntry {
            event_id: id.to_string(),
            kind: truncate_text(kind),
            label: label.as_deref().map(truncate_text),
            timestamp: truncate_text(&time.text),
            actor: self.get_actor_name(agent, human),
            scope: scope.map(|scope| truncate_text(scope)),
        })
    }

    /// Returns the display name of `agent` or `human`, or the id if the bundle does not list it.
    pub fn get_actor_name(&self, agent: Option<Digest>, human: Option<Uuid>) -> Option<String> {
        if let Some(id) = agent {
            let actor_entry = self.agents.find_index(&id).and_then(|index| self.bundle.agents.get(index));
            return Some(actor_entry.map_or_else(|| Hex32(id).to_string(), |(_, name)| truncate_text(name)));
        }
        let id = human?;
        let actor_entry = self.humans.find_index(&id.to_key()).and_then(|index| self.bundle.humans.get(index));
        Some(actor_entry.map_or_else(|| id.to_string(), |(_, name)| truncate_text(name)))
    }

    pub fn get_entry_row(&self, index: usize) -> Option<usize> {
        self.row_indices.get(index).copied()
    }

    pub fn get_governance_row(&self, index: usize) -> Option<usize> {
        self.get_entry_row(self.bundle.entries.len() + index)
    }

    /// Check 2.
    pub fn check_order(&self, builder: &mut ReportBuilder) {
        let entries = &self.bundle.entries;
        let sequenced_actions = DigestMultimap::new(entries, |entry| entry.sequence.and(get_session_key(entry)));
        for (index, entry) in entries.iter().enumerate() {
            let time_violation = index
                .checked_sub(1)
                .and_then(|previous_index| check_timestamp_order(entries.get(previous_index)?, entry));
            let violation = time_violation.or_else(|| {
                let session = sequenced_actions.get_group(&get_session_key(entry)?);
                let previous_slot_index = session.partition_point(|slot| slot.index < index).checked_sub(1)?;
                let (previous_sequence, sequence) =
                    (entries.get(session.get(previous_slot_index)?.index)?.sequence?, entry.sequence?);
                let format_detail = || {
                    format!(
                        "The {} has the number {sequence}, after {previous_sequence} in its session.",
                        entry.format_name()
                    )
                };
                (sequence <= previous_sequence).then(|| (Fault::SequenceNotRising, format_detail()))
            });
            builder.record_result(Check::TimelineOrdering, self.get_entry_row(index), violation);
        }
    }

    /// Check 4.
    pub fn check_sessions(&self, builder: &mut ReportBuilder) {
        let entries = &self.bundle.entries;
        let sessions = DigestMultimap::with_ranks(entries, |entry| {
            Some((get_session_key(entry)?, entry.sequence.unwrap_or(0).into()))
        });
        for session in sessions.iter_groups() {
            let mut predecessor = None;
            for (index, entry) in session.iter().filter_map(|slot| Some((slot.index, entries.get(slot.index)?))) {
                let violation =
                    check_chain_link(Fault::ActionChainBroken, &|| entry.format_name(), &entry.link, &mut predecessor);
                builder.record_result(Check::ReceiptCommitments, self.get_entry_row(index), violation);
            }
        }
        let mut sessionless_actions = entries.iter().filter(|entry| entry.is_action() && entry.session.is_none());
        if let Some(first_action) = sessionless_actions.next() {
            let detail = format!(
                "No chain covers {}, starting with the {}.",
                format_count(1 + sessionless_actions.count(), "action"),
                first_action.format_name()
            );
            builder.add_note(ReplayNote::ActionsWithoutSession, detail);
        }
    }
}

fn get_session_key(entry: &Entry) -> Option<Digest> {
    entry.session.filter(|_| entry.is_action()).map(Uuid::to_key)
}

fn check_timestamp_order(previous_entry: &Entry, entry: &Entry) -> Option<Violation> {
    (entry.time.nanoseconds < previous_entry.time.nanoseconds).then(|| {
        (
            Fault::TimeFalls,
            format!("The {} is listed after the later {}.", entry.format_name(), previous_entry.format_name()),
        )
    })
}

/// The stated and recomputed hashes of the previous link. They differ only if that link is invalid.
pub(super) type Predecessor = Option<[Digest; 2]>;

/// Checks one link. It may reference either hash of an invalid predecessor, so that one edit causes one finding.
pub(super) fn check_chain_link(
    fault: Fault,
    format_name: &dyn Fn() -> String,
    link: &Link,
    predecessor: &mut Predecessor,
) -> Option<Violation> {
    let is_linked = match (link.prior_hash, *predecessor) {
        (Some(prior_hash), Some(hashes)) => hashes.contains(&prior_hash),
        (prior_hash, hashes) => prior_hash.is_none() && hashes.is_none(),
    };
    let expected_hash = predecessor.map(|[stated_hash, _]| stated_hash);
    let computed_hash = compute_chain_hash(link.prior_hash, &link.receipt);
    *predecessor = Some([link.hash, computed_hash]);
    if is_linked {
        return check_hash(fault, &|| format!("The hash of the {}", format_name()), link.hash, computed_hash);
    }
    let [stated_hash, expected_hash] =
        [link.prior_hash, expected_hash].map(|hash| hash.map_or("none".to_owned(), |hash| Hex32(hash).to_string()));
    Some((
        fault,
        format!(
            "The prior hash of the {} is {stated_hash}, and by its position in the chain should be {expected_hash}.",
            format_name()
        ),
    ))
}

pub(crate) fn compute_chain_hash(prior_hash: Option<Digest>, receipt: &[u8; 74]) -> Digest {
    compute_sha3_256(&[prior_hash.as_slice().as_flattened(), receipt])
}
