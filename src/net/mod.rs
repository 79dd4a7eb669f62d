//! How every HTTP client here is set up. Nothing builds one until the network is asked for.

mod client;
mod failure;
pub mod github;
mod guard;
mod probe;

use anyhow::{Context, Result};
pub use client::{Body, Client};
pub use failure::{Failure, retry};
pub use guard::is_local;
pub use probe::{Answer, Prober};
use reqwest::Certificate;

use crate::limits;

const USER_AGENT: &str = concat!("skilltriage/", env!("CARGO_PKG_VERSION"));

pub fn builder() -> reqwest::ClientBuilder {
    // This fails only if a provider is installed already.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, and builds in seconds on every platform")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // Mozilla's roots are added to the system's, which a bare container lacks. Windows always has its own.
    let bundled = if cfg!(windows) { &[] } else { webpki_root_certs::TLS_SERVER_ROOT_CERTS };
    let roots = bundled.iter().filter_map(|root| Certificate::from_der(root).ok());
    reqwest::Client::builder()
        .user_agent(USER_AGENT)
        .connect_timeout(limits::CONNECT_TIME)
        .timeout(limits::REQUEST_TIME)
        .tls_certs_merge(roots)
}

pub fn runtime() -> Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build().context("cannot start the HTTP client")
}
