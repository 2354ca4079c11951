//! The case table, the details of cases in print and text, and the evidence request.

use handoff_check::Report;
use handoff_check::lab::{File, workloads};
use handoff_check::report::CaseStatus;
use handoff_check::view::{self, CaseColumn, CaseQuery, RenderContext};

use crate::support::{
    assert_contains_text, assert_in_order, build_page_context, extract_attribute_values, extract_text, run_check,
};

/// `case_count` cases, of which `case-00001` lacks the reviewer's pack.
fn check_production(case_count: usize) -> Report {
    let mut files: Vec<File> = workloads::find_by_name("cases").unwrap().build_files(case_count).unwrap();
    files.retain(|file| file.name != "case-00001-reviewer.zip");
    run_check(files)
}

fn list_row_ids(report: &Report, query: &CaseQuery) -> Vec<String> {
    let html = view::render_case_rows(report, query, &build_page_context());
    let get_case_id = |index: &str| report.cases[index.parse::<usize>().unwrap()].case_id.clone().unwrap();
    extract_attribute_values(&html, "data-case-index").into_iter().map(get_case_id).collect()
}

#[test]
fn table_is_sorted_filtered_searched_and_paginated() {
    let mut report = check_production(63);
    report.cases[5].status = CaseStatus::Clean;
    let list_ids = |query: CaseQuery| list_row_ids(&report, &query);
    let by_case = || CaseQuery { sort_column: CaseColumn::Case, ..CaseQuery::default() };
    assert_eq!(list_ids(by_case()).len(), 60);
    assert_eq!(list_ids(CaseQuery { is_descending: true, ..by_case() })[0], "case-00062");
    assert_eq!(list_ids(CaseQuery { page_index: 7, ..by_case() }), ["case-00060", "case-00061", "case-00062"]);
    assert_eq!(list_ids(CaseQuery::default()).iter().position(|id| id == "case-00005"), None);
    assert_eq!(list_ids(CaseQuery { status: Some(CaseStatus::Clean), ..by_case() }), ["case-00005"]);
    assert_eq!(list_ids(CaseQuery { search: " NEVER  assessor ".to_owned(), ..by_case() }), ["case-00001"]);
    assert!(list_ids(CaseQuery { search: "absent-word".to_owned(), ..by_case() }).is_empty());
}

#[test]
fn print_and_text_lead_with_the_table_and_omit_the_details_of_clean_cases() {
    let mut report = check_production(3);
    report.cases[2].status = CaseStatus::Clean;
    let printed_text = extract_text(&view::render_print_chunks(&report, &RenderContext::default()).concat());
    for text in [printed_text, view::render_text(&report, false)] {
        assert_in_order(&text, &["3 cases:", "case-00002", "What was found", "case-00001", "record was found", "Keys"]);
        // In print, the repeat command follows the results and names the input files of every case.
        let results = text.split("To repeat this check").next().unwrap();
        assert_eq!(results.matches("case-00002").count(), 1, "{text}");
        assert_contains_text(&text, "Left out here: the SHA-256 of each file");
    }
}

#[test]
fn report_on_one_case_names_the_case_and_each_message() {
    let report = check_production(3).extract_case_report(1).unwrap();
    let text = extract_text(&view::render_print_chunks(&report, &RenderContext::default()).concat());
    assert_in_order(&text, &["Case case-00001", "2 other cases in these files are left out", "--case=case-00001"]);
    assert_in_order(&text, &["record was found", "case-00001 · 2026-03-02", "{\"note\":"]);
}

#[test]
fn request_is_grouped_by_case_and_party_with_each_item_once() {
    let request = view::render_evidence_request(&check_production(3));
    assert_in_order(&request, &["case-00001 ==", "holder of", "case-00002 ==", "Annex"]);
    assert_eq!(request.matches("case-00001 ==").count(), 1, "{request}");
}

#[test]
fn diagram_names_each_case_and_reserves_rows_for_rejected_messages() {
    let mut report = check_production(30);
    for (index, message) in report.messages.iter_mut().enumerate() {
        message.sequence = index as u64 + 1;
        message.matched = true;
        message.case_id = Some(format!("case-{index}"));
        message.outcome = Some(if index < 25 && index % 5 == 4 { "rejected" } else { "accepted" });
    }
    let html = view::render_excerpt(&report, "diagram", &build_page_context()).unwrap();
    let text = extract_text(html.split_once("</figure>").unwrap().0);
    assert_eq!(text.matches("receiver: rejected").count(), 5, "{text}");
    assert_in_order(&text, &["case-0 #1:", "case-24 #25:", "Not drawn"]);
}
