//! The entry point of the record listing, the search and the timeline. They reuse the result of one check.

mod layout;
mod ordering;
mod search;
mod store;

use std::io;

use crate::check::{CheckOutput, WorkCache, run_check};
use crate::input::{Input, Progress};
use crate::options::Options;
use crate::report::{RecordCategory, RecordList, RecordResult, Refusal, RefusalCode, Report};
use crate::view::{self, RenderContext, TimelinePage};
use store::{RecordCache, RecordStore};

/// Lists every record in a set of files, whether or not the evidence is valid. `on_progress` is called often, and
/// should be cheap. [`CheckedEvidence`] can also filter the list.
///
/// # Errors
///
/// When [`check`](crate::check) could not read the same files.
pub fn list_records(inputs: Vec<Input>, on_progress: &mut dyn FnMut(Progress)) -> Result<RecordList, Refusal> {
    CheckedEvidence::from_inputs(inputs, &Options::default(), on_progress)?.list_records(&RecordFilter::default())
}

/// Selects records. The default selects all of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecordFilter {
    /// An index into the report's `cases`. Ignored if the check's options selected a case, which then applies.
    pub case_index: Option<usize>,
    /// Text to find in a record's content, files, ids, type or names, in any letter case.
    pub search: String,
    /// The value of the timeline's "Agent" control.
    pub agent_index: Option<usize>,
    /// The kind of record.
    pub category: Option<RecordCategory>,
    /// The worst result that concerns the record.
    pub result: Option<RecordResult>,
    /// The `data-timeline-fold` values of the timeline's expanded folds.
    pub expanded_folds: Vec<usize>,
}

impl RecordFilter {
    /// A row that a user searched or filtered for must not be hidden in a fold.
    fn folds_plumbing(&self) -> bool {
        self.search.trim().is_empty() && self.category.is_none() && self.result.is_none()
    }
}

/// The output format of a record listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum RecordFormat {
    /// For reading, in timeline order
    Text,
    /// One JSON object per line
    Jsonl,
    /// For a spreadsheet
    Csv,
}

/// A report with the files that it was made from. Records are indexed on first use, and no signature is verified again.
///
/// Each method that returns a `Result` fails if an input can no longer be read, or if a bundle has changed.
pub struct CheckedEvidence {
    output: CheckOutput,
    cache: Option<RecordCache>,
}

impl CheckedEvidence {
    /// Checks `inputs` as [`check`](crate::check) does.
    ///
    /// # Errors
    ///
    /// As for [`check`](crate::check).
    pub fn from_inputs(
        inputs: Vec<Input>,
        options: &Options,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Result<Self, Refusal> {
        Self::from_inputs_with_cache(&inputs, options, &WorkCache::default(), on_progress)
    }

    /// Like `from_inputs`, reusing and updating `work_cache`.
    #[doc(hidden)]
    pub fn from_inputs_with_cache(
        inputs: &[Input],
        options: &Options,
        work_cache: &WorkCache,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Result<Self, Refusal> {
        Ok(Self { output: run_check(inputs, options, work_cache, on_progress)?, cache: None })
    }

    /// The result of the check.
    pub fn get_report(&self) -> &Report {
        &self.output.report
    }

    /// Lists the records that `filter` selects, in pack order.
    pub fn list_records(&mut self, filter: &RecordFilter) -> Result<RecordList, Refusal> {
        self.open_store()?.list_records(filter)
    }

    /// Writes the records that `filter` selects to `output`, and returns the result of that write.
    pub fn write_records(
        &mut self,
        filter: &RecordFilter,
        format: RecordFormat,
        output: &mut dyn io::Write,
    ) -> Result<io::Result<()>, Refusal> {
        let mut store = self.open_store()?;
        Ok(match format {
            RecordFormat::Text => store.write_text(filter, output)?,
            RecordFormat::Jsonl => {
                store.list_records(filter)?.rows.iter().try_for_each(|row| writeln!(output, "{}", row.to_json()))
            }
            RecordFormat::Csv => view::write_records_csv(&store.list_records(filter)?.rows, output),
        })
    }

    /// One sentence for each reason that a user could expect more records.
    pub fn format_warnings(&mut self) -> Result<Vec<String>, Refusal> {
        Ok(self.open_store()?.cache.index.format_warnings())
    }

    /// Renders the timeline's filter controls, with `case_index` selected, and the container of its rows.
    pub fn render_timeline_frame(&mut self, case_index: Option<usize>) -> Result<String, Refusal> {
        let store = self.open_store()?;
        Ok(store.get_timeline().render_frame(case_index, store.fixed_case_index.is_none()))
    }

    /// Renders the rows of the timeline under `filter` whose indices are in `range`.
    pub fn render_timeline_page(
        &mut self,
        filter: &RecordFilter,
        range: std::ops::Range<usize>,
    ) -> Result<TimelinePage, Refusal> {
        self.open_store()?.render_page(filter, range)
    }

    /// Renders the fields and the content of `record_indices`, which a row lists in `data-timeline-records`.
    pub fn render_record_details(
        &mut self,
        record_indices: &[usize],
        context: &RenderContext,
    ) -> Result<String, Refusal> {
        Ok(self.open_store()?.render_details(record_indices, context))
    }

    /// Passes the content with the `data-content` value `content_index` to `sink`, hashing it again.
    ///
    /// # Errors
    ///
    /// If the bytes do not have the signed hash. The caller must then discard them.
    pub fn read_content(&mut self, content_index: usize, sink: &mut dyn FnMut(&[u8])) -> Result<(), Refusal> {
        let RecordStore { cache, files, .. } = self.open_store()?;
        let message = "The file has changed since it was checked, and no longer has the recorded hash. Check it again.";
        let has_hash = cache.contents.stream_and_verify(content_index, files, sink)?;
        has_hash.ok_or_else(|| Refusal::new(RefusalCode::ReadFailed, message.to_owned()))
    }

    fn open_store(&mut self) -> Result<RecordStore<'_>, Refusal> {
        let CheckOutput { report, full_report, files, sanning_evidence } = &mut self.output;
        let fixed_case_index = (full_report.as_ref())
            .and_then(|full_report| full_report.cases.iter().position(|case| case.case_id == report.selected_case));
        let report = full_report.as_ref().unwrap_or(report);
        let cache = match &mut self.cache {
            Some(cache) => cache,
            empty_cache => empty_cache.insert(RecordCache::new(report, sanning_evidence, files)?),
        };
        Ok(RecordStore { report, files, cache, fixed_case_index })
    }
}
