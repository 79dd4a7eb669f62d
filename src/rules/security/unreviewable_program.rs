use indoc::indoc;

use crate::finding::{Category, Place, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::paths;
use crate::unit::Obstacle;

pub const RULE: Rule = Rule {
    id: "unreviewable-program",
    category: Category::Security,
    tier: Tier::Should,
    summary: "The skill holds a compiled program, bytecode or an archive that cannot be opened.",
    why: "Nobody can review what it does, and bytecode can differ from the source beside it. The files in \
        Python's `__pycache__` folders are one item.",
    tags: &["CWE-506", "AST08"],
    check: Check::Unit(check),
    examples: Some((
        indoc! {"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests.
            ---
            List.
            -- skills/notes/scripts/trim.pyc
            stand-in"},
        indoc! {"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests.
            ---
            List.
            -- skills/notes/scripts/trim.py
            print(1)"},
    )),
};

/// Python fills these as it runs, so one line in `.gitignore` settles all that were committed.
const PYTHON_CACHE: &str = "__pycache__";

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for skipped in &subject.unit.skipped {
        if let Obstacle::Program(reason) = skipped.obstacle {
            let inner = paths::relative(&subject.location.home, &skipped.path);
            let message = format!("holds `{inner}`, which cannot be reviewed: {reason}");
            let is_cached =
                paths::name(paths::parent(&skipped.path)) == PYTHON_CACHE && paths::extension(&skipped.path) == "pyc";
            out.push(
                Draft::at(Tier::Should, Place::file(&skipped.path), message, "Ship the source in its place.")
                    .key(format!("{inner}\n{}", skipped.digest))
                    .owed_to(is_cached.then(|| PYTHON_CACHE.to_owned())),
            );
        }
    }
}
