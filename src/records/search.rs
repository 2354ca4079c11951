//! Finds the records that contain a search term.

use crate::input::{ContentStore, FileTable};
use crate::report::record_index::{Attachment, IndexedRecord, RecordIndex};
use crate::report::{Refusal, Report};
use crate::util::text_matcher::TextMatcher;

/// What a search reads.
pub(super) struct SearchScope<'a> {
    pub(super) report: &'a Report,
    pub(super) index: &'a RecordIndex,
    pub(super) contents: &'a ContentStore,
    /// The content to read, in storage order.
    pub(super) content_indices: &'a [usize],
    /// For each of `index.actors`, its names and its key.
    pub(super) actor_texts: &'a [String],
}

impl SearchScope<'_> {
    /// Returns, for each record, whether it matches. Each distinct content is read once, and is not hashed: only a read
    /// for display is.
    pub(super) fn find_matches(&self, matcher: &mut TextMatcher, files: &mut FileTable) -> Result<Vec<bool>, Refusal> {
        let mut content_matches = vec![false; self.content_indices.len()];
        for content_index in self.content_indices {
            let Some(is_match) = content_matches.get_mut(*content_index) else { continue };
            matcher.reset_stream();
            self.contents.stream_unverified(*content_index, files, &mut |chunk| {
                *is_match = *is_match || matcher.feed_chunk(chunk);
            })?;
        }
        let mut matches_text = |text: &str| matcher.is_match(text.as_bytes());
        let actor_matches: Vec<_> = self.actor_texts.iter().map(|text| matches_text(text)).collect();
        let pack_matches: Vec<_> = self.report.packs.iter().map(|pack| matches_text(&pack.name)).collect();
        let cases = self.report.cases.iter();
        let case_matches: Vec<_> = cases.map(|case| case.case_id.as_deref().is_some_and(&mut matches_text)).collect();
        let mut matches_attachment = |attachment: &Attachment| {
            is_set(&content_matches, attachment.content_index)
                || attachment.name.iter().chain(&attachment.matched_path).any(|name| matches_text(name))
        };
        let attachment_lists = self.index.attachment_lists.iter();
        let attachment_matches: Vec<_> =
            attachment_lists.map(|list| list.iter().any(&mut matches_attachment)).collect();
        let matches_record = |record: &IndexedRecord| {
            let row = &record.row;
            let texts = [&row.event_id, &row.event_type, &row.case_id, &row.stated_name, &record.title.name];
            is_set(&content_matches, record.content_index)
                || is_set(&attachment_matches, record.attachment_list_index)
                || is_set(&actor_matches, Some(record.actor_index))
                || is_set(&pack_matches, row.pack_index)
                || is_set(&case_matches, record.case_index)
                || texts.into_iter().flatten().chain([&row.summary, &record.search_text]).any(|text| matches_text(text))
                || record.marks.iter().any(|mark| matches_text(mark.label))
        };
        Ok(self.index.records.iter().map(matches_record).collect())
    }
}

fn is_set(flags: &[bool], index: Option<usize>) -> bool {
    index.and_then(|index| flags.get(index)) == Some(&true)
}
