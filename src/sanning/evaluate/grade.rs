//! Computes a pack's grade (bundle spec §5.4.5), within a case (§5.5.1) or standalone (export spec §5).

use crate::report::{Deviation, Fault, GradeCause, Verdict};
use crate::sanning::parse::anchor::{AnchorKind, Anchors};
use crate::sanning::parse::declaration::Declaration;
use crate::sanning::parse::fields::has_only_allowed_bytes;
use crate::sanning::parse::model::{Body, Bundle, Export, Records};
use crate::sanning::resolve::{Pack, RecordContext};
use crate::util::text::truncate_text;

const MAX_LOG_NAME_LENGTH: usize = 200;

#[derive(Debug)]
pub(super) struct Grade {
    pub(super) verdict: Verdict,
    pub(super) causes: Vec<GradeCause>,
    /// The conflicts between the log files and the declaration.
    pub(super) content_faults: Vec<Fault>,
    pub(super) withheld_count: usize,
    pub(super) is_log_only_failure: bool,
    /// Whether an export's grade was lowered to the grade of its source.
    pub(super) is_lowered_by_source: bool,
}

/// A pack's entries, evaluated with or without its unsigned log files.
#[derive(Clone, Copy)]
struct PackView<'a> {
    pack_index: usize,
    pack: &'a Pack,
    has_logs: bool,
    /// In a case, only log files count as disclosure. Standalone, content sealed in the body counts too.
    is_standalone: bool,
}

impl Grade {
    fn from_verdict(verdict: Verdict) -> Self {
        Self {
            verdict,
            causes: Vec::new(),
            content_faults: Vec::new(),
            withheld_count: 0,
            is_log_only_failure: false,
            is_lowered_by_source: false,
        }
    }

    /// Log files are unsigned, so they can lower the grade to `Incomplete` but never to `Failed`.
    pub(super) fn compute_in_case(pack_index: usize, pack: &Pack) -> Self {
        let (view_with_logs, view_without_logs) = (
            PackView { pack_index, pack, has_logs: true, is_standalone: false },
            PackView { pack_index, pack, has_logs: false, is_standalone: false },
        );
        let signed_status = view_without_logs.compute_status(&pack.bundle);
        let is_log_only_failure =
            signed_status != Verdict::Failed && view_with_logs.compute_status(&pack.bundle) == Verdict::Failed;
        let Some(records) = pack.bundle.get_records() else {
            return Self { is_log_only_failure, ..Self::from_verdict(signed_status) };
        };
        let mut grade = Self { is_log_only_failure, ..view_with_logs.grade_records(records) };
        if signed_status == Verdict::Failed || !records.declaration.get_deviations().is_empty() {
            // `view_without_logs` always reports `NoDisclosure`; keep that cause only if the logs are really absent.
            let is_applicable = |cause: &GradeCause| *cause != GradeCause::NoDisclosure || grade.causes.contains(cause);
            grade.causes = view_without_logs.grade_records(records).causes.into_iter().filter(is_applicable).collect();
        } else if grade.verdict == Verdict::Failed {
            grade.verdict = Verdict::Incomplete;
        }
        grade
    }

    pub(super) fn compute_standalone(pack_index: usize, pack: &Pack) -> Self {
        PackView { pack_index, pack, has_logs: true, is_standalone: true }.grade_standalone_bundle(&pack.bundle)
    }
}

/// Ranks `verdict` from best to worst. Used only to compare an export with its source.
fn get_severity(verdict: Verdict) -> Option<usize> {
    use Verdict::{Failed, Incomplete, Malformed, Partial, Verified};
    [Verified, Partial, Incomplete, Malformed, Failed].iter().position(|candidate| *candidate == verdict)
}

/// Whether an export's stored verdict agrees with what is recomputed from its signed bytes alone.
pub(super) fn is_stored_verdict_valid(export: &Export) -> bool {
    let entries = export.get_trace().into_iter().flat_map(|trace| &trace.entries);
    stored_content_matches(export, entries.map(|entry| (entry.check_content(None), entry.is_handoff())))
}

/// A stored `true` for absent content is no mismatch. Nor is a stored `null` for a hand-off: older exporters did not
/// check hand-off content.
fn stored_content_matches(export: &Export, recomputed_results: impl Iterator<Item = (Option<bool>, bool)>) -> bool {
    let matches_result =
        |(stored_result, (recomputed_result, is_handoff)): (&Option<bool>, (Option<bool>, bool))| match (
            *stored_result,
            recomputed_result,
        ) {
            (Some(true), None) => true,
            (None, Some(true)) => is_handoff,
            (stored_result, recomputed_result) => stored_result == recomputed_result,
        };
    export
        .stored_content_results
        .as_ref()
        .is_some_and(|stored_results| stored_results.iter().zip(recomputed_results).all(matches_result))
}

impl<'a> PackView<'a> {
    fn iter_records(self) -> impl Iterator<Item = RecordContext<'a>> {
        self.pack.iter_records(self.pack_index)
    }

    fn has_log(self, item: &RecordContext<'_>) -> bool {
        self.has_logs && item.content.log.is_some()
    }

    fn check_content(self, item: &RecordContext<'_>) -> Option<bool> {
        if self.has_logs { item.check_content() } else { item.entry.check_content(None) }
    }

    /// The status of `bundle`, before the declaration and disclosure rules are applied.
    fn compute_status(self, bundle: &Bundle) -> Verdict {
        match &bundle.body {
            Body::Unsupported(_) | Body::Malformed(_) => Verdict::Malformed,
            Body::InvalidSeal(_) => Verdict::Failed,
            Body::Unknown => Verdict::Partial,
            Body::Anchors(anchors) => compute_anchor_status(anchors),
            Body::Records(records) => self.compute_records_status(records),
            Body::Export(export) => self.compute_export_status(export),
        }
    }

    fn compute_records_status(self, records: &Records) -> Verdict {
        if self.iter_records().any(|item| !item.entry.is_valid() || self.check_content(&item) == Some(false)) {
            return Verdict::Failed;
        }
        let is_partial = match records.anchors.kind {
            AnchorKind::Stamp => records.entries.is_empty(),
            AnchorKind::Checkpoint => records.entries.iter().any(|entry| entry.envelope.payload_hash_matches.is_none()),
        };
        match compute_anchor_status(&records.anchors) {
            Verdict::Verified if is_partial => Verdict::Partial,
            status => status,
        }
    }

    fn compute_export_status(self, export: &Export) -> Verdict {
        let Some(source) = &export.source else { return Verdict::Partial };
        // Only in a case is the stored verdict compared with logs that the exporter did not have.
        let is_verdict_valid = match self.is_standalone {
            true => is_stored_verdict_valid(export),
            false => stored_content_matches(
                export,
                self.iter_records().map(|item| (self.check_content(&item), item.entry.is_handoff())),
            ),
        };
        let is_valid = is_verdict_valid
            && export.source_fault.is_none()
            && export.attestations.iter().all(|attestation| attestation.find_violation().is_none());
        match (export.get_trace(), &source.body) {
            _ if !is_valid => Verdict::Failed,
            (Some(trace), _) => self.compute_records_status(trace),
            (None, Body::Unsupported(_) | Body::InvalidSeal(_) | Body::Malformed(_)) => Verdict::Failed,
            (None, _) => Verdict::Partial,
        }
    }

    fn grade_standalone_bundle(self, bundle: &Bundle) -> Grade {
        let status = self.compute_status(bundle);
        let export = match &bundle.body {
            Body::Records(records) => return self.grade_records(records),
            Body::Export(export) => export,
            _ => return Grade::from_verdict(status),
        };
        let Some(source) = export.source.as_ref().map(|source| self.grade_standalone_bundle(source)) else {
            return Grade::from_verdict(status);
        };
        let is_unchecked = |item: RecordContext<'_>| item.check_content().is_none() && !item.content.has_external_match;
        let is_content_missing =
            status != Verdict::Failed && export.get_trace().is_some() && self.iter_records().any(is_unchecked);
        let export_verdict = if is_content_missing { Verdict::Incomplete } else { status };
        match get_severity(source.verdict) > get_severity(export_verdict) {
            true => Grade { is_lowered_by_source: true, ..source },
            false => Grade { verdict: export_verdict, ..source },
        }
    }

    fn grade_records(self, records: &Records) -> Grade {
        let is_exempt = |item: &RecordContext<'_>| {
            let is_bound = item.entry.is_valid() && item.entry.envelope.payload_hash_matches == Some(true);
            item.listing.is_withheld && is_bound && self.check_content(item).is_none()
        };
        let has_deviations = !records.declaration.get_deviations().is_empty();
        let content_faults = self.collect_content_faults();
        let mut causes = Vec::new();
        causes.extend(has_deviations.then_some(GradeCause::DeclarationDeviation));
        causes.extend((!content_faults.is_empty()).then_some(GradeCause::DeclarationContentDependent));
        for cause in records.count_mismatches.iter().flatten() {
            if !causes.contains(cause) {
                causes.push(*cause);
            }
        }
        causes.extend(self.iter_disclosure_causes(&is_exempt));

        let has_unchecked_content =
            self.iter_records().any(|item| self.check_content(&item).is_none() && !is_exempt(&item));
        let is_unreadable = matches!(records.declaration, Declaration::UnknownVersion);
        let verdict = match self.compute_records_status(records) {
            Verdict::Failed => Verdict::Failed,
            _ if has_deviations => Verdict::Failed,
            _ if has_unchecked_content || !causes.is_empty() || is_unreadable => Verdict::Incomplete,
            status => status,
        };
        Grade {
            causes,
            content_faults,
            withheld_count: self.iter_records().filter(is_exempt).count(),
            ..Grade::from_verdict(verdict)
        }
    }

    /// Bundle spec §5.4.2, rules 3 and 4. A pack with no disclosed content has no missing-log faults.
    fn collect_content_faults(self) -> Vec<Fault> {
        let iter_declared_records = || self.iter_records().filter(|item| item.listing.has_row);
        let is_disclosed = |item: &RecordContext<'_>| item.entry.has_content_member || self.has_log(item);
        let has_disclosed_content =
            iter_declared_records().any(|item| !item.listing.is_withheld && is_disclosed(&item));
        let find_disclosure_fault = |item: RecordContext<'_>| {
            let (kind, description) = match (item.listing.is_withheld, is_disclosed(&item)) {
                (false, false) if has_disclosed_content => {
                    (Deviation::ContentDependentWithholding, "disclosed, and has no log")
                }
                (true, true) if !item.entry.has_content_member => {
                    (Deviation::ContentDependentDisclosure, "withheld, and has a log")
                }
                _ => return None,
            };
            Some(Fault::new(kind, format!("Record {} is declared {description}.", truncate_text(item.entry.get_id()?))))
        };
        iter_declared_records().filter_map(find_disclosure_fault).collect()
    }

    fn iter_disclosure_causes(
        self,
        is_exempt: &dyn Fn(&RecordContext<'_>) -> bool,
    ) -> impl Iterator<Item = GradeCause> {
        let (mut has_present_log, mut has_missing_log, mut has_invalid_log_name) = (false, false, false);
        for item in self.iter_records() {
            let is_present = if self.is_standalone { self.check_content(&item).is_some() } else { self.has_log(&item) };
            match item.entry.get_id().is_some_and(is_valid_log_name) {
                false => has_invalid_log_name = true,
                true if is_present => has_present_log = true,
                true => has_missing_log |= !is_exempt(&item),
            }
        }
        let missing_cause = if has_present_log || has_invalid_log_name {
            GradeCause::MissingDisclosure
        } else {
            GradeCause::NoDisclosure
        };
        let causes = [
            (missing_cause, has_missing_log),
            (GradeCause::UnreadableDisclosure, has_invalid_log_name),
            (GradeCause::UnaccountedDisclosure, self.has_logs && !self.pack.unreferenced_logs.is_empty()),
        ];
        causes.into_iter().filter_map(|(cause, is_applicable)| is_applicable.then_some(cause))
    }
}

fn compute_anchor_status(anchors: &Anchors) -> Verdict {
    if !anchors.are_all_valid() {
        Verdict::Failed
    } else if anchors.items.is_empty() || anchors.items.iter().any(|anchor| anchors.is_witness_missing(anchor)) {
        Verdict::Partial
    } else {
        Verdict::Verified
    }
}

/// Whether `<id>.json` is one ordinary file on every system, Windows and its device names included.
fn is_valid_log_name(id: &str) -> bool {
    let stem = id.split('.').next().filter(|stem| stem.len() <= 4).unwrap_or_default().to_ascii_lowercase();
    let is_port = matches!(stem.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    let is_device = is_port || matches!(stem.as_str(), "con" | "prn" | "aux" | "nul");
    id.len() <= MAX_LOG_NAME_LENGTH && has_only_allowed_bytes(id, b"._-") && !id.ends_with('.') && !is_device
}
