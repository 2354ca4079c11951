//! Labels for keys that no other key, and no name from evidence, can imitate.

use super::{Hex32, Key};
use crate::util::sort::sort_stable;

const MIN_DIGIT_COUNT: usize = 16;

/// The labels of all keys that one report mentions.
#[derive(Default)]
pub(crate) struct KeyLabels {
    sorted_keys: Vec<Hex32>,
    /// Sorted, with one item for each named key.
    given_names: Vec<String>,
}

impl KeyLabels {
    /// `described_keys` must be distinct. `other_keys` may repeat any key.
    pub(crate) fn new(described_keys: &[&Key], mut other_keys: Vec<Hex32>) -> Self {
        other_keys.extend(described_keys.iter().map(|described| described.key));
        other_keys.dedup();
        sort_stable(&mut other_keys, &Ord::cmp);
        other_keys.dedup();
        let mut given_names: Vec<_> = described_keys.iter().filter_map(|key| key.given_name.clone()).collect();
        sort_stable(&mut given_names, &Ord::cmp);
        Self { sorted_keys: other_keys, given_names }
    }

    /// Makes each abbreviation also differ from those of `keys`.
    pub(crate) fn add_keys(&mut self, keys: impl Iterator<Item = Hex32>) {
        self.sorted_keys.extend(keys);
        sort_stable(&mut self.sorted_keys, &Ord::cmp);
        self.sorted_keys.dedup();
    }

    /// The shortest hex prefix of `key`, of at least 16 digits, that no other key has.
    pub(crate) fn abbreviate_key(&self, key: Hex32) -> String {
        let mut digits = key.to_string();
        let index = self.sorted_keys.partition_point(|other| *other < key);
        let neighbours = self.sorted_keys.iter().skip(index.saturating_sub(1)).take(3).filter(|other| **other != key);
        let count_shared_digits =
            |other: &Hex32| other.to_string().bytes().zip(digits.bytes()).take_while(|(a, b)| a == b).count();
        let shared_count = neighbours.map(count_shared_digits).max().unwrap_or(0);
        digits.truncate(MIN_DIGIT_COUNT.max(shared_count + 1));
        digits
    }

    /// `given_name` alone, or followed by the digits of `key` if the reader gave that name to several keys.
    pub(crate) fn format_given_name(&self, key: Hex32, given_name: &str) -> String {
        let index = self.given_names.partition_point(|other| other.as_str() < given_name);
        if self.given_names.get(index + 1).is_some_and(|next| next == given_name) {
            format!("{given_name} {}", self.abbreviate_key(key))
        } else {
            given_name.to_owned()
        }
    }

    /// The plain-text label of `key`, whose entry in the report is `description`.
    pub(crate) fn format_label(&self, key: Hex32, description: Option<&Key>) -> String {
        match description.map(|description| (&description.given_name, &description.stated_name)) {
            Some((Some(given_name), _)) => self.format_given_name(key, given_name),
            Some((None, Some(name))) => format!("key {} {}", self.abbreviate_key(key), format_stated_name(name)),
            _ => format!("key {}", self.abbreviate_key(key)),
        }
    }
}

/// `(stated: NAME)`, for plain text. Other punctuation is escaped as in `<U+0029>`, so `name` cannot close it.
pub(crate) fn format_stated_name(name: &str) -> String {
    let mut text = String::from("(stated: ");
    for character in name.chars() {
        if character.is_alphanumeric() || " -_./@:…".contains(character) {
            text.push(character);
        } else {
            text += &format!("<U+{:04X}>", u32::from(character));
        }
    }
    text + ")"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abbreviations_grow_until_all_differ() {
        let mut random = fastrand::Rng::with_seed(1);
        for shared_count in 0..64 {
            let mut bytes = [0; 32];
            random.fill(&mut bytes);
            let mut similar = bytes;
            similar[shared_count / 2] ^= if shared_count % 2 == 0 { 0x10 } else { 0x01 };
            let keys = [bytes, similar, bytes.map(|byte| !byte), bytes].map(Hex32);
            let labels = KeyLabels::new(&[], keys.to_vec());
            let expected = (shared_count + 1).max(16);
            assert_eq!(keys.map(|key| labels.abbreviate_key(key).len()), [expected, expected, 16, expected]);
        }
    }
}
