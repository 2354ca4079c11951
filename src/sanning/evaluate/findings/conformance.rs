//! The findings for the reasons of the `sanning.agent/1` record reading.

use crate::report::{AgentFinding, Code, ConformanceReason, Finding, Flag, Verdict};
use crate::sanning::evaluate::Case;
use crate::sanning::evaluate::agent_records::AgentRecordResult;
use crate::sanning::resolve::RecordContext;
use crate::util::group::group_by_key;
use crate::util::text::{format_count, format_truncated_list, truncate_text};

pub(super) fn collect_conformance_findings(case: &Case<'_>) -> Vec<Finding> {
    let mut findings = build_unknown_version_findings(case);
    for record in case.agent_records.iter().filter(|record| record.conformance.is_some()) {
        let item = record.item;
        for violation in record.iter_violations().filter(|violation| violation.get_verdict() == Verdict::Failed) {
            let predicate = format!("breaks a rule at {}.", truncate_text(&violation.at));
            findings.push(build_finding(item, violation.reason, Verdict::Failed, &predicate));
        }
        if let Some(field) = item.entry.envelope.missing_field {
            let predicate = format!("has an envelope with no \"{field}\".");
            findings.push(build_finding(
                item,
                AgentFinding::EnvelopeFieldMissing.to_code(),
                Verdict::Failed,
                &predicate,
            ));
        }
        let has_handoff_type = item.entry.record.as_ref().is_some_and(|record| record.side.is_some());
        if has_handoff_type && item.is_in_case() && record.is_nonconforming() {
            let (code, predicate) = (AgentFinding::NonconformingRecord.to_code(), "cannot confirm its hand-off.");
            findings.push(build_finding(item, code, Verdict::Incomplete, predicate));
        }
        findings.extend(build_listed_record_finding(record));
    }
    findings
}

fn build_finding(item: RecordContext<'_>, code: Code, effect: Verdict, predicate: &str) -> Finding {
    Finding {
        pack_index: item.record_ref.pack_index,
        record_index: Some(item.record_ref.record_index),
        event_id: item.entry.get_id().map(truncate_text),
        ..Finding::new(code, effect, format!("{} {predicate}", item.format_name()))
    }
}

/// Returns one finding per pack, on its first such record: an agent usually writes every record in one version.
fn build_unknown_version_findings(case: &Case<'_>) -> Vec<Finding> {
    let items = case.agent_records.iter().map(|record| record.item).filter(|item| item.entry.has_unknown_version());
    let build_pack_finding = |(_, items): (_, Vec<RecordContext<'_>>)| {
        let (first_item, other_items) = items.split_first()?;
        let predicate = match other_items.len() {
            0 => "names a version that is not known here.".to_owned(),
            other_count => format!("and {other_count} more name a version that is not known here."),
        };
        let code = ConformanceReason::EventSchemaUnknown.to_code();
        Some(Finding { count: Some(items.len()), ..build_finding(*first_item, code, Verdict::Incomplete, &predicate) })
    };
    let groups = group_by_key(items.map(|item| (item.record_ref.pack_index, item)));
    groups.into_iter().filter_map(build_pack_finding).collect()
}

fn build_listed_record_finding(record: &AgentRecordResult<'_>) -> Option<Finding> {
    let format_sentence = |ids: &[&str], description: &str| {
        let id_list = format_truncated_list(ids.iter().map(|id| (*id).to_owned()));
        (!ids.is_empty()).then(|| format!(" It lists {} {description}: {id_list}.", format_count(ids.len(), "record")))
    };
    let absent_count = Some(record.missing_ids.len() + record.excluded_ids.len()).filter(|count| *count > 0)?;
    let sentences = [
        format_sentence(&record.missing_ids, "that no pack holds"),
        format_sentence(&record.excluded_ids, "present here, but not as a valid agent record"),
    ];
    let predicate = format!("closes a run.{}", sentences.into_iter().flatten().collect::<String>());
    let finding = build_finding(record.item, Flag::ListedRecordAbsent.to_code(), Verdict::Incomplete, &predicate);
    Some(Finding { count: Some(absent_count), ..finding })
}
