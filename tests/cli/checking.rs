//! Reports, refusals and exit codes.

use std::fs;

use handoff_check::lab::File;

use crate::{CommandOutput, PACKS, TestDirectory};

#[test]
fn json_report_is_independent_of_argument_order() {
    let directory = TestDirectory::new();
    let output = directory.check_packs(&["--json"]);
    assert_eq!((output.exit_code, &output.parse_json()["verdict"]), (0, &"verified".into()));
    assert_eq!(directory.run_command(&["receiver.zip", "sender.zip", "--json"]).stdout, output.stdout);
}

#[test]
fn piped_text_has_colour_only_when_forced() {
    let directory = TestDirectory::new();
    let output = directory.check_packs(&[]);
    assert_eq!((output.exit_code, output.stderr.as_str()), (0, ""));
    assert!(output.stdout.contains("(pack_seal)") && !output.stdout.contains('\x1b'), "{}", output.stdout);
    assert!(
        CommandOutput::from_command(directory.build_command(&PACKS).env("CLICOLOR_FORCE", "1")).stdout.contains('\x1b')
    );
}

#[test]
fn require_exits_3_below_required_level() {
    let directory = TestDirectory::new();
    assert_eq!(directory.check_packs(&["--require", "FULLY_REPLAYABLE"]).exit_code, 0);
    directory.add_files(&[directory.agents[0].pack().remove_log(0).redeclare().reseal().file()]);
    assert_eq!(directory.check_packs(&["--require", "structurally-valid"]).exit_code, 0);
    assert_eq!(directory.check_packs(&["--require", "FULLY_REPLAYABLE"]).exit_code, 3);
}

#[test]
fn unpinned_signer_exits_1() {
    let directory = TestDirectory::new();
    let [sender, receiver] = directory.agents.each_ref().map(|agent| agent.public_key().to_string());
    assert_eq!(directory.check_packs(&["--key", &format!("Sender={sender}"), "--key", &receiver]).exit_code, 0);
    assert_eq!(directory.check_packs(&["--key", &sender]).exit_code, 1);
}

#[test]
fn json_flag_formats_every_error_as_json() {
    let directory = TestDirectory::new();
    directory.add_files(&[File::new("empty.zip", "")]);
    let cases: [(&[&str], _, _); 7] = [
        (&["empty.zip", "sender.zip"], "empty_file", "empty.zip"),
        (&["absent.zip"], "read_failed", "absent.zip"),
        (&["--key", "abc", "sender.zip"], "invalid_key", "abc"),
        (&["--html", "absent/report.html", "sender.zip"], "write_failed", "absent/report.html"),
        (&["--require", "most", "sender.zip"], "invalid_usage", "STRUCTURALLY_VALID"),
        (&["--unheard-of"], "invalid_usage", "--unheard-of"),
        (&[], "invalid_usage", "PATH"),
    ];
    for (arguments, code, expected_text) in cases {
        let output = directory.run_command(&[arguments, &["--json"]].concat());
        let error = &output.parse_json()["error"];
        assert_eq!((output.exit_code, &error["code"]), (2, &code.into()));
        assert!(error["message"].as_str().unwrap().contains(expected_text), "{error}");

        let text_output = directory.run_command(arguments);
        assert_eq!((text_output.exit_code, text_output.stdout.as_str()), (2, ""));
        assert!(text_output.stderr.contains(expected_text), "{}", text_output.stderr);
    }
}

#[test]
fn html_flag_overwrites_only_html_files() {
    let directory = TestDirectory::new();
    for _ in 0..2 {
        assert_eq!(directory.check_packs(&["--json", "--html", "report.html"]).parse_json()["verdict"], "verified");
    }
    assert!(fs::read_to_string(directory.resolve_path("report.html")).unwrap().contains("sender.zip"));

    let pack = fs::read(directory.resolve_path("sender.zip")).unwrap();
    assert_eq!(directory.check_packs(&["--html"]).exit_code, 2);
    assert_eq!(fs::read(directory.resolve_path("sender.zip")).unwrap(), pack);
}

#[test]
fn text_output_escapes_control_characters_in_names() {
    const NAME: &str = "a\x1b[2J\u{9b}\u{202e}\r.zip";
    let directory = TestDirectory::new();
    directory.add_files(&[
        File::build_zip("bad.zip", &[File::new(NAME, "")]),
        File::build_zip("odd.zip", &[File::build_zip(NAME, &[])]),
    ]);
    for arguments in [&["bad.zip"][..], &[NAME], &["odd.zip", "sender.zip"], &["explain", NAME], &["--require", NAME]] {
        let output = directory.run_command(arguments);
        let combined_output = output.stdout + &output.stderr;
        assert!(
            combined_output.contains("<U+202E>") && !combined_output.contains(['\x1b', '\u{9b}', '\u{202e}', '\r']),
            "{combined_output:?}"
        );
    }
}

#[test]
fn closed_pipe_preserves_exit_code() {
    let directory = TestDirectory::new();
    for (arguments, code) in [(&["sender.zip"][..], 3), (&["--json", "absent"], 2), (&["explain"], 0), (&["--help"], 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = CommandOutput::from_command(directory.build_command(arguments).stdout(writer));
        assert_eq!((output.exit_code, output.stderr.as_str()), (code, ""));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn stdout_write_failure_exits_2() {
    let full_device = fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    let output = CommandOutput::from_command(TestDirectory::new().build_command(&["--json", "."]).stdout(full_device));
    assert_eq!(output.exit_code, 2);
    assert!(output.stderr.contains("write_failed"), "{}", output.stderr);
}
