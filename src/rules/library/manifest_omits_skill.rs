use std::collections::{BTreeMap, BTreeSet};

use indoc::indoc;

use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Library, Rule};
use crate::text::paths;

pub const RULE: Rule = Rule {
    id: "manifest-omits-skill",
    category: Category::Library,
    tier: Tier::Should,
    summary: "A manifest lists a skill's neighbours, but not the skill.",
    why: "Where the list is the whole set, a skill that is left out is never installed. Where less than half \
        of a folder is listed, the list is taken to be a selection.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
        indoc! {r#"
            -- .claude-plugin/marketplace.json
            {"plugins": [{"name": "docs", "source": "./", "skills": ["./skills/notes"]}]}
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
            -- skills/launch/SKILL.md
            ---
            name: launch
            description: Writes a short launch post for a new version. Use for an announcement.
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
            -- drafts/launch/SKILL.md
            ---
            name: launch
            description: Writes a short launch post for a new version. Use for an announcement.
            ---
            List the changes.
        "#},
    )),
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    let manifests = &library.layout.manifests.all;
    let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
    for dir in &library.layout.all_dirs {
        *sizes.entry(paths::parent(dir)).or_default() += 1;
    }
    let mut omitted = BTreeSet::new();
    for manifest in manifests {
        let is_skill = |path: &&str| library.layout.all_dirs.contains(*path);
        let listed: BTreeSet<&str> = manifest.listed.iter().map(|item| item.path.as_str()).collect();
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for dir in listed.iter().copied().filter(is_skill) {
            *counts.entry(paths::parent(dir)).or_default() += 1;
        }
        let governed: BTreeSet<&str> = counts
            .into_iter()
            .filter(|(folder, listed)| 2 * listed >= sizes[folder])
            .map(|(folder, _)| folder)
            .collect();
        if governed.is_empty() {
            continue;
        }
        // A marketplace and the plugin that it points to add to each other's lists.
        let beside = manifests.iter().filter(|other| {
            paths::parent(&other.path) == paths::parent(&manifest.path) || other.path.ends_with("marketplace.json")
        });
        let covered: BTreeSet<&str> = beside.flat_map(|other| &other.listed).map(|item| item.path.as_str()).collect();
        let scanned: BTreeSet<&str> = manifest.scanned.iter().map(String::as_str).collect();
        for member @ (location, _) in library
            .skills
            .iter()
            .filter(|(location, _)| !location.nested && governed.contains(paths::parent(&location.dir)))
        {
            let loads = location.folders().any(|path| {
                covered.contains(path) || covered.contains(paths::parent(path)) || scanned.contains(paths::parent(path))
            });
            if !loads && omitted.insert(&location.dir) {
                let message = format!("is not listed in `{}`, so it is not installed with the others", manifest.path);
                out.push(Draft::among(
                    Tier::Should,
                    &[*member],
                    |metadata| &metadata.name_place,
                    message,
                    "Add it to the manifest, or move it out of this folder.",
                ));
            }
        }
    }
}
