//! The library's only sort. The standard library's sort is monomorphised for every type and comparator, at about
//! 2 kB of compressed wasm each.

use std::cmp::Ordering;

/// Returns the indices below `count`, sorted by `comparator`. The sort is stable.
pub(crate) fn sort_indices(count: usize, comparator: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..count).collect();
    indices.sort_unstable_by(|left, right| comparator(*left, *right).then(left.cmp(right)));
    indices
}

/// A stable sort.
pub(crate) fn sort_stable<T>(items: &mut Vec<T>, comparator: &dyn Fn(&T, &T) -> Ordering) {
    let compare_indices = |left, right| {
        items
            .get(left)
            .zip(items.get(right))
            .map_or(Ordering::Equal, |(left_item, right_item)| comparator(left_item, right_item))
    };
    let indices = sort_indices(items.len(), &compare_indices);
    let mut unsorted_items: Vec<_> = std::mem::take(items).into_iter().map(Some).collect();
    items.extend(indices.into_iter().filter_map(|index| unsorted_items.get_mut(index)?.take()));
}

/// The same order as `<[u8]>::cmp`, which in wasm compares one byte at a time.
#[inline(never)]
pub(crate) fn compare_by_words(mut left: &[u8], mut right: &[u8]) -> Ordering {
    while let (Some((left_word, left_rest)), Some((right_word, right_rest))) =
        (left.split_first_chunk(), right.split_first_chunk())
    {
        // Wasm has no instruction that swaps bytes, so only the first differing word is converted to big-endian.
        if u64::from_ne_bytes(*left_word) != u64::from_ne_bytes(*right_word) {
            return u64::from_be_bytes(*left_word).cmp(&u64::from_be_bytes(*right_word));
        }
        (left, right) = (left_rest, right_rest);
    }
    left.cmp(right)
}

#[test]
fn word_comparison_matches_string_comparison() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut generate_text = || {
        let length = random.usize(..30);
        (0..length).map(|_| if random.u8(..16) == 0 { 'é' } else { 'a' }).collect::<String>()
    };
    for _ in 0..2000 {
        let (left, right) = (generate_text(), generate_text());
        assert_eq!(compare_by_words(left.as_bytes(), right.as_bytes()), left.cmp(&right), "{left} and {right}");
    }
}
