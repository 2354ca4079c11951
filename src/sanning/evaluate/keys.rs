//! Collects the keys with at least one valid signature, and the names that the evidence states for them.

use crate::evaluation::KeyTable;
use crate::options::Options;
use crate::report::{Hex32, Key};
use crate::sanning::resolve::ResolvedEvidence;

pub(super) fn build_key_table(evidence: &ResolvedEvidence, options: &Options) -> KeyTable {
    let mut keys = KeyTable::default();
    for signer in evidence.iter_envelopes().filter(|envelope| envelope.is_signed()).filter_map(|envelope| envelope.key)
    {
        keys.get_or_insert_key(signer, options).signed += 1;
    }
    let set_stated_name = |key: &mut Key, stated_name: &Option<String>| {
        key.stated_name = key.stated_name.take().or_else(|| stated_name.clone())
    };
    for verified_record in evidence.iter_records().filter_map(|item| item.entry.get_verified_record()) {
        set_stated_name(keys.get_or_insert_key(verified_record.signer, options), &verified_record.record.agent_id);
    }
    for bundle in evidence.packs.iter().flat_map(|pack| pack.bundle.iter_layers()) {
        let Some(sealer) = bundle.get_sealer() else { continue };
        let key = keys.get_or_insert_key(sealer, options);
        key.sealed += 1;
        set_stated_name(key, &bundle.issuer);
    }
    let handoffs =
        evidence.iter_records().filter_map(|item| item.entry.get_verified_record()?.record.get_valid_handoff());
    let pack_keys = evidence.packs.iter().filter_map(|pack| pack.bundle.key);
    keys.assign_labels(handoffs.map(|handoff| handoff.counterparty).chain(pack_keys).map(Hex32).collect(), options);
    keys
}
