use std::collections::BTreeMap;

use indoc::indoc;
use rustc_hash::FxHashSet;

use super::marketplace::Marketplace;
use crate::finding::{Category, Change, Fix, Tier};
use crate::rules::{Check, Draft, Drafts, Library, Rule};

pub const RULE: Rule = Rule {
    id: "marketplace-disagrees",
    category: Category::Library,
    tier: Tier::Should,
    summary: "A marketplace lists a name twice, or gives a plugin another name or version than its manifest does.",
    why: "Of two entries with one name, only one can be installed. A version that differs is silently overridden, so \
        users see the wrong one or miss an update. A name that differs installs under one and runs under the other.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
        indoc! {r#"
            -- .claude-plugin/marketplace.json
            {
              "name": "team",
              "owner": {"name": "Team"},
              "plugins": [{"name": "docs", "source": "./plugins/docs", "version": "1.0.0"}]
            }
            -- plugins/docs/.claude-plugin/plugin.json
            {"name": "docs", "version": "1.1.0"}
        "#},
        indoc! {r#"
            -- .claude-plugin/marketplace.json
            {"name": "team", "owner": {"name": "Team"}, "plugins": [{"name": "docs", "source": "./plugins/docs"}]}
            -- plugins/docs/.claude-plugin/plugin.json
            {"name": "docs", "version": "1.1.0"}
        "#},
    )),
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    for market in Marketplace::all(library) {
        let folders: Vec<Option<String>> = market.entries().iter().map(|entry| market.folder(entry)).collect();
        let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
        for folder in folders.iter().flatten() {
            *uses.entry(folder).or_default() += 1;
        }
        let mut seen = FxHashSet::default();
        for (entry, folder) in market.entries().iter().zip(&folders) {
            let Some(name) = entry.str_at("name") else { continue };
            let mut report = |key: &str, cause: &str, message: String, advice: &str, meant: Option<&str>| {
                let place = market.places.at(&entry.get(key).unwrap_or(entry).span);
                let fix = meant.filter(|meant| !meant.contains(['"', '\\'])).map(|meant| {
                    let change = Change::Replace(place.range.clone(), meant.to_owned());
                    Fix::new(format!("Give the entry the manifest's {key}"), &place.path, [change])
                });
                out.push(
                    Draft::at(Tier::Should, place, message, advice)
                        .key(format!("{} {name} {cause}", market.manifest.path))
                        .fixed_by(fix),
                );
            };
            if !seen.insert(name) {
                report(
                    "name",
                    "twice",
                    format!("`{name}` is listed twice, and only one can be installed"),
                    "Rename one, or remove it.",
                    None,
                );
            }
            // Entries that share a folder are selections from it, with names and versions of their own.
            let own = folder.as_deref().filter(|folder| uses[folder] == 1);
            let Some(plugin) = own.and_then(|folder| market.plugin(library, folder)) else { continue };
            for key in ["name", "version"] {
                if let Some((here, there)) = entry.str_at(key).zip(plugin.fields.str_at(key)).filter(|(a, b)| a != b) {
                    let message = format!("the {key} of `{name}` is `{here}` here, and `{there}` in `{}`", plugin.path);
                    // Users install by the entry's name, and a lower version may be the slip.
                    let is_behind =
                        key == "version" && version_compare::compare(here, there) == Ok(version_compare::Cmp::Lt);
                    report(key, key, message, "Make the two agree.", is_behind.then_some(there));
                }
            }
        }
    }
}
