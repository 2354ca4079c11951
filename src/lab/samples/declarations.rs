//! Samples in which a pack's declaration and contents disagree. The owner seals each one.

use super::SampleResult;
use crate::lab::Refused;
use crate::lab::claim_fixture::{
    ClaimFixture, SENT_RECORD_INDEX, STEP_RECORD_INDEX, build_edited_sample, build_policy_lookup,
};
use crate::report::{Deviation, GradeCause, SanningFinding};

const CHAIN_KEY: &str = "assessment";

samples! {
    "record-dropped": "The holder removes a step and leaves it in the declaration.",
        Failed, [SanningFinding::PackDeclarationDeviates, GradeCause::DeclarationDeviation, Deviation::DeclaredAbsent],
        || build_edited_sample(|pack| pack.remove_record(STEP_RECORD_INDEX).reseal());
    "record-undeclared": "The pack holds a step that its declaration does not list.",
        Failed, [Deviation::UndeclaredPresent],
        || build_edited_sample(|pack| pack.remove(&format_entry_pointer(STEP_RECORD_INDEX)).reseal());
    "wrong-role": "A sent message is declared as an ordinary step.",
        Failed, [SanningFinding::PackDeclarationDeviates, Deviation::RoleStepGoverned],
        || build_edited_sample(|pack| pack.declare_as_step(SENT_RECORD_INDEX).reseal());
    "no-declaration": "The sender's pack does not say what it should hold.",
        Mixed, [SanningFinding::PackUndeclared],
        || build_edited_sample(|pack| pack.remove("/body/declaration").reseal());
    "declaration-version-unknown": "The declaration is of a version that this verifier does not know.",
        Mixed, [SanningFinding::PackDeclarationUnreadable],
        || build_edited_sample(|pack| pack.set("/body/declaration/declaration_version", "sanning.declaration/v9").reseal());
    "declaration-version-1": "A version 1 declaration has no roles, so nothing accounts for the pack's step.",
        Mixed, [SanningFinding::RecordUnclaimedByItsPack], build_version_1_declaration;
    "log-missing": "One log that the pack declares disclosed is not in it.",
        Mixed, [SanningFinding::PackDeclarationContentDependent, GradeCause::MissingDisclosure],
        || build_edited_sample(|pack| pack.remove_log(STEP_RECORD_INDEX));
    "log-stray": "The logs folder holds a file for which the pack has no record.",
        Mixed, [GradeCause::UnaccountedDisclosure], build_unreferenced_log;
    "chain-broken": "The declaration claims a whole chain of steps, and its middle link is gone.",
        Failed, [Deviation::ChainLinkDangling],
        || Ok(build_chained_fixture()?.build_edited_pack_files(|pack| pack.remove_record(1).redeclare().declare_chains(&[CHAIN_KEY]).reseal()));
}

fn format_entry_pointer(index: usize) -> String {
    format!("/body/declaration/records/{index}")
}

fn build_version_1_declaration() -> SampleResult {
    build_edited_sample(|pack| {
        for index in [STEP_RECORD_INDEX, SENT_RECORD_INDEX] {
            pack.remove(&format!("{}/role", format_entry_pointer(index)));
        }
        pack.set("/body/declaration/declaration_version", "sanning.declaration/v1").reseal()
    })
}

fn build_unreferenced_log() -> SampleResult {
    build_edited_sample(|pack| {
        pack.logs.insert(pack.owner.world.derive_event_id("stray"), build_policy_lookup(0).into());
        pack
    })
}

/// Builds a fixture in which the assessor's pack starts with a chain of three steps.
pub(super) fn build_chained_fixture() -> Result<ClaimFixture, Refused> {
    let mut fixture = ClaimFixture::new();
    let mut previous_record = None;
    for stage in ["opened", "surveyed", "priced"] {
        let content = serde_json::json!({ "claim": "CL-20417", "stage": stage }).to_string();
        previous_record = Some(fixture.assessor.record_chained_step(content, CHAIN_KEY, previous_record.as_ref()));
    }
    fixture.send_assessment()?;
    Ok(fixture)
}
