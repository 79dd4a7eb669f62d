//! The clients' own settings: which skills they switch off, and which folders they add.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::identity::Identity;
use super::{Machine, programs};
use crate::disk::RealPath;
use crate::policy::config::ClientId::{self, *};
use crate::syntax::data;
use crate::syntax::data::{Node, Value};
use crate::text::{Text, visible};

/// Each client's files, the one that prevails last. `.` is the project, `$` the client's own folder, and
/// `%` the administrator's.
const FILES: [(ClientId, &[&str]); 7] = [
    (
        ClaudeCode,
        &[
            "$/plugins/installed_plugins.json",
            "$/settings.json",
            "$/settings.local.json",
            "./.claude/settings.json",
            "./.claude/settings.local.json",
            "%/managed-settings.json",
        ],
    ),
    (Codex, &["~/.agents/config.json", "$/config.toml"]),
    (Openclaw, &["$/openclaw.json"]),
    (Hermes, &["$/config.yaml"]),
    (Gemini, &["$/settings.json", "./.gemini/settings.json", "%/settings.json"]),
    (
        Copilot,
        &[
            "$/config.json",
            "$/settings.json",
            "./.github/copilot/settings.json",
            "./.github/copilot/settings.local.json",
        ],
    ),
    (Opencode, &["$/opencode.json", "$/opencode.jsonc", "./opencode.json", "./opencode.jsonc"]),
];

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
        for (client, pattern) in FILES.iter().flat_map(|(client, files)| files.iter().map(move |file| (*client, file)))
        {
            let folders = match &pattern[..1] {
                "." => machine.projects.iter().rev().cloned().collect(),
                "$" => vec![machine.folder(client)],
                "%" => Vec::from_iter(machine.system_folder(client)),
                _ => vec![machine.home.clone()],
            };
            for path in folders.iter().map(|folder| folder.join(&pattern[2..])) {
                let shown = machine.shown(&machine.inside(&path).unwrap_or_default());
                match parse(&path) {
                    Some(Ok(node)) => {
                        settings.files.entry(client).or_default().push((shown.clone(), node));
                        settings.consulted.push(shown);
                    }
                    Some(Err(why)) => settings
                        .notices
                        .push(visible(&format!("{shown} cannot be read ({why}), so its switches are unknown."))),
                    None => {}
                }
            }
        }
        settings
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
                return listed
                    .split(',')
                    .map(str::trim)
                    .filter(|folder| !folder.is_empty())
                    .map(str::to_owned)
                    .collect();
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
        plugins
            .flat_map(|(_, installs)| installs.items())
            .any(|install| install.str_at("installPath").map(Path::new) == Some(folder))
    }

    /// Why a client does not load a plugin that is in its cache.
    pub fn plugin_switch(&self, client: ClientId, plugin: &str, machine: &Machine) -> Option<String> {
        let state = |node: &Node| match client {
            ClaudeCode => node.get("enabledPlugins")?.get(plugin)?.as_bool(),
            _ => node.get("plugins")?.get(plugin)?.get("enabled")?.as_bool(),
        };
        if let Some((file, is_on)) = self.of(client).find_map(|(file, node)| Some((file, state(node)?))) {
            return (!is_on).then(|| format!("its plugin is switched off in {file}"));
        }
        let is_for_here = |install: &Node| {
            install.str_at("projectPath").is_none_or(|path| machine.projects.iter().any(|here| here == Path::new(path)))
        };
        match self.installs().filter(|_| client == ClaudeCode && plugin.contains('@'))?.get(plugin) {
            None => Some("its plugin was uninstalled, and is only left in the cache".to_owned()),
            Some(installs) => {
                (!installs.items().iter().any(is_for_here)).then(|| "its plugin is for another project".to_owned())
            }
        }
    }

    /// How much of a skill that it loads Claude Code tells the model of.
    pub fn listed_as(&self, client: ClientId, name: &str) -> Listed {
        match self.of(client).find_map(|(_, node)| node.get("skillOverrides")?.str_at(name)) {
            Some("name-only") => Listed::Name,
            Some("user-invocable-only") => Listed::Not,
            _ => Listed::Whole,
        }
    }

    /// What an OpenClaw skill requires, and this machine lacks.
    pub fn unmet_gate(&self, skill: &Identity<'_>, name: &str) -> Option<String> {
        let block = skill.front.openclaw().filter(|block| block.get("always").and_then(Node::as_bool) != Some(true))?;
        let list = |key: &str| Vec::from_iter(texts(block.get("requires").and_then(|all| all.get(key))));
        let is_installed = |program: &&str| programs::is_on_path(program);
        let setting = |path: &str| self.of(Openclaw).find_map(|(_, node)| at(node, path));
        let has_key = setting(&format!("skills.entries.{}.apiKey", block.str_at("skillKey").unwrap_or(name))).is_some();
        let is_set = |variable: &&str| {
            is_in_environment(variable)
                || self.provided_variables().contains(*variable)
                || has_key && block.str_at("primaryEnv") == Some(variable)
        };
        let is_on =
            |path: &&str| setting(path).is_some_and(|node| node.as_bool() != Some(false) && node.as_str() != Some(""));
        let any = list("anyBins");
        let program = list("bins").into_iter().find(|program| !is_installed(program));
        let program = program.or(any.first().copied().filter(|_| !any.iter().any(is_installed)));
        (program.map(|program| format!("it needs `{program}`, which is not on the PATH")))
            .or_else(|| {
                list("env").into_iter().find(|it| !is_set(it)).map(|it| format!("it needs `{it}`, which is not set"))
            })
            .or_else(|| {
                list("config").into_iter().find(|it| !is_on(it)).map(|it| format!("it needs the setting `{it}`"))
            })
    }

    /// The setting that keeps a client from loading a skill, which it knows by `name`.
    pub fn switch(
        &self,
        client: ClientId,
        skill: &Identity<'_>,
        name: &str,
        plugin: &str,
        machine: &Machine,
    ) -> Option<String> {
        // The file that prevails decides, even if it switches the skill on.
        let decided = |key: &str, is_off: &dyn Fn(&Node) -> Option<bool>| {
            let (file, is_off) = self.of(client).find_map(|(file, node)| Some((file, is_off(at(node, key)?)?)))?;
            is_off.then(|| format!("`{key}` in {file}"))
        };
        let lists = |node: &Node| texts(Some(node)).any(|listed| listed == name).then_some(true);
        match client {
            ClaudeCode => {
                let whole =
                    plugin.split_once('@').map_or_else(|| name.to_owned(), |(plugin, _)| format!("{plugin}:{name}"));
                let denies = |rule: &str| {
                    let pattern = rule.strip_prefix("Skill(").and_then(|rule| rule.strip_suffix(')'));
                    rule == "Skill"
                        || pattern.is_some_and(|pattern| {
                            matches(pattern.trim_end_matches(" *").trim_end_matches(":*"), &whole)
                        })
                };
                let by_name =
                    || decided("skillOverrides", &|all| Some(all.str_at(name)? == "off")).filter(|_| plugin.is_empty());
                decided("permissions.deny", &|rules| texts(Some(rules)).any(denies).then_some(true)).or_else(by_name)
            }
            Codex => decided("skills.config", &|entries| {
                let is_here = |written: &str| {
                    let real = machine.expand(client, written).real_path().ok().and_then(|real| machine.inside(&real));
                    real.is_some_and(|path| path == skill.location.file || path == skill.location.dir)
                };
                let is_meant =
                    |entry: &&Node| entry.str_at("name") == Some(name) || entry.str_at("path").is_some_and(is_here);
                Some(!entries.items().iter().rfind(is_meant)?.get("enabled")?.as_bool()?)
            }),
            Openclaw => {
                let key = skill.front.openclaw().and_then(|block| block.str_at("skillKey")).unwrap_or(name);
                decided("skills.entries", &|all| Some(!all.get(key)?.get("enabled")?.as_bool()?))
                    .or_else(|| decided("agents", &|agents| Some(is_left_out(agents, name))))
            }
            Hermes => decided("skills.disabled", &lists),
            Gemini => {
                decided("skills.enabled", &|on| Some(!on.as_bool()?)).or_else(|| decided("skills.disabled", &lists))
            }
            Opencode => decided("permission.skill", &|rules| {
                let last = rules
                    .entries()
                    .iter()
                    .rfind(|(pattern, _)| pattern.as_str().is_some_and(|pattern| matches(pattern, name)));
                Some(last.map_or(rules, |(_, action)| action).as_str()? == "deny")
            }),
            Copilot => decided("disabledSkills", &lists),
            _ => None,
        }
    }
}

pub fn is_in_environment(name: &str) -> bool {
    !name.is_empty() && !name.contains(['=', '\0']) && std::env::var_os(name).is_some_and(|value| !value.is_empty())
}

fn matches(pattern: &str, name: &str) -> bool {
    globset::Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(name))
}

/// Whether every OpenClaw agent has an allowlist, its own or the default, and none holds `name`.
fn is_left_out(agents: &Node, name: &str) -> bool {
    let omits = |agent: &Node| {
        let list = agent.get("skills").or_else(|| at(agents, "defaults.skills"));
        list.is_some_and(|list| matches!(list.value, Value::List(_)) && texts(Some(list)).all(|listed| listed != name))
    };
    let named = agents.get("entries").into_iter().flat_map(Node::entries).map(|(_, agent)| agent);
    let all: Vec<&Node> = named.chain(agents.get("list").into_iter().flat_map(Node::items)).collect();
    if all.is_empty() { omits(&Node::default()) } else { all.into_iter().all(omits) }
}
