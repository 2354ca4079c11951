//! H33's 74-byte receipt in its JSON form.

use super::blobs::ContentIndex;
use crate::crypto::{Digest, compute_sha3_256};
use crate::evaluation::{Outcome, ReportBuilder};
use crate::json::Value;
use crate::replay::artifacts::LoadedArtifact;
use crate::replay::fields::{FieldType, SchemaResult};
use crate::replay::violations::check_hash;
use crate::report::{Hex32, Reason, ReplayCheck as Check, ReplayFault as Fault, ReplayReason};
use crate::util::hex::decode_hex_array;
use crate::util::text::format_count;
use crate::util::time::format_timestamp;

// H33's verifier trims white space from all three hex strings.
const SIGNING_MESSAGE: FieldType<Digest> =
    FieldType { description: "32 bytes of hex", parser: |value| decode_hex_array(value.as_str()?.trim()) };
const COMPACT_RECEIPT: FieldType<[u8; 42]> =
    FieldType { description: "42 bytes of hex that start with 01", parser: parse_version_one_hex };
const SUBSTRATE: FieldType<[u8; 58]> =
    FieldType { description: "58 bytes of hex that start with 01", parser: parse_version_one_hex };

fn parse_version_one_hex<const N: usize>(value: Value) -> Option<[u8; N]> {
    decode_hex_array(value.as_str().map(str::trim).filter(|text| text.starts_with("01"))?)
}

pub(crate) struct Receipt {
    signing_message: Digest,
    /// Version, computation type, the data's hash, time and nonce.
    substrate: [u8; 58],
}

impl Receipt {
    pub fn from_json(root: Value) -> SchemaResult<Self> {
        COMPACT_RECEIPT.validate_members(root, &["receipt_hex"])?;
        Ok(Self {
            signing_message: SIGNING_MESSAGE.parse_member(root, "on_chain_hash")?,
            substrate: SUBSTRATE.parse_member(root, "substrate_hex")?,
        })
    }

    pub fn get_data_hash(&self) -> Digest {
        self.substrate[2..].first_chunk().copied().unwrap_or_default()
    }

    fn get_timestamp_ms(&self) -> u64 {
        self.substrate[34..].first_chunk().copied().map_or(0, u64::from_be_bytes)
    }
}

/// Checks `receipts`, and returns the summary to use if no check fails.
pub(crate) fn check_receipts(
    receipts: Vec<LoadedArtifact<SchemaResult<Receipt>>>,
    content: &ContentIndex,
    builder: &mut ReportBuilder,
) -> String {
    let (receipt_count, mut matched_count, mut summary) = (receipts.len(), 0, String::new());
    for LoadedArtifact { name, content: parse_result, .. } in receipts {
        let Some(receipt) =
            builder.record_parse_result(Check::ReceiptSchema, Fault::ReceiptMalformed, &name, parse_result)
        else {
            for check in [Check::ComputationType, Check::SigningMessage, Check::DataHash] {
                builder.count_outcome(check, Outcome::from_skip_reason(Reason::PrerequisiteFailed), 1);
            }
            continue;
        };
        let is_known = matches!(receipt.substrate[1], 0x01..=0x18 | 0x1e..=0x22 | 0x60..=0x63 | 0xff);
        let computation_type = const_hex::encode([receipt.substrate[1]]);
        let build_violation =
            || (Fault::ComputationUnknown, format!("{name} has the computation type 0x{computation_type}."));
        builder.record_result(Check::ComputationType, None, (!is_known).then(build_violation));
        let (format_subject, computed_hash) =
            (|| format!("on_chain_hash in {name}"), compute_sha3_256(&[&receipt.substrate]));
        let violation =
            check_hash(Fault::SigningMessageDiffers, &format_subject, receipt.signing_message, computed_hash);
        builder.record_result(Check::SigningMessage, None, violation);

        let hash = Hex32(receipt.get_data_hash());
        summary = if let Some(data_file) = content.find_by_hash(&hash.0) {
            matched_count += 1;
            builder.record_result(Check::DataHash, None, None);
            format!("The receipt commits to {}.", data_file.path)
        } else {
            // A modified file is indistinguishable from an unrelated one, so no file is reported as a mismatch.
            content.note_reencoding(&hash.0, builder);
            let reason = ReplayReason::RequiresData;
            builder.count_outcome(Check::DataHash, Outcome::from_skip_reason(reason), 1);
            let description = format!("the data of {name}, whose SHA3-256 is {hash}");
            builder.add_need(reason.into(), description, None, "It would show what the receipt is for.");
            format!("The receipt commits to data with the hash {}…, which no file here has.", hash.to_short_hex())
        };
        let time = format_timestamp(receipt.get_timestamp_ms());
        builder.add_claim("Receipt", format!("{name} states a computation of type 0x{computation_type} at {time}."));
    }
    if receipt_count > 1 {
        summary = format!("The data of {matched_count} of {} is here.", format_count(receipt_count, "receipt"));
    }
    summary + " A receipt does not show who signed it."
}
