//! The skills that subagents start with. No log shows such a use.

use std::collections::BTreeMap;

use super::usage::Use;
use super::{Entry, Library};
use crate::syntax::data::Node;
use crate::text::paths;
use crate::unit::UnitKind;

/// Each name in a subagent's `skills`, with that subagent's name.
pub fn all(libraries: &[Library]) -> BTreeMap<String, String> {
    let mut preloads = BTreeMap::new();
    for library in libraries {
        let is_off = |plugin: &String| library.loading.iter().any(|loading| loading.plugins_off.contains(plugin));
        let subagents = library.layout.locations.iter().filter(|unit| unit.kind == UnitKind::Subagent);
        for subagent in subagents.filter(|unit| !unit.plugin.as_ref().is_some_and(is_off)) {
            let front = subagent.fields(subagent.text(&library.tree).as_str());
            let name = front.name().or(subagent.folder.as_deref()).unwrap_or_default();
            let written = front.fields.get("skills").into_iter().flat_map(Node::items).filter_map(Node::as_str);
            for skill in written.flat_map(|list| list.split([',', ' '])).filter(|skill| !skill.is_empty()) {
                preloads.insert(skill.to_owned(), name.to_owned());
            }
        }
    }
    preloads
}

/// A skill that seems unused, and that a subagent preloads, may be in use after all.
pub fn spare(entry: &mut Entry, preloads: &BTreeMap<String, String>) {
    let names = [&entry.handle, &entry.metadata.name, paths::name(paths::parent(&entry.file))];
    if entry.usage == Use::Unused
        && let Some(subagent) = names.into_iter().find_map(|name| preloads.get(name))
    {
        (entry.usage, entry.preloaded_by) = (Use::Unknown, Some(subagent.clone()));
    }
}
