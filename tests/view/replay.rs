//! Graphs and timelines.

use handoff_check::Report;
use handoff_check::lab::File;
use handoff_check::lab::replay::{CaseScenario, FAULTS, GRAPH, apply_faults, build_case_bundle, build_unsigned_graph};

use crate::pagination::assert_rendering_invariants;
use crate::support::{assert_contains_text, extract_text, render_page_summary, render_screen, run_check};

fn check_bundle(json: impl Into<Vec<u8>>) -> Report {
    run_check(vec![File::new("bundle.json", json)])
}

/// Returns the markup between `opening_tag` and the closing tag for `tag_name`. The element must not nest.
fn extract_element<'a>(html: &'a str, opening_tag: &str, tag_name: &str) -> &'a str {
    let remaining_html = html.split_once(opening_tag).unwrap_or_else(|| panic!("no {opening_tag} in {html}")).1;
    remaining_html.split_once(&format!("</{tag_name}>")).unwrap().0
}

#[test]
fn valid_graph_renders_format_notice_without_failure_marks() {
    let report = check_bundle(GRAPH);
    assert_rendering_invariants("graph", &report);
    assert!(!render_screen(&report).contains("hc-failed"));
    assert_contains_text(&extract_text(&render_screen(&report)), "this project's proposal");
    assert_contains_text(&render_page_summary(&report), r#"data-action="add-archive""#);
}

#[test]
fn faulty_node_is_marked() {
    let mut marked_count = 0;
    for fault in FAULTS.iter().filter(|fault| !fault.needs_archive()) {
        let report = check_bundle(apply_faults(&[fault.id]).unwrap().graph);
        assert_rendering_invariants(fault.id, &report);
        if let Some(node_index) = report.findings.iter().filter_map(|finding| finding.entry_index).min() {
            let hash = report.graph.as_ref().unwrap().nodes[node_index].canonical_hash.to_short_hex();
            assert_contains_text(extract_element(&render_screen(&report), r#"<g class="hc-failed">"#, "g"), &hash);
            marked_count += 1;
        }
    }
    assert!(marked_count > 0);
}

#[test]
fn large_graph_is_partially_drawn_and_fully_listed() {
    let report = check_bundle(build_unsigned_graph(120));
    assert_contains_text(&extract_text(&render_screen(&report)), "Drawn: 16 of 120 nodes");
    assert_rendering_invariants("large graph", &report);
}

#[test]
fn timeline_fault_beyond_first_page_is_visible() {
    let report = check_bundle(build_case_bundle(120, CaseScenario::ActsAfterRevocation));
    let entry_index = report.findings[0].entry_index.unwrap();
    assert!(entry_index > 50);
    let event_id = &report.timeline.as_ref().unwrap().entries[entry_index].event_id;
    assert_contains_text(extract_element(&render_screen(&report), r#"<li class="hc-faulty">"#, "li"), event_id);
    assert!(!render_page_summary(&report).contains("add-archive"));
    assert_rendering_invariants("long timeline", &report);
}
