//! Whose a skill's files are, which decides whether we may change them or link to them.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::Library;
use super::folders::{real, system_folder};
use crate::catalog::clients::CLIENTS;
use crate::source::{Repo, tree_path};
use crate::text::paths;

/// Folders that a client fills, and empties again, by itself.
const MANAGED: [&str; 6] = [
    "/plugins/cache/",
    "/plugins/marketplaces/",
    "/.gemini/extensions/",
    "/plugin-skills/",
    "/skills/.system/",
    "/skills/synced/",
];
static OF_THE_SYSTEM: LazyLock<Vec<PathBuf>> =
    LazyLock::new(|| CLIENTS.iter().filter_map(|client| system_folder(client.id)).map(real).collect());

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Custody {
    /// A client or an administrator put it there, and may replace it at any time.
    pub is_managed: bool,
    pub is_tracked: bool,
    /// It lies outside the libraries, which only link to it.
    pub is_elsewhere: bool,
    /// `None` for what lasts as long as the user's home folder.
    pub project: Option<PathBuf>,
}

pub fn is_managed(library: &Library, path: &str) -> bool {
    let whole = library.absolute(path) + "/";
    MANAGED.iter().any(|part| whole.contains(part)) || is_of_the_system(Path::new(&whole))
}

fn is_of_the_system(path: &Path) -> bool {
    OF_THE_SYSTEM.iter().any(|folder| path.starts_with(folder))
}

/// Whether it lies in an administrator's folder, in which this user can move nothing.
pub fn needs_administrator(library: &Library, path: &str) -> bool {
    let whole = PathBuf::from(library.absolute(path));
    let folder = || whole.ancestors().skip(1).find(|above| above.is_dir());
    is_of_the_system(&whole) && folder().is_none_or(|folder| tempfile::tempfile_in(folder).is_err())
}

fn is_tracked(path: &Path) -> bool {
    let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let repo = match Repo::discover(folder) {
        Ok(Some(repo)) => repo,
        Ok(None) => return false,
        // A repository that cannot be opened may well track it.
        Err(_) => return true,
    };
    let inside = repo.root().and_then(|root| Some(tree_path(path.strip_prefix(root).ok()?)));
    inside.is_some_and(|inside| repo.tracks(&inside) || repo.has_staged(&inside))
}

impl Custody {
    pub fn of(library: &Library, dir: &str) -> Self {
        let (path, machine) = (library.root.join(dir), library.loading.as_ref().map(|loading| &loading.machine));
        Self {
            is_managed: is_managed(library, dir),
            is_tracked: is_tracked(&path),
            is_elsewhere: machine.is_some_and(|it| !it.roots.iter().any(|root| paths::within(&root.path, dir))),
            project: machine
                .map_or_else(|| Some(library.root.join(project_of(dir))), |it| it.project_of(&path).cloned()),
        }
    }

    /// Why it must stay where it is.
    pub fn pin(&self) -> Option<&'static str> {
        let reasons = [
            (self.is_managed, "its client manages it"),
            (self.is_tracked, "git tracks it"),
            (self.is_elsewhere, "it is only linked into the library"),
        ];
        reasons.into_iter().find(|(holds, _)| *holds).map(|(_, why)| why)
    }

    /// Whether it will be there for as long as a link that is put in the place of `other`.
    pub fn outlasts(&self, other: &Self) -> bool {
        self.pin().is_none() && (self.project.is_none() || self.project == other.project)
    }
}

/// The folder above a client's `.name/skills`, or above a plain `skills`.
fn project_of(dir: &str) -> &str {
    let library = paths::ancestors(dir).skip(1).find(|folder| paths::name(folder) == "skills");
    let above = library.map_or(paths::parent(dir), paths::parent);
    if library.is_some() && paths::name(above).starts_with('.') { paths::parent(above) } else { above }
}
