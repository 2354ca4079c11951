//! Samples of defective file parts, and of an attachment that a receiver rejects.

use serde_json::{Value, json};

use super::SampleResult;
use crate::lab::claim_fixture::{ClaimFixture, build_assessment, build_estimate_file, build_inflated_assessment};
use crate::lab::json_pointer::set_value_at;
use crate::lab::{File, Outcome, file_part};
use crate::report::{Flag, Reason, SanningFinding};

samples! {
    "request-body-altered": "A request holds a sound attachment, and a body other than the message that it signs.",
        Failed, [SanningFinding::AttachmentInvalid], write_altered_request;
    "part-length-wrong": "The described file is here and has the signed hash, but not the signed length.",
        Verified, [Flag::PartMismatched],
        || Ok([write_edited_part("/content_length", json!(5000))?, vec![build_estimate_file()]].concat());
    "part-inline-mismatched": "A part carries its file inline, and states the hash of other bytes.",
        Verified, [Flag::PartInlineMismatched], || write_edited_part("/bytes", json!("b3RoZXI="));
    "part-without-length": "A part names a file by its hash, and states no length.",
        Verified, [Flag::PartMalformedDescriptor], || write_edited_part("/content_length", Value::Null);
    "part-url": "An A2A part points to a file by URL, so the file's bytes are not signed.",
        Verified, [Flag::PartUrlNotCommitted, Reason::PartNotVerifiable],
        || write_packs(json!([{ "filename": "estimate.csv", "url": "https://files.example/estimate.csv" }]));
    "parts-not-an-array": "A message holds its parts in an object, where the format expects an array.",
        Verified, [Flag::PartsNotAnArray], || write_packs(json!({ "estimate": describe_estimate() }));
}

fn describe_estimate() -> Value {
    let file = build_estimate_file();
    file_part(&file.bytes, "text/csv", Some(&file.name))
}

fn write_edited_part(pointer: &str, value: Value) -> SampleResult {
    let mut part = describe_estimate();
    set_value_at(&mut part, pointer, value);
    write_packs(json!([part]))
}

fn write_packs(parts: Value) -> SampleResult {
    let mut fixture = ClaimFixture::new();
    fixture.reviewer.send_and_accept(&mut fixture.assessor, &json!({ "parts": parts }))?;
    Ok(fixture.build_pack_files())
}

fn write_altered_request() -> SampleResult {
    let mut fixture = ClaimFixture::new();
    let sent = fixture.assessor.send(fixture.reviewer.public_key(), &build_assessment())?;
    let received = fixture.reviewer.receive(&sent.attachment, &sent.wire, Outcome::Accepted)?;
    let request = json!({ "body": build_inflated_assessment().to_string(), "sanning": sent.attachment });
    let response = json!({ "receivedRecord": received.confirmation });
    Ok(vec![File::new("request.json", format!("{request:#}")), File::new("response.json", format!("{response:#}"))])
}
