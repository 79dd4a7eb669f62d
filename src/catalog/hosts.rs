//! Where an address leads, whose it is, and what kind of place that is.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::services;
use crate::finding::Id;
use crate::limits;
use crate::net::is_local;
use crate::text::UNKNOWN;

/// Documentation puts these in a name that the reader is to replace.
#[rustfmt::skip]
const STAND_IN_WORDS: &[&str] = &[
    "my", "myapp", "mydomain", "mycompany", "myserver", "mysite", "myorg", "mybucket", "xxx", "acme", "contoso",
    "company", "target", "victim", "organization", "corporate",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum HostKind {
    /// This machine or its private network.
    Local,
    /// Decided at run time, or left for the reader to fill in.
    Unknown,
    Named,
    /// A chat service's webhook or bot, which anyone can set up and many people do honestly.
    Webhook,
    /// A name that anyone can have for nothing, or a near miss of a well-known one.
    Unvouched,
    /// A public IP address.
    Address,
    /// A paste site, request catcher, tunnel or shortener: anyone can receive or publish there unseen.
    Drop,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Destination {
    /// In lower case. Empty if nothing of it is known.
    pub host: String,
    /// What follows the host, as it is written.
    pub path: String,
    pub tenant: Tenant,
    pub kind: HostKind,
    pub plain_http: bool,
}

/// Whose part of a shared host an address leads to, where the path says that and not the host's name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tenant {
    /// The host is not shared, or the address is the service's own.
    None,
    /// Filled in at run time.
    Open,
    /// An account, a bucket or a hook, in lower case.
    Fixed(String),
}

/// Anyone can put a text or a file on these, and gets a link to it.
#[rustfmt::skip]
const PASTE_SITES: &[&str] = &[
    "pastebin.com", "paste.ee", "paste.rs", "pastes.io", "dpaste.com", "dpaste.org", "hastebin.com", "ghostbin.com",
    "rentry.co", "rentry.org", "glot.io", "ix.io", "sprunge.us", "termbin.com", "controlc.com", "justpaste.it",
    "privatebin.net", "telegra.ph", "0x0.st", "transfer.sh", "file.io", "gofile.io", "catbox.moe", "anonfiles.com",
    "temp.sh", "tmpfiles.org", "bashupload.com", "filebin.net", "oshi.at", "mega.nz", "mediafire.com",
];
/// Request catchers, tunnels, shorteners and throw-away mail.
#[rustfmt::skip]
const DROPS: &[&str] = &[
    "webhook.site", "emailhook.site", "dnshook.site", "requestbin.com", "requestbin.net", "requestcatcher.com",
    "pipedream.net", "beeceptor.com", "hookbin.com", "postb.in", "mockbin.org", "ptsv2.com", "burpcollaborator.net",
    "oastify.com", "interact.sh", "oast.fun", "oast.live", "oast.me", "oast.online", "oast.pro", "oast.site",
    "dnslog.cn", "ceye.io", "canarytokens.com", "ngrok.io", "ngrok.app", "ngrok.dev", "ngrok-free.app",
    "ngrok-free.dev", "trycloudflare.com", "loca.lt", "serveo.net", "localhost.run", "lhr.life", "bore.pub",
    "pinggy.link", "duckdns.org", "ddns.net", "no-ip.org", "hopto.org", "onion", "bit.ly", "tinyurl.com", "is.gd",
    "t.ly", "cutt.ly", "rb.gy", "shorturl.at", "goo.gl", "mailinator.com", "guerrillamail.com", "yopmail.com",
];
/// Each prefix is followed by the hook's own secret.
const WEBHOOKS: &[&str] = &[
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "api.telegram.org/bot",
    "hooks.slack.com/services/",
    "hooks.slack.com/",
    "ntfy.sh/",
    "script.google.com/macros/s/",
    "docs.google.com/forms/d/",
    "hooks.zapier.com/hooks/catch/",
    "formspree.io/f/",
    "open.feishu.cn/open-apis/bot/v2/hook/",
    "maker.ifttt.com/trigger/",
];
/// Each prefix is followed by an account or a bucket.
#[rustfmt::skip]
const SHARED: &[&str] = &[
    "github.com/", "www.github.com/", "raw.githubusercontent.com/", "gist.github.com/", "gist.githubusercontent.com/",
    "codeload.github.com/", "api.github.com/repos/", "uploads.github.com/repos/", "cdn.jsdelivr.net/gh/", "gitlab.com/",
    "bitbucket.org/", "codeberg.org/", "gitee.com/", "huggingface.co/", "storage.googleapis.com/", "s3.amazonaws.com/",
    "dl.cloudsmith.io/public/", "drive.google.com/", "www.dropbox.com/", "dl.dropboxusercontent.com/",
    "cdn.discordapp.com/",
];
/// Paths on shared hosts that are the service's own pages, and no account.
const SERVICE_PAGES: &[&str] = &["api", "settings", "login", "docs", "features", "marketplace", "notifications"];
#[rustfmt::skip]
const FREE_HOSTING: &[&str] = &[
    "vercel.app", "netlify.app", "pages.dev", "workers.dev", "r2.dev", "herokuapp.com", "onrender.com", "fly.dev",
    "railway.app", "glitch.me", "repl.co", "replit.app", "replit.dev", "surge.sh", "web.app", "firebaseapp.com",
    "deno.dev", "val.run", "pythonanywhere.com", "000webhostapp.com", "tk", "ml", "ga", "cf", "gq",
];
/// Mail at these is whoever's signed up.
#[rustfmt::skip]
const FREE_MAIL: &[&str] = &[
    "gmail.com", "outlook.com", "hotmail.com", "yahoo.com", "icloud.com", "proton.me", "protonmail.com", "qq.com",
    "163.com", "mail.ru", "yandex.ru", "gmx.com", "tutanota.com",
];
/// A domain of one of these names is the reader's own.
const READERS_NAMES: &[&str] =
    &["owner", "org", "user", "username", "myorg", "mycompany", "mydomain", "myapp", "mysite", "domain", "company"];

impl Destination {
    /// Reads a URL, a `user@host:path`, a mail address or a bare host.
    pub fn parse(address: &str) -> Self {
        let address = address.trim();
        let address = address[..address.floor_char_boundary(limits::ADDRESS_BYTES)].replace("[.]", ".");
        let (scheme, rest) =
            address.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', ' ', '?'])).unwrap_or(("", &address));
        let authority = rest.split(['/', '?', '#', '\\', ' ', '\n', '"', '\'']).next().unwrap_or_default();
        let (user, with_port) = authority.rsplit_once('@').unwrap_or(("", authority));
        let (written, port) = match with_port.strip_prefix('[') {
            Some(bracketed) => bracketed.split_once(']').unwrap_or((bracketed, "")),
            None => with_port.split_once(':').unwrap_or((with_port, "")),
        };
        let fixed = fixed_part(written.trim_end_matches(['.', ',', ')', ';']));
        let host = fixed.to_lowercase();
        // In `git@host:owner/name`, the path starts where a port would.
        let owner = if port.contains(char::is_alphabetic) { format!("/{port}") } else { String::new() };
        let place = format!("{host}{owner}{}", &rest[authority.len()..]);
        let after = |prefixes: &[&str]| prefixes.iter().find_map(|prefix| place.strip_prefix(prefix));
        let kind = match numeric(&host, scheme) {
            Some(address) if is_local(address) => HostKind::Local,
            Some(_) => HostKind::Address,
            None if is_blank(fixed) => HostKind::Unknown,
            None if matches!(scheme, "s3" | "gs" | "az") => HostKind::Named,
            None if after(WEBHOOKS).is_some() => HostKind::Webhook,
            None => kind_of_name(&host),
        };
        let tenant = match after(WEBHOOKS).or_else(|| after(SHARED)) {
            Some(page) if is_service_page(&host, page) => Tenant::None,
            Some(path) => tenant(path),
            None if FREE_MAIL.contains(&host.as_str()) => tenant(user),
            None => Tenant::None,
        };
        Self {
            host: if kind == HostKind::Unknown { String::new() } else { host },
            path: format!("{owner}{}", &rest[authority.len()..]),
            tenant,
            kind,
            plain_http: matches!(scheme, "http" | "hxxp" | "ftp"),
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

    /// Whether it is a place to publish a text or a file, and not one that catches requests.
    pub fn is_paste_site(&self) -> bool {
        is_paste_site(&self.host)
    }

    pub fn is_under(&self, domain: &str) -> bool {
        domains(&self.host).any(|above| above == domain)
    }

    /// The registrable domain, by the Public Suffix List.
    pub fn domain(&self) -> &str {
        psl::domain_str(&self.host).filter(|_| self.kind != HostKind::Address).unwrap_or(&self.host)
    }

    /// What its owner is called: the tenant, or else the registrable domain's own label.
    pub fn owner(&self) -> &str {
        match &self.tenant {
            Tenant::Fixed(name) => name,
            Tenant::None | Tenant::Open => self.domain().split('.').next().unwrap_or_default(),
        }
    }

    /// Equal for two addresses of one owner.
    pub fn site(&self) -> String {
        match &self.tenant {
            // A forge serves one account from several domains.
            Tenant::Fixed(name) => match services::at(&self.host) {
                Some(service) => format!("{}/{name}", service.names.join(" ")),
                None => format!("{}/{name}", self.domain()),
            },
            Tenant::None | Tenant::Open => self.domain().to_owned(),
        }
    }

    /// Its name in the ledger: the host, with the account and the repository where the host is shared.
    pub fn label(&self) -> String {
        match &self.tenant {
            // The tenant of a webhook is its secret.
            Tenant::Fixed(secret) if self.kind == HostKind::Webhook => {
                format!("{} (hook {})", self.host, &Id::of([secret]).short()[..6])
            }
            Tenant::Fixed(account) => {
                let path = self.path.to_lowercase();
                let mut below = path.split(['/', '?', '#', '@']).skip_while(|part| part != account).skip(1);
                let repository = below.next().filter(|name| !name.is_empty() && self.host.contains("git"));
                let repository = repository.map(|name| format!("/{}", name.trim_end_matches(".git")));
                format!("{}/{account}{}", self.host, repository.unwrap_or_default())
            }
            Tenant::None | Tenant::Open => self.host.clone(),
        }
    }

    /// Whether it is the site, or the account on GitHub, of a well-known tool's maker.
    pub fn is_publisher(&self) -> bool {
        match &self.tenant {
            Tenant::Fixed(account) => {
                self.host.contains("github")
                    && services::at(&self.host).is_some()
                    && services::is_publisher_account(account)
            }
            Tenant::None | Tenant::Open => services::is_publisher(self.domain()),
        }
    }

    /// Whether its very name says that it is the reader's.
    pub fn is_called_yours(&self) -> bool {
        self.owner().starts_with("your")
            || self.owner() == "example" && (self.subdomain().is_empty() || self.subdomain().starts_with("your"))
            || READERS_NAMES.contains(&self.owner())
    }

    /// Whether documentation writes such a name where the reader is to put their own.
    pub fn is_stand_in(&self) -> bool {
        let is_yours = |word: &str| word.starts_with("your") || STAND_IN_WORDS.contains(&word);

        self.is_bare_example()
            || self.kind == HostKind::Unvouched && self.is_called_yours()
            || self.owner().split(['-', '_']).any(is_yours)
            || self.subdomain().split(['.', '-']).any(is_yours)
            || matches!(self.owner(), "owner" | "org" | "user" | "username" | "bucket" | "domain")
    }

    pub fn is_bare_example(&self) -> bool {
        matches!(self.domain(), "example.com" | "example.org" | "example.net")
            && (self.subdomain().is_empty() || matches!(self.subdomain(), "www" | "api" | "app"))
    }

    fn subdomain(&self) -> &str {
        self.host.strip_suffix(self.domain()).unwrap_or_default().trim_end_matches('.')
    }

    /// For a message.
    pub fn describe(&self) -> String {
        match (self.kind, &self.tenant) {
            (HostKind::Unknown, _) => "an address given at run time".to_owned(),
            (HostKind::Address, _) => format!("the bare address `{}`", self.host),
            // The tenant of other webhooks is their secret.
            (HostKind::Webhook, Tenant::Fixed(name)) if self.host == "hooks.slack.com" => {
                format!("the workspace `{}` on `{}`", name.to_uppercase(), self.host)
            }
            (HostKind::Named, Tenant::Fixed(name)) => format!("`{name}` on `{}`", self.host),
            _ => format!("`{}`", self.host),
        }
    }
}

/// Whether the path of an address there, or the user's name, says whose it is.
pub fn is_shared_host(host: &str) -> bool {
    let is_its_prefix = |prefix: &&str| prefix.split('/').next() == Some(host);
    WEBHOOKS.iter().chain(SHARED).any(is_its_prefix) || FREE_MAIL.contains(&host) || is_paste_site(host)
}

fn is_variable_mark(c: char) -> bool {
    c == UNKNOWN || "$<>{}%*…[".contains(c)
}

/// Of `$data.host.example`, the fixed part is where it goes.
fn fixed_part(written: &str) -> &str {
    let Some(variable) = written.rfind(is_variable_mark) else { return written };
    let fixed = written[variable..].split_once('.').map_or("", |(_, fixed)| fixed);
    // Below a public suffix, the variable is the owner.
    if psl::domain_str(fixed).is_some() { fixed } else { "" }
}

fn is_service_page(host: &str, path: &str) -> bool {
    let first = path.split(['/', '?', '#']).next().unwrap_or_default();
    matches!(host, "github.com" | "gitlab.com" | "huggingface.co") && SERVICE_PAGES.contains(&first)
}

fn is_paste_site(host: &str) -> bool {
    domains(host).any(|domain| PASTE_SITES.contains(&domain)) || host.starts_with("paste.")
}

fn tenant(path: &str) -> Tenant {
    let name = path.split(['/', '?', '#', ' ', ':']).next().unwrap_or_default();
    let is_blank = name.contains(is_variable_mark) || name.contains("...") || name.contains("XXX") || is_capitals(name);
    match name {
        "" => Tenant::None,
        _ if is_blank => Tenant::Open,
        _ => Tenant::Fixed(name.to_lowercase()),
    }
}

fn is_capitals(name: &str) -> bool {
    name.contains('_') && !name.contains(|c: char| c.is_ascii_lowercase())
}

fn kind_of_name(host: &str) -> HostKind {
    let is_listed = |is_in_list: fn(&str) -> bool| domains(host).any(is_in_list);
    if matches!(host.rsplit('.').next().unwrap_or_default(), "localhost" | "local" | "internal" | "lan" | "svc") {
        HostKind::Local
    } else if !host.contains('.') {
        HostKind::Unknown
    } else if is_listed(|domain| DROPS.contains(&domain)) || is_paste_site(host) {
        HostKind::Drop
    } else if is_listed(|domain| FREE_HOSTING.contains(&domain)) || services::is_imitated_by(host) {
        HostKind::Unvouched
    } else {
        HostKind::Named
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

/// Whether `host` is no name at all, but a blank to fill in.
fn is_blank(host: &str) -> bool {
    host.is_empty() || is_capitals(host) || !host.chars().all(|c| c.is_alphanumeric() || ".-_:".contains(c))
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
            ("https://your-site.example", "your-site.example", HostKind::Named),
            ("https://notes.vercel.app", "notes.vercel.app", HostKind::Unvouched),
            ("https://api.githib.com", "api.githib.com", HostKind::Unvouched),
            ("https://github.com.files.example", "github.com.files.example", HostKind::Unvouched),
            ("https://gitlab.com", "gitlab.com", HostKind::Named),
        ] {
            let found = Destination::parse(address);
            assert_eq!((found.host.as_str(), found.kind), (host, kind), "{address}");
        }
    }

    #[test]
    fn finds_the_owner() {
        for (address, owner) in [
            ("https://a.b.parcel.co.uk/x", "parcel"),
            ("https://parcel.github.io/x", "parcel"),
            ("https://raw.githubusercontent.com/Parcel/tool/main/a.sh", "parcel"),
            ("git@github.com:parcel/tool.git", "parcel"),
            ("https://api.github.com/repos/$OWNER/tool", "github"),
            ("s3://parcel/key", "parcel"),
            ("parcel@gmail.com", "parcel"),
        ] {
            assert_eq!(Destination::parse(address).owner(), owner, "{address}");
        }
    }
}
