//! The checks on replay graphs and H33's artifacts, in the order a report lists them.

codes! {
    /// A check on a replay graph or an H33 artifact.
    ReplayCheck in Check {
        Schema = "schema" {
            title: "Bundle format",
            found: "The bundle has exactly the members the format requires, each of the right form.",
            means: "A pass shows only that it could be read.",
            next: "If it fails, ask the producer which software wrote it.",
        }
        TranscriptVersion = "transcript_version" {
            title: "One transcript version",
            found: "Every node has the bundle's transcript version.",
            means: "Nodes written under different rules are not mixed.",
            next: "If it fails, ask the producer for the bundle as it was written.",
        }
        NoOrphanParents = "no_orphan_parents" {
            title: "Parents are present",
            found: "Every parent that a node names is in the bundle.",
            means: "No node's history is cut. A node with no children could still have been left out.",
            next: "If it fails, ask the producer for the bundle as it was written.",
        }
        NoCycles = "no_cycles" {
            title: "No cycles",
            found: "No node is its own ancestor.",
            means: "The nodes can be put in an order. Their times are not compared.",
            next: "If it fails, ask the producer for the bundle as it was written.",
        }
        TenantIsolation = "tenant_isolation" {
            title: "Tenants are separate",
            found: "Every parent has its child's tenant.",
            means: "Tenants that no edge joins may share a bundle.",
            next: "If it fails, ask the producer for the bundle as it was written.",
        }
        RequiredLineage = "required_lineage" {
            title: "Required lineage",
            found: "Every state transition has a policy and a result among its ancestors.",
            means: "It does not show that the policy allowed the change.",
            next: "If it fails, ask the producer for the bundle as it was written.",
        }
        GraphRoot = "graph_root" {
            title: "Graph root",
            found: "The stated root recomputes from the version, the sealer's id and every node.",
            means: "Anyone can recompute it after an edit. Only the seal ties it to a key.",
            next: "If it fails, ask the producer for the bundle as it was written.",
        }
        MerkleRoot = "merkle_root" {
            title: "Merkle root",
            found: "The stated Merkle root recomputes from the nodes' stated hashes.",
            means: "Anyone can recompute it after an edit.",
            next: "If it fails, ask the producer for the bundle as it was written.",
        }
        SchemaParse = "schema_parse" {
            title: "Case bundle format",
            found: "The bundle has H33's shape, version 0.1 or 0.2, and metadata that agrees with it.",
            means: "A pass shows only that it could be read.",
            next: "If it fails, ask the producer which software wrote it.",
        }
        TimelineOrdering = "timeline_ordering" {
            title: "Timeline order",
            found: "Times never fall, and the numbers of each session's actions rise.",
            means: "Gaps are allowed, and no hash covers the times or numbers.",
            next: "If it fails, ask the producer for the bundle as it was written.",
        }
        MerkleRoots = "merkle_roots" {
            title: "Blob hashes",
            found: "Each file that a frame or evidence bundle names has the stated hash.",
            means: "The hash is of the whole file; there is no tree. One that names no file is not checked.",
            next: "Add the files that the bundle names.",
        }
        ReceiptCommitments = "receipt_commitments" {
            title: "Action chains",
            found: "Each session's actions form a hash chain over their receipts.",
            means: "The chain covers the receipts alone, and its last actions can be cut off without trace.",
            next: "If it fails, ask the producer for the bundle as it was written.",
        }
        FrameRefsResolve = "frame_refs_resolve" {
            title: "Frame references",
            found: "Every action and proof that a frame names is in the timeline.",
            means: "It does not show what the frame holds.",
            next: "If it fails, ask the producer for the bundle as it was written.",
        }
        ContinuityConsistency = "continuity_consistency" {
            title: "Continuity hash",
            found: "The case and its timeline state the same continuity hash.",
            means: "The two are compared. Neither can be recomputed.",
            next: "If it fails, ask the producer for the bundle as it was written.",
        }
        NoOrphans = "no_orphans" {
            title: "Ids and agents",
            found: "Event, frame and binding ids are unique, and each action's agent is listed.",
            means: "The list of agents is the bundle's own word.",
            next: "If it fails, ask the producer for the bundle as it was written.",
        }
        HashAlgorithmsKnown = "hash_algorithms_known" {
            title: "Known verifiers",
            found: "Each verifier that the bundle names is one of H33's four.",
            means: "Only the name is read. No such verifier is run.",
            next: "If it fails, ask the producer what that verifier checks.",
        }
        SameScopeIsolation = "same_scope_isolation" {
            title: "One tenant and case",
            found: "Each binding has the bundle's tenant, and its case if it names one.",
            means: "Only bindings state a tenant, so nothing else is compared.",
            next: "If it fails, ask the producer for the bundle as it was written.",
        }
        SubstrateBindings = "substrate_bindings" {
            title: "Binding hashes",
            found: "Each binding's hash recomputes from its message, tenant, actor, case and attributes.",
            means: "Anyone can recompute it after an edit.",
            next: "If it fails, ask the producer for the bundle as it was written.",
        }
        AuthorityTemporalValidity = "authority_temporal_validity" {
            title: "Authority at the time",
            found: "The governance chains hold, and each action that needs an authority was taken while its agent had \
                it.",
            means: "It relies on times, scopes and agents that no hash covers.",
            next: "Compare the times with a record kept elsewhere.",
        }
        HashesRecompute = "HATS-V-CHECK-001" {
            title: "Node hashes",
            found: "Each node's hash recomputes from the node and the fields in its receipt.",
            means: "The nodes and their fields are the ones that were hashed.",
            next: "It needs the graph's receipts archive.",
        }
        SignaturesHold = "HATS-V-CHECK-007" {
            title: "Node signatures",
            found: "Each node's hash is signed under ML-DSA-65, Falcon-512 and SPHINCS+ by the key that the node \
                names.",
            means: "It shows which key signed, and not who holds that key.",
            next: "It needs the graph's receipts archive. Then pin the key ids you expect.",
        }
        ArchiveSeal = "archive_seal" {
            title: "Archive seal",
            found: "The graph root is signed under all three schemes by the sealer's key.",
            means: "The sealer vouched for exactly these nodes. It could also seal a graph with fewer.",
            next: "It needs the graph's receipts archive. Then pin the sealer's key id.",
        }
        ReportSchema = "report_schema" {
            title: "Signed report format",
            found: "The report and its payload have H33's shape, version, domain and algorithm.",
            means: "A pass shows only that it could be read.",
            next: "If it fails, ask for the report as it was written.",
        }
        PayloadHash = "payload_hash" {
            title: "Report payload hash",
            found: "The signed payload has the hash that the report states.",
            means: "Anyone can recompute it after an edit.",
            next: "If it fails, ask for the report as it was written.",
        }
        KeyFingerprint = "key_fingerprint" {
            title: "Report key fingerprint",
            found: "The report's key has the fingerprint stated inside and outside the payload.",
            means: "It does not show who holds the key.",
            next: "Get the verifier's fingerprint by another route, and pin it.",
        }
        ReportSignature = "report_signature" {
            title: "Report signature",
            found: "The payload is signed under ML-DSA-65 by the key in the report.",
            means: "It shows what that key claimed, and not that the claim is true.",
            next: "Add the bundle, so that it is checked too.",
        }
        BundleHash = "bundle_hash" {
            title: "Report and bundle",
            found: "The bundle's file has, byte for byte, the hash in the signed payload.",
            means: "The report is about this very file.",
            next: "Add the bundle exactly as it was exported.",
        }
        ReportResult = "report_result" {
            title: "Signed result",
            found: "The signed payload says that the bundle passed.",
            means: "The report's signer found no fault. That is its claim, and changes none of the bundle's checks.",
            next: "If it fails, ask the report's signer which check failed, and on which files.",
        }
        ReceiptSchema = "receipt_schema" {
            title: "Receipt format",
            found: "The receipt's three parts have the right lengths and version bytes.",
            means: "The hash of keys and signatures inside it is not checked, since it holds neither.",
            next: "If it fails, ask for the receipt as it was issued.",
        }
        ComputationType = "computation_type" {
            title: "Computation type",
            found: "The receipt's type of computation is one that H33 has published.",
            means: "It does not show that the computation ran.",
            next: "If it fails, ask the issuer what the type means.",
        }
        SigningMessage = "signing_message" {
            title: "Signing message",
            found: "The receipt's on-chain hash is the hash of its substrate.",
            means: "Anyone can make such a pair. No chain is looked up.",
            next: "If it fails, ask for the receipt as it was issued.",
        }
        DataHash = "data_hash" {
            title: "Receipt data",
            found: "A file here has the hash that the receipt commits to.",
            means: "It shows what the receipt is for, and not who issued it.",
            next: "Add the data exactly as it was attested.",
        }
    }
}
