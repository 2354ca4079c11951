//! The exceptions of Sanning's case reading, and the causes of a pack's grade.

finding_codes! {
    /// An exception of Sanning's case reading.
    SanningFinding {
        PairFailed = "pair_failed" {
            effect: Failed,
            title: "The two sides do not agree",
            found: "A hand-off record and a record that could be its other side differ in message, number or keys.",
            means: "These two records do not describe one hand-off. That does not show which side changed anything, \
                or why. When several records could be the other side, one that belongs to another message is enough \
                to cause it.",
            next: "Look at the ledger first. For a message with no exact match, ask whoever carried it between the \
                two agents.",
        }
        CounterpartAmbiguous = "counterpart_ambiguous" {
            effect: Incomplete,
            title: "More than one record could be the other side",
            found: "The named key signed several records that could answer this one. Each was checked, and the worst \
                counts.",
            means: "Sanning's rule never picks the best candidate, because an honest record could then hide an \
                altered one. So honest traffic can fail too: one message to several recipients, a redelivery, or two \
                cases at once.",
            next: "See whether every record has an exact match. Ask about those that have none. If all have one, ask \
                for packs that cover one case and one counterparty each.",
        }
        CounterpartAbsent = "counterpart_absent" {
            effect: Incomplete,
            title: "The other side is not here",
            found: "No record here can be the other side of this hand-off. Any candidate already matches another \
                message.",
            means: "One side's word stands alone. The message may have been lost, or the other side's record may \
                simply not have been handed over.",
            next: "Ask the holder of the named key for a pack that covers this message.",
        }
        CounterpartAbsentFromCounterpartyRecords = "counterpart_absent_from_counterparty_records" {
            effect: Incomplete,
            title: "The other side's pack does not show this message",
            found: "The named key sealed a pack that is here, and that pack has no readable record that could answer \
                this one.",
            means: "The message may never have arrived, or the pack may cover another period or leave it out. The \
                records do not show which.",
            next: "Ask the holder of the named key whether it has a record of this message.",
        }
        CounterpartAbsentSignerUnknown = "counterpart_absent_signer_unknown" {
            effect: Incomplete,
            title: "The other side may be in a pack that could not be read",
            found: "No record here answers this one, and one pack could not be tied to any key.",
            means: "That pack may or may not be the other side's. None of its records were read.",
            next: "Get a sound copy of the unread pack, then check again.",
        }
        CounterpartMalformed = "counterpart_malformed" {
            effect: Incomplete,
            title: "A record that could be the other side is malformed",
            found: "This record is well formed, and one of its candidates breaks the rules for hand-off records.",
            means: "What this record pairs with cannot be settled. It is no fault of this record.",
            next: "Ask the holder of the named key about its malformed record.",
        }
        RecordMalformed = "record_malformed" {
            effect: Malformed,
            title: "A hand-off record breaks the field rules",
            found: "The record is signed and presents itself as a hand-off, but a field is missing or has a value the \
                format forbids.",
            means: "It cannot be paired. The signer wrote it this way, so it was not changed afterwards.",
            next: "Ask the signer which software wrote it.",
        }
        RecordUnclaimedByItsPack = "record_unclaimed_by_its_pack" {
            effect: Incomplete,
            title: "A record is in no declared hand-off",
            found: "The pack has a version 1 declaration, and no hand-off it declares names this record.",
            means: "Version 1 cannot mark a record as a mere step, so it is unclear whether the record was meant to \
                be handed over.",
            next: "Ask for the pack again with a version 2 or later declaration.",
        }
        RecordBytesWithheld = "record_bytes_withheld" {
            effect: Incomplete,
            title: "A record travels as an envelope alone",
            found: "The signed envelope is here without the record it commits to.",
            means: "Something was signed, and nothing here says what. It may or may not be a hand-off.",
            next: "Ask the signer for the pack with this record's bytes.",
        }
        RecordBytesUnreadable = "record_bytes_unreadable" {
            effect: Malformed,
            title: "A record cannot be read",
            found: "The record's bytes match what was signed, and they are not a strict JSON object.",
            means: "The signer signed these bytes, so they were not changed afterwards. Nothing can be read from \
                them.",
            next: "Ask the signer which software wrote it.",
        }
        RecordProfileQuarantined = "record_profile_quarantined" {
            effect: Incomplete,
            title: "A record uses a profile that is not admitted",
            found: "The record is signed under a profile that Sanning's case reading sets aside.",
            means: "The record was not read. Its pack grades failed, because the envelope's version is not accepted.",
            next: "Ask for the evidence under an accepted profile.",
        }
        RecordEnvelopeDoesNotVerify = "record_envelope_does_not_verify" {
            effect: Failed,
            title: "A record's signature or bytes do not hold",
            found: "The record's envelope is not well formed, its signature fails, or the record's bytes are not the \
                ones signed.",
            means: "The record cannot be tied to the key it names, so it was not paired. It was already like this \
                when the pack was sealed.",
            next: "Ask the pack's sealer where the record came from, and the named signer for its own copy.",
        }
        RecordDoesNotVerifyInItsPack = "record_does_not_verify_in_its_pack" {
            effect: Failed,
            title: "A record is not shown to be under its stamp",
            found: "The record's signature holds, and its inclusion proof or its entry in the pack does not.",
            means: "The signer did sign it, and it was still paired. Nothing shows that it existed when the stamp was \
                made.",
            next: "Ask the pack's sealer to export the pack again.",
        }
        RecordContentMismatch = "record_content_mismatch" {
            effect: Failed,
            title: "Sealed content is not what the record commits to",
            found: "Content inside the sealed pack does not hash to the value its record signs.",
            means: "The sealer put its signature over content that the record does not vouch for. The record itself \
                was still paired.",
            next: "Ask the pack's sealer for the content the record commits to.",
        }
        RecordContentDependent = "record_content_dependent" {
            effect: Incomplete,
            title: "A log file is not what the record commits to",
            found: "The file in logs/ for this record does not hash to the value the record signs.",
            means: "Log files are unsigned and anyone who handled the pack could have changed one, so this says \
                nothing against the signer. Do not rely on that file.",
            next: "Get the log file again from the pack's holder.",
        }
        PackBundleContentDependent = "pack_bundle_content_dependent" {
            effect: Incomplete,
            title: "A pack fails only together with its log files",
            found: "The sealed part of the pack passes, and at least one unsigned log file beside it does not match.",
            means: "The fault lies with the files beside the pack, not with anything signed.",
            next: "Get the pack again from its holder, with its logs untouched.",
        }
        PackDoesNotVerify = "pack_does_not_verify" {
            effect: Failed,
            title: "A pack's seal does not hold",
            found: "The pack's signature or body hash fails, or its wrapper is of a form that cannot be checked.",
            means: "Nothing in the pack can be tied to the key it names, so none of its records were read. This does \
                not show who changed it.",
            next: "Get the pack again, directly from its sealer.",
        }
        PackKeyUnreadable = "pack_key_unreadable" {
            effect: Incomplete,
            title: "A pack names no readable key",
            found: "The file has no public key of 64 hex digits where a pack states its sealer.",
            means: "Who sealed it is unknown and none of its records were read. It may not be an evidence pack at \
                all.",
            next: "Check that this is the right file, and get it again from its holder.",
        }
        PackGradeNotVerified = "pack_grade_not_verified" {
            effect: Incomplete,
            title: "A pack does not grade verified",
            found: "Taken alone, this pack has a grade other than verified.",
            means: "The grade counts towards the verdict as it stands. The causes and the other findings on this pack \
                say why.",
            next: "Settle the causes listed, then check again.",
        }
        PackDeclarationDeviates = "pack_declaration_deviates" {
            effect: Failed,
            title: "A pack does not hold what it declares",
            found: "The pack's signed declaration and its signed contents disagree.",
            means: "The sealer signed both, so this did not happen in transit. It does not show whether the \
                difference was meant.",
            next: "Ask the pack's sealer to explain each deviation.",
        }
        PackDeclarationContentDependent = "pack_declaration_content_dependent" {
            effect: Incomplete,
            title: "The log files do not match the declaration",
            found: "A log declared disclosed is missing, or a log declared withheld is present.",
            means: "Log files are unsigned, so this can happen in transit. The signed part agrees with itself.",
            next: "Ask the pack's holder for the pack with exactly the logs it declares.",
        }
        PackDeclarationUnreadable = "pack_declaration_unreadable" {
            effect: Incomplete,
            title: "A pack's declaration cannot be read",
            found: "The pack has a declaration of a version this verifier does not know.",
            means: "Whether the pack holds all it should cannot be settled. Its records were still checked.",
            next: "Ask for the pack with a declaration of version 1, 2 or 3.",
        }
        PackUndeclared = "pack_undeclared" {
            effect: Partial,
            title: "A pack does not say what it holds",
            found: "The pack carries no declaration.",
            means: "A record could have been left out without trace. This lowers the verdict only when the files hold \
                a hand-off.",
            next: "Ask the agent for a pack sealed with its own key and a declaration.",
        }
        PackBodyTypeUnknown = "pack_body_type_unknown" {
            effect: Incomplete,
            title: "A pack's body is not read in a case",
            found: "The seal holds, over a type of body from which a case reading takes no records.",
            means: "Whatever it holds was not paired. Exports and stamp traces are of this kind.",
            next: "Check an export or stamp trace on its own. For a hand-off, ask for the agent's evidence pack.",
        }
        PackHoldsNoRecords = "pack_holds_no_records" {
            effect: Incomplete,
            title: "A pack holds no records",
            found: "The pack's list of records is empty.",
            means: "It is evidence of no event.",
            next: "Ask for a pack that covers the period in question.",
        }
        RecordOutsidePack = "record_outside_pack" {
            effect: Partial,
            title: "A record is in no pack",
            found: "A hand-off record was given on its own, beside packs that do not hold it.",
            means: "It was paired like any other. It has no stamp and no declaration, so it counts as partial. This \
                finding is this verifier's own: Sanning's does not read such a file.",
            next: "Ask its signer for a pack that holds it.",
        }
        AttachmentInvalid = "attachment_invalid" {
            effect: Failed,
            title: "What came with a hand-off record does not verify",
            found: "An attached run record fails, the message sent with the record is not the signed JSON object, or \
                the record is presented as the other side's.",
            means: "Sanning's SDK would reject this delivery. Anyone who carried it could have changed it. This \
                finding is this verifier's own: Sanning's does not read such a file.",
            next: "Ask the sender for the attachment and the message as they were sent.",
        }
        CaseHoldsNoPacks = "case_holds_no_packs" {
            effect: Partial,
            title: "There is no pack to read",
            found: "The reading was given no packs.",
            means: "Only Sanning's own verifier reports this code. handoff-check refuses such files before any verdict, \
                as no_evidence.",
            next: "Add at least one evidence pack.",
        }
    }
}

codes! {
    /// Why a pack's grade is not `verified`.
    #[derive(borsh::BorshSerialize, borsh::BorshDeserialize)]
    GradeCause in Cause {
        DeclarationDeviation = "declaration_deviation" {
            title: "The pack deviates from its declaration",
            found: "The signed declaration and the signed contents disagree.",
            means: "The pack grades failed.",
            next: "Ask the pack's sealer to explain each deviation.",
        }
        DeclarationContentDependent = "declaration_content_dependent" {
            title: "The log files contradict the declaration",
            found: "The unsigned logs are not the ones the declaration says were disclosed.",
            means: "The pack grades incomplete. The signer is not blamed for unsigned files.",
            next: "Ask for the pack with exactly the logs it declares.",
        }
        RecordsOmitted = "records_omitted" {
            title: "A checkpoint covers more records than are here",
            found: "The pack presents fewer records than a signed checkpoint counts.",
            means: "Some records under that checkpoint were left out. They may concern other matters.",
            next: "Ask for the remaining records.",
        }
        RecordsSurplus = "records_surplus" {
            title: "More records than a checkpoint covers",
            found: "The pack presents more records under a checkpoint than it counts.",
            means: "At least one record is repeated or does not belong there.",
            next: "Ask the pack's sealer to export the pack again.",
        }
        LeafCountUnreadable = "leaf_count_unreadable" {
            title: "A checkpoint's count cannot be read",
            found: "A checkpoint has no readable signed count of its records.",
            means: "Whether records were left out cannot be settled.",
            next: "Ask the pack's sealer to export the pack again.",
        }
        NoDisclosure = "no_disclosure" {
            title: "No content came with the pack",
            found: "None of the pack's records has its log file.",
            means: "Signatures were checked and content was not.",
            next: "Add the pack's logs folder or the agent's log store.",
        }
        MissingDisclosure = "missing_disclosure" {
            title: "Some content did not come with the pack",
            found: "Some records have no log file and are not declared withheld.",
            means: "Their signatures were checked and their content was not.",
            next: "Add the missing logs or the agent's log store.",
        }
        UnreadableDisclosure = "unreadable_disclosure" {
            title: "A record's log cannot be named",
            found: "A record has no id that could be the name of its log file.",
            means: "Its content cannot be looked up.",
            next: "Ask the pack's sealer to export the pack again.",
        }
        UnaccountedDisclosure = "unaccounted_disclosure" {
            title: "A log file belongs to no record",
            found: "The logs folder holds a JSON file named for no record of the pack.",
            means: "The file is unsigned and nothing vouches for it. It may be a stray, or the log of a record that \
                was left out.",
            next: "Ask the pack's holder what the file is.",
        }
    }
}
