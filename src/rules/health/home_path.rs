use super::maintained::is_loaded;
use crate::catalog::clients;
use crate::extract::prose;
use crate::facts::Stance;
use crate::finding::{Category, Change, Fix, Tier};
use crate::limits;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::Language;
use crate::syntax::markdown::BlockKind;
use crate::text::{Span, contains_any, paths, regex};
use crate::unit::File;

pub const RULE: Rule = Rule {
    id: "home-path",
    category: Category::Health,
    tier: Tier::Should,
    summary: "A path leads into one person's home folder.",
    why: "It works only on its author's machine. It is a SHOULD in a unit's entry, its settings and the scripts that \
        it runs, and wherever it leads to the unit's own files. In other documents it is a COULD. Stand-ins such as \
        `/Users/you`, the accounts of containers and CI, examples and comments are left alone.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some(("Read `/Users/mkovacs/Documents/style.md` first.", "Read `/Users/you/Documents/style.md` first.")),
};

#[rustfmt::skip]
const STAND_INS: &[&str] = &[
    "you", "me", "myself", "name", "someone", "somebody", "person", "foo", "bar", "baz", "xxx", "xyz", "abc", "example",
    "sample", "demo", "dev", "developer", "project", "first", "firstname", "account", "login", "alice", "bob", "carol",
    "dave", "eve", "john", "jane", "joe", "jdoe", "johndoe", "janedoe", "jsmith", "john.doe", "jane.doe", "victim",
    "target", "suspect", "attacker", "analyst",
];
/// Accounts that are the same on every machine, image or service that has them.
#[rustfmt::skip]
const SHARED_ACCOUNTS: &[&str] = &[
    "shared", "public", "default", "all", "guest", "admin", "administrator", "root", "runner", "runneradmin", "ubuntu",
    "debian", "centos", "fedora", "kali", "pi", "vagrant", "vscode", "node", "codespace", "coder", "gitpod", "jovyan",
    "linuxbrew", "circleci", "travis", "jenkins", "gitlab-runner", "buildkite-agent", "distiller", "vsts", "docker",
    "app", "deploy", "git", "www", "site", "agent", "claude", "codex", "oai", "sandbox", "nonroot", "builder", "build",
    "worker", "work", "workspace", "opc", "hadoop", "oracle", "postgres", "frappe",
];
/// Where a person keeps their work. Under `/home`, anything else may well be a server's.
#[rustfmt::skip]
const PERSONAL_FOLDERS: &[&str] = &[
    "documents", "desktop", "downloads", "dropbox", "onedrive", "code", "coding", "projects", "project", "dev",
    "development", "src", "repos", "repo", "git", "github", "work", "workspace", "workspaces", ".nvm", ".pyenv",
];

/// These introduce a path that is only shown.
const EXAMPLE_CUES: &[&str] =
    &["e.g.", "example", "such as", " like ", "never", "avoid", "don't", "not ", "instead of", "bad", "wrong", "❌"];

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for file in subject.maintained_files().filter(|file| file.reached && !subject.is_sample(file)) {
        let source = file.source();
        if !contains_any(source, &["/Users/", "/home/", "\\Users\\"]) {
            continue;
        }
        let homes = regex!(concat!(
            r"(?:(?:(?-u:\b)[A-Za-z]:[/\\]+|/mnt/[a-z]/|/c/|/)Users|/home)",
            r"[/\\]+([A-Za-z][A-Za-z0-9._-]+)", // The account.
            r"[/\\]+([A-Za-z0-9._@/\\-]+)",     // The path below it.
        ));
        for found in homes.captures_iter(source).take(limits::FINDINGS_PER_RULE) {
            let (written, account) = (found[0].trim_end_matches(['.', '\\']), found[1].to_lowercase());
            let span = found.get_match().start()..found.get_match().start() + written.len();
            let rest = found[2].trim_end_matches(['.', '\\', '/']).replace("\\\\", "/").replace('\\', "/");
            if is_nobodys(&account) || !starts_a_path(source, &span) || is_only_shown(file, &span) {
                continue;
            }
            let own = own_part(subject, &rest);
            if written.starts_with("/home") && own.is_none() && !is_personal(&rest) {
                continue;
            }
            let is_acted_on = is_loaded(file) || file.is_script();
            let tier = if is_acted_on || own.is_some() { Tier::Should } else { Tier::Could };
            let advice = match own {
                Some("") => "Refer to the skill's folder, wherever it is installed.".to_owned(),
                Some(own) => format!("Refer to `{own}` from the skill's folder."),
                None => "Use a path from the project, the plugin or `~`, or ask the user for it.".to_owned(),
            };
            let message = format!("uses `{written}`, which is in one person's home folder");
            let fix = own.and_then(|own| relocation(subject, file, &span, own));
            out.push(Draft::new(tier, file, span, message, advice).about(&format!("~{account}")).fixed_by(fix));
        }
    }
}

/// Whether a path from a home folder leads to a person's work, or to their agent's files.
fn is_personal(path: &str) -> bool {
    let top = path.split('/').next().unwrap_or_default().to_lowercase();
    PERSONAL_FOLDERS.contains(&top.as_str()) || clients::folders_at_home().any(|folder| paths::within(folder, path))
}

fn is_nobodys(account: &str) -> bool {
    STAND_INS.contains(&account)
        || SHARED_ACCOUNTS.contains(&account)
        || contains_any(account, &["user", "your", "test", "name", "example", "svc", "service"])
}

/// Not the middle of an address or of a longer path.
fn starts_a_path(source: &str, span: &Span) -> bool {
    let before = &source[..span.start];
    before.trim_end_matches('/').ends_with("file:")
        || !before.ends_with(|c: char| c.is_alphanumeric() || "/.:})>~*_".contains(c))
}

/// In a comment, an example, a program's output, or a warning against such paths.
fn is_only_shown(file: &File, span: &Span) -> bool {
    let source = file.source();
    let line = file.text.line_at(span.start).1;
    let start = source.ceil_char_boundary(line.start.max(span.start.saturating_sub(limits::FRAMING_BYTES)));
    let before = source[start..span.start].to_lowercase();
    let is_comment =
        ["#", "//", "*"].iter().any(|mark| before.trim_start().starts_with(mark)) && !before.starts_with("#!");
    let is_example = |text: &str| contains_any(text, EXAMPLE_CUES);
    let Some((document, block)) = file.document.as_ref().and_then(|all| Some((all, all.block_at(span.start)?))) else {
        return is_comment || is_example(&before);
    };
    let is_printed = |label: &str| {
        let lead = block.lead.map(|lead| &document.blocks[lead].span).filter(|lead| lead.len() < limits::FRAMING_BYTES);
        let lead = lead.map(|lead| source[lead.clone()].to_lowercase()).unwrap_or_default();
        is_comment
            || is_example(&lead)
            || lead.contains("output")
            || !label.is_empty() && Language::named(label).is_none()
    };
    is_example(&before)
        || matches!(&block.kind, BlockKind::Fence(label) if is_printed(label))
        || prose::introduced_as(source, document, block) != Stance::Does
}

/// The part of `rest` below a folder of the skill's name, if the skill has it.
fn own_part<'r>(subject: &Subject<'_>, rest: &'r str) -> Option<&'r str> {
    let folder = subject.location.folder.as_deref().filter(|_| subject.location.is_skill())?;
    let above = paths::ancestors(rest).find(|above| paths::name(above) == folder)?;
    let own = paths::below(above, rest)?;
    let path = paths::join(&subject.location.dir, own);
    subject.unit.own_paths(subject.location).any(|known| paths::within(&path, known)).then_some(own)
}

/// Only Claude Code fills in the placeholder, and only in the entry.
fn relocation(subject: &Subject<'_>, file: &File, span: &Span, own: &str) -> Option<Fix> {
    let is_filled_in = file.path == subject.main().path && subject.location.dir.contains(".claude/");
    let path = paths::join("${CLAUDE_SKILL_DIR}", own);
    (is_filled_in && !file.source()[..span.start].ends_with([':', '/']))
        .then(|| Fix::new("Start the path at the skill's folder", &file.path, [Change::Replace(span.clone(), path)]))
}
