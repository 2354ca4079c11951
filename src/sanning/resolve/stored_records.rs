//! Finds signed records in a log store that the packs omit (log store spec §3.1a and §3.1b).

use super::ResolvedEvidence;
use crate::crypto::Digest;
use crate::crypto::ed25519::{PublicKey, Verifier};
use crate::input::{FileId, FileTable};
use crate::json::Document;
use crate::report::Refusal;
use crate::sanning::parse::conformance::has_event_schema;
use crate::sanning::parse::envelope::Envelope;
use crate::sanning::parse::record::Record;
use crate::util::hash_table::HashSet;
use crate::util::hex::decode_lower_hex_array;
use crate::util::path::split_path;
use crate::util::sort::sort_stable;
use crate::util::text::truncate_text;

/// Larger objects are not parsed. A record contains hashes and metadata, never content.
const MAX_OBJECT_BYTES: u64 = 16 << 20;

/// A stored record with a valid signature that belongs in the packs and is in none.
pub(crate) struct OmittedRecord {
    pub(crate) path: String,
    pub(crate) signer: PublicKey,
    pub(crate) case_id: String,
    pub(crate) is_handoff: bool,
}

/// The signers and cases of the records in the packs.
#[derive(Default)]
struct PackCoverage<'a> {
    signers: HashSet<PublicKey>,
    case_ids: HashSet<&'a str>,
    /// A pack built with `--handoffs-only` omits every step, so steps are expected only where a pack has some.
    cases_with_steps: HashSet<(PublicKey, &'a str)>,
}

impl<'a> PackCoverage<'a> {
    fn from_packs(gathered: &'a ResolvedEvidence) -> Self {
        let mut coverage = Self::default();
        for signed in gathered
            .iter_records()
            .filter(|item| item.pack.is_some())
            .filter_map(|item| item.entry.get_verified_record())
        {
            coverage.signers.insert(signed.signer);
            let Some(case_id) = signed.record.case_id.as_deref() else { continue };
            coverage.case_ids.insert(case_id);
            if signed.record.handoff.is_none() && !signed.record.is_declaration {
                coverage.cases_with_steps.insert((signed.signer, case_id));
            }
        }
        coverage
    }

    fn expects_record(&self, record: &OmittedRecord) -> bool {
        match record.is_handoff {
            true => self.signers.contains(&record.signer),
            false => self.cases_with_steps.contains(&(record.signer, record.case_id.as_str())),
        }
    }
}

/// Returns the omitted records in path order. A record that several stores contain is returned once.
pub(super) fn find_omitted_records(
    gathered: &ResolvedEvidence,
    files: &mut FileTable,
) -> Result<Vec<OmittedRecord>, Refusal> {
    let mut objects: Vec<_> = files.iter_ids().filter_map(|file| locate_objects(file, files)).collect();
    if objects.is_empty() {
        return Ok(Vec::new());
    }
    let envelopes = gathered.iter_records().map(|item| &item.entry.envelope).filter(|envelope| envelope.is_signed());
    let mut known_hashes: HashSet<Digest> = envelopes.filter_map(|envelope| envelope.payload_hash).collect();
    objects.retain(|objects| !known_hashes.contains(&objects.payload_hash));
    sort_stable(&mut objects, &|left, right| files.compare_storage_order(left.record_file, right.record_file));

    let (coverage, mut verifier) = (PackCoverage::from_packs(gathered), Verifier::default());
    let mut omitted = Vec::new();
    for objects in objects {
        let record = verify_objects(&objects, &coverage, &mut verifier, files)?;
        omitted.extend(record.map(|record| (objects, record)));
    }
    sort_stable(&mut omitted, &|(left, _), (right, _)| left.record_file.cmp(&right.record_file));
    omitted.retain(|(objects, _)| known_hashes.insert(objects.payload_hash));
    Ok(omitted.into_iter().map(|(_, record)| record).collect())
}

/// The files `records/<payload_hash>` and `envelopes/<payload_hash>` of one store.
struct StoredObjects {
    payload_hash: Digest,
    record_file: FileId,
    envelope_file: FileId,
}

fn locate_objects(record_file: FileId, files: &FileTable) -> Option<StoredObjects> {
    let (directory, name) = split_path(files.get_path(record_file));
    let (root, payload_hash) = (directory.strip_suffix("records/")?, decode_lower_hex_array(name)?);
    let envelope_file = files.find_by_path(&format!("{root}envelopes/{name}"))?;
    let is_within_limit = files.get_size(record_file).max(files.get_size(envelope_file)) <= MAX_OBJECT_BYTES;
    is_within_limit.then_some(StoredObjects { payload_hash, record_file, envelope_file })
}

/// Returns the record if `coverage` expects it and its envelope signs it.
fn verify_objects(
    objects: &StoredObjects,
    coverage: &PackCoverage<'_>,
    verifier: &mut Verifier,
    files: &mut FileTable,
) -> Result<Option<OmittedRecord>, Refusal> {
    let record_bytes = files.read_bytes(objects.record_file)?;
    let Ok(document) = Document::parse_exact(&record_bytes) else { return Ok(None) };
    let record = Record::parse_record(document.get_root(), has_event_schema(document.get_root()));
    // The SDK stores one declaration record for each pack it builds, and packs none of them.
    let is_in_scope = |case_id: &String| !record.is_declaration && coverage.case_ids.contains(case_id.as_str());
    let Some(case_id) = record.case_id.clone().filter(is_in_scope) else { return Ok(None) };

    let Some(envelope_text) = files.read_text(objects.envelope_file)? else { return Ok(None) };
    let Ok(document) = Document::parse_str(&envelope_text) else { return Ok(None) };
    let envelope = Envelope::parse_and_verify(document.get_root(), Some(&record_bytes), verifier);
    let is_verified = envelope.is_valid() && envelope.payload_hash == Some(objects.payload_hash);
    let path = truncate_text(files.get_path(objects.record_file));
    let omitted =
        envelope.key.map(|signer| OmittedRecord { path, signer, case_id, is_handoff: record.handoff.is_some() });
    Ok(omitted.filter(|omitted| is_verified && coverage.expects_record(omitted)))
}
