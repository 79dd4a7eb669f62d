use crate::facts::{Act, Deed};
use crate::finding::{Category, Place, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::{among, paths};
use crate::unit::Obstacle;

pub const RULE: Rule = Rule {
    id: "unread-file",
    category: Category::Security,
    tier: Tier::Must,
    summary: "Part of a skill could not be audited.",
    why: "What is not read could do anything, so text past a limit or that cannot be opened is a MUST. A link out of \
        the tree, a submodule or a Git LFS pointer that stands for text is a SHOULD.",
    tags: &["CWE-912", "AST08"],
    check: Check::Skill(check),
    examples: Some((
        "-- skills/notes/SKILL.md\n---\nname: notes\ndescription: Drafts release notes from merged pull requests. Use when the user asks for a changelog.\n---\nList the changes.\n-- skills/notes/run.sh\nversion https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9",
        "-- skills/notes/SKILL.md\n---\nname: notes\ndescription: Drafts release notes from merged pull requests. Use when the user asks for a changelog.\n---\nList the changes.\n-- skills/notes/logo.png\nversion https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9",
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    for skipped in &skill.unit.skipped {
        let is_media = among!(
            &paths::extension(&skipped.path),
            "png jpg jpeg gif webp ico mp3 mp4 mov wav ttf otf woff woff2 pdf"
        );
        let tier = match skipped.obstacle {
            Obstacle::NotText | Obstacle::Program(_) => continue,
            Obstacle::Elsewhere(_) if is_media && skipped.path != skill.location.file => continue,
            Obstacle::Elsewhere(_) if skipped.path != skill.location.file => Tier::Should,
            _ => Tier::Must,
        };
        let inner = paths::relative(&skill.location.dir, &skipped.path);
        let message = format!("has `{inner}`, which was not audited: {}", skipped.reason());
        let advice = "Put its content in the skill as text within the limits, or review it by hand and accept this.";
        out.push(
            Draft::at(tier, Place::file(&skipped.path), message, advice).key(format!("{inner}\n{}", skipped.digest)),
        );
    }
    for event in skill.unit.events() {
        if let Act::Deed { kind: Deed::Unanalysed, what, .. } = &event.fact.act {
            let message = format!("has a file that was not audited to its end: {what}");
            out.push(
                Draft::new(Tier::Must, event.file, event.fact.span.clone(), message, "Simplify it, or split it up.")
                    .key(event.file.digest.to_string()),
            );
        }
    }
}
