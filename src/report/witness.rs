//! Stamps, and their comparison with the public record.

use super::{Hex32, Report, SanningCheck};

report_data! {
    /// A stamp or checkpoint, and the public record it points to.
    pub struct Witness {
        /// The packs that contain it, as indices into `packs`.
        pub pack_indices: Vec<usize>,
        /// The kind of public record, such as `arweave`; none if it names no witness.
        pub kind: Option<String>,
        /// Its id there; none if the stated id is malformed, which `witness_id_invalid` flags.
        pub id: Option<String>,
        /// The SHA-256 that the bytes under that id must have.
        pub sha256: Hex32,
        /// The start of the interval it states.
        pub interval_start: Option<String>,
        /// The end of the interval it states.
        pub interval_end: Option<String>,
        /// The result over all `answers`: one difference outweighs any confirmation.
        pub status: WitnessStatus,
        /// The result from each gateway that was asked, and from each witness file that belongs to this stamp.
        pub answers: Vec<WitnessAnswer>,
    }

    /// The result of comparing a stamp with the bytes under its witness id.
    #[derive(Copy, Eq, PartialOrd, Ord, Default)]
    #[serde(rename_all = "snake_case")]
    pub enum WitnessStatus {
        /// No bytes were obtained.
        #[default]
        NotChecked,
        /// The bytes are the stamp's. This does not show who published them, or when.
        Confirmed,
        /// The bytes are not the stamp's.
        Differs,
    }

    /// The result from one gateway or witness file.
    pub struct WitnessAnswer {
        /// The gateway's URL, or the file's name.
        pub source: String,
        /// The result from this source alone.
        pub status: WitnessStatus,
        /// The result, or why there is none, as a sentence.
        pub detail: String,
    }

    /// The sources that the user chose for the bytes of witnesses.
    pub struct WitnessLookup {
        /// The URLs of the gateways.
        pub gateways: Vec<String>,
        /// The names of the witness files, sorted.
        pub files: Vec<String>,
        /// Why each witness file that belongs to no stamp was not used, as a sentence.
        pub unused_files: Vec<String>,
        /// Whether every witness file gave a result and, with gateways, every stamp did. If not, exit code 0 becomes 3.
        pub settled: bool,
    }
}

impl Witness {
    /// The id, if it is that of an Arweave transaction. No other kind of witness can be checked.
    pub fn get_arweave_id(&self) -> Option<&str> {
        self.id.as_deref().filter(|_| self.kind.as_deref() == Some("arweave"))
    }
}

impl Report {
    /// Whether the public record holds other bytes than some stamp.
    pub fn has_differing_witness(&self) -> bool {
        self.checks_failed.iter().any(|check| check.code == SanningCheck::Witness)
    }

    /// Whether the user asked for witnesses to be checked, and some gave no result.
    pub fn has_unsettled_witness_lookup(&self) -> bool {
        self.witness_lookup.as_ref().is_some_and(|lookup| !lookup.settled)
    }

    pub(crate) fn count_witnesses(&self, status: WitnessStatus) -> usize {
        self.witnesses.iter().filter(|witness| witness.status == status).count()
    }
}
