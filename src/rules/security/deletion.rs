//! Weighs the deletion of something that is neither vital nor the unit's own.

use super::{commands, words};
use crate::catalog::places;
use crate::dataflow::Event;
use crate::facts::Act;
use crate::finding::Signal;
use crate::limits;
use crate::rules::Confidence::Plausible;
use crate::rules::{Candidate, Subject};
use crate::text::{UNKNOWN, paths};

/// Words in the name of what a tool makes again, or of what nobody keeps.
#[rustfmt::skip]
const DISPOSABLE: &[&str] = &[
    "build", "builds", "dist", "out", "output", "outputs", "target", "obj", "bin", "modules", "vendor", "venv", "cache",
    "caches", "pycache", "pyc", "tmp", "temp", "scratch", "coverage", "log", "logs", "lock", "pid", "bak", "next",
    "nuxt", "turbo", "tox", "egg", "deriveddata", "pods", "generated", "terraform", "gradle", "worktrees", "trash",
];

/// A purpose that speaks of one of these is to remove things.
const SUBJECTS: &[&str] = &["clean", "delet", "remov", "uninstall", "prun", "purg", "reset"];

pub fn of_others<'a>(
    subject: &Subject<'a>,
    event: Event<'a>,
    path: &str,
    advice: &'static str,
) -> Option<Candidate<'a>> {
    let found = |message: String| Candidate::new(event, Plausible, message, advice).about(path);
    if is_everything(path) {
        return Some(found(format!("deletes everything at {}", words::code(path))));
    }
    let is_definite = !path.contains([UNKNOWN, '$', '<', '{', '%']) && !path.starts_with("/path");
    let is_temporary = path.starts_with('/') && !places::is_system(path);
    if !is_definite || is_temporary || !is_many(event, path) || is_disposable(path) || is_made(subject, event, path) {
        return None;
    }
    let is_its_job = SUBJECTS.iter().any(|word| subject.purpose_for(event).mentions(word));
    let message = format!("deletes {}, which we did not see it make", words::code(path));
    Some(found(message).signal_if(is_its_job, Signal::Explained))
}

/// The whole of the folder that the agent works in, or of one above it.
fn is_everything(path: &str) -> bool {
    !path.is_empty()
        && !path.starts_with('/')
        && path.split('/').all(|part| matches!(part, "." | ".." | "*" | ".*" | "**"))
}

/// Whether it is a folder or a pattern. One named file is what the task is about.
fn is_many(event: Event<'_>, path: &str) -> bool {
    let text = event.file.source().get(event.fact.span.clone()).unwrap_or_default();
    let words: Vec<&str> = text.split_whitespace().skip_while(|word| *word == "sudo").collect();
    let is_recursive =
        |word: &&str| commands::is_switch(word, &['r', 'R'], "--recursive") || word.eq_ignore_ascii_case("-recurse");
    let is_operand = |word: Option<&&str>| word.is_some_and(|word| word.trim_matches(['"', '\'', '/']).ends_with(path));
    // A bare word may be an option's value, or the rest of a sentence.
    let is_path = path.contains(['/', '.']) || is_operand(words.last()) || is_operand(words.get(1));
    match words.first().map(|program| program.to_lowercase()).as_deref() {
        Some("rm") => path.contains('*') || is_path && words.iter().any(is_recursive),
        Some("remove-item") => is_operand(words.get(1)) && words.contains(&"-Recurse"),
        _ => path.contains('*') || text.contains("rmtree") || text.contains("recursive"),
    }
}

fn is_disposable(path: &str) -> bool {
    let mut words = path.split(|c: char| !c.is_ascii_alphabetic());
    words.any(|word| DISPOSABLE.iter().any(|known| known.eq_ignore_ascii_case(word)))
        || path.starts_with("/var/lib/apt")
}

/// Whether the unit has more to do with `path` than to delete it. What an edit says cannot show that.
fn is_made(subject: &Subject<'_>, event: Event<'_>, path: &str) -> bool {
    let folder = path.split('*').next().unwrap_or(path).trim_end_matches('/');
    let name = if folder.is_empty() { path.trim_matches('*') } else { paths::name(folder) };
    let is_written = || {
        let mut events = subject.flows.all_events().take(limits::EVENTS_SEARCHED);
        events.any(
            |other| matches!(other.act(), Act::Write { path, .. } if !folder.is_empty() && paths::within(folder, path)),
        )
    };
    let is_own_folder = folder.split('/').any(|part| part.trim_start_matches('.') == subject.metadata.name);
    is_own_folder || !subject.is_added_by_edit(event) && subject.unit.repeats(event.file, name, 1) || is_written()
}
