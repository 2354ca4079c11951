//! Reformats JSON whitespace. Used to display messages, deduplicate copies and diagnose mismatches, never to pass a check.

/// Minifies `text` if `indent` is `None`; otherwise pretty-prints it in the conventional style.
pub fn reformat_json(text: &str, indent: Option<&str>) -> Vec<u8> {
    let mut output = Vec::with_capacity(text.len());
    let (mut is_in_string, mut is_escaped, mut depth, mut previous_byte) = (false, false, 0_usize, 0);
    for &byte in text.as_bytes() {
        if is_in_string {
            (is_in_string, is_escaped) = (is_escaped || byte != b'"', !is_escaped && byte == b'\\');
        } else if byte.is_ascii_whitespace() {
            continue;
        } else {
            let (is_after_opening, is_closing) = (matches!(previous_byte, b'{' | b'['), matches!(byte, b'}' | b']'));
            depth = (depth + usize::from(is_after_opening)).saturating_sub(usize::from(is_closing));
            match indent {
                Some(_) if previous_byte == b':' => output.push(b' '),
                Some(indent) if previous_byte == b',' || is_after_opening != is_closing => {
                    output.push(b'\n');
                    // No bundle nests this deep, and the bound keeps the output linear.
                    (0..depth.min(8)).for_each(|_| output.extend_from_slice(indent.as_bytes()));
                }
                _ => {}
            }
            (is_in_string, previous_byte) = (byte == b'"', byte);
        }
        output.push(byte);
    }
    output
}

/// Whether `has_hash` accepts a minified or indented form of `text`, with member order preserved.
pub fn has_matching_format(text: &str, has_hash: &dyn Fn(&[u8]) -> bool) -> bool {
    [None, Some("  "), Some("    ")].into_iter().any(|indent| {
        let formatted_bytes = reformat_json(text, indent);
        has_hash(&formatted_bytes) || has_hash(&[&formatted_bytes[..], b"\n"].concat())
    })
}
