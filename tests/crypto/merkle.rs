use handoff_check::crypto::Digest;
use handoff_check::crypto::merkle::{AuditPathHasher, hash_leaf, hash_node};

/// RFC 9162 §2.1.1 and §2.1.3.1, by their recursive definitions.
fn compute_root_and_path(leaves: &[Digest], index: usize) -> (Digest, Vec<Digest>) {
    if let [leaf] = leaves {
        return (*leaf, Vec::new());
    }
    let split_index = leaves.len().next_power_of_two() / 2;
    let (left, left_path) = compute_root_and_path(&leaves[..split_index], index.min(split_index - 1));
    let (right, right_path) = compute_root_and_path(&leaves[split_index..], index.saturating_sub(split_index));
    let path = if index < split_index { [left_path, vec![right]] } else { [right_path, vec![left]] };
    (hash_node(&left, &right), path.concat())
}

#[test]
fn audit_path_yields_root_only_for_correct_index() {
    // Reuse one hasher, so that its cache is tested too.
    let mut hasher = AuditPathHasher::default();
    for size in 1..=33_u64 {
        let leaves: Vec<_> = (0..size).map(|leaf| hash_leaf(&leaf.to_be_bytes())).collect();
        for (index, leaf) in (0..).zip(&leaves) {
            let (root, path) = compute_root_and_path(&leaves, index as usize);
            for claimed_index in 0..=size {
                assert_eq!(
                    hasher.compute_root(*leaf, claimed_index, size, &path) == Some(root),
                    claimed_index == index,
                    "{claimed_index} of {size}"
                );
            }
            assert_ne!(hasher.compute_root(hash_leaf(b"other"), index, size, &path), Some(root));
            assert_eq!(hasher.compute_root(*leaf, index, size, &[path.clone(), vec![root]].concat()), None);
            if let [truncated_path @ .., _] = path.as_slice() {
                assert_eq!(hasher.compute_root(*leaf, index, size, truncated_path), None);
            }
        }
    }
    assert_eq!(hasher.compute_root(hash_leaf(b""), 0, 0, &[]), None);
}
