use indoc::indoc;

use crate::catalog::clients::Client;
use crate::catalog::files::is_skill_file;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Library, Rule};
use crate::source::Resolved;
use crate::text::paths;
use crate::unit::manifest;

pub const RULE: Rule = Rule {
    id: "manifest-entry-missing",
    category: Category::Library,
    tier: Tier::Should,
    summary: "A manifest lists a skill that is not there.",
    why: "The plugin installs without it, or not at all.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
        indoc! {r#"
            -- .claude-plugin/marketplace.json
            {"plugins": [{"name": "docs", "source": "./", "skills": ["./skills/notes", "./skills/launch"]}]}
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
        "#},
        indoc! {r#"
            -- .claude-plugin/marketplace.json
            {"plugins": [{"name": "docs", "source": "./", "skills": ["./skills/notes"]}]}
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
        "#},
    )),
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    let all = library
        .layout
        .manifests
        .all
        .iter()
        .flat_map(|manifest| manifest.listed.iter().map(move |item| (manifest, item)));
    for (manifest, item) in all {
        // Copilot's marketplaces are published by a build, which copies the repository's skills into each plugin.
        let is_shared = || paths::resolve("", &item.written).is_some_and(|path| library.tree.is_folder(&path));
        if manifest.path.ends_with(".github/plugin/plugin.json") && is_shared() {
            continue;
        }
        let holds_a_skill = match library.tree.resolve(&item.path, &mut |_| {}) {
            Resolved::Folder(folder) => library
                .tree
                .under(&folder)
                .iter()
                .any(|entry| is_skill_file(&entry.path) || entry.kind != crate::source::EntryKind::File),
            Resolved::Entry(_) | Resolved::Outside => true,
            Resolved::Missing | Resolved::Loop => false,
        };
        if !holds_a_skill && !library.tree.is_output(&item.path, &mut |_| {}) {
            let who = manifest::client_of(&manifest.path).map_or("its client", |client| Client::of(client).name);
            let message = format!("the manifest lists `{}`, where {who} finds no skill", item.written);
            out.push(
                Draft::at(Tier::Should, item.place.clone(), message, "Correct the path, or remove the entry.")
                    .key(&item.path),
            );
        }
    }
}
