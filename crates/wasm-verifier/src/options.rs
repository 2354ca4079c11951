//! The options of a check, as JavaScript passes them.

use handoff_check::{
    BaselineFile, CaseSelection, ExpectedKey, MAX_BASELINE_SIZE, MAX_KEY_FILE_SIZE, MAX_WITNESS_SIZE, Options, Refusal,
    WitnessFile, parse_key_file,
};
use js_sys::Array;
use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::encode_refusal;
use crate::source::WorkerFile;

/// The unparsed form of the library's `Options`.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CheckOptions {
    pinned_keys: Vec<String>,
    known_keys: Vec<String>,
    key_names: Vec<String>,
    case_id: Option<String>,
    is_single_case: bool,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "WorkerFile[]")]
    key_files: Array,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "WorkerFile[]")]
    witness_files: Array,
    /// At most one file.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "WorkerFile[]")]
    baseline_files: Array,
    redact: bool,
}

impl CheckOptions {
    pub fn parse_options(self) -> Result<Options, Refusal> {
        let mut pinned_keys = parse_keys(&self.pinned_keys, "keys")?;
        for file in self.key_files.iter() {
            pinned_keys.extend(read_key_file(file.unchecked_ref())?);
        }
        let witness_files = self.witness_files.iter().map(|file| read_witness_file(file.unchecked_ref()));
        Ok(Options {
            pinned_keys,
            baseline: self.baseline_files.iter().next().map(|file| read_baseline(file.unchecked_ref())).transpose()?,
            redact: self.redact,
            witness_files: witness_files.collect::<Result<_, _>>()?,
            known_keys: parse_keys(&self.known_keys, "knownKeys")?,
            key_names: parse_keys(&self.key_names, "keyNames")?,
            case_selection: CaseSelection::from_options(self.case_id, self.is_single_case),
            ..Options::default()
        })
    }
}

fn parse_keys(keys: &[String], option_name: &str) -> Result<Vec<ExpectedKey>, Refusal> {
    keys.iter()
        .enumerate()
        .map(|(index, key)| ExpectedKey::parse_value(key, &format!("{option_name}[{index}]")))
        .collect()
}

/// Returns the keys in `file`, each as `HEX` or `NAME=HEX`.
#[wasm_bindgen(js_name = parseKeyFile)]
pub fn list_file_keys(file: &WorkerFile) -> Result<Vec<String>, JsValue> {
    Ok(read_key_file(file).map_err(encode_refusal)?.iter().map(ToString::to_string).collect())
}

fn read_key_file(file: &WorkerFile) -> Result<Vec<ExpectedKey>, Refusal> {
    parse_key_file(&file.get_name(), &file.read_bytes(MAX_KEY_FILE_SIZE)?)
}

fn read_witness_file(file: &WorkerFile) -> Result<WitnessFile, Refusal> {
    Ok(WitnessFile { name: file.get_name(), bytes: file.read_bytes(MAX_WITNESS_SIZE)? })
}

fn read_baseline(file: &WorkerFile) -> Result<BaselineFile, Refusal> {
    Ok(BaselineFile { name: file.get_name(), bytes: file.read_bytes(MAX_BASELINE_SIZE)? })
}
