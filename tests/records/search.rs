//! What a search reads.

use handoff_check::CheckedEvidence;
use handoff_check::lab::{File, RecordFormat, file_part};
use serde_json::json;

use crate::*;

fn find_indices(evidence: &mut CheckedEvidence, term: &str) -> Vec<usize> {
    evidence.list_records(&create_search(term)).unwrap().rows.iter().map(|row| row.record_index).collect()
}

#[test]
fn search_reads_whole_content_files_ids_types_and_names() {
    for format in FORMATS {
        let (_, [mut sender, receiver]) = create_agents(format);
        sender.step(format!("{}Needle", "x".repeat(1 << 20)));
        let event_id = sender.step(r#"{"name": "J\u00fcrgen \"J\" M\u00dcLLER"}"#).get_event_id().to_owned();
        let parts = [file_part(b"salary,1900", "text/csv", Some("statement.csv"))];
        sender.send(receiver.public_key(), &json!({ "parts": parts })).unwrap();
        let mut evidence = check_files([sender.pack().file(), File::new("renamed.csv", "salary,1900")]);
        let expectations: [(&str, &[usize]); 10] = [
            (" nEEDLE ", &[0]),
            ("jÜrgen \"j\" müller", &[1]),
            (&event_id.to_uppercase(), &[1]),
            ("handoff.sent", &[2]),
            ("STATEMENT.csv", &[2]),
            ("renamed", &[2]),
            ("Salary", &[2]),
            ("sender.zip", &[0, 1, 2]),
            ("", &[0, 1, 2]),
            ("payload_version", &[]),
        ];
        for (term, expected_indices) in expectations {
            assert_eq!(find_indices(&mut evidence, term), expected_indices, "{term}");
        }
    }
}

#[test]
fn search_reads_revealed_fields() {
    let (_, [mut agent, _]) = create_agents(RecordFormat::AgentEvents);
    agent.step("other");
    agent.record_event(
        "agent.decision",
        "{}",
        &json!({ "decision.name": "loan", "decision.value": { "score": 5417.5 } }),
    );
    assert_eq!(find_indices(&mut check_agents(&[&agent]), "5417.5"), [1]);
}

#[test]
fn search_does_not_read_content_without_the_signed_hash() {
    let (_, [mut agent, _]) = create_agents(RecordFormat::Legacy);
    agent.step("original");
    assert!(find_indices(&mut check_files([agent.pack().set_log(0, "forged").file()]), "forged").is_empty());
}

#[test]
fn row_highlights_a_match_that_is_far_into_the_content() {
    let (_, [mut agent, _]) = create_agents(RecordFormat::Legacy);
    agent.step(json!({ "text": "é".repeat(500), "result": "Payment <held>" }).to_string());
    let page = render_page(&mut check_agents(&[&agent]), &create_search("t <HELD"));
    assert!(page.rows[0].contains("result: Paymen<mark>t &lt;held</mark>&gt;"), "{}", page.rows[0]);
}
