//! The `diff` subcommand: compares two deliveries.

use handoff_check::{Input, Options, Refusal, compare_deliveries, view};

use crate::arguments::DiffArguments;
use crate::output;
use crate::progress::ProgressLine;

/// Returns the exit code.
pub fn run_diff(arguments: &DiffArguments) -> Result<u8, Refusal> {
    let old_inputs = Input::from_paths(std::slice::from_ref(&arguments.old_path))?;
    let new_inputs = Input::from_paths(std::slice::from_ref(&arguments.new_path))?;
    let options = Options { redact: arguments.redact, ..Options::default() };
    let comparison = {
        let mut progress_line = ProgressLine::new();
        compare_deliveries(old_inputs, new_inputs, &options, &mut |progress| progress_line.show_progress(progress))?
    };
    if arguments.json {
        output::print_json(&comparison.to_json())?;
    } else {
        output::print_text(&view::render_comparison_text(&comparison, output::has_colour()))?;
    }
    Ok(comparison.exit_code)
}
