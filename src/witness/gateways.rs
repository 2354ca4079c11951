//! Compares stamps with the responses of the caller's gateway client.

use super::content::{Content, ContentKind};
use crate::report::{Witness, WitnessAnswer, WitnessStatus};
use crate::util::group::group_by_key;
use crate::witness_source::{GatewayClient, GatewayError, GatewayResponse};

const NOT_TRANSACTION_DATA: &str = "The response is empty or a web page. Check that the URL is an Arweave gateway.";

/// Adds one answer per gateway to each Arweave witness, in the order of the gateways. Returns their URLs.
pub(super) fn compare_responses(witnesses: &mut [Witness], client: &dyn GatewayClient) -> Vec<String> {
    let gateways = client.list_gateways();
    let indexed_ids =
        witnesses.iter().enumerate().filter_map(|(index, witness)| Some((witness.get_arweave_id()?.to_owned(), index)));
    let groups = group_by_key(indexed_ids);
    let build_failure = |source: &String, error: &GatewayError| WitnessAnswer {
        source: source.clone(),
        status: WitnessStatus::NotChecked,
        detail: error.to_string(),
    };
    for witness in witnesses.iter_mut().filter(|witness| witness.get_arweave_id().is_some()) {
        witness.answers.splice(..0, gateways.iter().map(|gateway| build_failure(gateway, &GatewayError::Skipped)));
    }
    let ids: Vec<_> = groups.iter().map(|(id, _)| id.as_str()).collect();
    client.fetch_transactions(&ids, &mut |GatewayResponse { id_index, gateway_index, body }| {
        let (Some((_, witness_indices)), Some(gateway)) = (groups.get(id_index), gateways.get(gateway_index)) else {
            return;
        };
        let content = body.map(Content::from_bytes);
        for witness_index in witness_indices {
            let Some(witness) = witnesses.get_mut(*witness_index) else { continue };
            let answer = match &content {
                Ok(content) => {
                    let doubt = (content.kind == ContentKind::EmptyOrMarkup).then_some(NOT_TRANSACTION_DATA);
                    content.build_answer(witness, gateway, doubt)
                }
                Err(error) => build_failure(gateway, error),
            };
            if let Some(slot) = witness.answers.get_mut(gateway_index) {
                *slot = answer;
            }
        }
    });
    gateways
}
