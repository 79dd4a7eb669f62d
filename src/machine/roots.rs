//! The folders in which each client looks for skills, and for whatever else it loads.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::folders::{real, system_folder};
use super::places::fitting;
use super::plugins::in_cache;
use super::settings::Settings;
use super::{Machine, Root};
use crate::catalog::clients::{CLIENTS, Client};
use crate::catalog::installations::LIBRARIES;
use crate::disk::{RealPath, path_in_variable};
use crate::policy::config::ClientId::{self, *};
use crate::unit::Homes;

/// What shows that a client is here, and its libraries. Of one not in `LIBRARIES`, the clients' table tells.
fn patterns_of(client: ClientId) -> (Vec<String>, Vec<String>) {
    let owned = |patterns: &[&str]| patterns.iter().map(|pattern| (*pattern).to_owned()).collect();
    if let Some((_, markers, libraries)) = LIBRARIES.iter().find(|(known, ..)| *known == client) {
        return (owned(markers), owned(libraries));
    }
    let Client { project_folders, homes, .. } = Client::of(client);
    let (mut markers, mut libraries) = (Vec::new(), Vec::new());
    for folder in *project_folders {
        libraries.push(format!("./{folder}"));
        // Many clients share that one.
        if *folder != ".agents/skills" {
            markers.push(format!("./{folder}"));
        }
    }
    for (index, home) in homes.iter().enumerate() {
        let home = if index == 0 { "$".to_owned() } else { format!("~/{home}") };
        libraries.push(format!("{home}/skills"));
        markers.push(home);
    }
    (markers, libraries)
}

fn chosen(only: Option<ClientId>) -> impl Iterator<Item = ClientId> {
    CLIENTS.iter().map(|client| client.id).filter(move |client| only.is_none_or(|only| only == *client))
}

fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    folders.sort();
    folders
}

/// The folders in a client's cache that may be the installed version of `plugin`. Claude Code records which it is, and
/// marks each version that it has replaced.
fn possible_versions(plugin: &Path, settings: &Settings) -> Vec<PathBuf> {
    let rank = |version: &Path| (settings.is_install_path(version), !version.join(".orphaned_at").exists());
    let mut versions = folders_in(plugin);
    let best = versions.iter().map(|version| rank(version)).max();
    versions.retain(|version| Some(rank(version)) == best);
    versions
}

impl Machine {
    pub fn with_roots(only: Option<ClientId>) -> Result<Self> {
        let mut machine = Self::new()?;
        machine.find_roots(only, &Settings::read(&machine));
        Ok(machine)
    }

    /// Whether a library is the user's own, and not the current project's.
    pub fn is_users(&self, library: &Root) -> bool {
        self.project_of(&self.top.join(&library.path)).is_none()
    }

    /// The folders that the first word of a pattern stands for.
    pub(super) fn starts(&self, client: ClientId, start: &str, settings: &Settings) -> Vec<PathBuf> {
        match start {
            "." => self.projects.clone(),
            "$" => vec![self.folder(client)],
            "~" => vec![self.home_of(client)],
            "+" => settings.extra_folders(client).iter().map(|written| self.expand(client, written)).collect(),
            "SYSTEM" => Vec::from_iter(system_folder(client)),
            "CONFIG" => Vec::from_iter(dirs::config_dir()),
            "WORKSPACE" => self.workspaces(settings).into_iter().take(1).collect(),
            "WORKSPACES" => self.workspaces(settings),
            _ => Vec::new(),
        }
    }

    /// OpenClaw's default workspace, and then those of its other agents and profiles.
    fn workspaces(&self, settings: &Settings) -> Vec<PathBuf> {
        let set = || self.expand(Openclaw, settings.workspace().unwrap_or("workspace"));
        let default = path_in_variable("OPENCLAW_WORKSPACE_DIR").unwrap_or_else(set);
        let mut all = vec![default.clone()];
        for (agent, workspace) in settings.openclaw_agents() {
            all.push(workspace.map_or_else(|| default.join(agent), |written| self.expand(Openclaw, written)));
        }
        all.extend(fitting(&self.folder(Openclaw), "workspace*"));
        all.extend(fitting(&self.home, ".openclaw-*/workspace"));
        all.extend(fitting(&self.home, "clawd"));
        let mut seen = BTreeSet::new();
        all.into_iter().map(real).filter(|workspace| seen.insert(workspace.clone())).collect()
    }

    fn places(&self, client: ClientId, patterns: &[impl AsRef<str>], settings: &Settings) -> Vec<PathBuf> {
        let mut places = Vec::new();
        for pattern in patterns.iter().map(AsRef::as_ref) {
            let (start, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
            places.extend(self.starts(client, start, settings).into_iter().map(|start| start.join(rest)));
        }
        places
    }

    /// Of a listed project, only its own.
    fn libraries(&self, client: ClientId, patterns: &[impl AsRef<str>], settings: &Settings) -> Vec<PathBuf> {
        let own =
            patterns.iter().map(AsRef::as_ref).filter(|pattern| !self.is_listed_project || pattern.starts_with("./"));
        self.places(client, &Vec::from_iter(own), settings)
    }

    /// Every folder in which a client would look for skills or plugins, if it were there.
    pub(super) fn possible_libraries(&self, only: Option<ClientId>, settings: &Settings) -> Vec<PathBuf> {
        let mut all = Vec::new();
        for client in chosen(only) {
            let plugins: &[&str] = match client {
                ClaudeCode | Codex => &["$/plugins/cache"],
                Gemini => &["$/extensions"],
                _ => &[],
            };
            all.extend(self.libraries(client, &patterns_of(client).1, settings));
            all.extend(self.libraries(client, plugins, settings));
        }
        all.into_iter().map(real).collect()
    }

    pub(super) fn find_roots(&mut self, only: Option<ClientId>, settings: &Settings) {
        let mut found: Vec<(Option<ClientId>, PathBuf, String)> = Vec::new();
        for client in chosen(only) {
            let (markers, libraries) = patterns_of(client);
            let is_here = || self.places(client, &markers, settings).iter().any(|marker| marker.exists());
            if only.is_some() || is_here() {
                let libraries = self.libraries(client, &libraries, settings);
                found.extend(libraries.into_iter().map(|path| (Some(client), path, String::new())));
                found.extend(self.plugins(client, settings).into_iter().map(|(path, name)| (Some(client), path, name)));
            }
        }
        // These are audited, and are in no client's list beside the others.
        let mut apart = Vec::new();
        if !self.is_listed_project && only.is_none() {
            apart.extend(self.projects.first().map(|project| project.join("skills")));
        }
        if only.is_none_or(|only| only == Openclaw) {
            apart.extend(self.libraries(Openclaw, &["WORKSPACES/skills", "WORKSPACES/.agents/skills"], settings));
        }
        found.extend(apart.into_iter().map(|path| (None, path, String::new())));
        for (client, path, namespace) in found {
            let Some(path) = path.real_path().ok().filter(|real| real.is_dir()).and_then(|real| self.inside(&real))
            else {
                continue;
            };
            if !self.roots.iter().any(|root| root.path == path && (root.client == client || client.is_none())) {
                self.roots.push(Root { path, client, namespace });
            }
        }
    }

    pub(super) fn homes(&self, only: Option<ClientId>) -> Homes {
        let inside = |folder: PathBuf| self.inside(&folder.real_path().ok()?);
        let plugin = |root: &Root| Some((root.client.filter(|_| !root.namespace.is_empty())?, root.path.clone()));
        let mut plugins: Vec<_> = self.roots.iter().filter_map(plugin).collect();
        if chosen(only).any(|client| client == Gemini) && !self.is_listed_project {
            let extensions = folders_in(&self.folder(Gemini).join("extensions")).into_iter().filter_map(inside);
            plugins.extend(extensions.map(|folder| (Gemini, folder)));
        }
        let mut clients = Vec::new();
        for client in chosen(only) {
            clients.extend(self.own_folders(client).into_iter().filter_map(inside).map(|folder| (client, folder)));
        }
        Homes { user: self.inside(&self.home), clients, plugins, files: Vec::new() }
    }

    /// The plugins of which only the newest of several versions is read, though any may be the installed one.
    pub(super) fn plugins_of_unknown_version(&self, settings: &Settings) -> Vec<&str> {
        let is_in_doubt = |root: &&Root| {
            let versions = in_cache(&root.path).map(|(versions, _)| self.top.join(versions));
            versions.is_some_and(|versions| possible_versions(&versions, settings).len() > 1)
        };
        self.roots.iter().filter(is_in_doubt).map(|root| root.namespace.as_str()).collect()
    }

    /// Claude Code's cache holds `MARKETPLACE/PLUGIN/VERSION`, and keeps old versions for a while.
    fn plugins(&self, client: ClientId, settings: &Settings) -> Vec<(PathBuf, String)> {
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let current = |plugin: &Path| {
            let age = |version: &PathBuf| version.metadata().and_then(|found| found.modified()).ok();
            let is_unversioned = plugin.join("skills").is_dir() || plugin.join(".claude-plugin").is_dir();
            let newest = possible_versions(plugin, settings).into_iter().max_by_key(age);
            newest.filter(|_| !is_unversioned).unwrap_or_else(|| plugin.to_owned())
        };
        let in_market = |market: PathBuf| {
            if market.join("skills").is_dir() {
                vec![(market.clone(), name(&market))]
            } else {
                folders_in(&market)
                    .iter()
                    .map(|plugin| (current(plugin), format!("{}@{}", name(plugin), name(&market))))
                    .collect()
            }
        };
        match client {
            _ if self.is_listed_project => Vec::new(),
            ClaudeCode | Codex => {
                folders_in(&self.folder(client).join("plugins/cache")).into_iter().flat_map(in_market).collect()
            }
            Gemini => folders_in(&self.folder(client).join("extensions"))
                .iter()
                .map(|one| (one.join("skills"), String::new()))
                .collect(),
            _ => Vec::new(),
        }
    }
}
