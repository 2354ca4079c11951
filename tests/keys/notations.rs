use handoff_check::{ExpectedKey, parse_key_file};

use crate::{KEY_A, KEY_B, encode_base64, encode_base64url, format_pem, list_notations, split_groups};

fn parse_value(text: &str) -> Result<String, String> {
    text.parse::<ExpectedKey>().map(|key| key.to_string()).map_err(|refusal| refusal.message)
}

#[test]
fn random_keys_parse_in_every_notation_with_any_label() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let hex = const_hex::encode(std::array::from_fn::<u8, 32, _>(|_| rng.u8(..)));
        for notation in list_notations(&hex) {
            assert_eq!(parse_value(&notation), Ok(hex.clone()), "{notation}");
            for (name, separator) in
                [("Settler", "="), ("Agent 01", ": "), ("Dec", ","), ("Face 1", "\t"), ("Bé", ":\n")]
            {
                let text = format!("{name}{separator}{notation}");
                assert_eq!(parse_value(&text), Ok(format!("{name}={hex}")), "{text}");
            }
        }
    }
}

#[test]
fn canonical_entry_keeps_its_name_verbatim() {
    for name in ["The key, of: \"a\"=b", "checksum", "Private banking"] {
        assert_eq!(parse_value(&format!("{name}={KEY_A}")), Ok(format!("{name}={KEY_A}")));
    }
}

#[test]
fn key_with_a_deleted_character_is_refused_on_its_line() {
    for notation in list_notations(KEY_B) {
        let key_offsets = notation.char_indices().filter(|(_, character)| character.is_ascii_alphanumeric());
        for (offset, _) in key_offsets {
            let damaged_key = format!("{}{}", &notation[..offset], &notation[offset + 1..]);
            let text = format!("First: {KEY_A}\nSecond: {damaged_key}\n");
            match parse_key_file("keys.txt", text.as_bytes()) {
                // Deleting a character of the notation's syntax can leave the key intact.
                Ok(keys) => {
                    assert_eq!(keys.iter().map(|key| key.key.to_string()).collect::<Vec<_>>(), [KEY_A, KEY_B], "{text}")
                }
                Err(refusal) => assert!(
                    refusal.message.starts_with("keys.txt, line ") && !refusal.message.contains("line 1"),
                    "{text}"
                ),
            }
        }
    }
}

#[test]
fn invalid_value_names_its_cause() {
    for (text, expected_cause) in [
        (KEY_A[..63].to_owned(), "63 hex digits"),
        (format!("{KEY_A}0"), "65 hex digits"),
        (KEY_A[..43].to_owned(), "43 hex digits"),
        (KEY_A.replacen('0', "O", 1), "not a hex digit"),
        (split_groups(KEY_A, 4, " ").replacen('0', "O", 1), "not a hex digit"),
        (format!("{}…", &KEY_A[..16]), "abbreviated"),
        (format!("{KEY_A} {KEY_B}"), "2 keys"),
        (format!("SHA256:{}", encode_base64(KEY_A)), "no Ed25519 public key"),
        (format_pem("PUBLIC KEY", &format!("302a300506032b656e032100{KEY_A}")), "another algorithm"),
        (format!(r#"{{"kty":"OKP","crv":"X25519","x":"{}"}}"#, encode_base64url(KEY_A)), "another algorithm"),
        (format_pem("CERTIFICATE", KEY_A), "not a public key"),
        (String::new(), "no Ed25519 public key"),
    ] {
        let message = parse_value(&text).unwrap_err();
        assert!(message.contains(expected_cause), "{text}: {message}");
    }
}

#[test]
fn private_key_is_refused_by_name_and_never_quoted() {
    let pkcs8 = format!("302e020100300506032b657004220420{KEY_B}");
    let (public_member, private_member) = (encode_base64url(KEY_A), encode_base64url(KEY_B));
    for text in [
        format_pem("PRIVATE KEY", &pkcs8),
        format_pem("ENCRYPTED PRIVATE KEY", KEY_B),
        format_pem("OPENSSH PRIVATE KEY", KEY_B),
        encode_base64(&pkcs8),
        format!("{{\"kty\":\"OKP\",\"crv\":\"Ed25519\",\"x\":\"{public_member}\",\n  \"d\": \"{private_member}\"}}"),
        format!("{KEY_B}{KEY_A}"),
        encode_base64(&format!("{KEY_B}{KEY_A}")),
        format!("SANNING_PRIVATE_KEY={KEY_B}"),
        format!("Secret key:\n{KEY_B}"),
        format!("Name,Public key,Seed\nSettler,{KEY_A},{KEY_B}"),
        pkcs8.clone(),
    ] {
        let file_message = parse_key_file("keys.txt", text.as_bytes()).unwrap_err().message;
        for message in [parse_value(&text).unwrap_err(), file_message] {
            assert!(message.contains("private key"), "{text}: {message}");
            assert!(message.split(' ').all(|word| word.len() < 16), "{message}");
        }
    }
    let refusal = parse_key_file("key.der", &const_hex::decode(pkcs8).unwrap()).unwrap_err();
    assert!(refusal.message.contains("private key"));
}
