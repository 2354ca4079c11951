//! The command-line entry point. It parses arguments and prints results; the library evaluates all evidence.

mod arguments;
mod destination;
mod diff;
mod explain;
mod exports;
mod gateway;
mod output;
mod progress;
mod records;
mod sample;
mod vouched_inputs;

use std::process::ExitCode;

use clap::Parser;
use handoff_check::{CaseSelection, Input, Options, Refusal, check, view};

use arguments::{Arguments, Command};
use exports::ExportPlan;
use progress::ProgressLine;

fn main() -> ExitCode {
    destination::handle_file_size_signal();
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return output::print_usage(&error).into(),
    };
    let result = match &arguments.command {
        None => check_paths(&arguments),
        Some(Command::Diff(arguments)) => diff::run_diff(arguments),
        Some(Command::Explain { code }) => explain::run_explain(code.as_deref()).map(|()| 0),
        Some(Command::Records(arguments)) => records::run_records(arguments).map(|()| 0),
        Some(Command::Sample { json: true, .. }) => sample::print_json_list().map(|()| 0),
        Some(Command::Sample { name, output_directory, .. }) => {
            sample::run_sample(name.as_deref().zip(output_directory.as_deref())).map(|()| 0)
        }
    };
    let is_json = arguments.json || matches!(&arguments.command, Some(Command::Diff(arguments)) if arguments.json);
    result.unwrap_or_else(|refusal| output::print_refusal(&refusal, is_json)).into()
}

fn check_paths(arguments: &Arguments) -> Result<u8, Refusal> {
    let case_selection = CaseSelection::from_options(arguments.case_id.clone(), arguments.single_case);
    let options = Options {
        require: arguments.require,
        redact: arguments.redact,
        case_selection,
        ..vouched_inputs::load_options(arguments)?
    };
    let inputs = Input::from_paths(&arguments.paths)?;
    let export_plan = ExportPlan::from_arguments(arguments)?;
    let report = {
        let mut progress_line = ProgressLine::new();
        check(inputs, &options, &mut |progress| progress_line.show_progress(progress))?
    };
    export_plan.write_files(&report)?;
    if arguments.json {
        output::print_json(&report.to_json())?;
    } else {
        output::print_text(&view::render_text(&report, output::has_colour()))?;
    }
    Ok(report.exit_code)
}
