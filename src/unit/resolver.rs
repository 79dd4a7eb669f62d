//! Works out which file in the tree a mention means.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::dependencies::Dependencies;
use super::{Location, Target};
use crate::facts::{Anchor, How, Mention};
use crate::source::{Resolved, Tree};
use crate::text::paths;

pub struct Resolver<'a> {
    tree: &'a Tree,
    location: &'a Location,
    /// The skill's own paths, by their lower case.
    by_lower_case: FxHashMap<String, String>,
    by_name: FxHashMap<String, Vec<String>>,
    /// How a path to this skill looks once it is installed.
    installed: String,
}

impl<'a> Resolver<'a> {
    pub fn new<'p>(tree: &'a Tree, location: &'a Location, own: impl Iterator<Item = &'p str>) -> Self {
        let (mut by_lower_case, mut by_name) = (FxHashMap::default(), FxHashMap::<String, Vec<String>>::default());
        for path in own {
            by_lower_case.insert(path.to_lowercase(), path.to_owned());
            by_name.entry(paths::name(path).to_owned()).or_default().push(path.to_owned());
        }
        Self {
            tree,
            location,
            by_lower_case,
            by_name,
            installed: format!("skills/{}/", location.folder.as_deref().unwrap_or_default()),
        }
    }

    /// The skill's own paths that end with `tail`.
    pub fn ending_with<'s>(&'s self, tail: &'s str) -> impl Iterator<Item = &'s String> {
        let named = self.by_name.get(paths::name(tail)).into_iter().flatten();
        named.filter(move |path| paths::strip_tail(path, tail).is_some())
    }

    /// Whether the plugin's root has what a mention with `key` did not find. A bare path was looked for there already.
    pub fn is_at_plugin_root(&self, key: &str, mention: &Mention, dependencies: &mut Dependencies) -> bool {
        let is_news = self.location.is_skill() && (mention.anchor != Anchor::None || mention.path != key);
        let path = self
            .location
            .plugin
            .as_deref()
            .filter(|_| is_news)
            .map(|root| paths::join(root, key.trim_start_matches("../")));
        path.is_some_and(|path| {
            matches!(self.tree.resolve(&path, &mut |path| dependencies.note(path)), Resolved::Entry(_))
        })
    }

    /// The key and the target. `None` if the mention cannot mean anything in the tree.
    pub fn resolve(&self, from: &str, mention: &Mention, dependencies: &mut Dependencies) -> Option<(String, Target)> {
        let (skill, here) = (self.location.home.as_str(), paths::parent(from));
        let plugin = self.location.plugin.as_deref();
        let own = mention
            .path
            .split_once(&self.installed)
            .map(|(_, own)| own)
            .filter(|own| !own.is_empty() && self.location.is_skill());
        let path = mention.path.as_str();
        let candidates: Vec<(&str, &str)> = match (mention.anchor, own) {
            (Anchor::Machine, _) => return None,
            (Anchor::Plugin, _) if !self.location.is_skill() => vec![(plugin?, path)],
            (Anchor::Project, _) if !self.location.is_skill() && plugin.is_some() => return None,
            (Anchor::Project, _) if !self.location.is_skill() => vec![(skill, path), ("", path)],
            (Anchor::Plugin, _) => {
                plugin.into_iter().chain(paths::ancestors(skill).skip(2).take(1)).map(|root| (root, path)).collect()
            }
            (Anchor::Elsewhere, Some(own)) => vec![(skill, own)],
            (_, Some(own)) => vec![(skill, own), (here, path), (skill, path), ("", path)],
            (Anchor::Skill | Anchor::LikelySkill, _) => vec![(skill, path)],
            (Anchor::Project, _) => vec![("", path)],
            // `$DIR/helper.sh` is most often a script's own folder. Nothing is concluded if it is not.
            (Anchor::Elsewhere | Anchor::Here, _) => vec![(here, path), (skill, path)],
            (Anchor::None, _) => {
                let near =
                    if mention.how == How::Links || path.starts_with("..") { [here, skill] } else { [skill, here] };
                near.into_iter().chain(plugin).chain([""]).map(|base| (base, path)).collect()
            }
        };
        let mut tried: Vec<String> = Vec::new();
        for (base, path) in candidates {
            tried.extend(paths::resolve(base, path).filter(|path| !tried.contains(path)));
        }
        let key = paths::relative(skill, tried.first()?);
        // macOS takes both spellings of an accent for one name, and saves either.
        for path in tried.iter().filter(|path| !path.is_ascii()).cloned().collect::<Vec<_>>() {
            tried.extend([path.nfc().collect(), path.nfd().collect()]);
        }
        let mut probe = |path: &str| dependencies.note(path);
        let found = tried.iter().find_map(|path| match self.tree.resolve(path, &mut probe) {
            // It does not ship, so it is missing for everyone else.
            Resolved::Entry(entry) if self.tree.is_ignored(&entry.path) => None,
            Resolved::Folder(folder) if self.tree.is_ignored(&folder) => None,
            Resolved::Entry(entry) => Some(Target::Found(entry.path.clone())),
            Resolved::Folder(folder) => Some(Target::Found(folder)),
            Resolved::Outside => Some(Target::Found(path.clone())),
            Resolved::Missing | Resolved::Loop => None,
        });
        let other_case = || {
            tried.iter().find_map(|path| self.by_lower_case.get(&path.to_lowercase())).cloned().map(Target::OtherCase)
        };
        match found.or_else(other_case) {
            None if mention.anchor == Anchor::Elsewhere && own.is_none() => None,
            target => Some((key, target.unwrap_or(Target::Missing))),
        }
    }
}
