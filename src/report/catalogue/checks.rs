//! The checks on Sanning evidence, and those every family shares.

codes! {
    /// A check on Sanning evidence.
    SanningCheck in Check {
        PackSeal = "pack_seal" {
            title: "Pack seals",
            found: "Each pack's body hash and its Ed25519 signature are recomputed.",
            means: "A pass shows that the pack is as its key sealed it. It does not show who holds that key.",
            next: "If it fails, get the pack again from its sealer.",
        }
        PackShape = "pack_shape" {
            title: "Pack shapes",
            found: "Each sealed body is of a known type, well formed, and holds records.",
            means: "A pass shows only that the pack could be read.",
            next: "If it fails, ask the sealer which software wrote it.",
        }
        Declaration = "declaration" {
            title: "Declarations",
            found: "Each pack's records, roles, hand-offs and chains are compared with its signed declaration.",
            means: "A pass shows that the pack holds what its sealer listed. The sealer chose that list.",
            next: "If it fails, ask the sealer to explain each deviation.",
        }
        Stamps = "stamps" {
            title: "Stamps and checkpoints",
            found: "Each stamp or checkpoint agrees with its own bytes, and each stamp names a witness.",
            means: "A stamp is unsigned, so a pass does not show who made it, or when.",
            next: "To confirm a time, look up the witness.",
        }
        RecordSignature = "record_signature" {
            title: "Record signatures",
            found: "Each record's envelope is well formed and its Ed25519 signature holds.",
            means: "A pass shows that the named key signed it. It does not show that what it says is true.",
            next: "If it fails, ask the named signer for its own copy.",
        }
        RecordBytes = "record_bytes" {
            title: "Record bytes",
            found: "Each record hashes to the value its envelope signs, and is strict JSON.",
            means: "A pass shows that the record is the one signed.",
            next: "If it fails, ask the named signer for its own copy.",
        }
        RecordInclusion = "record_inclusion" {
            title: "Inclusion proofs",
            found: "Each record's proof leads to the root of its stamp or checkpoint.",
            means: "A pass ties the record to that stamp. It does not show that the pack has every stamped record.",
            next: "If it fails, ask the sealer to export the pack again.",
        }
        RecordCount = "record_count" {
            title: "Checkpoint counts",
            found: "The records under each signed checkpoint are counted against it.",
            means: "A pass shows that the numbers agree. Other checkpoints may exist.",
            next: "If records are missing, ask for them.",
        }
        BodyContent = "body_content" {
            title: "Content inside the seal",
            found: "Content carried in a sealed body hashes to the value its record signs.",
            means: "A pass shows that these are the bytes the signer recorded.",
            next: "If it fails, ask the sealer for the right content.",
        }
        HandoffFields = "handoff_fields" {
            title: "Hand-off fields",
            found: "Each hand-off record has the fields the format requires.",
            means: "Only records that pass are paired.",
            next: "If it fails, ask the signer which software wrote it.",
        }
        Counterpart = "counterpart" {
            title: "One other side",
            found: "Each hand-off record has exactly one record that could be its other side.",
            means: "A pass shows that both ends recorded something. The pairing checks say whether they agree.",
            next: "If it is not performed, ask for the other side's pack.",
        }
        Attachment = "attachment" {
            title: "Attachments",
            found: "The run records and the request body that came with a record outside a pack are verified, if \
                there are any.",
            means: "A pass does not show that the run records are all there are.",
            next: "If it fails, ask the sender for the attachment and the message as they were sent.",
        }
        Confirmation = "confirmation" {
            title: "Confirmations",
            found: "Each received record outside a pack says accepted, and states no other case, protocol or reply \
                than the sent record.",
            means: "A failure shows that the sender could not count the message as delivered. The records may still \
                be as they were signed.",
            next: "If it fails, ask the receiver why it recorded those values.",
        }
        RecordContent = "record_content" {
            title: "Record content",
            found: "Each record's content is hashed and compared with the value the record signs.",
            means: "A pass shows that the content here is what was recorded. A failure is the unsigned file's, not \
                the signer's.",
            next: "Add the agent's log store for any content that is missing.",
        }
        LogFiles = "log_files" {
            title: "Log files",
            found: "Each JSON file in a pack's logs folder belongs to a record that is not declared withheld.",
            means: "A failure is the unsigned folder's, not the signer's.",
            next: "If it fails, ask the pack's holder where the file came from.",
        }
        DescribedFiles = "described_files" {
            title: "Described files",
            found: "Each file that a message describes is found by its SHA-256 among the files given, and has \
                the stated length.",
            means: "A pass shows that the file here is the one the message describes.",
            next: "Add any file that is absent.",
        }
        ExportSource = "export_source" {
            title: "Export source",
            found: "The bundle inside an export hashes to the value the export states.",
            means: "A pass ties the export to that bundle, which is then checked as a pack.",
            next: "If it fails, ask the exporter for the original bundle.",
        }
        ExportVerdict = "export_verdict" {
            title: "Export's stored verdict",
            found: "The results an export records are recomputed from its source.",
            means: "A pass shows that the exporter reported them faithfully, good or bad.",
            next: "If it fails, ask the exporter to export it again.",
        }
        Attestations = "attestations" {
            title: "Operator attestations",
            found: "Each attestation's RSA-PSS signature holds, under the operator's own key, over a checkpoint of \
                the source.",
            means: "A pass shows that some key attested this. It does not show who the operator is.",
            next: "Compare the operator's address with one you know.",
        }
        Witness = "witness" {
            title: "Witness",
            found: "A public record holds the bytes of each stamp.",
            means: "Anyone can write a stamp and make up a witness id. A pass shows that the bytes were published, \
                not by whom or when. A failure shows that the id holds other bytes, or that a source is wrong.",
            next: "Compare each stamp with its witness from a gateway you choose. If they differ, try a second \
                gateway, then ask the pack's issuer why.",
        }
    }
}

codes! {
    /// A comparison of the two sides of a hand-off.
    PairCheck in Check {
        MessageHash = "message_hash" {
            title: "Same message",
            found: "Both sides signed the same hash of the message.",
            means: "A failure shows that they recorded different messages. It does not show which side changed it, or \
                why.",
            next: "If it fails, ask whoever carried the message between them.",
        }
        Sequence = "sequence" {
            title: "Same number",
            found: "Both sides signed the same sequence number.",
            means: "A failure may mean a lost, repeated or renumbered message.",
            next: "If it fails, ask both sides for their records of each number.",
        }
        SelfHandoff = "self_handoff" {
            title: "Distinct keys",
            found: "The two sides were signed by different keys.",
            means: "One key on both sides is one party's word twice. Two keys may still have one holder.",
            next: "If it fails, ask why both agents use one key.",
        }
        CounterpartyNamed = "counterparty_named" {
            title: "Names each other",
            found: "Each side names the other's key as its counterparty.",
            means: "A failure shows that a record was meant for, or credited to, another key.",
            next: "If it fails, ask for the pack of the key that is named.",
        }
    }
}

codes! {
    /// A check that applies to every kind of evidence and belongs to neither level.
    CommonCheck in Check {
        SignerTrusted = "signer_trusted" {
            title: "Expected keys",
            found: "Every key that signed or sealed is among the keys you pinned.",
            means: "Anyone can make evidence that passes under keys of their own. Only keys you got elsewhere say \
                whose this is.",
            next: "Get each party's public key by another route, and pin them all.",
        }
        IndependentTime = "independent_time" {
            title: "Independent time",
            found: "Someone other than the signers confirms when the records existed.",
            means: "Every time shown here is a claim made in the files.",
            next: "For Sanning packs, look up each witness and read the time of its block.",
        }
        Completeness = "completeness" {
            title: "Completeness",
            found: "Nothing that was recorded has been left out.",
            means: "No set of files can show this. Parties who agree can omit a whole exchange.",
            next: "Ask each party separately for everything it holds on the case.",
        }
    }
}
