//! The record listing and the timeline of a retained report.

use std::io;

use handoff_check::report::{RecordCategory, RecordResult};
use handoff_check::{RecordFormat, view};
use js_sys::Uint8Array;
use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::chunks::write_chunks;
use crate::encode_refusal;
use crate::report::WasmReport;

#[wasm_bindgen(typescript_custom_section)]
const TIMELINE_PAGE_TYPE: &str =
    "export interface TimelinePage { rowCount: number; status: string; header: string; rows: string[] }";

/// The library's `RecordFilter`. Each index is the value of one of the timeline's controls.
#[derive(Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default)]
struct RecordFilter {
    case_index: Option<usize>,
    search: String,
    agent_index: Option<usize>,
    category_index: Option<usize>,
    result_index: Option<usize>,
    expanded_folds: Vec<usize>,
}

/// The library's `RecordFormat`, or `json` for a `RecordList`.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
enum RecordFileFormat {
    Text,
    Jsonl,
    Csv,
    Json,
}

fn parse_filter(value: JsValue) -> Result<handoff_check::RecordFilter, JsValue> {
    let filter: RecordFilter = serde_wasm_bindgen::from_value(value)?;
    Ok(handoff_check::RecordFilter {
        case_index: filter.case_index,
        search: filter.search,
        agent_index: filter.agent_index,
        category: filter.category_index.and_then(|index| RecordCategory::ALL.get(index).copied()),
        result: filter.result_index.and_then(|index| RecordResult::ALL.get(index).copied()),
        expanded_folds: filter.expanded_folds,
    })
}

#[wasm_bindgen]
impl WasmReport {
    /// Renders the timeline's controls and the container of its rows.
    #[wasm_bindgen(js_name = renderTimelineFrame)]
    pub fn render_timeline_frame(&mut self, case_index: Option<usize>) -> Result<String, JsValue> {
        self.0.render_timeline_frame(case_index).map_err(encode_refusal)
    }

    /// Renders the rows from `start_index` up to `end_index`, as the JSON of a `TimelinePage`.
    #[wasm_bindgen(js_name = renderTimelinePage)]
    pub fn render_timeline_page(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "RecordFilter")] filter: JsValue,
        start_index: usize,
        end_index: usize,
    ) -> Result<String, JsValue> {
        let page =
            self.0.render_timeline_page(&parse_filter(filter)?, start_index..end_index).map_err(encode_refusal)?;
        Ok(serde_json::to_string(&page).map_err(JsError::from)?)
    }

    /// Renders the details of an open row.
    #[wasm_bindgen(js_name = renderRecordDetails)]
    pub fn render_record_details(
        &mut self,
        record_indices: Vec<usize>,
        manual_url: Option<String>,
    ) -> Result<String, JsValue> {
        let context = view::RenderContext { manual_url, ..view::RenderContext::default() };
        self.0.render_record_details(&record_indices, &context).map_err(encode_refusal)
    }

    /// Reads one content, and throws a refusal unless it still has the recorded hash.
    #[wasm_bindgen(js_name = readContent, unchecked_return_type = "Uint8Array<ArrayBuffer>[]")]
    pub fn read_content(&mut self, content_index: usize) -> Result<Vec<Uint8Array>, JsValue> {
        let mut chunks = Vec::new();
        self.0.read_content(content_index, &mut |chunk| chunks.push(chunk.into())).map_err(encode_refusal)?;
        Ok(chunks)
    }

    /// Serializes the records that `filter` selects as chunks of UTF-8.
    #[wasm_bindgen(js_name = serializeRecords, unchecked_return_type = "Uint8Array<ArrayBuffer>[]")]
    pub fn serialize_records(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "RecordFilter")] filter: JsValue,
        #[wasm_bindgen(unchecked_param_type = "RecordFileFormat")] format: JsValue,
    ) -> Result<Vec<Uint8Array>, JsValue> {
        let filter = parse_filter(filter)?;
        let format = match serde_wasm_bindgen::from_value(format)? {
            RecordFileFormat::Text => RecordFormat::Text,
            RecordFileFormat::Jsonl => RecordFormat::Jsonl,
            RecordFileFormat::Csv => RecordFormat::Csv,
            RecordFileFormat::Json => {
                let record_list = self.0.list_records(&filter).map_err(encode_refusal)?;
                return write_chunks(&mut |output| {
                    convert_io_result(serde_json::to_writer(output, &record_list).map_err(Into::into))
                });
            }
        };
        write_chunks(&mut |output| {
            convert_io_result(self.0.write_records(&filter, format, output).map_err(encode_refusal)?)
        })
    }

    /// Serializes the report's cases as chunks of CSV.
    #[wasm_bindgen(js_name = serializeCases, unchecked_return_type = "Uint8Array<ArrayBuffer>[]")]
    pub fn serialize_cases(&self) -> Result<Vec<Uint8Array>, JsValue> {
        write_chunks(&mut |output| convert_io_result(view::write_cases_csv(self.0.get_report(), output)))
    }
}

fn convert_io_result(result: io::Result<()>) -> Result<(), JsValue> {
    Ok(result.map_err(JsError::from)?)
}
