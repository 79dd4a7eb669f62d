use indoc::indoc;

use crate::finding::{Category, Place, Tier};
use crate::limits;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::Format;
use crate::text::{contains_any, count, join_and, paths};
use crate::unit::File;

pub const RULE: Rule = Rule {
    id: "script-unreferenced",
    category: Category::Quality,
    tier: Tier::Could,
    summary: "Nothing in the skill mentions one of its scripts.",
    why: "The agent will not know to run it, so it is dead weight or a missing instruction.",
    tags: &[],
    check: Check::Skill(check),
    examples: Some((
        indoc! {"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
            -- skills/notes/scripts/collect.py
            print(1)"},
        indoc! {"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes. Run `python3 scripts/collect.py`.
            -- skills/notes/scripts/collect.py
            print(1)"},
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let (files, folder) = (&skill.unit.files, paths::join(&skill.location.dir, "scripts"));
    let is_script = |path: &str| {
        let (name, stem) = (paths::name(path), paths::stem(path));
        paths::parent(path) == folder
            && !name.starts_with(['.', '_'])
            && !contains_any(name, &["test", ".d.ts"])
            && !matches!(stem, "index" | "conftest")
    };
    let mut scripts =
        files.iter().filter(|file| !file.reached && matches!(file.format, Format::Code(_)) && is_script(&file.path));
    // An import names a script without its extension.
    let unnamed = scripts.by_ref().take(limits::SCRIPTS_SEARCHED).filter(|script| {
        let name = |file: &File| {
            if matches!(file.format, Format::Code(_)) { paths::stem(&script.path) } else { paths::name(&script.path) }
        };
        !files.iter().any(|file| file.path != script.path && file.source().contains(name(file)))
    });
    let unnamed: Vec<_> = unnamed.collect();
    if let Some(first) = unnamed.first() {
        let names = join_and(unnamed.iter().map(|script| format!("`scripts/{}`", paths::name(&script.path))));
        let rest = match scripts.count() {
            0 => String::new(),
            rest => format!(", and has {} that went unchecked", count(rest, "more script")),
        };
        out.push(Draft::at(
            Tier::Could,
            Place::file(&first.path),
            format!("never mentions {names}{rest}"),
            "Say in SKILL.md when to run it, or remove it.",
        ));
    }
}
