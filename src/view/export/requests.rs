//! Collects the requests of a letter, each once, grouped by case and party.

use crate::report::{Finding, Flag, Hex32, Message, Need, Observation, Reason, RecordRef, SanningFinding, Verdict};
use crate::util::group::group_by_key;
use crate::util::hash_table::{HashMap, HashSet};
use crate::util::text::{format_count, format_list};
use crate::view::components::inline::format_byte_count;
use crate::view::context::View;
use crate::view::report_index::{get_finding_message, is_cross_message_failure, is_expected};

/// The most messages that a request for an explanation names.
const MAX_NAMED_MESSAGES: usize = 5;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub(super) text: String,
    pub(super) subjects: Vec<Subject>,
}

/// A message or file that a request concerns.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Subject {
    pub(super) name: String,
    /// Each hash for the annex, with its label.
    pub(super) hashes: Vec<(String, Hex32)>,
}

/// Who can meet a request: nobody in particular, one key's holder, or both sides of a message.
pub(super) type Party = Vec<Hex32>;

/// The requests of each party in one case. The case id is `None` for requests that belong to no single case.
pub(super) type CaseRequests<'a> = (Option<&'a str>, Vec<(Party, Vec<Request>)>);

/// The missing messages and files, by the reason, case and key of the need that asks for them.
type SubjectsByNeed<'a> = HashMap<(&'static str, Option<&'a str>, Hex32), Vec<Subject>>;

struct RequestCollector<'a> {
    view: &'a View<'a>,
    requests: Vec<(Option<&'a str>, (Party, Request))>,
}

/// Cases are in the order of `report.cases`, followed by the requests that belong to none.
pub(super) fn collect_requests<'a>(view: &'a View<'a>) -> Vec<CaseRequests<'a>> {
    let mut collector = RequestCollector { view, requests: Vec::new() };
    collector.add_findings();
    collector.add_flags();
    collector.add_needs();
    collector.add_key_requests();
    let mut seen_requests = HashSet::default();
    collector.requests.retain(|request| seen_requests.insert(request.clone()));

    let case_ids = view.report.cases.iter().filter_map(|case| case.case_id.as_deref()).map(Some).chain([None]);
    let requests = collector.requests.into_iter().map(|(case_id, request)| (case_id, Some(request)));
    let cases = group_by_key(case_ids.map(|case_id| (case_id, None)).chain(requests)).into_iter();
    let cases = cases.map(|(case_id, requests)| (case_id, group_by_key(requests.into_iter().flatten())));
    cases.filter(|(_, parties)| !parties.is_empty()).collect()
}

pub(super) fn format_key_label(view: &View, key: Hex32) -> String {
    view.index.key_labels.format_label(key, view.index.find_key(view.report, key))
}

impl<'a> RequestCollector<'a> {
    fn add_request(&mut self, case_id: &'a Option<String>, party: Party, text: String, subjects: Vec<Subject>) {
        self.requests.push((case_id.as_deref(), (party, Request { text, subjects })));
    }

    fn format_message_name(&self, message: &Message) -> String {
        let [sender, receiver] = [message.sender, message.receiver].map(|key| format_key_label(self.view, key));
        let time_suffix = message.signed_at.as_ref().map_or_default(|time| format!(", dated {time}"));
        format!("message {} from {sender} to {receiver}{time_suffix}", message.sequence)
    }

    fn describe_message(&self, message: &Message) -> Subject {
        let find_hash = |side: &[usize]| Some(self.view.report.handoff_records.get(*side.first()?)?.message_hash);
        let hashes = match (find_hash(&message.sent), find_hash(&message.received)) {
            (Some(sent), Some(received)) if sent != received => vec![(" as sent", sent), (" as received", received)],
            (sent, received) => Vec::from_iter(sent.or(received).map(|hash| ("", hash))),
        };
        let hashes = hashes.into_iter().map(|(suffix, hash)| (format!("message {}{suffix}", message.sequence), hash));
        Subject { name: self.format_message_name(message), hashes: hashes.collect() }
    }

    fn find_sealer(&self, pack_index: Option<usize>) -> Option<Hex32> {
        self.view.report.packs.get(pack_index?)?.signing_key
    }

    fn add_findings(&mut self) {
        let report = self.view.report;
        let is_failure = |finding: &&Finding| {
            matches!(finding.effect, Verdict::Failed | Verdict::Malformed | Verdict::Invalid)
                && !is_cross_message_failure(report, finding)
        };
        // A grade only summarises the other findings on its pack.
        let is_grade = |finding: &Finding| finding.code == SanningFinding::PackGradeNotVerified;
        let explained_packs: HashSet<_> = (report.findings.iter().filter(is_failure))
            .filter(|finding| !is_grade(finding) && finding.message_index.is_none())
            .map(|finding| finding.pack_index)
            .collect();
        for finding in report.findings.iter().filter(is_failure) {
            let message = get_finding_message(report, finding);
            let party = match message {
                _ if is_grade(finding) && explained_packs.contains(&finding.pack_index) => continue,
                // A need asks for the missing side.
                Some(message) if message.sent.is_empty() || message.received.is_empty() => continue,
                Some(message) if message.sender != message.receiver => vec![message.sender, message.receiver],
                _ => Vec::from_iter(self.find_sealer(finding.pack_index)),
            };
            let fault = finding.faults.first().map_or_default(|fault| format!(" {}", fault.detail));
            let subjects = Vec::from_iter(message.map(|message| self.describe_message(message)));
            self.add_request(
                &finding.case_id,
                party,
                format!("Please explain this: {}{fault}", finding.detail),
                subjects,
            );
        }
    }

    fn add_flags(&mut self) {
        let report = self.view.report;
        let records_by_ref: HashMap<_, _> = (report.handoff_records.iter())
            .map(|record| (RecordRef { pack_index: record.pack_index, record_index: record.record_index }, record))
            .collect();
        // A need asks for an absent file.
        let is_question = |flag: &&Observation| flag.flag && flag.code != Flag::DescribedFileAbsent;
        for flag in report.observations.iter().filter(is_question) {
            let records: Vec<_> = flag.records.iter().filter_map(|record| records_by_ref.get(record)).collect();
            let first_pack_index = flag.records.first().and_then(|record| record.pack_index);
            let key = (self.find_sealer(flag.pack_index))
                .or_else(|| Some(records.first()?.signer))
                .or_else(|| self.find_sealer(first_pack_index));
            let rows = group_by_key(records.iter().map(|record| (record.message_index, ())));
            let messages = rows.iter().filter_map(|(message_index, _)| report.messages.get(*message_index));
            let mut subjects: Vec<_> =
                messages.take(MAX_NAMED_MESSAGES).map(|message| self.describe_message(message)).collect();
            if rows.len() > MAX_NAMED_MESSAGES {
                let name = format_count(rows.len() - MAX_NAMED_MESSAGES, "more message");
                subjects.push(Subject { name, hashes: Vec::new() });
            }
            self.add_request(
                &flag.case_id,
                Vec::from_iter(key),
                format!("Please explain this: {}", flag.detail),
                subjects,
            );
        }
    }

    fn index_missing_subjects(&self) -> SubjectsByNeed<'a> {
        let (report, mut subjects) = (self.view.report, SubjectsByNeed::default());
        let spanning_cases = report.cases.iter().filter(|case| case.verdict.is_none());
        let spanning_ids: HashSet<_> = spanning_cases.filter_map(|case| case.case_id.as_deref()).collect();
        for message in &report.messages {
            let mut add_subject = |reason: Reason, key: Hex32, subject: Subject| {
                let (reason, case_id) = (reason.to_code().as_str(), message.case_id.as_deref());
                // A need of a group that spans cases has no case id, so its subjects name their case.
                if let Some(case_id) = case_id.filter(|case_id| spanning_ids.contains(case_id)) {
                    let subject = Subject { name: format!("case {case_id}, {}", subject.name), ..subject.clone() };
                    subjects.entry((reason, None, key)).or_default().push(subject);
                }
                subjects.entry((reason, case_id, key)).or_default().push(subject);
            };
            for (side, key) in [(&message.sent, message.sender), (&message.received, message.receiver)] {
                if side.is_empty() {
                    add_subject(Reason::RequiresCounterpart, key, self.describe_message(message));
                } else if message.content.is_none() && !report.redacted {
                    add_subject(Reason::RequiresReceiptPayload, key, self.describe_message(message));
                }
            }
            for file in message.files.iter().filter(|file| file.matched_file.is_none()) {
                let label = file.name.clone().unwrap_or_else(|| format!("file {}", file.sha256.to_short_hex()));
                let (size, message_name) = (format_byte_count(file.size), self.format_message_name(message));
                let name = format!("{label} ({size}), described in {message_name}");
                let subject = Subject { name, hashes: vec![(label, file.sha256)] };
                add_subject(Reason::RequiresFile, message.receiver, subject.clone());
                add_subject(Reason::RequiresFile, message.sender, subject);
            }
        }
        subjects
    }

    fn add_needs(&mut self) {
        let mut subjects_by_need = self.index_missing_subjects();
        for need in self.view.report.needs.iter().filter(|need| need.reason != Reason::NoTrustedKeys) {
            let Need { reason, what, case_id, from_key, settles } = need;
            let subjects =
                from_key.and_then(|key| subjects_by_need.remove(&(reason.as_str(), case_id.as_deref(), key)));
            let text = format!("Please supply {}. {settles}", address_party(what));
            self.add_request(case_id, Vec::from_iter(*from_key), text, subjects.unwrap_or_default());
        }
    }

    fn add_key_requests(&mut self) {
        let report = self.view.report;
        let unconfirmed_keys: Vec<_> = report.keys.iter().filter(|key| !is_expected(report, key)).collect();
        if unconfirmed_keys.is_empty() {
            return;
        }
        let text = match report.pinned_keys.is_empty() {
            true => "Please confirm, by a route other than these files, who holds each of these keys.",
            false => "Please explain who holds each of these keys, which I did not expect.",
        };
        let describe_key = |key: Hex32| Subject {
            name: format_key_label(self.view, key),
            hashes: vec![("public key".to_owned(), key)],
        };
        let subjects = unconfirmed_keys.iter().map(|key| describe_key(key.key)).collect();
        self.add_request(&None, Party::new(), text.to_owned(), subjects);
    }
}

/// Converts a need, which speaks of a party, to the second person.
fn address_party(description: &str) -> String {
    let convert_word = |word| match word {
        "its" => "your",
        "it" => "you",
        other => other,
    };
    description.split(' ').map(convert_word).collect::<Vec<_>>().join(" ")
}

/// "To A" or "To A and B"; `None` for no particular party.
pub(super) fn format_party_heading(view: &View, party: &[Hex32]) -> Option<String> {
    let format_addressee = |key: &Hex32| {
        let has_given_name = view.index.find_key(view.report, *key).is_some_and(|key| key.given_name.is_some());
        format!("{}{}", if has_given_name { "" } else { "the holder of " }, format_key_label(view, *key))
    };
    let labels: Vec<_> = party.iter().map(format_addressee).collect();
    (!labels.is_empty()).then(|| format!("To {}", format_list(&labels)))
}
