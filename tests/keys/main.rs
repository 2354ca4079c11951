//! Key notations, and the lists, tables and letters that keys arrive in.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::string_slice)]

mod files;
mod notations;

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};

/// The public keys of RFC 8032 §7.1, tests 1 and 2.
const KEY_A: &str = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";
const KEY_B: &str = "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c";

fn encode_base64(hex: &str) -> String {
    STANDARD.encode(const_hex::decode(hex).unwrap())
}

fn encode_base64url(hex: &str) -> String {
    URL_SAFE_NO_PAD.encode(const_hex::decode(hex).unwrap())
}

fn split_groups(hex: &str, group_length: usize, separator: &str) -> String {
    hex.as_bytes().chunks(group_length).map(|group| str::from_utf8(group).unwrap()).collect::<Vec<_>>().join(separator)
}

fn format_pem(label: &str, der_hex: &str) -> String {
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----", encode_base64(der_hex))
}

/// Writes the key `hex` in every supported notation.
fn list_notations(hex: &str) -> Vec<String> {
    let spki = format!("302a300506032b6570032100{hex}");
    vec![
        hex.to_owned(),
        format!("0x{}", hex.to_uppercase()),
        format!("“{hex}”"),
        format!("\u{202a}{}\u{200b}", split_groups(hex, 30, "\u{ad}")),
        split_groups(hex, 2, ":"),
        split_groups(hex, 2, " "),
        split_groups(hex, 4, "\u{a0}"),
        split_groups(hex, 5, " "),
        split_groups(hex, 8, "-"),
        split_groups(hex, 32, "\r\n"),
        split_groups(hex, 50, "\n    "),
        split_groups(&split_groups(hex, 2, ":"), 45, "\n    "),
        format!("0x{}", split_groups(hex, 2, ", 0x")),
        encode_base64(hex),
        encode_base64url(hex),
        encode_base64(&spki),
        format_pem("PUBLIC KEY", &spki),
        format_pem("PUBLIC KEY", &spki).replace('\n', "\\n"),
        format!(r#"{{"kty": "OKP", "crv": "Ed25519", "x": "{}"}}"#, encode_base64url(hex)),
        format!("ssh-ed25519 {}", encode_base64(&format!("0000000b{}00000020{hex}", const_hex::encode("ssh-ed25519")))),
        spki,
    ]
}
