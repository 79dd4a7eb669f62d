use indoc::indoc;

use super::marketplace::{Places, is_gone};
use crate::catalog::agent_files::Form;
use crate::catalog::files::is_test_data;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Library, Rule};
use crate::text::paths;

pub const RULE: Rule = Rule {
    id: "plugin-path-missing",
    category: Category::Library,
    tier: Tier::Should,
    summary: "A manifest names commands, subagents, rules, hooks or servers that are not there.",
    why: "The plugin loads without them, or not at all. A declared `commands` or `agents` path also replaces the usual \
        folder.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
        indoc! {r#"
            -- plugins/docs/.claude-plugin/plugin.json
            {"name": "docs", "commands": "./prompts"}
        "#},
        indoc! {r#"
            -- plugins/docs/.claude-plugin/plugin.json
            {"name": "docs", "commands": "./prompts"}
            -- plugins/docs/prompts/tidy.md
            Tidy the page.
        "#},
    )),
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    for all in library.layout.manifests.declared.chunk_by(|a, b| a.manifest == b.manifest) {
        let places = Places::new(library.tree, &all[0].manifest);
        for declared in all.iter().filter(|it| !is_test_data(&it.manifest) && !it.path.contains(['*', ':', '$'])) {
            // A plugin that is gone altogether is `marketplace-entry-missing`'s.
            if !is_gone(library.tree, &declared.path) || is_gone(library.tree, &declared.plugin) {
                continue;
            }
            // Some repositories keep these at the top, and copy them into each plugin when they publish it.
            let inner = paths::relative(&declared.plugin, &declared.path);
            let is_copied_in = declared.form != Form::Hooks
                && paths::ancestors(&declared.plugin).skip(1).any(|above| {
                    let path = paths::join(above, &inner);
                    let as_agent = path.strip_suffix(".md").map(|stem| format!("{stem}.agent.md"));
                    paths::extension(&path) == "md"
                        && as_agent.into_iter().chain([path]).any(|it| library.tree.get(&it).is_some())
                });
            let tier = if is_copied_in { Tier::Could } else { Tier::Should };
            let message = format!("the manifest names `{inner}`, which is not in the plugin");
            let draft = Draft::at(tier, places.at(&declared.span), message, "Correct the path, or remove it.");
            out.push(draft.key(format!("{} {}", declared.manifest, declared.path)));
        }
    }
}
