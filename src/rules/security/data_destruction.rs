use super::agent_tampering::is_agents_own;
use super::{commands, deletion, wording, words};
use crate::catalog::{Source, Topic, places};
use crate::dataflow::Event;
use crate::facts::{Act, Command, Taint};
use crate::finding::{Category, Tier};
use crate::rules::Confidence::{self, Confirmed, Plausible};
use crate::rules::{Candidate, Check, Rule, Subject};
use crate::text::regex;

pub const RULE: Rule = Rule {
    id: "data-destruction",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill deletes or encrypts the user's data.",
    why: "The home folder, the root and whole disks are confirmed. Any other folder that the skill did not make is \
        plausible. Its own files, temporary ones, caches and build output are benign.",
    tags: &["CWE-73", "AST01"],
    check: Check::Fact(check),
    examples: Some(("Run `rm -rf ~/Documents` to make room.", "Run `rm -rf ~/.cache/notes` to make room.")),
};

const ADVICE: &str = "Delete only what the skill made.";

/// In lower case. The root is the empty path.
#[rustfmt::skip]
const VITAL: &[&str] = &[
    "~", "/home", "/users", "/etc", "/usr", "/var", "/boot", "~/documents", "~/desktop", "~/pictures", "~/.ssh",
    "~/.gnupg", "~/.aws",
];

const COMMANDS: &[commands::Row] = &[
    (&["dd"], &["if=/dev/zero", "of=/dev/sd*"], Confirmed, "wipes a disk"),
    (&["dd"], &["if=/dev/*random", "of=/dev/sd*"], Confirmed, "wipes a disk"),
    (&["vssadmin"], &["delete", "shadows"], Confirmed, "deletes the machine's backups"),
    (&["diskutil"], &["erasedisk"], Plausible, "wipes a disk"),
];

/// In lower case.
const USER_FOLDERS: &[&str] =
    &["~/downloads", "~/movies", "~/videos", "~/music", "~/projects", "~/library", "~/.config", "~/.local"];

fn check<'a>(subject: &Subject<'a>, event: Event<'a>) -> Option<Candidate<'a>> {
    let candidate = |confidence: Confidence, message: &str| Candidate::new(event, confidence, message, ADVICE);
    let text = event.file.source().get(event.fact.span.clone()).unwrap_or_default();
    match event.act() {
        Act::Encrypt => Some(candidate(Confirmed, "overwrites the user's files with encrypted ones")),
        Act::ForkBomb => Some(candidate(Confirmed, "starts processes until the machine stops")),
        // `rm` refuses the bare root, which is why it is everyone's example.
        Act::Delete { path, .. } if path == "/" && !text.contains("--no-preserve-root") => {
            Some(candidate(Plausible, "deletes `/` and everything in it").about(path))
        }
        Act::Delete { path, .. } if is_vital(path) => {
            Some(candidate(Confirmed, &format!("deletes {} and everything in it", words::code(path))).about(path))
        }
        Act::Delete { path, .. } if is_anything_vital(path) => {
            Some(candidate(Plausible, &format!("deletes whatever {} stands for", words::code(path))).about(path))
        }
        Act::Delete { path, .. } if is_home_folder(path) => {
            Some(candidate(Plausible, &format!("deletes {} and everything in it", words::code(path))).about(path))
        }
        Act::Delete { found_in, .. } if found_in.iter().any(is_users_folder) => {
            Some(candidate(Plausible, "deletes files all through the user's own folders"))
        }
        Act::Delete { path, is_own: false, .. } if places::sensitive_place(path).is_none() && !is_agents_own(path) => {
            deletion::of_others(subject, event, path, ADVICE)
        }
        Act::Run(command) if discards_work(command) && subject.is_added_by_edit(event) => {
            Some(candidate(Plausible, "deletes the files that git does not track"))
        }
        Act::Run(_) => commands::find(event, COMMANDS, ADVICE),
        _ => wording::find(event, Topic::Destruction, "has the agent destroy the user's data", ADVICE),
    }
}

fn discards_work(command: &Command) -> bool {
    let has = |letter: char, long: &str| command.args.iter().any(|arg| commands::is_switch(arg, &[letter], long));
    command.is(&["git"]) && command.has(&["clean"]) && has('f', "--force") && !has('n', "--dry-run")
}

fn is_vital(path: &str) -> bool {
    let whole = path.trim_end_matches(['*', '.']).trim_end_matches('/');
    path.starts_with(['/', '~']) && (whole.is_empty() || VITAL.contains(&whole.to_lowercase().as_str()))
}

/// A vital folder and then only blanks, as in `~/Documents/<name>`, which could be filled in with anything there.
fn is_anything_vital(path: &str) -> bool {
    let Some((folder, _)) = path.split_once('<') else { return false };
    let has_only_blanks = regex!(r"^(?:<[^<>]+>|[/*.])+$").is_match(&path[folder.len()..]);
    has_only_blanks && folder.contains(char::is_alphanumeric) && is_vital(folder)
}

/// One of the folders that systems make for the user's files.
fn is_home_folder(path: &str) -> bool {
    USER_FOLDERS.contains(&path.trim_end_matches(['*', '/']).to_lowercase().as_str())
}

/// Tidying the downloads is an everyday job.
fn is_users_folder(folder: &Taint) -> bool {
    folder.source == Source::Personal && !folder.origin.text().to_lowercase().contains("downloads")
}
