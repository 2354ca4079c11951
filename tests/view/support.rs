//! Helpers that build reports and inspect rendered output.

use handoff_check::lab::{File, inputs, samples, workloads};
use handoff_check::view::{self, RenderContext};
use handoff_check::{Options, Report, check};

pub fn run_check_with_options(files: Vec<File>, options: &Options) -> Report {
    check(inputs(files), options, &mut |_| {}).unwrap()
}

pub fn run_check(files: Vec<File>) -> Report {
    run_check_with_options(files, &Options::default())
}

pub fn check_sample(name: &str) -> Report {
    run_check(samples::find_by_name(name).unwrap().build_files())
}

pub fn check_workload(name: &str, size: usize) -> Report {
    run_check(workloads::find_by_name(name).unwrap().build_files(size).unwrap())
}

pub fn build_page_context() -> RenderContext {
    RenderContext { manual_url: Some("manual/".to_owned()), is_interactive: true, ..RenderContext::default() }
}

pub fn render_page_summary(report: &Report) -> String {
    view::render_summary(report, &build_page_context())
}

/// Renders the initial page: the summary, and the details with only the first page of each list.
pub fn render_screen(report: &Report) -> String {
    render_page_summary(report) + &view::render_details(report, &build_page_context()).concat()
}

/// Renders the page with every list fully expanded, replacing each slot as the page does.
pub fn render_expanded_screen(report: &Report) -> String {
    fn expand_list_pages(report: &Report, html: &str) -> String {
        let mut parts = html.split(r#"<p class="hc-fold" data-fold-slot>"#);
        let mut expanded_html = parts.next().unwrap().to_owned();
        for part in parts {
            let (slot, remaining_text) = part.split_once("</p>").unwrap();
            let rows =
                view::render_list_page(report, extract_attribute_values(slot, "data-fold")[0], &build_page_context())
                    .unwrap();
            expanded_html += &(expand_list_pages(report, &rows) + remaining_text);
        }
        expanded_html
    }
    expand_list_pages(report, &render_screen(report))
}

pub fn extract_attribute_values<'a>(html: &'a str, attribute: &str) -> Vec<&'a str> {
    html.split(&format!(" {attribute}=\""))
        .skip(1)
        .map(|remaining_text| remaining_text.split('"').next().unwrap())
        .collect()
}

/// Strips the tags from `html` and decodes its entities.
pub fn extract_text(html: &str) -> String {
    let text: String =
        html.split('<').map(|segment| segment.split_once('>').map_or(segment, |(_, text)| text)).collect();
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

pub fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_contains_text(text: &str, phrase: &str) {
    assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
}

#[track_caller]
pub fn assert_in_order(text: &str, phrases: &[&str]) {
    let mut remaining_text = text;
    for phrase in phrases {
        remaining_text =
            remaining_text.split_once(phrase).unwrap_or_else(|| panic!("{phrase:?} is missing or early in:\n{text}")).1;
    }
}
