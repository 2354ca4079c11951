//! The particular faults behind a finding on a Sanning pack.

codes! {
    /// A fault in a bundle. Sanning's verifier reports these as sentences, so this project defines the codes.
    BundleFault in Cause {
        WrapperUnsupported = "wrapper_unsupported" {
            title: "The wrapper is of an unsupported form",
            found: "The wrapper's version or signature algorithm is unknown, a required member is missing, or it \
                nests too deep.",
            means: "The seal could not be tested. A newer verifier may be able to read a newer version.",
            next: "Ask for a sanning.evidence/v1 pack with its body inline.",
        }
        BodyHashDiffers = "body_hash_differs" {
            title: "The body is not the one sealed",
            found: "The body does not hash to the value the wrapper states.",
            means: "The body or the hash changed after sealing. Reformatting the JSON cannot cause this.",
            next: "Get the pack again, directly from its sealer.",
        }
        SealSignatureInvalid = "seal_signature_invalid" {
            title: "The wrapper's signature fails",
            found: "The signature does not verify under the key the wrapper names.",
            means: "Something sealed has changed since, or that key did not sign it.",
            next: "Get the pack again, directly from its sealer.",
        }
        BodyMalformed = "body_malformed" {
            title: "The sealed pack is not well formed",
            found: "The seal holds, and the pack's date or the shape of its body breaks the format.",
            means: "The sealer signed it this way. No record was read.",
            next: "Ask the sealer which software wrote it.",
        }
        StampInvalid = "stamp_invalid" {
            title: "A stamp does not agree with itself",
            found: "A stamp's bytes, reference, fields or ranges break the format.",
            means: "Records cannot be tied to a time through this stamp.",
            next: "Ask the pack's sealer to export the pack again.",
        }
        StampUnwitnessed = "stamp_unwitnessed" {
            title: "A stamp names no witness",
            found: "A stamp has no reference to a public record.",
            means: "Nothing is wrong with it, but nobody could confirm its time. A new stamp is often in this state \
                for a while.",
            next: "Ask for the pack again once the stamp is witnessed.",
        }
        CheckpointInvalid = "checkpoint_invalid" {
            title: "A checkpoint does not hold",
            found: "A checkpoint's signature, reference, root or count does not match its signed record.",
            means: "Records cannot be tied to this checkpoint.",
            next: "Ask the pack's sealer to export the pack again.",
        }
        EnvelopeMalformed = "envelope_malformed" {
            title: "An envelope breaks the format",
            found: "A field of the envelope is missing or has a value the format forbids, or its version is not \
                accepted.",
            means: "The record is not accepted, whatever its signature.",
            next: "Ask the signer which software wrote it.",
        }
        EnvelopeSignatureInvalid = "envelope_signature_invalid" {
            title: "An envelope's signature fails",
            found: "The signature does not verify under the key the envelope names.",
            means: "The envelope changed after signing, or that key did not sign it.",
            next: "Ask the named signer for its own copy.",
        }
        PayloadHashDiffers = "payload_hash_differs" {
            title: "A record is not the one signed",
            found: "The record's bytes do not hash to the value its envelope signs.",
            means: "The record changed after signing.",
            next: "Ask the named signer for its own copy.",
        }
        EntryMalformed = "entry_malformed" {
            title: "A pack's entry breaks the format",
            found: "The entry's record bytes are not hex or repeat a member, or it uses a retired field name.",
            means: "Readers could disagree on what the record says, so it is not accepted.",
            next: "Ask the pack's sealer which software wrote it.",
        }
        InclusionInvalid = "inclusion_invalid" {
            title: "An inclusion proof fails",
            found: "The proof is missing, names no sound stamp or checkpoint, or does not lead to its root.",
            means: "The record is not shown to be among those stamped.",
            next: "Ask the pack's sealer to export the pack again.",
        }
        ContentHashDiffers = "content_hash_differs" {
            title: "Content is not what was committed to",
            found: "The content does not hash to the value its record signs.",
            means: "These bytes are not the ones the signer recorded.",
            next: "Get the content again from the signer's log store.",
        }
        ExportMalformed = "export_malformed" {
            title: "An export is not well formed",
            found: "The export lacks a required member, or an attestation cannot be read.",
            means: "The exporter signed it this way. It cannot be checked.",
            next: "Ask the exporter which software wrote it.",
        }
        ExportSourceDiffers = "export_source_differs" {
            title: "An export's source is not the one it names",
            found: "The source bundle does not hash to the value the export states.",
            means: "The export does not describe the bundle it carries.",
            next: "Ask the exporter for the original bundle.",
        }
        ExportVerdictDiffers = "export_verdict_differs" {
            title: "An export's stored verdict is not what recomputes",
            found: "Checking the source again gives other results than the export records.",
            means: "The stored verdict must not be relied on.",
            next: "Ask the exporter to export it again.",
        }
        AttestationInvalid = "attestation_invalid" {
            title: "An operator's attestation fails",
            found: "Its signature fails, its key is not the operator's, or it is about other bytes than the \
                checkpoint.",
            means: "It lends the checkpoint no support. The records are checked separately.",
            next: "Ask the exporter for the attestation as the operator issued it.",
        }
    }
}

codes! {
    /// A way in which a pack and its declaration disagree.
    Deviation in Cause {
        DeclarationMalformed = "declaration_malformed" {
            title: "The declaration breaks the format",
            found: "A member of the declaration is missing, repeated or of the wrong form.",
            means: "Nothing else was compared with it.",
            next: "Ask the sealer which software wrote it.",
        }
        DeclaredAbsent = "declared_absent" {
            title: "A declared record is not in the pack",
            found: "The declaration lists a record that the pack does not hold.",
            means: "The pack was sealed without it.",
            next: "Ask the sealer for that record.",
        }
        UndeclaredPresent = "undeclared_present" {
            title: "A record is not declared",
            found: "The pack holds a record that its declaration does not list.",
            means: "The sealer's own list does not account for it.",
            next: "Ask the sealer why it is there.",
        }
        WithheldButDisclosed = "withheld_but_disclosed" {
            title: "Withheld content is in the pack",
            found: "A record is declared withheld, and its content is inside the sealed body.",
            means: "The declaration is untrue, and content may have been disclosed by mistake.",
            next: "Tell the sealer.",
        }
        DuplicateEventId = "duplicate_event_id" {
            title: "Two records share an id",
            found: "The pack holds more than one record with this id.",
            means: "The declaration cannot say which it means.",
            next: "Ask the sealer to export the pack again.",
        }
        PairRecordUndeclared = "pair_record_undeclared" {
            title: "A declared hand-off names an undeclared record",
            found: "One side of a declared hand-off is not in the declaration's list of records.",
            means: "The pack claims a hand-off side that it does not present.",
            next: "Ask the sealer for that record.",
        }
        PairRecordNotAHandoff = "pair_record_not_a_handoff" {
            title: "A declared hand-off names the wrong kind of record",
            found: "The record named is not a well-formed hand-off record of that side.",
            means: "The pack's claim of a hand-off is not borne out by the record.",
            next: "Ask the sealer to explain the declaration.",
        }
        RoleHandoffUnclaimed = "role_handoff_unclaimed" {
            title: "A record declared a hand-off is in none",
            found: "The record has the role handoff, and no declared hand-off names it.",
            means: "The declaration contradicts itself.",
            next: "Ask the sealer to explain the declaration.",
        }
        RoleStepClaimed = "role_step_claimed" {
            title: "A record declared a step is in a hand-off",
            found: "The record has the role step, and a declared hand-off names it.",
            means: "The declaration contradicts itself.",
            next: "Ask the sealer to explain the declaration.",
        }
        RoleStepGoverned = "role_step_governed" {
            title: "A hand-off record is declared a step",
            found: "The record has the role step, and it is a hand-off record.",
            means: "A reader of the declaration alone would miss this hand-off. It was still paired.",
            next: "Ask the sealer to explain the declaration.",
        }
        RoleStepUnreadable = "role_step_unreadable" {
            title: "A record declared a step cannot be read",
            found: "The record has the role step, and its bytes are not a strict JSON object.",
            means: "That it is only a step cannot be confirmed.",
            next: "Ask the signer which software wrote it.",
        }
        ChainSecondRoot = "chain_second_root" {
            title: "A chain starts twice",
            found: "A chain declared complete has more than one first record.",
            means: "It is not one unbroken chain.",
            next: "Ask the sealer whether the agent restarted.",
        }
        ChainFork = "chain_fork" {
            title: "A chain forks",
            found: "Two records of a chain declared complete follow the same record.",
            means: "The chain has no single order.",
            next: "Ask the sealer to explain both branches.",
        }
        ChainLinkDangling = "chain_link_dangling" {
            title: "A chain has a missing link",
            found: "A record of a chain declared complete follows one that is not in the pack.",
            means: "At least one record was left out.",
            next: "Ask the sealer for the missing record.",
        }
        ChainClaimedAbsent = "chain_claimed_absent" {
            title: "A declared chain is not in the pack",
            found: "The declaration names a chain of which the pack holds no record.",
            means: "The pack claims more than it presents.",
            next: "Ask the sealer for that chain's records.",
        }
        ContentDependentWithholding = "content_dependent_withholding" {
            title: "A log declared disclosed is missing",
            found: "The declaration says this record's content is disclosed, and none came with it.",
            means: "The file may have been lost in transit.",
            next: "Add the log file or the agent's log store.",
        }
        ContentDependentDisclosure = "content_dependent_disclosure" {
            title: "A log declared withheld is present",
            found: "The declaration says this record's content is withheld, and the logs folder has a file for it.",
            means: "Someone may have added the file later. The signer is not blamed for it.",
            next: "Move the file out of the logs folder and add it beside the pack.",
        }
    }
}
