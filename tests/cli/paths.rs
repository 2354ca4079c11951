//! Files and directories on disk.

use serde_json::Value;

use crate::TestDirectory;

fn get_input_names(report: &Value) -> Vec<&str> {
    report["inputs"].as_array().unwrap().iter().map(|input| input["name"].as_str().unwrap()).collect()
}

#[test]
fn input_names_are_relative_to_common_ancestor() {
    let directory = TestDirectory::new();
    let absolute_path = directory.resolve_path("sender.zip");
    let report = directory.run_command(&["--json", absolute_path.to_str().unwrap(), "./receiver.zip"]).parse_json();
    assert_eq!(get_input_names(&report), ["receiver.zip", "sender.zip"]);

    for agent in &directory.agents {
        directory.add_files(&agent.pack().to_directory_files());
    }
    let report =
        directory.run_command(&["--json", "sender/bundle.json", "sender/logs/", "sender/../receiver"]).parse_json();
    assert_eq!(report["verdict"], "verified");
    assert!(get_input_names(&report).contains(&"sender/bundle.json"));
}

#[test]
fn empty_directory_is_refused_as_no_evidence() {
    let directory = TestDirectory::new();
    std::fs::create_dir(directory.resolve_path("nothing")).unwrap();
    assert_eq!(directory.run_command(&["--json", "nothing"]).parse_json()["error"]["code"], "no_evidence");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use handoff_check::lab::File;

    use super::get_input_names;
    use crate::{CommandOutput, TestDirectory};

    #[test]
    fn symlinks_are_followed_only_as_arguments() {
        let directory = TestDirectory::new();
        directory.add_files(&[File::new("case/sender.zip", directory.agents[0].pack().file().bytes)]);
        symlink("../receiver.zip", directory.resolve_path("case/link.zip")).unwrap();
        symlink(".", directory.resolve_path("case/loop")).unwrap();
        symlink("case", directory.resolve_path("shortcut")).unwrap();

        let report = directory.run_command(&["--json", "shortcut"]).parse_json();
        assert_eq!(get_input_names(&report), ["shortcut/sender.zip"]);
        assert!(report["notes"].to_string().contains("shortcut/link.zip and shortcut/loop"), "{}", report["notes"]);
        assert_eq!(directory.run_command(&["case/sender.zip", "case/link.zip"]).exit_code, 0);
    }

    #[test]
    fn named_pipe_does_not_block() {
        let directory = TestDirectory::new();
        assert!(Command::new("mkfifo").arg(directory.resolve_path("pipe")).status().unwrap().success());
        assert_eq!(directory.run_command(&["."]).exit_code, 0);
        assert_eq!(directory.run_command(&["--json", "pipe"]).parse_json()["error"]["code"], "read_failed");
    }

    #[test]
    fn reads_500_files_with_32_descriptors() {
        let directory = TestDirectory::new();
        directory
            .add_files(&(0..500).map(|number| File::new(format!("notes/{number}.txt"), "A note.")).collect::<Vec<_>>());
        let script = ["-c", "ulimit -n 32 && exec \"$0\" --json .", env!("CARGO_BIN_EXE_handoff-check")];
        let report =
            CommandOutput::from_command(Command::new("sh").args(script).current_dir(directory.resolve_path("")))
                .parse_json();
        assert_eq!((get_input_names(&report).len(), &report["verdict"]), (502, &"verified".into()));
    }
}
