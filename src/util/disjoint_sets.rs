//! A union-find structure over the indices `0..length`.

/// Disjoint sets of indices. The smallest index of a set is its root.
pub(crate) struct DisjointSets {
    parents: Vec<usize>,
}

#[expect(clippy::indexing_slicing, reason = "callers pass indices below `length`, and so is every parent")]
impl DisjointSets {
    pub(crate) fn new(length: usize) -> Self {
        Self { parents: (0..length).collect() }
    }

    /// Returns the root of the set that contains `index`, and halves the path to it.
    pub(crate) fn find_root(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }

    pub(crate) fn merge_sets(&mut self, left_index: usize, right_index: usize) {
        let (left_root, right_root) = (self.find_root(left_index), self.find_root(right_index));
        self.parents[left_root.max(right_root)] = left_root.min(right_root);
    }
}
