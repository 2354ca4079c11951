//! The codes that only a case with `sanning.agent/1` records can have, other than those of the record reading.

codes! {
    /// A finding on a `sanning.agent/1` record that the record reading does not name.
    AgentFinding in Finding {
        NonconformingRecord = "nonconforming_record" {
            title: "A hand-off record does not follow the rules",
            found: "The record has a hand-off type, and breaks a rule of sanning.agent/1.",
            means: "It cannot confirm the hand-off. That is a fault in the software that wrote it, and no sign that \
                the message changed.",
            next: "Read the finding that names the broken rule, and ask the signer to correct it.",
        }
        EnvelopeFieldMissing = "envelope_field_missing" {
            title: "A record's envelope lacks a required field",
            found: "The envelope of a record in a sanning.agent/1 pack has no environment, event_id or signed_at.",
            means: "It was signed without that field. Without an environment, test evidence cannot be told from real.",
            next: "Ask the signer to correct the software that wrote it.",
        }
    }
}

codes! {
    /// A check on `sanning.agent/1` records.
    AgentCheck in Check {
        FollowsRules = "follows_rules" {
            title: "Rules of the record format",
            found: "Each record's type and fields, and each operation's start and end, are compared with sanning.agent/1.",
            means: "A pass shows that the records are well formed. It does not show that what they say is true.",
            next: "If it fails, ask the signer to correct the software that wrote the record.",
        }
        ListedRecords = "listed_records" {
            title: "Records that a run lists",
            found: "Each record that a closing record lists is looked for among its signer's records.",
            means: "A pass shows that the listed records are here. The agent chose that list.",
            next: "If it could not be completed, ask the signer for the whole run.",
        }
    }
}

codes! {
    /// A remark on a `sanning.agent/1` hand-off.
    AgentRemark in Remark {
        PartAddressOnly = "part_address_only" {
            title: "A message links to a file",
            found: "A part of a message gives a file's URL, as A2A allows.",
            means: "Only the address is signed. There is no file to look for, and the one behind it could change.",
            next: "If the file matters, ask both sides for their copies, and compare them.",
        }
        HeldPartsUnchecked = "held_parts_unchecked" {
            title: "The receiver held files that it did not check",
            found: "A received record counts parts whose bytes the receiver held and could not compare with the message.",
            means: "The two sides agree on the message. That says nothing about those files.",
            next: "If they matter, ask both sides for their copies, and compare them.",
        }
    }
}

codes! {
    /// A note on a case with records of both formats.
    AgentNote in Note {
        FormatsDiffer = "formats_differ" {
            title: "The two sides use different record formats",
            found: "One side of a message is a sanning.agent/1 record, and the other has the earlier format.",
            means: "Neither format's rules pair with the other, so each side reads as absent. Nobody left it out.",
            next: "Compare the two hashes yourself, and ask both sides to use the same version of Sanning's SDK.",
        }
    }
}
