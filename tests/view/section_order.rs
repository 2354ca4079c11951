//! The content and order of the rendered sections.

use handoff_check::lab::{File, samples};
use handoff_check::report::Key;
use handoff_check::view::{self, RenderContext};
use handoff_check::{Options, Report};

use crate::support::{
    assert_contains_text, assert_in_order, check_sample, collapse_whitespace, extract_text, render_page_summary,
    render_screen, run_check, run_check_with_options,
};

fn render_verdict_heading(report: &Report) -> String {
    let summary = render_page_summary(report);
    summary[summary.find("<h2").unwrap()..summary.find("</h2>").unwrap()].to_owned()
}

/// Checks the `honest-handoff` sample with its first `key_count` keys pinned.
fn check_with_pinned_keys(key_count: usize) -> Report {
    let keys = check_sample("honest-handoff").keys;
    let pinned_keys = keys.iter().take(key_count).map(|key| format!("Named={}", key.key).parse().unwrap()).collect();
    run_check_with_options(
        samples::find_by_name("honest-handoff").unwrap().build_files(),
        &Options { pinned_keys, ..Options::default() },
    )
}

#[test]
fn html_and_text_outputs_share_section_order() {
    let report = check_sample("altered-message");
    let expected_phrases = [
        "Failed",
        "exactly",
        "Ceiling",
        "Structurally valid",
        "Fully replayable",
        "Next",
        "Scope",
        "Witness",
        "Messages",
        "Findings",
        "The two sides recorded different messages",
        "Checks",
        "Failed (",
        "Not performed (",
        "Passed (",
        "What this does not prove",
        report.kernel_version,
        "this project's convention",
    ];
    assert_in_order(&extract_text(&render_screen(&report)), &expected_phrases);
    assert_in_order(&collapse_whitespace(&view::render_text(&report, false)), &expected_phrases);
}

#[test]
fn first_printed_page_includes_limitations_and_input_hashes() {
    let report = check_sample("altered-message");
    let context = RenderContext {
        checked_at: Some("noon".to_owned()),
        label: Some("Modified sample".to_owned()),
        ..RenderContext::default()
    };
    let hash = report.inputs[1].sha256.to_string();
    let expected_phrases = [
        "Modified sample",
        "Failed",
        "Ceiling",
        "Scope",
        "What this does not prove",
        &hash,
        "at noon, by this device's clock",
        "Messages",
        "To repeat this check",
    ];
    assert_in_order(&extract_text(&view::render_print_chunks(&report, &context).concat()), &expected_phrases);
}

#[test]
fn summary_distinguishes_fan_out_from_alteration() {
    let (fan_out_report, altered_report) = (check_sample("ambiguous-counterpart"), check_sample("altered-message"));
    assert_eq!(extract_text(&render_verdict_heading(&fan_out_report)), "Failed · Only Sanning's pairing rule fails");
    assert_eq!(extract_text(&render_verdict_heading(&altered_report)), "Failed");
    assert_contains_text(&extract_text(&render_page_summary(&fan_out_report)), "2 of 2 messages match exactly");
    assert_in_order(&extract_text(&render_page_summary(&altered_report)), &["amount was sent as", "and received as"]);
    assert!(!render_screen(&fan_out_report).contains("recorded different messages"));
    assert_in_order(
        &extract_text(&render_screen(&fan_out_report)),
        &["The record in question", "Exact match", "This is a fan-out"],
    );
}

#[test]
fn sandbox_and_unexpected_keys_replace_passing_title() {
    for (report, title) in [
        (check_sample("part-length-wrong"), "A check failed · Signers not confirmed"),
        (check_sample("sandbox"), "Sandbox · Signers not confirmed"),
        (check_with_pinned_keys(1), "Unexpected keys"),
    ] {
        assert_eq!(extract_text(&render_verdict_heading(&report)), title);
        assert!(!render_verdict_heading(&report).contains("hc-passed"));
    }
    assert_eq!(extract_text(&render_verdict_heading(&check_with_pinned_keys(2))), "Verified");
    assert_contains_text(&render_verdict_heading(&check_with_pinned_keys(2)), "hc-passed");
}

#[test]
fn summary_reports_key_pin_status() {
    assert_contains_text(
        &extract_text(&render_page_summary(&check_with_pinned_keys(0))),
        "Who holds the 2 keys is not known",
    );
    assert_contains_text(&extract_text(&render_page_summary(&check_with_pinned_keys(1))), "1 of 2 keys is not pinned");
    assert_contains_text(
        &extract_text(&render_page_summary(&check_with_pinned_keys(2))),
        "Signed only by keys you pinned",
    );
}

#[test]
fn unmatched_known_key_is_reported() {
    let key = "ab".repeat(32);
    let options = Options { known_keys: vec![format!("Broker={key}").parse().unwrap()], ..Options::default() };
    let report = run_check_with_options(samples::find_by_name("honest-handoff").unwrap().build_files(), &options);
    assert_contains_text(&extract_text(&render_page_summary(&report)), "Nothing here is signed by Broker.");
    assert_contains_text(
        &extract_text(&render_page_summary(&report)),
        "Ask why a key that you expected signed nothing here.",
    );
    assert_in_order(&extract_text(&render_screen(&report)), &["it signed nothing here", &key]);
}

#[test]
fn summary_offers_pinning_for_known_keys_and_flags_swapped_names() {
    let keys = check_sample("honest-handoff").keys;
    let render_with_key_names = |name_indices: [usize; 2]| {
        let format_named_key = |(key, name_index): (&Key, usize)| {
            format!("{}={}", keys[name_index].stated_name.as_ref().unwrap(), key.key)
        };
        let known_keys = keys.iter().zip(name_indices).map(|pair| format_named_key(pair).parse().unwrap()).collect();
        let files = samples::find_by_name("honest-handoff").unwrap().build_files();
        extract_text(&render_page_summary(&run_check_with_options(
            files,
            &Options { known_keys, ..Options::default() },
        )))
    };
    assert_contains_text(&render_with_key_names([0, 1]), "Every key here is one that you gave.");
    assert!(!render_with_key_names([0, 1]).contains("crossed"));
    assert_contains_text(&render_with_key_names([1, 0]), "Your names may be crossed.");
}

#[test]
fn unreferenced_file_is_reported_out_of_scope() {
    let files =
        [samples::find_by_name("honest-handoff").unwrap().build_files(), vec![File::new("invoice.txt", "Total: 1")]];
    assert_contains_text(
        &extract_text(&render_page_summary(&run_check(files.concat()))),
        "The verdict does not cover 1 file",
    );
    assert!(!render_page_summary(&check_sample("honest-handoff")).contains("does not cover"));
}

#[test]
fn archive_button_appears_only_if_archive_can_raise_ceiling() {
    let archive_action = r#"data-action="add-archive""#;
    assert_contains_text(&render_page_summary(&check_sample("content-withheld")), archive_action);
    for name in ["honest-handoff", "altered-message", "missing-side", "record-dropped"] {
        assert!(!render_page_summary(&check_sample(name)).contains(archive_action), "{name}");
    }
    assert!(!view::render_summary(&check_sample("content-withheld"), &RenderContext::default()).contains("<button"));
}

#[test]
fn withheld_content_is_reported_unchecked_without_archive() {
    assert_contains_text(
        &extract_text(&render_page_summary(&check_sample("content-withheld"))),
        "and that content was not.",
    );
    assert_contains_text(
        &extract_text(&render_page_summary(&check_sample("add-the-archive"))),
        "Other files supplied it, and it was checked.",
    );
}

#[test]
fn long_value_diff_highlights_changed_range() {
    let mut report = check_sample("altered-message");
    let difference = &mut report.messages[0].differences[0];
    difference.sent = Some("\"pay the account numbered é1 by Friday\"".to_owned());
    difference.received = Some("\"pay the account numbered è7 by Friday\"".to_owned());
    assert_in_order(&render_screen(&report), &["numbered <mark>é1</mark> by", "numbered <mark>è7</mark> by"]);
}

#[test]
fn message_indentation_preserves_string_contents() {
    let mut report = check_sample("honest-handoff");
    report.messages[0].content.as_mut().unwrap().text = r#"{"a":"x,\":{","b":[1]}"#.to_owned();
    assert_contains_text(
        &extract_text(&render_screen(&report)),
        "{\n  \"a\": \"x,\\\":{\",\n  \"b\": [\n    1\n  ]\n}",
    );
}

#[test]
fn summary_shows_flag_with_passing_verdict() {
    let report = check_sample("outcome-rejected");
    let flag = report.observations.iter().find(|observation| observation.code.as_str() == "outcome_not_accepted");
    assert_in_order(&extract_text(&render_page_summary(&report)), &["Verified", &flag.unwrap().detail, "Scope"]);
}

#[test]
fn missing_evidence_is_not_styled_as_failure() {
    for name in ["missing-side", "content-withheld", "logs-left-behind"] {
        assert!(!render_screen(&check_sample(name)).contains("hc-failed"), "{name}");
    }
}

#[test]
fn evidence_request_includes_full_counterparty_key() {
    let report = check_sample("missing-side");
    let request = view::render_evidence_request(&report);
    assert_in_order(&request, &["Please supply", &report.messages[0].receiver.to_string()]);
    assert_contains_text(&request, &report.inputs[0].sha256.to_string());
}
