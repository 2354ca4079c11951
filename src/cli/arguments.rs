//! The command line and its help.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand};
use handoff_check::RecordFormat;
use handoff_check::report::Level;

const AFTER_HELP: &str = "\
Examples:
  handoff-check sender.zip receiver.zip          Check both sides of a hand-off
  handoff-check case/ log-store/                 Check a directory, with a receipts archive
  handoff-check bundle.json archive.json         Check a replay graph with its archive
  handoff-check --case LN-40112 production/      Report on one of many cases
  handoff-check --html report.html *.zip         Also save the report as one file
  handoff-check --json --require FULLY_REPLAYABLE --key Assessor=HEX --key Reviewer=HEX *.zip
                                                 Gate a script on level and keys
  handoff-check --keys keys.csv --gateways https://arweave.net *.zip
                                                 Pin listed keys, and look up each stamp
  handoff-check records --search refund *.zip    List the records that mention a word
  handoff-check diff march/ april/               Compare two deliveries
  handoff-check --baseline report.html case/     Compare with a saved report
  handoff-check --note note.html --letter request.txt --redact case/
                                                 Save a note and a letter, without content
  handoff-check explain REQUIRES_COUNTERPART     Say what a code means
  handoff-check sample                           List samples to try

Exit codes:
  0  verified or valid         3  incomplete, partial, or less than --require
  1  failed or INVALID         4  mixed
  2  malformed or refused      5  sandbox evidence";

/// Checks Sanning evidence packs, replay graphs and H33 artifacts, offline.
#[derive(Parser)]
#[command(
    version,
    group = ArgGroup::new("correspondence").multiple(true),
    after_help = AFTER_HELP,
    arg_required_else_help = true,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    disable_help_subcommand = true
)]
pub struct Arguments {
    /// Files and directories, in any order: packs, bundles, archives, described files
    #[arg(value_name = "PATH", required_unless_present = "baseline")]
    pub paths: Vec<PathBuf>,

    /// Print the report, or the refusal, as JSON
    #[arg(long)]
    pub json: bool,

    /// Also save the report as one HTML file
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,

    /// Also save a one-page note for the file, as HTML
    #[arg(long, value_name = "FILE", group = "correspondence")]
    pub note: Option<PathBuf>,

    /// Also save a letter that asks for missing evidence: HTML if FILE ends in .html, otherwise text
    #[arg(long, value_name = "FILE", group = "correspondence")]
    pub letter: Option<PathBuf>,

    /// Your reference, for the note and the letter
    #[arg(long, value_name = "TEXT", requires = "correspondence")]
    pub reference: Option<String>,

    /// Your name, for the note and the letter
    #[arg(long, value_name = "NAME", requires = "correspondence")]
    pub examiner: Option<String>,

    /// Your remark, for the note
    #[arg(long, value_name = "TEXT", requires = "note")]
    pub remark: Option<String>,

    /// Leave the content of messages and logs out of all output
    #[arg(long)]
    pub redact: bool,

    /// Say whether the files and the result equal those of this saved JSON or HTML report
    #[arg(long, value_name = "REPORT")]
    pub baseline: Option<PathBuf>,

    /// Expect only these keys; give one for each signer and sealer, in hex, base64, PEM, JWK or SSH notation
    // A PEM block starts with hyphens.
    #[arg(long = "key", value_name = "[NAME=]KEY", allow_hyphen_values = true)]
    pub keys: Vec<String>,

    /// Expect only the keys in this list, table or letter, and those given with --key
    #[arg(long = "keys", value_name = "FILE")]
    pub key_files: Vec<PathBuf>,

    /// Compare a stamp with this download of its witness; keep the witness id in the file's name
    #[arg(long = "witness", value_name = "FILE")]
    pub witness_files: Vec<PathBuf>,

    /// Fetch each stamp's witness from these Arweave gateways, which then learn what you are checking
    #[arg(long, value_name = "URL,…", value_delimiter = ',')]
    pub gateways: Vec<String>,

    /// Exit 3 instead of 0 below this level: STRUCTURALLY_VALID or FULLY_REPLAYABLE
    #[arg(long, value_name = "LEVEL")]
    pub require: Option<Level>,

    /// Report only on the case with this id, and the packs linked to it
    #[arg(long = "case", value_name = "ID")]
    pub case_id: Option<String>,

    /// Read all packs as one case, as Sanning's verifier does
    #[arg(long, conflicts_with = "case_id")]
    pub single_case: bool,

    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// List or search the records, whatever the verdict
    Records(RecordsArguments),
    /// Compare two deliveries; exit 0 for no difference and 1 for any
    Diff(DiffArguments),
    /// Say what a code means, or list every code
    Explain {
        /// A code from a report, in any letter case
        code: Option<String>,
    },
    /// Write a sample case into a directory, or list the samples
    Sample {
        /// The sample's name
        #[arg(requires = "output_directory")]
        name: Option<String>,
        /// A new or empty directory
        #[arg(value_name = "DIR")]
        output_directory: Option<PathBuf>,
        /// List the samples as JSON
        #[arg(long, conflicts_with = "name")]
        json: bool,
    },
}

#[derive(Args)]
pub struct RecordsArguments {
    /// The output format
    #[arg(long, default_value = "text")]
    pub format: RecordFormat,

    /// List only the records of the case with this id
    #[arg(long = "case", value_name = "ID")]
    pub case_id: Option<String>,

    /// List only the records with this text in their content, files, ids, type or names, in any letter case
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub search: Option<String>,

    /// Leave out the records' content
    #[arg(long)]
    pub redact: bool,

    /// Files and directories, as for a check
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
}

#[derive(Args)]
pub struct DiffArguments {
    /// Print the comparison, or the refusal, as JSON
    #[arg(long)]
    pub json: bool,

    /// Leave the content of messages out of the output
    #[arg(long)]
    pub redact: bool,

    /// The earlier delivery: one file or directory
    #[arg(value_name = "OLD")]
    pub old_path: PathBuf,

    /// The later delivery: one file or directory
    #[arg(value_name = "NEW")]
    pub new_path: PathBuf,
}
