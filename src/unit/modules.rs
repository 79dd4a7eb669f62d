//! The modules that OpenClaw loads of a plugin. Its `package.json` names them, and not its manifest.

use std::collections::BTreeSet;

use crate::catalog::files::is_test_data;
use crate::source::{Resolved, Tree};
use crate::syntax::data::{self, Node};
use crate::text::paths;

pub const PACKAGE: &str = "package.json";
const LISTS: &[&str] = &["extensions", "runtimeExtensions", "setupEntry", "runtimeSetupEntry", "hooks"];
const ENDINGS: &[&str] = &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"];
const OTHER_SCRIPTS: &[&str] = &["bash", "ps1", "py", "sh"];
/// A package may name a module's source and ship it built, or name a build that is yet to be made.
const SOURCES_AND_BUILDS: &[&str] = &["src", "dist"];
/// What stands for a folder: the package's own, or a hook's.
const IN_A_FOLDER: &[&str] = &["index", "handler"];

/// The `openclaw` section of the package in `folder`.
pub fn section(tree: &Tree, folder: &str) -> Option<Node> {
    let bytes = tree.read_path(&paths::join(folder, PACKAGE))?.ok()?;
    memchr::memmem::find(&bytes, b"openclaw").or_else(|| memchr::memmem::find(&bytes, b"\\u"))?;
    let package = data::json(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'), 0).ok()?;
    package.get("openclaw").filter(|section| LISTS.iter().any(|key| section.get(key).is_some())).cloned()
}

/// Each file that may be loaded of the plugin in `folder`.
pub fn of_plugin(tree: &Tree, folder: &str) -> BTreeSet<String> {
    let section = section(tree, folder);
    let lists = LISTS.iter().filter_map(|key| section.as_ref()?.get(key));
    let named = lists.flat_map(Node::items).filter_map(Node::as_str);
    let mut modules = BTreeSet::new();
    for written in named.chain(["index"]) {
        let Some(inner) = paths::resolve("", &written.replace('\\', "/")) else { continue };
        for path in spellings(&inner).iter().map(|path| paths::join(folder, path)) {
            // A link that leads out is kept, to be reported as not read.
            if matches!(tree.resolve(&path, &mut |_| {}), Resolved::Entry(_) | Resolved::Outside) {
                modules.insert(path);
            }
        }
    }
    modules
}

/// All the code that comes with the plugin in `folder`, but for its tests and its skills' own.
pub fn shipped(tree: &Tree, folder: &str) -> Vec<String> {
    let (entries, start) = (tree.entries(), if folder.is_empty() { String::new() } else { format!("{folder}/") });
    let from_here = entries[entries.partition_point(|entry| entry.path < start)..].iter();
    let inside = from_here.map_while(|entry| Some((&entry.path, entry.path.strip_prefix(&start)?)));
    let is_code =
        |path: &str| path == PACKAGE || ENDINGS.iter().chain(OTHER_SCRIPTS).any(|it| paths::extension(path) == *it);
    let is_in_a_skill = |path: &str| {
        paths::ancestors(path).skip(1).any(|above| tree.listed_entry(&paths::join(above, "SKILL.md")).is_some())
    };
    let code = inside.filter(|(path, inner)| is_code(inner) && !is_test_data(inner) && !is_in_a_skill(path));
    code.map(|(path, _)| path.clone()).collect()
}

/// The files, from the plugin's folder, that the name of a module may stand for.
fn spellings(path: &str) -> Vec<String> {
    let stem = ENDINGS.iter().find_map(|ending| path.strip_suffix(ending)?.strip_suffix('.')).unwrap_or(path);
    let bare = SOURCES_AND_BUILDS.iter().find_map(|top| paths::below(top, stem)).unwrap_or(stem);
    let mut stems = vec![bare.to_owned()];
    stems.extend(SOURCES_AND_BUILDS.iter().map(|top| paths::join(top, bare)));
    stems.extend(IN_A_FOLDER.iter().map(|name| paths::join(path, name)));
    let files = stems.iter().flat_map(|stem| ENDINGS.iter().map(move |ending| format!("{stem}.{ending}")));
    files.chain([path.to_owned()]).collect()
}
