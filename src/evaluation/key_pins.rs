//! Compares signers and sealers with the pinned keys: the `signer_trusted` check.

use super::check_results::{CheckResults, Outcome};
use crate::options::Options;
use crate::report::{Code, CommonCheck, Hex32, Key, Reason, Report};

/// Whether `key` is in `options.pinned_keys`.
pub(crate) fn is_pinned(key: Hex32, options: &Options) -> bool {
    options.pinned_keys.iter().any(|pin| pin.key == key)
}

/// Runs `signer_trusted` on `keys`. If `skip_reason` is set, a pinned key counts as not performed instead of passed.
pub(crate) fn check_pins(keys: &[Key], skip_reason: Option<Code>, options: &Options, checks: &mut CheckResults) {
    if options.pinned_keys.is_empty() {
        return checks.skip_check(CommonCheck::SignerTrusted, None, Reason::NoTrustedKeys);
    }
    checks.run_check(CommonCheck::SignerTrusted, None, "key", |counter| {
        for key in keys {
            counter.add_outcome(match is_pinned(key.key, options) {
                true => skip_reason.map_or(Outcome::Passed, Outcome::NotPerformed),
                false => Outcome::Failed,
            });
        }
        if keys.is_empty() {
            counter.add_outcomes(Outcome::NotPerformed(skip_reason.unwrap_or(Reason::NothingToCheck.into())), 0);
        }
    });
}

/// Formats the headline's sentence on unpinned keys, with a trailing space. `None` unless `signer_trusted` failed.
pub(super) fn format_unexpected_keys_prefix(report: &Report) -> Option<String> {
    let unpinned_count = report.find_failed_pin_check()?.failed;
    let comparison = match report.keys.len() {
        key_count if key_count == unpinned_count => "no key used here is on your list".to_owned(),
        key_count => format!("your list lacks {unpinned_count} of the {key_count} keys used here"),
    };
    Some(format!("These are not the keys you expected: {comparison}. "))
}
