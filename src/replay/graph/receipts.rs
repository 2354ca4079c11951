//! The second level: every hash recomputed and every signature verified, as far as the archives allow.

use super::archive::{Archive, KeyTriple, Receipt, Verifier};
use super::bundle::Node;
use super::invariants::Graph;
use crate::crypto::Digest;
use crate::crypto::post_quantum::Scheme;
use crate::evaluation::{Outcome, ReportBuilder};
use crate::input::{ContentId, Progress, Stage};
use crate::replay::receipt_checker::{ReceiptChecker, TripleValidity};
use crate::replay::violations::{SECOND_LEVEL_CHECKS, Violation, check_hash};
use crate::report::{Code, Hex32, ReplayCheck as Check, ReplayFault as Fault, ReplayNote, ReplayReason as Reason};
use crate::util::group::DigestMultimap;
use crate::util::text::{format_count, format_list};

/// A successfully parsed archive and its file name.
pub(super) struct ParsedArchive<'a> {
    pub name: &'a str,
    pub archive: Archive<'a>,
    pub content_id: Option<ContentId>,
}

/// The results of signature verification.
#[derive(Default)]
pub(super) struct SignatureResults {
    /// Whether each node, as the bundle states it, was signed by the key it names.
    pub node_validity: Vec<bool>,
    pub is_seal_valid: bool,
}

struct MergedReceipt<'a> {
    receipt: &'a Receipt<'a>,
    archive_name: &'a str,
    archive_id: Option<ContentId>,
    /// Only a receipt from a paired archive can raise the ceiling.
    is_paired: bool,
}

/// Several archives merged into one. Unpaired archives are verified too, so that adding a file never hides a fault.
pub(super) struct MergedArchives<'a> {
    graph: &'a Graph,
    sources: &'a [ParsedArchive<'a>],
    paired_count: usize,
    receipts: Vec<MergedReceipt<'a>>,
    receipts_by_hash: DigestMultimap,
    keys: Vec<&'a KeyTriple>,
    keys_by_id: DigestMultimap,
}

impl<'a> MergedArchives<'a> {
    /// Merges `sources`, and caps the ceiling for missing data. `unusable_archives` has the reason for each exclusion.
    pub fn new(
        graph: &'a Graph,
        sources: &'a [ParsedArchive],
        mut unusable_archives: Vec<(Code, String)>,
        builder: &mut ReportBuilder,
    ) -> Self {
        let (mut paired_count, mut receipts) = (0, Vec::new());
        for source in sources {
            let detail = find_pairing_error(graph, source);
            let (archive_name, is_paired) = (source.name, detail.is_none());
            paired_count += usize::from(is_paired);
            receipts.extend(source.archive.receipts.iter().map(|receipt| MergedReceipt {
                receipt,
                archive_name,
                archive_id: source.content_id,
                is_paired,
            }));
            unusable_archives.extend(detail.map(|detail| (Reason::ArchiveNotPaired.into(), detail)));
        }
        let receipts_by_hash = DigestMultimap::new(&receipts, |merged_receipt| Some(merged_receipt.receipt.hash));
        let keys: Vec<_> = sources.iter().flat_map(|source| &source.archive.keys).collect();
        let keys_by_id = DigestMultimap::new(&keys, |triple| Some(triple.id));
        let merged_archives = Self { graph, sources, paired_count, receipts, receipts_by_hash, keys, keys_by_id };
        for (reason, detail) in unusable_archives {
            if paired_count == 0 {
                builder.mark_not_performed(&SECOND_LEVEL_CHECKS, reason);
                builder.cap_ceiling(reason, detail, true);
            } else {
                builder.add_note(ReplayNote::ArchiveNotUsed, detail);
            }
        }
        if paired_count > 1 {
            builder.add_note(
                ReplayNote::ArchivesPooled,
                format!("{paired_count} archives of this graph were read as one."),
            );
        }
        if paired_count > 0 {
            merged_archives.cap_for_missing_data(builder);
        }
        merged_archives
    }

    fn find_key(&self, id: &Digest) -> Option<&KeyTriple> {
        self.keys.get(self.keys_by_id.find_index(id)?).copied()
    }

    fn iter_node_receipts(&self, node: &Node) -> impl Iterator<Item = &MergedReceipt<'a>> {
        self.receipts_by_hash.get_group(&node.hash).iter().filter_map(|slot| self.receipts.get(slot.index))
    }

    fn cap_for_missing_data(&self, builder: &mut ReportBuilder) {
        let bundle = &self.graph.bundle;
        let mut add_cap = |checks: &[Check], reason: Reason, detail: String| {
            builder.mark_not_performed(checks, reason.into());
            builder.cap_ceiling(reason.into(), detail, true);
        };
        let summarise_nodes = |is_incomplete: &dyn Fn(&Node) -> bool| {
            let mut incomplete_nodes = bundle.nodes.iter().filter(|node| is_incomplete(node));
            let first_node = incomplete_nodes.next()?;
            Some((
                format!("{} of {}", 1 + incomplete_nodes.count(), format_count(bundle.nodes.len(), "node")),
                first_node,
            ))
        };
        if let Some((count_text, first_node)) =
            summarise_nodes(&|node| !self.iter_node_receipts(node).any(|merged_receipt| merged_receipt.is_paired))
        {
            let detail = format!(
                "The archive has no receipt for {count_text}, starting with the {}.",
                first_node.format_label()
            );
            add_cap(&[Check::HashesRecompute, Check::SignaturesHold], Reason::ArchiveIncomplete, detail);
        }
        if let Some((count_text, first_node)) = summarise_nodes(&|node| self.find_key(&node.signer).is_none()) {
            let id = Hex32(first_node.signer);
            let detail = format!("The archive lacks the signer's keys for {count_text}, starting with key id {id}.");
            add_cap(&[Check::SignaturesHold], Reason::SignerKeyUnresolved, detail);
        }
        if self.find_key(&bundle.sealer).is_none() {
            let detail = format!("The archive lacks the keys of the sealer, key id {}.", Hex32(bundle.sealer));
            add_cap(&[Check::ArchiveSeal], Reason::SignerKeyUnresolved, detail);
        }
    }

    /// Groups the nodes by signer, so that each key is expanded once.
    pub fn verify_nodes(
        &self,
        builder: &mut ReportBuilder,
        checker: &mut ReceiptChecker<'_>,
        on_progress: &mut dyn FnMut(Progress),
    ) -> SignatureResults {
        let nodes = &self.graph.bundle.nodes;
        let mut node_validity = vec![false; nodes.len()];
        let mut progress_state = Progress { stage: Stage::Checking, done: 0, total: nodes.len() as u64 };
        on_progress(progress_state);
        for group in DigestMultimap::new(nodes, |node| Some(node.signer)).iter_groups() {
            let verifier = group.first().and_then(|slot| self.find_key(&slot.key)).map(KeyTriple::to_verifier);
            for slot in group {
                if let (Some(node), Some(is_signed)) = (nodes.get(slot.index), node_validity.get_mut(slot.index)) {
                    *is_signed = self.check_node(slot.index, node, verifier.as_ref(), builder, checker);
                }
                progress_state.done += 1;
                on_progress(progress_state);
            }
        }
        SignatureResults { node_validity, is_seal_valid: self.check_seals(builder) }
    }

    fn check_node(
        &self,
        index: usize,
        node: &Node,
        verifier: Option<&Verifier>,
        builder: &mut ReportBuilder,
        checker: &mut ReceiptChecker<'_>,
    ) -> bool {
        if self.iter_node_receipts(node).next().is_none() {
            self.skip_check(Check::HashesRecompute, Reason::ArchiveIncomplete, builder);
            self.skip_check(Check::SignaturesHold, Reason::ArchiveIncomplete, builder);
            return false;
        }
        let hash_violation =
            self.iter_node_receipts(node).find_map(|MergedReceipt { receipt, archive_name, .. }| {
                let format_subject =
                    || format!("With its fields in {archive_name}, the hash of the {}", node.format_label());
                check_hash(
                    Fault::NodeHashDiffers,
                    &format_subject,
                    node.hash,
                    node.compute_hash(receipt.fields.clone()),
                )
            });
        let is_hash_valid = hash_violation.is_none();
        builder.record_result(Check::HashesRecompute, Some(index), hash_violation);
        let Some(verifier) = verifier else {
            self.skip_check(Check::SignaturesHold, Reason::SignerKeyUnresolved, builder);
            return false;
        };
        let violation =
            self.iter_node_receipts(node).find_map(|MergedReceipt { receipt, archive_name, archive_id, .. }| {
                // An archive has at most one receipt for a hash, and a key id is the hash of the keys.
                let receipt_id = archive_id.map(|id| id.with_parameters([&node.hash, &verifier.id]));
                let validity =
                    checker.check_receipt(receipt_id, &|| verifier.verify_triple(&node.hash, receipt.signatures));
                let format_subject = || format!("The receipt of the {} in {archive_name}", node.format_label());
                find_violation(Fault::ReceiptSignatureInvalid, &format_subject, verifier, &node.hash, validity)
            });
        let is_signature_valid = violation.is_none();
        builder.record_result(Check::SignaturesHold, Some(index), violation);
        is_signature_valid && is_hash_valid
    }

    fn check_seals(&self, builder: &mut ReportBuilder) -> bool {
        let (root, verifier) =
            (&self.graph.graph_root, self.find_key(&self.graph.bundle.sealer).map(KeyTriple::to_verifier));
        let mut is_sealed = false;
        for ParsedArchive { name, archive, .. } in
            self.sources.iter().filter(|source| source.archive.graph_root == *root)
        {
            let Some(verifier) = &verifier else {
                self.skip_check(Check::ArchiveSeal, Reason::SignerKeyUnresolved, builder);
                continue;
            };
            let format_subject = || format!("The seal of {name}");
            let validity = verifier.verify_triple(root, archive.seal);
            let violation = find_violation(Fault::ArchiveSealInvalid, &format_subject, verifier, root, validity);
            is_sealed |= violation.is_none();
            builder.record_result(Check::ArchiveSeal, None, violation);
        }
        is_sealed
    }

    fn skip_check(&self, check: Check, reason: Reason, builder: &mut ReportBuilder) {
        builder.count_outcome(
            check,
            Outcome::from_skip_reason(if self.paired_count == 0 { Reason::ArchiveNotPaired } else { reason }),
            1,
        );
    }
}

fn find_pairing_error(graph: &Graph, ParsedArchive { name, archive, .. }: &ParsedArchive) -> Option<String> {
    if archive.graph_root != graph.graph_root {
        let (stated_root, computed_root) = (Hex32(archive.graph_root), Hex32(graph.graph_root));
        return Some(format!(
            "{name} is the archive of graph {stated_root}, and these nodes make graph {computed_root}."
        ));
    }
    let unreferenced_receipt =
        archive.receipts.iter().find(|receipt| graph.by_hash.find_index(&receipt.hash).is_none())?;
    Some(format!("{name} has a receipt for {}, which is no node of this graph.", Hex32(unreferenced_receipt.hash)))
}

fn find_violation(
    fault: Fault,
    format_subject: &dyn Fn() -> String,
    verifier: &Verifier,
    message: &Digest,
    validity: TripleValidity,
) -> Option<Violation> {
    let failing_schemes = Scheme::ALL.into_iter().zip(validity).filter(|(_, is_valid)| !is_valid);
    let failing_schemes: Vec<_> = failing_schemes.map(|(scheme, _)| scheme.get_name().to_owned()).collect();
    let (id, message) = (Hex32(verifier.id), Hex32(*message));
    let format_detail = || {
        format!(
            "{} fails under {} as a signature of {message} by key id {id}.",
            format_subject(),
            format_list(&failing_schemes)
        )
    };
    (!failing_schemes.is_empty()).then(|| (fault, format_detail()))
}
