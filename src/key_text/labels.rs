//! Interprets the English words that introduce a value: its name, and whether it is a public key at all.

use crate::util::text::truncate_text;

/// Words that describe a key and are not part of its owner's name.
const KEY_TERMS: [&str; 20] = [
    "public",
    "key",
    "keys",
    "publickey",
    "pubkey",
    "signing",
    "ed25519",
    "hex",
    "base64",
    "pem",
    "jwk",
    "ssh",
    "is",
    "are",
    "uses",
    "signs",
    "with",
    "this",
    "following",
    "id",
];
const LEADING_FUNCTION_WORDS: [&str; 5] = ["the", "our", "its", "their", "and"];
const MAX_NAME_WORD_COUNT: usize = 8;

/// The lowercase words of a label.
#[derive(Clone)]
pub(super) struct Label(Vec<String>);

impl Label {
    pub(super) fn new(text: &str) -> Self {
        let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(words.map(str::to_ascii_lowercase).collect())
    }

    pub(super) fn has_any_word(&self, words: &[&str]) -> bool {
        self.0.iter().any(|word| words.contains(&word.as_str()))
    }

    fn has_phrase(&self, first_words: &[&str], second_words: &[&str]) -> bool {
        self.0
            .array_windows()
            .any(|[first, second]| first_words.contains(&first.as_str()) && second_words.contains(&second.as_str()))
    }

    fn ends_with_any_word(&self, words: &[&str]) -> bool {
        self.0.last().is_some_and(|word| words.contains(&word.as_str()))
    }

    pub(super) fn mentions_key(&self) -> bool {
        self.has_any_word(&["key", "keys", "publickey", "pubkey"])
    }

    /// A private key in hex or base64 has the length of a public key, so only its label identifies it.
    pub(super) fn denotes_private_key(&self) -> bool {
        self.has_phrase(&["private", "secret", "priv"], &["key", "keys", "seed", "signing", "hex"])
            || self.has_any_word(&["privatekey", "secretkey", "privkey"])
            || self.ends_with_any_word(&["private", "secret", "seed"])
    }

    /// Whether the value is a hash or a transaction id, which can have the length of a key.
    pub(super) fn denotes_hash(&self) -> bool {
        let has_hash_term = self.has_any_word(&["sha", "sha1", "sha256", "sha512", "md5", "checksum", "fingerprint"])
            || self.has_phrase(&["witness", "transaction"], &["id"])
            || self.ends_with_any_word(&["hash", "digest", "signature"]);
        has_hash_term && !self.mentions_key()
    }

    /// Whether the value is a reference number.
    pub(super) fn denotes_identifier(&self) -> bool {
        self.has_any_word(&["id", "ref", "reference", "case", "commit", "serial", "number", "iban"])
            && !self.mentions_key()
    }

    pub(super) fn denotes_revocation(&self) -> bool {
        self.has_any_word(&["revoked", "compromised", "retired", "superseded", "expired", "withdrawn"])
            || self.has_phrase(&["no"], &["longer"])
            || self.has_phrase(&["old", "former", "previous"], &["key", "keys"])
    }
}

/// Extracts "settling agent" from "1. The public key of our settling agent is:". Returns `None` if no name remains.
pub(super) fn extract_name(label: &str) -> Option<String> {
    let is_among = |word: &str, terms: &[&str]| Label::new(word).0.iter().all(|part| terms.contains(&part.as_str()));
    let words: Vec<_> = label.split_whitespace().collect();
    let mut words = words.as_slice();
    while let [leading_words @ .., last_word] = words
        && is_among(last_word, &KEY_TERMS)
    {
        words = leading_words;
    }
    let is_owner_prefix =
        |[noun, preposition]: &[&str; 2]| noun.eq_ignore_ascii_case("key") && ["of", "for"].contains(preposition);
    if let Some(index) = words.array_windows().position(is_owner_prefix) {
        words = words.split_at(index + 2).1;
    }
    let is_list_number =
        |word: &str| word.trim_matches(['#', '(', ')', '.']).parse::<u8>().is_ok() && word.parse::<u8>().is_err();
    while let [first_word, trailing_words @ ..] = words
        && (is_among(first_word, &LEADING_FUNCTION_WORDS) || is_list_number(first_word))
    {
        words = trailing_words;
    }
    let name = words.join(" ");
    let name = name.trim_start_matches(|character: char| !character.is_alphanumeric());
    let is_closing_bracket = |character: char| character == ')' && name.contains('(');
    let name = name.trim_end_matches(|character: char| !character.is_alphanumeric() && !is_closing_bracket(character));
    let name = name.trim_end_matches("'s").trim_end_matches("’s");
    (!name.is_empty() && words.len() <= MAX_NAME_WORD_COUNT).then(|| truncate_text(name))
}
