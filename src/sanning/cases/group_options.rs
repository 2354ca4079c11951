//! Restricts the key lists of `Options` to one group, so that the work is not the number of keys times groups.

use crate::crypto::Digest;
use crate::options::{ExpectedKey, Options};
use crate::sanning::resolve::ResolvedEvidence;
use crate::util::group::group_by_key;
use crate::util::hash_table::{HashMap, HashSet};
use crate::util::sort::sort_stable;

pub(super) struct OptionsIndex<'a> {
    /// The caller's options with empty key lists.
    base_options: Options,
    pinned_keys: KeyList<'a>,
    known_keys: KeyList<'a>,
    key_names: KeyList<'a>,
}

struct KeyList<'a> {
    items: &'a [ExpectedKey],
    indices_by_key: HashMap<Digest, Vec<usize>>,
}

impl<'a> OptionsIndex<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        let (pinned_keys, known_keys, key_names) = Default::default();
        Self {
            base_options: Options { pinned_keys, known_keys, key_names, ..options.clone() },
            pinned_keys: KeyList::new(&options.pinned_keys),
            known_keys: KeyList::new(&options.known_keys),
            key_names: KeyList::new(&options.key_names),
        }
    }

    /// Returns options that give `evidence` the same result as the caller's, with only the keys that it mentions.
    pub(super) fn narrow_options(&self, evidence: &ResolvedEvidence) -> Options {
        let bundles = evidence.packs.iter().flat_map(|pack| pack.bundle.iter_layers());
        let handoffs = evidence.iter_records().filter_map(|record| record.entry.record.as_ref()?.get_valid_handoff());
        let mut keys: HashSet<Digest> = bundles.filter_map(|bundle| bundle.key).collect();
        keys.extend(evidence.iter_envelopes().filter_map(|envelope| envelope.key));
        keys.extend(handoffs.map(|handoff| handoff.counterparty));
        let mut pinned_keys = self.pinned_keys.select_items(&keys);
        if pinned_keys.is_empty() {
            // An empty list would disable `signer_trusted`.
            pinned_keys.extend(self.pinned_keys.items.first().cloned());
        }
        Options {
            pinned_keys,
            known_keys: self.known_keys.select_items(&keys),
            key_names: self.key_names.select_items(&keys),
            ..self.base_options.clone()
        }
    }
}

impl<'a> KeyList<'a> {
    fn new(items: &'a [ExpectedKey]) -> Self {
        let indices = group_by_key(items.iter().enumerate().map(|(index, item)| (item.key.0, index)));
        Self { items, indices_by_key: indices.into_iter().collect() }
    }

    /// Returns the items whose key is in `keys`, in their original order.
    fn select_items(&self, keys: &HashSet<Digest>) -> Vec<ExpectedKey> {
        let mut indices = keys.iter().filter_map(|key| self.indices_by_key.get(key)).flatten().copied().collect();
        sort_stable::<usize>(&mut indices, &Ord::cmp);
        indices.into_iter().filter_map(|index| self.items.get(index).cloned()).collect()
    }
}
