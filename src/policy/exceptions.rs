//! What a config excuses: a rule at some paths, and trusted addresses.

use serde::Deserialize;

use super::globs::Globs;
use crate::finding::Finding;

/// Leaves one rule's findings at some paths out of the verdict.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Ignore {
    /// The rule's id.
    pub rule: String,
    pub paths: Globs,
    /// Why the rule does not apply there.
    pub reason: String,
}

impl Ignore {
    /// A finding with a place beyond the paths still counts. For a fault between units, one of them is enough.
    pub fn covers(&self, finding: &Finding) -> bool {
        let holds = |place: &crate::finding::Place| self.paths.hold(place.in_repository().0);
        let are_all_known = finding.instances <= finding.repeats.len() + 1
            || finding.skill.as_ref().is_some_and(|unit| self.paths.hold(&format!("{}/*/*", unit.dir)));
        finding.rule == self.rule
            && (finding.members.iter().any(|(_, place)| holds(place))
                || are_all_known && finding.repeats.iter().chain([&finding.place]).all(holds))
    }
}

/// A host with its subdomains, or a host and the start of a path.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct Trusted {
    host: String,
    /// Empty, or whole segments that each start with `/`.
    prefix: String,
}

impl TryFrom<String> for Trusted {
    type Error = String;

    /// As people paste it: in any case, after `https://` or `*.`.
    fn try_from(written: String) -> Result<Self, String> {
        let address = written.trim().split_once("://").map_or(written.trim(), |(_, rest)| rest);
        let (host, path) = address.split_at(address.find('/').unwrap_or(address.len()));
        let host = host.trim_start_matches(['*', '.']).trim_end_matches('.').to_lowercase();
        let prefix = path.trim_end_matches('*').trim_end_matches('/');
        let is_host = !host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || ".-_".contains(c));
        if !is_host || prefix.contains(['*', '?', '#', ' ']) || climbs(prefix) {
            let remedy = "write one like `api.example.com` or `example.com/tools/`";
            return Err(format!("`{written}` is not a host or the start of an address; {remedy}"));
        }
        Ok(Self { host, prefix: prefix.to_owned() })
    }
}

impl std::fmt::Display for Trusted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.host, self.prefix)
    }
}

impl Trusted {
    /// The host, if anyone can register a name under it.
    pub fn open_suffix(&self) -> Option<&str> {
        let is_suffix = psl::suffix(self.host.as_bytes()).is_some_and(|it| it.is_known() && it == self.host.as_str());
        (is_suffix && self.prefix.is_empty()).then_some(&self.host)
    }

    pub fn covers(&self, host: &str, path: &str) -> bool {
        if self.prefix.is_empty() {
            return host.strip_suffix(&self.host).is_some_and(|sub| sub.is_empty() || sub.ends_with('.'));
        }
        let Some((start, rest)) = path.split_at_checked(self.prefix.len()) else { return false };
        let folds_case = matches!(host, "github.com" | "raw.githubusercontent.com");
        host == self.host
            && (start == self.prefix || folds_case && start.eq_ignore_ascii_case(&self.prefix))
            && (rest.is_empty() || rest == ".git" || rest.starts_with(['/', '?', '#']))
            && !climbs(rest)
    }
}

/// Whether a client or a server could take `path` out of the folder that it starts in. curl expands braces.
pub(super) fn climbs(path: &str) -> bool {
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    path.contains("..") || path.contains(['\\', '%', '\t', '\n']) || path.contains(['{', '[']) && path.contains(",.")
}

/// Whether a reason is only the word that stood in our own advice, or another blank to fill in.
pub fn is_placeholder(reason: &str) -> bool {
    let word = reason.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    word.is_empty() || matches!(word.as_str(), "why" | "text" | "reason" | "todo" | "tbd" | "fixme")
}
