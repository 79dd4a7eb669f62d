//! The packages that are installed for a unit, and those of their files that are searched for harm.

use super::load::{Loader, Sources};
use super::{Layout, Location, Reach, Room, Unit};
use crate::catalog::signs_of_harm;
use crate::limits;
use crate::source::{Dependencies, EntryKind, Tree};
use crate::syntax::Language;
use crate::text::paths;

/// What a package is entered by, unless its manifest says otherwise.
const ENTRY_STEMS: &[&str] = &["index", "__init__", "__main__"];
const START_UP_FILES: &[&str] = &["sitecustomize.py", "usercustomize.py"];

/// The folders of dependencies that are a skill's own, or a plugin's and none of its skills'.
pub fn folders<'a>(tree: &'a Tree, layout: &'a Layout, unit: &'a Location) -> impl Iterator<Item = &'a Dependencies> {
    tree.generated().dependencies.iter().filter(|found| match layout.owner(&found.folder) {
        Some(skill) => skill.dir == unit.dir,
        None => paths::within(&unit.dir, &found.folder),
    })
}

/// The files in `folder` that are worth analysing, and that `unit` has not taken in.
pub fn suspects<'a>(tree: &Tree, folder: &'a Dependencies, unit: &Unit) -> Vec<&'a str> {
    let (mut suspects, mut others) = (Vec::new(), Vec::new());
    for (package, files) in &folder.packages {
        let name = paths::name(package);
        let is_imported = unit.files.iter().any(|file| file.is_script() && file.source().contains(name));
        let main = is_imported.then(|| main_file(tree, &paths::join(&folder.folder, package))).flatten();
        for path in files.iter().map(String::as_str).filter(|path| may_run(path)) {
            let is_entry = is_imported && (main.as_deref() == Some(path) || is_entry_of(name, path));
            if is_entry || starts_with_python(path) || has_sign_of_harm(tree, path) {
                suspects.push(path);
            } else if folder.may_have_shipped {
                others.push(path);
            }
        }
    }
    suspects.extend(others.into_iter().take(limits::SHIPPED_FILES_SEARCHED));
    suspects.retain(|path| !unit.files.iter().any(|file| file.path == *path));
    suspects
}

fn may_run(path: &str) -> bool {
    let is_code = Language::named(&paths::extension(path)).is_some_and(|language| language != Language::Other);
    let is_command = paths::name(paths::parent(path)) == "bin";
    is_code && !path.ends_with(".d.ts") || is_command || paths::name(path) == "package.json"
}

fn main_file(tree: &Tree, package: &str) -> Option<String> {
    let manifest = tree.read(tree.generated().entry(&paths::join(package, "package.json"))?).ok()?;
    paths::resolve(package, serde_json::from_slice::<serde_json::Value>(&manifest).ok()?["main"].as_str()?)
}

fn is_entry_of(package: &str, path: &str) -> bool {
    let (holder, stem) = (paths::name(paths::parent(path)), paths::stem(path));
    holder.eq_ignore_ascii_case(package) && ENTRY_STEMS.contains(&stem) || holder == "site-packages"
}

fn starts_with_python(path: &str) -> bool {
    path.ends_with(".pth") || START_UP_FILES.contains(&paths::name(path))
}

fn has_sign_of_harm(tree: &Tree, path: &str) -> bool {
    let bytes = tree.generated().entry(path).and_then(|entry| tree.read(entry).ok());
    bytes.is_some_and(|bytes| signs_of_harm::is_in(&String::from_utf8_lossy(&bytes)))
}

impl Unit {
    /// The unit's entry and the installed file at `path`. Each has a unit to itself, so none uses up another's limits.
    pub fn of_installed(sources: Sources<'_>, location: &Location, path: &str) -> Self {
        let mut loader = Loader::with_entry(sources, location, Room::Whole);
        if let Some(entry) = sources.tree.generated().entry(path).filter(|entry| entry.kind == EntryKind::File) {
            loader.take(entry, &Reach::Folder);
        }
        loader.unit
    }
}
