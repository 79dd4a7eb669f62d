//! Turns a package as it is written into its canonical name.

use super::addresses;
use crate::catalog::installers::{FILE_ENDINGS, Registry, STAND_IN_PACKAGES};
use crate::catalog::packages::is_exact;
use crate::facts::{Entry, Party, Usage};
use crate::text::Span;

/// `None` if `written` is a path, a URL, a blank or no name at all.
pub fn entry(registry: Registry, written: &str, usage: Usage, span: Span) -> Option<Entry> {
    if written.contains("://") || !written.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '@') {
        return None;
    }
    if let Some(repository) = repository(registry, written) {
        return addresses::entry(&format!("github.com/{repository}"), Usage::Named, span);
    }
    let (name, version) = split(registry, written)?;
    let is_spelled = |c: char| c.is_ascii_alphanumeric() || "-_./@+".contains(c);
    let is_name = name.chars().all(is_spelled)
        && name.contains(|c: char| c.is_ascii_lowercase())
        && name.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '+')
        && !FILE_ENDINGS.iter().any(|ending| name.ends_with(ending))
        && !STAND_IN_PACKAGES.contains(&name);
    if !is_name {
        return None;
    }
    let name = match registry {
        Registry::Pypi => name.to_lowercase().replace(['_', '.'], "-"),
        _ => name.to_lowercase(),
    };
    let is_release = is_exact(version) || registry == Registry::Pypi && is_dotted_number(version);
    let party = Party::Package(is_release.then(|| version.to_owned()));
    Some(Entry { name: format!("{}:{name}", registry.prefix()), party, usage, span })
}

fn is_dotted_number(version: &str) -> bool {
    version.split('.').all(|part| part.parse::<u32>().is_ok())
}

/// The `owner/name` of a repository on GitHub, if that is what `written` stands for.
fn repository(registry: Registry, written: &str) -> Option<&str> {
    let short = written.strip_prefix("github:").unwrap_or(written).split(['#', '@']).next()?;
    let (owner, name) = short.split_once('/')?;
    let is_short_form = registry == Registry::GitHub || registry == Registry::Npm && !name.contains(['/', '.']);
    (is_short_form && owner.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')).then_some(short)
}

/// The name and the version, by the registry's own way of writing them.
fn split(registry: Registry, written: &str) -> Option<(&str, &str)> {
    let at = |marks: &[char]| written.split_once(marks).unwrap_or((written, ""));
    match registry {
        Registry::Npm => {
            let real = written.rsplit("npm:").next()?;
            let end = real.match_indices('@').map(|(at, _)| at).find(|&at| at > 0).unwrap_or(real.len());
            let (name, version) = (&real[..end], real[end..].trim_start_matches('@'));
            let is_name = name.contains('/') == name.starts_with('@') && !name.contains(char::is_uppercase);
            is_name.then_some((name, version))
        }
        Registry::Pypi => {
            let (name, _) = at(&['[', '<', '>', '=', '!', '~', ';', '@', ' ']);
            let version = written.split_once("==").or(written.split_once('@')).map_or("", |(_, version)| version);
            (!name.contains('/')).then_some((name, version.split([';', ' ']).next()?))
        }
        Registry::Go => Some(at(&['@']))
            .map(|(name, version)| (name.trim_end_matches("/..."), version))
            .filter(|(name, _)| name.split_once('/').is_some_and(|(host, _)| host.contains('.'))),
        Registry::Docker => {
            let (name, version) = at(&[':', '@']);
            Some((name.strip_prefix("docker.io/").unwrap_or(name), version))
        }
        Registry::Brew | Registry::ClawHub => Some(at(&['@'])),
        Registry::Composer => Some(at(&[':'])).filter(|(name, _)| name.contains('/')),
        Registry::GitHub => None,
        _ => Some(at(&['@', '=', ':'])).filter(|(name, _)| !name.contains('/')),
    }
}
