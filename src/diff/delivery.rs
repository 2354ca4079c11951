//! One side of a comparison: its report and its records.

use crate::check::{CheckOutput, WorkCache, run_check};
use crate::crypto::{Digest, compute_sha256};
use crate::input::{Input, Progress};
use crate::options::Options;
use crate::report::{
    ComparedRecord, DeliveryResult, EvidenceInventory, InventoryRecord, Refusal, Report, TakenFor, Verdict,
};
use crate::util::hash_table::HashSet;
use crate::util::time::format_timestamp;
use crate::view::format_title;

pub(super) struct Delivery {
    pub(super) report: Report,
    pub(super) inventory: EvidenceInventory,
}

impl Delivery {
    pub(super) fn check_inputs(
        inputs: &[Input],
        options: &Options,
        cache: &WorkCache,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Result<Self, Refusal> {
        let CheckOutput { report, full_report, mut files, sanning_evidence } =
            run_check(inputs, options, cache, on_progress)?;
        let report = full_report.unwrap_or(report);
        let inventory = match sanning_evidence {
            Some(evidence) => evidence.build_inventory(&report, &mut files)?,
            None => EvidenceInventory { records: list_replay_records(&report), ..EvidenceInventory::default() },
        };
        Ok(Self { report, inventory })
    }

    pub(super) fn describe_result(&self, record_count: usize) -> DeliveryResult {
        let report = &self.report;
        DeliveryResult {
            title: format_title(report),
            verdict: report.verdict,
            passed: report.passed,
            ceiling: report.ceiling,
            attained: report.attained,
            headline: report.headline.clone(),
            record_count,
            unread_packs: self.inventory.unread_packs.clone(),
        }
    }

    /// Whether both have the same seals and described files, regardless of packaging.
    pub(super) fn has_same_evidence(&self, other: &Self) -> bool {
        self.collect_fingerprints() == other.collect_fingerprints()
    }

    fn collect_fingerprints(&self) -> HashSet<Digest> {
        let seals: Option<HashSet<Digest>> = self.inventory.seal_fingerprints.iter().copied().collect();
        let Some(mut fingerprints) = seals.filter(|_| self.report.kind.is_sanning()) else {
            // No valid seal identifies this evidence, so the bytes of its files do.
            let inputs = self.report.inputs.iter().filter(|input| input.taken_for < TakenFor::Unrelated);
            return inputs.map(|input| input.sha256.0).collect();
        };
        let described_files = self.report.messages.iter().flat_map(|message| &message.files);
        fingerprints.extend(described_files.filter(|file| file.matched_file.is_some()).map(|file| file.sha256.0));
        fingerprints
    }
}

/// Lists the nodes of a replay graph, or the events of an H33 case bundle.
fn list_replay_records(report: &Report) -> Vec<InventoryRecord> {
    let build_record = |id: String, kind: &str, public_key, signed_at, summary, fields_json: Option<String>| {
        let description = ComparedRecord {
            event_id: Some(id),
            case_id: None,
            event_type: Some(kind.to_owned()),
            public_key,
            signed_at: Some(signed_at),
            summary,
            pack: None,
            verified: report.verdict != Verdict::Invalid,
            changed: false,
        };
        let fingerprint = compute_sha256(fields_json.unwrap_or_default().as_bytes());
        InventoryRecord { description, fingerprint, has_content: false }
    };
    let nodes = report.graph.iter().flat_map(|graph| &graph.nodes).map(|node| {
        // `parents` holds indices, which change when another node is added.
        let fields_json = serde_json::to_string(&(node.node_type, &node.tenant_id, node.timestamp_ms)).ok();
        let (id, signed_at) = (node.canonical_hash.to_string(), format_timestamp(node.timestamp_ms));
        let summary = format!("Node of type {}", node.node_type);
        build_record(id, node.node_type, Some(node.signer_key_id), signed_at, summary, fields_json)
    });
    let entries = report.timeline.iter().flat_map(|timeline| &timeline.entries).map(|entry| {
        let (summary, fields_json) = (entry.label.as_ref().unwrap_or(&entry.kind), serde_json::to_string(entry).ok());
        build_record(entry.event_id.clone(), &entry.kind, None, entry.timestamp.clone(), summary.clone(), fields_json)
    });
    nodes.chain(entries).collect()
}
