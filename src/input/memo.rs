//! Results that depend only on the bytes of a file, stored under a key that identifies those bytes.

use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use borsh::{BorshDeserialize, BorshSerialize};
use sha2::{Digest as _, Sha256};

use super::extent::Location;
use crate::crypto::Digest;
use crate::util::hash_table::HashMap;

/// Equal ids imply equal bytes: an id has the SHA-256 of an input, and the location of a file in that input.
#[derive(Clone, Copy, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub(crate) struct ContentId {
    // Integers, because wasm compares arrays one byte at a time.
    digest: (u128, u128),
    extent: (u64, u64),
    size: u64,
    checks: u64,
}

impl ContentId {
    pub(super) fn new(
        stream_digest: &Digest,
        Location { compressed_extent, compression, size, crc }: Location,
    ) -> Self {
        let checks = (compression as u64) << 40 | crc.map_or(1 << 32, u64::from);
        let extent = (compressed_extent.start, compressed_extent.length);
        Self { digest: split_digest(stream_digest), extent, size, checks }
    }

    /// Returns the id of a computation on these bytes and on `parameters`.
    pub(crate) fn with_parameters(self, parameters: [&Digest; 2]) -> Self {
        Self { digest: split_digest(&self.compute_digest(&parameters)), ..self }
    }

    pub(super) fn compute_digest(self, parameters: &[&Digest]) -> Digest {
        let Self { digest, extent, size, checks } = self;
        let hasher = Sha256::new_with_prefix([digest.0, digest.1].map(u128::to_le_bytes).as_flattened())
            .chain_update([extent.0, extent.1, size, checks].map(u64::to_le_bytes).as_flattened());
        parameters.iter().fold(hasher, Sha256::chain_update).finalize().into()
    }
}

fn split_digest(digest: &Digest) -> (u128, u128) {
    let decode_half = |bytes: Option<&[u8; 16]>| u128::from_le_bytes(bytes.copied().unwrap_or_default());
    (decode_half(digest.first_chunk()), decode_half(digest.last_chunk()))
}

struct Slot<V> {
    value: V,
    is_used: bool,
}

/// A handle to a table that several threads can fill. A key of `None` is never stored.
#[derive(Clone)]
pub(crate) struct Memo<V>(Arc<Mutex<HashMap<ContentId, Slot<V>>>>);

impl<V> Default for Memo<V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<V: Clone> Memo<V> {
    pub(crate) fn get_value(&self, key: Option<ContentId>) -> Option<V> {
        let mut slots = self.lock_slots();
        let slot = slots.get_mut(&key?)?;
        slot.is_used = true;
        Some(slot.value.clone())
    }

    pub(crate) fn set_value(&self, key: Option<ContentId>, value: V) {
        if let Some(key) = key {
            self.lock_slots().insert(key, Slot { value, is_used: true });
        }
    }

    /// Removes the values that were neither read nor written since the previous call.
    pub(crate) fn evict_unused(&self) {
        self.lock_slots().retain(|_, slot| std::mem::take(&mut slot.is_used));
    }

    fn lock_slots(&self) -> MutexGuard<'_, HashMap<ContentId, Slot<V>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<V: Clone + BorshSerialize + BorshDeserialize> Memo<V> {
    pub(crate) fn write_entries(&self, writer: &mut impl Write) -> io::Result<()> {
        let slots = self.lock_slots();
        slots.len().serialize(writer)?;
        slots.iter().try_for_each(|(key, slot)| (key, &slot.value).serialize(writer))
    }

    /// Adds the entries that `write_entries` wrote.
    pub(crate) fn read_entries(&self, reader: &mut impl Read) -> io::Result<()> {
        for _ in 0..usize::deserialize_reader(reader)? {
            let (key, value) = BorshDeserialize::deserialize_reader(reader)?;
            self.set_value(Some(key), value);
        }
        Ok(())
    }
}
