//! The text and CSV outputs.

use std::collections::HashMap;

use handoff_check::lab::RecordFormat as EvidenceFormat;
use handoff_check::{CheckedEvidence, RecordFilter, RecordFormat, view};
use serde_json::json;

use crate::*;

fn write_records(evidence: &mut CheckedEvidence, filter: &RecordFilter, format: RecordFormat) -> String {
    let mut output = Vec::new();
    evidence.write_records(filter, format, &mut output).unwrap().unwrap();
    String::from_utf8(output).unwrap()
}

fn parse_csv(text: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(text.strip_prefix('\u{feff}').unwrap().as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn csv_keeps_formulas_as_text_and_other_cells_unchanged() {
    let expectations = [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        (" \t-2+3", " \t'-2+3"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\r=1", "<U+000D>=1"),
        ("＝1", "'＝1"),
        ("a;=1\n\"=2", "a;'=1\n\"'=2"),
        ("a-b, \"c\" = Müller\nd", "a-b, \"c\" = Müller\nd"),
    ];
    let (_, [mut agent, _]) = create_agents(EvidenceFormat::Legacy);
    for (text, _) in expectations {
        agent.record_step_with(text, |record| record["event_type"] = json!(text));
    }
    let rows = parse_csv(&write_records(&mut check_agents(&[&agent]), &RecordFilter::default(), RecordFormat::Csv));
    for column in ["content_text", "event_type"] {
        assert_eq!(rows.iter().map(|row| &*row[column]).collect::<Vec<_>>(), expectations.map(|(_, cell)| cell));
    }
}

#[test]
fn csv_has_a_column_for_every_json_member() {
    let mut evidence = check_sample("ran-after-refusal");
    let csv_rows = parse_csv(&write_records(&mut evidence, &RecordFilter::default(), RecordFormat::Csv));
    let jsonl = write_records(&mut evidence, &RecordFilter::default(), RecordFormat::Jsonl);
    assert_eq!(csv_rows.len(), jsonl.lines().count());
    for (csv_row, line) in csv_rows.iter().zip(jsonl.lines()) {
        let json_row: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
        assert!(json_row.keys().all(|name| csv_row.keys().any(|column| column.starts_with(name))), "{line}");
        assert_eq!(json_row["content_status"], csv_row["content_status"]);
        assert_eq!(json_row["conformance"]["verdict"], csv_row["conformance_verdict"]);
    }
}

#[test]
fn cases_csv_has_one_row_per_case() {
    let (_, [mut agent, _]) = create_agents(EvidenceFormat::Legacy);
    for case_id in ["-1", "second"] {
        agent.open_case(case_id, 1).unwrap();
        agent.step("step");
    }
    let mut output = Vec::new();
    view::write_cases_csv(check_agents(&[&agent]).get_report(), &mut output).unwrap();
    let rows = parse_csv(std::str::from_utf8(&output).unwrap());
    let mut cells: Vec<_> = rows.iter().map(|row| (&*row["case_id"], &*row["packs"])).collect();
    cells.sort_unstable();
    assert_eq!(cells, [("'-1", "sender.zip"), ("second", "sender.zip")]);
}

#[test]
fn text_has_a_heading_line_per_record_and_no_control_characters() {
    let (_, [mut sender, receiver]) = create_agents(EvidenceFormat::Legacy);
    sender.open_case("case", 1).unwrap();
    sender.step("first\nsecond \u{1b}[2J");
    sender.send(receiver.public_key(), &json!({ "amount": 1 })).unwrap();
    let text = write_records(&mut check_agents(&[&sender]), &RecordFilter::default(), RecordFormat::Text);
    let expected_parts = [
        "Case case",
        "(stated: sender)  app.step",
        "    | first second <U+001B>[2J",
        "Message 1 sent to key ",
        "    ! No record here shows it received",
        "    | amount: 1",
    ];
    assert_rows_contain(&text.lines().map(str::to_owned).collect::<Vec<_>>(), &expected_parts);
}
