//! Loads what the user vouches for: expected keys, witness bytes and a baseline. None of it is ever taken from the evidence.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use handoff_check::report::RefusalCode;
use handoff_check::view::escape_control_characters;
use handoff_check::{
    BaselineFile, ExpectedKey, MAX_BASELINE_SIZE, MAX_KEY_FILE_SIZE, MAX_WITNESS_SIZE, Options, Refusal, WitnessFile,
    parse_key_file,
};

use crate::arguments::Arguments;
use crate::gateway::HttpGatewayClient;

/// Returns options that have the values of `--key`, `--keys`, `--witness`, `--gateways` and `--baseline`.
pub fn load_options(arguments: &Arguments) -> Result<Options, Refusal> {
    let mut options = Options::default();
    for (text, position) in arguments.keys.iter().zip(1..) {
        options.pinned_keys.push(ExpectedKey::parse_value(text, &format!("Value {position} of --key"))?);
    }
    for path in &arguments.key_files {
        let keys = parse_key_file(&path.to_string_lossy(), &read_file(path, MAX_KEY_FILE_SIZE)?)?;
        if !arguments.json {
            print_keys(path, &keys);
        }
        options.pinned_keys.extend(keys);
    }
    for path in &arguments.witness_files {
        let name = path.to_string_lossy().into_owned();
        options.witness_files.push(WitnessFile { name, bytes: read_file(path, MAX_WITNESS_SIZE)? });
    }
    if let Some(path) = &arguments.baseline {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        options.baseline = Some(BaselineFile { name, bytes: read_file(path, MAX_BASELINE_SIZE)? });
    }
    if !arguments.gateways.is_empty() {
        options.gateway_client = Some(Arc::new(HttpGatewayClient::from_urls(&arguments.gateways)?));
    }
    Ok(options)
}

/// Reads at most one byte more than `max_size`, which is enough for the library to reject the file.
fn read_file(path: &Path, max_size: usize) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(max_size as u64 + 1).read_to_end(&mut bytes)) {
        Ok(_) => Ok(bytes),
        Err(error) => {
            Err(Refusal::new(RefusalCode::ReadFailed, format!("{} could not be read: {error}.", path.display())))
        }
    }
}

/// Lists the keys on standard error, so that the user can confirm how the file was read.
fn print_keys(path: &Path, keys: &[ExpectedKey]) {
    let rows =
        keys.iter().map(|ExpectedKey { name, key }| format!("  {key}  {}", name.as_deref().unwrap_or("(no name)")));
    let mut lines = [format!("Keys read from {}:", path.display())].into_iter().chain(rows);
    let _ = lines.try_for_each(|line| writeln!(io::stderr(), "{}", escape_control_characters(&line)));
}
