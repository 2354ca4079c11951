//! Runs the shares of a check on the threads of rayon's current pool.

use super::WorkCache;
use crate::input::{Input, Progress};

/// Below this total size, starting threads and scanning the archives again costs more than it saves.
const MIN_PARALLEL_BYTES: u64 = 128 << 10;

/// Each share lists every archive, so more shares would mostly repeat work.
const MAX_SHARE_COUNT: usize = 8;

impl WorkCache {
    /// Does nothing unless `inputs` are large and thread-safe. `on_progress` follows the calling thread's share.
    /// Returns whether any share ran.
    pub(super) fn run_shares(&self, inputs: &[Input], on_progress: &mut dyn FnMut(Progress)) -> bool {
        if Input::sum_sizes(inputs) < MIN_PARALLEL_BYTES || !Input::are_cacheable(inputs) {
            return false;
        }
        let count = rayon::current_num_threads().min(MAX_SHARE_COUNT);
        let Some(copiers) = inputs.iter().map(Input::get_copier).collect::<Option<Vec<_>>>().filter(|_| count > 1)
        else {
            return false;
        };
        let copy_inputs = || copiers.iter().map(|copy_input| copy_input()).collect::<Vec<_>>();
        rayon::in_place_scope(|scope| {
            for index in 1..count {
                scope.spawn(move |_| self.run_share(&copy_inputs(), index, count, &mut |_| ()));
            }
            self.run_share(inputs, 0, count, on_progress);
        });
        true
    }
}
