//! The files that `init` writes.

use std::collections::{BTreeMap, BTreeSet};

use clap::ValueEnum;

use super::pin::Pin;
use crate::audit::Outcome;
use crate::finding::{Cause, Tier};
use crate::judge::Agent;
use crate::limits;
use crate::machine::Library;
use crate::syntax::data::{self, Value};
use crate::text::{Text, saved_offsets};

/// It changes no verdict. What the repository seems to want is there as comments.
pub fn config(outcome: &Outcome, library: &Library) -> String {
    let list = |items: Vec<String>| items.iter().map(|item| format!("{item:?}")).collect::<Vec<_>>().join(", ");
    let clients = outcome.clients.iter().filter_map(|client| Some(client.to_possible_value()?.get_name().to_owned()));
    let mut config = format!(
        "version = 1\n\n# The clients that skills must load in. These were found:\n# clients = [{}]\n",
        list(clients.collect())
    );

    let mut hosts: BTreeMap<&str, usize> = BTreeMap::new();
    for finding in outcome.findings.iter().filter(|finding| finding.tier == Tier::Should) {
        if let Cause::Effect(effect) = &finding.cause {
            *hosts.entry(&effect.host).or_default() += 1;
        }
    }
    let hosts = hosts.into_iter().filter(|(host, uses)| !host.is_empty() && *uses >= limits::SHARED_CAUSE);
    let hosts: Vec<String> = hosts.map(|(host, _)| host.to_owned()).collect();
    if !hosts.is_empty() {
        config += "\n# Several units use these hosts without saying why. Trust those that are yours. On a shared\n";
        config += &format!("# host, give the start of the path too.\n# trusted-hosts = [{}]\n", list(hosts));
    }

    let fields = library.layout.skills().filter(|skill| !skill.fixture).map(|skill| {
        let fields = skill.fields(skill.text(&library.tree).as_str()).fields;
        let version = fields.get("metadata").and_then(|metadata| metadata.get("version")).map(|_| "metadata.version");
        let keys = fields.entries().iter().filter_map(|(key, _)| key.as_str()).filter(|key| *key != "metadata");
        keys.chain(version).map(str::to_owned).collect::<BTreeSet<_>>()
    });
    let common = fields.reduce(|all, next| &all & &next).unwrap_or_default();
    config += "\n# [require]\n";
    if !common.is_empty() {
        config += &format!("# fields = [{}] # every skill has these today\n", list(Vec::from_iter(common)));
    }
    config + "# version-bump = true\n"
}

pub fn workflow(Pin { home, name }: &Pin, branch: &str, judge: Option<Agent>) -> String {
    let comment = name.as_ref().map(|name| format!(" # {name}")).unwrap_or_default();
    let (plain, folder) = (include_str!("workflow.yml"), if judge.is_some() { "/judge" } else { "" });
    judge
        .map_or_else(|| plain.to_owned(), |agent| super::judge::added_to(plain, agent))
        .replace("BRANCH", &format!("{branch:?}"))
        .replace("ACTION", &format!("{}{folder}@{}{comment}", home.repository, home.revision))
}

/// An item of `repos`. The comment is the one that `pre-commit autoupdate --freeze` keeps up to date.
pub fn hook(Pin { home, name }: &Pin, indent: &str) -> String {
    let comment = name.as_ref().map(|name| format!("  # frozen: {name}")).unwrap_or_default();
    let lines = [
        &format!("- repo: https://github.com/{}", home.repository),
        &format!("  rev: {}{comment}", home.revision),
        "  hooks:",
        "    - id: skilltriage",
    ];
    lines.map(|line| format!("{indent}{line}\n")).concat()
}

/// A pre-commit config with our entry first, and every other byte as it was. `text` is `bytes`, decoded.
pub fn with_hook(bytes: &[u8], text: &Text, pin: &Pin) -> Option<Vec<u8>> {
    let repos = |source: &str| match data::yaml(source, 0).ok()?.entry("repos")?.clone() {
        (key, data::Node { value: Value::List(items), .. }) => Some((key.span, items)),
        _ => None,
    };
    let (source, (key, items)) = (text.as_str(), repos(text.as_str())?);
    let at = text.line_at(key.start).1.end + 1;
    let first = source.get(at..)?.lines().find(|line| line.trim_start().starts_with('-'))?;
    let entry = hook(pin, &first[..first.len() - first.trim_start().len()]);
    let has_grown = repos(&[&source[..at], &entry, &source[at..]].concat())?.1.len() == items.len() + 1;
    let saved = *saved_offsets(bytes).get(at).filter(|_| has_grown && !text.encoding.is_wide())?;
    let entry = if text.has_crlf { entry.replace('\n', "\r\n") } else { entry };
    Some([&bytes[..saved], entry.as_bytes(), &bytes[saved..]].concat())
}
