//! The settings that keep a client from loading a skill or a plugin.

use std::path::Path;

use super::{Settings, at, is_in_environment, texts};
use crate::disk::RealPath;
use crate::machine::Machine;
use crate::machine::identity::Identity;
use crate::machine::programs::is_on_path;
use crate::policy::config::ClientId::{self, *};
use crate::syntax::data::{Node, Value};

impl Settings {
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

    /// What an OpenClaw skill requires, and this machine lacks.
    pub fn unmet_gate(&self, skill: &Identity<'_>, name: &str) -> Option<String> {
        let block = skill.front.openclaw().filter(|block| block.get("always").and_then(Node::as_bool) != Some(true))?;
        let required = |key: &str| texts(block.get("requires").and_then(|all| all.get(key)));
        let setting = |path: &str| self.of(Openclaw).find_map(|(_, node)| at(node, path));

        let lacked_choice = required("anyBins").next().filter(|_| !required("anyBins").any(is_on_path));
        if let Some(program) = required("bins").find(|program| !is_on_path(program)).or(lacked_choice) {
            return Some(format!("it needs `{program}`, which is not on the PATH"));
        }
        let has_key = setting(&format!("skills.entries.{}.apiKey", block.str_at("skillKey").unwrap_or(name))).is_some();
        let is_set = |variable: &str| {
            is_in_environment(variable)
                || self.provided_variables().contains(variable)
                || has_key && block.str_at("primaryEnv") == Some(variable)
        };
        if let Some(variable) = required("env").find(|variable| !is_set(variable)) {
            return Some(format!("it needs `{variable}`, which is not set"));
        }
        let is_on = |node: &Node| node.as_bool() != Some(false) && node.as_str() != Some("");
        let path = required("config").find(|path| !setting(path).is_some_and(is_on))?;
        Some(format!("it needs the setting `{path}`"))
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
                let denies = |rules: &Node| texts(Some(rules)).any(|rule| is_about(rule, plugin, name)).then_some(true);
                let overrides = |all: &Node| Some(all.str_at(name)? == "off" && plugin.is_empty());
                decided("permissions.deny", &denies).or_else(|| decided("skillOverrides", &overrides))
            }
            Codex => decided("skills.config", &|entries| is_off_in_codex(entries, skill, name, machine)),
            Openclaw => {
                let key = skill.front.openclaw().and_then(|block| block.str_at("skillKey")).unwrap_or(name);
                decided("skills.entries", &|all| Some(!all.get(key)?.get("enabled")?.as_bool()?))
                    .or_else(|| decided("agents", &|agents| Some(is_left_out(agents, name))))
            }
            Hermes => decided("skills.disabled", &lists),
            Gemini => {
                decided("skills.enabled", &|on| Some(!on.as_bool()?)).or_else(|| decided("skills.disabled", &lists))
            }
            Opencode => decided("permission.skill", &|rules| is_denied_in_opencode(rules, name)),
            Copilot => decided("disabledSkills", &lists),
            _ => None,
        }
    }
}

/// Whether one of Claude Code's permission rules covers a skill. `plugin` is empty, or `NAME@MARKETPLACE`.
fn is_about(rule: &str, plugin: &str, name: &str) -> bool {
    let Some(pattern) = rule.strip_prefix("Skill(").and_then(|rule| rule.strip_suffix(')')) else {
        return rule == "Skill";
    };
    let whole = plugin.split_once('@').map_or_else(|| name.to_owned(), |(plugin, _)| format!("{plugin}:{name}"));
    matches(pattern.trim_end_matches(" *").trim_end_matches(":*"), &whole)
}

/// The last entry with the skill's name or path decides.
fn is_off_in_codex(entries: &Node, skill: &Identity<'_>, name: &str, machine: &Machine) -> Option<bool> {
    let is_here = |written: &str| {
        let real = machine.expand(Codex, written).real_path().ok().and_then(|real| machine.inside(&real));
        real.is_some_and(|path| path == skill.location.file || path == skill.location.dir)
    };
    let is_meant = |entry: &&Node| entry.str_at("name") == Some(name) || entry.str_at("path").is_some_and(is_here);
    Some(!entries.items().iter().rfind(is_meant)?.get("enabled")?.as_bool()?)
}

/// `rules` is one action, or an action for each pattern, of which the last that fits decides.
fn is_denied_in_opencode(rules: &Node, name: &str) -> Option<bool> {
    let last = rules.entries().iter().rfind(|(pattern, _)| pattern.as_str().is_some_and(|it| matches(it, name)));
    Some(last.map_or(rules, |(_, action)| action).as_str()? == "deny")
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
