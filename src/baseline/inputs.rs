//! Compares two lists of input files by content.

use crate::report::{Hex32, InputDifference, Report, TakenFor};
use crate::util::hash_table::{HashMap, HashSet};
use crate::util::path::split_path;

pub(crate) struct ComparedInput {
    pub(super) name: String,
    pub(super) sha256: Hex32,
}

/// Whether a comparison skips an input. `> report.json` creates an empty file before the command lists its directory.
pub(super) fn is_ignored_input(is_system_file: bool, is_unrelated: bool, is_empty: bool) -> bool {
    is_system_file || is_unrelated && is_empty
}

pub(crate) fn list_compared_inputs(report: &Report) -> Vec<ComparedInput> {
    let inputs = report.inputs.iter().filter(|input| {
        !is_ignored_input(input.taken_for == TakenFor::Litter, input.taken_for == TakenFor::Unrelated, input.size == 0)
    });
    inputs.map(|input| ComparedInput { name: input.name.clone(), sha256: input.sha256 }).collect()
}

/// Lists the files whose hash is on one side only. Two such files with the same name are one changed file.
pub(crate) fn compare_inputs(old_inputs: &[ComparedInput], new_inputs: &[ComparedInput]) -> Vec<InputDifference> {
    let mut missing_inputs: Vec<_> = subtract_inputs(old_inputs, new_inputs).into_iter().map(Some).collect();
    let mut differences: Vec<_> = subtract_inputs(new_inputs, old_inputs)
        .into_iter()
        .map(|input| InputDifference { name: input.name.clone(), old_sha256: None, new_sha256: Some(input.sha256) })
        .collect();
    // The whole path first, then without the directory that was given, then the file name alone.
    let name_projections: [fn(&str) -> &str; 3] =
        [|name| name, |name| name.split_once('/').map_or(name, |(_, rest)| rest), |name| split_path(name).1];
    for project_name in name_projections {
        let mut index_by_name: HashMap<&str, Option<usize>> = HashMap::default();
        for (index, input) in missing_inputs.iter().enumerate().filter_map(|(index, input)| Some((index, (*input)?))) {
            index_by_name.entry(project_name(&input.name)).and_modify(|slot| *slot = None).or_insert(Some(index));
        }
        for difference in differences.iter_mut().filter(|difference| difference.old_sha256.is_none()) {
            let index = index_by_name.get(project_name(&difference.name)).copied().flatten();
            difference.old_sha256 = index.and_then(|index| Some(missing_inputs.get_mut(index)?.take()?.sha256));
        }
    }
    let missing_files = missing_inputs.into_iter().flatten().map(|input| InputDifference {
        name: input.name.clone(),
        old_sha256: Some(input.sha256),
        new_sha256: None,
    });
    missing_files.chain(differences).collect()
}

fn subtract_inputs<'a>(inputs: &'a [ComparedInput], other_inputs: &[ComparedInput]) -> Vec<&'a ComparedInput> {
    let other_hashes: HashSet<Hex32> = other_inputs.iter().map(|input| input.sha256).collect();
    inputs.iter().filter(|input| !other_hashes.contains(&input.sha256)).collect()
}
