//! The excerpts that the element embeds, and the comparison with its `expect` attribute.

use handoff_check::lab::samples;
use handoff_check::view::{list_mismatches, render_excerpt};
use handoff_check::{Options, Report};

use crate::support::{build_page_context, check_sample, run_check_with_options};

fn render(report: &Report, name: &str) -> String {
    render_excerpt(report, name, &build_page_context()).unwrap()
}

fn check_with_wrong_pin() -> Report {
    let options = Options { pinned_keys: vec!["0".repeat(64).parse().unwrap()], ..Options::default() };
    run_check_with_options(samples::find_by_name("honest-handoff").unwrap().build_files(), &options)
}

#[test]
fn every_sample_has_its_parts_and_meets_its_expectation() {
    for sample in samples::iter_samples() {
        let report = check_sample(sample.name);
        for name in ["badge", "card"] {
            assert_eq!(render(&report, name).contains("hc-verdict hc-passed"), report.passed, "{}", sample.name);
        }
        for code in sample.expected_codes {
            assert!(render(&report, code.as_str()).contains("hc-card"), "{}: {code}", sample.name);
            assert_eq!(list_mismatches(&report, code.as_str()), [""; 0], "{}", sample.name);
        }
        let suggestion = list_mismatches(&report, "").concat();
        assert_eq!(list_mismatches(&report, suggestion.split('"').nth(1).unwrap()), [""; 0], "{}", sample.name);
    }
}

#[test]
fn part_has_only_the_cards_of_its_code() {
    let html = render(&check_sample("altered-message"), "pair_failed");
    assert_eq!(html.matches("<article").count(), 1);
    assert!(html.contains("The two sides recorded different messages"));
}

#[test]
fn absent_and_unknown_parts_are_errors() {
    let get_error = |name| render_excerpt(&check_sample("honest-handoff"), name, &build_page_context()).unwrap_err();
    assert_eq!(get_error("pair_failed"), "This report has no pair_failed.");
    assert_eq!(get_error("diagramme"), "The part \"diagramme\" is not ceiling, diagram, timeline or a code.");
}

#[test]
fn card_names_unexpected_keys() {
    let html = render(&check_with_wrong_pin(), "card");
    assert!(html.contains("Unexpected keys") && html.contains("<code>signer_trusted</code>"), "{html}");
}

#[test]
fn expectation_compares_every_term() {
    let report = check_sample("altered-message");
    let matching_terms = "Failed, pair_failed message_hash passed=false ceiling=FULLY_REPLAYABLE attained=none";
    assert_eq!(list_mismatches(&report, matching_terms), [""; 0]);
    let passed_check = report.checks_passed[0].code.as_str();
    for term in ["verified", "counterpart_absent", "pair_faild", "passed=true", "ceiling=none", "level=1", passed_check]
    {
        let mismatches = list_mismatches(&report, &format!("failed {term}"));
        assert!(mismatches.len() == 2 && mismatches[0].contains(term), "{mismatches:?}");
    }
}

#[test]
fn passing_verdict_is_a_mismatch_unless_the_report_passes() {
    let report = check_with_wrong_pin();
    assert!(list_mismatches(&report, "verified")[0].contains("does not pass"));
    assert_eq!(list_mismatches(&report, "verified passed=false signer_trusted"), [""; 0]);
}
