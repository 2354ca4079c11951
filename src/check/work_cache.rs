//! The expensive results of a check, which a later check reuses for files with the same bytes.
//!
//! The same cache makes a check parallel. Each thread fills it with one share of the work, and the check itself then
//! runs on one thread as usual. It computes whatever is missing, so its report cannot depend on the shares.

use std::io;

use crate::input::{Artifact, FileTable, Input, Progress, ScanCache, Share};
use crate::options::Options;
use crate::replay::{self, ReceiptMemo};
use crate::report::Refusal;
use crate::sanning::{BundleMemo, BundleParser};

/// Holds the results for the files of the most recent check.
#[derive(Default)]
pub struct WorkCache {
    pub(super) scans: ScanCache,
    pub(super) bundles: BundleMemo,
    pub(super) receipts: ReceiptMemo,
}

impl WorkCache {
    /// Does share `index` of `count` of the work on `inputs`. The check that follows must be given the same `Input`
    /// values, or equal files, and reports any refusal.
    pub fn run_share(&self, inputs: &[Input], index: usize, count: usize, on_progress: &mut dyn FnMut(Progress)) {
        let parser = BundleParser::new(&self.bundles);
        if let Some(mut files) = self.parse_share(inputs, Share::new(index, count), &parser, on_progress) {
            let mut receipts = replay::ReceiptChecker::for_share(&self.receipts, Share::new(index, count));
            // The report covers only this share, so it is discarded.
            let _ = replay::load_evidence(&mut files).and_then(|evidence| {
                evidence.evaluate_evidence(&mut files, &Options::default(), &mut receipts, on_progress)
            });
        }
    }

    /// Like `run_share`, for [`check_sanning_packs`](super::check_sanning_packs).
    pub fn run_sanning_share(
        &self,
        inputs: &[Input],
        index: usize,
        count: usize,
        on_progress: &mut dyn FnMut(Progress),
    ) {
        self.parse_share(inputs, Share::new(index, count), &BundleParser::without_rsa(&self.bundles), on_progress);
    }

    /// Returns the files if they include a receipts archive, whose signatures remain to be verified.
    fn parse_share(
        &self,
        inputs: &[Input],
        share: Share,
        parser: &BundleParser<'_>,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Option<FileTable> {
        Input::are_cacheable(inputs).then_some(())?;
        let parse_files = || -> Result<FileTable, Refusal> {
            let mut files = FileTable::from_inputs(inputs, &self.scans, Some(share), on_progress)?;
            parser.parse_bundles(&mut files, on_progress)?;
            Ok(files)
        };
        parse_files().ok().filter(|files| files.has_artifact(&|artifact| artifact == Artifact::ReceiptsArchive))
    }

    /// Serializes the cache, for `merge_bytes` in another instance of the same build.
    ///
    /// # Errors
    ///
    /// If a list has 2³² items or more.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.scans.write_entries(&mut bytes)?;
        self.bundles.write_entries(&mut bytes)?;
        self.receipts.write_entries(&mut bytes)?;
        Ok(bytes)
    }

    /// Adds the results in `bytes`. They are trusted, so `bytes` must come from `to_bytes`, and never from a file.
    ///
    /// # Errors
    ///
    /// If `bytes` is truncated or malformed.
    pub fn merge_bytes(&self, mut bytes: &[u8]) -> io::Result<()> {
        self.scans.read_entries(&mut bytes)?;
        self.bundles.read_entries(&mut bytes)?;
        self.receipts.read_entries(&mut bytes)
    }

    /// Runs `run_check`, then removes the results that it did not use.
    pub(super) fn evict_after<T>(&self, run_check: impl FnOnce() -> T) -> T {
        let result = run_check();
        self.scans.evict_unused();
        self.bundles.evict_unused();
        self.receipts.evict_unused();
        result
    }
}
