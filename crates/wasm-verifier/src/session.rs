//! The state of one worker: the files of the next check, and the results that it can reuse.

use handoff_check::{Input, WorkCache, seed_hash_tables};
use wasm_bindgen::prelude::*;

use crate::source::WorkerFile;
use crate::{ProgressListener, encode_refusal};

/// Checks one set of files at a time, and keeps the results for the files of the latest check.
#[wasm_bindgen]
pub struct Session {
    cache: WorkCache,
    inputs: Vec<Input>,
}

#[wasm_bindgen]
impl Session {
    /// `hash_seed` must be random, so that the evidence cannot choose colliding ids.
    #[wasm_bindgen(constructor)]
    pub fn new(hash_seed: u64) -> Self {
        seed_hash_tables(hash_seed);
        Self { cache: WorkCache::default(), inputs: Vec::new() }
    }

    /// Sets the files of the next share and check.
    #[wasm_bindgen(js_name = openFiles)]
    pub fn open_files(&mut self, files: Vec<WorkerFile>) {
        self.inputs = files.iter().map(WorkerFile::to_input).collect();
    }

    /// Does share `index` of `count` of the work on the open files.
    #[wasm_bindgen(js_name = runShare)]
    pub fn run_share(&self, index: usize, count: usize, listener: &ProgressListener) {
        let run_share = if cfg!(feature = "full") { WorkCache::run_share } else { WorkCache::run_sanning_share };
        run_share(&self.cache, &self.inputs, index, count, &mut |progress| listener.forward_progress(progress));
    }

    /// Serializes the results so far.
    #[wasm_bindgen(js_name = exportWork, unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn export_work(&self) -> Result<Vec<u8>, JsError> {
        Ok(self.cache.to_bytes()?)
    }

    /// Adds the results of `exportWork` in another instance of the same module.
    #[wasm_bindgen(js_name = importWork)]
    pub fn import_work(&self, bytes: &[u8]) -> Result<(), JsError> {
        Ok(self.cache.merge_bytes(bytes)?)
    }

    /// Checks and closes the open files. The caller must free the result.
    #[cfg(feature = "full")]
    #[wasm_bindgen(js_name = checkFiles)]
    pub fn check_files(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "CheckOptions")] options: JsValue,
        listener: &ProgressListener,
    ) -> Result<crate::report::WasmReport, JsValue> {
        let inputs = std::mem::take(&mut self.inputs);
        let options: crate::options::CheckOptions = serde_wasm_bindgen::from_value(options)?;
        let options = options.parse_options().map_err(encode_refusal)?;
        let mut forward_progress = |progress| listener.forward_progress(progress);
        handoff_check::CheckedEvidence::from_inputs_with_cache(&inputs, &options, &self.cache, &mut forward_progress)
            .map(crate::report::WasmReport)
            .map_err(encode_refusal)
    }

    /// Checks and closes the open files. Returns the report as chunks of JSON, or `undefined` if the files or
    /// `pinned_keys` need the full module.
    #[cfg(not(feature = "full"))]
    #[wasm_bindgen(js_name = checkSanning, unchecked_return_type = "Uint8Array<ArrayBuffer>[] | undefined")]
    pub fn check_sanning(
        &mut self,
        pinned_keys: Vec<String>,
        listener: &ProgressListener,
    ) -> Result<Option<Vec<js_sys::Uint8Array>>, JsValue> {
        let inputs = std::mem::take(&mut self.inputs);
        let Some(pinned_keys) =
            pinned_keys.iter().map(|key| handoff_check::ExpectedKey::parse_canonical(key)).collect()
        else {
            return Ok(None);
        };
        let mut forward_progress = |progress| listener.forward_progress(progress);
        let report = handoff_check::check_sanning_packs(&inputs, pinned_keys, &self.cache, &mut forward_progress);
        report.map_err(encode_refusal)?.as_ref().map(crate::chunks::serialize_report).transpose()
    }
}
