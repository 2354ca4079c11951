//! Writes a large case for benchmarks: `cargo run --release --example write_case SHAPE N DIR`.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use handoff_check::lab::{create_files, workloads};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if let [shape, size, output_directory] = arguments.as_slice()
        && let (Some(shape), Ok(size)) = (workloads::find_by_name(shape), size.parse())
    {
        create_files(&shape.build_files(size)?, Path::new(output_directory))?;
        return Ok(ExitCode::SUCCESS);
    }
    eprintln!("Usage: write_case SHAPE N DIR\n");
    for shape in workloads::WORKLOADS {
        eprintln!("  {:<10} {}", shape.name, shape.description);
    }
    Ok(ExitCode::from(2))
}
