//! The order that the evidence establishes between records, and the start of each end. Only verified records take part,
//! so that a forged record cannot move a verified one.

use crate::crypto::ed25519::PublicKey;
use crate::json::Value;
use crate::report::record_index::RecordIndex;
use crate::sanning::parse::conformance::{Details, EventType, Validation};
use crate::sanning::parse::entry::Entry;
use crate::util::group::group_by_key;
use crate::util::hash_table::HashMap;
use crate::util::hex::decode_hex_array;
use crate::util::sort::sort_stable;

/// The callback of a framework adapter that writes the earlier format, with its `metadata.run.run_id`.
pub(super) struct AdapterCallback {
    run_id: String,
    is_start: bool,
}

impl AdapterCallback {
    pub(super) fn parse_record(record: Value<'_>) -> Option<Self> {
        let (_, suffix) = record.get_member("event_type").as_str()?.rsplit_once('_')?;
        let run_id = record.get_path("metadata.run.run_id").as_non_empty_str()?;
        matches!(suffix, "start" | "end" | "error")
            .then(|| Self { run_id: run_id.to_owned(), is_start: suffix == "start" })
    }
}

/// A signer, and an id or hash that is unique for that signer.
type SignerKey<'a> = (PublicKey, &'a [u8]);

/// `entries` and `callbacks` have one item for each of `index.records`.
pub(super) fn link_records(entries: &[&Entry], callbacks: &[Option<AdapterCallback>], index: &mut RecordIndex) {
    let verified_records: Vec<_> = (entries.iter().zip(&index.records).enumerate())
        .filter(|(_, (_, record))| record.row.verified)
        .filter_map(|(record_index, (entry, _))| Some((record_index, entry.get_verified_record()?)))
        .collect();
    let get_callback = |record_index: usize| callbacks.get(record_index)?.as_ref();
    let (mut index_by_reference, mut start_by_run_id) =
        (HashMap::<SignerKey<'_>, usize>::default(), HashMap::default());
    for (record_index, signed) in &verified_records {
        let payload_hash = signed.entry.envelope.payload_hash.as_ref().map(|hash| hash.as_slice());
        for reference in payload_hash.into_iter().chain(signed.entry.get_id().map(str::as_bytes)) {
            index_by_reference.entry((signed.signer, reference)).or_insert(*record_index);
        }
        if let Some(callback) = get_callback(*record_index).filter(|callback| callback.is_start) {
            start_by_run_id.entry((signed.signer, callback.run_id.as_bytes())).or_insert(*record_index);
        }
    }

    let (mut run_positions, mut has_end) = (Vec::new(), vec![false; entries.len()]);
    for (record_index, signed) in verified_records {
        let find_record = |reference: &[u8]| index_by_reference.get(&(signed.signer, reference)).copied();
        let previous_hash =
            signed.entry.link.as_ref().and_then(|link| decode_hex_array::<32>(link.previous_hash.as_deref()?));
        let adapter_link = signed.record.adapter_link.as_deref();
        let previous_event_id = adapter_link.and_then(|link| link.previous_event_id.as_deref());
        let (run_position, start_index) = match signed.entry.get_validation() {
            Some(Validation::Conforming(record)) => {
                let is_start = |index: &usize| get_event_type(entries, *index) == record.event_type.get_start_type();
                let start_index = match &record.details {
                    Details::End { started_event_id: Some(id), .. } => find_record(id.as_bytes()).filter(is_start),
                    _ => None,
                };
                (Some((&*record.root_run_id, record.seq)), start_index)
            }
            _ => {
                let end_callback = get_callback(record_index).filter(|callback| !callback.is_start);
                let start_index =
                    end_callback.and_then(|end| start_by_run_id.get(&(signed.signer, end.run_id.as_bytes())));
                (adapter_link.and_then(|link| Some((link.chain_id.as_str(), link.sequence?))), start_index.copied())
            }
        };
        run_positions.extend(run_position.map(|(run_id, seq)| ((signed.signer, run_id), (seq, record_index))));
        let predecessors = [
            previous_hash.and_then(|hash| find_record(&hash)),
            previous_event_id.and_then(|id| find_record(id.as_bytes())),
            start_index,
        ];
        index.order_constraints.extend(predecessors.into_iter().flatten().map(|earlier| (earlier, record_index)));

        // A second end of one start keeps a row of its own, as does an end that is filed under another case.
        let get_case_index =
            |index_of_record: usize| index.records.get(index_of_record).map(|record| record.case_index);
        let start_index = start_index.filter(|start_index| {
            get_case_index(*start_index) == get_case_index(record_index)
                && has_end.get_mut(*start_index).is_some_and(|has_end| !std::mem::replace(has_end, true))
        });
        if let Some(record) = index.records.get_mut(record_index) {
            record.start_index = start_index;
        }
    }
    for (_, mut positions) in group_by_key(run_positions) {
        sort_stable(&mut positions, &Ord::cmp);
        index.order_constraints.extend(positions.array_windows().map(|[(_, earlier), (_, later)]| (*earlier, *later)));
    }
}

fn get_event_type(entries: &[&Entry], record_index: usize) -> Option<EventType> {
    match entries.get(record_index)?.get_validation()? {
        Validation::Conforming(record) => Some(record.event_type),
        Validation::NonAgent | Validation::Rejected(_) => None,
    }
}
