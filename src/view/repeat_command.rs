//! The shell command that reproduces a report.

use crate::report::{InputFile, Report};
use crate::util::hash_table::HashSet;

/// The command would parse a path with one of these names as a subcommand.
const SUBCOMMAND_NAMES: [&str; 5] = ["diff", "explain", "help", "records", "sample"];

/// A POSIX shell command.
pub(crate) struct RepeatCommand<'a> {
    pub(crate) text: String,
    /// The inputs that share a name, whose paths the report does not know. `text` reads each from a shell variable.
    pub(crate) variables: Vec<PathVariable<'a>>,
}

/// A shell variable for the path of a top-level file or directory.
pub(crate) struct PathVariable<'a> {
    pub(crate) name: String,
    /// The name of the file or directory.
    pub(crate) root_name: &'a str,
    /// The file itself, or the first one in the directory.
    pub(crate) input: &'a InputFile,
    /// The path of `input` in the directory; `None` if the variable is for a file.
    pub(crate) nested_path: Option<&'a str>,
}

/// The name of an input, as `[COPY_PREFIX/]ROOT_NAME[/NESTED_PATH]`.
struct InputPath<'a> {
    /// The directory, such as `(2)`, that the page invents for an input whose name is taken.
    copy_prefix: Option<&'a str>,
    root_name: &'a str,
    nested_path: Option<&'a str>,
}

fn parse_input_path(name: &str) -> InputPath<'_> {
    let is_copy_prefix = |segment: &str| {
        let number = segment.strip_prefix('(').and_then(|segment| segment.strip_suffix(')'));
        number.is_some_and(|number| number.parse::<usize>().is_ok())
    };
    let (copy_prefix, path) = match name.split_once('/') {
        Some((segment, path)) if is_copy_prefix(segment) => (Some(segment), path),
        _ => (None, name),
    };
    let (root_name, nested_path) =
        path.split_once('/').map_or((path, None), |(root_name, rest)| (root_name, Some(rest)));
    InputPath { copy_prefix, root_name, nested_path }
}

pub(crate) fn build_repeat_command(report: &Report) -> RepeatCommand<'_> {
    let mut text = "handoff-check".to_owned();
    for key in &report.pinned_keys {
        text += &format!(" --key={}", quote_shell_argument(key));
    }
    if let Some(lookup) = &report.witness_lookup {
        for file_name in &lookup.files {
            text += &format!(" --witness={}", quote_shell_argument(file_name));
        }
        if !lookup.gateways.is_empty() {
            text += &format!(" --gateways={}", quote_shell_argument(&lookup.gateways.join(",")));
        }
    }
    if let Some(level) = report.required {
        text += &format!(" --require {}", level.as_str());
    }
    if report.single_case {
        text += " --single-case";
    } else if let Some(case_id) = &report.selected_case {
        text += &format!(" --case={}", quote_shell_argument(case_id));
    }
    let roots = list_roots(&report.inputs);
    let (mut root_names, mut shared_names) = (HashSet::default(), HashSet::default());
    for (_, path) in &roots {
        if !root_names.insert(path.root_name) || path.copy_prefix.is_some() {
            shared_names.insert(path.root_name);
        }
    }
    let mut variables = Vec::new();
    for (input, InputPath { root_name, nested_path, .. }) in roots {
        if shared_names.contains(root_name) {
            let name = format!("INPUT_{}", variables.len() + 1);
            text += &format!(" \"${name}\"");
            variables.push(PathVariable { name, root_name, input, nested_path });
        } else {
            text += if root_name.starts_with('-') || SUBCOMMAND_NAMES.contains(&root_name) { " ./" } else { " " };
            text += &quote_shell_argument(root_name);
        }
    }
    RepeatCommand { text, variables }
}

/// Returns the first input of each top-level file or directory. A directory is passed whole, because it determines
/// which pack a log belongs to. `inputs` are sorted by name.
fn list_roots(inputs: &[InputFile]) -> Vec<(&InputFile, InputPath<'_>)> {
    let mut roots: Vec<(&InputFile, InputPath)> = Vec::new();
    for input in inputs {
        let path = parse_input_path(&input.name);
        let is_in_previous_root = roots.last().is_some_and(|(_, previous_path)| {
            (previous_path.copy_prefix, previous_path.root_name) == (path.copy_prefix, path.root_name)
                && previous_path.nested_path != path.nested_path
        });
        if !is_in_previous_root {
            roots.push((input, path));
        }
    }
    roots
}

fn quote_shell_argument(argument: &str) -> String {
    match argument.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-=".contains(&byte)) {
        true => argument.to_owned(),
        false => format!("'{}'", argument.replace('\'', r"'\''")),
    }
}
