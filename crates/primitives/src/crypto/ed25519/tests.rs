use curve25519_dalek::constants::EIGHT_TORSION;
use ed25519_dalek::{Signature, VerifyingKey};

use super::table::MultiplesTable;
use super::*;

struct TestCase {
    key: PublicKey,
    signature: [u8; 64],
    message: Vec<u8>,
}

impl TestCase {
    /// Signs with `r_offset` added to R, under a key that may itself have a torsion component.
    fn sign_message(
        secret: Scalar,
        key: EdwardsPoint,
        nonce: Scalar,
        r_offset: EdwardsPoint,
        message: Vec<u8>,
    ) -> Self {
        let mut signature = [0; 64];
        signature[..32].copy_from_slice(&(EdwardsPoint::mul_base(&nonce) + r_offset).compress().0);
        let mut case = Self { key: key.compress().0, signature, message };
        let s = nonce + case.prepare_signature().challenge * secret;
        case.signature[32..].copy_from_slice(s.as_bytes());
        case
    }

    fn prepare_signature(&self) -> PreparedSignature {
        let write_message = |sink: &mut dyn FnMut(&[u8])| {
            sink(&self.message);
            Ok::<(), ()>(())
        };
        PreparedSignature::new(self.key, &self.signature, write_message).unwrap()
    }

    /// The reference implementation: checks each clause of the rule, then calls the library's `verify_strict`.
    fn verify_with_reference(&self) -> bool {
        let is_in_subgroup = |bytes: [u8; 32]| {
            let point = CompressedEdwardsY(bytes).decompress();
            point.is_some_and(|point| point.compress().0 == bytes && point.is_torsion_free() && !point.is_small_order())
        };
        let signature = Signature::from_bytes(&self.signature);
        is_in_subgroup(self.key)
            && is_in_subgroup(*signature.r_bytes())
            && VerifyingKey::from_bytes(&self.key).unwrap().verify_strict(&self.message, &signature).is_ok()
    }
}

fn generate_scalar(random: &mut fastrand::Rng) -> Scalar {
    Scalar::from_bytes_mod_order_wide(&std::array::from_fn(|_| random.u8(..)))
}

fn add_group_order(s: &mut [u8]) {
    let mut carry = 1;
    for (byte, order_byte) in s.iter_mut().zip((-Scalar::ONE).to_bytes()) {
        let sum = u16::from(*byte) + u16::from(order_byte) + carry;
        (*byte, carry) = (sum as u8, sum >> 8);
    }
}

#[test]
fn verifier_matches_reference_for_all_table_widths() {
    let mut random = fastrand::Rng::with_seed(25519);
    let mut cases = Vec::new();
    for (case_count, torsion_index) in [(8, 0), (60, 0), (300, 0), (8, 4), (60, 1), (260, 2)] {
        let secret = generate_scalar(&mut random);
        let key = EdwardsPoint::mul_base(&secret) + EIGHT_TORSION[torsion_index];
        for index in 0..case_count {
            let nonce = if index % 8 == 1 { Scalar::ZERO } else { generate_scalar(&mut random) };
            let r_offset = EIGHT_TORSION[if index % 8 == 2 { random.usize(1..8) } else { 0 }];
            let mut case = TestCase::sign_message(secret, key, nonce, r_offset, vec![random.u8(..); 40]);
            match index % 8 {
                3 => case.signature[random.usize(..64)] ^= 1 << random.u8(..8),
                4 => add_group_order(&mut case.signature[32..]),
                5 => case.message.push(0),
                _ => {}
            }
            cases.push(case);
        }
    }
    for small_order_key in EIGHT_TORSION {
        cases.push(TestCase::sign_message(
            Scalar::ZERO,
            small_order_key,
            generate_scalar(&mut random),
            EIGHT_TORSION[0],
            vec![],
        ));
    }
    random.shuffle(&mut cases);

    let signatures: Vec<_> = cases.iter().map(|case| Some(case.prepare_signature())).collect();
    let expected: Vec<_> = cases.iter().map(TestCase::verify_with_reference).collect();
    assert_eq!(Verifier::default().verify_signatures(&signatures, &mut |_| ()), expected);
    // One verifier keeps its keys between calls, and builds their tables midway.
    let mut verifier = Verifier::default();
    let incremental_results: Vec<_> =
        signatures.chunks(7).flat_map(|chunk| verifier.verify_signatures(chunk, &mut |_| ())).collect();
    assert_eq!(incremental_results, expected);
    assert_eq!(
        expected.iter().filter(|is_valid| **is_valid).count(),
        3 + 22 + 112,
        "unmodified cases under valid keys"
    );
}

#[test]
fn verifier_rejects_torsion_key_that_verify_strict_accepts() {
    let mut random = fastrand::Rng::with_seed(8);
    let secret = generate_scalar(&mut random);
    let key = EdwardsPoint::mul_base(&secret) + EIGHT_TORSION[4];
    let case = std::iter::repeat_with(|| {
        TestCase::sign_message(secret, key, generate_scalar(&mut random), EIGHT_TORSION[0], vec![1])
    })
    .find(|case| {
        let verifying_key = VerifyingKey::from_bytes(&case.key).unwrap();
        verifying_key.verify_strict(&case.message, &Signature::from_bytes(&case.signature)).is_ok()
    })
    .unwrap();
    assert!(!Verifier::default().verify_signature(case.prepare_signature()));
}

#[test]
fn table_multiplication_matches_library_for_edge_scalars() {
    let point = EdwardsPoint::mul_base(&Scalar::from(7u8));
    let build_repeated_scalar =
        |byte: u8| Scalar::from_bytes_mod_order(std::array::from_fn(|index| if index == 31 { 0x0f } else { byte }));
    for width in [6, 8, 11] {
        let table = MultiplesTable::new(&point, width);
        for scalar in [
            Scalar::ZERO,
            Scalar::ONE,
            -Scalar::ONE,
            build_repeated_scalar(0xff),
            build_repeated_scalar(0x80),
            build_repeated_scalar(0x81),
        ]
        .into_iter()
        .chain((0..200).map(|seed| generate_scalar(&mut fastrand::Rng::with_seed(seed))))
        {
            let mut sums = [EdwardsPoint::identity(), point];
            table.add_multiples(&mut sums, &[scalar, -scalar]);
            assert_eq!(sums, [point * scalar, point - point * scalar]);
        }
    }
}
