//! Turns the playground's whole state into files to check, their tree, and a list of what was changed.

use serde::{Deserialize, Serialize};

use super::editing::apply_edits;
use super::file_tree::FileTree;
use super::gallery::format_sample_title;
use super::handoff::{MESSAGE_LABEL, MESSAGE_PART_ID, Messages, TRANSIT_PART_ID, build_with_messages};
use super::inspector::inspect_files;
use super::part::{Part, PartText};
use super::problem::Problem;
use super::resigning::Resigning;
use super::{Edit, Scenario, ScenarioOutput, find_scenario, graph, list_scenarios};
use crate::lab::{File, RecordFormat, Refused, samples};
use crate::util::text::truncate_text;

const KEY_FILE_NAME: &str = "expected-keys.txt";

/// Everything that determines the playground's files and keys. A link holds all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WorkspaceOptions {
    /// The sample to start from. If set, `scenario_id` is ignored.
    pub sample_name: Option<String>,
    /// The scenario to start from. The default is the first.
    pub scenario_id: Option<String>,
    /// The ids of the switches that are on.
    pub enabled_switches: Vec<String>,
    /// Whether to include the archive that a sample initially omits.
    pub has_archive: bool,
    /// The parts that the user edited.
    pub part_texts: Vec<PartText>,
    /// What is signed again after `part_texts` is applied.
    pub resigning: Resigning,
    /// The keys that the user entered, each `HEX` or `NAME=HEX`.
    pub expected_keys: Vec<String>,
    /// Whether `expected_keys` is pinned, or only compared.
    pub are_keys_pinned: bool,
}

/// The result of applying a [`WorkspaceOptions`].
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Workspace {
    /// The options without any unknown name, and with the default scenario filled in.
    pub options: WorkspaceOptions,
    /// The name of the sample or scenario.
    pub title: String,
    /// What happens in it before any change.
    pub story: &'static str,
    /// If there is any problem, `files` is empty: a verdict would not be about what the options ask for.
    pub problems: Vec<Problem>,
    /// The files to check.
    pub files: Vec<File>,
    /// The tree of the files. The `text` of an edited part is the one that the edit replaces.
    pub parts: Vec<Part>,
    /// What each switch and edit did.
    pub edits: Vec<Edit>,
    /// Whether an archive is being left out.
    pub is_archive_omitted: bool,
    /// The keys that a switch pins.
    pub switch_keys: Vec<String>,
    /// All keys to check `files` against.
    pub expected_keys: Vec<String>,
    /// Whether `expected_keys` is pinned, or only compared.
    pub are_keys_pinned: bool,
    /// `expected_keys` as a key file, unless it is empty.
    pub key_file: Option<File>,
    /// How to get the same result from the downloads.
    pub download_note: String,
}

/// Applies `options`. Invalid options are reported in `problems`.
pub fn build_workspace(options: WorkspaceOptions) -> Workspace {
    let mut workspace = Workspace { options, ..Workspace::default() };
    let ScenarioOutput { files, pinned_keys, edits, message_parts } = workspace.generate_files();
    let mut files = FileTree::from_files(files);
    let mut file_parts = inspect_files(&files);
    let is_file_edit = |edit: &&PartText| message_parts.iter().all(|part| part.id != edit.part_id);
    let texts: Vec<_> = workspace.options.part_texts.iter().filter(is_file_edit).collect();
    match apply_edits(&mut files, &file_parts, &texts, workspace.options.resigning) {
        Ok(part_edits) => workspace.edits = [edits, part_edits].concat(),
        Err(problems) => workspace.problems.extend(problems),
    }
    if !texts.is_empty() {
        update_unedited_texts(&mut file_parts, &inspect_files(&files), &texts);
    }
    if workspace.problems.is_empty() {
        workspace.files = files.into_files();
    }
    workspace.parts = message_parts.into_iter().chain(file_parts).collect();
    workspace.set_keys(pinned_keys);
    workspace
}

/// Copies the texts of `new_parts` to the parts that the user did not edit, so that they show any new signature.
fn update_unedited_texts(parts: &mut [Part], new_parts: &[Part], edits: &[&PartText]) {
    for part in parts {
        let Some(new_part) = new_parts.iter().find(|new_part| new_part.id == part.id) else { continue };
        if edits.iter().all(|edit| edit.part_id != part.id) {
            part.text.clone_from(&new_part.text);
        }
        update_unedited_texts(&mut part.children, &new_part.children, edits);
    }
}

impl Workspace {
    /// Generates the sample or scenario, and moves each unknown name from `options` to `problems`.
    fn generate_files(&mut self) -> ScenarioOutput {
        let Some(name) = self.options.sample_name.take() else { return self.generate_scenario() };
        let Some(sample) = samples::find_by_name(&name) else {
            self.problems.push(Problem::from_refusal(&Refused::UnknownSample(truncate_text(&name))));
            return self.generate_scenario();
        };
        (self.title, self.story) = (format_sample_title(sample.name), sample.description);
        (self.options.sample_name, self.options.scenario_id) = (Some(name), None);
        self.remove_unknown_switches(None);
        let omitted_archive = sample.archive.filter(|_| !self.options.has_archive);
        self.is_archive_omitted = omitted_archive.is_some();
        let mut files = sample.build_files();
        files.retain(|file| Some(file.name.as_str()) != omitted_archive);
        ScenarioOutput { files, ..ScenarioOutput::default() }
    }

    fn generate_scenario(&mut self) -> ScenarioOutput {
        let requested_scenario = self.options.scenario_id.as_deref().map(find_scenario).transpose();
        let scenario = requested_scenario.inspect_err(|refusal| self.problems.push(Problem::from_refusal(refusal)));
        let Some(scenario) = scenario.unwrap_or_default().or_else(|| list_scenarios().into_iter().next()) else {
            return ScenarioOutput::default();
        };
        (self.title, self.story) = (scenario.label.to_owned(), scenario.about);
        self.options.scenario_id = Some(scenario.id.to_owned());
        self.remove_unknown_switches(Some(&scenario));
        let switches: Vec<_> = self.options.enabled_switches.iter().map(String::as_str).collect();
        self.is_archive_omitted = switches.contains(&scenario.archive_switch);
        if scenario.id == graph::SCENARIO_ID {
            return graph::build_scenario(&switches);
        }
        let find_text =
            |id| self.options.part_texts.iter().find(|edit| edit.part_id == id).map(|edit| edit.text.as_str());
        let messages = Messages { sent: find_text(MESSAGE_PART_ID), in_transit: find_text(TRANSIT_PART_ID) };
        let build_output = |messages| build_with_messages(RecordFormat::AgentEvents, &switches, messages);
        build_output(messages).unwrap_or_else(|refusal| {
            self.problems.push(Problem::from_part(MESSAGE_PART_ID, MESSAGE_LABEL, refusal.to_string()));
            // The default message keeps the tree on the page while the user corrects theirs.
            build_output(Messages { sent: None, ..messages }).unwrap_or_default()
        })
    }

    fn remove_unknown_switches(&mut self, scenario: Option<&Scenario>) {
        let is_unknown = |id: &mut String| !scenario.is_some_and(|scenario| scenario.has_switch(id));
        for id in self.options.enabled_switches.extract_if(.., is_unknown) {
            self.problems.push(Problem::from_refusal(&Refused::UnknownSwitch(truncate_text(&id))));
        }
    }

    /// Combines `switch_keys` with the user's keys. A key that the user only compares is never pinned.
    fn set_keys(&mut self, switch_keys: Vec<String>) {
        let WorkspaceOptions { expected_keys: user_keys, are_keys_pinned, .. } = &self.options;
        let user_keys =
            user_keys.iter().filter(|key| switch_keys.is_empty() || *are_keys_pinned && !switch_keys.contains(key));
        self.expected_keys = switch_keys.iter().chain(user_keys).cloned().collect();
        self.are_keys_pinned = *are_keys_pinned || !switch_keys.is_empty();
        self.switch_keys = switch_keys;
        self.key_file =
            (!self.expected_keys.is_empty()).then(|| File::new(KEY_FILE_NAME, self.expected_keys.join("\n") + "\n"));
        self.download_note = match (&self.key_file, self.are_keys_pinned) {
            (None, _) => "These files give the same result under Check, or with the command.".to_owned(),
            (Some(_), true) => format!(
                "This result depends on the pinned keys, which are not in the evidence. To get it again, download \
                {KEY_FILE_NAME} too, and enter it under Expected keys or pass it to the command with --keys."
            ),
            (Some(_), false) => format!(
                "The expected keys are not in the evidence. To compare them again, download {KEY_FILE_NAME} too, \
                and enter it under Expected keys."
            ),
        };
    }
}
