use crate::finding::{Category, Change, Fix, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::{paths, shell_word};
use crate::unit::{File, UnitKind};

pub const RULE: Rule = Rule {
    id: "script-not-executable",
    category: Category::Health,
    tier: Tier::Must,
    summary: "A script is started by its path, and is not executable.",
    why: "The command ends in \"permission denied\", and a hook that fails so guards nothing. In a repository the mode \
        that git stores counts. It is a MUST when the change took the mode away, and otherwise a SHOULD. In a plain \
        folder with no executable file at all, which may be a copy that lost its modes, it is a COULD unless the \
        project's settings start the script. A script that the unit has made executable first is left alone.",
    tags: &[],
    check: Check::Unit(check),
    examples: None,
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for start in subject.unit.claims.starts.iter().filter(|start| !start.is_executable) {
        let file = &subject.unit.files[start.file];
        if !subject.is_maintained(file) || subject.is_for_copying(file) || sets_mode(subject, &start.path) {
            continue;
        }
        let is_lost = subject.was_executable(&start.path);
        // Prose leaves out the interpreter of a script that was never meant to be started so.
        if !is_lost && file.document.is_some() && lacks_interpreter(subject, &start.path) {
            continue;
        }
        let tier = match (is_lost, start.may_be_a_copy && subject.location.kind != UnitKind::Settings) {
            (true, _) => Tier::Must,
            (false, false) => Tier::Should,
            (false, true) => Tier::Could,
        };
        let (inner, word) = (paths::relative(&subject.location.home, &start.path), shell_word(&start.path));
        let state = if is_lost { "no longer" } else { "not" };
        let message = format!("starts `{inner}` by its path, and it is {state} executable");
        let advice = format!("Run `chmod +x {word}`, or on Windows `git update-index --chmod=+x {word}`.");
        let fix = start.is_on_disk.then(|| Fix::new("Make it executable", &start.path, [Change::MakeExecutable]));
        out.push(Draft::new(tier, file, start.span.clone(), message, advice).about(&inner).fixed_by(fix));
    }
}

/// Whether one of the unit's files has a `chmod` of `path`, or of files that it does not name.
fn sets_mode(subject: &Subject<'_>, path: &str) -> bool {
    subject.unit.files.iter().filter(|file| file.reached && file.path != path).any(|file| {
        let lines = subject.unit.search(file, "chmod ");
        let mut lines = lines.map(|at| &file.source()[at..file.text.line_at(at).1.end]);
        lines.any(|line| line.contains(paths::name(path)) || line.contains("+x") && line.contains('*'))
    })
}

/// Whether the file is no shell script and does not say what runs it, so that the bit would not help.
fn lacks_interpreter(subject: &Subject<'_>, path: &str) -> bool {
    let names_one = |file: &File| file.path == path && file.source().starts_with("#!");
    paths::extension(path) != "sh" && !subject.unit.files.iter().any(names_one)
}
