//! The display order of records: a topological sort of what the evidence establishes. A signed time is only a claim,
//! so it chooses among the records that no constraint orders.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::report::record_index::RecordIndex;
use crate::util::sort::{sort_indices, sort_stable};

/// Returns every record index, grouped by case in the report's order of cases.
pub(super) fn sort_records(index: &RecordIndex) -> Vec<usize> {
    let record_count = index.records.len();
    // A record without a time stays beside the record that precedes it in the listing.
    let times: Vec<i64> = (index.records.iter())
        .scan(i64::MIN, |time, record| {
            *time = record.unix_milliseconds.unwrap_or(*time);
            Some(*time)
        })
        .collect();
    let indices_by_rank = sort_indices(record_count, &|left, right| times.get(left).cmp(&times.get(right)));
    let mut ranks = vec![0; record_count];
    for (rank, record_index) in indices_by_rank.iter().enumerate() {
        ranks.get_mut(*record_index).into_iter().for_each(|record_rank| *record_rank = rank);
    }
    let constraints = index.order_constraints.iter();
    let edges = constraints.filter_map(|(earlier, later)| Some((*ranks.get(*earlier)?, *ranks.get(*later)?)));
    let sorted_ranks = sort_topologically(record_count, edges.filter(|(earlier, later)| earlier != later).collect());
    let mut order: Vec<usize> =
        sorted_ranks.into_iter().filter_map(|rank| indices_by_rank.get(rank).copied()).collect();
    let get_case_index = |record_index: &usize| index.records.get(*record_index).map(|record| record.case_index);
    sort_stable(&mut order, &|left, right| get_case_index(left).cmp(&get_case_index(right)));
    order
}

/// Kahn's algorithm over `0..node_count`, taking the lowest ready node first. If `edges` has a cycle, the lowest
/// remaining node is taken although it is not ready, so that every node is returned once.
fn sort_topologically(node_count: usize, mut edges: Vec<(usize, usize)>) -> Vec<usize> {
    sort_stable(&mut edges, &Ord::cmp);
    // `None` once the node is in `ready_nodes` or in the result.
    let mut pending_counts = vec![Some(0_usize); node_count];
    for (_, later) in &edges {
        pending_counts.get_mut(*later).into_iter().flatten().for_each(|count| *count += 1);
    }
    let take_if_ready =
        |(node, count): (usize, &mut Option<usize>)| count.take_if(|count| *count == 0).map(|_| Reverse(node));
    let mut ready_nodes: BinaryHeap<_> = pending_counts.iter_mut().enumerate().filter_map(take_if_ready).collect();
    let (mut order, mut cycle_candidates) = (Vec::with_capacity(node_count), 0..node_count);
    while let Some(node) = (ready_nodes.pop().map(|Reverse(node)| node))
        .or_else(|| cycle_candidates.find(|node| pending_counts.get_mut(*node).and_then(Option::take).is_some()))
    {
        order.push(node);
        let outgoing_edges = edges.get(edges.partition_point(|(earlier, _)| *earlier < node)..).unwrap_or_default();
        for (_, later) in outgoing_edges.iter().take_while(|(earlier, _)| *earlier == node) {
            let Some(pending_count) = pending_counts.get_mut(*later) else { continue };
            *pending_count = pending_count.map(|count| count - 1);
            ready_nodes.extend(take_if_ready((*later, pending_count)));
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_node_is_returned_once_and_acyclic_edges_are_respected() {
        let mut random = fastrand::Rng::with_seed(1);
        for iteration in 0..200 {
            let mut nodes: Vec<usize> = (0..20).collect();
            random.shuffle(&mut nodes);
            let is_acyclic = iteration % 2 == 0;
            let pairs = std::iter::repeat_with(|| (random.usize(..20), random.usize(..20))).take(40);
            let edges: Vec<_> =
                pairs.filter(|(a, b)| a < b || !is_acyclic).map(|(a, b)| (nodes[a], nodes[b])).collect();
            let order = sort_topologically(20, edges.clone());
            let positions: Vec<_> =
                (0..20).map(|node| order.iter().position(|other| *other == node).unwrap()).collect();
            assert_eq!(order.len(), 20);
            assert!(!is_acyclic || edges.iter().all(|(earlier, later)| positions[*earlier] < positions[*later]));
        }
    }
}
