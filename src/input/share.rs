//! Divides the work of a check between threads that cannot communicate while they run.

/// One of `count` parts of the work. Each thread sees the same tasks in the same order, so each can compute the whole
/// assignment. If two threads disagree, a task is done twice or left to the final check, and no result changes.
pub(crate) struct Share {
    index: usize,
    /// The total cost of the tasks assigned to each share.
    loads: Vec<u64>,
}

impl Share {
    pub(crate) fn new(index: usize, count: usize) -> Self {
        Self { index, loads: vec![0; count] }
    }

    /// Assigns a task to the share with the lowest load, and returns whether that is this share.
    pub(crate) fn claim_task(&mut self, cost: u64) -> bool {
        let Some((index, load)) = self.loads.iter_mut().enumerate().min_by_key(|(_, load)| **load) else {
            return false;
        };
        *load = load.saturating_add(cost);
        index == self.index
    }
}
