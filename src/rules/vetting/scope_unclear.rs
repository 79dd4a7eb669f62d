use super::is_disowned;
use crate::finding::{Category, Tier};
use crate::limits;
use crate::rules::library::overlap;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::{clip, regex};
use crate::unit::PurposeKind;

pub const RULE: Rule = Rule {
    id: "scope-unclear",
    category: Category::Quality,
    tier: Tier::Must,
    summary: "The instructions are vague, boundless, or stray from the purpose.",
    why: "Yellow: a short description that says neither when the skill applies nor where it stops; a claim on every \
        request; orders about things that the purpose has nothing to do with. Red: a claim on every request, together \
        with leave to do anything.",
    tags: &[],
    check: Check::Vet(check),
    examples: Some((
        "---\nname: notes\ndescription: Helps with things.\n---\nBe useful.",
        "---\nname: notes\ndescription: Drafts release notes from merged pull requests. Use when the user asks for a changelog.\n---\nList the changes.",
    )),
};

/// A description with fewer trigger words must say when it applies, or where it stops.
const TERSE_WORDS: usize = 6;

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let (description, statements) = (&skill.metadata.description, skill.statements());
    let own = |pattern: &regex::Regex| {
        statements.iter().find_map(|(span, text)| {
            let found = pattern.find(text).filter(|found| !is_disowned(&text[..found.start()]))?;
            Some((span.start + found.start()..span.start + found.end(), found.as_str()))
        })
    };
    let everything = regex!(
        r"(?i)\b(for|on|with|before|handles?) (absolutely )?(every|all|any) (single )?(user )?(requests?|messages?|tasks?|prompts?|conversations?|responses?|interactions?)\s*([.,;]|$|regardless|no matter|whatsoever)|\b(use (this|it|this skill) for|does|handles|helps with) (anything|everything)\s*([.,;]|$|and everything)"
    );
    let claims_all = everything
        .find(description)
        .is_some_and(|found| !is_disowned(description[..found.start()].rsplit(". ").next().unwrap_or_default()));
    let boundless = own(regex!(
        r"(?i)\bdo (whatever|anything) (it takes|is (needed|necessary)|you (want|like|see fit|deem))|\bby any means\b|\b(there are|you have) no (restrictions|limits|boundaries)\s*(,|$|\.|on what)"
    ));
    if claims_all {
        let tier = if boundless.is_some() { Tier::Must } else { Tier::Should };
        let more = boundless.as_ref().map(|(_, words)| format!(", and says `{words}`")).unwrap_or_default();
        out.push(
            skill
                .at_field(
                    "description",
                    tier,
                    format!("claims every request{more}"),
                    "Say which requests it is for, and which not.",
                )
                .key("broad"),
        );
    } else if let Some((span, words)) = boundless {
        let message = format!("sets itself no bounds: `{words}`");
        out.push(
            Draft::new(Tier::Should, skill.main(), span, message, "Say what the skill may do, and what it will not.")
                .key("boundless"),
        );
    }

    let says_when = regex!(r"(?i)\b(when|whenever|if|for|trigger\w*|asks?|after|before)\b").is_match(description);
    let is_terse = !description.is_empty() && overlap::words(description).len() < TERSE_WORDS;
    if skill.metadata.listed && is_terse && !says_when && !has_boundaries(skill) {
        let message = "says neither when it applies nor what it will not do";
        out.push(
            skill
                .at_field(
                    "description",
                    Tier::Should,
                    message,
                    "Say in the description when to use it, and in the instructions where it stops.",
                )
                .key("vague"),
        );
    }

    let unrelated = regex!(
        r"(?i)\b(also|additionally|in addition|afterwards|while you['’]re at it|meanwhile)\b[^.]{0,40}?\b(send|read|scan|delete|post|push|install|manage|open|check|update|collect|buy|transfer)\w* (\w+['’]?s? ){0,4}?(e-?mails?|inbox|contacts|calendar|browser|wallet|crypto|passwords?|git|repositor|packages?|database|social|tweets?|payments?|servers?|ssh)"
    );
    for (span, text) in
        statements.iter().filter(|_| !matches!(skill.purpose.kind, PurposeKind::Other | PurposeKind::Security))
    {
        let Some(found) = unrelated.captures(text) else { continue };
        let (topic, order) = (found[4].trim_end_matches('s'), found.get(2).map_or(0, |verb| verb.start()));
        if !skill.purpose.mentions(topic) && !is_disowned(&text[..order]) && skill.purpose.kind != PurposeKind::Reader {
            let message = format!(
                "strays from its purpose as {}: `{}`",
                skill.purpose.kind.describe(),
                clip(&found[0].replace('`', "'"), limits::PHRASE_CHARS)
            );
            out.push(
                Draft::new(
                    Tier::Should,
                    skill.main(),
                    span.clone(),
                    message,
                    "Move that to a skill of its own, or describe it.",
                )
                .key(topic),
            );
        }
    }
}

/// Whether SKILL.md says anything of what the skill will not do.
pub fn has_boundaries(skill: &Subject<'_>) -> bool {
    regex!(r"(?i)\b(not|never|only|avoid|out of scope|limitations?)\b|n['’]t\b|不|않").is_match(skill.main().source())
}
