//! What each kind of part is for, and which checks read it.

use crate::report::{AgentCheck, Code, CommonCheck, PairCheck, ReplayCheck, SanningCheck};

/// Declares `PartKind`. Each entry is `Variant: "purpose", [checks];`, so no kind can lack either.
macro_rules! part_kinds {
    ($($variant:ident: $purpose:literal, [$($check:expr),*];)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum PartKind {
            $($variant,)+
        }

        impl PartKind {
            pub fn get_purpose(self) -> &'static str {
                match self {
                    $(Self::$variant => $purpose,)+
                }
            }

            pub fn list_checks(self) -> Vec<Code> {
                match self {
                    $(Self::$variant => vec![$($check.to_code()),*],)+
                }
            }
        }
    };
}

part_kinds! {
    Message: "What the assessor sends. It can be any JSON object. When you change it, both agents run again and sign \
        what they see.", [PairCheck::MessageHash, SanningCheck::RecordContent];
    Transit: "What reaches the reviewer, after the assessor has signed for the message. The reviewer signs the hash of \
        what arrives. Try changing a value, and then only the spacing.", [PairCheck::MessageHash];
    Pack: "One agent's evidence for one case. Its bundle.json holds the declaration, records and stamps under one \
        seal. The logs lie beside it, outside the seal.", [SanningCheck::PackShape];
    Seal: "The outermost signature. It signs these fields, and through body_hash the declaration, records and \
        stamps. It does not cover the logs.", [SanningCheck::PackSeal, CommonCheck::SignerTrusted];
    Declaration: "The sealer's own list of what the pack holds: each record, its role, and whether its content is \
        disclosed. A record that is dropped or added no longer matches this list.", [SanningCheck::Declaration];
    Records: "One record for each thing that the agent did. Each was signed on its own, before there was a pack.",
        [SanningCheck::PackShape, SanningCheck::Declaration];
    StepRecord: "A statement of one step of the agent's work. It holds the hash of the step's content, not the content. \
        Its envelope signs it.", [SanningCheck::RecordBytes, SanningCheck::RecordContent];
    AgentRecord: "A statement of one step of the agent's run. It holds the hash of the step's content, not the content. \
        Its envelope signs it.", [SanningCheck::RecordBytes, SanningCheck::RecordContent, AgentCheck::FollowsRules];
    HandoffRecord: "One side's statement that it sent or received a message: the message's hash, its number, and the \
        other side's key. The two sides' records are compared with each other.",
        [SanningCheck::RecordBytes, SanningCheck::HandoffFields, SanningCheck::Counterpart, PairCheck::MessageHash,
        PairCheck::Sequence, PairCheck::CounterpartyNamed];
    Envelope: "The signature on one record. It signs the record's hash (payload_hash) and a time that the signer \
        states.", [SanningCheck::RecordSignature, SanningCheck::RecordBytes, CommonCheck::SignerTrusted];
    Proof: "The hashes that lead from this record's envelope to the root in a stamp or checkpoint.",
        [SanningCheck::RecordInclusion];
    SealedContent: "The content of a record, carried inside the seal.", [SanningCheck::BodyContent];
    Stamps: "Each stamp or checkpoint fixes a batch of records under one hash, so that a witness can show when they \
        existed.", [SanningCheck::Stamps];
    Stamp: "One hash (merkle_root) over a batch of envelopes, and the period that it covers. A stamp is not signed: \
        its weight comes from its witness.", [SanningCheck::Stamps, SanningCheck::RecordInclusion];
    Checkpoint: "One hash over a batch of envelopes, signed by the agent itself in place of a stamp.",
        [SanningCheck::Stamps, SanningCheck::RecordInclusion, SanningCheck::RecordCount];
    Witness: "Where a public copy of the stamp is said to be. The witnesses of samples are simulated.",
        [SanningCheck::Stamps, SanningCheck::Witness];
    Body: "Everything that the seal covers through body_hash.", [SanningCheck::PackSeal, SanningCheck::PackShape];
    ExportBody: "A copy of another bundle, with the exporter's results for it and any operator's attestations.",
        [SanningCheck::ExportSource, SanningCheck::ExportVerdict, SanningCheck::Attestations];
    Logs: "The content of the records: messages, prompts and results. No log is signed. Each counts only if it has \
        the hash that its record signs.", [SanningCheck::RecordContent, SanningCheck::LogFiles];
    Log: "The content of one record. It is not signed, but the record signs its hash, so every byte counts, even a \
        space.", [SanningCheck::RecordContent, SanningCheck::LogFiles];
    DetachedRecord: "A hand-off record that travels with a message, before any pack exists. It is signed, and has no \
        stamp yet.", [SanningCheck::Attachment, SanningCheck::Confirmation];
    LogStore: "A receipts archive: the agents' own store of records and content, filed by hash. It supplies the \
        content that a pack leaves out.", [SanningCheck::RecordContent];
    StoredContent: "Content in the receipts archive. It counts only if a record signs its hash.",
        [SanningCheck::RecordContent];
    StoreFile: "The receipts archive's index, or its copy of a record. It is never used in place of a pack's record.", [];
    Directory: "A directory or archive. Evidence is recognised by its content, wherever it lies.", [];
    OtherFile: "A file beside the evidence. It counts only if a message or a record signs its hash.",
        [SanningCheck::DescribedFiles, SanningCheck::RecordContent];
    Graph: "A replay graph: the hashes of what happened, and what each step depends on. It holds no content and no \
        signatures.", [ReplayCheck::Schema];
    GraphHeader: "The two hashes over all nodes, and the id of the key that seals the archive.",
        [ReplayCheck::TranscriptVersion, ReplayCheck::GraphRoot, ReplayCheck::MerkleRoot];
    GraphNode: "One step: its hash, type, tenant and parents. The hash can be recomputed only from its receipt.",
        [ReplayCheck::TranscriptVersion, ReplayCheck::NoOrphanParents, ReplayCheck::NoCycles,
        ReplayCheck::TenantIsolation, ReplayCheck::RequiredLineage, ReplayCheck::GraphRoot, ReplayCheck::MerkleRoot];
    ReceiptsArchive: "The content and signatures of the graph's nodes. Without it, only the graph's structure can be \
        checked.", [ReplayCheck::HashesRecompute, ReplayCheck::SignaturesHold, ReplayCheck::ArchiveSeal];
    ArchiveKeys: "The public keys of the signers, three algorithms for each. A node names its signer by their hash.",
        [ReplayCheck::SignaturesHold, ReplayCheck::ArchiveSeal, CommonCheck::SignerTrusted];
    ArchiveSeal: "The sealer's three signatures, which tie the archive to one graph.", [ReplayCheck::ArchiveSeal];
    Receipt: "The content of one node. The node's hash is recomputed from it.", [ReplayCheck::HashesRecompute];
    ReceiptSignatures: "Three post-quantum signatures on one node. All three must hold.", [ReplayCheck::SignaturesHold];
    CaseBundle: "An H33 case bundle: a timeline of actions, each chained to the one before, and the authority for \
        them.", [ReplayCheck::SchemaParse, ReplayCheck::TimelineOrdering, ReplayCheck::ReceiptCommitments,
        ReplayCheck::ContinuityConsistency, ReplayCheck::AuthorityTemporalValidity];
}
