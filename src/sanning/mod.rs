//! Sanning evidence: `parse` turns each document into typed data, `resolve` matches files to records, and
//! `evaluate` derives a report with pure functions. `cases` runs it on each group of linked packs.

mod cases;
mod evaluate;
mod listing;
pub(crate) mod parse;
mod resolve;

pub(crate) use resolve::{BundleMemo, BundleParser, ParsedEvidence, parse_evidence};

use crate::input::{ContentStore, FileTable};
use crate::options::Options;
use crate::report::record_index::RecordIndex;
use crate::report::{EvidenceInventory, Refusal, Report};
use resolve::ResolvedEvidence;

/// The records of a finished check, with the results of their verification.
pub(crate) struct RetainedEvidence(ResolvedEvidence);

impl ParsedEvidence {
    pub(crate) fn evaluate_evidence(
        self,
        files: &mut FileTable,
        options: &Options,
    ) -> Result<(Report, RetainedEvidence), Refusal> {
        let mut evidence = self.apply_redaction(options.redact).resolve_files(files)?;
        Ok((cases::evaluate_cases(&mut evidence, files, options)?, RetainedEvidence(evidence)))
    }
}

impl RetainedEvidence {
    /// `report` must cover all cases.
    pub(crate) fn build_record_index(
        &self,
        report: &Report,
        files: &mut FileTable,
        contents: &mut ContentStore,
    ) -> Result<RecordIndex, Refusal> {
        listing::build_record_index(&self.0, report, files, contents)
    }

    /// `report` must cover all cases.
    pub(crate) fn build_inventory(&self, report: &Report, files: &mut FileTable) -> Result<EvidenceInventory, Refusal> {
        Ok(listing::build_inventory(&self.0, self.build_record_index(report, files, &mut ContentStore::default())?))
    }
}
