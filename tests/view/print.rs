//! The screen rendering when a browser prints it.

use handoff_check::lab::{File, samples};
use handoff_check::report::{InputFile, TakenFor};
use handoff_check::view;

use crate::support::{
    assert_contains_text, assert_in_order, build_page_context, check_sample, check_workload, extract_text,
    render_screen, run_check,
};

#[test]
fn each_truncated_list_states_its_omitted_row_count() {
    let html = render_screen(&check_workload("failing", 60));
    assert_eq!(html.matches("data-fold=").count(), html.matches("Left out of this printout").count());
    assert_contains_text(&extract_text(&html), "Left out of this printout: 22 more messages.");
}

#[test]
fn bundles_precede_other_inputs() {
    let mut report = check_sample("honest-handoff");
    let template = report.inputs[0].clone();
    let build_input = |name: String, taken_for| InputFile { name, taken_for, ..template.clone() };
    report.inputs = vec![build_input("0.txt".to_owned(), TakenFor::Unrelated)];
    for pack in ["a", "b"] {
        report.inputs.push(build_input(format!("{pack}/bundle.json"), TakenFor::Pack));
        report.inputs.extend((0..10).map(|index| build_input(format!("{pack}/logs/{index}.json"), TakenFor::Pack)));
    }
    let first_page = view::render_print_chunks(&report, &build_page_context()).concat();
    for html in [render_screen(&report), first_page.split("hc-page-end").next().unwrap().to_owned()] {
        assert_in_order(&extract_text(&html), &["a/bundle.json", "b/bundle.json", "a/logs/0.json"]);
    }
}

#[test]
fn repeat_command_reads_inputs_that_share_a_name_from_variables() {
    let packs = samples::find_by_name("honest-handoff").unwrap().build_files();
    let render_with_names = |names: [&str; 2]| {
        let files = packs.iter().zip(names).map(|(pack, name)| File::new(name, pack.bytes.clone()));
        let report = run_check(files.chain([File::new("note.txt", "note")]).collect());
        let text = extract_text(&view::render_print_chunks(&report, &build_page_context()).concat());
        (text.split_once("To repeat this check").unwrap().1.to_owned(), report)
    };
    for names in [["pack.zip", "pack.zip"], ["pack.zip", "(2)/pack.zip"], ["sent/a.zip", "(2)/sent/a.zip"]] {
        let (text, report) = render_with_names(names);
        let hashes: Vec<_> = report
            .inputs
            .iter()
            .filter(|input| input.name != "note.txt")
            .map(|input| input.sha256.to_string())
            .collect();
        assert_in_order(
            &text,
            &["INPUT_1", &hashes[0], "INPUT_2", &hashes[1], "handoff-check", "\"$INPUT_1\"", "\"$INPUT_2\""],
        );
        assert!(text.contains(" note.txt") && !text.contains("(2)"), "{text}");
    }
    assert_contains_text(&render_with_names(["a/pack.zip", "b/pack.zip"]).0, "handoff-check a b note.txt");
}
