//! Property tests on seeded random inputs.

use fastrand::Rng;
use handoff_check::lab::replay::{ARCHIVE, FAULTS, GRAPH, apply_faults, build_unsigned_graph};
use handoff_check::report::{Level, Verdict};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn removing_receipts_or_keys_never_raises_ceiling() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let ids: Vec<_> = FAULTS.iter().map(|fault| fault.id).filter(|_| seed % 2 == 1 && rng.u8(..6) == 0).collect();
        let sample = apply_faults(&ids).unwrap();
        let mut archive = parse_json(&sample.archive);
        assert_eq!(check_with_archive(&sample.graph, &archive).ceiling, Some(Level::FullyReplayable), "seed {seed}");
        let mut removals = [["receipts"; 5].as_slice(), &["keys"; 2]].concat();
        rng.shuffle(&mut removals);
        for member in removals {
            let list = archive[member].as_array_mut().unwrap();
            list.remove(rng.usize(..list.len()));
            let report = check_with_archive(&sample.graph, &archive);
            assert_eq!(report.ceiling, Some(Level::StructurallyValid), "seed {seed}");
            assert!(!ids.is_empty() || report.verdict == Verdict::StructurallyValid, "seed {seed}: a check failed");
        }
    }
}

#[test]
fn combined_faults_each_fail_matching_check() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..24 {
        let selected_faults: Vec<_> = FAULTS.iter().filter(|_| rng.bool()).collect();
        let sample = apply_faults(&selected_faults.iter().map(|fault| fault.id).collect::<Vec<_>>()).unwrap();
        let (full_report, graph_only_report) =
            (check_with_archive(&sample.graph, &sample.archive), check_single_file(&sample.graph));
        assert!(selected_faults.iter().all(|fault| get_failed_checks(&full_report).contains(&fault.check.as_str())));
        let expected_checks =
            selected_faults.iter().filter(|fault| !fault.needs_archive()).map(|fault| fault.check.as_str());
        assert_eq!(get_failed_checks(&graph_only_report), expected_checks.collect::<Vec<_>>());
    }
    assert!(apply_faults(&["no-such-fault"]).is_none());
}

#[test]
fn single_character_edit_prevents_fully_replayable() {
    let mut rng = Rng::with_seed(2);
    for round in 0..40 {
        let mut files = [build_file("g.json", GRAPH), build_file("a.json", ARCHIVE)];
        let bytes = &mut files[round % 2].1;
        let index = std::iter::repeat_with(|| rng.usize(..bytes.len()))
            .find(|index| bytes[*index].is_ascii_alphanumeric())
            .unwrap();
        bytes[index] = if bytes[index] == b'2' { b'3' } else { b'2' };
        assert!(!try_check(&files, &[]).is_ok_and(|report| report.verdict == Verdict::FullyReplayable), "byte {index}");
    }
}

#[test]
fn cycles_and_lineage_match_transitive_closure() {
    const NODE_COUNT: usize = 10;
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let mut graph = parse_json(&build_unsigned_graph(NODE_COUNT));
        let nodes = graph["nodes"].as_array().unwrap().clone();
        let mut reachability = [[false; NODE_COUNT]; NODE_COUNT].map(|row| row.map(|_| rng.u8(..7) == 0));
        for (child, row) in reachability.iter().enumerate() {
            graph["nodes"][child]["parents"] = (0..NODE_COUNT)
                .filter(|index| row[*index])
                .map(|index| nodes[index]["canonical_hash"].clone())
                .collect();
        }
        for (via_index, source_index, target_index) in (0..NODE_COUNT.pow(3)).map(|iteration| {
            (iteration / NODE_COUNT / NODE_COUNT, iteration / NODE_COUNT % NODE_COUNT, iteration % NODE_COUNT)
        }) {
            reachability[source_index][target_index] |=
                reachability[source_index][via_index] && reachability[via_index][target_index];
        }
        let has_ancestor = |index: usize, kind: &str| {
            (0..NODE_COUNT)
                .any(|ancestor_index| reachability[index][ancestor_index] && nodes[ancestor_index]["node_type"] == kind)
        };
        let report = check_single_file(&graph);
        for (index, node) in nodes.iter().enumerate() {
            let reported_nodes = &report.graph.as_ref().unwrap().nodes;
            let row = reported_nodes
                .iter()
                .position(|reported_node| node["canonical_hash"] == reported_node.canonical_hash.to_string());
            let has_finding = |code| {
                report.findings.iter().any(|finding| finding.code.as_str() == code && finding.entry_index == row)
            };
            assert_eq!(has_finding("cycle_found"), reachability[index][index], "seed {seed}");
            let is_lineage_broken = node["node_type"] == "state_transition"
                && !(has_ancestor(index, "policy") && has_ancestor(index, "result"));
            assert_eq!(has_finding("lineage_broken"), is_lineage_broken, "seed {seed}");
        }
    }
}

#[test]
fn case_bundle_type_mutations_preserve_report_invariants() {
    fn collect_pointers(value: &Value, path: &str, json_pointers: &mut Vec<String>) {
        let members = value.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), value));
        let items = value.as_array().into_iter().flatten().enumerate().map(|(index, value)| (index.to_string(), value));
        for (segment, child) in members.chain(items) {
            json_pointers.push(format!("{path}/{segment}"));
            collect_pointers(child, &format!("{path}/{segment}"), json_pointers);
        }
    }
    let (bundle, mut json_pointers) = (build_case(2), Vec::new());
    collect_pointers(&bundle, "", &mut json_pointers);
    for pointer in json_pointers {
        let mut edited_bundle = bundle.clone();
        // No member is a boolean, so `true` must always fail. Other values need only satisfy the report invariants.
        for value in [json!(null), json!("é"), json!(i64::MIN), json!([]), json!({}), json!(true)] {
            *edited_bundle.pointer_mut(&pointer).unwrap() = value.clone();
            let report = check_single_file(&edited_bundle);
            assert!(value != json!(true) || get_failed_checks(&report) == ["schema_parse"], "{pointer}");
        }
    }
}
