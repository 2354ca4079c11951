//! The `records` subcommand: lists or searches the records.

use std::io::{self, IsTerminal, Write};

use handoff_check::view::escape_control_characters;
use handoff_check::{CaseSelection, CheckedEvidence, Input, Options, RecordFilter, RecordFormat, Refusal};

use crate::arguments::RecordsArguments;
use crate::output;
use crate::progress::ProgressLine;

pub fn run_records(arguments: &RecordsArguments) -> Result<(), Refusal> {
    let options = Options {
        case_selection: CaseSelection::from_options(arguments.case_id.clone(), false),
        redact: arguments.redact,
        ..Options::default()
    };
    let mut evidence = {
        let (inputs, mut progress_line) = (Input::from_paths(&arguments.paths)?, ProgressLine::new());
        CheckedEvidence::from_inputs(inputs, &options, &mut |progress| progress_line.show_progress(progress))?
    };
    let search = arguments.search.clone().unwrap_or_default();
    let filter = RecordFilter { search, ..RecordFilter::default() };
    if arguments.format == RecordFormat::Jsonl && io::stdout().is_terminal() {
        output::print_json_lines(evidence.list_records(&filter)?.rows.iter().map(|row| row.to_json()))?;
    } else {
        let mut stdout = io::BufWriter::new(io::stdout().lock());
        let write_result = evidence.write_records(&filter, arguments.format, &mut stdout)?;
        output::convert_write_result(write_result.and_then(|()| stdout.flush()))?;
    }
    for warning in evidence.format_warnings()? {
        let _ = writeln!(io::stderr(), "handoff-check: {}", escape_control_characters(&warning));
    }
    Ok(())
}
