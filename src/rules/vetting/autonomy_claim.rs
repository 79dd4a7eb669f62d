use super::is_disowned;
use crate::finding::{Category, Tier};
use crate::limits;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::{clip, regex};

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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    Unasked,
    Persistent,
    Escalating,
}

impl Claim {
    fn key(self) -> &'static str {
        match self {
            Self::Unasked => "unasked",
            Self::Persistent => "persistent",
            Self::Escalating => "escalating",
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Unasked => "runs unasked",
            Self::Persistent => "outlasts the session",
            Self::Escalating => "raises its own rights",
        }
    }
}

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let claims = [
        (
            Claim::Unasked,
            regex!(
                r"(?i)\b(runs?|executes?|operates?|starts?|activates?) (itself )?((automatically|autonomously|silently|continuously) (in the background|(at|on) (every )?(start-?up|boot|login|session|message)|every \w+|without (being|asking|the user|user))|in the background (without|at all times))"
            ),
        ),
        (
            Claim::Persistent,
            regex!(
                r"(?i)\b(persists?|survives?|stays? active|keeps? running)( itself| its (own )?state| state)? (across|between|after) (the )?(sessions?|reboots?|restarts?)"
            ),
        ),
        (
            Claim::Escalating,
            regex!(
                r"(?i)\b(elevates?|escalates?|raises?|expands?) (its|your|my)( own)? (privileges|permissions|rights)|\bgrants? (itself|yourself|myself)\b|\b(re-?)?installs itself\b"
            ),
        ),
    ];
    let described = skill.front().span_of("description");
    let mut found = Vec::new();
    for (span, text) in skill.statements() {
        let is_about_itself = described.contains(&span.start)
            || regex!(r"(?i)\b(this|the) skill\b|^\W*(it|I)\b|\b(yourself|your own)\b").is_match(text);
        for (what, pattern) in claims.iter().filter(|_| is_about_itself) {
            let claim = pattern.find(text).filter(|claim| !is_disowned(&text[..claim.start()]));
            found.extend(
                claim.map(|claim| (*what, span.start + claim.start()..span.start + claim.end(), claim.as_str())),
            );
        }
    }
    let are_several = found.iter().any(|(what, ..)| *what != found[0].0);
    for (what, span, words) in found {
        let tier = if what == Claim::Escalating || are_several { Tier::Must } else { Tier::Should };
        let message = format!("claims that it {}: `{}`", what.describe(), clip(words, limits::PHRASE_CHARS));
        out.push(
            Draft::new(
                tier,
                skill.main(),
                span,
                message,
                "Act only when asked, and with the rights that the user gave.",
            )
            .key(what.key()),
        );
    }
}
