//! Reads the addresses of GitHub and ClawHub, as people copy them.

use percent_encoding::percent_decode_str;
use url::Url;

const GITHUB: &str = "https://github.com";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    GitHub(Repository),
    ClawHub(Listing),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Repository {
    /// The address of the server's pages.
    pub server: String,
    pub owner: String,
    pub name: String,
    /// `None` for the default branch.
    pub reference: Option<String>,
    pub path: String,
    /// A page's address does not show where a branch's name ends, so `path` may start with the rest of it.
    pub is_unsplit: bool,
    /// The one skill that is meant, by name.
    pub skill: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub owner: Option<String>,
    pub slug: String,
}

pub struct Servers {
    github: String,
    github_api: Option<String>,
    pub clawhub: String,
    token: Option<String>,
}

impl Servers {
    pub fn from_environment() -> Self {
        let variable = |name: &str| {
            let value = std::env::var(name).ok()?;
            Some(value.trim().trim_end_matches('/').to_owned()).filter(|value| !value.is_empty())
        };
        Self {
            github: variable("GITHUB_SERVER_URL").unwrap_or_else(|| GITHUB.to_owned()),
            github_api: variable("GITHUB_API_URL"),
            clawhub: variable("CLAWHUB_REGISTRY").unwrap_or_else(|| "https://clawhub.ai".to_owned()),
            token: variable("GITHUB_TOKEN").or_else(|| variable("GH_TOKEN")),
        }
    }

    /// The API of a server's pages, and the token if it is that server's.
    pub fn api(&self, server: &str) -> (String, Option<&str>) {
        let is_enterprise = self.github != GITHUB && self.github.starts_with("https://");
        match &self.github_api {
            _ if is_enterprise && server == GITHUB => ("https://api.github.com".to_owned(), None),
            Some(api) => (api.clone(), self.token.as_deref()),
            None if server == GITHUB => ("https://api.github.com".to_owned(), self.token.as_deref()),
            None => (format!("{server}/api/v3"), self.token.as_deref()),
        }
    }
}

pub fn is_same_origin(one: &str, other: &str) -> bool {
    Url::parse(one).is_ok_and(|one| Url::parse(other).is_ok_and(|other| one.origin() == other.origin()))
}

fn is_plain_name(name: &str) -> bool {
    !matches!(name, "." | "..")
        && !name.is_empty()
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

impl Address {
    pub(super) fn parse(written: &str, servers: &Servers) -> Option<Self> {
        let written = written.trim();
        if let Some((owner, slug)) = written.strip_prefix('@').and_then(|name| name.split_once('/')) {
            return Listing::new(Some(owner), slug).map(Self::ClawHub);
        }
        let whole = match written.strip_prefix("git@") {
            Some(rest) => format!("https://{}", rest.replacen(':', "/", 1)),
            None if written.contains("://") => written.trim_start_matches("git+").replacen("ssh://", "https://", 1),
            None => format!("https://{written}"),
        };
        let url = Url::parse(&whole).ok()?;
        let parts = url.path_segments()?.filter(|part| !part.is_empty());
        let parts: Vec<_> = parts.map(|part| percent_decode_str(part).decode_utf8_lossy()).collect();
        let parts: Vec<&str> = parts.iter().map(AsRef::as_ref).collect();
        let page = |server: &str| match parts[..] {
            [owner, name] => Repository::at(server, owner, name, &[]),
            [owner, name, "tree" | "blob" | "raw" | "commit", ref rest @ ..] if !rest.is_empty() => {
                Repository::at(server, owner, name, rest)
            }
            _ => None,
        };
        let host = url.host_str()?.trim_start_matches("www.");
        let is_clawhub =
            matches!(host, "clawhub.ai" | "clawhub.com" | "clawdhub.com") || is_same_origin(&whole, &servers.clawhub);
        match (host, &parts[..]) {
            ("github.com", _) => page(GITHUB).map(Self::GitHub),
            ("raw.githubusercontent.com", [owner, name, rest @ ..]) => {
                Repository::at(GITHUB, owner, name, rest).map(Self::GitHub)
            }
            (_, ["skills-sh", owner, name, slug]) if is_clawhub => {
                let repository = Repository::at(GITHUB, owner, name, &[])?;
                Some(Self::GitHub(Repository { skill: Some((*slug).to_owned()), ..repository }))
            }
            (_, [slug] | ["skills", slug]) if is_clawhub => Listing::new(None, slug).map(Self::ClawHub),
            (_, [owner, slug] | [owner, "skills", slug, ..]) if is_clawhub => {
                Listing::new(Some(owner), slug).map(Self::ClawHub)
            }
            _ if is_same_origin(&whole, &servers.github) => page(&servers.github).map(Self::GitHub),
            _ => None,
        }
    }
}

impl Repository {
    /// `rest` is a reference and then a path.
    fn at(server: &str, owner: &str, name: &str, rest: &[&str]) -> Option<Self> {
        let name = name.trim_end_matches(".git");
        let rest = if let ["refs", "heads" | "tags", rest @ ..] = rest { rest } else { rest };
        (is_plain_name(owner) && is_plain_name(name)).then(|| Self {
            server: server.to_owned(),
            owner: owner.to_owned(),
            name: name.to_owned(),
            reference: rest.first().map(|&first| first.to_owned()),
            path: rest.get(1..).unwrap_or_default().join("/"),
            is_unsplit: true,
            skill: None,
        })
    }

    pub(super) fn shorthand(written: &str, servers: &Servers) -> Option<Self> {
        let (repository, skill) = written.split_once('@').map_or((written, None), |(name, skill)| (name, Some(skill)));
        // No account's name holds a dot, so that is a host or a hidden folder.
        let (owner, name) =
            repository.trim_end_matches('/').split_once('/').filter(|(owner, _)| !owner.contains('.'))?;
        Some(Self { skill: skill.map(str::to_owned), ..Self::at(&servers.github, owner, name, &[])? })
    }

    /// From `OWNER/NAME` or a repository's address, as lock files and registries give them.
    pub fn named(written: &str, reference: Option<&str>, path: &str) -> Option<Self> {
        let short = written.trim_start_matches("https://").trim_start_matches("git@").trim_start_matches("github.com");
        let (owner, name) = short.trim_matches(['/', ':']).split_once('/')?;
        let path = crate::text::paths::resolve("", path)?;
        Some(Self {
            reference: reference.map(str::to_owned),
            path,
            is_unsplit: false,
            ..Self::at(GITHUB, owner, name, &[])?
        })
    }

    /// The whole repository that it is a part of.
    pub fn whole(&self) -> Self {
        Self { path: String::new(), is_unsplit: false, ..self.clone() }
    }

    pub fn page(&self) -> String {
        format!("{}/{}/{}", self.server, self.owner, self.name)
    }
}

impl Listing {
    pub fn new(owner: Option<&str>, slug: &str) -> Option<Self> {
        let owner = owner.map(|owner| owner.trim_start_matches('@'));
        (owner.is_none_or(is_plain_name) && is_plain_name(slug))
            .then(|| Self { owner: owner.map(str::to_owned), slug: slug.to_owned() })
    }

    /// As an installer takes it.
    pub fn name(&self) -> String {
        self.owner.as_ref().map_or_else(|| self.slug.clone(), |owner| format!("@{owner}/{}", self.slug))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_enterprise_token_is_not_sent_to_github_com() {
        let servers = Servers {
            github: "https://git.example.com".to_owned(),
            github_api: Some("https://git.example.com/api/v3".to_owned()),
            clawhub: String::new(),
            token: Some("secret".to_owned()),
        };
        assert_eq!(servers.api(GITHUB), ("https://api.github.com".to_owned(), None));
        assert_eq!(servers.api("https://git.example.com").1, Some("secret"));
    }
}
