//! Graph traversals. Each uses an explicit stack and visits every edge once, regardless of depth or cycles.

use std::mem::replace;

use super::bundle::Bundle;
use crate::util::group::DigestMultimap;

/// The edges with both ends in the bundle. A node is identified by its index in `Bundle::nodes`.
pub(super) struct AdjacencyList {
    pub parents: Vec<Vec<usize>>,
    children: Vec<Vec<usize>>,
}

impl AdjacencyList {
    pub fn new(bundle: &Bundle, by_hash: &DigestMultimap) -> Self {
        let mut adjacency = Self { parents: Vec::new(), children: vec![Vec::new(); bundle.nodes.len()] };
        for (child, node) in bundle.nodes.iter().enumerate() {
            let parents: Vec<_> = node.parents.iter().filter_map(|parent| by_hash.find_index(parent)).collect();
            for &parent in &parents {
                adjacency.children.get_mut(parent).into_iter().for_each(|children| children.push(child));
            }
            adjacency.parents.push(parents);
        }
        adjacency
    }

    /// Orders every node after its parents, except within a cycle. Ties follow the order of `start_nodes`.
    pub fn sort_topologically(&self, start_nodes: &[usize]) -> Vec<usize> {
        let mut visited_flags = vec![false; self.parents.len()];
        let mut order = Vec::with_capacity(visited_flags.len());
        let mut stack = vec![(None, start_nodes.iter())];
        while let Some((node, unvisited_nodes)) = stack.last_mut() {
            match unvisited_nodes.find(|next_node| {
                visited_flags.get_mut(**next_node).is_some_and(|is_visited| !replace(is_visited, true))
            }) {
                Some(&next_node) => stack.push((Some(next_node), get_edges(&self.parents, next_node).iter())),
                None => {
                    order.extend(*node);
                    stack.pop();
                }
            }
        }
        order
    }

    /// For each node of a graph ordered by [`Self::sort_topologically`], finds a parent that is also its descendant.
    ///
    /// This is Kosaraju's second pass, so a node that only descends from a cycle is not reported.
    pub fn find_cycle_parents(&self) -> Vec<Option<usize>> {
        let mut component_ids = vec![None; self.parents.len()];
        (0..component_ids.len()).rev().for_each(|start| self.mark_descendants(vec![start], start, &mut component_ids));
        let find_cycle_parent = |(parents, component_id): (&Vec<usize>, _)| {
            parents.iter().copied().find(|parent| component_ids.get(*parent) == Some(component_id))
        };
        self.parents.iter().zip(&component_ids).map(find_cycle_parent).collect()
    }

    /// Returns, for each node, `Some` if one of `sources` is among its ancestors.
    pub fn find_descendants(&self, sources: &[usize]) -> Vec<Option<usize>> {
        let mut marks = vec![None; self.parents.len()];
        sources
            .iter()
            .for_each(|&source| self.mark_descendants(get_edges(&self.children, source).to_vec(), source, &mut marks));
        marks
    }

    /// Sets `mark` on `pending_nodes` and their descendants, stopping at nodes that are already marked.
    fn mark_descendants(&self, mut pending_nodes: Vec<usize>, mark: usize, marks: &mut [Option<usize>]) {
        while let Some(node) = pending_nodes.pop() {
            if let Some(mark_slot @ None) = marks.get_mut(node) {
                *mark_slot = Some(mark);
                pending_nodes.extend_from_slice(get_edges(&self.children, node));
            }
        }
    }
}

fn get_edges(lists: &[Vec<usize>], node: usize) -> &[usize] {
    lists.get(node).map_or(&[], Vec::as_slice)
}
