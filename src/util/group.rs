//! Grouping by key. [`DigestMultimap`] is not monomorphised for each item type, which keeps the wasm small.

use std::hash::Hash;

use super::sort::{compare_by_words, sort_stable};
use crate::util::hash_table::HashMap;

/// A 256-bit hash, or another identifier padded to that length.
type Digest = [u8; 32];

/// Groups values by key, in order of first appearance, so that no report depends on a hash table's order.
pub(crate) fn group_by_key<K: Hash + Eq + Clone, V>(items: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut index_by_key = HashMap::default();
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in items {
        let group_index = *index_by_key.entry(key.clone()).or_insert(groups.len());
        match groups.get_mut(group_index) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

/// An entry of a [`DigestMultimap`].
pub(crate) struct Slot {
    pub key: Digest,
    pub rank: i128,
    /// The item's index in its source slice.
    pub index: usize,
}

/// Item indices grouped by key, and sorted stably by rank within each group.
pub(crate) struct DigestMultimap(Vec<Slot>);

impl DigestMultimap {
    /// Indexes the items for which `get_key` returns a key. Each group keeps the order of `items`.
    pub fn new<T>(items: &[T], get_key: impl Fn(&T) -> Option<Digest>) -> Self {
        Self::with_ranks(items, |item| Some((get_key(item)?, 0)))
    }

    /// Indexes the items for which `get_key` returns a key and a rank.
    pub fn with_ranks<T>(items: &[T], get_key: impl Fn(&T) -> Option<(Digest, i128)>) -> Self {
        Self::from_key_fn(items.len(), &|index| get_key(items.get(index)?))
    }

    #[inline(never)]
    fn from_key_fn(item_count: usize, get_key: &dyn Fn(usize) -> Option<(Digest, i128)>) -> Self {
        let mut slots =
            (0..item_count).filter_map(|index| get_key(index).map(|(key, rank)| Slot { key, rank, index })).collect();
        sort_stable(&mut slots, &|left, right| {
            compare_by_words(&left.key, &right.key).then(left.rank.cmp(&right.rank))
        });
        Self(slots)
    }

    pub fn from_keys(keys: &[Digest]) -> Self {
        Self::new(keys, |key| Some(*key))
    }

    pub fn get_slots(&self) -> &[Slot] {
        &self.0
    }

    pub fn iter_groups(&self) -> impl Iterator<Item = &[Slot]> {
        self.0.chunk_by(|left, right| compare_by_words(&left.key, &right.key).is_eq())
    }

    pub fn get_group(&self, key: &Digest) -> &[Slot] {
        let tail_slots = self.get_slots_from(key);
        tail_slots
            .get(..tail_slots.partition_point(|slot| compare_by_words(&slot.key, key).is_eq()))
            .unwrap_or_default()
    }

    /// Returns the index of the first item with `key`.
    pub fn find_index(&self, key: &Digest) -> Option<usize> {
        self.get_slots_from(key).first().filter(|slot| slot.key == *key).map(|slot| slot.index)
    }

    /// Returns the slots whose key is greater than or equal to `key`.
    fn get_slots_from(&self, key: &Digest) -> &[Slot] {
        self.0.get(self.0.partition_point(|slot| compare_by_words(&slot.key, key).is_lt())..).unwrap_or_default()
    }

    /// Returns a key that at least two items share.
    pub fn find_duplicate_key(&self) -> Option<Digest> {
        self.iter_groups().find_map(|group| Some(group.get(1)?.key))
    }
}
