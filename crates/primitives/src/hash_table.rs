//! Hash tables with a secret seed, so that ids chosen by the author of the evidence cannot make lookups slow.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use borsh::BorshSerialize;
use foldhash::SharedSeed;
use foldhash::fast::FoldHasher;

/// The standard library's map, seeded.
#[expect(clippy::disallowed_types)]
pub type HashMap<K, V> = std::collections::HashMap<K, V, SeededState>;
/// The standard library's set, seeded.
#[expect(clippy::disallowed_types)]
pub type HashSet<T> = std::collections::HashSet<T, SeededState>;

static SECRET: OnceLock<(u64, SharedSeed)> = OnceLock::new();
static TABLE_COUNT: AtomicUsize = AtomicUsize::new(0);

/// Seeds the library's hash tables, and returns `false` if they are already seeded.
///
/// On `wasm32-unknown-unknown`, where the standard library has no randomness, call it with a random `seed` before the
/// first check. On other targets the tables seed themselves.
pub fn seed_hash_tables(seed: u64) -> bool {
    SECRET.set(expand_seed(seed)).is_ok()
}

fn expand_seed(seed: u64) -> (u64, SharedSeed) {
    (seed, SharedSeed::from_u64(seed))
}

/// Creates the hashers of one table.
#[derive(Clone)]
pub struct SeededState {
    /// Differs between tables, because filling one table in the iteration order of another would cluster its keys.
    table_seed: u64,
    shared_seed: &'static SharedSeed,
}

impl Default for SeededState {
    fn default() -> Self {
        let (seed, shared_seed) = SECRET.get_or_init(|| expand_seed(RandomState::new().hash_one(())));
        let table_seed = Self { table_seed: *seed, shared_seed }.hash_one(TABLE_COUNT.fetch_add(1, Ordering::Relaxed));
        Self { table_seed, shared_seed }
    }
}

impl BuildHasher for SeededState {
    type Hasher = FoldHasher<'static>;

    fn build_hasher(&self) -> Self::Hasher {
        FoldHasher::with_seed(self.table_seed, self.shared_seed)
    }
}

/// Serializes a table in iteration order. Borsh would sort it, which adds a sort function to the wasm for each type.
pub fn write_unsorted<'a, Table>(table: &'a Table, writer: &mut impl io::Write) -> io::Result<()>
where
    &'a Table: IntoIterator<Item: BorshSerialize>,
{
    table.into_iter().collect::<Vec<_>>().serialize(writer)
}

#[test]
fn hash_depends_on_the_secret_and_on_the_table() {
    let hash_with_secret = |seed| {
        let (table_seed, shared_seed) = expand_seed(seed);
        SeededState { table_seed, shared_seed: Box::leak(Box::new(shared_seed)) }.hash_one("id")
    };
    assert_ne!(hash_with_secret(1), hash_with_secret(2));
    assert_ne!(SeededState::default().hash_one("id"), SeededState::default().hash_one("id"));
}
