//! Diagnoses a hash mismatch that is caused only by a program re-encoding the file.
//! The diagnosis never makes a check pass: hashed bytes are never normalised.

use crate::json::Document;

/// Each candidate encoding copies the file, and programs rarely re-encode files larger than this.
pub(crate) const MAX_BYTES: u64 = 16 << 20;

/// Describes the re-encoding of `bytes`, if reversing it gives bytes for which `has_hash` returns true.
pub(crate) fn detect_reencoding(bytes: &[u8], has_hash: &dyn Fn(&[u8]) -> bool) -> Option<&'static str> {
    let text = std::str::from_utf8(bytes).ok()?;
    let text_without_bom = text.trim_start_matches('\u{feff}');
    let lf_text = text_without_bom.replace("\r\n", "\n");
    let canonicalise_json = || Document::parse_str(text_without_bom).ok()?.get_root().to_canonical().ok();
    if has_hash(text_without_bom.as_bytes()) {
        Some("a byte order mark")
    } else if [&lf_text, &lf_text.replace('\n', "\r\n"), lf_text.trim_end_matches('\n')]
        .iter()
        .any(|text| has_hash(text.as_bytes()))
    {
        Some(if text_without_bom.len() == text.len() {
            "its line endings"
        } else {
            "a byte order mark and its line endings"
        })
    } else {
        canonicalise_json().filter(|bytes| has_hash(bytes)).map(|_| "the layout of its JSON")
    }
}

/// Formats a sentence, with a leading space, to append to a mismatch message. Empty if `cause` is `None`.
pub(crate) fn format_reencoding_hint(cause: Option<&str>) -> String {
    let format_hint =
        |cause| format!(" It differs only by {cause}, so the likely cause is a program that saved it again.");
    cause.map(format_hint).unwrap_or_default()
}
