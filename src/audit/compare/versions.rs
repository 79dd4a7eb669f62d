//! Finds the skills and plugins that a change touches, and their versions on both sides.

use std::collections::BTreeMap;

use crate::audit::Workspace;
use crate::catalog::agent_files::Form;
use crate::catalog::files::is_test_data;
use crate::finding::{Finding, Id, Place, Tier};
use crate::rules::Drafts;
use crate::rules::house::version_not_raised::{self, RULE, Version};
use crate::syntax::data::Node;
use crate::text::{Text, paths};
use crate::unit::{Location, Metadata, manifest};

pub struct Sides<'a> {
    pub base: &'a Workspace<'a>,
    pub head: &'a Workspace<'a>,
    pub tier: Tier,
}

impl Sides<'_> {
    pub fn of_skill(&self, old: &Location, new: &Location) -> Vec<Finding> {
        let version = |side: &Workspace<'_>, skill: &Location| {
            let text = skill.text(side.tree);
            let fields = skill.fields(text.as_str()).fields;
            let holders = fields.get("metadata").into_iter().chain([&fields]);
            holders.into_iter().find_map(|holder| version_in(holder, &skill.file, &text))
        };
        let content = |side: &Workspace<'_>, skill: &Location| {
            content(side, &skill.dir, |path| side.layout.owner(path).is_some_and(|owner| owner.dir == skill.dir))
        };
        let mut drafts = Drafts::default();
        let after = content(self.head, new);
        if let Some(mut before) = version(self.base, old).filter(|_| content(self.base, old) != after) {
            before.place = Place::file(&new.file);
            let draft = version_not_raised::check("", &before, version(self.head, new).as_ref(), after, self.tier);
            if let Some(draft) = draft {
                drafts.push(draft);
            }
        }
        self.head.finish(&RULE, drafts, Some(&Metadata::read(self.head.tree, new).owner(new)))
    }

    /// `changed` are the paths that differ.
    pub fn of_plugins(&self, changed: &[&str]) -> Vec<Finding> {
        let mut drafts = Drafts::default();
        let is_audited = |dir: &&String| !is_test_data(dir) && !self.head.config.excludes(dir);
        for dir in self.head.layout.manifests.plugins.keys().filter(is_audited) {
            let belongs = |path: &str| ships_with(self.base, dir, path) || ships_with(self.head, dir, path);
            let changed: Vec<&str> = changed.iter().copied().filter(|path| belongs(path)).collect();
            if changed.is_empty() {
                continue;
            }
            let (mut after, change) = (declared(self.head, dir), content(self.head, dir, belongs));
            for (key, old) in declared(self.base, dir) {
                let Some((before, new)) = old.version.zip(after.remove(&key)) else { continue };
                let is_its_own = |path: &&str| new.skills.iter().any(|skill| paths::within(skill, path));
                // An entry that drops its version leaves the manifest's in charge.
                let defers = new.version.is_none() && !key.1.is_empty();
                if !defers && (new.skills.is_empty() || changed.iter().any(is_its_own)) {
                    let what = format!("the plugin `{}` ", new.name);
                    let change = Id::of([&new.name, &change.to_string()]);
                    let draft = version_not_raised::check(&what, &before, new.version.as_ref(), change, self.tier);
                    if let Some(draft) = draft {
                        drafts.push(draft);
                    }
                }
            }
        }
        self.head.finish(&RULE, drafts, None)
    }
}

/// A plugin as one manifest or marketplace entry describes it.
struct Declared {
    name: String,
    version: Option<Version>,
    /// If the entry is only a selection from its folder, the skills that it picks.
    skills: Vec<String>,
}

/// By the file, and in a marketplace by the entry's name too.
fn declared(side: &Workspace<'_>, dir: &str) -> BTreeMap<(String, String), Declared> {
    let (mut all, manifests) = (BTreeMap::new(), &side.layout.manifests);
    let mut add = |path: &str, fields: &Node, is_entry: bool, skills: Vec<String>| {
        let name = fields.str_at("name").unwrap_or(paths::name(dir)).to_owned();
        let version = version_in(fields, path, &side.tree.text(path).unwrap_or_default());
        all.insert(
            (path.to_owned(), if is_entry { name.clone() } else { String::new() }),
            Declared { name, version, skills },
        );
    };
    let parts = side.layout.location(dir).into_iter().flat_map(|unit| &unit.parts);
    for part in parts.filter(|part| part.form == Form::Manifest) {
        let text = side.tree.text(&part.path).unwrap_or_default();
        add(&part.path, &crate::syntax::data::json(text.as_str(), 0).unwrap_or_default(), false, Vec::new());
    }
    for market in &manifests.all {
        let Some((root, _)) = manifest::as_marketplace(&market.path) else { continue };
        let entries = market.fields.get("plugins").map(Node::items).unwrap_or_default().iter();
        let entries: Vec<&Node> =
            entries.filter(|entry| manifest::folder_of(root, &market.fields, entry).as_deref() == Some(dir)).collect();
        for entry in &entries {
            let listed = entry.get("skills").filter(|_| entries.len() > 1).map(Node::items).unwrap_or_default();
            add(&market.path, entry, true, listed.iter().filter_map(|it| paths::resolve(dir, it.as_str()?)).collect());
        }
    }
    all
}

fn version_in(fields: &Node, path: &str, text: &Text) -> Option<Version> {
    Some(Version {
        text: fields.str_at("version")?.to_owned(),
        place: Place::new(path, text, &fields.get("version")?.span),
    })
}

/// A plugin at the root shares its folder with the repository's own files, so only its units count.
fn ships_with(side: &Workspace<'_>, dir: &str, path: &str) -> bool {
    let is_of_a_unit = || {
        let unit = paths::ancestors(path).find_map(|above| side.layout.location(above));
        let is_script = ["hooks", "scripts"].iter().any(|folder| paths::within(folder, path));
        is_script
            || unit.is_some_and(|unit| {
                if unit.is_skill() {
                    !unit.dir.starts_with('.')
                } else {
                    unit.plugin.is_some() && unit.part(path).is_some_and(|part| part.form != Form::Marketplace)
                }
            })
    };
    side.layout.manifests.plugin_of(path) == Some(dir) && (!dir.is_empty() || is_of_a_unit())
}

/// Equal for two folders only if the files that count are the same.
fn content(side: &Workspace<'_>, dir: &str, counts: impl Fn(&str) -> bool) -> Id {
    let entries = side.tree.under(dir);
    let entries = entries.iter().filter(|entry| counts(&entry.path));
    Id::of(entries.map(|entry| format!("{} {:?}", paths::relative(dir, &entry.path), side.tree.stored_id(entry))))
}
