//! The one HTTP client. Nothing in it is set up until a request is about to be made.

use std::{sync::Arc, time::Duration};

use ureq::{
    Agent,
    tls::{RootCerts, TlsConfig},
};

/// Builds a client that gives each request `timeout` in all and leaves HTTP statuses to the caller.
/// It trusts the certificates that the system trusts, so it works behind a company's proxy.
pub fn client(timeout: Duration) -> Agent {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but is far quicker to build"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(provider))
        .build();
    Agent::config_builder()
        .tls_config(tls)
        .http_status_as_error(false)
        .timeout_global(Some(timeout))
        .user_agent(concat!("mam/", env!("CARGO_PKG_VERSION")))
        .build()
        .new_agent()
}
