//! Generated cases against Sanning's own verifier. `docs/differences.md` says how to run it.

use std::collections::BTreeMap;
use std::process::Command;

use handoff_check::lab::Pack;
use handoff_check::report::Kind;
use serde_json::{Value, json};

use crate::cases::summarize_report;
use crate::generator::{GeneratedCase, generate_mutated_case};
use crate::support::{check_files_with_options, create_single_case_options};

fn read_env_number(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().unwrap())
}

fn run_reference_verifier(cases: &[GeneratedCase]) -> Vec<Value> {
    let serialize_pack = |input: &Pack| json!({ "ref": input.owner.name, "bundle": input.bundle, "logs": input.logs });
    let lines: Vec<_> =
        cases.iter().map(|case| case.packs.iter().map(serialize_pack).collect::<Value>().to_string()).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, lines.join("\n")).unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sanning/reference.mjs");
    let output =
        Command::new("node").arg(script).arg(std::env::var("SANNING_REFERENCE").unwrap()).arg(file.path()).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

#[test]
#[ignore = "needs Sanning's verifier, in the directory given by SANNING_REFERENCE"]
fn generated_cases_match_reference_verifier() {
    let first_seed = read_env_number("FIRST_SEED", 0);
    let cases: Vec<_> = (first_seed..first_seed + read_env_number("CASES", 2000)).map(generate_mutated_case).collect();
    let reference_results = run_reference_verifier(&cases);
    assert_eq!(reference_results.len(), cases.len());

    let (mut outcome_counts, mut mismatches) = (BTreeMap::<String, usize>::new(), Vec::new());
    for ((seed, case), expected) in (first_seed..).zip(&cases).zip(reference_results) {
        let report = check_files_with_options(case.collect_files(), &create_single_case_options());
        let outcome = if expected["crashed"].is_string() {
            "listed difference: the reference crashes".into()
        } else if report.kind == Kind::SanningBundle {
            "listed difference: read alone".into()
        } else {
            let actual = summarize_report(&report);
            for (member, value) in
                expected.as_object().unwrap().iter().filter(|(member, value)| actual[member] != **value)
            {
                mismatches
                    .push(format!("seed {seed} {:?}: {member} is\n  {}, not\n  {value}", case.edits, actual[member]));
            }
            report.verdict.to_string()
        };
        *outcome_counts.entry(outcome).or_default() += 1;
    }
    println!("{outcome_counts:#?}");
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}
