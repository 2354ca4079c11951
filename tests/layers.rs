//! Enforces the import direction between the library's modules, by reading their `use` declarations.
#![allow(clippy::indexing_slicing, clippy::unwrap_used, clippy::string_slice)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each table lists the children of one module from the lowest layer to the highest. A child imports only from lower
/// layers. Children that a table omits are unconstrained, except at the crate root, where every child must be listed.
const LAYER_TABLES: &[(&str, &[&[&str]])] = &[
    (
        "",
        &[
            &["util"],
            &["json", "crypto"],
            &["report", "key_text", "witness_source"],
            &["options"],
            &["input", "evaluation", "view"],
            &["sanning", "replay", "baseline", "key_file", "witness"],
            &["check"],
            &["diff", "records"],
            &["lab"],
        ],
    ),
    ("sanning", &[&["parse"], &["resolve"], &["evaluate"], &["listing"]]),
    ("replay", &[&["graph", "h33"], &["writer"]]),
    ("lab", &[&["replay"], &["samples", "workloads"], &["playground"]]),
];

type ModulePath = Vec<String>;

/// The modules that each file imports from. The crate root is the empty path.
type ImportGraph = BTreeMap<ModulePath, BTreeSet<ModulePath>>;

fn read_sources(directory: &Path, module: &[String], sources: &mut BTreeMap<ModulePath, String>) {
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let child = [module, &[stem.to_owned()]].concat();
        if path.is_dir() && child != ["cli"] {
            read_sources(&path, &child, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let module = if matches!(stem, "mod" | "lib") { module.to_vec() } else { child };
            sources.insert(module, fs::read_to_string(&path).unwrap());
        }
    }
}

/// Expands the unindented `use` declarations of `source`: `use a::{b, c::d};` gives `a::b` and `a::c::d`.
fn list_use_paths(source: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for (offset, _) in source.match_indices("use ") {
        let line_prefix = source[..offset].rsplit('\n').next().unwrap();
        if !(line_prefix.is_empty() || line_prefix.starts_with("pub") && line_prefix.split(' ').count() == 2) {
            continue;
        }
        let mut prefixes = vec![String::new()];
        for token in source[offset + 4..].split(';').next().unwrap().split_inclusive(['{', '}', ',']) {
            let segment = token.trim_end_matches(['{', '}', ',']).split_whitespace().next().unwrap_or("");
            let path = format!("{}{segment}", prefixes.last().unwrap());
            if token.ends_with('{') {
                prefixes.push(path);
            } else if !segment.is_empty() {
                paths.push(path);
            }
            if token.ends_with('}') {
                prefixes.pop();
            }
        }
    }
    paths
}

fn build_import_graph(sources: &BTreeMap<ModulePath, String>) -> ImportGraph {
    let resolve_path = |module: &ModulePath, path: &str| {
        let mut target = module.clone();
        for segment in path.split("::") {
            match segment {
                "crate" => target.clear(),
                "super" => drop(target.pop()),
                name if sources.contains_key(&[&target[..], &[name.to_owned()]].concat()) => target.push(name.into()),
                _ => break,
            }
        }
        (target != *module).then_some(target)
    };
    let list_imports = |(module, source): (&ModulePath, &String)| {
        (module.clone(), list_use_paths(source).iter().filter_map(|path| resolve_path(module, path)).collect())
    };
    sources.iter().map(list_imports).collect()
}

fn is_import_allowed(importer: &[String], target: &[String]) -> bool {
    let depth = importer.iter().zip(target).take_while(|(left, right)| left == right).count();
    let (Some(from), Some(to)) = (importer.get(depth), target.get(depth)) else { return !target.is_empty() };
    let Some((_, layers)) = LAYER_TABLES.iter().find(|(parent, _)| *parent == importer[..depth].join("::")) else {
        return true;
    };
    let find_layer = |name: &str| layers.iter().position(|layer| layer.contains(&name));
    match (find_layer(from), find_layer(to)) {
        _ if depth == 0 && from == "view" => ["report", "json", "util"].contains(&to.as_str()),
        (Some(from_layer), Some(to_layer)) => to_layer < from_layer,
        (None, Some(to_layer)) if importer[0] == "lab" && depth == 1 => to_layer == 0,
        _ => depth > 0,
    }
}

/// Imports from a file's own ancestors are ignored: a parent module declares the types that its children share.
fn is_in_cycle(graph: &ImportGraph, start: &ModulePath) -> bool {
    let (mut visited, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(module) = pending.pop() {
        pending.extend(graph[module].iter().filter(|target| !module.starts_with(target) && visited.insert(*target)));
    }
    visited.contains(start)
}

fn list_violations(sources: &BTreeMap<ModulePath, String>) -> Vec<String> {
    let graph = build_import_graph(sources);
    let mut violations = Vec::new();
    for (module, targets) in &graph {
        let name = module.join("::");
        for target in targets.iter().filter(|target| !is_import_allowed(module, target)) {
            violations.push(format!("{name} imports crate::{}", target.join("::")));
        }
        if is_in_cycle(&graph, module) {
            violations.push(format!("{name} is in an import cycle"));
        }
    }
    violations
}

#[test]
fn library_imports_follow_layers_without_cycles() {
    let mut sources = BTreeMap::new();
    read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
    assert!(sources.contains_key(&vec!["check".to_owned()]));
    let violations = list_violations(&sources);
    assert!(violations.is_empty(), "{violations:#?}");
}

#[test]
fn upward_sibling_root_and_cyclic_imports_are_reported() {
    let sources = [
        ("", ""),
        ("report", "use crate::{Options, util::a::A};"),
        ("util", "pub(crate) use crate::report::Report;"),
        ("util::a", "use super::b::{B, C};"),
        ("util::b", "use std::fmt;\nuse crate::util::{a, a::A as Alias};"),
        ("replay", "use graph::Graph;"),
        ("replay::graph", "use super::h33::Case;"),
        ("replay::h33", ""),
    ];
    let parse_module = |name: &str| name.split_terminator("::").map(str::to_owned).collect();
    let sources = sources.into_iter().map(|(name, source)| (parse_module(name), source.to_owned())).collect();
    let expected = [
        "replay::graph imports crate::replay::h33",
        "report imports crate::",
        "util imports crate::report",
        "util::a is in an import cycle",
        "util::b is in an import cycle",
    ];
    assert_eq!(list_violations(&sources), expected);
}
