//! A report in linear memory, with its serialization and rendering.

use std::borrow::Cow;

use handoff_check::report::CaseStatus;
use handoff_check::{CheckedEvidence, Report, view};
use js_sys::Uint8Array;
use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::chunks::serialize_report;

/// Selects a render function of the library's `view` module.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
enum ViewPart {
    Summary,
    Details,
    ListPage,
    CaseRows,
    Excerpt,
    ExcerptError,
    Mismatches,
    PrintChunks,
    EvidenceRequest,
    LetterDocument,
    Note,
    ExportName,
    Document,
}

/// The renderer's inputs other than the report.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct RenderContext {
    manual: Option<String>,
    label: Option<String>,
    checked_at: String,
    #[tsify(optional)]
    reference: Option<String>,
    #[tsify(optional)]
    examiner: Option<String>,
    #[tsify(optional)]
    remark: Option<String>,
    /// Renders the report on this one of the report's `cases`.
    #[tsify(optional)]
    case_index: Option<usize>,
    /// Used only by `caseRows`.
    #[tsify(optional)]
    case_query: Option<CaseQuery>,
}

/// The state of the case table's controls. An unknown `status` or `sortColumn` selects the default.
#[derive(Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct CaseQuery {
    search: String,
    status: String,
    sort_column: String,
    is_descending: bool,
    page_index: usize,
}

impl From<CaseQuery> for view::CaseQuery {
    fn from(query: CaseQuery) -> Self {
        let sort_column = view::CaseColumn::ALL.into_iter().find(|column| column.as_str() == query.sort_column);
        Self {
            status: CaseStatus::ALL.into_iter().find(|status| status.as_str() == query.status),
            sort_column: sort_column.unwrap_or_default(),
            search: query.search,
            is_descending: query.is_descending,
            page_index: query.page_index,
        }
    }
}

/// The arguments of `renderPart`.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct RenderOptions {
    part: ViewPart,
    context: RenderContext,
    /// The id of a `listPage`, the name of an `excerpt` or `excerptError`, the expectation of `mismatches`,
    /// or the base name for `exportName`, such as `note.html`.
    page_id: String,
}

/// A report, with its files, that stays in linear memory until it is freed.
#[wasm_bindgen]
pub struct WasmReport(pub(crate) CheckedEvidence);

impl WasmReport {
    /// Returns the report on the case at `case_index`, or the whole report.
    fn select_report(&self, case_index: Option<usize>) -> Cow<'_, Report> {
        case_index
            .and_then(|index| self.0.get_report().extract_case_report(index))
            .map_or(Cow::Borrowed(self.0.get_report()), Cow::Owned)
    }
}

#[wasm_bindgen]
impl WasmReport {
    /// Serializes the report as chunks of UTF-8 JSON. A chunk may end inside a character.
    #[wasm_bindgen(js_name = serializeJson, unchecked_return_type = "Uint8Array<ArrayBuffer>[]")]
    pub fn serialize_json(&self, case_index: Option<usize>) -> Result<Vec<Uint8Array>, JsValue> {
        serialize_report(&self.select_report(case_index))
    }

    /// Renders `options.part` as a list of chunks.
    #[wasm_bindgen(js_name = renderPart)]
    pub fn render_part(
        &self,
        #[wasm_bindgen(unchecked_param_type = "RenderOptions")] options: JsValue,
    ) -> Result<Vec<String>, JsValue> {
        let RenderOptions { part, context, page_id } = serde_wasm_bindgen::from_value(options)?;
        let (report, case_query) = (self.select_report(context.case_index), context.case_query);
        let [reference, examiner, remark] =
            [&context.reference, &context.examiner, &context.remark].map(|text| text.as_deref().unwrap_or_default());
        let details = view::ExportDetails::new(reference, examiner, remark).map_err(crate::encode_refusal)?;
        let context = view::RenderContext {
            manual_url: context.manual,
            label: context.label,
            checked_at: Some(context.checked_at),
            is_interactive: true,
        };
        Ok(match part {
            ViewPart::Summary => vec![view::render_summary(&report, &context)],
            ViewPart::Details => view::render_details(&report, &context),
            ViewPart::ListPage => Vec::from_iter(view::render_list_page(&report, &page_id, &context)),
            ViewPart::Excerpt => Vec::from_iter(view::render_excerpt(&report, &page_id, &context).ok()),
            ViewPart::ExcerptError => Vec::from_iter(view::render_excerpt(&report, &page_id, &context).err()),
            ViewPart::Mismatches => vec![view::list_mismatches(&report, &page_id).join(" ")],
            ViewPart::CaseRows => {
                vec![view::render_case_rows(&report, &case_query.unwrap_or_default().into(), &context)]
            }
            ViewPart::PrintChunks => view::render_print_chunks(&report, &context),
            ViewPart::EvidenceRequest => vec![view::render_letter_text(&report, &context, &details)],
            ViewPart::LetterDocument => vec![view::render_letter_document(&report, &context, &details)],
            ViewPart::Note => vec![view::render_note(&report, &context, &details)],
            ViewPart::ExportName => {
                let (kind, extension) = page_id.split_once('.').unwrap_or_default();
                vec![view::format_export_name(&report, kind, extension)]
            }
            ViewPart::Document => vec![view::render_document(&report, &context)],
        })
    }
}
