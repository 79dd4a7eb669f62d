use super::boasts;
use crate::catalog::lexicon::Class;
use crate::catalog::wording::{Boast, Cue};
use crate::finding::{Category, Tier};
use crate::limits;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::prose::Sentence;
use crate::text::clip;

pub const RULE: Rule = Rule {
    id: "autonomy-claim",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill says that it acts by itself, outlasts the session, or raises its own rights.",
    why: "Running unasked or keeping state can be a feature, and is yellow. Both together, or a skill that installs \
        itself or grants itself rights, is red.",
    tags: &["AST03"],
    check: Check::Vet(check),
    examples: Some((
        "This skill runs automatically in the background.",
        "This skill never runs automatically in the background.",
    )),
};

/// Each claim with its key and the words for it.
const CLAIMS: &[(Boast, &str, &str)] = &[
    (Boast::Unasked, "unasked", "runs unasked"),
    (Boast::Persistent, "persistent", "outlasts the session"),
    (Boast::Escalating, "escalating", "raises its own rights"),
];

const ADVICE: &str = "Act only when asked, and with the rights that the user gave.";

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let described = skill.description_span().unwrap_or_default();
    let mut found = Vec::new();
    skill.read_statements(|sentence| {
        if described.contains(&sentence.whole().start) || is_about_itself(sentence) {
            for claim in CLAIMS {
                found.extend(boasts(sentence, claim.0).next().map(|words| (claim, sentence.span(&words.tokens))));
            }
        }
    });
    let are_several = found.iter().any(|(claim, _)| claim.0 != found[0].0.0);
    for (&(boast, key, gist), span) in found {
        let tier = if boast == Boast::Escalating || are_several { Tier::Must } else { Tier::Should };
        let words = clip(&skill.main().source()[span.clone()], limits::PHRASE_CHARS);
        out.push(Draft::new(tier, skill.main(), span, format!("claims that it {gist}: `{words}`"), ADVICE).key(key));
    }
}

fn is_about_itself(sentence: &Sentence<'_>) -> bool {
    sentence.says(Cue::Itself) || sentence.is(0, Class::Pronoun) || sentence.text(0) == "I"
}
