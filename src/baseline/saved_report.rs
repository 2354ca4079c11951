//! The values of a saved report that do not depend on its wording.

use std::collections::BTreeMap;

use super::inputs::{ComparedInput, is_ignored_input};
use crate::json::{Document, Value};
use crate::report::{Build, Hex32, SCHEMA_ID, Topic};
use crate::util::group::group_by_key;
use crate::util::hex::decode_hex_array;
use crate::util::sort::sort_stable;
use crate::util::text::truncate_text;

pub(super) const CHECK_FAILED: &str = "failed";
pub(super) const CHECK_NOT_PERFORMED: &str = "not performed";
pub(super) const CHECK_PASSED: &str = "passed";

/// The value of a flag or key that a report lists.
pub(super) const PRESENT: &str = "present";

/// The results that a JSON report of this build states.
pub(super) const RESULT_TOPICS: [Topic; 11] = [
    Topic::Verdict,
    Topic::ExitCode,
    Topic::Ceiling,
    Topic::Attained,
    Topic::Messages,
    Topic::Case,
    Topic::Check,
    Topic::Finding,
    Topic::Record,
    Topic::Flag,
    Topic::Key,
];

pub(super) struct SavedReport {
    pub(super) build: Build,
    pub(super) inputs: Vec<ComparedInput>,
    /// The topics that it states. For these, a name without a value is absent rather than unknown.
    pub(super) topics: Vec<Topic>,
    pub(super) values: BTreeMap<(Topic, String), String>,
}

impl Default for SavedReport {
    fn default() -> Self {
        let build = Build { version: String::new(), commit: None };
        Self { build, inputs: Vec::new(), topics: Vec::new(), values: BTreeMap::new() }
    }
}

impl SavedReport {
    pub(super) fn parse_json(json: &str) -> Option<Self> {
        let document = Document::parse_str(json).ok()?;
        let root = Some(document.get_root()).filter(|root| root.get_member("schema").as_str() == Some(SCHEMA_ID))?;
        let read_string = |path: &str| root.get_path(path).as_str().map(truncate_text);
        let version = read_string("build.version").or_else(|| read_string("kernel_version"))?;
        let mut saved = Self { build: Build { version, commit: read_string("build.commit") }, ..Self::default() };
        saved.topics.extend(RESULT_TOPICS);
        saved.topics.extend([Topic::PinnedKey, Topic::RequiredLevel, Topic::CaseSelection]);
        saved.topics.retain(|topic| *topic != Topic::Case || root.get_member("cases").is_array());

        saved.set_value(Topic::Verdict, "", &read_string("verdict")?);
        saved.set_value(Topic::ExitCode, "", &root.get_member("exit_code").as_u64()?.to_string());
        let single_case = (root.get_member("single_case").as_bool() == Some(true)).then(|| "single case".to_owned());
        let optional_values = [
            (Topic::Ceiling, read_string("ceiling")),
            (Topic::Attained, read_string("attained")),
            (Topic::RequiredLevel, read_string("required")),
            (Topic::CaseSelection, read_string("selected_case").or(single_case)),
        ];
        for (topic, value) in optional_values {
            value.iter().for_each(|value| saved.set_value(topic, "", value));
        }
        saved.read_inputs(root)?;
        saved.read_lists(root)?;
        Some(saved)
    }

    pub(super) fn set_value(&mut self, topic: Topic, name: &str, value: &str) {
        self.values.insert((topic, truncate_text(name)), truncate_text(value));
    }

    pub(super) fn set_message_counts(&mut self, matched_count: usize, message_count: usize) {
        self.set_value(Topic::Messages, "", &format!("{matched_count} of {message_count}"));
    }

    /// `counts` may repeat a code.
    pub(super) fn set_finding_counts(&mut self, counts: Vec<(&str, usize)>) {
        for (code, counts) in group_by_key(counts) {
            self.set_value(Topic::Finding, code, &counts.into_iter().fold(0, usize::saturating_add).to_string());
        }
    }

    pub(super) fn add_input(&mut self, name: &str, hash_text: &str) -> Option<()> {
        self.inputs.push(ComparedInput { name: truncate_text(name), sha256: Hex32(decode_hex_array(hash_text)?) });
        Some(())
    }

    fn read_inputs(&mut self, root: Value<'_>) -> Option<()> {
        for input in iter_list(root, "inputs")? {
            let role = input.get_member("taken_for").as_str();
            let is_empty = input.get_member("size").as_u64() == Some(0);
            if !is_ignored_input(role == Some("litter"), role == Some("unrelated"), is_empty) {
                self.add_input(input.get_member("name").as_str()?, input.get_member("sha256").as_str()?)?;
            }
        }
        Some(())
    }

    fn read_lists(&mut self, root: Value<'_>) -> Option<()> {
        let check_lists = [
            ("checks_passed", CHECK_PASSED),
            ("checks_not_performed", CHECK_NOT_PERFORMED),
            ("checks_failed", CHECK_FAILED),
        ];
        for (list_name, status) in check_lists {
            for check in iter_list(root, list_name)? {
                self.set_value(Topic::Check, check.get_member("code").as_str()?, status);
            }
        }
        let messages = iter_list(root, "messages")?;
        let matched_messages = messages.clone().filter(|item| item.get_member("matched").as_bool() == Some(true));
        self.set_message_counts(matched_messages.count(), messages.len());
        for flag in iter_list(root, "observations")?.filter(|item| item.get_member("flag").as_bool() == Some(true)) {
            self.set_value(Topic::Flag, flag.get_member("code").as_str()?, PRESENT);
        }
        for key in iter_list(root, "keys")? {
            self.set_value(Topic::Key, key.get_member("key").as_str()?, PRESENT);
        }
        for pin in iter_list(root, "pinned_keys")? {
            self.set_value(Topic::PinnedKey, pin.as_str()?.rsplit('=').next()?, PRESENT);
        }

        let findings = iter_list(root, "findings")?;
        let codes = findings.clone().filter_map(|finding| Some((finding.get_member("code").as_str()?, 1)));
        self.set_finding_counts(codes.collect());
        self.set_grouped_values(Topic::Record, findings, "event_id", "code");
        self.set_grouped_values(Topic::Case, root.get_member("cases").iter_items(), "case_id", "status");
        Some(())
    }

    /// Sets one value for each distinct `name_member` of `items`: the sorted list of their `value_member`.
    fn set_grouped_values<'a>(
        &mut self,
        topic: Topic,
        items: impl Iterator<Item = Value<'a>>,
        name_member: &str,
        value_member: &str,
    ) {
        let pairs = items
            .filter_map(|item| Some((item.get_member(name_member).as_str()?, item.get_member(value_member).as_str()?)));
        for (name, mut values) in group_by_key(pairs) {
            sort_stable(&mut values, &Ord::cmp);
            self.set_value(topic, name, &values.join(", "));
        }
    }
}

/// Returns `None` if the member `name` of `root` is not an array.
fn iter_list<'a>(root: Value<'a>, name: &str) -> Option<impl ExactSizeIterator<Item = Value<'a>> + Clone + use<'a>> {
    let list = root.get_member(name);
    list.is_array().then(|| list.iter_items())
}
