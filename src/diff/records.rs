//! Compares the records of two deliveries. A record that several packs hold counts once.

use crate::crypto::Digest;
use crate::report::{ComparedRecord, Hex32, InventoryRecord};
use crate::util::hash_table::{HashMap, HashSet};

pub(super) struct RecordChanges {
    pub(super) old_count: usize,
    pub(super) new_count: usize,
    pub(super) added: Vec<ComparedRecord>,
    pub(super) removed: Vec<ComparedRecord>,
    pub(super) content_added: Vec<ComparedRecord>,
    pub(super) content_removed: Vec<ComparedRecord>,
}

/// The signer's key and the event id.
type RecordId<'a> = (Option<Hex32>, Option<&'a str>);

struct RecordSet<'a> {
    distinct_records: Vec<&'a InventoryRecord>,
    /// For each distinct record, whether any copy has its content.
    content_flags: HashMap<(RecordId<'a>, Digest), bool>,
    ids: HashSet<RecordId<'a>>,
}

pub(super) fn compare_records(old_records: &[InventoryRecord], new_records: &[InventoryRecord]) -> RecordChanges {
    let (old_set, new_set) = (RecordSet::new(old_records), RecordSet::new(new_records));
    let (removed, content_removed) = old_set.subtract_set(&new_set);
    let (added, content_added) = new_set.subtract_set(&old_set);
    let [old_count, new_count] = [old_set, new_set].map(|set| set.distinct_records.len());
    RecordChanges { old_count, new_count, added, removed, content_added, content_removed }
}

fn get_record_id(record: &InventoryRecord) -> RecordId<'_> {
    (record.description.public_key, record.description.event_id.as_deref())
}

impl<'a> RecordSet<'a> {
    fn new(records: &'a [InventoryRecord]) -> Self {
        let (mut distinct_records, mut content_flags) = (Vec::new(), HashMap::default());
        for record in records {
            *content_flags.entry((get_record_id(record), record.fingerprint)).or_insert_with(|| {
                distinct_records.push(record);
                false
            }) |= record.has_content;
        }
        Self { distinct_records, content_flags, ids: records.iter().map(get_record_id).collect() }
    }

    /// Returns the records that `other` lacks, and those whose content it lacks.
    fn subtract_set(&self, other: &Self) -> (Vec<ComparedRecord>, Vec<ComparedRecord>) {
        let (mut absent_records, mut records_without_content) = (Vec::new(), Vec::new());
        for record in &self.distinct_records {
            let id = get_record_id(record);
            match [self, other].map(|set| set.content_flags.get(&(id, record.fingerprint))) {
                [_, None] => {
                    let changed = id.1.is_some() && other.ids.contains(&id);
                    absent_records.push(ComparedRecord { changed, ..record.description.clone() });
                }
                [Some(true), Some(false)] => records_without_content.push(record.description.clone()),
                _ => {}
            }
        }
        (absent_records, records_without_content)
    }
}
