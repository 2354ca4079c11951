//! `explain`, `sample` and help.

use handoff_check::lab::samples;
use handoff_check::report::Code;

use crate::TestDirectory;

#[test]
fn explain_lists_every_code() {
    let listing = TestDirectory::new().run_command(&["explain"]).stdout;
    Code::iter_all().for_each(|code| assert!(listing.contains(&format!("  {code} ")), "{code}"));
}

#[test]
fn explain_ignores_case_and_suggests_similar_codes() {
    let directory = TestDirectory::new();
    let output = directory.run_command(&["explain", "requires_counterpart"]);
    assert_eq!(output.exit_code, 0);
    assert!(output.stdout.starts_with("REQUIRES_COUNTERPART"), "{}", output.stdout);
    for (query, expected_suggestion) in
        [("requires-conterpart", "REQUIRES_COUNTERPART"), ("password", "password_protected")]
    {
        let output = directory.run_command(&["explain", query]);
        assert_eq!(output.exit_code, 2);
        assert!(output.stderr.contains(&format!("Nearest: {expected_suggestion}")), "{}", output.stderr);
    }
    assert!(!directory.run_command(&["explain", "zzzzzz"]).stderr.contains("Nearest"));
}

#[test]
fn listed_samples_produce_expected_verdicts() {
    let directory = TestDirectory::new();
    let listing = directory.run_command(&["sample"]).stdout;
    for sample in samples::iter_samples() {
        assert!(listing.contains(sample.name));
        assert_eq!(directory.run_command(&["sample", sample.name, sample.name]).exit_code, 0);
        assert_eq!(
            directory.run_command(&["--json", sample.name]).parse_json()["verdict"],
            sample.verdict.as_str(),
            "{}",
            sample.name
        );
    }
}

#[test]
fn sample_json_lists_names_and_archives() {
    let listing = TestDirectory::new().run_command(&["sample", "--json"]).parse_json();
    let entries = listing.as_array().unwrap();
    assert_eq!(entries.len(), samples::iter_samples().count());
    for (entry, sample) in entries.iter().zip(samples::iter_samples()) {
        assert_eq!(entry["name"], sample.name);
        if let Some(archive) = entry["archive"].as_str() {
            assert!(sample.build_files().iter().any(|file| file.name == archive), "{}", sample.name);
        }
    }
    assert!(entries.iter().any(|entry| entry["archive"] == "receipts.zip"));
}

#[test]
fn sample_requires_known_name_and_empty_directory() {
    let directory = TestDirectory::new();
    let name = samples::iter_samples().next().unwrap().name;
    let misspelled_name = format!("{name}x");
    for (arguments, expected_text) in
        [(&[name][..], "DIR"), (&[name, "."], "not empty"), (&[&misspelled_name, "new"], "Nearest")]
    {
        let output = directory.run_command(&[&["sample"], arguments].concat());
        assert_eq!(output.exit_code, 2);
        assert!(output.stderr.contains(expected_text), "{}", output.stderr);
    }
    assert_eq!(std::fs::read_dir(directory.resolve_path("")).unwrap().count(), 2);
}

#[test]
fn help_has_examples_and_exit_codes() {
    let directory = TestDirectory::new();
    let help_output = directory.run_command(&["--help"]);
    assert_eq!(help_output.exit_code, 0);
    assert!(help_output.stdout.contains("Examples:") && help_output.stdout.contains("Exit codes:"));
    assert_eq!(
        directory.run_command(&["--version"]).stdout.trim(),
        format!("handoff-check {}", env!("CARGO_PKG_VERSION"))
    );
}
