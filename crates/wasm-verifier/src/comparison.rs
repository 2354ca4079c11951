//! The comparison of two deliveries.

use handoff_check::{compare_deliveries, view};
use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::options::CheckOptions;
use crate::source::WorkerFile;
use crate::{ProgressListener, encode_refusal};

/// Selects the rendering of a comparison.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
enum ComparisonFormat {
    Json,
    Screen,
    Document,
}

/// Checks `old_files` and `new_files` separately, and renders their comparison as `format`.
#[wasm_bindgen(js_name = compareFiles)]
pub fn compare_files(
    old_files: Vec<WorkerFile>,
    new_files: Vec<WorkerFile>,
    #[wasm_bindgen(unchecked_param_type = "CheckOptions")] options: JsValue,
    #[wasm_bindgen(unchecked_param_type = "ComparisonFormat")] format: JsValue,
    listener: &ProgressListener,
) -> Result<String, JsValue> {
    let options = serde_wasm_bindgen::from_value::<CheckOptions>(options)?.parse_options().map_err(encode_refusal)?;
    let [old_inputs, new_inputs] = [old_files, new_files].map(|files| files.iter().map(WorkerFile::to_input).collect());
    let comparison =
        compare_deliveries(old_inputs, new_inputs, &options, &mut |progress| listener.forward_progress(progress))
            .map_err(encode_refusal)?;
    Ok(match serde_wasm_bindgen::from_value(format)? {
        ComparisonFormat::Json => comparison.to_json(),
        ComparisonFormat::Screen => view::render_comparison(&comparison),
        ComparisonFormat::Document => view::render_comparison_document(&comparison),
    })
}
