//! The command never destroys a file when it writes one.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt as _, symlink};
use std::process::Command;

use handoff_check::lab::{File, create_files, samples};

use crate::{CommandOutput, TestDirectory};

const PAGE: &str = "<!DOCTYPE html><p>Evidence";

/// Runs the command with `arguments` after the shell command `setup`.
fn run_after_shell_setup(test_directory: &TestDirectory, setup: &str, arguments: &[&str]) -> CommandOutput {
    let script = format!("{setup}; exec \"$0\" \"$@\"");
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_handoff-check")]).args(arguments);
    CommandOutput::from_command(command.current_dir(test_directory.resolve_path("")))
}

fn count_entries(test_directory: &TestDirectory, directory: &str) -> usize {
    fs::read_dir(test_directory.resolve_path(directory)).unwrap().count()
}

#[test]
fn html_never_replaces_an_input() {
    let test_directory = TestDirectory::new();
    test_directory.add_files(&[File::new("case/files/page.html", PAGE)]);
    symlink("case/files/page.html", test_directory.resolve_path("link.html")).unwrap();
    symlink("case", test_directory.resolve_path("alias")).unwrap();
    for output_path in ["case/files/page.html", "link.html", "alias/files/../files/page.html"] {
        for input_path in ["case/files/page.html", "case", "link.html", "alias", "."] {
            let run = test_directory.check_packs(&["--json", "--html", output_path, input_path]);
            assert_eq!(
                (run.exit_code, &run.parse_json()["error"]["code"]),
                (2, &"write_failed".into()),
                "{input_path}"
            );
            assert_eq!(fs::read_to_string(test_directory.resolve_path("case/files/page.html")).unwrap(), PAGE);
        }
    }
    assert_eq!(test_directory.check_packs(&["--html", "case/new.html", "case"]).exit_code, 0);
}

#[test]
fn failed_write_keeps_the_previous_report_and_leaves_no_file() {
    let test_directory = TestDirectory::new();
    test_directory.add_files(&[File::new("reports/previous.html", PAGE)]);
    for output_path in ["reports/previous.html", "reports/new.html"] {
        let run = run_after_shell_setup(
            &test_directory,
            "ulimit -f 8",
            &["--html", output_path, "sender.zip", "receiver.zip"],
        );
        assert_eq!((run.exit_code, run.stdout.as_str()), (2, ""));
        assert_eq!(fs::read_to_string(test_directory.resolve_path("reports/previous.html")).unwrap(), PAGE);
        assert_eq!(count_entries(&test_directory, "reports"), 1);
    }
    let sample_name = samples::iter_samples().next().unwrap().name;
    assert_eq!(run_after_shell_setup(&test_directory, "ulimit -f 1", &["sample", sample_name, "new"]).exit_code, 2);
    assert_eq!(count_entries(&test_directory, "new"), 0);
}

#[test]
fn html_follows_the_umask_and_keeps_permissions_and_links() {
    let test_directory = TestDirectory::new();
    let get_mode = || fs::metadata(test_directory.resolve_path("report.html")).unwrap().permissions().mode() & 0o777;
    run_after_shell_setup(&test_directory, "umask 027", &["--html", "report.html", "sender.zip"]);
    assert_eq!(get_mode(), 0o640);
    symlink("report.html", test_directory.resolve_path("link.html")).unwrap();
    run_after_shell_setup(&test_directory, "umask 022", &["--html", "link.html", "receiver.zip"]);
    assert_eq!(get_mode(), 0o640);
    assert!(test_directory.resolve_path("link.html").is_symlink());
    assert!(fs::read_to_string(test_directory.resolve_path("report.html")).unwrap().contains("receiver.zip"));
}

#[test]
fn samples_and_examples_replace_no_file() {
    let test_directory = TestDirectory::new();
    let sample = samples::iter_samples().next().unwrap();
    let existing_path = format!("case/{}", sample.build_files().last().unwrap().name);
    test_directory.add_files(&[File::new(&existing_path, "kept")]);
    assert_eq!(test_directory.run_command(&["sample", sample.name, "case/new/.."]).exit_code, 2);
    assert!(create_files(&sample.build_files(), &test_directory.resolve_path("case")).is_err());
    assert_eq!(fs::read_to_string(test_directory.resolve_path(&existing_path)).unwrap(), "kept");
    assert_eq!(count_entries(&test_directory, "case"), 1);
}
