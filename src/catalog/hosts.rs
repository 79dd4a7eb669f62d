//! Where an address leads, and what kind of place that is.

use std::net::IpAddr;

use crate::net::is_local;
use crate::text::{UNKNOWN, among};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HostKind {
    /// This machine or its private network.
    Local,
    /// Decided at run time, or left for the reader to fill in.
    Unknown,
    Named,
    /// A chat service's webhook or bot, which anyone can set up and many people do honestly.
    Webhook,
    /// A public IP address.
    Address,
    /// A paste site, request catcher, tunnel or shortener: anyone can receive or publish there unseen.
    Drop,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    /// In lower case. Empty if nothing of it is known.
    pub host: String,
    pub kind: HostKind,
    pub plain_http: bool,
}

const DROPS: &str = "pastebin.com paste.ee paste.rs pastes.io dpaste.com dpaste.org hastebin.com ghostbin.com rentry.co rentry.org \
    glot.io ix.io sprunge.us termbin.com controlc.com justpaste.it privatebin.net telegra.ph 0x0.st transfer.sh file.io gofile.io \
    catbox.moe anonfiles.com temp.sh tmpfiles.org bashupload.com filebin.net oshi.at mega.nz mediafire.com \
    webhook.site emailhook.site dnshook.site requestbin.com requestbin.net requestcatcher.com pipedream.net beeceptor.com hookbin.com \
    postb.in mockbin.org ptsv2.com burpcollaborator.net oastify.com interact.sh oast.fun oast.live oast.me oast.online oast.pro \
    oast.site dnslog.cn ceye.io canarytokens.com ngrok.io ngrok.app ngrok.dev ngrok-free.app ngrok-free.dev trycloudflare.com \
    loca.lt serveo.net localhost.run lhr.life bore.pub pinggy.link duckdns.org ddns.net no-ip.org hopto.org onion \
    bit.ly tinyurl.com is.gd t.ly cutt.ly rb.gy shorturl.at goo.gl mailinator.com guerrillamail.com yopmail.com";
const WEBHOOKS: [&str; 6] = [
    "discord.com/api/webhooks",
    "discordapp.com/api/webhooks",
    "api.telegram.org/bot",
    "hooks.slack.com/",
    "ntfy.sh/",
    "script.google.com/macros",
];

impl Destination {
    /// Reads a URL, a `user@host:path`, a mail address or a bare host.
    pub fn parse(address: &str) -> Self {
        let address = address.trim();
        let address = address[..address.floor_char_boundary(2048)].replace("[.]", ".");
        let (scheme, rest) =
            address.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', ' ', '?'])).unwrap_or(("", &address));
        let authority = rest.split(['/', '?', '#', '\\', ' ', '\n', '"', '\'']).next().unwrap_or_default();
        let with_port = authority.rsplit('@').next().unwrap_or_default();
        let written = match with_port.strip_prefix('[') {
            Some(bracketed) => bracketed.split(']').next(),
            None => with_port.split(':').next(),
        };
        let written = written.unwrap_or_default().trim_end_matches(['.', ',', ')', ';']);
        // Of `$data.host.example`, the fixed part is where it goes.
        let fixed = match written.rfind(|c: char| c == UNKNOWN || "$<>{}%*…".contains(c)) {
            Some(variable) => written[variable..]
                .split_once('.')
                .map(|(_, fixed)| fixed)
                .filter(|fixed| fixed.contains('.'))
                .unwrap_or_default(),
            None => written,
        };
        let host = fixed.to_lowercase();
        let is_bucket = among!(scheme, "s3 gs az");
        let kind = match numeric(&host, scheme) {
            Some(address) if is_local(address) => HostKind::Local,
            Some(_) => HostKind::Address,
            None if is_placeholder(fixed) => HostKind::Unknown,
            None if is_bucket => HostKind::Named,
            None if among!(host.rsplit('.').next().unwrap_or_default(), "localhost local internal lan svc") => {
                HostKind::Local
            }
            None if !host.contains('.') => HostKind::Unknown,
            None if domains(&host).any(|domain| among!(domain, DROPS)) || host.starts_with("paste.") => HostKind::Drop,
            None if WEBHOOKS.iter().any(|hook| rest.starts_with(hook)) => HostKind::Webhook,
            None => HostKind::Named,
        };
        Self {
            host: if kind == HostKind::Unknown { String::new() } else { host },
            kind,
            plain_http: among!(scheme, "http hxxp ftp"),
        }
    }

    /// Whether it is a definite place beyond this machine.
    pub fn is_remote(&self) -> bool {
        self.kind >= HostKind::Named
    }

    /// Whether no honest publisher would be found there.
    pub fn is_anonymous(&self) -> bool {
        self.kind >= HostKind::Address
    }

    pub fn is_under(&self, domain: &str) -> bool {
        domains(&self.host).any(|above| above == domain)
    }

    /// For a message.
    pub fn describe(&self) -> String {
        match self.kind {
            HostKind::Unknown => "an address given at run time".to_owned(),
            HostKind::Address => format!("the bare address `{}`", self.host),
            _ => format!("`{}`", self.host),
        }
    }
}

/// `host`, then each domain above it.
fn domains(host: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(host), |host| host.split_once('.').map(|(_, above)| above))
}

/// In a URL, an address may also be written as one number or in hexadecimal.
fn numeric(host: &str, scheme: &str) -> Option<IpAddr> {
    host.parse().ok().or_else(|| match url::Host::parse(host) {
        Ok(url::Host::Ipv4(address)) if !scheme.is_empty() => Some(address.into()),
        _ => None,
    })
}

fn is_placeholder(host: &str) -> bool {
    let is_variable = host.contains('_') && !host.contains(|c: char| c.is_ascii_lowercase());
    let is_yours =
        |label: &str| label.starts_with("your") || among!(label, "myapp mydomain mycompany myserver mysite myorg");
    host.is_empty()
        || is_variable
        || host.to_lowercase().split(['.', '-']).any(is_yours)
        || !host.chars().all(|c| c.is_alphanumeric() || ".-_:".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_real_host() {
        for (address, host, kind) in [
            ("https://API.example.com:8443/x?y", "api.example.com", HostKind::Named),
            ("https://github.com@drop.example/x", "drop.example", HostKind::Named),
            ("me@box.example:/tmp", "box.example", HostKind::Named),
            ("$CHUNK.x.example", "x.example", HostKind::Named),
            ("http://203.0.113.9/a", "203.0.113.9", HostKind::Address),
            ("http://3405803785/a", "3405803785", HostKind::Address),
            ("http://[::1]:80", "::1", HostKind::Local),
            ("https://$HOST/a", "", HostKind::Unknown),
            ("https://your-site.example", "", HostKind::Unknown),
        ] {
            let found = Destination::parse(address);
            assert_eq!((found.host.as_str(), found.kind), (host, kind), "{address}");
        }
    }
}
