//! Operations on `/`-separated paths.

/// Splits `path` into its directory, with a trailing `/` unless it is empty, and its file name.
pub(crate) fn split_path(path: &str) -> (&str, &str) {
    path.split_at(memchr::memrchr(b'/', path.as_bytes()).map_or_default(|slash_index| slash_index + 1))
}
