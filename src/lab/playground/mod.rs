//! The playground: samples and scenarios, the switches and edits that change them, and the tree of their files.
//!
//! This module only generates files. Verdicts come from checking them like any other input.

mod compare;
mod editing;
mod file_tree;
mod gallery;
mod graph;
mod handoff;
mod inspector;
mod json_text;
mod part;
mod part_kind;
mod problem;
mod resigning;
mod workspace;

use serde::Serialize;

pub use compare::{Comparison, compare_reports};
pub use gallery::{GalleryLesson, GallerySample, list_lessons};
pub use handoff::build_handoff_scenario;
pub use part::{Part, PartCheck, PartText};
pub use problem::Problem;
pub use resigning::{Resigning, ResigningChoice, list_resigning_choices};
pub use workspace::{Workspace, WorkspaceOptions, build_workspace};

use super::{File, RecordFormat, Refused};
use crate::util::text::truncate_text;

/// The heading of the switches that only withhold content or files.
const WITHHOLDING_GROUP: &str = "Hold something back";

const NO_ARCHIVE: Switch = Switch { id: "remove-archive", label: "Remove the archive", group: WITHHOLDING_GROUP };

/// A sample with its switches.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Scenario {
    /// The identifier in a URL.
    pub id: &'static str,
    /// Its name on the page.
    pub label: &'static str,
    /// Describes the scenario with no switch enabled.
    pub about: &'static str,
    /// The default message, if the user can edit it.
    pub message: Option<String>,
    /// Its switches, in the order they are shown.
    pub switches: Vec<Switch>,
    /// The switch to disable when the user asks for the archive.
    pub archive_switch: &'static str,
    /// The switch that pins keys, if there is one.
    pub pin_switch: Option<&'static str>,
}

impl Scenario {
    fn new(
        id: &'static str,
        label: &'static str,
        description: &'static str,
        message: Option<String>,
        switches: Vec<Switch>,
    ) -> Self {
        Self { id, label, about: description, message, switches, archive_switch: NO_ARCHIVE.id, pin_switch: None }
    }

    fn has_switch(&self, id: &str) -> bool {
        self.switches.iter().any(|switch| switch.id == id)
    }
}

/// One change that can be on or off.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Switch {
    /// The identifier in a URL.
    pub id: &'static str,
    /// Its name on the page.
    pub label: &'static str,
    /// The heading of its group.
    pub group: &'static str,
}

/// What one switch or edit did.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Edit {
    /// The id of the switch or part.
    pub id: String,
    /// The name of the switch or part.
    pub label: String,
    /// The change, in a sentence or two. It holds whatever the result is.
    pub what: String,
    /// Why the change went unnoticed. Show it only beside a report that passed.
    pub if_passed: Option<&'static str>,
    /// The value that changed, before and after.
    pub change: Option<[String; 2]>,
    /// How the edit affected the signatures.
    pub signing: SigningEffect,
    /// `signing` as a sentence.
    pub signing_text: &'static str,
}

/// How an edit affected the signatures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum SigningEffect {
    /// The signatures are those of the unmodified sample.
    Untouched,
    /// The agents ran the protocol again and signed the resulting records.
    AsItHappened,
    /// Something was changed after signing, and signed again.
    Resigned,
    /// Everything was signed under other keys.
    Forged,
}

impl SigningEffect {
    fn get_description(self) -> &'static str {
        match self {
            Self::Untouched => "Nothing was re-signed.",
            Self::AsItHappened => "Signed afresh: the agents ran again and recorded what they saw.",
            Self::Resigned => "Re-signed: the holder of the key signed again after the change.",
            Self::Forged => "Re-signed: every signature is new, under the forger's keys.",
        }
    }
}

impl Edit {
    fn new(switch: &Switch, signing: SigningEffect, description: impl Into<String>) -> Self {
        Self::from_part(switch.id, switch.label, signing, description)
    }

    fn from_part(id: &str, label: impl Into<String>, signing: SigningEffect, description: impl Into<String>) -> Self {
        Self {
            id: id.to_owned(),
            label: label.into(),
            what: description.into(),
            if_passed: None,
            change: None,
            signing,
            signing_text: signing.get_description(),
        }
    }
}

/// The result of applying the enabled switches to a scenario.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ScenarioOutput {
    /// The files to check.
    pub files: Vec<File>,
    /// The keys to pin while checking them, each as `NAME=HEX`.
    pub pinned_keys: Vec<String>,
    /// One for each switch that is on, in the order of the switches.
    pub edits: Vec<Edit>,
    /// The parts that are inputs of the scenario, and so are in no file.
    #[serde(skip)]
    message_parts: Vec<Part>,
}

/// Every scenario; the first is the default.
pub fn list_scenarios() -> Vec<Scenario> {
    vec![handoff::describe_scenario(), graph::describe_scenario()]
}

fn find_scenario(id: &str) -> Result<Scenario, Refused> {
    let scenario = list_scenarios().into_iter().find(|scenario| scenario.id == id);
    scenario.ok_or_else(|| Refused::UnknownScenario(truncate_text(id)))
}

/// Builds `scenario_id` with `enabled_switches`.
///
/// # Errors
///
/// When the scenario or a switch does not exist, or the sender would refuse `message`.
pub fn build_scenario(
    scenario_id: &str,
    enabled_switches: &[&str],
    message: Option<&str>,
) -> Result<ScenarioOutput, Refused> {
    let scenario = find_scenario(scenario_id)?;
    if let Some(id) = enabled_switches.iter().find(|id| !scenario.has_switch(id)) {
        return Err(Refused::UnknownSwitch(truncate_text(id)));
    }
    if scenario_id == graph::SCENARIO_ID {
        Ok(graph::build_scenario(enabled_switches))
    } else {
        build_handoff_scenario(RecordFormat::AgentEvents, enabled_switches, message)
    }
}
