//! Runs every check on its subjects, and records the missing evidence that caps the ceiling.

use super::Case;
use super::agent_records::AgentRecordResult;
use super::deliveries::{evaluate_confirmations, list_delivery_errors};
use super::grade::is_stored_verdict_valid;
use super::missing_evidence::MissingEvidence;
use crate::crypto::ed25519::PublicKey;
use crate::evaluation::{CheckResults, Outcome};
use crate::options::Options;
use crate::report::{AgentCheck, Code, GradeCause, Level, PairCheck, Reason, SanningCheck, Side};
use crate::sanning::parse::declaration::Declaration;
use crate::sanning::parse::entry::Commitment;
use crate::sanning::parse::model::{Body, Bundle, Export};
use crate::sanning::resolve::{Pack, RecordContext};

const STRUCTURE_LEVEL: Option<Level> = Some(Level::StructurallyValid);
const REPLAY_LEVEL: Option<Level> = Some(Level::FullyReplayable);

/// The outcome of a check for one subject.
#[derive(Clone, Copy)]
enum SubjectOutcome {
    Checked(bool),
    /// The subject is missing. The owner of the key, if any, could supply it.
    Missing(Reason, Option<PublicKey>),
    /// The subject depends on something that another check already counts as missing or failed.
    Blocked(Reason),
}

use SubjectOutcome::{Blocked, Checked, Missing};

struct CheckRunner<'a> {
    case: &'a Case<'a>,
    checks: &'a mut CheckResults,
    missing_evidence: MissingEvidence,
}

pub(super) fn run_checks(case: &Case<'_>, options: &Options, checks: &mut CheckResults) -> MissingEvidence {
    let mut runner = CheckRunner { case, checks, missing_evidence: MissingEvidence::default() };
    runner.check_packs();
    runner.check_exports();
    runner.check_records();
    runner.check_conformance();
    runner.check_pairing();
    runner.check_deliveries();
    runner.check_content();
    let CheckRunner { checks, missing_evidence, .. } = runner;

    super::pins::check_signers(case.evidence, case.keys.get_keys(), options, checks);
    checks.skip_check(SanningCheck::Witness, None, Reason::RequiresPublicRecord);
    missing_evidence
}

impl<'a> CheckRunner<'a> {
    fn record_check(
        &mut self,
        check: impl Into<Code>,
        level: Option<Level>,
        noun: &'static str,
        results: &mut dyn Iterator<Item = SubjectOutcome>,
    ) {
        self.checks.run_check(check.into(), level, noun, |counter| {
            for result in results {
                if let Missing(reason, key) = result {
                    self.missing_evidence.add_entry(reason, key);
                }
                counter.add_outcome(match result {
                    Checked(is_valid) => Outcome::from_validity(is_valid),
                    Missing(reason, _) | Blocked(reason) => Outcome::from_skip_reason(reason),
                });
            }
        });
    }

    /// Runs `check_record` on every record. Marks the check as not performed if a pack was not parsed.
    fn check_each_record(
        &mut self,
        check: impl Into<Code>,
        level: Option<Level>,
        check_record: &dyn Fn(RecordContext<'a>) -> Option<SubjectOutcome>,
    ) {
        let evidence = self.case.evidence;
        self.record_check(check, level, "record", &mut evidence.iter_records().filter_map(check_record));
        if let Some(reason) =
            evidence.packs.iter().flat_map(|pack| pack.bundle.iter_layers()).find_map(get_unparsed_reason)
        {
            self.checks.mark_last_not_performed(reason);
        }
    }

    fn check_packs(&mut self) {
        let (case, packs) = (self.case, &self.case.evidence.packs);
        let iter_bundles = || packs.iter().flat_map(|pack| pack.bundle.iter_layers());
        let check_seal = |bundle: &Bundle| match bundle.key {
            None if !case.is_standalone() => Blocked(Reason::FormatNotRead),
            _ if has_unknown_wrapper(bundle) => Blocked(Reason::FormatNotRead),
            _ => Checked(bundle.is_sealed()),
        };
        self.record_check(SanningCheck::PackSeal, STRUCTURE_LEVEL, "pack", &mut iter_bundles().map(check_seal));
        self.record_check(
            SanningCheck::PackShape,
            STRUCTURE_LEVEL,
            "pack",
            &mut iter_bundles().map(|bundle| check_pack_shape(bundle, case.is_standalone())),
        );

        let iter_detached_outcomes = |reason: Reason| {
            case.evidence.iter_detached_records().map(move |item| Missing(reason, item.entry.envelope.key))
        };
        let mut declarations =
            iter_bundles().filter_map(check_declaration).chain(iter_detached_outcomes(Reason::RequiresDeclaration));
        self.record_check(SanningCheck::Declaration, STRUCTURE_LEVEL, "declaration", &mut declarations);

        let mut stamp_outcomes =
            packs.iter().flat_map(check_stamps).chain(iter_detached_outcomes(Reason::RequiresWitnessedStamp));
        self.record_check(SanningCheck::Stamps, STRUCTURE_LEVEL, "stamp", &mut stamp_outcomes);

        let mut count_outcomes = iter_bundles().flat_map(|bundle| {
            let get_count_outcome = |cause: &Option<GradeCause>| {
                cause.map_or(Checked(true), |_| Missing(Reason::RequiresRecords, bundle.key))
            };
            bundle.get_records().into_iter().flat_map(|records| &records.count_mismatches).map(get_count_outcome)
        });
        self.record_check(SanningCheck::RecordCount, STRUCTURE_LEVEL, "checkpoint", &mut count_outcomes);
    }

    fn check_exports(&mut self) {
        let bundles = self.case.evidence.packs.iter().flat_map(|pack| pack.bundle.iter_layers());
        let exports: Vec<&Export> = bundles.filter_map(Bundle::get_export).collect();
        let get_export_outcome = |export: &Export, is_valid: bool| match export.source {
            Some(_) => Checked(is_valid),
            None => Blocked(Reason::RequiresRecords),
        };
        let mut sources = exports.iter().map(|export| get_export_outcome(export, export.source_fault.is_none()));
        self.record_check(SanningCheck::ExportSource, STRUCTURE_LEVEL, "export", &mut sources);
        let mut verdicts = exports.iter().map(|export| get_export_outcome(export, is_stored_verdict_valid(export)));
        self.record_check(SanningCheck::ExportVerdict, STRUCTURE_LEVEL, "export", &mut verdicts);
        let mut attestations = exports
            .iter()
            .flat_map(|export| &export.attestations)
            .map(|attestation| Checked(attestation.find_violation().is_none()));
        self.record_check(SanningCheck::Attestations, STRUCTURE_LEVEL, "attestation", &mut attestations);
    }

    fn check_records(&mut self) {
        self.check_each_record(SanningCheck::RecordSignature, STRUCTURE_LEVEL, &|item| {
            Some(Checked(item.entry.envelope.is_signed()))
        });
        self.check_each_record(SanningCheck::RecordBytes, STRUCTURE_LEVEL, &|RecordContext { entry, .. }| {
            Some(match entry.envelope.payload_hash_matches {
                _ if !entry.envelope.is_signed() => Missing(Reason::PrerequisiteFailed, None),
                Some(false) => Checked(false),
                _ if !entry.has_bytes && entry.is_well_formed() => {
                    Missing(Reason::RequiresRecordBytes, entry.envelope.key)
                }
                _ => Checked(entry.record.is_some() && entry.is_well_formed()),
            })
        });
        self.check_each_record(SanningCheck::RecordInclusion, STRUCTURE_LEVEL, &|item| {
            Some(
                item.entry
                    .inclusion
                    .map_or(Blocked(Reason::RequiresWitnessedStamp), |inclusion| Checked(inclusion.is_ok())),
            )
        });
        let mut content_outcomes = self
            .case
            .evidence
            .iter_records()
            .filter(|item| item.entry.sealed_content.is_some())
            .map(|item| item.entry.check_content(None).map_or_else(|| explain_missing_commitment(item), Checked));
        self.record_check(SanningCheck::BodyContent, STRUCTURE_LEVEL, "record", &mut content_outcomes);
    }

    fn check_conformance(&mut self) {
        let case = self.case;
        let mut rule_outcomes = case.agent_records.iter().map(check_format_rules);
        self.record_check(AgentCheck::FollowsRules, STRUCTURE_LEVEL, "record", &mut rule_outcomes);
        let agent_packs = case.evidence.packs.iter().filter(|pack| pack.bundle.has_agent_rules());
        if let Some(reason) = agent_packs.flat_map(|pack| pack.bundle.iter_layers()).find_map(get_unparsed_reason) {
            self.checks.mark_last_not_performed(reason);
        }
        let mut list_outcomes = case.agent_records.iter().flat_map(check_listed_records);
        self.record_check(AgentCheck::ListedRecords, STRUCTURE_LEVEL, "record", &mut list_outcomes);
    }

    fn check_pairing(&mut self) {
        let case = self.case;
        let is_verified_handoff =
            |item: &RecordContext<'_>| item.entry.get_verified_record().is_some() && item.entry.is_handoff();
        let mut field_outcomes = case.evidence.iter_records().filter_map(|item| {
            let record = item.entry.get_verified_record()?.record;
            let is_expected = item.entry.is_handoff() && item.is_in_case() || case.evidence.packs.is_empty();
            is_expected.then(|| match record.get_valid_handoff() {
                None if item.entry.has_unknown_version() => Blocked(Reason::VersionNotKnown),
                handoff => Checked(handoff.is_some()),
            })
        });
        self.record_check(SanningCheck::HandoffFields, STRUCTURE_LEVEL, "record", &mut field_outcomes);
        if !case.evidence.iter_records().any(|item| is_verified_handoff(&item)) {
            return self.checks.skip_check(SanningCheck::Counterpart, STRUCTURE_LEVEL, Reason::NothingToCheck);
        }
        let mut counterparts = case.evidence.iter_records().filter(is_verified_handoff).map(|item| {
            match case.ledger.find_record(item.record_ref) {
                Some((_, _, pairing)) if pairing.compared_count == 1 && pairing.malformed_count == 0 => Checked(true),
                None if item.entry.has_unknown_version() => Blocked(Reason::VersionNotKnown),
                None if item.is_in_case() => Missing(Reason::PrerequisiteFailed, None),
                _ => Missing(Reason::RequiresCounterpart, None),
            }
        });
        self.record_check(SanningCheck::Counterpart, STRUCTURE_LEVEL, "record", &mut counterparts);
        for check in [PairCheck::MessageHash, PairCheck::Sequence, PairCheck::SelfHandoff, PairCheck::CounterpartyNamed]
        {
            let mut results = case.ledger.pairings.iter().map(|pairing| match pairing.failed_checks.contains(&check) {
                true => Checked(false),
                false if pairing.compared_count > 0 && pairing.malformed_count == 0 => Checked(true),
                false => Blocked(Reason::RequiresCounterpart),
            });
            self.record_check(check, STRUCTURE_LEVEL, "record", &mut results);
        }
    }

    fn check_deliveries(&mut self) {
        let mut attachments = list_delivery_errors(self.case).into_iter().map(|errors| Checked(errors.is_empty()));
        self.record_check(SanningCheck::Attachment, STRUCTURE_LEVEL, "attachment", &mut attachments);
        let results = evaluate_confirmations(self.case).into_iter();
        let mut confirmations = results.map(|result| result.map_or(Blocked(Reason::RequiresCounterpart), Checked));
        self.record_check(SanningCheck::Confirmation, REPLAY_LEVEL, "confirmation", &mut confirmations);
    }

    fn check_content(&mut self) {
        let (case, messages) = (self.case, &self.case.evidence.messages);
        self.check_each_record(SanningCheck::RecordContent, REPLAY_LEVEL, &|item| {
            let RecordContext { entry, content, .. } = item;
            let build_missing_outcome = |reason: Reason| Missing(reason, entry.envelope.key);
            Some(match (entry.check_content(None), item.check_content()) {
                _ if !entry.envelope.is_valid() => Missing(Reason::PrerequisiteFailed, None),
                (Some(false), _) => Missing(Reason::PrerequisiteFailed, None),
                (_, Some(true)) if content.log.is_none() && !case.is_standalone() => {
                    build_missing_outcome(Reason::RequiresLogFile)
                }
                (_, Some(is_valid)) => Checked(is_valid),
                _ if matches!(entry.commitment, Commitment::None) => explain_missing_commitment(item),
                _ if content.has_external_match => Checked(true),
                _ if case.has_mismatched_message(item) => Checked(false),
                _ => build_missing_outcome(Reason::RequiresReceiptPayload),
            })
        });

        let has_logs = |(_, pack): &(usize, &Pack)| {
            let has_record_log = pack.contents.iter().any(|content| content.log.is_some());
            has_record_log || !pack.unreferenced_logs.is_empty() && pack.bundle.find_inner_records().is_some()
        };
        let is_declared = |item: RecordContext<'_>| !(item.listing.is_withheld && item.content.log.is_some());
        let check_log_files = |(pack_index, pack): (usize, &Pack)| {
            Checked(pack.unreferenced_logs.is_empty() && pack.iter_records(pack_index).all(is_declared))
        };
        self.record_check(
            SanningCheck::LogFiles,
            REPLAY_LEVEL,
            "pack",
            &mut case.evidence.packs.iter().enumerate().filter(has_logs).map(check_log_files),
        );

        let mut results = Vec::new();
        for (hash, items) in case.group_handoffs_by_message() {
            // The sender is asked for a described file, if its record is here.
            let sent_item = items
                .iter()
                .find(|item| item.entry.record.as_ref().is_some_and(|record| record.side == Some(Side::Sent)));
            let signer = sent_item.or(items.first()).and_then(|item| item.entry.envelope.key);
            match messages.get_parts(&hash) {
                Some(parts) => {
                    results.extend(parts.files.iter().map(|file| match file.matched_file {
                        Some(_) => Checked(!file.has_length_mismatch()),
                        None => Missing(Reason::RequiresFile, signer),
                    }));
                    let unverifiable_count = parts.defects.len() + usize::from(parts.is_unparsable);
                    results.extend(std::iter::repeat_n(Missing(Reason::PartNotVerifiable, None), unverifiable_count));
                }
                None if messages.is_too_large(&hash) => results.push(Missing(Reason::MessageTooLarge, None)),
                None if items
                    .iter()
                    .any(|item| case.has_mismatched_message(*item) || item.check_content().is_some()) =>
                {
                    results.push(Missing(Reason::PrerequisiteFailed, None));
                }
                None => results.push(Blocked(Reason::RequiresReceiptPayload)),
            }
        }
        self.record_check(SanningCheck::DescribedFiles, REPLAY_LEVEL, "file", &mut results.into_iter());
    }
}

fn check_format_rules(record: &AgentRecordResult<'_>) -> SubjectOutcome {
    let entry = record.item.entry;
    match record.conformance {
        _ if record.is_nonconforming() => Checked(false),
        _ if entry.has_unknown_version() => Missing(Reason::VersionNotKnown, None),
        Some(_) => Checked(true),
        None if !entry.has_bytes && entry.envelope.is_valid() => Blocked(Reason::RequiresRecordBytes),
        None => Missing(Reason::PrerequisiteFailed, None),
    }
}

/// Returns one outcome per id that `record` lists, if it is a conforming closing record.
fn check_listed_records(record: &AgentRecordResult<'_>) -> impl Iterator<Item = SubjectOutcome> {
    let (missing_count, excluded_count) = (record.missing_ids.len(), record.excluded_ids.len());
    let missing_outcome = Missing(Reason::RequiresListedRecords, record.item.entry.envelope.key);
    std::iter::repeat_n(missing_outcome, missing_count)
        .chain(std::iter::repeat_n(Missing(Reason::PrerequisiteFailed, None), excluded_count))
        .chain(std::iter::repeat(Checked(true)))
        .take(record.count_listed_ids())
}

/// Whether `bundle` has `sanning.agent/1` records in a wrapper that is not supported, which may be a later version.
fn has_unknown_wrapper(bundle: &Bundle) -> bool {
    matches!(bundle.body, Body::Unsupported(_)) && bundle.has_agent_rules()
}

/// The reason that the records of `bundle`, if any, were not parsed.
fn get_unparsed_reason(bundle: &Bundle) -> Option<Reason> {
    match bundle.body {
        Body::Unsupported(_) if bundle.key.is_none() || has_unknown_wrapper(bundle) => Some(Reason::FormatNotRead),
        Body::Unsupported(_) | Body::InvalidSeal(_) | Body::Malformed(_) => Some(Reason::PrerequisiteFailed),
        Body::Unknown => Some(Reason::FormatNotRead),
        Body::Anchors(_) | Body::Records(_) | Body::Export(_) => None,
    }
}

fn check_pack_shape(bundle: &Bundle, is_standalone: bool) -> SubjectOutcome {
    match &bundle.body {
        Body::Malformed(_) => Checked(false),
        Body::Anchors(_) | Body::Export(_) if !is_standalone => Missing(Reason::FormatNotRead, None),
        Body::Records(records) if !records.entries.is_empty() => Checked(true),
        Body::Export(export) if export.get_trace().is_some() => Checked(true),
        Body::Export(export) if export.source.is_some() => Missing(Reason::FormatNotRead, None),
        _ => get_unparsed_reason(bundle)
            .map_or(Missing(Reason::RequiresRecords, bundle.key), |reason| Missing(reason, None)),
    }
}

fn check_declaration(bundle: &Bundle) -> Option<SubjectOutcome> {
    let Some(records) = bundle.get_records() else {
        let reason = get_unparsed_reason(bundle)?;
        return Some(if matches!(bundle.body, Body::Malformed(_)) { Missing(reason, None) } else { Blocked(reason) });
    };
    let is_explained =
        (0..records.entries.len()).all(|entry_index| !records.declaration.get_listing(entry_index).is_unclaimed);
    Some(match &records.declaration {
        Declaration::Known(result) if !result.deviations.is_empty() => Checked(false),
        Declaration::Known(result) if is_explained && result.unchecked_claim_count > 0 => {
            Blocked(Reason::RequiresRecordBytes)
        }
        Declaration::Known(result) if is_explained && result.has_unknown_version => Blocked(Reason::VersionNotKnown),
        Declaration::Known(_) if is_explained => Checked(true),
        _ => Missing(Reason::RequiresDeclaration, bundle.key),
    })
}

fn check_stamps(pack: &Pack) -> Vec<SubjectOutcome> {
    let Some(anchors) = pack.bundle.find_inner_anchors() else {
        return pack.bundle.iter_layers().filter_map(get_unparsed_reason).map(Blocked).collect();
    };
    let check_anchor = |anchor| match anchors.is_witness_missing(anchor) && anchor.violation.is_none() {
        true => Missing(Reason::RequiresWitnessedStamp, pack.bundle.key),
        false => Checked(anchor.violation.is_none()),
    };
    anchors.items.iter().map(check_anchor).collect()
}

/// The outcome for a record that has no content hash.
fn explain_missing_commitment(RecordContext { entry, .. }: RecordContext<'_>) -> SubjectOutcome {
    match entry.record {
        _ if !entry.has_bytes => Blocked(Reason::RequiresRecordBytes),
        None => Missing(Reason::PrerequisiteFailed, None),
        Some(_) => Missing(Reason::NoContentCommitment, None),
    }
}
