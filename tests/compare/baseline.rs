//! `Options::baseline`, and a saved report among the inputs.

use handoff_check::lab::{File, World, inputs, samples};
use handoff_check::report::{Baseline, Topic};
use handoff_check::view::{self, ExportDetails, RenderContext};
use handoff_check::{BaselineFile, Options, Refusal, check};

use crate::{build_packs, check_files, check_with_options, create_case};

const RELEASED_JSON: &str = include_str!("../fixtures/0.1.0/report.json");
const RELEASED_HTML: &str = include_str!("../fixtures/0.1.0/report.html");

fn load_released_inputs() -> Vec<File> {
    vec![
        File::new("assessor.zip", &include_bytes!("../fixtures/0.1.0/altered-message/assessor.zip")[..]),
        File::new("reviewer.zip", &include_bytes!("../fixtures/0.1.0/altered-message/reviewer.zip")[..]),
    ]
}

fn create_options(saved_report: impl Into<Vec<u8>>) -> Options {
    Options { baseline: Some(BaselineFile { name: "saved".into(), bytes: saved_report.into() }), ..Options::default() }
}

fn compare_with(saved_report: impl Into<Vec<u8>>, files: &[File]) -> Baseline {
    check_with_options(files, &create_options(saved_report)).baseline.unwrap()
}

fn get_refusal(files: Vec<File>, options: &Options) -> Refusal {
    check(inputs(files), options, &mut |_| ()).unwrap_err()
}

fn list_topics(baseline: &Baseline) -> Vec<Topic> {
    baseline.result_differences.iter().map(|difference| difference.topic).collect()
}

#[test]
fn reports_of_release_0_1_0_equal_a_new_check() {
    for saved_report in [RELEASED_JSON, RELEASED_HTML] {
        let baseline = compare_with(saved_report, &load_released_inputs());
        assert!(baseline.same_inputs && baseline.same_result && baseline.option_differences.is_empty(), "{baseline:?}");
        assert_eq!((baseline.build.version.as_str(), baseline.build.commit), ("0.1.0", None));
        assert!(baseline.not_compared.contains(&Topic::Case) && !baseline.not_compared.contains(&Topic::Finding));
    }
}

#[test]
fn reports_of_release_0_1_0_name_what_differs() {
    for saved_report in [RELEASED_JSON, RELEASED_HTML] {
        let baseline = compare_with(saved_report, &load_released_inputs()[..1]);
        assert!(!baseline.same_inputs && !baseline.same_result);
        let [missing_file] = &baseline.input_differences[..] else { unreachable!("{baseline:?}") };
        assert_eq!((missing_file.name.as_str(), missing_file.new_sha256), ("altered-message/reviewer.zip", None));
        let finding = baseline.result_differences.iter().find(|difference| difference.name == "pair_failed").unwrap();
        assert_eq!((finding.old.as_deref(), finding.new.as_deref()), (Some("2"), None));
        for topic in [Topic::ExitCode, Topic::Messages, Topic::Check, Topic::Flag] {
            assert!(list_topics(&baseline).contains(&topic), "{topic:?}");
        }
    }
}

#[test]
fn every_export_of_every_sample_is_its_own_baseline() {
    for sample in samples::iter_samples() {
        let (files, context) = (sample.build_files(), RenderContext::default());
        let report = check_files(&files);
        let note = view::render_note(&report, &context, &ExportDetails::default());
        for saved_report in [report.to_json(), view::render_document(&report, &context), note] {
            let baseline = compare_with(saved_report, &files);
            assert!(baseline.same_inputs && baseline.same_result, "{}: {baseline:?}", sample.name);
            assert_eq!(baseline.not_compared, []);
        }
    }
}

#[test]
fn edited_verdict_is_a_difference_and_never_changes_the_report() {
    let files = load_released_inputs();
    let report = check_files(&files);
    let edit_title = |html: &str| html.replace("tabindex=\"-1\">Failed", "tabindex=\"-1\">Verified");
    let edited_reports = [
        (RELEASED_JSON.replace("\"verdict\":\"failed\"", "\"verdict\":\"verified\""), Topic::Verdict),
        (edit_title(RELEASED_HTML), Topic::Title),
        (edit_title(&view::render_document(&report, &RenderContext::default())), Topic::Title),
    ];
    for (saved_report, expected_topic) in edited_reports {
        let mut new_report = check_with_options(&files, &create_options(saved_report));
        let baseline = new_report.baseline.take().unwrap();
        assert_eq!((baseline.same_inputs, list_topics(&baseline)), (true, vec![expected_topic]));
        assert_eq!(new_report, report);
    }
}

#[test]
fn changed_file_is_paired_by_name_and_a_new_pin_is_an_option() {
    let agents = create_case(&World::new("baseline"), "A");
    let old_files = build_packs("old", &agents);
    let mut options = create_options(check_files(&old_files).to_json());
    options.pinned_keys.push(agents[0].public_key().to_string().parse().unwrap());
    let new_files =
        [build_packs("new", &agents[..1]), vec![File::new("moved.zip", old_files[1].bytes.clone())]].concat();

    let report = check_with_options(&new_files, &options);
    let baseline = report.baseline.as_ref().unwrap();
    let [changed_file] = &baseline.input_differences[..] else { unreachable!("{baseline:?}") };
    assert!(changed_file.name == "new/sender.zip" && changed_file.old_sha256.is_some());
    assert_eq!(baseline.option_differences.iter().map(|item| item.topic).collect::<Vec<_>>(), [Topic::PinnedKey]);
    let text = view::render_text(&report, false);
    assert!(text.contains("new/sender.zip: changed") && text.contains("Exit code: was 0, now 1."), "{text}");
}

#[test]
fn encodings_system_files_and_the_baseline_itself_are_ignored() {
    let utf16: Vec<u8> = format!("\u{feff}{RELEASED_JSON}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, format!("\u{feff}{RELEASED_HTML}").into_bytes()] {
        let extra_files = vec![File::new("report.txt", bytes.clone()), File::new(".DS_Store", "Bud1")];
        let baseline = compare_with(bytes, &[load_released_inputs(), extra_files].concat());
        assert!(baseline.same_inputs && baseline.same_result, "{baseline:?}");
    }
}

#[test]
fn truncated_or_foreign_baseline_is_refused() {
    let truncated_reports = [RELEASED_JSON, RELEASED_HTML].map(|text| &text.as_bytes()[..text.len() - 20]);
    let foreign_files: [&[u8]; 5] = [b"", b"{}", br#"{"schema":"handoff-check.report/1"}"#, b"<html></html>", b"\xff"];
    for bytes in truncated_reports.into_iter().chain(foreign_files) {
        assert_eq!(get_refusal(load_released_inputs(), &create_options(bytes)).code.as_str(), "invalid_baseline");
    }
}

#[test]
fn saved_report_alone_lists_its_files_and_no_verdict() {
    let new_html = view::render_document(&check_files(&load_released_inputs()), &RenderContext::default());
    for saved_report in [RELEASED_JSON, RELEASED_HTML, &new_html] {
        let as_input = get_refusal(vec![File::new("saved", saved_report)], &Options::default());
        assert_eq!(as_input, get_refusal(Vec::new(), &create_options(saved_report)));
        assert_eq!(as_input.code.as_str(), "saved_report");
        assert!(as_input.message.contains("assessor.zip (SHA-256 2dbdaefb…)"), "{as_input}");
        assert!(as_input.message.contains("reviewer.zip") && !as_input.message.to_lowercase().contains("failed"));
    }
}

#[test]
fn saved_report_among_the_evidence_is_no_baseline() {
    let files = [load_released_inputs(), vec![File::new("report.json", RELEASED_JSON)]].concat();
    assert_eq!(check_files(&files).baseline, None);
}
