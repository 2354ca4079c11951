//! SHA-256's compression function on four independent blocks at once (FIPS 180-4 §6.2.2).
//!
//! WebAssembly has 128-bit vectors but no SHA-256 instruction, and the `sha2` crate hashes one message at a time.

use sha2::block_api::compress256;
use wide::u32x4;

pub(super) const LANE_COUNT: usize = 4;

type State = [u32; 8];
/// A block as big-endian words. Wasm has no instruction that swaps bytes, so callers keep this form between hashes.
pub(super) type BlockWords = [u32; 16];
type Blocks = [BlockWords; LANE_COUNT];

/// The first 32 bits of the fractional parts of the cube roots of the first 64 primes.
const ROUND_CONSTANTS: [u32; 64] = [
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5, 0xd807aa98,
    0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786,
    0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152, 0xa831c66d, 0xb00327c8,
    0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13,
    0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819,
    0xd6990624, 0xf40e3585, 0x106aa070, 0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a,
    0x5b9cca4f, 0x682e6ff3, 0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7,
    0xc67178f2,
];

/// Returns the state after each of `blocks`, each starting from `state`.
pub(super) fn compress_blocks(state: &State, blocks: &Blocks) -> [State; LANE_COUNT] {
    if cfg!(target_feature = "simd128") { compress_in_lanes(state, blocks) } else { compress_serially(state, blocks) }
}

/// Native processors have SHA-256 instructions, which are faster than four lanes.
fn compress_serially(state: &State, blocks: &Blocks) -> [State; LANE_COUNT] {
    blocks.each_ref().map(|block| {
        let mut state = *state;
        compress256(&mut state, block.map(u32::to_be_bytes).as_flattened().as_chunks().0);
        state
    })
}

#[inline(always)]
fn rotate_right(words: u32x4, bit_count: u32) -> u32x4 {
    words >> bit_count | words << (32 - bit_count)
}

#[inline(never)]
#[expect(clippy::indexing_slicing, reason = "every index is below the constant length of its array")]
fn compress_in_lanes(state: &State, blocks: &Blocks) -> [State; LANE_COUNT] {
    let mut schedule = [u32x4::splat(0); 64];
    for (index, words) in schedule.iter_mut().enumerate().take(16) {
        *words = u32x4::from_array([blocks[0][index], blocks[1][index], blocks[2][index], blocks[3][index]]);
    }
    for index in 16..64 {
        let (x, y) = (schedule[index - 15], schedule[index - 2]);
        let sigma0 = rotate_right(x, 7) ^ rotate_right(x, 18) ^ x >> 3;
        let sigma1 = rotate_right(y, 17) ^ rotate_right(y, 19) ^ y >> 10;
        schedule[index] = schedule[index - 16] + sigma0 + schedule[index - 7] + sigma1;
    }
    let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] = state.map(u32x4::splat);
    // The inner loop is unrolled, which turns the rotation of the eight variables into renaming.
    for (constants, words) in ROUND_CONSTANTS.as_chunks::<8>().0.iter().zip(schedule.as_chunks::<8>().0) {
        for index in 0..8 {
            let sum1 = rotate_right(e, 6) ^ rotate_right(e, 11) ^ rotate_right(e, 25);
            let t1 = h + u32x4::splat(constants[index]) + words[index] + (g ^ e & (f ^ g)) + sum1;
            let t2 = (rotate_right(a, 2) ^ rotate_right(a, 13) ^ rotate_right(a, 22)) + (a & b | c & (a | b));
            [a, b, c, d, e, f, g, h] = [t1 + t2, a, b, c, d + t1, e, f, g];
        }
    }
    let mut states = [*state; LANE_COUNT];
    for (index, words) in [a, b, c, d, e, f, g, h].into_iter().enumerate() {
        for (lane, word) in words.to_array().into_iter().enumerate() {
            states[lane][index] = states[lane][index].wrapping_add(word);
        }
    }
    states
}

#[test]
fn lanes_match_library_for_random_states_and_blocks() {
    let mut random = fastrand::Rng::with_seed(180);
    for _ in 0..500 {
        let state = std::array::from_fn(|_| random.u32(..));
        let blocks = std::array::from_fn(|_| std::array::from_fn(|_| random.u32(..)));
        assert_eq!(compress_in_lanes(&state, &blocks), compress_serially(&state, &blocks));
    }
}
