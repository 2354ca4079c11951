//! The JSON schema of a declaration (bundle spec §5.4.1).

use crate::json::Value;
use crate::report::Side;
use crate::sanning::parse::fields::has_timestamp_format;
use crate::util::hash_table::HashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Handoff,
    Step,
}

pub(super) struct Row<'a> {
    pub(super) id: &'a str,
    pub(super) is_withheld: bool,
    /// Version 1 has no roles.
    pub(super) role: Option<Role>,
}

pub(super) struct DeclarationSchema<'a> {
    pub(super) rows: Vec<Row<'a>>,
    /// The event id and side of each record that a declared hand-off references.
    pub(super) sides: Vec<(&'a str, Side)>,
    pub(super) chains: Vec<&'a str>,
}

pub(super) fn parse_version(declaration: Value<'_>) -> Option<u8> {
    match declaration.get_member("declaration_version").as_str()? {
        "sanning.declaration/v1" => Some(1),
        "sanning.declaration/v2" => Some(2),
        "sanning.declaration/v3" => Some(3),
        _ => None,
    }
}

impl<'a> DeclarationSchema<'a> {
    /// `Err` lists every member that is malformed, since each counts as one deviation.
    pub(super) fn parse_schema(declaration: Value<'a>, version: u8) -> Result<Self, Vec<String>> {
        let mut invalid_members = find_invalid_heading_members(declaration);
        let mut ids = HashSet::default();
        let rows = parse_list(declaration, "records", &mut invalid_members, |row| {
            Row::parse_row(row, version).filter(|row| ids.insert(row.id))
        });
        let pairs = parse_list(declaration, "handoffs", &mut invalid_members, parse_pair);
        let mut chains = Vec::new();
        if version == 3 {
            let mut keys = HashSet::default();
            chains = parse_list(declaration, "chains", &mut invalid_members, |chain| {
                chain.get_member("chain_key").as_non_empty_str().filter(|key| keys.insert(*key))
            });
        }
        let sides = pairs.into_iter().flatten().flatten().collect();
        if invalid_members.is_empty() { Ok(Self { rows, sides, chains }) } else { Err(invalid_members) }
    }
}

impl<'a> Row<'a> {
    fn parse_row(row: Value<'a>, version: u8) -> Option<Self> {
        let is_withheld = match row.get_member("disclosure").as_str()? {
            "disclosed" => false,
            "content_withheld" => true,
            _ => return None,
        };
        let role = match (version, row.get_member("role").as_str()) {
            (1, _) => None,
            (_, Some("handoff")) => Some(Role::Handoff),
            (_, Some("step")) => Some(Role::Step),
            _ => return None,
        };
        Some(Self { id: row.get_member("event_id").as_non_empty_str()?, is_withheld, role })
    }
}

fn find_invalid_heading_members(declaration: Value<'_>) -> Vec<String> {
    let (agents, period) = (declaration.get_member("agents"), declaration.get_member("period"));
    let distinct_agents: HashSet<_> = agents.iter_items().filter_map(Value::as_non_empty_str).collect();
    let rules = [
        ("case_id", declaration.get_member("case_id").as_non_empty_str().is_some()),
        ("agents", !distinct_agents.is_empty() && distinct_agents.len() == agents.iter_items().len()),
        (
            "period",
            ["start", "end"].iter().all(|bound| period.get_member(bound).as_str().is_some_and(has_timestamp_format)),
        ),
    ];
    rules.into_iter().filter(|(_, is_valid)| !is_valid).map(|(name, _)| name.to_owned()).collect()
}

fn parse_pair(pair: Value<'_>) -> Option<[Option<(&str, Side)>; 2]> {
    let parse_side = |name: &str, declared_side: Side| match pair.get_member(name) {
        id if id.is_null_or_absent() => Some(None),
        id => id.as_non_empty_str().map(|id| Some((id, declared_side))),
    };
    let sides = [parse_side("sent_event_id", Side::Sent)?, parse_side("received_event_id", Side::Received)?];
    sides.iter().any(Option::is_some).then_some(sides)
}

fn parse_list<'a, T>(
    declaration: Value<'a>,
    name: &str,
    invalid_members: &mut Vec<String>,
    mut parse_item: impl FnMut(Value<'a>) -> Option<T>,
) -> Vec<T> {
    let list = declaration.get_member(name);
    if !list.is_array() {
        invalid_members.push(name.to_owned());
    }
    let mut items = Vec::with_capacity(list.iter_items().len());
    for (index, item) in list.iter_items().enumerate() {
        match parse_item(item) {
            Some(item) => items.push(item),
            None => invalid_members.push(format!("{name}[{index}]")),
        }
    }
    items
}
