//! The HTTP client for `--gateways`. It is the only network code of the project.

use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use handoff_check::report::RefusalCode;
use handoff_check::{GatewayClient, GatewayError, GatewayResponse, MAX_WITNESS_SIZE, Refusal};
use ureq::Agent;
use ureq::http::Uri;
use ureq::tls::TlsConfig;

/// Covers one request, including its redirects and its body.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_CONCURRENT_REQUESTS: usize = 8;
/// A gateway redirects each transaction to its own subdomain.
const MAX_REDIRECTS: u32 = 10;
/// After this many transport errors in a row a gateway is skipped, so that it does not cost one timeout per stamp.
const MAX_CONSECUTIVE_FAILURES: usize = 8;

#[derive(Debug)]
pub struct HttpGatewayClient {
    gateways: Vec<Gateway>,
}

#[derive(Debug)]
struct Gateway {
    /// Without a trailing slash.
    base_url: String,
    agent: Agent,
    consecutive_failure_count: AtomicUsize,
}

impl HttpGatewayClient {
    /// Validates `urls`, and makes no request.
    pub fn from_urls(urls: &[String]) -> Result<Self, Refusal> {
        let mut gateways: Vec<Gateway> = Vec::new();
        for (url, position) in urls.iter().map(|url| url.trim().trim_end_matches('/')).zip(1..) {
            if !url.is_empty() && !gateways.iter().any(|gateway| gateway.base_url == url) {
                gateways.push(Gateway::from_url(url, REQUEST_TIMEOUT).ok_or_else(|| build_url_refusal(position))?);
            }
        }
        if gateways.is_empty() { Err(build_url_refusal(1)) } else { Ok(Self { gateways }) }
    }
}

/// The message does not quote the URL, which may contain a password.
fn build_url_refusal(position: usize) -> Refusal {
    let message = format!(
        "Value {position} of --gateways is not a gateway URL. Give https://HOST or http://HOST, with an optional port \
         and path, and without credentials, query or fragment."
    );
    Refusal::new(RefusalCode::InvalidUsage, message)
}

impl GatewayClient for HttpGatewayClient {
    fn list_gateways(&self) -> Vec<String> {
        self.gateways.iter().map(|gateway| gateway.base_url.clone()).collect()
    }

    fn fetch_transactions(&self, ids: &[&str], on_response: &mut dyn FnMut(GatewayResponse)) {
        let next_request_index = AtomicUsize::new(0);
        let fetch_next_response = || {
            let request_index = next_request_index.fetch_add(1, Ordering::Relaxed);
            let (id_index, gateway_index) = (request_index / self.gateways.len(), request_index % self.gateways.len());
            let body = self.gateways.get(gateway_index)?.fetch_transaction(ids.get(id_index)?);
            Some(GatewayResponse { id_index, gateway_index, body })
        };
        // The channel has no buffer, so each thread holds at most one body.
        let (sender, receiver) = mpsc::sync_channel(0);
        thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, MAX_CONCURRENT_REQUESTS) {
                scope.spawn(move || {
                    std::iter::from_fn(fetch_next_response).try_for_each(|response| sender.send(response))
                });
            }
            receiver.into_iter().for_each(on_response);
        });
    }
}

impl Gateway {
    fn from_url(base_url: &str, timeout: Duration) -> Option<Self> {
        let uri: Uri = base_url.parse().ok().filter(|_| !base_url.contains(['@', '?', '#']))?;
        let scheme = uri.scheme_str().filter(|scheme| ["http", "https"].contains(scheme))?;
        uri.host().filter(|host| !host.is_empty())?;
        #[expect(deprecated, reason = "ring has no post-quantum key exchange, and the responses are public data")]
        let crypto_provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(crypto_provider).build())
            // Prevents a redirect from HTTPS to HTTP.
            .https_only(scheme == "https")
            .http_status_as_error(false)
            .max_redirects(MAX_REDIRECTS)
            .timeout_global(Some(timeout))
            .user_agent(concat!("handoff-check/", env!("CARGO_PKG_VERSION")))
            .build();
        Some(Self {
            base_url: base_url.to_owned(),
            agent: config.into(),
            consecutive_failure_count: AtomicUsize::new(0),
        })
    }

    fn fetch_transaction(&self, id: &str) -> Result<Vec<u8>, GatewayError> {
        if self.consecutive_failure_count.load(Ordering::Relaxed) >= MAX_CONSECUTIVE_FAILURES {
            return Err(GatewayError::Skipped);
        }
        let result = self.send_request(id);
        if matches!(result, Err(GatewayError::Transport(_))) {
            self.consecutive_failure_count.fetch_add(1, Ordering::Relaxed);
        } else {
            self.consecutive_failure_count.store(0, Ordering::Relaxed);
        }
        result
    }

    fn send_request(&self, id: &str) -> Result<Vec<u8>, GatewayError> {
        let convert_error = |error: ureq::Error| GatewayError::Transport(error.to_string());
        let response = self.agent.get(format!("{}/{id}", self.base_url)).call().map_err(convert_error)?;
        if response.status() != 200 {
            return Err(GatewayError::HttpStatus(response.status().as_u16()));
        }
        // Compressed bytes would differ from the stamp. The request does not accept any content coding.
        if response.headers().get("content-encoding").is_some_and(|coding| coding != "identity") {
            return Err(GatewayError::Transport("the response has a Content-Encoding".to_owned()));
        }
        let mut body = Vec::new();
        let mut reader = response.into_body().into_reader().take(MAX_WITNESS_SIZE as u64 + 1);
        reader.read_to_end(&mut body).map_err(|error| convert_error(error.into()))?;
        if body.len() > MAX_WITNESS_SIZE { Err(GatewayError::TooLarge) } else { Ok(body) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unresponsive_gateway_times_out_and_is_then_skipped() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let gateway = Gateway::from_url(&url, Duration::from_millis(20)).unwrap();
        let config = Agent::config_builder().proxy(None).timeout_global(gateway.agent.config().timeouts().global);
        let gateway = Gateway { agent: config.build().into(), ..gateway };
        for _ in 0..MAX_CONSECUTIVE_FAILURES {
            let error = gateway.fetch_transaction("id").unwrap_err();
            assert!(error.to_string().contains("timeout"), "{error}");
        }
        assert!(matches!(gateway.fetch_transaction("id"), Err(GatewayError::Skipped)));
    }
}
