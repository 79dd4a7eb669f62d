use indoc::indoc;

use super::marketplace::{Marketplace, is_gone};
use super::part::named;
use crate::finding::{Category, Tier};
use crate::policy::config::ClientId::*;
use crate::rules::{Check, Draft, Drafts, Library, Rule};
use crate::syntax::data::Node;
use crate::text::paths;
use crate::unit::manifest;

pub const RULE: Rule = Rule {
    id: "marketplace-entry-missing",
    category: Category::Library,
    tier: Tier::Should,
    summary: "A marketplace's entry leads to no plugin.",
    why: "The plugin is offered, and cannot be installed. Claude Code and Codex also want a local source to \
        start with `./`. It must be the plugin's own folder, and not that of its manifest.",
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
        for entry in market.entries() {
            let Some(source) = entry.get("source") else { continue };
            let Some(written) = source.as_str().or(source.str_at("path")) else { continue };
            let Some((fault, advice)) = fault(library, &market, entry, written) else { continue };
            let (name, who) = (entry.str_at("name").unwrap_or(written), named(market.client().as_slice()));
            let message = format!("{who} cannot install `{name}`, since its source `{written}` {fault}");
            out.push(
                Draft::at(Tier::Should, market.places.at(&source.span), message, advice)
                    .key(format!("{} {written}", market.manifest.path)),
            );
        }
    }
}

fn fault(
    library: &Library<'_>,
    market: &Marketplace<'_>,
    entry: &Node,
    written: &str,
) -> Option<(&'static str, &'static str)> {
    let folder = market.folder(entry);
    let is_local = folder.is_some()
        || entry.get("source").is_some_and(|it| it.as_str().is_some() || it.str_at("source") == Some("local"));
    let has_base = market.manifest.fields.get("metadata").is_some_and(|it| it.get("pluginRoot").is_some());
    let is_strict = is_local && matches!(market.client(), Some(ClaudeCode | Codex));
    Some(match folder {
        Some(folder) if is_gone(library.tree, &folder) => ("is not there", "Correct the path, or remove the entry."),
        Some(folder) if is_in_a_manifests_place(library, &folder) => {
            ("is the plugin's manifest, or the folder of that", "Name the plugin's own folder.")
        }
        _ if is_strict && !has_base && written != "." && !written.starts_with("./") => (
            "is no path that starts with `./`",
            "Start a folder of the marketplace with `./`. Write any other source as an object.",
        ),
        _ if is_strict && written.split('/').any(|part| part == "..") => {
            ("holds `..`", "Name a folder below the marketplace, without going up.")
        }
        _ => return None,
    })
}

/// Such a source holds none of the plugin's skills.
fn is_in_a_manifests_place(library: &Library<'_>, source: &str) -> bool {
    let inside = paths::join(source, "plugin.json");
    manifest::is_manifest(source) || manifest::is_manifest(&inside) && library.tree.get(&inside).is_some()
}
