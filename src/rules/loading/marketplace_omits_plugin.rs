use std::collections::{BTreeMap, BTreeSet};

use indoc::indoc;

use super::marketplace::{Marketplace, Places};
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Library, Rule};
use crate::source::Resolved;
use crate::text::paths;

pub const RULE: Rule = Rule {
    id: "marketplace-omits-plugin",
    category: Category::Library,
    tier: Tier::Should,
    summary: "A marketplace lists a plugin's neighbours, but not the plugin.",
    why: "Nobody can install it from there. Where less than half of a folder is listed, the list is taken to be a \
        selection. Examples and templates are left alone.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
        indoc! {r#"
            -- .claude-plugin/marketplace.json
            {"name": "team", "owner": {"name": "Team"}, "plugins": [{"name": "docs", "source": "./plugins/docs"}]}
            -- plugins/docs/.claude-plugin/plugin.json
            {"name": "docs"}
            -- plugins/lint/.claude-plugin/plugin.json
            {"name": "lint"}
        "#},
        indoc! {r#"
            -- .claude-plugin/marketplace.json
            {
              "name": "team",
              "owner": {"name": "Team"},
              "plugins": [
                {"name": "docs", "source": "./plugins/docs"},
                {"name": "lint", "source": "./plugins/lint"}
              ]
            }
            -- plugins/docs/.claude-plugin/plugin.json
            {"name": "docs"}
            -- plugins/lint/.claude-plugin/plugin.json
            {"name": "lint"}
        "#},
    )),
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    for market in Marketplace::all(library) {
        let real = |folder: String| match library.tree.resolve(&folder, &mut |_| {}) {
            Resolved::Folder(real) => real,
            _ => folder,
        };
        let listed: BTreeSet<String> =
            market.entries().iter().filter_map(|entry| market.folder(entry)).map(real).collect();
        let names: BTreeSet<&str> = market.entries().iter().filter_map(|entry| entry.str_at("name")).collect();
        let mut by_parent: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for folder in
            library.layout.manifests.plugins.keys().filter(|it| *it != market.root && paths::within(market.root, it))
        {
            by_parent.entry(paths::parent(folder)).or_default().push(folder);
        }
        for folders in by_parent.values() {
            let omitted = folders.iter().filter(|folder| !listed.contains(**folder) && !is_sample(folder));
            let omitted: Vec<_> =
                omitted.filter_map(|folder| Some((folder, market.plugin(library, folder)?))).collect();
            if folders.iter().filter(|folder| listed.contains(**folder)).count() < omitted.len() {
                continue;
            }
            // An entry of its name may fetch it from elsewhere.
            for (folder, plugin) in
                omitted.iter().filter(|(_, it)| it.fields.str_at("name").is_none_or(|name| !names.contains(name)))
            {
                let span = plugin.fields.get("name").map_or(0..1, |name| name.span.clone());
                let message = format!(
                    "`{folder}` is not listed in `{}`, so it cannot be installed from there",
                    market.manifest.path
                );
                let place = Places::new(library.tree, &plugin.path).at(&span);
                out.push(
                    Draft::at(
                        Tier::Should,
                        place,
                        message,
                        "Add it to the marketplace, or move it out of this folder.",
                    )
                    .key(&plugin.path),
                );
            }
        }
    }
}

fn is_sample(folder: &str) -> bool {
    let name = paths::name(folder);
    name.starts_with(['_', '.'])
        || name.split(['-', '_']).any(|word| matches!(word, "example" | "template" | "sample" | "starter"))
}
