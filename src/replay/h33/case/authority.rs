//! Check 11: each action that requires an authority occurred while that authority was delegated to its agent.

use super::bundle::{AuthoritySubject, ChainTip, Entry, GovernanceEvent, compute_agent_chain_key};
use super::timeline::{Case, check_chain_link};
use crate::evaluation::{Outcome, ReportBuilder};
use crate::replay::violations::Violation;
use crate::report::{Hex32, Reason, ReplayCheck, ReplayFault as Fault, ReplayNote};
use crate::util::group::{DigestMultimap, Slot};
use crate::util::text::{format_count, truncate_text};

const CHECK: ReplayCheck = ReplayCheck::AuthorityTemporalValidity;
const INTEGRITY_FAULT: Fault = Fault::ChainIntegrityViolation;
const DELEGATION: &str = "authority_delegation";

impl Case<'_> {
    pub fn check_authority(&self, builder: &mut ReportBuilder) {
        let bundle = self.bundle;
        let chains = DigestMultimap::with_ranks(&bundle.governance_events, |event| {
            Some((event.subject.compute_chain_key()?, event.time.nanoseconds))
        });
        self.check_governance(&chains, builder);
        for tip in &bundle.tips {
            builder.record_result(CHECK, None, self.check_chain_tip(tip, &chains));
        }
        let mut scoped_actions = Vec::new();
        for (index, entry) in bundle.entries.iter().enumerate() {
            match (self.validate_entry(entry), &entry.scope) {
                (Some(detail), _) => {
                    builder.record_result(CHECK, self.get_entry_row(index), Some((INTEGRITY_FAULT, detail)))
                }
                (None, Some(scope)) if entry.is_action() => scoped_actions.push((index, entry, scope)),
                _ => {}
            }
        }
        // Authority cannot be derived from an invalid governance chain, so the actions are skipped.
        if builder.has_failed(&[CHECK]) {
            builder.count_outcome(CHECK, Outcome::from_skip_reason(Reason::PrerequisiteFailed), scoped_actions.len());
        } else {
            for (index, entry, scope) in scoped_actions {
                builder.record_result(
                    CHECK,
                    self.get_entry_row(index),
                    self.check_authorization(entry, scope, &chains),
                );
            }
        }
        self.note_chains_without_tip(&chains, builder);
    }

    fn get_event(&self, slot: Option<&Slot>) -> Option<&GovernanceEvent> {
        self.bundle.governance_events.get(slot?.index)
    }

    fn check_governance(&self, chains: &DigestMultimap, builder: &mut ReportBuilder) {
        for (index, event) in self.bundle.governance_events.iter().enumerate() {
            if event.subject.compute_chain_key().is_none() {
                let detail = format!("The {} does not name exactly one agent or human.", event.format_name());
                builder.record_result(CHECK, self.get_governance_row(index), Some((INTEGRITY_FAULT, detail)));
            }
        }
        for chain in chains.iter_groups() {
            let mut predecessor = None;
            for (index, event) in chain.iter().filter_map(|slot| Some((slot.index, self.get_event(Some(slot))?))) {
                let link_violation =
                    check_chain_link(INTEGRITY_FAULT, &|| event.format_name(), &event.link, &mut predecessor);
                builder.record_result(
                    CHECK,
                    self.get_governance_row(index),
                    check_event_kind(event).or(link_violation),
                );
            }
        }
    }

    fn check_chain_tip(&self, tip: &ChainTip, chains: &DigestMultimap) -> Option<Violation> {
        let chain = tip.subject.compute_chain_key().map_or(&[][..], |key| chains.get_group(&key));
        let actual_description = match self.get_event(chain.last()) {
            Some(last_event) if last_event.link.hash == tip.hash && chain.len().try_into() == Ok(tip.event_count) => {
                return None;
            }
            Some(last_event) => format!("has {}, ending in {}", chain.len(), Hex32(last_event.link.hash)),
            None => "has no such chain".to_owned(),
        };
        let (subject_label, event_count, hash) = (self.format_subject(&tip.subject), tip.event_count, Hex32(tip.hash));
        Some((
            INTEGRITY_FAULT,
            format!(
                "The tip for {subject_label} counts its events as {event_count}, ending in {hash}. The bundle {actual_description}."
            ),
        ))
    }

    fn validate_entry(&self, entry: &Entry) -> Option<String> {
        if !matches!(entry.kind.as_str(), "action" | "proof") {
            return Some(format!(
                "The {} is of the unknown kind \"{}\".",
                entry.format_name(),
                truncate_text(&entry.kind)
            ));
        }
        let scope = entry.scope.as_deref().filter(|_| entry.is_action())?;
        let reason = match entry.agent {
            None => "names no agent",
            Some(_) if self.bundle.governance_events.is_empty() => "the bundle has no governance events",
            Some(_) => return None,
        };
        Some(format!("The {} needs the authority \"{}\", and {reason}.", entry.format_name(), truncate_text(scope)))
    }

    fn check_authorization(&self, action: &Entry, scope: &str, chains: &DigestMultimap) -> Option<Violation> {
        let chain = chains.get_group(&compute_agent_chain_key(&action.agent?, scope));
        let (past_slots, future_slots) =
            chain.split_at(chain.partition_point(|slot| slot.rank <= action.time.nanoseconds));
        let authority_status = match (self.get_event(past_slots.last()), self.get_event(future_slots.first())) {
            (Some(last_event), _) if last_event.kind == DELEGATION => return None,
            (Some(last_event), _) => format!("was revoked at {}", truncate_text(&last_event.time.text)),
            (None, Some(first_event)) => format!("has no event before {}", truncate_text(&first_event.time.text)),
            (None, None) => "was never delegated to it".to_owned(),
        };
        let (time, agent) = (truncate_text(&action.time.text), self.get_actor_name(action.agent, None)?);
        let detail = format!(
            "At {time}, \"{agent}\" acted under the authority \"{}\", which {authority_status}.",
            truncate_text(scope)
        );
        Some((Fault::TemporalViolation, detail))
    }

    fn note_chains_without_tip(&self, chains: &DigestMultimap, builder: &mut ReportBuilder) {
        let tips = DigestMultimap::new(&self.bundle.tips, |tip| tip.subject.compute_chain_key());
        let mut unterminated_chains =
            chains.iter_groups().filter_map(<[Slot]>::first).filter(|slot| tips.find_index(&slot.key).is_none());
        if let Some(first_event) = self.get_event(unterminated_chains.next()) {
            let (chains, subject_label) =
                (format_count(1 + unterminated_chains.count(), "chain"), self.format_subject(&first_event.subject));
            builder.add_note(
                ReplayNote::ChainsWithoutTip,
                format!("No tip closes {chains}, starting with that of {subject_label}."),
            );
        }
    }

    fn format_subject(&self, subject: &AuthoritySubject) -> String {
        let actor = self.get_actor_name(subject.agent, subject.human).unwrap_or_default();
        format!("\"{actor}\" and the authority \"{}\"", truncate_text(&subject.scope))
    }
}

fn check_event_kind(event: &GovernanceEvent) -> Option<Violation> {
    let expected_state = match event.kind.as_str() {
        DELEGATION => "delegated",
        "authority_revocation" => "revoked",
        _ => return Some((INTEGRITY_FAULT, format!("The {} is of an unknown kind.", event.format_name()))),
    };
    let stated_state =
        truncate_text(event.state_after.as_deref().filter(|stated_state| *stated_state != expected_state)?);
    Some((INTEGRITY_FAULT, format!("The {} gives the state after it as \"{stated_state}\".", event.format_name())))
}
