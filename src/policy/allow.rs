//! `[allow]`: closed lists of what units may use.

use serde::Deserialize;
use url::Url;

use super::exceptions::{Trusted, climbs};
use super::tools::Tool;
use crate::text::words::fits;

/// What the name of a server starts with, if it is a program of the repository or of the machine.
pub const COMMAND: &str = "command:";

const REGISTRIES: &[&str] =
    &["npm", "pypi", "cargo", "go", "gem", "brew", "docker", "composer", "nuget", "clawhub", "system"];

/// What units may use. A list that is present is closed: anything else is a MUST.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Allow {
    /// Hosts with their subdomains, or the starts of addresses.
    hosts: Option<Vec<Trusted>>,
    /// Such as `npm:@acme/*` or `pypi:pandas`.
    packages: Option<Vec<Package>>,
    /// The addresses, packages or `command:` lines of MCP and language servers.
    servers: Option<Vec<Source>>,
    /// Where marketplaces, plugins and vendored skills may come from, such as `github.com/acme/`.
    origins: Option<Vec<Source>>,
    /// What may be pre-approved, such as `Read` or `Bash(git *)`.
    tools: Option<Vec<Tool>>,
}

/// One of the lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum List {
    Hosts,
    Packages,
    Servers,
    Origins,
    Tools,
}

impl List {
    pub const ALL: [Self; 5] = [Self::Hosts, Self::Packages, Self::Servers, Self::Origins, Self::Tools];

    pub const fn key(self) -> &'static str {
        match self {
            Self::Hosts => "hosts",
            Self::Packages => "packages",
            Self::Servers => "servers",
            Self::Origins => "origins",
            Self::Tools => "tools",
        }
    }

    pub fn is_rule(id: &str) -> bool {
        Self::ALL.into_iter().any(|list| list.rule() == id)
    }

    /// The id of the rule that reports what it lacks.
    pub const fn rule(self) -> &'static str {
        match self {
            Self::Hosts => "host-not-allowed",
            Self::Packages => "package-not-allowed",
            Self::Servers => "server-not-allowed",
            Self::Origins => "origin-not-allowed",
            Self::Tools => "tool-not-allowed",
        }
    }
}

impl Allow {
    pub fn has(&self, list: List) -> bool {
        match list {
            List::Hosts => self.hosts.is_some(),
            List::Packages => self.packages.is_some(),
            List::Servers => self.servers.is_some(),
            List::Origins => self.origins.is_some(),
            List::Tools => self.tools.is_some(),
        }
    }

    /// Whether `list` is there and holds `name`, which is canonical. That of a host goes on with its path.
    pub fn lists(&self, list: List, name: &str) -> bool {
        match list {
            List::Hosts => self.hosts.iter().flatten().any(|host| covers_place(host, name)),
            List::Packages => self.packages.iter().flatten().any(|package| package.covers(name)),
            List::Servers => self.servers.iter().flatten().any(|server| server.covers(name)),
            List::Origins => self.origins.iter().flatten().any(|origin| origin.covers(name)),
            List::Tools => self.tools.iter().flatten().any(|tool| tool.covers(name)),
        }
    }

    pub fn refuses(&self, list: List, name: &str) -> bool {
        self.has(list) && !self.lists(list, name)
    }
}

fn covers_place(trusted: &Trusted, place: &str) -> bool {
    let (host, path) = place.split_at(place.find('/').unwrap_or(place.len()));
    // What is no plain host, such as a command or a variable, may only end like one.
    host.chars().all(|c| c.is_alphanumeric() || ".-_".contains(c)) && trusted.covers(host, path)
}

/// A registry and a name, in which `*` stands for any text.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(try_from = "String")]
struct Package(String);

impl TryFrom<String> for Package {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let lower = written.trim().to_lowercase();
        let Some((registry, name)) = lower.split_once(':').filter(|(registry, _)| REGISTRIES.contains(registry)) else {
            let all = REGISTRIES.join(", ");
            return Err(format!("`{written}` names no registry; write one like `npm:@acme/tool`, with one of {all}"));
        };
        let name = name.trim_start();
        let bare = name.strip_prefix('@').unwrap_or(name);
        let is_spelled = |c: char| c.is_ascii_alphanumeric() || "-_./+*".contains(c);
        if bare.is_empty() || !bare.chars().all(is_spelled) || name.ends_with('/') {
            return Err(format!(
                "`{written}` is not a package's name; leave out any version, and write `*` for any text"
            ));
        }
        Ok(Self(match registry {
            "pypi" => format!("pypi:{}", name.replace(['_', '.'], "-")),
            _ => format!("{registry}:{}", name.strip_prefix("docker.io/").unwrap_or(name)),
        }))
    }
}

impl Package {
    fn covers(&self, name: &str) -> bool {
        fits(name, &self.0)
    }
}

/// An address or its start, a package, or `command:` and a command line in which `*` stands for any text.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(try_from = "String")]
enum Source {
    Url(Url),
    Place(Trusted),
    Package(Package),
    Command(String),
    /// An address that a variable decides, which is allowed only just as it is written.
    Variable(String),
}

impl TryFrom<String> for Source {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let entry = written.trim();
        let unknown = || {
            format!(
                "`{written}` is no address, package or command; write one like `https://mcp.acme.dev/`, \
                 `github.com/acme/`, `npm:@acme/mcp` or `command:node server.js`"
            )
        };
        let host = entry.split('/').next().unwrap_or_default();
        if let Some(line) = entry.strip_prefix(COMMAND) {
            Ok(Self::Command(Vec::from_iter(line.split_whitespace()).join(" ")))
        } else if has_variable_host(entry) {
            Ok(Self::Variable(entry.to_owned()))
        } else if entry.contains("://") {
            let url = Url::parse(entry.trim_end_matches('*')).ok();
            let is_plain = |url: &Url| url.has_host() && url.query().is_none() && !url.path().contains('*');
            url.filter(is_plain).map(Self::Url).ok_or_else(unknown)
        } else if host.split_once(':').is_some_and(|(registry, _)| REGISTRIES.contains(&&*registry.to_lowercase())) {
            Package::try_from(written).map(Self::Package)
        } else if host.trim_start_matches('.').contains('.') || host == "localhost" {
            Trusted::try_from(entry.to_owned()).map(Self::Place).map_err(|_| unknown())
        } else {
            Err(unknown())
        }
    }
}

/// Whether a client fills in a part of `address` that decides where it leads.
pub fn has_variable_host(address: &str) -> bool {
    let (scheme, rest) = address.split_once("://").unwrap_or(("", address));
    [scheme, rest.split('/').next().unwrap_or_default()].iter().any(|part| part.contains(['$', '{', '%']))
}

impl Source {
    /// A server's address is a URL. That of an origin has no scheme, since git has several for one repository.
    fn covers(&self, name: &str) -> bool {
        let url = || Url::parse(name).ok().filter(|url| url.has_host() && !has_variable_host(name));
        match self {
            Self::Package(package) => package.covers(name),
            Self::Command(pattern) => {
                name.strip_prefix(COMMAND).is_some_and(|line| super::tools::fits_line(line, pattern))
            }
            Self::Variable(written) => written == name,
            Self::Place(place) => match url() {
                Some(url) => place.covers(url.host_str().unwrap_or_default(), url.path()),
                None => covers_place(place, name),
            },
            Self::Url(start) => match url() {
                Some(url) => is_under(&url, start),
                None => Trusted::try_from(start.to_string()).is_ok_and(|place| covers_place(&place, name)),
            },
        }
    }
}

fn is_under(url: &Url, start: &Url) -> bool {
    let prefix = start.path().trim_end_matches('/');
    let is_below = |rest: &str| rest.is_empty() || rest.starts_with('/') && (prefix.is_empty() || !climbs(rest));
    (url.scheme(), url.port()) == (start.scheme(), start.port())
        && url.host_str().zip(start.host_str()).is_some_and(|(host, pattern)| fits(host, pattern))
        && url.path().strip_prefix(prefix).is_some_and(is_below)
}
