//! Multiples of one point, so that multiplying it takes additions and no doublings.
//!
//! The library's own tables are constant-time, which verifying does not need, and twice as slow for it.
//! All arithmetic here is the library's point addition.

use curve25519_dalek::{EdwardsPoint, Scalar};

/// A reduced scalar is below 2^252 + 2^125, so its last signed digit never carries.
const SCALAR_BITS: usize = 253;

/// A point with a table that widens as the point is used more.
pub(super) struct TabledPoint {
    pub(super) point: EdwardsPoint,
    use_count: usize,
    pub(super) table: Option<MultiplesTable>,
}

impl TabledPoint {
    pub(super) fn new(point: EdwardsPoint) -> Self {
        Self { point, use_count: 0, table: None }
    }

    /// Prepares for `signature_count` more multiplications. Returns the size in bytes of the table that it built.
    pub(super) fn add_uses(&mut self, signature_count: usize) -> usize {
        self.use_count = self.use_count.saturating_add(signature_count);
        match MultiplesTable::select_width(self.use_count) {
            Some(width) if self.table.as_ref().is_none_or(|table| table.width < width) => {
                size_of_val(self.table.insert(MultiplesTable::new(&self.point, width)).multiples.as_slice())
            }
            _ => 0,
        }
    }
}

pub(super) struct MultiplesTable {
    width: usize,
    /// Row i holds 1 to 2^(width − 1) times 2^(width·i) times the point.
    multiples: Vec<EdwardsPoint>,
}

impl MultiplesTable {
    /// The fastest digit width for `signature_count` signatures; `None` if verification is faster without a table.
    ///
    /// In additions, a plain verification costs about 240. Two tables cost 2,752 and then 86 a signature at 6 bits,
    /// 8,192 and 64 at 8 bits, and 47,104 and 46 at 11 bits.
    fn select_width(signature_count: usize) -> Option<usize> {
        match signature_count {
            ..20 => None,
            20..250 => Some(6),
            250..4000 => Some(8),
            _ => Some(11),
        }
    }

    pub(super) fn new(point: &EdwardsPoint, width: usize) -> Self {
        let (row_count, row_length) = (SCALAR_BITS.div_ceil(width), 1 << (width - 1));
        let mut multiples = Vec::with_capacity(row_count * row_length);
        let mut row_base = *point;
        for _ in 0..row_count {
            let mut multiple = row_base;
            multiples.push(multiple);
            for _ in 1..row_length {
                multiple += &row_base;
                multiples.push(multiple);
            }
            row_base = multiple + multiple;
        }
        Self { width, multiples }
    }

    /// Adds each of `scalars` times the point to the corresponding item of `sums`, reading it in signed digits.
    ///
    /// A wide table exceeds the processor's cache and one row does not, so each row serves all scalars in turn.
    pub(super) fn add_multiples(&self, sums: &mut [EdwardsPoint], scalars: &[Scalar]) {
        let mut carries = vec![false; scalars.len()];
        for (row_index, row) in self.multiples.chunks_exact(1 << (self.width - 1)).enumerate() {
            for ((sum, scalar), carry) in sums.iter_mut().zip(scalars).zip(&mut carries) {
                add_digit(row, row_index * self.width, scalar, carry, sum);
            }
        }
    }
}

/// Adds the multiple in `row` for the digit of `scalar` at `bit_index`, and updates `carry`.
// A browser optimises a function only for later calls, so the body of a long loop must be a function of its own.
#[inline(never)]
fn add_digit(row: &[EdwardsPoint], bit_index: usize, scalar: &Scalar, carry: &mut bool, sum: &mut EdwardsPoint) {
    let radix = 2 * row.len();
    let get_byte = |offset: usize| usize::from(scalar.as_bytes().get(bit_index / 8 + offset).copied().unwrap_or(0));
    let window = get_byte(0) | get_byte(1) << 8 | get_byte(2) << 16;
    let digit = (window >> (bit_index % 8) & (radix - 1)) + usize::from(*carry);
    *carry = digit > radix / 2;
    let magnitude = if *carry { radix - digit } else { digit };
    match magnitude.checked_sub(1).and_then(|index| row.get(index)) {
        Some(multiple) if *carry => *sum -= multiple,
        Some(multiple) => *sum += multiple,
        None => {}
    }
}
