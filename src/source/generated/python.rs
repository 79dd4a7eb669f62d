//! Python's virtual environments, and the bytecode that it caches.

use std::collections::{BTreeMap, BTreeSet};

use super::{Dependencies, is_cache_file};
use crate::source::{Entry, Tree};
use crate::text::paths;

/// The file that makes a folder a virtual environment.
pub const MARK: &str = "pyvenv.cfg";
const LOCKS: &[&str] = &["uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pylock.toml", "requirements.txt"];
const MANIFESTS: &[&str] = &["pyproject.toml", "Pipfile", "setup.py"];
/// What `venv`, virtualenv and uv put at the top of an environment, and among its packages.
const FRAME: &[&str] = &[MARK, ".gitignore", ".lock", "CACHEDIR.TAG", "lib64"];
const START_UP: &[&str] = &["_virtualenv.pth", "_virtualenv.py"];
/// The stems of what they put among its commands, beside the interpreter.
const COMMANDS: &[&str] = &["activate", "activate_this", "deactivate", "pydoc"];

pub fn find(tree: &Tree) -> Vec<Dependencies> {
    let folders = tree.entries().iter().filter_map(|entry| paths::strip_tail(&entry.path, MARK));
    folders.filter(|folder| !folder.is_empty()).map(|folder| environment(tree, folder)).collect()
}

/// What the installers' records and the skill's requirements account for, and the environment's own frame.
fn environment(tree: &Tree, folder: &str) -> Dependencies {
    let (home, entries) = (paths::parent(folder), tree.under(folder));
    let mut owners: BTreeMap<String, &str> = BTreeMap::new();
    let mut unrecorded = required(tree, home);
    let mut recorded = BTreeSet::new();
    for entry in entries.iter() {
        let Some((site, about)) = in_site(&entry.path).filter(|(_, top)| top.ends_with("-info")) else { continue };
        if paths::name(&entry.path) != "RECORD" {
            unrecorded.insert(project_of(about));
            continue;
        }
        recorded.insert(project_of(about));
        for line in tree.text(&entry.path).unwrap_or_default().as_str().lines() {
            // A line is a path, a hash and a size, and only the path may hold a comma.
            let listed = line.rsplitn(3, ',').last().unwrap_or_default().trim_matches('"');
            owners.extend(paths::resolve(site, listed).map(|path| (path, about)));
        }
    }
    unrecorded.retain(|project| !recorded.contains(project));

    let mut packages: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for Entry { path, .. } in entries.iter().filter(|entry| !is_cache_file(&entry.path)) {
        let inner = paths::below(folder, path).unwrap_or_default();
        let by_name = || in_site(path).map(|(_, top)| project_of(top)).filter(|project| unrecorded.contains(project));
        let package = owners.get(path).map(|about| project_of(about)).or_else(by_name);
        if let Some(package) = package.or_else(|| is_frame(inner).then(|| inner.to_owned())) {
            packages.entry(package).or_default().push(path.clone());
        }
    }
    let (mut locks, manifests) = (tree.present(home, LOCKS), tree.present(home, MANIFESTS));
    if locks.is_empty() {
        locks.clone_from(&manifests);
    }
    Dependencies { folder: folder.to_owned(), packages, may_have_shipped: locks.is_empty(), locks, manifests }
}

/// The `site-packages` folder that holds `path`, and the name in that folder which leads to it.
fn in_site(path: &str) -> Option<(&str, &str)> {
    let (_, inner) = path.split_once("/site-packages/")?;
    Some((&path[..path.len() - inner.len() - 1], inner.split('/').next()?))
}

/// `six` for `six.py` and for `Six-1.16.0.dist-info`.
fn project_of(name: &str) -> String {
    let is_about = name.ends_with("-info");
    let project = name.split(if is_about { '-' } else { '.' }).next().unwrap_or_default();
    project.to_lowercase().replace('.', "_")
}

fn required(tree: &Tree, home: &str) -> BTreeSet<String> {
    let text = tree.text(&paths::join(home, "requirements.txt")).unwrap_or_default();
    let names =
        text.as_str().lines().filter_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).next());
    names.filter(|name| !name.is_empty()).map(|name| name.to_lowercase().replace('-', "_")).collect()
}

/// `inner` is a path from the environment's folder.
fn is_frame(inner: &str) -> bool {
    let name = paths::name(inner).to_lowercase();
    let version = name.trim_end_matches(".exe").strip_prefix("python").map(|rest| rest.trim_end_matches(['t', 'w']));
    let is_interpreter = version.is_some_and(|version| version.chars().all(|c| c.is_ascii_digit() || c == '.'));
    match paths::parent(inner) {
        "" => FRAME.contains(&inner),
        "bin" | "Scripts" => is_interpreter || COMMANDS.contains(&paths::stem(&name)),
        folder => paths::name(folder) == "site-packages" && START_UP.contains(&name.as_str()),
    }
}

/// Whether it is bytecode as Python caches it: for a source beside it, against which Python checks it by time.
pub fn is_cached_bytecode(tree: &Tree, entry: &Entry) -> bool {
    if !entry.path.ends_with(".pyc") || !is_cache_file(&entry.path) {
        return false;
    }
    let module = paths::name(&entry.path).split('.').next().unwrap_or_default();
    let source = paths::join(paths::parent(paths::parent(&entry.path)), &format!("{module}.py"));
    // With this flag Python goes by a hash, and may be told not even to check that.
    let is_by_hash = matches!(tree.first_bytes(entry)[..], [_, _, b'\r', b'\n', 1 | 3, 0, 0, 0, ..]);
    tree.listed_entry(&source).is_some() && !is_by_hash
}
