//! Signs edited records and packs again, with the throwaway keys that first signed them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::file_tree::FileTree;
use crate::lab::json_pointer::{compute_sha256_hex, get_string_at, get_value_at, set_value_at, to_signing_bytes};
use crate::lab::{Agent, Pack, World};
use crate::report::Hex32;
use crate::util::hex::{decode_hex, decode_hex_array};

/// The seeds and names from which the keys of the samples and scenarios derive.
const SIGNERS: [(&str, &[&str]); 4] = [
    ("handoff-check samples", &["assessor", "reviewer", "settler", "surveyor", "stranger", "insurer", "organisation"]),
    ("handoff-check forger", &["assessor", "reviewer", "settler"]),
    ("handoff-check runner", &["runner"]),
    ("handoff-check export", &["exporter"]),
];

/// What is signed again after the user's edits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Resigning {
    /// Every signature stays as it was.
    #[default]
    Nothing,
    /// Each edited pack is sealed again.
    Pack,
    /// Each edited record is signed again, and its pack is stamped and sealed again.
    Record,
}

/// One choice of what is signed again.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ResigningChoice {
    /// The identifier in a URL.
    pub id: Resigning,
    /// Its name on the page.
    pub label: &'static str,
    /// Who could do this.
    pub about: &'static str,
}

/// Returns the choices; the first is the default.
pub fn list_resigning_choices() -> Vec<ResigningChoice> {
    let choices = [
        (Resigning::Nothing, "Nothing", "What anyone who has the files can do."),
        (Resigning::Pack, "The pack", "What the holder of the pack's key can do."),
        (Resigning::Record, "The record and the pack", "What the agent itself can do. It needs new stamps too."),
    ];
    choices.map(|(id, label, about)| ResigningChoice { id, label, about }).into()
}

/// Returns the agent that holds the `public_key` of `document`, which is an envelope or a bundle.
pub(super) fn find_signer(document: &Value) -> Option<Agent> {
    let public_key = Hex32(decode_hex_array(get_string_at(document, "/public_key"))?);
    let mut agents = SIGNERS.iter().flat_map(|(seed, names)| names.iter().map(|name| World::new(seed).agent(name)));
    agents.find(|agent| agent.public_key() == public_key)
}

/// Makes the record in `entry`, an item of `body.events`, commit to `content`.
pub(super) fn commit_to_content(entry: &mut Value, content: &[u8]) {
    let record = decode_hex(get_string_at(entry, "/event_bytes")).and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let Some(mut record): Option<Value> = record else { return };
    let hash = Value::from(compute_sha256_hex(content));
    let hash_members = ["message_hash", "message_bytes_hash", "content_hash"].map(|name| (name, hash.clone()));
    for (name, new_value) in hash_members.into_iter().chain([("content_length", content.len().into())]) {
        if let Some(old_value) = record.pointer_mut(&format!("/event/{name}")) {
            *old_value = new_value;
        }
    }
    set_value_at(entry, "/event_bytes", const_hex::encode(to_signing_bytes(&record)));
}

/// Signs the envelope of `entry`, an item of `body.events` or a detached record, over its current record.
pub(super) fn sign_entry(entry: &mut Value, signer: &Agent) {
    let record_bytes = match entry.get("event_record") {
        Some(record) => Some(to_signing_bytes(record)),
        None => entry.get("event_bytes").and_then(Value::as_str).and_then(decode_hex),
    };
    if let Some(record_bytes) = record_bytes {
        set_value_at(entry, "/envelope/payload_hash", compute_sha256_hex(&record_bytes));
    }
    if let Some(envelope) = entry.get_mut("envelope") {
        signer.key.sign_document(envelope);
    }
}

/// Replaces the stamps of the pack at `bundle_path`, under the organisation that stamped it before.
pub(super) fn restamp_pack(files: &mut FileTree, bundle_path: &str, mut owner: Agent) {
    let stamp_bytes = decode_hex(get_string_at(&files.read_json(bundle_path), "/body/stamps/0/stamp_bytes"));
    let stamp: Value = serde_json::from_slice(&stamp_bytes.unwrap_or_default()).unwrap_or_default();
    if let Some(organisation) = get_value_at(&stamp, "/org_ref").as_str().and_then(decode_hex_array) {
        owner.organisation = Hex32(organisation);
    }
    edit_pack(files, bundle_path, owner, Pack::restamp);
}

pub(super) fn edit_pack(files: &mut FileTree, bundle_path: &str, owner: Agent, edit: fn(&mut Pack) -> &mut Pack) {
    files.edit_json(bundle_path, |bundle| {
        let mut pack = Pack { bundle: bundle.take(), logs: Default::default(), owner };
        *bundle = edit(&mut pack).bundle.take();
    });
}
