//! Codes for replay graphs and H33's artifacts.

mod checks;
mod faults;

pub use checks::ReplayCheck;
pub use faults::ReplayFault;

codes! {
    /// Why a replay check was not performed.
    ReplayReason in Reason {
        BundleHasNoSignedGraph = "BUNDLE_HAS_NO_SIGNED_GRAPH" {
            title: "The bundle has no signed graph",
            found: "A case bundle has no node hashes or key ids that an archive could answer.",
            means: "No archive can raise its ceiling.",
            next: "For a full audit, ask whether the producer can export a signed graph.",
        }
        ArchiveUnreadable = "ARCHIVE_UNREADABLE" {
            title: "The archive cannot be read",
            found: "The receipts archive is malformed or in another format.",
            means: "It was not used, so nothing shows who wrote the graph.",
            next: "Ask for the archive again, as receipts-archive/1.",
        }
        ArchiveNotPaired = "ARCHIVE_NOT_PAIRED" {
            title: "The archive is of another graph",
            found: "The receipts archive does not belong to this graph.",
            means: "It is the wrong archive, or the graph was changed after it was sealed.",
            next: "Ask for the bundle and the archive that were written together.",
        }
        ArchiveIncomplete = "ARCHIVE_INCOMPLETE" {
            title: "The archive lacks receipts",
            found: "Some nodes have no receipt in the archive.",
            means: "Their hashes and signatures were not checked.",
            next: "Ask for the complete archive.",
        }
        SignerKeyUnresolved = "SIGNER_KEY_UNRESOLVED" {
            title: "The archive lacks a key",
            found: "A key id in the graph matches no keys in the archive.",
            means: "Signatures under that id were not checked. Other keys cannot stand in for it.",
            next: "Ask for the archive with every signer's and the sealer's keys.",
        }
        RequiresBlob = "REQUIRES_BLOB" {
            title: "Needs the blobs",
            found: "A file that the bundle names is not here, or it names none.",
            means: "The stated hashes of its frames and evidence bundles were not all compared with files.",
            next: "Ask for the bundle's payload files, and add them.",
        }
        RequiresBundle = "REQUIRES_BUNDLE" {
            title: "Needs the bundle",
            found: "The bundle that the report describes is not here.",
            means: "The report shows only what some key claimed.",
            next: "Add the bundle.",
        }
        RequiresData = "REQUIRES_DATA" {
            title: "Needs the data",
            found: "No file here has the hash that the receipt commits to.",
            means: "What the receipt is for was not checked. A file that differs by one byte counts as absent.",
            next: "Add the data exactly as it was attested.",
        }
        NoSignature = "NO_SIGNATURE" {
            title: "Nothing here is signed",
            found: "These files hold no signature that could be verified.",
            means: "Pinned keys can say nothing of who wrote them.",
            next: "Ask for a signed report of the bundle, or for a signed graph.",
        }
    }
}

codes! {
    /// A note on a replay graph or an H33 artifact.
    ReplayNote in Note {
        FormatIsAProposal = "format_is_a_proposal" {
            title: "This format is a proposal",
            found: "The replay graph format is defined by this project.",
            means: "H33 has not published its own, and has not endorsed this one.",
            next: "Read the format's page in the manual before producing it.",
        }
        ArchiveLayoutUnpublished = "archive_layout_unpublished" {
            title: "H33's archive layout is unpublished",
            found: "A file names h33-receipts-archive-v0.1.",
            means: "H33 has not published that layout, so the file was neither passed nor failed.",
            next: "Check it with H33's own tools.",
        }
        ArchiveNotUsed = "archive_not_used" {
            title: "An archive was not used",
            found: "A receipts archive is unreadable, or belongs to no graph here.",
            means: "It did not raise the ceiling. Any receipt in it for a node of this graph was still tested.",
            next: "Remove it, or check it with its own graph.",
        }
        ArchivesPooled = "archives_pooled" {
            title: "Several archives were read as one",
            found: "More than one archive belongs to this graph.",
            means: "A receipt or key in any of them counts, and so does a fault in any of them.",
            next: none,
        }
        CaseFieldsUnprotected = "case_fields_unprotected" {
            title: "What a case bundle's hashes leave unprotected",
            found: "A case bundle's chains hash only its receipts.",
            means: "Changing one time can turn an action without authority into one with it, and no check would fail.",
            next: "Compare the times, scopes and agents with a record kept elsewhere.",
        }
        ActionsWithoutSession = "actions_without_session" {
            title: "Some actions are in no chain",
            found: "An action names no session.",
            means: "Its hash was not checked, and it could be added or removed without trace.",
            next: "Ask the producer why it has no session.",
        }
        ChainsWithoutTip = "chains_without_tip" {
            title: "A governance chain has no tip",
            found: "No tip states the length and last hash of a chain of authority.",
            means: "A last event, such as a revocation, could have been dropped without trace.",
            next: "Ask for the bundle with its chain tips.",
        }
        ContentSavedAgain = "content_saved_again" {
            title: "A file seems to have been saved again",
            found: "A file misses a blob's or receipt's hash only by its line endings, encoding or layout.",
            means: "Editors, mail programs and checkouts do this. A hash covers exact bytes, so it was not accepted.",
            next: "Get the original file, for instance inside a zip.",
        }
        UnsignedCopyDiffers = "unsigned_copy_differs" {
            title: "A report's unsigned copy differs",
            found: "The readable part of a signed report contradicts its signed payload.",
            means: "Whoever reads the file by eye sees something that was not signed.",
            next: "Rely on the claim shown here, and ask where the file came from.",
        }
    }
}
