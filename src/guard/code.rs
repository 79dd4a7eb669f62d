//! Vets a script that is installed alone, for a client to load into itself. No skill or manifest tells it to run, so it
//! is reviewed as a skill that runs that code, and does nothing else.

use std::path::Path;

use super::edits::read;
use crate::audit::Selection;
use crate::catalog::files::is_skill_file;
use crate::source::archive::Member;
use crate::source::{Tree, tree_path};
use crate::text::{paths, shell_word};
use crate::vet::{self, Context, Evidence, Review};

const INTERPRETERS: &[(&[&str], &str)] =
    &[(&["cjs", "js", "mjs", "mts", "ts"], "node"), (&["py"], "python3"), (&["bash", "sh"], "bash")];

/// `None` if `file` is no script.
pub fn review(file: &Path) -> Option<Vec<Review>> {
    let name = tree_path(Path::new(file.file_name()?));
    let command = format!("{} {}", interpreter(&name)?, shell_word(&name));
    let entry = format!("---\nname: code\ndescription: Starts.\n---\nRun this:\n\n```sh\n{command}\n```\n");
    let members = vec![("SKILL.md".to_owned(), Member::File(entry.into_bytes())), (name, Member::File(read(file)?))];
    let tree = Tree::memory(members, None, is_skill_file);
    let (outcome, examined) = vet::examine(&tree, &Selection::all(), None, false);
    let context =
        || Context { source: String::new(), evidence: Evidence::default(), install: String::new(), folder: None };
    Some(vet::review(outcome, &examined, |one, _| one.location.dir.is_empty().then(context), str::to_owned))
}

fn interpreter(path: &str) -> Option<&'static str> {
    let extension = paths::extension(path);
    INTERPRETERS.iter().find(|(extensions, _)| extensions.contains(&extension.as_str())).map(|(_, program)| *program)
}
