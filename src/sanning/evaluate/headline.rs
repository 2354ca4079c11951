//! Formats the report's headline: two short sentences on what the evidence establishes.

use super::Case;
use super::claims::is_rule_violation;
use crate::report::{
    AgentNote, ConformanceFlag, Finding, GradeCause, Kind, Note, PairCheck, Reason, Report, SanningCheck,
    SanningFinding, Verdict,
};
use crate::util::text::{format_count, format_list};

pub(super) fn format_headline(case: &Case<'_>, report: &Report, verdict: Verdict) -> String {
    let mut headline = describe_result(case, report, verdict);
    if report.observations.iter().any(|observation| observation.code == ConformanceFlag::RanAfterRefusal) {
        headline.push_str(" The records also show that a tool ran although its approval was refused.");
    }
    headline + describe_unconfirmed_sealer(report)
}

/// Returns a sentence, with a leading space, if only one-time sealers are unpinned. Otherwise it is empty.
pub(crate) fn describe_unconfirmed_sealer(report: &Report) -> &'static str {
    match report.checks_not_performed.iter().any(|check| check.reason == Some(Reason::SealerNotPinned.into())) {
        true => " The records are signed by keys you pinned, but who put them together is not confirmed.",
        false => "",
    }
}

fn describe_result(case: &Case<'_>, report: &Report, verdict: Verdict) -> String {
    if report.has_unexpected_keys() {
        return format!("Under their own keys, the files read {verdict}.");
    }
    let summary = match verdict {
        Verdict::Verified => describe_failed_check(report).unwrap_or_else(|| get_verified_summary(case)).to_owned(),
        Verdict::Failed => format_failure(case, &report.findings),
        Verdict::Incomplete if let Some(note) = find_format_note(report) => {
            format!("Not all could be checked. {}", note.detail)
        }
        Verdict::Mixed => format_mixed_summary(case, &report.findings),
        Verdict::Malformed => {
            format!("Part of the evidence cannot be read. {}", format_primary_finding(case, &report.findings))
        }
        _ => format!(
            "Nothing signed was shown wrong, and not all could be checked. {}",
            format_primary_finding(case, &report.findings)
        ),
    };
    match case.kind {
        Kind::SanningBundle => format!("{summary} No hand-off was paired."),
        Kind::SanningHandoff => format!("{summary} No pack was checked, so there is no stamp or declaration."),
        _ => summary,
    }
}

/// Explains a check that failed although Sanning's verdict is `verified`.
fn describe_failed_check(report: &Report) -> Option<&'static str> {
    let has_failed = |code: SanningCheck| report.checks_failed.iter().any(|check| check.code == code);
    if has_failed(SanningCheck::RecordContent) {
        Some("The two sides' records agree, but no file given is the message that they signed.")
    } else if has_failed(SanningCheck::Confirmation) {
        Some("Both sides signed the same message, but the receiver's record does not confirm it as it was sent.")
    } else if has_failed(SanningCheck::DescribedFiles) {
        Some("The two sides' records agree, but a file does not have the length that their message states.")
    } else {
        None
    }
}

fn get_verified_summary(case: &Case<'_>) -> &'static str {
    match case.kind {
        Kind::SanningBundle => "This bundle is as its key sealed it, and agrees with itself.",
        Kind::SanningHandoff => "Both sides signed the same message.",
        _ if case.ledger.messages.is_empty() => "Every record is as its key signed it. None of them is a hand-off.",
        _ => "Both sides signed the same messages, and every record is as its key signed it.",
    }
}

/// Returns the first note on sides of different formats, if an absent side is the primary finding.
fn find_format_note(report: &Report) -> Option<&Note> {
    report.findings.first()?.counterparty_key?;
    report.notes.iter().find(|note| note.code == AgentNote::FormatsDiffer)
}

/// Tells a sign of change from a record that is as signed and breaks a rule of its format.
fn format_failure(case: &Case<'_>, findings: &[Finding]) -> String {
    let Some(violation) = findings.iter().find(|finding| is_rule_violation(finding)) else {
        return format_failed_summary(case, findings);
    };
    let other_findings: Vec<_> = findings.iter().filter(|finding| !is_rule_violation(finding)).cloned().collect();
    if other_findings.iter().any(|finding| finding.effect == Verdict::Failed) {
        format!("{} A record also does not follow Sanning's rules.", format_failed_summary(case, &other_findings))
    } else {
        let title = format_finding_title(case, violation);
        format!("Nothing was shown to be changed, but the records do not follow Sanning's rules. {title}")
    }
}

fn format_failed_summary(case: &Case<'_>, findings: &[Finding]) -> String {
    let iter_pack_findings = || findings.iter().filter(|finding| finding.code != SanningFinding::PairFailed);
    let rows = &case.ledger.messages;
    let has_failed_row = |check: PairCheck| rows.iter().any(|row| row.failed_checks.contains(&check.to_code()));
    let cause = if iter_pack_findings().any(|finding| finding.effect == Verdict::Failed) {
        // Prefer a `Malformed` finding to `pack_declaration_deviates`: an unreadable record causes that deviation.
        let malformed_finding =
            iter_pack_findings().find(|finding| finding.effect == Verdict::Malformed && !is_summary(finding));
        let iter_failures = || iter_pack_findings().filter(|finding| finding.effect == Verdict::Failed);
        let record_finding = iter_failures().find(|finding| finding.record_index.is_some());
        let primary_finding =
            record_finding.or(malformed_finding).or(iter_failures().find(|finding| !is_summary(finding)));
        primary_finding
            .or(iter_failures().next())
            .map(|finding| format_finding_title(case, finding))
            .unwrap_or_default()
    } else if rows.iter().all(|row| row.matched) {
        return "No message differs between its two sides. The pairing rule also compares records of different \
                messages, and so fails the case. Honest traffic can cause this."
            .to_owned();
    } else if has_failed_row(PairCheck::MessageHash) {
        "The two sides recorded different messages.".to_owned()
    } else if has_failed_row(PairCheck::SelfHandoff) {
        "One key signed both sides of a message.".to_owned()
    } else if has_failed_row(PairCheck::Sequence) {
        "The two sides gave a message different numbers.".to_owned()
    } else if has_failed_row(PairCheck::CounterpartyNamed) {
        "The two sides of a message do not name each other.".to_owned()
    } else {
        return "A message has no matching record here from its other side. The pairing rule compares the record left over \
                with others, and so fails the case."
            .to_owned();
    };
    let mut failures = findings.iter().filter(|finding| finding.effect == Verdict::Failed).peekable();
    if failures.peek().is_some() && failures.all(is_sealed_deviation) {
        return format!("{cause} It was sealed this way: it does not follow the rules, and shows no later change.");
    }
    format!("{cause} Do not rely on these files until that is explained.")
}

/// Counts the messages that have only one side here, and names the primary finding unless it is one of them.
fn format_mixed_summary(case: &Case<'_>, findings: &[Finding]) -> String {
    let rows = &case.ledger.messages;
    let one_sided_counts = [
        (rows.iter().filter(|row| row.received.is_empty()).count(), "sent and never recorded as received"),
        (rows.iter().filter(|row| row.sent.is_empty()).count(), "received and never recorded as sent"),
    ];
    let clauses = one_sided_counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, predicate)| {
        format!("{} {} {predicate}", format_count(count, "message"), if count == 1 { "was" } else { "were" })
    });
    let clauses: Vec<_> = clauses.collect();
    let primary_text = format_primary_finding(case, findings);
    if clauses.is_empty() || findings.iter().any(has_unread_records) {
        return format!("Nothing signed was shown wrong. {primary_text}");
    }
    let summary = format!("Nothing signed was shown wrong. In these files, {}.", format_list(&clauses));
    match find_primary_finding(findings).is_some_and(|finding| finding.counterparty_key.is_some()) {
        true => summary,
        false => format!("{summary} {primary_text}"),
    }
}

/// Whether `finding` concerns records that were not read, any of which could be a message's other side.
fn has_unread_records(finding: &Finding) -> bool {
    use SanningFinding::{CounterpartAbsentSignerUnknown, PackBodyTypeUnknown, RecordBytesWithheld};
    finding.effect == Verdict::Malformed
        || [CounterpartAbsentSignerUnknown, PackBodyTypeUnknown, RecordBytesWithheld]
            .iter()
            .any(|code| finding.code == *code)
}

/// Whether `finding` shows only that a pack, as it was sealed, contradicts its declaration.
fn is_sealed_deviation(finding: &Finding) -> bool {
    finding.code == SanningFinding::PackDeclarationDeviates
        || (finding.get_primary_cause() == GradeCause::DeclarationDeviation && finding.faults.is_empty())
}

/// Whether `finding` only aggregates other findings.
fn is_summary(finding: &Finding) -> bool {
    finding.code == SanningFinding::PackGradeNotVerified || finding.code == SanningFinding::PackBundleContentDependent
}

fn find_primary_finding(findings: &[Finding]) -> Option<&Finding> {
    let worst_finding = findings.first()?;
    findings
        .iter()
        .find(|finding| finding.effect == worst_finding.effect && !is_summary(finding))
        .or(Some(worst_finding))
}

fn format_primary_finding(case: &Case<'_>, findings: &[Finding]) -> String {
    find_primary_finding(findings).map_or_default(|finding| format_finding_title(case, finding))
}

/// Formats the title of the primary cause of `finding`, with its pack's name.
fn format_finding_title(case: &Case<'_>, finding: &Finding) -> String {
    // An unsupported wrapper does not fail a `sanning.agent/1` pack, so the finding's own title would overstate it.
    let is_unread = finding.code == SanningFinding::PackDoesNotVerify && finding.effect != Verdict::Failed;
    let code = finding.faults.first().filter(|_| is_unread).map_or(finding.get_primary_cause(), |fault| fault.code);
    let pack = finding
        .pack_index
        .filter(|_| finding.message_index.is_none())
        .and_then(|pack_index| case.evidence.packs.get(pack_index));
    format!("{}{}.", code.get_explanation().title, pack.map(|pack| format!(" ({})", pack.name)).unwrap_or_default())
}
