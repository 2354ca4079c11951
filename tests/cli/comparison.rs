//! `diff`, `--baseline`, `--note`, `--letter` and `--redact`.

use std::fs;

use handoff_check::lab::File;

use crate::TestDirectory;

#[test]
fn diff_exits_0_for_no_difference_1_for_any_and_2_for_a_refusal() {
    let mut directory = TestDirectory::new();
    let removed_record = directory.agents[0].records.remove(0);
    directory.add_files(&[File::new("reissued.zip", directory.agents[0].pack().file().bytes)]);
    assert_eq!(directory.run_command(&["diff", "sender.zip", "sender.zip"]).exit_code, 0);

    let output = directory.run_command(&["diff", "--json", "sender.zip", "reissued.zip"]);
    assert_eq!(output.exit_code, 1);
    assert_eq!(output.parse_json()["records_removed"][0]["event_id"], removed_record.get_event_id());
    assert!(directory.run_command(&["diff", "sender.zip", "reissued.zip"]).stdout.contains("Removed (1)"));

    let output = directory.run_command(&["diff", "sender.zip", "absent.zip", "--json"]);
    assert_eq!((output.exit_code, &output.parse_json()["error"]["code"]), (2, &"read_failed".into()));
}

#[test]
fn baseline_reads_saved_html_and_is_never_overwritten() {
    let directory = TestDirectory::new();
    directory.check_packs(&["--html", "saved.html"]);
    let report = directory.check_packs(&["--json", "--baseline", "saved.html"]).parse_json();
    assert_eq!([&report["baseline"]["same_inputs"], &report["baseline"]["same_result"]], [true, true]);
    assert_eq!(report["build"]["version"], env!("CARGO_PKG_VERSION"));

    for arguments in [&["saved.html"][..], &["--baseline", "saved.html"]] {
        let output = directory.run_command(arguments);
        assert!(output.exit_code == 2 && output.stderr.contains("receiver.zip"), "{}", output.stderr);
    }
    let output = directory.check_packs(&["--baseline", "saved.html", "--html", "saved.html"]);
    assert!(output.exit_code == 2 && output.stderr.contains("was not replaced"), "{}", output.stderr);
}

#[test]
fn note_and_letter_are_written_and_replace_only_their_own_kind() {
    let directory = TestDirectory::new();
    let read_file = |name: &str| fs::read_to_string(directory.resolve_path(name)).unwrap();
    for letter_name in ["letter.txt", "letter.txt", "letter.html"] {
        let output = directory.check_packs(&["--note", "note.html", "--letter", letter_name, "--reference", "R-7"]);
        assert_eq!((output.exit_code, output.stderr.as_str()), (0, ""));
        assert!(read_file("note.html").contains("R-7") && read_file(letter_name).contains("Reference: R-7"));
        assert_eq!(read_file(letter_name).starts_with("<!DOCTYPE"), letter_name.ends_with("html"));
    }
    let pack_bytes = fs::read(directory.resolve_path("sender.zip")).unwrap();
    for option in ["--note", "--letter"] {
        assert_eq!(directory.run_command(&[option, "sender.zip", "receiver.zip"]).exit_code, 2);
    }
    assert_eq!(fs::read(directory.resolve_path("sender.zip")).unwrap(), pack_bytes);
    assert_eq!(directory.check_packs(&["--note", "same.html", "--html", "./same.html"]).exit_code, 2);
    assert_eq!(directory.check_packs(&["--remark", "without a note"]).exit_code, 2);
}

#[test]
fn redact_applies_to_the_report_and_to_every_record_format() {
    let directory = TestDirectory::new();
    let has_content = |text: &str| text.contains("amount") || text.contains("Read the claim");
    let commands: [&[&str]; 4] = [
        &["--json"],
        &["records", "--format", "jsonl"],
        &["records", "--format", "csv"],
        &["records", "--format", "text", "--search", "amo"],
    ];
    for arguments in commands {
        let output = directory.check_packs(&[arguments, &["--redact"]].concat());
        assert!(output.exit_code == 0 && !has_content(&output.stdout), "{arguments:?}: {}", output.stdout);
    }
    assert!(commands[..3].iter().all(|arguments| has_content(&directory.check_packs(arguments).stdout)));
}
