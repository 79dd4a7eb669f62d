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
        let manifest = paths::join(paths::parent(&root.path), "manifest.json");
        let governs = client == FftNano && root.path.ends_with("skills/runtime") && tree.get(&manifest).is_some();
        let listed =
            governs.then(|| settings::parse(&machine.top.join(&manifest))?.ok()?.get("bundled").cloned()).flatten();
        let is_plugin = !root.namespace.is_empty();
        let plugin_off = settings.plugin_switch(client, &root.namespace, machine).filter(|_| is_plugin);
        let offered = is_plugin.then(|| skill_folders(root, machine));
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
            let refusal = out_of_reach(client, inner)
                .filter(|_| root.namespace.is_empty())
                .or_else(|| skill.refusal(Client::of(client), folder));
            let is_offered = |folders: &Vec<String>| {
                let holds = |folder: &String| match client {
                    ClaudeCode => folder == inner || folder == paths::parent(inner),
                    _ => paths::within(folder, inner),
                };
                inner.is_empty() || folders.iter().any(holds)
            };
            let status = if let Some(why) = &plugin_off {
                Status::Off(why.clone())
            } else if !offered.as_ref().is_none_or(is_offered) {
                Status::Off("its plugin does not list it".to_owned())
            } else if let Some(switch) = settings.switch(client, skill, &name, &root.namespace, machine) {
                Status::Off(format!("it is switched off by {switch}"))
            } else if let Some(why) = refusal {
                Status::Refused(why.to_owned())
            } else if let Some(why) = (client == Openclaw).then(|| settings.unmet_gate(skill, &name)).flatten() {
                Status::Off(why)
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
