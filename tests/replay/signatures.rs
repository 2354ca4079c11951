//! Tests the three signature verifiers against signatures from independent implementations.

use fastrand::Rng;
use handoff_check::crypto::post_quantum::{PublicKey, Scheme};

use crate::support::parse_json;

/// Asserts that `signature` verifies, and fails with one bit flipped in the signature, the message or the key.
fn assert_rejects_mutations(scheme: Scheme, key: &[u8], message: &[u8], signature: &[u8], rng: &mut Rng) {
    let is_valid = |[key, message, signature]: &[Vec<u8>; 3]| {
        PublicKey::decode_key(scheme, key).is_some_and(|key| key.verify_signature(message, signature))
    };
    let valid_inputs = [key, message, signature].map(Vec::from);
    assert!(is_valid(&valid_inputs), "{scheme:?}");
    for (input_index, bytes) in valid_inputs.iter().enumerate().filter(|(_, bytes)| !bytes.is_empty()) {
        let byte_indices = [0, bytes.len() - 1].into_iter().chain((0..8).map(|_| rng.usize(..bytes.len())));
        for byte_index in byte_indices.collect::<Vec<_>>() {
            let mut mutated_inputs = valid_inputs.clone();
            mutated_inputs[input_index][byte_index] ^= 1 << rng.u8(..8);
            assert!(
                !is_valid(&mutated_inputs),
                "{scheme:?} accepted a change to byte {byte_index} of part {input_index}"
            );
        }
    }
    for resized_signature in [Vec::new(), signature[..signature.len() / 2].into(), [signature, &[0; 64]].concat()] {
        assert!(!is_valid(&[key.into(), message.into(), resized_signature]), "{scheme:?}");
    }
}

#[test]
#[ignore = "set H33_VECTORS to a file of H33's three-family vectors"]
fn published_vectors_verify() {
    let vector_file = parse_json(&std::fs::read_to_string(std::env::var("H33_VECTORS").expect("H33_VECTORS")).unwrap());
    let decode_hex = |value: &serde_json::Value| const_hex::decode(value.as_str().unwrap()).unwrap();
    let (vectors, mut rng) = (vector_file["vectors"].as_array().unwrap(), Rng::with_seed(1));
    assert!(!vectors.is_empty());
    for vector in vectors {
        for (scheme, name) in Scheme::ALL.into_iter().zip(["ml_dsa_65", "falcon_512", "slh_dsa_sha2_128f"]) {
            let (key, signature) =
                (decode_hex(&vector_file["public_keys"][name]), decode_hex(&vector["signatures"][name]));
            assert_rejects_mutations(scheme, &key, &decode_hex(&vector["signing_message_hex"]), &signature, &mut rng);
        }
    }
}

#[test]
fn wrong_length_key_is_rejected() {
    for scheme in Scheme::ALL {
        for length in [0, scheme.get_key_length() - 1, scheme.get_key_length() + 1] {
            assert!(PublicKey::decode_key(scheme, &vec![9; length]).is_none());
        }
    }
}

#[cfg(feature = "graph-writer")]
mod pqclean {
    use pqcrypto_traits::sign::{DetachedSignature as _, PublicKey as _};

    use super::*;

    macro_rules! define_pqclean_test {
        ($test:ident, $scheme:expr, $signer:path) => {
            #[test]
            fn $test() {
                use $signer as signer;
                let mut rng = Rng::with_seed(2);
                for length in [0, 1, 32, 55, 64, 1000] {
                    let message: Vec<_> = (0..length).map(|_| rng.u8(..)).collect();
                    let (public_key, secret_key) = signer::keypair();
                    // The format does not accept the rare Falcon signature longer than 666 bytes.
                    let has_valid_length = |bytes: &[u8]| $scheme != Scheme::Falcon512 || bytes.len() <= 666;
                    let mut signatures = std::iter::repeat_with(|| signer::detached_sign(&message, &secret_key));
                    let signature = signatures.find(|signature| has_valid_length(signature.as_bytes())).unwrap();
                    assert_rejects_mutations($scheme, public_key.as_bytes(), &message, signature.as_bytes(), &mut rng);
                }
            }
        };
    }

    define_pqclean_test!(ml_dsa_matches_pqclean, Scheme::MlDsa65, pqcrypto_mldsa::mldsa65);
    define_pqclean_test!(falcon_matches_pqclean, Scheme::Falcon512, pqcrypto_falcon::falcon512);
    define_pqclean_test!(padded_falcon_matches_pqclean, Scheme::Falcon512, pqcrypto_falcon::falconpadded512);
    define_pqclean_test!(sphincs_matches_pqclean, Scheme::Sphincs128f, pqcrypto_sphincsplus::sphincssha2128fsimple);

    #[test]
    fn sphincs_rejects_bit_flip_in_each_hash() {
        use pqcrypto_sphincsplus::sphincssha2128fsimple::{detached_sign, keypair};
        let (public_key, secret_key) = keypair();
        let key = PublicKey::decode_key(Scheme::Sphincs128f, public_key.as_bytes()).unwrap();
        let signature = detached_sign(b"message", &secret_key);
        assert!(key.verify_signature(b"message", signature.as_bytes()));
        // The randomiser, all of FORS and the first layer, then the last layer.
        for hash_index in (0..270).chain(1030..1068) {
            let mut mutated_signature = signature.as_bytes().to_vec();
            mutated_signature[16 * hash_index + hash_index % 16] ^= 1;
            assert!(!key.verify_signature(b"message", &mutated_signature), "hash {hash_index}");
        }
    }
}
