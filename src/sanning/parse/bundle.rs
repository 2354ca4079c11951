//! A sealed bundle: its wrapper (bundle spec §2 and §4) and its body.

use sha2::{Digest as _, Sha256};

use super::anchor::{AnchorKind, Anchors};
use super::canonical_hash::{compute_canonical_hash, format_hash_mismatch};
use super::declaration::Declaration;
use super::entry::Entry;
use super::envelope::prepare_signature_with_member;
use super::export::{RsaVerifier, check_export_members};
use super::fields::{Timestamp, find_invalid_field, is_absent_or_valid, is_version_of, parse_lower_hex32};
use super::model::{ANCHOR_TRACE_TYPE, Body, Bundle, EXPORT_TYPE, Export, Records, STAMP_TRACE_TYPE};
use crate::crypto::Digest;
use crate::crypto::ed25519::Verifier;
use crate::json::{Document, MAX_CANONICAL_DEPTH, Value};
use crate::report::{BundleFault, Fault, GradeCause};
use crate::util::hash_table::HashMap;
use crate::util::hex::decode_hex;

const WRAPPER_VERSION: &str = "sanning.evidence/v1";

/// The signature verifiers and progress callback used while parsing.
pub(crate) struct ParseContext<'a> {
    pub(crate) verifier: &'a mut Verifier,
    pub(crate) verify_rsa: RsaVerifier,
    /// Called with the completed and total work units of the current body.
    pub(crate) on_progress: &'a mut dyn FnMut(usize, usize),
}

impl Bundle {
    pub(crate) fn parse_document(document: &Document<'_>, context: &mut ParseContext<'_>) -> Self {
        if document.get_depth() > MAX_CANONICAL_DEPTH {
            let detail = format!("It nests deeper than the {MAX_CANONICAL_DEPTH} levels that can be signed.");
            return Self::from_wrapper(
                document.get_root(),
                Body::Unsupported(Fault::new(BundleFault::WrapperUnsupported, detail)),
            );
        }
        Self::parse_nested(document.get_root(), 0, context)
    }

    /// `export_depth` is the number of exports that enclose this bundle.
    fn parse_nested(wrapper: Value<'_>, export_depth: usize, context: &mut ParseContext<'_>) -> Self {
        match verify_seal(wrapper, context.verifier) {
            Ok(fingerprint) => {
                let body = parse_body(wrapper, export_depth, context);
                Self { fingerprint: Some(fingerprint), ..Self::from_wrapper(wrapper, body) }
            }
            Err(body) => Self::from_wrapper(wrapper, body),
        }
    }
}

fn verify_seal(wrapper: Value<'_>, verifier: &mut Verifier) -> Result<Digest, Body> {
    let invalid_member = find_invalid_field([
        ("spec_version", is_version_of(wrapper.get_member("spec_version"), WRAPPER_VERSION)),
        ("signature_alg", wrapper.get_member("signature_alg").as_str().is_none_or(|name| name == "ed25519")),
        ("public_key", wrapper.get_member("public_key").as_str().is_some()),
        ("signature", wrapper.get_member("signature").as_str().is_some()),
        ("body_hash", wrapper.get_member("body_hash").as_str().is_some()),
        ("body", !wrapper.get_member("body").is_null_or_absent()),
    ]);
    if let Some(member) = invalid_member {
        let detail = format!("Its \"{member}\" is missing, or has a value that is not known here.");
        return Err(Body::Unsupported(Fault::new(BundleFault::WrapperUnsupported, detail)));
    }

    let mut faults = Vec::new();
    let mut body_hasher = Sha256::new();
    let signature = prepare_signature_with_member(wrapper, Some("body"), &mut |chunk| body_hasher.update(chunk));
    let computed_hash = match signature {
        Some(_) => Some(body_hasher.finalize().into()),
        None => compute_canonical_hash(wrapper.get_member("body")),
    };
    let declared_hash = wrapper.get_member("body_hash");
    if computed_hash.is_none() || computed_hash != parse_lower_hex32(declared_hash) {
        faults.push(Fault::new(
            BundleFault::BodyHashDiffers,
            format_hash_mismatch("Its body", declared_hash, computed_hash),
        ));
    }
    match signature.filter(|signature| verifier.verify_signature(*signature)) {
        Some(signature) if faults.is_empty() => return Ok(signature.get_fingerprint()),
        Some(_) => {}
        None => {
            faults.push(Fault::new(BundleFault::SealSignatureInvalid, "Its signature fails under the key it names."))
        }
    }
    Err(Body::InvalidSeal(faults))
}

fn parse_body(wrapper: Value<'_>, export_depth: usize, context: &mut ParseContext<'_>) -> Body {
    let build_malformed_body = |detail: &str| Body::Malformed(Fault::new(BundleFault::BodyMalformed, detail));
    let (body, generated_at) = (wrapper.get_member("body"), wrapper.get_member("generated_at"));
    if !is_absent_or_valid(generated_at, |_| Timestamp::parse_value(generated_at).is_some()) {
        return build_malformed_body("Its \"generated_at\" is not a real time in UTC.");
    }
    let (kind, list_name, has_events) = match wrapper.get_member("body_type").as_str() {
        Some("sanning.stamp.evidence/v2") => (AnchorKind::Stamp, "stamps", true),
        Some(STAMP_TRACE_TYPE) => (AnchorKind::Stamp, "stamps", false),
        Some(ANCHOR_TRACE_TYPE) => (AnchorKind::Checkpoint, "checkpoints", true),
        Some(EXPORT_TYPE) => return parse_export_body(body, export_depth, context),
        _ => return Body::Unknown,
    };
    let events = body.get_member("events");
    if let Some(name) = find_invalid_field([
        (list_name, body.get_member(list_name).is_array()),
        ("events", !has_events || events.is_array()),
    ]) {
        return build_malformed_body(&format!("Its body has no list of \"{name}\"."));
    }
    let anchors = Anchors::parse_list(kind, body.get_member(list_name), context.verifier);
    if !has_events {
        return Body::Anchors(anchors);
    }
    let (mut completed_units, total_units) = (0, 2 * events.iter_items().len());
    let entries = Entry::parse_entries(events, &anchors, context.verifier, &mut |unit_count| {
        completed_units += unit_count;
        (context.on_progress)(completed_units, total_units);
    });
    let declaration = Declaration::parse_declaration(body.get_member("declaration"), &entries);
    let has_declaration_record =
        entries.iter().filter_map(|entry| entry.record.as_ref()).any(|record| record.is_declaration);
    let declaration_hash =
        has_declaration_record.then(|| compute_canonical_hash(body.get_member("declaration"))).flatten();
    Body::Records(Box::new(Records {
        anchors,
        entries,
        declaration,
        declaration_hash,
        count_mismatches: check_record_counts(body),
    }))
}

fn parse_export_body(body: Value<'_>, export_depth: usize, context: &mut ParseContext<'_>) -> Body {
    let parse_result = check_export_members(body, export_depth).and_then(|()| {
        let inline_source = body.get_member("source_bundle");
        let source = (!inline_source.is_null_or_absent())
            .then(|| Bundle::parse_nested(inline_source, export_depth + 1, context));
        Export::parse_export(body, source, context.verify_rsa)
    });
    match parse_result {
        Ok(export) => Body::Export(Box::new(export)),
        Err(error) => Body::Malformed(Fault::new(BundleFault::ExportMalformed, error.to_string())),
    }
}

/// Bundle spec §5.1.4. Counts entries by their checkpoint reference, whether or not their proofs are valid.
fn check_record_counts(body: Value<'_>) -> Vec<Option<GradeCause>> {
    let get_join_key = |object: Value<'_>, retired_name: &str| match (
        object.get_member("checkpoint_ref").as_str(),
        object.get_member(retired_name).as_str(),
    ) {
        (Some(reference), None) => Some(reference.to_ascii_lowercase()),
        (None, Some(id)) => Some(id.to_owned()),
        _ => None,
    };
    let mut record_counts: HashMap<String, i64> = HashMap::default();
    for name in body
        .get_member("events")
        .iter_items()
        .filter_map(|event| get_join_key(event.get_member("inclusion"), "checkpoint_tx_id"))
    {
        *record_counts.entry(name).or_default() += 1;
    }
    let compute_surplus = |checkpoint: Value<'_>| {
        let bytes = decode_hex(checkpoint.get_member("event_bytes").as_str()?)?;
        let signed_count =
            Document::parse_exact(&bytes).ok()?.get_root().get_member("event").get_member("leaf_count").as_i64()?;
        Some(record_counts.get(&get_join_key(checkpoint, "tx_id")?).unwrap_or(&0) - signed_count)
    };
    let get_mismatch_cause = |checkpoint: Value<'_>| match compute_surplus(checkpoint) {
        None => Some(GradeCause::LeafCountUnreadable),
        Some(..0) => Some(GradeCause::RecordsOmitted),
        Some(0) => None,
        Some(1..) => Some(GradeCause::RecordsSurplus),
    };
    body.get_member("checkpoints").iter_items().map(get_mismatch_cause).collect()
}
