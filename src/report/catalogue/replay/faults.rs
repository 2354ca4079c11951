//! The findings on replay graphs and H33's artifacts.

codes! {
    /// A particular way in which a replay check fails.
    ReplayFault in Finding {
        GraphMalformed = "graph_malformed" {
            title: "The graph breaks its format",
            found: "A member is missing, unknown, repeated or of the wrong form.",
            means: "Readers could disagree on what it says, so nothing else was checked.",
            next: "Ask the producer which software wrote it.",
        }
        VersionDiffers = "version_differs" {
            title: "A node has another transcript version",
            found: "A node's transcript version is not the bundle's.",
            means: "Nodes written under different rules were mixed.",
            next: "Ask the producer for the bundle as it was written.",
        }
        ParentAbsent = "parent_absent" {
            title: "A node's parent is missing",
            found: "A node names a parent that is not in the bundle.",
            means: "Part of its history is not shown.",
            next: "Ask the producer for the whole graph.",
        }
        CycleFound = "cycle_found" {
            title: "A node is its own ancestor",
            found: "Following a node's parents leads back to it.",
            means: "A hash covers its node's parents, so these hashes cannot all be right.",
            next: "Ask the producer for the bundle as it was written.",
        }
        TenantCrossed = "tenant_crossed" {
            title: "An edge joins two tenants",
            found: "A node and its parent have different tenants.",
            means: "One tenant's record depends on another's.",
            next: "Ask the producer why the two are linked.",
        }
        LineageBroken = "lineage_broken" {
            title: "A state transition lacks its lineage",
            found: "A state transition has no policy or no result among its ancestors.",
            means: "The graph does not show on what ground the state changed.",
            next: "Ask which policy and result led to it.",
        }
        GraphRootDiffers = "graph_root_differs" {
            title: "The graph root does not recompute",
            found: "The nodes give another root than the bundle states.",
            means: "The bundle was changed afterwards or written wrongly. This does not show which.",
            next: "Ask the producer for the bundle as it was written.",
        }
        MerkleRootDiffers = "merkle_root_differs" {
            title: "The Merkle root does not recompute",
            found: "The nodes' hashes give another Merkle root than the bundle states.",
            means: "The bundle was changed afterwards or written wrongly. This does not show which.",
            next: "Ask the producer for the bundle as it was written.",
        }
        NodeHashDiffers = "node_hash_differs" {
            title: "A node's hash does not recompute",
            found: "A node and the fields in its receipt give another hash than the one stated.",
            means: "The node or its fields are not the ones that were hashed. This does not show which.",
            next: "Ask for the bundle and archive as they were written.",
        }
        ReceiptSignatureInvalid = "receipt_signature_invalid" {
            title: "A node's signature does not verify",
            found: "At least one of a receipt's three signatures fails under the key that its node names.",
            means: "All three must hold, so the node is not shown to come from that key.",
            next: "Ask for the archive as it was written.",
        }
        ArchiveSealInvalid = "archive_seal_invalid" {
            title: "The archive's seal does not verify",
            found: "At least one of the seal's three signatures fails under the sealer's key.",
            means: "The sealer is not shown to have vouched for this set of nodes.",
            next: "Ask the sealer for the bundle and archive as they were sealed.",
        }
        SignerNotPinned = "signer_not_pinned" {
            title: "A key is not one you pinned",
            found: "The evidence names a signer or sealer that is not in your list.",
            means: "It comes from someone else, or your list is incomplete.",
            next: "Ask the party you expected whether the key is theirs.",
        }
        CaseMalformed = "case_malformed" {
            title: "The case bundle breaks its format",
            found: "A member is missing, repeated or of the wrong form.",
            means: "Nothing else in it was checked.",
            next: "Ask the producer which software wrote it.",
        }
        CaseMetadataDiffers = "case_metadata_differs" {
            title: "The bundle's version or metadata is wrong",
            found: "The version is unknown, or the export metadata disagrees with the bundle.",
            means: "It may follow rules that are not checked here.",
            next: "Ask the producer which software wrote it.",
        }
        TimeFalls = "time_falls" {
            title: "An event is timed before the one above it",
            found: "The timeline's times go backwards.",
            means: "An event was moved or retimed, or a clock was wrong.",
            next: "Ask the producer for the bundle as it was written.",
        }
        SequenceNotRising = "sequence_not_rising" {
            title: "A session's numbers do not rise",
            found: "An action's number is no higher than that of the one before it.",
            means: "Actions were repeated or put in another order.",
            next: "Ask the producer for the bundle as it was written.",
        }
        BlobDiffers = "blob_differs" {
            title: "A file is not the blob that the bundle names",
            found: "A file with a blob's name has another hash than the bundle states.",
            means: "The file or the stated hash is not the original. Saving a text file again is enough to cause this.",
            next: "Ask for that file as it was exported.",
        }
        ActionChainBroken = "action_chain_broken" {
            title: "A session's chain is broken",
            found: "An action's hash does not recompute, or does not follow the action before it.",
            means: "An action was removed or moved, or a receipt or hash was changed.",
            next: "Ask the producer for the bundle as it was written.",
        }
        FrameRefUnresolved = "frame_ref_unresolved" {
            title: "A frame names an absent event",
            found: "A frame names an action or proof that the timeline lacks.",
            means: "The timeline is not the one that the frame was made from.",
            next: "Ask the producer for the whole timeline.",
        }
        ContinuityDiffers = "continuity_differs" {
            title: "The continuity hashes differ",
            found: "The case and its timeline state different continuity hashes.",
            means: "They may be from different moments or cases.",
            next: "Ask the producer for the bundle as it was written.",
        }
        IdRepeated = "id_repeated" {
            title: "An id is used twice",
            found: "Two events, frames or bindings have one id.",
            means: "A reference to it could mean either.",
            next: "Ask the producer for the bundle as it was written.",
        }
        AgentUnlisted = "agent_unlisted" {
            title: "An action's agent is not listed",
            found: "An action names an agent that the bundle does not list.",
            means: "The bundle does not say who that agent is.",
            next: "Ask the producer who the agent is.",
        }
        VerifierUnknown = "verifier_unknown" {
            title: "An unknown verifier is named",
            found: "The bundle names a verifier that is not one of H33's four.",
            means: "Part of it may need checks that are not known here.",
            next: "Ask the producer what that verifier checks.",
        }
        BindingOutOfScope = "binding_out_of_scope" {
            title: "A binding is of another tenant or case",
            found: "A binding's tenant or case is not the bundle's.",
            means: "Records of different tenants or cases were mixed.",
            next: "Ask the producer why it is in this bundle.",
        }
        BindingHashDiffers = "binding_hash_differs" {
            title: "A binding's hash does not recompute",
            found: "A binding's members do not give the hash it states.",
            means: "The bundle was changed afterwards or written wrongly. This does not show which.",
            next: "Ask the producer for the bundle as it was written.",
        }
        ChainIntegrityViolation = "chain_integrity_violation" {
            title: "The record of authority is broken",
            found: "The governance events contradict their chain, their tip or themselves, or an action cannot be \
                related to them.",
            means: "Who held which authority cannot be read from it, so no action was judged by it.",
            next: "Ask for the bundle with every governance event.",
        }
        TemporalViolation = "temporal_violation" {
            title: "By the bundle's own times, an action lacked authority",
            found: "At the time of an action, the last event for its agent and scope is not a delegation.",
            means: "The agent did not hold that authority at the time stated. No hash or signature protects these times.",
            next: "Ask who allowed the action, and for other evidence of when it happened.",
        }
        ReportMalformed = "report_malformed" {
            title: "The signed report breaks its format",
            found: "A member of the report or its payload is missing or of the wrong form.",
            means: "Its signature was not checked.",
            next: "Ask for the report as it was written.",
        }
        ReportPayloadDiffers = "report_payload_differs" {
            title: "The report's payload hash does not recompute",
            found: "The payload has another hash than the report states.",
            means: "The payload or the stated hash is not the original.",
            next: "Ask for the report as it was written.",
        }
        FingerprintDiffers = "fingerprint_differs" {
            title: "The report's key has another fingerprint",
            found: "The key in the report is not the one that a stated fingerprint names.",
            means: "The key or a fingerprint is not the original.",
            next: "Ask for the report as it was written.",
        }
        ReportSignatureInvalid = "report_signature_invalid" {
            title: "The report's signature does not verify",
            found: "The signature fails under the key in the report.",
            means: "That key is not shown to have made the claim.",
            next: "Ask for the report as it was written.",
        }
        ReportOfOtherBundle = "report_of_other_bundle" {
            title: "The signed report is about another bundle",
            found: "The bundle here does not have the hash that the report signs.",
            means: "The report says nothing of this file. The bundle's own checks stand.",
            next: "Ask for the bundle that the report was made from, or check each on its own.",
        }
        BundleSavedAgain = "bundle_saved_again" {
            title: "The bundle seems to have been saved again",
            found: "The bundle differs from the file that the report signs only in white space or encoding.",
            means: "Editors, mail programs and checkouts do this. No value differs, but the signature covers exact \
                bytes.",
            next: "Get the original file, for instance inside a zip.",
        }
        ReportStatesFailure = "report_states_failure" {
            title: "A signed report says that the bundle did not pass",
            found: "The report's signature holds, and the result that it signs is a failure.",
            means: "Its signer may have had blobs that are not here, or stricter settings. Anyone can sign a report, \
                so see whose key it is.",
            next: "Ask the report's signer which check failed, and on which files.",
        }
        ReceiptMalformed = "receipt_malformed" {
            title: "The receipt breaks its format",
            found: "A part of the receipt is missing, or has the wrong length or version.",
            means: "Nothing else in it was checked.",
            next: "Ask for the receipt as it was issued.",
        }
        ComputationUnknown = "computation_unknown" {
            title: "The receipt's computation type is unknown",
            found: "The type is not one that H33 has published.",
            means: "The receipt is damaged, or newer than the list used here.",
            next: "Ask the issuer what the type means.",
        }
        SigningMessageDiffers = "signing_message_differs" {
            title: "The receipt's hash does not recompute",
            found: "The on-chain hash is not the hash of the substrate.",
            means: "The two do not belong together.",
            next: "Ask for the receipt as it was issued.",
        }
    }
}
