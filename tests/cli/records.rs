//! `records`.

use handoff_check::lab::File;
use serde_json::Value;

use crate::TestDirectory;

#[test]
fn jsonl_has_one_line_per_record_and_exits_0_for_failed_evidence() {
    let directory = TestDirectory::new();
    directory.add_files(&[File::new("broken.zip", directory.agents[1].pack().flip("/signature").file().bytes)]);
    let output = directory.run_command(&["records", "--format", "jsonl", "sender.zip", "broken.zip"]);
    let rows: Vec<Value> = output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let event_types: Vec<_> = rows.iter().map(|row| row["event_type"].as_str().unwrap()).collect();
    assert_eq!((output.exit_code, event_types), (0, vec!["app.step", "handoff.sent"]));
    assert!(output.stderr.contains("The records of broken.zip are not listed"), "{}", output.stderr);
}

#[test]
fn unreadable_input_exits_2_with_empty_stdout() {
    let directory = TestDirectory::new();
    directory.add_files(&[File::new("empty.zip", "")]);
    let output = directory.run_command(&["records", "--format", "jsonl", "sender.zip", "empty.zip"]);
    assert_eq!((output.exit_code, output.stdout.as_str()), (2, ""));
    assert!(output.stderr.contains("empty_file"), "{}", output.stderr);
}

#[test]
fn text_is_the_default_and_search_and_case_select_records() {
    let directory = TestDirectory::new();
    let run_records = |options: &[&str]| directory.run_command(&[&["records"], options, &["sender.zip"]].concat());
    assert!(run_records(&[]).stdout.contains("Message 1 sent to key "));
    let output = run_records(&["--format", "csv", "--search", "APP.STEP"]);
    assert_eq!((output.exit_code, output.stdout.lines().count()), (0, 2));
    let output = run_records(&["--case", "other"]);
    assert!(output.exit_code == 2 && output.stderr.contains("case_not_found"), "{}", output.stderr);
}
