//! `docs/codes.md` is written from the catalogue. Run with `UPDATE_DOCS=1` to rewrite it.

use std::fmt::Write;
use std::{env, fs};

use handoff_check::lab::samples;
use handoff_check::report::{Code, Group, Verdict};
use handoff_check::view;

use crate::support::check_sample;

const PAGE_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/codes.md");

const PAGE_HEADER: &str = "# Codes

<!-- Written from src/report/catalogue by `UPDATE_DOCS=1 cargo test --test view catalogue`. -->

Every code that a report or a refusal can hold. `handoff-check explain CODE` prints one entry. In the published \
manual, a sample under a code is checked in your browser as you read.
";

const GROUPS: [(Group, &str, &str); 8] = [
    (Group::Finding, "Findings", "In `findings`. Each counts towards the verdict."),
    (Group::Cause, "Causes", "In a finding's `causes` or `faults`. They say what exactly is wrong."),
    (Group::Check, "Checks", "In `checks_failed`, `checks_not_performed` or `checks_passed`."),
    (Group::Reason, "Reasons", "Why a check was not performed, or the ceiling is no higher."),
    (Group::Flag, "Flags", "In `observations`, and shown beside the verdict. They never change it."),
    (Group::Remark, "Remarks", "In `observations`. They are common in honest evidence."),
    (Group::Note, "Notes", "In `notes`: what was ignored, unwrapped, withheld or taken from an archive."),
    (Group::Refusal, "Refusals", "Why files were given no verdict."),
];

fn escape_markdown(text: &str) -> String {
    text.replace('*', r"\*").replace('<', "&lt;").replace("__", r"\_\_")
}

/// Returns the `expect` attribute of the example of `code`.
fn format_expectation(sample: &samples::Sample, code: Code) -> String {
    let is_pass_withheld = sample.verdict == Verdict::Verified && !check_sample(sample.name).passed;
    format!("{}{} {code}", sample.verdict, if is_pass_withheld { " passed=false" } else { "" })
}

fn render_codes_page() -> String {
    let mut page = format!("{PAGE_HEADER}\n| Kind | Where it appears |\n|---|---|\n");
    for (_, title, description) in GROUPS {
        writeln!(page, "| [{title}](#{}) | {description} |", title.to_lowercase()).unwrap();
    }
    for (group, title, _) in GROUPS {
        write!(page, "\n## {title}\n").unwrap();
        for code in Code::iter_all().filter(|code| code.get_explanation().group == group) {
            let entry = code.get_explanation();
            let [title, description, meaning, remediation] =
                [entry.title, entry.description, entry.meaning, entry.remediation].map(escape_markdown);
            write!(page, "\n### `{code}`\n\n**{title}.** {description} {meaning}\n\n*Next:* {remediation}\n").unwrap();
            if let Some(sample) = samples::find_by_code(code) {
                let (name, sample_description) = (sample.name, escape_markdown(sample.description));
                let expectation = format_expectation(sample, code);
                write!(page, "\n*Sample `{name}`:* {sample_description}\n").unwrap();
                writeln!(page, "\n<handoff-check sample=\"{name}\" expect=\"{expectation}\"></handoff-check>").unwrap();
            }
        }
    }
    page
}

#[test]
fn codes_page_matches_catalogue() {
    let page = render_codes_page();
    assert_eq!(page.matches("\n### ").count(), Code::iter_all().count(), "a group of codes has no heading");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE_PATH, &page).unwrap();
    }
    let is_current = fs::read_to_string(PAGE_PATH).unwrap().replace("\r\n", "\n") == page;
    assert!(is_current, "docs/codes.md is stale: run `UPDATE_DOCS=1 cargo test --test view catalogue`");
}

#[test]
fn explanation_includes_every_catalogue_field() {
    for code in Code::iter_all() {
        let explanation_text = view::render_explanation(code).split_whitespace().collect::<Vec<_>>().join(" ");
        let entry = code.get_explanation();
        for field_text in [entry.code, entry.title, entry.description, entry.meaning, entry.remediation] {
            assert!(explanation_text.contains(field_text), "{code} lacks {field_text:?}");
        }
    }
}
