//! What was checked: files, packs and keys.

use super::{Hex32, Verdict};

report_data! {
    /// The detected role of a file. A container has the first of these roles that any of its entries has.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum TakenFor {
        /// A Sanning pack or bundle, several of them, or part of one.
        Pack,
        /// A hand-off attachment or confirmation.
        HandoffRecord,
        /// A replay graph.
        ReplayGraph,
        /// An H33 case bundle.
        CaseBundle,
        /// An H33 signed verify report.
        SignedReport,
        /// An H33 74-byte receipt.
        Receipt,
        /// A receipts archive or log store, or part of one.
        ReceiptsArchive,
        /// Bytes that the evidence commits to.
        Content,
        /// A file that no evidence here mentions.
        Unrelated,
        /// A metadata file created by an operating system.
        Litter,
    }

    /// An input file.
    pub struct InputFile {
        /// Its name or relative path.
        pub name: String,
        /// Its size in bytes.
        pub size: u64,
        /// Its SHA-256.
        pub sha256: Hex32,
        /// Its detected role.
        pub taken_for: TakenFor,
    }

    /// A Sanning pack.
    pub struct Pack {
        /// Where it was found.
        #[serde(rename = "ref")]
        pub name: String,
        /// The key it names as its sealer. That key is established only if `grade` is set.
        pub signing_key: Option<Hex32>,
        /// Its grade; none if its seal is invalid.
        pub grade: Option<Verdict>,
        /// The issuer's name, as stated.
        pub issuer: Option<String>,
        /// The case it declares.
        pub case_id: Option<String>,
        /// The type of its body.
        pub body_type: Option<String>,
        /// How many records were read.
        pub records: usize,
        /// How many records it declares withheld.
        pub records_withheld: usize,
        /// How many records have content here that recomputes to the signed hash.
        pub records_with_content: usize,
    }

    /// A Sanning public key, or a replay graph's key id.
    pub struct Key {
        /// The key.
        pub key: Hex32,
        /// The name the evidence gives it, which anyone can claim.
        pub stated_name: Option<String>,
        /// The name that the user assigned to it.
        pub given_name: Option<String>,
        /// Whether the user supplied it, as a pin or for comparison.
        pub expected: bool,
        /// Whether the user pinned it.
        pub pinned: bool,
        /// How many records or nodes it signed.
        pub signed: usize,
        /// How many packs, graphs or reports it sealed.
        pub sealed: usize,
    }

    /// A record whose content was found outside its pack.
    pub struct ArchiveUse {
        /// The pack, as an index into `packs`.
        pub pack_index: usize,
        /// The record's index in its pack.
        pub record_index: usize,
        /// The file that has its content.
        pub file: String,
    }

    /// A statement in the files that no check verifies.
    pub struct Claim {
        /// What it is about, such as "Witness cache".
        pub topic: &'static str,
        /// Who states what.
        pub detail: String,
        /// The pack that contains it, as an index into `packs`.
        pub pack_index: Option<usize>,
    }
}
