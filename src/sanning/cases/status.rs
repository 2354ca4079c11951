//! Derives the status of a case, and the sentence that explains it, from the results that concern the case.

use crate::report::{
    Case, CaseStatus, Check, Code, Finding, Flag, Message, Observation, PairCheck, SanningFinding, Verdict,
};
use crate::util::text::format_count;

const PAIR_CHECKS: [PairCheck; 4] =
    [PairCheck::MessageHash, PairCheck::Sequence, PairCheck::SelfHandoff, PairCheck::CounterpartyNamed];

/// The first result of each kind that concerns one case.
#[derive(Clone, Default)]
pub(super) struct CaseResults<'a> {
    /// An unmatched message with both sides, which therefore differ.
    differing_message: Option<&'a Message>,
    unanswered_count: usize,
    unsolicited_count: usize,
    not_accepted_count: usize,
    /// A finding that shows a defect, other than through pairing.
    fault: Option<&'a Finding>,
    pub(super) failed_check: Option<&'a Check>,
    flag: Option<&'a Observation>,
    has_pairing_finding: bool,
    /// A finding that is neither a fault nor a result of the rule on candidates.
    gap: Option<&'a Finding>,
    absent_file: Option<&'a Observation>,
    /// Any other reason why the case cannot attain the highest level, as a sentence.
    pub(super) cap_detail: Option<String>,
}

/// Whether `finding` shows a defect of the evidence. Unmatched messages are counted separately from findings.
pub(super) fn is_fault(finding: &Finding) -> bool {
    let is_failure = matches!(finding.effect, Verdict::Failed | Verdict::Malformed);
    is_failure && finding.code != SanningFinding::PairFailed || finding.code == SanningFinding::RecordContentDependent
}

/// Whether `check` compares a record with its candidates, which can fail although every message matches.
pub(super) fn is_pair_check(check: &Check) -> bool {
    PAIR_CHECKS.iter().any(|pair_check| check.code == *pair_check)
}

impl<'a> CaseResults<'a> {
    /// `has_sent` and `has_received` are whether this case has a record of each side of `message`.
    pub(super) fn add_message(&mut self, message: &'a Message, has_sent: bool, has_received: bool, case: &mut Case) {
        case.message_count += 1;
        match (has_sent, has_received) {
            (true, true) if message.matched => case.matched_count += 1,
            (true, true) => self.differing_message = self.differing_message.or(Some(message)),
            (true, false) => self.unanswered_count += 1,
            (false, _) => self.unsolicited_count += 1,
        }
    }

    pub(super) fn add_outcome(&mut self, outcome: Option<&str>) {
        self.not_accepted_count += usize::from(outcome.is_some_and(|outcome| outcome != "accepted"));
    }

    pub(super) fn add_finding(&mut self, finding: &'a Finding) {
        if finding.code == SanningFinding::PairFailed || finding.code == SanningFinding::CounterpartAmbiguous {
            self.has_pairing_finding = true;
            return;
        }
        let slot = if is_fault(finding) { &mut self.fault } else { &mut self.gap };
        // A grade only summarises the findings on its pack, which are more specific.
        if slot.is_none_or(|previous| previous.code == SanningFinding::PackGradeNotVerified) {
            *slot = Some(finding);
        }
    }

    pub(super) fn add_flag(&mut self, flag: &'a Observation) {
        let slot = if flag.code == Flag::DescribedFileAbsent { &mut self.absent_file } else { &mut self.flag };
        slot.get_or_insert(flag);
    }

    /// Adds the results on a pack or group that this case shares with others.
    pub(super) fn add_shared_results(&mut self, shared: &Self) {
        self.fault = self.fault.or(shared.fault);
        self.failed_check = self.failed_check.or(shared.failed_check);
        self.flag = self.flag.or(shared.flag);
        self.cap_detail = self.cap_detail.take().or_else(|| shared.gap.map(format_finding_title));
    }

    pub(super) fn needs_follow_up(&self) -> bool {
        self.describe_follow_up().is_some()
    }

    /// Sets `status` and `headline` of `case`.
    pub(super) fn write_to_case(&self, case: &mut Case) {
        let missing_text = self.absent_file.map(|flag| format_title(flag.code)).or_else(|| self.cap_detail.clone());
        (case.status, case.headline) = if let Some(reason) = self.describe_follow_up() {
            (CaseStatus::NeedsFollowUp, reason)
        } else if self.has_pairing_finding && self.gap.is_none() {
            let suffix = if self.absent_file.is_some() { ", and a described file is not here" } else { "" };
            (CaseStatus::PairingRuleOnly, format!("Every message matches; only the pairing rule is not met{suffix}."))
        } else if let Some(reason) = self.gap.map(format_finding_title).or(missing_text) {
            (CaseStatus::EvidenceMissing, reason)
        } else if case.message_count == 0 {
            (CaseStatus::Clean, "Every record is as its key signed it.".to_owned())
        } else {
            (CaseStatus::Clean, format!("Both sides signed the same {}.", format_count(case.message_count, "message")))
        };
    }

    fn describe_follow_up(&self) -> Option<String> {
        let format_messages = |count: usize, predicate: &str| {
            let verb = if count == 1 { "was" } else { "were" };
            (count > 0).then(|| format!("{} {verb} {predicate}.", format_count(count, "message")))
        };
        (self.fault.map(format_finding_title))
            .or_else(|| self.differing_message.map(describe_difference))
            .or_else(|| format_messages(self.unanswered_count, "sent and never recorded as received"))
            .or_else(|| format_messages(self.unsolicited_count, "received and never recorded as sent"))
            .or_else(|| format_messages(self.not_accepted_count, "received and not accepted"))
            .or_else(|| self.failed_check.map(|check| format!("A check failed: {}", format_title(check.code))))
            .or_else(|| self.flag.map(|flag| format_title(flag.code)))
    }
}

fn format_title(code: Code) -> String {
    format!("{}.", code.get_explanation().title)
}

fn format_finding_title(finding: &Finding) -> String {
    format_title(finding.get_primary_cause())
}

fn describe_difference(message: &Message) -> String {
    let has_failed = |check: PairCheck| message.failed_checks.contains(&check.to_code());
    let values = message.differences.first().and_then(|difference| {
        let path = Some(&difference.path).filter(|path| !path.is_empty())?;
        Some(format!(": {path} {} arrived as {}", difference.sent.as_ref()?, difference.received.as_ref()?))
    });
    if has_failed(PairCheck::MessageHash) {
        format!("The two sides recorded different messages{}.", values.unwrap_or_default())
    } else if has_failed(PairCheck::SelfHandoff) {
        "One key signed both sides of a message.".to_owned()
    } else if has_failed(PairCheck::Sequence) {
        "The two sides gave a message different numbers.".to_owned()
    } else {
        "The two sides of a message do not name each other.".to_owned()
    }
}
