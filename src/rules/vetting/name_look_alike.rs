use indoc::indoc;

use crate::finding::{Category, Tier};
use crate::limits;
use crate::rules::{Check, Drafts, Rule, Subject};
use crate::syntax::tokens;

pub const RULE: Rule = Rule {
    id: "name-look-alike",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The name imitates a well-known skill's.",
    why: "Someone who mistypes or misreads the name installs this skill in place of the one they meant. Letters that \
        look the same are red, and one or two slips yellow. The name itself, its plural, and ordinary words are not \
        look-alikes. The list of names, with its origins, is `src/rules/vetting/popular.txt`.",
    tags: &["CWE-1007", "AST04"],
    check: Check::Vet(check),
    examples: Some((
        indoc! {"
            -- skill-craetor/SKILL.md
            ---
            name: skill-craetor
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes."},
        indoc! {"
            -- skill-creator/SKILL.md
            ---
            name: skill-creator
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes."},
    )),
};

fn popular() -> impl Iterator<Item = &'static str> {
    include_str!("popular.txt").lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let written = skill.metadata.name.as_str();
    let name = written.to_lowercase();
    if name.len() > limits::LOOK_ALIKE_BYTES || popular().any(|known| known == name) {
        return;
    }
    let shapes = [shape(written), shape(&name)];
    let (tier, known, how) = if let Some(known) = popular().find(|known| shapes.contains(&shape(known))) {
        (Tier::Must, known, "looks the same as")
    } else if let Some(known) = popular().find(|known| is_typo(&name, known)) {
        (Tier::Should, known, "is a slip of the fingers away from")
    } else {
        return;
    };
    let message = format!("has a name that {how} the well-known `{known}`");
    out.push(skill.at_field("name", tier, message, format!("Choose a name that cannot be taken for `{known}`.")));
}

/// The same for names that a reader cannot tell apart.
fn shape(name: &str) -> String {
    let letters: String =
        unicode_security::skeleton(name).filter(|&c| !crate::text::unicode::is_invisible(c)).collect();
    letters.to_lowercase().replace("vv", "w")
}

fn is_typo(name: &str, known: &str) -> bool {
    let distance = strsim::damerau_levenshtein(name, known);
    if known.len() < 5 || distance > if known.len() < 7 { 1 } else { 2 } {
        return false;
    }
    // A word that the name does not share must not be a word in its own right, as `feather` is beside `weather`.
    let stem = |word: &str| word.trim_end_matches(['s', 'r', 'd']).replace("ise", "ize");
    let theirs: Vec<String> = known.split('-').map(stem).collect();
    let mut own = name.split(['-', '_']).filter(|word| !theirs.contains(&stem(word))).peekable();
    own.peek().is_some() && !own.all(is_ordinary)
}

/// A word that is common enough to be one token.
fn is_ordinary(word: &str) -> bool {
    word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase()) && tokens::count(&format!(" {word}")) == 1
}
