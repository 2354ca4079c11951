//! The details of a row: content is shown only while it has the signed hash, and never as markup.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use handoff_check::lab::{File, RecordFormat, file_part};
use handoff_check::report::{ContentStatus, RefusalCode};
use handoff_check::{CheckedEvidence, Input, Options, Source};
use serde_json::json;

use crate::*;

/// A file that a test can edit after the check.
#[derive(Clone)]
struct MutableSource(Rc<RefCell<Vec<u8>>>);

impl Source for MutableSource {
    fn get_size(&self) -> u64 {
        self.0.borrow().get_size()
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.0.borrow().read_exact_at(buffer, offset)
    }
}

#[test]
fn content_edited_after_the_check_is_not_shown_or_saved() {
    let (_, [mut agent, _]) = create_agents(RecordFormat::Legacy);
    // The content is larger than the block cache, so its start is read from the source again.
    let content = [&b"original"[..], &vec![b' '; 34 << 20]].concat();
    agent.step(content.clone());
    let source = MutableSource(Rc::new(RefCell::new(content)));
    let mut inputs = lab::inputs([agent.pack().remove_logs().file()]);
    inputs.push(Input::new("archive/log", source.clone()));
    let mut evidence = CheckedEvidence::from_inputs(inputs, &Options::default(), &mut |_| {}).unwrap();
    source.0.borrow_mut()[..8].copy_from_slice(b"tampered");
    let row = list_rows(&mut evidence).remove(0);
    assert_eq!((row.content_status, row.content), (ContentStatus::Differs, None));
    let html = render_details(&mut evidence, 0) + &render_page(&mut evidence, &create_search("")).rows.concat();
    assert!(html.contains("has changed") && !html.contains("tampered"), "{html}");
    assert_eq!(evidence.read_content(0, &mut |_| {}).unwrap_err().code, RefusalCode::ReadFailed);
}

#[test]
fn content_without_the_signed_hash_is_not_shown() {
    let (_, [mut agent, _]) = create_agents(RecordFormat::Legacy);
    agent.step("original");
    let mut evidence = check_files([agent.pack().set_log(0, "forged").file()]);
    let html = render_details(&mut evidence, 0) + &render_page(&mut evidence, &create_search("")).rows.concat();
    assert!(
        html.contains("does not have the signed hash") && !html.contains("forged") && !html.contains("data-content"),
        "{html}"
    );
}

#[test]
fn json_is_a_table_of_fields_in_document_order() {
    let (_, [mut agent, _]) = create_agents(RecordFormat::Legacy);
    agent.step(r#"{"z": 1.50, "a": [{"b": null}, "x"], "e": {}}"#);
    let mut evidence = check_agents(&[&agent]);
    assert_rows_contain(
        &render_row_texts(&mut evidence, &create_search("")),
        &["z: 1.50 · a[0].b: null · a[1]: x · e: {}"],
    );
    assert!(
        render_details(&mut evidence, 0).contains(r#"<th scope="row"><bdi>a[0].b</bdi></th><td><bdi>null</bdi></td>"#)
    );
}

#[test]
fn only_text_and_raster_images_are_previewed_and_any_file_can_be_saved() {
    let expectations: [(&[u8], &str); 5] = [
        (b"<svg onload=alert(1)>", "<pre dir=\"ltr\">&lt;svg onload"),
        (b"<!doctype html><script>", "&lt;script&gt;"),
        (b"%PDF-1.4 text", "Only text and pictures"),
        (b"\xff\x00", "Only text and pictures"),
        (b"\x89PNG\r\n\x1a\n", "<canvas"),
    ];
    for (bytes, expected_html) in expectations {
        let (_, [mut sender, receiver]) = create_agents(RecordFormat::Legacy);
        let parts = [file_part(bytes, "image/png", Some("..\\dir/.a\u{202e}gnp.exe"))];
        sender.send(receiver.public_key(), &json!({ "parts": parts })).unwrap();
        let mut evidence = check_files([sender.pack().file(), File::new("file", bytes)]);
        let details = render_details(&mut evidence, 0);
        let attachment_html = details.split_once("hc-attachment").unwrap().1;
        assert!(attachment_html.contains(expected_html), "{attachment_html}");
        assert_eq!(read_attribute(attachment_html, "data-file-name"), "a_U+202E_gnp.exe");
        let (content_index, mut saved_bytes) =
            (read_attribute(attachment_html, "data-content").parse().unwrap(), Vec::new());
        evidence.read_content(content_index, &mut |chunk| saved_bytes.extend_from_slice(chunk)).unwrap();
        assert_eq!(saved_bytes, bytes);
    }
}

#[test]
fn evidence_text_is_escaped_in_every_part() {
    let markup = "<img src=x>\u{202e}";
    let (_, [mut agent, _]) = create_agents(RecordFormat::Legacy);
    agent.record_step_with(json!({ markup: markup }).to_string(), |record| {
        record["event_type"] = json!(markup);
        record["context"]["case_id"] = json!(markup);
        record["subject"]["agent_id"] = json!(markup);
    });
    let mut evidence = check_files([File::new(format!("{markup}.zip"), agent.pack().file().bytes)]);
    let page = render_page(&mut evidence, &create_search("<img"));
    let html = evidence.render_timeline_frame(None).unwrap()
        + &page.header
        + &page.rows[0]
        + &render_details(&mut evidence, 0);
    assert!(html.contains("&lt;img") && !html.contains("<img") && !html.contains('\u{202e}'), "{html}");
}

#[test]
fn redacted_check_lists_and_searches_no_content() {
    let (_, [mut agent, _]) = create_agents(RecordFormat::Legacy);
    agent.step("secret");
    let (inputs, options) = (lab::inputs([agent.pack().file()]), Options { redact: true, ..Options::default() });
    let mut evidence = CheckedEvidence::from_inputs(inputs, &options, &mut |_| {}).unwrap();
    assert_eq!(list_rows(&mut evidence)[0].content, None);
    assert!(!render_details(&mut evidence, 0).contains("secret"));
    assert_eq!(render_page(&mut evidence, &create_search("secret")).row_count, 0);
}
