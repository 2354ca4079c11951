//! Properties of the evidence that the verdict does not reflect. They do not affect the verdict.

codes! {
    /// An observation shown beside the verdict.
    Flag in Flag {
        OutcomeNotAccepted = "outcome_not_accepted" {
            title: "The receiver did not accept a message",
            found: "The receiver recorded that it rejected, or could not handle, a message.",
            means: "The verdict is about whether the records agree, not about whether the message was acted on.",
            next: "Ask the receiver why, and what happened next.",
        }
        SequenceGap = "sequence_gap" {
            title: "Message numbers are missing",
            found: "One key's sent numbers in one case do not run from 1 without a gap.",
            means: "Those numbers were skipped or left out. A sender may also start from a higher number.",
            next: "Ask the sender for the messages with those numbers.",
        }
        ListedRecordAbsent = "listed_record_absent" {
            title: "A listed record is not here",
            found: "An agent's closing record lists a record that is in no pack, or is not a valid agent record.",
            means: "The agent says it made that record. It was not handed over, or it has a finding of its own.",
            next: "Settle any finding on that record first. If it is not here, ask the agent for it.",
        }
        PackReissued = "pack_reissued" {
            title: "A pack was issued again without a record",
            found: "Two packs of one case share a signer's records, and one lacks a record that the other holds.",
            means: "The agent signed that record. The files do not show why one issue of the pack leaves it out.",
            next: "Ask the sealer why the two issues differ.",
        }
        ChainLinkAbsent = "chain_link_absent" {
            title: "A record's predecessor is not here",
            found: "A chained record follows one that is in no pack.",
            means: "At least one record of the chain was not handed over.",
            next: "Ask the agent for the whole chain.",
        }
        RunAccountDiffers = "run_account_differs" {
            title: "A run's records differ from its runner's list",
            found: "A runner's closing record lists other records than the packs hold, is malformed, or is one of \
                several.",
            means: "A record of the run may have been left out, added or replaced after the run closed.",
            next: "Ask the runner's operator for every record that the closing record lists.",
        }
        AdapterChainGap = "adapter_chain_gap" {
            title: "A step of a run is not here",
            found: "A record written by a framework adapter, such as LangChain's, follows a step that is in no pack.",
            means: "The step was left out, or its record was never delivered for stamping.",
            next: "Ask the agent for the whole run.",
        }
        StoreRecordNotInPack = "store_record_not_in_pack" {
            title: "The log store holds a record that the packs leave out",
            found: "A log store holds a signed record of this case, by one of these agents, that is in no pack.",
            means: "The verdict does not cover that record. It was left out, or came too late for the pack.",
            next: "Ask the agent for a pack of the whole case.",
        }
        CaseFileDiffers = "case_file_differs" {
            title: "The case file differs from its index",
            found: "A file or pack that the case file's index lists is missing, or has other bytes.",
            means: "The case file changed after it was assembled. Saving a file again is enough to cause it. The \
                verdict covers only the packs that are here.",
            next: "Ask the assembler for the original case file.",
        }
        SealerNotSigner = "sealer_not_signer" {
            title: "Another key chose these records",
            found: "The pack presents itself as an agent's own, and its records were signed by another key.",
            means: "The records are as their signer wrote them. Someone else chose which of them you see.",
            next: "Ask the signer for a pack sealed with its own key.",
        }
        DeclarationHeadingDiffers = "declaration_heading_differs" {
            title: "A record falls outside its pack's heading",
            found: "A record's case, agent or time is not among those its pack declares.",
            means: "The heading does not describe everything under it.",
            next: "Go by the records, and ask the sealer about the heading.",
        }
        CaseIdsDiffer = "case_ids_differ" {
            title: "The sides filed a message under different cases",
            found: "A received record matches a sent one and names another case.",
            means: "The message is the same. A search by case would find only one side.",
            next: "Ask both sides which case it belongs to.",
        }
        ReceivedBeforeSent = "received_before_sent" {
            title: "A message is dated received before it was sent",
            found: "The receiver's time is more than five minutes before the sender's.",
            means: "Both dates cannot be right. A wrong clock is enough to cause it.",
            next: "Look up the witnesses, and ask both sides about their clocks.",
        }
        SignedOutsideInterval = "signed_outside_interval" {
            title: "A record's date is outside its stamp",
            found: "A record says it was signed more than five minutes outside its stamp's interval.",
            means: "The stamp does not support that date. A record sent late for stamping looks the same.",
            next: "Look up the witness, and ask the signer about the date.",
        }
        WitnessNotPublic = "witness_not_public" {
            title: "No known public record could confirm the time",
            found: "Production records are stamped under a kind of witness other than Arweave.",
            means: "The time cannot be confirmed by any look-up known here.",
            next: "Ask the sealer where that witness can be consulted.",
        }
        WitnessIdInvalid = "witness_id_invalid" {
            title: "A witness id is not a valid id",
            found: "An Arweave witness id is not 43 base64url characters, or another kind's id has characters that \
                are unsafe in a command.",
            means: "It cannot confirm the time. Such text could run as a command if pasted into a terminal.",
            next: "Do not copy it from the pack. Ask the sealer for a pack with the real id.",
        }
        AttestationWitnessDiffers = "attestation_witness_differs" {
            title: "An attestation is about another witness",
            found: "An operator attests a checkpoint's bytes in another transaction than the checkpoint names.",
            means: "The attestation says nothing about the named witness or its time. The same bytes may have been \
                published twice.",
            next: "Look up both transactions, and ask the exporter why they differ.",
        }
        PackAssertsFailure = "pack_asserts_failure" {
            title: "A pack is marked as failed by its maker",
            found: "The pack's own stated verdict is failed or malformed.",
            means: "The verdict here is recomputed and ignores that mark. Its maker may know something the files do \
                not show.",
            next: "Ask the sealer why it is marked so.",
        }
        PackWithoutHandoff = "pack_without_handoff" {
            title: "A pack shows no hand-off",
            found: "Every record of a pack was read, and none is a hand-off.",
            means: "It says nothing about any exchange with another agent.",
            next: "If you expected one, ask for a pack that covers it.",
        }
        DescribedFileAbsent = "described_file_absent" {
            title: "A described file is not here",
            found: "No file given has the hash that a message states for one.",
            means: "The verdict covers the description and not the file.",
            next: "Ask the sender or receiver for the file, and add it.",
        }
        ArchiveUnused = "archive_unused" {
            title: "An archive did not help",
            found: "A receipts archive is empty, or holds none of the content that is missing.",
            means: "The ceiling is the same as without it. It may belong to another case or agent.",
            next: "Ask the signer for the archive that covers these records.",
        }
        CommittedFileNotOpened = "committed_file_not_opened" {
            title: "A file was taken as content, not as evidence",
            found: "A record or message commits to a file that may be damaged evidence, and that cannot be read.",
            means: "It was matched by its hash. Any evidence in it was not checked.",
            next: "If it should be evidence, check it on its own to see the cause, and ask for an intact copy.",
        }
        PartMismatched = "part_mismatched" {
            title: "A file does not have its stated length",
            found: "A file given has the hash that a message states, and another length.",
            means: "No file can have both, so the message's description is wrong. A receiver that checked the file \
                would reject it.",
            next: "Ask the sender which file it meant, and the receiver which file it got.",
        }
        PartInlineMismatched = "part_inline_mismatched" {
            title: "A file inside a message contradicts its description",
            found: "A part carries a file's bytes, and states a hash or length that they do not have.",
            means: "Both sides signed those bytes. The hash or length beside them describes something else.",
            next: "Go by the bytes in the message, and ask the sender about the description.",
        }
        PartMalformedDescriptor = "part_malformed_descriptor" {
            title: "A file's description is unusable",
            found: "A file part has no bytes, and lacks a valid hash or length.",
            means: "No file can be checked against it.",
            next: "Ask the sender for the file, and do not treat it as checked.",
        }
        PartUrlNotCommitted = "part_url_not_committed" {
            title: "A message links to a file and does not sign it",
            found: "A part gives a file's URL in place of its bytes, or of its hash and length.",
            means: "Only the address is signed. The file behind it could change without trace.",
            next: "Ask both sides for their copies of the file, and compare them.",
        }
        PartsNotAnArray = "parts_not_an_array" {
            title: "A message's parts are not a list",
            found: "The message has a member named parts, and it is not an array.",
            means: "Any files described in it were not checked. The message may just use that name for something else.",
            next: "Read the message to see whether it describes files.",
        }
        MessageFileDiffers = "message_file_differs" {
            title: "The message given is not the one recorded",
            found: "Files came with a hand-off record, and none hashes to the message the record signs.",
            means: "If one of them is the message that travelled, it was altered, and a receiver would reject it. \
                Member order, number spelling and a byte order mark do not cause this.",
            next: "Add the right message or leave out unrelated files. Otherwise ask whoever carried the message.",
        }
        ConfirmationDiffers = "confirmation_differs" {
            title: "A confirmation differs from its attachment",
            found: "The two records match, and differ in protocol or in the message they reply to.",
            means: "Pairing ignores these fields. A sender that checks the confirmation would not accept it.",
            next: "Ask the receiver why it recorded other values.",
        }
    }
}

codes! {
    /// An observation that is common in honest evidence.
    Remark in Remark {
        StampedRecordsNotShown = "stamped_records_not_shown" {
            title: "The stamp covers more records than are here",
            found: "The packs hold some, not all, of one agent's records in a stamped interval.",
            means: "The rest may concern other cases.",
            next: "If it matters, ask the agent what the others are.",
        }
        PackExtended = "pack_extended" {
            title: "A later issue of a pack has more records",
            found: "Two packs of one case share a signer's records. One lacks only records dated after its own seal.",
            means: "The case went on after the first pack was made. Both dates are the agent's own.",
            next: "Check the later issue without the earlier one, or compare the two deliveries.",
        }
        SealerUnlinked = "sealer_unlinked" {
            title: "Nothing ties the sealing key to the agent",
            found: "A pack is sealed by a key other than the one that signed its records.",
            means: "Organisations often seal for their agents. A stranger can claim to be one.",
            next: "Ask the agent whether that key is its organisation's.",
        }
        OneOrganisation = "one_organisation" {
            title: "Both sides used one account",
            found: "The stamps on both sides of a message name the same organisation.",
            means: "The two agents may not be independent of each other.",
            next: "If independence matters, ask who runs each agent.",
        }
        FileNotVouchedFor = "file_not_vouched_for" {
            title: "The verdict does not cover a file",
            found: "A file given has a hash that no record or disclosed message commits to.",
            means: "Nothing here vouches for it. It may differ from a described file, or be described by a withheld \
                message.",
            next: "Do not treat it as checked.",
        }
    }
}
