//! Keeps a skill's URLs from reaching this machine or its network, by address, by name or by redirect.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::{fmt, io};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

pub type Lookup = fn(&str) -> io::Result<Vec<IpAddr>>;

pub fn system_lookup(name: &str) -> io::Result<Vec<IpAddr>> {
    Ok((name, 0).to_socket_addrs()?.map(|address| address.ip()).collect())
}

#[derive(Clone)]
pub struct Guard {
    /// The hosts that the user has listed.
    pub allowed: Arc<Vec<String>>,
    pub lookup: Lookup,
}

#[derive(Debug)]
pub enum Refusal {
    Private,
    NoSuchHost,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Private => "the address is private",
            Self::NoSuchHost => "the host is not found",
        })
    }
}

impl std::error::Error for Refusal {}

impl Guard {
    pub fn allows(&self, host: &str) -> bool {
        self.allowed.iter().any(|allowed| allowed.eq_ignore_ascii_case(host.trim_matches(['[', ']'])))
    }

    /// An address that is written out never reaches the resolver, so it is judged here.
    pub fn admits(&self, url: &Url) -> bool {
        let is_public = match url.host() {
            Some(Host::Ipv4(address)) => !is_local(address.into()),
            Some(Host::Ipv6(address)) => !is_local(address.into()),
            host => host.is_some(),
        };
        matches!(url.scheme(), "http" | "https") && (is_public || self.allows(url.host_str().unwrap_or_default()))
    }
}

/// The connection is made to the very addresses that were judged, so a name cannot change in between.
impl Resolve for Guard {
    fn resolve(&self, name: Name) -> Resolving {
        let (lookup, is_allowed) = (self.lookup, self.allows(name.as_str()));
        Box::pin(async move {
            let addresses =
                tokio::task::spawn_blocking(move || lookup(name.as_str())).await?.map_err(|_| Refusal::NoSuchHost)?;
            if !is_allowed && addresses.iter().copied().any(is_local) {
                return Err(Refusal::Private.into());
            }
            Ok(Box::new(addresses.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}

/// Whether an address is this machine's, or on a private or link-local network.
pub fn is_local(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let [first, second, ..] = v4.octets();
            let is_reserved = first == 0 || first >= 224;
            let is_carrier_nat = first == 100 && second & 0xC0 == 64;
            let is_nearby = v4.is_private() || v4.is_loopback() || v4.is_link_local();
            is_nearby || is_reserved || is_carrier_nat
        }
        IpAddr::V6(v6) => {
            let is_this_machine = v6.is_loopback() || v6.is_unspecified();
            let is_nearby = v6.is_unique_local() || v6.is_unicast_link_local() || v6.is_multicast();
            // NAT64 and 6to4 carry an IPv4 address.
            let carries_local = match v6.segments() {
                [0x64, 0xFF9B, .., high, low] | [0x2002, high, low, ..] => {
                    is_local(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
                }
                _ => false,
            };
            is_this_machine || is_nearby || carries_local
        }
    }
}
