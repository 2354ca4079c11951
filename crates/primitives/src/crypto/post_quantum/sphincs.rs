//! Verification for SPHINCS+-SHA2-128f-simple, version 3.1.
//!
//! Written by hand because the pure-Rust crates implement FIPS 205, which rejects these signatures: it prefixes
//! the message and reads the FORS indices from the other end of each byte. All else is FIPS 205's SLH-DSA-SHA2-128f,
//! whose algorithm numbers are cited here.

use sha2::block_api::compress256;
use sha2::{Digest as _, Sha256};

use super::sha256_lanes::{BlockWords, LANE_COUNT, compress_blocks};

/// Every value in a key or signature is 16 bytes.
type Hash = [u8; 16];

const LAYER_COUNT: usize = 22;
const TREE_HEIGHT: usize = 3;
const FORS_TREE_COUNT: usize = 33;
const FORS_HEIGHT: usize = 6;
/// 32 digits of the message and 3 of their checksum, in base 16.
const CHAIN_COUNT: usize = 35;
const CHAIN_END: u8 = 15;

const FORS_HASH_COUNT: usize = FORS_TREE_COUNT * (1 + FORS_HEIGHT);
const LAYER_HASH_COUNT: usize = CHAIN_COUNT + TREE_HEIGHT;
const SIGNATURE_BYTES: usize = (1 + FORS_HASH_COUNT + LAYER_COUNT * LAYER_HASH_COUNT) * size_of::<Hash>();

const SHA256_INITIAL_STATE: [u32; 8] =
    [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19];

#[derive(Clone, Copy)]
enum AddressType {
    Chain = 0,
    ChainEnds = 1,
    Tree = 2,
    ForsTree = 3,
    ForsRoots = 4,
}

/// A leaf of the hypertree.
#[derive(Clone, Copy)]
struct LeafPosition {
    layer: u8,
    tree: u64,
    leaf: u8,
}

impl LeafPosition {
    /// The compressed address (§11.2). `row` is a chain or a height; `column` is a step or a node.
    fn build_address(self, address_type: AddressType, row: u8, column: u32) -> [u8; 22] {
        let mut address = [0; 22];
        address[0] = self.layer;
        address[1..9].copy_from_slice(&self.tree.to_be_bytes());
        address[9] = address_type as u8;
        address[13] = if matches!(address_type, AddressType::Tree) { 0 } else { self.leaf };
        address[17] = row;
        address[18..].copy_from_slice(&column.to_be_bytes());
        address
    }
}

pub(super) struct PublicKey {
    seed: Hash,
    root: Hash,
    /// Every tweaked hash starts with the seed padded to a block, so that block is compressed once.
    seeded_state: [u32; 8],
    /// The same, for inputs longer than a block.
    seeded_hasher: Sha256,
}

impl PublicKey {
    pub(super) fn decode_key(bytes: &[u8]) -> Option<Self> {
        let (&[seed, root], []) = bytes.as_chunks() else { return None };
        let mut block = [0; 64];
        block[..16].copy_from_slice(&seed);
        let mut seeded_state = SHA256_INITIAL_STATE;
        compress256(&mut seeded_state, &[block]);
        Some(Self { seed, root, seeded_state, seeded_hasher: Sha256::new_with_prefix(block) })
    }

    pub(super) fn verify_signature(&self, message: &[u8], signature: &[u8]) -> bool {
        signature.len() == SIGNATURE_BYTES
            && self.recover_public_root(message, signature.as_chunks().0) == Some(self.root)
    }

    /// Algorithms 20 and 13.
    fn recover_public_root(&self, message: &[u8], signature: &[Hash]) -> Option<Hash> {
        let (randomizer, rest) = signature.split_first()?;
        let (fors_signature, layers) = rest.split_at_checked(FORS_HASH_COUNT)?;
        let digest = self.compute_message_digest(randomizer, message);
        let (indices, rest) = digest.as_flattened().split_first_chunk::<25>()?;
        let (tree, rest) = rest.split_first_chunk()?;
        let mut position =
            LeafPosition { layer: 0, tree: u64::from_be_bytes(*tree) & (u64::MAX >> 1), leaf: rest.first()? % 8 };
        let mut node = self.recover_fors_key(position, indices, fors_signature)?;
        for layer in layers.as_chunks::<LAYER_HASH_COUNT>().0 {
            let (chains, path) = layer.split_first_chunk()?;
            let leaf = self.recover_wots_key(position, &node, chains);
            node = self.compute_root(position, AddressType::Tree, position.leaf.into(), leaf, path);
            position = LeafPosition {
                layer: position.layer + 1,
                tree: position.tree >> TREE_HEIGHT,
                leaf: (position.tree % 8) as u8,
            };
        }
        Some(node)
    }

    /// H_msg: two blocks of MGF1, of which 34 bytes are used.
    fn compute_message_digest(&self, randomizer: &Hash, message: &[u8]) -> [[u8; 32]; 2] {
        let prefix_hasher = Sha256::new_with_prefix(randomizer).chain_update(self.seed);
        let inner_digest = prefix_hasher.clone().chain_update(self.root).chain_update(message).finalize();
        [0, 1].map(|counter| {
            prefix_hasher.clone().chain_update(inner_digest).chain_update([0, 0, 0, counter]).finalize().into()
        })
    }

    /// Algorithm 17, with each index read low bit first.
    fn recover_fors_key(&self, position: LeafPosition, indices: &[u8; 25], signature: &[Hash]) -> Option<Hash> {
        let mut bits = indices.iter().flat_map(|byte| (0..8).map(move |bit| u32::from(byte >> bit & 1)));
        let mut roots = [Hash::default(); FORS_TREE_COUNT];
        for ((tree, root), [secret, path @ ..]) in (0..).zip(&mut roots).zip(signature.as_chunks::<7>().0) {
            let mut index = tree << FORS_HEIGHT;
            for bit in 0..FORS_HEIGHT {
                index |= bits.next()? << bit;
            }
            let leaf =
                self.hash_block(&build_block(position.build_address(AddressType::ForsTree, 0, index), secret, None));
            *root = self.compute_root(position, AddressType::ForsTree, index, leaf, path);
        }
        Some(self.hash_values(position.build_address(AddressType::ForsRoots, 0, 0), &roots))
    }

    /// Algorithm 8.
    fn recover_wots_key(&self, position: LeafPosition, message: &Hash, signature: &[Hash; CHAIN_COUNT]) -> Hash {
        let iter_digits = || message.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        let checksum: u16 = iter_digits().map(|digit| u16::from(CHAIN_END - digit)).sum();
        let digits = iter_digits().chain([8, 4, 0].map(|shift| (checksum >> shift & 15) as u8));
        let mut chain_ends = *signature;
        let chains = (0..).zip(&mut chain_ends).zip(digits).filter(|(_, digit)| *digit < CHAIN_END);
        self.advance_chains(chains.map(|((chain, value), digit)| {
            let block = build_block(position.build_address(AddressType::Chain, chain, digit.into()), value, None);
            let mut words = BlockWords::default();
            words.iter_mut().zip(block.as_chunks().0).for_each(|(word, bytes)| *word = u32::from_be_bytes(*bytes));
            (words, value)
        }));
        self.hash_values(position.build_address(AddressType::ChainEnds, 0, 0), &chain_ends)
    }

    /// Hashes each of `chains` from its first block to `CHAIN_END`, and writes its last value. This takes nine tenths of
    /// the time, so several chains advance at once, and a finished chain passes its lane to the next.
    fn advance_chains<'a>(&self, mut chains: impl Iterator<Item = (BlockWords, &'a mut Hash)>) {
        let mut blocks = [BlockWords::default(); LANE_COUNT];
        let mut outputs = [const { None }; LANE_COUNT];
        loop {
            for (block, output) in blocks.iter_mut().zip(&mut outputs).filter(|(_, output)| output.is_none()) {
                if let Some((first_block, value)) = chains.next() {
                    (*block, *output) = (first_block, Some(value));
                }
            }
            if outputs.iter().all(Option::is_none) {
                return;
            }
            let states = compress_blocks(&self.seeded_state, &blocks);
            for ((block, output), state) in blocks.iter_mut().zip(&mut outputs).zip(&states) {
                // The upper half of word 5 is the step, and the value follows it.
                let (step, [a, b, c, d, ..]) = ((block[5] >> 16) + 1, *state);
                let join_halves = |upper: u32, lower: u32| upper << 16 | lower >> 16;
                let padding = block[9] << 16;
                [block[5], block[6], block[7], block[8], block[9]] = [
                    join_halves(step, a),
                    join_halves(a, b),
                    join_halves(b, c),
                    join_halves(c, d),
                    join_halves(d, padding),
                ];
                if let Some(value) = output.take_if(|_| step == u32::from(CHAIN_END)) {
                    *value = truncate_state(state);
                }
            }
        }
    }

    /// Computes a tree's root from the leaf `node` at `index` and its authentication `path`.
    fn compute_root(
        &self,
        position: LeafPosition,
        address_type: AddressType,
        mut index: u32,
        mut node: Hash,
        path: &[Hash],
    ) -> Hash {
        for (height, sibling) in (1..).zip(path) {
            let (left, right) = if index.is_multiple_of(2) { (&node, sibling) } else { (sibling, &node) };
            index /= 2;
            node =
                self.hash_block(&build_block(position.build_address(address_type, height, index), left, Some(right)));
        }
        node
    }

    #[inline(always)]
    fn hash_block(&self, block: &[u8; 64]) -> Hash {
        let mut state = self.seeded_state;
        compress256(&mut state, std::slice::from_ref(block));
        truncate_state(&state)
    }

    fn hash_values(&self, address: [u8; 22], values: &[Hash]) -> Hash {
        let digest: [u8; 32] =
            self.seeded_hasher.clone().chain_update(address).chain_update(values.as_flattened()).finalize().into();
        let mut hash = Hash::default();
        hash.copy_from_slice(&digest[..16]);
        hash
    }
}

#[inline(always)]
fn truncate_state([a, b, c, d, ..]: &[u32; 8]) -> Hash {
    let mut hash = Hash::default();
    hash.copy_from_slice([a.to_be_bytes(), b.to_be_bytes(), c.to_be_bytes(), d.to_be_bytes()].as_flattened());
    hash
}

/// An address and one or two values as SHA-256's last block, padding and length included.
fn build_block(address: [u8; 22], first_value: &Hash, second_value: Option<&Hash>) -> [u8; 64] {
    let mut block = [0; 64];
    block[..22].copy_from_slice(&address);
    block[22..38].copy_from_slice(first_value);
    let length: u16 = if let Some(second_value) = second_value {
        block[38..54].copy_from_slice(second_value);
        block[54] = 0x80;
        54
    } else {
        block[38] = 0x80;
        38
    };
    block[62..].copy_from_slice(&(8 * (64 + length)).to_be_bytes());
    block
}
