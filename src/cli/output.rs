//! Standard output and standard error. Nothing here panics when a pipe closes.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use clap::error::ErrorKind;
use handoff_check::report::RefusalCode;
use handoff_check::view::escape_control_characters;
use handoff_check::{Refusal, reject_private_key};

/// True on a terminal, unless `NO_COLOR` or a similar environment variable overrides it.
pub fn has_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Ignores `BrokenPipe`, so that the process still exits with the verdict's code.
pub fn print_text(text: &str) -> Result<(), Refusal> {
    // This stream turns colour on in a Windows console, and otherwise passes the text through.
    let mut stdout = AutoStream::always(io::stdout().lock());
    convert_write_result(writeln!(stdout, "{}", text.trim_end()).and_then(|()| stdout.flush()))
}

/// A closed pipe is not an error.
pub fn convert_write_result(result: io::Result<()>) -> Result<(), Refusal> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(build_write_refusal("Standard output".as_ref(), &error))
        }
        _ => Ok(()),
    }
}

pub fn print_json(json: &str) -> Result<(), Refusal> {
    print_json_lines([json].into_iter())
}

/// JSON does not escape some control and bidirectional characters, so output to a terminal is escaped to ASCII.
pub fn print_json_lines(mut lines: impl Iterator<Item = impl AsRef<str>>) -> Result<(), Refusal> {
    let is_terminal = io::stdout().is_terminal();
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    let result = lines.try_for_each(|line| {
        let json = line.as_ref();
        if is_terminal { writeln!(stdout, "{}", escape_non_ascii(json)) } else { writeln!(stdout, "{json}") }
    });
    convert_write_result(result.and_then(|()| stdout.flush()))
}

fn escape_non_ascii(json: &str) -> String {
    let mut escaped_json = String::with_capacity(json.len());
    for code_unit in json.encode_utf16() {
        let _ = match u8::try_from(code_unit) {
            Ok(byte @ b' '..=b'~') => escaped_json.write_char(byte.into()),
            _ => write!(escaped_json, "\\u{code_unit:04x}"),
        };
    }
    escaped_json
}

pub fn build_write_refusal(path: &Path, error: &io::Error) -> Refusal {
    Refusal::new(RefusalCode::WriteFailed, format!("{} could not be written: {error}.", path.display()))
}

/// Any error message may quote an argument. The arguments are joined, since a shell splits an unquoted PEM block.
fn find_private_key_argument() -> Option<Refusal> {
    let arguments: Vec<_> =
        std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
    reject_private_key(&arguments.join(" ")).err()
}

/// Reports a refusal, and returns the exit code.
pub fn print_refusal(error: &Refusal, is_json: bool) -> u8 {
    let private_key_refusal = find_private_key_argument();
    let error = private_key_refusal.as_ref().unwrap_or(error);
    if !is_json || print_json(&error.to_json()).is_err() {
        let _ = writeln!(io::stderr(), "handoff-check: {} ({})", escape_control_characters(&error.message), error.code);
    }
    Refusal::EXIT_CODE
}

/// Prints help, the version or a usage error, and returns the exit code.
pub fn print_usage(error: &clap::Error) -> u8 {
    if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) {
        let _ = error.print();
        return 0;
    }
    let text = error.to_string();
    let is_json = std::env::args_os().take_while(|argument| argument != "--").any(|argument| argument == "--json");
    if is_json || find_private_key_argument().is_some() {
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
        let message = format!("{}. See handoff-check --help.", cause.trim_end_matches('.'));
        return print_refusal(&Refusal::new(RefusalCode::InvalidUsage, message), is_json);
    }
    // The error quotes the argument, which may be an untrusted file name expanded by the shell.
    let _ = text.lines().try_for_each(|line| writeln!(io::stderr(), "{}", escape_control_characters(line)));
    Refusal::EXIT_CODE
}

#[cfg(test)]
mod tests {
    #[test]
    fn ascii_escaping_preserves_json_value() {
        let value = serde_json::json!({ "name": "a\u{9b}31m\u{202e}証😀\u{7f}\n" });
        let escaped_json = super::escape_non_ascii(&value.to_string());
        assert!(escaped_json.bytes().all(|byte| byte.is_ascii_graphic()), "{escaped_json}");
        assert_eq!(serde_json::from_str::<serde_json::Value>(&escaped_json).unwrap(), value);
    }
}
