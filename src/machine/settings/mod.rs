//! The clients' own settings: which folders and variables they add, and how skills are listed.

mod switches;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::Machine;
use super::folders::real;
use crate::catalog::installations::SETTINGS_FILES;
use crate::policy::config::ClientId::{self, *};
use crate::syntax::data::{self, Node};
use crate::text::{Text, visible};

/// How much of a skill is in a client's list for the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listed {
    Whole,
    Name,
    Not,
}

#[derive(Default)]
pub struct Settings {
    files: BTreeMap<ClientId, Vec<(String, Node)>>,
    pub consulted: Vec<String>,
    pub notices: Vec<String>,
}

fn at<'a>(node: &'a Node, path: &str) -> Option<&'a Node> {
    path.split('.').try_fold(node, Node::get)
}

fn texts(node: Option<&Node>) -> impl Iterator<Item = &str> {
    node.into_iter().flat_map(Node::items).filter_map(Node::as_str)
}

/// `None` if there is no such file.
pub fn parse(path: &Path) -> Option<Result<Node, String>> {
    let bytes = match path.is_file().then(|| std::fs::read(path))? {
        Ok(bytes) => bytes,
        Err(error) => return Some(Err(error.kind().to_string())),
    };
    let Ok(text) = Text::decode(bytes) else { return Some(Err("it is not text".to_owned())) };
    // A parser's own message may quote the file, which can hold keys.
    let at_line = |offset: usize| format!("line {} is not valid", text.line_at(offset).0);
    Some(match path.extension().and_then(|extension| extension.to_str()) {
        _ if text.as_str().trim().is_empty() => Ok(Node::default()),
        Some("yaml") => data::yaml(text.as_str(), 0).map_err(|error| at_line(error.offset)),
        Some("toml") => data::toml(text.as_str(), 0).map_err(|error| at_line(error.offset)),
        _ => data::json(text.as_str(), 0).map_err(|error| at_line(error.offset)),
    })
}

impl Settings {
    pub fn read(machine: &Machine) -> Self {
        let mut settings = Self::default();
        for &(client, patterns) in SETTINGS_FILES {
            for (start, rest) in patterns.iter().filter_map(|pattern| pattern.split_once('/')) {
                // The innermost project comes first, and prevails.
                for folder in machine.starts(client, start, &settings).into_iter().rev() {
                    settings.add(client, &folder.join(rest), machine);
                }
            }
        }
        settings
    }

    fn add(&mut self, client: ClientId, path: &Path, machine: &Machine) {
        let Some(parsed) = parse(path) else { return };
        let shown = machine.shown(&machine.inside(path).unwrap_or_default());
        match parsed {
            Ok(node) => {
                self.files.entry(client).or_default().push((shown.clone(), node));
                self.consulted.push(shown);
            }
            Err(why) => {
                self.notices.push(visible(&format!("{shown} cannot be read ({why}), so its switches are unknown.")));
            }
        }
    }

    /// The one that prevails first.
    fn of(&self, client: ClientId) -> impl Iterator<Item = &(String, Node)> + Clone {
        self.files.get(&client).into_iter().flatten().rev()
    }

    pub fn workspace(&self) -> Option<&str> {
        self.of(Openclaw).find_map(|(_, node)| {
            at(node, "agents.defaults.workspace").or_else(|| at(node, "agent.workspace"))?.as_str()
        })
    }

    /// The id of each of OpenClaw's agents, and its workspace if it names one.
    pub fn openclaw_agents(&self) -> Vec<(&str, Option<&str>)> {
        let mut all = Vec::new();
        for agents in self.of(Openclaw).filter_map(|(_, node)| node.get("agents")) {
            let named = agents.get("entries").into_iter().flat_map(Node::entries);
            let listed = agents.get("list").into_iter().flat_map(Node::items);
            let both = named.map(|(id, agent)| (id.as_str(), agent)).chain(listed.map(|it| (it.str_at("id"), it)));
            all.extend(both.map(|(id, agent)| (id.unwrap_or_default(), agent.str_at("workspace"))));
        }
        all
    }

    pub fn extra_folders(&self, client: ClientId) -> Vec<String> {
        let key = match client {
            Openclaw => "skills.load.extraDirs",
            Hermes => "skills.external_dirs",
            Opencode => "skills.paths",
            _ => {
                let listed = std::env::var("COPILOT_SKILLS_DIRS").unwrap_or_default();
                let folders = listed.split(',').map(str::trim).filter(|folder| !folder.is_empty());
                return folders.map(str::to_owned).collect();
            }
        };
        self.of(client).flat_map(|(_, node)| texts(at(node, key))).map(str::to_owned).collect()
    }

    pub fn provided_variables(&self) -> BTreeSet<String> {
        let roots = self.of(ClaudeCode).chain(self.of(Openclaw)).map(|(_, node)| node);
        let skills =
            roots.clone().filter_map(|node| at(node, "skills.entries")).flat_map(Node::entries).map(|(_, entry)| entry);
        let tables = roots.chain(skills).flat_map(|holder| [holder.get("env"), at(holder, "env.vars")]).flatten();
        tables.flat_map(Node::entries).filter_map(|(name, _)| name.as_str()).map(str::to_owned).collect()
    }

    /// What Claude Code has recorded of its plugins, by `NAME@MARKETPLACE`.
    fn installs(&self) -> Option<&Node> {
        self.of(ClaudeCode)
            .filter(|(file, _)| file.ends_with("installed_plugins.json"))
            .find_map(|(_, node)| node.get("plugins"))
    }

    /// Whether Claude Code has recorded this folder as a plugin's current version.
    pub fn is_install_path(&self, folder: &Path) -> bool {
        let plugins = self.installs().into_iter().flat_map(Node::entries);
        let mut paths = plugins.flat_map(|(_, installs)| installs.items()).filter_map(|it| it.str_at("installPath"));
        // Either may lead through a link.
        let is_it = |path: &Path| path.file_name() == folder.file_name() && real(path.into()) == real(folder.into());
        paths.any(|path| is_it(Path::new(path)))
    }

    /// How much of a skill that it loads Claude Code tells the model of.
    pub fn listed_as(&self, client: ClientId, name: &str) -> Listed {
        match self.of(client).find_map(|(_, node)| node.get("skillOverrides")?.str_at(name)) {
            Some("name-only") => Listed::Name,
            Some("user-invocable-only") => Listed::Not,
            _ => Listed::Whole,
        }
    }
}

pub fn is_in_environment(name: &str) -> bool {
    !name.is_empty() && !name.contains(['=', '\0']) && std::env::var_os(name).is_some_and(|value| !value.is_empty())
}
