//! The results of a scan that a later scan of the same bytes reuses.

use std::io::{self, Read, Write};
use std::sync::Arc;

use super::Memo;
use super::archive::ZipListing;
use super::summary::FileSummary;

/// A handle that several threads can fill.
#[derive(Clone, Default)]
pub(crate) struct ScanCache {
    pub(super) summaries: Memo<FileSummary>,
    /// Never serialized, because every share lists every archive.
    pub(super) zip_listings: Memo<Arc<ZipListing>>,
}

impl ScanCache {
    pub(crate) fn write_entries(&self, writer: &mut impl Write) -> io::Result<()> {
        self.summaries.write_entries(writer)
    }

    pub(crate) fn read_entries(&self, reader: &mut impl Read) -> io::Result<()> {
        self.summaries.read_entries(reader)
    }

    pub(crate) fn evict_unused(&self) {
        self.summaries.evict_unused();
        self.zip_listings.evict_unused();
    }
}
