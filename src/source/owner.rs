//! Whose a repository or a site is, from its address.

const FORGES: &[&str] = &["github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "gitee.com"];

/// The account in a repository's address, in any of git's spellings or as `owner/name`. A local path has none.
pub fn repository_owner(address: &str) -> Option<&str> {
    let path = match address.split_once("://") {
        Some(("file", _)) => return None,
        Some((_, rest)) => rest.split_once('/')?.1,
        None => address.split_once(':').map_or(address, |(_, path)| path),
    };
    path.split_once('/').map(|(owner, _)| owner).filter(|owner| owner.starts_with(char::is_alphanumeric))
}

/// The account on a code forge, and anywhere else the name that the domain was registered under.
pub fn site_owner(address: &str) -> Option<String> {
    let url = url::Url::parse(address).ok()?;
    let domain = psl::domain_str(url.domain()?)?;
    let owner = if FORGES.contains(&domain) { url.path_segments()?.next() } else { domain.split('.').next() };
    owner.map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_owner_is_an_account_or_a_registered_name() {
        for address in ["git@github.com:acme/a.git", "ssh://git@host:22/acme/a", "github:acme/a", "acme/a"] {
            assert_eq!(repository_owner(address), Some("acme"));
        }
        for address in ["/srv/acme/a", "../a", "file:///acme/a", "C:/acme/a"] {
            assert_eq!(repository_owner(address), None);
        }
        for address in ["https://github.com/acme", "https://docs.acme.co.uk/a/b", "https://acme.github.io/a"] {
            assert_eq!(site_owner(address).as_deref(), Some("acme"));
        }
    }
}
