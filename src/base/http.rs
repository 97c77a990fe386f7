//! The one HTTP client. Nothing in it is set up until a request is about to be made.

use std::{net::IpAddr, sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use ureq::{
    Agent, Proxy, ProxyProtocol,
    http::Uri,
    tls::{RootCerts, TlsConfig},
};

/// Builds a client for the server at `url`, which gives each request `timeout` in all and leaves HTTP
/// statuses to the caller. It trusts the certificates that the system trusts.
pub fn client(url: &str, timeout: Duration) -> Agent {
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
        .proxy(proxy_for(url, &Matcher::from_system()))
        .http_status_as_error(false)
        .timeout_global(Some(timeout))
        .user_agent(concat!("mam/", env!("CARGO_PKG_VERSION")))
        .build()
        .new_agent()
}

/// Returns the proxy through which `url` is reached. This machine itself never needs one.
fn proxy_for(url: &str, proxies: &Matcher) -> Option<Proxy> {
    let address: Uri = url.parse().ok()?;
    if is_this_machine(address.host()?) {
        return None;
    }
    let chosen = proxies.intercept(&address)?;
    let protocol = match chosen.uri().scheme_str()? {
        "https" => ProxyProtocol::Https,
        "socks4" => ProxyProtocol::Socks4,
        "socks4a" => ProxyProtocol::Socks4A,
        "socks5" => ProxyProtocol::Socks5,
        "socks5h" => ProxyProtocol::Socks5h,
        _ => ProxyProtocol::Http,
    };
    let mut proxy = Proxy::builder(protocol).host(chosen.uri().host()?);
    if let Some(port) = chosen.uri().port_u16() {
        proxy = proxy.port(port);
    }
    if let Some((user, password)) = login(&chosen) {
        proxy = proxy.username(&user).password(&password);
    }
    proxy.build().ok()
}

fn is_this_machine(host: &str) -> bool {
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
        Err(_) => {
            host.rsplit('.').next().is_some_and(|name| name.eq_ignore_ascii_case("localhost"))
        }
    }
}

/// Returns the user and the password of a proxy.
fn login(proxy: &Intercept) -> Option<(String, String)> {
    if let Some((user, password)) = proxy.raw_auth() {
        return Some((user.to_owned(), password.to_owned()));
    }
    let encoded = proxy.basic_auth()?.to_str().ok()?.strip_prefix("Basic ")?;
    let both = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    let (user, password) = both.split_once(':')?;
    Some((user.to_owned(), password.to_owned()))
}

#[test]
fn the_proxy_follows_the_scheme_and_never_takes_this_machine() {
    let proxies = Matcher::builder()
        .https("http://ann:p%40ss@web.test:7890")
        .all("socks5h://socks.test")
        .no(".inside.test")
        .build();
    let secure = proxy_for("https://api.test/v1", &proxies).unwrap();
    assert_eq!((secure.host(), secure.port(), secure.username()), ("web.test", 7890, Some("ann")));
    let plain = proxy_for("http://api.test", &proxies).unwrap();
    assert_eq!((plain.protocol(), plain.port()), (ProxyProtocol::Socks5h, 1080));
    for host in ["127.0.0.1:11434", "LOCALHOST", "a.localhost", "[::1]:1", "llm.inside.test"] {
        assert!(proxy_for(&format!("https://{host}/v1"), &proxies).is_none(), "{host}");
    }
}
