//! The checks that a case bundle's parts agree with each other: 1 and 5 to 10.

use super::bundle::{Binding, Bundle, Frame, Uuid};
use super::timeline::Case;
use crate::crypto::{Digest, compute_sha3_256};
use crate::evaluation::ReportBuilder;
use crate::replay::preimage::Preimage;
use crate::replay::violations::{Violation, check_hash};
use crate::report::{Hex32, ReplayCheck as Check, ReplayFault as Fault};
use crate::util::group::DigestMultimap;
use crate::util::text::truncate_text;

/// The version of H33's verifier whose checks these are.
const VERIFIER_VERSION: [u64; 3] = [0, 4, 0];

pub(crate) fn compute_schema_hash(version: &str) -> Hex32 {
    Hex32(compute_sha3_256(&[b"h33-replay-bundle-v", version.as_bytes(), b"-schema"]))
}

/// Check 1, for a bundle that passed schema validation.
pub(super) fn check_metadata(bundle: &Bundle) -> Option<Violation> {
    let Bundle { version, metadata, .. } = bundle;
    let comparisons = [
        ("schema_hash", metadata.schema_hash.clone(), compute_schema_hash(version).to_string()),
        ("bundle_version", metadata.version.clone(), version.clone()),
        ("case_id", metadata.case.to_string(), bundle.case.to_string()),
        ("exporter_tenant_id", metadata.tenant.to_string(), bundle.tenant.to_string()),
    ];
    let min_version: Option<Vec<u64>> =
        metadata.verifier_min_version.split('.').map(|part| part.parse().ok()).collect();
    let detail = if !matches!(version.as_str(), "0.1" | "0.2") {
        format!("The bundle's version is \"{}\". Only 0.1 and 0.2 are known.", truncate_text(version))
    } else if let Some((member, stated_value, expected_value)) =
        comparisons.iter().find(|(_, stated_value, expected_value)| stated_value != expected_value)
    {
        format!(
            "export_metadata.{member} is \"{}\", and for this bundle should be \"{expected_value}\".",
            truncate_text(stated_value)
        )
    } else if min_version
        .is_some_and(|min_version| min_version.len() == 3 && *min_version <= *VERIFIER_VERSION.as_slice())
    {
        return None;
    } else {
        let min_version = truncate_text(&metadata.verifier_min_version);
        format!("The bundle asks for a verifier of version \"{min_version}\". These are the checks of version 0.4.0.")
    };
    Some((Fault::CaseMetadataDiffers, detail))
}

impl Case<'_> {
    pub fn check_consistency(&self, builder: &mut ReportBuilder) {
        let bundle = self.bundle;
        let index_by_kind =
            |kind| DigestMultimap::new(&bundle.entries, |entry| (entry.kind == kind).then(|| entry.id.to_key()));
        let (actions, proofs) = (index_by_kind("action"), index_by_kind("proof"));
        for frame in &bundle.frames {
            builder.record_result(Check::FrameRefsResolve, None, check_frame_references(frame, &actions, &proofs));
        }
        let [case, timeline] = bundle.continuity_hashes.map(Hex32);
        let format_detail = || format!("The case's continuity hash is {case}, and the timeline's is {timeline}.");
        builder.record_result(
            Check::ContinuityConsistency,
            None,
            (case != timeline).then(|| (Fault::ContinuityDiffers, format_detail())),
        );
        self.check_orphans(builder);
        for reference in &bundle.verifier_refs {
            let family = reference.strip_prefix("h33-").and_then(|rest| rest.split_once("-verify@"));
            let is_known = matches!(family, Some(("pq" | "zk" | "replay" | "substrate", _)));
            let format_detail = || format!("The bundle names the verifier \"{}\".", truncate_text(reference));
            builder.record_result(
                Check::HashAlgorithmsKnown,
                None,
                (!is_known).then(|| (Fault::VerifierUnknown, format_detail())),
            );
        }
        for binding in &bundle.bindings {
            builder.record_result(Check::SameScopeIsolation, None, check_binding_scope(binding, bundle));
            builder.record_result(Check::SubstrateBindings, None, check_binding_hash(binding));
        }
    }

    fn check_orphans(&self, builder: &mut ReportBuilder) {
        let Bundle { entries, frames, bindings, .. } = self.bundle;
        let id_lists: [(&str, Vec<Uuid>); 3] = [
            ("event", entries.iter().map(|entry| entry.id).collect()),
            ("frame", frames.iter().map(|frame| frame.blob.owner).collect()),
            ("binding", bindings.iter().map(|binding| binding.id).collect()),
        ];
        for (noun, ids) in &id_lists {
            let by_id = DigestMultimap::new(ids, |id| Some(id.to_key()));
            for (index, id) in ids.iter().enumerate() {
                let entry = entries.get(index).filter(|_| *noun == "event");
                let violation = if by_id.find_index(&id.to_key()) == Some(index) {
                    entry.filter(|entry| entry.is_action()).and_then(|action| {
                        let agent = Hex32(action.agent.filter(|agent| self.agents.find_index(agent).is_none())?);
                        let detail =
                            format!("The {} names the agent {agent}, which is not listed.", action.format_name());
                        Some((Fault::AgentUnlisted, detail))
                    })
                } else {
                    Some((Fault::IdRepeated, format!("More than one {noun} has the id {id}.")))
                };
                builder.record_result(Check::NoOrphans, entry.and(self.get_entry_row(index)), violation);
            }
        }
    }
}

fn check_frame_references(frame: &Frame, actions: &DigestMultimap, proofs: &DigestMultimap) -> Option<Violation> {
    [("action", &frame.actions, actions), ("proof", &frame.proofs, proofs)].into_iter().find_map(
        |(noun, ids, known_ids)| {
            let id = ids.iter().find(|id| known_ids.find_index(&id.to_key()).is_none())?;
            let detail =
                format!("Frame {} names the {noun} {id}, and the timeline has no such {noun}.", frame.blob.owner);
            Some((Fault::FrameRefUnresolved, detail))
        },
    )
}

fn check_binding_scope(binding: &Binding, bundle: &Bundle) -> Option<Violation> {
    let scopes =
        [("tenant", binding.tenant, bundle.tenant), ("case", binding.case.unwrap_or(bundle.case), bundle.case)];
    let (noun, actual_value, expected_value) =
        scopes.into_iter().find(|(_, actual_value, expected_value)| actual_value != expected_value)?;
    Some((
        Fault::BindingOutOfScope,
        format!("Binding {} is of {noun} {actual_value}, and the bundle of {expected_value}.", binding.id),
    ))
}

fn check_binding_hash(binding: &Binding) -> Option<Violation> {
    let format_subject = || format!("The hash of binding {}", binding.id);
    match compute_binding_hash(binding) {
        Some(computed_hash) => check_hash(Fault::BindingHashDiffers, &format_subject, binding.hash, computed_hash),
        None => {
            let detail = format!(
                "{} cannot be recomputed: it names no actor of kind \"{}\".",
                format_subject(),
                truncate_text(&binding.actor_kind)
            );
            Some((Fault::BindingHashDiffers, detail))
        }
    }
}

fn compute_binding_hash(binding: &Binding) -> Option<Digest> {
    let mut preimage = Preimage::default();
    preimage
        .write_bytes(b"H33-SUBSTRATE-BINDING-V1")
        .write_bytes(&binding.signing_message)
        .write_bytes(&binding.tenant.0);
    match binding.actor_kind.as_str() {
        "agent" => preimage.write_bytes(b"A").write_bytes(&binding.agent?),
        "human" => preimage.write_bytes(b"H").write_bytes(&binding.human?.0),
        _ => return None,
    };
    match binding.case {
        Some(case) => preimage.write_bytes(b"C").write_bytes(&case.0),
        None => preimage.write_bytes(b"-"),
    };
    preimage.write_pairs(binding.attributes.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect());
    Some(preimage.into_digest())
}
