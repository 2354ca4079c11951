//! Evidence inside a saved e-mail or a Markdown code fence.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use handoff_check::lab::{File, World, file_part};
use handoff_check::report::TakenFor;
use serde_json::json;

use crate::archive_builder::{build_tar, build_zip, compress_gzip};
use crate::{assert_refused, assert_verified, build_pack_pair, encode_utf16, generate_random_bytes, get_input_role};

fn build_email(transfer_encoding: &str, body: &str) -> String {
    format!(
        "From: a@example.test\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n\
         --b\nContent-Transfer-Encoding: quoted-printable\n\nAttached.\n\
         --b\nContent-Transfer-Encoding: {transfer_encoding}\nContent-Disposition: attachment\n\n{body}\n--b--\n"
    )
}

fn build_base64_email(attachment: &[u8]) -> String {
    build_email("BASE64", &attachment.chunks(57).map(|chunk| STANDARD.encode(chunk)).collect::<Vec<_>>().join("\n"))
}

fn build_quoted_printable_email(attachment: &[u8]) -> String {
    let encode_byte =
        |byte: &u8| if byte.is_ascii_alphanumeric() { char::from(*byte).to_string() } else { format!("={byte:02X}") };
    let lines: Vec<String> = attachment.chunks(25).map(|chunk| chunk.iter().map(encode_byte).collect()).collect();
    build_email("quoted-printable", &(lines.join("=\n") + "="))
}

fn serialize_bundle() -> String {
    String::from_utf8(build_pack_pair()[0].serialize_bundle()).unwrap()
}

#[test]
fn email_with_evidence_is_refused() {
    let [pack, _] = build_pack_pair();
    let (zip_bytes, bundle) = (pack.file().bytes, serialize_bundle());
    let unrelated_email = build_base64_email(&generate_random_bytes(1, 20_000));
    for text in [
        build_base64_email(&zip_bytes),
        build_base64_email(&zip_bytes).replace('\n', "\r\n"),
        build_base64_email(bundle.as_bytes()),
        build_base64_email(&compress_gzip(&build_tar(&pack.build_entries()))),
        build_base64_email(build_base64_email(&zip_bytes).as_bytes()),
        build_email("7bit", &build_base64_email(&zip_bytes)),
        build_email("8bit", &bundle),
        build_quoted_printable_email(bundle.as_bytes()),
        build_quoted_printable_email(&zip_bytes),
        format!("From a Thu Jan  1\n{unrelated_email}\nFrom a Fri Jan  2\n{}", build_base64_email(&zip_bytes)),
    ] {
        assert_refused(File::new("saved", text), "embedded_evidence", &["e-mail", "save each attachment"]);
    }
}

#[test]
fn text_with_evidence_is_refused() {
    let bundle = serialize_bundle();
    let fenced_bundle = format!("```json\n{bundle}\n```\n");
    let compact_bundle = serde_json::from_str::<serde_json::Value>(&bundle).unwrap().to_string();
    for bytes in [
        fenced_bundle.clone().into_bytes(),
        format!("\u{feff}~~~\r\n{bundle}\r\n~~~").into_bytes(),
        format!("<!-- notes -->\n{}```sh\nls\n```\n{fenced_bundle}", "Some text.\n".repeat(1000)).into_bytes(),
        fenced_bundle.lines().flat_map(|line| format!("> {line}\n").into_bytes()).collect(),
        format!("```{compact_bundle}```").into_bytes(),
        format!("// Exported on Monday\n{bundle}").into_bytes(),
        format!("[{compact_bundle},{compact_bundle}]").into_bytes(),
        format!("Here is {{name}}'s pack: {bundle} Thanks :-}}").into_bytes(),
        encode_utf16(&fenced_bundle, u16::to_le_bytes),
    ] {
        assert_refused(File::new("notes.md", bytes), "embedded_evidence", &["code fence", "Save only the JSON"]);
    }
    assert_refused(File::new("bundle.json", fenced_bundle), "embedded_evidence", &[]);
}

#[test]
fn text_without_evidence_is_an_uncovered_file() {
    for text in [
        build_base64_email(b"%PDF-1.7"),
        build_base64_email(&build_zip("photos.zip", &[File::new("a.jpg", generate_random_bytes(2, 5000))]).bytes),
        build_quoted_printable_email(br#"{"amount": 1}"#),
        "# Notes\n```json\n{\"amount\": 1}\n```\n".to_owned(),
        "```json\n{\"spec_version\": \"sanning.evidence/v1\", ...}\n```\n".to_owned(),
    ] {
        let report =
            assert_verified(build_pack_pair().map(|pack| pack.file()).into_iter().chain([File::new("a", text)]));
        assert_eq!(get_input_role(&report, "a"), TakenFor::Unrelated);
    }
}

#[test]
fn committed_text_with_evidence_is_content() {
    for text in [build_base64_email(&build_pack_pair()[0].file().bytes), format!("```\n{}\n```", serialize_bundle())] {
        let world = World::new("embedded");
        let (mut sender, mut receiver) = (world.agent("sender"), world.agent("receiver"));
        sender.step(text.clone());
        let message = json!({ "parts": [file_part(text.as_bytes(), "text/plain", None)] });
        sender.send_and_accept(&mut receiver, &message).unwrap();
        let report = assert_verified([sender.pack().file(), receiver.pack().file(), File::new("a", text)]);
        assert_eq!(get_input_role(&report, "a"), TakenFor::Content);
        assert!(report.observations.iter().all(|observation| observation.code.as_str() != "committed_file_not_opened"));
    }
}

#[test]
fn deeply_nested_emails_are_refused() {
    let text = (0..8).fold("Text".to_owned(), |inner_text, _| build_base64_email(inner_text.as_bytes()));
    assert_refused(File::new("nested.eml", text), "embedded_evidence", &[]);
}
