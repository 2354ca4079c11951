//! The navigation, the panels, the ceiling meter and the glossary links.

use handoff_check::Report;
use handoff_check::lab::samples;
use handoff_check::view::{self, RenderContext};

use crate::support::{
    assert_contains_text, assert_in_order, build_page_context, check_sample, extract_attribute_values, extract_text,
    render_page_summary, render_screen, run_check,
};

/// Returns the markup of the navigation entry for the panel `id`.
fn extract_navigation_entry<'a>(summary: &'a str, id: &str) -> &'a str {
    let navigation = summary.split_once("</nav>").unwrap().0;
    navigation.split_once(&format!("href=\"#hc-{id}\"")).unwrap().1.split_once("</a>").unwrap().0
}

fn is_panel_open(report: &Report, id: &str) -> bool {
    render_screen(report).contains(&format!("data-panel=\"{id}\" open"))
}

#[test]
fn navigation_marks_every_panel_that_holds_a_failure() {
    for sample in samples::iter_samples() {
        let report = run_check(sample.build_files());
        let summary = render_page_summary(&report);
        for panel in view::render_details(&report, &build_page_context()) {
            let id = extract_attribute_values(&panel, "data-panel")[0];
            let body = panel.split_once("</summary>").unwrap().1;
            let entry = extract_navigation_entry(&summary, id);
            assert!(
                !body.contains("hc-failed") || entry.contains("hc-failed"),
                "{} hides a failure in {id}",
                sample.name
            );
        }
    }
}

#[test]
fn navigation_counts_the_items_with_the_worst_status() {
    let report = check_sample("altered-message");
    let summary = render_page_summary(&report);
    for (id, count) in [("messages", 1), ("findings", report.findings.len()), ("checks", report.checks_failed.len())] {
        assert_contains_text(
            extract_navigation_entry(&summary, id),
            &format!("hc-failed\" aria-hidden=\"true\">{count}<"),
        );
    }
}

#[test]
fn findings_start_open_only_if_one_failed() {
    assert!(is_panel_open(&check_sample("altered-message"), "findings"));
    assert!(!is_panel_open(&check_sample("missing-side"), "findings"));
    assert!(is_panel_open(&check_sample("part-length-wrong"), "checks"));
}

#[test]
fn ceiling_shows_each_cap_with_its_control() {
    for (name, label) in [("content-withheld", "Add the archive"), ("missing-side", "Add the other side")] {
        let report = check_sample(name);
        let text = extract_text(&render_page_summary(&report));
        assert_in_order(
            &text,
            &["Ceiling: Structurally valid", "Out of reach.", &report.caps[0].detail, label, "Next"],
        );
    }
}

#[test]
fn failure_icon_never_precedes_a_positive_phrase() {
    let html = render_screen(&check_sample("altered-message"));
    let labels: Vec<_> =
        html.split("hc-mark hc-failed\">").skip(1).map(|rest| rest.split('<').next().unwrap()).collect();
    assert!(labels.contains(&"Failed: Same message"), "{labels:?}");
    assert!(!labels.iter().any(|label| label.contains("valid") || label.contains("match exactly")), "{labels:?}");
}

#[test]
fn scope_omits_no_findings_beside_a_flag() {
    assert!(!render_page_summary(&check_sample("outcome-rejected")).contains("No findings"));
    assert_contains_text(&render_page_summary(&check_sample("h33-case")), "No findings");
}

#[test]
fn mixed_headline_counts_one_sided_messages() {
    for report in samples::iter_samples().map(|sample| run_check(sample.build_files())) {
        assert!(!report.headline.contains("mix of"), "{}", report.headline);
    }
    assert_contains_text(&check_sample("pack-empty").headline, "received and never recorded as sent");
}

#[test]
fn first_use_of_a_term_links_to_its_glossary_entry() {
    let glossary = include_str!("../../docs/concepts.md").to_lowercase();
    let report = check_sample("no-declaration");
    let mut linked_terms = Vec::new();
    for part in [vec![render_page_summary(&report)], view::render_details(&report, &build_page_context())].concat() {
        let urls = extract_attribute_values(&part, "href");
        let terms: Vec<_> = urls.iter().filter_map(|url| url.strip_prefix("manual/concepts.html#")).collect();
        for (index, term) in terms.iter().enumerate() {
            assert!(!terms[..index].contains(term) && glossary.contains(&format!("### {term}\n")), "{term}");
        }
        linked_terms.extend(terms.into_iter().map(str::to_owned));
    }
    linked_terms.sort();
    linked_terms.dedup();
    assert_eq!(linked_terms, ["ceiling", "declaration", "pack", "seal", "stamp", "witness"]);
    assert!(!view::render_summary(&report, &RenderContext::default()).contains("concepts.html"));
}

#[test]
fn term_in_a_name_from_evidence_is_not_linked() {
    let mut report = check_sample("honest-handoff");
    report.inputs[0].name = "a declaration of mine".to_owned();
    assert_contains_text(&render_screen(&report), "<bdi>a declaration of mine</bdi>");
}
