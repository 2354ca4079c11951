//! The playground's switches, alone and together, through the real check.

use handoff_check::lab::Refused;
use handoff_check::lab::playground::{ScenarioOutput, SigningEffect, build_scenario, compare_reports, list_scenarios};
use handoff_check::report::{Flag, Level};
use handoff_check::{Options, Report};
use serde_json::Value;

use crate::{collect_codes, run_check_with_options};

pub fn list_switch_ids(scenario_id: &str) -> Vec<&'static str> {
    let scenario = list_scenarios().into_iter().find(|candidate| candidate.id == scenario_id).unwrap();
    scenario.switches.iter().map(|switch| switch.id).collect()
}

fn check_scenario_output(output: &ScenarioOutput) -> Report {
    let pinned_keys = output.pinned_keys.iter().map(|key| key.parse().unwrap()).collect();
    run_check_with_options(&output.files, &Options { pinned_keys, ..Options::default() })
}

fn check_handoff_scenario(enabled_switches: &[&str]) -> Report {
    check_scenario_output(&build_scenario("handoff", enabled_switches, None).unwrap())
}

/// The browser test reads the same table.
#[test]
fn switches_produce_expected_verdicts() {
    let table: Value = serde_json::from_str(include_str!("switches.json")).unwrap();
    for (scenario_id, rows) in table.as_object().unwrap() {
        let mut untested_switches = list_switch_ids(scenario_id);
        for row in rows.as_array().unwrap() {
            let enabled_switches: Vec<_> =
                row["on"].as_array().unwrap().iter().map(|id| id.as_str().unwrap()).collect();
            untested_switches.retain(|id| enabled_switches != [*id]);
            let report = check_scenario_output(&build_scenario(scenario_id, &enabled_switches, None).unwrap());
            let actual_result = (report.verdict.as_str(), report.attained.map(Level::as_str));
            assert_eq!(
                actual_result,
                (row["verdict"].as_str().unwrap(), row["attained"].as_str()),
                "{enabled_switches:?}"
            );
            let codes = collect_codes(&report);
            assert!(row["code"].as_str().is_none_or(|code| codes.contains(&code)), "{enabled_switches:?}: {codes:?}");
        }
        assert_eq!(untested_switches, [""; 0]);
    }
}

#[test]
fn switch_combinations_never_mask_faults() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..150 {
        let enabled_switches: Vec<_> = list_switch_ids("handoff").into_iter().filter(|_| rng.u8(..4) == 0).collect();
        let output = build_scenario("handoff", &enabled_switches, None).unwrap();
        assert_eq!(output.edits.iter().map(|edit| edit.id.as_str()).collect::<Vec<_>>(), enabled_switches);

        let is_enabled = |id| enabled_switches.contains(&id);
        let should_fail =
            ["flip-byte", "alter", "second-recipient", "one-key", "wrong-role"].into_iter().any(is_enabled)
                || is_enabled("lose") != is_enabled("redeliver")
                || is_enabled("forge") && is_enabled("pin");
        assert_eq!(check_scenario_output(&output).exit_code != 0, should_fail, "{enabled_switches:?}");
    }
}

#[test]
fn switch_reports_untouched_only_if_signatures_are_unchanged() {
    let collect_signatures = |enabled_switches: &[&str]| {
        let packs = build_scenario("handoff", enabled_switches, None).unwrap().files.into_iter().take(2);
        let bundles = packs.map(|pack| {
            let archive = rawzip::ZipArchive::from_slice(&pack.bytes).unwrap();
            let bundle = archive.get_entry(archive.entries().next_entry().unwrap().unwrap().wayfinder()).unwrap();
            serde_json::from_reader::<_, Value>(flate2::bufread::DeflateDecoder::new(bundle.data())).unwrap()
        });
        bundles.map(|bundle| bundle["signature"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    for id in list_switch_ids("handoff") {
        let is_reported_untouched =
            build_scenario("handoff", &[id], None).unwrap().edits[0].signing == SigningEffect::Untouched;
        assert_eq!(is_reported_untouched, collect_signatures(&[id]) == collect_signatures(&[]), "{id}");
    }
}

#[test]
fn edge_case_messages_can_be_sent_altered_and_reordered() {
    let long_message = format!(r#"{{"note":"{}"}}"#, "é".repeat(5000));
    for message in
        ["{}", r#"{"urgent":true}"#, r#"{"a":0,"b":9007199254740991,"c":1e-7}"#, r#"{"\"":{"z":[1.0]}}"#, &long_message]
    {
        for (enabled_switches, exit_code) in
            [(&["reorder"][..], 0), (&["forge"], 0), (&["alter"], 1), (&["alter", "forge", "reorder"], 1)]
        {
            assert_eq!(
                check_scenario_output(&build_scenario("handoff", enabled_switches, Some(message)).unwrap()).exit_code,
                exit_code,
                "{message} {enabled_switches:?}"
            );
        }
    }
}

#[test]
fn invalid_message_is_refused_with_specific_error() {
    let get_refusal =
        |enabled_switches, message| build_scenario("handoff", enabled_switches, Some(message)).unwrap_err();
    for enabled_switches in [&[][..], &["forge"]] {
        assert!(matches!(get_refusal(enabled_switches, r#"{"a":1,"a":2}"#), Refused::NotJson(_)));
        assert!(matches!(get_refusal(enabled_switches, ""), Refused::NotJson(_)));
        assert_eq!(get_refusal(enabled_switches, "[]"), Refused::NotAMessage);
        assert!(matches!(get_refusal(enabled_switches, r#"{"a":1e999}"#), Refused::NotJson(_)));
        assert_eq!(
            get_refusal(enabled_switches, r#"{"id":9007199254740993}"#),
            Refused::UnsafeInteger("9007199254740993".to_owned())
        );
    }
}

#[test]
fn unknown_scenario_or_switch_is_refused_by_name() {
    assert_eq!(build_scenario("nope", &[], None).unwrap_err(), Refused::UnknownScenario("nope".to_owned()));
    assert_eq!(build_scenario("graph", &["alter"], None).unwrap_err(), Refused::UnknownSwitch("alter".to_owned()));
}

#[test]
fn description_makes_no_claim_about_the_result() {
    let edits = build_scenario("handoff", &["alter", "withhold", "swap-file", "forge"], None).unwrap().edits;
    assert_eq!(edits[1].if_passed, Some("The hashes still pair."));
    assert!(edits.iter().all(|edit| !edit.what.contains("still") && !edit.what.contains("agree")));
}

#[test]
fn comparison_lists_only_changes() {
    let baseline_json = check_handoff_scenario(&[]).to_json();
    assert_eq!(compare_reports(&baseline_json, &check_handoff_scenario(&["reorder"]).to_json()).unwrap().news, "");
    let altered_report = check_handoff_scenario(&["alter"]);
    let comparison = compare_reports(&baseline_json, &altered_report.to_json()).unwrap();
    assert_eq!(comparison.attained, ["Reached: fully replayable", "No level reached"]);
    assert_eq!(comparison.news, altered_report.headline);
    let flagged_comparison = compare_reports(&baseline_json, &check_handoff_scenario(&["reject"]).to_json()).unwrap();
    assert_eq!(flagged_comparison.news, format!("{}.", Flag::OutcomeNotAccepted.to_code().get_explanation().title));
}
