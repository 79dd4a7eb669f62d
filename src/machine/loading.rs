//! Works out, for each skill and each client that looks where it is, whether that client loads it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::identity::Identity;
use super::settings::{self, Listed, Settings};
use super::{Machine, Root};
use crate::catalog::clients::Client;
use crate::catalog::loaders::out_of_reach;
use crate::policy::config::ClientId::{self, *};
use crate::source::Tree;
use crate::syntax::data::Node;
use crate::text::paths;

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
pub struct LoadState {
    pub client: ClientId,
    #[serde(flatten)]
    pub status: Status,
    /// What the client calls it.
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub namespace: String,
    #[serde(skip)]
    pub listed: Listed,
}

impl LoadState {
    pub fn client_name(&self) -> &'static str {
        Client::of(self.client).name
    }

    /// `plugin:skill` for a plugin's.
    pub fn full_name(&self) -> String {
        match self.namespace.split('@').next().unwrap_or_default() {
            "" => self.name.clone(),
            plugin => format!("{plugin}:{}", self.name),
        }
    }

    pub fn is_off(&self) -> bool {
        matches!(self.status, Status::Off(_))
    }
}

pub fn resolve(
    skills: &[Identity<'_>],
    machine: &Machine,
    settings: &Settings,
    tree: &Tree,
) -> BTreeMap<String, Vec<LoadState>> {
    let mut load_states: BTreeMap<String, Vec<LoadState>> =
        skills.iter().map(|skill| (skill.location.dir.clone(), Vec::new())).collect();
    let mut winners: BTreeMap<(ClientId, &str, String), (&str, &str)> = BTreeMap::new();
    for (root, client) in machine.roots.iter().filter_map(|root| Some((root, root.client?))) {
        let loader = Loader::new(root, client, machine, settings, tree);
        let is_plugin = !root.namespace.is_empty();
        for skill in skills {
            let below_root = skill.location.folders().filter_map(|dir| paths::below(&root.path, dir));
            let Some(inner) = below_root.min_by_key(|inner| inner.len()) else { continue };
            let (dir, folder) =
                (skill.location.dir.as_str(), paths::name(if inner.is_empty() { &root.path } else { inner }));
            let by_folder = client == ClaudeCode && !is_plugin;
            let name = skill.front.name().filter(|_| !by_folder).unwrap_or(folder).to_owned();
            let status = loader.obstacle(skill, inner, folder, &name).unwrap_or_else(|| {
                // The other clients load both, or do not say which. Nor does any within one library.
                let has_order = matches!(client, ClaudeCode | Openclaw | Hermes | FftNano | Gemini | Copilot);
                match *winners.entry((client, &root.namespace, name.clone())).or_insert((dir, &root.path)) {
                    (winner, library) if has_order && winner != dir && library != root.path => {
                        Status::Shadowed(winner.to_owned())
                    }
                    _ => Status::Loads,
                }
            });
            let all = load_states.entry(dir.to_owned()).or_default();
            // One folder may be linked into two of a client's libraries.
            all.retain(|known| known.client != client || known.status == Status::Loads);
            if all.iter().all(|known| known.client != client) {
                let listed = if is_plugin { Listed::Whole } else { settings.listed_as(client, &name) };
                all.push(LoadState { client, status, name, namespace: root.namespace.clone(), listed });
            }
        }
    }
    load_states
}

/// One client, as it reads one library or plugin.
struct Loader<'a> {
    root: &'a Root,
    client: ClientId,
    machine: &'a Machine,
    settings: &'a Settings,
    /// The path of the manifest that says which of the library's skills load, and its list.
    bundled: Option<(String, Node)>,
    /// Why the whole plugin is off.
    plugin_off: Option<String>,
    /// For a plugin, the folders that it offers.
    offered: Option<Vec<String>>,
}

impl<'a> Loader<'a> {
    fn new(root: &'a Root, client: ClientId, machine: &'a Machine, settings: &'a Settings, tree: &Tree) -> Self {
        let manifest = paths::join(paths::parent(&root.path), "manifest.json");
        let governs = client == FftNano && root.path.ends_with("skills/runtime") && tree.get(&manifest).is_some();
        let listed =
            governs.then(|| settings::parse(&machine.top.join(&manifest))?.ok()?.get("bundled").cloned()).flatten();
        let is_plugin = !root.namespace.is_empty();
        Self {
            root,
            client,
            machine,
            settings,
            bundled: listed.map(|listed| (manifest, listed)),
            plugin_off: settings.plugin_switch(client, &root.namespace, machine).filter(|_| is_plugin),
            offered: is_plugin.then(|| skill_folders(root, machine)),
        }
    }

    fn offers(&self, inner: &str) -> bool {
        let holds = |folder: &String| match self.client {
            ClaudeCode => folder == inner || folder == paths::parent(inner),
            _ => paths::within(folder, inner),
        };
        inner.is_empty() || self.offered.as_ref().is_none_or(|folders| folders.iter().any(holds))
    }

    /// What keeps a skill from loading, other than a rival. `inner` is its path below the root.
    fn obstacle(&self, skill: &Identity<'_>, inner: &str, folder: &str, name: &str) -> Option<Status> {
        let Self { root, client, machine, settings, .. } = *self;
        let refusal = out_of_reach(client, inner)
            .filter(|_| root.namespace.is_empty())
            .or_else(|| skill.refusal(Client::of(client), folder));
        if let Some(why) = &self.plugin_off {
            Some(Status::Off(why.clone()))
        } else if !self.offers(inner) {
            Some(Status::Off("its plugin does not list it".to_owned()))
        } else if let Some(switch) = settings.switch(client, skill, name, &root.namespace, machine) {
            Some(Status::Off(format!("it is switched off by {switch}")))
        } else if let Some(why) = refusal {
            Some(Status::Refused(why.to_owned()))
        } else if client == Openclaw
            && let Some(why) = settings.unmet_gate(skill, name)
        {
            Some(Status::Off(why))
        } else if let Some((manifest, listed)) = &self.bundled
            && listed.items().iter().all(|item| item.as_str() != Some(folder))
        {
            Some(Status::Off(format!("{} omits it", machine.shown(manifest))))
        } else if skill.is_for_another_system(client) {
            Some(Status::Off("it is for another operating system".to_owned()))
        } else {
            None
        }
    }
}

/// The folders of a plugin that are skills, or hold skills, as seen from its own.
fn skill_folders(root: &Root, machine: &Machine) -> Vec<String> {
    let read = |file: &str| settings::parse(&machine.top.join(&root.path).join(file))?.ok();
    let listed = |holder: &Node| -> Vec<String> {
        let items = holder.get("skills").map(Node::items).unwrap_or_default().iter();
        items.filter_map(|item| paths::resolve("", item.as_str()?)).collect()
    };
    // Several plugins may be cut from one repository, and each is cached with the whole of it.
    let name = root.namespace.split('@').next();
    let market = read(".claude-plugin/marketplace.json").unwrap_or_default();
    let entry = market.get("plugins").map(Node::items).unwrap_or_default().iter().find(|it| it.str_at("name") == name);
    let is_at_root =
        |entry: &&Node| entry.str_at("source").and_then(|it| paths::resolve("", it)).as_deref() == Some("");
    let chosen = entry.filter(is_at_root).map(listed).unwrap_or_default();
    if !chosen.is_empty() {
        return chosen;
    }
    let manifests = [".claude-plugin/plugin.json", ".codex-plugin/plugin.json"].into_iter().filter_map(read);
    manifests.flat_map(|manifest| listed(&manifest)).chain(["skills".to_owned()]).collect()
}
