//! The report's inventory: packs, keys, witnesses, notes, and unverified claims.

use super::Case;
use super::grade::Grade;
use crate::report;
use crate::report::{CaseNote, Claim, Code, Hex32, Note, Report, SanningFinding, Witness, WitnessStatus};
use crate::sanning::parse::declaration::Declaration;
use crate::sanning::parse::model::Bundle;
use crate::sanning::resolve::{Pack, RecordContext};
use crate::util::group::group_by_key;
use crate::util::text::{format_count, truncate_text};

pub(super) fn populate_inventory(case: &Case<'_>, report: &mut Report) {
    let evidence = case.evidence;
    report.sandbox = evidence.iter_envelopes().any(|envelope| envelope.is_sandbox);
    report.packs = case.iter_packs().map(|(index, pack, grade)| summarize_pack(index, pack, grade)).collect();
    report.witnesses = collect_witnesses(case);
    report.completed_from_archive = evidence.completed_from_archive.clone();
    let has_handoffs = case.has_handoffs();
    for (index, pack, grade) in case.iter_packs().filter(|(_, pack, _)| pack.bundle.is_sealed()) {
        let build_note = |(code, description)| Note {
            code,
            detail: format!("{} {description}.", pack.name),
            case_id: None,
            pack_index: Some(index),
        };
        report.notes.extend(collect_pack_notes(index, pack, grade, has_handoffs).into_iter().map(build_note));
    }
    report.notes.extend(evidence.notes.iter().cloned());
    report.claims = evidence.claims.iter().cloned().chain(collect_claims(case)).collect();
}

fn summarize_pack(pack_index: usize, pack: &Pack, grade: &Grade) -> report::Pack {
    let bundle = &pack.bundle;
    let has_content = |item: &RecordContext<'_>| {
        item.entry.envelope.is_valid() && (item.check_content() == Some(true) || item.content.has_external_match)
    };
    report::Pack {
        name: pack.name.clone(),
        signing_key: bundle.key.map(Hex32),
        grade: bundle.is_sealed().then_some(grade.verdict),
        issuer: bundle.issuer.clone(),
        case_id: bundle
            .find_inner_records()
            .and_then(|records| Some(records.declaration.get_heading()?.case_id.clone())),
        body_type: bundle.body_type.clone(),
        records: pack.contents.len(),
        records_withheld: grade.withheld_count,
        records_with_content: pack.iter_records(pack_index).filter(has_content).count(),
    }
}

fn collect_witnesses(case: &Case<'_>) -> Vec<Witness> {
    let keyed_anchors = case.evidence.iter_anchors().filter_map(|(pack, anchor)| {
        let witness = anchor.witness.as_ref().map(|witness| (&witness.kind, &witness.id));
        Some(((anchor.witnessed_hash?, witness), (pack, anchor)))
    });
    let mut witnesses = Vec::new();
    for ((hash, witness), pack_anchors) in group_by_key(keyed_anchors) {
        let interval = pack_anchors.first().and_then(|(_, anchor)| anchor.interval.as_ref());
        witnesses.push(Witness {
            pack_indices: pack_anchors.iter().map(|(pack, _)| *pack).collect(),
            kind: witness.map(|(kind, _)| kind.clone()),
            id: pack_anchors.first().and_then(|(_, anchor)| anchor.witness.as_ref()?.get_valid_id()).map(str::to_owned),
            sha256: Hex32(hash),
            interval_start: interval.map(|(start, _)| start.text.clone()),
            interval_end: interval.map(|(_, end)| end.text.clone()),
            status: WitnessStatus::NotChecked,
            answers: Vec::new(),
        });
    }
    witnesses
}

/// Returns each note's code and the text that follows the pack's name.
fn collect_pack_notes(pack_index: usize, pack: &Pack, grade: &Grade, has_handoffs: bool) -> Vec<(Code, String)> {
    let mut notes = Vec::new();
    if pack.has_co_signatures {
        notes.push((CaseNote::CoSignaturesPresent.into(), "carries co-signatures outside its seal".to_owned()));
    }
    if grade.withheld_count > 0 {
        let description = format!("withholds the content of {}", format_count(grade.withheld_count, "record"));
        notes.push((CaseNote::ContentWithheldByDeclaration.into(), description));
    }
    if grade.is_lowered_by_source {
        notes.push((CaseNote::ExportGradedBySource.into(), format!("has a source that grades {}", grade.verdict)));
    }
    let Some(records) = pack.bundle.get_records().filter(|records| !records.entries.is_empty()) else { return notes };
    match &records.declaration {
        Declaration::Absent if !has_handoffs => {
            notes.push((SanningFinding::PackUndeclared.into(), "has no declaration".to_owned()))
        }
        Declaration::Known(result) if result.unchecked_claim_count > 0 => {
            let description =
                format!("makes {} about withheld records", format_count(result.unchecked_claim_count, "claim"));
            notes.push((CaseNote::DeclarationClaimUnchecked.into(), description));
        }
        _ => {}
    }
    let is_other_declaration = |item: &RecordContext<'_>| {
        let is_pack_declaration = records
            .declaration_hash
            .is_some_and(|declaration_hash| item.entry.commitment.get_hashes().contains(&declaration_hash));
        item.entry.get_verified_record().is_some_and(|verified_record| verified_record.record.is_declaration)
            && !is_pack_declaration
    };
    if let count @ 1.. = pack.iter_records(pack_index).filter(is_other_declaration).count() {
        let description = format!("holds {} of a declaration other than its own", format_count(count, "record"));
        notes.push((CaseNote::OtherDeclaration.into(), description));
    }
    notes
}

fn collect_claims(case: &Case<'_>) -> Vec<Claim> {
    let mut claims = Vec::new();
    for item in case.evidence.iter_records() {
        let Some(verified_record) = item.entry.get_verified_record() else { continue };
        let mut add_claim = |topic: &'static str, description: String| {
            claims.push(Claim {
                topic,
                detail: format!("{} {description}", item.format_name()),
                pack_index: item.record_ref.pack_index,
            });
        };
        if verified_record.record.has_enclave_attestation {
            add_claim(
                "Enclave attestation",
                "says that its run took place in an enclave. That was not checked.".to_owned(),
            );
        }
        if verified_record.record.is_run_closure {
            let count_text = format_count(verified_record.record.listed_ids.len(), "record");
            add_claim(
                "Run account",
                format!("closes a run and lists {count_text}. The list is the runner's own word."),
            );
        }
    }
    for (index, pack, _) in case.iter_packs() {
        let attestations =
            pack.bundle.iter_layers().filter_map(Bundle::get_export).flat_map(|export| &export.attestations);
        claims.extend(attestations.filter(|attestation| attestation.find_violation().is_none()).map(|attestation| {
            Claim {
                topic: "Operator attestation",
                detail: format!(
                    "Operator {} says that a public record holds a checkpoint.",
                    truncate_text(&attestation.operator)
                ),
                pack_index: Some(index),
            }
        }));
    }
    claims
}
