//! Why a check was not performed, or the ceiling is no higher.

codes! {
    /// A reason that any kind of evidence may give.
    Reason in Reason {
        RequiresReceiptPayload = "REQUIRES_RECEIPT_PAYLOAD" {
            title: "Needs the receipts archive",
            found: "The content that these records commit to is not here.",
            means: "Their hashes could not be recomputed. That is no sign of a fault.",
            next: "Add the receipts archive. For Sanning packs, that is the agent's log store or logs folder.",
        }
        RequiresFile = "REQUIRES_FILE" {
            title: "Needs a described file",
            found: "A file that a message describes is not here.",
            means: "The message was checked and the file was not. A file that differs by one byte counts as absent.",
            next: "Ask the sender or receiver for the file, and add it.",
        }
        RequiresRecordBytes = "REQUIRES_RECORD_BYTES" {
            title: "Needs a record's bytes",
            found: "A record travels as an envelope alone.",
            means: "Its signature was checked. What it says is unknown.",
            next: "Ask the signer for the pack with that record's bytes.",
        }
        RequiresCounterpart = "REQUIRES_COUNTERPART" {
            title: "Needs the other side",
            found: "A hand-off has no other side here, or no single one.",
            means: "One side's record is only its own word.",
            next: "Ask the named key's holder for a pack that covers this case.",
        }
        RequiresDeclaration = "REQUIRES_DECLARATION" {
            title: "Needs a declaration",
            found: "No readable declaration says what these records are and which belong here.",
            means: "A record could have been left out without trace.",
            next: "Ask the agent for a pack with a declaration of version 2 or later.",
        }
        RequiresWitnessedStamp = "REQUIRES_WITNESSED_STAMP" {
            title: "Needs a witnessed stamp",
            found: "Some records have no stamp that names a witness.",
            means: "Nobody could confirm when they existed.",
            next: "Ask for a pack made after the records were stamped and witnessed.",
        }
        RequiresRecords = "REQUIRES_RECORDS" {
            title: "Needs more records",
            found: "A bundle holds no records, or not the number that its checkpoint counts.",
            means: "What is not here was not checked.",
            next: "Ask for a pack with every record of the period.",
        }
        RequiresListedRecords = "REQUIRES_LISTED_RECORDS" {
            title: "Needs the records that a run lists",
            found: "A closing record lists records that are not here.",
            means: "The agent says that it made them. What they record is unknown.",
            next: "Ask the signer for a pack with the whole run.",
        }
        VersionNotKnown = "VERSION_NOT_KNOWN" {
            title: "A later version of the record format",
            found: "Some records name a version of sanning.agent that is not known here.",
            means: "Their signatures were checked and their fields were not. That is no sign of a fault.",
            next: "Check them with a verifier that knows that version.",
        }
        RequiresLogFile = "REQUIRES_LOG_FILE" {
            title: "Needs the logs folder",
            found: "Some content is only inside the sealed body, and Sanning's case reading looks for it in logs/.",
            means: "That content was checked and matches. The pack still grades incomplete.",
            next: "Add the pack's logs folder or the agent's log store.",
        }
        NoContentCommitment = "NO_CONTENT_COMMITMENT" {
            title: "A record commits to no content",
            found: "A record signs no hash that content could be compared with.",
            means: "No file can complete that record.",
            next: "Ask the signer why the record has no usable content hash.",
        }
        PartNotVerifiable = "PART_NOT_VERIFIABLE" {
            title: "A file part cannot be recomputed",
            found: "A message names a file without a usable hash and length, or its parts cannot be read.",
            means: "The message is as it was signed. No file that you add could be tied to that part.",
            next: "Ask the sender to describe each file by its hash and length.",
        }
        MessageTooLarge = "MESSAGE_TOO_LARGE" {
            title: "A message is too large to open",
            found: "A message hashes right and is over 128 MiB, so it was not searched for the files it describes.",
            means: "Any such files were not checked.",
            next: "Compare those files with the message by other means.",
        }
        FormatNotRead = "FORMAT_NOT_READ" {
            title: "A format that is not read",
            found: "Part of the evidence is of a type that is not read here.",
            means: "That part was neither passed nor failed.",
            next: "Check it on its own, or ask for it as an evidence pack.",
        }
        PrerequisiteFailed = "PREREQUISITE_FAILED" {
            title: "An earlier check failed",
            found: "An earlier check failed, so this one could not run.",
            means: "No further file would cure it.",
            next: "Settle the failure first.",
        }
        NothingToCheck = "NOTHING_TO_CHECK" {
            title: "Nothing to check",
            found: "These files hold nothing that this check applies to.",
            means: "A check over nothing has not passed.",
            next: "If you expected something here, ask why it is missing.",
        }
        NoTrustedKeys = "NO_TRUSTED_KEYS" {
            title: "No keys were pinned",
            found: "You pinned no keys, so who holds any key here is not known.",
            means: "Anyone can make evidence that passes under keys of their own.",
            next: "Get each party's public key by another route, and pin them all.",
        }
        SealerNotPinned = "SEALER_NOT_PINNED" {
            title: "A one-time key sealed a pack",
            found: "Every signer is among the keys you pinned. A pack with no declaration is sealed by another key.",
            means: "Sanning's SDK seals under a one-time key when it is not given the agent's. Anyone else could \
                have done the same, with any choice of the records.",
            next: "Ask the agent for a pack with a declaration, sealed under its own key.",
        }
        RequiresPublicRecord = "REQUIRES_PUBLIC_RECORD" {
            title: "Needs a public record",
            found: "Only an outside record could confirm this, and it was not looked up.",
            means: "A look-up would tell a third party which evidence you are reading.",
            next: "Make the look-up yourself if the time matters.",
        }
        WitnessNotObtained = "WITNESS_NOT_OBTAINED" {
            title: "A witness was not obtained",
            found: "No gateway or witness file supplied the bytes for some stamps.",
            means: "This does not show that a stamp is false. Its transaction may be pending, or of a kind that cannot \
                be looked up.",
            next: "Try another gateway, or try later. If the witness stays absent, ask the pack's issuer why.",
        }
        BeyondTheFiles = "BEYOND_THE_FILES" {
            title: "No file can show this",
            found: "No set of files can show that nothing was left out.",
            means: "The verdict covers what is here and no more.",
            next: "Ask each party separately for everything it holds.",
        }
    }
}
