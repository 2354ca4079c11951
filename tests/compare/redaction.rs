//! `Options::redact`: every part of every message and log is a marker, and no export may contain one.

use handoff_check::lab::{File, Outcome, RecordFormat, World, file_part, inputs, samples};
use handoff_check::view::{self, ExportDetails, RenderContext};
use handoff_check::{Options, compare_deliveries};
use serde_json::json;

use crate::{build_packs, check_files, check_with_options, create_case};

const MARKER: &str = "ZQX";

/// One case for each way that content reaches a sentence, then a delivery outside any pack.
fn build_marked_cases(format: RecordFormat) -> Vec<Vec<File>> {
    let world = World::new("redaction").with_format(format);
    let parts = json!([
        file_part(b"absent", "application/ZQX", Some("ZQX-absent.pdf")),
        { "kind": "file", "name": "ZQX-linked.pdf", "url": "https://example.org/ZQX" },
        { "kind": "file", "name": "ZQX-inline.pdf", "bytes": "ZQX", "content_length": 99 },
    ]);
    let exchanges = [
        (json!({ "ZQXfield": "ZQXsent" }), Some(r#"{"ZQXfield":"ZQXreceived"}"#)),
        (json!({ "ZQXdropped": 1, "ZQXlong": "ZQX ".repeat(200) }), Some(r#"{"ZQXadded":2}"#)),
        (json!({ "ZQXjson": true }), Some("ZQX is not JSON")),
        (json!({ "parts": parts }), None),
    ];
    let mut cases = Vec::new();
    for (index, (message, altered_wire)) in exchanges.into_iter().enumerate() {
        let [mut sender, mut receiver] = create_case(&world, &format!("C{index}"));
        sender.step("ZQXlog");
        let sent_message = sender.send(receiver.public_key(), &message).unwrap();
        let wire = altered_wire.map_or(&sent_message.wire[..], str::as_bytes);
        receiver.receive_sent_message(&sent_message, wire, Outcome::Accepted).unwrap();
        cases.push(build_packs(&format!("c{index}"), &[sender, receiver]));
    }
    let [mut sender, receiver] = create_case(&world, "detached");
    let sent_message = sender.send(receiver.public_key(), &json!({ "ZQXbody": "ZQX" })).unwrap();
    let request = json!({ "sanning": sent_message.attachment, "body": { "ZQXbody": "ZQX" } });
    cases.push(vec![File::new("request.json", request.to_string())]);
    cases
}

fn render_every_export(files: &[File], options: &Options) -> Vec<(&'static str, String)> {
    let (report, context, details) =
        (check_with_options(files, options), RenderContext::default(), ExportDetails::default());
    let other_files = build_packs("other", &create_case(&World::new("other"), "other"));
    let comparison = compare_deliveries(inputs(other_files), inputs(files.to_vec()), options, &mut |_| ()).unwrap();
    let case_reports = (0..report.cases.len()).filter_map(|index| report.extract_case_report(index));
    vec![
        ("JSON", report.to_json()),
        ("case reports", case_reports.map(|report| view::render_document(&report, &context)).collect()),
        ("text", view::render_text(&report, false)),
        ("HTML", view::render_document(&report, &context)),
        ("print", view::render_print_chunks(&report, &context).concat()),
        ("note", view::render_note(&report, &context, &details)),
        ("text letter", view::render_letter_text(&report, &context, &details)),
        ("HTML letter", view::render_letter_document(&report, &context, &details)),
        ("diff JSON", comparison.to_json()),
        ("diff text", view::render_comparison_text(&comparison, false)),
        ("diff HTML", view::render_comparison_document(&comparison)),
    ]
}

#[test]
fn no_export_has_a_marker_and_each_has_one_without_redaction() {
    let redacting_options = Options { redact: true, ..Options::default() };
    for format in [RecordFormat::default(), RecordFormat::AgentEvents] {
        let mut cases = build_marked_cases(format);
        cases.push(cases.concat());
        for (name, text) in cases.iter().flat_map(|files| render_every_export(files, &redacting_options)) {
            assert_eq!(text.lines().find(|line| line.contains(MARKER)), None, "{name}");
        }
        for (name, text) in render_every_export(cases.last().unwrap(), &Options::default()) {
            assert!(text.contains(MARKER), "{name} would pass without redaction");
        }
    }
}

#[test]
fn redaction_changes_no_result_and_is_stated() {
    for sample in samples::iter_samples() {
        let files = sample.build_files();
        let saved_report =
            handoff_check::BaselineFile { name: "full".into(), bytes: check_files(&files).to_json().into() };
        let options = Options { redact: true, baseline: Some(saved_report), ..Options::default() };
        let report = check_with_options(&files, &options);
        assert!(report.redacted && report.baseline.as_ref().unwrap().same_result, "{}", sample.name);
        let html = view::render_document(&report, &RenderContext::default());
        assert!(html.contains("content is left out") && !html.contains("Its content is not here"), "{}", sample.name);
    }
}
