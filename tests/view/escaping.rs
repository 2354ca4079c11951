//! Escaping of untrusted text in HTML and terminal output.

use handoff_check::lab::{Outcome, World};
use handoff_check::view::{self, RenderContext};
use handoff_check::{Options, Report};
use serde_json::json;

use crate::support::{
    assert_contains_text, build_page_context, check_sample, extract_attribute_values, extract_text,
    render_expanded_screen, render_page_summary, run_check_with_options,
};

const UNSAFE_TEXT: &str = "<img src=x>\"'&lt;\u{202e}\u{1b}[31m\u{9b}\r\u{2066}";

/// Builds an altered-message report with `UNSAFE_TEXT` in every field that evidence or the user controls.
fn build_unsafe_text_report() -> Report {
    let world = World::new("awkward");
    let (mut sender, mut receiver) = (world.agent("sender"), world.agent("receiver"));
    let sent_message = sender.send(receiver.public_key(), &json!({ UNSAFE_TEXT: UNSAFE_TEXT })).unwrap();
    let wire = json!({ UNSAFE_TEXT: "other" }).to_string();
    receiver.receive_sent_message(&sent_message, wire.as_bytes(), Outcome::Rejected).unwrap();
    let known_keys = vec![format!("{UNSAFE_TEXT}={}", sender.public_key()).parse().unwrap()];
    let mut report = run_check_with_options(
        vec![sender.pack().file(), receiver.pack().file()],
        &Options { known_keys, ..Options::default() },
    );

    let get_unsafe_text = || Some(UNSAFE_TEXT.to_owned());
    report.headline += UNSAFE_TEXT;
    report.inputs.iter_mut().for_each(|input| input.name += UNSAFE_TEXT);
    report.packs.iter_mut().for_each(|pack| pack.name += UNSAFE_TEXT);
    report.keys.iter_mut().for_each(|key| key.stated_name = get_unsafe_text());
    report.findings.iter_mut().for_each(|finding| finding.detail += UNSAFE_TEXT);
    report.observations.iter_mut().for_each(|observation| observation.detail += UNSAFE_TEXT);
    for message in &mut report.messages {
        (message.case_id, message.signed_at) = (get_unsafe_text(), get_unsafe_text());
        message.content.as_mut().unwrap().text += UNSAFE_TEXT;
    }
    for record in &mut report.handoff_records {
        (record.case_id, record.signed_at, record.event_id) = (get_unsafe_text(), get_unsafe_text(), get_unsafe_text());
    }
    for witness in &mut report.witnesses {
        (witness.id, witness.kind, witness.interval_start) = (get_unsafe_text(), get_unsafe_text(), get_unsafe_text());
    }
    report
}

#[track_caller]
fn assert_controls_escaped(text: &str) {
    let is_unescaped_control =
        |character: char| (character.is_control() && character != '\n') || "\u{202e}\u{2066}".contains(character);
    assert!(!text.contains(is_unescaped_control), "{text}");
    assert_contains_text(text, "<U+202E>");
}

#[test]
fn html_output_escapes_markup_and_bidi_marks() {
    let report = build_unsafe_text_report();
    let context = RenderContext {
        label: Some(UNSAFE_TEXT.to_owned()),
        checked_at: Some(UNSAFE_TEXT.to_owned()),
        ..build_page_context()
    };
    for html in [render_expanded_screen(&report), view::render_document(&report, &context)] {
        assert!(!html.contains("<img"));
        assert_controls_escaped(&extract_text(&html));
        assert_contains_text(&extract_text(&html), "<img src=x>\"'&lt;<U+202E>");
    }
}

#[test]
fn text_output_escapes_control_characters() {
    let report = build_unsafe_text_report();
    for text in [view::render_text(&report, false), view::render_evidence_request(&report)] {
        assert_controls_escaped(&text);
        assert_contains_text(&text, "src=x>\"'&lt;<U+202E><U+001B>[31m");
    }
}

#[test]
fn colour_output_equals_plain_output_without_sgr_sequences() {
    let report = build_unsafe_text_report();
    let coloured_text = view::render_text(&report, true);
    assert_contains_text(&coloured_text, "\u{1b}[31m");
    let mut segments = coloured_text.split('\u{1b}');
    let stripped_text: String =
        segments.next().into_iter().chain(segments.map(|segment| segment.split_once('m').unwrap().1)).collect();
    assert_eq!(stripped_text, view::render_text(&report, false));
}

#[test]
fn escaping_preserves_printable_text_and_joiners() {
    let text = "Zoë, 東京, שלום, می\u{200c}خواهم, 👩\u{200d}💻";
    assert_eq!(view::escape_control_characters(text), text);
    assert_eq!(view::escape_control_characters("a\nb"), "a<U+000A>b");
}

#[test]
fn saved_report_has_no_external_resources_or_buttons() {
    let report = check_sample("content-withheld");
    let document = view::render_document(&report, &RenderContext { manual_url: None, ..build_page_context() });
    assert_contains_text(&document, r#"http-equiv="Content-Security-Policy" content="default-src 'none';"#);
    for forbidden_text in ["<script", "<button", " src=", "url(", "@import"] {
        assert!(!document.contains(forbidden_text), "{forbidden_text}");
    }
    assert!(extract_attribute_values(&document, "href").iter().all(|url| url.starts_with("#hc-")));
    assert_contains_text(&render_page_summary(&report), "<button");
}

#[test]
fn reproduction_command_quotes_file_names() {
    let mut report = check_sample("honest-handoff");
    report.inputs[0].name = "it's $(here).zip".to_owned();
    report.inputs[1].name = "-pack/bundle.json".to_owned();
    assert_contains_text(
        &extract_text(&view::render_document(&report, &RenderContext::default())),
        r"handoff-check 'it'\''s $(here).zip' ./-pack",
    );
}

#[test]
fn input_name_is_not_printed_as_a_subcommand() {
    let mut report = check_sample("honest-handoff");
    report.inputs[0].name = "sample/bundle.json".to_owned();
    assert_contains_text(
        &extract_text(&view::render_document(&report, &RenderContext::default())),
        "handoff-check ./sample ",
    );
}
