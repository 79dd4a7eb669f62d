//! Works out, for each skill and each client that looks where it is, whether that client loads it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::settings::{self, Settings};
use super::{Machine, Root};
use crate::catalog::clients::{Client, Flaw, LARGE_FILE_BYTES};
use crate::policy::config::ClientId::{self, *};
use crate::source::Tree;
use crate::syntax::data::Node;
use crate::syntax::frontmatter::{Frontmatter, Problem};
use crate::text::{Encoding, paths};
use crate::unit::Location;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase", tag = "status", content = "because")]
pub enum Status {
    Loads,
    /// By this setting or manifest.
    Off(String),
    /// The client cannot load it as it is, or where it is.
    Refused(String),
    /// By the skill of the same name in this folder.
    Shadowed(String),
}

#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub client: ClientId,
    #[serde(flatten)]
    pub status: Status,
    /// What the client calls it.
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub namespace: String,
}

impl Standing {
    pub fn client_name(&self) -> &'static str {
        Client::of(self.client).name
    }
}

/// As much of a skill as decides whether it loads.
pub struct Identity<'a> {
    pub location: &'a Location,
    pub front: Frontmatter,
    encoding: Encoding,
    size: usize,
}

impl<'a> Identity<'a> {
    pub fn read(tree: &Tree, location: &'a Location) -> Self {
        let text = location.text(tree);
        Self { location, front: Frontmatter::parse(text.as_str()), encoding: text.encoding, size: text.as_str().len() }
    }

    fn refusal(&self, client: &Client, folder: &str) -> Option<&'static str> {
        let (name, description) = (self.front.name(), self.front.description());
        let is_longer = |text: Option<&str>, most: usize| text.is_some_and(|text| text.chars().count() > most);
        let has_unknown_key =
            || self.front.fields.entries().iter().any(|(key, _)| !client.knows_field(key.as_str().unwrap_or_default()));
        let flaws = [
            (Flaw::ByteOrderMark, self.encoding == Encoding::Utf8WithMark, "it starts with a byte order mark"),
            (Flaw::NotUtf8, self.encoding == Encoding::NotUtf8, "it is not UTF-8"),
            (
                Flaw::FileNameCase,
                cfg!(target_os = "linux") && paths::name(&self.location.file) != "SKILL.md",
                "its file is not named SKILL.md",
            ),
            (
                Flaw::InvalidYaml,
                matches!(self.front.problem, Some(Problem::Invalid(_))),
                "its frontmatter is not valid",
            ),
            (Flaw::NoName, name.is_none(), "it has no name"),
            (Flaw::NoDescription, description.is_none(), "it has no description"),
            (Flaw::LongName, is_longer(name, 64), "its name is too long"),
            (Flaw::LongDescription, is_longer(description, 1024), "its description is too long"),
            (Flaw::NameMismatch, name != Some(folder), "its name is not its folder's"),
            (Flaw::UnknownKey, has_unknown_key(), "its frontmatter has an unknown key"),
            (Flaw::LargeFile, self.size > LARGE_FILE_BYTES, "it is too large"),
        ];
        let flaw = flaws.into_iter().find(|(flaw, has_it, _)| *has_it && client.refuses.contains(flaw));
        if self.encoding.is_wide() { Some("it is saved as UTF-16") } else { flaw.map(|(.., why)| why) }
    }

    /// OpenClaw and hermes pass over a skill that is for another system.
    fn is_for_another_system(&self, client: ClientId) -> bool {
        let systems = match client {
            Openclaw => self.front.openclaw().and_then(|block| block.get("os")),
            Hermes => self.front.fields.get("platforms"),
            _ => None,
        };
        let is_this = |system: &Node| {
            system
                .as_str()
                .is_some_and(|name| name.replace("darwin", "macos").replace("win32", "windows") == std::env::consts::OS)
        };
        systems.is_some_and(|systems| !systems.items().is_empty() && !systems.items().iter().any(is_this))
    }
}

/// Why a client does not find a skill at `inner` in one of its libraries.
fn out_of_reach(client: ClientId, root: &Root, inner: &str) -> Option<&'static str> {
    let depth = inner.trim_start_matches("synced/").split('/').count();
    let is_hidden = inner.split('/').any(|part| part.starts_with('.') && part != ".system");
    match client {
        _ if !root.namespace.is_empty() => None,
        _ if inner.is_empty() && client != Openclaw => Some("it is not in a folder of its own"),
        ClaudeCode | Gemini if depth > 1 => Some("it is more than one folder deep"),
        Codex | Openclaw if depth > 6 => Some("it is more than six folders deep"),
        Codex | Openclaw | Hermes if is_hidden => Some("it is in a hidden folder"),
        _ => None,
    }
}

pub fn settle(
    skills: &[Identity<'_>],
    machine: &Machine,
    settings: &Settings,
    tree: &Tree,
) -> BTreeMap<String, Vec<Standing>> {
    let mut standings: BTreeMap<String, Vec<Standing>> =
        skills.iter().map(|skill| (skill.location.dir.clone(), Vec::new())).collect();
    let mut winners: BTreeMap<(ClientId, &str, String), (&str, &str)> = BTreeMap::new();
    for (root, client) in machine.roots.iter().filter_map(|root| Some((root, root.client?))) {
        let manifest = paths::join(paths::parent(&root.path), "manifest.json");
        let governs = client == FftNano && root.path.ends_with("skills/runtime") && tree.get(&manifest).is_some();
        let listed =
            governs.then(|| settings::parse(&machine.top.join(&manifest))?.ok()?.get("bundled").cloned()).flatten();
        for skill in skills {
            let Some(inner) = skill
                .location
                .folders()
                .filter_map(|dir| paths::below(&root.path, dir))
                .min_by_key(|inner| inner.len())
            else {
                continue;
            };
            let (dir, folder) =
                (skill.location.dir.as_str(), paths::name(if inner.is_empty() { &root.path } else { inner }));
            let by_folder = client == ClaudeCode && root.namespace.is_empty();
            let name = skill.front.name().filter(|_| !by_folder).unwrap_or(folder).to_owned();
            let refusal = out_of_reach(client, root, inner).or_else(|| skill.refusal(Client::of(client), folder));
            let status = if let Some(why) = refusal {
                Status::Refused(why.to_owned())
            } else if let Some(switch) = settings.switch(client, skill, &name, &root.namespace, machine) {
                Status::Off(format!("it is switched off by {switch}"))
            } else if listed
                .as_ref()
                .is_some_and(|listed| listed.items().iter().all(|item| item.as_str() != Some(folder)))
            {
                Status::Off(format!("{} omits it", machine.shown(&manifest)))
            } else if skill.is_for_another_system(client) {
                Status::Off("it is for another operating system".to_owned())
            } else {
                // The other clients load both, or do not say which. Nor does any within one library.
                let has_order = matches!(client, ClaudeCode | Openclaw | Hermes | FftNano | Gemini | Copilot);
                match *winners.entry((client, &root.namespace, name.clone())).or_insert((dir, &root.path)) {
                    (winner, library) if has_order && winner != dir && library != root.path => {
                        Status::Shadowed(winner.to_owned())
                    }
                    _ => Status::Loads,
                }
            };
            let all = standings.entry(dir.to_owned()).or_default();
            // One folder may be linked into two of a client's libraries.
            all.retain(|known| known.client != client || known.status == Status::Loads);
            if all.iter().all(|known| known.client != client) {
                all.push(Standing { client, status, name, namespace: root.namespace.clone() });
            }
        }
    }
    standings
}
