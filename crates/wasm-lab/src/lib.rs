//! The lab's exports to the playground and the element. This crate only converts values and calls the library.
//!
//! Every failure is thrown as an `Error`. Run `make binding-types` after changing an export.
#![cfg(target_arch = "wasm32")]

use handoff_check::lab::playground;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// The library's types, which `make types` generates from their JSON Schema.
#[wasm_bindgen(typescript_custom_section)]
const TYPE_IMPORTS: &str = r#"import type * as lab from "./lab-types.ts";"#;

/// The arguments of `buildScenario`.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct ScenarioOptions {
    scenario_id: String,
    #[tsify(type = "readonly string[]")]
    enabled_switches: Vec<String>,
    /// Replaces the scenario's default message.
    message: Option<String>,
}

#[wasm_bindgen(start, skip_typescript)]
fn install_panic_hook() {
    console_error_panic_hook::set_once();
}

/// Lists every scenario with its switches. The first is the default.
#[wasm_bindgen(js_name = listScenarios, unchecked_return_type = "[lab.Scenario, ...lab.Scenario[]]")]
pub fn list_scenarios() -> Result<JsValue, JsValue> {
    to_js_value(&playground::list_scenarios())
}

/// Builds a scenario's files, pinned keys and edits. Throws if an id is unknown or the message is invalid.
#[wasm_bindgen(js_name = buildScenario, unchecked_return_type = "lab.ScenarioOutput")]
pub fn build_scenario(
    #[wasm_bindgen(unchecked_param_type = "ScenarioOptions")] options: JsValue,
) -> Result<JsValue, JsValue> {
    let ScenarioOptions { scenario_id, enabled_switches, message } = serde_wasm_bindgen::from_value(options)?;
    let enabled_switches: Vec<_> = enabled_switches.iter().map(String::as_str).collect();
    let output = playground::build_scenario(&scenario_id, &enabled_switches, message.as_deref());
    to_js_value(&output.map_err(JsError::from)?)
}

/// Lists every sample by lesson.
#[wasm_bindgen(js_name = listLessons, unchecked_return_type = "lab.GalleryLesson[]")]
pub fn list_lessons() -> Result<JsValue, JsValue> {
    to_js_value(&playground::list_lessons())
}

/// Lists the choices of what is signed again after an edit. The first is the default.
#[wasm_bindgen(js_name = listResigningChoices, unchecked_return_type = "lab.ResigningChoice[]")]
pub fn list_resigning_choices() -> Result<JsValue, JsValue> {
    to_js_value(&playground::list_resigning_choices())
}

/// Builds the files, tree and edits of the playground's state. An invalid state is described in `problems`.
#[wasm_bindgen(js_name = buildWorkspace, unchecked_return_type = "lab.Workspace")]
pub fn build_workspace(
    #[wasm_bindgen(unchecked_param_type = "lab.WorkspaceOptions")] options: JsValue,
) -> Result<JsValue, JsValue> {
    to_js_value(&playground::build_workspace(serde_wasm_bindgen::from_value(options)?))
}

/// Compares two reports. Throws if either argument is not the JSON of a report.
#[wasm_bindgen(js_name = compareReports, unchecked_return_type = "lab.Comparison")]
pub fn compare_reports(
    #[wasm_bindgen(js_name = baselineJson)] baseline_json: &str,
    #[wasm_bindgen(js_name = modifiedJson)] modified_json: &str,
) -> Result<JsValue, JsValue> {
    let comparison = playground::compare_reports(baseline_json, modified_json);
    to_js_value(&comparison.ok_or_else(|| JsError::new("`baselineJson` or `modifiedJson` is not a report"))?)
}

/// Converts `value`, with `None` as `null` to match the JSON Schema.
fn to_js_value(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&Serializer::new().serialize_missing_as_null(true))?)
}
