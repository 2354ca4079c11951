//! Writes a large replay input that needs no signer, for benchmarks: `write_unsigned graph|case-bundle N DIR`.

use std::error::Error;

use handoff_check::lab::replay::{CaseScenario, build_case_bundle, build_unsigned_graph};
use handoff_check::lab::{File, create_files};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (text, output_directory) = match arguments.as_slice() {
        [shape, size, output_directory] if shape == "graph" => (build_unsigned_graph(size.parse()?), output_directory),
        [shape, size, output_directory] if shape == "case-bundle" => {
            (build_case_bundle(size.parse()?, CaseScenario::Honest), output_directory)
        }
        _ => return Err("usage: write_unsigned graph|case-bundle N DIR".into()),
    };
    Ok(create_files(&[File::new("bundle.json", text)], output_directory.as_ref())?)
}
