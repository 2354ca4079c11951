//! Pins that cannot be confirmed, and other results that the verdict alone does not show.

use handoff_check::lab::{File, World, inputs, samples};
use handoff_check::report::Hex32;
use handoff_check::{ExpectedKey, Options, Report, check};

use crate::support::get_check_codes;

fn check_with_pins(files: Vec<File>, keys: &[Hex32]) -> Report {
    let pinned_keys = keys.iter().map(|&key| ExpectedKey { name: None, key }).collect();
    check(inputs(files), &Options { pinned_keys, ..Options::default() }, &mut |_| ()).unwrap()
}

fn get_skip_reason(report: &Report) -> Option<&'static str> {
    let check = report.checks_not_performed.iter().find(|check| check.code.as_str() == "signer_trusted")?;
    Some(check.reason?.as_str())
}

#[test]
fn pins_on_evidence_with_no_verified_signature_do_not_pass() {
    for name in ["h33-case", "replay-graph-alone"] {
        let files = samples::find_by_name(name).unwrap().build_files();
        let unpinned = check_with_pins(files.clone(), &[]);
        let keys: Vec<_> = unpinned.keys.iter().map(|key| key.key).chain([Hex32([7; 32])]).collect();
        let pinned = check_with_pins(files, &keys);
        assert!(unpinned.passed, "{name}");
        assert_eq!((pinned.passed, pinned.exit_code, pinned.attained), (false, 3, None), "{name}");
    }
}

#[test]
fn only_an_undeclared_packs_sealer_may_be_unpinned_without_failing() {
    let world = World::new("pins");
    let (mut agent, sealer) = (world.agent("assessor"), world.derive_key("one-time"));
    agent.step("work");
    let declared = agent.pack().reseal_with(&sealer).file();
    let undeclared = agent.pack().remove("/body/declaration").reseal_with(&sealer).file();

    let report = check_with_pins(vec![undeclared.clone()], &[agent.public_key()]);
    assert_eq!((report.exit_code, report.attained, get_skip_reason(&report)), (3, None, Some("SEALER_NOT_PINNED")));
    for (file, key) in [(declared, agent.public_key()), (undeclared, sealer.get_public_key())] {
        let report = check_with_pins(vec![file], &[key]);
        assert_eq!((report.exit_code, get_check_codes(&report.checks_failed)), (1, vec!["signer_trusted"]));
    }
}

#[test]
fn sandbox_evidence_does_not_pass_and_the_headline_says_so() {
    let report = check_with_pins(samples::find_by_name("sandbox").unwrap().build_files(), &[]);
    assert_eq!((report.passed, report.exit_code), (false, 5));
    assert!(report.headline.starts_with("This is sandbox evidence"), "{}", report.headline);
}
