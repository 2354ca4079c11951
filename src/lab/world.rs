//! A seed and a simulated clock, which replace randomness and system time.

use std::cell::Cell;
use std::rc::Rc;

use ed25519_dalek::{Signer as _, SigningKey};
use serde_json::Value;
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use super::json_pointer::{remove_value_at, set_value_at, to_signing_bytes};
use super::{Agent, RecordFormat};
use crate::crypto::{Digest, compute_sha256};
use crate::report::Hex32;

/// 2026-03-02T09:00:00Z.
pub(super) const START_MILLISECONDS: i64 = 1_772_442_000_000;
const MILLISECONDS_PER_RECORD: i64 = 1_375;

/// A seed and a clock, shared by the agents created from it. A clone shares the same clock.
#[derive(Clone, Debug)]
pub struct World {
    seed: Digest,
    now_ms: Rc<Cell<i64>>,
    pub(super) format: RecordFormat,
}

impl World {
    /// Creates a world whose keys and ids all derive from `seed`.
    pub fn new(seed: &str) -> Self {
        let now_ms = Rc::new(Cell::new(START_MILLISECONDS));
        Self { seed: compute_sha256(seed.as_bytes()), now_ms, format: RecordFormat::default() }
    }

    /// Returns this world with `format` as the record format of the agents that it creates.
    #[must_use]
    pub fn with_format(self, format: RecordFormat) -> Self {
        Self { format, ..self }
    }

    /// Creates an agent whose key and organisation derive from `name`.
    pub fn agent(&self, name: &str) -> Agent {
        Agent::new(self.clone(), name)
    }

    /// Derives the key for `name`.
    pub fn derive_key(&self, name: &str) -> Key {
        Key(SigningKey::from_bytes(&self.derive_bytes("key", name)))
    }

    /// Advances the clock by `seconds`, which may be negative.
    pub fn advance_clock(&self, seconds: i32) {
        self.now_ms.set(self.now_ms.get().saturating_add(i64::from(seconds) * 1000));
    }

    /// Hashes only the seed, `purpose` and `name`, so that adding an agent changes no other agent's key or ids.
    pub(super) fn derive_bytes(&self, purpose: &str, name: &str) -> Digest {
        compute_sha256(&[&self.seed, purpose.as_bytes(), b"\0", name.as_bytes()].concat())
    }

    /// Derives a version 4 UUID from `name`.
    pub(super) fn derive_event_id(&self, name: &str) -> String {
        let digits = const_hex::encode(self.derive_bytes("event id", name));
        let get_digits = |start, end| digits.get(start..end).unwrap_or_default();
        format!(
            "{}-{}-4{}-a{}-{}",
            get_digits(0, 8),
            get_digits(8, 12),
            get_digits(12, 15),
            get_digits(15, 18),
            get_digits(18, 30)
        )
    }

    pub(super) fn get_time_ms(&self) -> i64 {
        self.now_ms.get()
    }

    pub(super) fn take_timestamp(&self) -> String {
        self.now_ms.set(self.get_time_ms().saturating_add(MILLISECONDS_PER_RECORD));
        format_timestamp(self.get_time_ms())
    }
}

/// Formats Unix time in `milliseconds` as RFC 3339, always with three decimals, as the SDK does.
pub(super) fn format_timestamp(milliseconds: i64) -> String {
    let date_time = OffsetDateTime::from_unix_timestamp_nanos(i128::from(milliseconds) * 1_000_000)
        .unwrap_or(OffsetDateTime::UNIX_EPOCH);
    let (hour, minute, second, millisecond) = date_time.to_hms_milli();
    format!("{}T{hour:02}:{minute:02}:{second:02}.{millisecond:03}Z", date_time.date())
}

pub(super) fn parse_timestamp_ms(timestamp: &str) -> Option<i64> {
    (OffsetDateTime::parse(timestamp, &Rfc3339).ok()?.unix_timestamp_nanos() / 1_000_000).try_into().ok()
}

/// A throwaway Ed25519 key.
#[derive(Clone, Debug)]
pub struct Key(SigningKey);

impl Key {
    /// Returns the public key.
    pub fn get_public_key(&self) -> Hex32 {
        Hex32(self.0.verifying_key().to_bytes())
    }

    /// Returns the private seed, so that another implementation can sign with the same key.
    pub fn get_seed(&self) -> Hex32 {
        Hex32(self.0.to_bytes())
    }

    /// Signs `document`, an envelope or a bundle's wrapper, in place, and sets its `public_key`.
    pub fn sign_document(&self, document: &mut Value) {
        remove_value_at(document, "/signature");
        let co_signatures = remove_value_at(document, "/co_signatures");
        set_value_at(document, "/public_key", self.get_public_key().to_string());
        let signature = self.0.sign(&to_signing_bytes(document));
        set_value_at(document, "/signature", const_hex::encode(signature.to_bytes()));
        if let Some(co_signatures) = co_signatures {
            set_value_at(document, "/co_signatures", co_signatures);
        }
    }
}
