//! The playground's inspector, editor and re-signing, through the real check.

use handoff_check::lab::playground::{
    Part, PartText, Resigning, SigningEffect, Workspace, WorkspaceOptions, build_workspace, list_lessons,
};
use handoff_check::lab::samples::iter_samples;
use handoff_check::{Options, Report, parse_key_file};

use crate::{collect_codes, run_check, run_check_with_options};

fn create_sample_options(name: &str) -> WorkspaceOptions {
    WorkspaceOptions { sample_name: Some(name.to_owned()), has_archive: true, ..WorkspaceOptions::default() }
}

fn create_switch_options(ids: &[&str]) -> WorkspaceOptions {
    WorkspaceOptions { enabled_switches: ids.iter().map(|id| id.to_string()).collect(), ..WorkspaceOptions::default() }
}

fn flatten_parts(parts: &[Part]) -> Vec<&Part> {
    parts.iter().flat_map(|part| [vec![part], flatten_parts(&part.children)].concat()).collect()
}

/// Replaces `old_text` with `new_text` in the first part that has `label` and contains it.
fn add_edit(options: &mut WorkspaceOptions, label: &str, old_text: &str, new_text: &str) {
    let parts = build_workspace(options.clone()).parts;
    let is_match = |part: &&Part| {
        part.label.starts_with(label) && part.text.as_deref().is_some_and(|text| text.contains(old_text))
    };
    let part = flatten_parts(&parts).into_iter().find(is_match).unwrap();
    let text = part.text.as_ref().unwrap().replacen(old_text, new_text, 1);
    options.part_texts.push(PartText { part_id: part.id.clone(), text });
}

fn check_edit(
    mut options: WorkspaceOptions,
    [label, old_text, new_text]: [&str; 3],
    resigning: Resigning,
) -> (Workspace, Report) {
    add_edit(&mut options, label, old_text, new_text);
    let workspace = build_workspace(WorkspaceOptions { resigning, ..options });
    assert_eq!(workspace.problems, []);
    let report = run_check(&workspace.files);
    (workspace, report)
}

fn list_failed_checks(report: &Report) -> Vec<&'static str> {
    report.checks_failed.iter().map(|check| check.code.as_str()).collect()
}

#[test]
fn every_sample_is_in_the_gallery_and_opens_unchanged() {
    let names: Vec<_> = list_lessons().iter().flat_map(|lesson| &lesson.samples).map(|sample| sample.name).collect();
    assert_eq!(names, iter_samples().map(|sample| sample.name).collect::<Vec<_>>());
    for sample in iter_samples() {
        let workspace = build_workspace(create_sample_options(sample.name));
        assert!(workspace.files == sample.build_files(), "{}", sample.name);
        let parts = flatten_parts(&workspace.parts);
        let mut ids: Vec<_> = parts.iter().map(|part| &part.id).collect();
        ids.sort();
        assert!(ids.windows(2).all(|pair| pair[0] != pair[1]), "{}: {ids:?}", sample.name);
        assert!(parts.iter().any(|part| part.text.is_some() && !part.checks.is_empty()), "{}", sample.name);
    }
}

#[test]
fn pack_opens_as_its_five_layers() {
    let parts = build_workspace(create_sample_options("honest-handoff")).parts;
    let labels: Vec<_> = parts[0].children.iter().map(|part| part.label.as_str()).collect();
    assert_eq!(labels, ["Seal", "Declaration", "Records", "Stamps", "Logs"]);
    assert_eq!(parts[0].children[0].checks[0].code, "pack_seal");
}

#[test]
fn each_signing_choice_moves_the_failure_one_layer_inwards() {
    let edit = ["Record", "\"sequence\": 1", "\"sequence\": 7"];
    for (resigning, expected_check, passing_checks) in [
        (Resigning::Nothing, "pack_seal", &[][..]),
        (Resigning::Pack, "record_bytes", &["pack_seal"]),
        (
            Resigning::Record,
            "sequence",
            &["pack_seal", "record_bytes", "record_signature", "record_inclusion", "stamps"],
        ),
    ] {
        let (workspace, report) = check_edit(create_sample_options("file-supplied"), edit, resigning);
        let failed_checks = list_failed_checks(&report);
        assert!(failed_checks.contains(&expected_check), "{resigning:?}: {failed_checks:?}");
        assert!(passing_checks.iter().all(|code| !failed_checks.contains(code)), "{resigning:?}: {failed_checks:?}");
        assert_eq!(workspace.edits[0].signing == SigningEffect::Untouched, resigning == Resigning::Nothing);
        assert_eq!(workspace.edits[0].change, Some([edit[1].to_owned(), edit[2].to_owned()]));
    }
}

#[test]
fn edited_log_fails_until_its_record_is_signed_again() {
    for (resigning, should_pass) in [(Resigning::Nothing, false), (Resigning::Pack, false), (Resigning::Record, true)] {
        let (_, report) = check_edit(create_sample_options("number-skipped"), ["Log", "8200", "9200"], resigning);
        assert_eq!(!list_failed_checks(&report).contains(&"record_content"), should_pass, "{resigning:?}");
        // The other side still signs the original hash.
        assert!(!report.passed);
    }
}

#[test]
fn edited_declaration_fails_its_own_check_once_resealed() {
    let edit = ["Declaration", "\"role\": \"handoff\"", "\"role\": \"step\""];
    let (_, report) = check_edit(create_sample_options("honest-handoff"), edit, Resigning::Pack);
    assert!(collect_codes(&report).contains(&"pack_declaration_deviates"));
}

#[test]
fn restamping_keeps_an_edit_of_the_stamp() {
    let mut options = create_sample_options("file-supplied");
    add_edit(&mut options, "Stamp", "\"merkle_root\": \"", "\"merkle_root\": \"00");
    let (_, report) = check_edit(options, ["Record", "\"sequence\": 1", "\"sequence\": 7"], Resigning::Record);
    assert!(list_failed_checks(&report).contains(&"stamps"));
}

#[test]
fn detached_record_can_be_signed_again() {
    let edit = ["Record", "\"sequence\": 1", "\"sequence\": 7"];
    let (_, report) = check_edit(create_sample_options("before-any-pack"), edit, Resigning::Record);
    assert_eq!(list_failed_checks(&report), ["sequence"]);
}

#[test]
fn every_intact_seal_can_be_signed_again_with_its_own_key() {
    for sample in iter_samples().filter(|sample| sample.name != "seal-key-cut-short") {
        let mut options = WorkspaceOptions { resigning: Resigning::Pack, ..create_sample_options(sample.name) };
        let parts = build_workspace(options.clone()).parts;
        for seal in flatten_parts(&parts).into_iter().filter(|part| part.label == "Seal" && part.is_signable) {
            let text = seal.text.as_ref().unwrap().replacen('{', "{\"note\": 1,", 1);
            options.part_texts.push(PartText { part_id: seal.id.clone(), text });
        }
        let edits = build_workspace(options).edits;
        assert!(edits.iter().all(|edit| edit.signing == SigningEffect::Resigned), "{}", sample.name);
    }
}

#[test]
fn replay_evidence_is_edited_and_never_signed_again() {
    let (workspace, report) =
        check_edit(create_sample_options("replay-bundle"), ["Receipt", "120", "999"], Resigning::Record);
    assert_eq!(workspace.edits[0].signing, SigningEffect::Untouched);
    assert!(list_failed_checks(&report).contains(&"HATS-V-CHECK-001"));
}

#[test]
fn message_in_transit_fails_only_if_its_canonical_form_changes() {
    for (new_text, should_pass) in [("8200 ", true), ("8201", false), ("not JSON", false)] {
        let edit = ["The message in transit", "8200", new_text];
        assert_eq!(check_edit(WorkspaceOptions::default(), edit, Resigning::Nothing).1.passed, should_pass);
    }
}

#[test]
fn whitespace_edit_of_a_record_changes_no_file() {
    let options = create_sample_options("honest-handoff");
    let (workspace, _) = check_edit(options.clone(), ["Record", "{", "{  "], Resigning::Record);
    assert!(workspace.files == build_workspace(options).files);
    assert!(workspace.edits[0].what.contains("no effect"));
}

#[test]
fn invalid_json_is_located_by_line_and_column() {
    let record_id = "assessor.zip/bundle.json#/body/events/0/event_bytes";
    for part_id in ["message", record_id] {
        for (text, position) in [("{\n  \"é\": x\n}", "line 2, column 8"), ("{\n", "line 2, column 1")] {
            let part_texts = vec![PartText { part_id: part_id.to_owned(), text: text.to_owned() }];
            let workspace = build_workspace(WorkspaceOptions { part_texts, ..WorkspaceOptions::default() });
            assert!(workspace.problems[0].message.contains(position), "{:?}", workspace.problems);
            assert!(workspace.files.is_empty() && !workspace.parts.is_empty());
        }
    }
}

#[test]
fn unknown_name_is_a_problem_and_yields_no_files() {
    let scenario_options = WorkspaceOptions { scenario_id: Some("nope".to_owned()), ..WorkspaceOptions::default() };
    for options in [create_switch_options(&["alter", "nope"]), create_sample_options("nope"), scenario_options] {
        let workspace = build_workspace(options);
        assert!(workspace.problems[0].message.contains("\"nope\"") && workspace.files.is_empty());
        assert_eq!(build_workspace(workspace.options).problems, []);
    }
}

#[test]
fn key_file_reproduces_the_result_of_a_pinned_forgery() {
    let workspace = build_workspace(create_switch_options(&["forge", "pin"]));
    let key_file = workspace.key_file.unwrap();
    assert!(workspace.download_note.contains(&key_file.name));
    let options =
        Options { pinned_keys: parse_key_file(&key_file.name, &key_file.bytes).unwrap(), ..Options::default() };
    assert!(run_check_with_options(&workspace.files, &options).has_unexpected_keys());
}

#[test]
fn pin_switch_does_not_pin_a_key_that_the_user_only_compares() {
    let options = WorkspaceOptions { expected_keys: vec!["ab".repeat(32)], ..create_switch_options(&["pin"]) };
    assert_eq!(build_workspace(options.clone()).expected_keys.len(), 2);
    assert_eq!(build_workspace(WorkspaceOptions { are_keys_pinned: true, ..options }).expected_keys.len(), 3);
}
