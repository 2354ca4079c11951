//! The strict JSON parser and the RFC 8785 writer.
#![allow(clippy::indexing_slicing, clippy::unwrap_used, clippy::panic)]

use std::process::Command;

use handoff_check::json::{Document, Error, MAX_CANONICAL_DEPTH, MAX_DEPTH};

fn canonicalize_text(text: &str) -> Option<String> {
    String::from_utf8(Document::parse_str(text).unwrap().get_root().to_canonical().ok()?).ok()
}

fn build_nested_arrays(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
fn canonical_form_matches_javascript() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/json/canonical.mjs");
    let output = String::from_utf8(Command::new("node").arg(script).output().unwrap().stdout).unwrap();
    let lines: Vec<_> = output.lines().collect();
    assert_eq!(lines.len(), 8000);
    for [text, expected] in lines.as_chunks().0 {
        assert_eq!(canonicalize_text(text).as_deref(), Some(*expected), "{text}");
    }
}

#[test]
fn grammar_matches_serde_json() {
    let tokens = [
        "{",
        "}",
        "[",
        "]",
        ",",
        ":",
        "\"",
        "\"a\"",
        "\"b\":",
        "\\",
        "\\n",
        "\\u00e9",
        "\\u+0e9",
        "0",
        "12",
        "-",
        ".",
        "e",
        "+",
        "true",
        "nul",
        "null",
        " ",
        "\n",
        "\u{1}",
        "\u{a0}",
        "\u{feff}",
        "é",
        "\"0123456789",
    ];
    let (mut random, mut accepted_count) = (fastrand::Rng::with_seed(8259), 0);
    for _ in 0..200_000 {
        let text: String = (0..random.usize(..7)).map(|_| random.choice(tokens).unwrap()).collect();
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
        assert_eq!(Document::parse_str(&text).is_ok(), is_json, "{text:?}");
        accepted_count += usize::from(is_json);
    }
    assert!(accepted_count > 5000);
}

#[test]
fn invalid_input_returns_specific_error() {
    let get_parse_error = |bytes: &[u8]| Document::parse_exact(bytes).err();
    assert_eq!(get_parse_error(br#"{"b":1,"a":2,"\u0062":3}"#), Some(Error::DuplicateKey("b".into())));
    assert_eq!(get_parse_error(br#"{"a":1,"a":1}"#), Some(Error::DuplicateKey("a".into())));
    assert_eq!(get_parse_error(br#"{"a":[1,"#), Some(Error::UnexpectedEof));
    assert_eq!(get_parse_error(b"[1,]"), Some(Error::Syntax(3)));
    assert_eq!(get_parse_error("\u{feff}{}".as_bytes()), Some(Error::Syntax(0)));
    assert_eq!(get_parse_error(b"\"\xff\""), Some(Error::NotUnicode));
    assert_eq!(get_parse_error(br#""\ud800\u0041""#), Some(Error::NotUnicode));
    assert_eq!(get_parse_error(build_nested_arrays(MAX_DEPTH).as_bytes()), None);
    assert_eq!(get_parse_error(build_nested_arrays(MAX_DEPTH + 1).as_bytes()), Some(Error::TooDeep));
}

#[test]
fn non_canonicalizable_values_parse_but_fail_canonicalization() {
    for text in ["[1e999]", r#"["\udc00"]"#, r#"{"\ud800":1}"#, &build_nested_arrays(MAX_CANONICAL_DEPTH + 1)] {
        assert_eq!(canonicalize_text(text), None, "{text}");
    }
    assert_eq!(
        canonicalize_text(&build_nested_arrays(MAX_CANONICAL_DEPTH)),
        Some(build_nested_arrays(MAX_CANONICAL_DEPTH))
    );
}

#[test]
fn streaming_omits_only_top_level_members_across_chunks() {
    let long_array = format!("[{}0]", "\"0123456789\",".repeat(10_000));
    let text = format!(r#"{{"z":{long_array},"signature":1e999,"a":{{"signature":2}}}}"#);
    let mut chunks: Vec<Vec<u8>> = Vec::new();
    let document = Document::parse_str(&text).unwrap();
    document
        .get_root()
        .stream_canonical_with_member(&["signature"], None, &mut |chunk, _| chunks.push(chunk.to_vec()))
        .unwrap();
    assert!(chunks.len() > 2);
    assert_eq!(chunks.concat(), format!(r#"{{"a":{{"signature":2}},"z":{long_array}}}"#).into_bytes());
}

#[test]
fn marked_chunks_are_the_canonical_form_of_the_top_level_member() {
    let mut random = fastrand::Rng::with_seed(8785);
    for _ in 0..50 {
        let mut generate_value = || format!(r#"[{}{{"body":1.0}}]"#, "\"\\u00e9\", ".repeat(random.usize(..12_000)));
        let mut members =
            ["a", "b\\u006fdy", "body_hash", "signature", "z"].map(|name| format!(r#""{name}":{}"#, generate_value()));
        random.shuffle(&mut members);
        let text = format!("{{{}}}", members[..random.usize(1..=members.len())].join(","));
        let document = Document::parse_str(&text).unwrap();
        let root = document.get_root();
        let (mut all_bytes, mut marked_bytes) = (Vec::new(), Vec::new());
        let mut collect_chunk = |chunk: &[u8], is_marked: bool| {
            all_bytes.extend_from_slice(chunk);
            marked_bytes.extend_from_slice(if is_marked { chunk } else { &[] });
        };
        root.stream_canonical_with_member(&[], Some("body"), &mut collect_chunk).unwrap();
        assert_eq!(all_bytes, root.to_canonical().unwrap());
        assert_eq!(marked_bytes, root.get_member("body").to_canonical().unwrap_or_default());
    }
}

#[test]
fn as_i64_accepts_safe_integers_in_any_notation() {
    let parse_integer = |text: &str| Document::parse_str(text).unwrap().get_root().as_i64();
    assert_eq!(
        ["3", "3.0", "3e0", "-0", "-9007199254740991"].map(parse_integer),
        [3, 3, 3, 0, -9007199254740991].map(Some)
    );
    assert_eq!(["3.5", "9007199254740992", "1e999", "\"3\"", "true"].map(parse_integer), [None; 5]);
}
