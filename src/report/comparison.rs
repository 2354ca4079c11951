//! The comparison of two deliveries. It is produced on request, and is not part of a `Report`.

use super::{Build, CaseStatus, Code, Hex32, InputDifference, Key, Level, Verdict};

/// The `schema` member of every comparison.
pub const COMPARISON_SCHEMA_ID: &str = "handoff-check.diff/1";

report_data! {
    /// How a new delivery differs from an old one.
    #[non_exhaustive]
    pub struct Comparison {
        /// Always `handoff-check.diff/1`.
        pub schema: &'static str,
        /// The verifier that checked both deliveries.
        pub build: Build,
        /// Whether both hold the same evidence and have the same result. Packaging and file names are ignored.
        pub identical: bool,
        /// The command's exit code: 0 if `identical`, and otherwise 1.
        pub exit_code: u8,
        /// The main differences, in a sentence or two.
        pub headline: String,
        /// The result of the old delivery.
        pub old: DeliveryResult,
        /// The result of the new delivery.
        pub new: DeliveryResult,
        /// The records that only the new delivery holds.
        pub records_added: Vec<ComparedRecord>,
        /// The records that only the old delivery holds.
        pub records_removed: Vec<ComparedRecord>,
        /// The records in both whose signed content only the new delivery holds.
        pub content_added: Vec<ComparedRecord>,
        /// The records in both whose signed content only the old delivery holds.
        pub content_removed: Vec<ComparedRecord>,
        /// The cases, except those that are clean in both. A case is also `new` if it was clean and no longer is.
        pub cases: Changes<ComparedCase>,
        /// The findings.
        pub findings: Changes<ComparedItem>,
        /// The observations that are flags.
        pub flags: Changes<ComparedItem>,
        /// The needs.
        pub needs: Changes<ComparedItem>,
        /// The keys of both deliveries, sorted, each as the newest report describes it.
        pub keys: Vec<Key>,
        /// The input files that are missing, added or changed.
        pub input_differences: Vec<InputDifference>,
    }

    /// The overall result of one delivery.
    pub struct DeliveryResult {
        /// The report's title, with its qualifiers.
        pub title: String,
        /// The report's `verdict`.
        pub verdict: Verdict,
        /// The report's `passed`.
        pub passed: bool,
        /// The report's `ceiling`.
        pub ceiling: Option<Level>,
        /// The report's `attained`.
        pub attained: Option<Level>,
        /// The report's `headline`.
        pub headline: String,
        /// How many distinct records it holds.
        pub record_count: usize,
        /// The packs whose records could not be read, and so were not compared.
        pub unread_packs: Vec<String>,
    }

    /// A Sanning record, a node of a replay graph or an event of an H33 case bundle.
    pub struct ComparedRecord {
        /// Its id. For a node, its hash.
        pub event_id: Option<String>,
        /// The case it is filed under.
        pub case_id: Option<String>,
        /// Its type.
        pub event_type: Option<String>,
        /// The key that it names as its signer. For a node, the key id.
        pub public_key: Option<Hex32>,
        /// When its signer says it was signed.
        pub signed_at: Option<String>,
        /// One line that describes it.
        pub summary: String,
        /// The first pack that holds it.
        pub pack: Option<String>,
        /// Whether it verified. If not, its fields are only what the file asserts.
        pub verified: bool,
        /// Whether the other delivery holds a different record with the same key and id.
        pub changed: bool,
    }

    /// Items by how they changed from the old delivery to the new.
    #[cfg_attr(feature = "schema", schemars(rename = "{Item}Changes"))]
    pub struct Changes<Item> {
        /// Only in the new delivery.
        pub new: Vec<Item>,
        /// Only in the old delivery, although the new one holds all the evidence of that case.
        pub settled: Vec<Item>,
        /// In both, as the new delivery states it.
        pub still_open: Vec<Item>,
        /// Only in the old delivery, and the new one lacks evidence of that case, so nothing settled it.
        pub withdrawn: Vec<Item>,
    }

    /// A case in either delivery.
    pub struct ComparedCase {
        /// Its id.
        pub case_id: Option<String>,
        /// Its status in the old delivery; none if absent.
        pub old_status: Option<CaseStatus>,
        /// Its status in the new delivery; none if absent.
        pub new_status: Option<CaseStatus>,
        /// Its headline in the new delivery if it is `new` or `still_open`, and otherwise in the old one.
        pub headline: String,
    }

    /// A finding, flag or need in either delivery.
    pub struct ComparedItem {
        /// Its code, or the reason of a need.
        pub code: Code,
        /// The case it belongs to.
        pub case_id: Option<String>,
        /// The record that a finding concerns.
        pub event_id: Option<String>,
        /// The key that signed or sealed its subject, or whose holder can meet a need.
        pub public_key: Option<Hex32>,
        /// What was found, or what to ask for.
        pub detail: String,
    }
}

impl<Item> Default for Changes<Item> {
    fn default() -> Self {
        Self { new: Vec::new(), settled: Vec::new(), still_open: Vec::new(), withdrawn: Vec::new() }
    }
}

impl<Item> Changes<Item> {
    /// Whether any item is in only one delivery.
    pub fn has_differences(&self) -> bool {
        !(self.new.is_empty() && self.settled.is_empty() && self.withdrawn.is_empty())
    }
}

impl Comparison {
    /// The comparison as JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

/// The records and seals of one delivery, as a comparison needs them.
#[derive(Default)]
pub(crate) struct EvidenceInventory {
    pub(crate) records: Vec<InventoryRecord>,
    /// One for each pack, equal for copies that differ only in packaging. `None` if its seal is invalid.
    pub(crate) seal_fingerprints: Vec<Option<[u8; 32]>>,
    pub(crate) unread_packs: Vec<String>,
}

pub(crate) struct InventoryRecord {
    pub(crate) description: ComparedRecord,
    /// Equal for two copies of one record.
    pub(crate) fingerprint: [u8; 32],
    pub(crate) has_content: bool,
}
