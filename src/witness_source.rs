//! The two ways in which a caller supplies the bytes of witnesses. The library itself makes no request.

use std::fmt;

/// The maximum size of a witness, in bytes. A stamp has about 200 bytes for each agent that it covers.
pub const MAX_WITNESS_SIZE: usize = 8 << 20;

/// Bytes that the user downloaded from the public record. The same bytes among the inputs confirm nothing.
#[derive(Clone, Debug)]
pub struct WitnessFile {
    /// The file's name or path. If its last component contains a witness id, the file belongs to that witness only.
    pub name: String,
    /// The file's content.
    pub bytes: Vec<u8>,
}

/// The response of one gateway to the request for one transaction.
#[derive(Debug)]
pub struct GatewayResponse {
    /// An index into the requested ids.
    pub id_index: usize,
    /// An index into [`GatewayClient::list_gateways`].
    pub gateway_index: usize,
    /// The transaction's data.
    pub body: Result<Vec<u8>, GatewayError>,
}

/// Why a gateway returned no data. None of these shows that a stamp is false.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GatewayError {
    /// An HTTP status other than 200.
    #[error("{}", describe_http_status(*.0))]
    HttpStatus(u16),
    /// The body exceeds [`MAX_WITNESS_SIZE`].
    #[error("The response is larger than {} MiB, so it was not read.", MAX_WITNESS_SIZE >> 20)]
    TooLarge,
    /// A timeout, or a DNS, TCP, TLS or protocol error, with its description.
    #[error("The request failed: {0}.")]
    Transport(String),
    /// No request was made, because earlier requests to this gateway failed.
    #[error("No request was made, because earlier requests to this gateway failed.")]
    Skipped,
}

fn describe_http_status(status_code: u16) -> String {
    match status_code {
        202 => "The transaction is pending (HTTP 202). Try again later.".to_owned(),
        404 => "The transaction was not found (HTTP 404). It may be too recent, or may not exist.".to_owned(),
        _ => format!("The response has HTTP status {status_code}."),
    }
}

/// Fetches Arweave transactions for a check. It is called once, after the evidence has been verified.
pub trait GatewayClient: fmt::Debug + Send + Sync {
    /// The URL of each gateway.
    fn list_gateways(&self) -> Vec<String>;

    /// Requests each of `ids` from each gateway, and passes the responses to `on_response` in any order.
    /// The ids are distinct, and each has 43 base64url characters.
    fn fetch_transactions(&self, ids: &[&str], on_response: &mut dyn FnMut(GatewayResponse));
}
