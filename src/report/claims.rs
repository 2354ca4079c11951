//! Sanning's six claims about a case that has a `sanning.agent/1` pack, and the verdict that follows from them.

use super::{Report, Verdict};

report_data! {
    /// The state of one claim. The variants are ordered from best to worst.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum ClaimState {
        /// The files hold nothing that the claim applies to.
        NotInScope,
        /// Every check behind the claim ran and passed.
        Proven,
        /// A check could not be completed.
        NotProven,
        /// A check failed.
        Disproven,
    }

    /// Why a case with a `sanning.agent/1` pack is `failed`.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum FailureKind {
        /// A claim other than `follows_rules` is disproven.
        Changed,
        /// Only `follows_rules` is disproven: the records are as signed, and one breaks a rule of the format.
        Nonconforming,
    }

    /// The state of each of Sanning's six claims.
    #[derive(Copy, Eq)]
    pub struct SanningClaims {
        /// Each seal and each record has a valid signature.
        pub signed: ClaimState,
        /// Each body, record and disclosed content has the hash that was signed.
        pub unchanged: ClaimState,
        /// Each record is under a stamp that names a witness. The witness is not looked up.
        pub witnessed: ClaimState,
        /// Each pack holds what its declaration and its closing records list.
        pub complete: ClaimState,
        /// Both sides of each hand-off recorded the same message.
        pub agreed: ClaimState,
        /// Each record follows `sanning.agent/1`.
        pub follows_rules: ClaimState,
    }
}

/// A member of [`SanningClaims`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClaimName {
    Signed,
    Unchanged,
    Witnessed,
    Complete,
    Agreed,
    FollowsRules,
}

impl ClaimName {
    pub(crate) const ALL: [Self; 6] =
        [Self::Signed, Self::Unchanged, Self::Witnessed, Self::Complete, Self::Agreed, Self::FollowsRules];
}

impl ClaimState {
    /// Returns the verdict that a claim in this state contributes.
    pub fn get_verdict(self) -> Verdict {
        match self {
            Self::NotInScope | Self::Proven => Verdict::Verified,
            Self::NotProven => Verdict::Incomplete,
            Self::Disproven => Verdict::Failed,
        }
    }
}

impl SanningClaims {
    /// Returns the worst state of each claim over `reports`, including those on packs of the earlier format. Returns
    /// `None` if no report has `sanning_claims`.
    pub fn merge_reports<'a>(reports: impl Iterator<Item = &'a Report> + Clone) -> Option<Self> {
        reports.clone().find_map(|report| report.sanning_claims)?;
        reports.filter_map(|report| report.claim_states).reduce(Self::merge_claims)
    }

    /// Returns the worse state of each claim in `self` and `other`. The operation is commutative and associative.
    #[must_use]
    pub fn merge_claims(mut self, other: Self) -> Self {
        for name in ClaimName::ALL {
            self.lower_state(name, other.get_state(name));
        }
        self
    }

    /// Returns `Failed` if a claim is disproven, else `Incomplete` if one is not proven, else `Verified`.
    pub fn get_verdict(self) -> Verdict {
        ClaimName::ALL.map(|name| self.get_state(name)).into_iter().fold(ClaimState::Proven, Ord::max).get_verdict()
    }

    /// Returns the kind of failure, or `None` if no claim is disproven.
    pub fn get_failure_kind(self) -> Option<FailureKind> {
        let first_disproven = ClaimName::ALL.into_iter().find(|name| self.get_state(*name) == ClaimState::Disproven)?;
        // `FollowsRules` is last in `ALL`, so it is first only if it is the only one.
        Some(if first_disproven == ClaimName::FollowsRules { FailureKind::Nonconforming } else { FailureKind::Changed })
    }

    pub(crate) fn get_state(mut self, name: ClaimName) -> ClaimState {
        *self.get_state_mut(name)
    }

    /// Sets the claim `name` to `state`, unless its current state is worse.
    pub(crate) fn lower_state(&mut self, name: ClaimName, state: ClaimState) {
        let current_state = self.get_state_mut(name);
        *current_state = state.max(*current_state);
    }

    fn get_state_mut(&mut self, name: ClaimName) -> &mut ClaimState {
        match name {
            ClaimName::Signed => &mut self.signed,
            ClaimName::Unchanged => &mut self.unchanged,
            ClaimName::Witnessed => &mut self.witnessed,
            ClaimName::Complete => &mut self.complete,
            ClaimName::Agreed => &mut self.agreed,
            ClaimName::FollowsRules => &mut self.follows_rules,
        }
    }
}
