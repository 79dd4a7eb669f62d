use indoc::indoc;

use super::marketplace::{Marketplace, is_gone};
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Library, Rule};

pub const RULE: Rule = Rule {
    id: "marketplace-entry-missing",
    category: Category::Library,
    tier: Tier::Should,
    summary: "A marketplace's entry leads to no plugin.",
    why: "The plugin is offered, and cannot be installed. Claude Code also wants a local source to start with `./`.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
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
        "#},
        indoc! {r#"
            -- .claude-plugin/marketplace.json
            {"name": "team", "owner": {"name": "Team"}, "plugins": [{"name": "docs", "source": "./plugins/docs"}]}
            -- plugins/docs/.claude-plugin/plugin.json
            {"name": "docs"}
        "#},
    )),
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    for market in Marketplace::all(library) {
        let has_base = market.manifest.fields.get("metadata").is_some_and(|it| it.get("pluginRoot").is_some());
        let wants_dot = market.manifest.path.ends_with(".claude-plugin/marketplace.json") && !has_base;
        for entry in market.entries() {
            let Some(source) = entry.get("source") else { continue };
            let Some(written) = source.as_str().or(source.str_at("path")) else { continue };
            let (fault, advice) = match market.folder(entry) {
                Some(folder) if is_gone(library.tree, &folder) => {
                    ("is not there", "Correct the path, or remove the entry.")
                }
                _ if wants_dot && source.as_str().is_some_and(|it| it != "." && !it.starts_with("./")) => (
                    "is no path that starts with `./`",
                    "Start a folder of the marketplace with `./`. Write any other source as an object.",
                ),
                _ => continue,
            };
            let name = entry.str_at("name").unwrap_or(written);
            let message = format!("`{name}` cannot be installed, since its source `{written}` {fault}");
            out.push(
                Draft::at(Tier::Should, market.places.at(&source.span), message, advice)
                    .key(format!("{} {written}", market.manifest.path)),
            );
        }
    }
}
