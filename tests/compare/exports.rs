//! The note, the letter and the names of exports.

use handoff_check::Report;
use handoff_check::lab::{File, Outcome, World, file_part, samples};
use handoff_check::view::{self, ExportDetails, RenderContext};
use serde_json::json;

use crate::{build_packs, check_files, create_case};

fn create_context() -> RenderContext {
    RenderContext { checked_at: Some("2027-01-06 10:00:00 UTC".into()), ..RenderContext::default() }
}

/// Case A has an altered message, B lacks a described file, C lacks a pack, and D is clean.
fn check_production() -> Report {
    let world = World::new("letter");
    let [mut altered, mut described, one_sided, clean] = ["A", "B", "C", "D"].map(|id| create_case(&world, id));
    let [sender, receiver] = &mut altered;
    let sent_message = sender.send(receiver.public_key(), &json!({ "amount": 1 })).unwrap();
    receiver.receive_sent_message(&sent_message, br#"{"amount":10}"#, Outcome::Accepted).unwrap();
    let [sender, receiver] = &mut described;
    let parts = [file_part(b"payslip", "application/pdf", Some("payslip.pdf"))];
    receiver.send_and_accept(sender, &json!({ "parts": parts })).unwrap();
    let cases = [("a", &altered[..]), ("b", &described), ("c", &one_sided[..1]), ("d", &clean)];
    check_files(&cases.map(|(directory, agents)| build_packs(directory, agents)).concat())
}

#[test]
fn letter_numbers_each_request_once_by_case_and_keeps_hashes_in_the_annex() {
    let report = check_production();
    let details = ExportDetails::new("REF 7", "A. Examiner", "").unwrap();
    let letter = view::render_letter_text(&report, &create_context(), &details);
    let (body, annex) = letter.split_once("== Annex ==").unwrap();
    assert!(body.contains("Date: 2027-01-06\nReference: REF 7") && body.contains("faithfully,\nA. Examiner"), "{body}");

    let numbers: Vec<usize> = body.lines().filter_map(|line| line.split_once(". ")?.0.parse().ok()).collect();
    assert_eq!(numbers, (1..=numbers.len()).collect::<Vec<_>>());
    let find_section = |case_id: &str| body.split_once(&format!("== Case {case_id} =="))?.1.split("==").next();
    assert_eq!(find_section("A").unwrap().matches("was sent as 1 and received as 10").count(), 1, "{body}");
    assert!(find_section("B").unwrap().contains("payslip.pdf (7 bytes), described in message 1 from key"), "{body}");
    assert!(find_section("C").unwrap().contains("your record of receiving message 1"), "{body}");
    assert!(find_section("C").unwrap().contains("   - message 1 from key"), "{body}");

    let file_hash = report.messages.iter().flat_map(|message| &message.files).next().unwrap().sha256;
    for hash in report.inputs.iter().map(|input| input.sha256).chain([file_hash, report.keys[0].key]) {
        assert!(annex.contains(&hash.to_string()) && !body.contains(&hash.to_string()), "{hash}");
    }
}

#[test]
fn letter_of_every_sample_that_did_not_pass_asks_for_more_than_keys() {
    for sample in samples::iter_samples() {
        let report = check_files(&sample.build_files());
        let letter = view::render_evidence_request(&report);
        let has_request = letter.contains("Please supply") || letter.contains("Please explain");
        assert!(has_request || report.passed || report.sandbox, "{}: {letter}", sample.name);
    }
}

#[test]
fn note_has_the_details_build_time_and_a_hash_of_a_cut_list() {
    let report = check_production();
    let details = ExportDetails::new("REF <7>", "A. Examiner", "Second\n  delivery.").unwrap();
    let note = view::render_note(&report, &create_context(), &details);
    let (build, list_hash) = (report.build.to_string(), report.compute_input_list_hash().to_string());
    let expected_texts =
        ["REF &lt;7&gt;", "A. Examiner", "Second delivery.", "2027-01-06 10:00:00 UTC", &build, &list_hash];
    for text in expected_texts.into_iter().chain(["This list is cut", "not a certificate", "Method", "Signature"]) {
        assert!(note.contains(text), "{text}");
    }
}

#[test]
fn field_over_its_limit_is_refused() {
    assert!(ExportDetails::new("", "", &"é".repeat(view::MAX_REMARK_CHARACTERS)).is_ok());
    let refusal = ExportDetails::new("", "", &"é".repeat(view::MAX_REMARK_CHARACTERS + 1)).unwrap_err();
    assert_eq!(refusal.message, "The remark has 501 characters, and the limit is 500.");
}

#[test]
fn evidence_stays_text_and_file_names_carry_the_case_id() {
    let agents = create_case(&World::new("names"), "LN.40112");
    let files = [File::new("<script>\u{202e}.zip", agents[0].pack().file().bytes)];
    let (report, context, details) = (check_files(&files), create_context(), ExportDetails::default());
    for html in
        [view::render_note(&report, &context, &details), view::render_letter_document(&report, &context, &details)]
    {
        let body = html.split_once("<body").unwrap().1;
        assert!(!html.contains("<script") && body.contains("&lt;script&gt;&lt;U+202E&gt;.zip"));
    }
    assert!(!view::render_evidence_request(&report).contains('\u{202e}'));
    assert_eq!(view::format_export_name(&report, "note", "html"), "handoff-note-LN-40112.html");
    assert_eq!(view::format_export_name(&check_production(), "report", "json"), "handoff-report-4-cases.json");
}
