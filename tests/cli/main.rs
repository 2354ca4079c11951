//! End-to-end tests of the command-line binary.
#![cfg(feature = "cli")]
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::string_slice)]

mod checking;
mod comparison;
mod keys;
mod output_files;
mod paths;
mod records;
mod subcommands;
mod witnesses;

use std::path::PathBuf;
use std::process::Command;

use handoff_check::lab::{Agent, File, World, write_files};
use serde_json::{Value, json};
use tempfile::TempDir;

const PACKS: [&str; 2] = ["sender.zip", "receiver.zip"];

struct CommandOutput {
    exit_code: i32,
    stdout: String,
    stderr: String,
}

impl CommandOutput {
    fn from_command(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let decode_utf8 = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            exit_code: output.status.code().unwrap(),
            stdout: decode_utf8(output.stdout),
            stderr: decode_utf8(output.stderr),
        }
    }

    fn parse_json(&self) -> Value {
        assert_eq!(self.stderr, "");
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A temporary working directory with the two packs of a valid hand-off.
struct TestDirectory {
    temp_directory: TempDir,
    agents: [Agent; 2],
}

impl TestDirectory {
    fn new() -> Self {
        let world = World::new("command");
        let [mut sender, mut receiver] = ["sender", "receiver"].map(|name| world.agent(name));
        sender.step("Read the claim.");
        sender.send_and_accept(&mut receiver, &json!({ "amount": 8200 })).unwrap();
        let directory = Self { temp_directory: TempDir::new().unwrap(), agents: [sender, receiver] };
        directory.add_files(&directory.agents.each_ref().map(|agent| agent.pack().file()));
        directory
    }

    fn add_files(&self, files: &[File]) {
        write_files(files, self.temp_directory.path()).unwrap();
    }

    fn resolve_path(&self, name: &str) -> PathBuf {
        self.temp_directory.path().join(name)
    }

    fn build_command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_handoff-check"));
        command
            .args(arguments)
            .current_dir(self.temp_directory.path())
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR");
        command
    }

    fn run_command(&self, arguments: &[&str]) -> CommandOutput {
        CommandOutput::from_command(&mut self.build_command(arguments))
    }

    fn check_packs(&self, options: &[&str]) -> CommandOutput {
        self.run_command(&[options, &PACKS].concat())
    }
}
