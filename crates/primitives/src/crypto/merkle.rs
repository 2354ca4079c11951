//! RFC 9162 Merkle trees over SHA-256.

use sha2::{Digest as _, Sha256};

use super::hash::Digest;

/// The hash of a leaf's bytes.
pub fn hash_leaf(bytes: &[u8]) -> Digest {
    Sha256::new().chain_update([0]).chain_update(bytes).finalize().into()
}

/// The hash of two subtrees.
pub fn hash_node(left: &Digest, right: &Digest) -> Digest {
    Sha256::new().chain_update([1]).chain_update(left).chain_update(right).finalize().into()
}

/// Computes roots from audit paths. Adjacent leaves share most of a path, so the last hash of each level is cached.
#[derive(Default)]
pub struct AuditPathHasher {
    cache_by_level: Vec<([Digest; 2], Digest)>,
}

impl AuditPathHasher {
    /// Computes the root from `path` for `leaf` at `index` in a tree of `tree_size` leaves (RFC 9162 §2.1.3.2). Returns
    /// `None` if `index` is out of range or `path` has the wrong length.
    pub fn compute_root(&mut self, leaf: Digest, index: u64, tree_size: u64, path: &[Digest]) -> Option<Digest> {
        let (mut node_index, mut last_index) =
            (index, tree_size.checked_sub(1).filter(|last_index| index <= *last_index)?);
        let mut hash = leaf;
        for (level, sibling) in path.iter().enumerate() {
            if last_index == 0 {
                return None;
            }
            // Promote a last node that has no right sibling until it is a right child.
            while node_index == last_index && node_index % 2 == 0 {
                (node_index, last_index) = (node_index / 2, last_index / 2);
            }
            hash = self.hash_parent(level, if node_index % 2 == 1 { [*sibling, hash] } else { [hash, *sibling] });
            (node_index, last_index) = (node_index / 2, last_index / 2);
        }
        (last_index == 0).then_some(hash)
    }

    fn hash_parent(&mut self, level: usize, children: [Digest; 2]) -> Digest {
        let slot = self.cache_by_level.get_mut(level);
        if let Some((cached_children, parent)) = &slot
            && *cached_children == children
        {
            return *parent;
        }
        let [left, right] = &children;
        let parent = hash_node(left, right);
        match slot {
            Some(slot) => *slot = (children, parent),
            None => self.cache_by_level.push((children, parent)),
        }
        parent
    }
}
