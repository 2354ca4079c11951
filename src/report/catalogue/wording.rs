//! The wording of a finding card, where one code covers situations that a user must tell apart.

use super::Code;

/// A title with its meaning and remediation.
#[derive(Clone, Copy)]
pub(crate) struct Wording {
    pub(crate) title: &'static str,
    pub(crate) meaning: &'static str,
    /// `None` if there is nothing to do.
    pub(crate) remediation: Option<&'static str>,
}

impl From<Code> for Wording {
    fn from(code: Code) -> Self {
        let explanation = code.get_explanation();
        let remediation = explanation.needs_action.then_some(explanation.remediation);
        Self { title: explanation.title, meaning: explanation.meaning, remediation }
    }
}

impl Wording {
    /// `pair_failed` on a message whose two sides signed different hashes.
    pub(crate) const ALTERED_MESSAGE: Self = Self {
        title: "The two sides recorded different messages",
        meaning: "This does not show which side changed it, or why.",
        remediation: Some("Ask both agents, and whoever carried the message between them, where it changed."),
    };

    /// `pair_failed` on an exactly matched message, against the record of another message.
    pub(crate) const CROSS_MESSAGE_FAILURE: Self = Self {
        title: "Fails the rule, although the message matches exactly",
        meaning: "Sanning's rule compares a record with every record that could be its other side, and the worst \
            counts.",
        remediation: None,
    };

    /// Replaces the remediation with that of a pairing finding, which depends on `do_all_messages_match`.
    pub(crate) fn with_pairing_remediation(self, do_all_messages_match: bool) -> Self {
        let remediation = match do_all_messages_match {
            true => "Ask for packs that cover one case and one counterparty each.",
            false => "Ask both sides about each message that has no match.",
        };
        Self { remediation: Some(remediation), ..self }
    }
}
