//! Runs `signer_trusted` on Sanning evidence.

use super::keys::build_key_table;
use crate::crypto::ed25519::PublicKey;
use crate::evaluation::{CheckResults, key_pins};
use crate::options::Options;
use crate::report::{Key, Reason};
use crate::sanning::parse::declaration::Declaration;
use crate::sanning::parse::model::Bundle;
use crate::sanning::resolve::ResolvedEvidence;
use crate::util::hash_table::HashSet;

/// Returns the signers and sealers of `evidence`, and the result of `signer_trusted` alone.
pub(crate) fn check_all_signers(evidence: &ResolvedEvidence, options: &Options) -> (Vec<Key>, CheckResults) {
    let (keys, mut checks) = (build_key_table(evidence, options).get_keys().to_vec(), CheckResults::default());
    check_signers(evidence, &keys, options, &mut checks);
    (keys, checks)
}

/// Compares `keys`, the signers and sealers of `evidence`, with `options.pinned_keys`.
///
/// The SDK seals an undeclared pack under a one-time key, which nobody can pin. If only such keys are unpinned, the
/// check is not performed instead of failed.
pub(super) fn check_signers(evidence: &ResolvedEvidence, keys: &[Key], options: &Options, checks: &mut CheckResults) {
    let iter_bundles = || evidence.packs.iter().flat_map(|pack| pack.bundle.iter_layers());
    let is_intact =
        iter_bundles().all(Bundle::is_sealed) && evidence.iter_records().all(|item| item.entry.envelope.is_signed());
    let is_pinned = |key: &Key| key_pins::is_pinned(key.key, options);
    let permanent_sealers: HashSet<PublicKey> =
        iter_bundles().filter(|bundle| !is_undeclared_pack(bundle)).filter_map(Bundle::get_sealer).collect();
    let is_one_time_sealer = |key: &Key| key.signed == 0 && !permanent_sealers.contains(&key.key.0);
    let (pinned_keys, unpinned_keys): (Vec<Key>, Vec<Key>) = keys.iter().cloned().partition(is_pinned);
    let prerequisite_failure = (!is_intact).then_some(Reason::PrerequisiteFailed);
    if !unpinned_keys.is_empty() && unpinned_keys.iter().all(is_one_time_sealer) {
        let reason = prerequisite_failure.unwrap_or(Reason::SealerNotPinned);
        key_pins::check_pins(&pinned_keys, Some(reason.into()), options, checks);
    } else {
        key_pins::check_pins(keys, prerequisite_failure.map(Into::into), options, checks);
    }
}

/// Whether `bundle` has at least one record and no declaration.
fn is_undeclared_pack(bundle: &Bundle) -> bool {
    bundle
        .get_records()
        .is_some_and(|records| !records.entries.is_empty() && matches!(records.declaration, Declaration::Absent))
}
