//! The encoding that graphs and bindings are hashed in.

use sha3::{Digest as _, Sha3_256};

use crate::crypto::Digest;
use crate::util::sort::sort_stable;

/// An incremental SHA3-256 hasher with length-prefixed encoding.
#[derive(Default)]
pub(super) struct Preimage(Sha3_256);

impl Preimage {
    pub fn write_bytes(&mut self, data: &[u8]) -> &mut Self {
        self.0.update(data);
        self
    }

    /// The parser rejects text of 4 GiB or more, so every count and length fits in a `u32`.
    pub fn write_count(&mut self, item_count: usize) -> &mut Self {
        self.write_bytes(&(item_count as u32).to_be_bytes())
    }

    pub fn write_text(&mut self, string: &str) -> &mut Self {
        self.write_count(string.len()).write_bytes(string.as_bytes())
    }

    /// Writes the entry count, then each key and value, sorted stably by the key's bytes.
    pub fn write_pairs(&mut self, mut entries: Vec<(&str, &str)>) -> &mut Self {
        sort_stable(&mut entries, &|left, right| left.0.cmp(right.0));
        self.write_count(entries.len());
        entries.iter().fold(self, |preimage, (key, value)| preimage.write_text(key).write_text(value))
    }

    pub fn into_digest(self) -> Digest {
        self.0.finalize().into()
    }
}
