use indoc::indoc;

use super::part::named;
use crate::catalog::clients::Client;
use crate::catalog::loaders::out_of_reach;
use crate::finding::{Category, Tier};
use crate::policy::config::ClientId;
use crate::rules::{Check, Draft, Drafts, Library, Rule};
use crate::text::paths;
use crate::unit::{Layout, Location};

pub const RULE: Rule = Rule {
    id: "skill-too-deep",
    category: Category::Library,
    tier: Tier::Should,
    summary: "A skill lies in a client's folder, but not where that client looks.",
    why: "Claude Code and Gemini CLI look one folder deep, so a skill in a category's folder is never offered. A link \
        at the right depth, or a plugin's `skills` list, mends that.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
        indoc! {"
            -- .claude/skills/docs/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
        "},
        indoc! {"
            -- .agents/skills/docs/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
        "},
    )),
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    // On a machine, each skill's load state says so.
    if library.layout.visibility.is_some() {
        return;
    }
    for member @ (location, _) in library.skills.iter().filter(|(location, _)| !location.nested) {
        let missed = |&client: &ClientId| {
            Some((client, in_project(client, location).or_else(|| in_plugin(client, location, library.layout))?))
        };
        let mut confirmed = library.layout.clients.iter().filter(|&&client| Client::of(client).is_confirmed);
        if let Some((client, why)) = confirmed.find_map(missed).filter(|_| !is_listed(library.layout, location)) {
            let message = format!("is not found by {}, since {why}", named(&[client]));
            let advice =
                "Give it a folder directly in `skills`, or link it there. A plugin can list its folder under `skills`.";
            out.push(Draft::among(Tier::Should, &[*member], |metadata| &metadata.name_place, message, advice));
        }
    }
}

/// Why the client misses it, if it does so at every path that shows it in one of the client's folders.
fn in_project(client: ClientId, location: &Location) -> Option<&'static str> {
    let folders = Client::of(client).project_folders.iter().filter(|folder| folder.starts_with('.'));
    let is_library = |path: &&str| folders.clone().any(|folder| paths::strip_tail(path, folder).is_some());
    let inner = location.folders().filter_map(|dir| paths::below(paths::ancestors(dir).find(is_library)?, dir));
    // A hidden folder is a way to switch a skill off.
    inner.map(|inner| out_of_reach(client, inner).filter(|_| !inner.starts_with(['.', '_']))).min().flatten()
}

fn in_plugin(client: ClientId, location: &Location, layout: &Layout) -> Option<&'static str> {
    let plugin =
        location.plugin.as_deref().filter(|_| client == ClientId::ClaudeCode && location.aliases.is_empty())?;
    let skills = paths::join(plugin, "skills");
    let inner =
        paths::below(&skills, &location.dir).filter(|inner| !inner.is_empty() && !inner.starts_with(['.', '_']))?;
    let why = out_of_reach(client, inner).filter(|_| layout.manifests.plugins[plugin].contains(&client))?;
    // Where some are listed, the rest are `manifest-omits-skill`'s.
    let mut listed = layout.manifests.all.iter().flat_map(|manifest| &manifest.listed);
    (!listed.any(|item| item.path != skills && paths::within(&skills, &item.path))).then_some(why)
}

fn is_listed(layout: &Layout, location: &Location) -> bool {
    let mut listed = layout.manifests.all.iter().flat_map(|manifest| &manifest.listed);
    listed.any(|item| item.path == location.dir || item.path == paths::parent(&location.dir))
}
