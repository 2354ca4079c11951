use handoff_check::{MAX_KEY_FILE_SIZE, parse_key_file};

use crate::{KEY_A, KEY_B, encode_base64url, list_notations};

fn expand_template(template: &str) -> String {
    template.replace("$A", KEY_A).replace("$B", KEY_B).replace("$H", &"5e".repeat(32))
}

fn parse_bytes(bytes: &[u8]) -> Result<String, String> {
    let keys = parse_key_file("keys.txt", bytes).map_err(|refusal| refusal.message)?;
    Ok(keys.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
}

fn parse_template(template: &str) -> Result<String, String> {
    parse_bytes(expand_template(template).as_bytes())
}

#[test]
fn lists_tables_and_letters_give_the_same_names_and_keys() {
    for template in [
        "Settler=$A\nPricer=$B\n$A\n",
        "# Keys\r\n# Auditor=$H\r\n\r\nSettler = $A\r\nPricer = $B",
        "1. Settler: $A\n2. Pricer: $B",
        "#1 Settler - $A\r#2 Pricer - $B",
        "$A Settler\n$B (Pricer)",
        "Message-ID: <CAF3xQ9zKp7Lm2Wv8RtYb4NcHs6JdGe1UaXo5Ti0qZw@example.test>\nOur Settler signs with this key:\n$A\nPricer: $B",
        "Settler\n$A\n\nPricer\n$B\n",
        "Agent keys;;\n;;\nName;Public key;Source\nSettler;$A;Letter\nPricer;$B;Letter\n;;\n",
        "Source,Key,Agent name\n\"Letter, of\n3 May\",\"$A\",Settler\nMail,$B,Pricer\n",
        "No.\tAgent\tPublic key\tPack SHA-256\n1\tSettler\t$A\t$H\n2\tPricer\t$B\t$H",
        "| Agent | Key |\n|---|---|\n| Settler | `$A` |\n| Pricer | `$B` |",
        "Name,Key,Revoked\nSettler,$A,no\nPricer,$B,",
        "{\"Settler\": \"$A\", \"Pricer\": \"$B\"}",
        "{\n  \"Settler\": \"$A\",\n  \"Pricer\": \"$B\"\n}",
        "- name: Settler\n  public_key: $A\n- name: Pricer\n  public_key: $B",
        "Dear Ms Okafor,\n\nReference: 3f9a1c2b3d4e5f60aa, IBAN DE89 3704 0044 0532 0130 00\n\
         We never send a private key. The public key of our Settler is $A.\n\
         Pricer's public key is:\n\n    $B\n\nSHA-256 of the pack: $H\nSee https://example.test/$H\n\nYours, A. Lee",
    ] {
        assert_eq!(parse_template(template), Ok(expand_template("Settler=$A\nPricer=$B")), "{template}");
    }
}

#[test]
fn key_without_a_clear_owner_has_no_name() {
    for template in [
        "Name,Key,Source\n,$A,Letter\n,$B,Mail",
        "Key,Source\n$A,Letter\n$B,Mail",
        "$A\n$B",
        "Our agents:\n$A\n$B",
        "$A,$B",
        "Use $A for the settler and $B for the pricer.",
    ] {
        assert_eq!(parse_template(template), Ok(expand_template("$A\n$B")), "{template}");
    }
}

#[test]
fn consecutive_keys_are_separated_in_every_notation() {
    for (first_key, second_key) in list_notations(KEY_A).into_iter().zip(list_notations(KEY_B)) {
        assert_eq!(parse_template(&format!("{first_key}\n{second_key}")), Ok(expand_template("$A\n$B")), "{first_key}");
    }
}

#[test]
fn jwk_set_names_keys_by_kid() {
    let build_jwk =
        |kid, hex| serde_json::json!({ "kty": "OKP", "crv": "Ed25519", "kid": kid, "x": encode_base64url(hex) });
    let jwk_set = serde_json::json!({ "keys": [build_jwk("Settler", KEY_A), build_jwk("Pricer", KEY_B)] });
    for text in [format!("{jwk_set}"), format!("{jwk_set:#}")] {
        assert_eq!(parse_template(&text), Ok(expand_template("Settler=$A\nPricer=$B")), "{text}");
    }
}

#[test]
fn saved_list_parses_to_itself() {
    let list = expand_template("Checksum agent, Inc. (EU)=$A\n$B\nThe \"key\" agent=$H");
    assert_eq!(parse_template(&list), Ok(list));
}

#[test]
fn byte_order_marks_are_decoded() {
    let text = expand_template("\u{feff}Müller=$A");
    let utf16_bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16_bytes] {
        assert_eq!(parse_bytes(bytes), Ok(expand_template("Müller=$A")));
    }
}

#[test]
fn unusable_file_is_refused_with_its_line_and_cause() {
    for (template, expected_message) in [
        ("", "keys.txt has no Ed25519 public key"),
        ("Keys will follow by post.\nSHA-256: $H", "keys.txt has no Ed25519 public key"),
        ("Settler=$A\nPricer=TBD", "line 2, has no readable key"),
        ("Settler=$A\nPricer=", "line 2, has no readable key"),
        ("Name;Key\nSettler;$A\nPricer;3,40E+63", "line 3, has no readable key"),
        ("Name;Key\nPricer;\nSettler;$A", "line 2, has no readable key"),
        ("Settler: $A\nPricer: 3d4017c3…660c", "line 2, has an abbreviated key"),
        ("Settler: $A\nRevoked keys:\n$B", "line 3, has a key that the text describes as revoked"),
        (
            "Name,Key,Status\nSettler,$A,active\nPricer,$B,Compromised",
            "line 3, has a key that the text describes as revoked",
        ),
        ("Name,Key,Revoked\nSettler,$A,yes", "line 2, has a key that the text describes as revoked"),
        (
            "We revoked this one in May, after an incident.\n\n$B",
            "line 3, has a key that the text describes as revoked",
        ),
        ("%PDF-1.7 $A", "plain text or CSV"),
    ] {
        let message = parse_template(template).unwrap_err();
        assert!(message.contains(expected_message), "{template}: {message}");
    }
    assert!(parse_bytes(b"M\xfcller").unwrap_err().contains("Save it as UTF-8"));
    assert!(parse_bytes(&vec![b' '; MAX_KEY_FILE_SIZE + 1]).unwrap_err().contains("larger than 1 MiB"));
    let long_list: String = (0..2001).map(|index| format!("{index:064x}\n")).collect();
    assert!(parse_template(&long_list).unwrap_err().contains("2001 keys"));
}

#[test]
fn random_text_never_panics_or_gives_an_empty_list() {
    let mut fragments = list_notations(KEY_A);
    fragments.extend(
        ["\n", ",", ";", "\"", "=", " ", "{", "}", "é", "ab", "12", "#", "kty", "Key", "://", "\u{fffc}"]
            .map(String::from),
    );
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..3000 {
        let text: String = (0..rng.usize(..10)).map(|_| fragments[rng.usize(10..fragments.len())].as_str()).collect();
        assert_ne!(parse_bytes(text.as_bytes()), Ok(String::new()), "{text}");
    }
}
