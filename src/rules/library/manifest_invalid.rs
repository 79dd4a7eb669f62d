use indoc::indoc;

use crate::catalog::clients::Client;
use crate::catalog::files::is_test_data;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Library, Rule};
use crate::unit::manifest;

pub const RULE: Rule = Rule {
    id: "manifest-invalid",
    category: Category::Library,
    tier: Tier::Must,
    summary: "A plugin's manifest is not valid JSON.",
    why: "No skill of that plugin can be installed.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
        indoc! {r#"
            -- .claude-plugin/plugin.json
            {"name": "docs"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
        "#},
        indoc! {r#"
            -- .claude-plugin/plugin.json
            {"name": "docs"}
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
    for manifest in library.layout.manifests.all.iter().filter(|manifest| !is_test_data(&manifest.path)) {
        if let Some((place, reason)) = &manifest.error {
            let who = manifest::client_of(&manifest.path).map_or("its client", |client| Client::of(client).name);
            let message = format!("the manifest is not valid JSON ({reason}), so {who} cannot install its skills");
            out.push(Draft::at(Tier::Must, place.clone(), message, "Mend the JSON.").key(&manifest.path));
        }
    }
}
