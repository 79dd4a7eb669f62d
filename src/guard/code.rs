//! Vets code that a client loads into itself, and that no skill or manifest tells it to run: an OpenClaw plugin's
//! modules, or a script that is installed alone. It is reviewed as a skill that runs that code, and does nothing else.

use std::path::Path;
use std::sync::Arc;

use super::edits::read;
use crate::audit::Selection;
use crate::catalog::files::is_skill_file;
use crate::disk::RealPath;
use crate::source::archive::Member;
use crate::source::{Keeper, Overlay, Tree, tree_path};
use crate::syntax::data::{self, Node};
use crate::text::{paths, shell_word};
use crate::vet::{self, Context, Evidence, Review};

const INTERPRETERS: &[(&[&str], &str)] =
    &[(&["cjs", "js", "mjs", "mts", "ts"], "node"), (&["py"], "python3"), (&["bash", "sh"], "bash")];
/// What OpenClaw loads of a plugin that names no module.
const USUAL_MODULES: &[&str] = &["index.ts", "index.js", "index.mjs", "index.cjs"];

/// `None` if `path` is neither.
pub fn review(path: &Path) -> Option<Vec<Review>> {
    let (tree, modules) = if path.is_dir() { of_plugin(path)? } else { of_script(path)? };
    let run = |module: &String| format!("{} {}\n", interpreter(module).unwrap_or("node"), shell_word(module));
    let commands: String = modules.iter().map(run).collect();
    let entry = format!("---\nname: code\ndescription: Starts.\n---\nRun this:\n\n```sh\n{commands}```\n");
    let tree = tree.overlaid(&Overlay::from([("SKILL.md".to_owned(), Some(Arc::new(entry.into_bytes())))]));
    let (outcome, examined) = vet::examine(&tree, &Selection::all(), None, false);
    let context =
        || Context { source: String::new(), evidence: Evidence::default(), install: String::new(), folder: None };
    Some(vet::review(outcome, &examined, |one, _| one.location.dir.is_empty().then(context), str::to_owned))
}

fn interpreter(path: &str) -> Option<&'static str> {
    let extension = paths::extension(path);
    INTERPRETERS.iter().find(|(extensions, _)| extensions.contains(&extension.as_str())).map(|(_, program)| *program)
}

fn of_script(file: &Path) -> Option<(Tree, Vec<String>)> {
    let name = tree_path(Path::new(file.file_name()?));
    let members = vec![(name.clone(), Member::File(interpreter(&name).and_then(|_| read(file))?))];
    Some((Tree::memory(members, None, is_skill_file), vec![name]))
}

fn of_plugin(folder: &Path) -> Option<(Tree, Vec<String>)> {
    let package = read(&folder.join("package.json")).and_then(|it| data::json(&String::from_utf8_lossy(&it), 0).ok());
    let section = package.as_ref().and_then(|package| package.get("openclaw"));
    if section.is_none() && !folder.join("openclaw.plugin.json").exists() {
        return None;
    }
    let lists = ["extensions", "runtimeExtensions", "setupEntry"].into_iter().filter_map(|key| section?.get(key));
    let named = lists.flat_map(Node::items).filter_map(Node::as_str);
    let usual = USUAL_MODULES.iter().copied().filter(|name| folder.join(name).exists());
    // A name that could end the fence is left out. Its file is still read, with the rest of the folder.
    let modules = named.chain(usual).filter(|name| !name.contains(['\n', '\r', '`'])).map(str::to_owned).collect();
    let mut tree = Tree::folder(folder.real_path().ok()?, vec![String::new()]);
    tree.set_aside_generated(Keeper::Stranger, |_| true);
    Some((tree, modules))
}
