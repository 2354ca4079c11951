//! The record index of one check, with the results of the last search and filter.

use std::io;
use std::ops::Range;

use super::RecordFilter;
use super::layout::Selection;
use super::ordering::sort_records;
use super::search::SearchScope;
use crate::input::{ContentStore, FileTable};
use crate::report::record_index::{RecordIndex, TimelineLayout};
use crate::report::{ContentStatus, Excerpt, RecordList, RecordRow, Refusal, Report};
use crate::util::text_matcher::TextMatcher;
use crate::view::timeline::{ActorLabels, ContentPrefix, ContentReader, Timeline};
use crate::view::{RenderContext, TimelinePage, escape_control_characters};
use crate::{replay, sanning};

/// The maximum length of a row's `content`, in bytes of the content.
const MAX_EXCERPT_BYTES: usize = 4096;

pub(super) struct RecordCache {
    pub(super) index: RecordIndex,
    pub(super) contents: ContentStore,
    /// Every record index, in display order.
    order: Vec<usize>,
    /// Every content index, in storage order.
    content_order: Vec<usize>,
    labels: ActorLabels,
    /// The last search term, with whether each record matches it.
    search: Option<(String, Vec<bool>)>,
    layout: Option<(RecordFilter, TimelineLayout)>,
}

impl RecordCache {
    /// On success, frees `sanning_evidence`, which the index replaces.
    pub(super) fn new(
        report: &Report,
        sanning_evidence: &mut Option<sanning::RetainedEvidence>,
        files: &mut FileTable,
    ) -> Result<Self, Refusal> {
        let mut contents = ContentStore::default();
        let mut index = match sanning_evidence {
            Some(evidence) => evidence.build_record_index(report, files, &mut contents)?,
            None => replay::build_record_index(report, files, &mut contents)?,
        };
        *sanning_evidence = None;
        if report.redacted {
            contents = ContentStore::default();
            index.remove_content();
        }
        let (order, content_order) = (sort_records(&index), contents.sort_by_storage(files));
        let labels = ActorLabels::new(report, &index.actors);
        Ok(Self { index, contents, order, content_order, labels, search: None, layout: None })
    }

    /// `search` must be up to date with `filter`.
    fn get_selection<'a>(&'a self, filter: &'a RecordFilter, fixed_case_index: Option<usize>) -> Selection<'a> {
        let search_matches = self.search.as_ref().map(|(_, matches)| matches.as_slice());
        Selection { index: &self.index, filter, case_index: fixed_case_index.or(filter.case_index), search_matches }
    }
}

pub(super) struct RecordStore<'a> {
    pub(super) report: &'a Report,
    pub(super) files: &'a mut FileTable,
    pub(super) cache: &'a mut RecordCache,
    /// The case that the check's options selected.
    pub(super) fixed_case_index: Option<usize>,
}

impl RecordStore<'_> {
    pub(super) fn get_timeline(&self) -> Timeline<'_> {
        Timeline { report: self.report, index: &self.cache.index, labels: &self.cache.labels }
    }

    pub(super) fn list_records(&mut self, filter: &RecordFilter) -> Result<RecordList, Refusal> {
        let rows = self.read_rows(filter)?.into_iter().flatten().collect();
        Ok(RecordList { rows, unread_packs: self.cache.index.unread_packs.clone() })
    }

    pub(super) fn write_text(
        &mut self,
        filter: &RecordFilter,
        output: &mut dyn io::Write,
    ) -> Result<io::Result<()>, Refusal> {
        let rows = self.read_rows(filter)?;
        let mut ordered_rows = self.cache.order.iter().filter_map(|index| Some((*index, rows.get(*index)?.as_ref()?)));
        Ok(self.get_timeline().write_text(&mut ordered_rows, TextMatcher::new(&filter.search).as_ref(), output))
    }

    pub(super) fn render_page(&mut self, filter: &RecordFilter, range: Range<usize>) -> Result<TimelinePage, Refusal> {
        let layout = match self.cache.layout.take() {
            Some((cached_filter, layout)) if cached_filter == *filter => layout,
            _ => {
                self.update_search(&filter.search)?;
                self.cache
                    .get_selection(filter, self.fixed_case_index)
                    .build_layout(&self.cache.order, self.report.cases.len() > 1)
            }
        };
        let (timeline, mut reader) = self.split_borrows();
        let page = timeline.render_page(&layout, range, TextMatcher::new(&filter.search).as_ref(), &mut reader);
        self.cache.layout = Some((filter.clone(), layout));
        Ok(page)
    }

    pub(super) fn render_details(&mut self, record_indices: &[usize], context: &RenderContext) -> String {
        let (timeline, mut reader) = self.split_borrows();
        timeline.render_details(record_indices, context, &mut reader)
    }

    fn split_borrows(&mut self) -> (Timeline<'_>, StoreReader<'_>) {
        let RecordCache { index, labels, contents, .. } = &*self.cache;
        (Timeline { report: self.report, index, labels }, StoreReader { contents, files: self.files })
    }

    fn update_search(&mut self, term: &str) -> Result<(), Refusal> {
        if self.cache.search.as_ref().is_some_and(|(cached_term, _)| cached_term == term) {
            return Ok(());
        }
        let RecordCache { index, contents, content_order, labels, .. } = &*self.cache;
        let scope = SearchScope {
            report: self.report,
            index,
            contents,
            content_indices: content_order,
            actor_texts: &labels.search_texts,
        };
        let matches =
            TextMatcher::new(term).map(|mut matcher| scope.find_matches(&mut matcher, self.files)).transpose()?;
        self.cache.search = matches.map(|matches| (term.to_owned(), matches));
        Ok(())
    }

    /// Returns one item per record, which is `None` unless `filter` selects it.
    fn read_rows(&mut self, filter: &RecordFilter) -> Result<Vec<Option<RecordRow>>, Refusal> {
        self.update_search(&filter.search)?;
        let (selection, RecordCache { index, contents, content_order, .. }) =
            (self.cache.get_selection(filter, self.fixed_case_index), &*self.cache);
        let iter_selected = || {
            index
                .records
                .iter()
                .enumerate()
                .map(|(record_index, record)| selection.contains_record(record_index).then_some(record))
        };
        let mut is_required = vec![false; content_order.len()];
        for content_index in iter_selected().filter_map(|record| record?.content_index) {
            is_required.get_mut(content_index).into_iter().for_each(|is_required| *is_required = true);
        }
        let mut excerpts = vec![None; content_order.len()];
        for &content_index in content_order.iter().filter(|index| is_required.get(**index) == Some(&true)) {
            let Some(excerpt) = excerpts.get_mut(content_index) else { continue };
            let prefix = contents.read_prefix(content_index, MAX_EXCERPT_BYTES, self.files)?;
            *excerpt = prefix.map(|prefix| Excerpt::from_prefix(&prefix, contents.get_size(content_index, self.files)));
        }
        let rows = iter_selected().map(|record| {
            let (record, mut row) = (record?, record?.row.clone());
            row.summary = escape_control_characters(&row.summary);
            row.problems = record.iter_problem_labels().map(str::to_owned).collect();
            if let Some(content_index) = record.content_index {
                row.content = excerpts.get(content_index).cloned().flatten();
                row.content_status =
                    if row.content.is_some() { ContentStatus::Matched } else { ContentStatus::Differs };
            }
            Some(row)
        });
        Ok(rows.collect())
    }
}

struct StoreReader<'a> {
    contents: &'a ContentStore,
    files: &'a mut FileTable,
}

impl ContentReader for StoreReader<'_> {
    fn get_size(&self, content_index: usize) -> u64 {
        self.contents.get_size(content_index, self.files)
    }

    fn read_prefix(&mut self, content_index: usize, max_bytes: usize) -> Option<ContentPrefix> {
        let bytes = self.contents.read_prefix(content_index, max_bytes, self.files).ok()??;
        Some(ContentPrefix { bytes, size: self.get_size(content_index) })
    }
}
