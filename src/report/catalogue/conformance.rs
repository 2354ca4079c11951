//! The reasons and findings of the `sanning.agent/1` record reading (agent events spec §10.1). The reason
//! `listed_record_absent` is `Flag::ListedRecordAbsent`, because it also applies to packs of the earlier format.

codes! {
    /// A reason in a record's `conformance`. All but `EventSchemaUnknown` make the record `failed`.
    ConformanceReason in Cause {
        EventTypeNotInSet = "event_type_not_in_set" {
            title: "A record has a type that the rules do not list",
            found: "The record's event_type is not one of the 26 types that sanning.agent/1 allows.",
            means: "Its fields could not be checked. The signed bytes are unchanged.",
            next: "Ask the signer which software wrote it. Types such as handoff.sent belong to the earlier format.",
        }
        EventSchemaMisplaced = "event_schema_misplaced" {
            title: "A record of another kind names the agent rules",
            found: "The record has extras.event_schema, and its type is not an agent type.",
            means: "Only agent records may name a version of these rules. The signed bytes are unchanged.",
            next: "Ask the signer to correct the software that wrote it.",
        }
        EventSchemaMissing = "event_schema_missing" {
            title: "An agent record names no version of the rules",
            found: "The record's type starts with agent., and it has no extras.event_schema.",
            means: "Without a version, its fields cannot be checked. The signed bytes are unchanged.",
            next: "Ask the signer to correct the software that wrote it.",
        }
        EventSchemaInvalid = "event_schema_invalid" {
            title: "A record's version is not a valid version",
            found: "The record's extras.event_schema is not of the form sanning.agent/1 or sanning.agent/1.2.",
            means: "No version is written that way, sanning.agent/1.0 included. The signed bytes are unchanged.",
            next: "Ask the signer to correct the software that wrote it.",
        }
        EventSchemaUnknown = "event_schema_unknown" {
            title: "A record follows a later version of the rules",
            found: "The record names a version other than sanning.agent/1, the only one known here.",
            means: "Its signature was checked and its fields were not. That is no sign of a fault.",
            next: "Check it with a verifier that knows that version.",
        }
        UnknownField = "unknown_field" {
            title: "A record has a field that the rules do not allow",
            found: "The record has a field that its type does not define.",
            means: "No rule governs what that field holds. The signed bytes are unchanged.",
            next: "Ask the signer what the field is for, and to correct the software that wrote it.",
        }
        MissingField = "missing_field" {
            title: "A record lacks a required field",
            found: "The record does not have a field that its type requires.",
            means: "It was signed without that field. Nothing was removed afterwards.",
            next: "Ask the signer to correct the software that wrote it.",
        }
        BadValue = "bad_value" {
            title: "A field has a value that the rules do not allow",
            found: "A value has the wrong type, form or length, or contradicts the value beside it.",
            means: "It was signed that way. The signed bytes are unchanged.",
            next: "Ask the signer to correct the software that wrote it.",
        }
        HiddenFieldPresent = "hidden_field_present" {
            title: "A field is both hidden and shown",
            found: "The record lists a field as hidden, and also has its value.",
            means: "The record contradicts itself about what it discloses. The signed bytes are unchanged.",
            next: "Tell the signer, who may have meant to withhold that value.",
        }
        RevealedFieldAbsent = "revealed_field_absent" {
            title: "A revealed field is not there",
            found: "The record lists a field as revealed, and does not have it.",
            means: "It was signed without that field. Nothing was removed afterwards.",
            next: "Ask the signer for the value, or look for it in the record's content.",
        }
        RevealedFieldUnlisted = "revealed_field_unlisted" {
            title: "A field is shown without being listed as revealed",
            found: "The record has a value that is normally kept only as a hash, and does not list it as revealed.",
            means: "The record contradicts itself about what it discloses. The signed bytes are unchanged.",
            next: "Tell the signer, who may have meant to withhold that value.",
        }
        CaptureNotAtHead = "capture_not_at_head" {
            title: "What cannot be recorded was declared too late",
            found: "A record that is not the first of its run lists the types that the software cannot record.",
            means: "That list counts only at the start of a run, before any gap that it would explain.",
            next: "Ask the signer why it was written partway through the run.",
        }
        FilePartsExceedParts = "file_parts_exceed_parts" {
            title: "A hand-off counts more files than parts",
            found: "The record says that more of a message's parts are files than the message has parts.",
            means: "The two counts cannot both be right. The message's hash is checked separately.",
            next: "Count the parts in the message itself.",
        }
        UncheckedHeldPartsMissing = "unchecked_held_parts_missing" {
            title: "Unchecked parts are counted or listed, but not both",
            found: "A received record has only one of the count and the list of parts that it held and did not check.",
            means: "It is unclear which parts the receiver did not check.",
            next: "Ask the receiver which parts it checked.",
        }
        UncheckedHeldPartsMismatch = "unchecked_held_parts_mismatch" {
            title: "Unchecked parts are miscounted",
            found: "A received record's count of unchecked parts is not the length of its list of them.",
            means: "It is unclear which parts the receiver did not check.",
            next: "Ask the receiver which parts it checked.",
        }
        UncheckedHeldPartsExceedFileParts = "unchecked_held_parts_exceed_file_parts" {
            title: "More parts are unchecked than there are files",
            found: "A received record counts more unchecked parts than the message has file parts.",
            means: "Only a file part can be held and not checked, so the counts cannot both be right.",
            next: "Ask the receiver which parts it checked.",
        }
        PartIndexOutOfRange = "part_index_out_of_range" {
            title: "An unchecked part is not in the message",
            found: "A received record lists an unchecked part at a position past the message's last part.",
            means: "It is unclear which parts the receiver did not check.",
            next: "Ask the receiver which parts it checked.",
        }
        ClosingCountMismatch = "closing_count_mismatch" {
            title: "A closing record miscounts its list",
            found: "The number of records that a closing record states is not the number that it lists.",
            means: "It is unclear how many records the run made, so the list was not compared with the pack.",
            next: "Ask the signer for every record of that run.",
        }
        ArtifactReasonMismatch = "artifact_reason_mismatch" {
            title: "A file record's status and reason disagree",
            found: "A file record failed and gives no reason, or completed and gives one.",
            means: "It is unclear whether the file was hashed.",
            next: "Ask the signer whether the file was read.",
        }
        PairTypeMismatch = "pair_type_mismatch" {
            title: "An end names a record that is not its start",
            found: "The record ends an operation, and the record that it names does not start one of that kind.",
            means: "The two records do not describe one operation. Both are unchanged.",
            next: "Ask the signer which record started the operation.",
        }
        PairRunMismatch = "pair_run_mismatch" {
            title: "An operation starts and ends in different runs",
            found: "The start and the end of an operation have different run ids.",
            means: "Only an approval may be answered in a later run, and only in the same conversation.",
            next: "Ask the signer which record started the operation.",
        }
        PairCallMismatch = "pair_call_mismatch" {
            title: "A tool call starts and ends under different ids",
            found: "The start and the end of a tool call have different call ids.",
            means: "The recorded result may belong to another call. Both records are unchanged.",
            next: "Ask the signer which call gave that result.",
        }
        PairFieldMismatch = "pair_field_mismatch" {
            title: "An operation's start and end disagree",
            found: "They differ on the operation, provider or tool, or on the subject, decider or policy.",
            means: "The two records do not describe one operation. Both are unchanged.",
            next: "Compare that field in the two records, and ask the signer which is right.",
        }
    }
}

codes! {
    /// A finding in a record's `conformance` that is shown beside the verdict.
    ConformanceFlag in Flag {
        RanAfterRefusal = "ran_after_refusal" {
            title: "A tool ran although its approval was refused",
            found: "A tool call ended as completed or failed, and the same key recorded a refusal of that call.",
            means: "This does not change the verdict. A later approval may have overridden the refusal.",
            next: "Read the approval records for that call, and ask the signer why the tool ran.",
        }
    }
}

codes! {
    /// Any other finding in a record's `conformance`.
    ConformanceRemark in Remark {
        NotAnAgentRecord = "not_an_agent_record" {
            title: "A record is not an agent record",
            found: "The record is a plain event, a checkpoint, a declaration or a runner's record.",
            means: "The rules allow it and do not describe its fields. It takes no part in the checks of runs.",
            next: "Nothing, unless you expected an agent's step here.",
        }
        Plumbing = "plumbing" {
            title: "A step is internal to the framework",
            found: "The record marks a step as made by the agent's framework rather than by its builder.",
            means: "Such steps are routine, and are checked like any other.",
            next: "Nothing.",
        }
        ContentScrubbed = "content_scrubbed" {
            title: "Credentials were filtered from the content",
            found: "The record says that fields named like passwords or keys were replaced before hashing.",
            means: "This is routine. The hash covers the filtered content, even if nothing was replaced.",
            next: "Nothing.",
        }
        StartAbsent = "start_absent" {
            title: "An operation's start is not here",
            found: "A record ends an operation, and its start is not among the signer's records that follow the rules.",
            means: "The start was left out, or has a fault of its own. The two could not be compared.",
            next: "Look for a fault in the start, or ask the signer for it.",
        }
        StartAmbiguous = "start_ambiguous" {
            title: "Several records could be an operation's start",
            found: "One key signed different records under the id that an end names as its start.",
            means: "An id should name one record. The end was compared with each of them.",
            next: "Ask the signer why the id was used again.",
        }
        StartNotCaptured = "start_not_captured" {
            title: "Only the end of an operation could be recorded",
            found: "An end names no start, and the run's first record says that such starts cannot be recorded.",
            means: "The gap was declared in advance. Any start time is as another source reported it.",
            next: "Nothing, unless you need what the operation was given.",
        }
        StartUndeclared = "start_undeclared" {
            title: "An end has no start, and no reason is given",
            found: "An end names no start, and no first record of its run says that such starts cannot be recorded.",
            means: "What the operation was given is not on record.",
            next: "Ask the signer why the start was not recorded.",
        }
        Unended = "unended" {
            title: "An operation has no end here",
            found: "A record starts an operation, and no record that follows the rules ends it.",
            means: "It may be unfinished, or its end was left out or has a fault. It is not shown to have failed.",
            next: "Look for a fault in the end, or ask the signer how the operation ended.",
        }
        EndedMoreThanOnce = "ended_more_than_once" {
            title: "An operation has more than one end",
            found: "Several different records end the same operation.",
            means: "They may give different results.",
            next: "Compare the ends, and ask the signer which one applied.",
        }
        CompletedWithOpenOperation = "completed_with_open_operation" {
            title: "A run completed with an operation still open",
            found: "A closing record says that its run completed, and lists a start without listing an end for it.",
            means: "The run's own list does not show how that operation ended.",
            next: "Ask the signer how the operation ended.",
        }
        HandoffPartsMismatch = "handoff_parts_mismatch" {
            title: "The sides count a message's parts differently",
            found: "The sent and received records have the same message hash and different counts of parts or files.",
            means: "The message is the same. One side miscounted, and the counts cannot show which.",
            next: "Count the parts in the message itself.",
        }
        DataModeMixed = "data_mode_mixed" {
            title: "A run has more than one data mode",
            found: "The records of one run give different values of data_mode.",
            means: "The mode says how much was sent to Sanning. It changes no other check.",
            next: "If what Sanning received matters, ask the signer why the mode changed.",
        }
        SeqDuplicate = "seq_duplicate" {
            title: "Two records have the same position in a run",
            found: "One key signed different records with the same run.seq in one run.",
            means: "Their order cannot be told from their positions.",
            next: "Read both records, and ask the signer why there are two.",
        }
        SeqGap = "seq_gap" {
            title: "A run skips a position",
            found: "An earlier record of the run is here, and none that follows the rules is just before this one.",
            means: "The run may be incomplete. A pack of hand-offs only, or a record with a fault, also leaves a gap.",
            next: "Look for a fault in the record before, or ask the signer for the whole run.",
        }
        ClosingNotHeld = "closing_not_held" {
            title: "A run's closing record is not here",
            found: "A run's first record promises a closing record, and none that follows the rules is here.",
            means: "The run may be incomplete: it was still going or stopped early, or the record was left out.",
            next: "Ask the signer how the run ended, and for its closing record.",
        }
    }
}
