//! Refusals, and notes on packaging.

codes! {
    /// Why files were given no verdict.
    RefusalCode in Refusal {
        NoEvidence = "no_evidence" {
            title: "No evidence was found",
            found: "None of the files is evidence of a kind that is read here.",
            means: "Nothing was checked.",
            next: "Add the evidence packs or the replay bundle.",
        }
        MixedFamilies = "mixed_families" {
            title: "The files are of unrelated kinds",
            found: "The files hold more than one of: Sanning evidence, a replay graph, an H33 artifact.",
            means: "They have separate verdicts, so neither was given one.",
            next: "Check each kind on its own.",
        }
        SeveralBundles = "several_bundles" {
            title: "More than one replay bundle was given",
            found: "The files hold different replay graphs or H33 artifacts that do not belong together.",
            means: "Each has its own verdict, so none was given one.",
            next: "Check one at a time, each with its own archive.",
        }
        BundleMissing = "bundle_missing" {
            title: "An archive was given without its evidence",
            found: "The files are a receipts archive or logs, and no bundle or pack came with them.",
            means: "Nothing was checked, since an archive has no meaning alone.",
            next: "Add the replay bundle or the evidence packs that it goes with.",
        }
        SavedReport = "saved_report" {
            title: "A saved report was given without its evidence",
            found: "The files are a report that this program saved, and no evidence came with it.",
            means: "There is no verdict. A saved report is not signed, and anyone can edit one.",
            next: "Add the files that it lists, and give the report as the baseline.",
        }
        InvalidBaseline = "invalid_baseline" {
            title: "The baseline is not a saved report",
            found: "The file given as the baseline is not a complete JSON or HTML report of this program.",
            means: "Nothing was checked.",
            next: "Give the report as it was saved. A printout or a PDF cannot be read.",
        }
        EmptyFile = "empty_file" {
            title: "A file is empty",
            found: "A file named as an archive or a bundle has no bytes.",
            means: "Nothing was checked. It says nothing about the evidence or its signer.",
            next: "Download it again, or ask the sender for a new copy.",
        }
        WebPage = "web_page" {
            title: "A file is a web page",
            found: "A file named as an archive or a bundle holds HTML, as when a link has expired or needs a sign-in.",
            means: "Nothing was checked. It says nothing about the evidence or its signer.",
            next: "Open the link in a browser, and download the file again.",
        }
        NotAnArchive = "not_an_archive" {
            title: "A file is not the archive it is named as",
            found: "A file has the name of an archive and the bytes of something else.",
            means: "Nothing was checked. It says nothing about the evidence or its signer.",
            next: "Ask the sender for the file as it was first written.",
        }
        UnsupportedFormat = "unsupported_format" {
            title: "A file is in a format that is not read here",
            found: "An archive is not a zip, tar or gzip, is split into parts, uses a rare kind of compression, or a replay graph or hand-off attachment has an unknown version.",
            means: "Nothing was checked. It says nothing about the evidence or its signer.",
            next: "Unpack an archive yourself and give the folder. For a graph, ask for replay-graph/1. For an attachment, ask for version 1.",
        }
        EmbeddedEvidence = "embedded_evidence" {
            title: "Evidence is inside an e-mail or other text",
            found: "A saved e-mail or other text holds evidence, or an attached archive that cannot be opened.",
            means: "Nothing was checked, since a verdict on the other files would leave that evidence out.",
            next: "Save the attachment, or the JSON alone, as a file. Give that file in place of the text.",
        }
        PasswordProtected = "password_protected" {
            title: "A zip has a password",
            found: "The entries of a zip are encrypted.",
            means: "Nothing was checked. It says nothing about the evidence or its signer.",
            next: "Unzip it with the password, and give the folder instead.",
        }
        CutShort = "cut_short" {
            title: "A file is cut short",
            found: "An archive or a JSON file of evidence stops before its end.",
            means: "Nothing was checked. It says nothing about the evidence or its signer.",
            next: "Download it again, or ask the sender for a new copy.",
        }
        DamagedArchive = "damaged_archive" {
            title: "An archive is damaged",
            found: "An archive's directory cannot be read, its headers disagree about an entry, or an entry does not \
                unpack to its recorded size and checksum.",
            means: "Nothing was checked. It says nothing about the evidence or its signer.",
            next: "Download it again, or ask the sender for a new copy.",
        }
        RepeatedEntry = "repeated_entry" {
            title: "An archive holds one name twice",
            found: "Two entries of one archive have the same name, or names that some systems treat as the same.",
            means: "Nothing was checked, since two programs could each unpack a different one.",
            next: "Ask the sender for the file as it was first written.",
        }
        InvalidJson = "invalid_json" {
            title: "Evidence is not valid JSON",
            found: "A file of evidence is not Unicode text, breaks JSON's grammar, or has one member twice.",
            means: "Nothing was checked, since the file has no single reading.",
            next: "Ask the sender for the file as it was first written.",
        }
        LimitExceeded = "limit_exceeded" {
            title: "The files are past a limit",
            found: "The files unpack to too many bytes or entries, nest too deeply, or hold too large a JSON file.",
            means: "Nothing was checked. The limits keep a crafted file from using up time or memory.",
            next: "Give only the evidence and the files it describes, one case at a time.",
        }
        ReadFailed = "read_failed" {
            title: "A file could not be read",
            found: "The system did not hand over a file's bytes, as when it was moved or changed after it was chosen.",
            means: "Nothing was checked. It says nothing about the evidence or its signer.",
            next: "See that it is there and can be opened, then give it again.",
        }
        WriteFailed = "write_failed" {
            title: "A file could not be written",
            found: "The command could not save a report or a sample.",
            means: "The result was not delivered.",
            next: "Choose a folder that exists and can be written to.",
        }
        InvalidUsage = "invalid_usage" {
            title: "The command was not understood",
            found: "An option, a code or a name is unknown, or something required is missing.",
            means: "Nothing was checked.",
            next: "Run handoff-check --help.",
        }
        CaseNotFound = "case_not_found" {
            title: "The selected case is not in the files",
            found: "No pack or record states the case id that was selected.",
            means: "There is no verdict. Case ids are compared exactly, including letter case.",
            next: "Check the files without selecting a case to list their ids.",
        }
        InvalidKey = "invalid_key" {
            title: "A key cannot be read",
            found: "An expected key is damaged, private or described as revoked, or a key file has no key.",
            means: "Nothing was checked, since a mistyped key would make honest evidence look unexpected.",
            next: "Give each Ed25519 public key in full, in hex, base64, PEM, JWK or SSH notation.",
        }
    }
}

codes! {
    /// A note on how the files were packaged.
    PackagingNote in Note {
        ArchiveUnwrapped = "archive_unwrapped" {
            title: "An archive was unpacked",
            found: "Files came in a tar, a gzip, or an archive inside another.",
            means: "They were read as if given unpacked. Packaging is not signed.",
            next: none,
        }
        ByteOrderMarkDropped = "byte_order_mark_dropped" {
            title: "A byte order mark was skipped",
            found: "A JSON file of evidence starts with a mark that some editors add on saving.",
            means: "The mark is outside what is signed, so the result is the same.",
            next: none,
        }
        Utf16Decoded = "utf16_decoded" {
            title: "A file was read as UTF-16",
            found: "A JSON file of evidence was saved again in another text encoding.",
            means: "Signatures cover its values, not its encoding, so the result is the same.",
            next: none,
        }
        GivenTwice = "given_twice" {
            title: "A file was given twice",
            found: "Two inputs have the same name and the same bytes.",
            means: "They were counted once.",
            next: none,
        }
        NameShared = "name_shared" {
            title: "Different files have one name",
            found: "Two inputs have the same name and different bytes.",
            means: "Both were read. A number tells them apart in this report.",
            next: none,
        }
        PathOutsideArchive = "path_outside_archive" {
            title: "An entry's name points outside its archive",
            found: "A name in an archive starts with a slash or has .. as a part.",
            means: "It was read like any other entry, and nothing was written to disk.",
            next: "Take care if you unpack this archive with another program.",
        }
        LinkNotFollowed = "link_not_followed" {
            title: "A link was not followed",
            found: "An archive or a folder holds a link or a special file.",
            means: "What it points to was not read.",
            next: "If it stands for evidence or a log, give that file itself.",
        }
        EmptyDirectory = "empty_directory" {
            title: "A directory is empty",
            found: "A directory among the inputs has no files.",
            means: "It added nothing to the check.",
            next: "If it should hold evidence or logs, copy or extract them again.",
        }
        FileNotUsed = "file_not_used" {
            title: "Some files were not used",
            found: "These files are not evidence of the kind checked, and nothing checked refers to their bytes.",
            means: "The verdict says nothing about them.",
            next: "If one should be a log or a described file, ask for its original bytes.",
        }
        LitterIgnored = "litter_ignored" {
            title: "System files were ignored",
            found: "Files that an operating system leaves in folders came with the evidence.",
            means: "They are no evidence and were not read.",
            next: none,
        }
    }
}
