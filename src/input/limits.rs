//! Resource limits on input. They are this project's own; no evidence format sets them. Each is far above real
//! evidence, and low enough that exceeding it is detected in seconds.

const MIB: u64 = 1 << 20;

/// The total inflated size of all archives, at every level of nesting. It holds two packs of the largest size.
pub const MAX_INFLATED_BYTES: u64 = 4096 * MIB;

/// The part of that size that may come from gzip. A gzip declares no size, so only inflating it shows an excess.
pub const MAX_GZIP_BYTES: u64 = 2048 * MIB;

/// The total number of input files and archive entries.
pub const MAX_ENTRIES: usize = 1_000_000;

/// The number of archives that may enclose a file. A tar.gz counts as one.
pub const MAX_NESTING_DEPTH: usize = 4;

/// The length of an entry's path relative to its input. With [`MAX_ENTRIES`], this bounds the memory used by names.
pub const MAX_PATH_BYTES: usize = 512;

/// The size of one JSON evidence file, which is loaded into memory. Sanning's verifier has the same limit. Content is
/// streamed and has none.
pub const MAX_EVIDENCE_BYTES: u64 = 1024 * MIB;

/// Levels of nesting in a JSON file of evidence.
pub const MAX_JSON_DEPTH: usize = 512;

/// Results are cached, and work is shared between threads, up to this total size of the inputs. Both need the hash of
/// an input before its entries are counted, which for larger inputs would delay a refusal.
pub const MAX_CACHED_INPUT_BYTES: u64 = 256 * MIB;

/// A share stops at this total inflated size, which bounds the memory that all threads use together.
pub const MAX_SHARED_INFLATED_BYTES: u64 = 512 * MIB;
