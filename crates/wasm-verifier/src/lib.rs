//! The verifier's exports to the package's worker. This crate only converts values and calls the library.
//!
//! A refusal is thrown as a JSON string. Any other exception is a bug. Run `make binding-types` after changing an export.
#![cfg(target_arch = "wasm32")]

mod chunks;
#[cfg(feature = "full")]
mod comparison;
#[cfg(feature = "full")]
mod options;
#[cfg(feature = "full")]
mod records;
#[cfg(feature = "full")]
mod report;
mod session;
mod source;

use handoff_check::{Progress, Refusal, Stage};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Receives the progress of a check.
    #[wasm_bindgen(
        typescript_type = "{ onProgress(stage: 'reading' | 'checking', done: number, total: number): void }"
    )]
    pub type ProgressListener;

    #[wasm_bindgen(method, js_name = onProgress)]
    fn report_progress(this: &ProgressListener, stage: &str, done: f64, total: f64);
}

impl ProgressListener {
    fn forward_progress(&self, Progress { stage, done, total }: Progress) {
        let stage_name = match stage {
            Stage::Reading => "reading",
            Stage::Checking => "checking",
        };
        self.report_progress(stage_name, done as f64, total as f64);
    }
}

/// Makes a panic throw an `Error`. A trap then means that an allocation failed.
#[wasm_bindgen(start, skip_typescript)]
fn install_panic_hook() {
    std::panic::set_hook(Box::new(|panic_info| wasm_bindgen::throw_str(&panic_info.to_string())));
}

fn encode_refusal(refusal: Refusal) -> JsValue {
    refusal.to_json().into()
}
