//! What is audited for the sake of one file that is being edited.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Machine;
use crate::audit::Selection;
use crate::catalog::agent_files::{self, Base, Fit, Form, Pattern};
use crate::catalog::clients::CLIENTS;
use crate::catalog::files::is_skill_file;
use crate::disk;
use crate::limits;
use crate::policy::CONFIG_PATH;
use crate::registry::Locks;
use crate::source::{Keeper, Repo, Tree, tree_path};
use crate::text::{contains_any, paths};
use crate::unit::manifest::plugin_files;

/// Whether every file in a folder of this name is some client's. Most of `.github` is not.
pub fn is_client_folder(name: &str) -> bool {
    let mut libraries = CLIENTS.iter().flat_map(|client| client.project_folders);
    [".copilot", ".openclaw"].contains(&name)
        || name.starts_with('.') && name != ".github" && libraries.any(|folder| paths::within(name, folder))
}

/// A repository or a working folder as a whole, or else one skill or file that lies in neither.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Project {
    pub root: PathBuf,
    /// Empty for the whole of `root`.
    part: String,
    pub is_repository: bool,
}

impl Project {
    /// `path` and the working `folders` have their links resolved. A home folder is too large to be a project.
    pub fn around(path: &Path, folders: &[PathBuf]) -> Self {
        let home = disk::real_home();
        let is_project =
            |folder: &&Path| folder.parent().is_some() && home.as_ref().is_none_or(|home| !home.starts_with(folder));
        let repository = path.ancestors().filter(is_project).find(|above| above.join(".git").exists());
        let working = || path.ancestors().filter(is_project).find(|above| folders.iter().any(|it| it == above));
        if let Some(root) = repository.or_else(working) {
            return Self { root: root.to_owned(), part: String::new(), is_repository: repository.is_some() };
        }
        let (root, part) = (path.ancestors().last().unwrap_or(path), unit_around(path));
        Self { root: root.to_owned(), part: tree_path(part.strip_prefix(root).unwrap_or(part)), is_repository: false }
    }

    pub fn is_whole(&self) -> bool {
        self.part.is_empty()
    }

    pub fn selection(&self) -> Selection {
        Selection(vec![self.part.clone()])
    }

    /// The folder or file that is listed.
    pub fn folder(&self) -> PathBuf {
        self.root.join(&self.part).components().collect()
    }

    /// A path of this machine as a path in the project's tree.
    pub fn inside(&self, path: &Path) -> Option<String> {
        path.strip_prefix(&self.root).ok().map(tree_path)
    }

    pub fn repo(&self) -> Option<Repo> {
        self.is_repository.then(|| Repo::discover(&self.root).ok()?).flatten()
    }

    /// The files on disk. Those of `edited` that a client loads are listed even if git ignores them.
    pub fn tree<'a>(&self, edited: impl Iterator<Item = &'a Path>) -> Result<Tree> {
        let loaded = edited.filter(|path| self.is_agent_path(path));
        let mut wanted: Vec<String> = loaded.filter_map(|path| self.inside(unit_around(path))).collect();
        wanted.push(paths::parent(CONFIG_PATH).to_owned());
        let mut tree = match self.repo() {
            Some(repo) => repo.work_tree(&wanted)?,
            None => Tree::folder(self.root.clone(), vec![self.part.clone()]),
        };
        tree.name.take_if(|_| self.is_repository);
        set_aside_installed(&mut tree, &self.root);
        Ok(tree)
    }

    /// Whether its place alone shows that `path` bears on an audit. A unit may lead to any other file too.
    pub fn is_agent_path(&self, path: &Path) -> bool {
        let Some(inner) = self.inside(path) else { return false };
        let is_clients = |name: &str| is_client_folder(name) || name == paths::parent(CONFIG_PATH);
        inner.split('/').any(is_clients)
            || inner.rsplit('/').take(3).any(|name| name == "skills")
            || is_skill_file(&inner)
            || Locks::is_lock(&inner)
            || self.is_loaded(&inner)
            || skill_holding(&path.join("SKILL.md")).is_some_and(|skill| skill.starts_with(&self.root))
    }

    /// Whether some client's table names such a file.
    fn is_loaded(&self, path: &str) -> bool {
        let is_in_place = |pattern: &Pattern, folder: &str| match pattern.base {
            Base::Project | Base::Loose => true,
            Base::Home => paths::name(paths::parent(folder)) == ".config",
            // Any program may have folders called `bin` and `hooks`.
            Base::Plugin => {
                pattern.form.is_prompt()
                    || matches!(pattern.form, Form::Manifest | Form::Hooks)
                    || plugin_files().any(|manifest| self.root.join(folder).join(manifest).is_file())
            }
        };
        let text = LazyCell::new(|| std::fs::read_to_string(self.root.join(path)).unwrap_or_default());
        paths::ancestors(path).filter(|head| !head.is_empty()).any(|head| {
            let folder = paths::parent(head);
            agent_files::starting_with(&paths::name(head).to_ascii_lowercase()).any(|pattern| {
                pattern.fit(paths::below(folder, path).unwrap_or(path)) == Fit::Whole
                    && is_in_place(pattern, folder)
                    && (pattern.cues.is_empty() || contains_any(&text, &pattern.cues))
            })
        })
    }
}

/// The skill that `path` is in, even if its SKILL.md is yet to be saved, or else `path` itself.
fn unit_around(path: &Path) -> &Path {
    let own = path.parent().filter(|_| is_skill_file(&tree_path(path)));
    own.or_else(|| skill_holding(path)).unwrap_or(path)
}

/// The folder of the skill that a file is in, which the file then stands for.
pub fn skill_holding(file: &Path) -> Option<&Path> {
    let names = |folder: &Path| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    file.ancestors()
        .skip(1)
        .take(limits::SKILL_LEVELS)
        .find(|folder| names(folder).any(|name| is_skill_file(&name.to_string_lossy())))
}

/// Outside a client's library a skill is about to ship, with all that its folder holds.
pub fn set_aside_installed(tree: &mut Tree, root: &Path) {
    let machine = LazyCell::new(|| Machine::with_roots(None).ok());
    let is_installed =
        |path: &str| machine.as_ref().is_some_and(|machine| machine.library_of(&root.join(path)).is_some());
    tree.set_aside_generated(Keeper::User, is_installed);
}
