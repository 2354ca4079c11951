//! Lists the records and seals of the resolved evidence for a comparison of two deliveries.

use crate::crypto::compute_sha256;
use crate::report::record_index::{IndexedRecord, RecordIndex};
use crate::report::{ComparedRecord, ContentStatus, EvidenceInventory, InventoryRecord};
use crate::sanning::resolve::{RecordContext, ResolvedEvidence};

/// `index` must be that of `evidence`.
pub(in crate::sanning) fn build_inventory(evidence: &ResolvedEvidence, index: RecordIndex) -> EvidenceInventory {
    EvidenceInventory {
        records: evidence
            .iter_records()
            .zip(index.records)
            .map(|(record, indexed)| describe_record(&record, indexed))
            .collect(),
        seal_fingerprints: evidence.packs.iter().map(|pack| pack.bundle.fingerprint).collect(),
        unread_packs: index.unread_packs,
    }
}

fn describe_record(
    record: &RecordContext<'_>,
    IndexedRecord { row, json_bytes, .. }: IndexedRecord,
) -> InventoryRecord {
    let envelope = &record.entry.envelope;
    // An invalid envelope does not bind the record's bytes, so they identify it.
    let hash_bytes = || compute_sha256(&json_bytes);
    InventoryRecord {
        fingerprint: envelope.get_fingerprint().filter(|_| envelope.is_valid()).unwrap_or_else(hash_bytes),
        has_content: row.content_status == ContentStatus::Matched,
        description: ComparedRecord {
            event_id: row.event_id,
            case_id: record.get_case_id().map(str::to_owned),
            event_type: row.event_type,
            public_key: row.public_key,
            signed_at: row.signed_at,
            summary: row.summary,
            pack: record.pack.map(|pack| pack.name.clone()),
            verified: row.verified,
            changed: false,
        },
    }
}
