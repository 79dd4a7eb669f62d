//! Works out which file in the tree a mention means.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::content::Content;
use super::dependencies::Dependencies;
use super::{Location, Target};
use crate::catalog::projects::SCAFFOLD_WORDS;
use crate::extract::citations;
use crate::facts::{Anchor, How, Mention};
use crate::limits;
use crate::source::{Resolved, Tree};
use crate::text::{contains_any, paths};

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

    /// Whether a skill's bare path is in a scaffold that it ships, or in a folder that the same page names.
    ///
    /// The page may say in any words that its paths start there. `stated` keeps those folders for the next mention.
    pub fn is_in_stated_folder(
        &self,
        page: &Content,
        mention: &Mention,
        stated: &mut Option<Vec<String>>,
        dependencies: &mut Dependencies,
    ) -> bool {
        let path = mention.path.trim_start_matches("./");
        let is_bare = mention.anchor == Anchor::None && mention.how != How::Links && path.contains('/');
        if !is_bare || !self.location.is_skill() || page.document.is_none() {
            return false;
        }
        // Only these are ever reported.
        if mention.how == How::Names && !contains_any(path, &["script", "reference", "asset"]) {
            return false;
        }
        let is_scaffold = |own: &String| {
            let folder = paths::strip_tail(own, path).and_then(|above| paths::below(&self.location.dir, above));
            folder.is_some_and(|folder| folder.starts_with("assets/") || contains_any(folder, SCAFFOLD_WORDS))
        };
        if self.ending_with(path).any(is_scaffold) {
            return true;
        }
        stated.get_or_insert_with(|| self.stated_folders(page, dependencies)).iter().any(|folder| {
            let found = self.tree.resolve(&paths::join(folder, path), &mut |path| dependencies.note(path));
            matches!(found, Resolved::Entry(_))
        })
    }

    fn stated_folders(&self, page: &Content, dependencies: &mut Dependencies) -> Vec<String> {
        let Some(document) = &page.document else { return Vec::new() };
        let cited = citations::find(page.source(), &page.front.span, document, &[]);
        let home = self.location.home.as_str();
        let cited = cited.iter().filter(|it| it.is_folder || paths::extension(&it.path).is_empty());
        let cited = cited.flat_map(|it| [home, ""].into_iter().filter_map(|base| paths::resolve(base, &it.path)));
        // A skill beside this one is named by its folder.
        let codes = document.blocks.iter().flat_map(|block| &block.codes).map(|code| &page.source()[code.clone()]);
        let is_name = |code: &&str| code.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
        let neighbours = codes.filter(is_name).map(|name| paths::join(paths::parent(home), name));
        let mut folders = Vec::new();
        for path in cited.chain(neighbours) {
            if folders.len() < limits::STATED_FOLDERS
                && !folders.contains(&path)
                && matches!(self.tree.resolve(&path, &mut |path| dependencies.note(path)), Resolved::Folder(_))
            {
                folders.push(path);
            }
        }
        folders
    }

    /// The key and the target. `None` if the mention cannot mean anything in the tree.
    pub fn resolve(&self, from: &str, mention: &Mention, dependencies: &mut Dependencies) -> Option<(String, Target)> {
        let own = self.after_installed_path(mention);
        let mut tried = self.places(from, mention, own)?;
        let key = paths::relative(&self.location.home, tried.first()?);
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

    /// The path from the skill's folder, of a mention that spells out where the skill is installed.
    fn after_installed_path<'m>(&self, mention: &'m Mention) -> Option<&'m str> {
        let (_, own) = mention.path.split_once(&self.installed)?;
        (!own.is_empty() && self.location.is_skill()).then_some(own)
    }

    /// Each path that the mention can stand for, the likeliest first.
    fn places(&self, from: &str, mention: &Mention, own: Option<&str>) -> Option<Vec<String>> {
        let (skill, here) = (self.location.home.as_str(), paths::parent(from));
        let plugin = self.location.plugin.as_deref();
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
        Some(tried)
    }
}
