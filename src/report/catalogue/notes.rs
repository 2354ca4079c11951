//! Notes on a Sanning case. They do not affect the verdict.

codes! {
    /// A note on a Sanning case.
    CaseNote in Note {
        ContentWithheldByDeclaration = "content_withheld_by_declaration" {
            title: "Content is withheld by declaration",
            found: "The pack's signed declaration withholds the content of some records.",
            means: "Withholding is allowed. Such content is checked only if another file supplies it.",
            next: "If content that matters is still missing, ask for it and add it beside the pack.",
        }
        CoSignaturesPresent = "co_signatures_present" {
            title: "Co-signatures were not checked",
            found: "The wrapper carries co-signatures.",
            means: "They are outside the seal, so anyone could have added them.",
            next: "Do not count them as endorsements.",
        }
        DeclarationClaimUnchecked = "declaration_claim_unchecked" {
            title: "Part of a declaration could not be checked",
            found: "The declaration gives a role, side or chain link to a record whose bytes are withheld.",
            means: "That claim was neither confirmed nor contradicted.",
            next: "Ask for the record's bytes.",
        }
        OtherDeclaration = "other_declaration" {
            title: "A record holds another declaration",
            found: "A record's content is, or may be, a declaration other than this pack's own.",
            means: "It describes some other pack. Only the declaration in the body was compared with this one.",
            next: "If it matters, ask for the pack it describes.",
        }
        OtherCasesLeftOut = "other_cases_left_out" {
            title: "Other cases are left out",
            found: "One case was selected, and the files hold others.",
            means: "The verdict covers only the packs that are linked to the selected case.",
            next: "Check the files without selecting a case to see them all.",
        }
        DuplicatePack = "duplicate_pack" {
            title: "A pack was given more than once",
            found: "Two files hold the same bundle.",
            means: "It counts once, with their log files merged.",
            next: none,
        }
        DuplicateRecord = "duplicate_record" {
            title: "A record was given more than once",
            found: "A record dropped on its own is already in a pack, or in another file.",
            means: "It counts once.",
            next: none,
        }
        CompletedFromArchive = "completed_from_archive" {
            title: "Content was taken from outside the pack",
            found: "Files found elsewhere hash to what some records commit to.",
            means: "They stand in for the missing logs. Where they came from does not matter, since the signed hash \
                vouches for them.",
            next: none,
        }
        ArchiveFileDiffers = "archive_file_differs" {
            title: "An archive file is not what its name says",
            found: "A file is named for content that a record needs, and it has another hash.",
            means: "It was not used. The file is unsigned, so this says nothing against the signer.",
            next: "Get that file again from the log store.",
        }
        ExportGradedBySource = "export_graded_by_source" {
            title: "An export was graded by its source",
            found: "The export's source bundle, checked on its own, has a worse verdict than the export.",
            means: "Wrapping a pack cannot improve it, so the source's verdict stands.",
            next: "Read the findings on the source.",
        }
        CaseIndexUnreadable = "case_index_unreadable" {
            title: "The case file's index cannot be read",
            found: "contents.json is not a readable index.",
            means: "The index is unsigned. The packs were found and checked without it.",
            next: "If you need the list, ask for the case file again.",
        }
        CaseIndexPackMissing = "case_index_pack_missing" {
            title: "A listed pack is missing",
            found: "The case file's index lists a pack that is not in it.",
            means: "The index is unsigned, and the verdict covers only the packs that are here.",
            next: "Ask the assembler for that pack.",
        }
        CaseIndexPackUnlisted = "case_index_pack_unlisted" {
            title: "A pack is not in the index",
            found: "The case file holds a pack that its index does not list.",
            means: "It was checked like any other. It may have been added later.",
            next: "Ask the assembler whether it belongs.",
        }
        CaseIndexFileMissing = "case_index_file_missing" {
            title: "A listed file is missing",
            found: "The case file's index lists a file that is not in it.",
            means: "The index is unsigned and moves no verdict.",
            next: "Ask the assembler for that file.",
        }
        CaseIndexFileUnlisted = "case_index_file_unlisted" {
            title: "A file is not in the index",
            found: "The case file holds a file that its index does not list.",
            means: "It may have been added later.",
            next: "Ask the assembler whether it belongs.",
        }
        CaseIndexFileDiffers = "case_index_file_differs" {
            title: "A file differs from the index",
            found: "A file's SHA-256 is not the one the index lists.",
            means: "The file or the index changed after assembly. Saving a JSON file again is enough to cause it.",
            next: "Ask the assembler for the original.",
        }
        CaseIndexNamesAbsent = "case_index_names_absent" {
            title: "The index says a pack is absent",
            found: "The assembler notes a pack that it could not include.",
            means: "That is the assembler's unsigned word.",
            next: "Ask that agent for its pack.",
        }
    }
}
