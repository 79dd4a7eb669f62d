//! Installed plugins: what each costs, whether it is used, and how to switch it off.

use serde::Serialize;

use super::usage::{Use, Uses};
use super::{Entry, Library, Machine, Root};
use crate::catalog::agent_files::Form;
use crate::policy::config::ClientId;
use crate::text::shell_word;
use crate::unit::UnitKind;

/// Those that keep plugins in a cache, and switch them in their settings.
pub const CLIENTS: [ClientId; 2] = [ClientId::ClaudeCode, ClientId::Codex];

#[derive(Clone, Serialize)]
pub struct Plugin {
    /// `NAME@MARKETPLACE`.
    pub id: String,
    pub client: ClientId,
    pub path: String,
    pub is_on: bool,
    /// Those that its client loads.
    pub skills: usize,
    pub used_skills: usize,
    pub always_loaded: usize,
    /// Of its skills, commands, subagents and servers together.
    #[serde(rename = "use")]
    pub usage: Use,
    /// Whether it has hooks or servers, whose work the logs need not show.
    pub runs_unasked: bool,
    pub switch_off: String,
}

/// Splits a path in a client's cache after `MARKETPLACE/PLUGIN`. The rest starts with the version.
pub fn in_cache(path: &str) -> Option<(&str, &str)> {
    let rest = path.split_once("/plugins/cache/")?.1.splitn(3, '/').nth(2)?;
    Some((&path[..path.len() - rest.len() - 1], rest))
}

/// With the paths of the library's tree. The costliest comes first.
pub fn all<'a>(library: &Library, entries: impl Iterator<Item = &'a Entry> + Clone, uses: &Uses) -> Vec<Plugin> {
    let Some(loading) = &library.loading else { return Vec::new() };
    let plugin = |root: &Root| {
        let client = root.client.filter(|_| !root.namespace.is_empty())?;
        let is_its = |entry: &&Entry| entry.loaded_in(client).is_some_and(|state| state.namespace == root.namespace);
        let own: Vec<&Entry> = entries.clone().filter(is_its).collect();
        let mut parts =
            library.layout.agent_files().filter(|(unit, _)| unit.kind == UnitKind::Plugin && unit.dir == root.path);
        let last = own.iter().filter_map(|entry| entry.usage.last()).max();
        let is_new = own.iter().any(|entry| entry.usage == Use::New);
        let runs_unasked = parts.any(|(_, part)| part.form != Form::Manifest);
        let usage = last.map_or_else(|| uses.of_plugin(client, &root.namespace, is_new), Use::Used);
        Some(Plugin {
            id: root.namespace.clone(),
            client,
            path: root.path.clone(),
            is_on: !loading.plugins_off.contains(&root.path),
            skills: own.len(),
            used_skills: own.iter().filter(|entry| entry.usage.last().is_some()).count(),
            always_loaded: own.iter().map(|entry| entry.always_loaded_in(client)).sum(),
            // A plugin with no skill may be there for its hooks alone.
            usage: if usage == Use::Unused && own.is_empty() && runs_unasked { Use::Unknown } else { usage },
            runs_unasked,
            switch_off: switch_off(client, &root.namespace, &loading.machine)?,
        })
    };
    let mut all: Vec<Plugin> = loading.machine.roots.iter().filter_map(plugin).collect();
    all.sort_by_key(|plugin| std::cmp::Reverse(plugin.always_loaded));
    all
}

pub(super) fn switch_off(client: ClientId, id: &str, machine: &Machine) -> Option<String> {
    if client == ClientId::ClaudeCode {
        return Some(format!("claude plugin disable {}", shell_word(id)));
    }
    let file = machine.inside(&machine.folder(client).join("config.toml"))?;
    Some(format!("set `enabled = false` under `[plugins.{id:?}]` in {}", machine.shown(&file)))
}
