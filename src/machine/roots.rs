//! The folders in which each client looks for skills, and for whatever else it loads.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::settings::Settings;
use super::{Machine, Root};
use crate::catalog::agent_files::{self, Base, Form};
use crate::catalog::clients::CLIENTS;
use crate::disk::RealPath;
use crate::policy::config::ClientId::{self, *};
use crate::unit::Homes;

/// For each client: what shows that it is here, and its libraries, the winner of a clash first.
/// `.` is the project, `$` the client's own folder, and `+` whatever its settings add.
const LIBRARIES: [(ClientId, &[&str], &[&str]); 9] = [
    (ClaudeCode, &["$", "./.claude"], &["/etc/claude-code/.claude/skills", "$/skills", "./.claude/skills"]),
    (
        Codex,
        &["$", "~/.agents", "./.agents", "./.codex"],
        &["./.agents/skills", "./.codex/skills", "~/.agents/skills", "$/skills", "/etc/codex/skills"],
    ),
    (
        Openclaw,
        &["$", "~/clawd"],
        &[
            "WORKSPACE/skills",
            "WORKSPACE/.agents/skills",
            "~/.agents/skills",
            "$/skills",
            "+",
            "$/plugin-skills",
            "~/clawd/skills",
        ],
    ),
    (
        Hermes,
        &["$", "~/hermes-agent", "./.hermes"],
        &["./.hermes/skills", "./.agents/skills", "$/skills", "+", "~/hermes-agent/skills"],
    ),
    (
        FftNano,
        &["$/skills", "~/fft_nano", "./skills/manifest.json"],
        &["$/skills", "./skills/runtime", "./skills/setup", "~/fft_nano/skills/runtime", "~/fft_nano/skills/setup"],
    ),
    (Gemini, &["$", "./.gemini"], &["./.agents/skills", "./.gemini/skills", "~/.agents/skills", "$/skills"]),
    (
        Cursor,
        &["$", "./.cursor"],
        &[
            "./.cursor/skills",
            "./.agents/skills",
            "./.claude/skills",
            "./.codex/skills",
            "$/skills",
            "~/.agents/skills",
            "~/.claude/skills",
            "~/.codex/skills",
        ],
    ),
    (
        Copilot,
        &["$", "./.github/skills"],
        &["./.github/skills", "./.agents/skills", "./.claude/skills", "$/skills", "~/.agents/skills", "+"],
    ),
    (
        Opencode,
        &["$", "./.opencode"],
        &[
            "./.opencode/skills",
            "./.opencode/skill",
            "./.claude/skills",
            "./.agents/skills",
            "$/skills",
            "~/.claude/skills",
            "~/.agents/skills",
            "+",
        ],
    ),
];

fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    folders.sort();
    folders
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

    fn places(&self, client: ClientId, pattern: &str, settings: &Settings) -> Vec<PathBuf> {
        let (start, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
        let starts = match start {
            "." => self.projects.clone(),
            "$" => vec![self.folder(client)],
            "~" => vec![self.home_of(client)],
            "+" => settings.extra_folders(client).iter().map(|written| self.expand(client, written)).collect(),
            "WORKSPACE" => vec![self.expand(client, settings.workspace().unwrap_or("workspace"))],
            _ => vec![self.top.clone()],
        };
        starts.into_iter().map(|start| start.join(rest)).collect()
    }

    pub(super) fn find_roots(&mut self, only: Option<ClientId>, settings: &Settings) {
        let mut found: Vec<(Option<ClientId>, PathBuf, String)> = Vec::new();
        for (client, markers, libraries) in LIBRARIES {
            let places = |patterns: &[&str]| -> Vec<PathBuf> {
                patterns.iter().flat_map(|pattern| self.places(client, pattern, settings)).collect()
            };
            if only.map_or_else(|| places(markers).iter().any(|marker| marker.exists()), |only| only == client) {
                found.extend(places(libraries).into_iter().map(|path| (Some(client), path, String::new())));
                found.extend(self.plugins(client, settings).into_iter().map(|(path, name)| (Some(client), path, name)));
            }
        }
        found.extend(
            self.projects
                .first()
                .filter(|_| only.is_none())
                .map(|project| (None, project.join("skills"), String::new())),
        );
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
        let real = |folder: PathBuf| self.inside(&folder.real_path().ok()?);
        let clients = CLIENTS.iter().map(|client| client.id).filter(|client| only.is_none_or(|only| only == *client));
        let folders = clients.flat_map(|client| self.folders(client).map(move |folder| (client, folder)));
        let plugin = |root: &Root| Some((root.client.filter(|_| !root.namespace.is_empty())?, root.path.clone()));
        let mut plugins: Vec<_> = self.roots.iter().filter_map(plugin).collect();
        let extensions = folders_in(&self.folder(Gemini).join("extensions")).into_iter().filter_map(real);
        plugins.extend(extensions.filter(|_| only.is_none_or(|only| only == Gemini)).map(|folder| (Gemini, folder)));
        Homes {
            user: self.inside(&self.home),
            clients: folders.filter_map(|(client, folder)| Some((client, real(folder)?))).collect(),
            plugins,
        }
    }

    /// The files and folders of the user, of the current project and of each plugin in which agent files can be.
    pub(super) fn agent_places(&self, homes: &Homes) -> BTreeSet<PathBuf> {
        let mut places: BTreeSet<PathBuf> = homes.plugins.iter().map(|(_, plugin)| self.top.join(plugin)).collect();
        for pattern in agent_files::patterns().iter().filter(|pattern| pattern.form != Form::Marketplace) {
            let fixed = pattern.fixed_part();
            let own = homes.clients.iter().filter(|(client, _)| *client == pattern.client);
            match pattern.base {
                Base::Home => places.extend(own.map(|(_, folder)| self.top.join(folder).join(fixed))),
                Base::Project if !fixed.is_empty() => {
                    places.extend(self.projects.iter().map(|project| project.join(fixed)))
                }
                Base::Project | Base::Plugin | Base::Loose => {}
            }
        }
        places.retain(|place| place.exists());
        places
    }

    /// Claude Code's cache holds `MARKETPLACE/PLUGIN/VERSION`, and keeps old versions for a while.
    fn plugins(&self, client: ClientId, settings: &Settings) -> Vec<(PathBuf, String)> {
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let current = |plugin: &Path| {
            let age = |version: &PathBuf| version.metadata().and_then(|found| found.modified()).ok();
            let is_unversioned = plugin.join("skills").is_dir() || plugin.join(".claude-plugin").is_dir();
            let newest =
                folders_in(plugin).into_iter().max_by_key(|version| (settings.is_install_path(version), age(version)));
            newest.filter(|_| !is_unversioned).unwrap_or_else(|| plugin.to_owned())
        };
        let in_market = |market: PathBuf| match market.join("skills").is_dir() {
            true => vec![(market.clone(), name(&market))],
            false => folders_in(&market)
                .iter()
                .map(|plugin| (current(plugin), format!("{}@{}", name(plugin), name(&market))))
                .collect(),
        };
        match client {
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
