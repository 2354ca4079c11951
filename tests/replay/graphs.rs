//! A graph's format and its seven invariants.

use handoff_check::Report;
use handoff_check::lab::replay::{FAULTS, GRAPH, apply_faults, build_unsigned_graph};
use handoff_check::report::{GraphNode, Level, Verdict};
use serde_json::{Value, json};

use crate::support::*;

fn find_reported_nodes<'a>(report: &'a Report, code: &str) -> Vec<&'a GraphNode> {
    let findings = report.findings.iter().filter(|finding| finding.code.as_str() == code);
    findings.map(|finding| &report.graph.as_ref().unwrap().nodes[finding.entry_index.unwrap()]).collect()
}

#[test]
fn graph_without_archive_is_structurally_valid_and_requests_archive() {
    let report = check_single_file(GRAPH);
    assert_eq!((report.verdict, report.attained), (Verdict::StructurallyValid, Some(Level::StructurallyValid)));
    assert_eq!(report.checks_passed.len(), 8);
    for check in ["HATS-V-CHECK-001", "HATS-V-CHECK-007", "archive_seal"] {
        assert_eq!(get_outcome(&report, check), "REQUIRES_RECEIPT_PAYLOAD");
    }
    assert!(report.caps[0].archive_helps && has_note(&report, "format_is_a_proposal"));
    assert_eq!(report.needs[0].from_key, report.graph.map(|graph| graph.sealer_key_id));
    assert!(report.keys.iter().all(|key| key.signed + key.sealed == 0), "unverified signatures were counted");
}

#[test]
fn invariants_fail_independently_and_report_faulty_node() {
    let expected_results = [
        ("version", "version_differs", &["event"][..]),
        ("orphan", "parent_absent", &["route"]),
        ("cycle", "cycle_found", &["event", "result", "route"]),
        ("tenant", "tenant_crossed", &["state_transition"]),
        ("lineage", "lineage_broken", &["state_transition"]),
        ("graph-root", "graph_root_differs", &[]),
        ("merkle-root", "merkle_root_differs", &[]),
    ];
    for (fault, (id, finding, expected_types)) in FAULTS.iter().zip(expected_results) {
        let report = check_single_file(apply_faults(&[id]).unwrap().graph);
        assert_eq!((get_failed_checks(&report), report.attained), (vec![fault.check.as_str()], None), "{id}");
        assert_eq!(get_finding_codes(&report), vec![finding; expected_types.len().max(1)]);
        if !expected_types.is_empty() {
            let mut reported_types: Vec<_> =
                find_reported_nodes(&report, finding).iter().map(|node| node.node_type).collect();
            reported_types.sort_unstable();
            assert_eq!(reported_types, expected_types);
        }
    }
}

#[test]
fn malformed_graph_fails_schema_and_skips_other_checks() {
    let sample = parse_json(GRAPH);
    let (first_node, hash) = (&sample["nodes"][0], sample["graph_root"].as_str().unwrap());
    let set_value = |pointer: &str, value: Value| {
        let mut graph = sample.clone();
        *graph.pointer_mut(pointer).unwrap() = value;
        graph.to_string()
    };
    let replace_version =
        |literal: &str| GRAPH.replacen("\"transcript_version\": 1", &format!("\"transcript_version\": {literal}"), 1);
    let cases = [
        (set_value("/nodes", json!([])), "nodes is empty"),
        (set_value("/nodes", json!({})), "nodes is not an array"),
        (set_value("/nodes/1", first_node.clone()), "twice"),
        (set_value("/nodes/1", json!(7)), "nodes[1].canonical_hash is missing"),
        (set_value("/nodes/2/parents", json!([hash, hash])), "nodes[2].parents has"),
        (set_value("/nodes/2/parents", json!([null])), "nodes[2].parents[0] is not"),
        (set_value("/nodes/0/node_type", json!("checkpoint")), "\"checkpoint\""),
        (set_value("/nodes/0/tenant_id", json!(null)), "nodes[0].tenant_id is not a string"),
        (set_value("/nodes/0/timestamp_ms", json!(1_u64 << 53)), "timestamp_ms"),
        (set_value("/nodes/0/timestamp_ms", json!(-1)), "timestamp_ms"),
        (set_value("/graph_root", json!(hash.to_uppercase())), "lowercase"),
        (replace_version("0"), "transcript_version"),
        (replace_version("1.0"), "transcript_version"),
        (replace_version("1e0"), "transcript_version"),
        (replace_version("\"1\""), "transcript_version"),
        (replace_version("4294967296"), "transcript_version"),
        (replace_version("1, \"extra\": 1"), "\"extra\" is not a member"),
        (replace_version("1, \"transcript_version\": 1"), "twice"),
        (GRAPH.replacen("example-shop", "\\ud800", 1), "Unicode"),
    ];
    for (graph, expected_text) in cases {
        let report = check_single_file(graph);
        assert_sole_fault(&report, "schema", "graph_malformed", expected_text);
        assert!(report.checks_passed.is_empty() && !report.caps[0].archive_helps);
        for check in ["no_cycles", "HATS-V-CHECK-007", "signer_trusted"] {
            assert_eq!(get_outcome(&report, check), "PREREQUISITE_FAILED");
        }
    }
}

#[test]
fn array_order_does_not_affect_report() {
    let mut graph = parse_json(GRAPH);
    graph["nodes"][4]["parents"].as_array_mut().unwrap().reverse();
    graph["nodes"].as_array_mut().unwrap().reverse();
    let (reordered_report, original_report) = (check_single_file(graph), check_single_file(GRAPH));
    assert_eq!((reordered_report.verdict, reordered_report.graph), (original_report.verdict, original_report.graph));
}

#[test]
fn self_parent_is_reported_as_cycle() {
    let mut graph = parse_json(GRAPH);
    graph["nodes"][0]["parents"] = json!([graph["nodes"][0]["canonical_hash"]]);
    let report = check_single_file(graph);
    assert_eq!(get_finding_codes(&report), ["cycle_found", "graph_root_differs"]);
    assert!(report.findings[0].detail.contains("names itself"));
}

#[test]
fn lineage_requires_result_and_policy() {
    let mut graph = parse_json(GRAPH);
    graph["nodes"][4]["parents"] = json!([graph["nodes"][0]["canonical_hash"]]);
    assert!(check_single_file(graph).findings[0].detail.contains("has no result"));
}

#[test]
fn merkle_root_matches_rfc_6962_for_sizes_1_to_20() {
    fn compute_root(hashes: &[Vec<u8>]) -> Vec<u8> {
        let preimage = match hashes {
            [leaf] => [&[0], &leaf[..]].concat(),
            _ => {
                let (left, right) = hashes.split_at(hashes.len().next_power_of_two() / 2);
                [vec![1], compute_root(left), compute_root(right)].concat()
            }
        };
        const_hex::decode(compute_sha3_hex(preimage)).unwrap()
    }
    for node_count in 1..=20 {
        let graph = parse_json(&build_unsigned_graph(node_count));
        let nodes = graph["nodes"].as_array().unwrap().iter();
        let mut hashes: Vec<_> =
            nodes.map(|node| const_hex::decode(node["canonical_hash"].as_str().unwrap()).unwrap()).collect();
        hashes.sort();
        assert_eq!(graph["merkle_root"], const_hex::encode(compute_root(&hashes)));
        assert_eq!(check_single_file(graph).verdict, Verdict::StructurallyValid);
    }
}

#[test]
fn deep_chain_and_long_cycle_do_not_overflow_stack() {
    const DEPTH: usize = 10_000;
    let chain_json = build_unsigned_graph(DEPTH);
    let last_hash = chain_json.rsplit_once("\"canonical_hash\":").unwrap().1.split(',').next().unwrap();
    let cycle_json = chain_json.replacen("\"parents\":[]", &format!("\"parents\":[{last_hash}]"), 1);
    let check_graphs = move || [chain_json, cycle_json].map(check_single_file);
    let [chain_report, cycle_report] =
        std::thread::Builder::new().stack_size(512 << 10).spawn(check_graphs).unwrap().join().unwrap();
    assert_eq!(chain_report.verdict, Verdict::StructurallyValid);
    let nodes = chain_report.graph.unwrap().nodes;
    assert!(nodes.iter().enumerate().skip(1).all(|(index, node)| node.parents == [index - 1]));
    assert_eq!(find_reported_nodes(&cycle_report, "cycle_found").len(), DEPTH);
}
