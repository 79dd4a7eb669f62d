//! The files that git ignores. They do not ship and are not listed, but a unit that runs or reads one can find it.

use std::path::Path;

use super::{Entry, Tree, folder, generated};
use crate::disk::RealPath;
use crate::text::paths;

/// What is ignored under these names is most often the user's own keys and records, which instruct nobody.
const PRIVATE_DATA: &[&str] =
    &["csv", "db", "env", "ini", "json", "jsonl", "key", "log", "pem", "sqlite", "toml", "tsv", "yaml", "yml"];

fn is_private_data(path: &str) -> bool {
    let name = paths::name(path);
    name == ".env" || name.starts_with(".env.") || PRIVATE_DATA.contains(&paths::extension(path).as_str())
}

impl Tree {
    /// The files and the outermost folders that git both ignores and does not track.
    pub fn ignored(&self) -> impl Iterator<Item = &str> {
        self.ignored.iter().map(String::as_str)
    }

    pub fn is_ignored(&self, path: &str) -> bool {
        !self.ignored.is_empty() && paths::ancestors(path).any(|above| self.ignored.contains(above))
    }

    /// Whether any path can lead to a file called `name`, through links or not.
    pub fn may_have_file_named(&self, name: &str) -> bool {
        let mut known = self.entries.iter().map(|entry| entry.path.as_str()).chain(self.generated.paths());
        self.listed.is_some() && !self.listed().any(str::is_empty)
            || !self.ignored.is_empty() && !is_private_data(name)
            || known.any(|path| paths::name(path) == name)
    }

    /// The tree's folder, if `path` is ignored and is neither behind a link nor among a project's own dependencies.
    fn root_of_ignored(&self, path: &str) -> Option<&Path> {
        let root = self.folder.as_deref().filter(|_| self.is_ignored(path) && folder::is_plain(path))?;
        let holder = root.join(paths::parent(path));
        let is_direct = holder.real_path().is_ok_and(|real| real == holder);
        let is_dependency = || paths::ancestors(path).any(|above| generated::is_for_dependencies(root, above));
        (is_direct && (self.is_in_skill(path) || !is_dependency())).then_some(root)
    }

    pub(super) fn ignored_entry(&self, path: &str) -> Option<Entry> {
        let entry = folder::probe(self.root_of_ignored(path).filter(|_| !is_private_data(path))?, path)?;
        let is_own_build = || !self.is_in_skill(path) && self.is_binary(&entry);
        (!self.is_launcher(&entry) && !is_own_build()).then_some(entry)
    }

    pub(super) fn is_ignored_folder(&self, path: &str) -> bool {
        let found = self.root_of_ignored(path).and_then(|root| root.join(path).symlink_metadata().ok());
        found.is_some_and(|found| found.is_dir())
    }

    /// The ignored paths that are at most `depth` levels below the folder `path`.
    pub(super) fn ignored_paths_under(&self, path: &str, depth: usize) -> Vec<String> {
        let Some(root) = self.folder.as_deref().filter(|_| !self.ignored.is_empty()) else { return Vec::new() };
        let is_wanted = |inner: &str, is_folder: bool| {
            paths::below(path, inner).is_some_and(|rest| rest.split('/').count() <= depth)
                && !(is_folder && generated::is_for_dependencies(root, inner))
        };
        let starts: Vec<&str> = if self.is_ignored(path) {
            vec![path]
        } else {
            let later = self.ignored.range(path.to_owned()..).map(String::as_str);
            later.take_while(|inner| inner.starts_with(path)).filter(|inner| is_wanted(inner, true)).collect()
        };
        let mut found = Vec::new();
        for start in starts {
            // A project's build output can be vast, and a pattern such as `**/*.md` is not about it.
            if !self.is_ignored_folder(start) {
                found.push(start.to_owned());
            } else if start == path || depth < usize::MAX || self.is_in_skill(start) {
                found.extend(folder::walk(root, start, &is_wanted).into_iter().map(|entry| entry.path));
            }
        }
        found.retain(|inner| !generated::is_cache_file(inner) && self.ignored_entry(inner).is_some());
        found
    }
}
