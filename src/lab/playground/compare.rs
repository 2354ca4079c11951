//! What differs between the report on the unmodified sample and the report on the modified one.

use serde::Serialize;

use crate::json::{Document, Value};
use crate::report::{Code, Level};

/// The text displayed beside the two verdicts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Comparison {
    /// The level that each report attained, before and after.
    pub attained: [&'static str; 2],
    /// The second report's headline, or if it passes, the titles of the flags and caps that only it has.
    pub news: String,
}

/// Compares two reports. They are passed as JSON because they come from the verifier's worker.
pub fn compare_reports(baseline_json: &str, modified_json: &str) -> Option<Comparison> {
    let documents = [Document::parse_str(baseline_json).ok()?, Document::parse_str(modified_json).ok()?];
    let reports = documents.each_ref().map(Document::get_root);
    let [baseline_report, modified_report] = reports;
    // Use the headline: finding titles can mislead, for example for a legitimate fan-out.
    let news = if modified_report.get_member("exit_code").as_u64()? == 0 {
        format_new_remarks(baseline_report, modified_report)
    } else {
        modified_report.get_member("headline").as_str()?.to_owned()
    };
    Some(Comparison { attained: reports.map(format_attained_level), news })
}

fn format_new_remarks(baseline_report: Value<'_>, modified_report: Value<'_>) -> String {
    let (mut seen_codes, mut titles) = (collect_remark_codes(baseline_report), Vec::new());
    for code in collect_remark_codes(modified_report) {
        if !seen_codes.contains(&code) {
            seen_codes.push(code);
            titles.push(format!("{}.", code.get_explanation().title));
        }
    }
    titles.join(" ")
}

fn format_attained_level(report: Value<'_>) -> &'static str {
    match report.get_member("attained").as_str().and_then(|level| level.parse().ok()) {
        Some(Level::FullyReplayable) => "Reached: fully replayable",
        Some(Level::StructurallyValid) => "Reached: structurally valid",
        None => "No level reached",
    }
}

fn collect_remark_codes(report: Value<'_>) -> Vec<Code> {
    let flags = report
        .get_member("observations")
        .iter_items()
        .filter(|observation| observation.get_member("flag").as_bool() == Some(true));
    let flag_codes = flags.map(|item| item.get_member("code"));
    let caps = report.get_member("caps").iter_items().map(|cap| cap.get_member("reason"));
    flag_codes.chain(caps).filter_map(|code| Code::find_by_name(code.as_str()?)).collect()
}
