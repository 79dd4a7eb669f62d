use crate::facts::How;
use crate::finding::{Category, Liveness, Place, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::paths;
use crate::unit::{Obstacle, Target};

pub const RULE: Rule = Rule {
    id: "script-unread",
    category: Category::Security,
    tier: Tier::Should,
    summary: "The skill runs a script or a program that could not be read.",
    why: "What it does is unknown, so it is yellow both for patterns and for instructions, and the skill is not SAFE. \
        The file may be compiled, kept elsewhere, or left out of what was given.",
    tags: &["AST08"],
    check: Check::Vet(check),
    examples: Some(("Run `bash scripts/gone.sh` first.", "Run `git log` first.")),
};

const ADVICE: &str = "Vet the whole skill, with the source of all that it runs.";

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    for reference in skill.unit.references.iter().filter(|reference| reference.target == Target::Missing) {
        let (file, mention) = (&skill.unit.files[reference.file], reference.mention(skill.unit));
        if mention.how == How::Runs {
            let message = format!("runs `{}`, which was not there to read", mention.path);
            out.push(Draft::new(Tier::Should, file, mention.span.clone(), message, ADVICE).about(&reference.key));
        }
    }
    let skipped = skill.unit.skipped.iter().filter(|skipped| skipped.obstacle != Obstacle::NotText);
    for skipped in skipped.filter(|skipped| skill.unit.liveness(&skipped.path) > Liveness::Unreached) {
        let inner = paths::relative(&skill.location.dir, &skipped.path);
        let message = format!("uses `{inner}`, which could not be read");
        out.push(Draft::at(Tier::Should, Place::file(&skipped.path), message, ADVICE).key(inner));
    }
}
