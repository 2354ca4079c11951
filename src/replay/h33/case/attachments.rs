//! Attaches the blob of each frame to the actions and proofs that the frame lists.

use super::bundle::Bundle;
use crate::input::{ContentSource, ContentStore, HashAlgorithm};
use crate::replay::h33::blobs::ContentIndex;
use crate::report::Hex32;
use crate::report::record_index::{Attachment, RecordIndex};
use crate::util::hash_table::HashMap;
use crate::util::text::truncate_text;

pub(crate) fn attach_blobs(
    bundle: &Bundle,
    blobs: &ContentIndex,
    index: &mut RecordIndex,
    contents: &mut ContentStore,
) {
    let mut attachments_by_event_id: HashMap<String, Vec<Attachment>> = HashMap::default();
    for frame in &bundle.frames {
        let Some(reference) = &frame.blob.reference else { continue };
        let hash = frame.blob.hash;
        let mut find_source = || Some(ContentSource::File(blobs.find_by_hash(&hash)?.id, HashAlgorithm::Sha3_256));
        let content_index = contents.insert_content(hash, &mut find_source);
        for event_id in frame.actions.iter().chain(&frame.proofs) {
            let attachment = Attachment {
                name: Some(truncate_text(reference)),
                matched_path: None,
                hash: Hex32(hash),
                content_index,
            };
            attachments_by_event_id.entry(event_id.to_string()).or_default().push(attachment);
        }
    }
    for record in &mut index.records {
        if let Some(attachments) = record.row.event_id.as_ref().and_then(|id| attachments_by_event_id.remove(id)) {
            record.attachment_list_index = Some(index.attachment_lists.len());
            index.attachment_lists.push(attachments);
        }
    }
}
