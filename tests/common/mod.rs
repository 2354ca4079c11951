//! Helpers shared by the test suites.

use std::collections::HashSet;

use handoff_check::report::Level;
use handoff_check::{Input, Options, Refusal, Report, check};

/// Runs a check, and asserts the invariants that the reports of every evidence family satisfy.
pub fn try_check_inputs(inputs: Vec<Input>, options: &Options) -> Result<Report, Refusal> {
    check(inputs, options, &mut |_| ()).inspect(assert_common_invariants)
}

fn assert_common_invariants(report: &Report) {
    let mut listed_codes = HashSet::new();
    for check in [&report.checks_passed, &report.checks_failed, &report.checks_not_performed].into_iter().flatten() {
        assert!(listed_codes.insert(check.code.as_str()), "check {} is listed twice", check.code);
    }
    assert!(report.attained <= report.ceiling, "{}", report.to_json());
    assert_eq!(report.ceiling == Some(Level::StructurallyValid), !report.caps.is_empty(), "{}", report.to_json());
    assert!(!report.headline.trim().is_empty(), "the headline is empty");
}
