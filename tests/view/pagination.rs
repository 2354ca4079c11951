//! Pagination bounds the screen output of large cases without losing content.

use handoff_check::Report;
use handoff_check::lab::samples;
use handoff_check::view::{self, RenderContext};

use crate::support::{
    assert_contains_text, build_page_context, check_workload, collapse_whitespace, extract_attribute_values,
    extract_text, render_expanded_screen, render_screen, run_check,
};

/// Returns the strings from `report` that a complete rendering must contain.
fn collect_expected_texts(report: &Report) -> Vec<String> {
    let checks = report.checks_failed.iter().chain(&report.checks_not_performed).chain(&report.checks_passed);
    let faults = report.findings.iter().flat_map(|finding| &finding.faults);
    let mut texts = vec![report.headline.clone()];
    texts.extend(checks.flat_map(|check| [check.detail.clone(), check.code.to_string()]));
    texts.extend(report.caps.iter().map(|cap| cap.detail.clone()));
    texts.extend(report.findings.iter().flat_map(|finding| [finding.detail.clone(), finding.code.to_string()]));
    texts.extend(faults.map(|fault| fault.detail.clone()));
    texts.extend(report.observations.iter().map(|observation| observation.detail.clone()));
    texts.extend(report.notes.iter().map(|note| note.detail.clone()));
    texts.extend(report.needs.iter().map(|need| need.what.clone()));
    texts.extend(report.claims.iter().map(|claim| claim.detail.clone()));
    texts.extend(report.inputs.iter().map(|input| input.sha256.to_string()));
    texts.extend(report.keys.iter().map(|key| key.key.to_string()));
    texts.extend(report.witnesses.iter().map(|witness| witness.sha256.to_string()));
    texts.extend(report.handoff_records.iter().map(|record| record.message_hash.to_string()));
    texts.extend(report.handoff_records.iter().filter_map(|record| record.event_id.clone()));
    texts.extend(report.graph.iter().flat_map(|graph| &graph.nodes).map(|node| node.canonical_hash.to_string()));
    texts.extend(report.timeline.iter().flat_map(|timeline| &timeline.entries).map(|entry| entry.event_id.clone()));
    texts
}

#[track_caller]
pub fn assert_rendering_invariants(name: &str, report: &Report) {
    let print_chunks = view::render_print_chunks(report, &build_page_context());
    for html in [render_expanded_screen(report), print_chunks.concat()] {
        let text = extract_text(&html);
        for expected_text in collect_expected_texts(report) {
            assert!(text.contains(&view::escape_control_characters(&expected_text)), "{name} drops {expected_text:?}");
        }
        assert!(!html.contains("data-fold") && !html.contains(" style="), "{name}");
    }
    for html in [render_screen(report), print_chunks.concat()] {
        let ids = extract_attribute_values(&html, "id");
        assert!(ids.iter().enumerate().all(|(index, id)| !ids[..index].contains(id)), "{name} repeats an id");
        for target in extract_attribute_values(&html, "href").into_iter().filter_map(|url| url.strip_prefix('#')) {
            assert!(ids.contains(&target), "{name} links to {target}, which is not shown");
        }
    }
    for chunk in print_chunks {
        assert_eq!(chunk.matches('<').count(), 2 * chunk.matches("</").count(), "{name} splits an element");
    }
}

#[test]
fn samples_render_completely_with_valid_links() {
    for sample in samples::iter_samples() {
        assert_rendering_invariants(sample.name, &run_check(sample.build_files()));
    }
}

#[test]
fn pagination_preserves_all_rows() {
    for name in ["failing", "messages", "keys", "archive"] {
        let report = check_workload(name, 110);
        assert_contains_text(&render_screen(&report), "data-fold=");
        assert_rendering_invariants(name, &report);
    }
}

#[test]
fn screen_size_is_bounded_and_print_size_is_linear() {
    let measure_output_sizes = |record_count: usize| {
        let report = check_workload("failing", record_count);
        let max_chunk_size =
            view::render_print_chunks(&report, &RenderContext::default()).iter().map(String::len).max().unwrap();
        let bounded_sizes = [render_screen(&report).len(), view::render_text(&report, false).len(), max_chunk_size];
        (bounded_sizes, view::render_document(&report, &RenderContext::default()).len())
    };
    let ((small_sizes, small_document_size), (large_sizes, large_document_size)) =
        (measure_output_sizes(120), measure_output_sizes(480));
    for (small_size, large_size) in small_sizes.into_iter().zip(large_sizes) {
        assert!(large_size < small_size * 11 / 10, "{small_size} bytes became {large_size}");
    }
    assert!(
        large_document_size < small_document_size * 42 / 10,
        "{small_document_size} bytes became {large_document_size}"
    );
}

#[test]
fn text_output_counts_omitted_rows() {
    let text = collapse_whitespace(&view::render_text(&check_workload("failing", 60), false));
    assert_contains_text(&text, "… and 22 more messages. --json or --html has them all.");
}

#[test]
fn unknown_page_id_returns_none() {
    let report = check_workload("failing", 40);
    assert!(view::render_list_page(&report, "messages:0:8", &build_page_context()).is_some());
    for id in ["", "messages", "messages:0:20", "messages:0:18446744073709551615", "faults:999:0", "other:0:0"] {
        assert_eq!(view::render_list_page(&report, id, &build_page_context()), None, "{id}");
    }
}
