//! Flags witness ids that are malformed, or that an operator's attestation contradicts.

use super::{Case, Observer};
use crate::report::Flag;
use crate::sanning::parse::model::Bundle;
use crate::util::text::format_count;

pub(super) fn observe_witnesses(case: &Case<'_>, observer: &mut Observer<'_>) {
    for (index, pack, _) in case.iter_packs() {
        let anchors = pack.bundle.find_inner_anchors().into_iter().flat_map(|anchors| &anchors.items);
        let witnesses = anchors.filter_map(|anchor| anchor.witness.as_ref());
        if let invalid_count @ 1.. = witnesses.filter(|witness| witness.get_valid_id().is_none()).count() {
            let detail = format!(
                "{} has {} in a form that cannot be looked up, so this report leaves the text out.",
                pack.name,
                format_count(invalid_count, "witness id")
            );
            observer.add_observation(Flag::WitnessIdInvalid, Some(index), Vec::new(), detail);
        }
        let attestations =
            pack.bundle.iter_layers().filter_map(Bundle::get_export).flat_map(|export| &export.attestations);
        let valid_attestations = attestations.filter(|attestation| attestation.find_violation().is_none());
        if let differing_count @ 1.. = valid_attestations.filter(|attestation| attestation.has_other_witness).count() {
            let detail = format!(
                "{} holds {} about another transaction than the checkpoint's witness.",
                pack.name,
                format_count(differing_count, "attestation")
            );
            observer.add_observation(Flag::AttestationWitnessDiffers, Some(index), Vec::new(), detail);
        }
    }
}
