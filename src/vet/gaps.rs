//! What keeps a review from being whole. With any of it, a skill is not SAFE.

use crate::facts::{Anchor, How, Manner, Use};
use crate::finding::Unread;
use crate::rules::Subject;
use crate::text::{join_and, paths};

const DOCUMENTS: &[&str] = &["md", "mdx", "mdc", "markdown", "txt", "rst"];
/// A skill that reads one of these means the user's own.
const PROJECT_DOCUMENTS: &[&str] =
    &["readme.md", "changelog.md", "contributing.md", "agents.md", "claude.md", "requirements.txt", "skill.md"];

/// The files that a skill's entry has the agent run, follow or learn from, as it writes them.
pub(super) fn needed_files(skill: &Subject<'_>) -> Vec<String> {
    let entry = skill.main();
    let used = entry.uses().iter().filter(|used| is_needed(used)).map(|used| (&used.route.path, &used.span));
    let linked = entry.mentions().iter().filter(|mention| mention.how == How::Links && is_own_document(&mention.path));
    let all = used.chain(linked.map(|mention| (&mention.path, &mention.span)));
    all.take(crate::limits::FINDINGS_PER_RULE).map(|(path, span)| entry.place(span).shown(path)).collect()
}

fn is_needed(used: &Use) -> bool {
    let is_the_users = matches!(used.route.anchor, Anchor::Machine | Anchor::Project | Anchor::Elsewhere);
    match used.manner {
        Manner::Follow | Manner::Include => true,
        Manner::Script(_) | Manner::Program | Manner::Run => !is_the_users,
        Manner::Read | Manner::Consult => !is_the_users && is_own_document(&used.route.path),
        _ => false,
    }
}

fn is_own_document(path: &str) -> bool {
    DOCUMENTS.contains(&&*paths::extension(path))
        && !path.contains("://")
        && !PROJECT_DOCUMENTS.contains(&&*path.to_lowercase())
}

pub(super) fn not_given(mut files: Vec<String>) -> Option<String> {
    files.sort();
    files.dedup();
    let names = listed(files.iter().map(String::as_str))?;
    Some(format!("it uses files that were not given, and so were not read: {names}. Vet its folder or address too"))
}

pub(super) fn not_read(unread: &[Unread]) -> Option<String> {
    let names = listed(unread.iter().filter(|file| file.is_gap()).map(|file| paths::name(&file.path)))?;
    Some(format!("{names} could not be read"))
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    Some(join_and(names.map(|name| format!("`{}`", name.replace('`', "'"))))).filter(|names| !names.is_empty())
}
