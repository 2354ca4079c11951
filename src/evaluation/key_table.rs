//! The signers and sealers of one report, with their counts and names.

use super::key_pins::is_pinned;
use crate::crypto::Digest;
use crate::options::Options;
use crate::report::key_labels::KeyLabels;
use crate::report::{Hex32, Key};
use crate::util::hash_table::HashMap;
use crate::util::sort::sort_stable;

/// Each distinct key once, in order of insertion.
#[derive(Default)]
pub(crate) struct KeyTable {
    keys: Vec<Key>,
    index_by_key: HashMap<Digest, usize>,
    labels: KeyLabels,
}

impl KeyTable {
    /// Returns the entry of `key`, after inserting it with zero counts if it is new.
    #[expect(clippy::indexing_slicing, reason = "`index_by_key` holds only indices into `keys`")]
    pub(crate) fn get_or_insert_key(&mut self, key: Digest, options: &Options) -> &mut Key {
        let key_index = *self.index_by_key.entry(key).or_insert(self.keys.len());
        if key_index == self.keys.len() {
            self.keys.push(describe_key(Hex32(key), options));
        }
        &mut self.keys[key_index]
    }

    /// Computes labels that distinguish the table's keys, `referenced_keys` and the keys in `options`.
    /// Call it after the last insertion.
    pub(crate) fn assign_labels(&mut self, mut referenced_keys: Vec<Hex32>, options: &Options) {
        referenced_keys.extend(options.pinned_keys.iter().chain(&options.known_keys).map(|expected| expected.key));
        self.labels = KeyLabels::new(&self.keys.iter().collect::<Vec<_>>(), referenced_keys);
    }

    pub(crate) fn get_keys(&self) -> &[Key] {
        &self.keys
    }

    pub(crate) fn into_sorted_keys(mut self) -> Vec<Key> {
        sort_stable(&mut self.keys, &|left, right| left.key.cmp(&right.key));
        self.keys
    }

    /// The plain-text label of `key`.
    pub(crate) fn format_name(&self, key: Hex32) -> String {
        self.labels.format_label(key, self.index_by_key.get(&key.0).and_then(|index| self.keys.get(*index)))
    }
}

/// Builds the report entry for `key`, with the name and expectation from `options` and zero counts.
pub(crate) fn describe_key(key: Hex32, options: &Options) -> Key {
    let iter_expected_keys =
        || options.pinned_keys.iter().chain(&options.known_keys).filter(|expected_key| expected_key.key == key);
    let given_name = iter_expected_keys()
        .chain(options.key_names.iter().filter(|named_key| named_key.key == key))
        .find_map(|expected_key| expected_key.name.clone());
    Key {
        key,
        stated_name: None,
        given_name,
        expected: iter_expected_keys().next().is_some(),
        pinned: is_pinned(key, options),
        signed: 0,
        sealed: 0,
    }
}
