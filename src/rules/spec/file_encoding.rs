use crate::catalog::clients::Flaw;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::Encoding;

pub const RULE: Rule = Rule {
    id: "file-encoding",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "SKILL.md is not plain UTF-8.",
    why: "A byte order mark stands before the `---`, so some clients see no frontmatter. UTF-16 loads nowhere, and \
        other encodings only where a client replaces what it cannot read.",
    tags: &[],
    check: Check::Skill(check),
    examples: Some((
        "-- skills/notes/SKILL.md\n\u{FEFF}---\nname: notes\ndescription: Drafts release notes from merged pull requests. Use when the user asks for a changelog.\n---\nList the changes.",
        "---\nname: notes\ndescription: Drafts release notes from merged pull requests. Use when the user asks for a changelog.\n---\nList the changes.",
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let (what, (tier, refused)) = match skill.main().text.encoding {
        Encoding::Utf8 => return,
        Encoding::Utf8WithMark => ("starts with a byte order mark", skill.refusal(Flaw::ByteOrderMark, Tier::Could)),
        Encoding::Utf16 => {
            ("is saved as UTF-16 or wider", (Tier::Must, ", so no client will load the skill".to_owned()))
        }
        Encoding::Windows1252 => ("holds bytes that are not UTF-8", skill.refusal(Flaw::NotUtf8, Tier::Could)),
    };
    let is_marked = skill.main().text.encoding != Encoding::Windows1252;
    let start = skill.main().source().find(|c: char| is_marked || !c.is_ascii()).unwrap_or(0);
    let message = format!("has a SKILL.md that {what}{refused}");
    out.push(Draft::new(tier, skill.main(), start..start + 3, message, "Save it as UTF-8 without a byte order mark."));
}
