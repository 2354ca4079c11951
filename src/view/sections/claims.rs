//! The summary's row of Sanning's six claims.

use maud::{Markup, html};

use crate::report::{ClaimName, ClaimState, SanningClaims};
use crate::view::components::status::Status;
use crate::view::context::OutputTarget;

/// Renders each claim as a mark with its state in words, then what `witnessed` and `complete` do not mean.
pub(crate) fn render_claims(claims: SanningClaims, target: OutputTarget) -> Markup {
    // A terminal wraps at any space, which would separate a mark from its claim.
    let claims_per_line = ClaimName::ALL.len() / if target == OutputTarget::Terminal { 2 } else { 1 };
    html! {
        @for names in ClaimName::ALL.chunks(claims_per_line) {
            p {
                @for (index, &name) in names.iter().enumerate() {
                    @let (status, suffix) = describe_state(claims.get_state(name));
                    @if index > 0 { " · " }
                    span class="hc-claim" { (status.render_label(&format!("{}{suffix}", get_claim_title(name)))) }
                }
            }
        }
        p {
            "Witnessed means only that a stamp covers each record: it confirms no witness and no time. "
            "Complete means only that what the packs list is here."
        }
    }
}

fn get_claim_title(name: ClaimName) -> &'static str {
    match name {
        ClaimName::Signed => "Signed",
        ClaimName::Unchanged => "Unchanged",
        ClaimName::Witnessed => "Witnessed",
        ClaimName::Complete => "Complete",
        ClaimName::Agreed => "Agreed",
        ClaimName::FollowsRules => "Follows the rules",
    }
}

/// Returns the mark of `state`, and the text that follows the claim's title.
fn describe_state(state: ClaimState) -> (Status, &'static str) {
    match state {
        ClaimState::Proven => (Status::Passed, ": yes"),
        ClaimState::Disproven => (Status::Failed, ": no"),
        ClaimState::NotProven => (Status::Unchecked, ": not proven"),
        ClaimState::NotInScope => (Status::Absent, ": not in scope"),
    }
}
