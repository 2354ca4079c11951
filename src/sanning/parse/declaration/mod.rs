//! A pack's declaration, compared with everything its seal covers (bundle spec §5.4.2).
//! The rules on unsigned log files are applied by grading.

mod chain;
mod schema;

use borsh::{BorshDeserialize, BorshSerialize};

use super::entry::Entry;
use super::fields::{Timestamp, read_truncated_string};
use crate::json::Value;
use crate::report::{Deviation, Fault, Side};
use crate::util::hash_table::{HashMap, HashSet};
use crate::util::text::truncate_text;
use schema::{DeclarationSchema, Role};

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) enum Declaration {
    Absent,
    UnknownVersion,
    Known(DeclarationResult),
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(crate) struct DeclarationResult {
    pub(crate) deviations: Vec<Fault>,
    /// One listing per entry, in entry order. Empty if the declaration is malformed.
    entries: Vec<EntryListing>,
    pub(crate) heading: Option<Heading>,
    /// The number of claims about records whose bytes are withheld.
    pub(crate) unchecked_claim_count: usize,
    /// Whether a role or a side was not checked because its record has an unknown version.
    pub(crate) has_unknown_version: bool,
    /// Whether a declared hand-off names a readable record to which the hand-off rules do not apply.
    pub(crate) claims_step_as_side: bool,
}

/// The declared properties of one entry.
#[derive(Clone, Copy, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(crate) struct EntryListing {
    /// Whether a row declares this entry, rather than an earlier entry with the same id.
    pub(crate) has_row: bool,
    pub(crate) is_withheld: bool,
    /// Whether no declared hand-off references it. Set only in version 1, which has no roles.
    pub(crate) is_unclaimed: bool,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct Heading {
    pub(crate) case_id: String,
    #[borsh(serialize_with = "crate::util::hash_table::write_unsorted")]
    pub(crate) agents: HashSet<String>,
    pub(crate) period: Option<(Timestamp, Timestamp)>,
}

impl Declaration {
    pub(crate) fn parse_declaration(declaration: Value<'_>, entries: &[Entry]) -> Self {
        let Some(version) = schema::parse_version(declaration) else {
            return if declaration.is_present() { Self::UnknownVersion } else { Self::Absent };
        };
        let build_malformed_fault = |member: String| {
            Fault::new(Deviation::DeclarationMalformed, format!("Its \"{member}\" is missing, repeated or malformed."))
        };
        Self::Known(match DeclarationSchema::parse_schema(declaration, version) {
            Ok(schema) => DeclarationResult {
                heading: Some(Heading::parse_heading(declaration)),
                ..compare_with_entries(&schema, version, entries)
            },
            Err(members) => DeclarationResult {
                deviations: members.into_iter().map(build_malformed_fault).collect(),
                ..DeclarationResult::default()
            },
        })
    }

    pub(crate) fn get_result(&self) -> Option<&DeclarationResult> {
        match self {
            Self::Known(result) => Some(result),
            Self::Absent | Self::UnknownVersion => None,
        }
    }

    pub(crate) fn get_deviations(&self) -> &[Fault] {
        self.get_result().map_or(&[], |result| &result.deviations)
    }

    pub(crate) fn get_heading(&self) -> Option<&Heading> {
        self.get_result()?.heading.as_ref()
    }

    pub(crate) fn get_listing(&self, entry_index: usize) -> EntryListing {
        self.get_result().and_then(|result| result.entries.get(entry_index)).copied().unwrap_or_default()
    }
}

impl Heading {
    fn parse_heading(declaration: Value<'_>) -> Self {
        let period = declaration.get_member("period");
        Self {
            case_id: read_truncated_string(declaration.get_member("case_id")).unwrap_or_default(),
            agents: declaration.get_member("agents").iter_items().filter_map(read_truncated_string).collect(),
            period: Timestamp::parse_value(period.get_member("start"))
                .zip(Timestamp::parse_value(period.get_member("end"))),
        }
    }
}

fn compare_with_entries(schema: &DeclarationSchema<'_>, version: u8, entries: &[Entry]) -> DeclarationResult {
    let mut result = DeclarationResult::default();
    let row_index_by_id: HashMap<&str, usize> = schema.rows.iter().map(|row| row.id).zip(0..).collect();
    let claimed_ids: HashSet<&str> = schema.sides.iter().map(|(id, _)| *id).collect();
    let mut first_index_by_id: HashMap<&str, usize> =
        HashMap::with_capacity_and_hasher(entries.len(), Default::default());

    for (index, entry) in entries.iter().enumerate() {
        let is_first = entry.get_id().is_none_or(|id| *first_index_by_id.entry(id).or_insert(index) == index);
        let row = entry.get_id().and_then(|id| schema.rows.get(*row_index_by_id.get(id)?));
        let id = entry.get_id().unwrap_or("without an id");
        if !is_first {
            result.add_deviation(Deviation::DuplicateEventId, id, "is in the pack more than once");
        } else if row.is_none() {
            result.add_deviation(Deviation::UndeclaredPresent, id, "is in the pack and is not declared");
        }
        result.entries.push(EntryListing {
            has_row: is_first && row.is_some(),
            is_withheld: row.is_some_and(|row| row.is_withheld),
            is_unclaimed: version == 1 && !entry.get_id().is_some_and(|id| claimed_ids.contains(id)),
        });
    }

    let find_entry = |id: &str| entries.get(*first_index_by_id.get(id)?);
    for row in &schema.rows {
        let Some(entry) = find_entry(row.id) else {
            result.add_deviation(Deviation::DeclaredAbsent, row.id, "is declared and is not in the pack");
            continue;
        };
        if row.is_withheld && entry.has_content_member {
            result.add_deviation(
                Deviation::WithheldButDisclosed,
                row.id,
                "is declared withheld, and its content is sealed in",
            );
        }
        if let Some(role) = row.role {
            result.check_role(row.id, role, claimed_ids.contains(row.id), entry);
        }
    }
    for (id, side) in &schema.sides {
        if !row_index_by_id.contains_key(id) {
            result.add_deviation(Deviation::PairRecordUndeclared, id, "is named by a hand-off and is not declared");
        } else if let Some(entry) = find_entry(id) {
            result.check_side(id, *side, entry);
        }
    }
    result.unchecked_claim_count += chain::check_chain_claims(&schema.chains, entries, &mut result.deviations);
    result
}

impl DeclarationResult {
    fn check_role(&mut self, id: &str, role: Role, is_claimed: bool, entry: &Entry) {
        let (kind, description) = match (role, is_claimed) {
            (Role::Handoff, true) => return,
            (Role::Handoff, false) => (Deviation::RoleHandoffUnclaimed, "is declared a hand-off and is in none"),
            (Role::Step, true) => (Deviation::RoleStepClaimed, "is declared a step and is named by a hand-off"),
            _ if !entry.has_bytes => return self.unchecked_claim_count += 1,
            _ if entry.record.is_none() => (Deviation::RoleStepUnreadable, "is declared a step and cannot be read"),
            _ if entry.is_handoff() && entry.has_unknown_version() => return self.has_unknown_version = true,
            _ if entry.is_handoff() => (Deviation::RoleStepGoverned, "is declared a step and is a hand-off record"),
            _ => return,
        };
        self.add_deviation(kind, id, description);
    }

    fn check_side(&mut self, id: &str, side: Side, entry: &Entry) {
        let handoff = entry.record.as_ref().and_then(|record| record.get_valid_handoff());
        if !entry.has_bytes {
            self.unchecked_claim_count += 1;
        } else if handoff.is_none() && entry.has_unknown_version() {
            self.has_unknown_version = true;
        } else if entry.envelope.key.is_none() || handoff.is_none_or(|handoff| handoff.side != side) {
            self.claims_step_as_side |= entry.record.is_some() && !entry.is_handoff();
            let description = "is not a well-formed hand-off record of the side declared";
            self.add_deviation(Deviation::PairRecordNotAHandoff, id, description);
        }
    }

    fn add_deviation(&mut self, kind: Deviation, id: &str, description: &str) {
        self.deviations.push(Fault::new(kind, format!("Record {} {description}.", truncate_text(id))));
    }
}
