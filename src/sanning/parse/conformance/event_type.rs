//! The 19 event types of `sanning.agent/1` (agent events spec §3), and sets of them.

use borsh::{BorshDeserialize, BorshSerialize};

/// An event type of `sanning.agent/1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub(crate) enum EventType {
    RunOpened,
    RunClosed,
    StepStarted,
    StepEnded,
    StepOccurred,
    ModelCallStarted,
    ModelCallEnded,
    ToolCallStarted,
    ToolCallEnded,
    RetrievalStarted,
    RetrievalEnded,
    ApprovalRequested,
    ApprovalResolved,
    HandoffSent,
    HandoffReceived,
    Decision,
    File,
    Error,
    Custom,
}

impl EventType {
    /// Every type with its `event_type` value, in declaration order.
    pub(super) const NAMES: [(Self, &str); 19] = [
        (Self::RunOpened, "agent.run_opened"),
        (Self::RunClosed, "agent.run_closed"),
        (Self::StepStarted, "agent.step.started"),
        (Self::StepEnded, "agent.step.ended"),
        (Self::StepOccurred, "agent.step.occurred"),
        (Self::ModelCallStarted, "agent.model_call.started"),
        (Self::ModelCallEnded, "agent.model_call.ended"),
        (Self::ToolCallStarted, "agent.tool_call.started"),
        (Self::ToolCallEnded, "agent.tool_call.ended"),
        (Self::RetrievalStarted, "agent.retrieval.started"),
        (Self::RetrievalEnded, "agent.retrieval.ended"),
        (Self::ApprovalRequested, "agent.approval.requested"),
        (Self::ApprovalResolved, "agent.approval.resolved"),
        (Self::HandoffSent, "agent.handoff.sent"),
        (Self::HandoffReceived, "agent.handoff.received"),
        (Self::Decision, "agent.decision"),
        (Self::File, "agent.file"),
        (Self::Error, "agent.error"),
        (Self::Custom, "agent.custom"),
    ];

    /// Returns the type whose `event_type` value is exactly `name`.
    pub(crate) fn parse_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(_, type_name)| *type_name == name).map(|(event_type, _)| *event_type)
    }

    /// Its `event_type` value.
    pub(crate) fn as_str(self) -> &'static str {
        Self::NAMES.get(self as usize).map_or("", |(_, name)| name)
    }

    /// The type that starts its operation, which is `self` for a start. `None` if it is neither a start nor an end.
    pub(crate) fn get_start_type(self) -> Option<Self> {
        match self {
            Self::StepStarted | Self::StepEnded => Some(Self::StepStarted),
            Self::ModelCallStarted | Self::ModelCallEnded => Some(Self::ModelCallStarted),
            Self::ToolCallStarted | Self::ToolCallEnded => Some(Self::ToolCallStarted),
            Self::RetrievalStarted | Self::RetrievalEnded => Some(Self::RetrievalStarted),
            Self::ApprovalRequested | Self::ApprovalResolved => Some(Self::ApprovalRequested),
            _ => None,
        }
    }
}

/// A set of event types, one bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub(crate) struct TypeSet(u32);

impl TypeSet {
    pub(super) const EMPTY: Self = Self(0);
    pub(super) const ALL: Self = Self((1 << EventType::NAMES.len()) - 1);

    pub(super) const fn from_types(event_types: &[EventType]) -> Self {
        match event_types {
            [] => Self::EMPTY,
            [first_type, other_types @ ..] => Self(1 << *first_type as u32).union(Self::from_types(other_types)),
        }
    }

    pub(super) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) const fn difference(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) const fn contains(self, event_type: EventType) -> bool {
        self.0 & 1 << event_type as u32 != 0
    }
}
