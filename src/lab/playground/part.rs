//! A node of the inspector's tree, and how its text is read from and written to a file.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::file_tree::FileTree;
use super::json_text::parse_json_text;
use super::part_kind::PartKind;
use crate::lab::json_pointer::{get_value_at, remove_value_at, set_value_at, to_canonical};
use crate::report::Code;
use crate::util::hex::decode_hex;

/// A file, a piece of one, or a group of parts.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Part {
    /// The identifier in a URL: a path, followed for a piece of a JSON file by `#` and a JSON pointer.
    pub id: String,
    /// Its name in the tree.
    pub label: String,
    /// What distinguishes it from its siblings, such as a record's type. It may be empty.
    pub detail: String,
    /// What it is for.
    pub purpose: &'static str,
    /// The checks that read it.
    pub checks: Vec<PartCheck>,
    /// Its content, if it can be edited.
    pub text: Option<String>,
    /// Whether the choice of what is signed again applies to an edit of it.
    pub is_signable: bool,
    /// The parts inside it.
    pub children: Vec<Part>,
    #[serde(skip)]
    pub(super) kind: PartKind,
    #[serde(skip)]
    pub(super) location: Location,
}

/// A check that reads a part.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PartCheck {
    /// Its code in a report.
    pub code: &'static str,
    /// Its name.
    pub title: &'static str,
    /// What it tests.
    pub description: &'static str,
}

/// Where a part is stored, and which signatures depend on it.
#[derive(Clone, Debug, Default)]
pub(super) struct Location {
    pub path: String,
    pub pointer: String,
    pub encoding: Encoding,
    /// The `bundle.json` of the pack that holds the part.
    pub bundle_path: Option<String>,
    /// The path of a file, and the pointer to the object in it whose `envelope` signs the part or its hash.
    pub record: Option<(String, String)>,
}

/// How a part's text maps to the stored value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Encoding {
    /// The text is the file, byte for byte.
    #[default]
    File,
    /// The text is the JSON value at the pointer.
    Json,
    /// The text is the document without this member.
    JsonWithout(&'static str),
    /// The text is JSON whose canonical form is stored in hex.
    HexJson,
    /// The text is stored in hex, byte for byte.
    HexText,
}

impl Part {
    /// Creates a part that has no text.
    pub(super) fn new(kind: PartKind, id: impl Into<String>, label: impl Into<String>) -> Self {
        let describe_check = |code: Code| {
            let explanation = code.get_explanation();
            PartCheck { code: explanation.code, title: explanation.title, description: explanation.description }
        };
        Self {
            id: id.into(),
            label: label.into(),
            detail: String::new(),
            purpose: kind.get_purpose(),
            checks: kind.list_checks().into_iter().map(describe_check).collect(),
            text: None,
            is_signable: false,
            children: Vec::new(),
            kind,
            location: Location::default(),
        }
    }

    /// Creates the part for a whole file. It has text if `bytes` is UTF-8.
    pub(super) fn from_file(kind: PartKind, label: impl Into<String>, path: &str, bytes: &[u8]) -> Self {
        let location = Location { path: path.to_owned(), ..Location::default() };
        Self { text: String::from_utf8(bytes.to_vec()).ok(), location, ..Self::new(kind, path, label) }
    }

    /// Creates the part at `pointer` in `document`, the content of `path`. Returns `None` if there is no value.
    pub(super) fn from_json(
        kind: PartKind,
        label: impl Into<String>,
        (path, document): (&str, &Value),
        pointer: &str,
        mut encoding: Encoding,
    ) -> Option<Self> {
        let value = document.pointer(pointer).filter(|value| !value.is_null())?;
        let text = match encoding {
            Encoding::File | Encoding::Json => Some(format!("{value:#}")),
            Encoding::JsonWithout(name) => {
                let members = value.as_object()?.iter().filter(|(member_name, _)| *member_name != name);
                Some(format!("{:#}", members.map(|(name, member)| (name.clone(), member.clone())).collect::<Value>()))
            }
            Encoding::HexJson | Encoding::HexText => {
                let bytes = decode_hex(value.as_str()?)?;
                // Indent the bytes only if that is reversible.
                let canonical_value = serde_json::from_slice(&bytes).ok().filter(|decoded_value: &Value| {
                    encoding == Encoding::HexJson && to_canonical(decoded_value).as_ref() == Some(&bytes)
                });
                if canonical_value.is_none() {
                    encoding = Encoding::HexText;
                }
                canonical_value.map(|decoded_value| format!("{decoded_value:#}")).or(String::from_utf8(bytes).ok())
            }
        };
        let location = Location { path: path.to_owned(), pointer: pointer.to_owned(), encoding, ..Location::default() };
        Some(Self { text, location, ..Self::new(kind, format!("{path}#{pointer}"), label) })
    }

    pub(super) fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub(super) fn with_children(self, children: impl IntoIterator<Item = Self>) -> Self {
        Self { children: children.into_iter().collect(), ..self }
    }

    /// Marks the part as signed by the `envelope` of the object at `pointer` in `path`.
    pub(super) fn with_record(mut self, path: &str, pointer: &str) -> Self {
        (self.location.record, self.is_signable) = (Some((path.to_owned(), pointer.to_owned())), true);
        self
    }

    /// Marks the part and its descendants as belonging to the pack that `bundle_path` seals.
    pub(super) fn set_bundle_path(&mut self, bundle_path: &str) {
        (self.location.bundle_path, self.is_signable) = (Some(bundle_path.to_owned()), true);
        self.children.iter_mut().for_each(|child| child.set_bundle_path(bundle_path));
    }

    /// Returns the bytes that `text` stands for: its canonical form if the part is JSON, and otherwise itself.
    pub(super) fn encode_text(&self, text: &str) -> Result<Vec<u8>, String> {
        if matches!(self.location.encoding, Encoding::File | Encoding::HexText) {
            return Ok(text.as_bytes().to_vec());
        }
        let value = parse_json_text(text).map_err(|reason| format!("This is not valid JSON: {reason}."))?;
        if matches!(self.location.encoding, Encoding::JsonWithout(_)) && !value.is_object() {
            return Err("This part must be a JSON object.".to_owned());
        }
        to_canonical(&value).ok_or_else(|| "This JSON has no canonical form.".to_owned())
    }

    /// Stores `text`, for which [`encode_text`](Self::encode_text) returned `bytes`.
    pub(super) fn write_text(&self, files: &mut FileTree, text: &str, bytes: &[u8]) {
        let Location { path, pointer, encoding, .. } = &self.location;
        let parse_value = || serde_json::from_str::<Value>(text).unwrap_or_default();
        match encoding {
            Encoding::File => files.write_file(path, bytes),
            Encoding::Json => files.edit_json(path, |document| set_value_at(document, pointer, parse_value())),
            Encoding::HexJson | Encoding::HexText => {
                files.edit_json(path, |document| set_value_at(document, pointer, const_hex::encode(bytes)));
            }
            Encoding::JsonWithout(name) => files.edit_json(path, |document| {
                let member_pointer = format!("/{name}");
                let member = get_value_at(document, &member_pointer).clone();
                *document = parse_value();
                remove_value_at(document, &member_pointer);
                set_value_at(document, &member_pointer, member);
            }),
        }
    }
}

/// Returns the part with this `id` among `parts` and their descendants, preceded by its ancestors.
pub(super) fn find_part_path<'a>(parts: &'a [Part], id: &str) -> Option<Vec<&'a Part>> {
    parts.iter().find_map(|part| {
        let descendants = if part.id == id { Vec::new() } else { find_part_path(&part.children, id)? };
        Some([vec![part], descendants].concat())
    })
}

/// The user's text for one part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PartText {
    /// The part's id.
    pub part_id: String,
    /// Its whole new content.
    pub text: String,
}
