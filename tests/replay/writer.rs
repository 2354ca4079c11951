//! Sealed graphs verify, and the writer rejects entries that would fail a check.

use handoff_check::replay::writer::{Entry, GraphWriter, NodeType, Signer, WriteError};
use handoff_check::report::{Hex32, Verdict};

use crate::support::*;

#[test]
fn two_signers_and_edge_case_fields_verify_with_pins() {
    let first_signer = Signer::generate();
    let second_signer = Signer::from_secret_bytes(&Signer::generate().to_secret_bytes()).unwrap();
    let mut graph = GraphWriter::new(7.try_into().unwrap());
    // UTF-8 and UTF-16 put these two keys in opposite orders.
    let policy = Entry::new(NodeType::Policy, "", 0).field("\u{ffff}", "\"\n").field("\u{10000}", "").field("", "é");
    let policy = graph.add(policy, &first_signer).unwrap();
    let result = graph.add(Entry::new(NodeType::Result, "", (1 << 53) - 1).parent(policy), &second_signer).unwrap();
    graph.add(Entry::new(NodeType::StateTransition, "", 1).parent(result), &first_signer).unwrap();
    graph.add(Entry::new(NodeType::Event, "unlinked tenant", 1), &second_signer).unwrap();
    let signed_graph = graph.seal(&second_signer).unwrap();
    let pins = [&first_signer, &second_signer].map(|signer| signer.key_id().to_string());
    let report = try_check(
        &[build_file("g.json", signed_graph.bundle), build_file("a.json", signed_graph.archive)],
        &[&pins[0], &pins[1]],
    )
    .unwrap();
    assert_eq!((report.verdict, get_outcome(&report, "signer_trusted")), (Verdict::FullyReplayable, "passed"));
}

#[test]
fn node_hash_matches_documented_preimage() {
    let signer = Signer::generate();
    let entry = Entry::new(NodeType::Event, "t", 258).field("\u{10000}", "b").field("\u{ffff}", "a");
    let encode_text = |value: &str| format!("{:08x}{}", value.len(), const_hex::encode(value));
    let node =
        format!("00000001{}{}0000000000000102{}00000000", encode_text("event"), encode_text("t"), signer.key_id());
    let fields = ["\u{ffff}", "a", "\u{10000}", "b"].map(encode_text).concat();
    let preimage = const_hex::decode(format!("{}{node}00000002{fields}", encode_text("graph-1/node"))).unwrap();
    assert_eq!(GraphWriter::default().add(entry, &signer).unwrap().to_string(), compute_sha3_hex(preimage));
}

#[test]
fn invalid_entry_is_rejected() {
    let (signer, mut graph) = (Signer::generate(), GraphWriter::default());
    assert_eq!(graph.seal(&signer).unwrap_err(), WriteError::Empty);
    let build_entry = |node_type| Entry::new(node_type, "acme", 1);
    let (policy, unknown_hash) = (graph.add(build_entry(NodeType::Policy), &signer).unwrap(), Hex32([0; 32]));
    for (entry, error) in [
        (build_entry(NodeType::Policy), WriteError::DuplicateNode(policy)),
        (build_entry(NodeType::Event).parent(unknown_hash), WriteError::UnknownParent(unknown_hash)),
        (build_entry(NodeType::StateTransition).parent(policy), WriteError::LineageMissing),
        (Entry::new(NodeType::Event, "other", 1).parent(policy), WriteError::TenantMismatch(policy)),
        (Entry::new(NodeType::Event, "acme", 1 << 53), WriteError::TimestampTooLarge(1 << 53)),
    ] {
        assert_eq!(graph.add(entry, &signer), Err(error));
    }
    let signed_graph = graph.seal(&signer).unwrap();
    assert_eq!(check_with_archive(signed_graph.bundle, signed_graph.archive).graph.unwrap().nodes.len(), 1);
    assert!(Signer::from_secret_bytes(&signer.to_secret_bytes()[1..]).is_none());
}
