//! Strict hex decoding: no prefix, no whitespace.

/// Decodes exactly `N` bytes of hex in either letter case.
pub(crate) fn decode_hex_array<const N: usize>(text: &str) -> Option<[u8; N]> {
    // The length check also rejects a `0x` prefix, which the decoder would skip.
    (text.len() == 2 * N).then(|| const_hex::decode_to_array(text).ok())?
}

/// Decodes exactly `N` bytes of lowercase hex.
pub(crate) fn decode_lower_hex_array<const N: usize>(text: &str) -> Option<[u8; N]> {
    decode_hex_array(text).filter(|_| is_lowercase(text))
}

/// Decodes hex of any even length in either letter case.
pub(crate) fn decode_hex(text: &str) -> Option<Vec<u8>> {
    const_hex::decode(text).ok().filter(|bytes| 2 * bytes.len() == text.len())
}

/// Whether `text` has no ASCII uppercase letter.
pub(crate) fn is_lowercase(text: &str) -> bool {
    !text.bytes().any(|byte| byte.is_ascii_uppercase())
}
