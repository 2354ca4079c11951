//! The caller's options for a check. No option raises the ceiling.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::key_text::{NamedKey, parse_canonical_key, parse_single_key};
use crate::report::{Hex32, Level, Refusal, RefusalCode};
use crate::witness_source::{GatewayClient, WitnessFile};

/// Settings for one check.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The complete list of expected keys. If it is not empty, any other signer fails `signer_trusted`.
    pub pinned_keys: Vec<ExpectedKey>,
    /// Keys to name and compare without pinning. They change no check.
    pub known_keys: Vec<ExpectedKey>,
    /// Display names for keys that the user took from the evidence itself. These keys do not count as expected.
    pub key_names: Vec<ExpectedKey>,
    /// Turns exit code 0 into 3 when less than this is attained.
    pub require: Option<Level>,
    /// How Sanning packs are divided into cases, and which case is reported.
    pub case_selection: CaseSelection,
    /// Downloads from the public record, to compare with the stamps.
    pub witness_files: Vec<WitnessFile>,
    /// Fetches the witness of each stamp. Without it, a check makes no request.
    pub gateway_client: Option<Arc<dyn GatewayClient>>,
    /// A saved JSON or HTML report, which `Report::baseline` compares the result with.
    pub baseline: Option<BaselineFile>,
    /// Leaves the content of messages and logs out of the report, and so out of every rendering of it.
    pub redact: bool,
}

/// The largest saved report that is accepted as a baseline, in bytes.
pub const MAX_BASELINE_SIZE: usize = 256 << 20;

/// A saved report.
#[derive(Clone, Debug)]
pub struct BaselineFile {
    /// Its file name.
    pub name: String,
    /// Its bytes, in UTF-8 or UTF-16.
    pub bytes: Vec<u8>,
}

/// Which cases a report covers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum CaseSelection {
    /// Each group of linked packs gets its own verdict, and the report covers all groups.
    #[default]
    All,
    /// All packs are one group, as in Sanning's verifier.
    Single,
    /// The report covers only the group that holds this case id.
    One(String),
}

impl CaseSelection {
    /// Converts the two options of the command and the JavaScript API, which exclude each other.
    pub fn from_options(case_id: Option<String>, is_single_case: bool) -> Self {
        case_id.map_or(if is_single_case { Self::Single } else { Self::All }, Self::One)
    }
}

/// A public key or key id obtained independently of the evidence.
///
/// It is displayed as `HEX` or `NAME=HEX`, and also parsed from grouped hex, base64, PEM, JWK and SSH notation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExpectedKey {
    /// The user's name for the key's owner.
    pub name: Option<String>,
    /// The key.
    pub key: Hex32,
}

/// A refusal quotes a value only up to this length, since a longer one may be a private key.
const MAX_QUOTED_VALUE_LENGTH: usize = 12;

impl ExpectedKey {
    /// Parses one key with an optional name. A refusal starts with `subject`, such as "Value 2 of --key".
    pub fn parse_value(text: &str, subject: &str) -> Result<Self, Refusal> {
        let NamedKey { name, key } = parse_single_key(text).map_err(|error| {
            let quotation =
                if text.len() <= MAX_QUOTED_VALUE_LENGTH { format!(", \"{text}\",") } else { String::new() };
            Refusal::new(RefusalCode::InvalidKey, format!("{subject}{quotation} {error}."))
        })?;
        Ok(Self { name, key: Hex32(key) })
    }

    /// Parses only `HEX` and `NAME=HEX`, and so links none of the code for the other notations.
    #[doc(hidden)]
    pub fn parse_canonical(text: &str) -> Option<Self> {
        parse_canonical_key(text)?.ok().map(|NamedKey { name, key }| Self { name, key: Hex32(key) })
    }
}

impl FromStr for ExpectedKey {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        Self::parse_value(text, "The value")
    }
}

impl fmt::Display for ExpectedKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(formatter, "{name}={}", self.key),
            None => write!(formatter, "{}", self.key),
        }
    }
}
