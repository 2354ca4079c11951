//! Splits resolved evidence into one `ResolvedEvidence` per group. Content files and messages serve every group.

use std::rc::Rc;

use super::{Group, ResolvedEvidence};
use crate::crypto::Digest;
use crate::util::hash_table::HashMap;
use crate::util::sort::sort_stable;

/// The position of a pack or detached record after the split.
#[derive(Clone, Copy, Default)]
struct Position {
    group_index: usize,
    local_index: usize,
}

impl ResolvedEvidence {
    /// Moves everything that belongs to a group into the returned list, in the order of `groups`. What belongs to no
    /// group stays in `self`.
    pub(crate) fn split_groups(&mut self, groups: &[Group]) -> Vec<Self> {
        let pack_positions = locate_members(groups, self.packs.len(), |group| &group.pack_indices);
        let detached_positions = locate_members(groups, self.detached_records.len(), |group| &group.detached_indices);
        let mut parts: Vec<Self> = groups.iter().map(|_| self.create_empty_part()).collect();
        let detached_files: HashMap<_, _> = (self.detached_records.iter().zip(&detached_positions))
            .map(|(record, position)| (record.file, position.group_index))
            .collect();
        for (pack, position) in std::mem::take(&mut self.packs).into_iter().zip(&pack_positions) {
            if let Some(part) = parts.get_mut(position.group_index) {
                part.packs.push(pack);
            }
        }
        for (record, position) in std::mem::take(&mut self.detached_records).into_iter().zip(&detached_positions) {
            if let Some(part) = parts.get_mut(position.group_index) {
                part.detached_records.push(record);
            }
        }

        // A delivery outlives a duplicate record, so it follows the remaining copy. It affects the verdict, so the
        // first group is the fallback.
        let groups_by_fingerprint = index_parts(&parts, !self.deliveries.is_empty(), &|part| {
            part.iter_records().filter_map(|record| record.entry.envelope.get_fingerprint()).collect()
        });
        for source in std::mem::take(&mut self.deliveries) {
            let group_index =
                source.fingerprint.and_then(|fingerprint| groups_by_fingerprint.get(&fingerprint)?.first());
            let group_index = group_index.or(detached_files.get(&source.file)).copied().unwrap_or(0);
            if let Some(part) = parts.get_mut(group_index) {
                part.deliveries.push(source);
            }
        }
        let groups_by_commitment = index_parts(&parts, !self.unopened_files.is_empty(), &Self::collect_commitments);
        self.unopened_files.retain(|file| {
            let Some(group_indices) = groups_by_commitment.get(&file.hash) else { return true };
            for group_index in group_indices {
                if let Some(part) = parts.get_mut(*group_index) {
                    part.unopened_files.push(file.clone());
                }
            }
            false
        });

        let group_by_case_id: HashMap<String, usize> = (parts.iter().enumerate())
            .flat_map(|(index, part)| part.collect_case_ids().into_iter().map(move |id| (id.to_owned(), index)))
            .collect();
        let locate_pack = |pack_index: &mut usize| {
            let position = pack_positions.get(*pack_index)?;
            *pack_index = position.local_index;
            Some(position.group_index)
        };
        move_items(
            self,
            &mut parts,
            |part| &mut part.omitted_records,
            |record| group_by_case_id.get(&record.case_id).copied(),
        );
        move_items(self, &mut parts, |part| &mut part.completed_from_archive, |item| locate_pack(&mut item.pack_index));
        move_items(self, &mut parts, |part| &mut part.claims, |claim| locate_pack(claim.pack_index.as_mut()?));
        move_items(
            self,
            &mut parts,
            |part| &mut part.notes,
            |note| match &mut note.pack_index {
                Some(pack_index) => locate_pack(pack_index),
                None => group_by_case_id.get(note.case_id.as_ref()?).copied(),
            },
        );
        parts
    }

    /// Moves the packs and detached records of `parts`, the result of `split_groups`, back to their positions.
    pub(crate) fn restore_records(&mut self, groups: &[Group], parts: Vec<Self>) {
        let (mut packs, mut detached_records) = (Vec::new(), Vec::new());
        for (group, part) in groups.iter().zip(parts) {
            packs.extend(group.pack_indices.iter().zip(part.packs));
            detached_records.extend(group.detached_indices.iter().zip(part.detached_records));
        }
        (self.packs, self.detached_records) = (sort_by_index(packs), sort_by_index(detached_records));
    }

    fn create_empty_part(&self) -> Self {
        Self {
            messages: Rc::clone(&self.messages),
            unreferenced_files: Rc::clone(&self.unreferenced_files),
            ..Self::default()
        }
    }

    /// Every hash that a record commits to, directly or through its message.
    pub(super) fn collect_commitments(&self) -> Vec<Digest> {
        let mut hashes = Vec::new();
        for hash in self.iter_records().flat_map(|record| record.entry.commitment.get_hashes()) {
            hashes.push(*hash);
            hashes.extend(self.messages.get_described_files(hash).into_iter().flatten().map(|file| file.sha256.0));
        }
        hashes
    }
}

fn sort_by_index<T>(mut items: Vec<(&usize, T)>) -> Vec<T> {
    sort_stable(&mut items, &|(left, _), (right, _)| left.cmp(right));
    items.into_iter().map(|(_, item)| item).collect()
}

fn locate_members(groups: &[Group], member_count: usize, get_indices: fn(&Group) -> &[usize]) -> Vec<Position> {
    let mut positions = vec![Position::default(); member_count];
    for (group_index, group) in groups.iter().enumerate() {
        for (local_index, member_index) in get_indices(group).iter().enumerate() {
            if let Some(position) = positions.get_mut(*member_index) {
                *position = Position { group_index, local_index };
            }
        }
    }
    positions
}

/// Maps each hash from `collect_hashes` to the indices of the parts that have it. Empty unless `is_required`.
fn index_parts(
    parts: &[ResolvedEvidence],
    is_required: bool,
    collect_hashes: &dyn Fn(&ResolvedEvidence) -> Vec<Digest>,
) -> HashMap<Digest, Vec<usize>> {
    let mut indices_by_hash: HashMap<Digest, Vec<usize>> = HashMap::default();
    for (part_index, part) in parts.iter().enumerate().filter(|_| is_required) {
        for hash in collect_hashes(part) {
            let indices = indices_by_hash.entry(hash).or_default();
            if indices.last() != Some(&part_index) {
                indices.push(part_index);
            }
        }
    }
    indices_by_hash
}

/// Moves each item of one list of `source` to the part that `find_group` returns for it, if any.
fn move_items<T>(
    source: &mut ResolvedEvidence,
    parts: &mut [ResolvedEvidence],
    get_list: fn(&mut ResolvedEvidence) -> &mut Vec<T>,
    find_group: impl Fn(&mut T) -> Option<usize>,
) {
    for mut item in std::mem::take(get_list(source)) {
        let target = find_group(&mut item).and_then(|group_index| parts.get_mut(group_index));
        get_list(target.unwrap_or(source)).push(item);
    }
}
