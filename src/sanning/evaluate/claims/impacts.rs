//! The claim that each finding, fault and cause affects in a `sanning.agent/1` pack.

use crate::report::ClaimName::{Agreed, Complete, FollowsRules, Signed, Unchanged, Witnessed};
use crate::report::ClaimState::{Disproven, NotProven};
use crate::report::{
    AgentFinding, BundleFault, ClaimName, ClaimState, Code, ConformanceReason, Deviation, Flag, GradeCause,
    SanningFinding,
};

/// A claim, and the state that it is lowered to.
pub(super) type Impact = (ClaimName, ClaimState);

/// The first row that has a code applies. A finding that only groups its faults, and a fault or cause that only
/// repeats its finding, has no row.
const IMPACTS: &[(Impact, &[Code])] = &[
    (
        (Signed, Disproven),
        &[
            BundleFault::SealSignatureInvalid.to_code(),
            BundleFault::EnvelopeSignatureInvalid.to_code(),
            BundleFault::EnvelopeMalformed.to_code(),
        ],
    ),
    ((Signed, NotProven), &[SanningFinding::PackKeyUnreadable.to_code(), BundleFault::WrapperUnsupported.to_code()]),
    (
        (Unchanged, Disproven),
        &[
            BundleFault::BodyHashDiffers.to_code(),
            BundleFault::PayloadHashDiffers.to_code(),
            SanningFinding::RecordContentMismatch.to_code(),
            BundleFault::ExportSourceDiffers.to_code(),
            BundleFault::ExportVerdictDiffers.to_code(),
        ],
    ),
    (
        (Unchanged, NotProven),
        &[
            SanningFinding::RecordBytesWithheld.to_code(),
            SanningFinding::RecordContentDependent.to_code(),
            SanningFinding::PackBundleContentDependent.to_code(),
            GradeCause::NoDisclosure.to_code(),
            GradeCause::MissingDisclosure.to_code(),
            GradeCause::UnreadableDisclosure.to_code(),
            BundleFault::BodyMalformed.to_code(),
            BundleFault::ExportMalformed.to_code(),
            BundleFault::EntryMalformed.to_code(),
            BundleFault::ContentHashDiffers.to_code(),
        ],
    ),
    (
        (Witnessed, Disproven),
        &[
            SanningFinding::RecordDoesNotVerifyInItsPack.to_code(),
            BundleFault::InclusionInvalid.to_code(),
            BundleFault::StampInvalid.to_code(),
            BundleFault::CheckpointInvalid.to_code(),
            BundleFault::AttestationInvalid.to_code(),
        ],
    ),
    ((Witnessed, NotProven), &[BundleFault::StampUnwitnessed.to_code(), SanningFinding::RecordOutsidePack.to_code()]),
    (
        (Complete, NotProven),
        &[
            Flag::ListedRecordAbsent.to_code(),
            SanningFinding::PackUndeclared.to_code(),
            SanningFinding::PackDeclarationUnreadable.to_code(),
            SanningFinding::PackDeclarationContentDependent.to_code(),
            SanningFinding::PackBodyTypeUnknown.to_code(),
            SanningFinding::PackHoldsNoRecords.to_code(),
            GradeCause::UnaccountedDisclosure.to_code(),
            GradeCause::RecordsOmitted.to_code(),
            GradeCause::RecordsSurplus.to_code(),
            GradeCause::LeafCountUnreadable.to_code(),
            Deviation::ContentDependentWithholding.to_code(),
            Deviation::ContentDependentDisclosure.to_code(),
        ],
    ),
    ((Agreed, Disproven), &[SanningFinding::PairFailed.to_code(), SanningFinding::AttachmentInvalid.to_code()]),
    (
        (Agreed, NotProven),
        &[
            SanningFinding::CounterpartAbsent.to_code(),
            SanningFinding::CounterpartAbsentFromCounterpartyRecords.to_code(),
            SanningFinding::CounterpartAbsentSignerUnknown.to_code(),
            SanningFinding::CounterpartAmbiguous.to_code(),
            SanningFinding::CounterpartMalformed.to_code(),
            SanningFinding::RecordMalformed.to_code(),
            SanningFinding::RecordUnclaimedByItsPack.to_code(),
            AgentFinding::NonconformingRecord.to_code(),
            // No declaration of a defective hand-off record is valid, so these deviations do not show a change.
            Deviation::PairRecordNotAHandoff.to_code(),
            Deviation::RoleHandoffUnclaimed.to_code(),
            Deviation::RoleStepClaimed.to_code(),
            Deviation::RoleStepGoverned.to_code(),
            Deviation::RoleStepUnreadable.to_code(),
        ],
    ),
    ((Complete, Disproven), Deviation::ALL),
    (
        (FollowsRules, NotProven),
        &[ConformanceReason::EventSchemaUnknown.to_code(), SanningFinding::RecordBytesUnreadable.to_code()],
    ),
    (
        (FollowsRules, Disproven),
        &[AgentFinding::EnvelopeFieldMissing.to_code(), SanningFinding::RecordProfileQuarantined.to_code()],
    ),
    ((FollowsRules, Disproven), ConformanceReason::ALL),
];

pub(super) fn find_impact(code: Code) -> Option<Impact> {
    IMPACTS.iter().find(|(_, codes)| codes.contains(&code)).map(|(impact, _)| *impact)
}
