//! The title's colour and its statement on signers.

use std::io::Read;

use flate2::read::DeflateDecoder;
use handoff_check::lab::{File, samples};
use handoff_check::report::{CommonCheck, GradeCause, Level};
use handoff_check::{Options, Report};

use crate::support::{
    assert_contains_text, check_sample, extract_text, render_page_summary, render_screen, run_check,
    run_check_with_options,
};

fn render_title(report: &Report) -> String {
    let summary = render_page_summary(report);
    summary[summary.find("<h2").unwrap()..summary.find("</h2>").unwrap()].to_owned()
}

#[test]
fn title_is_green_exactly_when_passed_and_states_unconfirmed_signers() {
    let unrelated_key = "ab".repeat(32).parse().unwrap();
    let unrelated_pins = vec![unrelated_key];
    for sample in samples::iter_samples() {
        let unpinned = run_check(sample.build_files());
        let signer_pins: Vec<_> = unpinned.keys.iter().map(|key| key.key.to_string().parse().unwrap()).collect();
        let option_sets = [
            Options { pinned_keys: unrelated_pins.clone(), ..Options::default() },
            Options { pinned_keys: signer_pins.clone(), ..Options::default() },
            Options { known_keys: signer_pins, require: Some(Level::FullyReplayable), ..Options::default() },
        ];
        for report in
            option_sets.iter().map(|options| run_check_with_options(sample.build_files(), options)).chain([unpinned])
        {
            let title = render_title(&report);
            assert_eq!(title.contains("hc-passed"), report.passed, "{}: {title}", sample.name);
            if report.passed {
                let is_confirmed = report.checks_passed.iter().any(|check| check.code == CommonCheck::SignerTrusted);
                assert_eq!(title.contains("Signers not confirmed"), !is_confirmed, "{}: {title}", sample.name);
            }
        }
    }
}

#[test]
fn unpinned_pass_has_signers_qualifier() {
    assert_eq!(extract_text(&render_title(&check_sample("honest-handoff"))), "Verified · Signers not confirmed");
}

#[test]
fn unmet_required_level_has_qualifier() {
    let options = Options { require: Some(Level::FullyReplayable), ..Options::default() };
    let report = run_check_with_options(samples::find_by_name("content-withheld").unwrap().build_files(), &options);
    assert_eq!(extract_text(&render_title(&report)), "Verified · Below the required level · Signers not confirmed");
}

#[test]
fn headline_and_card_name_the_same_cause_of_a_grade() {
    let mut files = Vec::new();
    for zip in samples::find_by_name("stamp-unwitnessed").unwrap().build_files() {
        let archive = rawzip::ZipArchive::from_slice(&zip.bytes).unwrap();
        let directory = zip.name.trim_suffix(".zip");
        let mut entries = archive.entries();
        while let Some(entry) = entries.next_entry().unwrap() {
            let name = format!("{directory}/{}", str::from_utf8(entry.file_path().as_ref()).unwrap());
            let mut bytes = Vec::new();
            DeflateDecoder::new(archive.get_entry(entry.wayfinder()).unwrap().data()).read_to_end(&mut bytes).unwrap();
            files.extend((!name.starts_with("assessor/logs/")).then(|| File::new(name, bytes)));
        }
    }
    let report = run_check(files);
    let finding = report.findings.iter().find(|finding| !finding.causes.is_empty()).unwrap();
    assert_eq!(finding.causes, [GradeCause::NoDisclosure.to_code()]);
    let title = "A stamp names no witness";
    assert_eq!(finding.get_primary_cause().get_explanation().title, title);
    assert_contains_text(&report.headline, title);
    let html = render_screen(&report);
    let card_heading = html.split_once(r#"id="hc-finding-0""#).unwrap().1.split_once("</h3>").unwrap().0;
    assert_contains_text(&extract_text(card_heading), title);
}
