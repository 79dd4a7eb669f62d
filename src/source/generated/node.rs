//! What a `package.json` accounts for in the `node_modules` beside it, as npm, pnpm, Yarn and Bun lay that out.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Dependencies;
use crate::source::{Entry, EntryKind, Resolved, Tree};
use crate::text::paths;

pub const FOLDER: &str = "node_modules";
const MANIFEST: &str = "package.json";
const LOCKS: &[&str] =
    &["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"];
const NEEDS: &[&str] = &["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
/// What the installers note of their own work, which they rewrite on each run.
const RECORDS: &[&str] = &[
    ".modules.yaml",
    ".package-lock.json",
    ".pnpm-workspace-state.json",
    ".pnpm-workspace-state-v1.json",
    ".pnpm/lock.yaml",
    ".yarn-integrity",
    ".yarn-state.yml",
];
/// The starts of a version that says that the package comes with the skill, and from no registry.
const LOCAL_SOURCES: &[&str] = &["file:", "link:", "portal:", "workspace:", ".", "/", "~/"];

/// The commands of each package, by its folder.
type Packages = BTreeMap<String, Vec<String>>;

/// Whether it is one of the scripts that pnpm, and on Windows npm, writes in place of a link to a command.
pub fn is_shim(tree: &Tree, entry: &Entry) -> bool {
    let finds_own_folder = || {
        let start = String::from_utf8_lossy(&tree.first_bytes(entry)).into_owned();
        start.contains("basedir=") || start.contains("%~dp0")
    };
    paths::strip_tail(paths::parent(&entry.path), "node_modules/.bin").is_some() && finds_own_folder()
}

/// Whether `path` is what an installer notes of its own work.
pub fn is_record(path: &str) -> bool {
    path.split_once("node_modules/").is_some_and(|(_, inner)| RECORDS.contains(&inner))
}

pub fn find(tree: &Tree) -> Vec<Dependencies> {
    let manifests = tree.entries().iter().filter_map(|entry| paths::strip_tail(&entry.path, MANIFEST));
    let homes = manifests.filter(|home| !home.split('/').any(|part| part == FOLDER));
    homes.filter(|home| tree.is_folder(&paths::join(home, FOLDER))).map(|home| installed(tree, home)).collect()
}

fn installed(tree: &Tree, home: &str) -> Dependencies {
    let (folder, accounted) = (paths::join(home, FOLDER), accounted_for(tree, home));
    let commands: BTreeSet<&str> = accounted.values().flatten().map(String::as_str).collect();
    let mut packages: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for entry in tree.under(&folder).iter() {
        if is_record(&entry.path) {
            continue;
        }
        let package = package_of(&entry.path).filter(|package| accounted.contains_key(*package));
        let is_command = || commands.contains(paths::stem(&entry.path)) && is_shim(tree, entry);
        let owner = package.or_else(|| (leads_into(tree, entry, &accounted) || is_command()).then_some(&entry.path));
        if let Some(name) = owner.and_then(|owner| paths::below(&folder, owner)) {
            packages.entry(name.to_owned()).or_default().push(entry.path.clone());
        }
    }
    let mut locks = tree.present(home, LOCKS);
    if locks.is_empty() {
        locks.push(paths::join(home, MANIFEST));
    }
    Dependencies { folder, packages, locks, manifests: vec![paths::join(home, MANIFEST)], may_have_shipped: false }
}

fn json(tree: &Tree, path: &str) -> Value {
    tree.text(path).and_then(|text| serde_json::from_str(text.as_str()).ok()).unwrap_or_default()
}

/// The packages that the manifest in `home` needs, that those need in turn, or that npm's lock lists.
fn accounted_for(tree: &Tree, home: &str) -> Packages {
    let (folder, manifest) = (paths::join(home, FOLDER), json(tree, &paths::join(home, MANIFEST)));
    let shipped: BTreeSet<String> = needs(&manifest)
        .filter(|need| is_shipped(&manifest, need))
        .map(|(name, _)| paths::join(&folder, name))
        .collect();
    let mut pending: Vec<String> = needs(&manifest).filter_map(|(name, _)| locate(tree, home, name)).collect();
    for lock in tree.present(home, &LOCKS[..2]) {
        let lock = json(tree, &lock);
        for (path, package) in lock["packages"].as_object().into_iter().flatten() {
            let is_local = package["inBundle"] == true || package["resolved"].as_str().is_some_and(is_local_source);
            if !is_local {
                pending.push(paths::join(home, path));
            }
        }
    }
    let mut accounted = Packages::new();
    while let Some(package) = pending.pop() {
        if !paths::within(&folder, &package) || shipped.contains(&package) || accounted.contains_key(&package) {
            continue;
        }
        let manifest = json(tree, &paths::join(&package, MANIFEST));
        if manifest.is_object() {
            let for_use = needs(&manifest).filter(|(name, _)| !is_only_for_development(&manifest, name));
            pending.extend(for_use.filter_map(|(name, _)| locate(tree, &package, name)));
            let named = manifest["bin"].as_object().map(|commands| commands.keys().cloned().collect());
            let commands = named.unwrap_or_else(|| vec![paths::name(&package).to_owned()]);
            accounted.insert(package, commands);
        }
    }
    accounted
}

/// Each package's name, and the version or source that is asked for.
fn needs(manifest: &Value) -> impl Iterator<Item = (&str, &str)> {
    let all = NEEDS.iter().filter_map(|key| manifest[key].as_object()).flatten();
    all.map(|(name, version)| (name.as_str(), version.as_str().unwrap_or_default()))
}

/// What a package is developed with is not installed with it.
fn is_only_for_development(manifest: &Value, name: &str) -> bool {
    NEEDS.iter().all(|key| *key == "devDependencies" || manifest[key].get(name).is_none())
}

fn is_local_source(source: &str) -> bool {
    LOCAL_SOURCES.iter().any(|start| source.starts_with(start))
}

fn is_shipped(manifest: &Value, &(name, version): &(&str, &str)) -> bool {
    let is_bundled =
        |list: &Value| *list == true || list.as_array().is_some_and(|list| list.iter().any(|it| it == name));
    is_local_source(version)
        || is_bundled(&manifest["bundleDependencies"])
        || is_bundled(&manifest["bundledDependencies"])
}

/// The real folder in which Node finds the package `name`, from the folder `from`.
fn locate(tree: &Tree, from: &str, name: &str) -> Option<String> {
    paths::ancestors(from).find_map(|above| {
        match tree.resolve(&paths::join(&paths::join(above, FOLDER), name), &mut |_| {}) {
            Resolved::Folder(folder) => Some(folder),
            _ => None,
        }
    })
}

/// The folder of the innermost package that holds `path`.
fn package_of(path: &str) -> Option<&str> {
    paths::ancestors(path).skip(1).find(|folder| {
        let above = paths::parent(folder);
        let is_scoped = paths::name(above).starts_with('@') && paths::name(paths::parent(above)) == FOLDER;
        is_scoped || paths::name(above) == FOLDER
    })
}

/// Whether the entry is an installer's link to one of the packages, or to a command of one.
fn leads_into(tree: &Tree, entry: &Entry, packages: &Packages) -> bool {
    if !matches!(entry.kind, EntryKind::Link(_)) {
        return false;
    }
    match tree.resolve(&entry.path, &mut |_| {}) {
        Resolved::Entry(target) => package_of(&target.path).is_some_and(|package| packages.contains_key(package)),
        Resolved::Folder(folder) => packages.contains_key(&folder),
        _ => false,
    }
}
